//! Analyses of interaction networks.
//!
//! An outcome holds the [`Subgraph`] that is drawn, not the whole network. It is quick to make
//! again, so only the stages behind it are cached.

mod active;
mod centrality;
mod enrichment;
mod evidence;
mod export;
mod forest;
mod function;
mod hits;
mod kinases;
mod modules;
mod mrnas;
mod network;
mod overlap;
mod overview;
mod path;
mod scores;
mod steiner;
mod subgraph;
mod tables;
mod walks;

pub use active::{Active, ActiveResult};
pub use centrality::{CentralityResult, NodeCentrality};
pub use evidence::{Interactions, InteractionsResult};
pub use function::{Annotate, AnnotateResult, FUNCTIONS, USUAL_FUNCTIONS};
pub use hits::{HIGHEST_P, SteinerInput, TOP_HITS, USUAL_HITS};
pub use kinases::{Kinases, KinasesResult};
pub use modules::{ModuleMethod, Modules, ModulesResult};
pub use network::{Direction, NetworkInput, NetworkSettings};
pub use overlap::ListOverlap;
pub use overview::{Overview, OverviewResult};
pub use path::{PathResult, ShortestPath};
pub use scores::ScoreFile;
pub use steiner::{Steiner, SteinerResult};
pub use subgraph::{COLOURS, NodeStyle, Subgraph};
pub use walks::{Walks, WalksResult};
