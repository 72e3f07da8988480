//! The regulators whose targets changed.

use heatweave_engine::differential::{Activities, Activity};
use heatweave_figures::differential as figures;
use heatweave_formats::GeneSet;

use super::{Contrast, Experiment};
use crate::{Computing, Done, Panel, Runner, View};

pub struct ChangedRegulators {
    pub contrast: Contrast,
    pub found: Done<Activities>,
    shown: usize,
}

impl ChangedRegulators {
    pub fn shown(&self) -> &Activity {
        &self.found[self.shown]
    }

    pub fn targets(&self) -> GeneSet {
        let (tests, shown) = (&self.contrast.tests, self.shown());
        let mut places = Vec::from_iter(shown.targets.iter().map(|(gene, _)| *gene as usize));
        places.sort_unstable();
        tests.gene_set(
            format!("the targets of {}", shown.regulator),
            places.into_iter().map(|gene| &tests.genes[gene]),
        )
    }
}

impl View for ChangedRegulators {
    type Inputs = Experiment;
    const PANELS: &[&str] = &["activities", "targets"];

    fn compute(experiment: &Experiment, runner: &impl Runner) -> Computing<Self> {
        let (contrast, page) = (experiment.contrast(runner)?, &experiment.page);
        let found = runner.run(Activities {
            results: contrast.tests.method.clone(),
            organism: None,
            targets: page.targets.clone(),
        })?;
        let shown = found
            .iter()
            .position(|activity| activity.regulator == page.regulator)
            .unwrap_or(0);
        Ok(Self {
            contrast,
            found,
            shown,
        })
    }

    fn panels(&self) -> Vec<Panel> {
        let tests = &self.contrast.tests;
        vec![
            Panel::new(
                "activities",
                figures::activities(&self.found, tests),
                self.found.tables(),
            ),
            Panel::new(
                "targets",
                figures::targets(self.shown(), tests),
                self.found.tables(),
            )
            .titled()
            .small(),
        ]
    }
}
