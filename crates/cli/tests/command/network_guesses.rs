//! What the numbers, names and arrows in a user's network and hits are taken to mean.

use serde_json::json;

use crate::{
    File, assert_close,
    project::{packed, source},
    refusal, run, succeed,
};

fn case(name: &str) -> String {
    format!("{}/tests/cases/networks/{name}", env!("CARGO_MANIFEST_DIR"))
}

fn hits_joined(prizes: &str, options: &[&str]) -> String {
    let network = case("edges.tsv");
    let command = ["steiner", &network, "--prizes", prizes, "--print", "nodes"];
    let nodes = run(&[&command, options].concat());
    let hits = nodes.rows.iter().filter(|row| row[1] != "Steiner node");
    let mut hits: Vec<_> = hits.map(|row| row[0].as_str()).collect();
    hits.sort_unstable();
    hits.join(" ")
}

fn path(edges: &File, options: &[&str]) -> String {
    let path = run(&[&["path", edges.path(), "A", "C"], options].concat());
    path.column("node").concat()
}

#[test]
fn p_values_are_not_prizes_under_any_heading() {
    assert_eq!(hits_joined(&case("hits.tsv"), &[]), "ATM BRAF PTEN");
    let text = std::fs::read_to_string(case("hits.tsv")).unwrap();
    let rows = text.split_once('\n').unwrap().1;
    for heading in [
        "",
        "gene\tFDR.q.val\n",
        "gene\tWert\n",
        "gene\tscore_pvalue\n",
    ] {
        let hits = File::of(format!("{heading}{rows}"));
        assert_eq!(hits_joined(hits.path(), &[]), "ATM BRAF PTEN", "{heading}");
    }
    for heading in ["score", "prize"] {
        let hits = File::of(format!("gene\t{heading}\n{rows}"));
        let asked = refusal(&["steiner", &case("edges.tsv"), "--prizes", hits.path()]);
        assert!(asked.contains("--scores-are p"), "{asked}");
        assert_eq!(
            hits_joined(hits.path(), &["--scores-are", "p"]),
            "ATM BRAF PTEN"
        );
    }
}

#[test]
fn each_file_of_hits_has_its_own_column_and_meaning() {
    let network = File::table("A B 0.9 / B C 0.9 / C D 0.9");
    let changes = File::table("gene padj FC / A 0.9 0.125 / B 0.01 1");
    let doubtful = File::table("D 0.01 / C 0.2");
    let files = ["--prizes", changes.path(), "--prizes", doubtful.path()];
    let command = [&["steiner", network.path(), "--print", "nodes"][..], &files].concat();
    assert!(refusal(&command).contains("--scores-are p"));
    let said = [
        "--column",
        "FC",
        "--column",
        "2",
        "--scores-are",
        "auto",
        "--scores-are",
        "p",
    ];
    let nodes = run(&[&command[..], &said].concat());
    let mut prizes: Vec<_> = nodes
        .column("name")
        .into_iter()
        .zip(nodes.numbers("prize"))
        .collect();
    prizes.sort_by_key(|prize| prize.0);
    assert_eq!(prizes, [("A", 3.0), ("B", 0.0), ("C", 0.0), ("D", 2.0)]);
    assert!(nodes.notices.contains("Scores are: Fold changes"));
}

#[test]
fn hits_go_by_the_names_that_the_network_knows() {
    let by_symbol =
        File::table("gene_id symbol pvalue / E1 ATM 0.001 / E2 BRAF 0.002 / E3 PTEN 0.9");
    assert_eq!(hits_joined(by_symbol.path(), &[]), "ATM BRAF");
    assert_eq!(
        hits_joined(by_symbol.path(), &["--highest-p", "0.001"]),
        "ATM"
    );
    assert_eq!(
        hits_joined(File::of("ATM BRAF pten").path(), &[]),
        "ATM BRAF PTEN"
    );
}

#[test]
fn the_first_rank_has_the_highest_prize() {
    let (network, ranks) = (
        File::table("A B 0.9 / B C 0.9"),
        File::table("gene rank / A 1 / B 2 / C 3"),
    );
    let nodes = run(&[
        "steiner",
        network.path(),
        "--prizes",
        ranks.path(),
        "--print",
        "nodes",
    ]);
    let prize = |name| {
        nodes.numbers("prize")[nodes
            .column("name")
            .iter()
            .position(|other| *other == name)
            .unwrap()]
    };
    assert_close(
        &[prize("A"), prize("B")],
        &[4f64.log10(), 2f64.log10()],
        1e-5,
    );
}

#[test]
fn a_line_of_genes_is_enriched_whatever_their_case() {
    let sets = File::table("one na Myc dpp wg / two na TP53 MDM2 ATM");
    let terms = run(&[
        "enrich",
        File::of("Myc dpp wg").path(),
        "--sets",
        sets.path(),
    ]);
    assert_close(&terms.numbers("p"), &[1.0 / 20.0, 1.0], 1e-9);
}

#[test]
fn doubtful_weights_ask_and_the_answer_decides_the_path() {
    for (edges, answer, detour, direct) in [
        (
            "A B 90 / B C 80 / A C 30",
            "--weights confidence",
            "confidence",
            "cost",
        ),
        (
            "A B 0.001 / B C 0.002 / A C 0.04",
            "--weights p",
            "p",
            "confidence",
        ),
        (
            "a b score / A B 1e-9 / B C 1e-8 / A C 0.7",
            "--weights p",
            "p",
            "confidence",
        ),
        (
            "A B 0.9 / B C 0.9 / A C 0.4 / C D 9",
            "C–D has the weight 9",
            "confidence",
            "cost",
        ),
    ] {
        let file = File::table(edges);
        let asked = refusal(&["path", file.path(), "A", "C"]);
        assert!(asked.contains(answer), "{asked}");
        assert_eq!(path(&file, &["--weights", detour]), "ABC", "{edges}");
        assert_eq!(path(&file, &["--weights", direct]), "AC", "{edges}");
    }
    let adjusted = File::table("from to adj.P.Val / A B 0.001 / B C 0.002 / A C 0.9");
    assert_eq!(path(&adjusted, &[]), "ABC");
}

#[test]
fn percentages_are_probabilities() {
    for edges in [
        "A B 90% / B C 80% / A C 30%",
        "x y z / A B 90% / B C 80 / A C 30%",
        "source target confidence / A B 90 / B C 80 / A C 30",
    ] {
        let summary = run(&[
            "path",
            File::table(edges).path(),
            "A",
            "C",
            "--print",
            "summary",
        ]);
        assert_close(&summary.numbers("value")[2..], &[0.72], 1e-9);
    }
}

#[test]
fn cytoscape_s_arrows_are_not_believed() {
    let file = case("cytoscape.graphml");
    let hubs = run(&["centrality", &file]);
    assert_eq!(
        (hubs.column("name")[0], hubs.numbers("betweenness")[0]),
        ("HUB", 3.0)
    );
    assert!(hubs.notices.contains("--direction directed"));
    let directed = run(&["centrality", &file, "--direction", "directed"]);
    assert_eq!(directed.numbers("betweenness")[0], 0.0);
}

#[test]
fn species_stay_apart_and_genetic_interactions_out() {
    let file = case("two_species.tab3");
    let edges = |options: &[&str]| {
        let edges = run(&[&["network", &file, "--print", "edges"], options].concat());
        let pairs = edges.rows.iter().map(|row| row[..2].join("-"));
        pairs.collect::<Vec<_>>().join(", ")
    };
    assert_eq!(
        edges(&[]),
        "MAP2K4-FLNC, CDC42-PAK1, CDC42 (taxon 559292)-STE20"
    );
    let zipped = run(&["network", &case("two_species.tab3.zip"), "--print", "edges"]);
    assert_eq!(
        zipped.rows,
        run(&["network", &file, "--print", "edges"]).rows
    );
    assert_eq!(edges(&["--species", "559292"]), "CDC42-STE20");
    assert_eq!(edges(&["--interactions", "genetic"]), "PAK1-BRCA1");
    let both = ["path", &file, "STE20", "BRCA1", "--interactions", "all"];
    assert!(refusal(&both).contains("different components"));
    assert!(refusal(&["network", &file, "--species", "10090"]).contains("--species 9606"));
}

#[test]
fn evidence_counts_the_same_in_one_row_or_many_and_only_once() {
    let text = std::fs::read_to_string(case("evidence_in_one_row.mitab")).unwrap();
    for copies in [1, 2] {
        let edges = run(&[
            "network",
            File::of(text.repeat(copies)).path(),
            "--print",
            "edges",
        ]);
        assert_close(&edges.numbers("confidence")[..2], &[0.915; 2], 5e-4);
    }
}

#[test]
fn closeness_favours_no_lone_pair_and_certainty_is_one_step() {
    let file = File::table("A B 1 / B C 0.5 / C D 0.5 / X Y 1");
    let steps = run(&["centrality", file.path(), "--by", "closeness"]);
    assert_eq!(steps.column("name"), ["B", "C", "A", "D", "X", "Y"]);
    assert_close(
        &steps.numbers("closeness"),
        &[0.45, 0.45, 0.3, 0.3, 0.2, 0.2],
        1e-9,
    );
    let weighted = run(&["centrality", file.path(), "--weighted", "--by", "harmonic"]);
    let of_a = 1.0 + 1.0 / (1.0 + 2f64.ln()) + 1.0 / (1.0 + 4f64.ln());
    let harmonic = weighted.numbers("harmonic");
    assert_close(&[harmonic[0], harmonic[5]], &[of_a, 1.0], 1e-5);
}

#[test]
fn a_forest_is_saved_with_labels_weights_and_prizes() {
    let (network, hits) = (
        File::table("A B 0.75 / B C 0.5"),
        File::table("A 4 / C 2.5"),
    );
    let command = ["steiner", network.path(), "--prizes", hits.path()];
    let (graphml, _) = succeed(&[&command[..], &["--print", "network.graphml"]].concat());
    for part in [
        r#"<key id="node1" for="node" attr.name="prize" attr.type="double"/>"#,
        r#"<key id="edge1" for="edge" attr.name="in_forest" attr.type="boolean"/>"#,
        r#"<data key="label">C</data><data key="node0">hit</data><data key="node1">2.5</data>"#,
        // The median cost is 0.375, and the cheaper edge is the stronger.
        r#"<data key="weight">0.6</data><data key="edge0">0.25</data><data key="edge1">true</data>"#,
    ] {
        assert!(graphml.contains(part), "{part} is not in {graphml}");
    }
    let back = run(&["network", File::of(graphml).path(), "--print", "edges"]);
    assert_eq!(back.numbers("cost"), [0.25, 0.5]);
}

#[test]
fn a_project_of_format_1_keeps_its_hits_and_their_meaning() {
    let files = [
        ("edges", "A\tB\nB\tC\nC\tD\n"),
        ("scores", "A\t-3\nB\t-2\nC\t0.1\nD\t0.2\n"),
        ("prizes", "A\t4\nC\t5\n"),
    ];
    for (view, table, expected) in [
        ("active", "members", "A\t1\t3\t"),
        ("steiner", "nodes", "C\thit\t5\t"),
    ] {
        let page = json!({
            "view": view, "network": source("edges"), "annotations": null, "more_prizes": null,
            "scores": source("scores"), "scores_are": "change", "prizes": source("prizes"),
        });
        let project = json!({"pages_used": ["interactome"], "interactome": page});
        let (file, out) = (
            File::of(packed(&project, &files)),
            tempfile::tempdir().unwrap(),
        );
        succeed(&["run", file.path(), "--out", out.path().to_str().unwrap()]);
        let text = std::fs::read_to_string(out.path().join(format!("interactome/{table}.tsv")));
        assert!(text.as_ref().unwrap().contains(expected), "{text:?}");
    }
}

#[test]
fn a_project_of_format_1_is_asked_nothing() {
    let files = [
        ("edges", "Dl\tN\t90\ndl\tN\t80\nh\tN\t30\nH\tN\t70\n"),
        ("doubtful", "Dl\t0.04\nh\t0.75\n"),
        ("p", "gene\tpvalue\nDl\t0.04\ndl\t0.1\nh\t0.1\n"),
    ];
    for (prizes, expected) in [("doubtful", "\nh\thit\t0.75\t"), ("p", "\ndl\thit\t1\t")] {
        let page = json!({"view": "steiner", "network": source("edges"), "prizes": source(prizes)});
        let project = json!({"pages_used": ["interactome"], "interactome": page});
        let (file, out) = (
            File::of(packed(&project, &files)),
            tempfile::tempdir().unwrap(),
        );
        succeed(&["run", file.path(), "--out", out.path().to_str().unwrap()]);
        let text = std::fs::read_to_string(out.path().join("interactome/nodes.tsv"));
        assert!(text.as_ref().unwrap().contains(expected), "{text:?}");
    }
}
