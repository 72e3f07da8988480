//! An answer that is read off a panel's table: `COLUMN of TABLE in PANEL where COLUMN < VALUE and … first N`.

use heatweave_engine::{Cell, Error, Result, Table};
use heatweave_formats::folded;
use heatweave_science::{require, text::significant};
use itertools::Itertools;

use super::task::readings;

const COUNT: &str = "count";

pub struct Query<'a> {
    column: &'a str,
    table: &'a str,
    pub panel: &'a str,
    /// Each a column, a sign and a value.
    conditions: Vec<[&'a str; 3]>,
    first: usize,
}

fn text(cell: &Cell) -> String {
    match cell {
        Cell::Text(text) => text.clone(),
        Cell::Number(number) => significant(*number, 10),
        Cell::Single(number) => significant((*number).into(), 7),
    }
}

impl<'a> Query<'a> {
    /// None for an answer that is given outright.
    pub fn parse(text: &'a str) -> Result<Option<Self>> {
        let Some((column, (table, rest))) = text
            .split_once(" of ")
            .and_then(|(column, rest)| Some((column, rest.split_once(" in ")?)))
        else {
            let is_sentence = text.split_whitespace().any(|word| {
                ["of", "in", "from", "where", "first"].contains(&&*word.to_lowercase())
            });
            require!(
                !is_sentence,
                "Write the answer as “COLUMN of TABLE in PANEL”, in small letters."
            );
            return Ok(None);
        };
        let first = rest
            .rsplit_once(" first ")
            .and_then(|(rest, first)| Some((rest, first.trim().parse().ok()?)));
        let (rest, first) = first.unwrap_or((rest, usize::MAX));
        let (panel, conditions) = rest.split_once(" where ").unwrap_or((rest, ""));
        let condition = |text: &'a str| {
            let parts = ["<=", ">=", "!=", "<", ">", "="]
                .into_iter()
                .find_map(|sign| Some((sign, text.split_once(sign)?)));
            let (sign, (column, value)) = parts.ok_or_else(|| {
                Error::invalid(format!(
                    "Write “{text}” as “column = value”, or with <, >, <=, >= or !=."
                ))
            })?;
            Ok([column.trim(), sign, value.trim()])
        };
        let conditions = conditions
            .split(" and ")
            .flat_map(|part| part.split(" AND "))
            .filter(|text| !text.is_empty())
            .map(condition)
            .collect::<Result<_>>()?;
        Ok(Some(Self {
            column: column.trim(),
            table: table.trim(),
            panel: panel.trim(),
            conditions,
            first,
        }))
    }

    /// The column's cells in the rows that meet the conditions, or the number of those rows.
    pub fn values(&self, tables: &[Table]) -> Result<Vec<String>> {
        let table = tables
            .iter()
            .find(|table| table.name == self.table.trim_end_matches(".tsv"))
            .ok_or_else(|| {
                let names = tables.iter().map(|table| &table.name).join(", ");
                Error::invalid(format!(
                    "The panel {} has no table “{}”. It has {names}.",
                    self.panel, self.table
                ))
            })?;
        let place = |name: &str| {
            let place = table
                .header
                .iter()
                .position(|heading| heading.eq_ignore_ascii_case(name));
            place.ok_or_else(|| {
                Error::invalid(format!(
                    "The table {} has no column “{name}”. It has {}.",
                    table.name,
                    table.header.iter().take(30).join(", ")
                ))
            })
        };
        let condition = |[column, sign, value]: &[&'a str; 3]| {
            let (at, scale) = (
                place(column)?,
                if value.ends_with('%') { 100.0 } else { 1.0 },
            );
            let numbers = readings(value)
                .into_iter()
                .map(|number| number / scale)
                .collect_vec();
            let has_numbers =
                (0..table.rows.min(50)).any(|row| !matches!(table.row(row)[at], Cell::Text(_)));
            require!(
                !numbers.is_empty()
                    || !has_numbers
                        && ["=", "!="].contains(sign)
                        && !value.contains(['<', '>', '=']),
                "“{value}” is not a number. Join conditions with “and”, and end with “first N” to take only some rows."
            );
            Ok((at, *sign, folded(value), numbers))
        };
        let conditions = self
            .conditions
            .iter()
            .map(condition)
            .collect::<Result<Vec<_>>>()?;
        let meets = |row: &Vec<Cell>| {
            conditions.iter().all(|(at, sign, word, numbers)| {
                let order = match (&row[*at], numbers.first()) {
                    (Cell::Number(own), Some(other)) => own.partial_cmp(other),
                    (Cell::Single(own), Some(&other)) => own.partial_cmp(&(other as f32)),
                    (cell, _) => Some(folded(&text(cell)).cmp(word)),
                };
                order.is_some_and(|order| match *sign {
                    "!=" => order.is_ne(),
                    sign => sign.contains(["<", "=", ">"][(order as i8 + 1) as usize]),
                })
            })
        };
        let rows = (0..table.rows)
            .map(|at| table.row(at))
            .filter(meets)
            .take(self.first);
        Ok(match place(self.column) {
            _ if self.column.eq_ignore_ascii_case(COUNT) => vec![rows.count().to_string()],
            column => {
                let column = column?;
                rows.map(|row| text(&row[column])).collect()
            }
        })
    }
}
