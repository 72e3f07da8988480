//! Lists of genes: one as people paste it, or many in a GMT file.

use std::io::Read;

use heatweave_science::require;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::{
    Error, ReadOptions, Record, Result, Separator, Sheet, heads_names, is_missing_text, is_number,
    is_word, limits,
};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct GeneSet {
    pub name: String,
    pub description: String,
    /// Each once, in the order given.
    pub genes: Vec<String>,
}

fn rows(sheet: Sheet) -> impl Iterator<Item = Result<Record>> {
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

/// Reads GMT: on each line a name, a description and the genes.
pub fn read_gene_sets(input: impl Read) -> Result<Vec<GeneSet>> {
    let mut sheet = Sheet::open(input, &ReadOptions::default())?;
    sheet.skip_comments()?;
    let set = |row: Record| GeneSet {
        name: row.get(0).to_owned(),
        description: row.get(1).to_owned(),
        genes: row
            .iter()
            .skip(2)
            .filter(|gene| !gene.is_empty())
            .unique()
            .map(str::to_owned)
            .collect(),
    };
    let sets: Vec<_> = rows(sheet).map_ok(set).try_collect()?;
    require!(
        sets.iter().any(|set| !set.genes.is_empty()),
        "There are no gene sets here. Each line of a GMT file has a name, a description and then \
         the genes, with tabs between them."
    );
    Ok(sets)
}

/// Reads names, each once: a line each, or with commas, semicolons or spaces between them, or the
/// column of names in a table. A heading such as "gene" is left out. The list may be empty.
pub fn read_gene_list(input: impl Read) -> Result<Vec<String>> {
    let mut sheet = Sheet::open(input, &ReadOptions::default())?;
    sheet.skip_comments()?;
    let is_spaced = sheet.separator() == Separator::Space;
    let rows: Vec<_> = rows(sheet).try_collect()?;
    let heading = |row: &Record| {
        let is_heading = heads_names(row.typed()) || heads_names(row.get(0));
        if is_heading {
            Some(0)
        } else {
            row.iter()
                .position(heads_names)
                .filter(|_| !is_spaced || rows.len() > 1)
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
        None => body.iter().flat_map(Record::iter).collect(),
    };
    let is_gap =
        |sign: char| column.is_none() && (sign.is_whitespace() || matches!(sign, ',' | ';'));
    let names = cells.into_iter().flat_map(|cell| cell.split(is_gap));
    // Lists are also pasted from R and Python: c("A", "B") and ['A', 'B'].
    let names = names.map(|name| {
        name.trim_start_matches("c(\"")
            .trim_end_matches("\")")
            .trim_matches(['"', '[', ']'])
    });
    let names = names.map(|name| {
        name.strip_prefix('\'')
            .and_then(|rest| rest.strip_suffix('\''))
            .unwrap_or(name)
    });
    Ok(names
        .filter(|name| !is_missing_text(name))
        .unique()
        .map(str::to_owned)
        .collect())
}
