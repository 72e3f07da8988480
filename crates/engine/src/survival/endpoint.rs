//! Which columns are the time and the event. They are chosen as a pair, since a table often has
//! several endpoints, and other columns called "status" or "years".

use std::{cmp::Reverse, ops::Range};

use heatweave_formats::{Candidate, Guess, Topic, Track};
use heatweave_science::summary::{Line, median};
use itertools::Itertools;

use super::{Columns, NONE, Roster, events, patients::is_numeric};
use crate::heading::{Words, listed};

const TIME: &str = "time* day days month months mo mos week weeks year years yr yrs duration \
    follow* fu futime t tte";
const EVENT: &str = "event* cens* cnsr e";
const STATUS: &str = "status stat fustat outcome indicator ind flag";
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

/// What a heading says about its column.
struct Heading {
    words: Words,
    /// The words that say what is timed: "rfs" for both rfs_time and rfs_event.
    subject: Vec<String>,
    /// Its place in [`ENDPOINTS`].
    endpoint: Option<usize>,
}

impl Heading {
    fn of(column: &Track) -> Self {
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
                .any(|list| listed(word, list))
        };
        let named = ENDPOINTS.iter().rposition(|list| words.any(list));
        // Cause-specific survival is also spelled with "disease".
        let named = words.any(ENDPOINTS[1]).then_some(1).or(named);
        Self {
            subject: words
                .0
                .iter()
                .filter(|word| !is_general(word))
                .cloned()
                .collect(),
            endpoint: named,
            words,
        }
    }

    fn names_time(&self) -> bool {
        let is_bare = self.endpoint.is_some() && self.subject.len() == 1
            || self.words.all("surv survival overall");
        self.words.any(TIME) || is_bare
    }
}

fn could_be_time(column: &Track) -> bool {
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

fn could_be_event(column: &Track) -> bool {
    let is_code = |value: &String| {
        !value
            .parse::<f64>()
            .is_ok_and(|number| number.fract() != 0.0)
    };
    (1..=events::MOST_CODES).contains(&column.spellings().take(events::MOST_CODES + 1).count())
        && column.spellings().all(is_code)
}

fn is_flag(column: &Track) -> bool {
    let reads = |value: &String| events::outcome(value).or(events::flag(value)).is_some();
    column.spellings().all(reads) && column.spellings().nth(1).is_some()
}

/// How well two columns go together; the greatest is best, and the fields count in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Merit {
    /// Nothing but the shared word suggests an endpoint: smoking_years and smoking_status.
    is_endpoint: bool,
    /// 2 for headings of one endpoint, 1 where one of them is general, and 0 for other times.
    agreement: u8,
    is_overall: bool,
    is_readable: bool,
    has_same_subject: bool,
    /// days_to_death comes before days_to_last_follow_up.
    is_time_specific: bool,
    /// The event's heading is more than a "status".
    is_explicit: bool,
}

/// None where nothing says that these are a time and its event.
fn merit(time: &Heading, event: &Heading, values: &Track) -> Option<Merit> {
    let speaks = values
        .spellings()
        .any(|value| events::outcome(value).is_some());
    let says_death = values
        .spellings()
        .any(|value| Words::of(value).any(ENDPOINTS[0]));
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
    let is_coded = is_flag(values)
        || speaks
        || event.words.any(STATUS)
        || event.words.any(EVENT)
        || values.spellings().count() == 2;
    (time.names_time() && is_coded && (is_endpoint || has_same_subject)).then_some(Merit {
        is_endpoint,
        agreement,
        is_overall: timed.or(endpoint).is_none_or(|endpoint| endpoint == 0),
        is_readable: is_flag(values) && (speaks || !events::may_mean_censoring(&values.name)),
        is_time_specific: time.endpoint.is_some(),
        has_same_subject,
        is_explicit: is_explicit || time.endpoint.is_some() && is_status,
    })
}

/// Whether two columns would give the same curves: days and months, or 0/1 and alive/dead.
fn are_equivalent(a: &Track, b: &Track) -> bool {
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

/// The columns of an endpoint, as far as they are known.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Endpoint {
    /// Empty where `guesses` has a question.
    pub time: String,
    pub event: String,
    pub follow_up: Option<String>,
    /// One for each column that the user did not state.
    pub guesses: Vec<Guess>,
}

impl Roster {
    /// The plausible pairs of a time and an event, the best first.
    fn pairs<'a>(
        &'a self,
        time: Option<&'a Track>,
        event: Option<&'a Track>,
    ) -> Vec<(Merit, [&'a Track; 2])> {
        let options = |stated: Option<&'a Track>, suits: fn(&Track) -> bool| {
            let all = self
                .table
                .columns
                .iter()
                .filter(|column| stated.is_none() && suits(column));
            all.chain(stated)
                .map(|column| (column, Heading::of(column)))
                .collect_vec()
        };
        let (mut times, events) = (options(time, could_be_time), options(event, could_be_event));
        if time.is_some() {
            times[0].1.words.0.push("time".to_owned());
        }
        times.retain(|(_, heading)| heading.names_time());
        let pairs = times
            .iter()
            .cartesian_product(&events)
            .filter(|(time, event)| time.0.name != event.0.name);
        // A column such as "relapse" is an event, not the time of another.
        let pairs = pairs
            .filter(|((column, heading), _)| heading.words.any(TIME) || !could_be_event(column));
        let pairs = pairs.filter_map(|(time, event)| {
            Some((merit(&time.1, &event.1, event.0)?, [time.0, event.0]))
        });
        pairs.sorted_by_key(|pair| Reverse(pair.0)).collect()
    }

    /// Whether this looks like a table of patients, as a matrix of expression does not.
    pub fn is_clinical(&self) -> bool {
        let columns = &self.table.columns;
        let numbers = columns
            .iter()
            .filter(|column| could_be_time(column))
            .count();
        !self.pairs(None, None).is_empty()
            || columns.iter().any(is_flag) && (1..=columns.len() / 2).contains(&numbers)
    }

    /// Whether the headings say that this time and this event are of different endpoints.
    pub fn are_mismatched(&self, time: &str, event: &str) -> bool {
        let (Ok(time), Ok(event)) = (self.column(time), self.column(event)) else {
            return false;
        };
        let own = merit(&Heading::of(time), &Heading::of(event), event)
            .map_or(0, |merit| merit.agreement);
        let has_partner = |pairs: Vec<(Merit, _)>| {
            pairs
                .iter()
                .any(|pair| pair.0.is_endpoint && pair.0.agreement == 2)
        };
        own < 2
            && has_partner(self.pairs(Some(time), None))
            && has_partner(self.pairs(None, Some(event)))
    }

    /// Completes what the user has stated. A stated column that the table lacks is not looked for.
    pub fn endpoint(&self, stated: &Columns) -> Endpoint {
        let given = [&stated.time, &stated.event]
            .map(|name| self.column(name).ok().filter(|_| !name.is_empty()));
        let pairs = self.pairs(given[0], given[1]);
        let (mut chosen, mut guesses) = (given, Vec::new());
        for (role, topic) in [Topic::Time, Topic::Event].into_iter().enumerate() {
            if given[role].is_none() {
                let guess = self.guess_column(role, topic, &pairs, given[1 - role]);
                chosen[role] = guess
                    .chosen()
                    .and_then(|chosen| self.column(&chosen.value).ok());
                guesses.push(guess);
            }
        }
        let mut follow_up = stated.follow_up.clone();
        if let ([Some(time), Some(event)], None) = (chosen, &follow_up)
            && let Some(guess) = self.guess_follow_up(time, event)
        {
            follow_up = guess.chosen().map(|chosen| chosen.value.clone());
            guesses.push(guess);
        }
        let [time, event] =
            chosen.map(|column| column.map(|column| column.name.clone()).unwrap_or_default());
        Endpoint {
            time,
            event,
            follow_up,
            guesses,
        }
    }

    fn guess_column(
        &self,
        role: usize,
        topic: Topic,
        pairs: &[(Merit, [&Track; 2])],
        other: Option<&Track>,
    ) -> Guess {
        let named = |columns: Vec<&Track>| {
            let names = columns.into_iter().map(|column| &column.name).unique();
            names.map(|name| Candidate::named(name)).collect_vec()
        };
        let what = [
            "the time to the event, or to the end of follow-up",
            "whether the event happened",
        ][role];
        let question = format!("Which column gives {what}?");
        let Some(&(best, pair)) = pairs
            .first()
            .filter(|pair| pair.0.is_endpoint || other.is_some() || self.table.lines.len() > 1)
        else {
            let suits = [could_be_time, could_be_event][role];
            let columns = self
                .table
                .columns
                .iter()
                .filter(|column| other.is_none_or(|other| other.name != column.name));
            let likely = columns.clone().filter(|column| suits(column)).collect_vec();
            let timed = likely
                .iter()
                .filter(|column| likely.len() == 1 || Heading::of(column).names_time());
            // A dataset's tracks need not be clinical at all, and no yes or no need be an event.
            let is_expected = role == 0 && (other.is_some() || !self.table.lines.is_empty());
            return match timed.exactly_one().ok().copied() {
                Some(only) if is_expected => {
                    let reason = "No other column looks like a time.".to_owned();
                    Guess::decided(topic, named(likely), &only.name, Some(reason))
                }
                _ if likely.is_empty() => {
                    Guess::question(topic, named(columns.collect()), question)
                }
                _ => Guess::question(topic, named(likely), question),
            };
        };
        let tied = pairs
            .iter()
            .filter(|other| other.0 == best && other.1[1 - role].name == pair[1 - role].name);
        let tied = tied.map(|other| other.1[role]).collect_vec();
        if !tied.iter().all(|other| are_equivalent(other, pair[role])) {
            return Guess::question(topic, named(tied), question);
        }
        let partner = &pair[1 - role].name;
        let has_others = pairs
            .iter()
            .any(|other| other.0.is_endpoint && !other.0.is_overall && other.0.agreement == 2);
        let reason = match has_others && role == 0 {
            true if best.is_overall => {
                format!("It goes with {partner}: overall survival, one of several endpoints.")
            }
            _ => format!("It goes with {partner}."),
        };
        let all = named(pairs.iter().map(|other| other.1[role]).collect());
        Guess::decided(topic, all, &pair[role].name, Some(reason))
    }

    /// A second column of times, where the first is empty for most patients of one outcome.
    fn guess_follow_up(&self, time: &Track, event: &Track) -> Option<Guess> {
        let (levels, labels) = could_be_event(event).then(|| event.levels())?;
        let gaps = (0..levels.len() as u32).filter_map(|level| {
            let rows = labels
                .iter()
                .positions(|&label| label == Some(level))
                .collect_vec();
            let gaps = rows
                .iter()
                .copied()
                .filter(|&row| time.values[row].is_empty())
                .collect_vec();
            (10 * gaps.len() >= 8 * rows.len()).then_some((level, gaps))
        });
        let (level, gaps) = gaps.max_by_key(|(_, gaps)| gaps.len())?;
        let fills = |column: &Track| {
            2 * gaps
                .iter()
                .filter(|&&row| !column.values[row].is_empty())
                .count()
                > gaps.len()
        };
        let is_last_seen =
            |column: &Track| Words::of(&column.name).any("follow* fu contact alive seen");
        let columns = self
            .table
            .columns
            .iter()
            .filter(|column| fills(column) && could_be_time(column));
        let columns =
            columns.filter(|column| is_last_seen(column) || Heading::of(column).names_time());
        let columns = columns
            .sorted_by_key(|column| {
                (
                    !is_last_seen(column),
                    Heading::of(column).endpoint.is_none(),
                )
            })
            .collect_vec();
        let first = *columns.first()?;
        let candidates = columns
            .iter()
            .map(|column| Candidate::named(&column.name))
            .chain([Candidate::named(NONE)]);
        let reason = format!(
            "{} is empty where {} is {}.",
            time.name, event.name, levels[level as usize]
        );
        Some(
            match is_last_seen(first) || is_last_seen(time) && Heading::of(first).endpoint.is_some()
            {
                true => Guess::decided(Topic::FollowUp, candidates, &first.name, Some(reason)),
                false => Guess::question(
                    Topic::FollowUp,
                    candidates,
                    format!("{reason} Which column has those patients' times?"),
                ),
            },
        )
    }
}
