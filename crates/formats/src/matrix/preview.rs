//! The top of a file as it is typed, with the role that each column and row is given.

use std::io::Read;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{MatrixOptions, Role, RoleRule, layout::Layout, read_preamble, rows::is_text_row};
use crate::{ReadOptions, Record, Result, Sheet, vocabulary::names_summary};

const GENES_SHOWN: usize = 6;
const MOST_ROWS: usize = 40;
const MOST_COLUMNS: usize = 20_000;
const LONGEST_CELL: usize = 60;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Preview {
    pub columns: Vec<PreviewColumn>,
    /// In the order of the file, the header among them.
    pub rows: Vec<PreviewRow>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PreviewColumn {
    pub heading: String,
    pub role: Role,
    /// Why a column of numbers is no sample.
    pub reason: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PreviewRow {
    pub line: usize,
    pub role: Role,
    /// One for each column.
    pub cells: Vec<String>,
}

/// Works on files whose values do not read, so that the user can mend their roles.
pub fn preview(
    input: impl Read,
    options: &ReadOptions,
    meaning: &MatrixOptions,
) -> Result<Preview> {
    let mut sheet = Sheet::open(input, options)?;
    let preamble = read_preamble(&mut sheet, &meaning.rows)?;
    let top = sheet.head().iter().take(MOST_ROWS).cloned().collect_vec();
    let layout = Layout::find(&mut sheet, &preamble, options, meaning)?;
    let (samples, width) = (
        layout.columns(Role::Values),
        layout.headings.len().min(MOST_COLUMNS),
    );
    let column = |column: usize| PreviewColumn {
        heading: layout.headings[column].clone(),
        role: layout.roles[column].unwrap_or(Role::Ignored),
        reason: layout
            .reasons
            .get(&column)
            .map_or("", |evidence| evidence.reason())
            .to_owned(),
    };
    let first_read = sheet
        .head()
        .iter()
        .take(MOST_ROWS)
        .map(|row| row.line)
        .collect_vec();
    let row = |row: &Record| {
        let name = row.get(layout.names().unwrap_or(0));
        let is_header = layout
            .header
            .as_ref()
            .is_some_and(|header| header.line == row.line);
        let role = match RoleRule::last(&meaning.rows, name, row.line) {
            _ if is_header => Role::Names,
            Some(role) => role,
            None if names_summary(name) || !first_read.contains(&row.line) => Role::Ignored,
            None if layout.annotation_lines.contains(&row.line) || is_text_row(row, &samples) => {
                Role::Annotation
            }
            None => Role::Values,
        };
        // R's header is one cell short.
        let shift =
            usize::from(is_header && layout.headings[0].is_empty() && !row.get(0).is_empty());
        let cell = |column: usize| column.checked_sub(shift).map_or("", |at| row.get(at));
        let cells = (0..width).map(|column| cell(column).chars().take(LONGEST_CELL).collect());
        PreviewRow {
            line: row.line,
            role,
            cells: cells.collect(),
        }
    };
    let mut rows = top.iter().map(row).collect_vec();
    let last_shown = rows
        .iter()
        .positions(|row| row.role == Role::Values)
        .nth(GENES_SHOWN - 1);
    rows.truncate(last_shown.map_or(MOST_ROWS, |last| last + 1));
    Ok(Preview {
        columns: (0..width).map(column).collect(),
        rows,
    })
}
