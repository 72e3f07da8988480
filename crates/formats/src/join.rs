//! Adds a table of samples or of genes to a dataset, by name.

use std::{
    collections::{HashMap, HashSet},
    fmt,
};

use heatweave_science::{
    Ordered, require,
    text::{count, counted, some_names},
};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::{
    Axis, Candidate, Dataset, Error, Guess, Lookup, Result, Side, Table, Topic, Track, heads_names,
    is_number,
    matrix::{FILE_TRACK, stems},
    plain_heading, quoted,
    vocabulary::heads_row_numbers,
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

/// One way to read the table against the dataset.
struct Pairing {
    side: Side,
    key: usize,
    /// For each name on that side, its rows in the table.
    rows: Vec<Vec<usize>>,
    /// Higher is better: see [`pairings`].
    merit: (bool, usize, usize, bool),
}

impl Pairing {
    fn matched(&self) -> usize {
        self.rows.iter().filter(|rows| !rows.is_empty()).count()
    }

    fn rows_used(&self) -> usize {
        self.rows
            .iter()
            .filter_map(|rows| rows.first())
            .unique()
            .count()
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

/// The stated pairing, or the best. If another is as good and pairs other rows, it asks.
fn choose<'a>(
    found: &'a [Pairing],
    columns: &[Track],
    stated: Option<&str>,
) -> Result<(&'a Pairing, Guess)> {
    let name = |pairing: &Pairing| columns[pairing.key].name.as_str();
    let candidates = found
        .iter()
        .map(|pairing| Candidate::named(name(pairing)))
        .collect_vec();
    let ask = |question: String| Guess::question(Topic::Key, candidates.clone(), question);
    let best = &found[0];
    let (chosen, reason) = match stated {
        Some(stated) => {
            let is_stated =
                |pairing: &&Pairing| plain_heading(name(pairing)) == plain_heading(stated);
            let question = format!(
                "No column {} matches the dataset. Which column holds the names?",
                quoted(stated)
            );
            (
                found.iter().find(is_stated).ok_or_else(|| ask(question))?,
                None,
            )
        }
        None => {
            let is_rival = |other: &&Pairing| {
                other.merit == best.merit && other.side == best.side && other.rows != best.rows
            };
            if let Some(rival) = found.iter().find(is_rival) {
                let [best, rival] = [best, rival].map(|pairing| quoted(name(pairing)));
                return Err(ask(format!("{best} and {rival} both match the dataset, but pair other rows. Which holds the names?")).into());
            }
            let all = counted(best.rows.len(), best.side.noun());
            (
                best,
                Some(format!("It matches {} of {all}.", count(best.matched()))),
            )
        }
    };
    Ok((
        chosen,
        Guess::decided(Topic::Key, candidates, name(chosen), reason),
    ))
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

/// For each name on an axis, its rows among a column's values.
pub(crate) fn rows_of(
    axis: &Axis,
    side: Side,
    lookup: &Lookup,
    keys: &[String],
) -> Vec<Vec<usize>> {
    let mut rows = lookup.pair(&axis.names);
    if let Some(files) = axis.track(FILE_TRACK).filter(|_| side == Side::Samples) {
        let names = files
            .values
            .iter()
            .map(|path| path.rsplit(['/', '\\']).next().unwrap_or(path));
        for by_file in [
            lookup.pair(&files.values),
            lookup.pair(&names.collect_vec()),
        ] {
            let unmatched = rows
                .iter_mut()
                .zip(by_file)
                .filter(|(own, _)| own.is_empty());
            unmatched.for_each(|(own, by_file)| *own = by_file);
        }
    }
    // Probes share their gene's row, and a TCGA patient's samples share the patient's.
    let symbols = axis.symbols().filter(|_| side == Side::Genes);
    for (at, own) in rows
        .iter_mut()
        .enumerate()
        .filter(|(_, own)| own.is_empty())
    {
        let name = &axis.names[at];
        let barcodes =
            [16, 15, 12].map(|length| name.get(..length).filter(|_| name.starts_with("TCGA")));
        let shared = symbols
            .map(|track| track.values[at].as_str())
            .into_iter()
            .chain(barcodes.into_iter().flatten());
        *own = shared
            .map(|name| lookup.rows(name))
            .find(|rows| !rows.is_empty())
            .unwrap_or_default();
    }
    let rows = rows
        .into_iter()
        .map(|own| own.iter().copied().take(10).collect_vec())
        .collect_vec();
    if side == Side::Samples && 2 * rows.iter().filter(|own| own.is_empty()).count() > rows.len() {
        return by_start(&axis.names, keys).unwrap_or(rows);
    }
    rows
}

/// Pairs `ctrl_1_S7_L001` with `ctrl_1`, or a file's name with its sample's, if most pair one to one.
fn by_start(names: &[String], keys: &[String]) -> Option<Vec<Vec<usize>>> {
    let stems = Lookup::of_names(&stems(keys.iter().map(String::as_str)));
    let rows_of = |name: &String| {
        let starts = name
            .rmatch_indices(['_', '.', '-', ' '])
            .map(|(end, _)| &name[..end]);
        let found = [name.as_str()]
            .into_iter()
            .chain(starts)
            .map(|start| stems.rows(start))
            .find(|rows| !rows.is_empty());
        found
            .unwrap_or_default()
            .iter()
            .copied()
            .take(2)
            .collect_vec()
    };
    let rows = names.iter().map(rows_of).collect_vec();
    let is_sound = rows.iter().flatten().all_unique()
        && rows.iter().all(|own| own.len() < 2)
        && 2 * rows.iter().flatten().count() > names.len();
    is_sound.then_some(rows)
}

/// Whether a column is the running number that R and pandas put before a table.
fn counts_rows(column: &Track, position: usize) -> bool {
    position == 0
        && heads_row_numbers(&column.name)
        && column
            .values
            .iter()
            .all(|value| value.parse::<u32>().is_ok())
}

/// Each column that matches the samples or the genes. The best comes first: a real column before
/// row numbers, then the one that matches most, most exactly, and then one that is headed as names.
fn pairings(dataset: &Dataset, columns: &[Track], stated: Option<&str>) -> Vec<Pairing> {
    /// A larger table is searched only at its start, at its end and under headings of names.
    const CELLS_TRIED: usize = 500_000;
    const COLUMNS_TRIED: usize = 12;
    let is_stated = |column: &Track| {
        stated.is_some_and(|name| plain_heading(name) == plain_heading(&column.name))
    };
    let is_near = |key: usize| key < COLUMNS_TRIED || key + 1 == columns.len();
    let is_tried = |&(key, column): &(usize, &Track)| {
        is_near(key)
            || key * column.values.len() < CELLS_TRIED
            || heads_names(&column.name)
            || is_stated(column)
    };
    let best_side = |(key, column): (usize, &Track)| {
        let (values, lookup) = (&column.values, Lookup::of_names(&column.values));
        let pairing = |(side, axis): (Side, &Axis)| {
            let rows = rows_of(axis, side, &lookup, values);
            let is_exact = |(name, rows): &(&String, &Vec<usize>)| {
                rows.first().is_some_and(|&row| values[row] == **name)
            };
            let exact = axis.names.iter().zip(&rows).filter(is_exact).count();
            let mut pairing = Pairing {
                side,
                key,
                rows,
                merit: Default::default(),
            };
            let (used, possible) = (pairing.rows_used(), values.len().min(axis.names.len()));
            pairing.merit = (
                !counts_rows(column, key) && 2 * used > possible,
                used,
                exact,
                heads_names(&column.name),
            );
            // Ages and scores meet numbered names by chance, so numbers must match for the most part.
            let is_chance = values
                .iter()
                .all(|value| value.is_empty() || is_number(value))
                && 2 * used <= possible;
            (used > 0 && (!is_chance || is_stated(column))).then_some(pairing)
        };
        let sides = [
            (Side::Genes, &dataset.genes),
            (Side::Samples, &dataset.samples),
        ];
        let may_name_genes = is_near(key) || heads_names(&column.name) || is_stated(column);
        sides
            .into_iter()
            .skip(usize::from(!may_name_genes))
            .filter_map(pairing)
            .max_by_key(|pairing| pairing.merit)
    };
    let found = columns
        .iter()
        .enumerate()
        .filter(is_tried)
        .filter_map(best_side);
    found.ordered_by(|a, b| b.merit.cmp(&a.merit))
}

fn apply(axis: &mut Axis, pairing: &Pairing, mut columns: Vec<Track>) -> Joined {
    let has_counter = pairing.key > 0 && counts_rows(&columns[0], 0);
    let key = columns.remove(pairing.key);
    columns.drain(..usize::from(has_counter));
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
