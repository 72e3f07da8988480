//! Tables of evidence for pairs of proteins, of phosphosites and of kinase families.

use heatweave_science::{
    interactome::kinases::{Motif, Peptide},
    require,
};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::edge_table::end_named;
use crate::{
    Error, Names, ReadOptions, Record, Result, Sheet, Track, is_number, quoted, read_table,
    vocabulary::among,
};

const GOLD: &str = "gold goldstandard standard label class truth known interacts";
/// More different numbers than this are measurements, not the codes of categories.
const MOST_CODES: usize = 12;

/// Pairs of proteins, what each source says about them, and which are gold standards.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Evidence {
    pub proteins: [Vec<String>; 2],
    pub gold: Vec<Option<bool>>,
    pub sources: Vec<Track>,
    pub notices: Vec<String>,
}

/// Reads two columns of names, a column called "gold", and a column for each source.
pub fn read_evidence(bytes: &[u8]) -> Result<Evidence> {
    let mut table = read_table(
        bytes,
        &ReadOptions {
            header: Names::Yes,
            ..ReadOptions::default()
        },
    )?;
    let is_counting = |column: &Track| column.name == "column 1" && column.numbers().is_some();
    if table.columns.first().is_some_and(is_counting) {
        table.columns.remove(0);
    }
    let found = table
        .columns
        .iter()
        .position(|column| among(&column.name, GOLD));
    let Some(position) = found.filter(|_| table.columns.len() >= 4) else {
        return Err(Error::Invalid(
            "A table of evidence needs two columns of proteins, one for each source, and one headed “gold” that says positive or negative for the known pairs.".to_owned(),
        ));
    };
    let column = table.columns.remove(position);
    let class = |(value, &line): (&String, &usize)| match value.to_lowercase().as_str() {
        "" | "unknown" | "?" => Ok(None),
        "positive" | "pos" | "p" | "1" | "1.0" | "+" | "yes" | "true" => Ok(Some(true)),
        "negative" | "neg" | "n" | "0" | "0.0" | "-1" | "no" | "false" => Ok(Some(false)),
        _ => Err(Error::in_cell(
            line,
            position,
            &column.name,
            value,
            "is neither positive, negative nor empty.",
        )),
    };
    let is_end = |column: &Track, end: usize| {
        end_named(&column.name) == Some(end) || among(&column.name, ["a", "b"][end])
    };
    let proteins = [0, 1].map(|end| {
        let named = table
            .columns
            .iter()
            .position(|column| is_end(column, end) && column.numbers().is_none());
        table.columns.remove(named.unwrap_or(0)).values
    });
    table
        .columns
        .iter()
        .try_for_each(|source| check_numbers(source, &table.lines))?;
    Ok(Evidence {
        gold: column
            .values
            .iter()
            .zip(&table.lines)
            .map(class)
            .collect::<Result<_>>()?,
        proteins,
        sources: table.columns,
        notices: table.notices,
    })
}

/// Refuses a word among measurements, which would otherwise make a category of each of them.
fn check_numbers(source: &Track, lines: &[usize]) -> Result<()> {
    let is_stray = |value: &&String| !value.is_empty() && !value.parse().is_ok_and(f64::is_finite);
    let Some((row, word)) = source.values.iter().find_position(is_stray) else {
        return Ok(());
    };
    let numbers = source.values.iter().filter(|value| is_number(value));
    require!(
        numbers.unique().nth(MOST_CODES).is_none(),
        "Line {}: {} in the column {} is not a number. Correct it, or leave it empty.",
        lines[row],
        quoted(word),
        source.name
    );
    Ok(())
}

/// The rows of a small table, less a header that has one of these words.
fn rows(bytes: &[u8], headings: &str) -> Result<Vec<Record>> {
    let mut sheet = Sheet::open(bytes, &ReadOptions::default())?;
    sheet.skip_titles()?;
    sheet.take_first_if(|row| row.iter().any(|cell| among(cell, headings)));
    sheet.collect()
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Site {
    pub substrate: String,
    /// Such as "S635"; the sequence where the table gives none.
    pub name: String,
    pub peptide: Peptide,
}

/// Reads a protein, perhaps the site's name, and the sequence around the site.
pub fn read_sites(bytes: &[u8]) -> Result<Vec<Site>> {
    let site = |row: &Record| {
        let letters = |cell: &&str| {
            cell.bytes()
                .all(|sign| sign.is_ascii_alphabetic() || b"*_-".contains(&sign))
        };
        let Some(sequence) = row
            .iter()
            .skip(1)
            .filter(letters)
            .max_by_key(|cell| cell.len())
        else {
            return Err(Error::on_line(
                row.line,
                "give a protein and the sequence around its site, such as “TP53 S15 VEPPLSQETFS”.",
            ));
        };
        Ok(Site {
            substrate: row.get(0).to_owned(),
            name: row.get(1).to_owned(),
            peptide: Peptide::new(sequence).map_err(|problem| Error::on_line(row.line, problem))?,
        })
    };
    let rows = rows(bytes, "substrate protein gene sequence peptide site")?;
    require!(
        !rows.is_empty(),
        "There are no phosphosites here. Give one on each line, such as “TP53 S15 VEPPLSQETFS”."
    );
    rows.iter().map(site).collect()
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct KinaseFamily {
    pub name: String,
    pub motif: Motif,
    pub kinases: Vec<String>,
}

/// Reads a family's name, its motif and its kinases.
pub fn read_families(bytes: &[u8]) -> Result<Vec<KinaseFamily>> {
    let family = |row: &Record| {
        let kinases = row
            .iter()
            .skip(2)
            .flat_map(|cell| cell.split([' ', ',', ';']));
        Ok(KinaseFamily {
            name: row.get(0).to_owned(),
            motif: Motif::new(row.get(1)).map_err(|problem| Error::on_line(row.line, problem))?,
            kinases: kinases
                .filter(|name| !name.is_empty())
                .map(str::to_owned)
                .collect(),
        })
    };
    rows(bytes, "family motif")?.iter().map(family).collect()
}
