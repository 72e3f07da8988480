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
    unit: Option<&'static str>,
    pub axes: Vec<String>,
    pub factors: Vec<String>,
}

/// Each unit's name, its other spellings and its minutes.
const UNITS: [(&str, &str, f64); 4] = [
    ("minutes", "minute min mins", 1.0),
    ("hours", "hour h hr hrs hpi", 60.0),
    ("days", "day d dpi", 1440.0),
    ("weeks", "week wk wks", 10_080.0),
];

/// Each sample's time in the commonest unit, and that unit, if the values are such as "0", "30min", "2 h" and "day 3".
fn durations(track: &Track) -> Option<(Vec<f64>, &'static str)> {
    let duration = |value: &String| {
        let word = value
            .to_lowercase()
            .replace(|letter: char| !letter.is_alphabetic(), "");
        let unit = UNITS.iter().position(|(name, others, _)| {
            *name == word || others.split(' ').any(|other| other == word)
        });
        let number =
            value.trim_matches(|letter: char| letter.is_alphabetic() || " _".contains(letter));
        let number = if value.is_empty() {
            f64::NAN
        } else {
            number.parse().ok()?
        };
        (unit.is_some() || word.is_empty() && (number == 0.0 || number.is_nan()))
            .then_some((number, unit))
    };
    let all = track
        .values
        .iter()
        .map(duration)
        .collect::<Option<Vec<_>>>()?;
    let uses = |unit: &usize| all.iter().filter(|own| own.1 == Some(*unit)).count();
    let (name, _, minutes) = UNITS[(0..UNITS.len())
        .filter(|unit| uses(unit) > 0)
        .max_by_key(uses)?];
    let times = all
        .iter()
        .map(|(number, unit)| number * unit.map_or(1.0, |unit| UNITS[unit].2 / minutes));
    // D1 and H2 are as often donors and wells.
    let is_code = track.values.iter().all(|value| {
        value
            .chars()
            .filter(|letter| letter.is_alphabetic())
            .count()
            == 1
            && value.starts_with(char::is_alphabetic)
    });
    (!is_code).then(|| (times.collect(), name))
}

/// Those, or the numbers of a track that is named like a time, perhaps all with one prefix as in "T3".
fn times(track: &Track) -> Option<Vec<f64>> {
    if let Some((times, _)) = durations(track) {
        return Some(times);
    }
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
            unit: along.and_then(durations).map(|(_, unit)| unit),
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
        let mut along = self.along.clone()?;
        along.name.extend(
            self.unit
                .filter(|unit| {
                    !along
                        .name
                        .to_lowercase()
                        .contains(unit.trim_end_matches('s'))
                })
                .map(|unit| format!(" ({unit})")),
        );
        Some(Course {
            along,
            by: self.by.clone(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_are_read_in_any_units_and_under_any_name() {
        let of = |name: &str, values: &str| {
            times(&Track::new(
                name,
                values.split(',').map(String::from).collect(),
            ))
        };
        assert_eq!(
            of("group 2", "0h,24h,2h,6h"),
            Some(vec![0.0, 24.0, 2.0, 6.0])
        );
        assert_eq!(
            of("Timepoint", "0,30min,2 h,24h,1d"),
            Some(vec![0.0, 0.5, 2.0, 24.0, 24.0])
        );
        assert_eq!(of("day", "D0,D3,D10"), Some(vec![0.0, 3.0, 10.0]));
        assert_eq!(
            [of("donor", "D1,D2,D3"), of("dose", "0,5mg,10mg")],
            [None, None]
        );
    }
}
