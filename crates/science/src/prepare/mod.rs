//! Preparing a matrix of genes by samples: scaling, filtering, merging and filling missing values.
//!
//! Missing values are skipped by every summary, and stay missing unless a step is there to fill them.

mod cells;
mod filter;
pub(crate) mod impute;
mod quantiles;
mod scale;
mod survey;

pub use cells::{log_normalise, log_normalised, variable_for_their_mean};
pub use filter::{Merging, merge_rows, most_variable, rows_at_level, select, sufficiently_present};
pub use impute::{Imputed, impute_from_neighbours, imputing_seconds};
pub use ndarray::Axis;
pub use quantiles::normalise_quantiles;
pub use scale::{Centre, centre, counts_per_million, fill, floor, log2, z_scores};
pub use survey::{Distribution, LARGEST_LOGARITHM, distributions, size_factors};

use ndarray::{ArrayView1, ArrayViewMut1};

use crate::{Matrix, Pool, Result};

/// The axis along which the genes follow one another: one lane of it is one gene.
pub const GENES: Axis = Axis(0);
pub const SAMPLES: Axis = Axis(1);

const CELLS_BETWEEN_CHECKPOINTS: usize = 1 << 18;

async fn pace(pool: &Pool, lane: usize, lanes: usize, length: usize) -> Result<()> {
    if lane.is_multiple_of(CELLS_BETWEEN_CHECKPOINTS.div_ceil(length.max(1))) {
        pool.checkpoint(lane as f64 / lanes as f64).await?;
    }
    Ok(())
}

/// One summary of each gene or of each sample.
async fn summarise<T>(
    matrix: &Matrix,
    axis: Axis,
    pool: &Pool,
    mut summary: impl FnMut(ArrayView1<f32>) -> T,
) -> Result<Vec<T>> {
    let mut summaries = Vec::with_capacity(matrix.len_of(axis));
    for (index, lane) in matrix.axis_iter(axis).enumerate() {
        pace(pool, index, matrix.len_of(axis), lane.len()).await?;
        summaries.push(summary(lane));
    }
    Ok(summaries)
}

/// Changes each gene or each sample in place.
async fn change(
    matrix: &mut Matrix,
    axis: Axis,
    pool: &Pool,
    mut change: impl FnMut(ArrayViewMut1<f32>),
) -> Result<()> {
    let lanes = matrix.len_of(axis);
    for (index, lane) in matrix.axis_iter_mut(axis).enumerate() {
        pace(pool, index, lanes, lane.len()).await?;
        change(lane);
    }
    Ok(())
}

/// The values that are present, from the lowest up.
fn sorted(lane: ArrayView1<f32>) -> Vec<f32> {
    let mut values: Vec<f32> = lane
        .iter()
        .copied()
        .filter(|value| !value.is_nan())
        .collect();
    values.sort_unstable_by(f32::total_cmp);
    values
}

/// A result in the matrix's precision, which must stay finite.
fn narrow(value: f64) -> f32 {
    (value as f32).clamp(f32::MIN, f32::MAX)
}
