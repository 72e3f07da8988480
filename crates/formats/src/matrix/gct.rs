//! The two lines above a GCT table: its version and its sizes.

use itertools::Itertools;

use super::Preamble;
use crate::{Error, Format, Result, Sheet, quoted};

pub(super) fn read_preamble(sheet: &mut Sheet) -> Result<Preamble> {
    let version = sheet.remove(0).unwrap_or_default();
    let line = sheet.remove(0).unwrap_or_default();
    let sizes = line
        .iter()
        .flat_map(str::split_whitespace)
        .map(str::parse::<usize>);
    let width = sheet.head().front().map_or(0, |header| header.extent());
    let (rows, columns, gene_tracks, track_rows) = match sizes
        .try_collect::<_, Vec<_>, _>()
        .as_deref()
    {
        Ok(&[rows, columns]) => {
            // People delete the Description column, or samples, without mending the sizes.
            let has_description = sheet.head().front().is_some_and(|header| {
                let is_text = sheet
                    .head()
                    .iter()
                    .skip(1)
                    .all(|row| !crate::is_number(row.get(1)));
                let is_extra = width.checked_sub(columns) == Some(2);
                header.get(1).to_lowercase().starts_with("desc")
                    || is_extra
                    || is_text && width - 1 != columns
            });
            (rows, columns, usize::from(has_description), 0)
        }
        Ok(&[rows, columns, gene_tracks, track_rows]) => (rows, columns, gene_tracks, track_rows),
        _ => {
            return Err(Error::on_line(
                line.line.max(version.line + 1),
                format_args!(
                    "a GCT file gives its numbers of rows and columns here, not {}. Add them, or \
                     remove the line above.",
                    quoted(line.typed().trim())
                ),
            ));
        }
    };
    let samples = gene_tracks.saturating_add(1).min(width)..width;
    if samples.len() != columns {
        let found = samples.len();
        sheet.notices.push(format!(
            "Line {} announces {columns} samples, but the table has {found}.",
            line.line
        ));
    }
    Ok(Preamble {
        format: Format::Gct,
        samples: Some(samples),
        track_rows,
        rows: Some(rows),
        ..Preamble::default()
    })
}
