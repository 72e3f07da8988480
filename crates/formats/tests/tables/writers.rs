//! What is written reads back, and stays text.

use heatweave_formats::{
    Dataset, Track, newick, tsv_cell, write_atr, write_cdt, write_gct, write_gtr,
};
use heatweave_science::{
    Matrix,
    hierarchy::{Link, Tree},
};

use super::*;

const AWKWARD: [&str; 12] = [
    "=1+1",
    "'=1+1",
    "@SUM(A1)",
    "-",
    "-1.5",
    "α-tubulin",
    "<img onerror=\"x\">",
    "a\tb",
    "# c",
    "01005",
    "NA",
    "```",
];

fn awkward() -> Dataset {
    let names = AWKWARD.map(str::to_owned).to_vec();
    let notes = Track::new("+note", vec!["=A1".to_owned(); names.len()]);
    let axis = Axis {
        names,
        tracks: vec![notes],
    };
    let values = [0.1, -1.234, 1e-30, f32::NAN, 16_777_216.0, 3e20, 2.0];
    Dataset {
        values: Matrix::from_shape_fn((12, 12), |(row, column)| values[(row + column) % 7]),
        genes: axis.clone(),
        samples: axis,
        ..Dataset::default()
    }
}

fn written(write: impl FnOnce(&mut Vec<u8>) -> std::io::Result<()>) -> String {
    let mut bytes = Vec::new();
    write(&mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

fn chain(leaves: u32) -> Tree {
    Tree::from_links(
        &(1..leaves)
            .map(|b| Link {
                a: 0,
                b,
                height: f64::from(b),
            })
            .collect_vec(),
    )
}

#[test]
fn every_matrix_format_reads_back_unchanged() {
    let original = ReadMatrix {
        dataset: awkward(),
        ..ReadMatrix::default()
    };
    let dataset = &original.dataset;
    let gct = written(|out| {
        [0..5, 5..12]
            .into_iter()
            .try_for_each(|rows| write_gct(&mut *out, dataset, rows))
    });
    for text in [
        &gct,
        &written(|out| write_cdt(out, dataset, None, None, 0..12)),
    ] {
        assert!(!text.contains("\t=") && !text.contains("\n="));
        assert_eq!(
            shown(&read_with(text, &ReadOptions::default()).unwrap()),
            shown(&original)
        );
    }
    let back = read_with(gct, &ReadOptions::default()).unwrap().dataset;
    assert_eq!(
        (&back.genes, &back.samples),
        (&dataset.genes, &dataset.samples)
    );
}

#[test]
fn only_formulas_are_guarded() {
    assert_eq!(
        ["=1+1", "-2+3", "-1.5", "+", "5'"].map(tsv_cell),
        ["'=1+1", "'-2+3", "-1.5", "+", "5'"]
    );
}

#[test]
fn cluster_3_files_agree_on_their_ids() {
    let dataset = read("gene a b / g0 1 2 / g1 3 NA / g2 5 6").dataset;
    let cdt = written(|out| write_cdt(out, &dataset, Some(&chain(3)), Some(&chain(2)), 0..3));
    let expected = "GID UNIQID NAME GWEIGHT a b / AID    ARRY0X ARRY1X / EWEIGHT    1 1 / \
        GENE2X g2 g2 1 5 6 / GENE0X g0 g0 1 1 2 / GENE1X g1 g1 1 3 ";
    assert_eq!(cdt, file(expected));
    assert_eq!(
        written(|out| write_gtr(out, &chain(3))),
        file("NODE1X GENE0X GENE1X 0 / NODE2X GENE2X NODE1X -1")
    );
    assert_eq!(
        written(|out| write_atr(out, &chain(2))),
        file("NODE1X ARRY0X ARRY1X 0")
    );
}

#[test]
fn newick_quotes_names_and_takes_any_depth() {
    assert_eq!(
        newick(&chain(3), &["a", "it's (b)", "c_1"]),
        "('c_1':2,(a:1,'it''s (b)':1):1);\n"
    );
    assert_eq!(newick(&chain(1), &["a"]), "a;\n");
    assert_eq!(
        newick(&chain(60_000), &["g"; 60_000]).matches('(').count(),
        59_999
    );
}

#[test]
fn control_characters_are_written_as_spaces() {
    assert_eq!(
        ["a\u{1}b\nc", "\u{4}=1+1"].map(tsv_cell),
        ["a b c", "'=1+1"]
    );
}

#[test]
fn a_name_of_control_characters_alone_is_not_written_empty() {
    assert_eq!(
        ["\u{8}", "\u{17} \u{1b}", "\n"].map(tsv_cell),
        ["\u{FFFD}", "\u{FFFD}", ""]
    );
}
