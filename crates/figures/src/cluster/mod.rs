//! The Cluster page's figures.

mod courses;
mod cross_table;
mod dot_plot;
mod logos;
mod maps;
mod order;
mod sample_map;
mod validation;

mod profiles;
mod scatter;
mod subtypes;

pub use cross_table::CrossTableFigure;
pub use dot_plot::DotPlot;
pub use logos::Logos;
pub use maps::{bars, consensus_map, distance_map, similarity_map};
pub use order::{AxisOrder, Sorting, arrangement};
pub use sample_map::{MapColours, SampleMap};
pub use validation::{elbow, elbow_and_silhouette, gap, silhouettes};

pub use courses::Courses;
pub use profiles::Profiles;
pub use scatter::{gene_pair, pca};
pub use subtypes::{ambiguity, gene_counts, predictions, stability};
