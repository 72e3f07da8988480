use ndarray::ArrayView2;
use serde::{Deserialize, Serialize};

use super::Metric;
use crate::{
    Matrix, bulk,
    summary::{Moments, ranks},
};

/// A row as its metric sees it: as given for Euclidean and Manhattan; otherwise ranked and centred
/// as the metric asks and scaled to unit length, so that a dot product is a correlation.
/// A constant row becomes zeros.
pub fn embed(row: &[f32], metric: Metric) -> Vec<f64> {
    let widen = |row: &[f32]| row.iter().map(|&value| f64::from(value)).collect();
    let mut values: Vec<f64> = if matches!(metric, Metric::Spearman | Metric::Kendall) {
        widen(&ranks(row))
    } else {
        widen(row)
    };
    if metric.is_correlation() {
        let Moments {
            count,
            mean,
            deviation,
        } = Moments::of(values.iter().copied());
        let origin = if metric == Metric::Uncentred {
            0.0
        } else {
            mean
        };
        let length = deviation.hypot(mean - origin) * (count as f64).sqrt();
        let scale = if length > 0.0 { 1.0 / length } else { 0.0 };
        values
            .iter_mut()
            .for_each(|value| *value = (*value - origin) * scale);
    }
    values
}

/// Rows made ready for one metric, by [`embed`].
#[derive(Clone, Serialize, Deserialize)]
pub struct Profiles {
    pub(super) metric: Metric,
    /// Always in row-major order.
    #[serde(with = "bulk::matrix")]
    values: Matrix,
    has_missing: bool,
}

impl Profiles {
    pub fn new(rows: ArrayView2<f32>, metric: Metric) -> Self {
        let mut values = Vec::with_capacity(rows.len());
        for row in rows.rows() {
            values.extend(
                embed(&row.to_vec(), metric)
                    .into_iter()
                    .map(|value| value as f32),
            );
        }
        Self {
            metric,
            has_missing: values.iter().any(|value| value.is_nan()),
            values: Matrix::from_shape_vec(rows.dim(), values).expect("one value for each cell"),
        }
    }

    pub fn metric(&self) -> Metric {
        self.metric
    }

    pub fn values(&self) -> &Matrix {
        &self.values
    }

    pub fn into_values(self) -> Matrix {
        self.values
    }

    pub fn row(&self, row: usize) -> &[f32] {
        self.values.row(row).to_slice().expect("row-major order")
    }

    pub fn has_missing(&self) -> bool {
        self.has_missing
    }

    /// Whether a row has no correlation with anything, for want of any spread.
    pub fn is_flat(&self, row: usize) -> bool {
        self.metric.is_correlation() && !self.row(row).iter().any(|value| value.abs() > 0.0)
    }
}
