//! Stability, consensus and classification; and that no method minds the order of the rows.

use heatweave_science::random::{normal, stream};
use itertools::Itertools;

use super::*;

/// Simulated: 60 genes in samples of three groups by turns, with a prefix for their names.
fn table(prefix: &str, samples: usize, [apart, shift]: [f64; 2]) -> String {
    let mut random = stream(prefix.len() as u64, 0);
    let mut line = |gene: usize| {
        let mut values = (0..samples).map(|at| {
            format!(
                "{:.3}",
                8.0 + shift * (gene % 5) as f64
                    + normal(&mut random)
                    + apart * f64::from(at % 3 == gene % 3)
            )
        });
        format!("g{gene}\t{}\n", values.join("\t"))
    };
    format!(
        "gene\t{}\n",
        (0..samples).map(|at| format!("{prefix}{at}")).join("\t")
    ) + &(0..60).map(&mut line).join("")
}

fn reversed(text: &str) -> String {
    let lines = text.lines();
    lines
        .clone()
        .take(1)
        .chain(lines.skip(1).collect_vec().into_iter().rev())
        .join("\n")
}

#[test]
fn true_groups_are_stable_and_those_of_noise_are_not() {
    let [groups, noise] = [3.0, 0.0].map(|apart| File::of(table("s", 36, [apart, 0.0])));
    for method in ["tree", "kmeans", "kmedoids", "fuzzy"] {
        let verdicts = |file: &File| {
            run(&[
                "stability",
                file.path(),
                "--of=samples",
                "--clusters=3",
                "--method",
                method,
            ])
            .column("verdict")
            .join(" ")
        };
        assert_eq!(verdicts(&groups), "stable stable stable", "{method}");
        assert_ne!(verdicts(&noise), "stable stable stable", "{method}");
    }
}

#[test]
fn the_consensus_finds_the_groups_and_says_when_there_are_none() {
    let [groups, noise] = [3.0, 0.0].map(|apart| File::of(table("s", 36, [apart, 0.0])));
    let found = run(&["consensus", groups.path(), "--of=samples", "--resamples=50"]);
    assert_eq!(found.header, ["name", "cluster"]);
    let clusters = found.column("cluster");
    assert!(
        clusters[..3].iter().all_unique() && clusters.chunks(3).all_equal(),
        "{clusters:?}"
    );
    assert!(
        found.notices.contains("without groups at K = 3"),
        "{}",
        found.notices
    );
    let none = run(&[
        "consensus",
        noise.path(),
        "--of=samples",
        "--resamples=50",
        "--clusters=8",
    ]);
    assert_eq!(none.column("cluster").iter().unique().count(), 8);
    assert!(none.notices.contains("not shown to be subtypes"));
    assert!(refusal(&["consensus", noise.path(), "--clusters=1"]).contains("2 to 20"));
}

#[test]
fn new_samples_are_classified_unless_they_are_like_no_group() {
    let known = File::of(table("s", 36, [3.0, 0.0]));
    let group = |at: usize| if at < 33 { ["x", "y", "z"][at % 3] } else { "" };
    let sheet = File::of(
        "sample,kind\n".to_owned() + &(0..36).map(|at| format!("s{at},{}\n", group(at))).join(""),
    );
    let classify = |new: String, more: &[&str]| {
        run(&[
            &[
                "classify",
                known.path(),
                "--join",
                sheet.path(),
                "--new",
                File::of(new).path(),
            ],
            more,
        ]
        .concat())
    };
    let found = classify(reversed(&table("new", 3, [3.0, 0.0])), &[]);
    assert_eq!(
        found.column("sample")[..6],
        ["new0", "new1", "new2", "s33", "s34", "s35"]
    );
    assert_eq!(found.column("predicted")[..6].concat(), "xyzxyz");
    assert!(found.notices.contains("33 of 33 samples right"));

    let elsewhere = || table("new", 12, [3.0, 2.5]);
    assert_eq!(
        classify(elsewhere(), &[]).column("predicted")[..12],
        ["NA"; 12]
    );
    assert_eq!(
        classify(elsewhere(), &["--centre-tables"]).column("predicted")[..12].concat(),
        "xyz".repeat(4)
    );
    assert!(refusal(&["classify", known.path()]).contains("no groups"));
}

#[test]
fn the_order_of_the_rows_changes_no_result() {
    let text = table("s", 36, [1.0, 0.0]);
    let twin = text.lines().nth(5).unwrap().replacen("g4", "twin", 1);
    let files = [format!("{text}{twin}"), reversed(&format!("{text}{twin}"))].map(File::of);
    let inferences = heatweave_science::inference::InferenceMethod::IDS
        .iter()
        .map(|method| format!("infer --method={method} --trees=20 --subsamples=10"));
    let others = [
        "kmeans",
        "fuzzy",
        "kmedoids",
        "som",
        "affinity",
        "elbow",
        "consensus --references=3",
        "stability --clusters=4",
        "mindy --regulator=g1 --significance=1 --print=links",
    ];
    for command in inferences.chain(others.map(String::from)) {
        let [first, second] = files.each_ref().map(|file| {
            let mut rows = run(&command.split(' ').chain([file.path()]).collect_vec()).rows;
            // A table of clusters keeps the order of the file.
            if !command.starts_with("infer") {
                rows.sort();
            }
            rows
        });
        assert_eq!(first, second, "{command}");
    }
}
