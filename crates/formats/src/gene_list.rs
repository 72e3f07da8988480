//! A list of genes, as people paste it.

use std::io::Read;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::{
    Error, ReadOptions, Record, Result, Separator, Sheet, heads_names, is_missing_text, is_number,
    is_word, limits,
};

pub(crate) fn rows(sheet: Sheet) -> impl Iterator<Item = Result<Record>> {
    let mut cells = 0;
    let counted = move |row: Result<Record>| {
        cells += row.as_ref().map_or(0, |row| row.len() + 2);
        if cells > limits::TEXT_CELLS {
            Err(Error::too_many(limits::TEXT_CELLS, "cells of text"))
        } else {
            row
        }
    };
    sheet.map(counted)
}

/// Whether some words are one name, as "HLA class I" is, and not several genes. Less will do where
/// the other lines have one name each.
fn is_phrase(text: &str, is_one_a_line: bool) -> bool {
    let words = text.split_whitespace().collect_vec();
    let is_plain = |word: &&str| word.len() > 2 && word.chars().all(char::is_lowercase);
    let has_lower = |word: &&str| word.contains(char::is_lowercase);
    let is_mixed = match is_one_a_line {
        true => words.iter().any(is_plain) || !words.iter().map(has_lower).all_equal(),
        false => words.iter().any(is_plain) && text.contains(char::is_uppercase),
    };
    let ends_in_numeral = words.len() <= 4
        && words.first().is_some_and(|first| first.len() > 1)
        && matches!(words.last(), Some(&("I" | "II" | "III" | "IV")));
    (2..=6).contains(&words.len())
        && !words.contains(&"and")
        && !text.contains(['"', '\t'])
        && (is_mixed || ends_in_numeral)
}

/// Some words that stand together, and may be one name or several.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Entry {
    text: String,
    /// Going by the list alone.
    seems_whole: bool,
}

/// A list as it was typed. Only the names that are known can tell "Cyclin D1" from "BRCA1 p53".
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GeneList {
    entries: Vec<Entry>,
    /// Each cell of a table's column is one name.
    is_column: bool,
}

/// Lists are also pasted from R and Python: c("A", "B") and ['A', 'B'].
fn unquoted(name: &str) -> &str {
    let name = name.trim_start_matches("c(\"").trim_end_matches("\")");
    let name = name.trim_matches(['"', '[', ']']);
    let inner = name
        .strip_prefix('\'')
        .and_then(|rest| rest.strip_suffix('\''));
    inner.unwrap_or(name)
}

impl GeneList {
    /// Reads a name a line, or names with commas, semicolons or spaces between them, or the column
    /// of names in a table. A heading such as "gene" is left out. The list may be empty.
    pub fn read(input: impl Read) -> Result<Self> {
        read_entries(input)
    }

    /// Each name once. Words stay together if they are known so, and part if half are known alone.
    pub fn names(&self, is_known: impl Fn(&str) -> bool) -> Vec<String> {
        let names = self.entries.iter().flat_map(|Entry { text, seems_whole }| {
            let words = || text.split_whitespace().map(unquoted);
            let are_known = || 2 * words().filter(|word| is_known(word)).count() >= words().count();
            let is_whole = self.is_column
                || words().count() == 1
                || is_known(unquoted(text))
                || *seems_whole && !are_known();
            text.split(move |sign: char| !is_whole && sign.is_whitespace())
        });
        let names = names.map(unquoted).filter(|name| !is_missing_text(name));
        names.unique().map(str::to_owned).collect()
    }
}

fn read_entries(input: impl Read) -> Result<GeneList> {
    let mut sheet = Sheet::open(input, &ReadOptions::default())?;
    sheet.skip_comments()?;
    let is_spaced = sheet.separator() == Separator::Space;
    let rows: Vec<_> = rows(sheet).try_collect()?;
    let is_named =
        |row: &Record| is_phrase(row.typed(), true) && !rows.iter().any(Record::has_numbers);
    let heading = |row: &Record| {
        let is_heading = heads_names(row.typed()) || heads_names(row.get(0));
        if is_heading {
            Some(0)
        } else {
            row.iter()
                .position(heads_names)
                .filter(|_| !is_spaced || rows.len() > 1 && !is_named(row))
        }
    };
    // Titles may stand above a heading.
    let header = rows
        .iter()
        .take(5)
        .enumerate()
        .find_map(|(at, row)| Some((at, heading(row)?)));
    let body = &rows[header.map_or(0, |(at, _)| at + 1)..];
    let is_scored = |row: &Record| {
        is_word(row.get(0)) && row.iter().skip(1).any(is_number)
            || row
                .iter()
                .skip(1)
                .any(|cell| cell.contains('.') && is_number(cell))
    };
    let column = match header {
        Some((at, _)) if body.is_empty() && rows[at].extent() > 1 => None,
        Some((at, column)) if rows[at].extent() > 1 && !heads_names(rows[at].typed()) => {
            Some(column)
        }
        _ => (body.len() > 1 && 2 * body.iter().filter(|row| is_scored(row)).count() >= body.len())
            .then_some(0),
    };
    let cells: Vec<&str> = match column {
        Some(column) => {
            let unknown_header = header.is_none() && !body[0].has_numbers();
            body.iter()
                .skip(usize::from(unknown_header))
                .map(|row| row.get(column))
                .collect()
        }
        None if body.is_empty() => rows
            .iter()
            .flat_map(Record::iter)
            .filter(|cell| !heads_names(cell))
            .collect(),
        None if is_spaced => body.iter().map(Record::typed).collect(),
        None => body.iter().flat_map(Record::iter).collect(),
    };
    let is_gap = |sign: char| column.is_none() && matches!(sign, ',' | ';');
    let cells = cells
        .into_iter()
        .flat_map(|cell| cell.split(is_gap))
        .map(str::trim)
        .collect_vec();
    let is_one_name = |cell: &&&str| !cell.contains(' ') || is_phrase(cell, false);
    let is_one_a_line =
        cells.len() > 2 && 2 * cells.iter().filter(is_one_name).count() >= cells.len();
    let entry = |cell: &str| Entry {
        text: cell.to_owned(),
        seems_whole: is_phrase(cell, is_one_a_line),
    };
    Ok(GeneList {
        entries: cells.into_iter().map(entry).collect(),
        is_column: column.is_some(),
    })
}
