//! What a study hands back: facts, tables, charts and the part of the network worth drawing.

use std::sync::Arc;

use heatweave_science::{
    bulk,
    interactome::{
        bayes::Threshold,
        function::{Accuracy, Ring},
        girvan_newman::Divisions,
        steiner::Tuning,
    },
    text::{count, significant},
};
use serde::{Deserialize, Serialize};

use super::Excerpt;
use crate::{Cell, Table};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Report {
    /// What the numbers of nodes stand for, throughout.
    pub names: Vec<String>,
    pub facts: Vec<(String, String)>,
    /// The command line prints the first.
    pub(super) listings: Vec<Listing>,
    /// The one that the page shows.
    pub listed: usize,
    /// The nodes behind each of its rows, where they are modules or the like.
    pub groups: Vec<Vec<u32>>,
    pub excerpts: Vec<Excerpt>,
    pub charts: Vec<Chart>,
    /// A Steiner forest's settings, with every default worked out.
    pub tuning: Option<Tuning>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
enum Column {
    Nodes(#[serde(with = "bulk")] Vec<u32>),
    Numbers(#[serde(with = "bulk")] Vec<f64>),
    Texts(Vec<String>),
}

/// A table by columns, which is compact enough to send for every edge of an interactome.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Listing {
    name: String,
    rows: usize,
    columns: Vec<(String, Column)>,
}

impl Listing {
    pub fn new(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            rows: 0,
            columns: Vec::new(),
        }
    }

    fn with(mut self, heading: &str, rows: usize, column: Column) -> Self {
        self.rows = rows;
        self.columns.push((heading.to_owned(), column));
        self
    }

    pub fn nodes(self, heading: &str, nodes: impl IntoIterator<Item = u32>) -> Self {
        let nodes = Vec::from_iter(nodes);
        self.with(heading, nodes.len(), Column::Nodes(nodes))
    }

    pub fn numbers(self, heading: &str, numbers: impl IntoIterator<Item = f64>) -> Self {
        let numbers = Vec::from_iter(numbers);
        self.with(heading, numbers.len(), Column::Numbers(numbers))
    }

    pub fn counts(self, heading: &str, counts: impl IntoIterator<Item = usize>) -> Self {
        self.numbers(heading, counts.into_iter().map(|count| count as f64))
    }

    pub fn texts(self, heading: &str, texts: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let texts: Vec<String> = texts.into_iter().map(Into::into).collect();
        self.with(heading, texts.len(), Column::Texts(texts))
    }

    /// The two ends of each edge.
    pub fn ends(self, ends: &[[u32; 2]]) -> Self {
        let sources = self.nodes("source", ends.iter().map(|ends| ends[0]));
        sources.nodes("target", ends.iter().map(|ends| ends[1]))
    }
}

impl Report {
    pub(super) fn new(names: &[String]) -> Self {
        Self {
            names: names.to_vec(),
            ..Self::default()
        }
    }

    pub(super) fn fact(&mut self, name: &str, value: impl Into<String>) {
        self.facts.push((name.to_owned(), value.into()));
    }

    pub(super) fn count(&mut self, name: &str, value: usize) {
        self.fact(name, count(value));
    }

    pub(super) fn number(&mut self, name: &str, value: f64) {
        self.fact(name, significant(value, 4));
    }

    /// Adds the table that the page shows.
    pub(super) fn show(&mut self, listing: Listing) {
        self.listed = self.listings.len();
        self.listings.push(listing);
    }

    /// Adds numbers as facts, and in full as the table "summary".
    pub(super) fn summarise(&mut self, statistics: &[(&str, f64)]) {
        for &(name, value) in statistics {
            match value.fract() == 0.0 && value >= 0.0 {
                true => self.count(name, value as usize),
                false => self.number(name, value),
            }
        }
        let names = statistics
            .iter()
            .map(|(name, _)| name.to_lowercase().replace(' ', "_"));
        let listing = Listing::new("summary").texts("statistic", names);
        self.listings
            .push(listing.numbers("value", statistics.iter().map(|statistic| statistic.1)));
    }

    pub fn table(self: &Arc<Self>, listing: usize) -> Table {
        let (
            report,
            Listing {
                name,
                rows,
                columns,
            },
        ) = (self.clone(), &self.listings[listing]);
        Table::new(
            name,
            columns.iter().map(|column| &column.0),
            *rows,
            move |row| {
                let cell = |(_, column): &(String, Column)| match column {
                    Column::Nodes(nodes) => Cell::from(&report.names[nodes[row] as usize]),
                    Column::Numbers(numbers) => Cell::from(numbers[row]),
                    Column::Texts(texts) => Cell::from(&texts[row]),
                };
                report.listings[listing].columns.iter().map(cell).collect()
            },
        )
    }

    /// The node that a row of the page's table starts with, if it starts with one.
    pub fn node_of_row(&self, row: usize) -> Option<u32> {
        match &self.listings[self.listed].columns.first()?.1 {
            Column::Nodes(nodes) => nodes.get(row).copied(),
            _ => None,
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Chart {
    /// Each degree with the number of nodes that have it.
    Degrees(Vec<[usize; 2]>),
    /// Walks of so many steps between some nodes, row by row.
    Walks {
        steps: usize,
        nodes: Vec<u32>,
        counts: Vec<Vec<f64>>,
    },
    /// Each with the number of modules that the tree is cut into.
    Dendrogram(Divisions, usize),
    Modularity(Divisions, usize),
    Accuracy {
        hidden: usize,
        baseline: usize,
        methods: [Accuracy; 4],
    },
    Similarity(Vec<Ring>),
    /// The best score on each shuffle, and the real subnetworks' scores.
    Shuffles(Vec<f64>, Vec<f64>),
    Thresholds(Vec<(String, Vec<Threshold>)>),
}
