//! Heatweave's engine: from the description of an analysis to its outcome.
//!
//! An [`Analysis`] is what a settings panel edits, a worker receives and the command line parses.
//! Each is a [`Stage`], and asks its [`Context`] for the stages that it builds on, which are cached.

mod analysis;
mod cache;
pub mod cluster;
pub mod data;
pub mod differential;
mod error;
pub mod genes;
mod guess;
pub mod interactome;
pub mod layout;
mod output_file;
pub mod pathways;
mod reading;
pub mod regulation;
mod source;
mod stage;
mod stated;
pub mod survival;
mod table;

pub use analysis::{Analysis, Listed, Method, Visitor, methods};
pub use error::{Error, Result, RuntimeError};
pub use guess::FileGuess;
pub use output_file::OutputFile;
pub use source::{Files, Opened, Opening, Source};
pub use stage::{Answer, Context, Engine, Stage};
pub use stated::Stated;
pub use table::{Cell, Table};

heatweave_settings::choice! {
    pub enum Palette {
        BlueRed("blue-red", "Blue to red", "Blue is low and red is high. Safe for colour-blind readers."),
        Viridis("viridis", "Viridis", "Dark is low and bright is high. Suits values with no natural middle, and prints in grey."),
        PurpleOrange("purple-orange", "Orange to purple", "Like blue to red, where those colours mean something else."),
        Magma("magma", "Magma", "Black is low and pale yellow is high."),
        Purples("purples", "Purples", "Pale is low and dark is high."),
        Oranges("oranges", "Oranges", "Pale is low and dark is high."),
        Greens("greens", "Greens", "Pale is low and dark is high."),
        Greys("greys", "Greys", "Pale is low and black is high, for printing without colour."),
        GreenRed("green-red", "Green to red", "The classic microarray colours. About one man in twelve cannot tell them apart."),
    }
}
