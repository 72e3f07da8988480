use heatweave_formats::{
    Topic,
    network::{LetterCase, NetworkOptions, ScoreMeaning, ScoreUse, read_network, read_scores},
};
use heatweave_science::interactome::Meaning;

use crate::{edges, meaning, read, refusal, weighted};

#[test]
fn lines_that_are_separated_differently_are_edges_too() {
    for text in [
        "TP53\tMDM2\t0.9\nTP53 ATM 0.3\nATM\tCHEK2\t0.5\n",
        "TP53 MDM2 0.9\nTP53\tATM\t0.3\nATM\tCHEK2\t0.5\n",
        "from to weight\nTP53\tMDM2\t0.9\nTP53\tATM 0.3\nATM\tCHEK2\t0.5\n",
        "Table 1\nGene A\tGene B\tscore\nTP53\tMDM2\t0.9\nTP53,ATM,0.3\nATM\tCHEK2\t0.5\n",
        "TP53\tbinds\tMDM2\t0.9\nTP53\tbinds\tATM\t0.3\nATM\tphosphorylates\tCHEK2\t0.5\n",
        "TP53 holds MDM2 0.9\nTP53 needs ATM 0.3\nATM wakes CHEK2 0.5\n",
        "TP53\tMDM2\tbinds\t0.9\nTP53\tATM\tbinds\t0.3\nATM\tCHEK2\tbinds\t0.5\n",
        "TP53;MDM2;0,9\nTP53;ATM;0,3\nATM;CHEK2;0,5\n",
        "TP53 MDM2 0,9\nTP53 ATM 0,3\nATM CHEK2 0,5\n",
    ] {
        let list = read(text);
        assert_eq!(
            (
                edges(&list).as_str(),
                &list.weights[..],
                list.nodes.names.len()
            ),
            ("TP53-MDM2 TP53-ATM ATM-CHEK2", &[0.9, 0.3, 0.5][..], 4),
            "{text}"
        );
    }
    assert_eq!(edges(&read("TP53\tbinds\tATM\t0.3")), "TP53-ATM");
    assert_eq!(edges(&read("A\tB\nC D\nB\tE\n")), "A-B C-D B-E");
    assert_eq!(edges(&read("A\tpp\tB\nC pp D\nB\tpp\tE\n")), "A-B C-D B-E");
    assert_eq!(edges(&read("1 pp 2 3\n2 pp 4\n")), "1-2 1-3 2-4");
    assert_eq!(edges(&read("A;B,C,0.5\nD;E,F,0.5\n")), "A;B-C D;E-F");
    let late = read(&format!("{}C D 0.25\n", "A\tB\t0.5\n".repeat(2000)));
    assert_eq!(late.weights[2000], 0.25);
    let lone = read("MD 2\tTLR4\t0.5\nLPS\tTLR4\t0.5\nHLA class I\n");
    assert_eq!(lone.nodes.names, ["MD 2", "TLR4", "LPS", "HLA class I"]);
}

#[test]
fn each_typed_line_is_read_by_itself() {
    for text in [
        "TP53;MDM2;0,9\nTP53;ATM;0,3\nATM CHEK2 0,5\n",
        "TP53, MDM2, 0.9\nTP53, ATM, 0.3\nATM CHEK2 0.5\n",
        "TP53\tMDM2\t0.9\nTP53 binds ATM 0.3\nATM\tCHEK2\t0.5\n",
        "TP53\tMDM2\t0.9\nTP53\tbinds\tATM\t0.3\nATM\tCHEK2\t0.5\n",
        "TP53\tMDM2\t0.9\n\n# more\nTP53;ATM;0,3\nATM phosphorylates CHEK2 0.5\n",
        "from,to,weight\nTP53 -> MDM2 0.9\nTP53;ATM;0.3\nATM\tCHEK2\t50%\n",
        "TP53 interacts with MDM2 0.9\nTP53 interacts with ATM 0.3\nATM binds to CHEK2 0.5\n",
    ] {
        let list = read(text);
        assert_eq!(edges(&list), "TP53-MDM2 TP53-ATM ATM-CHEK2", "{text}");
        assert_eq!(list.weights, [0.9, 0.3, 0.5], "{text}");
        assert_eq!(list.nodes.names.len(), 4, "{text}");
    }
    for text in [
        "TP53\tbinds\tMDM2\nTP53\tATM\t0.3\nATM\tCHEK2\t0.5\n",
        "TP53\tMDM2\nTP53\tbinds\tATM\nATM\tCHEK2\n",
        "TP53 activates MDM2\nTP53,ATM\nATM CHEK2\n",
        "TP53 interacts with MDM2\nTP53 interacts with ATM\nATM interacts with CHEK2\n",
        "My network\nTP53\tMDM2\t0.9\nTP53\tATM\t0.3\nATM\tCHEK2\t0.5\n",
    ] {
        assert_eq!(edges(&read(text)), "TP53-MDM2 TP53-ATM ATM-CHEK2", "{text}");
    }
    assert!(read("A\tB\nA binds C\n").notices.is_empty());
    let three = refusal("TP53\tMDM2\nTP53 ATM CHEK2\nATM\tCHEK2\n");
    assert!(three.starts_with("Line 2") && three.contains("neither one name nor one edge"));
}

#[test]
fn several_names_in_two_cases_ask() {
    assert!(refusal("Dl N\ndl cact\nh gro\nH Su(H)\n").contains("--letter-case keep"));
    let slips = read("TP53 MDM2\nTp53 ATM\nMdm2 ATM\n");
    assert_eq!(edges(&slips), "TP53-MDM2 TP53-ATM MDM2-ATM");
}

#[test]
fn flags_and_probabilities_are_not_taken_for_p_values() {
    let flags = read("source target significant\nA B 0\nB C 1\nC D 1\n");
    assert_eq!(
        weighted(&flags, &mut Vec::new()).graph.ends(),
        [[1, 2], [2, 3]]
    );
    let bioplex = read("GeneA GeneB pW pNI pInt\nP Q 1e-10 0.0001 0.9999\nQ R 1e-18 0.2 0.8\n");
    assert_eq!(bioplex.weights, [0.9999, 0.8]);
    assert_eq!(meaning(&bioplex), Some(Meaning::Confidence));
    for flag in ["significant", "FDR<0.05"] {
        let text = format!("gene {flag} padj\nA 1 0.001\nB 0 0.7\n");
        let scores = read_scores(text.as_bytes(), None, Topic::ScoreColumn).unwrap();
        assert_eq!(scores.heading, "padj");
    }
}

#[test]
fn fractions_and_per_cent_together_are_each_on_their_own_scale() {
    let list = read("A B 0.9\nB C 0.75\nC D 80\nD E 70\nE F 0.5\n");
    assert_eq!(meaning(&list), None);
    let network = list.weighted(Meaning::Confidence, false, &mut Vec::new());
    assert_eq!(network.weights, [0.9, 0.75, 0.8, 0.7, 0.5]);
}

#[test]
fn letter_case_tells_names_apart_only_on_evidence_or_request() {
    let text = "Tp53 MDM2\nTP53 ATM\nCHEK2 TP53\n";
    assert_eq!(edges(&read(text)), "TP53-MDM2 TP53-ATM CHEK2-TP53");
    assert_eq!(edges(&read("dl Dl\nDl N\n")), "dl-Dl Dl-N");
    let options = NetworkOptions {
        letter_case: Some(LetterCase::Kept),
        ..NetworkOptions::default()
    };
    let kept = read_network(text.as_bytes(), &options).unwrap();
    assert_eq!(edges(&kept), "Tp53-MDM2 TP53-ATM CHEK2-TP53");
}

fn table(header: &str, names: &str, values: impl IntoIterator<Item = f64>) -> String {
    let line = |(at, value)| format!("{names}{at}\t{value}\n");
    header.to_owned() + &values.into_iter().enumerate().map(line).collect::<String>()
}

#[test]
fn weights_are_known_by_heading_and_values() {
    use Meaning::*;
    let few = [0.01, 0.5, 0.9];
    for (heading, values, expected) in [
        ("p.adjust", &few[..], Some(PValue)),
        ("correlation p-value", &few, Some(PValue)),
        ("qValue", &few, Some(PValue)),
        ("confidence value", &few, Some(Confidence)),
        ("exp_value", &few, Some(Confidence)),
        ("-log10(p)", &few, Some(Strength)),
        ("evalue", &[1e-9, 5.0], Some(Cost)),
        ("p", &[0.9, 0.5], None),
        ("confidence", &[1e-9, 1e-7, 0.3], None),
        ("confidence", &[0.01, 0.02, 0.9], Some(Confidence)),
        ("cost", &[0.5, 0.7, 9.0], Some(Cost)),
        ("weight", &[0.5, 0.7, 1.5], None),
        ("weight", &[0.5, 0.7, 1.05, 1.5], Some(Plain)),
        ("confidence", &[1.9, 0.3, 0.8, 0.7], None),
        ("confidence", &[1.9, 1.5, 0.3, 0.8, 0.7], None),
        ("confidence", &[9.0, 7.5, 0.8], Some(Confidence)),
        ("p(interaction)", &[0.99, 0.8, 0.9], Some(Confidence)),
        ("Pr(>|t|)", &few, Some(PValue)),
        ("sig", &[0.001, 0.2, 0.6, 0.4], None),
        ("weight", &[0.021, 0.034, 0.12, 0.025], Some(Confidence)),
        ("prob", &[0.04, 0.2, 0.03, 0.4], Some(Confidence)),
        ("weight", &[3.0, 1.0, 60.0], Some(Plain)),
    ] {
        let header = format!("source\ttarget\t{heading}\n");
        let list = read(&table(&header, "HUB\tG", values.iter().copied()));
        assert_eq!(meaning(&list), expected, "{heading} {values:?}");
    }
    // An inferred ranking falls to tiny scores, and p-values would have the lowest first.
    let falling = (0..20).map(|rank| 0.5f64.powi(rank));
    assert_eq!(
        meaning(&read(&table("", "HUB\tG", falling))),
        Some(Confidence)
    );
}

#[test]
fn scores_are_known_by_heading_and_values() {
    use ScoreMeaning::*;
    let even: Vec<f64> = (1..=80).map(|at| f64::from(at) / 2400.0).collect();
    let falling = [
        0.9, 0.7, 0.5, 0.4, 0.3, 0.2, 0.1, 0.04, 0.03, 0.02, 0.01, 0.004,
    ];
    let counting: Vec<f64> = (1..=12).map(f64::from).collect();
    for (heading, values, as_prizes, as_activity) in [
        ("", &[2.0, 0.5][..], Some(Scores), Some(Scores)),
        ("", &[2.0, -0.5], Some(Changes), Some(Scores)),
        ("", &[0.01, 0.03, 0.6], None, Some(PValues)),
        ("", &[1e-8, 1e-5, 0.6, 7.0], None, None),
        ("", &even, Some(Scores), Some(Scores)),
        ("score", &[0.01, 0.03, 0.6], None, None),
        ("P(hit)", &[0.99, 0.95, 0.2, 0.04, 0.01], None, None),
        ("P(hit)", &[0.99, 0.95, 0.2], Some(Scores), Some(Scores)),
        (
            "Wilcoxon p",
            &[1e-9, 1e-6, 0.4],
            Some(PValues),
            Some(PValues),
        ),
        ("sig", &falling, None, None),
        ("", &falling, None, None),
        ("score", &falling, Some(Scores), Some(Scores)),
        ("rank", &[1.0, 2.0, 3.0], Some(Ranks), Some(Ranks)),
        ("Platz", &counting, None, None),
        ("padj", &[0.01, 3.0], None, None),
        ("avg_log2FC", &[0.01, 0.6], Some(Changes), Some(Changes)),
        ("Fold change", &[0.01, 6.0], Some(Ratios), Some(Ratios)),
        ("neglog10p", &[0.01, 0.6], Some(Scores), Some(Scores)),
    ] {
        let header = format!("gene\t{heading}\n");
        let header = if heading.is_empty() { "" } else { &header };
        let text = table(header, "G", values.iter().copied());
        let scores = read_scores(text.as_bytes(), None, Topic::ScoreColumn).unwrap();
        let meant = |purpose| {
            Some(
                scores
                    .meaning(Auto, purpose, Topic::ScoreMeaning, false)
                    .ok()?
                    .0,
            )
        };
        let meant = [ScoreUse::Prizes, ScoreUse::Activity].map(meant);
        assert_eq!(meant, [as_prizes, as_activity], "{heading} {values:?}");
    }
}

#[test]
fn mitab_keeps_species_apart_and_prefers_a_published_score() {
    let line = |[a, b]: [&str; 2], taxon: &str, kind: &str, score: &str| {
        let (method, taxon) = (
            "psi-mi:\"MI:0276\"(blue native page)",
            format!("taxid:{taxon}"),
        );
        format!(
            "x:{a}\tx:{b}\t-\t-\t-\t-\t{method}\t-\tpubmed:1|imex:IM-1\t{taxon}\t{taxon}\tpsi-mi:\"MI:{kind}\"\t-\t-\t{score}\n"
        )
    };
    let text = [
        line(["CDC42", "STE20"], "4932(yeast)", "0915", "-"),
        line(
            ["CDC42", "PAK1"],
            "9606(human)",
            "0915",
            "author score:3|intact-miscore:0.77",
        ),
        line(["PAK1", "RAC1"], "9606(human)", "0915", "-"),
        line(["PAK1", "BRCA1"], "9606(human)", "2373", "-"),
    ]
    .concat();
    let list = read(&text);
    assert_eq!(edges(&list), "CDC42 (yeast)-STE20 CDC42-PAK1 PAK1-RAC1");
    assert!(list.weights[1] == 0.77 && (list.weights[0] - 0.4012).abs() < 1e-4);
    let options = NetworkOptions {
        weight_column: Some("computed".to_owned()),
        ..NetworkOptions::default()
    };
    let computed = read_network(text.as_bytes(), &options).unwrap();
    assert_eq!(computed.weights, [list.weights[0]; 3]);
    let unassigned = read(&text.replace("IM-1", "IM-1|pubmed:unassigned5"));
    assert_eq!(unassigned.weights, list.weights);
    let options = NetworkOptions {
        weight_column: Some("none".to_owned()),
        ..options
    };
    let plain = read_network(text.as_bytes(), &options).unwrap();
    assert_eq!(
        (edges(&plain), meaning(&plain)),
        (edges(&list), Some(Meaning::Ignored))
    );
}
