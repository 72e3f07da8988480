use super::*;

const SMALL: [&str; 7] = [
    "simulate",
    "--genes",
    "50",
    "--regulators",
    "8",
    "--samples",
    "400",
];

fn saved(arguments: &[&str]) -> File {
    let output = execute(arguments, None);
    assert!(output.status.success());
    File::of(output.stdout)
}

/// The matrix, the regulators and the gold standard.
fn simulated() -> [File; 3] {
    ["matrix", "regulators", "gold-standard"]
        .map(|table| saved(&[&SMALL[..], &["--print", table]].concat()))
}

#[test]
fn a_ranking_is_scored_as_in_dream5() {
    let gold = File::table("A B 1 / A C 1 / B D 1 / A D 0 / A E 0");
    let ranking = File::table("a b 0.9 / C D 0.8 / A D 0.7 / B D 0.6");
    let scored = run(&["score", ranking.path(), gold.path()]);
    assert_eq!(scored.column("statistic")[..3], ["aupr", "auroc", "chance"]);
    assert_close(
        &scored.numbers("value")[..3],
        &[0.575, 2.0 / 3.0, 0.5],
        1e-9,
    );
    assert!(
        scored.notices.contains("count 6 pairs") && scored.notices.contains("3 of its 4 edges")
    );
    let every_pair = run(&["score", ranking.path(), gold.path(), "--rules", "dream4"]);
    assert_close(&every_pair.numbers("value")[2..4], &[0.15, 20.0], 1e-9);
    let strangers = File::table("X Y 1");
    assert!(refusal(&["score", strangers.path(), gold.path()]).contains("same kind of name"));
}

#[test]
fn comparing_equals_inferring_and_then_scoring() {
    let [matrix, regulators, gold] = simulated();
    let listed = [matrix.path(), "--regulators", regulators.path()];
    let ranking = saved(&[&["infer"], &listed[..]].concat());
    let aupr = run(&["score", ranking.path(), gold.path()]).numbers("value")[0];
    let options = [
        gold.path(),
        "--methods",
        "effects,pearson",
        "--ranking",
        ranking.path(),
    ];
    let compared = run(&[&["compare"], &listed[..], &options].concat());
    let [default, pearson, file] = compared.numbers("aupr")[..] else {
        panic!("three rankings")
    };
    assert_close(&[default, file], &[aupr; 2], 1e-12);
    assert!(default > pearson && pearson > compared.numbers("chance")[0]);
    let separation = run(&["separation", matrix.path(), gold.path()]);
    assert!(
        separation.column("auroc_correlation")[0]
            .parse::<f64>()
            .unwrap()
            > 0.7
    );
}

#[test]
fn the_number_of_threads_never_changes_a_result() {
    let [matrix, ..] = simulated();
    for method in ["effects", "aracne", "clr", "lasso", "tigress", "genie3"] {
        let arguments = [
            "infer",
            matrix.path(),
            "--method",
            method,
            "--trees",
            "5",
            "--halvings",
            "10",
            "--most-edges",
            "40",
        ];
        let [one, three] = [1, 3].map(|threads| execute(&arguments, Some(threads)).stdout);
        assert!(one.len() > 200 && one == three, "{method}");
    }
}

#[test]
fn regulators_are_matched_and_counted() {
    let matrix = File::table(
        "gene a b c d / TF 1 2 3 4 / up 2 4 6 8 / down 4 3 1 2 / flat 5 5 5 5 / gap 1 NA 2 9",
    );
    let with = |list: &File| {
        [
            "infer",
            matrix.path(),
            "--method",
            "pearson",
            "--regulators",
            list.path(),
        ]
        .map(str::to_owned)
    };
    let (some, none) = (File::of("tf\nabsent\n"), File::of("absent\n"));
    let found = run(&with(&some).each_ref().map(String::as_str));
    assert_eq!(found.header, ["regulator", "target", "score"]);
    assert_eq!(found.column("target"), ["up", "gap", "down"]);
    assert_close(&found.numbers("score"), &[1.0, 0.826_032, 0.8], 1e-5);
    for notice in [
        "1 of 2 regulators matched. Not found: absent",
        "constant: 1 gene (flat)",
        "1 missing value",
    ] {
        assert!(found.notices.contains(notice), "{}", found.notices);
    }
    assert!(refusal(&with(&none).each_ref().map(String::as_str)).contains("No regulator in"));
    assert!(refusal(&["infer", matrix.path()]).contains("at least 8 samples"));
}

#[test]
fn mindy_names_the_planted_modulators() {
    let [matrix, ..] = simulated();
    for planted in run(&[&SMALL[..], &["--print", "modulators"]].concat()).rows {
        let found = run(&["mindy", matrix.path(), "--regulator", &planted[1]]);
        assert_eq!(
            [found.column("modulator")[0], found.column("mode")[0]],
            [&planted[0], &planted[2]]
        );
    }
    assert!(refusal(&["mindy", matrix.path(), "--regulator", "MYC"]).contains("no gene “MYC”"));
}

#[test]
fn probes_of_one_gene_make_no_edge_unless_all_are_kept() {
    let matrix = File::table(
        "probe symbol s1 s2 s3 s4 s5 / a1 A 1 2 3 4 5 / a2 A 2 4 6 8 10 / a3 A 90 NA NA NA 0 \
         / flat F 1 1 1 1 1 / b B 1 3 2 5 4 / x --- 5 1 4 2 2 / y --- 1 1 5 2 9",
    );
    let infer = |options: &[&str]| {
        run(&[&["infer", matrix.path(), "--method", "pearson"], options].concat())
    };
    let genes = |printed: &Printed| {
        let mut genes = [printed.column("regulator"), printed.column("target")].concat();
        genes.sort_unstable();
        genes.dedup();
        genes.join(" ")
    };
    let usual = infer(&[]);
    assert_eq!(genes(&usual), "a2 b x y");
    assert_eq!(usual.rows[0][..2], ["a2", "b"]);
    assert_close(&usual.numbers("score")[..1], &[0.8], 1e-6);
    assert!(usual.notices.contains("2 rows (a1, a3)") && usual.notices.contains("1 gene (flat)"));
    let listed = infer(&["--regulators", File::of("a1\n").path()]);
    assert_eq!(listed.column("regulator"), ["a1"; 3]);
    assert_eq!(genes(&listed), "a1 b x y");
    assert_eq!(infer(&["--every-probe"]).rows[0][..2], ["a1", "a2"]);
}

#[test]
fn probes_of_one_target_do_not_count_as_sharing_a_regulator() {
    let matrix = File::table(
        "probe symbol a b c d e f g h / r R 1 2 3 4 5 6 7 8 / t1 T 1 3 2 5 4 7 6 9 \
         / t2 T 2 6 4 10 8 14 12 18 / u U 3 1 4 1 5 9 2 6 / v V 2 7 1 8 2 8 1 8",
    );
    let gold = File::table("R T / R U");
    let pairs = |options: &[&str]| {
        run(&[&["separation", matrix.path(), gold.path()], options].concat()).numbers("pairs")
    };
    assert_eq!(pairs(&[]), [2.0, 1.0, 3.0]);
    assert_eq!(pairs(&["--every-probe"]), [3.0, 3.0, 4.0]);
}
