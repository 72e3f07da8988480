//! The Pathways page's settings and views.

mod factors;
mod learning;
mod network;
mod paradigm;
mod protein;

pub use factors::{FactorDiagram, FactorSettings};
use heatweave_engine::FileGuess;
use heatweave_science::pathways::Accuracy;
pub use learning::{LearnedNetwork, LearningSettings};
pub use network::{NetworkDiagram, NetworkSettings, Tool};
pub use paradigm::{ActivityMatrix, ActivitySettings, PatientPathway};
pub use protein::{AcrossGenes, AcrossSamples, ProteinSettings, Subject, TimeCourse};
use serde::{Deserialize, Serialize};

use crate::{AnyView, Fact, Runner, fact};

heatweave_settings::choice! {
    pub enum PathwaysView {
        Network("network", "Bayesian network", "Reason from observed effects to hidden causes."),
        Learning("learning", "Learn a network", "Learn the structure from cases."),
        Factors("factors", "Factor graph", "Follow the messages of sum-product."),
        Paradigm("paradigm", "PARADIGM", "Infer each patient's activities within a known pathway."),
        Protein("protein", "mRNA and protein", "See why mRNA predicts protein poorly."),
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct PathwaysPage {
    pub view: PathwaysView,
    pub network: NetworkSettings,
    pub learning: LearningSettings,
    pub factors: FactorSettings,
    pub paradigm: ActivitySettings,
    pub protein: ProteinSettings,
}

impl PathwaysPage {
    pub(crate) fn views<R: Runner>(&self) -> Vec<AnyView<R>> {
        match self.view {
            PathwaysView::Network => vec![AnyView::of::<NetworkDiagram>()],
            PathwaysView::Learning => vec![AnyView::of::<LearnedNetwork>()],
            PathwaysView::Factors => vec![AnyView::of::<FactorDiagram>()],
            PathwaysView::Paradigm => vec![
                AnyView::of::<ActivityMatrix>(),
                AnyView::of::<PatientPathway>(),
            ],
            PathwaysView::Protein => match self.protein.subject {
                Subject::Genes => vec![AnyView::of::<AcrossGenes>()],
                Subject::Samples => vec![AnyView::of::<AcrossSamples>()],
                Subject::Model => vec![AnyView::of::<TimeCourse>()],
            },
        }
    }

    pub(crate) fn answer(&mut self, asked: &FileGuess, value: &str) {
        self.paradigm.answer(asked, value);
        self.protein.answer(asked, value);
    }
}

fn accuracy(accuracy: &Accuracy) -> Fact {
    let text = match accuracy {
        Accuracy::Exact { .. } => "exact, by junction tree",
        Accuracy::Tree => "exact, by sum-product",
        Accuracy::Approximate(convergence) if convergence.converged => "approximate",
        Accuracy::Approximate(_) => "approximate, not converged",
    };
    fact("Marginals", text)
}
