//! The cells of an ODS workbook, as a stream. The library holds a sheet densely, so that one far
//! stray cell would take gigabytes.

use std::io::{BufReader, Cursor};

use calamine::Data;
use quick_xml::{
    Reader,
    events::{BytesStart, Event},
};
use zip::ZipArchive;

use super::workbook::{Visitor, damaged};
use crate::{Error, Result, limits};

const CONTENT: &str = "content.xml";

pub(super) fn is_one(bytes: &[u8]) -> bool {
    ZipArchive::new(Cursor::new(bytes))
        .is_ok_and(|archive| archive.index_for_name(CONTENT).is_some())
}

fn attribute(tag: &BytesStart, name: &str) -> Result<Option<String>> {
    let found = tag.try_get_attribute(name).map_err(damaged)?;
    let unescaped =
        found.map(|found| quick_xml::escape::unescape(&found.value).map(|text| text.into_owned()));
    unescaped.transpose().map_err(damaged)
}

fn repeats(tag: &BytesStart, name: &str) -> Result<usize> {
    Ok(attribute(tag, name)?
        .and_then(|times| times.parse().ok())
        .unwrap_or(1))
}

/// None where the cell's text is its value.
fn stored_value(tag: &BytesStart) -> Result<Option<Data>> {
    let number = attribute(tag, "office:value")?.and_then(|text| text.parse().ok());
    let truth = attribute(tag, "office:boolean-value")?.map(|text| Data::Bool(text == "true"));
    let date = attribute(tag, "office:date-value")?.map(Data::DateTimeIso);
    Ok(number.map(Data::Float).or(truth).or(date))
}

/// Visits up to so many filled cells of the sheet of this name, and returns the names of all sheets.
pub(super) fn visit(
    bytes: &[u8],
    wanted: Option<&str>,
    most: usize,
    visit: &mut Visitor,
) -> Result<Vec<String>> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    let mut reader =
        Reader::from_reader(BufReader::new(archive.by_name(CONTENT).map_err(damaged)?));
    reader.config_mut().expand_empty_elements = true;
    let (mut names, mut buffer, mut visited) = (Vec::new(), Vec::new(), 0);
    // The row so far: each filled cell's column, repeats and value.
    let mut cells = Vec::<(usize, usize, Data)>::new();
    let (mut row, mut column, mut rows, mut columns) = (0_usize, 0_usize, 1, 1);
    let (mut value, mut text, mut is_wanted, mut in_note) = (None, String::new(), false, false);
    loop {
        buffer.clear();
        match reader.read_event_into(&mut buffer).map_err(damaged)? {
            Event::Eof => return Ok(names),
            Event::Start(tag) if tag.name().as_ref() == "table:table" => {
                let name = attribute(&tag, "table:name")?.unwrap_or_default();
                (is_wanted, row) = (wanted == Some(&name), 0);
                names.push(name);
            }
            _ if !is_wanted => {}
            Event::Start(tag) => match tag.name().as_ref() {
                "table:table-row" => {
                    (column, rows) = (0, repeats(&tag, "table:number-rows-repeated")?)
                }
                "table:table-cell" | "table:covered-table-cell" => {
                    (value, columns) = (
                        stored_value(&tag)?,
                        repeats(&tag, "table:number-columns-repeated")?,
                    );
                    text.clear();
                }
                "office:annotation" => in_note = true,
                "text:p" | "text:s" | "text:tab" if !text.is_empty() && !in_note => text.push(' '),
                _ => {}
            },
            Event::Text(part) if !in_note => text += &part,
            Event::GeneralRef(name) if !in_note => {
                text += &quick_xml::escape::unescape(&format!("&{};", &*name)).map_err(damaged)?
            }
            Event::End(tag) => match tag.name().as_ref() {
                "office:annotation" => in_note = false,
                "table:table-cell" | "table:covered-table-cell" => {
                    let typed = Some(text.trim()).filter(|text| !text.is_empty());
                    let filled = value
                        .take()
                        .or_else(|| typed.map(|text| Data::String(text.to_owned())));
                    cells.extend(filled.map(|filled| (column, columns, filled)));
                    column = column.saturating_add(columns);
                }
                "table:table-row" => {
                    for row in (row..row.saturating_add(rows)).take_while(|_| !cells.is_empty()) {
                        if row >= limits::ROWS {
                            return Err(Error::too_many(limits::ROWS, "rows"));
                        }
                        for (first, times, value) in &cells {
                            (*first..first.saturating_add(*times))
                                .try_for_each(|column| visit(row, column, value))?;
                            visited += times;
                        }
                        if visited >= most {
                            return Ok(names);
                        }
                    }
                    cells.clear();
                    row = row.saturating_add(rows);
                }
                _ => {}
            },
            _ => {}
        }
    }
}
