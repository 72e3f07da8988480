//! MINDy: a regulator's modulators, and the two tails behind each of their links.

use std::sync::Arc;

use heatweave_engine::{
    Source, Table,
    data::Loaded,
    regulation::{Infer, Mindy},
    row,
};
use heatweave_figures::{Panels, regulation::tails};
use heatweave_science::{
    inference::mindy::{Link, MindySettings},
    text::significant,
};
use heatweave_settings::Choice;
use heatweave_settings::Options;
use serde::{Deserialize, Serialize};

use super::{RegulationPage, table};
use crate::{Computing, Done, Halt, Panel, Runner, View};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ModulatorSettings {
    /// In a simulation, an empty name stands for the regulator of the first planted modulator.
    #[serde(rename = "modulated")]
    pub regulator: String,
    #[serde(rename = "modulator_candidates")]
    pub candidates: Option<Source>,
    #[serde(rename = "modulated_targets")]
    pub targets: Option<Source>,
    pub mindy: MindySettings,
}

pub struct Modulators {
    result: Done<Mindy>,
    table: Arc<Loaded>,
}

impl View for Modulators {
    type Inputs = (Infer, RegulationPage);
    const PANELS: &[&str] = &["modulators"];

    fn compute((infer, page): &Self::Inputs, runner: &impl Runner) -> Computing<Self> {
        let (settings, table) = (&page.modulators, table(&infer.expression, runner)?);
        let regulator = match settings.regulator.trim() {
            "" => {
                let made = runner.run(page.simulate().ok_or(Halt::Lacking)?)?;
                let planted = made
                    .modulators
                    .first()
                    .map_or(0, |planted| planted.regulator);
                &table.dataset.genes.names[planted as usize]
            }
            typed => typed,
        };
        let result = runner.run(Mindy {
            expression: infer.expression.clone(),
            regulator: regulator.to_owned(),
            candidates: page.own(&settings.candidates),
            targets: page.own(&settings.targets),
            settings: Options(settings.mindy.clone()),
        })?;
        Ok(Self { result, table })
    }

    fn panel_at(&self, [modulator, link]: [usize; 2]) -> Option<Panel> {
        self.panel(modulator, link)
    }

    /// Without a modulator there is only a title, over tables that say the same.
    fn panels(&self) -> Vec<Panel> {
        vec![self.panel(0, 0).unwrap_or_else(|| {
            let blank = Panels {
                description: format!(
                    "No modulator of {} was found",
                    self.result.name(self.result.regulator)
                ),
                plots: Vec::new(),
                keys: Vec::new(),
            };
            Panel::new("modulators", blank, self.result.tables()).small()
        })]
    }
}

impl Modulators {
    pub fn panel(&self, modulator: usize, link: usize) -> Option<Panel> {
        let figure = tails(&self.table, &self.result, modulator, link)?;
        Some(Panel::new("modulators", figure, self.result.tables()).at([modulator, link]))
    }

    /// What to say if there is no modulator.
    pub fn none_found(&self) -> Option<String> {
        self.result.found.modulators.is_empty().then(|| format!(
            "No gene significantly changes the effect of {} on any target. More samples, or shorter lists of candidates and targets, would make the test more sensitive.",
            self.result.name(self.result.regulator)
        ))
    }

    /// A row for each modulator.
    pub fn summary(&self) -> Option<Table> {
        self.result.tables().into_iter().next()
    }

    pub fn name(&self, modulator: usize) -> Option<&str> {
        Some(
            self.result
                .name(self.result.found.modulators.get(modulator)?.gene),
        )
    }

    pub fn links(&self, modulator: usize) -> Option<Table> {
        let links = &self.result.found.modulators.get(modulator)?.links;
        let line = |link: &Link| {
            let change = format!("{:+.2}", link.change());
            row![
                self.result.name(link.target),
                change,
                significant(link.p, 1),
                link.mode.label()
            ]
        };
        Some(Table::of_rows(
            "Modulated targets",
            ["target", "Δ bits", "p", "mode"],
            links.iter().map(line),
        ))
    }

    /// The targets that a modulator switches, and what to call them.
    pub fn selection(&self, modulator: usize) -> Option<(String, Vec<String>)> {
        let links = &self.result.found.modulators.get(modulator)?.links;
        let targets = links
            .iter()
            .map(|link| self.table.dataset.genes.names[link.target as usize].clone());
        Some((
            format!("Targets modulated by {}", self.name(modulator)?),
            targets.collect(),
        ))
    }
}
