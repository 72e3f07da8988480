//! The Regulation page's figures.

mod colours;
mod curves;
mod network;
mod scatter;

pub use colours::colourings;
pub use curves::{curves, distributions};
pub use network::{Drawn, Extras, network};
pub use scatter::{scatter, tails};
