//! A factor graph, typed in, with its messages.

use std::sync::Arc;

use heatweave_engine::pathways::{Assignment, Factors, GraphText};
use heatweave_figures::pathways::{Bars, Diagram, convergence, factor_graph, message_texts};
use heatweave_science::{
    pathways::{Factor, FactorGraph, QuerySettings},
    text::counted,
};
use heatweave_settings::Options;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::{Computing, Done, Fact, Halt, Inputs, Panel, Runner, View, fact, project::Project};

const MOST_MESSAGES_LISTED: usize = 200;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct FactorSettings {
    pub text: String,
    pub given: Vec<Assignment>,
    pub steps: Option<usize>,
    pub solving: QuerySettings,
}

impl Default for FactorSettings {
    fn default() -> Self {
        Self::of(Self::EXAMPLES[0])
    }
}

impl FactorSettings {
    /// A tree, and a graph with a loop.
    pub const EXAMPLES: [&str; 2] = [
        include_str!("../../../../assets/examples/models/tree.txt"),
        include_str!("../../../../assets/examples/models/loop.txt"),
    ];

    pub fn of(text: &str) -> Self {
        Self {
            text: text.to_owned(),
            given: Vec::new(),
            steps: None,
            solving: QuerySettings::default(),
        }
    }
}

impl Inputs for Factors {
    fn of(project: &Project) -> Option<Self> {
        let settings = project.pathways.factors.clone();
        Some(Self {
            graph: GraphText::Typed(settings.text),
            given: settings.given,
            steps: settings.steps,
            settings: Options(settings.solving),
        })
    }
}

pub struct FactorDiagram {
    pub result: Arc<Done<Factors>>,
    /// False in a preview, where only the result's graph counts.
    is_solved: bool,
    pub diagram: Diagram,
}

impl FactorDiagram {
    fn new(result: Arc<Done<Factors>>, given: &[Assignment], bars: Bars) -> Self {
        Self {
            diagram: factor_graph(&result, given, bars),
            is_solved: bars != Bars::Empty,
            result,
        }
    }

    /// The names of the diagram's cards, in order.
    pub fn cards(&self) -> Vec<String> {
        let FactorGraph { variables, factors } = &self.result.graph;
        let factor = |factor: &Factor| {
            let mut scope = factor.scope.iter().map(|&at| &variables[at].name);
            format!("{}({})", factor.name, scope.join(", "))
        };
        let names = variables.iter().map(|variable| variable.name.clone());
        names.chain(factors.iter().map(factor)).collect()
    }

    /// Those that a card sends and receives.
    pub fn messages(&self, card: usize) -> Vec<Fact> {
        let graph = &self.result.graph;
        let all = self.result.messages.iter().filter(|_| self.is_solved);
        all.filter(|one| one.variable == card || graph.variables.len() + one.factor == card)
            .flat_map(|message| message_texts(graph, message))
            .take(MOST_MESSAGES_LISTED)
            .collect()
    }

    /// How many factor updates sum-product makes in all.
    pub fn steps(&self) -> usize {
        2 * self.result.graph.factors.len() * self.result.convergence.changes.len()
    }

    pub fn has_loops(&self) -> bool {
        self.is_solved && !self.result.is_tree
    }

    pub fn facts(&self) -> Vec<Fact> {
        let iterations = counted(self.result.convergence.changes.len(), "iteration");
        let convergence = match self.result.convergence.converged {
            true => format!("converges in {iterations}"),
            false => format!("not converged after {iterations}"),
        };
        let facts = [
            super::accuracy(&self.result.posterior.accuracy),
            fact("Loops", if self.has_loops() { "yes" } else { "none" }),
            fact("Sum-product", convergence),
        ];
        facts.into_iter().filter(|_| self.is_solved).collect()
    }
}

impl View for FactorDiagram {
    type Inputs = Factors;
    const PANELS: &[&str] = &["factor-graph", "convergence"];

    fn compute(asked: &Factors, runner: &impl Runner) -> Computing<Self> {
        let result = Arc::new(runner.run(asked.clone())?);
        let bars = asked.steps.map_or(Bars::Marginals, |_| Bars::Beliefs);
        Ok(Self::new(result, &asked.given, bars))
    }

    /// The graph with empty bars, on which impossible evidence can be withdrawn. While a line is
    /// half typed, it is the last graph that could be read.
    fn preview(asked: &Factors, runner: &impl Runner, earlier: Option<&Self>) -> Option<Self> {
        let Err(Halt::Failed(_)) = runner.run(asked.clone()) else {
            return None;
        };
        let unobserved = runner.run(Factors {
            given: Vec::new(),
            ..asked.clone()
        });
        let earlier = earlier.map(|earlier| earlier.result.clone());
        let result = unobserved.ok().map(Arc::new).or(earlier)?;
        Some(Self::new(result, &asked.given, Bars::Empty))
    }

    fn panels(&self) -> Vec<Panel> {
        let changes = convergence(&self.result.convergence.changes);
        vec![
            Panel::new("factor-graph", self.diagram.clone(), self.result.tables()),
            Panel::new("convergence", changes, self.result.tables()).small(),
        ]
    }
}
