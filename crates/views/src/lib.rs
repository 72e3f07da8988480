//! The project, and each view of it: its settings, what it runs and what it shows.
//!
//! The page, `heatweave run` and the exports all take their figures, tables and methods from here.

pub mod cluster;
pub mod course;
pub mod data;
pub mod differential;
pub mod examples;
pub mod interactome;
mod page;
mod panel;
pub mod pathways;
pub mod project;
pub mod regulation;
pub mod report;
mod runner;
pub mod style;
pub mod survival;
mod view;

pub use page::Page;
pub use panel::{Fact, Panel, fact};
pub use runner::{Blocking, Computing, Done, Halt, Runner};
use view::inputs;
pub use view::{AnyView, Inputs, View};
