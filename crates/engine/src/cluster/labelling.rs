//! From a column of text to groups, by one rule for every analysis and figure.

use heatweave_formats::Track;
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
    pub fn of_track(track: &Track) -> Self {
        let (levels, labels) = track.levels();
        Self {
            title: track.name.clone(),
            levels,
            labels,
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
        let could_be_few = track.spellings().nth(4 * most).is_none();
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
