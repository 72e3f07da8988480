//! Lessons, and the demonstrations in them, which record the real algorithms a step at a time.

mod board;
mod demonstrations;
pub mod drawing;
mod figure;
pub mod homework;
mod lesson;
mod markdown;
mod opening;
pub mod picture;
mod recorder;

pub use board::{Board, PLANE};
pub use demonstrations::Demonstration;
pub use figure::{Interaction, LiveFigure};
pub use lesson::{Block, Lesson, Typeset};
pub use opening::{Opening, PanelBlock, open_dataset};
pub use recorder::{Control, Playback, Step};
