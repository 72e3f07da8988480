//! What the numbers in a table of hits mean, going by their heading and their values.

use heatweave_science::{Choice, choice};

use super::{
    Scores,
    columns::span,
    p_values::{Likeness, PValueHeading, names_logarithm, words},
};
use crate::{
    Candidate, Guess, Topic, quoted,
    vocabulary::{among, listed},
};

choice! {
    pub enum ScoreMeaning {
        Auto("auto", "Automatic", "Going by their heading and their values."),
        PValues("p", "P-values", "The lower, the better the hit."),
        Scores("score", "Prizes or scores", "The higher, the better the hit, as with z-scores."),
        Changes("change", "Log fold changes", "The further from 0 either way, the better the hit."),
        Ratios("ratio", "Fold changes", "The further from 1 either way, the better the hit: ½ is as good as 2."),
    }
}

/// What the numbers are for, which settles what nothing in the file does.
#[derive(Clone, Copy, PartialEq)]
pub enum ScoreUse {
    /// Prizes are never negative, and may well lie from 0 to 1.
    Prizes,
    /// Scores of activity are z-scores of either sign, or else p-values.
    Activity,
}

/// What a heading says that its numbers are. The first is the likeliest to be wanted.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Heading {
    Prize,
    Score,
    RawP,
    AdjustedP,
    LogP,
    LogChange,
    Change,
    Other,
}

impl Heading {
    pub fn of(heading: &str) -> Self {
        let words = words(heading);
        let has = |some: &str| words.iter().any(|word| listed(word, some));
        let is_change = has("fc lfc fold foldchange change ratio")
            || names_logarithm(&words)
                && words.iter().any(|word| {
                    ["fc", "change", "ratio"]
                        .iter()
                        .any(|end| word.ends_with(end))
                });
        match PValueHeading::of(heading) {
            Some(PValueHeading::Raw) => Self::RawP,
            Some(PValueHeading::Adjusted) => Self::AdjustedP,
            Some(PValueHeading::Logarithm) => Self::LogP,
            None if has("prize prizes") => Self::Prize,
            None if among(heading, "score scores z zscore") => Self::Score,
            None if is_change && (names_logarithm(&words) || has("lfc")) => Self::LogChange,
            None if is_change => Self::Change,
            None => Self::Other,
        }
    }
}

/// A question and its answers.
type Doubt = (String, &'static [ScoreMeaning]);

impl Scores {
    fn likely_meaning(&self, purpose: ScoreUse) -> Result<(ScoreMeaning, String), Doubt> {
        use ScoreMeaning::{Changes, PValues, Ratios};
        let values = || self.values.iter().copied();
        let (lowest, highest) = (
            values().fold(f64::NAN, f64::min),
            values().fold(f64::NAN, f64::max),
        );
        let span = span([lowest, highest]);
        let runs = |ending: &str| format!("They {span}{ending}.");
        let headed = format!("The column is headed {}.", quoted(&self.heading));
        let (heading, likeness) = (Heading::of(&self.heading), Likeness::of(&self.values));
        let is_signed = lowest < 0.0;
        Ok(match (heading, likeness) {
            (Heading::RawP | Heading::AdjustedP, _) => (PValues, headed),
            (Heading::LogChange, _) => (Changes, headed),
            (Heading::Change | Heading::LogP, _) if is_signed => (Changes, headed),
            (Heading::Change, _) => (Ratios, headed),
            (Heading::LogP, _) => (ScoreMeaning::Scores, headed),
            _ if is_signed && purpose == ScoreUse::Prizes => {
                (Changes, runs(", and no prize is negative"))
            }
            (Heading::Prize, Likeness::None | Likeness::Slight | Likeness::Marked)
            | (Heading::Score, Likeness::None) => (ScoreMeaning::Scores, headed),
            (_, Likeness::None) => (ScoreMeaning::Scores, runs(", unlike p-values")),
            (Heading::Other, Likeness::Strong) => (PValues, runs(" and crowd towards 0")),
            (Heading::Other, _) if purpose == ScoreUse::Activity => (PValues, runs("")),
            _ => {
                let question = format!(
                    "The numbers {span}. Are they p-values, of which the lowest are the best hits, or prizes, of which the highest are?"
                );
                return Err((question, &[PValues, ScoreMeaning::Scores]));
            }
        })
    }

    /// Refuses a meaning that some value cannot have.
    fn check(&self, meaning: ScoreMeaning) -> Result<(), Doubt> {
        let (highest, noun) = match meaning {
            ScoreMeaning::PValues => (1.0, "p-value"),
            ScoreMeaning::Ratios => (f64::INFINITY, "ratio"),
            _ => return Ok(()),
        };
        let mut rows = self.names.iter().zip(&self.values);
        let odd = rows.find(|(_, value)| **value < 0.0 || **value > highest);
        odd.map_or(Ok(()), |(name, value)| {
            let question = format!(
                "{name} has the value {value}, which is no {noun}. Correct it, or say what the numbers are."
            );
            Err((question, &[ScoreMeaning::Scores, ScoreMeaning::Changes]))
        })
    }

    /// What the numbers mean, with the guess to show; or a question. `topic` is the option that
    /// states it.
    pub fn meaning(
        &self,
        stated: ScoreMeaning,
        purpose: ScoreUse,
        topic: Topic,
    ) -> Result<(ScoreMeaning, Guess), Box<Guess>> {
        let candidates = |some: &'static [ScoreMeaning]| some.iter().copied().map(Candidate::of);
        let ask =
            |(question, answers): Doubt| Guess::question(topic, candidates(answers), question);
        let (meaning, reason) = match stated {
            ScoreMeaning::Auto => {
                let (likely, reason) = self.likely_meaning(purpose).map_err(ask)?;
                (likely, Some(reason))
            }
            stated => (stated, None),
        };
        self.check(meaning).map_err(ask)?;
        let all = candidates(&ScoreMeaning::ALL[1..]);
        Ok((meaning, Guess::decided(topic, all, meaning.id(), reason)))
    }
}
