//! Rankings and gold standards: lists of a regulator, a target and perhaps a value.

use std::io::Read;

use heatweave_science::{require, text::counted};
use serde::{Deserialize, Serialize};

use crate::{
    Decimal, ReadOptions, Record, Result, Sheet, heads_names, is_number, is_word,
    network::Builder,
    parse_number,
    vocabulary::{among, listed, names_summary},
};

const SOURCES: &str = "regulator regulators regulatorygene regulatorgene tf tfs transcriptionfactor factor source sourcegene from cause parent";
const TARGETS: &str = "target targets targetgene tg regulatedgene to effect child";
const EITHER_END: &str = "gene1 gene2 genea geneb node1 node2 v1 v2";
const VALUES: &str = "score weight importance confidence edge value label true truth gold known exists sign mor type interaction mode";
/// What stands between the two genes in a SIF file, or after them in a signed list.
const RELATIONS: &str = "+ - +- ? ++ -- true yes pd pp regulates interacts activates activation activator represses repression repressor inhibits inhibition dual unknown";

/// Directed edges between named genes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct NamedEdges {
    /// Every gene that the file names, even one that is only in pairs marked false.
    pub names: Vec<String>,
    /// Positions among the names, in the order of the file.
    pub edges: Vec<[u32; 2]>,
    pub notices: Vec<String>,
}

/// Reads predictions, best first. As in DREAM, the order of the lines is the ranking.
pub fn read_ranking(input: impl Read, options: &ReadOptions) -> Result<NamedEdges> {
    let (mut last, mut rises, mut falls) = (f64::NAN, 0, 0);
    let mut ranking = read(input, options, |row, column| {
        if let Some(value) = parse_number(row.get(column), Decimal::Auto).map(f64::abs) {
            (rises, falls) = (
                rises + usize::from(value > last),
                falls + usize::from(value < last),
            );
            last = value;
        }
        Ok(true)
    })?;
    if rises > 0 && falls > 0 {
        ranking.notices.push(format!(
            "The ranking's values are out of order in {}. The order of its lines is what counts, so sort them best first if that is not meant.",
            counted(rises.min(falls), "place")
        ));
    }
    Ok(ranking)
}

/// Reads known edges. A pair marked 0, false or no is not an edge; any other number, a sign, a word
/// such as "activation", or no mark at all, is one.
pub fn read_gold_standard(input: impl Read, options: &ReadOptions) -> Result<NamedEdges> {
    let gold = read(input, options, |row, column| {
        let mark = row.get(column);
        match parse_number(mark, Decimal::Auto) {
            _ if mark.is_empty() || is_relation(mark) => Ok(true),
            Some(value) if value.is_nan() => Err(row.error(
                column,
                "",
                "does not say whether the edge is true. Write 1 or 0, or remove the line.",
            )),
            Some(value) => Ok(value != 0.0),
            None => Ok(!among(mark, "false no f n")),
        }
    })?;
    require!(
        !gold.edges.is_empty(),
        "Every pair in the gold standard is marked false. Mark its true edges with 1."
    );
    Ok(gold)
}

fn is_relation(cell: &str) -> bool {
    listed(&cell.to_lowercase(), RELATIONS)
}

/// `is_edge` judges each row by its column of values.
fn read(
    input: impl Read,
    options: &ReadOptions,
    mut is_edge: impl FnMut(&Record, usize) -> Result<bool>,
) -> Result<NamedEdges> {
    let mut sheet = Sheet::open(input, options)?;
    sheet.skip_titles()?;
    let header = sheet.take_header(options.header, starts_with_header);
    let (ends, value) = columns(&sheet, header.as_ref());
    let mut builder = Builder::default();
    let mut row = Record::default();
    while sheet.read(&mut row)? {
        if names_summary(row.get(0)) && ends.iter().any(|&end| row.get(end).is_empty()) {
            sheet
                .notices
                .push(format!("Set aside line {}, which is no edge.", row.line));
            continue;
        }
        if ends.iter().any(|&end| row.get(end).is_empty()) {
            let filled = row.iter().position(|cell| !cell.is_empty()).unwrap_or(0);
            return Err(row.error(
                filled,
                "",
                "is not part of a pair. Each line needs a regulator and then its target.",
            ));
        }
        let edge = ends.map(|end| builder.node(row.get(end)));
        if is_edge(&row, value)? {
            builder.link(edge)?;
        }
    }
    require!(
        !builder.list.nodes.names.is_empty(),
        "The file has no edges. Each line needs a regulator and then its target."
    );
    Ok(NamedEdges {
        names: builder.list.nodes.names,
        edges: builder.list.ends,
        notices: sheet.notices,
    })
}

fn starts_with_header(sheet: &Sheet) -> bool {
    let Some(first) = sheet.head().front() else {
        return false;
    };
    let body = || sheet.head().iter().skip(1);
    let heads_end = |cell: &str| {
        let is_known = [SOURCES, TARGETS, EITHER_END]
            .iter()
            .any(|words| among(cell, words));
        is_known || heads_names(cell)
    };
    let heads_numbers = |(column, cell): (usize, &str)| {
        is_word(cell) && body().all(|row| is_number(row.get(column)))
    };
    let recurs = |end| {
        is_word(first.get(end)) && body().any(|row| row.iter().any(|cell| cell == first.get(end)))
    };
    // TF is also a gene, so one such word is not enough.
    let names_ends = first.iter().filter(|cell| heads_end(cell)).count() >= 2;
    let is_marked = is_relation(first.get(2));
    (names_ends && !first.has_numbers() && !is_marked)
        || body().next().is_some()
            && !(0..2).any(recurs)
            && first.iter().enumerate().any(heads_numbers)
}

/// The columns of the regulator and the target, and of the value.
fn columns(sheet: &Sheet, header: Option<&Record>) -> ([usize; 2], usize) {
    let headings = sheet.headings(header);
    let rows = || sheet.head().iter();
    let headed = |words, taken: &[usize]| {
        (0..headings.len()).find(|at| among(&headings[*at], words) && !taken.contains(at))
    };
    // R and pandas write the rows' numbers first.
    let is_numbered = headings.len() > 2 && header.is_some() && headings[0].is_empty();
    let is_sif = headings.len() == 3 && rows().all(|row| is_relation(row.get(1)));
    let first = usize::from(is_numbered);
    let ends = match (headed(SOURCES, &[]), headed(TARGETS, &[])) {
        (Some(source), Some(target)) if !is_sif || target != 1 => [source, target],
        _ if is_sif => [0, 2],
        (Some(source), None) if source == first + 1 => [source, first],
        (None, Some(target)) if target == first => [first + 1, target],
        _ => [first, first + 1],
    };
    let unheaded = || (first..).find(|column| !ends.contains(column));
    (
        ends,
        headed(VALUES, &ends).or_else(unheaded).unwrap_or_default(),
    )
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;

    fn spelled(read: NamedEdges) -> String {
        let edge = |edge: &[u32; 2]| edge.map(|gene| &*read.names[gene as usize]).join(">");
        read.edges.iter().map(edge).join(" ")
    }

    #[test]
    fn rankings_read_alike_however_they_were_saved() {
        for file in [
            "TF\tB\t0.9\r\r\nB\tC\t0.5\r\r\n",
            "regulator,target,score\nTF,B,0.9\n\nB,C,.5",
            "My ranking\n\nx;y;z\nTF;B;0,9\nB;C;0,5",
            ",TF,target,importance\n7,TF,B,9\n0,B,C,5",
            "\"regulatoryGene\" \"targetGene\" \"weight\"\n\"1\" \"TF\" \"B\" 0.9\n\"2\" \"B\" \"C\" 0.5",
            "rank\tTarget\tRegulator\n1\tB\tTF\n2\tC\tB",
            "TF B\nB C",
            "TF\tB\tabout 1\nB\tC\t0.5",
            "TF\tB\t0.9\nB\tC\t0.5\nTotal\t\t1.4",
            "TF\tactivates\tB\nB\trepresses\tC",
        ] {
            let ranking = read_ranking(file.as_bytes(), &ReadOptions::default()).unwrap();
            assert_eq!(spelled(ranking), "TF>B B>C", "{file}");
        }
    }

    #[test]
    fn only_pairs_marked_false_are_left_out_of_a_gold_standard() {
        for file in [
            "A\tB\t1\nB\tC\t1\nA\tD\t0",
            "tf,target,sign\nA,B,-1\nB,C,+1\nA,D,0.0",
            "Cause;Effect;Edge\nA;B;TRUE\nB;C;yes\nA;D;FALSE",
            "A\tB\t+\nB\tC\t-\nA\tD\t0",
        ] {
            let gold = read_gold_standard(file.as_bytes(), &ReadOptions::default()).unwrap();
            assert_eq!(gold.names.len(), 4);
            assert_eq!(spelled(gold), "A>B B>C", "{file}");
        }
    }

    #[test]
    fn faults_are_named() {
        let gold = |file: &str| {
            read_gold_standard(file.as_bytes(), &ReadOptions::default())
                .unwrap_err()
                .to_string()
        };
        assert!(gold("A\tB\t1\nA\tC\t1\nD\nA\tE\t1").starts_with("Line 3, column 1: “D”"));
        assert!(gold("A\tB\t1\nA\tC\tNA").starts_with("Line 2, column 3"));
        assert!(gold("A\tB\t0").contains("marked false"));
        let unsorted = read_ranking("A B 3\nA C 1\nB C 2".as_bytes(), &ReadOptions::default());
        assert!(unsorted.unwrap().notices[0].contains("out of order"));
    }
}
