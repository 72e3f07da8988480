//! The Interactome page's settings and views.

mod examples;
mod files;
mod findings;
mod hits;
mod network;
mod prediction;
mod structure;

pub use examples::Example;
pub use files::open_scores;
pub use findings::{Findings, Rows, Tab, TabView};
use heatweave_engine::{
    Source,
    interactome::{
        Active, Annotate, Interactions, Kinases, Modules, NodeCentrality, Overview, ShortestPath,
        Steiner, Walks,
    },
};
pub use hits::{ActiveTab, SteinerTab};
pub use network::{NetworkSource, Origin};
pub use prediction::{EvidenceTab, FunctionTab, KinasesTab};
pub use structure::{CentralityTab, ModulesTab, OverviewTab, PathsTab, WalksTab};

use crate::{AnyView, Runner};

heatweave_settings::choice! {
    pub enum InteractomeView {
        Overview("overview", "Overview", "The network's size and degrees, and any protein with its partners."),
        Paths("paths", "Paths", "The shortest path between two proteins or, with confidences, the most probable. That takes the edges to be independent."),
        Walks("walks", "Matrix", "The adjacency matrix. Its Nth power counts the walks of N steps, which may repeat nodes."),
        Centrality("centrality", "Hubs", "Which proteins hold the network together, by six measures of centrality."),
        Modules("modules", "Modules", "Groups with many edges inside and few between, which are often complexes or pathways."),
        Function("function", "Function", "Predicts what unannotated proteins do from their neighbours. Trust a method only as far as it beats always naming the commonest function."),
        Active("active", "Active", "Connected regions that respond together. A search finds high scores in noise too, so go by the p-values from shuffled scores."),
        Steiner("steiner", "Steiner", "The cheapest forest that joins most of your hits, and the proteins that it needs to do so. Those are hypotheses to test."),
        Kinases("kinases", "Kinases", "A site's motif picks the family of its kinase, and closeness in the network the member."),
        Evidence("evidence", "Evidence", "Weighs several unreliable sources together, to say how likely each interaction is. Sources that share a bias count twice unless they are grouped."),
    }
}

heatweave_science::with_defaults! {
    pub struct InteractomePage {
        view: InteractomeView,
        #[serde(flatten)]
        network: NetworkSource,
        /// The module, subnetwork or site that is drawn alone.
        shown: Option<usize>,
        /// For Modules and Function.
        annotations: Option<Source> = Some(Source::bundled("genesets/hallmark.gmt", "MSigDB Hallmark")),
        /// For Active and Steiner: a track of the dataset's samples and a group in it, whose markers
        /// are scores and hits.
        markers: Option<(String, String)>,
        #[serde(flatten)]
        overview: OverviewTab,
        #[serde(flatten)]
        paths: PathsTab,
        #[serde(flatten)]
        walks: WalksTab,
        #[serde(flatten)]
        centrality: CentralityTab,
        #[serde(flatten)]
        modules: ModulesTab,
        #[serde(flatten)]
        function: FunctionTab,
        #[serde(flatten)]
        active: ActiveTab,
        #[serde(flatten)]
        steiner: SteinerTab,
        #[serde(flatten)]
        kinases: KinasesTab,
        #[serde(flatten)]
        evidence: EvidenceTab,
    }
}

/// Does something with a tab's view, whichever type that has.
pub trait TabVisitor {
    type Output;

    fn visit<M: Tab>(self) -> Self::Output;
}

impl InteractomeView {
    pub fn visit<V: TabVisitor>(self, visitor: V) -> V::Output {
        match self {
            Self::Overview => visitor.visit::<Overview>(),
            Self::Paths => visitor.visit::<ShortestPath>(),
            Self::Walks => visitor.visit::<Walks>(),
            Self::Centrality => visitor.visit::<NodeCentrality>(),
            Self::Modules => visitor.visit::<Modules>(),
            Self::Function => visitor.visit::<Annotate>(),
            Self::Active => visitor.visit::<Active>(),
            Self::Steiner => visitor.visit::<Steiner>(),
            Self::Kinases => visitor.visit::<Kinases>(),
            Self::Evidence => visitor.visit::<Interactions>(),
        }
    }
}

impl InteractomePage {
    pub(crate) fn views<R: Runner>(&self) -> Vec<AnyView<R>> {
        struct Erase<R>(std::marker::PhantomData<R>);
        impl<R: Runner> TabVisitor for Erase<R> {
            type Output = AnyView<R>;

            fn visit<M: Tab>(self) -> AnyView<R> {
                AnyView::of::<TabView<M>>()
            }
        }
        vec![self.view.visit(Erase(std::marker::PhantomData))]
    }
}
