use std::collections::BTreeMap;

use heatweave_engine::{Palette, cluster::Labelling};
use heatweave_formats::{Axis, Track, TrackKind};
use itertools::Itertools;

use super::layout::BAR;
use crate::{
    Colour, Font,
    colour::Ramp,
    legend::{self, Key, Symbol},
};

const MOST_SHOWN: usize = 4;
/// For an axis's tracks of numbers, in turn.
const PALETTES: [Palette; 4] = [
    Palette::Viridis,
    Palette::Oranges,
    Palette::Purples,
    Palette::Greens,
];

const WIDEST_TEXT: f32 = 96.0;

heatweave_settings::choice! {
    pub enum TrackForm {
        Colours("colours", "Colours", ""),
        Text("text", "Text", ""),
        Bars("bars", "Bars", ""),
    }
}

/// What a track shows for each item, if not a colour.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) enum Marks {
    #[default]
    Colours,
    /// With the room that the widest needs.
    Text(Vec<String>, f32),
    /// The end of each bar and the base of all, as shares of the track's thickness.
    Bars(Vec<f32>, f32),
}

/// A track as colours, text or bars, one for each item, with its legend.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct AnnotationBar {
    pub name: String,
    pub colours: Vec<Colour>,
    pub keys: Vec<Key>,
    /// Each item's membership, for a bar that shows that and not a track.
    pub shares: Vec<f32>,
    pub(super) marks: Marks,
}

impl AnnotationBar {
    /// The first few of an axis's tracks that colours can tell apart, unless `chosen` says otherwise.
    pub fn chosen(axis: &Axis, chosen: &BTreeMap<String, bool>) -> Vec<Self> {
        let mut offered = 0;
        let bar = |track: &Track| {
            let is_shown = chosen.get(&track.name).copied();
            let Some(bar) = Self::new(axis, track) else {
                return is_shown?.then(|| Self::default().in_form(TrackForm::Text, track));
            };
            // Names, remarks and coordinates are shown only on request.
            let is_offered = track.kind != TrackKind::Text && !axis.is_coordinate(track);
            offered += usize::from(is_offered);
            is_shown
                .unwrap_or(is_offered && offered <= MOST_SHOWN)
                .then_some(bar)
        };
        axis.tracks.iter().filter_map(bar).collect()
    }

    pub fn of_memberships(name: String, shares: Vec<f32>) -> Self {
        let ramp = Ramp {
            palette: Palette::Viridis,
            low: 0.0,
            high: 1.0,
        };
        Self {
            name,
            colours: shares.iter().map(|&share| ramp.colour(share)).collect(),
            keys: vec![Key::Heading("Membership".to_owned()), Key::Ramp(ramp)],
            shares,
            marks: Marks::Colours,
        }
    }

    /// None for a track with one value throughout, or with too many words to colour.
    pub fn new(axis: &Axis, track: &Track) -> Option<Self> {
        let numbers = track.numbers().filter(|_| {
            track.kind == TrackKind::Number || Labelling::of_few(track, Colour::IN_SERIES).is_none()
        });
        let Some(numbers) = numbers else {
            return Some(Self::of_groups(&Labelling::of_few(
                track,
                Colour::IN_SERIES,
            )?));
        };
        let present = numbers.iter().filter(|number| !number.is_nan());
        let (low, high) = present
            .minmax()
            .into_option()
            .filter(|(low, high)| low < high)?;
        let earlier = axis
            .tracks
            .iter()
            .take_while(|other| other.name != track.name);
        let earlier = earlier
            .filter(|other| other.kind == TrackKind::Number)
            .count();
        let missing = numbers
            .iter()
            .any(|number| number.is_nan())
            .then(|| Key::missing(Symbol::Square));
        let ramp = Ramp {
            palette: PALETTES[earlier % PALETTES.len()],
            low: *low as f32,
            high: *high as f32,
        };
        Some(Self {
            name: track.name.clone(),
            colours: numbers
                .iter()
                .map(|&number| ramp.colour(number as f32))
                .collect(),
            keys: [Key::Heading(track.name.clone()), Key::Ramp(ramp)]
                .into_iter()
                .chain(missing)
                .collect(),
            ..Self::default()
        })
    }

    pub fn of_groups(groups: &Labelling) -> Self {
        let (colours, keys) = legend::of_groups(groups, Symbol::Square);
        Self {
            name: groups.title.clone(),
            colours,
            keys,
            ..Self::default()
        }
    }

    /// Words cannot be bars, and stay as they are.
    pub(crate) fn in_form(self, form: TrackForm, track: &Track) -> Self {
        let (marks, keys) = match (form, track.numbers()) {
            (TrackForm::Text, _) => {
                let widest = Font::LABEL.widest(track.spellings().take(2000));
                (
                    Marks::Text(
                        track.values.clone(),
                        (widest + 6.0).clamp(BAR, WIDEST_TEXT).round(),
                    ),
                    Vec::new(),
                )
            }
            (TrackForm::Bars, Some(numbers)) => {
                let [low, high] =
                    [f64::min, f64::max].map(|extreme| numbers.iter().copied().fold(0.0, extreme));
                let share =
                    |value: f64| ((value - low) / (high - low).max(f64::MIN_POSITIVE)) as f32;
                let [from, to] = [low, high].map(|limit| crate::text::number(limit, 3));
                let keys = vec![
                    Key::Heading(track.name.clone()),
                    Key::Symbol(Symbol::Square, Colour::MUTED, format!("{from} to {to}")),
                ];
                (
                    Marks::Bars(numbers.into_iter().map(share).collect(), share(0.0)),
                    keys,
                )
            }
            _ => return self,
        };
        Self {
            name: track.name.clone(),
            marks,
            keys,
            ..Self::default()
        }
    }

    pub(super) fn thickness(&self) -> f32 {
        match self.marks {
            Marks::Colours => BAR,
            Marks::Text(_, room) => room,
            Marks::Bars(..) => 3.0 * BAR,
        }
    }

    /// The colour of most of the items that share a pixel, where one has a majority.
    pub(super) fn colour(&self, items: &[u32]) -> Colour {
        let vote = |(leader, lead): (Colour, u32), item: &u32| match self.colours[*item as usize] {
            colour if lead == 0 || colour == leader => (colour, lead + 1),
            _ => (leader, lead - 1),
        };
        items.iter().fold((Colour::PAPER, 0), vote).0
    }
}
