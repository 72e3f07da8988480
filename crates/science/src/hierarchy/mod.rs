//! Hierarchical clustering.

mod agglomerate;
mod centroids;
mod cloud;
pub(crate) mod cophenetic;
mod divisive;
mod greedy;
pub(crate) mod incomplete;
pub(crate) mod leaf_order;
pub(crate) mod neighbours;
mod reciprocal;
mod screen;
mod spanning;
mod tabulated;
mod tree;

pub use agglomerate::{Agglomeration, agglomerate, reserve_agglomeration, seconds_to_agglomerate};
pub(crate) use agglomerate::{distances_to_link, link_by};
pub use cophenetic::cophenetic_correlation;
pub use leaf_order::{order_leaves, reserve_leaf_order};
pub use tabulated::link as link_distances;
pub use tree::{Link, Merge, Sets, Tree};

crate::with_ids! {
    /// The distance between two clusters.
    pub enum Linkage {
        Average = "average", Single = "single", Complete = "complete", Centroid = "centroid",
        Ward = "ward", Divisive = "divisive",
    }
}

impl Linkage {
    /// Whether the linkage is defined on squared Euclidean distances.
    fn is_geometric(self) -> bool {
        matches!(self, Self::Centroid | Self::Ward)
    }
}
