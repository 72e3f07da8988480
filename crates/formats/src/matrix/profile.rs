//! The values of one column as evidence of what it is.

use heatweave_science::{distance::Metric, order::sorted, summary::quantile};
use itertools::Itertools;

use crate::{Decimal, Record, label::are_of_a_series, parse_number};

/// Fewer values than this say nothing about a column.
pub(super) const VALUES_TO_TELL: usize = 8;
/// So many samples stand for all, when a column is compared with them.
const SAMPLES_COMPARED: usize = 8;
/// Means and totals are sought among runs of at most so many columns.
const LONGEST_RUN: usize = 200;

pub(super) struct Profile<'a> {
    pub column: usize,
    pub heading: &'a str,
    /// NaN where a row has no number.
    pub values: Vec<f32>,
    /// Whether enough values are not 0, and differ, to go by.
    is_telling: bool,
    is_unique: bool,
    /// The median size, and the shares of whole and of negative numbers, among values that are not 0.
    typical: f64,
    whole: f64,
    negative: f64,
    zeros: f64,
    highest: f64,
}

impl<'a> Profile<'a> {
    pub fn new(rows: &[&Record], column: usize, heading: &'a str, mark: Decimal) -> Self {
        let number = |row: &&Record| parse_number(row.get(column), mark).filter(|x| x.is_finite());
        let values = rows
            .iter()
            .map(|row| number(row).unwrap_or(f64::NAN))
            .collect_vec();
        let present = sorted(values.iter().copied());
        let nonzero = present.iter().copied().filter(|&x| x != 0.0).collect_vec();
        let share = |holds: fn(f64) -> bool| {
            nonzero.iter().filter(|&&x| holds(x)).count() as f64 / nonzero.len() as f64
        };
        let different = present.iter().dedup().count();
        Self {
            column,
            heading,
            is_telling: nonzero.len() >= VALUES_TO_TELL && different > 1,
            is_unique: different == present.len(),
            typical: quantile(&sorted(nonzero.iter().map(|x| x.abs())), 0.5),
            whole: share(|x| x.fract() == 0.0),
            negative: share(|x| x < 0.0),
            zeros: 1.0 - nonzero.len() as f64 / present.len() as f64,
            highest: present.last().copied().unwrap_or(f64::NAN),
            values: values.into_iter().map(|x| x as f32).collect(),
        }
    }

    pub fn is_whole(&self) -> bool {
        self.whole >= 0.95
    }

    fn is_fractional(&self) -> bool {
        self.is_telling && self.whole < 0.5
    }

    /// Fractions from 0 to 1, as p-values are.
    pub fn is_probability(&self) -> bool {
        self.is_fractional() && self.negative == 0.0 && self.highest <= 1.0
    }

    /// Mostly well above 1, as levels of expression are.
    pub fn is_level(&self) -> bool {
        self.is_telling && self.typical > 2.0 && self.negative < 0.2
    }

    fn is_signed_beside(&self, other: &Self) -> bool {
        self.negative >= 0.2 && other.negative == 0.0
    }

    fn size_ratio(&self, other: &Self) -> f64 {
        (self.typical / other.typical).max(other.typical / self.typical)
    }

    /// Whether the two cannot be one quantity on one scale, however deep a sample was sequenced.
    pub fn differs_in_kind(&self, other: &Self) -> bool {
        let one_way = |a: &Self, b: &Self| {
            a.is_whole() && b.is_fractional()
                || a.is_probability() && b.is_level()
                || a.is_signed_beside(b) && b.is_level()
                || a.is_fractional() && a.highest < 30.0 && b.typical > 100.0
        };
        self.is_telling && other.is_telling && (one_way(self, other) || one_way(other, self))
    }

    /// Whether the two can stand side by side in one block of samples.
    pub fn is_like(&self, other: &Self) -> bool {
        let is_far = self.is_telling && other.is_telling && self.size_ratio(other) > 20.0;
        !is_far && !self.differs_in_kind(other) || are_of_a_series(self.heading, other.heading)
    }

    /// Whether one is the other times a constant, as counts are after normalising.
    pub fn is_multiple_of(&self, other: &Self) -> bool {
        let pairs = self.values.iter().zip(&other.values);
        let pairs = pairs.filter(|(a, b)| !a.is_nan() && !b.is_nan());
        let (own, others) = pairs
            .clone()
            .fold((0.0, 0.0), |sums, (a, b)| (sums.0 + a, sums.1 + b));
        let factor: f32 = own / others;
        let is_rounded = |(a, b): (&f32, &f32)| {
            let rounding = if self.is_whole() || other.is_whole() {
                0.5
            } else {
                0.01
            };
            (a - factor * b).abs() <= rounding * (1.0 + factor) + 2e-3 * a.abs()
        };
        self.is_telling && self.typical > 5.0 && pairs.into_iter().all(is_rounded)
    }

    pub fn follows(&self, other: &Self) -> bool {
        rank_correlation(&self.values, &other.values) >= 0.6
    }

    /// Why this column is not one more of these samples, if the values show that.
    pub fn unlike(&self, samples: &[&Self]) -> Option<&'static str> {
        let middle = samples.len().saturating_sub(SAMPLES_COMPARED) / 2;
        let some = &samples[middle..samples.len().min(middle + SAMPLES_COMPARED)];
        let usual = *some.get(some.len() / 2)?;
        let is_named_alike = |other: &&Self| are_of_a_series(self.heading, other.heading);
        let named_alike = samples.iter().copied().filter(is_named_alike).count();
        if !self.is_telling || !usual.is_telling || 2 * named_alike >= samples.len() {
            return None;
        }
        if self.sums_up(samples) {
            return Some("It is the mean or the total of other columns.");
        } else if named_alike > 0 {
            return None;
        }
        if self.is_fractional() && some.iter().all(|sample| sample.is_whole()) {
            return Some("It has fractions, and the samples do not.");
        }
        let is_related = |sample: &&Self| rank_correlation(&self.values, &sample.values) >= 0.5;
        if 2 * some.iter().copied().filter(is_related).count() >= some.len() {
            return None;
        }
        // A failed library correlates with nothing either, but it is low and full of zeros.
        let is_larger = self.typical > 5.0 * usual.typical;
        let is_odd_size = is_larger || self.size_ratio(usual) > 5.0 && self.zeros == 0.0;
        let never_zero = self.zeros == 0.0 && some.iter().all(|sample| sample.zeros > 0.1);
        let is_identifier = self.is_whole() && self.is_unique;
        if is_identifier && (are_coherent(some) || is_larger || usual.is_fractional()) {
            Some("Its whole numbers never repeat and correlate with no sample, as identifiers do.")
        } else if (self.is_whole() || are_coherent(some))
            && some.iter().all(|sample| self.differs_in_kind(sample))
            || are_coherent(some) && (is_odd_size || never_zero)
        {
            Some("Its values are unlike the samples', and do not correlate with them.")
        } else {
            None
        }
    }

    /// Whether it is the total or the mean of some neighbouring samples.
    fn sums_up(&self, samples: &[&Self]) -> bool {
        let fits = |run: &[&Self]| {
            [1.0, run.len() as f32].into_iter().any(|divisor| {
                let rounding = if self.is_whole() { 0.51 } else { 0.011 };
                let is_close = |(row, &own): (usize, &f32)| {
                    let sum: f32 = run.iter().map(|sample| sample.values[row]).sum();
                    let excess = (sum / divisor - own).abs() - 1e-4 * own.abs();
                    excess <= rounding || excess.is_nan()
                };
                self.values.iter().enumerate().all(is_close)
            })
        };
        // Replicates that agree to the last digit are their own mean.
        let is_told_apart = |run: &[&Self]| {
            run.iter()
                .all(|sample| sample.is_telling && !fits(&[sample]))
        };
        let short = if samples.len() <= LONGEST_RUN {
            samples.len()
        } else {
            0
        };
        let runs = (2..short).flat_map(|length| samples.windows(length));
        let mut runs = runs.chain([samples]).filter(|run| run.len() > 1);
        let is_complete = |run: &[&Self]| run.iter().all(|s| 2 * s.missing() < s.values.len());
        self.typical > 2.0 && runs.any(|run| fits(run) && is_complete(run) && is_told_apart(run))
    }

    fn missing(&self) -> usize {
        self.values.iter().filter(|value| value.is_nan()).count()
    }
}

/// Whether columns agree on which genes are high, as levels of expression do and ratios do not.
pub(super) fn are_coherent(columns: &[&Profile]) -> bool {
    let pairs = columns.iter().take(SAMPLES_COMPARED).tuple_windows();
    let agreeing = pairs.clone().filter(|(a, b)| a.follows(b)).count();
    2 * agreeing > pairs.count()
}

fn rank_correlation(a: &[f32], b: &[f32]) -> f64 {
    1.0 - Metric::Spearman.between(a, b)
}
