//! Whether clusters hold: their stability, the consensus of subsamples, and a classifier.

use heatweave_engine::{
    Source,
    cluster::{Classify, Consensus, GroupBy, Stability},
    data::{Data, Side},
};
use heatweave_figures::cluster as figures;
use heatweave_science::{
    hierarchy::Linkage,
    text::{count, significant},
    validation::consensus::ConsensusSettings,
};
use heatweave_settings::Options;

use super::ClusterPage;
use crate::{Computing, Done, Fact, Panel, Runner, View, fact};

heatweave_science::with_defaults! {
    pub struct SubtypeSettings {
        consensus: ConsensusSettings,
        /// Average linkage mostly peels off outliers, in noise too.
        linkage: Linkage = Linkage::Ward,
        /// Without it, the number that stands out most.
        clusters: Option<usize>,
        /// What the classifier learns.
        groups: GroupBy,
        new_samples: Option<Source>,
        centres_tables: bool,
    }
}

pub struct Stabilities(Done<Stability>);

impl View for Stabilities {
    type Inputs = (Data, ClusterPage);
    const PANELS: &[&str] = &["stability"];

    fn compute((data, page): &Self::Inputs, runner: &impl Runner) -> Computing<Self> {
        let clusters = page.clustering.run(data, page.examined(), runner)?;
        runner
            .run(Stability::of(
                clusters.found.method,
                clusters.cut,
                page.clustering.k_means.seed,
            ))
            .map(Self)
    }

    fn panels(&self) -> Vec<Panel> {
        vec![Panel::new("stability", figures::stability(&self.0), self.0.tables()).small()]
    }
}

impl Stabilities {
    pub fn facts(&self) -> Vec<Fact> {
        let clusters = self
            .0
            .iter()
            .enumerate()
            .filter(|(_, own)| own.size > 0)
            .take(20);
        clusters
            .map(|(at, own)| {
                fact(
                    format!("Cluster {} ({})", at + 1, count(own.size)),
                    format!("{:.2}, {}", own.jaccard, own.verdict()),
                )
            })
            .collect()
    }
}

pub struct Subtypes {
    pub found: Done<Consensus>,
    map: heatweave_figures::heat_map::HeatMap,
}

impl View for Subtypes {
    type Inputs = (Data, ClusterPage);
    const PANELS: &[&str] = &["consensus", "ambiguity"];

    fn compute((data, page): &Self::Inputs, runner: &impl Runner) -> Computing<Self> {
        let found = runner.run(Consensus {
            items: page.clustering.items(data, Side::Samples),
            metric: page.clustering.metric,
            linkage: page.subtypes.linkage,
            clusters: page.subtypes.clusters,
            settings: Options(page.subtypes.consensus.clone()),
        })?;
        Ok(Self {
            map: figures::consensus_map(&found, &page.display.tracks),
            found,
        })
    }

    fn panels(&self) -> Vec<Panel> {
        let tables = self.found.tables();
        let levels = tables[1].clone();
        vec![
            Panel::new("consensus", self.map.clone(), tables),
            Panel::new("ambiguity", figures::ambiguity(&self.found), [levels]).small(),
        ]
    }
}

impl Subtypes {
    pub fn facts(&self) -> Vec<Fact> {
        let level = self.found.level();
        let p = (!level.p.is_nan()).then(|| {
            fact(
                format!("K = {} against no groups, p", level.clusters),
                significant(level.p, 2),
            )
        });
        let clusters = self
            .found
            .cohesion
            .iter()
            .enumerate()
            .map(|(at, &(size, mean))| {
                fact(
                    format!("Subtype {} ({})", at + 1, count(size)),
                    if size > 1 {
                        format!("consensus {mean:.2}")
                    } else {
                        "alone".to_owned()
                    },
                )
            });
        p.into_iter().chain(clusters).collect()
    }
}

pub struct Classification(pub Done<Classify>);

impl View for Classification {
    type Inputs = (Data, ClusterPage);
    const PANELS: &[&str] = &["predictions", "gene-counts"];

    fn compute((data, page): &Self::Inputs, runner: &impl Runner) -> Computing<Self> {
        let (settings, table) = (&page.subtypes, runner.peek(data.clone())?);
        let track = settings
            .groups
            .track(&table, Side::Samples)?
            .map(|track| track.name.clone());
        let classify = Classify {
            data: data.clone(),
            clusters: track.is_none().then(|| page.clustering.of_samples(data)),
            track,
            new: settings.new_samples.clone(),
            centre_tables: settings.centres_tables,
            seed: settings.consensus.seed,
        };
        runner.run(classify).map(Self)
    }

    fn panels(&self) -> Vec<Panel> {
        let tables = self.0.tables();
        let tried = tables[3].clone();
        vec![
            Panel::new("predictions", figures::predictions(&self.0), tables),
            Panel::new("gene-counts", figures::gene_counts(&self.0), [tried]).small(),
        ]
    }
}

impl Classification {
    pub fn facts(&self) -> Vec<Fact> {
        let percent = |share: f64| format!("{:.0}%", 100.0 * share);
        let groups = self.0.groups.iter().zip(0..).take(12).map(|(name, group)| {
            let [right, all] = self.0.recall(Some(group));
            fact(name, format!("{right} of {all} right"))
        });
        [
            fact("Accuracy, held out", percent(self.0.accuracy())),
            fact("Naming the largest group", percent(self.0.baseline())),
            fact("Genes used", count(self.0.genes.len())),
        ]
        .into_iter()
        .chain(groups)
        .collect()
    }
}
