//! k-medoids on distances, categories, sequences and motifs.

use heatweave_engine::cluster::OtherItems;
use heatweave_figures::{
    cluster::{Logos, distance_map},
    heat_map::HeatMap,
};

use crate::{Computing, Done, Inputs, Panel, Runner, View, project::Project};

impl Inputs for OtherItems {
    fn of(project: &Project) -> Option<Self> {
        project.cluster.other_items.clone()
    }
}

pub struct ItemMap {
    pub map: HeatMap,
    pub clusters: Done<OtherItems>,
}

impl View for ItemMap {
    type Inputs = OtherItems;
    const PANELS: &[&str] = &["distances", "logos"];

    fn compute(items: &OtherItems, runner: &impl Runner) -> Computing<Self> {
        let clusters = runner.run(items.clone())?;
        Ok(Self {
            map: distance_map(&clusters),
            clusters,
        })
    }

    fn panels(&self) -> Vec<Panel> {
        let mut panels = vec![Panel::new(
            "distances",
            self.map.clone(),
            self.clusters.tables(),
        )];
        if !self.clusters.logos.is_empty() {
            panels.push(Panel::new(
                "logos",
                Logos(self.clusters.outcome.clone()),
                self.clusters.tables(),
            ));
        }
        panels
    }
}
