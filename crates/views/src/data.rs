//! The Data page's view.

use heatweave_engine::data::{Data, Distributions};
use heatweave_figures::distributions::Boxes;

use crate::{Computing, Done, Panel, Runner, View};

/// The prepared table, and each sample's distribution.
pub struct Samples {
    pub table: Done<Data>,
    distributions: Done<Distributions>,
}

impl View for Samples {
    type Inputs = Data;
    const PANELS: &[&str] = &["distributions"];

    fn compute(data: &Data, runner: &impl Runner) -> Computing<Self> {
        Ok(Self {
            table: runner.run(data.clone())?,
            distributions: runner.run(Distributions { data: data.clone() })?,
        })
    }

    fn panels(&self) -> Vec<Panel> {
        let tables = [self.distributions.tables(), self.table.tables()].concat();
        vec![
            Panel::new(
                "distributions",
                Boxes(self.distributions.outcome.clone()),
                tables,
            )
            .small(),
        ]
    }
}
