//! One sheet of an XLSX, XLS or ODS workbook, as tab-separated lines.

use std::{
    collections::VecDeque,
    fmt::{Display, Write},
    io::{self, Cursor, Read},
};

use calamine::{Data, Reader, SheetType, SheetVisible, Sheets, open_workbook_auto_from_rs};
use heatweave_science::{require, text::some_names};
use zip::ZipArchive;

use super::{Line, open_document};
use crate::{
    Decimal, Error, ReadOptions, Result, limits, quoted,
    source::{ZIP, check_unpacked, not_text, too_large_to_hold},
};

/// Sheets are compared on their first cells only.
const CELLS_COUNTED: usize = 20_000;

enum Workbook<'a> {
    Excel(Box<Sheets<Cursor<&'a [u8]>>>),
    OpenDocument(&'a [u8]),
}

/// Is given each filled cell, with its row and column from 0.
pub(super) type Visitor<'a> = dyn FnMut(usize, usize, &Data) -> Result<()> + 'a;

pub(crate) struct Worksheet {
    pub name: String,
    pub all_names: Vec<String>,
    pub lines: VecDeque<Line>,
    /// Whether any cell stores a fraction, which settles the decimal mark for those typed as text.
    pub has_fractions: bool,
}

pub(super) fn damaged(cause: impl Display) -> Error {
    Error::Invalid(format!(
        "The workbook is damaged ({cause}). Save it again, as .xlsx or as CSV."
    ))
}

pub(crate) fn read(bytes: &[u8], options: &ReadOptions) -> Result<Worksheet> {
    if bytes.starts_with(ZIP) {
        check_archive(bytes)?;
    }
    let (mut workbook, all_names, visible);
    if open_document::is_one(bytes) {
        all_names = open_document::visit(bytes, None, 0, &mut |_, _, _| Ok(()))?;
        (workbook, visible) = (Workbook::OpenDocument(bytes), all_names.clone());
    } else {
        let sheets = open_workbook_auto_from_rs(Cursor::new(bytes))
            .map_err(|_| not_text("a document, or a workbook that is damaged or has a password"))?;
        let is_shown = |sheet: &&calamine::Sheet| {
            sheet.visible == SheetVisible::Visible && sheet.typ == SheetType::WorkSheet
        };
        let shown = sheets.sheets_metadata().iter().filter(is_shown);
        visible = shown.map(|sheet| sheet.name.clone()).collect();
        all_names = sheets.sheet_names();
        workbook = Workbook::Excel(Box::new(sheets));
    }
    let name = match &options.sheet {
        Some(wanted) => find_sheet(&all_names, wanted)?,
        None => first_large_sheet(&mut workbook, visible)?,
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
    Ok(())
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

/// Visits up to so many of a sheet's filled cells.
fn visit_cells(
    workbook: &mut Workbook,
    name: &str,
    most: usize,
    visit: &mut Visitor,
) -> Result<()> {
    let workbook = match workbook {
        Workbook::Excel(sheets) => &mut **sheets,
        Workbook::OpenDocument(bytes) => {
            return open_document::visit(bytes, Some(name), most, visit).map(drop);
        }
    };
    // The library streams only XLSX, which takes a fraction of the memory.
    if let Sheets::Xlsx(workbook) = workbook {
        let mut cells = workbook.worksheet_cells_reader(name).map_err(damaged)?;
        for cell in std::iter::from_fn(|| cells.next_cell().transpose()).take(most) {
            let cell = cell.map_err(damaged)?;
            let ((row, column), value): (_, Data) =
                (cell.get_position(), cell.get_value().clone().into());
            if value != Data::Empty {
                visit(row as usize, column as usize, &value)?;
            }
        }
        return Ok(());
    }
    let range = workbook.worksheet_range(name).map_err(damaged)?;
    let (top, left) = range.start().unwrap_or_default();
    let mut cells = range.used_cells().take(most);
    cells.try_for_each(|(row, column, value)| {
        visit(top as usize + row, left as usize + column, value)
    })
}

/// Passes over the notes and legends that often come first.
fn first_large_sheet(workbook: &mut Workbook, names: Vec<String>) -> Result<String> {
    let mut sizes = Vec::new();
    for name in names {
        let mut size = 0_usize;
        visit_cells(workbook, &name, CELLS_COUNTED, &mut |_, _, _| {
            size += 1;
            Ok(())
        })?;
        sizes.push((name, size));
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
    let (mut lines, mut has_fractions) = (VecDeque::new(), false);
    let (mut line, mut next_column, mut held) = (Line::default(), 0, 0);
    visit_cells(workbook, name, usize::MAX, &mut |row, column, value| {
        let number = row.saturating_add(1);
        if (number, column) < (line.number, next_column) || column > limits::COLUMNS {
            return Err(damaged(format_args!(
                "the cells of row {number} are out of order"
            )));
        }
        if number != line.number {
            held += (line.text.len() + size_of::<Line>()) as u64;
            lines.push_back(line.clone().composed());
            line.text.clear();
            (line.number, next_column) = (number, 0);
        }
        line.text.extend(std::iter::repeat_n(
            '\t',
            column - next_column.saturating_sub(1),
        ));
        next_column = column + 1;
        has_fractions |= matches!(value, Data::Float(number) if number.fract() != 0.0);
        write_cell(&mut line.text, value, mark).expect("a string takes any text");
        if held > limits::HELD_BYTES || line.text.len() > limits::LINE_BYTES {
            return Err(too_large_to_hold());
        }
        Ok(())
    })?;
    lines.push_back(line.composed());
    Ok((lines, has_fractions))
}

fn write_cell(line: &mut String, value: &Data, mark: Decimal) -> std::fmt::Result {
    match value {
        Data::Int(number) => write!(line, "{number}"),
        Data::Float(number) if mark == Decimal::Comma => {
            line.write_str(&number.to_string().replace('.', ","))
        }
        Data::Float(number) => write!(line, "{number}"),
        Data::String(text) | Data::DateTimeIso(text) | Data::DurationIso(text) => {
            let is_date = matches!(value, Data::DateTimeIso(_));
            let shown = text
                .split_once('T')
                .filter(|_| is_date)
                .map_or(&**text, |(date, _)| date);
            line.write_str(&shown.replace(['\t', '\r', '\n'], " "))
        }
        Data::Bool(truth) => line.write_str(if *truth { "TRUE" } else { "FALSE" }),
        Data::DateTime(date) if date.is_datetime() && (1.0..3e6).contains(&date.as_f64()) => {
            let (year, month, day, ..) = date.to_ymd_hms_milli();
            write!(line, "{year}-{month:02}-{day:02}")
        }
        Data::DateTime(span) => write!(line, "{}", span.as_f64()),
        Data::Error(error) => write!(line, "{error}"),
        Data::Empty => Ok(()),
    }
}
