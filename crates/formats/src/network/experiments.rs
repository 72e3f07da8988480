//! PSI-MITAB and BioGRID, which list experiments. Each pair becomes one edge with its MIscore.

use std::collections::{BTreeSet, HashMap};

use heatweave_science::{
    interactome::{
        Meaning,
        miscore::{Evidence, Term},
    },
    require,
    text::{counted, some_names},
};

use super::Builder;
use crate::{Error, Record, Result, Sheet, plain_heading};

/// MITAB's columns, from 0. Each of the first three is followed by the same for the partner.
const IDENTIFIER: usize = 0;
const OTHER_IDENTIFIERS: usize = 2;
const ALIASES: usize = 4;
const METHOD: usize = 6;
const PUBLICATIONS: usize = 8;
const TYPE: usize = 11;
const NEGATIVE: usize = 35;
const MITAB_COLUMNS: usize = 15;

#[derive(Default)]
struct Experiments {
    places: HashMap<[u32; 2], usize>,
    evidence: Vec<Evidence>,
    unknown_terms: BTreeSet<String>,
    count: usize,
}

impl Experiments {
    fn add(
        &mut self,
        builder: &mut Builder,
        ends: [u32; 2],
        [method, kind]: [Term; 2],
        publication: &str,
    ) -> Result<()> {
        let key = [ends[0].min(ends[1]), ends[0].max(ends[1])];
        let place = *self.places.entry(key).or_insert(self.evidence.len());
        if place == self.evidence.len() {
            builder.link(ends)?;
            self.evidence.push(Evidence::default());
        }
        let evidence = &mut self.evidence[place];
        if !matches!(publication, "" | "-") {
            evidence.add_publication(publication);
        }
        for (is_known, term) in [
            (evidence.add_method(method), method),
            (evidence.add_type(kind), kind),
        ] {
            if !is_known && !self.unknown_terms.contains(term.name) {
                self.unknown_terms.insert(term.name.to_owned());
            }
        }
        self.count += 1;
        Ok(())
    }

    fn finish(self, builder: &mut Builder) {
        let list = &mut builder.list;
        list.weights = self.evidence.iter().map(Evidence::miscore).collect();
        list.meaning = Some(Meaning::Confidence);
        let (pairs, experiments) = (
            counted(list.ends.len(), "pair"),
            counted(self.count, "experiment"),
        );
        list.notices
            .push(format!("Scored {pairs} by MIscore, from {experiments}."));
        if !self.unknown_terms.is_empty() {
            let names = some_names(self.unknown_terms.iter().map(|name| crate::quoted(name)));
            list.notices.push(format!(
                "These methods or types are of no known class, and count for little: {names}."
            ));
        }
    }
}

/// The entries of a MITAB cell, each written `database:value(note)`.
fn entries(cell: &str) -> impl Iterator<Item = (&str, &str, &str)> + Clone {
    cell.split('|').map(|entry| {
        let (database, rest) = entry.split_once(':').unwrap_or(("", entry));
        let quoted = rest.strip_prefix('"').and_then(|rest| rest.split_once('"'));
        let (value, note) =
            quoted.unwrap_or_else(|| rest.split_at(rest.find('(').unwrap_or(rest.len())));
        (database, value, note.trim_matches(['(', ')', '"']))
    })
}

fn term(cell: &str) -> Term<'_> {
    let (_, value, name) = entries(cell).next().unwrap_or_default();
    Term {
        number: value
            .trim_start_matches("MI:")
            .get(..4)
            .and_then(|digits| digits.parse().ok()),
        name: if name.is_empty() { value } else { name },
    }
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

pub(super) fn is_mitab(row: &Record) -> bool {
    row.len() >= MITAB_COLUMNS
        && [METHOD, TYPE]
            .iter()
            .any(|&column| row.get(column).contains("MI:"))
}

pub(super) fn read_mitab(mut sheet: Sheet, builder: &mut Builder) -> Result<()> {
    sheet.skip_comments()?;
    let is_header = |row: &Record| row.len() >= MITAB_COLUMNS && !row.typed().contains(':');
    sheet.take_first_if(is_header);
    let (mut experiments, mut labels, mut negatives) = (Experiments::default(), Vec::new(), 0);
    let mut row = Record::default();
    while sheet.read(&mut row)? {
        if row.len() < MITAB_COLUMNS {
            return Err(row.ragged(MITAB_COLUMNS));
        }
        if row.get(NEGATIVE).eq_ignore_ascii_case("true") {
            negatives += 1;
            continue;
        }
        let ends = [0, 1].map(|side| {
            // A molecule that acts on itself has a dash for a partner.
            let side = if row.get(IDENTIFIER + side) == "-" {
                1 - side
            } else {
                side
            };
            let node = builder.node(
                entries(row.get(IDENTIFIER + side))
                    .next()
                    .unwrap_or_default()
                    .1,
            );
            if node as usize == labels.len() {
                labels.push(gene_name(&row, side).to_owned());
            }
            node
        });
        // One paper often has several identifiers.
        let papers = entries(row.get(PUBLICATIONS));
        let paper = papers
            .min_by_key(|(database, ..)| *database != "pubmed")
            .unwrap_or_default();
        experiments.add(
            builder,
            ends,
            [METHOD, TYPE].map(|column| term(row.get(column))),
            paper.1,
        )?;
    }
    experiments.finish(builder);
    if negatives > 0 {
        builder.list.notices.push(format!(
            "Left out {} that found no interaction.",
            counted(negatives, "experiment")
        ));
    }
    builder.relabel(labels);
    Ok(())
}

fn column(header: &Record, names: &[&str]) -> Option<usize> {
    header
        .iter()
        .position(|heading| names.contains(&plain_heading(heading).as_str()))
}

const SYMBOLS: [[&str; 2]; 2] = [
    ["officialsymbolinteractora", "officialsymbola"],
    ["officialsymbolinteractorb", "officialsymbolb"],
];

pub(super) fn is_biogrid_header(row: &Record) -> bool {
    row.len() > 5 && column(row, &SYMBOLS[0]).is_some()
}

pub(super) fn read_biogrid(mut sheet: Sheet, builder: &mut Builder) -> Result<()> {
    let mut header = Record::default();
    while sheet.read(&mut header)? && !is_biogrid_header(&header) {}
    require!(
        !header.is_empty(),
        "A BioGRID file has a header with “Official Symbol Interactor A”, and this has none."
    );
    let find = |names: &[&str]| column(&header, names).unwrap_or(usize::MAX);
    let symbols = SYMBOLS.map(|names| find(&names));
    let others = ["a", "b"].map(|side| {
        ["systematicname", "swissprotaccessions", "entrezgene"]
            .map(|kind| find(&[&format!("{kind}interactor{side}")]))
    });
    let terms = [
        find(&["experimentalsystem"]),
        find(&["experimentalsystemtype"]),
    ];
    let publication = find(&["publicationsource", "pubmedid"]);
    let (mut experiments, mut other_names) = (Experiments::default(), Vec::new());
    let mut row = Record::default();
    while sheet.read(&mut row)? {
        if symbols.iter().any(|&column| row.get(column).is_empty()) {
            return Err(Error::on_line(
                row.line,
                "an official symbol is missing. Check that the file is whole.",
            ));
        }
        let ends = [0, 1].map(|side| {
            let known = others[side].map(|column| row.get(column));
            let mut names = [row.get(symbols[side])]
                .into_iter()
                .chain(known)
                .filter(|name| !matches!(*name, "" | "-"));
            let node = builder.node(names.next().unwrap_or("-"));
            if node as usize == other_names.len() {
                other_names.push(itertools::join(names, "|"));
            }
            node
        });
        let terms = terms.map(|column| Term {
            number: None,
            name: row.get(column),
        });
        experiments.add(builder, ends, terms, row.get(publication))?;
    }
    experiments.finish(builder);
    builder.set_other_names(other_names);
    Ok(())
}
