//! Directed scores: each gene in turn is explained from the regulators, never from itself.
//!
//! Genes are standardised, and a missing value counts as its gene's mean.

pub(crate) mod effects;
pub(crate) mod forest;
pub mod lasso;
pub(crate) mod least_squares;
mod subsets;
pub mod tigress;

use std::ops::Range;

use ndarray::{Array2, ArrayView2};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
pub use subsets::Subsets;

use super::{
    Edge, Ranking, Sign, Size,
    best::{Scorer, Sieve, best_edges},
    genes::row,
};
use crate::{Matrix, Pool, Result, bulk, parallel::Registered, summary::Moments};

/// Genes with mean 0 and variance 1, the regulators first.
#[derive(Clone, Serialize, Deserialize)]
pub struct Design {
    #[serde(with = "bulk::matrix")]
    values: Matrix,
    regulators: usize,
}

impl Design {
    pub fn new(values: ArrayView2<f32>, regulators: usize) -> Self {
        let mut standard = Array2::zeros(values.dim());
        for (mut standard, values) in standard.rows_mut().into_iter().zip(values.rows()) {
            let moments = Moments::of(values.iter().copied());
            // Filling missing values with the mean narrows a gene, which this undoes.
            let widening = (values.len() as f64 / moments.count as f64).sqrt();
            for (cell, &value) in standard.iter_mut().zip(values).filter(|(_, v)| !v.is_nan()) {
                *cell = (moments.z_score(value.into()) * widening) as f32;
            }
        }
        Self {
            values: standard.into_shared(),
            regulators,
        }
    }

    pub(super) fn gene(&self, gene: usize) -> &[f32] {
        row(&self.values, gene)
    }

    pub(super) fn size(&self) -> Size {
        Size {
            genes: self.values.nrows(),
            regulators: self.regulators,
            samples: self.samples(),
        }
    }

    fn samples(&self) -> usize {
        self.values.ncols()
    }
}

pub(super) trait Regression: Serialize + DeserializeOwned + Sync + 'static {
    /// Whether the sign of a weight is that of the effect.
    const SIGNED: bool = true;
    fn design(&self) -> &Design;
    fn nanoseconds_each(&self) -> f64;
    /// One weight for each regulator; 0 makes no edge.
    fn weights(&self, target: usize) -> Vec<f32>;
}

impl<R: Regression> Scorer for R {
    const ALIGNMENT: usize = 1;

    fn targets(&self) -> usize {
        self.design().values.nrows()
    }

    fn nanoseconds_each(&self) -> f64 {
        Regression::nanoseconds_each(self)
    }

    fn edges(&self, targets: Range<usize>, floor: f32) -> Vec<Edge> {
        let edges = targets.flat_map(|target| {
            let edge = move |(source, weight): (u32, f32)| Edge {
                source,
                target: target as u32,
                score: weight.abs(),
                sign: Sign::of(if R::SIGNED { weight } else { 0.0 }),
            };
            (0..).zip(self.weights(target)).map(edge)
        });
        let wanted = |edge: &Edge| edge.score > 0.0 && edge.score >= floor;
        edges.filter(wanted).collect()
    }
}

pub(super) async fn rank<R: Regression>(regression: R, most: usize, pool: &Pool) -> Result<Ranking>
where
    Sieve<R>: Registered,
{
    Ok(Ranking::directed(
        best_edges(regression, most, 0.0, pool).await?,
    ))
}

/// Adds `factor` times `more` to `sums`.
#[inline]
fn add_scaled(sums: &mut [f32], factor: f32, more: &[f32]) {
    for (sum, more) in sums.iter_mut().zip(more) {
        *sum += factor * more;
    }
}
