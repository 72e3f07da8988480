//! Many signatures, each against random gene sets.

use heatweave_engine::{
    Source, Stated,
    survival::{Genes, Patients, Screen},
};
use heatweave_figures::survival::screen;
use heatweave_settings::Options;
use serde::{Deserialize, Serialize};

use super::SurvivalPage;
use crate::{Computing, Done, Panel, Runner, View};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ScreenSettings {
    /// Without one, the Hallmark sets.
    pub sets: Option<Source>,
    pub sets_layout: Stated,
}

impl ScreenSettings {
    pub fn sets(&self) -> Source {
        self.sets
            .clone()
            .unwrap_or_else(|| Source::bundled("genesets/hallmark.gmt", "MSigDB Hallmark"))
    }
}

pub struct SignatureScreen(Done<Screen>);

impl View for SignatureScreen {
    type Inputs = (Patients, SurvivalPage);
    const PANELS: &[&str] = &["signatures"];

    fn compute((patients, page): &Self::Inputs, runner: &impl Runner) -> Computing<Self> {
        let page = page.resolved(patients, runner)?;
        let sets = page.screen.sets();
        let screen = Screen {
            patients: patients.clone(),
            columns: page.columns,
            sets_layout: page.screen.sets_layout.about(&sets),
            sets,
            adjustment: page.adjustment.applied().unwrap_or_default(),
            random: Options(page.random),
        };
        runner.run(screen).map(Self)
    }

    fn panels(&self) -> Vec<Panel> {
        vec![Panel::new("signatures", screen(&self.0), self.0.tables())]
    }
}

impl SignatureScreen {
    /// That of a row of the table, or of a point of the figure.
    pub fn signature(&self, at: usize) -> Option<Genes> {
        let Screen {
            sets, sets_layout, ..
        } = &self.0.method;
        Some(Genes::Named(
            sets.clone(),
            self.0.sets.get(at)?.name.clone(),
            sets_layout.clone(),
        ))
    }
}
