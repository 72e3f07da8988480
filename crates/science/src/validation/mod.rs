//! Cluster validation.

mod agreement;
pub mod consensus;
pub(crate) mod silhouette;

pub use agreement::CrossTable;
use rand::{RngExt, seq::SliceRandom};
pub use silhouette::{silhouettes, silhouettes_of_distances};

use crate::{Matrix, random::stream};

/// The data with each row's values in a random order of its own: every gene keeps its values, and
/// whatever genes or samples had in common is gone.
pub fn shuffled(data: &Matrix, seed: u64) -> Matrix {
    let mut shuffled = data.to_owned();
    for (index, mut row) in shuffled.rows_mut().into_iter().enumerate() {
        let mut random = stream(seed, index);
        for last in (1..row.len()).rev() {
            row.swap(last, random.random_range(0..=last as u32) as usize);
        }
    }
    shuffled.into_shared()
}

/// The share of the items that a resample has.
pub const SUBSAMPLE: f64 = 0.8;

pub fn subsample_size(items: usize) -> usize {
    (SUBSAMPLE * items as f64) as usize
}

/// One resample's items, ascending.
pub fn subsample(items: usize, seed: u64, resample: usize) -> Vec<u32> {
    let mut is_drawn = vec![false; items];
    is_drawn[..subsample_size(items)].fill(true);
    is_drawn.shuffle(&mut stream(seed, resample));
    (0..items as u32)
        .filter(|&item| is_drawn[item as usize])
        .collect()
}
