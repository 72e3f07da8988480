//! The user's edits of figures, and how a scene takes them.
//!
//! An edit is filed under the text that Heatweave wrote, so it lapses when that text no longer
//! applies: a renamed axis does not outlive its contrast.

use std::{collections::BTreeMap, sync::Arc};

use heatweave_engine::{Palette, cluster::Labelling};
use heatweave_formats::{Dataset, Track, TrackKind};
use serde::{Deserialize, Serialize};

use crate::{
    Colour, Rect,
    colour::{GroupId, Meaning, Ramp},
    sheet::Paper,
};

heatweave_settings::choice! {
    pub enum LegendPlace {
        Bottom("bottom", "Below", ""),
        Right("right", "On the right", ""),
        Top("top", "Above", ""),
        Hidden("hidden", "None", ""),
    }
}

/// Whatever is not given stays as it was drawn.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Edit {
    pub text: Option<String>,
    /// As `#1a2b3c`.
    pub colour: Option<String>,
    pub palette: Option<Palette>,
    pub limits: Option<[f64; 2]>,
}

/// By the text of a title, an axis or an entry of the legend.
pub type Edits = BTreeMap<String, Edit>;

/// By annotation, and then by level.
pub type GroupEdits = BTreeMap<String, Edits>;

heatweave_science::with_defaults! {
    /// One panel's own style.
    pub struct Look {
        edits: Edits,
        legend: LegendPlace,
        /// Names to label before any other, separated by commas.
        labelled: String,
        /// How many more are labelled; without it, as many as the figure chooses.
        most_labels: Option<usize>,
        /// The columns that style a network, in the order of [`Channel`](crate::network::Channel).
        columns: [Option<String>; 4],
        /// Without it, the figure is exported as it is on the screen.
        paper: Option<Paper>,
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum EditableKind {
    Title,
    Text,
    /// With its limits, if they can be changed.
    Axis(Option<[f64; 2]>),
    Entry(Colour),
    /// A level of this annotation, which is the same in every figure.
    Group(String, Colour),
    ColourBar(Ramp),
}

/// A part of a drawn figure that the user can change.
#[derive(Clone, Debug, PartialEq)]
pub struct Editable {
    /// As Heatweave wrote it.
    pub text: String,
    pub kind: EditableKind,
    pub area: Rect,
}

/// What the edit of a title is filed under. After its colon come counts, which any threshold changes.
pub fn title_key(written: &str) -> String {
    format!("Title: {}", written.split(": ").next().unwrap_or(written))
}

/// All that a scene needs to draw a figure as the user wants it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Styling {
    pub look: Look,
    /// The values of the look's columns, one for each node or edge.
    pub columns: [Option<Arc<Track>>; 4],
    colours: BTreeMap<GroupId, Colour>,
    names: BTreeMap<GroupId, String>,
    /// The old and new names of groups, where only one group has that old name.
    renamed: Vec<(String, String)>,
}

impl Styling {
    /// The dataset gives each of its groups a colour, which neighbouring annotations do not share.
    pub fn new(look: Look, groups: &GroupEdits, dataset: Option<&Dataset>) -> Self {
        let tracks = dataset
            .iter()
            .flat_map(|dataset| dataset.samples.tracks.iter().chain(&dataset.genes.tracks));
        let factors = tracks.filter(|track| track.kind == TrackKind::Factor);
        let factors =
            Vec::from_iter(factors.filter_map(|track| Labelling::of_few(track, Colour::IN_SERIES)));
        let ids = factors.iter().flat_map(|factor| {
            factor
                .levels
                .iter()
                .map(|level| GroupId::new(&factor.title, level))
        });
        let mut styling = Self {
            look,
            ..Self::default()
        };
        styling.colours.extend(ids.zip((0..).map(Colour::level)));
        for (annotation, edits) in groups {
            for (level, edit) in edits {
                let id = GroupId::new(annotation, level);
                styling.colours.extend(
                    edit.colour
                        .as_deref()
                        .and_then(Colour::of_hex)
                        .map(|colour| (id, colour)),
                );
                styling
                    .names
                    .extend(edit.text.clone().map(|name| (id, name)));
                let mut owners = factors
                    .iter()
                    .filter(|factor| factor.levels.contains(level));
                // A knock-down is often named after its gene.
                let is_gene = dataset.is_some_and(|dataset| {
                    dataset
                        .genes
                        .tracks
                        .iter()
                        .filter(|track| track.kind == TrackKind::Text)
                        .map(|track| &track.values)
                        .chain([&dataset.genes.names])
                        .any(|names| names.contains(level))
                });
                let is_distinct = !is_gene
                    && level.contains(char::is_alphabetic)
                    && owners.all(|factor| factor.title == *annotation);
                let name = edit.text.clone().filter(|_| is_distinct);
                styling
                    .renamed
                    .extend(name.map(|name| (level.clone(), name)));
            }
        }
        styling
    }

    fn edit(&self, text: &str) -> Option<&Edit> {
        self.look.edits.get(text)
    }

    /// A heading or a legend's entry as the user wrote it, or else with its groups by their new names.
    pub fn wording(&self, text: &str) -> String {
        let own = self.edit(text).and_then(|edit| edit.text.clone());
        own.unwrap_or_else(|| self.with_group_names(text))
    }

    pub fn title(&self, written: &str) -> String {
        let own = self
            .edit(&title_key(written))
            .and_then(|edit| edit.text.clone());
        own.unwrap_or_else(|| self.with_group_names(written))
    }

    fn with_group_names(&self, text: &str) -> String {
        let is_in_word = |letter: char| letter.is_alphanumeric() || "_-".contains(letter);
        let (mut written, mut rest) = (String::new(), text);
        while let Some(letter) = rest.chars().next() {
            let starts_word = !text[..text.len() - rest.len()].ends_with(is_in_word);
            let names = self.renamed.iter().filter(|(old, _)| {
                starts_word
                    && rest
                        .strip_prefix(old)
                        .is_some_and(|after| !after.starts_with(is_in_word))
            });
            let own = &rest[..letter.len_utf8()];
            let longest = names.max_by_key(|(old, _)| old.len());
            let (old, new) = longest.map_or((own, own), |(old, new)| (old, new));
            written += new;
            rest = &rest[old.len()..];
        }
        written
    }

    /// A name on an axis, which may be that of a group.
    pub fn tick(&self, annotation: &str, name: &str) -> String {
        let anywhere = || {
            self.renamed
                .iter()
                .find(|(old, _)| old == name)
                .map(|(_, new)| new)
        };
        let new = self
            .names
            .get(&GroupId::new(annotation, name))
            .or_else(anywhere);
        new.map_or(name, String::as_str).to_owned()
    }

    pub(crate) fn entry(&self, colour: Colour, text: &str) -> String {
        match colour.meaning {
            Meaning::Group(id) => self.names.get(&id).map_or(text, String::as_str).to_owned(),
            _ => self.wording(text),
        }
    }

    pub(crate) fn limits(&self, title: &str) -> Option<[f64; 2]> {
        let limits = self.edit(title)?.limits;
        limits.filter(|[low, high]| low < high)
    }

    pub(crate) fn ramp(&self, title: &str, usual: Ramp) -> Ramp {
        let [low, high] = self
            .limits(title)
            .map_or([usual.low, usual.high], |limits| {
                limits.map(|limit| limit as f32)
            });
        let palette = self.edit(title).and_then(|edit| edit.palette);
        Ramp {
            palette: palette.unwrap_or(usual.palette),
            low,
            high,
        }
    }

    pub(crate) fn entry_colour(&self, text: &str) -> Option<Colour> {
        Colour::of_hex(self.edit(text)?.colour.as_deref()?)
    }

    pub(crate) fn group_colour(&self, id: GroupId) -> Option<Colour> {
        self.colours.get(&id).copied()
    }

    /// Whether the user has asked for this name to be labelled.
    pub(crate) fn wanted_labels(&self) -> impl Fn(&str) -> bool + use<> {
        let names = self.look.labelled.split([',', ';', '\n']).map(str::trim);
        let words = names.flat_map(|name| name.split_whitespace().chain([name]));
        let wanted = Vec::from_iter(words.filter(|name| !name.is_empty()).map(str::to_owned));
        move |label| {
            // A probe's label is its symbol and then its id.
            let symbol = label.split_once(" (").map_or(label, |(symbol, _)| symbol);
            wanted
                .iter()
                .any(|name| name.eq_ignore_ascii_case(label) || name.eq_ignore_ascii_case(symbol))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_group_is_renamed_as_a_whole_word_and_only_once() {
        let named = |level: &str, name: &str| {
            (
                level.to_owned(),
                Edit {
                    text: Some(name.to_owned()),
                    ..Edit::default()
                },
            )
        };
        let edits = [
            named("trt", "untrt é"),
            named("untrt", "Vehicle"),
            named("2", "late"),
        ];
        let styling = Styling::new(
            Look::default(),
            &[("dex".to_owned(), edits.into())].into(),
            None,
        );
        assert_eq!(
            styling.wording("log 2: trt against untrt, not trt_2"),
            "log 2: untrt é against Vehicle, not trt_2"
        );
        assert_eq!(
            [styling.tick("dex", "2"), styling.tick("day", "2")],
            ["late", "2"]
        );
    }
}
