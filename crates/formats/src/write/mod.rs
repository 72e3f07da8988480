//! Data back to text.

mod cluster3;
mod gct;
mod newick;

use std::{
    borrow::Cow,
    io::{self, Write},
};

pub use cluster3::{write_atr, write_cdt, write_gtr};
pub use gct::{write_gct, write_gct_1_2};
pub use newick::newick;

/// Whether a spreadsheet would run this text, once any apostrophes before it are gone.
pub(crate) fn is_formula(text: &str) -> bool {
    let text = text.trim_start_matches('\'');
    let is_number = || text.parse().is_ok_and(f64::is_finite);
    text.starts_with(['=', '+', '-', '@']) && text.len() > 1 && !is_number()
}

/// Text as one cell of a TSV file. A formula gets an apostrophe before it, so that a spreadsheet
/// shows it and does not run it; Heatweave's readers take the apostrophe off again.
pub fn tsv_cell(text: &str) -> Cow<'_, str> {
    let mut cell = Cow::Borrowed(text.trim());
    // A line's end would split the row, and other control characters make a file look binary.
    let is_control = |sign: char| sign.is_ascii_control() && sign != '\t';
    if cell.contains(is_control) {
        cell = match cell.replace(is_control, " ").trim() {
            // An empty name would read as no column at all.
            "" => "\u{FFFD}".into(),
            spaced => spaced.to_owned().into(),
        };
    }
    if is_formula(&cell) {
        cell = format!("'{cell}").into();
    }
    // Unquoted, these would start a comment or a code fence, or a formula in a file opened as CSV.
    let hides_formula = || {
        cell.split([',', ';'])
            .skip(1)
            .any(|rest| rest.starts_with('='))
    };
    if cell.contains(['\t', '"']) || cell.starts_with(['#', '!', '^', '`']) || hides_formula() {
        cell = format!("\"{}\"", cell.replace('"', "\"\"")).into();
    }
    cell
}

/// Writes a table a cell at a time. Give it a buffered or in-memory `out`.
pub struct TsvWriter<W> {
    out: W,
    in_row: bool,
}

impl<W: Write> TsvWriter<W> {
    pub fn new(out: W) -> Self {
        Self { out, in_row: false }
    }

    fn cell(&mut self, cell: &str) -> io::Result<()> {
        if std::mem::replace(&mut self.in_row, true) {
            self.out.write_all(b"\t")?;
        }
        self.out.write_all(cell.as_bytes())
    }

    /// Adds a cell for a program that splits at tabs and knows no quotation marks.
    fn unquoted(&mut self, text: &str) -> io::Result<()> {
        let spaced = text.replace(char::is_control, " ");
        self.cell(&format!(
            "{}{spaced}",
            if is_formula(&spaced) { "'" } else { "" }
        ))
    }

    /// Adds cells of text, or of numbers that are already spelled, to the row.
    pub fn texts(&mut self, cells: impl IntoIterator<Item = impl AsRef<str>>) -> io::Result<()> {
        cells
            .into_iter()
            .try_for_each(|text| self.cell(&tsv_cell(text.as_ref())))
    }

    /// Adds values with the fewest digits that read back exactly, and `missing` for NaN.
    pub fn values(
        &mut self,
        values: impl IntoIterator<Item = f32>,
        missing: &str,
    ) -> io::Result<()> {
        values.into_iter().try_for_each(|value| {
            self.cell(if value.is_nan() { missing } else { "" })?;
            match value.abs() {
                size if size.is_nan() => Ok(()),
                0.0 | 1e-5..1e15 => write!(self.out, "{}", value + 0.0),
                _ => write!(self.out, "{value:e}"),
            }
        })
    }

    pub fn end_row(&mut self) -> io::Result<()> {
        self.in_row = false;
        self.out.write_all(b"\n")
    }

    /// Adds cells and ends the row.
    pub fn row(&mut self, cells: impl IntoIterator<Item = impl AsRef<str>>) -> io::Result<()> {
        self.texts(cells)?;
        self.end_row()
    }
}
