//! Clustering genes and samples, and validating the clusters.

mod batches;
mod choosing;
mod classify;
mod clustering;
mod commands;
mod comparison;
mod consensus;
mod grouping;
mod hierarchical;
mod items;
mod labelling;
mod other_items;
mod overviews;
mod quality;
mod stability;

pub(crate) use batches::is_technical;
pub use choosing::{Elbow, ElbowCurve, GapStatistic};
pub use classify::{Classified, Classify, Origin};
pub use clustering::{Algorithm, Clustering};
pub use commands::{Affinity, Fuzzy, FuzzySettings, KMeans, Medoids, Som};
pub use comparison::{Compare, Comparison};
pub use consensus::{Consensus, ConsensusClusters};
pub use grouping::{Fit, Grouping, Structure};
pub use hierarchical::Hierarchical;
pub use items::Items;
pub(crate) use items::by_name;
pub use labelling::{Condition, GroupBy, Labelling};
pub use other_items::{ItemClusters, OtherItems};
pub use overviews::{GenePair, PairDistances, Pca, Projection, Similarity};
pub use quality::{Cophenetic, ShuffledTrees, Silhouette, SilhouetteWidths};
pub use stability::{ClusterStability, Stability};
