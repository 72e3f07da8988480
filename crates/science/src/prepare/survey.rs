//! What the values look like: each sample's distribution and depth.

use serde::{Deserialize, Serialize};

use super::{SAMPLES, sorted, summarise};
use crate::{
    Matrix, Pool, Result,
    summary::{Moments, median, quantile},
};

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

/// Each sample's depth by the median of ratios (Anders and Huber 2010), which a few changed genes do
/// not sway. Only genes counted in every sample take part; none if there are fewer than `fewest`.
pub fn size_factors(counts: &Matrix, fewest: usize) -> Option<Vec<f64>> {
    let counted = counts
        .rows()
        .into_iter()
        .filter(|gene| gene.iter().all(|&count| count > 0.0));
    let levels: Vec<_> = counted
        .map(|gene| {
            (
                gene,
                Moments::of(gene.iter().map(|&count| f64::from(count).ln())).mean,
            )
        })
        .collect();
    let factor = |sample: usize| {
        median(
            levels
                .iter()
                .map(|(gene, level)| f64::from(gene[sample]).ln() - level),
        )
        .exp()
    };
    (levels.len() >= fewest).then(|| (0..counts.ncols()).map(factor).collect())
}
