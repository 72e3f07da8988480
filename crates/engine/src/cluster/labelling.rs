//! From a column of text to groups, by one rule for every analysis and figure.

use std::collections::HashMap;

use heatweave_formats::Track;
use heatweave_science::Ordered;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::Context;

/// Items in named groups, from a clustering or from an annotation.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Labelling {
    pub title: String,
    pub levels: Vec<String>,
    /// For each item, its place in `levels`.
    pub labels: Vec<Option<u32>>,
}

impl Labelling {
    /// Numbers come first, in their order, and then words. Values that differ only in letter case
    /// or in how a number is written are one group, under the first of their spellings.
    pub fn of_track(track: &Track) -> Self {
        let spellings = spellings(track).collect_vec();
        // Genotypes such as AA, Aa and aa differ in nothing else.
        let is_case_all = spellings
            .iter()
            .map(|value| value.to_lowercase())
            .all_equal();
        let key = |value: &str| match value.parse::<f64>() {
            Ok(number) if number.is_finite() => (number + 0.0, String::new()),
            _ if is_case_all => (f64::INFINITY, value.to_owned()),
            _ => (f64::INFINITY, value.to_lowercase()),
        };
        let keyed = spellings.into_iter().map(|value| (key(value), value));
        let keyed = keyed.ordered_by(|(a, _), (b, _)| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        let (mut levels, mut places) = (Vec::new(), HashMap::new());
        for alike in keyed.chunk_by(|a, b| a.0 == b.0) {
            places.extend(alike.iter().map(|&(_, value)| (value, levels.len() as u32)));
            levels.push(alike[0].1.clone());
        }
        Self {
            title: track.name.clone(),
            levels,
            labels: track
                .values
                .iter()
                .map(|value| places.get(value).copied())
                .collect(),
        }
    }

    /// As [`of_track`](Self::of_track), with a notice of the spellings that joined another's group.
    pub fn with_notice(track: &Track, context: &Context) -> Self {
        let labelling = Self::of_track(track);
        let is_respelled = |&(value, label): &(&String, &Option<u32>)| {
            label.is_some_and(|label| labelling.levels[label as usize] != *value)
        };
        let others = track
            .values
            .iter()
            .zip(&labelling.labels)
            .filter(is_respelled);
        let what = format!("Taken as another spelling of a group in {}", track.name);
        context.notice_about(
            &what,
            "value",
            others.map(|(value, _)| value.as_str()).unique(),
        );
        labelling
    }

    /// None unless there are from 2 to `most` groups.
    pub fn of_few(track: &Track, most: usize) -> Option<Self> {
        // A column of names is passed over without reading it all.
        let could_be_few = spellings(track).nth(4 * most).is_none();
        let labelling = could_be_few.then(|| Self::of_track(track))?;
        (2..=most)
            .contains(&labelling.levels.len())
            .then_some(labelling)
    }

    pub fn members(&self, level: usize) -> Vec<usize> {
        self.labels
            .iter()
            .positions(|&label| label == Some(level as u32))
            .collect()
    }
}

fn spellings(track: &Track) -> impl Iterator<Item = &String> {
    track
        .values
        .iter()
        .filter(|value| !value.is_empty())
        .unique()
}
