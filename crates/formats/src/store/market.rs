//! Matrix Market, with the two files that name its genes and its cells.

use std::{
    cell::RefCell,
    io::{BufRead, Read},
};

use heatweave_science::{require, text::count};
use itertools::Itertools;

use super::{
    Entry, Layer, NamedFile, Seekable, Store, Visitor, check_shape, hdf5::axis,
    layouts::FEATURE_TYPE, within,
};
use crate::{
    Axis, Error, Format, Names, ReadOptions, Result, limits, open_text, quoted, read_table,
    read_text,
};

pub const BANNER: &str = "%%MatrixMarket";
const BATCH: usize = 1 << 16;
/// Of a comment. Numbers need far less.
const LONGEST_LINE: u64 = 1 << 20;

struct Header {
    shape: [u64; 2],
    entries: u64,
    /// Whether it lists every value, column by column, and no places.
    is_array: bool,
    is_pattern: bool,
    lines: usize,
}

fn next_line(text: &mut dyn BufRead, line: &mut Vec<u8>) -> Result<bool> {
    line.clear();
    Ok(text.take(LONGEST_LINE).read_until(b'\n', line)? > 0)
}

impl Header {
    fn read(text: &mut dyn BufRead) -> Result<Self> {
        let (mut line, mut lines) = (Vec::new(), 1);
        next_line(text, &mut line)?;
        let banner = String::from_utf8_lossy(&line).to_lowercase();
        require!(
            banner.contains("general") && !banner.contains("complex"),
            "This Matrix Market file is symmetric or complex, and so no table of expression. Save it as “real general”."
        );
        while (line.starts_with(b"%") || line.trim_ascii().is_empty())
            && next_line(text, &mut line)?
        {
            lines += 1;
        }
        let is_array = banner.contains("array");
        let sizes: Option<Vec<u64>> = String::from_utf8_lossy(&line)
            .split_whitespace()
            .map(|size| size.parse().ok())
            .collect();
        let (shape, entries) = match sizes.as_deref() {
            Some(&[rows, columns]) if is_array => ([rows, columns], rows.saturating_mul(columns)),
            Some(&[rows, columns, entries]) if !is_array => ([rows, columns], entries),
            _ => {
                return Err(Error::on_line(
                    lines,
                    "this should give the numbers of rows, columns and values. Save the file again.",
                ));
            }
        };
        within(entries, limits::MARKET_VALUES, "values")?;
        Ok(Self {
            shape,
            entries,
            is_array,
            is_pattern: banner.contains("pattern"),
            lines,
        })
    }

    /// The row and the column from 0, and the value, of the entry after so many others.
    fn entry(&self, line: &[u8], before: u64) -> Option<([u32; 2], f32)> {
        let mut words = line
            .split(u8::is_ascii_whitespace)
            .filter(|word| !word.is_empty());
        let mut index = |side: u64| {
            let digit = |number: u64, sign: &u8| {
                (sign.is_ascii_digit() && number <= side)
                    .then(|| 10 * number + u64::from(sign - b'0'))
            };
            words
                .next()?
                .iter()
                .try_fold(0, digit)?
                .checked_sub(1)
                .filter(|&index| index < side)
        };
        let place = match self.is_array {
            true => [before % self.shape[0], before / self.shape[0]],
            false => [index(self.shape[0])?, index(self.shape[1])?],
        };
        let value = match self.is_pattern {
            true => 1.0,
            false => match words.next()? {
                [digit @ b'0'..=b'9'] => (digit - b'0').into(),
                b"NA" => f32::NAN,
                word => fast_float2::parse(word).ok()?,
            },
        };
        words
            .next()
            .is_none()
            .then_some((place.map(|index| index as u32), value))
    }
}

fn visit_all(file: &mut dyn Seekable, rows_are_cells: bool, visit: &mut Visitor) -> Result<()> {
    file.rewind()?;
    let mut text = open_text(file)?;
    let header = Header::read(&mut text)?;
    let (mut line, mut number, mut seen, mut entries) = (Vec::new(), header.lines, 0, Vec::new());
    while next_line(&mut text, &mut line)? {
        number += 1;
        if line.trim_ascii().is_empty() {
            continue;
        }
        let Some(([row, column], value)) = (seen < header.entries)
            .then(|| header.entry(&line, seen))
            .flatten()
        else {
            let [rows, columns, entries] =
                [header.shape[0], header.shape[1], header.entries].map(|size| count(size as usize));
            let line = quoted(String::from_utf8_lossy(&line).trim());
            return Err(Error::on_line(
                number,
                format!(
                    "{line} is not one of the {entries} values in {rows} rows and {columns} columns that the file declares. Save it again."
                ),
            ));
        };
        let [gene, cell] = if rows_are_cells {
            [column, row]
        } else {
            [row, column]
        };
        entries.extend((value != 0.0).then_some(Entry { gene, cell, value }));
        seen += 1;
        if entries.len() == BATCH {
            if visit(&entries, seen as f64 / header.entries as f64).is_break() {
                return Ok(());
            }
            entries.clear();
        }
    }
    require!(
        seen == header.entries,
        "The matrix ends after {} of its {} values. Save or download it again.",
        count(seen as usize),
        count(header.entries as usize)
    );
    _ = visit(&entries, 1.0);
    Ok(())
}

/// Of the files with one of these words in their names, the one whose path is most like the matrix's.
pub fn companion(matrix: &str, words: &[&str], others: &[NamedFile]) -> Option<usize> {
    let likeness = |other: &NamedFile| {
        let name = other.path.rsplit(['/', '\\']).next()?.to_lowercase();
        let word = words.iter().position(|word| name.contains(word))?;
        let shared = |path: &str, end: usize| {
            matrix
                .bytes()
                .zip(path[..end].bytes())
                .take_while(|(a, b)| a == b)
                .count()
        };
        // Up to the word, so that matrix.mtx is no more like metadata than like barcodes.
        let end = other.path.to_ascii_lowercase().rfind(words[word])?;
        let ending = matrix
            .bytes()
            .rev()
            .skip_while(|&sign| sign != b'.')
            .count();
        Some((
            shared(&other.path, end),
            std::cmp::Reverse(word),
            shared_words(&matrix[..ending], &name),
        ))
    };
    let scored = others
        .iter()
        .enumerate()
        .filter_map(|(at, other)| Some((likeness(other)?, at)));
    scored.max().map(|best| best.1)
}

/// For names that end in their sample, such as barcodes_ctrl.tsv.
fn shared_words(a: &str, b: &str) -> usize {
    let words = |name: &str| {
        name.to_lowercase()
            .split(['_', '.', '-'])
            .map(str::to_owned)
            .collect_vec()
    };
    words(a)
        .iter()
        .filter(|word| words(b).contains(word))
        .count()
}

/// A list of names, as its text and the number of its lines.
struct List(String, String, u64);

impl List {
    fn read(file: &mut NamedFile) -> Result<Self> {
        file.bytes.rewind()?;
        let text = read_text(&mut file.bytes)?.trim_end().to_owned();
        let lines = text.lines().count() as u64;
        Ok(Self(file.path.clone(), text, lines))
    }

    fn fits(&self, items: u64) -> bool {
        self.2 == items || self.2 == items + 1
    }

    /// Without a header, its columns are those that 10x writes.
    fn axis(&self, items: usize, headings: &[&str]) -> Result<Axis> {
        let mut columns = if self.2 > items as u64 {
            let table = read_table(
                self.1.as_bytes(),
                &ReadOptions {
                    header: Names::Yes,
                    ..ReadOptions::default()
                },
            )?;
            table
                .columns
                .into_iter()
                .map(|column| (column.name, column.values))
                .collect_vec()
        } else {
            let separator = if self.1.contains('\t') { '\t' } else { ',' };
            let column = |at: usize| {
                self.1
                    .lines()
                    .map(|line| {
                        Some(
                            line.split(separator)
                                .nth(at)?
                                .trim()
                                .trim_matches('"')
                                .to_owned(),
                        )
                    })
                    .collect::<Option<Vec<_>>>()
            };
            headings
                .iter()
                .enumerate()
                .map_while(|(at, heading)| {
                    Some(((*heading).to_owned(), (column(at) as Option<Vec<_>>)?))
                })
                .collect()
        };
        let counts_rows = |values: &[String]| {
            (0..2).any(|first| {
                values
                    .iter()
                    .zip(first..)
                    .all(|(value, number)| value.parse() == Ok(number))
            })
        };
        if columns.len() > 1 && counts_rows(&columns[0].1) {
            columns.remove(0);
        }
        let first = columns
            .first()
            .filter(|first| first.1.len() == items)
            .map(|first| first.0.clone());
        let first = first.ok_or_else(|| {
            Error::Invalid(format!(
                "{} does not have one name on each line. Save it again.",
                self.0
            ))
        })?;
        Ok(axis(columns, &[&first], items))
    }
}

pub fn read(mut matrix: NamedFile, genes: &mut NamedFile, cells: &mut NamedFile) -> Result<Store> {
    matrix.bytes.rewind()?;
    let [rows, columns] = Header::read(&mut open_text(&mut matrix.bytes)?)?.shape;
    let (genes, cells) = (List::read(genes)?, List::read(cells)?);
    let rows_are_cells = !(genes.fits(rows) && cells.fits(columns));
    require!(
        !rows_are_cells || genes.fits(columns) && cells.fits(rows),
        "The matrix has {} rows and {} columns, but {} has {} lines and {} has {}. Open the three files that belong together.",
        count(rows as usize),
        count(columns as usize),
        genes.0,
        count(genes.2 as usize),
        cells.0,
        count(cells.2 as usize)
    );
    let shape = check_shape(if rows_are_cells {
        [columns, rows]
    } else {
        [rows, columns]
    })?;
    let file = RefCell::new(matrix.bytes);
    let layer = Layer {
        name: "matrix".to_owned(),
        genes: genes.axis(shape[0], &["id", "symbol", FEATURE_TYPE])?,
        values: Box::new(move |visit| visit_all(&mut **file.borrow_mut(), rows_are_cells, visit)),
        is_sparse: true,
    };
    Store::new(
        Format::MatrixMarket,
        cells.axis(shape[1], &["barcode", "group"])?,
        vec![layer],
    )
}
