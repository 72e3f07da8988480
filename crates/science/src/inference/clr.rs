//! Context likelihood of relatedness (Faith 2007).
//!
//! A gene's background is its mutual information with every gene that it is paired with, never
//! with itself. One pass measures the backgrounds and a second scores, so no matrix is kept.

use std::ops::Range;

use ndarray::Array2;
use serde::{Deserialize, Serialize};

use super::information::MutualInformationEstimator;
use crate::{Pool, Result, Sharded, kernel::PANEL};

#[derive(Serialize, Deserialize)]
pub(super) struct Context {
    pub estimator: MutualInformationEstimator,
    /// Each gene's mean, and the reciprocal of its standard deviation (0 if that is 0).
    backgrounds: Vec<[f32; 2]>,
}

impl Context {
    pub fn block(&self, genes: Range<usize>, regulators: usize) -> Array2<f32> {
        let mut block = self.estimator.block(genes.clone(), regulators);
        for ((row, regulator), value) in block.indexed_iter_mut().filter(|(_, v)| !v.is_nan()) {
            *value = self.score([genes.start + row, regulator], *value);
        }
        block
    }

    pub fn score(&self, genes: [usize; 2], information: f32) -> f32 {
        let [a, b] = genes.map(|gene| {
            let [mean, scale] = self.backgrounds[gene];
            ((information - mean) * scale).max(0.0)
        });
        (a * a + b * b).sqrt()
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Backgrounds {
    estimator: MutualInformationEstimator,
    regulators: usize,
}

impl Sharded for Backgrounds {
    /// Genes with a count, a sum and a sum of squares to add to their totals.
    type Output = Vec<(usize, [f64; 3])>;
    const ALIGNMENT: usize = PANEL;

    fn items(&self) -> usize {
        self.estimator.genes()
    }

    fn nanoseconds_each(&self) -> f64 {
        self.estimator.nanoseconds_each() * self.regulators as f64
    }

    fn run(&self, genes: Range<usize>) -> Self::Output {
        let regulators = self.regulators.min(genes.end);
        let block = self.estimator.block(genes.clone(), regulators);
        let all = (0..regulators).chain(genes);
        let mut sums: Self::Output = all.map(|gene| (gene, [0.0; 3])).collect();
        for ((row, regulator), &value) in block.indexed_iter().filter(|(_, v)| !v.is_nan()) {
            let value = f64::from(value);
            for at in [regulator, regulators + row] {
                add(&mut sums[at].1, [1.0, value, value * value]);
            }
        }
        sums
    }
}

fn add(totals: &mut [f64; 3], more: [f64; 3]) {
    *totals = [0, 1, 2].map(|power| totals[power] + more[power]);
}

/// Runs the first pass.
pub(super) async fn context(
    estimator: MutualInformationEstimator,
    regulators: usize,
    pool: &Pool,
) -> Result<Context> {
    let mut totals = vec![[0.0; 3]; estimator.genes()];
    let job = Backgrounds {
        estimator,
        regulators,
    };
    let merge = |sums: Vec<(usize, _)>| {
        for (gene, more) in sums {
            add(&mut totals[gene], more);
        }
    };
    pool.for_each(&job, merge).await?;
    let background = |[count, sum, squares]: [f64; 3]| {
        let mean = sum / count;
        let variance = squares / count - mean * mean;
        let spread = variance > 1e-12;
        [mean, if spread { 1.0 / variance.sqrt() } else { 0.0 }].map(|value| value as f32)
    };
    Ok(Context {
        estimator: job.estimator,
        backgrounds: totals.into_iter().map(background).collect(),
    })
}
