//! An annotation, and whether it is a number, a factor or text.

use std::collections::HashMap;

use heatweave_science::Ordered;
use heatweave_settings::choice;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::{
    Decimal, is_missing_text,
    label::{folded, normalised},
    number::Tally,
    parse_number,
};

/// Whole numbers with more different values than this are measurements, not codes.
const MOST_CODES: usize = 10;
/// Words with more different values than this are names or remarks.
pub(crate) const MOST_LEVELS: usize = 200;

choice! {
    pub enum TrackKind {
        Text("text", "Text", "Names or remarks."),
        Number("number", "Number", "A measurement, such as an age."),
        Factor("factor", "Groups", "A factor: each value is the name of a group."),
    }
}

/// One annotation of the genes or of the samples, such as a symbol, a diagnosis or an age.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Track {
    pub name: String,
    /// One for each name on the axis; empty where it is missing. Numbers have a decimal point.
    pub values: Vec<String>,
    pub kind: TrackKind,
    /// The levels of a factor that come first, in order. The others follow by number and by name.
    pub first_levels: Vec<String>,
}

impl Track {
    /// Of the kind that its values suggest.
    pub fn new(name: impl Into<String>, values: Vec<String>) -> Self {
        let mut track = Self {
            name: name.into(),
            values,
            ..Self::default()
        };
        track.kind = track.likely_kind();
        track
    }

    fn likely_kind(&self) -> TrackKind {
        let present = self.values.iter().filter(|value| !value.is_empty()).count();
        let different = self.spellings().take(MOST_LEVELS + 1).count();
        let Some(numbers) = self.numbers().filter(|_| present > 0) else {
            let repeats = different < present && different <= MOST_LEVELS;
            return if repeats {
                TrackKind::Factor
            } else {
                TrackKind::Text
            };
        };
        let are_whole = numbers.iter().all(|x| x.is_nan() || x.fract() == 0.0);
        if different <= 2 || are_whole && different <= MOST_CODES && 2 * different <= present {
            TrackKind::Factor
        } else {
            TrackKind::Number
        }
    }

    /// Empties the missing values and, in a track of numbers, respells them with a decimal point.
    /// That settles its kind.
    pub(crate) fn tidy(&mut self, mark: Decimal) {
        let Tally { numbers, words } = Tally::of(self.values.iter().map(String::as_str));
        for value in &mut self.values {
            match parse_number(value, mark) {
                _ if is_missing_text(value) => value.clear(),
                _ if numbers <= words => {}
                Some(number) if number.is_nan() => value.clear(),
                Some(number) if value.parse() != Ok(number) => *value = number.to_string(),
                _ => {}
            }
        }
        self.kind = self.likely_kind();
    }

    /// The same annotation, of other items.
    pub fn with_values(&self, values: Vec<String>) -> Self {
        Self {
            name: self.name.clone(),
            values,
            kind: self.kind,
            first_levels: self.first_levels.clone(),
        }
    }

    /// The values as numbers, NaN where missing, if all of them are numbers.
    pub fn numbers(&self) -> Option<Vec<f64>> {
        let number = |value: &String| match value.as_str() {
            "" => Some(f64::NAN),
            text => text.parse().ok().filter(|number: &f64| number.is_finite()),
        };
        self.values.iter().map(number).collect()
    }

    /// Each value that is present, once.
    pub fn spellings(&self) -> impl Iterator<Item = &String> {
        self.values
            .iter()
            .filter(|value| !value.is_empty())
            .unique()
    }

    /// The levels in order, and each item's place among them. Values that differ only in letter
    /// case, in typography or in how a number is written are one level, under the first of their spellings.
    pub fn levels(&self) -> (Vec<String>, Vec<Option<u32>>) {
        let spellings = self.spellings().collect_vec();
        // Genotypes such as AA, Aa and aa differ in nothing else.
        let is_case_all = spellings.iter().map(|value| folded(value)).all_equal();
        let meaning = |value: &str| match value.parse::<f64>() {
            Ok(number) if number.is_finite() => (number + 0.0, String::new()),
            _ if is_case_all => (f64::INFINITY, normalised(value)),
            _ => (f64::INFINITY, folded(value)),
        };
        let first = self
            .first_levels
            .iter()
            .map(|level| meaning(level))
            .collect_vec();
        let key = |value: &str| {
            let meaning = meaning(value);
            let stated = first.iter().position(|level| *level == meaning);
            (stated.unwrap_or(usize::MAX), meaning.0, meaning.1)
        };
        let keyed = spellings.into_iter().map(|value| (key(value), value));
        let keyed = keyed.ordered_by(|(a, _), (b, _)| {
            a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)).then(a.2.cmp(&b.2))
        });
        let (mut levels, mut places) = (Vec::new(), HashMap::new());
        for alike in keyed.chunk_by(|a, b| a.0 == b.0) {
            places.extend(alike.iter().map(|&(_, value)| (value, levels.len() as u32)));
            levels.push(alike[0].1.clone());
        }
        let labels = self.values.iter().map(|value| places.get(value).copied());
        (levels, labels.collect())
    }
}
