//! How settings are named, explained and bounded: once, for the page and the command.

mod choice;
pub mod glossary;
mod options;
mod parameter;
pub mod science;
mod science_choices;

pub use choice::{Choice, one_of};
pub use options::{Field, Options};
pub use parameter::{Control, Parameter, Parameters};
