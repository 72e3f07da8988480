//! Which separator a file uses. A general sniffer cannot tell `g1;1,5;2,5` from a comma-separated
//! row; here the split that yields numbers wins.

use itertools::Itertools;

use super::{
    Line, Record, commonest, is_remark,
    record::{Quotes, delimiter},
};
use crate::{Separator, is_number};

/// In order of preference, where they split the lines equally well.
const CANDIDATES: [Separator; 5] = [
    Separator::Tab,
    Separator::Semicolon,
    Separator::Comma,
    Separator::Bar,
    Separator::Space,
];
const LINES_TRIED: usize = 100;
const CELLS_TRIED: usize = 100;

/// The separator that Excel's opening `sep=;` line names.
pub(super) fn declared(line: &str) -> Option<Separator> {
    let named = line
        .trim_matches('"')
        .strip_prefix("sep=")?
        .bytes()
        .next()?;
    CANDIDATES
        .into_iter()
        .find(|&separator| delimiter(separator) == named)
}

pub(super) fn detect(head: &[Line]) -> Separator {
    let lines = head.iter().map(|line| line.text.as_str());
    let lines = lines
        .filter(|line| !is_remark(line))
        .take(LINES_TRIED)
        .collect_vec();
    // Tabs hardly ever occur inside a cell, so they need no second opinion.
    if 2 * lines
        .iter()
        .filter(|line| line.trim().contains('\t'))
        .count()
        > lines.len()
    {
        return if mixes_tabs_and_spaces(&lines) {
            Separator::Space
        } else {
            Separator::Tab
        };
    }
    let mut best = (Separator::Tab, 0.0);
    for separator in CANDIDATES {
        let merit = merit(&lines, separator);
        if merit > best.1 + 0.01 {
            best = (separator, merit);
        }
    }
    // Splitting `a;b;0,9` at its comma gives as many numbers as splitting it properly.
    let has_decimal_commas = |&separator: &Separator| {
        let sign = char::from(delimiter(separator));
        let is_decimal = |line: &&str| {
            let mut cells = line.split(sign).filter(|cell| cell.contains(','));
            cells
                .all(|cell| cell.len() < line.len() && is_number(cell.trim().trim_end_matches('%')))
        };
        best.0 == Separator::Comma && lines.iter().all(is_decimal)
    };
    let others = [Separator::Semicolon, Separator::Bar, Separator::Space];
    others
        .into_iter()
        .find(has_decimal_commas)
        .unwrap_or(best.0)
}

/// The shares of lines that split, of lines that split alike, and of cells that are numbers.
fn merit(lines: &[&str], separator: Separator) -> f64 {
    let (mut widths, mut numbers, mut cells) = (Vec::new(), 0, 0);
    let mut record = Record::default();
    for &line in lines {
        line.clone_into(&mut record.text);
        record.split(separator, Quotes::WithinLine);
        if record.len() > 1 {
            widths.push(record.len());
            let tried = record
                .iter()
                .take(CELLS_TRIED)
                .filter(|cell| !cell.is_empty());
            cells += tried.clone().count();
            numbers += tried.filter(|cell| is_number(cell)).count();
        }
    }
    let Some(width) =
        commonest(widths.iter().copied()).filter(|_| 5 * widths.len() >= 2 * lines.len())
    else {
        return 0.0;
    };
    let alike = widths.iter().filter(|&&other| other == width).count();
    // Sentences split at spaces too: unless those give numbers or a grid, there is one column.
    if separator == Separator::Space && numbers == 0 && 2 * alike <= lines.len() {
        return 0.0;
    }
    (widths.len() + alike) as f64 / lines.len() as f64 + numbers as f64 / cells.max(1) as f64
}

/// Whether a table typed by hand is ragged by its tabs, yet regular by its words.
fn mixes_tabs_and_spaces(lines: &[&str]) -> bool {
    !lines
        .iter()
        .map(|line| line.trim().split('\t').count())
        .all_equal()
        && lines
            .iter()
            .map(|line| line.split_whitespace().count())
            .all_equal()
        && lines
            .iter()
            .skip(1)
            .all(|line| line.split_whitespace().skip(1).all(is_number) && !line.contains("\t\t"))
}
