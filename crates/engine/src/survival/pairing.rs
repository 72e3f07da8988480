//! The evidence, in headings and values, that two columns are a time and its event.

use std::ops::Range;

use heatweave_formats::{
    Track,
    heading::{Words, fits},
};
use heatweave_science::summary::{Line, median};
use itertools::Itertools;

use super::{events, patients::is_numeric};

const TIME: &str = "time* day days month months mo mos week weeks year years yr yrs duration \
    follow* fu futime t tte aval";
const EVENT: &str = "event* cens* cnsr e";
const STATUS: &str = "status stat fustat outcome indicator ind flag";
const OVERALL: &str = "os overall";
const FILLER: &str = "to of in at the is last up free surv survival";
/// Not the length of a follow-up, whatever its unit.
const NOT_TIME: &str = "age birth date id";
const CALENDAR_YEARS: Range<f64> = 1900.0..2100.0;
/// The words of each kind of endpoint. Overall survival comes first, and is preferred.
const ENDPOINTS: [&str; 5] = [
    "os overall death died dead deceased vital alive living survived mortality",
    "dss css bcss specific",
    "rfs dfs dfi efs relaps* recur* disease",
    "pfs pfi ttp progress*",
    "dmfs mfs drfs metasta* distant",
];

/// The kind of endpoint that a label such as "PFS" names. Overall survival is 0.
pub(super) fn endpoint_named(label: &str) -> Option<usize> {
    let words = Words::of(label);
    // Cause-specific survival is also spelled with "disease".
    let specific = words.any(ENDPOINTS[1]).then_some(1);
    specific.or(ENDPOINTS.iter().rposition(|list| words.any(list)))
}

/// What a heading says about its column.
pub(super) struct Heading {
    words: Words,
    /// The words that say what is timed: "rfs" for both rfs_time and rfs_event.
    subject: Vec<String>,
    /// Its place in [`ENDPOINTS`].
    pub endpoint: Option<usize>,
}

impl Heading {
    pub fn of(column: &Track) -> Self {
        let unglued = |word: String| {
            let endings = [
                "time", "days", "months", "years", "event", "status", "censored", "cens",
            ];
            let at = endings
                .iter()
                .find_map(|ending| word.strip_suffix(ending).map(str::len));
            let (start, end) = word.split_at(at.unwrap_or(0));
            [start.to_owned(), end.to_owned()]
        };
        let words = Words::of(&column.name).0.into_iter().flat_map(unglued);
        let words = Words(words.filter(|word| !word.is_empty()).collect());
        let is_general = |word: &&String| {
            [TIME, EVENT, STATUS, FILLER]
                .iter()
                .any(|list| fits(word, list))
        };
        Self {
            subject: words
                .0
                .iter()
                .filter(|word| !is_general(word))
                .cloned()
                .collect(),
            endpoint: endpoint_named(&words.0.join(" ")),
            words,
        }
    }

    /// The same heading, on a column that the user has said is a time.
    pub fn timed(mut self) -> Self {
        self.words.0.push("time".to_owned());
        self
    }

    /// Whether it says that this is overall survival, and nothing else.
    pub fn is_overall(&self) -> bool {
        self.endpoint == Some(0) && self.words.any(OVERALL)
    }

    pub fn has_unit(&self) -> bool {
        self.words.any(TIME)
    }

    pub fn names_time(&self) -> bool {
        let is_bare = self.endpoint.is_some() && self.subject.len() == 1
            || self.words.all("surv survival overall");
        self.has_unit() || is_bare
    }
}

pub(super) fn could_be_time(column: &Track) -> bool {
    let numbers = || {
        column
            .values
            .iter()
            .filter_map(|value| value.parse::<f64>().ok())
    };
    is_numeric(column)
        && median(numbers()) >= 0.0
        && !numbers().all(|number| CALENDAR_YEARS.contains(&number))
        && column
            .spellings()
            .any(|value| events::flag(value).is_none())
        && !Words::of(&column.name).any(NOT_TIME)
}

pub(super) fn could_be_event(column: &Track) -> bool {
    let is_code = |value: &String| {
        !value
            .parse::<f64>()
            .is_ok_and(|number| number.fract() != 0.0)
    };
    (1..=events::MOST_CODES).contains(&column.spellings().take(events::MOST_CODES + 1).count())
        && column.spellings().all(is_code)
}

/// Whether each value is an event or its absence. In a study of lifespans, all are events.
pub(super) fn is_readable(column: &Track) -> bool {
    let reads = |value: &String| events::usual(value).is_some();
    column.spellings().all(reads)
}

pub(super) fn is_flag(column: &Track) -> bool {
    is_readable(column) && column.spellings().nth(1).is_some()
}

/// How well two columns go together; the greatest is best, and the fields count in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Merit {
    /// Nothing but the shared word suggests an endpoint: smoking_years and smoking_status.
    pub is_endpoint: bool,
    /// os_5yr describes one moment, not the end of follow-up.
    is_lasting: bool,
    /// OS_months takes a plain "status" before another endpoint's own pair is tried.
    is_named_overall: bool,
    /// 2 for headings of one endpoint, 1 where one of them is general, and 0 for other times.
    pub agreement: u8,
    pub is_overall: bool,
    is_readable: bool,
    has_same_subject: bool,
    /// days_to_death comes before days_to_last_follow_up.
    is_time_specific: bool,
    /// The event's heading is more than a "status".
    is_explicit: bool,
}

/// None where nothing says that these are a time and its event.
pub(super) fn merit(time: &Heading, event: &Heading, values: &Track) -> Option<Merit> {
    let speaks = values
        .spellings()
        .any(|value| events::outcome(value).is_some());
    let says_death = values
        .spellings()
        .map(|value| Words::of(value))
        // "OS" among the values names an endpoint, not an outcome.
        .any(|words| words.any(ENDPOINTS[0]) && !words.any(OVERALL));
    let endpoint = event.endpoint.or(says_death.then_some(0));
    let is_explicit = endpoint.is_some() || event.words.any(EVENT) && event.subject.len() < 2;
    let is_general = |heading: &Heading| heading.subject.is_empty();
    let is_status =
        is_general(event) && (event.words.any(STATUS) || event.words.any("surv survival"));
    let has_same_subject = !is_general(time) && time.subject == event.subject;
    // A time of survival or of follow-up runs until death.
    let timed = time
        .endpoint
        .or((is_general(time) && endpoint == Some(0)).then_some(0));
    let agreement = match (timed, endpoint) {
        _ if has_same_subject => 2,
        (Some(a), Some(b)) => (a == b).then_some(2)?,
        (Some(_), None) => is_general(event).then_some(1)?,
        (None, _) if is_general(time) => 1 + u8::from(is_general(event)),
        (None, _) => 0,
    };
    let is_endpoint = is_explicit || is_status || speaks && says_death;
    let is_coded = is_readable(values)
        || speaks
        || event.words.any(STATUS)
        || event.words.any(EVENT)
        || values.spellings().count() == 2;
    (time.names_time() && is_coded && (is_endpoint || has_same_subject)).then_some(Merit {
        is_endpoint,
        is_lasting: !events::is_landmark(&event.words),
        is_named_overall: time.is_overall(),
        agreement,
        is_overall: timed.or(endpoint).is_none_or(|endpoint| endpoint == 0),
        is_readable: is_flag(values) && (speaks || !events::may_mean_censoring(values)),
        is_time_specific: time.endpoint.is_some(),
        has_same_subject,
        is_explicit: is_explicit || time.endpoint.is_some() && is_status,
    })
}

/// Whether two columns would give the same curves: days and months, or 0/1 and alive/dead.
pub(super) fn are_equivalent(a: &Track, b: &Track) -> bool {
    let pairs = a
        .values
        .iter()
        .zip(&b.values)
        .filter(|(a, b)| !a.is_empty() && !b.is_empty());
    let is_same = a.values == b.values;
    if let Some((a, b)) = a.numbers().zip(b.numbers()) {
        let line = Line::through(a.into_iter().zip(b));
        // Two that share no row complete one another.
        return is_same || line.x.count == 0 || line.correlation.abs() > 0.999;
    }
    let pairs = pairs.unique().collect_vec();
    pairs.iter().map(|pair| pair.0).all_unique() && pairs.iter().map(|pair| pair.1).all_unique()
}
