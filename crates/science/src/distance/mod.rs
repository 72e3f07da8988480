//! Distances between rows.
//!
//! A pair is compared on the positions that both rows have. A constant row has correlation 0 with
//! everything. A pair that shares too little has no distance, which these functions give as NaN.

mod blocks;
mod categories;
mod kendall;
pub(crate) mod matrix;
mod missing;
mod profiles;
mod ranks;

use wide::f32x4;

pub use blocks::Comparer;
pub use categories::Categories;
pub use matrix::{Comparable, DistanceMatrix, EachPair, compare_all, distance_matrix};
pub use profiles::{Profiles, embed};

crate::with_ids! {
    pub enum Metric {
        Pearson = "pearson", Euclidean = "euclidean", AbsolutePearson = "absolute-pearson",
        Uncentred = "uncentred", Spearman = "spearman", Manhattan = "manhattan", Kendall = "kendall",
    }
}

impl Metric {
    pub fn is_correlation(self) -> bool {
        !matches!(self, Self::Euclidean | Self::Manhattan)
    }

    /// The fewest shared positions that give a distance between rows of this length.
    pub(crate) fn least_shared(self, length: usize) -> usize {
        if self.is_correlation() {
            length.clamp(1, 3)
        } else {
            1
        }
    }

    /// A rough time for one pair of rows of this length.
    pub fn nanoseconds_each(self, length: usize, has_missing: bool) -> f64 {
        let each_value = match self {
            Self::Kendall if length > kendall::LONGEST => 30.0,
            Self::Kendall => 0.015 * length as f64,
            _ if !has_missing => 0.05,
            Self::Spearman if length > ranks::LONGEST => 5.0,
            Self::Spearman => 0.4 + 0.004 * length as f64,
            _ => 0.1,
        };
        2.0 + each_value * length as f64
    }

    #[inline(always)]
    fn of_correlations(self, r: f32x4) -> f32x4 {
        let r = if self == Self::AbsolutePearson {
            r.abs()
        } else {
            r
        };
        1.0 - r.fast_min(f32x4::ONE).fast_max(-f32x4::ONE)
    }

    /// The distance between two rows, straight from the definition.
    pub fn between(self, a: &[f32], b: &[f32]) -> f64 {
        let shared = a.iter().zip(b).filter(|(a, b)| !a.is_nan() && !b.is_nan());
        let (shared_a, shared_b): (Vec<f32>, Vec<f32>) = shared.unzip();
        if shared_a.len() < self.least_shared(a.len()) {
            return f64::NAN;
        }
        if self == Self::Kendall {
            return 1.0 - kendall::Sorted::new(a).tau(&kendall::Sorted::new(b));
        }
        let scale = a.len() as f64 / shared_a.len() as f64;
        let pairs = embed(&shared_a, self)
            .into_iter()
            .zip(embed(&shared_b, self));
        match self {
            Self::Euclidean => (scale * pairs.map(|(a, b)| (a - b).powi(2)).sum::<f64>()).sqrt(),
            Self::Manhattan => scale * pairs.map(|(a, b)| (a - b).abs()).sum::<f64>(),
            Self::AbsolutePearson => 1.0 - pairs.map(|(a, b)| a * b).sum::<f64>().abs().min(1.0),
            _ => 1.0 - pairs.map(|(a, b)| a * b).sum::<f64>().clamp(-1.0, 1.0),
        }
    }
}
