//! Everything that the user has chosen: datasets, gene sets and each page's settings.
//!
//! This is stored as JSON. A field may be added with a default; renaming or removing one, or
//! changing its meaning, needs a new format version and a migration.

mod archive;
mod change;
mod contents;
mod coursework;
mod document;
mod files;
mod following;
mod migration;

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use heatweave_engine::{FileGuess, data::Data};
use heatweave_formats::GeneSet;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::{Page, cluster::ClusterPage, regulation::RegulationPage, survival::SurvivalPage};

pub use archive::{Bytes, Checksum, ChecksumOf, EXTENSION, Pack, Unpack, Unpacked};
pub use change::Change;
pub use contents::Content;
pub use coursework::{Assignment, Coursework, Manuscript};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Project {
    /// Empty until the user gives one.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub name: String,
    pub datasets: Vec<Data>,
    /// The dataset that the pages work on.
    pub current: usize,
    /// The genes picked out now, which every page shares.
    pub selection: Arc<GeneSet>,
    /// Selections that were named and kept.
    pub gene_sets: Vec<Arc<GeneSet>>,
    /// The pages that have been opened, which `heatweave run` reproduces.
    pub pages_used: BTreeSet<Page>,
    /// The page to open it on, where its format is an earlier one and the open view has since moved.
    #[serde(skip_serializing)]
    pub moved_to: Option<Page>,
    /// Of the files that a link left out, by which a copy is known to be the same.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub checksums: BTreeMap<String, Checksum>,

    pub cluster: ClusterPage,

    pub differential: crate::differential::DifferentialPage,

    pub survival: SurvivalPage,

    pub regulation: RegulationPage,

    pub pathways: crate::pathways::PathwaysPage,

    pub interactome: crate::interactome::InteractomePage,

    pub styles: crate::style::Styles,

    pub report: crate::report::Report,

    pub coursework: Coursework,
}

impl Project {
    /// Its name, or else those of its latest datasets.
    pub fn title(&self) -> String {
        match self.name.trim() {
            "" => self
                .datasets
                .iter()
                .rev()
                .take(3)
                .map(Data::title)
                .join("; "),
            name => name.to_owned(),
        }
    }

    pub fn data(&self) -> Option<&Data> {
        self.datasets.get(self.current)
    }

    /// Stores the user's answer to a question, or change to a guess, wherever its file is in use.
    pub fn answer(&mut self, asked: &FileGuess, value: &str) {
        for data in &mut self.datasets {
            data.answer(asked, value);
        }
        self.survival
            .answer(self.datasets.get(self.current), asked, value);
        self.pathways.answer(asked, value);
        self.differential.answer(asked, value);
        self.interactome.answer(asked, value);
    }

    pub fn close_datasets(&mut self, is_closed: impl Fn(&Data) -> bool) {
        let current = self.data().cloned();
        self.datasets.retain(|data| !is_closed(data));
        let kept = self
            .datasets
            .iter()
            .position(|data| Some(data) == current.as_ref());
        self.current = kept.unwrap_or(self.datasets.len().saturating_sub(1));
    }

    /// Makes a dataset the current one, in place of an earlier reading of the same file or text.
    pub fn open(&mut self, data: Data) {
        let is_same = |other: &Data| data.source.continues(&other.source);
        let known = self.datasets.iter().position(is_same);
        self.current = known.unwrap_or(self.datasets.len());
        match self.datasets.get_mut(self.current) {
            Some(earlier) => *earlier = data,
            None => {
                self.datasets.push(data);
                self.cluster.forget_tracks();
                self.regulation.forget_tracks();
            }
        }
    }
}
