//! The Regulation page's settings and views.

mod likely;
mod modulators;
mod modules;
mod network;
mod scores;

use heatweave_science::inference::{InferenceSettings, simulation::SimulationSettings};
use heatweave_settings::Options;
use heatweave_settings::choice;

use heatweave_engine::{
    Source,
    data::{Data, Loaded},
    regulation::{Expression, Infer, KnownEdges, Simulate, Simulator},
};
use heatweave_figures::regulation::NodeColour;
pub use likely::SelectionRegulators;
pub use modulators::{ModulatorSettings, Modulators};
pub use modules::{ModuleCards, Modules, ModulesTab};
pub use network::{EdgeEvidence, InferredNetwork, NetworkSettings};
pub use scores::{PairDistributions, ScoreSettings, Scores};
use std::sync::Arc;

use crate::{AnyView, Computing, Inputs, Runner, project::Project};

choice! {
    pub enum RegulationView {
        Network("network", "Network", "The best edges that a method finds."),
        Modules("modules", "Modules", "Genes that move together, with what they do and whose targets they are."),
        Scores("scores", "Scores", "How well methods recover edges that are known."),
        Distributions("distributions", "Distributions", "Whether known edges leave any trace in expression."),
        Modulators("modulators", "Modulators", "Genes that switch a regulator's effect on or off, by MINDy."),
    }
}

choice! {
    pub enum Origin {
        Dataset("dataset", "The open dataset", ""),
        Simulation("simulation", "A simulation", "Made from a known network, so that every edge can be checked. Real data is much harder."),
    }
}

heatweave_science::with_defaults! {
    pub struct RegulationPage {
        view: RegulationView,
        origin: Origin,
        simulation: SimulationSettings,
        /// Whether methods are told the simulation's regulators.
        lists_simulated_regulators: bool = true,
        regulators: Option<Source>,
        /// Whether the built-in human factors stand in for a list. Until the user says, they do so for
        /// the example that a newcomer sees.
        human_factors: Option<bool>,
        every_probe: bool,
        known: Option<Source>,
        /// Whether the built-in targets stand in for that file.
        known_targets: bool,
        inference: InferenceSettings,
        gold: Option<Source>,
        modules: ModulesTab,
        #[serde(flatten)]
        network: NetworkSettings,
        #[serde(flatten)]
        scores: ScoreSettings,
        #[serde(flatten)]
        modulators: ModulatorSettings,
    }
}

crate::inputs!(RegulationPage: regulation);

impl Inputs for Infer {
    fn of(project: &Project) -> Option<Self> {
        project.regulation.infer(project.data())
    }
}

impl Inputs for Simulate {
    fn of(project: &Project) -> Option<Self> {
        project.regulation.simulate()
    }
}

/// The dataset or the simulated table.
pub fn table(expression: &Expression, runner: &impl Runner) -> Computing<Arc<Loaded>> {
    Ok(match &expression.simulator {
        Some(simulator) => runner.run(simulator.simulate())?.table.clone(),
        None => runner.run(expression.data.clone())?.outcome,
    })
}

impl RegulationPage {
    pub(crate) fn views<R: Runner>(&self) -> Vec<AnyView<R>> {
        let of_tab: &[AnyView<R>] = match self.view {
            RegulationView::Network => &[],
            RegulationView::Modules => return vec![AnyView::of::<Modules>()],
            RegulationView::Scores => &[AnyView::of::<Scores>()],
            RegulationView::Distributions => &[AnyView::of::<PairDistributions>()],
            RegulationView::Modulators => &[AnyView::of::<Modulators>()],
        };
        [&[AnyView::of::<InferredNetwork>()], of_tab].concat()
    }

    /// The names of one table's genes and tracks mean nothing in the other.
    pub fn set_origin(&mut self, origin: Origin) {
        if origin != self.origin {
            self.origin = origin;
            self.modulators.regulator.clear();
            self.forget_tracks();
        }
    }

    pub(crate) fn forget_tracks(&mut self) {
        if let NodeColour::GeneTrack(_) | NodeColour::SampleTrack(_) = self.network.colour {
            self.network.colour = NodeColour::default();
        }
    }

    fn simulate(&self) -> Option<Simulate> {
        (self.origin == Origin::Simulation).then(|| Simulate {
            settings: Options(self.simulation.clone()),
        })
    }

    /// A file of the user's, which a simulation has no use for.
    fn own(&self, file: &Option<Source>) -> Option<Source> {
        file.clone().filter(|_| self.origin == Origin::Dataset)
    }

    fn expression(&self, data: Option<&Data>) -> Option<Expression> {
        Some(match self.origin {
            Origin::Dataset => Expression {
                data: data?.clone(),
                simulator: None,
            },
            Origin::Simulation => Expression {
                data: Data::default(),
                simulator: Some(Simulator {
                    settings: self.simulation.clone(),
                    lists_regulators: self.lists_simulated_regulators,
                }),
            },
        })
    }

    pub fn uses_human_factors(&self, data: Option<&Data>) -> bool {
        let is_example = || {
            data.is_some_and(|data| {
                data.source.is_bundled() && data.source.file.contains("all_chiaretti")
            })
        };
        self.origin == Origin::Dataset
            && self.regulators.is_none()
            && self.human_factors.unwrap_or_else(is_example)
    }

    pub fn has_gold(&self) -> bool {
        self.gold.is_some() || self.origin == Origin::Simulation
    }

    pub fn infer(&self, data: Option<&Data>) -> Option<Infer> {
        Some(Infer {
            expression: self.expression(data)?,
            regulators: self.own(&self.regulators),
            human_factors: self.uses_human_factors(data),
            every_probe: self.every_probe,
            known: self.own(&self.known),
            known_targets: self.known_targets
                && self.known.is_none()
                && self.origin == Origin::Dataset,
            settings: Options(self.inference.clone()),
        })
    }

    fn known(&self, expression: &Expression) -> Option<KnownEdges> {
        self.has_gold().then(|| KnownEdges {
            expression: expression.clone(),
            gold: self.own(&self.gold).unwrap_or_default(),
        })
    }
}
