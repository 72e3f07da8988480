//! Which column of a table holds the dataset's names, and which row belongs to each name.

use heatweave_science::{
    Ordered,
    text::{count, counted},
};
use itertools::Itertools;

use crate::{
    Axis, Candidate, Dataset, Guess, Lookup, Result, Side, Topic, Track,
    heading::heads_patients,
    heads_names, is_number,
    matrix::{FILE_TRACK, stems},
    plain_heading, quoted,
    vocabulary::heads_row_numbers,
};

/// One way to read the table against the dataset.
pub(super) struct Pairing {
    pub side: Side,
    pub key: usize,
    /// For each name on that side, its rows in the table.
    pub rows: Vec<Vec<usize>>,
    /// Higher is better: see [`pairings`].
    merit: (bool, usize, usize, bool),
}

impl Pairing {
    pub(super) fn matched(&self) -> usize {
        self.rows.iter().filter(|rows| !rows.is_empty()).count()
    }

    pub(super) fn rows_used(&self) -> usize {
        self.rows
            .iter()
            .filter_map(|rows| rows.first())
            .unique()
            .count()
    }
}

/// The stated pairing, or the best. If another is as good and pairs other rows, it asks.
pub(super) fn choose<'a>(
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

/// Whether most of some samples or their patients are among a table's rows, so that it describes them.
pub fn rows_name_samples(rows: &[String], samples: &[String]) -> bool {
    let axis = Axis {
        names: samples.to_vec(),
        tracks: Vec::new(),
    };
    let found = rows_of(&axis, Side::Samples, &Lookup::of_names(rows), rows);
    let named = found.iter().filter(|rows| !rows.is_empty()).count();
    // Samples numbered 1, 2, 3 would also be found among a genome's identifiers.
    let are_samples = 2 * named > samples.len() && 20 * named > rows.len();
    // Samples may be named after a gene or two of a panel, but not after most.
    let are_patients = || {
        let started = by_start(samples, rows);
        name_most_once(&started) && 2 * started.iter().flatten().unique().count() > rows.len()
    };
    are_samples || rows.len() < 2 * samples.len() && are_patients()
}

/// For each name on an axis, its rows among a column's values.
fn rows_of(axis: &Axis, side: Side, lookup: &Lookup, keys: &[String]) -> Vec<Vec<usize>> {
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
    if side == Side::Samples && are_mostly_unmatched(&rows) {
        let started = by_start(&axis.names, keys);
        if name_most_once(&started) && started.iter().flatten().all_unique() {
            return started;
        }
    }
    rows
}

fn are_mostly_unmatched(rows: &[Vec<usize>]) -> bool {
    2 * rows.iter().filter(|own| own.is_empty()).count() > rows.len()
}

/// Gives a patient's row to all their samples, which an annotation or the start of their names tells.
fn by_patient(samples: &Axis, lookup: &Lookup, keys: &[String]) -> Option<Vec<Vec<usize>>> {
    let annotations = samples
        .tracks
        .iter()
        .filter(|track| heads_patients(&track.name));
    let annotated = annotations.map(|track| {
        lookup
            .pair(&track.values)
            .into_iter()
            .map(<[usize]>::to_vec)
            .collect_vec()
    });
    // With several rows for a patient, the table is of samples, and nothing says which is whose.
    annotated
        .chain([by_start(&samples.names, keys)])
        .find(|rows| name_most_once(rows))
}

fn name_most_once(rows: &[Vec<usize>]) -> bool {
    rows.iter().all(|own| own.len() < 2) && 2 * rows.iter().flatten().count() > rows.len()
}

/// Pairs `ctrl_1_S7_L001` with `ctrl_1`, or a file's name with its sample's.
fn by_start(names: &[String], keys: &[String]) -> Vec<Vec<usize>> {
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
    names.iter().map(rows_of).collect()
}

/// Whether a column is the running number that R and pandas put before a table.
pub(super) fn counts_rows(column: &Track, position: usize) -> bool {
    position == 0
        && heads_row_numbers(&column.name)
        && column
            .values
            .iter()
            .all(|value| value.parse::<u32>().is_ok())
}

/// Each column that matches the samples or the genes. The best comes first: a real column before
/// row numbers, then the one that matches most, most exactly, and then one that is headed as names.
pub(super) fn pairings(dataset: &Dataset, columns: &[Track], stated: Option<&str>) -> Vec<Pairing> {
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
            let mut rows = rows_of(axis, side, &lookup, values);
            if side == Side::Samples && heads_patients(&column.name) && are_mostly_unmatched(&rows)
            {
                rows = by_patient(axis, &lookup, values).unwrap_or(rows);
            }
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
