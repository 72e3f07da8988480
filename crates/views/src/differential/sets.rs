//! Gene sets: among the markers, along the whole ranking, and in the selection.

use std::sync::Arc;

use heatweave_engine::{
    Source, Stated,
    data::Data,
    differential::{Enrich, Gsea, OverRepresentation, RankedSet, SetChoice},
    genes::Species,
};
use heatweave_figures::differential as figures;
use heatweave_formats::GeneSet;

use super::{Contrast, Experiment};
use crate::{Computing, Done, Panel, Runner, View};

heatweave_science::with_defaults! {
    pub struct SetSettings {
        library: Option<Source>,
        layout: Stated,
        /// For the selection.
        background: Option<Source>,
        min_size: usize = SetChoice::default().min_size,
        max_size: usize = SetChoice::default().max_size,
        seed: u64 = 1,
        estimates_correlation: bool,
        /// The set whose running sum is drawn; without it, the best.
        shown: String,
    }
}

crate::inputs!(SetSettings: differential.sets);

impl SetSettings {
    /// The sets that were chosen, unless they are bundled ones of another species.
    pub fn library(&self, species: Species) -> Source {
        let mut bundled = species.gene_sets();
        let chosen = self
            .library
            .clone()
            .filter(|sets| !sets.is_bundled() || bundled.contains(sets));
        chosen.unwrap_or_else(|| bundled.remove(0))
    }

    pub fn choice(&self, species: Species) -> SetChoice {
        let sets = self.library(species);
        SetChoice {
            sets_layout: self.layout.about(&sets),
            sets: Some(sets),
            min_size: self.min_size,
            max_size: self.max_size,
        }
    }
}

pub struct Enrichment(pub Done<Enrich>);

impl View for Enrichment {
    type Inputs = ((Data, SetSettings), Arc<GeneSet>);
    const PANELS: &[&str] = &["enrichment"];

    fn compute(
        ((data, settings), selection): &Self::Inputs,
        runner: &impl Runner,
    ) -> Computing<Self> {
        let sets = settings.library(runner.run(data.clone())?.species);
        let enrich = Enrich {
            list: None,
            sets_layout: settings.layout.about(&sets),
            sets,
            background: settings.background.clone(),
            selection: Some((selection.clone(), data.clone())),
        };
        runner.run(enrich).map(Self)
    }

    fn panels(&self) -> Vec<Panel> {
        vec![Panel::new(
            "enrichment",
            figures::enrichment(&self.0),
            self.0.tables(),
        )]
    }
}

/// Over-representation among the raised genes, and among the lowered.
pub struct ChangedSets {
    pub contrast: Contrast,
    pub sides: Done<OverRepresentation>,
}

impl ChangedSets {
    /// The markers in the set that a click on the figure picked.
    pub fn genes(&self, pick: usize) -> Option<GeneSet> {
        let (term, tests) = (
            &self.sides[pick % 2].get(pick / 2)?.term,
            &self.contrast.tests,
        );
        let called = tests.called(&self.contrast.settings, pick.is_multiple_of(2));
        let labels = format!(" {} ", term.genes);
        let genes = called.filter(|gene| labels.contains(&format!(" {} ", gene.label())));
        Some(tests.gene_set(format!("{}, {}", term.name, tests.sides[pick % 2]), genes))
    }
}

impl View for ChangedSets {
    type Inputs = Experiment;
    const PANELS: &[&str] = &["pathways"];

    fn compute(experiment: &Experiment, runner: &impl Runner) -> Computing<Self> {
        let contrast = experiment.contrast(runner)?;
        let sides = runner.run(OverRepresentation {
            results: contrast.tests.method.clone(),
            settings: contrast.settings.clone(),
            sets: experiment.page.sets.choice(contrast.tests.species),
        })?;
        Ok(Self { contrast, sides })
    }

    fn panels(&self) -> Vec<Panel> {
        let figure = figures::dot_plots(
            &self.sides,
            &self.contrast.tests.sides,
            &self.contrast.title(),
        );
        vec![Panel::new("pathways", figure, self.sides.tables())]
    }
}

pub struct RankedSetsView {
    pub contrast: Contrast,
    pub ranked: Done<Gsea>,
    shown: usize,
}

impl RankedSetsView {
    pub fn shown(&self) -> &RankedSet {
        &self.ranked.sets[self.shown]
    }

    pub fn leading_edge(&self) -> GeneSet {
        let name = format!("the leading edge of {}", self.shown().name);
        self.contrast
            .tests
            .gene_set(name, self.ranked.leading_edge(self.shown()))
    }
}

impl View for RankedSetsView {
    type Inputs = Experiment;
    const PANELS: &[&str] = &["gsea", "running-sum"];

    fn compute(experiment: &Experiment, runner: &impl Runner) -> Computing<Self> {
        let (contrast, settings) = (experiment.contrast(runner)?, &experiment.page.sets);
        let ranked = runner.run(Gsea {
            results: contrast.tests.method.clone(),
            organism: None,
            sets: settings.choice(contrast.tests.species),
            seed: settings.seed,
            estimates_correlation: settings.estimates_correlation,
        })?;
        let shown = ranked
            .sets
            .iter()
            .position(|set| set.name == settings.shown)
            .unwrap_or(0);
        Ok(Self {
            contrast,
            ranked,
            shown,
        })
    }

    fn panels(&self) -> Vec<Panel> {
        vec![
            Panel::new(
                "gsea",
                figures::gsea_dots(&self.ranked),
                self.ranked.tables(),
            ),
            Panel::new(
                "running-sum",
                figures::running_sum(&self.ranked, self.shown()),
                self.ranked.tables(),
            )
            .titled()
            .small(),
        ]
    }
}
