//! Maps and clusters of many items, built on each item's nearest neighbours.

pub(crate) mod neighbours;
mod shared;
mod umap;

pub use neighbours::{NeighbourSettings, Neighbours, nearest_neighbours};
pub use shared::{CommunitySettings, shared_neighbours};
pub use umap::{Umap, UmapSettings, fit_curve, fuzzy_union};
