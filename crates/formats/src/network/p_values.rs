//! Whether a column holds p-values, by its heading and by its numbers. They run the other way from
//! prizes and confidences, so mistaking them turns a result upside down.

use heatweave_science::summary::median;

use crate::vocabulary::listed;

pub const SIGNIFICANT: f64 = 0.05;
/// Chance does what is ruled out here once in so many columns.
const RARE: f64 = 1e-3;
/// So many falling numbers are a ranking, with the best first.
const LEAST_RANKED: usize = 10;
/// So many numbers show the shape of their distribution.
const LEAST_SHAPED: usize = 30;

/// The words of a heading in lower case: "adj.P.Val" has three, and "log2FoldChange" too.
pub(super) fn words(heading: &str) -> Vec<String> {
    let (mut spaced, mut last) = (String::new(), ' ');
    for sign in heading.chars() {
        if sign.is_uppercase() && (last.is_lowercase() || last.is_numeric()) {
            spaced.push(' ');
        }
        spaced.push(if sign.is_alphanumeric() { sign } else { ' ' });
        last = sign;
    }
    spaced.split_whitespace().map(str::to_lowercase).collect()
}

pub(super) fn names_logarithm(words: &[String]) -> bool {
    let starts = ["log", "neglog", "minuslog", "mlog", "nlog"];
    let is_log = |word: &String| word == "ln" || starts.iter().any(|start| word.starts_with(start));
    words.iter().any(is_log)
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum PValueHeading {
    Raw,
    Adjusted,
    /// Such as −log10 p, which grows with the evidence.
    Logarithm,
}

impl PValueHeading {
    pub fn of(heading: &str) -> Option<Self> {
        let words = words(heading);
        let has = |starts: &[&str]| {
            let is_one = |word: &String| starts.iter().any(|start| word.starts_with(start));
            words.iter().any(is_one)
        };
        let is = |whole: &str| words.iter().any(|word| listed(word, whole));
        let is_corrected = has(&["qval", "padj", "adjp", "fdr", "fwer", "bonferroni"])
            || is("q bh benjamini holm discovery");
        let is_raw = has(&["pval", "evalue", "significan"])
            || is("p rawp")
            || words.windows(2).any(|pair| pair == ["e", "value"]);
        if names_logarithm(&words) {
            let is_joined = |word: &String| {
                let rest = word.split_once("log").map_or("", |parts| parts.1);
                Self::of(rest.trim_start_matches(char::is_numeric)).is_some()
            };
            let is_of_p = is_corrected || is_raw || words.iter().any(is_joined);
            return is_of_p.then_some(Self::Logarithm);
        }
        match is_corrected || is_raw && has(&["adj", "corrected"]) {
            true => Some(Self::Adjusted),
            false => is_raw.then_some(Self::Raw),
        }
    }
}

/// How much some numbers look like p-values, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(super) enum Likeness {
    None,
    /// They could be, as could any numbers from 0 to 1.
    Slight,
    /// Many would be significant.
    Marked,
    /// Some lie orders of magnitude closer to 0 than chance would put them.
    Strong,
}

impl Likeness {
    pub fn of(values: &[f64]) -> Self {
        let present = || values.iter().copied().filter(|value| !value.is_nan());
        // A zero is as likely to mean "no evidence" as "beyond measure".
        let positive = || present().filter(|value| *value > 0.0);
        let is_share = |value: &f64| (0.0..=1.0).contains(value);
        match present().filter(|value| !is_share(value)).take(2).count() {
            0 => {}
            // It may be mistyped.
            1 if Self::of(&Vec::from_iter(present().filter(is_share))) == Self::Strong => {
                return Self::Slight;
            }
            _ => return Self::None,
        }
        let small = positive().filter(|value| *value <= SIGNIFICANT).count();
        if small == 0 {
            return Self::None;
        }
        let (count, middle) = (positive().count(), || median(positive()));
        let (least, most) = (
            positive().fold(1.0, f64::min),
            positive().fold(0.0, f64::max),
        );
        let below = |limit: f64| positive().filter(|value| *value <= limit).count();
        let is_ranking = count >= LEAST_RANKED
            && least < most
            && positive().is_sorted_by(|first, second| first >= second);
        // P-values never thin out towards 0, unless permutations or a correction give them a floor.
        let shuns_zero =
            below(least) == 1 && (1.0 - least / middle()).powf(count as f64 / 2.0) < RARE;
        // A long list of significant ones crowds towards 0, or else runs up to its cut-off.
        let is_even = count >= LEAST_SHAPED
            && (SIGNIFICANT / 5.0..SIGNIFICANT * 0.8).contains(&most)
            && 10 * below(middle() / 10.0) < count;
        let is_extreme = least * (count as f64) < RARE && most >= 100.0 * least;
        match () {
            _ if is_ranking && is_extreme => Self::Slight,
            _ if is_ranking || shuns_zero => Self::None,
            _ if is_extreme && small > 1 => Self::Strong,
            _ if is_even => Self::None,
            _ if is_extreme || small == count || small > 1 && 4 * small >= count => Self::Marked,
            _ => Self::Slight,
        }
    }
}
