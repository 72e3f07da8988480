//! The functions of proteins, from GAF, GMT or a table.

use std::collections::HashMap;

use heatweave_science::require;
use itertools::Itertools;

use crate::{
    GeneSet, ReadOptions, Record, Result, Separator, Sheet, heads_names, is_missing_text,
    read_gene_sets, vocabulary::among,
};

/// GAF's columns, from 0.
const IDENTIFIER: usize = 1;
const SYMBOL: usize = 2;
const QUALIFIER: usize = 3;
const TERM: usize = 4;
const EVIDENCE: usize = 6;
const SYNONYMS: usize = 10;

const FUNCTIONS: &str = "function functions class category annotation term go goterm goid label pathway module cluster group";

#[derive(Default)]
struct Collector {
    sets: Vec<GeneSet>,
    places: HashMap<String, usize>,
}

impl Collector {
    fn add(&mut self, function: &str, gene: String) {
        let place = *self
            .places
            .entry(function.to_owned())
            .or_insert(self.sets.len());
        if place == self.sets.len() {
            self.sets.push(GeneSet {
                name: function.to_owned(),
                ..GeneSet::default()
            });
        }
        self.sets[place].genes.push(gene);
    }

    fn finish(mut self) -> Result<Vec<GeneSet>> {
        require!(
            !self.sets.is_empty(),
            "There are no annotations here. Give a protein and its function on each line, or a GMT or GAF file."
        );
        for set in &mut self.sets {
            set.genes = std::mem::take(&mut set.genes)
                .into_iter()
                .unique()
                .collect();
        }
        Ok(self.sets)
    }
}

/// Leaves out what a protein is said *not* to do, and the root terms that mean "no data".
fn read_gaf(bytes: &[u8]) -> Result<Vec<GeneSet>> {
    let mut sheet = Sheet::open(
        bytes,
        &ReadOptions {
            separator: Separator::Tab,
            ..ReadOptions::default()
        },
    )?;
    sheet.skip_comments()?;
    let (mut collector, mut row) = (Collector::default(), Record::default());
    while sheet.read(&mut row)? {
        if row.len() <= SYNONYMS {
            return Err(row.ragged(17));
        }
        if !row.get(QUALIFIER).starts_with("NOT") && row.get(EVIDENCE) != "ND" {
            let names = [SYMBOL, IDENTIFIER, SYNONYMS].map(|column| row.get(column));
            collector.add(
                row.get(TERM),
                names.iter().filter(|name| !name.is_empty()).join("|"),
            );
        }
    }
    collector.finish()
}

/// Reads the proteins of each function. A protein from GAF comes with its other names after it,
/// with | between them.
pub fn read_annotations(bytes: &[u8]) -> Result<Vec<GeneSet>> {
    let mut sheet = Sheet::open(bytes, &ReadOptions::default())?;
    let is_gaf = |row: &Record| {
        row.typed().starts_with("!gaf") || (row.len() >= 15 && row.get(TERM).starts_with("GO:"))
    };
    if sheet.head().iter().any(is_gaf) {
        return read_gaf(bytes);
    }
    let is_function = |heading: &str| among(heading, FUNCTIONS);
    let is_header =
        |row: &Record| row.iter().any(heads_names) || row.iter().skip(1).any(is_function);
    let is_wide = sheet.head().iter().any(|row| row.extent() > 3);
    if is_wide
        && !sheet
            .head()
            .iter()
            .take(5)
            .any(|row| row.iter().take(2).any(heads_names))
    {
        return read_gene_sets(bytes);
    }
    sheet.skip_titles()?;
    let header = sheet.take_first_if(is_header);
    let headings = sheet.headings(header.as_ref());
    let names = headings
        .iter()
        .position(|heading| heads_names(heading))
        .unwrap_or(0);
    let functions = headings
        .iter()
        .position(|heading| is_function(heading))
        .unwrap_or(names + 1);
    let mut collector = Collector::default();
    for row in sheet {
        let row = row?;
        for function in row.get(functions).split([';', '|']).map(str::trim) {
            if !is_missing_text(function) {
                collector.add(function, row.get(names).to_owned());
            }
        }
    }
    collector.finish()
}
