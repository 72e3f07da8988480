use std::cmp::Ordering;

use serde::{Deserialize, Serialize};

use super::{
    aracne::{Pruning, Removal},
    known::Guidance,
};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Sign {
    #[default]
    Unknown,
    Positive,
    Negative,
}

impl Sign {
    pub fn of(value: f32) -> Self {
        match value.partial_cmp(&0.0) {
            Some(Ordering::Greater) => Self::Positive,
            Some(Ordering::Less) => Self::Negative,
            _ => Self::Unknown,
        }
    }

    /// 1, −1, or 0 if unknown.
    pub fn unit(self) -> f32 {
        match self {
            Self::Unknown => 0.0,
            Self::Positive => 1.0,
            Self::Negative => -1.0,
        }
    }
}

/// The source is always a regulator.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Edge {
    pub source: u32,
    pub target: u32,
    /// Higher is better, and never negative.
    pub score: f32,
    pub sign: Sign,
}

impl Edge {
    pub fn ends(&self) -> [u32; 2] {
        [self.source, self.target]
    }

    pub(super) fn best_first(&self, other: &Self) -> Ordering {
        let by_score = other.score.total_cmp(&self.score);
        by_score.then_with(|| self.ends().cmp(&other.ends()))
    }
}

/// What was decided about the data, by row.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct DataQuality {
    /// Set aside: they do not vary.
    pub constant: Vec<u32>,
    /// Set aside: they lack over half of their values.
    pub sparse: Vec<u32>,
    /// Missing values among the genes that were used.
    pub missing_values: usize,
}

/// How far sampling went.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Settling {
    /// For each gene of the best edges.
    pub chains: usize,
    /// Of the `top` best edges before the last round, `held` were among the best after it.
    pub top: usize,
    pub held: usize,
    pub is_settled: bool,
    /// For each edge, the share of the sampled models that have it.
    pub recurrence: Vec<f32>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Ranking {
    /// Best first. An undirected pair appears once.
    pub edges: Vec<Edge>,
    pub directed: bool,
    /// The rows that could be a source, ascending.
    pub regulators: Vec<u32>,
    /// How many pairs were scored.
    pub pairs: u64,
    /// What ARACNe tested and removed.
    pub pruning: Option<Pruning>,
    pub settling: Option<Settling>,
    /// What was made of the known edges, if any were given.
    pub guidance: Option<Guidance>,
    pub quality: DataQuality,
}

impl Ranking {
    pub(super) fn undirected(edges: Vec<Edge>) -> Self {
        Self {
            edges,
            ..Self::default()
        }
    }

    pub(super) fn directed(edges: Vec<Edge>) -> Self {
        Self {
            directed: true,
            ..Self::undirected(edges)
        }
    }

    /// The ranking of some `rows` of a table, numbered as in the whole of it.
    pub fn renumbered(mut self, rows: &[u32]) -> Self {
        let renumber = |gene: &mut u32| *gene = rows[*gene as usize];
        for Edge { source, target, .. } in &mut self.edges {
            [source, target].into_iter().for_each(renumber);
        }
        for Removal {
            edge,
            indirect_path,
        } in self
            .pruning
            .iter_mut()
            .flat_map(|pruning| &mut pruning.removed)
        {
            [
                &mut edge.source,
                &mut edge.target,
                &mut indirect_path.through,
            ]
            .into_iter()
            .for_each(renumber);
        }
        let DataQuality {
            constant, sparse, ..
        } = &mut self.quality;
        [&mut self.regulators, constant, sparse]
            .into_iter()
            .flatten()
            .for_each(renumber);
        self.regulators.sort_unstable();
        self
    }

    /// The edges as predictions that a regulator acts on a target, best first: an undirected edge
    /// between two regulators predicts both directions.
    pub fn predictions(&self) -> impl Iterator<Item = Edge> {
        self.edges.iter().flat_map(|&edge| {
            let both_ways = !self.directed && self.regulators.binary_search(&edge.target).is_ok();
            let back = both_ways.then_some(Edge {
                source: edge.target,
                target: edge.source,
                ..edge
            });
            [edge].into_iter().chain(back)
        })
    }
}
