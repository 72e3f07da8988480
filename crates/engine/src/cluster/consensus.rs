//! Consensus clusters, and whether data without groups would give as crisp a consensus.

use std::sync::Arc;

use heatweave_science::{
    distance::Metric,
    hierarchy::Linkage,
    require,
    summary::Moments,
    text::{counted, significant},
    validation::consensus::{self, ConsensusSettings, Level, MOST_CLUSTERS},
};
use heatweave_settings::{Options, Parameters, one_of};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{Grouping, Items, Structure, hierarchical::tree_phrase, overviews::square};
use crate::{Context, Method, Result, Stage, Table, data::Loaded, row};

const SIGNIFICANT: f64 = 0.05;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, clap::Args)]
pub struct Consensus {
    #[command(flatten)]
    pub items: Items,
    /// The distance between two genes or samples
    #[arg(long, value_parser = one_of::<Metric>(), default_value_t)]
    pub metric: Metric,
    /// The distance between two clusters
    #[arg(long, value_parser = one_of::<Linkage>(), default_value_t = Linkage::Ward)]
    pub linkage: Linkage,
    /// The number of clusters to print [default: that which stands out most from the references]
    #[arg(long)]
    pub clusters: Option<usize>,
    #[command(flatten)]
    pub settings: Options<ConsensusSettings>,
}

/// The slow part, which serves every number of clusters.
#[derive(Serialize)]
struct Resampling(Consensus);

impl Stage for Resampling {
    /// With the item behind each row.
    type Outcome = (consensus::Consensus, Vec<u32>);

    async fn run(&self, context: &Context<'_>) -> Result<Self::Outcome> {
        let Consensus {
            ref items,
            metric,
            linkage,
            ref settings,
            ..
        } = self.0;
        let rows = items.rows(metric, context).await?.by_name();
        consensus::reserve(rows.values.nrows(), settings, &context.pool)?;
        context.expect_seconds(consensus::estimated_seconds(rows.values.dim(), settings))?;
        let found =
            consensus::consensus(&rows.values, metric, linkage, settings, &context.pool).await?;
        context.describe(format!(
            "{} were given a consensus clustering (Monti et al. 2003) over {} subsamples of 80%, each clustered by {} (seed {}).",
            items.phrase(&rows), settings.resamples, tree_phrase(metric, linkage), settings.seed
        ));
        if settings.references > 0 {
            context.describe(format!(
                "For 2 to {} clusters, the proportion of ambiguous pairs (consensus between 0.1 and 0.9; Șenbabaoğlu et al. 2014) was compared with that of {} of the table, which keep its covariance and lose any groups (Langsrud 2005; John et al. 2020), with p-values adjusted by the largest standardised difference.",
                settings.most_clusters, counted(settings.references, "random rotation")
            ));
        }
        Ok((found, rows.kept))
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct ConsensusClusters {
    pub levels: Vec<Level>,
    pub clusters: usize,
    /// The tree of the consensus at that number.
    pub grouping: Arc<Grouping>,
    pub matrix: Arc<Loaded>,
    /// Each cluster's size, and the mean consensus of its pairs.
    pub cohesion: Vec<(usize, f64)>,
}

impl ConsensusClusters {
    pub fn level(&self) -> &Level {
        &self.levels[self.clusters - 2]
    }

    pub fn verdict(&self) -> String {
        let passed = self
            .levels
            .iter()
            .filter(|level| level.p <= SIGNIFICANT)
            .map(|level| level.clusters)
            .join(", ");
        let references = self.level().references.len();
        if SIGNIFICANT * ((references + 1) as f64) < 1.0 {
            "The consensus is not tested: that takes at least 19 references.".to_owned()
        } else if passed.is_empty() {
            "At no K is the consensus crisper than that of data without groups. These clusters are not shown to be subtypes.".to_owned()
        } else {
            format!("The consensus is crisper than that of data without groups at K = {passed}.")
        }
    }
}

impl Stage for Consensus {
    type Outcome = ConsensusClusters;
    const IS_CACHED: bool = false;

    async fn run(&self, context: &Context<'_>) -> Result<ConsensusClusters> {
        self.settings.check()?;
        let asked = self.clusters.unwrap_or(2);
        require!(
            (2..=MOST_CLUSTERS).contains(&asked),
            "A consensus has 2 to {MOST_CLUSTERS} clusters, not {asked}."
        );
        let table = context.get(&self.items.data).await?;
        let (axis, mut all) = (table.axis(self.items.side), self.clone());
        // A small table is tested as far as it can be.
        let most = self
            .settings
            .most_clusters
            .min(axis.names.len() / 2)
            .max(asked);
        (all.clusters, all.settings.0.most_clusters) = (None, most);
        let resampled = context.get(&Resampling(all)).await?;
        let (consensus::Consensus { levels, tally }, kept) = &*resampled;
        let gain = |level: &&Level| {
            level.references.iter().sum::<f64>() / level.references.len().max(1) as f64
                - level.ambiguity
        };
        let best = levels
            .iter()
            .min_by(|a, b| a.p.total_cmp(&b.p).then(gain(b).total_cmp(&gain(a))));
        let clusters = self
            .clusters
            .or(best.map(|level| level.clusters))
            .unwrap_or(asked);
        let tree = tally.tree(clusters, &context.pool.part(1.0..1.0)).await?;
        let members = tree
            .cut(clusters)
            .into_iter()
            .zip(0_usize..)
            .into_group_map();
        let cohesion = (0..clusters as u32).map(|cluster| {
            let rows = &members[&cluster];
            let shares = rows
                .iter()
                .array_combinations()
                .map(|[&a, &b]| tally.share([a, b], clusters))
                .collect_vec();
            (
                rows.len(),
                if shares.is_empty() {
                    f64::NAN
                } else {
                    Moments::of(shares).mean
                },
            )
        });
        let mut row_of = vec![None; axis.names.len()];
        kept.iter()
            .enumerate()
            .for_each(|(row, &item)| row_of[item as usize] = Some(row));
        let share = |a: usize, b: usize| {
            row_of[a]
                .zip(row_of[b])
                .map_or(f32::NAN, |(a, b)| tally.share([a, b], clusters))
        };
        let found = ConsensusClusters {
            levels: levels.clone(),
            clusters,
            cohesion: cohesion.collect(),
            matrix: Arc::new(square(axis.clone(), share)),
            grouping: Arc::new(Grouping {
                names: axis.names.clone(),
                kept: kept.clone(),
                structure: Structure::Tree(tree),
                fit: None,
            }),
        };
        context.notice(found.verdict());
        self.items
            .warn_of_batches(&found.grouping.labels(clusters), context)
            .await?;
        let p = Some(found.level().p)
            .filter(|p| !p.is_nan())
            .map(|p| format!(" (p = {})", significant(p, 2)));
        context.describe(format!(
            "The consensus for {clusters} clusters{} was cut by average linkage.",
            p.unwrap_or_default()
        ));
        Ok(found)
    }
}

impl Method for Consensus {
    fn tables(&self, found: &Arc<ConsensusClusters>) -> Vec<Table> {
        let mut clusters = found.grouping.tables("consensus", Some(found.clusters));
        clusters.truncate(1);
        let levels = found.levels.iter().map(|level| {
            let noise = if level.references.is_empty() {
                f64::NAN
            } else {
                Moments::of(level.references.iter().copied()).mean
            };
            row![level.clusters, level.ambiguity, noise, level.p]
        });
        let cohesion = (1_usize..)
            .zip(&found.cohesion)
            .map(|(cluster, &(size, mean))| row![cluster, size, mean]);
        let mut matrix = found.matrix.matrix(false);
        (matrix.name, matrix.header[0]) = (
            "consensus-matrix".to_owned(),
            self.items.side.noun().to_owned(),
        );
        clusters.extend([
            Table::of_rows(
                "ambiguity",
                ["clusters", "pac", "reference_pac", "p"],
                levels,
            ),
            Table::of_rows("cohesion", ["cluster", "size", "mean_consensus"], cohesion),
            matrix,
        ]);
        clusters
    }
}
