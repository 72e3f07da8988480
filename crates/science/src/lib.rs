//! Heatweave's algorithms, a folder a subject.
//!
//! Matrices hold one item a row, as `f32`, with NaN for a missing value. Anything that can take
//! long is an `async fn` over a [`Pool`], which spreads it over cores, reports and cancels it.
//!
//! Data are checked here. Parameters are trusted to lie in the ranges that `heatweave-settings` declares.

pub mod bulk;
pub mod classification;
pub mod coexpression;
mod declare;
pub mod differential;
pub mod distance;
pub mod embedding;
pub mod enrichment;
mod error;
pub mod gene_sets;
pub mod hierarchy;
pub mod inference;
pub mod interactome;
pub mod kernel;
pub mod layout;
mod linear;
pub mod markers;
pub mod order;
pub mod parallel;
pub mod partition;
pub mod pathways;
pub mod pca;
pub mod prepare;
pub mod random;
pub mod sequences;
pub mod summary;
pub mod survival;
pub mod text;
pub mod validation;

pub use error::{Error, Result};
pub use order::Ordered;
pub use parallel::{Pool, Sharded};

/// A row-major matrix that is cheap to clone, with NaN for a missing value.
pub type Matrix = ndarray::ArcArray2<f32>;
