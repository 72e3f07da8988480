//! The values of one column as evidence of what it is.

use heatweave_science::{distance::Metric, order::sorted, summary::quantile};
use itertools::Itertools;

use crate::{
    Decimal, Record,
    label::are_of_a_series,
    parse_number,
    vocabulary::{listed, words},
};

/// Fewer values than this say nothing about a column.
pub(super) const VALUES_TO_TELL: usize = 8;
/// So many samples stand for all, when a column is compared with them.
const SAMPLES_COMPARED: usize = 8;
/// Means and totals are sought among runs of at most so many columns.
const LONGEST_RUN: usize = 200;

/// With this many rows, the table is genome-wide and not a panel of markers.
pub(super) const MANY_GENES: usize = 100;
/// No sample is so many times higher or lower than the others.
const ANOTHER_QUANTITY: f64 = 2e4;
const LARGEST_LOG: f64 = 30.0;

/// Why a column of numbers is no sample.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Evidence {
    Heading,
    OtherBlock,
    NoBlock,
    Summary,
    Fractions,
    Probabilities,
    Identifiers,
    Unlike,
    /// It may be a sample all the same, so the user is asked.
    Doubtful,
}

impl Evidence {
    pub fn reason(self) -> &'static str {
        match self {
            Self::Heading => "The heading names no sample.",
            Self::OtherBlock => "Part of another block.",
            Self::NoBlock => "Part of no block of samples.",
            Self::Summary => "The mean or the total of other columns.",
            Self::Fractions => "Fractions, where the samples have counts.",
            Self::Probabilities => "Values between 0 and 1, unlike the samples'.",
            Self::Identifiers => {
                "Whole numbers that never repeat and correlate with no sample, like identifiers."
            }
            Self::Unlike | Self::Doubtful => "Values unlike the samples'.",
        }
    }
}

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

    pub fn size_ratio(&self, other: &Self) -> f64 {
        (self.typical / other.typical).max(other.typical / self.typical)
    }

    /// Whether the two cannot be one quantity on one scale, however deep a sample was sequenced.
    pub fn differs_in_kind(&self, other: &Self) -> bool {
        let one_way = |a: &Self, b: &Self| {
            a.is_whole() && b.is_fractional()
                || a.is_probability() && b.is_level()
                || a.is_signed_beside(b) && b.is_level()
                || a.is_fractional() && a.highest < LARGEST_LOG && b.typical > 100.0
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

    /// Whether this and `next` differ from each other as `other` and `other_next` do, and so are the
    /// same two samples on another scale.
    pub fn repeats(&self, next: &Self, other: &Self, other_next: &Self) -> bool {
        let contrast = |a: &Self, b: &Self| {
            let is_logged = a.is_fractional() && a.highest < LARGEST_LOG;
            let change = |(&a, &b): (&f32, &f32)| match a.min(b) > 0.0 {
                true if is_logged => a - b,
                true => a / b,
                false => f32::NAN,
            };
            a.values.iter().zip(&b.values).map(change).collect_vec()
        };
        rank_correlation(&contrast(self, next), &contrast(other, other_next)) >= 0.8
    }

    /// Why this column is not one more of these samples, if the values show that.
    pub fn unlike(&self, samples: &[&Self]) -> Option<Evidence> {
        let middle = samples.len().saturating_sub(SAMPLES_COMPARED) / 2;
        let some = &samples[middle..samples.len().min(middle + SAMPLES_COMPARED)];
        let usual = *some.get(some.len() / 2)?;
        let is_named_alike = |other: &&Self| are_of_a_series(self.heading, other.heading);
        if !self.is_telling || !usual.is_telling || samples.iter().any(is_named_alike) {
            return None;
        }
        if self.is_fractional() && some.iter().all(|sample| sample.is_whole()) {
            return Some(Evidence::Fractions);
        }
        if self.zeros == 0.0 && self.size_ratio(usual) > ANOTHER_QUANTITY {
            return Some(Evidence::Unlike);
        }
        let is_related = |sample: &&Self| rank_correlation(&self.values, &sample.values) >= 0.5;
        if 2 * some.iter().copied().filter(is_related).count() >= some.len() {
            return None;
        }
        // In a panel of markers a sample may be unlike all others. Genome-wide, even tissues correlate.
        let is_genome = self.values.len() >= MANY_GENES;
        let (agree, is_leading) = (are_coherent(some), self.column < samples[0].column);
        let is_larger = self.typical > 5.0 * usual.typical;
        let never_zero = self.zeros == 0.0 && some.iter().all(|sample| sample.zeros > 0.1);
        if self.is_whole() && self.is_unique {
            let is_headed = words(self.heading)
                .iter()
                .any(|word| listed(word, "id ids entrez ncbi code index number"));
            let have_ties = some.iter().all(|sample| !sample.is_unique);
            if is_headed || usual.is_fractional() || is_larger || agree && (is_genome || have_ties)
            {
                return Some(Evidence::Identifiers);
            } else if agree && samples.len() > 2 && (is_leading || samples.len() > 3) {
                return Some(Evidence::Doubtful);
            }
        }
        // A failed library correlates with nothing either, but it is low, whole and full of zeros.
        let is_smaller = self.size_ratio(usual) > 5.0 && self.is_fractional() && self.zeros == 0.0;
        let differs = some.iter().all(|sample| self.differs_in_kind(sample));
        let is_unlike = differs && (self.is_whole() || agree)
            || is_genome && agree && (is_larger || is_smaller || never_zero);
        is_unlike.then_some(Evidence::Unlike)
    }

    /// Whether it is the total or the mean of some of these columns that stand side by side.
    pub fn sums_up(&self, columns: &[&Self]) -> bool {
        let rounding = if self.is_whole() { 0.51 } else { 0.011 };
        let fits_row = |sum: f64, divisor: f64, row: usize| {
            let own = f64::from(self.values[row]);
            let excess = (sum / divisor - own).abs() - 1e-4 * own.abs();
            excess <= rounding || excess.is_nan()
        };
        let fits = |run: &[&Self], divisor: f64| {
            let sum = |row: usize| run.iter().map(|sample| f64::from(sample.values[row])).sum();
            (0..self.values.len()).all(|row| fits_row(sum(row), divisor, row))
        };
        // Replicates that agree to the last digit are their own mean.
        let is_part = |part: &&Self| {
            part.is_telling && 2 * part.missing() < part.values.len() && !fits(&[part], 1.0)
        };
        // The largest value rules out nearly every run, at the cost of one subtraction.
        let is_complete = |&row: &usize| {
            columns
                .iter()
                .chain([&self])
                .all(|column| !column.values[row].is_nan())
        };
        let probe = (0..self.values.len())
            .filter(is_complete)
            .max_by(|&a, &b| self.values[a].total_cmp(&self.values[b]));
        let Some(probe) = probe.filter(|_| self.is_telling && self.typical > 2.0) else {
            return false;
        };
        let mut totals = vec![0.0];
        columns.iter().for_each(|column| {
            totals.push(totals[totals.len() - 1] + f64::from(column.values[probe]))
        });
        let ends = (0..=columns.len())
            .filter(|&at| columns.len() <= LONGEST_RUN || at % columns.len() == 0);
        ends.array_combinations()
            .filter(|[start, end]| end - start > 1)
            .any(|[start, end]| {
                let run = &columns[start..end];
                let holds = |divisor: f64| {
                    fits_row(totals[end] - totals[start], divisor, probe) && fits(run, divisor)
                };
                [1.0, run.len() as f64].into_iter().any(holds) && run.iter().all(is_part)
            })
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
