//! A Bayesian network's structure, learned from cases.

use std::sync::Arc;

use heatweave_engine::pathways::Learn;
use heatweave_figures::{network::NetworkMap, pathways::learned_network};
use heatweave_science::text::significant;
use serde::{Deserialize, Serialize};

use heatweave_settings::{Control, Parameter};

use crate::{Computing, Done, Fact, Inputs, Panel, Runner, View, fact, project::Project};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct LearningSettings {
    #[serde(flatten)]
    pub learn: Learn,
    /// An edge in a smaller share of the bootstrap resamples is not drawn.
    pub min_confidence: f64,
}

impl Inputs for LearningSettings {
    fn of(project: &Project) -> Option<Self> {
        let settings = &project.pathways.learning;
        let cases = &settings.learn.cases;
        (cases.table.is_some() || cases.genes.is_some()).then(|| settings.clone())
    }
}

pub struct LearnedNetwork {
    pub learned: Done<Learn>,
    pub map: NetworkMap,
}

impl LearnedNetwork {
    pub fn facts(&self) -> Vec<Fact> {
        let search = match self.learned.structure.exact {
            true => "exact",
            false => "hill climbing",
        };
        let statistics = self.learned.statistics().into_iter();
        let statistics = statistics.map(|(_, name, value)| fact(name, significant(value, 7)));
        [fact("Search", search)]
            .into_iter()
            .chain(statistics)
            .collect()
    }
}

impl View for LearnedNetwork {
    type Inputs = LearningSettings;
    const PANELS: &[&str] = &["learned-network"];

    fn compute(settings: &LearningSettings, runner: &impl Runner) -> Computing<Self> {
        let learned = runner.run(settings.learn.clone())?;
        let network = learned_network(&learned, settings.min_confidence);
        if network.edges.len() < learned.best().count() {
            runner.describe(format!(
                "Edges with a confidence under {} are not drawn.",
                significant(settings.min_confidence, 3)
            ));
        }
        let map = runner.lay_out(Arc::new(network))?;
        Ok(Self { learned, map })
    }

    fn panels(&self) -> Vec<Panel> {
        let tables = self.learned.tables();
        vec![Panel::new("learned-network", self.map.clone(), tables)]
    }
}

impl LearningSettings {
    pub const MINIMUM_CONFIDENCE: Parameter = Parameter::new(
        "Minimum confidence",
        "The share of bootstrap resamples that have an edge. Under a half, it is dashed",
    )
    .within(0.0, 1.0)
    .shown(Control::Slider(0.0, 1.0));
}
