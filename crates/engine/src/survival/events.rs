//! Whether each patient's follow-up ended in the event, however the table spells it.

use heatweave_formats::{
    Candidate, Guess, Topic, Track,
    heading::{Words, fits},
    is_number, plain_heading, quoted,
};
use heatweave_science::{require, text::some_names};
use itertools::Itertools;

use super::{Columns, Roster, columns::AS_SAVED, patients::means_missing};
use crate::{Context, Error, Result};

const EVENT: &str = "dead died death deceased dod event observed relapse relapsed recurred \
    recurrence progressed progression metastasis failure";
const DEATH: &str = "dead died death deceased dod";
const CENSORED: &str = "alive living censored censor cens noevent norelapse norecurrence \
    diseasefree ned";
const YES: &str = "true t yes y wahr vrai ja oui";
const NO: &str = "false f no n falsch faux nein non";
/// A column with more values than this is no code for how follow-up ended.
pub(super) const MOST_CODES: usize = 8;

fn one_of(value: &str, yes: &str, no: &str) -> Option<bool> {
    let plain = plain_heading(value);
    (fits(&plain, yes) || fits(&plain, no)).then(|| fits(&plain, yes))
}

/// What a value says by itself, under any heading. Also reads cBioPortal's "1:DECEASED".
pub(super) fn outcome(value: &str) -> Option<bool> {
    let (code, words) = value.split_once(':').unwrap_or(("", value));
    one_of(words, EVENT, CENSORED).or_else(|| {
        let words = Words::of(words);
        // "0:Not Recurred" and "0:Died of other causes" are as their numbers say.
        let is_plain = words.any(EVENT) != words.any(CENSORED)
            && !words.any("no not non never without with free other unrelated");
        flag(code).map(|code| if is_plain { words.any(EVENT) } else { code })
    })
}

/// Whether a heading is about a fixed moment, as os_5yr and death_30d are.
pub(super) fn is_landmark(heading: &Words) -> bool {
    heading.0.iter().tuple_windows().any(|(number, unit)| {
        number.starts_with(char::is_numeric) && fits(unit, "d day* m mo month* y yr* year*")
    })
}

/// A yes or a no, whose meaning depends on the heading.
pub(super) fn flag(value: &str) -> Option<bool> {
    match value.trim().parse::<f64>() {
        Ok(number) => (number == 0.0 || number == 1.0).then_some(number == 1.0),
        Err(_) => one_of(value, YES, NO),
    }
}

/// Whether a yes under this heading may well mean that there was no event.
pub(super) fn may_mean_censoring(column: &Track) -> bool {
    let (words, plain) = (Words::of(&column.name), plain_heading(&column.name));
    // A status of 1 is the event by custom, but a yes answers the heading: "disease free? yes".
    let is_coded = column
        .spellings()
        .all(|value| is_number(value) || means_missing(value));
    let is_neutral = (words.any("event* death died dead") || is_coded && words.any("status stat"))
        && !plain.contains("eventfree");
    let has = |parts: &[&str]| parts.iter().any(|part| plain.contains(part));
    has(&[
        "cens", "cnsr", "zens", "alive", "living", "survived", "survivor",
    ]) || words.any("no not non lost ltfu ongoing continuing remission")
        || has(&["surviv", "free"]) && !is_neutral
        || is_landmark(&words) && words.any("os dss css rfs dfs efs pfs") && !is_neutral
}

pub(super) fn usual(value: &str) -> Option<bool> {
    outcome(value).or_else(|| flag(value))
}

fn is_same(a: &str, b: &str) -> bool {
    a.to_lowercase() == b.to_lowercase()
        || a.parse::<f64>().is_ok_and(|a| b.parse() == Ok(a))
        || flag(a).is_some_and(|a| flag(b) == Some(a))
}

/// Each row's event.
pub(super) fn read(
    roster: &Roster,
    column: &Track,
    columns: &Columns,
    context: &Context,
) -> Result<Vec<Option<bool>>> {
    let codes = column
        .spellings()
        .filter(|value| !means_missing(value))
        .collect_vec();
    let is_code = |value: &str| codes.iter().any(|code| is_same(code, value));
    let stated = columns
        .event_values
        .iter()
        .flat_map(|value| match is_code(value) {
            true => vec![value.as_str()],
            false => value.split(',').map(str::trim).collect(),
        });
    let stated = stated.collect_vec();
    if stated.is_empty() {
        match doubt(roster, column, &codes)? {
            Some(doubt)
                if columns.keeps_earlier_readings
                    && codes.iter().all(|value| usual(value).is_some()) =>
            {
                let events = codes.iter().filter(|value| usual(value) == Some(true));
                let reason = Some(format!("{AS_SAVED} {doubt}"));
                let guess = Guess::decided(
                    Topic::EventValue,
                    candidates(column),
                    &events.sorted().join(","),
                    reason,
                );
                context.guess(&roster.source, guess);
            }
            Some(doubt) => {
                let question = format!("{doubt} Which value means that the event happened?");
                return Err(roster.ask(Guess::question(
                    Topic::EventValue,
                    candidates(column),
                    question,
                )));
            }
            None => {}
        }
    }
    for value in &stated {
        require!(
            is_code(value),
            "The column {} never has the value {}. It has {}.",
            column.name,
            quoted(value),
            some_names(&codes)
        );
    }
    let read = |value: &String| match &stated[..] {
        _ if value.is_empty() || means_missing(value) => None,
        [] => usual(value),
        stated => Some(stated.iter().any(|event| is_same(value, event))),
    };
    Ok(column.values.iter().map(read).collect())
}

/// Why the usual reading of a column may be wrong, if it may.
fn doubt(roster: &Roster, column: &Track, codes: &[&String]) -> Result<Option<String>> {
    let name = &column.name;
    let strange = codes.iter().find(|value| usual(value).is_none());
    // A number before the word, as in "1:Recurred", has settled that it counts.
    let events = codes
        .iter()
        .filter(|value| one_of(value, EVENT, "") == Some(true));
    let (deaths, others): (Vec<&&String>, Vec<_>) =
        events.partition(|value| Words::of(value).any(DEATH));
    let doubt = match strange {
        None if may_mean_censoring(column)
            && codes.iter().any(|value| outcome(value).is_none()) =>
        {
            format!("A column called {name} may mark the censored patients, not the events.")
        }
        None => match (deaths.first(), others.first()) {
            (Some(death), Some(other)) => format!(
                "The column {name} has both {} and {}.",
                quoted(death),
                quoted(other)
            ),
            _ => return Ok(None),
        },
        Some(_)
            if codes
                .iter()
                .all(|value| is_same(value, "1") || is_same(value, "2")) =>
        {
            format!("The column {name} is coded 1 and 2.")
        }
        Some(value) => {
            let row = column.values.iter().position(|other| other == *value);
            let doubt = format!(
                "{} is neither an event (1, TRUE, dead) nor censoring (0, FALSE, alive).",
                roster.cell(column, row.unwrap_or(0))
            );
            let is_fraction = value
                .parse::<f64>()
                .is_ok_and(|number| number.fract() != 0.0);
            if is_fraction || codes.len() > MOST_CODES {
                return Err(Error::invalid(format!(
                    "{doubt} Correct it, or choose another column. If the column has its own code, \
                     say which values mean the event, under “Event value” or with --event-value."
                )));
            }
            doubt
        }
    };
    Ok(Some(doubt))
}

fn candidates(column: &Track) -> Vec<Candidate> {
    let mut values = column.levels().0;
    values.retain(|value| !means_missing(value));
    let mut candidates = values
        .iter()
        .map(|value| Candidate::named(value))
        .collect_vec();
    // Competing causes: everything but the one code for censoring.
    let is_censoring = |value: &String| usual(value) == Some(false);
    let causes = values
        .iter()
        .filter(|value| !is_censoring(value))
        .collect_vec();
    if (2..values.len()).contains(&causes.len()) && !causes.iter().any(|value| value.contains(','))
    {
        candidates.push(Candidate::new(
            causes.iter().join(","),
            causes.iter().join(" or "),
        ));
    }
    candidates
}
