//! What GEO writes above the table of a series matrix or of a DataSet (GDS).

use std::collections::HashMap;

use heatweave_science::require;

use super::Preamble;
use crate::{Error, Format, Record, Result, Sheet, Track, limits};

/// Tracks in the order in which they are first met, filled in any order.
#[derive(Default)]
struct Notes {
    tracks: Vec<Track>,
    by_name: HashMap<String, usize>,
    cells: usize,
}

impl Notes {
    fn add(&mut self, name: &str, sample: usize, value: &str) -> Result<()> {
        let index = *self.by_name.entry(name.to_lowercase()).or_insert_with(|| {
            self.tracks.push(Track::new(name.to_owned(), Vec::new()));
            self.tracks.len() - 1
        });
        let values = &mut self.tracks[index].values;
        self.cells = self.cells.max(sample + 1);
        if self.by_name.len().saturating_mul(self.cells) > limits::TEXT_CELLS {
            return Err(Error::too_many(limits::TEXT_CELLS, "cells of text"));
        }
        values.resize(values.len().max(sample + 1), String::new());
        if !values[sample].is_empty() {
            values[sample] += "; ";
        }
        values[sample] += value;
        Ok(())
    }

    /// A `!Sample_` row. Characteristics are `key: value`, and one row may mix keys.
    fn add_row(&mut self, field: &str, row: &Record) -> Result<()> {
        let (field, channel) = match field.strip_suffix("_ch2") {
            Some(field) => (field, " (channel 2)"),
            None => (field.trim_end_matches("_ch1"), ""),
        };
        for (sample, cell) in row
            .iter()
            .skip(1)
            .enumerate()
            .filter(|(_, cell)| !cell.is_empty())
        {
            let (name, value) = match field {
                "title" => ("title", cell),
                "source_name" => ("source", cell),
                "characteristics" => cell
                    .split_once(':')
                    .filter(|(key, _)| !key.is_empty())
                    .unwrap_or(("characteristics", cell)),
                _ => break,
            };
            self.add(&format!("{}{channel}", name.trim()), sample, value.trim())?;
        }
        Ok(())
    }
}

/// A group of a DataSet's samples, such as those whose "disease state" is "normal".
#[derive(Default)]
struct Subset {
    kind: String,
    description: String,
    samples: String,
}

pub(super) fn read_preamble(sheet: &mut Sheet) -> Result<Preamble> {
    let (mut notes, mut subsets) = (Notes::default(), Vec::<Subset>::new());
    let format = loop {
        let Some(row) = sheet.next().transpose()? else {
            return Err(Error::Invalid(
                "This GEO file has no table of values. Download the series matrix or the DataSet's \
                 SOFT file in full."
                    .to_owned(),
            ));
        };
        let (key, value) = row.get(0).split_once('=').unwrap_or((row.get(0), ""));
        match (key.trim(), subsets.last_mut()) {
            ("!series_matrix_table_begin", _) => break Format::GeoSeries,
            ("!dataset_table_begin", _) => break Format::GeoDataSet,
            ("^SUBSET", _) => subsets.push(Subset::default()),
            ("!subset_type", Some(subset)) => value.trim().clone_into(&mut subset.kind),
            ("!subset_description", Some(subset)) => {
                value.trim().clone_into(&mut subset.description)
            }
            ("!subset_sample_id", Some(subset)) => value.clone_into(&mut subset.samples),
            ("^SERIES", _) => {
                return Err(Error::Invalid(
                    "This is a GEO family file, with a table for each sample. Download the series \
                     matrix file from the same page."
                        .to_owned(),
                ));
            }
            (key, _) => {
                if let Some(field) = key.strip_prefix("!Sample_") {
                    notes.add_row(field, &row)?;
                }
            }
        }
    };
    sheet.skip_comments()?;
    require!(
        sheet.head().len() > 1,
        "The table in this GEO file is empty, as is usual for sequencing: the values are in the \
         series' supplementary files. Download one of those from the series' page and open it."
    );
    let header = &sheet.head()[0];
    let samples = if format == Format::GeoSeries {
        1..header.extent()
    } else {
        let is_sample = |heading: &&str| heading.starts_with("GSM");
        let start = header
            .iter()
            .take_while(|heading| !is_sample(heading))
            .count()
            .max(1);
        start..start + header.iter().skip(start).take_while(is_sample).count()
    };
    let positions: HashMap<_, _> = header
        .iter()
        .skip(samples.start)
        .zip(0..samples.len())
        .collect();
    for subset in subsets.iter().filter(|subset| !subset.kind.is_empty()) {
        for &sample in subset
            .samples
            .split(',')
            .filter_map(|name| positions.get(name.trim()))
        {
            notes.add(&subset.kind, sample, &subset.description)?;
        }
    }
    for track in &mut notes.tracks {
        track.values.resize(samples.len(), String::new());
        track.tidy(crate::Decimal::Point);
    }
    Ok(Preamble {
        format,
        samples: Some(samples),
        tracks: notes.tracks,
        ..Preamble::default()
    })
}
