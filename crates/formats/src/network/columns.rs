//! Which of a file's columns of numbers is used.

use heatweave_science::text::significant;
use itertools::Itertools;

use crate::{Candidate, Guess, Result, Topic, plain_heading, quoted};

/// What an option takes for no column at all.
const NO_COLUMN: &str = "none";

/// Completes "The numbers …", given the lowest and the highest.
pub(super) fn span(ends: [f64; 2]) -> String {
    match ends.map(|end| significant(end, 3)) {
        [lowest, highest] if lowest == highest => format!("are all {lowest}"),
        [lowest, highest] => format!("run from {lowest} to {highest}"),
    }
}

/// A table's headings, which may be empty, and the columns that hold numbers.
pub(super) struct Columns<'a> {
    pub topic: Topic,
    pub headings: &'a [String],
    pub numeric: Vec<usize>,
    /// Whether the file may be read without any of them.
    pub is_optional: bool,
}

impl Columns<'_> {
    fn candidate(&self, column: Option<usize>) -> Candidate {
        let Some(column) = column else {
            return Candidate::new(NO_COLUMN, "None");
        };
        let (heading, number) = (&self.headings[column], column + 1);
        match heading.is_empty() || self.headings[..column].contains(heading) {
            true => Candidate::new(number.to_string(), format!("column {number}")),
            false => Candidate::named(heading),
        }
    }

    fn candidates(&self) -> Vec<Candidate> {
        let columns = self.numeric.iter().copied().map(Some);
        let columns = columns.chain(self.is_optional.then_some(None));
        columns.map(|column| self.candidate(column)).collect()
    }

    /// By its heading or its number.
    fn find(&self, wanted: &str) -> Result<Option<usize>> {
        let (headings, plain) = (|| self.headings.iter(), plain_heading(wanted));
        let numbered = || wanted.parse::<usize>().ok()?.checked_sub(1);
        let found = headings()
            .position(|heading| heading == wanted)
            .or_else(|| headings().position(|heading| plain_heading(heading) == plain))
            .or_else(|| numbered().filter(|&column| column < self.headings.len()));
        if found.is_some() || self.is_optional && wanted == NO_COLUMN {
            return Ok(found);
        }
        let all = (0..self.headings.len()).map(|column| self.candidate(Some(column)).label);
        let question = format!(
            "There is no column {} among {}. Which is meant?",
            quoted(wanted),
            all.take(50).join(", ")
        );
        Err(Guess::question(self.topic, self.candidates(), question).into())
    }

    /// The wanted column or else the likely one, and a guess to show if there was a choice.
    pub fn choose(
        &self,
        wanted: Option<&str>,
        (likely, reason): (Option<usize>, &str),
    ) -> Result<(Option<usize>, Option<Guess>)> {
        let chosen = wanted.map_or(Ok(likely), |wanted| self.find(wanted))?;
        let has_others = self.numeric.iter().any(|&column| Some(column) != chosen);
        let guess = has_others.then(|| {
            let reason = wanted.is_none().then(|| reason.to_owned());
            let value = self.candidate(chosen).value;
            Guess::decided(self.topic, self.candidates(), &value, reason)
        });
        Ok((chosen, guess))
    }
}
