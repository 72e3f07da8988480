//! Tables that are kept as text: clinical data, sample sheets, probe annotations and CLS classes.

use std::io::Read;

use heatweave_science::require;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::{
    Decimal, Error, ReadOptions, Record, Result, Separator, Sheet, Track, cls, heads_names,
    is_number, is_word, limits, number::Tally, plain_heading, quoted, vocabulary::names_summary,
};

/// Columns of text, equally long. Missing values are empty, and numbers have a decimal point.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Table {
    pub columns: Vec<Track>,
    /// The line that each row came from, for messages.
    pub lines: Vec<usize>,
    /// Whether the rows stand for a dataset's samples in order, without naming them, as in CLS.
    pub is_positional: bool,
    pub notices: Vec<String>,
}

impl Table {
    /// The position of the column of this name, in any case and with any punctuation.
    pub fn position(&self, name: &str) -> Option<usize> {
        let names = || self.columns.iter().map(|column| &column.name);
        let plain = plain_heading(name);
        names()
            .position(|other| other == name)
            .or_else(|| names().position(|other| plain_heading(other) == plain))
    }

    /// As [`position`](Self::position), or an error that lists the columns.
    pub fn column(&self, name: &str) -> Result<&Track> {
        self.position(name)
            .map(|position| &self.columns[position])
            .ok_or_else(|| {
                let names = self
                    .columns
                    .iter()
                    .take(50)
                    .map(|column| &column.name)
                    .join(", ");
                Error::Invalid(format!(
                    "The table has no column {}. Its columns are {names}.",
                    quoted(name)
                ))
            })
    }
}

pub(crate) fn heading_or_number(heading: &str, column: usize) -> String {
    match heading {
        "" => format!("column {}", column + 1),
        heading => heading.to_owned(),
    }
}

/// Reads any table, with or without a column of names. A column with no heading is "column 3".
pub fn read_table(input: impl Read, options: &ReadOptions) -> Result<Table> {
    let mut sheet = Sheet::open(input, options)?;
    if let Some(classes) = cls::read(&sheet) {
        return classes;
    }
    sheet.skip_titles()?;
    let header = sheet.take_header(options.header, starts_with_header);
    require!(
        !sheet.head().is_empty(),
        "The table has no rows. Check that all of it was copied."
    );
    let headings = sheet.headings(header.as_ref());
    let width = headings
        .iter()
        .rposition(|heading| !heading.is_empty())
        .map_or(headings.len(), |last| last + 1);
    let mut table = Table {
        columns: headings
            .into_iter()
            .map(|name| Track::new(name, Vec::new()))
            .collect(),
        ..Table::default()
    };
    if header.is_some()
        && starts_with_units(&sheet)
        && let Some(units) = sheet.remove(0)
    {
        sheet
            .notices
            .push(format!("Set aside line {}, which holds units.", units.line));
    }
    // People leave off the empty cells of a last column of remarks, but not those of numbers.
    let rows = sheet.head().iter().collect_vec();
    let tallies = Tally::of_columns(&rows, width);
    let least = tallies
        .iter()
        .rposition(|tally| tally.numbers > tally.words)
        .map_or(0, |last| last + 1);
    let mut row = Record::default();
    while sheet.read(&mut row)? {
        if row.extent() > table.columns.len() || row.len() < least && !sheet.is_workbook() {
            return Err(row.ragged(width));
        }
        if (table.lines.len() + 1).saturating_mul(table.columns.len()) > limits::TEXT_CELLS {
            return Err(Error::too_many(limits::TEXT_CELLS, "cells of text"));
        }
        table.lines.push(row.line);
        for (position, column) in table.columns.iter_mut().enumerate() {
            column.values.push(row.get(position).to_owned());
        }
    }
    table.notices = std::mem::take(&mut sheet.notices);
    table.drop_total();
    table.tidy(&sheet)?;
    Ok(table)
}

/// Each cell of the first row, with a tally of the cells below it.
fn above_columns<'a>(sheet: &'a Sheet) -> Vec<(&'a str, Tally)> {
    let rows = sheet.head().iter().collect_vec();
    let Some((first, body)) = rows.split_first() else {
        return Vec::new();
    };
    first
        .iter()
        .zip(Tally::of_columns(body, first.len()))
        .collect()
}

/// True unless the first row has numbers wherever the others do.
fn starts_with_header(sheet: &Sheet) -> bool {
    let cells = above_columns(sheet);
    let numeric = cells
        .iter()
        .filter(|(_, below)| below.numbers > below.words);
    let Tally { numbers, words } = Tally::of(numeric.map(|(cell, _)| *cell));
    let is_corner = |(cell, _): &(&str, _)| heads_names(cell) || cell.is_empty();
    cells.first().is_some_and(is_corner) || numbers == 0 || words > 0
}

/// A row with no number that has only words such as "(days)", or dashes, above columns of numbers.
fn starts_with_units(sheet: &Sheet) -> bool {
    let cells = above_columns(sheet);
    let is_unit = |&(cell, below): &(&str, Tally)| {
        below.numbers > 0 && below.words == 0 && (cell == "-" || is_word(cell))
    };
    let is_data =
        |&(cell, below): &(&str, Tally)| is_number(cell) || below.words > 0 && is_word(cell);
    cells.len() > 1 && cells.iter().any(is_unit) && !cells.iter().any(is_data)
}

impl Table {
    fn drop_total(&mut self) {
        if let Some((name, others)) = self.columns[0].values.split_last()
            && names_summary(name)
            && !others.contains(name)
        {
            self.notices
                .push(format!("Set aside the last row, {}.", quoted(name)));
            self.lines.pop();
            self.columns
                .iter_mut()
                .for_each(|column| drop(column.values.pop()));
        }
    }

    fn tidy(&mut self, sheet: &Sheet) -> Result<()> {
        let mut evidence = sheet.decimal_evidence();
        for column in &self.columns {
            let Tally { numbers, words } = Tally::of(column.values.iter().map(String::as_str));
            if numbers > words {
                for (value, &line) in column.values.iter().zip(&self.lines) {
                    evidence.add(value, line);
                }
            }
        }
        let mark = match evidence.decide() {
            // Whole numbers in one column say nothing about the points in another.
            Err(Error::AmbiguousDecimal { value, .. })
                if value.contains('.') && sheet.separator() != Separator::Semicolon =>
            {
                Decimal::Point
            }
            decided => decided?,
        };
        let columns = std::mem::take(&mut self.columns).into_iter().enumerate();
        for (position, mut column) in columns {
            if !column.name.is_empty() || column.values.iter().any(|value| !value.is_empty()) {
                column.name = heading_or_number(&column.name, position);
                column.tidy(mark);
                self.columns.push(column);
            }
        }
        Ok(())
    }
}
