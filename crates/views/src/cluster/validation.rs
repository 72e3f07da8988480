//! Choosing K, and judging the clusters.

use heatweave_engine::{
    cluster::{Comparison, Cophenetic, Elbow, GapStatistic, GroupBy, Labelling, Silhouette},
    data::{Data, Side},
};
use heatweave_figures::{
    cluster::{self as figures, CrossTableFigure},
    heat_map::TreePair,
};
use heatweave_science::{distance::Metric, hierarchy::Linkage};
use serde::{Deserialize, Serialize};

use super::{ClusterMethod, ClusterPage, ClusterSettings, Clusters};
use crate::{Computing, Done, Halt, Panel, Runner, View};

/// The elbow plot and the mean silhouettes, with the K that is chosen.
pub struct ChoosingK(Done<Elbow>, usize);

impl ChoosingK {
    fn of(side: Side, (data, page): &(Data, ClusterPage), runner: &impl Runner) -> Computing<Self> {
        let curve = runner.run(page.clustering.elbow(data, side))?;
        Ok(Self(
            curve,
            page.clustering.chosen_k(side, &*runner.peek(data.clone())?),
        ))
    }
}

impl View for ChoosingK {
    type Inputs = (Data, ClusterPage);
    const PANELS: &[&str] = &["choosing-k"];

    fn compute(inputs: &Self::Inputs, runner: &impl Runner) -> Computing<Self> {
        Self::of(inputs.1.examined(), inputs, runner)
    }

    fn panels(&self) -> Vec<Panel> {
        vec![Panel::new(
            "choosing-k",
            figures::elbow_and_silhouette(&self.0, self.1),
            self.0.tables(),
        )]
    }
}

/// The elbow plot alone, for a method that takes a K.
pub struct ElbowPlot(ChoosingK);

impl View for ElbowPlot {
    type Inputs = (Data, ClusterPage);
    const PANELS: &[&str] = &["elbow"];

    fn compute(inputs: &Self::Inputs, runner: &impl Runner) -> Computing<Self> {
        if !inputs.1.clustering.method.takes_k() {
            return Err(Halt::Lacking);
        }
        ChoosingK::of(inputs.1.clustering.side, inputs, runner).map(Self)
    }

    fn panels(&self) -> Vec<Panel> {
        let ChoosingK(curve, chosen) = &self.0;
        vec![Panel::new("elbow", figures::elbow(curve, *chosen), curve.tables()).small()]
    }
}

pub struct GapPlot(Done<GapStatistic>, usize);

impl View for GapPlot {
    type Inputs = (Data, ClusterPage);
    const PANELS: &[&str] = &["gap"];

    fn compute((data, page): &Self::Inputs, runner: &impl Runner) -> Computing<Self> {
        let gap = GapStatistic {
            elbow: page.clustering.elbow(data, page.examined()),
            references: page.clustering.gap_references,
        };
        Ok(Self(
            runner.run(gap)?,
            page.clustering
                .chosen_k(page.examined(), &*runner.peek(data.clone())?),
        ))
    }

    fn panels(&self) -> Vec<Panel> {
        vec![Panel::new("gap", figures::gap(&self.0, self.1), self.0.tables()).small()]
    }
}

pub struct Silhouettes {
    clusters: Clusters,
    widths: Done<Silhouette>,
}

impl View for Silhouettes {
    type Inputs = (Data, ClusterPage);
    const PANELS: &[&str] = &["silhouettes"];

    fn compute((data, page): &Self::Inputs, runner: &impl Runner) -> Computing<Self> {
        let clusters = page.clustering.run(data, page.examined(), runner)?;
        let clustering = clusters.found.method.clone();
        let widths = runner.run(Silhouette {
            metric: clustering.usable_metric(),
            items: clustering.items,
            labels: None,
            found_by: Some((clustering.algorithm, clusters.cut)),
        })?;
        Ok(Self { clusters, widths })
    }

    fn panels(&self) -> Vec<Panel> {
        let figure = figures::silhouettes(&self.widths, self.clusters.found.fit.as_ref());
        vec![Panel::new(
            "silhouettes",
            figure,
            [self.widths.tables(), self.clusters.tables()].concat(),
        )]
    }
}

/// The tree beside that of shuffled data, for a method that gives a tree.
pub struct ShuffledTree(Done<Cophenetic>);

impl View for ShuffledTree {
    type Inputs = (Data, ClusterPage);
    const PANELS: &[&str] = &["shuffled"];

    fn compute((data, page): &Self::Inputs, runner: &impl Runner) -> Computing<Self> {
        let settings = &page.clustering;
        let tree = settings
            .clustering(data, page.examined())
            .tree()
            .ok_or(Halt::Lacking)?;
        runner
            .run(Cophenetic {
                tree,
                seed: settings.k_means.seed,
            })
            .map(Self)
    }

    fn panels(&self) -> Vec<Panel> {
        vec![Panel::new(
            "shuffled",
            TreePair(self.0.outcome.clone()),
            self.0.tables(),
        )]
    }
}

/// What the clusters are compared with: a track, or else another clustering.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct CompareSettings {
    pub track: GroupBy,
    pub method: ClusterMethod,
    pub metric: Metric,
    pub linkage: Linkage,
}

impl Default for CompareSettings {
    fn default() -> Self {
        let (track, method, metric) = Default::default();
        Self {
            track,
            method,
            metric,
            linkage: Linkage::Ward,
        }
    }
}

pub struct Agreement(Comparison, Clusters);

impl View for Agreement {
    type Inputs = (Data, ClusterPage);
    const PANELS: &[&str] = &["cross-table"];

    fn compute((data, page): &Self::Inputs, runner: &impl Runner) -> Computing<Self> {
        let CompareSettings {
            ref track,
            method,
            metric,
            linkage,
        } = page.compare;
        let (table, side) = (runner.run(data.clone())?, page.examined());
        let labelling = |clusters: &Clusters| {
            clusters.labelling(&format!("Clusters by {}", clusters.found.method.phrase()))
        };
        let clusters = page.clustering.run(data, side, runner)?;
        let first = labelling(&clusters);
        let (second, name) = match track.track(&table, side)? {
            Some(track) => (
                Labelling::of_track(track),
                format!("the annotation “{}”", track.name),
            ),
            None => {
                let mut other = ClusterSettings {
                    side,
                    method,
                    metric,
                    linkage,
                    optimal_order: false,
                    ..page.clustering.clone()
                };
                other.k_means.clusters =
                    page.clustering.chosen_k(side, &*runner.peek(data.clone())?);
                other.cut(side, first.levels.len());
                let second = labelling(&other.run(data, side, runner)?);
                let name = second.title.replacen(
                    "Clusters",
                    &format!("the {} clusters", second.levels.len()),
                    1,
                );
                (second, name)
            }
        };
        let comparison = Comparison::new(first, second);
        runner.describe(format!(
            "{} were compared with {name} by the adjusted Rand index (Hubert and Arabie 1985), over the {} that have a group in both.",
            comparison.first.title,
            heatweave_science::text::counted(comparison.items(), side.noun()),
        ));
        Ok(Self(comparison, clusters))
    }

    fn panels(&self) -> Vec<Panel> {
        vec![Panel::new(
            "cross-table",
            CrossTableFigure(self.0.clone()),
            [self.0.tables(), self.1.tables()].concat(),
        )]
    }
}
