//! A report's tables as one Excel workbook, written a piece at a time so that a page need not freeze.

use std::{
    fmt::Write as _,
    io::{Cursor, Write},
    ops::Range,
};

use heatweave_engine::{Cell, Error, Result, Table, row};
use heatweave_science::{require, text::count};
use itertools::Itertools;
use zip::{ZipWriter, write::SimpleFileOptions};

use super::html::escaped;

/// Excel's limits. A longer table goes on in a further sheet.
const MOST_ROWS: usize = 1_048_575;
const MOST_COLUMNS: usize = 16_384;
const LONGEST_TEXT: usize = 32_767;
const LONGEST_NAME: usize = 31;
const CELLS_IN_A_PIECE: usize = 10_000;

const SCHEMAS: &str = "http://schemas.openxmlformats.org";
const KINDS: &str = "application/vnd.openxmlformats";

pub struct Workbook(Vec<(String, Table, Range<usize>)>);

fn cell(xml: &mut String, cell: Cell) {
    let _ = match cell {
        Cell::Number(number) if number.is_finite() => write!(xml, "<c><v>{number:e}</v></c>"),
        Cell::Single(number) if number.is_finite() => write!(xml, "<c><v>{number:e}</v></c>"),
        Cell::Number(number) if number.is_infinite() => {
            return self::cell(xml, number.to_string().into());
        }
        // Text of this kind is never read as a formula or a date. Only `_x0041_` would be read as a letter.
        Cell::Text(text) => {
            let text = escaped(&String::from_iter(text.chars().take(LONGEST_TEXT)))
                .replace("_x0", "_x005F_x0");
            write!(
                xml,
                r#"<c t="inlineStr"><is><t xml:space="preserve">{text}</t></is></c>"#
            )
        }
        _ => write!(xml, "<c/>"),
    };
}

impl Workbook {
    /// A sheet of contents, and then each different table once.
    pub fn new(tables: &[(String, Table)]) -> Result<Self> {
        let mut different: Vec<(Vec<&str>, &Table)> = Vec::new();
        for (panel, table) in tables {
            require!(
                table.header.len() <= MOST_COLUMNS,
                "The table {} of panel {panel} has {} columns, and a workbook holds {}. Save it as TSV from its own page.",
                table.name,
                count(table.header.len()),
                count(MOST_COLUMNS)
            );
            let is_missing = |cell: &Cell| *cell != cell.clone();
            let is_same = |other: &Table| {
                (&other.name, &other.header, other.rows) == (&table.name, &table.header, table.rows)
                    && (0..table.rows).all(|at| {
                        table
                            .row(at)
                            .iter()
                            .zip(&other.row(at))
                            .all(|(a, b)| a == b || is_missing(a) && is_missing(b))
                    })
            };
            match different.iter_mut().find(|(_, other)| is_same(other)) {
                Some((panels, _)) => panels.push(panel),
                None => different.push((vec![panel], table)),
            }
        }
        let (mut sheets, mut contents) = (Vec::<(String, _, _)>::new(), Vec::new());
        for (panels, table) in different {
            for start in (0..table.rows.max(1)).step_by(MOST_ROWS) {
                let stem = String::from_iter(
                    format!("{} {}", panels[0], table.name)
                        .chars()
                        .take(LONGEST_NAME - 3),
                );
                let mut names = [stem.clone()]
                    .into_iter()
                    .chain((2..).map(|copy| format!("{stem} {copy}")));
                let name = names
                    .find(|name| {
                        sheets
                            .iter()
                            .all(|sheet| !sheet.0.eq_ignore_ascii_case(name))
                    })
                    .expect("there is no last");
                let rows = start..table.rows.min(start + MOST_ROWS);
                contents.push(row![
                    &name,
                    panels.join(", "),
                    rows.len(),
                    table.header.len()
                ]);
                sheets.push((name, table.clone(), rows));
            }
        }
        let contents = Table::of_rows("", ["sheet", "panels", "rows", "columns"], contents);
        sheets.insert(
            0,
            ("Contents".to_owned(), contents.clone(), 0..contents.rows),
        );
        Ok(Self(sheets))
    }

    /// The parts that say what the sheets are.
    fn index(&self) -> [(&str, String); 4] {
        let each = |entry: &dyn Fn(usize, &str) -> String| {
            self.0
                .iter()
                .zip(1..)
                .map(|(sheet, at)| entry(at, &sheet.0))
                .join("")
        };
        let relation = |id: usize, kind: &str, target: &str| {
            format!(
                r#"<Relationship Id="r{id}" Type="{SCHEMAS}/officeDocument/2006/relationships/{kind}" Target="{target}"/>"#
            )
        };
        let relations = |all: String| {
            format!(
                r#"<Relationships xmlns="{SCHEMAS}/package/2006/relationships">{all}</Relationships>"#
            )
        };
        let kind = |part: &str, kind: &str| {
            format!(
                r#"<Override PartName="/xl/{part}.xml" ContentType="{KINDS}-officedocument.spreadsheetml.{kind}+xml"/>"#
            )
        };
        let kinds = kind("workbook", "sheet.main")
            + &each(&|at, _| kind(&format!("worksheets/sheet{at}"), "worksheet"));
        let sheets = each(&|at, name| {
            format!(
                r#"<sheet name="{}" sheetId="{at}" r:id="r{at}"/>"#,
                escaped(name)
            )
        });
        [
            (
                "[Content_Types].xml",
                format!(
                    r#"<Types xmlns="{SCHEMAS}/package/2006/content-types"><Default Extension="rels" ContentType="{KINDS}-package.relationships+xml"/><Default Extension="xml" ContentType="application/xml"/>{kinds}</Types>"#
                ),
            ),
            (
                "_rels/.rels",
                relations(relation(1, "officeDocument", "xl/workbook.xml")),
            ),
            (
                "xl/workbook.xml",
                format!(
                    r#"<workbook xmlns="{SCHEMAS}/spreadsheetml/2006/main" xmlns:r="{SCHEMAS}/officeDocument/2006/relationships"><bookViews><workbookView/></bookViews><sheets>{sheets}</sheets></workbook>"#
                ),
            ),
            (
                "xl/_rels/workbook.xml.rels",
                relations(each(&|at, _| {
                    relation(at, "worksheet", &format!("worksheets/sheet{at}.xml"))
                })),
            ),
        ]
    }

    /// Calls `pause` between pieces.
    pub async fn bytes(&self, pause: impl AsyncFn()) -> Result<Vec<u8>> {
        let written = async {
            let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
            let options = SimpleFileOptions::default().compression_level(Some(2));
            for (name, xml) in self.index() {
                zip.start_file(name, options)?;
                zip.write_all(xml.as_bytes())?;
            }
            for ((_, table, rows), at) in self.0.iter().zip(1..) {
                zip.start_file(format!("xl/worksheets/sheet{at}.xml"), options)?;
                let mut xml = format!(
                    r#"<worksheet xmlns="{SCHEMAS}/spreadsheetml/2006/main"><sheetViews><sheetView workbookViewId="0"><pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews><sheetFormatPr defaultColWidth="18" defaultRowHeight="15"/><sheetData>"#
                );
                let header = table.header.iter().map(Cell::from).collect_vec();
                for (cells, number) in [header]
                    .into_iter()
                    .chain(rows.clone().map(|row| table.row(row)))
                    .zip(1_usize..)
                {
                    xml += &format!(r#"<row r="{number}">"#);
                    cells.into_iter().for_each(|own| cell(&mut xml, own));
                    xml += "</row>";
                    if number.is_multiple_of(CELLS_IN_A_PIECE / table.header.len().max(1) + 1) {
                        zip.write_all(std::mem::take(&mut xml).as_bytes())?;
                        pause().await;
                    }
                }
                zip.write_all((xml + "</sheetData></worksheet>").as_bytes())?;
            }
            zip.finish()
        };
        let failed = |error| {
            Error::invalid(format!(
                "The workbook could not be written ({error}). Save the largest tables as TSV."
            ))
        };
        written.await.map(Cursor::into_inner).map_err(failed)
    }
}
