//! A Bayesian network, with its posteriors under observations and interventions.

use std::sync::Arc;

use heatweave_engine::{
    Source,
    pathways::{Assignment, Fit, Model, Query},
};
use heatweave_figures::pathways::{Diagram, bayesian_network};
use heatweave_science::{
    pathways::{Accuracy, BayesianNetwork, QuerySettings, Variable, learning::TableSettings},
    text::significant,
};
use heatweave_settings::Options;
use serde::{Deserialize, Serialize};

use crate::{Computing, Done, Fact, Halt, Inputs, Panel, Runner, View, fact, project::Project};

heatweave_settings::choice! {
    /// What a click on a Bayesian network does.
    pub enum Tool {
        Observe("observe", "Observes", "Seeing a state changes belief in its causes as well as its effects."),
        Intervene("intervene", "Intervenes", "Setting a state cuts the node from its causes, so only its effects change."),
        Draw("draw", "Draws arrows", "Click a cause and then its effect, to add that arrow or to remove it."),
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct NetworkSettings {
    pub model: Model,
    pub given: Vec<Assignment>,
    #[serde(rename = "held")]
    pub interventions: Vec<Assignment>,
    /// Cases to estimate the probability tables from, in place of the model's own.
    pub cases: Option<Source>,
    pub fitting: TableSettings,
    pub solving: QuerySettings,
}

impl Default for NetworkSettings {
    fn default() -> Self {
        Self::of(Model::Bif(Source::bundled(
            "models/p53.bif",
            "p53 and a competing factor (made-up probabilities)",
        )))
    }
}

impl NetworkSettings {
    pub fn of(model: Model) -> Self {
        Self {
            model,
            given: Vec::new(),
            interventions: Vec::new(),
            cases: None,
            fitting: TableSettings::default(),
            solving: QuerySettings::default(),
        }
    }

    /// Keeps the evidence on a node whose name or states are changed.
    pub fn follow_renaming(&mut self, old: &Variable, new: &Variable) {
        let evidence = self.given.iter_mut().chain(&mut self.interventions);
        for one in evidence.filter(|one| one.variable == old.name) {
            one.variable.clone_from(&new.name);
            let place = old.states.iter().position(|state| *state == one.state);
            if let Some(renamed) = place.and_then(|place| new.states.get(place))
                && !new.states.contains(&one.state)
                && !old.states.contains(renamed)
            {
                one.state.clone_from(renamed);
            }
        }
    }

    /// Takes an edited network, and drops the evidence on nodes and states that it lacks.
    pub fn redraw(&mut self, network: BayesianNetwork) {
        let exists = |one: &Assignment| {
            network.nodes.iter().any(|node| {
                node.variable.name == one.variable && node.variable.states.contains(&one.state)
            })
        };
        self.given.retain(exists);
        self.interventions.retain(exists);
        self.model = Model::Drawn(Arc::new(network));
    }
}

/// The Bayesian network, fitted to the cases if there are any.
impl Inputs for Model {
    fn of(project: &Project) -> Option<Self> {
        let settings = &project.pathways.network;
        let network = settings.model.clone();
        Some(match settings.cases.clone() {
            None => network,
            Some(cases) => Model::Fitted(Box::new(Fit {
                network,
                cases,
                settings: Options(settings.fitting.clone()),
            })),
        })
    }
}

impl Inputs for Query {
    fn of(project: &Project) -> Option<Self> {
        let settings = &project.pathways.network;
        Some(Self {
            network: Model::of(project)?,
            given: settings.given.clone(),
            interventions: settings.interventions.clone(),
            settings: Options(settings.solving.clone()),
            with_prior: true,
        })
    }
}

pub struct NetworkDiagram {
    network: Done<Model>,
    /// None in a preview.
    query: Option<Done<Query>>,
    pub diagram: Diagram,
}

impl NetworkDiagram {
    fn new(network: Done<Model>, asked: &Query, query: Option<Done<Query>>) -> Self {
        let (given, interventions) = (&asked.given, &asked.interventions);
        Self {
            diagram: bayesian_network(&network, given, interventions, query.as_deref()),
            network,
            query,
        }
    }

    pub fn facts(&self) -> Vec<Fact> {
        let Some(query) = &self.query else {
            return Vec::new();
        };
        let mut facts = vec![super::accuracy(&query.posterior.accuracy)];
        if let Accuracy::Exact { log_evidence } = query.posterior.accuracy
            && !query.method.given.is_empty()
        {
            let probability = significant(log_evidence.exp(), 3);
            facts.push(fact("Probability of the evidence", probability));
        }
        facts
    }
}

impl View for NetworkDiagram {
    type Inputs = Query;
    const PANELS: &[&str] = &["bayesian-network"];

    fn compute(asked: &Query, runner: &impl Runner) -> Computing<Self> {
        let (network, query) = (runner.run(asked.network.clone()), runner.run(asked.clone()));
        Ok(Self::new(network?, asked, Some(query?)))
    }

    /// The network with empty bars, on which impossible evidence can be withdrawn.
    fn preview(asked: &Query, runner: &impl Runner, earlier: Option<&Self>) -> Option<Self> {
        let network = runner.run(asked.network.clone()).ok()?;
        let has_failed = matches!(runner.run(asked.clone()), Err(Halt::Failed(_)));
        // While the same nodes wait for new posteriors, the earlier bars stay and do not flicker.
        let has_same_nodes = earlier.is_some_and(|earlier| {
            let [before, now] = [&earlier.network, &network]
                .map(|network| network.nodes.iter().map(|node| &node.variable));
            before.eq(now)
        });
        (has_failed || !has_same_nodes).then(|| Self::new(network, asked, None))
    }

    fn panels(&self) -> Vec<Panel> {
        let posteriors = self.query.iter().flat_map(Done::tables);
        let tables = posteriors.chain(self.network.tables());
        vec![Panel::new("bayesian-network", self.diagram.clone(), tables)]
    }
}
