//! PSI-MITAB 2.5 to 2.8. A row is one experiment or, in a merged file, all those of one pair.

use foldhash::HashMap;
use heatweave_science::{interactome::miscore::Term, text::counted};
use smallvec::SmallVec;

use super::{Experiments, SCORES, proteins::Mention};
use crate::{
    Record, Result, Sheet,
    network::{Builder, NetworkOptions},
};

/// MITAB's columns, from 0. Those about a protein are followed by the same for its partner.
const IDENTIFIER: usize = 0;
const OTHER_IDENTIFIERS: usize = 2;
const ALIASES: usize = 4;
const METHOD: usize = 6;
const PUBLICATIONS: usize = 8;
const TAXON: usize = 9;
const TYPE: usize = 11;
const CONFIDENCE: usize = 14;
const NEGATIVE: usize = 35;
const MITAB_COLUMNS: usize = 15;

type Few<T> = SmallVec<T, 4>;

/// The entries of a MITAB cell, each written `database:value(note)`. There is at least one.
fn entries(cell: &str) -> impl DoubleEndedIterator<Item = (&str, &str, &str)> + Clone {
    cell.split('|').map(|entry| {
        let (database, rest) = entry.split_once(':').unwrap_or(("", entry));
        let quoted = rest.strip_prefix('"').and_then(|rest| rest.split_once('"'));
        let (value, note) =
            quoted.unwrap_or_else(|| rest.split_at(rest.find('(').unwrap_or(rest.len())));
        let bare = note
            .strip_prefix('(')
            .and_then(|note| note.strip_suffix(')'));
        (database, value, bare.unwrap_or(note).trim_matches('"'))
    })
}

fn terms(cell: &str) -> Few<Term<'_>> {
    let terms = entries(cell).map(|(_, value, name)| Term {
        number: value.trim_start_matches("MI:"),
        name: if name.is_empty() { value } else { name },
    });
    terms.collect()
}

/// One paper often has an identifier in each of several databases, so only one database counts.
fn publications(cell: &str) -> Few<&str> {
    let rank = |database: &&str| ["pubmed", "doi"].map(|best| !database.eq_ignore_ascii_case(best));
    let mut all: Few<_> = entries(cell).collect();
    // IntAct's stand-in for a paper that had no number yet.
    let is_real = |identifier: &str| !identifier.starts_with("unassigned");
    if all.iter().any(|entry| is_real(entry.1)) {
        all.retain(|entry| is_real(entry.1));
    }
    let best = all.iter().map(|entry| entry.0).min_by_key(rank);
    let papers = all.iter().filter(|entry| Some(entry.0) == best);
    papers.map(|entry| entry.1).collect()
}

fn published_score(cell: &str) -> f64 {
    let scores = entries(cell).filter(|entry| entry.0 == SCORES[0]);
    let scores = scores.filter_map(|entry| entry.1.parse().ok());
    scores
        .filter(|score| (0.0..=1.0).contains(score))
        .fold(f64::NAN, f64::max)
}

fn gene_name(row: &Record, side: usize) -> &str {
    let all = entries(row.get(ALIASES + side)).chain(entries(row.get(OTHER_IDENTIFIERS + side)));
    let rank = |&(database, value, note): &(&str, &str, &str)| match (database, note) {
        (_, "gene name") => Some(0),
        (_, "display_short") => Some(1),
        ("hgnc" | "entrez gene/locuslink", "") if crate::is_word(value) => Some(2),
        _ => None,
    };
    let best = all.filter(|entry| rank(entry).is_some()).min_by_key(rank);
    best.map_or("", |(_, value, _)| value)
}

pub fn is_row(row: &Record) -> bool {
    row.len() >= MITAB_COLUMNS
        && [METHOD, TYPE]
            .iter()
            .any(|&column| row.get(column).contains("MI:"))
}

/// For each cell of identifiers, the cell of species that it last came with, and their protein.
type Seen = HashMap<String, (String, u32)>;

fn protein(
    row: &Record,
    side: usize,
    seen: &mut Seen,
    experiments: &mut Experiments,
) -> Result<u32> {
    // A molecule that acts on itself has a dash for a partner.
    let side = if row.get(IDENTIFIER + side) == "-" {
        1 - side
    } else {
        side
    };
    let [cell, taxa] = [IDENTIFIER, TAXON].map(|column| row.get(column + side));
    if let Some((_, number)) = seen.get(cell).filter(|last| last.0 == taxa) {
        return Ok(*number);
    }
    let identifiers = || entries(cell).map(|entry| entry.1);
    // The last is the scientific name, and any host organism comes before it.
    let (_, taxon, species) = entries(taxa).next_back().unwrap_or_default();
    let mention = Mention {
        identifier: identifiers().next().unwrap_or_default(),
        species: [taxon, species],
    };
    let names = || {
        [
            gene_name(row, side).to_owned(),
            itertools::join(identifiers(), "|"),
        ]
    };
    let number = experiments.proteins.number(mention, names)?;
    seen.insert(cell.to_owned(), (taxa.to_owned(), number));
    Ok(number)
}

pub fn read(mut sheet: Sheet, options: &NetworkOptions, builder: &mut Builder) -> Result<()> {
    sheet.skip_comments()?;
    let is_header = |row: &Record| row.len() >= MITAB_COLUMNS && !row.typed().contains(':');
    sheet.take_first_if(is_header);
    let (mut experiments, mut negatives) = (Experiments::default(), 0);
    let (mut row, mut seen) = (Record::default(), Seen::default());
    while sheet.read(&mut row)? {
        if row.len() < MITAB_COLUMNS {
            return Err(row.ragged(MITAB_COLUMNS));
        }
        if row.get(NEGATIVE).eq_ignore_ascii_case("true") {
            negatives += 1;
            continue;
        }
        let ends = [
            protein(&row, 0, &mut seen, &mut experiments)?,
            protein(&row, 1, &mut seen, &mut experiments)?,
        ];
        let pair = experiments.pair(ends, published_score(row.get(CONFIDENCE)));
        let [methods, kinds] = [METHOD, TYPE].map(|column| terms(row.get(column)));
        let papers = publications(row.get(PUBLICATIONS));
        // The lists run side by side, and a shorter one starts again.
        for at in 0..methods.len().max(kinds.len()).max(papers.len()) {
            let terms = [&methods, &kinds].map(|terms| terms[at % terms.len()]);
            experiments.add(pair, terms, papers[at % papers.len()])?;
        }
    }
    experiments.finish(options, builder)?;
    if negatives > 0 {
        builder.list.notices.push(format!(
            "Left out {} that found no interaction.",
            counted(negatives, "experiment")
        ));
    }
    Ok(())
}
