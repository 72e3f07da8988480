//! A long table, with one row for each gene and sample, turned into a matrix.

use foldhash::{HashMap, HashMapExt};
use heatweave_science::{Matrix, Ordered, text::some_names};
use itertools::Itertools;

use crate::{
    Axis, Candidate, Dataset, Error, Guess, Result, Topic, Track, folded, heads_names, limits,
    quoted,
    table::heading_or_number,
    vocabulary::{among, heads_samples},
};

const NOT_LONG: &str = "none";
/// Genes and samples are sought in so many columns, and in so many of their pairs and triples.
const COLUMNS_TRIED: usize = 12;
const MOST_TRIED: usize = 30;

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

/// One way to pivot: a column of genes, and some that together name the samples.
struct Key {
    genes: usize,
    samples: Vec<usize>,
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
    let is_long = width <= 4 && (width > 1 || !dataset.genes.tracks.is_empty());
    if !is_long || names_genes(heading) && dataset.genes.names.iter().all_unique() {
        return refuse_stated(stated);
    }
    // A column such as a day or a replicate has few values, each in several rows.
    let column = |at: usize| dataset.values.column(at);
    let variety = |&at: &usize| column(at).iter().map(|x| x.to_bits()).unique().count();
    let measured = (0..width).max_by_key(variety).unwrap_or(0);
    let codes = (0..width).filter(|&at| at != measured).collect_vec();
    if codes.iter().any(|at| 4 * variety(at) > rows) {
        return refuse_stated(stated);
    }
    let spelled = |&at: &usize| {
        Track::new(
            &dataset.samples.names[at],
            column(at).iter().map(f32::to_string).collect(),
        )
    };
    let names = Track::new(heading_or_number(heading, 0), dataset.genes.names.clone());
    let codes = codes.iter().map(spelled).collect_vec();
    let tracks = [&names]
        .into_iter()
        .chain(&dataset.genes.tracks)
        .chain(&codes)
        .collect_vec();
    let levels = tracks
        .iter()
        .take(COLUMNS_TRIED)
        .map(|track| Levels::of(track.values.iter()))
        .collect_vec();

    let mut keys = possible_keys(&tracks, &levels);
    // A further column of numbers is a sample, unless it helps to name the samples or describes them.
    keys.retain(|key| codes.iter().all(|code| key.levels.summary(code).is_some()));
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
        Some(name) => {
            let parts = |name: &str| name.split('+').map(folded).sorted().collect_vec();
            keys.iter()
                .find(|key| parts(&key.name) == parts(name))
                .ok_or_else(|| {
                    let question = format!(
                        "{} does not tell the samples apart. What does?",
                        quoted(name)
                    );
                    Guess::question(Topic::SamplesIn, candidates.clone(), question)
                })?
        }
        None => &keys[0],
    };
    let reason = format!(
        "The table is long: it has a row for each {} in each sample.",
        quoted(&tracks[key.genes].name)
    );
    let guess = Guess::decided(
        Topic::SamplesIn,
        candidates,
        &key.name,
        stated.is_none().then_some(reason),
    );

    let label = |row: usize| {
        key.samples
            .iter()
            .map(|&at| &tracks[at].values[row])
            .join("_")
    };
    let gene = |row: usize| tracks[key.genes].values[row].clone();
    let genes = levels[key.genes].respelled(&gene, &key.levels);
    let samples = key.levels.respelled(&label, &genes);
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
    let first_spelling = |&row: &usize| gene(genes.first_rows[genes.of_row[row] as usize]);
    let axis = |names| Axis {
        names,
        tracks: Vec::new(),
    };
    let mut new_genes = axis(new_rows.first_rows.iter().map(first_spelling).collect());
    let mut new_samples = axis(samples.first_rows.iter().map(|&row| label(row)).collect());
    let is_left = |(at, track): &(usize, &&Track)| {
        *at != key.genes && key.samples != [*at] && !track.values.iter().all_equal()
    };
    let mut dropped = Vec::new();
    for (_, track) in tracks.iter().enumerate().filter(is_left) {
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

fn names_genes(heading: &str) -> bool {
    heads_names(heading) && !heads_samples(heading)
}

fn refuse_stated(stated: Option<&str>) -> Result<Option<Guess>> {
    heatweave_science::require!(
        stated.is_none_or(|name| name == NOT_LONG),
        "This is no long table, which has one column of values and repeats each gene for each sample. \
         Leave the samples' column unsaid, or make the other columns of numbers annotations."
    );
    Ok(None)
}

/// The ways in which the columns make a well-filled grid. The best comes first.
fn possible_keys(tracks: &[&Track], levels: &[Levels]) -> Vec<Key> {
    let rows = levels[0].of_row.len();
    let repeats = |own: &Levels| own.len() > 1 && 3 * own.len() <= 2 * rows;
    let factors = (0..levels.len())
        .filter(|&at| repeats(&levels[at]))
        .collect_vec();
    // The genes are under a heading that says so, or else are the most.
    let likelihood = |&at: &usize| {
        (
            names_genes(&tracks[at].name),
            !heads_samples(&tracks[at].name) && !among(&tracks[at].name, "mouse rat animal donor"),
            levels[at].len(),
            at == 0,
        )
    };
    let for_genes = factors
        .iter()
        .copied()
        .ordered_by(|a, b| likelihood(b).cmp(&likelihood(a)));
    let keys_for = |genes: usize| {
        let is_grid =
            |samples: &Levels| repeats(samples) && levels[genes].len() * samples.len() <= 3 * rows;
        let others = factors
            .iter()
            .copied()
            .filter(|&at| at != genes && is_grid(&levels[at]))
            .collect_vec();
        let key = |samples: Vec<usize>| Key {
            genes,
            name: samples.iter().map(|&at| &tracks[at].name).join("+"),
            levels: samples[1..]
                .iter()
                .fold(levels[samples[0]].clone(), |all, &at| {
                    all.crossed(&levels[at])
                }),
            samples,
        };
        let tells_apart = |key: &Key| {
            is_grid(&key.levels) && 100 * levels[genes].crossed(&key.levels).len() >= 98 * rows
        };
        let of_size = |size| {
            others
                .iter()
                .copied()
                .combinations(size)
                .take(MOST_TRIED)
                .map(key)
                .filter(tells_apart)
                .collect_vec()
        };
        let mut keys = (1..=3)
            .map(of_size)
            .find(|keys| !keys.is_empty())
            .unwrap_or_default();
        if keys.is_empty() {
            // Technical replicates share a sample's name.
            keys.extend(
                others
                    .iter()
                    .filter(|&&at| heads_samples(&tracks[at].name))
                    .map(|&at| key(vec![at])),
            );
        }
        keys.lowest_first(|key| f64::from(!heads_samples(&key.name)))
    };
    let is_headed = for_genes
        .first()
        .is_some_and(|&at| names_genes(&tracks[at].name));
    let keys = for_genes
        .into_iter()
        .take(if is_headed { 1 } else { 2 })
        .flat_map(keys_for);
    keys.unique_by(|key| key.name.clone()).collect()
}
