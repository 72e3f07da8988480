//! The regulators of the selected genes.

use std::sync::Arc;

use heatweave_engine::{data::Data, differential::TargetChoice, regulation::LikelyRegulators};
use heatweave_formats::GeneSet;

use crate::{Computing, Done, Panel, Runner, View};

pub struct SelectionRegulators(pub Done<LikelyRegulators>);

impl View for SelectionRegulators {
    type Inputs = ((Data, TargetChoice), Arc<GeneSet>);
    const PANELS: &[&str] = &[];

    fn compute(
        ((data, targets), selection): &Self::Inputs,
        runner: &impl Runner,
    ) -> Computing<Self> {
        let likely = LikelyRegulators {
            data: data.clone(),
            genes: None,
            targets: targets.clone(),
            selection: Some(selection.clone()),
        };
        runner.run(likely).map(Self)
    }

    fn panels(&self) -> Vec<Panel> {
        Vec::new()
    }
}
