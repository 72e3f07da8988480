//! Which annotation of the samples is a figure's axis, and which gives its lines.

use heatweave_engine::{
    cluster::Labelling,
    data::{Loaded, Side},
    differential::Variable,
};
use heatweave_figures::Course;
use heatweave_formats::{Track, TrackKind, words};

const TIME_WORDS: [&str; 12] = [
    "time",
    "timepoint",
    "hour",
    "hours",
    "h",
    "day",
    "days",
    "week",
    "weeks",
    "minute",
    "minutes",
    "min",
];
const MOST_LINES: usize = 8;

heatweave_science::with_defaults! {
    pub struct CourseSettings {
        /// The annotation on the axis, or an empty text for the samples in their order; without it, a time.
        along: Option<String>,
        /// The factor that has a line for each level, or an empty text for none; without it, the groups.
        by: Option<String>,
    }
}

/// The course in use, and what it could be.
#[derive(Clone)]
pub struct CourseChoice {
    /// None for the samples in their order.
    pub along: Option<Variable>,
    pub by: Option<Variable>,
    pub axes: Vec<String>,
    pub factors: Vec<String>,
}

/// Each sample's time, if the track is named like one and holds numbers, perhaps with one unit as in "12h" or "day 3".
fn times(track: &Track) -> Option<Vec<f64>> {
    if !words(&track.name)
        .iter()
        .any(|word| TIME_WORDS.contains(&&**word))
    {
        return None;
    }
    track.numbers().or_else(|| {
        let is_unit = |letter: char| letter.is_alphabetic() || " _".contains(letter);
        let unit = |value: &String| {
            value
                .to_lowercase()
                .replace(|letter: char| !letter.is_alphabetic(), "")
        };
        let time = |value: &String| {
            if value.is_empty() {
                Some(f64::NAN)
            } else {
                value.trim_matches(is_unit).parse().ok()
            }
        };
        let mut units = track
            .values
            .iter()
            .filter(|value| time(value).is_some_and(|time| time != 0.0 && !time.is_nan()))
            .map(unit);
        let first = units.next()?;
        units
            .all(|other| other == first)
            .then(|| track.values.iter().map(time).collect())?
    })
}

impl CourseSettings {
    /// With `or_groups`, a table without a time has its groups on the axis.
    pub fn choose(&self, table: &Loaded, or_groups: bool) -> CourseChoice {
        let groups = table.group_tracks(Side::Samples);
        let is_axis = |track: &&Track| {
            track.kind == TrackKind::Number
                || times(track).is_some()
                || groups.iter().any(|own| own.name == track.name)
        };
        let axes = Vec::from_iter(table.dataset.samples.tracks.iter().filter(is_axis));
        let factors = Vec::from_iter(
            axes.iter()
                .copied()
                .filter(|track| Labelling::of_few(track, MOST_LINES).is_some()),
        );
        let is_group = |track: &&Track| {
            track.kind == TrackKind::Factor && times(track).is_none() && factors.contains(track)
        };
        let main = table
            .main_factor()
            .filter(is_group)
            .or(factors.iter().copied().find(is_group));
        // A follow-up time is the patient's, and nearly every patient has their own.
        let is_course = |track: &&Track| {
            let places = track.spellings().count();
            times(track).is_some()
                && places > 2
                && (4 * places <= track.values.len() || !has_outcome(table))
        };
        let chosen = |name: &Option<String>, among: &[&Track]| match name.as_deref() {
            Some("") => Some(None),
            name => among
                .iter()
                .position(|track| Some(&*track.name) == name)
                .map(Some),
        };
        let usual = || {
            axes.iter()
                .copied()
                .find(is_course)
                .or(main.filter(|_| or_groups))
        };
        let along = chosen(&self.along, &axes).map_or_else(usual, |at| at.map(|at| axes[at]));
        let by = chosen(&self.by, &factors).map_or(main, |at| at.map(|at| factors[at]));
        let variable = |track: &Track| match times(track)
            .or(track.numbers().filter(|_| track.kind == TrackKind::Number))
        {
            Some(values) => Variable {
                name: track.name.clone(),
                levels: Vec::new(),
                values,
            },
            None => Labelling::of_track(track).into(),
        };
        let names = |tracks: &[&Track]| tracks.iter().map(|track| track.name.clone()).collect();
        CourseChoice {
            along: along.map(variable),
            by: by
                .filter(|by| along.is_none_or(|along| along.name != by.name))
                .map(|track| Labelling::of_track(track).into()),
            axes: names(&axes),
            factors: names(&factors),
        }
    }
}

fn has_outcome(table: &Loaded) -> bool {
    let outcomes = [
        "event", "status", "death", "dead", "died", "censored", "cens", "survival", "os",
        "followup",
    ];
    let tracks = table.dataset.samples.tracks.iter();
    tracks
        .flat_map(|track| words(&track.name))
        .any(|word| outcomes.contains(&&*word))
}

impl CourseChoice {
    pub fn course(&self) -> Option<Course> {
        Some(Course {
            along: self.along.clone()?,
            by: self.by.clone(),
        })
    }
}
