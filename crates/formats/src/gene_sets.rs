//! Collections of gene sets: GMT, with or without descriptions, or a table of terms and genes.

use std::{collections::HashMap, io::Read};

use heatweave_science::require;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::{
    Candidate, Error, Guess, ReadOptions, Record, Result, Separator, Sheet, Topic, gene_list::rows,
    heads_names, is_missing_text, is_word, plain_heading, quoted, vocabulary::among,
};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct GeneSet {
    pub name: String,
    pub description: String,
    /// Each once, in the order given.
    pub genes: Vec<String>,
}

/// The layout is judged on so many rows, spread through the file.
const ROWS_JUDGED: usize = 2_000;

#[derive(Clone, Copy, PartialEq)]
enum Layout {
    /// On each line a name, a description and the genes.
    Gmt,
    NoDescriptions,
    /// A row for each gene of each set, in these columns.
    Table {
        sets: usize,
        genes: usize,
    },
}

impl Layout {
    fn parse(id: &str) -> Result<Self> {
        let columns = id
            .split(',')
            .map(|number| number.trim().parse::<usize>().ok()?.checked_sub(1));
        match (id, columns.collect_tuple()) {
            ("gmt", _) => Ok(Self::Gmt),
            ("no-descriptions", _) => Ok(Self::NoDescriptions),
            (_, Some((Some(sets), Some(genes)))) => Ok(Self::Table { sets, genes }),
            _ => Err(Error::Invalid(format!(
                "{} is no layout of gene sets. Use gmt, no-descriptions, or the numbers of a table's \
                 columns of sets and of genes, as in 1,2.",
                quoted(id)
            ))),
        }
    }

    fn candidate(self, first: &Record) -> Candidate {
        match self {
            Self::Gmt => Candidate::new("gmt", "a name, a description, then genes"),
            Self::NoDescriptions => Candidate::new("no-descriptions", "a name, then genes"),
            Self::Table { sets, genes } => Candidate::new(
                format!("{},{}", sets + 1, genes + 1),
                format!(
                    "sets under {}, genes under {}",
                    quoted(first.get(sets)),
                    quoted(first.get(genes))
                ),
            ),
        }
    }
}

/// `#1` and `#top` name sets where genes follow them.
fn is_comment(row: &Record, separator: Separator) -> bool {
    let name = row.get(0).strip_prefix('#').unwrap_or_default();
    let is_name = name.starts_with(|sign: char| {
        sign.is_ascii_digit() || separator == Separator::Tab && sign.is_alphabetic()
    });
    row.get(0).starts_with(['#', '!', '^']) && !(is_name && row.filled() > 1)
}

/// Which kinds of sign a name has. The genes of one file are much alike in this.
fn shape(name: &str) -> [bool; 4] {
    [
        name.contains(char::is_uppercase),
        name.contains(char::is_lowercase),
        name.contains('_'),
        !could_be_gene(name),
    ]
}

fn could_be_gene(name: &str) -> bool {
    let is_accession = ["GO:", "R-", "HP:", "MP:", "DOID:"]
        .iter()
        .any(|start| name.starts_with(start));
    !is_missing_text(name)
        && name.len() <= 22
        && !name.contains([' ', '/'])
        && name.contains(char::is_alphanumeric)
        && !is_accession
}

/// Whether the second cells are serial numbers, as MSigDB's M5890 and M17, and the genes are not.
fn has_serial_numbers(rows: &[&Record]) -> bool {
    fn start(name: &str) -> &str {
        name.trim_end_matches(|sign: char| sign.is_ascii_digit())
    }
    let Ok(shared) = rows
        .iter()
        .map(|row| start(row.get(1)))
        .dedup()
        .exactly_one()
    else {
        return false;
    };
    let alike = rows
        .iter()
        .filter(|row| start(row.get(2)) == shared)
        .count();
    (rows.len() > 2 || matches!(shared, "M" | "MM" | "WP")) && 2 * alike < rows.len()
}

/// Whether each line's second cell is a gene like those after it.
fn lacks_descriptions(rows: &[&Record]) -> bool {
    let genes = || {
        rows.iter()
            .flat_map(|row| row.iter().skip(2).take(50))
            .filter(|gene| !gene.is_empty())
    };
    let shapes = genes().map(shape).counts();
    let all: usize = shapes.values().sum();
    let is_gene = |row: &Record| {
        let (name, second) = (row.get(0), row.get(1));
        let is_usual = shapes
            .get(&shape(second))
            .is_some_and(|&count| 10 * count >= all);
        let is_repeated = name == second || row.iter().skip(2).contains(&second);
        could_be_gene(second) && is_usual && !is_repeated
    };
    !has_serial_numbers(rows)
        && 10 * rows.iter().filter(|row| is_gene(row)).count() >= 7 * rows.len()
}

/// How well a heading suits the column of genes, and that of sets; the less the better.
fn gene_rank(heading: &str) -> Option<u8> {
    let plain = plain_heading(heading);
    let is_other = plain.contains("set")
        || plain.starts_with("db")
        || plain.starts_with("human")
        || plain.starts_with("source");
    let is_gene = plain.starts_with("gene")
        || plain.ends_with("gene")
        || plain.ends_with("symbol")
        || among(heading, "target to")
        || heads_names(heading) && !among(heading, "id name");
    (is_gene && !plain.contains("set"))
        .then(|| u8::from(is_other) + u8::from(!plain.contains("symbol")))
}

fn set_rank(heading: &str) -> Option<u8> {
    const KINDS: &str = "gs set geneset term go goterm pathway path signature module category ont ontology cluster celltype source from";
    let plain = plain_heading(heading);
    let ranked = [("name", 0), ("", 1), ("id", 2), ("description", 3)];
    let fits = |(ending, _): &(&str, u8)| {
        plain
            .strip_suffix(ending)
            .is_some_and(|kind| among(kind, KINDS))
    };
    ranked.into_iter().find(fits).map(|(_, rank)| rank)
}

fn is_header(row: &Record) -> bool {
    let cells = || row.iter().filter(|cell| !cell.is_empty());
    let is_made_up = |cell| among(cell, "v1 v2 x1 x2");
    cells().all(is_word)
        && (cells().any(|cell| gene_rank(cell).is_some() && !cell.contains(char::is_numeric))
            || cells().all(|cell| set_rank(cell).is_some() || is_made_up(cell)))
}

/// The ways to read a table, the likeliest first, with the reason for it. None if that is a toss-up.
fn table_layouts(first: &Record, rows: &[&Record]) -> (Vec<Layout>, Option<&'static str>) {
    let cells = |column: usize| rows.iter().map(move |row| row.get(column));
    let is_row_numbers =
        |column: usize| first.get(column).is_empty() && cells(column).skip(1).all_unique();
    let columns = (0..first.len())
        .filter(|&column| !is_row_numbers(column))
        .collect_vec();
    let headed = |rank: fn(&str) -> Option<u8>| {
        let ranked = columns
            .iter()
            .filter_map(|&column| Some((rank(first.get(column))?, column)));
        ranked
            .sorted()
            .map(|(_, column)| column)
            .filter(|_| is_header(first))
            .collect_vec()
    };
    let is_genes = |column: usize| {
        10 * cells(column).filter(|cell| could_be_gene(cell)).count()
            >= 9 * rows.len().saturating_sub(1)
    };
    let variety = |column: usize| cells(column).unique().count();
    let by_values = columns
        .iter()
        .copied()
        .take(20)
        .sorted_by_cached_key(|&column| (is_genes(column), variety(column)))
        .collect_vec();
    let (sets, genes) = (headed(set_rank), headed(gene_rank));
    let reason = match by_values[..] {
        _ if !genes.is_empty() && (!sets.is_empty() || columns.len() == 2) => {
            Some("The headings say so.")
        }
        [_, _] if !sets.is_empty() => Some("The headings say so."),
        [.., other, last] if !is_genes(other) && is_genes(last) => {
            Some("Only one column's values look like genes.")
        }
        [other, last] if 2 * variety(last) >= 3 * variety(other) => {
            Some("The sets' names repeat more than the genes.")
        }
        _ => None,
    };
    let genes = if genes.is_empty() {
        by_values.iter().rev().copied().take(3).collect()
    } else {
        genes
    };
    let sets = if sets.is_empty() {
        by_values.iter().copied().take(4).collect()
    } else {
        sets
    };
    let reversed = by_values
        .iter()
        .copied()
        .tuple_combinations()
        .filter(|_| columns.len() == 2)
        .flat_map(|(a, b)| [(a, b), (b, a)]);
    let pairs = sets
        .into_iter()
        .cartesian_product(genes)
        .chain(reversed)
        .filter(|(sets, genes)| sets != genes);
    (
        pairs
            .unique()
            .map(|(sets, genes)| Layout::Table { sets, genes })
            .collect(),
        reason,
    )
}

/// The layout, with the guess to show unless the file is plain GMT.
fn layout(all: &[Record], stated: Option<&str>) -> Result<(Layout, Option<Guess>)> {
    let Some(first) = all.first() else {
        return Ok((Layout::Gmt, None));
    };
    let rows = all
        .iter()
        .step_by(all.len() / ROWS_JUDGED + 1)
        .collect_vec();
    let is_grid = rows
        .iter()
        .all(|row| row.extent() <= first.len() && row.len() + 1 >= first.len());
    let names_repeat = 4 * all.iter().map(|row| row.get(0)).unique().count() <= 3 * all.len();
    let is_table = is_grid
        && (first.len() == 2
            || first.len() > 2
                && (names_repeat
                    || is_header(first) && first.iter().any(|cell| set_rank(cell).is_some())));
    let (mut layouts, reason) = match is_table {
        true => table_layouts(first, &rows),
        false if lacks_descriptions(&rows) => (
            vec![Layout::NoDescriptions, Layout::Gmt],
            Some("Each line's second cell looks like its other genes."),
        ),
        false => (
            vec![Layout::Gmt, Layout::NoDescriptions],
            Some("Each line's second cell is unlike its genes."),
        ),
    };
    layouts.extend((layouts.is_empty() || is_table && first.len() > 2).then_some(Layout::Gmt));
    let candidates = layouts
        .iter()
        .map(|layout| layout.candidate(first))
        .collect_vec();
    let (chosen, reason) = match (stated, reason) {
        (Some(stated), _) => (Layout::parse(stated)?, None),
        (None, Some(reason)) => (layouts[0], Some(reason.to_owned())),
        (None, None) => {
            let question = "Which column names the sets, and which the genes?";
            return Err(Guess::question(Topic::SetsLayout, candidates, question).into());
        }
    };
    let is_wordlike = |row: &&Record| {
        could_be_gene(row.get(1))
            && row.get(1) != row.get(0)
            && row.get(1).contains(char::is_uppercase)
    };
    let is_plain = stated.is_none()
        && chosen == Layout::Gmt
        && (has_serial_numbers(&rows)
            || 2 * rows.iter().copied().filter(is_wordlike).count() <= rows.len());
    let guess = Guess::decided(
        Topic::SetsLayout,
        candidates,
        &chosen.candidate(first).value,
        reason,
    );
    Ok((chosen, (!is_plain).then_some(guess)))
}

fn gather(rows: &[Record], names: usize, genes: usize) -> Vec<GeneSet> {
    let (mut sets, mut places) = (Vec::<GeneSet>::new(), HashMap::new());
    for row in rows
        .iter()
        .skip(usize::from(rows.first().is_some_and(is_header)))
    {
        let (name, gene) = (row.get(names), row.get(genes));
        if !is_missing_text(name) && !is_missing_text(gene) {
            let place = *places.entry(name).or_insert(sets.len());
            sets.extend((place == sets.len()).then(|| GeneSet {
                name: name.to_owned(),
                ..GeneSet::default()
            }));
            sets[place].genes.push(gene.to_owned());
        }
    }
    for set in &mut sets {
        set.genes = std::mem::take(&mut set.genes)
            .into_iter()
            .unique()
            .collect();
    }
    sets
}

/// Reads gene sets in the layout stated, or else in the one that the file suggests.
pub fn read_collection(
    input: impl Read,
    stated: Option<&str>,
) -> Result<(Vec<GeneSet>, Option<Guess>)> {
    let sheet = Sheet::open(input, &ReadOptions::default())?;
    let separator = sheet.separator();
    let rows: Vec<Record> = rows(sheet)
        .filter_ok(|row| !is_comment(row, separator))
        .try_collect()?;
    let (layout, guess) = layout(&rows, stated)?;
    let line = |row: Record| {
        let is_described = layout == Layout::Gmt;
        let genes = row.iter().skip(1 + usize::from(is_described));
        GeneSet {
            name: row.get(0).to_owned(),
            description: if is_described {
                row.get(1).to_owned()
            } else {
                String::new()
            },
            genes: genes
                .filter(|gene| !gene.is_empty())
                .unique()
                .map(str::to_owned)
                .collect(),
        }
    };
    let sets = match layout {
        Layout::Table { sets, genes } => gather(&rows, sets, genes),
        _ => rows.into_iter().map(line).collect(),
    };
    require!(
        sets.iter().any(|set| !set.genes.is_empty()),
        "There are no gene sets here. Give GMT, with a name, a description and the genes on each \
         line, or a table with a column of sets and one of genes."
    );
    Ok((sets, guess))
}

/// [`read_collection`], for a caller that offers no other layout.
pub fn read_gene_sets(input: impl Read) -> Result<Vec<GeneSet>> {
    Ok(read_collection(input, None)?.0)
}
