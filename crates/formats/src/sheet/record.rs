//! One row of cells. Splitting is more lenient than CSV's rules: runs of spaces separate, R's `\"`
//! is a quotation mark, and a stray quotation mark is text instead of swallowing the next rows.

use std::ops::Range;

use crate::{
    Decimal, Error, Result, Separator, is_number, limits, parse_number, write::is_formula,
};

/// A row of trimmed, unquoted cells.
#[derive(Clone, Debug, Default)]
pub struct Record {
    /// The line of the file or the row of the sheet, from 1.
    pub line: usize,
    /// The line as typed, followed by the cells that had to be rewritten.
    pub(super) text: String,
    typed_length: usize,
    indent: usize,
    pub(super) cells: Vec<Range<u32>>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Quotes {
    AreText,
    WithinLine,
    AcrossLines,
}

enum Quoted {
    /// Where the closing mark and the cell end, and how inner marks are written.
    Closed(usize, usize, Option<&'static str>),
    Open,
    Stray,
}

impl Record {
    pub fn len(&self) -> usize {
        self.cells.len()
    }

    /// Whether no cell holds anything.
    pub fn is_empty(&self) -> bool {
        self.cells.iter().all(Range::is_empty)
    }

    /// A cell, counted from 0; empty past the end of the row.
    #[inline]
    pub fn get(&self, column: usize) -> &str {
        let cell = self.cells.get(column);
        cell.map_or("", |cell| {
            &self.text[cell.start as usize..cell.end as usize]
        })
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &str> + ExactSizeIterator + Clone {
        (0..self.len()).map(|column| self.get(column))
    }

    /// The number of cells up to the last that holds something.
    pub fn extent(&self) -> usize {
        self.cells
            .iter()
            .rposition(|cell| !cell.is_empty())
            .map_or(0, |last| last + 1)
    }

    /// The number of cells that hold something.
    pub fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.is_empty()).count()
    }

    pub fn has_numbers(&self) -> bool {
        self.iter().any(is_number)
    }

    /// The line as it was typed.
    pub fn typed(&self) -> &str {
        &self.text[..self.typed_length]
    }

    /// A cell as a finite number, NaN if it is missing, or an error that names its place.
    pub fn number(&self, column: usize, heading: &str, mark: Decimal) -> Result<f64> {
        let value = parse_number(self.get(column), mark).filter(|value| !value.is_infinite());
        value.ok_or_else(|| self.not_a_number(column, heading, mark))
    }

    pub(crate) fn not_a_number(&self, column: usize, heading: &str, mark: Decimal) -> Error {
        let text = self.get(column);
        let problem = match mark {
            _ if !is_number(text) || parse_number(text, mark).is_some() => {
                "is not a number. Correct it, or write NA for a missing value."
            }
            Decimal::Comma => {
                "does not fit this file's decimal comma. Correct it, or choose the decimal mark."
            }
            _ => "does not fit this file's decimal point. Correct it, or choose the decimal mark.",
        };
        self.error(column, heading, problem)
    }

    /// The error for a row that should have had `width` cells.
    pub fn ragged(&self, width: usize) -> Error {
        let extra = (width..self.len()).find(|&column| !self.get(column).is_empty());
        let (column, problem) = match extra {
            Some(column) => (
                column,
                format!(
                    "has no column: the row has {} cells and the table {width}. Remove the extra cell, \
                 name its column, or choose another separator.",
                    self.extent()
                ),
            ),
            None => (
                self.len().saturating_sub(1),
                format!(
                    "ends the row after {} of the table's {width} cells. Add the rest, with NA for a \
                 missing value, or choose another separator.",
                    self.len()
                ),
            ),
        };
        self.error(column, "", &problem)
    }

    /// Leaves out up to so many empty cells at the start.
    pub(super) fn unindent(&mut self, indent: usize) {
        let empty = self
            .cells
            .iter()
            .take(indent)
            .take_while(|cell| cell.is_empty())
            .count();
        self.cells.drain(..empty);
        self.indent = empty;
    }

    /// An error about a cell, with its line, column and value. The heading may be empty.
    pub fn error(&self, column: usize, heading: &str, problem: &str) -> Error {
        Error::in_cell(
            self.line,
            self.indent + column,
            heading,
            self.get(column),
            problem,
        )
    }

    /// The same line, split by another separator than its file's.
    pub(crate) fn split_by(&self, separator: Separator) -> Self {
        let mut row = Self {
            line: self.line,
            text: self.typed().to_owned(),
            ..Self::default()
        };
        row.split(separator, Quotes::WithinLine);
        row
    }

    /// Splits `text` into cells. False if a quoted cell runs on into the next line.
    pub(super) fn split(&mut self, separator: Separator, quotes: Quotes) -> bool {
        self.split_first(limits::COLUMNS + 1, separator, quotes)
            .is_some()
    }

    /// Splits off up to so many cells, and returns where the rest of the line starts.
    pub(super) fn split_first(
        &mut self,
        most: usize,
        separator: Separator,
        quotes: Quotes,
    ) -> Option<usize> {
        let delimiter = delimiter(separator);
        let by_spaces = separator == Separator::Space;
        // With any other separator, this second one is the first again.
        let other = if by_spaces { b'\t' } else { delimiter };
        let mut rewritten = String::new();
        let (line, bytes) = (self.text.as_str(), self.text.as_bytes());
        self.typed_length = line.len();
        self.cells.clear();
        let mut start = 0;
        while start <= line.len() && self.cells.len() < most {
            while bytes
                .get(start)
                .is_some_and(|&byte| byte == b' ' || by_spaces && byte == b'\t')
            {
                start += 1;
            }
            let quoted = match bytes.get(start) {
                None if by_spaces => break,
                Some(b'"') if quotes != Quotes::AreText => close(bytes, start, [delimiter, other]),
                _ => Quoted::Stray,
            };
            let (cell, end) = match quoted {
                Quoted::Open if quotes == Quotes::AcrossLines => return None,
                Quoted::Closed(last, end, None) => (tidy(line, start + 1..last), end),
                Quoted::Closed(last, end, Some(escaped)) => {
                    let from = line.len() + rewritten.len();
                    rewritten += &line[tidy(line, start + 1..last)].replace(escaped, "\"");
                    (from..line.len() + rewritten.len(), end)
                }
                Quoted::Open | Quoted::Stray => {
                    let length = bytes[start..]
                        .iter()
                        .position(|&byte| byte == delimiter || byte == other);
                    let end = length.map_or(line.len(), |length| start + length);
                    (tidy(line, start..end), end)
                }
            };
            self.cells.push(cell.start as u32..cell.end as u32);
            start = end + 1;
        }
        self.text += &rewritten;
        Some(start)
    }
}

pub(crate) fn delimiter(separator: Separator) -> u8 {
    match separator {
        Separator::Auto | Separator::Tab => b'\t',
        Separator::Comma => b',',
        Separator::Semicolon => b';',
        Separator::Space => b' ',
        Separator::Bar => b'|',
    }
}

/// Finds the end of the cell whose opening quotation mark is at `start`.
fn close(line: &[u8], start: usize, delimiters: [u8; 2]) -> Quoted {
    let cell_end = |mark: usize| {
        let ends = |&at: &usize| line[at] != b' ' || delimiters[0] == b' ';
        let end = (mark + 1..line.len()).find(ends).unwrap_or(line.len());
        line.get(end)
            .is_none_or(|byte| delimiters.contains(byte))
            .then_some(end)
    };
    let (mut from, mut escaped) = (start + 1, None);
    while let Some(offset) = memchr::memchr(b'"', &line[from..]) {
        let mark = from + offset;
        let doubled = line.get(mark + 1) == Some(&b'"');
        let after_backslash = line[mark - 1] == b'\\';
        (from, escaped) = match cell_end(mark) {
            Some(end) if !after_backslash || delimiters[0] != b' ' => {
                return Quoted::Closed(mark, end, escaped);
            }
            _ if after_backslash && (!doubled || cell_end(mark + 1).is_some()) => {
                (mark + 1, Some("\\\""))
            }
            _ if doubled => (mark + 2, Some("\"\"")),
            _ => return Quoted::Stray,
        };
    }
    Quoted::Open
}

/// Leaves out a cell's padding, and the apostrophe that keeps a spreadsheet from running it.
#[inline]
fn tidy(line: &str, cell: Range<usize>) -> Range<usize> {
    match line.as_bytes()[cell.clone()] {
        [] | [b'('..=b'~'] | [b'('..=b'~', .., b'!'..=b'~'] => cell,
        _ => trim(line, cell),
    }
}

fn trim(line: &str, cell: Range<usize>) -> Range<usize> {
    let is_padding = |sign: char| {
        sign.is_whitespace() || matches!(sign, '\0' | '\u{1A}' | '\u{200B}' | '\u{FEFF}')
    };
    let text = line[cell.clone()].trim_end_matches(is_padding);
    let end = cell.start + text.len();
    let text = text.trim_start_matches(is_padding);
    let text = text
        .strip_prefix('\'')
        .filter(|rest| is_formula(rest))
        .unwrap_or(text);
    end - text.len()..end
}
