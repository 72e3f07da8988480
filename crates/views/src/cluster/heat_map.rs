//! The heat maps of expression and of the samples' similarity.

use std::{collections::BTreeMap, sync::Arc};

use heatweave_engine::{
    OutputFile, Palette,
    cluster::Similarity,
    data::{Clustered, Data, Side},
};
use heatweave_figures::{
    cluster::{AxisOrder, Sorting, arrangement, bars, similarity_map},
    heat_map::{Axis, ColourScale, HeatMap, Scaling, Subject, TrackForm},
};
use serde::{Deserialize, Serialize};

use super::{ClusterPage, Clusters};
use crate::{Computing, Done, Panel, Runner, View};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Display {
    pub palette: Palette,
    /// Colours show z-scores.
    pub scales_genes: bool,
    pub colour_limits: Option<[f32; 2]>,
    pub gene_order: AxisOrder,
    pub sample_order: AxisOrder,
    pub gene_sorting: Sorting,
    pub sample_sorting: Sorting,
    pub track_forms: BTreeMap<String, TrackForm>,
    /// The tracks that the user has turned on or off.
    pub tracks: BTreeMap<String, bool>,
}

impl ClusterPage {
    fn order(&self, side: Side) -> (&AxisOrder, &Sorting) {
        let display = &self.display;
        side.pick(
            (&display.gene_order, &display.gene_sorting),
            (&display.sample_order, &display.sample_sorting),
        )
    }

    /// A side's clusters, if they set its order.
    pub(super) fn ordering(
        &self,
        data: &Data,
        side: Side,
        runner: &impl Runner,
    ) -> Computing<Option<Clusters>> {
        let (order, sorting) = self.order(side);
        let is_clustered = *order == AxisOrder::Clustered;
        for order in [order]
            .into_iter()
            .chain(&sorting.then_by)
            .filter(|order| !is_clustered && matches!(order, AxisOrder::Values(_)))
        {
            order.keys(&*runner.peek(data.clone())?, side)?;
        }
        is_clustered
            .then(|| self.clustering.run(data, side, runner))
            .transpose()
    }

    pub(super) fn axis(
        &self,
        table: &Done<Data>,
        side: Side,
        clusters: Option<&Clusters>,
        runner: &impl Runner,
    ) -> Axis {
        let (order, tracks) = (
            self.order(side),
            (&self.display.tracks, &self.display.track_forms),
        );
        let source = (
            &table.method,
            side,
            clusters.map(|clusters| &clusters.found.method),
        );
        let grouping = clusters.map(|clusters| &**clusters.grouping());
        let bars = runner.memo((source, tracks), || bars(table, side, tracks, grouping));
        Axis::new(
            runner.memo((source, order), || {
                arrangement(table, side, order, grouping)
            }),
            self.clustering.clusters(side, table),
            Arc::clone(&bars),
        )
    }

    pub fn scaling(&self) -> Scaling {
        match (self.display.scales_genes, self.clustering.centres_genes) {
            (true, _) => Scaling::ZScores,
            (_, true) => Scaling::Centred,
            _ => Scaling::AsGiven,
        }
    }

    pub(super) fn colour_scale(
        &self,
        table: &Done<Data>,
        runner: &impl Runner,
    ) -> Arc<ColourScale> {
        let Display {
            palette,
            colour_limits,
            ..
        } = self.display;
        let scaling = self.scaling();
        runner.memo(
            (&table.method, scaling as u8, palette, colour_limits),
            || ColourScale::new(table, scaling, palette).limited(colour_limits),
        )
    }
}

pub struct ExpressionMap {
    pub map: HeatMap,
    pub table: Done<Data>,
    /// Of the genes and of the samples.
    clusters: [Option<Clusters>; 2],
}

impl ExpressionMap {
    fn new(
        page: &ClusterPage,
        table: Done<Data>,
        clusters: [Option<Clusters>; 2],
        runner: &impl Runner,
    ) -> Self {
        let [genes, samples] = clusters.each_ref().map(Option::as_ref);
        let map = HeatMap {
            table: table.outcome.clone(),
            colour_scale: page.colour_scale(&table, runner),
            genes: page.axis(&table, Side::Genes, genes, runner),
            samples: page.axis(&table, Side::Samples, samples, runner),
            subject: Subject::Expression(clustered_by(genes, samples)),
        };
        Self {
            map,
            table,
            clusters,
        }
    }

    pub fn batch_warning(&self) -> Option<String> {
        let samples = self.clusters[1].as_ref()?;
        self.table
            .batch_warning(&samples.grouping().labels(samples.cut))
    }

    /// The map and its trees, in other programs' formats.
    pub fn output_files(&self) -> Vec<OutputFile> {
        let [genes, samples] = self
            .clusters
            .each_ref()
            .map(|side| Some(side.as_ref()?.grouping().clone()));
        let table = self.table.outcome.clone();
        Arc::new(Clustered {
            table,
            genes,
            samples,
        })
        .output_files()
    }
}

/// Completes "clustered by …", and names the sides unless both were clustered alike.
fn clustered_by(genes: Option<&Clusters>, samples: Option<&Clusters>) -> Option<String> {
    let mut sides = Vec::from_iter(
        genes
            .into_iter()
            .chain(samples)
            .map(|side| &side.found.method),
    );
    if sides.first()?.tree().is_some() {
        sides.reverse();
    }
    if let [first, second] = sides[..]
        && first.phrase() == second.phrase()
    {
        return Some(first.phrase());
    }
    let named = sides
        .iter()
        .map(|side| format!("{} ({}s)", side.phrase(), side.items.side.noun()));
    Some(Vec::from_iter(named).join(" and by "))
}

impl View for ExpressionMap {
    type Inputs = (Data, ClusterPage);
    const PANELS: &[&str] = &["heat-map"];

    fn compute((data, page): &Self::Inputs, runner: &impl Runner) -> Computing<Self> {
        let table = runner.run(data.clone())?;
        let [genes, samples] =
            [Side::Genes, Side::Samples].map(|side| page.ordering(data, side, runner));
        Ok(Self::new(page, table, [genes?, samples?], runner))
    }

    /// A new table is drawn at once, with whichever sides are clustered by then.
    fn preview(
        (data, page): &Self::Inputs,
        runner: &impl Runner,
        earlier: Option<&Self>,
    ) -> Option<Self> {
        let is_clustered = |earlier: &&Self| {
            earlier.table.method == *data
                && matches!(earlier.map.subject, Subject::Expression(Some(_)))
        };
        let sides = [Side::Genes, Side::Samples].map(|side| page.ordering(data, side, runner));
        let has_failed = sides
            .iter()
            .any(|side| matches!(side, Err(crate::Halt::Failed(_))));
        if earlier.filter(is_clustered).is_some() && !has_failed {
            return None;
        }
        let table = runner.run(data.clone()).ok()?;
        let mut preview = Self::new(page, table, sides.map(|side| side.ok().flatten()), runner);
        preview.map.subject = Subject::Expression(None);
        Some(preview)
    }

    fn panels(&self) -> Vec<Panel> {
        let clusters = self.clusters.iter().flatten().flat_map(Clusters::tables);
        vec![Panel::new(
            "heat-map",
            self.map.clone(),
            clusters.chain(self.table.tables()),
        )]
    }
}

pub struct SimilarityMap {
    pub map: HeatMap,
    square: Done<Similarity>,
}

impl View for SimilarityMap {
    type Inputs = (Data, ClusterPage);
    const PANELS: &[&str] = &["similarity"];

    fn compute((data, page): &Self::Inputs, runner: &impl Runner) -> Computing<Self> {
        let table = runner.run(data.clone())?;
        let square = runner.run(Similarity {
            items: page.clustering.items(data, Side::Samples),
            metric: page.clustering.metric,
        });
        let (clusters, square) = (page.ordering(data, Side::Samples, runner)?, square?);
        let samples = page.axis(&table, Side::Samples, clusters.as_ref(), runner);
        let map = similarity_map(
            &square.method,
            &square.outcome,
            page.display.palette,
            samples,
        );
        Ok(Self { map, square })
    }

    fn panels(&self) -> Vec<Panel> {
        vec![Panel::new(
            "similarity",
            self.map.clone(),
            self.square.tables(),
        )]
    }
}
