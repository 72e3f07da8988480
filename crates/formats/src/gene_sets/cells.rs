//! What a cell in a file of gene sets looks like: a gene, several genes or a heading.

use crate::{
    Record, heads_names, is_missing_text, is_number, is_word, plain_heading, vocabulary::among,
};

/// Which kinds of sign a name has. The genes of one file are much alike in this.
pub(super) fn shape(name: &str) -> [bool; 4] {
    [
        name.contains(char::is_uppercase),
        name.contains(char::is_lowercase),
        name.contains('_'),
        !could_be_gene(name),
    ]
}

pub(super) fn could_be_gene(name: &str) -> bool {
    let is_accession = ["GO:", "R-", "HP:", "MP:", "DOID:"]
        .iter()
        .any(|start| name.starts_with(start));
    !is_missing_text(name)
        && name.len() <= 22
        && !name.contains([' ', '/'])
        && name.contains(char::is_alphanumeric)
        && !is_accession
}

/// How well a heading suits the column of genes, and that of sets; the less the better.
pub(super) fn gene_rank(heading: &str) -> Option<u8> {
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
    let kinds = ["symbol", "name", ""];
    let kind = kinds.iter().position(|kind| plain.contains(kind))? as u8;
    (is_gene && !plain.contains("set")).then(|| 2 * u8::from(is_other) + kind)
}

pub(super) fn set_rank(heading: &str) -> Option<u8> {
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

pub(super) fn is_header(row: &Record) -> bool {
    let cells = || row.iter().filter(|cell| !cell.is_empty());
    let is_made_up = |cell| among(cell, "v1 v2 x1 x2");
    cells().all(is_word)
        && (cells().any(|cell| gene_rank(cell).is_some() && !cell.contains(char::is_numeric))
            || cells().all(|cell| set_rank(cell).is_some() || is_made_up(cell)))
}

/// A header such as "#name description genes", over lines that each hold a set.
pub(super) fn heads_lines(row: &Record) -> bool {
    let last = row.get(row.extent().saturating_sub(1));
    among(last, "genes members symbols genesymbols")
        || row.get(0).starts_with('#') && among(row.get(0), "name set setname geneset term id")
}

/// The genes in a cell, without the weights that Enrichr writes after them.
pub(super) fn members(cell: &str) -> impl Iterator<Item = &str> {
    // One slash may be part of a name, as may the comma of yeast's ADE5,7.
    let has_slashes = cell.matches('/').count() > 1;
    let has_commas = !matches!(
        cell.as_bytes(),
        [.., b'A'..=b'Z', b'0'..=b'9', b',', b'0'..=b'9']
    );
    let is_gap = move |sign| sign == ';' || has_commas && sign == ',' || has_slashes && sign == '/';
    let parts = cell.split(is_gap);
    let is_weight = |part: &str| part.len() < cell.len() && part.contains('.') && is_number(part);
    parts
        .map(str::trim)
        .filter(move |part| !part.is_empty() && !is_weight(part))
}

pub(super) fn is_list(cell: &str) -> bool {
    members(cell).count() > 1 && members(cell).all(could_be_gene)
}
