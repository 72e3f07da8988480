//! SIF, and tables that have a relation between their two names as it does.

use foldhash::HashSet;
use itertools::Itertools;

use super::{
    Builder, NetworkOptions,
    edge_table::starts_with_header,
    typed::{is_text, is_value},
};
use crate::{Error, Record, Result, Separator, Sheet, quoted, vocabulary::among};

const MUTUAL: &str = "pp pr rc cr gl pm mp ppi interacts interactswith interaction binds";
const ONE_WAY: &str = "pd activates inhibits represses regulates phosphorylates";
const MOST_RELATIONS: usize = 50;

pub(super) fn is_one_way(cell: &str) -> bool {
    among(cell, ONE_WAY)
}

pub(super) fn is_relation(cell: &str) -> bool {
    among(cell, MUTUAL) || is_one_way(cell)
}

/// Whether the second column holds a few kinds of relation, not names.
pub(super) fn has_relations(rows: &[&Record]) -> bool {
    let column = |at: usize| rows.iter().map(move |row| row.get(at));
    let [sources, relations, targets] = [0, 1, 2].map(|at| HashSet::<&str>::from_iter(column(at)));
    let is_verb =
        |cell: &str| !cell.contains(|sign: char| sign.is_uppercase() || sign.is_numeric());
    let stands_out = relations.len() < targets.len()
        || column(1).all(is_verb) && !column(0).chain(column(2)).any(is_verb);
    let looks_so = (1..MOST_RELATIONS).contains(&relations.len())
        && stands_out
        && column(1).chain(column(2)).all(is_text)
        && relations.is_disjoint(&sources)
        && relations.is_disjoint(&targets);
    2 * column(1).filter(|cell| is_relation(cell)).count() > rows.len() || looks_so
}

pub(super) fn is_sif(sheet: &Sheet) -> bool {
    let is_edge = |row: &&Record| row.extent() > 1 && !row.typed().starts_with('#');
    let rows = sheet.head().iter().filter(is_edge).collect_vec();
    // A number after a named partner is no second partner, and nor is any fraction.
    let is_weighted = |row: &&&Record| {
        let is_weight =
            |cell: &str| is_value(cell) && (is_text(row.get(2)) || cell.contains(['.', ',', '%']));
        row.iter().skip(3).any(is_weight)
    };
    let wide = rows.iter().filter(|row| row.extent() > 3).count();
    let has_weights = 2 * rows.iter().filter(is_weighted).count() > wide;
    has_relations(&rows) && !has_weights && !starts_with_header(&rows)
}

/// The doubt that relations such as "activates" raise about reading edges both ways.
pub(super) fn direction_doubt(sheet: &Sheet, column: usize) -> Option<String> {
    let mut relations = sheet.head().iter().map(|row| row.get(column));
    let relation = quoted(relations.find(|relation| is_one_way(relation))?);
    Some(format!(
        "The file does not say, though {relation} may run one way."
    ))
}

pub(super) fn read(
    mut sheet: Sheet,
    options: &NetworkOptions,
    builder: &mut Builder,
) -> Result<()> {
    sheet.skip_comments()?;
    builder.list.direction_reason = direction_doubt(&sheet, 1);
    let relations: HashSet<String> = sheet
        .head()
        .iter()
        .map(|row| row.get(1).to_owned())
        .collect();
    let mut row = Record::default();
    while sheet.read(&mut row)? {
        // A line typed with spaces, among lines with tabs.
        if row.extent() < 3 && row.typed().contains(' ') {
            let split = row.split_by(Separator::Space);
            let relation = split.get(1);
            if split.extent() > 2 && (relations.contains(relation) || is_relation(relation)) {
                row = split;
            }
        }
        if row.extent() == 2 || row.get(0).is_empty() {
            return Err(Error::on_line(
                row.line,
                "SIF needs a name, a relation and then the partners, or one name alone.",
            ));
        }
        builder.node(row.get(0));
        for partner in row.iter().skip(2).filter(|partner| !partner.is_empty()) {
            builder.edge(row.get(0), partner)?;
        }
    }
    builder.list.notices = sheet.notices;
    builder.list.merge_spellings(options.letter_case)
}
