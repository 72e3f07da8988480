//! Filtering genes by an annotation.

use heatweave_formats::{Axis, Decimal, folded, parse_number, quoted};
use heatweave_science::{require, text::some_names};
use itertools::Itertools;

use crate::{Error, Result};

type Comparison = fn(&f64, &f64) -> bool;

const LIMITS: [(&str, Comparison); 6] = [
    ("<=", f64::le),
    ("≤", f64::le),
    (">=", f64::ge),
    ("≥", f64::ge),
    ("<", f64::lt),
    (">", f64::gt),
];

/// Every gene, until a condition is given.
pub(super) fn matching(genes: &Axis, name: &str, condition: &str) -> Result<Vec<usize>> {
    let condition = condition.trim();
    if condition.is_empty() {
        return Ok((0..genes.names.len()).collect());
    }
    let track = genes.track(name).ok_or_else(|| {
        let known = genes.tracks.iter().map(|track| &track.name).join(", ");
        let others = if known.is_empty() {
            ""
        } else {
            ", or choose from "
        };
        Error::invalid(format!(
            "The genes have no annotation {}. Join a table that has it{others}{known}.",
            quoted(name)
        ))
    })?;
    let number = |text: &str| {
        parse_number(&text.trim().replace(',', "."), Decimal::Point)
            .filter(|number| !number.is_nan())
    };
    let limit = LIMITS
        .iter()
        .find_map(|(sign, holds)| Some((holds, number(condition.strip_prefix(sign)?)?)));
    let kept = if let Some((holds, limit)) = limit {
        let values = track.numbers().ok_or_else(|| {
            Error::invalid(format!(
                "{} holds words, which have no limit. Name the values to keep.",
                track.name
            ))
        })?;
        values
            .iter()
            .positions(|value| holds(value, &limit))
            .collect_vec()
    } else {
        let (listed, keeps) = condition
            .strip_prefix("!=")
            .map_or((condition.trim_start_matches('='), true), |rest| {
                (rest, false)
            });
        let meaning = |text: &str| {
            text.trim()
                .parse::<f64>()
                .map_or_else(|_| folded(text.trim()), |number| number.to_string())
        };
        let wanted = listed.split(';').chain([listed]).map(meaning).collect_vec();
        track
            .values
            .iter()
            .positions(|value| wanted.contains(&meaning(value)) == keeps)
            .collect()
    };
    require!(
        !kept.is_empty(),
        "No gene's {} is {}. It has values such as {}.",
        track.name,
        quoted(condition),
        some_names(track.spellings().take(5))
    );
    Ok(kept)
}
