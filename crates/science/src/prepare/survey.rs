//! What the values look like: each sample's distribution, and the scale of the whole.

use ndarray::{Array1, s};
use serde::{Deserialize, Serialize};

use super::{SAMPLES, sorted, summarise};
use crate::{
    Matrix, Pool, Result,
    summary::{Moments, quantile},
};

/// The scale is judged on evenly spaced genes with about this many values in all.
const CELLS_JUDGED: usize = 200_000;
/// No logarithm of a measurement comes near this.
pub const LARGEST_LOGARITHM: f32 = 50.0;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Distribution {
    /// At each of [`SHARES`](Self::SHARES); NaN for a sample with no values.
    pub quantiles: [f32; 7],
    pub missing: usize,
}

impl Distribution {
    pub const SHARES: [f64; 7] = [0.0, 0.05, 0.25, 0.5, 0.75, 0.95, 1.0];
}

pub async fn distributions(matrix: &Matrix, pool: &Pool) -> Result<Vec<Distribution>> {
    summarise(matrix, SAMPLES, pool, |sample| {
        let ascending = sorted(sample);
        Distribution {
            quantiles: Distribution::SHARES.map(|share| quantile(&ascending, share) as f32),
            missing: sample.len() - ascending.len(),
        }
    })
    .await
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Scale {
    /// Logarithms, ratios, scores, or too few values to tell.
    #[default]
    Ready,
    /// Whole numbers from 0 with a long tail, as sequencing gives.
    Counts,
    /// The same long tail in numbers that are not whole, such as TPM or intensities.
    Unlogged,
}

pub fn guess_scale(matrix: &Matrix) -> Scale {
    let judged = matrix.slice(s![..;matrix.len() / CELLS_JUDGED + 1, ..]);
    let values = sorted(Array1::from_iter(judged.iter().copied()).view());
    let positive = &values[values.partition_point(|&value| value <= 0.0)..];
    // Logarithms do not lie far above their own median on average.
    let has_long_tail = positive
        .last()
        .is_some_and(|&highest| highest >= LARGEST_LOGARITHM)
        && Moments::of(positive.iter().copied()).mean > 1.5 * quantile(positive, 0.5);
    if values.len() < 12 || values[0] < 0.0 || !has_long_tail {
        Scale::Ready
    } else if 10 * positive.iter().filter(|value| value.fract() == 0.0).count()
        >= 7 * positive.len()
    {
        // Expected counts share out the reads that fit several genes, so a few are not whole.
        Scale::Counts
    } else {
        Scale::Unlogged
    }
}
