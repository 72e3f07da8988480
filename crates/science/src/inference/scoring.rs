//! Scoring a ranking against known edges, by the rules of the DREAM4 and DREAM5 challenges.
//!
//! Pairs that a ranking leaves out follow it in random order, each as a fraction of a hit. That
//! stretch is summed in closed form, so time follows the edges and not the pairs.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use statrs::function::gamma::digamma;

use crate::{Result, require};

const DREAM5_EDGES: usize = 100_000;

crate::with_ids! {
    pub enum Rules { Dream5 = "dream5", Dream4 = "dream4" }
}

/// Known edges among the genes `0..genes`. A ranking may name other genes, which are not counted.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Gold {
    pub genes: usize,
    pub edges: Vec<[u32; 2]>,
    /// Pairs that the methods were told, and that count neither for nor against them.
    pub given: BTreeSet<[u32; 2]>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Score {
    pub aupr: f64,
    pub auroc: f64,
    /// The share of the counted pairs that are true: the precision of a guess.
    pub chance: f64,
    /// The pairs that the rules count are these sources times these targets, less self-pairs and given ones.
    pub sources: usize,
    pub targets: usize,
    pub pairs: u64,
    pub positives: usize,
    /// Edges in the ranking, and how many of them were counted.
    pub listed: usize,
    pub counted: usize,
    /// The ranks, from 1 among the counted edges, of the true ones.
    pub hits: Vec<u32>,
}

/// Where a ranking stands after some of its edges.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CurvePoint {
    pub precision: f64,
    pub recall: f64,
    pub false_positive_rate: f64,
}

/// Scores directed edges, best first. An edge that is repeated counts at its first place.
pub fn score(
    ranking: impl IntoIterator<Item = [u32; 2]>,
    gold: &Gold,
    rules: Rules,
) -> Result<Score> {
    let truth: BTreeSet<[u32; 2]> = gold
        .edges
        .iter()
        .copied()
        .filter(|edge| edge[0] != edge[1] && !gold.given.contains(edge))
        .collect();
    let mut is_source = vec![rules == Rules::Dream4; gold.genes];
    let mut is_target = is_source.clone();
    for [source, target] in truth.iter().map(|edge| edge.map(|gene| gene as usize)) {
        (is_source[source], is_target[source], is_target[target]) = (true, true, true);
    }
    let [sources, targets] = [&is_source, &is_target].map(|is| is.iter().filter(|&&is| is).count());
    let is = |is: &[bool], gene: u32| is.get(gene as usize) == Some(&true);
    let is_ruled_in = |&[source, target]: &[u32; 2]| {
        source != target && is(&is_source, source) && is(&is_target, target)
    };
    let pairs = sources as u64 * targets.saturating_sub(1) as u64
        - gold.given.iter().filter(|edge| is_ruled_in(edge)).count() as u64;
    require!(
        !truth.is_empty() || gold.given.is_empty(),
        "Every edge of the gold standard was given to the methods as known, so none is left to score. Give them only a part."
    );
    require!(
        !truth.is_empty(),
        "The gold standard has no true edge between two genes."
    );
    require!(
        rules == Rules::Dream4 || truth.len() > 1,
        "DREAM5's rules need at least 2 true edges, and the gold standard has 1. Use DREAM4's rules."
    );
    require!(
        pairs > truth.len() as u64,
        "Every pair that the rules count is a true edge, so no ranking can be wrong. Use a larger gold standard."
    );
    let read = if rules == Rules::Dream5 {
        DREAM5_EDGES
    } else {
        usize::MAX
    };
    let (mut listed, mut seen, mut hits) = (0, BTreeSet::new(), Vec::new());
    for edge in ranking
        .into_iter()
        .filter(|edge| !gold.given.contains(edge))
    {
        listed += 1;
        let counts = listed <= read && is_ruled_in(&edge);
        if counts && seen.insert(edge) && truth.contains(&edge) {
            hits.push(seen.len() as u32);
        }
    }
    let mut score = Score {
        aupr: 0.0,
        auroc: 0.0,
        chance: truth.len() as f64 / pairs as f64,
        sources,
        targets,
        pairs,
        positives: truth.len(),
        listed,
        counted: seen.len(),
        hits,
    };
    (score.aupr, score.auroc) = score.areas(rules);
    Ok(score)
}

impl Score {
    /// The fraction of a hit that each unlisted pair stands for.
    fn unlisted_rate(&self) -> f64 {
        (self.positives - self.hits.len()) as f64 / (self.pairs - self.counted as u64).max(1) as f64
    }

    fn at(&self, rank: f64) -> CurvePoint {
        let listed = self.hits.partition_point(|&hit| f64::from(hit) <= rank) as f64;
        let found = listed + (rank - self.counted as f64).max(0.0) * self.unlisted_rate();
        CurvePoint {
            precision: found / rank,
            recall: found / self.positives as f64,
            false_positive_rate: (rank - found) / (self.pairs - self.positives as u64) as f64,
        }
    }

    fn areas(&self, rules: Rules) -> (f64, f64) {
        let (positives, pairs) = (self.positives as f64, self.pairs as f64);
        // Both areas start at the first pair: DREAM5 draws no line from the origin.
        let start = (self.counted as f64).max(1.0);
        let (mut aupr, mut auroc) = (0.0, 0.0);
        for (found, &rank) in (1..).zip(&self.hits) {
            let (found, rank) = (f64::from(found), f64::from(rank));
            aupr += match rules {
                Rules::Dream5 if rank == 1.0 => 0.0,
                Rules::Dream4 if rank == 1.0 => 1.0,
                Rules::Dream5 => (found / rank + (found - 1.0) / (rank - 1.0)) / 2.0,
                Rules::Dream4 => 1.0 - (rank - found) * (rank / (rank - 1.0)).ln(),
            };
            auroc += (self.at(start).false_positive_rate - self.at(rank).false_positive_rate)
                / positives;
        }
        let (last, rate) = (self.at(start), self.unlisted_rate());
        auroc += (1.0 - last.false_positive_rate) * (1.0 + last.recall) / 2.0;
        // Past the list, precision at rank k is rate + lead / k.
        let lead = (last.precision - rate) * start;
        match rules {
            Rules::Dream4 => {
                aupr += rate * (rate * (pairs - self.counted as f64) + lead * (pairs / start).ln());
                (aupr / positives, auroc)
            }
            Rules::Dream5 => {
                let reciprocals =
                    digamma(pairs) - digamma(start) + (1.0 / pairs - 1.0 / start) / 2.0;
                aupr += rate * (rate * (pairs - start) + lead * reciprocals);
                (aupr / (positives - 1.0), auroc)
            }
        }
    }

    /// The corners of the precision–recall and ROC curves, unlisted pairs included.
    pub fn curve(&self) -> Vec<CurvePoint> {
        let corners = self
            .hits
            .iter()
            .flat_map(|&hit| [hit - 1, hit])
            .map(f64::from);
        let start = (self.counted as f64).max(1.0);
        let unlisted =
            (0..=64).map(|step| start * (self.pairs as f64 / start).powf(f64::from(step) / 64.0));
        let ranks = [1.0].into_iter().chain(corners).chain(unlisted);
        ranks
            .filter(|&rank| rank >= 1.0)
            .map(|rank| self.at(rank))
            .collect()
    }
}
