//! Genes that differ between two groups of samples, by Welch's t-test, or that mark one of many groups.

use ndarray::{ArrayView1, ArrayView2};
use serde::{Deserialize, Serialize};

use crate::{
    Pool, Result, enrichment::benjamini_hochberg, require, summary::Moments, text::counted,
};

/// One gene's test. `t`, `p` and `q` are NaN for a gene with under two values in a group, or with
/// no spread in either.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Contrast {
    /// The first group's mean minus the second's.
    pub difference: f64,
    pub t: f64,
    /// Two-sided.
    pub p: f64,
    /// The false discovery rate among the genes tested.
    pub q: f64,
}

impl Contrast {
    pub const UNTESTED: Self = Self {
        difference: f64::NAN,
        t: f64::NAN,
        p: f64::NAN,
        q: f64::NAN,
    };
}

/// Tests each row between two sets of columns.
pub async fn contrasts(
    data: ArrayView2<'_, f32>,
    groups: [&[usize]; 2],
    pool: &Pool,
) -> Result<Vec<Contrast>> {
    require!(
        groups.iter().all(|group| group.len() >= 2),
        "The groups hold {} and {}. A t-test needs at least 2 in each.",
        counted(groups[0].len(), "sample"),
        counted(groups[1].len(), "sample"),
    );
    let mut tests = Vec::with_capacity(data.nrows());
    for (gene, row) in data.rows().into_iter().enumerate() {
        if gene % 2048 == 0 {
            pool.checkpoint(gene as f64 / data.nrows() as f64).await?;
        }
        tests.push(welch(
            groups.map(|group| Moments::of(group.iter().map(|&at| row[at]))),
        ));
    }
    Ok(with_rates(tests))
}

/// Fills in the false discovery rates.
pub fn with_rates(mut tests: Vec<Contrast>) -> Vec<Contrast> {
    let p_values: Vec<f64> = tests.iter().map(|test| test.p).collect();
    for (test, q) in tests.iter_mut().zip(benjamini_hochberg(&p_values)) {
        test.q = q;
    }
    tests
}

pub(crate) fn welch([a, b]: [Moments; 2]) -> Contrast {
    let fewest = a.count.min(b.count);
    let difference = if fewest > 0 {
        a.mean - b.mean
    } else {
        f64::NAN
    };
    let (mut t, mut p) = (f64::NAN, f64::NAN);
    if fewest >= 2 && a.deviation + b.deviation > 0.0 {
        let [a_freedom, b_freedom] = [a, b].map(|group| (group.count - 1) as f64);
        let a_error = a.deviation.powi(2) / a_freedom;
        let b_error = b.deviation.powi(2) / b_freedom;
        let error = a_error + b_error;
        let freedom = error.powi(2) / (a_error.powi(2) / a_freedom + b_error.powi(2) / b_freedom);
        t = difference / error.sqrt();
        p = crate::differential::t_tails(t, freedom);
    }
    Contrast {
        difference,
        t,
        p,
        q: f64::NAN,
    }
}

/// One gene in one group, against all other samples that have a group.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct InGroup {
    /// In the group and in the rest, as is the next.
    pub means: [f64; 2],
    /// The shares of values above 0.
    pub detected: [f64; 2],
    /// Cohen's d, on the mean of the two variances. NaN where there is no spread or no value.
    pub effect: f64,
}

pub fn in_each_group(
    values: ArrayView1<f32>,
    labels: &[Option<u32>],
    groups: usize,
) -> Vec<InGroup> {
    // Sums are taken about one of the values, so that a high level does not drown the spread.
    let origin = values
        .iter()
        .find(|value| !value.is_nan())
        .map_or(0.0, |&value| f64::from(value));
    let mut sums = vec![[0.0; 4]; groups];
    for (&value, label) in values
        .iter()
        .zip(labels)
        .filter(|(value, _)| !value.is_nan())
    {
        let offset = f64::from(value) - origin;
        if let Some(label) = label {
            let terms = [1.0, offset, offset * offset, f64::from(value > 0.0)];
            sums[*label as usize]
                .iter_mut()
                .zip(terms)
                .for_each(|(sum, term)| *sum += term);
        }
    }
    let all: [f64; 4] = std::array::from_fn(|at| sums.iter().map(|sums| sums[at]).sum());
    let contrast = |own: &[f64; 4]| {
        let both = [*own, std::array::from_fn(|at| all[at] - own[at])];
        let means = both.map(|[count, sum, ..]| sum / count);
        let variances = both
            .map(|[count, sum, squares, _]| (squares - sum * sum / count) / (count - 1.0).max(1.0));
        let spread = variances[0].midpoint(variances[1]).sqrt();
        InGroup {
            means: means.map(|mean| mean + origin),
            detected: both.map(|[count, .., above]| above / count),
            effect: if spread > 0.0 {
                (means[0] - means[1]) / spread
            } else {
                f64::NAN
            },
        }
    };
    sums.iter().map(contrast).collect()
}
