//! Interaction networks. Every analysis is a [`Study`], and gives a [`Report`].

mod active;
mod centrality;
mod evidence;
mod examples;
mod excerpt;
mod export;
mod files;
mod function;
mod hits;
mod kinases;
mod modules;
mod network;
mod overlap;
mod overview;
mod page;
mod paths;
mod report;
mod scores;
mod steiner;

use std::sync::Arc;

pub use examples::Example;
pub use excerpt::{Excerpt, Role};
pub use function::COLOURS;
pub use modules::ModuleMethod;
pub use network::{Direction, NetworkSettings};
pub use page::{InteractomePage, Origin, View};
pub use report::{Chart, Report};
pub use scores::ScoreFile;
use serde::{Deserialize, Serialize};

use crate::{Context, Method, Result, Stage, Table};

macro_rules! studies {
    ($($(#[$attribute:meta])* $name:ident($study:ty),)+) => {
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize, clap::Subcommand)]
        #[serde(rename_all = "kebab-case")]
        #[allow(clippy::large_enum_variant, reason = "there is one for each job")]
        pub enum Study {
            $($(#[$attribute])* $name($study),)+
        }

        impl Stage for Study {
            type Outcome = Report;
            /// The work behind a report is cached in stages of its own.
            const IS_CACHED: bool = false;

            async fn run(&self, context: &Context<'_>) -> Result<Report> {
                match self {
                    $(Self::$name(study) => crate::stage::apart(study.report(context)).await,)+
                }
            }
        }

        impl Method for Study {
            fn tables(&self, report: &Arc<Report>) -> Vec<Table> {
                (0..report.listings.len()).map(|listing| report.table(listing)).collect()
            }

            fn printouts(&self, report: &Arc<Report>) -> Vec<crate::Printout> {
                report.clone().printouts().into_iter().flatten().collect()
            }

            fn paragraph(&self) -> String {
                match self {
                    $(Self::$name(study) => study.paragraph(),)+
                }
            }
        }
    };
}

studies! {
    /// Summarise a network, or print its edges as they are read, with any MIscores
    Network(overview::Overview),
    /// Find the shortest or most probable path between two nodes
    Path(paths::Route),
    /// Print a power of the adjacency matrix, which counts walks
    Walks(paths::Walks),
    /// Measure how central each node is, in six ways
    Centrality(centrality::Central),
    /// Split a network into modules, and test each for enriched functions
    Modules(modules::Modules),
    /// Guess the functions of unknown proteins, and test the guesses on hidden labels
    Annotate(function::Annotate),
    /// Find connected regions with high scores
    Active(active::Active),
    /// Join hits by a Steiner tree or a prize-collecting forest
    Steiner(steiner::Steiner),
    /// Test whether two lists of hits overlap more or less than by chance
    Overlap(overlap::Lists),
    /// Name the likely kinase of each phosphosite
    Kinases(kinases::Kinases),
    /// Predict interactions from a table of evidence and gold standards
    Interactions(evidence::Interactions),
}
