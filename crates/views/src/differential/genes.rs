//! The tested genes: all of them, one of them, and the best as a heat map.

use std::sync::Arc;

use heatweave_engine::{Error, data::Step, differential::GeneValues};
use heatweave_figures::{differential as figures, heat_map::EveryName};
use heatweave_formats::GeneSet;

use super::{Contrast, DifferentialPage, Experiment};
use crate::{
    Computing, Done, Halt, Inputs, Panel, Runner, View,
    cluster::{ClusterMethod, ClusterPage, ExpressionMap},
    project::Project,
};

pub struct Volcano(pub Contrast);

impl View for Volcano {
    type Inputs = Experiment;
    const PANELS: &[&str] = &["volcano"];

    fn compute(experiment: &Experiment, runner: &impl Runner) -> Computing<Self> {
        let contrast = experiment.contrast(runner)?;
        // A plain ranking has nothing to draw.
        if contrast.tests.experiment.is_none() && !contrast.tests.has_fold_changes {
            return Err(Halt::Lacking);
        }
        runner.describe(contrast.settings.sentence(&contrast.tests));
        Ok(Self(contrast))
    }

    fn panels(&self) -> Vec<Panel> {
        vec![Panel::new(
            "volcano",
            figures::volcano(&self.0.tests, &self.0.settings),
            self.0.tables(),
        )]
    }
}

pub struct Diagnostics(pub Contrast);

impl View for Diagnostics {
    type Inputs = Experiment;
    const PANELS: &[&str] = &["ma", "p-values"];

    fn compute(experiment: &Experiment, runner: &impl Runner) -> Computing<Self> {
        Ok(Self(Volcano::compute(experiment, runner)?.0))
    }

    fn panels(&self) -> Vec<Panel> {
        let Contrast {
            tests, settings, ..
        } = &self.0;
        vec![
            Panel::new(
                "ma",
                figures::mean_difference(tests, settings),
                self.0.tables(),
            ),
            Panel::new("p-values", figures::p_values(tests), self.0.tables()).small(),
        ]
    }
}

/// The selection, even when it is empty.
#[derive(PartialEq)]
pub struct Selected(Arc<GeneSet>);

impl Inputs for Selected {
    fn of(project: &Project) -> Option<Self> {
        Some(Self(project.selection.clone()))
    }
}

/// The first selected gene, or else the best.
pub struct GenePlot(
    pub Done<GeneValues>,
    pub heatweave_science::markers::Contrast,
);

impl View for GenePlot {
    type Inputs = (Experiment, Selected);
    const PANELS: &[&str] = &["gene"];

    fn compute(
        (experiment, Selected(selection)): &Self::Inputs,
        runner: &impl Runner,
    ) -> Computing<Self> {
        let contrast = experiment.contrast(runner)?;
        let (markers, gene) = contrast
            .markers()
            .cloned()
            .zip(contrast.gene_in(selection))
            .ok_or(Halt::Lacking)?;
        Ok(Self(
            runner.run(GeneValues {
                markers,
                row: gene.row,
            })?,
            gene.test,
        ))
    }

    fn panels(&self) -> Vec<Panel> {
        vec![
            Panel::new("gene", figures::gene_points(&self.0), self.0.tables())
                .titled()
                .small(),
        ]
    }
}

/// The top genes or the selection, with the dataset's own preparation.
pub struct GeneMap(pub ExpressionMap);

impl View for GeneMap {
    type Inputs = (Experiment, Selected);
    const PANELS: &[&str] = &["gene-map"];

    fn compute(
        (experiment, Selected(selection)): &Self::Inputs,
        runner: &impl Runner,
    ) -> Computing<Self> {
        let (page, data) = (
            &experiment.page,
            experiment.data.as_ref().ok_or(Halt::Lacking)?,
        );
        let mut set = if page.maps_selection {
            GeneSet::clone(selection)
        } else {
            DifferentialPage::TOP
                .check("top", page.top as f64)
                .map_err(Error::from)?;
            let contrast = experiment.contrast(runner)?;
            let top = Vec::from_iter(
                contrast
                    .tests
                    .genes
                    .iter()
                    .filter(|gene| !gene.test.t.is_nan())
                    .take(page.top),
            );
            let name = format!("the top {} for {}", top.len(), contrast.title());
            GeneSet::clone(&runner.memo((&contrast.tests.method, page.top), || {
                contrast.tests.gene_set(name, top)
            }))
        };
        if set.genes.is_empty() {
            return Err(Halt::Lacking);
        }
        if set.name.is_empty() {
            "the selection".clone_into(&mut set.name);
        }
        let mut data = data.for_figures(&*runner.peek(data.clone())?);
        data.steps.push(Step::KeepGenes(Arc::new(set)));
        let mut look: ClusterPage = experiment.cluster.clone();
        (
            look.display.scales_genes,
            look.display.colour_limits,
            look.display.gene_order,
        ) = (true, None, Default::default());
        let clustering = &mut look.clustering;
        (
            clustering.method,
            clustering.gene_clusters,
            clustering.sample_clusters,
        ) = (ClusterMethod::Hierarchical, Some(1), 1);
        let map = ExpressionMap::compute(&(data, look), runner)?;
        runner.describe("The heat map shows each gene's z-scores.".to_owned());
        Ok(Self(map))
    }

    fn panels(&self) -> Vec<Panel> {
        let tables = self.0.panels().into_iter().flat_map(|panel| panel.tables);
        // The tests' tables may hold the clusters of all genes' samples, under the same names.
        let tables = tables.map(|mut table| {
            table.name.insert_str(0, "map-");
            table
        });
        vec![Panel::new(
            "gene-map",
            EveryName(self.0.map.clone()),
            tables,
        )]
    }
}
