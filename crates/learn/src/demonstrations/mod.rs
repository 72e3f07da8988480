//! The live figures of the lessons. Each runs the algorithm that the other pages run, on a board
//! or a bundled example, and records what it sees.

mod beliefs;
mod circuits;
mod components;
mod counts;
mod dependence;
mod discoveries;
mod evidence;
mod islands;
mod kinetics;
mod partitions;
mod patients;
mod profiles;
mod proteins;
mod prototypes;
mod rankings;
mod reading;
mod subnetworks;
mod trees;

use heatweave_engine::{Context, Error, Method, Result, Stage};
use serde::{Deserialize, Serialize};

use super::{Board, Playback, recorder::Recorder};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Demonstration {
    pub name: String,
    /// A file under `assets/examples`, for those that read a model.
    pub model: String,
    pub board: Board,
    /// The controls that have been set, by their labels.
    pub settings: Vec<(String, String)>,
}

impl Demonstration {
    pub fn setting(&self, label: &str) -> Option<&str> {
        let known = self.settings.iter().find(|(known, _)| known == label);
        known.map(|(_, value)| value.as_str())
    }

    pub fn set(&mut self, label: &str, value: &str) {
        self.settings.retain(|(known, _)| known != label);
        self.settings.push((label.to_owned(), value.to_owned()));
    }
}

impl Stage for Demonstration {
    type Outcome = Playback;

    async fn run(&self, context: &Context<'_>) -> Result<Playback> {
        self.board.check()?;
        let mut recording = Recorder::new(self, context);
        let recorder = &mut recording;
        match self.name.as_str() {
            "reading" => reading::heat_map(recorder).await,
            "depths" => counts::depths(recorder).await,
            "replicates" => counts::replicates(recorder).await,
            "activity" => counts::activity(recorder).await,
            "shadow" => components::shadow(recorder),
            "components" => components::leukaemias(recorder).await,
            "islands" => islands::umap(recorder).await,
            "batch" => components::batch(recorder).await,
            "consensus" => components::stable(recorder).await,
            "discoveries" => discoveries::many_tests(recorder).await,
            "running-sum" => discoveries::running_sum(recorder),
            "profiles" => profiles::distances(recorder),
            "gaps" => profiles::missing(recorder).await,
            "merges" => trees::merges(recorder).await,
            "subtypes" => trees::subtypes(recorder).await,
            "k-means" => partitions::lloyd(recorder).await,
            "elbow" => partitions::elbow(recorder).await,
            "fuzzy" => partitions::fuzzy(recorder),
            "medoids" => partitions::medoids(recorder),
            "map" => prototypes::map(recorder).await,
            "affinity" => prototypes::affinity(recorder).await,
            "survival" => patients::survival(recorder).await,
            "signatures" => patients::signatures(recorder).await,
            "circuit" => circuits::correlations(recorder).await,
            "triangles" => circuits::triangles(recorder).await,
            "structure" => circuits::structure(recorder).await,
            "entropy" => dependence::entropy(recorder),
            "information" => dependence::information(recorder),
            "modulator" => dependence::modulator(recorder).await,
            "lasso" => rankings::lasso(recorder).await,
            "crowd" => rankings::crowd(recorder).await,
            "separation" => rankings::separation(recorder).await,
            "belief" => beliefs::belief(recorder).await,
            "messages" => beliefs::messages(recorder).await,
            "pathway" => beliefs::pathway(recorder).await,
            "pulse" => kinetics::pulse(recorder),
            "abundance" => kinetics::abundance(recorder),
            "odds" => evidence::odds(recorder).await,
            "overlap" => evidence::overlap(recorder),
            "dijkstra" => proteins::dijkstra(recorder),
            "betweenness" => proteins::betweenness(recorder).await,
            "flow" => proteins::flow(recorder).await,
            "annealing" => proteins::annealing(recorder),
            "active" => subnetworks::active(recorder).await,
            "moats" => subnetworks::moats(recorder),
            "forest" => subnetworks::hairball(recorder).await,
            other => Err(Error::invalid(format!(
                "There is no figure named “{other}”. See docs/teaching.md."
            ))),
        }?;
        recording.finish()
    }
}

impl heatweave_engine::Listed for Demonstration {
    const NAME: &str = "Demonstration";
}

impl Method for Demonstration {}

/// What every demonstration uses.
mod kit {
    pub use heatweave_science::{Matrix, require, text::counted};
    pub use itertools::Itertools;

    pub use crate::{
        picture::{Axis, Mark, Panel, Place, Tone},
        recorder::{Recorder, fixed, p_value, percent},
    };
    pub use heatweave_engine::Result;
}
