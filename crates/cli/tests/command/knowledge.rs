//! Inference with known edges, the regulators of a list, and forests on the built-in interactome.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::*;

const HIDDEN: [&str; 5] = [
    "simulate",
    "--hidden-activity=0.9",
    "--genes=300",
    "--samples=100",
    "--modulators=0",
];

fn edges(rows: impl IntoIterator<Item = [String; 2]>) -> File {
    File::of(rows.into_iter().map(|ends| ends.join("\t") + "\n").join(""))
}

#[test]
fn known_edges_find_hidden_ones_and_false_ones_do_no_harm() {
    let (table, gold) = (
        File::of(succeed(&HIDDEN).0),
        run(&[&HIDDEN[..], &["--print=gold-standard"]].concat()),
    );
    let gold = gold
        .rows
        .iter()
        .map(|row| [row[0].clone(), row[1].clone()])
        .collect_vec();
    let half = gold
        .iter()
        .filter(|[_, target]| target.ends_with(['0', '2', '4', '6', '8']))
        .cloned()
        .collect_vec();
    let (all, known) = (edges(gold.clone()), edges(half.clone()));
    let scores = run(&["compare", table.path(), all.path(), "--known", known.path()]);
    assert_eq!(scores.column("ranking")[1], "Regulators' degree");
    let rest = edges(gold.iter().filter(|edge| !half.contains(edge)).cloned());
    let (guided, unguided) = (
        scores.numbers("aupr"),
        run(&["compare", table.path(), rest.path()]).numbers("aupr")[0],
    );
    assert!(
        guided[0] > 1.5 * guided[1].max(unguided),
        "{guided:?} {unguided}"
    );
    assert!(scores.numbers("true_edges_found")[0] <= (gold.len() - half.len()) as f64);
    assert!(
        refusal(&["compare", table.path(), known.path(), "--known", all.path()])
            .contains("none is left to score")
    );

    let details = run(&[
        "infer",
        table.path(),
        "--known",
        known.path(),
        "--most-edges=500",
        "--print=edge-details",
    ]);
    for (row, status) in details.rows.iter().zip(details.column("status")) {
        assert_eq!(
            status == "known",
            half.contains(&[row[0].clone(), row[1].clone()])
        );
    }
    assert_eq!(
        details
            .column("status")
            .into_iter()
            .unique()
            .sorted()
            .collect_vec(),
        ["known", "new"]
    );

    let invented = edges((1..200).map(|at| {
        [
            format!("TF{}", 1 + at * 7 % 20),
            format!("G{}", 1 + at * 37 % 271),
        ]
    }));
    let misled = run(&["infer", table.path(), "--known", invented.path()]);
    assert!(misled.notices.contains("does not use them"));
    assert_eq!(misled.rows, run(&["infer", table.path()]).rows);
}

#[test]
fn the_best_edges_hold_still_under_another_seed() {
    let (table, probes) = (
        example("golub/expression.tsv.gz"),
        example("golub/probes.tsv"),
    );
    let [first, second] = ["1", "2"].map(|seed| {
        run(&[
            "infer",
            &table,
            "--join",
            &probes,
            "--step=most-variable=900",
            "--most-edges=100",
            "--print=edge-details",
            "--seed",
            seed,
        ])
    });
    let ends =
        |found: &Printed| BTreeSet::from_iter(found.rows.iter().map(|row| row[..2].to_vec()));
    let shared = ends(&first).intersection(&ends(&second)).count();
    assert!(shared >= 90, "{shared}");
    assert!(
        first
            .rows
            .iter()
            .all(|row| row[0] != row[4] && row[1] != row[5]),
        "a probe has no symbol"
    );
    assert!(
        first.numbers("recurrence")[..10]
            .iter()
            .all(|share| (0.3..=1.0).contains(share))
    );
}

#[test]
fn mindy_lists_the_planted_modulator_and_not_its_followers() {
    let table = File::of(succeed(&["simulate"]).0);
    for planted in run(&["simulate", "--print=modulators"]).rows {
        assert_eq!(
            run(&["mindy", table.path(), "--regulator", &planted[1]]).column("modulator"),
            [&planted[0]]
        );
    }
    let followers = run(&[
        "mindy",
        table.path(),
        "--regulator=TF9",
        "--print=followers",
    ]);
    assert_eq!(followers.column("follows"), ["M1"; 9]);
}

#[test]
fn interferon_genes_are_traced_to_their_factors() {
    let genes = File::of("IFIT1\nIFIT2\nIFIT3\nISG15\nMX1\nOAS1\nCXCL10\nIFI27\nRSAD2\nIRF7\n");
    let found = run(&[
        "regulators",
        &example("flu_timecourse/expression.tsv.gz"),
        "--genes",
        genes.path(),
    ]);
    assert!(
        found.column("regulator")[..3]
            .iter()
            .all(|name| name.starts_with("IRF") || name.starts_with("STAT")),
        "{:?}",
        &found.rows[..3]
    );
}

#[test]
fn a_contrasts_markers_are_joined_through_their_factors() {
    let results = File::of(
        succeed(&[
            "markers",
            &example("prostate_li/counts.tsv.gz"),
            "--track=group",
        ])
        .0,
    );
    let nodes = run(&[
        "steiner",
        "human-interactome",
        "--results",
        results.path(),
        "--effort=0",
        "--print=nodes",
    ]);
    let (names, kinds) = (nodes.column("name"), nodes.column("kind"));
    assert!(
        names[..5].contains(&"AR") && names.contains(&"KLK3 mRNA"),
        "{names:?}"
    );
    assert!(kinds.iter().filter(|kind| **kind != "Steiner node").count() >= 55);
    assert_eq!(
        run(&["path", "human-interactome", "TP53", "MDM2"])
            .rows
            .len(),
        2
    );
}
