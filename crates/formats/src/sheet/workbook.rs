//! One sheet of an XLSX workbook, as tab-separated lines.

use std::{
    collections::VecDeque,
    fmt::{Display, Write},
    io::{self, Cursor, Read},
};

use calamine::{DataRef, Reader, SheetVisible, Xlsx};
use heatweave_science::{require, text::some_names};
use zip::ZipArchive;

use super::Line;
use crate::{
    Decimal, Error, ReadOptions, Result, limits, quoted,
    source::{check_unpacked, not_text, too_large_to_hold},
};

/// Sheets are compared on their first cells only.
const CELLS_COUNTED: usize = 20_000;

type Workbook<'a> = Xlsx<Cursor<&'a [u8]>>;

pub(crate) struct Worksheet {
    pub name: String,
    pub all_names: Vec<String>,
    pub lines: VecDeque<Line>,
    /// Whether any cell stores a fraction, which settles the decimal mark for those typed as text.
    pub has_fractions: bool,
}

fn damaged(cause: impl Display) -> Error {
    Error::Invalid(format!(
        "The workbook is damaged ({cause}). Save it again, as .xlsx or as CSV."
    ))
}

pub(crate) fn read(bytes: &[u8], options: &ReadOptions) -> Result<Worksheet> {
    check_archive(bytes)?;
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(damaged)?;
    let all_names = workbook.sheet_names();
    let name = match &options.sheet {
        Some(wanted) => find_sheet(&all_names, wanted)?,
        None => first_large_sheet(&mut workbook)?,
    };
    let (lines, has_fractions) = read_lines(&mut workbook, &name, options.decimal)?;
    Ok(Worksheet {
        name,
        all_names,
        lines,
        has_fractions,
    })
}

/// Refuses by the sizes that the archive declares, then holds it to them.
fn check_archive(bytes: &[u8]) -> Result<()> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    let mut total = 0_u64;
    for index in 0..archive.len() {
        let mut part = archive.by_index(index).map_err(damaged)?;
        let declared = part.size();
        total = total.saturating_add(declared);
        check_unpacked(bytes.len() as u64, total)?;
        if io::copy(&mut (&mut part).take(declared + 1), &mut io::sink()).map_err(damaged)?
            > declared
        {
            return Err(damaged("a part is larger than it claims"));
        }
    }
    match archive.index_for_name("xl/workbook.xml") {
        Some(_) => Ok(()),
        None => Err(not_text(
            "a ZIP archive or a document, not an .xlsx workbook",
        )),
    }
}

fn find_sheet(names: &[String], wanted: &str) -> Result<String> {
    let by_name = names
        .iter()
        .find(|name| name.to_lowercase() == wanted.to_lowercase());
    let by_number = || names.get(wanted.parse::<usize>().ok()?.checked_sub(1)?);
    by_name.or_else(by_number).cloned().ok_or_else(|| {
        let (wanted, names) = (quoted(wanted), some_names(names));
        Error::Invalid(format!(
            "The workbook has no sheet {wanted}. Choose one of {names}."
        ))
    })
}

/// Passes over the notes and legends that often come first.
fn first_large_sheet(workbook: &mut Workbook) -> Result<String> {
    let mut sizes = Vec::new();
    for sheet in workbook.sheets_metadata().to_vec() {
        if let (SheetVisible::Visible, Ok(mut cells)) =
            (sheet.visible, workbook.worksheet_cells_reader(&sheet.name))
        {
            let cells = std::iter::from_fn(|| cells.next_cell().ok().flatten()).take(CELLS_COUNTED);
            sizes.push((
                sheet.name,
                cells
                    .filter(|cell| *cell.get_value() != DataRef::Empty)
                    .count(),
            ));
        }
    }
    require!(
        !sizes.is_empty(),
        "The workbook has no sheet of cells. Save the table in one."
    );
    let largest = sizes.iter().map(|(_, size)| *size).max().unwrap_or(0);
    Ok(sizes
        .into_iter()
        .find(|(_, size)| 2 * size >= largest)
        .unwrap_or_default()
        .0)
}

fn read_lines(
    workbook: &mut Workbook,
    name: &str,
    mark: Decimal,
) -> Result<(VecDeque<Line>, bool)> {
    let mut cells = workbook.worksheet_cells_reader(name).map_err(damaged)?;
    let (mut lines, mut has_fractions) = (VecDeque::new(), false);
    let (mut line, mut next_column, mut held) = (Line::default(), 0, 0);
    while let Some(cell) = cells.next_cell().map_err(damaged)? {
        if *cell.get_value() == DataRef::Empty {
            continue;
        }
        let (row, column) = cell.get_position();
        let (number, column) = ((row as usize).saturating_add(1), column as usize);
        if (number, column) < (line.number, next_column) || column > limits::COLUMNS {
            return Err(damaged(format_args!(
                "the cells of row {number} are out of order"
            )));
        }
        if number != line.number {
            held += (line.text.len() + size_of::<Line>()) as u64;
            lines.push_back(line.clone());
            line.text.clear();
            (line.number, next_column) = (number, 0);
        }
        line.text.extend(std::iter::repeat_n(
            '\t',
            column - next_column.saturating_sub(1),
        ));
        next_column = column + 1;
        has_fractions |=
            matches!(cell.get_value(), DataRef::Float(number) if number.fract() != 0.0);
        write_cell(&mut line.text, cell.get_value(), mark).expect("a string takes any text");
        if held > limits::HELD_BYTES || line.text.len() > limits::LINE_BYTES {
            return Err(too_large_to_hold());
        }
    }
    lines.push_back(line);
    Ok((lines, has_fractions))
}

fn write_cell(line: &mut String, value: &DataRef, mark: Decimal) -> std::fmt::Result {
    let one_line = |text: &str| text.replace(['\t', '\r', '\n'], " ");
    match value {
        DataRef::Int(number) => write!(line, "{number}"),
        DataRef::Float(number) if mark == Decimal::Comma => {
            line.write_str(&number.to_string().replace('.', ","))
        }
        DataRef::Float(number) => write!(line, "{number}"),
        DataRef::SharedString(text) => line.write_str(&one_line(text)),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
            line.write_str(&one_line(text))
        }
        DataRef::Bool(truth) => line.write_str(if *truth { "TRUE" } else { "FALSE" }),
        DataRef::DateTime(date) if date.is_datetime() && (1.0..3e6).contains(&date.as_f64()) => {
            let (year, month, day, ..) = date.to_ymd_hms_milli();
            write!(line, "{year}-{month:02}-{day:02}")
        }
        DataRef::DateTime(span) => write!(line, "{}", span.as_f64()),
        DataRef::Error(error) => write!(line, "{error}"),
        DataRef::Empty => Ok(()),
    }
}
