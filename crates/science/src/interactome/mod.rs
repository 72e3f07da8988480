//! Interaction networks: paths, centralities, modules, function and Steiner forests.

pub mod active;
pub mod bayes;
pub mod brandes;
pub mod centrality;
pub mod function;
pub mod girvan_newman;
mod graph;
pub mod kinases;
pub mod leiden;
pub mod mcl;
pub mod miscore;
pub mod paths;
mod psi_mi;
pub mod steiner;
pub mod weights;

pub use graph::{Adjacency, Graph, Groups, NONE, pick};
pub use paths::{Dijkstra, Path};
pub use weights::{Meaning, Weighted};
