//! Heatweave's figures: data to marks, drawn over any plotters backend.
//!
//! A [`Figure`] lays marks on a [`Scene`]. The page, the SVG, the PDF and the PNG all render that one scene.

pub mod chart;
pub mod cluster;
pub mod colour;
mod course;
pub mod differential;
pub mod distributions;
pub mod geometry;
pub mod heat_map;
pub mod interactome;
mod labels;
pub mod legend;
pub mod network;
mod panels;
pub mod pathways;
pub mod pdf;
pub mod plot;
pub mod regulation;
pub mod render;
mod scene;
pub mod sheet;
pub mod style;
pub mod survival;
mod text;

pub use colour::Colour;
pub use course::Course;
pub use geometry::{Point, Rect};
pub use panels::Panels;
pub use scene::{Figure, Frame, Mark, Pose, Raster, Role, Scene, Stroke, Tooltip};
pub use text::{Anchor, Font, printable};
