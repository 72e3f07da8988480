//! Mutual information between genes, in bits, on the samples that both genes have.

mod partition;
mod splines;

use std::{ops::Range, sync::OnceLock};

use ndarray::Array2;
use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};

use self::partition::Planes;
pub(super) use self::splines::Spread;
use super::genes::row;
use crate::{
    Matrix, bulk,
    random::{Random, stream},
    summary::ascending,
};

pub const MOST_BINS: usize = 32;

crate::with_ids! {
    pub enum Estimator { Adaptive = "adaptive", Splines = "splines", Bins = "bins" }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Estimation {
    pub estimator: Estimator,
    /// At least 3. Adaptive partitioning has no use for it.
    pub bins: usize,
}

impl Estimation {
    pub(super) fn nanoseconds_each(self, samples: usize) -> f64 {
        let (cells, samples) = ((self.bins * self.bins) as f64, samples as f64);
        match self.estimator {
            Estimator::Adaptive => 30.0 + 0.3 * samples,
            Estimator::Splines => 3.0 * cells + 4.0 * samples,
            Estimator::Bins => 3.0 * cells + 2.0 * samples,
        }
    }
}

/// Gives the mutual information between rows of a matrix. NaN marks a pair that shares under
/// three samples.
#[derive(Serialize, Deserialize)]
pub struct MutualInformationEstimator {
    #[serde(with = "bulk::matrix")]
    values: Matrix,
    estimation: Estimation,
    seed: u64,
    #[serde(skip)]
    planes: OnceLock<Planes>,
}

impl MutualInformationEstimator {
    /// `values` is row-major. The seed breaks ties between ranks.
    pub fn new(values: Matrix, estimation: Estimation, seed: u64) -> Self {
        Self {
            values,
            estimation,
            seed,
            planes: OnceLock::new(),
        }
    }

    pub fn genes(&self) -> usize {
        self.values.nrows()
    }

    pub(super) fn nanoseconds_each(&self) -> f64 {
        self.estimation.nanoseconds_each(self.values.ncols())
    }

    /// Each of `genes` against each of the first `partners` genes that is numbered below it.
    /// The other cells are NaN.
    pub(super) fn block(&self, genes: Range<usize>, partners: usize) -> Array2<f32> {
        let mut block = Array2::from_elem((genes.len(), partners), f32::NAN);
        let start = genes.start;
        let pairs = (0..partners).flat_map(|partner| {
            (start.max(partner + 1)..genes.end).map(move |gene| [partner, gene])
        });
        self.for_each(genes.clone(), pairs, |[partner, gene], bits| {
            block[(gene - start, partner)] = bits;
        });
        block
    }

    /// A gene made ready for splines or bins.
    pub(super) fn spread(&self, gene: usize) -> Spread {
        Spread::new(row(&self.values, gene), self.estimation)
    }

    pub fn between(&self, a: usize, b: usize) -> f32 {
        let mut found = f32::NAN;
        self.for_each(b..b + 1, [[a, b]].into_iter(), |_, bits| found = bits);
        found
    }

    /// Visits pairs whose second gene is among `seconds`; fastest when they come by first gene.
    fn for_each(
        &self,
        seconds: Range<usize>,
        pairs: impl Iterator<Item = [usize; 2]>,
        mut visit: impl FnMut([usize; 2], f32),
    ) {
        if self.estimation.estimator == Estimator::Adaptive {
            let planes = self
                .planes
                .get_or_init(|| Planes::new(&self.values, self.seed));
            let mut masks = planes.scratch();
            return pairs.for_each(|pair| visit(pair, planes.information(pair, &mut masks)));
        }
        let spread = |gene| self.spread(gene);
        let spreads: Vec<Spread> = seconds.clone().map(spread).collect();
        let mut first = (seconds.start, spread(seconds.start));
        let mut joint = Vec::new();
        for [a, b] in pairs {
            if first.0 != a {
                first = (a, spread(a));
            }
            let second = &spreads[b - seconds.start];
            visit([a, b], first.1.information(second, &mut joint));
        }
    }
}

/// The positions of the values that are present, from the lowest up, with ties in random order:
/// in a fixed order, two genes full of ties would seem to depend on each other.
fn ascending_untied(values: &[f32], random: &mut Random) -> Vec<u32> {
    let mut order = ascending(values);
    for tied in order.chunk_by_mut(|&a, &b| values[a as usize] == values[b as usize]) {
        tied.shuffle(random);
    }
    order
}

/// Each row as ranks from 0 without ties. Missing values stay missing.
pub(super) fn untied_ranks(values: &Matrix, seed: u64) -> Matrix {
    let mut ranks = Array2::from_elem(values.dim(), f32::NAN);
    for (gene, mut ranks) in ranks.rows_mut().into_iter().enumerate() {
        let order = ascending_untied(row(values, gene), &mut stream(seed, gene));
        for (rank, sample) in order.into_iter().enumerate() {
            ranks[sample as usize] = rank as f32;
        }
    }
    ranks.into_shared()
}
