use crate::{File, assert_close, example, execute, refusal, run};

const TRIANGLES: &str = "A B / B C / A C / C D / D E / E F / D F";

fn derived(file: &str) -> String {
    example(&format!("interactome/{file}"))
}

#[test]
fn the_most_probable_path_is_the_same_with_loops_and_repeats() {
    for more in ["", " / B A 900 / A A 999"] {
        let file = File::table(&format!("A B 900 / B C 900 / A C 400{more}"));
        let path = run(&["path", file.path(), "A", "c"]);
        assert_eq!(
            (path.header.len(), path.column("node")),
            (1, vec!["A", "B", "C"])
        );
        assert!(path.notices.contains("scale of 1,000"));
        assert_eq!(path.notices.contains("1 self-loop: A–A"), !more.is_empty());
        let summary = run(&["path", file.path(), "A", "C", "--print", "summary"]);
        assert_close(&summary.numbers("value"), &[2.0, 0.210721, 0.81], 1e-6);
    }
}

#[test]
fn a_path_that_cannot_be_found_says_why() {
    let file = File::table("A B / B C / X Y");
    assert!(refusal(&["path", file.path(), "A", "X"]).contains("different components"));
    assert!(
        refusal(&["path", file.path(), "C", "A", "--direction", "directed"])
            .contains("against an arrow")
    );
    assert!(refusal(&["path", file.path(), "A", "Q"]).contains("“Q” is not in the network"));
    let signed = File::table("A B 0.5 / B C -0.9");
    assert!(refusal(&["path", signed.path(), "A", "C"]).contains("negative weight"));
    assert_eq!(
        run(&["path", signed.path(), "A", "C", "--weights", "strength"])
            .rows
            .len(),
        3
    );
}

#[test]
fn modules_mark_a_tie_and_are_tested_for_functions() {
    let chain = File::table("A B / B C / C D / D E");
    let modules = run(&["modules", chain.path(), "--method", "mcl"]);
    assert_eq!(
        (&modules.header[..], modules.column("cluster")),
        (
            &["name", "cluster"].map(String::from)[..],
            vec!["1", "1", "1", "2", "2"]
        )
    );
    assert!(modules.notices.contains("tie") && modules.notices.contains("1 node (C)"));

    let (triangles, functions) = (
        File::table(&format!("{TRIANGLES} / X Y")),
        File::table("A left / B left / C left"),
    );
    let split = [
        "modules",
        triangles.path(),
        "--method",
        "betweenness",
        "--annotations",
        functions.path(),
    ];
    assert_eq!(
        run(&split).column("cluster"),
        ["1", "1", "1", "2", "2", "2", "3", "3"]
    );
    let enriched = run(&[&split[..], &["--print", "enrichment"]].concat());
    assert_close(&enriched.numbers("p"), &[1.0 / 56.0], 1e-9);
}

#[test]
fn structure_is_summarised_counted_and_ranked() {
    let file = File::table(TRIANGLES);
    assert_close(
        &run(&["network", file.path()]).numbers("value"),
        &[6.0, 7.0, 1.0, 6.0, 14.0 / 6.0],
        1e-9,
    );
    assert_eq!(
        run(&["walks", file.path(), "--steps", "2", "--nodes", "C,E"]).rows,
        [["C", "3", "1"], ["E", "1", "2"]]
    );
    let central = run(&["centrality", file.path()]);
    assert_eq!(
        (
            &central.column("name")[..2],
            &central.numbers("betweenness")[..3]
        ),
        (&["C", "D"][..], &[6.0, 6.0, 0.0][..])
    );
    assert_eq!(
        run(&[
            "network",
            file.path(),
            "--hub-limit",
            "2",
            "--print",
            "edges"
        ])
        .rows,
        [["A", "B"], ["E", "F"]]
    );
}

#[test]
fn terminals_are_joined_whether_listed_or_prized() {
    let network = File::table("A B / B C / X Y");
    for hits in ["A / C", "A 10 / C 10 / Q 1", "gene prize / A 0.01 / C 0.01"] {
        let hits = File::table(hits);
        let tree = run(&["steiner", network.path(), "--prizes", hits.path()]);
        assert_eq!(
            (tree.header.join(" "), tree.rows),
            (
                "source target cost".to_owned(),
                [["A", "B", "1"], ["B", "C", "1"]]
                    .map(|row| row.map(String::from).to_vec())
                    .to_vec()
            )
        );
    }
    for alone in ["A", "A 10"] {
        let alone = File::table(alone);
        let tree = run(&[
            "steiner",
            network.path(),
            "--prizes",
            alone.path(),
            "--print",
            "nodes",
        ]);
        assert_eq!(tree.column("name"), ["A"]);
    }
    assert!(
        refusal(&[
            "steiner",
            network.path(),
            "--prizes",
            File::table("Q 1").path()
        ])
        .contains("No name in")
    );
    assert!(refusal(&["steiner", network.path()]).contains("no hits"));
}

#[test]
fn an_stp_file_is_solved_as_it_stands() {
    let edges = "E 1 2 1.9\nE 2 3 1.9\nE 1 3 1.9\nE 1 4 1\nE 2 4 1\nE 3 4 1\nE 3 5 5";
    let file = File::of(format!(
        "SECTION Graph\nNodes 5\n{edges}\nEND\nSECTION Terminals\nTP 1 4\nTP 2 4\nTP 3 4\nTP 5 2\nEND\n"
    ));
    assert_eq!(run(&["steiner", file.path()]).column("target"), ["4"; 3]);
    let summary = run(&["steiner", file.path(), "--print", "summary"]);
    assert_eq!(summary.numbers("value"), [4.0, 3.0, 1.0, 1.0, 5.0, 5.0]);
}

#[test]
fn mrnas_are_leaves_and_cores_do_not_change_a_forest() {
    let [network, hits, mrna, targets] = [
        "shared_pathways.tsv.gz",
        "adrenal_hits.tsv",
        "adrenal_mrna.tsv",
        "factor_targets.tsv",
    ]
    .map(derived);
    let command = [
        "steiner",
        &network,
        "--prizes",
        &hits,
        "--mrna",
        &mrna,
        "--targets",
        &targets,
        "--effort",
        "0.1",
        "--resamples",
        "3",
        "--print",
        "nodes",
    ];
    let nodes = run(&command);
    let kinds = nodes
        .column("kind")
        .into_iter()
        .zip(nodes.numbers("degree"));
    let degrees: Vec<f64> = kinds
        .filter(|(kind, _)| *kind == "mRNA")
        .map(|(_, degree)| degree)
        .collect();
    assert!(degrees.len() > 5 && degrees.iter().all(|&degree| degree == 1.0));
    assert_eq!(
        execute(&command, Some(1)).stdout,
        execute(&command, Some(3)).stdout
    );
}

#[test]
fn two_lists_are_tested_in_both_directions() {
    let (network, hits) = (
        File::table(TRIANGLES),
        File::table("gene prize type / A 5 x / B 5 x / B 4 y"),
    );
    let kinds = run(&[
        "steiner",
        network.path(),
        "--prizes",
        hits.path(),
        "--print",
        "overlaps",
    ]);
    assert_close(
        &[kinds.numbers("shared")[0], kinds.numbers("p_more")[0]],
        &[1.0, 2.0 / 6.0],
        1e-9,
    );
    let (first, second) = (File::of("a b c d e f g h i j"), File::of("A B C D w x y z"));
    let test = run(&["overlap", first.path(), second.path(), "--genes", "100"]);
    assert_close(
        &[test.numbers("p_more")[0], test.numbers("expected")[0]],
        &[0.0030472, 0.8],
        1e-7,
    );
}

#[test]
fn the_examples_find_what_is_known() {
    let network = derived("shared_pathways.tsv.gz");
    let kinases = run(&["kinases", &network, "--sites", &derived("phosphosites.tsv")]);
    assert_eq!(kinases.column("family")[..2], ["ATM/ATR"; 2]);
    let active = run(&[
        "active",
        &network,
        "--scores",
        &derived("lineage_markers.tsv"),
        "--shuffles",
        "0",
        "--modules",
        "2",
    ]);
    assert!(active.column("name").contains(&"CD3D"));
    let accuracy = run(&[
        "annotate",
        &example("ppi_netsam/edges.tsv"),
        "--annotations",
        &example("genesets/hallmark.gmt"),
        "--print",
        "accuracy",
    ]);
    assert_eq!(
        accuracy.column("method"),
        ["vote", "local", "annealing", "cut", "commonest"]
    );
    let ratios = run(&[
        "interactions",
        &derived("simulated_assays.tsv.gz"),
        "--group",
        "y2h_1+y2h_2",
        "--print",
        "ratios",
    ]);
    let same_process = ratios
        .column("value")
        .iter()
        .position(|value| *value == "yes")
        .unwrap();
    // pandas counts it in 531 of 914 positives and 1908 of 26101 negatives.
    let expected = (531.5 / 915.0) / (1908.5 / 26102.0);
    assert_close(&[ratios.numbers("ratio")[same_process]], &[expected], 1e-9);
}

#[test]
fn the_drawn_network_prints_as_sif() {
    let edges = File::table("A B / B C");
    let (sif, _) = crate::succeed(&["network", edges.path(), "--print", "network.sif"]);
    assert_eq!(sif, "A\tpp\tB\nB\tpp\tC\n");
}
