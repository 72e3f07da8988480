//! Adds a table of samples or of genes to a dataset, by name.

mod pairing;

use std::{
    collections::{HashMap, HashSet},
    fmt,
};

use heatweave_science::{
    require,
    text::{count, counted, some_names},
};
use itertools::Itertools;
pub use pairing::rows_name_samples;
use pairing::{Pairing, choose, counts_rows, pairings};
use serde::{Deserialize, Serialize};

use crate::{
    Axis, Dataset, Error, Guess, Lookup, Result, Side, Table, Track, heading::heads_patients,
    quoted,
};

/// What a join matched. It displays as a notice.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Joined {
    pub side: Side,
    /// The table's column of names; none where rows were matched in order.
    pub key: Option<String>,
    /// How that column was chosen, and which others match.
    pub guess: Option<Guess>,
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

impl Joined {
    /// Without the names that did not match.
    pub fn summary(&self) -> String {
        let noun = self.side.noun();
        let all = counted(self.matched + self.unmatched.len(), noun);
        let how = self
            .key
            .as_ref()
            .map_or("in order".to_owned(), |key| format!("by {}", quoted(key)));
        let added = match &self.tracks[..] {
            [] => "; the table has nothing new".to_owned(),
            tracks => format!(" and added {}", some_names(tracks)),
        };
        format!("Matched {} of {all} {how}{added}.", count(self.matched))
    }
}

impl fmt::Display for Joined {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.summary())?;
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

/// Works out which column holds names, and whether they are samples or genes, then adds the other
/// columns as tracks. The dataset is unchanged if nothing matches.
pub fn join(dataset: &mut Dataset, table: &Table) -> Result<Joined> {
    join_by(dataset, table, None)
}

/// As [`join`], by this column if one is stated.
pub fn join_by(dataset: &mut Dataset, table: &Table, stated: Option<&str>) -> Result<Joined> {
    if table.is_positional {
        return join_in_order(&mut dataset.samples, table);
    }
    let mut columns = table.columns.clone();
    let mut found = pairings(dataset, &columns, stated);
    let headings = Lookup::of_names(&columns.iter().map(|column| &column.name).collect_vec());
    let in_header = headings
        .pair(&dataset.samples.names)
        .iter()
        .filter(|rows| !rows.is_empty())
        .count();
    if in_header > found.first().map_or(0, Pairing::matched).max(1) {
        columns = turned(&columns);
        found = pairings(dataset, &columns, stated);
    } else if found
        .first()
        .is_some_and(|best| heading_is_a_name(dataset, best, &columns))
    {
        for (column, number) in columns.iter_mut().zip(1..) {
            let first = std::mem::replace(&mut column.name, format!("column {number}"));
            *column = Track::new(
                &column.name,
                [first].into_iter().chain(column.values.drain(..)).collect(),
            );
        }
        found = pairings(dataset, &columns, stated);
    }
    if found.is_empty() {
        let examples = |names: &[String]| names.iter().take(2).map(|name| quoted(name)).join(", ");
        return Err(Error::Invalid(format!(
            "No column of this table names the dataset's samples ({}) or its genes ({}): its first \
             column starts {}. Add a column with those names.",
            examples(&dataset.samples.names),
            examples(&dataset.genes.names),
            examples(columns.first().map_or(&[], |column| &column.values)),
        )));
    }
    let (pairing, guess) = choose(&found, &columns, stated)?;
    let axis = pairing.side.pick(&mut dataset.genes, &mut dataset.samples);
    Ok(Joined {
        guess: Some(guess),
        ..apply(axis, pairing, columns)
    })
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

/// Whether samples share patients, who would count twice without the key. A TCGA barcode names its own.
fn alone_tells_patients(key: &Track, pairing: &Pairing, axis: &Axis) -> bool {
    pairing.side == Side::Samples
        && heads_patients(&key.name)
        && pairing.rows_used() < pairing.matched()
        && !axis.tracks.iter().any(|track| heads_patients(&track.name))
        && !axis.names.iter().all(|name| name.starts_with("TCGA"))
}

fn apply(axis: &mut Axis, pairing: &Pairing, mut columns: Vec<Track>) -> Joined {
    let has_counter = pairing.key > 0 && counts_rows(&columns[0], 0);
    let key = columns.remove(pairing.key);
    columns.drain(..usize::from(has_counter));
    if alone_tells_patients(&key, pairing, axis) {
        columns.insert(0, key.clone());
    }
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
        column.with_values(pairing.rows.iter().map(value).collect())
    });
    Joined {
        side: pairing.side,
        tracks: add_tracks(axis, aligned),
        matched: pairing.matched(),
        unused: unused.unique().cloned().collect(),
        key: Some(key.name.clone()),
        guess: None,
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
        guess: None,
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
