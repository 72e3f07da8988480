//! A long table, with one row for each gene and sample, turned into a matrix.

use std::collections::HashMap;

use heatweave_science::{Matrix, Ordered, text::some_names};
use itertools::Itertools;

use crate::{
    Axis, Candidate, Dataset, Error, Guess, Result, Topic, Track, folded, heads_names, limits,
    quoted, vocabulary::heads_samples,
};

const NOT_LONG: &str = "none";
/// Samples are sought in so many columns, and in their pairs.
const COLUMNS_TRIED: usize = 12;

/// The different values of a column in the order of their first rows, and each row's place among them.
#[derive(Clone)]
struct Levels {
    first_rows: Vec<usize>,
    of_row: Vec<u32>,
}

impl Levels {
    fn of<T: std::hash::Hash + Eq>(values: impl Iterator<Item = T>) -> Self {
        let (mut places, mut first_rows) = (HashMap::new(), Vec::new());
        let place = |(row, value)| {
            *places.entry(value).or_insert_with(|| {
                first_rows.push(row);
                first_rows.len() as u32 - 1
            })
        };
        let of_row = values.enumerate().map(place).collect();
        Self { first_rows, of_row }
    }

    fn len(&self) -> usize {
        self.first_rows.len()
    }

    fn crossed(&self, other: &Self) -> Self {
        Self::of(self.of_row.iter().zip(&other.of_row))
    }

    /// Makes one level of spellings that differ only in letter case, unless they meet in one of the
    /// other's levels and so are two things, as the fly's Dl and dl are.
    fn respelled(&self, name: &dyn Fn(usize) -> String, other: &Self) -> Self {
        let merged = Self::of(self.first_rows.iter().map(|&row| folded(&name(row))));
        let merged = Self::of(
            self.of_row
                .iter()
                .map(|&level| merged.of_row[level as usize]),
        );
        let is_sound =
            merged.len() == self.len() || merged.crossed(other).len() == self.crossed(other).len();
        if is_sound { merged } else { self.clone() }
    }

    /// A track with one value for each level, if no level has two.
    fn summary(&self, track: &Track) -> Option<Track> {
        let agrees = |(value, &level): (&String, &u32)| {
            *value == track.values[self.first_rows[level as usize]]
        };
        let values = || self.first_rows.iter().map(|&row| track.values[row].clone());
        track
            .values
            .iter()
            .zip(&self.of_row)
            .all(agrees)
            .then(|| Track::new(&track.name, values().collect()))
    }
}

/// Some columns that may name the samples.
struct Key {
    columns: Vec<usize>,
    name: String,
    levels: Levels,
}

/// Pivots the dataset if it is long. `heading` is that of its names.
pub(super) fn pivot(
    dataset: &mut Dataset,
    heading: &str,
    stated: Option<&str>,
    notices: &mut Vec<String>,
) -> Result<Option<Guess>> {
    let (rows, width) = dataset.values.dim();
    let names = (width <= 4).then(|| Levels::of(dataset.genes.names.iter()));
    let Some(names) = names.filter(|names| 3 * names.len() <= 2 * rows) else {
        return refuse_stated(stated);
    };
    // A column such as a day or a replicate has no more values than a gene has rows.
    let column = |at: usize| dataset.values.column(at);
    let is_code = |&at: &usize| {
        width > 1
            && column(at)
                .iter()
                .map(|x| x.to_bits())
                .unique()
                .nth(2 * rows / names.len())
                .is_none()
    };
    let (codes, measured): (Vec<_>, Vec<_>) = (0..width).partition(is_code);
    let [measured] = measured[..] else {
        return refuse_stated(stated);
    };
    let spelled = |at: usize| {
        Track::new(
            &dataset.samples.names[at],
            column(at).iter().map(f32::to_string).collect(),
        )
    };
    let codes = codes.into_iter().map(spelled).collect_vec();
    let tracks = dataset.genes.tracks.iter().chain(&codes).collect_vec();

    let keys = possible_keys(&tracks, &names);
    let candidates = keys.iter().map(|key| Candidate::named(&key.name));
    let candidates = candidates
        .chain([Candidate::new(NOT_LONG, "None: a row is a gene")])
        .collect_vec();
    let key = match stated {
        _ if keys.is_empty() => return refuse_stated(stated),
        Some(NOT_LONG) => {
            return Ok(Some(Guess::decided(
                Topic::SamplesIn,
                candidates,
                NOT_LONG,
                None,
            )));
        }
        Some(name) => keys
            .iter()
            .find(|key| key.name.eq_ignore_ascii_case(name))
            .ok_or_else(|| {
                let question = format!(
                    "{} does not tell the samples apart. What does?",
                    quoted(name)
                );
                Guess::question(Topic::SamplesIn, candidates.clone(), question)
            })?,
        None => &keys[0],
    };
    let reason = "The table is long: it has a row for each gene in each sample.".to_owned();
    let guess = Guess::decided(
        Topic::SamplesIn,
        candidates,
        &key.name,
        stated.is_none().then_some(reason),
    );

    let label = |row: usize| {
        key.columns
            .iter()
            .map(|&at| &tracks[at].values[row])
            .join("_")
    };
    let side = |own: &Levels, name: &dyn Fn(usize) -> String, other| {
        let levels = own.respelled(name, other);
        let names = levels.first_rows.iter().map(|&row| name(row)).collect_vec();
        (levels, names)
    };
    let mut sides = [
        side(&names, &|row| dataset.genes.names[row].clone(), &key.levels),
        side(&key.levels, &label, &names),
    ];
    let names_genes = |heading: &str| heads_names(heading) && !heads_samples(heading);
    let are_genes = |own: &str, other: &str| names_genes(own) || heads_samples(other);
    if !are_genes(heading, &key.name)
        && (are_genes(&key.name, heading) || key.levels.len() > names.len())
    {
        sides.reverse();
    }
    let [(genes, gene_names), (samples, sample_names)] = sides;
    // A gene that is listed twice for a sample gets two rows, as it would in a matrix.
    let (pairs, mut seen) = (genes.crossed(&samples), vec![0_u32; rows]);
    let repeats = pairs.of_row.iter().map(|&pair| {
        seen[pair as usize] += 1;
        seen[pair as usize]
    });
    let new_rows = Levels::of(genes.of_row.iter().zip(repeats));
    if new_rows.len().saturating_mul(samples.len()) > limits::MATRIX_CELLS {
        return Err(Error::too_many(limits::MATRIX_CELLS, "values"));
    }
    let mut values = ndarray::Array2::from_elem((new_rows.len(), samples.len()), f32::NAN);
    for (row, &value) in column(measured).iter().enumerate() {
        values[(new_rows.of_row[row] as usize, samples.of_row[row] as usize)] = value;
    }
    let name = |&row: &usize| gene_names[genes.of_row[row] as usize].clone();
    let mut new_genes = Axis {
        names: new_rows.first_rows.iter().map(name).collect(),
        tracks: Vec::new(),
    };
    let mut new_samples = Axis {
        names: sample_names,
        tracks: Vec::new(),
    };
    let mut dropped = Vec::new();
    for (_, track) in tracks
        .iter()
        .enumerate()
        .filter(|(at, track)| key.columns != [*at] && !track.values.iter().all_equal())
    {
        match (samples.summary(track), new_rows.summary(track)) {
            (Some(track), _) => new_samples.tracks.push(track),
            (_, Some(track)) => new_genes.tracks.push(track),
            _ => dropped.push(&track.name),
        }
    }
    if !dropped.is_empty() {
        notices.push(format!(
            "Left out, describing neither a gene nor a sample: {}.",
            some_names(dropped)
        ));
    }
    (dataset.values, dataset.genes, dataset.samples) =
        (Matrix::from(values), new_genes, new_samples);
    Ok(Some(guess))
}

fn refuse_stated(stated: Option<&str>) -> Result<Option<Guess>> {
    heatweave_science::require!(
        stated.is_none_or(|name| name == NOT_LONG),
        "This is no long table, which has one column of values and repeats each gene for each sample. \
         Leave the samples' column unsaid, or make the other columns of numbers annotations."
    );
    Ok(None)
}

/// The columns, or pairs of them, that make a well-filled grid with the names. The best comes first.
fn possible_keys(tracks: &[&Track], names: &Levels) -> Vec<Key> {
    let rows = names.of_row.len();
    let single = |(at, track): (usize, &&Track)| Key {
        columns: vec![at],
        name: track.name.clone(),
        levels: Levels::of(track.values.iter()),
    };
    let is_grid = |key: &Key| {
        key.levels.len() > 1
            && names.len() * key.levels.len() <= 3 * rows
            && 3 * key.levels.len() <= 2 * rows
    };
    let singles = tracks
        .iter()
        .enumerate()
        .take(COLUMNS_TRIED)
        .map(single)
        .filter(is_grid)
        .collect_vec();
    let tells_apart = |key: &Key| 100 * names.crossed(&key.levels).len() >= 98 * rows;
    let pair = |(a, b): (&Key, &Key)| Key {
        columns: [&a.columns[..], &b.columns].concat(),
        name: format!("{}+{}", a.name, b.name),
        levels: a.levels.crossed(&b.levels),
    };
    let (mut keys, parts): (Vec<_>, Vec<_>) = singles.into_iter().partition(tells_apart);
    if keys.is_empty() {
        keys.extend(
            parts
                .iter()
                .tuple_combinations()
                .map(pair)
                .filter(|key| is_grid(key) && tells_apart(key)),
        );
        // Technical replicates share a sample's name.
        keys.extend(parts.into_iter().filter(|key| heads_names(&key.name)));
    }
    keys.lowest_first(|key| f64::from(key.columns.len() == 1 && !heads_names(&key.name)))
}
