//! A ranking that leans on known edges: a gene probably has the regulators of the genes that it
//! moves with.
//!
//! A pair scores (vote + a × degree) × (pairs / its rank by expression)ᵇ. The vote is the share of
//! the known genes, weighted by |r|ᵖ with the target, that the regulator has. No gene votes for
//! itself, so the known edges can choose p, a and b, and show whether they help at all.

use std::{ops::Range, sync::OnceLock};

use itertools::{Itertools, iproduct};
use serde::{Deserialize, Serialize};

use super::{
    Edge, InferenceMethod, Ranking, Sign,
    best::{Scorer, best_edges},
    genes::Genes,
    regression::Design,
};
use crate::{
    Matrix, Pool, Result,
    enrichment::Overlap,
    kernel::{Panels, Product, block, pair},
    order::sorted,
};

const POWERS: [i32; 3] = [4, 8, 16];
const DEGREE_WEIGHTS: [f32; 3] = [0.02, 0.3, 3.0];
const EXPRESSION_POWERS: [f32; 3] = [0.01, 0.1, 1.0];
/// The pairs on which those are chosen.
const MOST_TRIED: usize = 300_000;
/// The best of so many blends finds a few known edges by luck.
const SIGNIFICANT: f64 = 1e-4;
/// A blend that is little better than the degree would only put the best-studied regulators on top of any data.
const LEAST_GAIN_ON_DEGREE: f64 = 1.25;
/// Where the known genes have mostly the same regulators, only the other genes can tell them apart.
const DENSE: f64 = 0.2;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Blend {
    pub power: i32,
    pub degree: f32,
    pub expression: f32,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Guidance {
    /// The known edges that the method could have found.
    pub edges: usize,
    /// None if they do not predict each other, and so were not used.
    pub blend: Option<Blend>,
    /// The average precision on them, each hidden with its target: by the best blend, by expression
    /// alone, and by the regulators' degree alone.
    pub precisions: [f64; 3],
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Votes {
    design: Design,
    voters: Vec<u32>,
    /// For each gene, its known regulators, and those that expression gives it with their ranks.
    known: Vec<Vec<u32>>,
    inferred: Vec<Vec<(u32, f32)>>,
    degrees: Vec<f32>,
    blend: Blend,
    #[serde(skip)]
    panels: OnceLock<Panels>,
}

/// For one target, a value for each regulator.
struct Evidence {
    degrees: Vec<f32>,
    /// How many times better than last its rank by expression is.
    leads: Vec<f32>,
}

impl Blend {
    fn score(self, vote: f32, evidence: &Evidence, regulator: usize) -> f32 {
        let lead = evidence.leads[regulator];
        (vote + self.degree * evidence.degrees[regulator])
            * if lead > 1.0 {
                lead.powf(self.expression)
            } else {
                1.0
            }
    }
}

impl Votes {
    fn panels(&self, genes: &[u32]) -> Panels {
        Panels::from_fn(genes.len(), self.design.size().samples, |at, cells| {
            cells.copy_from_slice(self.design.gene(genes[at] as usize))
        })
    }

    /// Of each target with each voter, times the number of samples.
    fn products(&self, targets: &[u32]) -> ndarray::Array2<f32> {
        let voters = self.panels.get_or_init(|| self.panels(&self.voters));
        block::<Product>(
            (&self.panels(targets), 0..targets.len()),
            (voters, 0..self.voters.len()),
        )
    }

    fn votes(&self, target: u32, products: ndarray::ArrayView1<f32>, power: i32) -> Vec<f32> {
        let (mut votes, mut total) = (vec![0.0; self.degrees.len()], f64::MIN_POSITIVE);
        for (&voter, &product) in self
            .voters
            .iter()
            .zip(products)
            .filter(|(voter, _)| **voter != target)
        {
            let weight = f64::from(product).powi(power);
            total += weight;
            self.known[voter as usize]
                .iter()
                .for_each(|&regulator| votes[regulator as usize] += weight);
        }
        votes
            .into_iter()
            .map(|vote| (vote / total) as f32)
            .collect()
    }

    fn evidence(&self, target: u32) -> Evidence {
        let (mut degrees, mut leads) = (self.degrees.clone(), vec![1.0; self.degrees.len()]);
        self.known[target as usize]
            .iter()
            .for_each(|&regulator| degrees[regulator as usize] -= 1.0);
        degrees
            .iter_mut()
            .for_each(|degree| *degree = (*degree + 0.5) / (self.voters.len() + 1) as f32);
        let pairs = self.degrees.len() as f32 * self.known.len() as f32;
        self.inferred[target as usize]
            .iter()
            .for_each(|&(regulator, rank)| leads[regulator as usize] = pairs / rank);
        Evidence { degrees, leads }
    }

    async fn choose(&self, pool: &Pool) -> Result<Guidance> {
        let regulators = self
            .degrees
            .iter()
            .positions(|&degree| degree > 0.0)
            .collect_vec();
        let step = (self.voters.len() * regulators.len())
            .div_ceil(MOST_TRIED)
            .max(self.voters.len().div_ceil(1500));
        let targets = self
            .voters
            .iter()
            .copied()
            .step_by(step.max(1))
            .collect_vec();
        let blends = iproduct!(POWERS, DEGREE_WEIGHTS, EXPRESSION_POWERS)
            .map(|(power, degree, expression)| Blend {
                power,
                degree,
                expression,
            })
            .collect_vec();
        // The last two lists are by expression alone and by degree alone.
        let (mut scores, mut truth) = (vec![Vec::new(); blends.len() + 2], Vec::new());
        for (done, some) in targets.chunks(16).enumerate() {
            pool.checkpoint(8.0 * done as f64 / targets.len() as f64)
                .await?;
            for (&target, products) in some.iter().zip(self.products(some).rows()) {
                let (votes, evidence) = (
                    POWERS.map(|power| self.votes(target, products, power)),
                    self.evidence(target),
                );
                for &regulator in regulators
                    .iter()
                    .filter(|&&regulator| regulator != target as usize)
                {
                    for (at, (blend, scores)) in blends.iter().zip(&mut scores).enumerate() {
                        scores.push(blend.score(
                            votes[at * POWERS.len() / blends.len()][regulator],
                            &evidence,
                            regulator,
                        ));
                    }
                    scores[blends.len()].push(evidence.leads[regulator]);
                    // Its ties are broken by chance, since they would all count against it.
                    let chance = (truth.len() as f64 * 0.618_034).fract() as f32
                        / (self.voters.len() + 1) as f32;
                    scores[blends.len() + 1].push(
                        self.degrees[regulator] / (self.voters.len() + 1) as f32 + 0.5 * chance,
                    );
                    truth.push(self.known[target as usize].contains(&(regulator as u32)));
                }
            }
        }
        let mut merits = Vec::new();
        for scores in &scores {
            pool.checkpoint(0.5 + 0.5 * merits.len() as f64 / blends.len() as f64)
                .await?;
            merits.push(merit(scores, &truth));
        }
        let best = merits[..blends.len()]
            .iter()
            .position_max_by(|a, b| a.0.total_cmp(&b.0))
            .unwrap_or(0);
        let precisions = [best, blends.len(), blends.len() + 1].map(|list| merits[list].0);
        Ok(Guidance {
            edges: self.known.iter().map(Vec::len).sum(),
            blend: (precisions[0] > precisions[1].max(LEAST_GAIN_ON_DEGREE * precisions[2])
                && merits[best].1 < SIGNIFICANT)
                .then_some(blends[best]),
            precisions,
        })
    }
}

/// The average precision, with ties counted against it, and the chance of so many true pairs among as many of the best.
fn merit(scores: &[f32], truth: &[bool]) -> (f64, f64) {
    let true_scores = sorted(
        scores
            .iter()
            .zip(truth)
            .filter(|pair| *pair.1)
            .map(|pair| *pair.0),
    );
    let positives = true_scores.len();
    // By the number of true pairs that score no higher.
    let mut counts = vec![0; positives + 1];
    scores.iter().for_each(|&score| {
        counts[true_scores.partition_point(|&other| other <= f64::from(score))] += 1
    });
    let (mut rank, mut precision, mut early) = (0, 0.0, 0);
    for found in 1..=positives {
        rank += counts[positives + 1 - found];
        precision += found as f64 / rank.max(found) as f64 / positives as f64;
        early += usize::from(rank <= positives);
    }
    let overlap = Overlap {
        background: scores.len(),
        annotated: positives,
        chosen: positives,
        shared: early,
    };
    (precision, if early > 0 { overlap.at_least() } else { 1.0 })
}

impl Scorer for Votes {
    fn targets(&self) -> usize {
        self.known.len()
    }

    fn nanoseconds_each(&self) -> f64 {
        self.voters.len() as f64 * (15.0 + 0.07 * self.design.size().samples as f64)
            + 10.0 * self.degrees.len() as f64
    }

    fn edges(&self, targets: Range<usize>, floor: f32) -> Vec<Edge> {
        let (targets, mut edges) = (
            Vec::from_iter(targets.start as u32..targets.end as u32),
            Vec::new(),
        );
        for (&target, products) in targets.iter().zip(self.products(&targets).rows()) {
            let evidence = self.evidence(target);
            for (source, vote) in (0..).zip(self.votes(target, products, self.blend.power)) {
                let score = self.blend.score(vote, &evidence, source as usize);
                edges.extend((source != target && score >= floor).then_some(Edge {
                    source,
                    target,
                    score,
                    sign: Sign::Unknown,
                }));
            }
        }
        edges
    }
}

/// A rough time for [`guided`] on one core.
pub fn estimated_seconds((genes, samples): (usize, usize), known: usize) -> f64 {
    0.3 + genes as f64 * known.min(genes) as f64 * (15.0 + 0.07 * samples as f64) / 1e9
}

/// Ranks again the pairs of a `ranking` of this data. `known` are pairs of rows, each once.
pub async fn guided(
    data: &Matrix,
    ranking: Ranking,
    known: &[[u32; 2]],
    most: usize,
    pool: &Pool,
) -> Result<Ranking> {
    let genes = Genes::new(data, Some(&ranking.regulators), InferenceMethod::Pearson)?;
    let all = genes.rows.len();
    let inner = |ends: [u32; 2]| {
        genes
            .find(ends[0])
            .zip(genes.find(ends[1]))
            .filter(|&(source, target)| source != target && (source as usize) < genes.regulators)
    };
    let mut job = Votes {
        design: Design::new(genes.values.view(), genes.regulators),
        voters: Vec::new(),
        known: vec![Vec::new(); all],
        inferred: vec![Vec::new(); all],
        degrees: vec![0.0; genes.regulators],
        blend: Blend::default(),
        panels: OnceLock::new(),
    };
    for (source, target) in known.iter().copied().filter_map(inner) {
        job.known[target as usize].push(source);
        job.degrees[source as usize] += 1.0;
    }
    for ((source, target), rank) in ranking
        .predictions()
        .filter_map(|edge| inner(edge.ends()))
        .zip(1..)
    {
        job.inferred[target as usize].push((source, rank as f32));
    }
    job.voters = (0..all as u32)
        .filter(|&gene| !job.known[gene as usize].is_empty())
        .collect();
    let pairs =
        job.voters.len() as f64 * job.degrees.iter().filter(|&&degree| degree > 0.0).count() as f64;
    if f64::from(job.degrees.iter().sum::<f32>()) > DENSE * pairs
        && pairs < 10.0 * job.voters.len() as f64
    {
        job.voters = (0..all as u32).collect();
    }
    let guidance = job.choose(&pool.part(0.0..0.5)).await?;
    let Some(blend) = guidance.blend else {
        return Ok(Ranking {
            guidance: Some(guidance),
            ..ranking
        });
    };
    let design = job.design.clone();
    let mut edges = best_edges(Votes { blend, ..job }, most, 0.0, &pool.part(0.5..1.0)).await?;
    for edge in &mut edges {
        edge.sign = Sign::of(pair::<Product>(
            design.gene(edge.source as usize),
            design.gene(edge.target as usize),
        ));
    }
    Ok(genes.restore(Ranking {
        guidance: Some(guidance),
        ..Ranking::directed(edges)
    }))
}
