//! How well each cluster comes back when the method is run on part of the data.

use std::sync::Arc;

use heatweave_science::{
    distance::Metric,
    hierarchy::{Linkage, agglomerate},
    partition::{KMeansSettings, sizes},
    require,
    summary::Moments,
    text::counted,
    validation::{CrossTable, subsample, subsample_size},
};
use heatweave_settings::{Parameter, one_of, science::SEED};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{Algorithm, Clustering, FuzzySettings, Items};
use crate::{Context, Method, Result, Stage, Table, row};

heatweave_settings::choice! {
    /// The methods that the command can judge. The page judges whichever it uses.
    pub enum Judged {
        Tree("tree", "Tree", "Hierarchical clustering, cut into that many clusters."),
        KMeans("kmeans", "k-means", ""),
        Fuzzy("fuzzy", "Fuzzy k-means", ""),
        Medoids("kmedoids", "k-medoids", ""),
        Affinity("affinity", "Affinity propagation", "It finds its own number of clusters."),
        Leiden("leiden", "Leiden", "It finds its own number of clusters."),
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, clap::Args)]
pub struct Stability {
    #[command(flatten)]
    pub items: Items,
    /// The method whose clusters are judged
    #[arg(long, value_enum, default_value_t)]
    method: Judged,
    /// The distance between two genes or samples [default: pearson for a tree, otherwise euclidean]
    #[arg(long, value_parser = one_of::<Metric>())]
    metric: Option<Metric>,
    /// The distance between two clusters of a tree
    #[arg(long, value_parser = one_of::<Linkage>(), default_value_t)]
    linkage: Linkage,
    /// The number of clusters
    #[arg(long)]
    clusters: usize,
    #[arg(long, default_value_t = Self::USUAL_RESAMPLES, help = Self::RESAMPLES.help)]
    resamples: usize,
    #[arg(long, default_value_t = 1, help = SEED.help)]
    seed: u64,
    /// In place of the method.
    #[arg(skip)]
    algorithm: Option<Algorithm>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ClusterStability {
    pub size: usize,
    /// The mean Jaccard index with its likest cluster. NaN if it is empty.
    pub jaccard: f64,
}

impl ClusterStability {
    pub const STABLE: f64 = 0.75;
    pub const DISSOLVES: f64 = 0.6;

    /// By Hennig's rule of thumb, which flatters a cluster of one or two.
    pub fn verdict(&self) -> &'static str {
        match self.jaccard {
            _ if self.size < 3 => "too small",
            Self::STABLE.. => "stable",
            Self::DISSOLVES.. => "doubtful",
            _ => "unstable",
        }
    }
}

impl Stability {
    const USUAL_RESAMPLES: usize = 30;
    const RESAMPLES: Parameter =
        Parameter::new("Resamples", "How many subsamples of 80% to cluster").within(5.0, 1000.0);

    pub fn of(
        Clustering {
            items,
            metric,
            algorithm,
        }: Clustering,
        clusters: usize,
        seed: u64,
    ) -> Self {
        Self {
            items,
            method: Judged::default(),
            metric: Some(metric),
            linkage: Linkage::default(),
            clusters,
            resamples: Self::USUAL_RESAMPLES,
            seed,
            algorithm: Some(algorithm),
        }
    }

    fn clustering(&self) -> Clustering {
        let start = KMeansSettings {
            clusters: self.clusters,
            seed: self.seed,
            ..Default::default()
        };
        let algorithm = self.algorithm.clone().unwrap_or(match self.method {
            Judged::Tree => Algorithm::Tree {
                linkage: self.linkage,
                optimal_order: false,
            },
            Judged::KMeans => Algorithm::KMeans(start),
            Judged::Fuzzy => Algorithm::Fuzzy(FuzzySettings {
                start,
                fuzzifier: None,
            }),
            Judged::Medoids => Algorithm::Medoids(start),
            Judged::Leiden => Algorithm::Leiden(Default::default()),
            Judged::Affinity => Algorithm::Affinity(Default::default()),
        });
        let usual = if self.method == Judged::Tree {
            Metric::Pearson
        } else {
            Metric::Euclidean
        };
        Clustering {
            items: self.items.clone(),
            metric: self.metric.unwrap_or(usual),
            algorithm,
        }
    }
}

impl Stage for Stability {
    type Outcome = Vec<ClusterStability>;

    async fn run(&self, context: &Context<'_>) -> Result<Self::Outcome> {
        Self::RESAMPLES.check("resamples", self.resamples as f64)?;
        let clustering = self.clustering();
        let labels = context.get(&clustering).await?.labels(self.clusters);
        let (rows, noun) = (clustering.rows(context).await?, self.items.side.noun());
        let own = rows
            .kept
            .iter()
            .filter_map(|&item| labels[item as usize])
            .collect_vec();
        let clusters = own.iter().max().map_or(0, |&last| last as usize + 1);
        require!(
            self.clusters > 0 && subsample_size(own.len()) >= clusters.max(2),
            "Stability needs at least 1 cluster, and subsamples of 80% that can hold them all. Here {} are in {}.",
            counted(own.len(), noun),
            counted(clusters, "cluster")
        );
        context.expect_seconds(0.7 * self.resamples as f64 * clustering.seconds(&rows))?;
        let mut matches = vec![Vec::new(); clusters];
        for resample in 0..self.resamples {
            let context = context.repetition(resample, self.resamples);
            context.pool.checkpoint(0.0).await?;
            let drawn = subsample(own.len(), self.seed, resample)
                .into_iter()
                .map(|row| row as usize)
                .collect_vec();
            let rows = rows.select(&drawn);
            let again = match clustering.tree() {
                Some(tree) => {
                    agglomerate(rows.values.view(), tree.metric, tree.linkage, &context.pool)
                        .await?
                        .tree
                        .cut(clusters)
                }
                None => clustering.partition(&rows, &context).await?.0,
            };
            for (cluster, jaccard) in
                CrossTable::of(drawn.iter().map(|&row| own[row]).zip(again)).best_matches()
            {
                matches[cluster as usize].push(jaccard);
            }
        }
        self.items.warn_of_batches(&labels, context).await?;
        context.describe(format!(
            "Each cluster's stability is its mean Jaccard index with the likest cluster found in {} subsamples of 80% of the {noun}s (Hennig 2007; seed {}).",
            self.resamples, self.seed
        ));
        let judged = |(size, matches): (usize, Vec<f64>)| ClusterStability {
            size,
            jaccard: if matches.is_empty() {
                f64::NAN
            } else {
                Moments::of(matches).mean
            },
        };
        Ok(sizes(&own, clusters)
            .into_iter()
            .zip(matches)
            .map(judged)
            .collect())
    }
}

impl Method for Stability {
    fn tables(&self, clusters: &Arc<Self::Outcome>) -> Vec<Table> {
        let rows = (1_usize..)
            .zip(clusters.iter())
            .map(|(number, own)| row![number, own.size, own.jaccard, own.verdict()]);
        vec![Table::of_rows(
            "stability",
            ["cluster", "size", "jaccard", "verdict"],
            rows,
        )]
    }
}
