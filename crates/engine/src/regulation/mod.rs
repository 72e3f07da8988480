//! Regulatory networks from expression: inferring them, scoring them and simulating them.

mod distributions;
mod expression;
mod gold;
mod infer;
mod inferred;
mod known;
mod likely;
mod mindy;
mod module_meaning;
mod modules;
mod score;
mod simulate;

pub use distributions::Distribute;
pub use expression::{CLUSTERS, Expression, ExpressionClusters, Simulator};
pub use gold::KnownEdges;
pub use infer::{FEW_SAMPLES, Infer};
pub use inferred::Inferred;
pub use likely::LikelyRegulators;
pub use mindy::{Mindy, Modulated};
pub use module_meaning::ModuleMeaning;
pub use modules::{Coexpression, GeneModules};
pub use score::{Compare, ScoreRanking, Scored};
pub use simulate::{Simulate, Simulated};
