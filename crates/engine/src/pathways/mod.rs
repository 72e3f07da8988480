//! Bayesian networks, factor graphs, PARADIGM, and mRNA against protein.

mod abundance_columns;
mod abundances;
mod calling;
mod cases;
mod evidence;
mod factors;
mod fit;
mod kinetics;
mod learn;
mod levels;
mod model;
mod page;
mod paired;
mod paradigm;
mod query;
mod readings;

pub use abundance_columns::AbundanceColumns;
pub use abundances::{Abundances, Measured, Scatter};
pub use calling::Callings;
pub use cases::CaseTable;
pub use factors::{Factors, GraphText, Passed};
pub use fit::Fit;
pub use kinetics::Kinetics;
pub use learn::{Learn, Learned, Verdict};
pub use levels::{LevelScale, LevelScales};
pub use model::{Model, Sample};
pub use page::{
    FactorsView, NetworkView, ParadigmView, PathwaysPage, PathwaysView, ProteinView, Subject, Tool,
};
pub use paired::{Paired, Pairs};
pub use paradigm::{Integrated, Paradigm};
pub use query::{Assignment, Queried, Query};
pub use readings::Readings;
