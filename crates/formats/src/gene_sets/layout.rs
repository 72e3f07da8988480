//! Where a file of gene sets has their names and their genes.

use itertools::Itertools;

use super::{
    cells::{could_be_gene, gene_rank, heads_lines, is_header, is_list, members, set_rank, shape},
    columns::{self, Fit},
};
use crate::{Candidate, Error, Guess, Record, Result, Topic, is_word, quoted, vocabulary::among};

/// Descriptions that name where a set is from, and are spelled like genes.
const SOURCES: &str = "kegg biocarta reactome wikipathways wp pid go gobp gocc gomf bp mf msigdb \
    hallmark panther netpath corum custom curated manual literature none null";
/// The layout is judged on so many rows, spread through the file.
const ROWS_JUDGED: usize = 2_000;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Layout {
    /// On each line a name, a description and the genes.
    Gmt,
    NoDescriptions,
    /// A set in each column, under its name.
    Columns,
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
            ("columns", _) => Ok(Self::Columns),
            (_, Some((Some(sets), Some(genes)))) => Ok(Self::Table { sets, genes }),
            _ => Err(Error::Invalid(format!(
                "{} is no layout of gene sets. Use gmt, no-descriptions, columns, or the numbers of a table's \
                 columns of sets and of genes, as in 1,2.",
                quoted(id)
            ))),
        }
    }

    fn candidate(self, first: &Record) -> Candidate {
        match self {
            Self::Gmt => Candidate::new("gmt", "a name, a description, then genes"),
            Self::NoDescriptions => Candidate::new("no-descriptions", "a name, then genes"),
            Self::Columns => Candidate::new("columns", "a set in each column"),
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
        could_be_gene(second) && is_usual && !is_repeated && !among(second, SOURCES)
    };
    // A few categories describe many sets, and are in none.
    let seconds = rows.iter().map(|row| row.get(1)).counts();
    let are_categories =
        3 * seconds.len() <= rows.len() && !genes().any(|gene| seconds.contains_key(gene));
    !has_serial_numbers(rows)
        && !are_categories
        && 10 * rows.iter().filter(|row| is_gene(row)).count() >= 7 * rows.len()
}

/// Whether a row that starts like a header goes on with genes, as the next one does.
fn goes_on_with_genes(first: &Record, next: &Record) -> bool {
    let is_gene = |cell: &str| could_be_gene(cell) && is_word(cell);
    let is_like_next = |cell: &str| {
        let mut others = next.iter().skip(2).filter(|other| is_gene(other));
        others.any(|other| shape(other) == shape(cell))
    };
    let mut cells = first.iter().take(first.extent()).skip(2);
    cells.all(|cell| {
        is_gene(cell) && is_like_next(cell) && gene_rank(cell).or(set_rank(cell)).is_none()
    })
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
        10 * cells(column)
            .filter(|cell| could_be_gene(cell) || is_list(cell))
            .count()
            >= 9 * rows.len().saturating_sub(1)
    };
    let variety = |column: usize| cells(column).flat_map(members).unique().count();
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
        .array_combinations()
        .filter(|_| columns.len() == 2)
        .flat_map(|[a, b]| [(a, b), (b, a)]);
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
pub(super) fn layout(all: &[Record], stated: Option<&str>) -> Result<(Layout, Option<Guess>)> {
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
                    || is_header(first)
                        && first.iter().any(|cell| set_rank(cell).is_some())
                        && !goes_on_with_genes(first, all.get(1).unwrap_or(first))));
    let rows = &rows[usize::from(!is_table && heads_lines(first))..];
    let (mut layouts, mut reason) = match is_table {
        true => table_layouts(first, rows),
        false if lacks_descriptions(rows) => (
            vec![Layout::NoDescriptions, Layout::Gmt],
            Some("Each line's second cell looks like its other genes."),
        ),
        false => (
            vec![Layout::Gmt, Layout::NoDescriptions],
            Some("Each line's second cell is unlike its genes."),
        ),
    };
    layouts.extend((layouts.is_empty() || is_table && first.len() > 2).then_some(Layout::Gmt));
    let mut question = "Which column names the sets, and which the genes?";
    match columns::fit(all) {
        Fit::None => {}
        Fit::Sure => {
            layouts.insert(0, Layout::Columns);
            reason = Some("Each column has a name and then genes.");
        }
        Fit::Likely if layouts[0] != Layout::Gmt => {
            layouts.insert(0, Layout::Columns);
            (reason, question) = (None, "Does each column hold a set, or each line?");
        }
        Fit::Likely | Fit::Possible => layouts.push(Layout::Columns),
    }
    let candidates = layouts
        .iter()
        .map(|layout| layout.candidate(first))
        .collect_vec();
    let (chosen, reason) = match (stated, reason) {
        (Some(stated), _) => (Layout::parse(stated)?, None),
        (None, Some(reason)) => (layouts[0], Some(reason.to_owned())),
        (None, None) => {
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
        && (has_serial_numbers(rows)
            || 2 * rows.iter().copied().filter(is_wordlike).count() <= rows.len());
    let guess = Guess::decided(
        Topic::SetsLayout,
        candidates,
        &chosen.candidate(first).value,
        reason,
    );
    Ok((chosen, (!is_plain).then_some(guess)))
}
