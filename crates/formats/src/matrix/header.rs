//! Which row names the columns.

use heatweave_science::summary::median;
use itertools::Itertools;

use super::rows::{
    ROWS_TO_TELL, is_fraction, is_text_row, is_whole, names_no_gene, numeric_columns, other_rows,
};
use crate::{
    Candidate, Decimal, Guess, Names, Record, Result, Topic, heads_names, is_number, is_word,
    number::Tally,
    parse_number, quoted,
    vocabulary::{describes_genes, names_summary},
};

/// The header's place among the rows, if there is one, and the guess where that was in doubt.
pub(super) fn find(rows: &[&Record], stated: Names) -> Result<(Option<usize>, Option<Guess>)> {
    let Some((first, body)) = rows.split_first() else {
        return Ok((None, None));
    };
    let width = rows.iter().map(|row| row.len()).max().unwrap_or(0);
    let numeric = numeric_columns(body, width);
    let plain =
        of_words(rows, &numeric).or_else(|| is_plainly_header(first, body, &numeric).then_some(0));
    let series = plain.is_none().then(|| of_numbers(first, body)).flatten();
    let candidates = [("yes", "Names of the samples"), ("no", "A gene's values")];
    let candidates = candidates.map(|(value, label)| Candidate::new(value, label));
    let guess = |value, reason| {
        series
            .is_some()
            .then(|| Guess::decided(Topic::Header, candidates.clone(), value, reason))
    };
    Ok(match (stated, series) {
        (Names::Yes, _) => (plain.or(Some(0)), guess("yes", None)),
        (Names::No, _) => (None, guess("no", None)),
        (Names::Auto, None) => (plain, None),
        (Names::Auto, Some(true)) => {
            let reason = format!(
                "The numbers on line {} look like times or doses.",
                first.line
            );
            (Some(0), guess("yes", Some(reason)))
        }
        (Names::Auto, Some(false)) => {
            let question = format!(
                "Line {} starts with {} and goes on with numbers. What are they?",
                first.line,
                quoted(first.get(0))
            );
            return Err(Guess::question(Topic::Header, candidates, question).into());
        }
    })
}

/// Of several rows of words, the header is the one that calls itself so, or tells columns apart.
fn of_words(rows: &[&Record], numeric: &[usize]) -> Option<usize> {
    let text_rows = rows
        .iter()
        .take_while(|row| is_text_row(row, numeric))
        .count();
    let cells = |row: usize| numeric.iter().map(move |&column| rows[row].get(column));
    let is_distinct = |&row: &usize| cells(row).all_unique();
    let is_headed = |&row: &usize| heads_names(rows[row].get(0));
    let candidates =
        || (0..rows.len().min(text_rows + 1)).filter(|row| *row < text_rows || is_headed(row));
    let is_corner = |row: &usize| is_headed(row) || *row == 0 && rows[0].get(0).is_empty();
    (text_rows > 0).then(|| {
        (candidates().filter(is_distinct).find(is_corner))
            .or_else(|| {
                candidates().find(|row| is_headed(row) && !is_second_header(rows, *row, numeric))
            })
            .or_else(|| candidates().find(is_distinct))
            .unwrap_or(0)
    })
}

/// Whether a row only says what each column measures, under one that names the samples.
fn is_second_header(rows: &[&Record], row: usize, numeric: &[usize]) -> bool {
    let cells = || numeric.iter().map(|&column| rows[row].get(column));
    let names_quantity = |cell| super::quantity::Quantity::alone_in(cell).is_some();
    cells().all_equal() || row > 0 && cells().any(names_quantity)
}

fn is_plainly_header(first: &Record, body: &[&Record], numeric: &[usize]) -> bool {
    let Tally { numbers, words } = match body {
        [] => Tally::of(first.iter().skip(1)),
        _ => Tally::of(numeric.iter().map(|&column| first.get(column))),
    };
    let has_names = body.iter().any(|row| !row.get(0).is_empty());
    let is_labelled = heads_names(first.get(0))
        || numeric
            .iter()
            .any(|&column| describes_genes(first.get(column)))
        || first.get(0).is_empty() && has_names;
    let is_short = (is_number(first.get(0)) || !first.has_numbers())
        && body
            .iter()
            .all(|row| row.len() == first.len() + 1 && is_word(row.get(0)));
    let has_no_values = !first.has_numbers() && first.iter().skip(1).any(is_word);
    words > numbers || has_no_values || is_labelled || is_short && !body.is_empty()
}

/// For a first row of numbers: whether they surely name the samples, or only may. None if nothing
/// sets them apart from a gene's values.
fn of_numbers(first: &Record, body: &[&Record]) -> Option<bool> {
    let cells = |row: &Record| {
        row.iter()
            .take(row.extent())
            .skip(1)
            .map(str::to_owned)
            .collect_vec()
    };
    let own = cells(first);
    if own.len() < 2 || names_summary(first.get(0)) || !own.iter().all(|cell| is_number(cell)) {
        return None;
    }
    let are_ids = own.iter().all(|cell| is_whole(cell)) && own.iter().all_unique();
    if are_ids
        && own
            .iter()
            .any(|cell| cell.len() > 1 && cell.starts_with('0'))
    {
        return Some(true);
    }
    if body.len() < ROWS_TO_TELL {
        return None;
    }
    let others = other_rows(body);
    let rises = |cells: &[String]| {
        let numbers = cells
            .iter()
            .filter_map(|cell| parse_number(cell, Decimal::Auto));
        cells.len() > 3 && numbers.is_sorted() && !cells.iter().all_equal()
    };
    let digits = |cells: &[String]| {
        median(
            cells
                .iter()
                .map(|cell| cell.trim_matches(['0', '.', ',', '-']).len() as f64),
        )
    };
    let is_ordered =
        rises(&own) && 4 * others.iter().filter(|row| rises(&cells(row))).count() < others.len();
    let is_round = digits(&own) + 1.0 < median(others.iter().map(|row| digits(&cells(row))));
    let is_whole_among_fractions = are_ids && body.iter().all(|row| row.iter().any(is_fraction));
    let is_named = names_no_gene(first.get(0), body);
    if is_whole_among_fractions && !first.get(0).contains(char::is_numeric)
        || is_named && (is_ordered || is_round)
    {
        Some(true)
    } else {
        let is_of_the_genes = crate::label::are_of_a_series(first.get(0), body[0].get(0));
        (is_named
            || is_ordered
                && is_round
                && own[0] == "0"
                && own.iter().all_unique()
                && !is_of_the_genes)
            .then_some(false)
    }
}
