//! Which columns of numbers are the samples, and which other blocks a file has.

use heatweave_science::{Ordered, text::counted};
use itertools::Itertools;

use super::{
    families,
    profile::{Evidence, MANY_GENES, Profile, are_coherent},
    quantity::Quantity,
};
use crate::{Candidate, label::are_of_a_series, vocabulary::words};

/// The name of a block whose headings are just the samples' names.
const PLAIN: &str = "plain";
/// Annotations stand at the ends of the samples; so many at each end are looked at.
const ENDS_TRIED: usize = 12;

/// Columns that hold one quantity.
#[derive(Clone)]
pub(super) struct Block {
    pub name: String,
    pub quantity: Quantity,
    pub columns: Vec<usize>,
    /// A name for each column.
    pub samples: Vec<String>,
}

#[derive(Default)]
pub(super) struct Blocks {
    /// The best comes first.
    pub all: Vec<Block>,
    /// Columns that are no samples, with the evidence.
    pub others: Vec<(usize, Evidence)>,
    /// Whether each block is one column, so that the file holds a single sample.
    pub are_of_one_sample: bool,
}

impl Block {
    /// Of the quantity that its name, or else its values, suggest.
    pub fn new(name: &str, columns: &[&Profile]) -> Self {
        let most = |holds: fn(&Profile) -> bool| {
            2 * columns.iter().filter(|c| holds(c)).count() > columns.len()
        };
        let by_values = if most(|column| column.is_probability()) {
            Quantity::Statistic
        } else if most(|column| column.is_whole()) {
            Quantity::Counts
        } else {
            Quantity::Level
        };
        Self {
            name: if name.is_empty() { PLAIN } else { name }.to_owned(),
            quantity: Quantity::named_in(name).unwrap_or(by_values),
            columns: columns.iter().map(|profile| profile.column).collect(),
            samples: columns
                .iter()
                .map(|profile| profile.heading.to_owned())
                .collect(),
        }
    }

    /// Lower is better. Normalised copies are added to the right of what they were made from.
    pub fn precedence(&self) -> (Quantity, bool, usize) {
        (self.quantity, self.name != PLAIN, self.columns[0])
    }

    pub fn candidate(&self) -> Candidate {
        let label = match (self.name.as_str(), &self.samples[..]) {
            (PLAIN, [first, .., last]) => format!("{first} to {last}"),
            (name, [_]) => name.to_owned(),
            (name, samples) => format!("{name} ({})", counted(samples.len(), "column")),
        };
        Candidate::new(&self.name, label)
    }
}

/// `is_described` says which columns have a heading that is known to be no sample's.
pub(super) fn find(columns: &[Profile], is_described: impl Fn(&Profile) -> bool) -> Blocks {
    let is_alone = |column: &Profile| {
        let is_mate = |other: &Profile| are_of_a_series(column.heading, other.heading);
        !columns.iter().any(is_mate)
    };
    let is_statistic = |column: &Profile| {
        let is_one_word = words(column.heading).len() == 1 && columns.len() > 2;
        let named = if is_one_word {
            Quantity::named_in
        } else {
            Quantity::surely_named_in
        }(column.heading);
        named.is_some_and(|quantity| !quantity.is_measurement())
            && (column.is_probability() || is_alone(column))
    };
    let mut families = families::find(columns);
    let in_family = families
        .iter()
        .flat_map(|block| &block.columns)
        .copied()
        .sorted()
        .collect_vec();
    let (described, free): (Vec<_>, Vec<_>) = columns
        .iter()
        .filter(|column| in_family.binary_search(&column.column).is_err())
        .partition(|column| is_described(column) || is_statistic(column));
    let mut blocks = match families.first() {
        // A table of nothing but fold changes and p-values is still a table of values.
        None if free.is_empty() => {
            return Blocks {
                all: vec![Block::new("", &described)],
                ..Blocks::default()
            };
        }
        None => of_one_sample(&free).unwrap_or_else(|| by_values(&free)),
        Some(best) => {
            let mut rest = by_values(&free);
            let is_better = rest.all.first().is_some_and(|block| {
                let own = free
                    .iter()
                    .copied()
                    .filter(|c| block.columns.contains(&c.column));
                let is_larger =
                    block.columns.len() > best.columns.len() && block.quantity <= best.quantity;
                (is_larger || !best.quantity.is_measurement()) && are_coherent(&own.collect_vec())
            });
            if !is_better {
                let reason = Evidence::NoBlock;
                rest.others = free.iter().map(|column| (column.column, reason)).collect();
                rest.all.clear();
            }
            rest.all.append(&mut families);
            rest
        }
    };
    let by_heading = |column: &&Profile| (column.column, Evidence::Heading);
    blocks.others.extend(described.iter().map(by_heading));
    blocks
}

/// Where the headings name quantities and no samples: `TPM NumReads`.
fn of_one_sample(columns: &[&Profile]) -> Option<Blocks> {
    let (measured, others): (Vec<&Profile>, Vec<_>) = columns
        .iter()
        .partition(|column| Quantity::alone_in(column.heading).is_some());
    let block = |&column: &&Profile| Block::new(column.heading, &[column]);
    let all = measured
        .iter()
        .map(block)
        .ordered_by(|a, b| a.quantity.cmp(&b.quantity));
    // Beside a total headed "Intensity", the other columns are the samples.
    let is_sure = measured
        .iter()
        .any(|column| Quantity::surely_named_in(column.heading).is_some());
    let follows_one = |other: &&Profile| measured.iter().any(|own| own.follows(other));
    let are_samples = others.len() > 1 && (are_coherent(&others) || others.len() > 3)
        || (measured.len() == 1 || !is_sure) && others.iter().any(follows_one)
        || measured.len() > 1 && !is_sure
        || !measured.iter().map(|column| column.heading).all_unique();
    let reason = Evidence::Heading;
    (!all.is_empty() && !are_samples).then(|| Blocks {
        all,
        others: others
            .iter()
            .map(|column| (column.column, reason))
            .collect(),
        are_of_one_sample: true,
    })
}

/// The longest run of like columns holds the samples, and the others are compared with it.
fn by_values(columns: &[&Profile]) -> Blocks {
    let mut blocks = Blocks::default();
    let mut columns = without_summaries(columns, &mut blocks.others);
    let count = |holds: fn(&Profile) -> bool| columns.iter().filter(|column| holds(column)).count();
    let (levels, p_values) = (
        count(|column| column.is_level()),
        count(|column| column.is_probability()),
    );
    if levels >= p_values.max(2) {
        // In a small panel, one such column may be an untreated sample.
        let is_sure = p_values > 1 || columns[0].values.len() >= MANY_GENES;
        let evidence = if is_sure {
            Evidence::Probabilities
        } else {
            Evidence::Doubtful
        };
        let p_values = columns.extract_if(.., |column| column.is_probability());
        blocks
            .others
            .extend(p_values.map(|column| (column.column, evidence)));
    }
    let runs = columns.chunk_by(|a, b| a.is_like(b)).collect_vec();
    // Of two long runs the counts are the source; of two lone columns the whole one is an identifier.
    let merit = |run: &[&Profile]| (run.len(), run[0].is_whole() == (run.len() > 1));
    let Some(longest) = (0..runs.len()).rev().max_by_key(|&at| merit(runs[at])) else {
        return blocks;
    };
    let core = without_ends(runs[longest], &mut blocks.others);
    let mut samples = core.to_vec();
    for (at, &run) in runs.iter().enumerate().filter(|(at, _)| *at != longest) {
        let is_block = run.len() > 1 && 2 * run.len() >= core.len() && are_coherent(run);
        if is_block && run[0].follows(core[0]) {
            // Another group of samples may come from another pipeline, with fractions.
            if !run[0].differs_in_kind(core[0]) || !run[0].repeats(run[1], core[0], core[1]) {
                samples.extend(run);
                continue;
            }
            let run = without_ends(run, &mut blocks.others);
            let (first, last) = (run[0].column + 1, run[run.len() - 1].column + 1);
            blocks
                .all
                .push(Block::new(&format!("columns {first}-{last}"), run));
            continue;
        }
        for &column in run {
            // Between like columns, only another kind of number is no sample.
            let is_inside = at > 0
                && runs
                    .get(at + 1)
                    .is_some_and(|next| next[0].is_like(runs[at - 1][0]));
            match column.unlike(core).filter(|_| {
                !is_inside
                    || column.is_whole() != core[0].is_whole()
                    || column.differs_in_kind(core[0])
            }) {
                Some(reason) => blocks.others.push((column.column, reason)),
                None => samples.push(column),
            }
        }
    }
    let samples = samples.lowest_first(|column| column.column as f64);
    blocks.all.push(Block::new("", &samples));
    blocks.all = blocks
        .all
        .ordered_by(|a, b| a.precedence().cmp(&b.precedence()));
    blocks
}

/// Moves the means and totals of other columns to `others`.
fn without_summaries<'p>(
    columns: &[&'p Profile<'p>],
    others: &mut Vec<(usize, Evidence)>,
) -> Vec<&'p Profile<'p>> {
    let is_summary = |at: usize| {
        let (own, width) = (columns[at], columns.len());
        let is_tried = width <= 4 * ENDS_TRIED || at < ENDS_TRIED || at + ENDS_TRIED >= width;
        // In a made-up table, s3 may well be s1 + s2.
        let is_numbered = || {
            2 * columns
                .iter()
                .filter(|other| are_of_a_series(own.heading, other.heading))
                .count()
                >= width - 1
        };
        is_tried
            && (own.sums_up(&columns[..at]) || own.sums_up(&columns[at + 1..]))
            && !is_numbered()
    };
    let (summaries, kept): (Vec<_>, Vec<_>) = (0..columns.len()).partition(|&at| is_summary(at));
    others.extend(
        summaries
            .into_iter()
            .map(|at| (columns[at].column, Evidence::Summary)),
    );
    kept.into_iter().map(|at| columns[at]).collect()
}

/// Moves the columns at a run's ends that are no samples to `others`.
fn without_ends<'r, 'p>(
    mut run: &'r [&'p Profile<'p>],
    others: &mut Vec<(usize, Evidence)>,
) -> &'r [&'p Profile<'p>] {
    for split in [<[_]>::split_last, <[_]>::split_first] {
        for _ in 0..ENDS_TRIED {
            let Some((end, rest)) = split(run).filter(|(_, rest)| rest.len() > 1) else {
                break;
            };
            let Some(reason) = end.unlike(rest) else {
                break;
            };
            others.push((end.column, reason));
            run = rest;
        }
    }
    run
}
