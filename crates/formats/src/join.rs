//! Adds a table of samples or of genes to a dataset, by name.

use std::{
    collections::{HashMap, HashSet},
    fmt,
};

use heatweave_science::{
    require,
    text::{count, counted, some_names},
};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::{Axis, Dataset, Error, Lookup, Result, Side, Table, Track, is_number, quoted};

/// What a join matched. It displays as a notice.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Joined {
    pub side: Side,
    /// The table's column of names; none where rows were matched in order.
    pub key: Option<String>,
    /// The names that the new tracks have in the dataset.
    pub tracks: Vec<String>,
    pub matched: usize,
    /// The dataset's names that the table lacks.
    pub unmatched: Vec<String>,
    /// The table's names that the dataset lacks.
    pub unused: Vec<String>,
    /// Names with several rows that differ, of which the first was used.
    pub conflicting: Vec<String>,
}

impl fmt::Display for Joined {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let noun = self.side.noun();
        let all = counted(self.matched + self.unmatched.len(), noun);
        let how = self
            .key
            .as_ref()
            .map_or("in order".to_owned(), |key| format!("by {}", quoted(key)));
        write!(out, "Matched {} of {all} {how}", count(self.matched))?;
        match &self.tracks[..] {
            [] => write!(out, "; the table has nothing new.")?,
            tracks => write!(out, " and added {}.", some_names(tracks))?,
        }
        let lists = [
            ("Not in the table", &self.unmatched),
            ("Only in the table", &self.unused),
            ("Used the first of several rows for", &self.conflicting),
        ];
        for (label, names) in lists.into_iter().filter(|(_, names)| !names.is_empty()) {
            write!(out, " {label}: {}.", some_names(names))?;
        }
        Ok(())
    }
}

/// One way to read the table against the dataset.
struct Pairing {
    side: Side,
    key: usize,
    /// For each name on that side, its rows in the table.
    rows: Vec<Vec<usize>>,
}

impl Pairing {
    fn matched(&self) -> usize {
        self.rows.iter().filter(|rows| !rows.is_empty()).count()
    }
}

/// Works out which column holds names, and whether they are samples or genes, then adds the other
/// columns as tracks. The dataset is unchanged if nothing matches.
pub fn join(dataset: &mut Dataset, table: &Table) -> Result<Joined> {
    if table.is_positional {
        return join_in_order(&mut dataset.samples, table);
    }
    let mut columns = table.columns.clone();
    let mut pairing = best_pairing(dataset, &columns);
    let headings = Lookup::of_names(&columns.iter().map(|column| &column.name).collect_vec());
    let in_header = dataset
        .samples
        .names
        .iter()
        .filter(|name| !headings.rows(name).is_empty())
        .count();
    if in_header > pairing.as_ref().map_or(0, Pairing::matched).max(1) {
        columns = turned(&columns);
        pairing = best_pairing(dataset, &columns);
    } else if let Some(found) = &pairing
        && heading_is_a_name(dataset, found, &columns)
    {
        for (column, number) in columns.iter_mut().zip(1..) {
            let first = std::mem::replace(&mut column.name, format!("column {number}"));
            column.values.insert(0, first);
        }
        pairing = best_pairing(dataset, &columns);
    }
    let pairing = pairing.ok_or_else(|| {
        let examples = |names: &[String]| names.iter().take(2).map(|name| quoted(name)).join(", ");
        Error::Invalid(format!(
            "No column of this table names the dataset's samples ({}) or its genes ({}): its first \
             column starts {}. Add a column with those names.",
            examples(&dataset.samples.names),
            examples(&dataset.genes.names),
            examples(columns.first().map_or(&[], |column| &column.values)),
        ))
    })?;
    let axis = pairing.side.pick(&mut dataset.genes, &mut dataset.samples);
    Ok(apply(axis, &pairing, columns))
}

/// Whether the table has no header, so that its first row was taken for one.
fn heading_is_a_name(dataset: &Dataset, pairing: &Pairing, columns: &[Track]) -> bool {
    let axis = pairing.side.pick(&dataset.genes, &dataset.samples);
    let heading = &columns[pairing.key].name;
    axis.names
        .iter()
        .zip(&pairing.rows)
        .any(|(name, rows)| rows.is_empty() && name.eq_ignore_ascii_case(heading))
}

/// A table with a column for each sample, as one with a row for each.
fn turned(columns: &[Track]) -> Vec<Track> {
    let (labels, samples) = (&columns[0], &columns[1..]);
    let names = Track::new(
        "the header",
        samples.iter().map(|sample| sample.name.clone()).collect(),
    );
    let track = |(row, name): (usize, &String)| {
        Track::new(
            name.clone(),
            samples
                .iter()
                .map(|sample| sample.values[row].clone())
                .collect(),
        )
    };
    std::iter::once(names)
        .chain(labels.values.iter().enumerate().map(track))
        .collect()
}

fn best_pairing(dataset: &Dataset, columns: &[Track]) -> Option<Pairing> {
    /// Names stand at the start or the end of a wide table.
    const COLUMNS_TRIED: usize = 12;
    let mut best: Option<(usize, Pairing)> = None;
    for key in (0..columns.len()).filter(|key| *key < COLUMNS_TRIED || key + 1 == columns.len()) {
        let lookup = Lookup::of_names(&columns[key].values);
        for (side, axis) in [
            (Side::Samples, &dataset.samples),
            (Side::Genes, &dataset.genes),
        ] {
            let symbols = axis.symbols().filter(|_| side == Side::Genes);
            let rows_of = |(at, name): (usize, &String)| {
                // A TCGA sample's barcode starts with its patient's.
                let patient = name.get(..12).filter(|_| name.starts_with("TCGA"));
                let spellings = [
                    Some(name.as_str()),
                    symbols.map(|track| track.values[at].as_str()),
                    patient,
                ];
                let found = spellings
                    .into_iter()
                    .flatten()
                    .map(|name| lookup.rows(name))
                    .find(|rows| !rows.is_empty());
                found.unwrap_or_default().iter().copied().take(10).collect()
            };
            let pairing = Pairing {
                side,
                key,
                rows: axis.names.iter().enumerate().map(rows_of).collect(),
            };
            let used = pairing
                .rows
                .iter()
                .filter_map(|rows| rows.first())
                .unique()
                .count();
            // Ages and scores meet numbered names by chance, so numbers must match for the most part.
            let values = &columns[key].values;
            let is_chance = values
                .iter()
                .all(|value| value.is_empty() || is_number(value))
                && 2 * used <= values.len().min(axis.names.len());
            if used > best.as_ref().map_or(0, |(used, _)| *used) && !is_chance {
                best = Some((used, pairing));
            }
        }
    }
    best.map(|(_, pairing)| pairing)
}

fn apply(axis: &mut Axis, pairing: &Pairing, mut columns: Vec<Track>) -> Joined {
    let key = columns.remove(pairing.key);
    let names_where = |holds: &dyn Fn(&[usize]) -> bool| {
        let names = axis
            .names
            .iter()
            .zip(&pairing.rows)
            .filter(|(_, rows)| holds(rows));
        names.map(|(name, _)| name.clone()).collect()
    };
    let differ = |rows: &[usize]| {
        columns
            .iter()
            .any(|column| !rows.iter().map(|&row| &column.values[row]).all_equal())
    };
    let used: HashSet<_> = pairing
        .rows
        .iter()
        .flatten()
        .map(|&row| &key.values[row])
        .collect();
    let unused = key
        .values
        .iter()
        .filter(|name| !name.is_empty() && !used.contains(name));
    let (unmatched, conflicting) = (names_where(&<[usize]>::is_empty), names_where(&differ));
    let aligned = columns.iter().map(|column| {
        let value = |rows: &Vec<usize>| {
            rows.first()
                .map_or_else(String::new, |&row| column.values[row].clone())
        };
        Track::new(
            column.name.clone(),
            pairing.rows.iter().map(value).collect(),
        )
    });
    Joined {
        side: pairing.side,
        tracks: add_tracks(axis, aligned),
        matched: pairing.matched(),
        unused: unused.unique().cloned().collect(),
        key: Some(key.name.clone()),
        unmatched,
        conflicting,
    }
}

fn join_in_order(samples: &mut Axis, table: &Table) -> Result<Joined> {
    require!(
        table.lines.len() == samples.names.len(),
        "This file labels {} in order, but the dataset has {}. Open the matrix that it belongs to.",
        counted(table.lines.len(), "sample"),
        count(samples.names.len())
    );
    Ok(Joined {
        side: Side::Samples,
        key: None,
        tracks: add_tracks(samples, table.columns.iter().cloned()),
        matched: table.lines.len(),
        unmatched: Vec::new(),
        unused: Vec::new(),
        conflicting: Vec::new(),
    })
}

/// Adds tracks under free names, which it returns, except those that the axis already has.
fn add_tracks(axis: &mut Axis, tracks: impl Iterator<Item = Track>) -> Vec<String> {
    let key = |track: &Track| track.name.to_ascii_lowercase();
    let mut places: HashMap<_, usize> = axis.tracks.iter().map(key).zip(0..).collect();
    let add = |mut track: Track| {
        let (wanted, mut copies) = (track.name.clone(), 1);
        while let Some(&other) = places.get(&key(&track)) {
            if axis.tracks[other].values == track.values {
                return None;
            }
            copies += 1;
            track.name = format!("{wanted} ({copies})");
        }
        places.insert(key(&track), axis.tracks.len());
        Some(axis.tracks.push_mut(track).name.clone())
    };
    tracks.filter_map(add).collect()
}
