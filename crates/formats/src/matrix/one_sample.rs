//! Files that hold one sample, as aligners and quantifiers write them.

use heatweave_science::text::count;
use itertools::Itertools;

use super::blocks::Block;
use crate::{
    Record, plain_heading,
    vocabulary::{names_summary, words},
};

/// A tool, and headings that only it writes together.
const TOOLS: [(&str, [&str; 2]); 7] = [
    ("salmon", ["effectivelength", "numreads"]),
    ("kallisto", ["efflength", "estcounts"]),
    ("RSEM", ["effectivelength", "expectedcount"]),
    ("the GDC's STAR workflow", ["unstranded", "tpmunstranded"]),
    ("STAR", ["unstranded", "strandedforward"]),
    ("featureCounts", ["geneid", "chr"]),
    ("StringTie", ["reference", "coverage"]),
];
/// A library is stranded if one strand has this share of the reads on genes.
const STRANDED: f64 = 0.8;
const READS_TO_TELL: f64 = 100.0;

/// STAR writes no header, and repeats the number of unmapped reads in its three columns.
pub(super) fn star_headings(rows: &[&Record]) -> Option<Vec<String>> {
    let unmapped = rows.iter().take(2).find(|row| row.get(0) == "N_unmapped")?;
    let counts = || unmapped.iter().take(unmapped.extent()).skip(1);
    let is_star = counts().len() == 3 && counts().all_equal();
    let is_unheaded = unmapped.line == rows[0].line || unmapped.get(1) != "0";
    (is_star && is_unheaded).then(|| {
        ["gene", "unstranded", "stranded_forward", "stranded_reverse"]
            .map(str::to_owned)
            .into()
    })
}

pub(super) fn tool(headings: &[String]) -> Option<&'static str> {
    let plain = headings
        .iter()
        .map(|heading| plain_heading(heading))
        .collect_vec();
    let has = |wanted: &&str| plain.iter().any(|heading| heading == wanted);
    let found = TOOLS.into_iter().find(|(_, own)| own.iter().all(has));
    found.map(|(tool, _)| tool)
}

/// The blocks of unstranded, forward and reverse counts, if there are all three.
pub(super) fn strands(blocks: &[Block]) -> Option<[usize; 3]> {
    let find = |wanted: &[&str]| {
        let is_wanted = |block: &Block| {
            words(&block.name)
                .iter()
                .any(|word| wanted.contains(&word.as_str()))
        };
        blocks.iter().position(is_wanted)
    };
    Some([
        find(&["unstranded"])?,
        find(&["forward", "first"])?,
        find(&["reverse", "second"])?,
    ])
}

/// The block that suits the library's strandedness, and why.
pub(super) fn by_strand(
    blocks: &[Block],
    [unstranded, forward, reverse]: [usize; 3],
    rows: &[&Record],
) -> (usize, String) {
    let [on_forward, on_reverse] = [forward, reverse].map(|block| {
        let genes = rows.iter().filter(|row| !names_summary(row.get(0)));
        let counts = genes.filter_map(|row| row.get(blocks[block].columns[0]).parse::<f64>().ok());
        counts.sum::<f64>()
    });
    let reads = on_forward + on_reverse;
    let share = on_forward / reads;
    let stranded = |block, share: f64, strand: &str| {
        (
            block,
            format!(
                "{:.0}% of the reads lie on the {strand} strand.",
                100.0 * share
            ),
        )
    };
    match share {
        _ if reads < READS_TO_TELL => (
            unstranded,
            format!("{} reads cannot show a strand.", count(reads as usize)),
        ),
        STRANDED.. => stranded(forward, share, "forward"),
        _ if 1.0 - share >= STRANDED => stranded(reverse, 1.0 - share, "reverse"),
        _ => (unstranded, "The reads lie on both strands.".to_owned()),
    }
}
