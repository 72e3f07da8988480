use heatweave_formats::{
    Result, Topic,
    network::{
        ScoreMeaning, ScoreUse, Scores, read_annotations, read_evidence, read_families, read_sites,
    },
};

fn read_scores(bytes: &[u8], wanted: Option<&str>) -> Result<Scores> {
    heatweave_formats::network::read_scores(bytes, wanted, Topic::ScoreColumn)
}

#[test]
fn scores_come_from_the_likeliest_column() {
    for (text, are_p_values) in [
        ("A\t0.5\nB\t0.25\n", false),
        ("Hits\n\nname;prize;type\nA;0,5;TF\nB;0,25;protein\n", false),
        (
            "\"\",\"baseMean\",\"log2FoldChange\",\"pvalue\"\n\"A\",9,-1,0.5\n\"B\",8,2,0.25\n",
            true,
        ),
        ("prize,gene\n0.5,A\n0.25,B\n", false),
        ("gene,,prize\n,,(log)\nA,,0.5\nB,,0.25\n", false),
        (",gene,score\n0,A,0.5\n1,B,0.25\n", false),
        ("gene,entrez,Wert\nA,7157,0.5\nB,472,0.25\n", false),
        ("gene,log2FC,Adjusted p-value\nA,1,0.5\nB,2,0.25\n", true),
        ("gene\tprize\nA\t0.5\nB 0.25\n", false),
    ] {
        let scores = read_scores(text.as_bytes(), None).unwrap();
        let (meaning, _) = scores
            .meaning(
                ScoreMeaning::Auto,
                ScoreUse::Prizes,
                Topic::ScoreMeaning,
                false,
            )
            .unwrap();
        assert_eq!(
            (
                scores.names.join(" "),
                scores.values,
                meaning == ScoreMeaning::PValues
            ),
            ("A B".to_owned(), vec![0.5, 0.25], are_p_values)
        );
    }
    assert_eq!(read_scores(b"A 5", None).unwrap().values, [5.0]);
    let list = read_scores(b"A, C\n", None).unwrap();
    assert_eq!((list.names.len(), list.values.len()), (2, 0));
    assert!(
        read_scores(b"gene p\nA 1\n", Some("q"))
            .unwrap_err()
            .to_string()
            .contains("gene, p")
    );
}

#[test]
fn annotations_come_as_a_table_as_gmt_or_as_gaf() {
    let gaf = |symbol: &str, qualifier: &str, term: &str, evidence: &str| {
        format!(
            "DB\t\t{symbol}\t{qualifier}\t{term}\tREF\t{evidence}\t\tP\t\t\tprotein\ttaxon:1\t2020\tDB\n"
        )
    };
    let lines = [
        ("A", "", "GO:1", "IDA"),
        ("B", "enables", "GO:1", "IEA"),
        ("B", "", "GO:2", "IDA"),
        ("C", "NOT|enables", "GO:1", "IDA"),
        ("C", "", "GO:3", "ND"),
    ];
    let gaf =
        "!gaf-version: 2.2\n".to_owned() + &lines.map(|(a, b, c, d)| gaf(a, b, c, d)).concat();
    for text in [
        "protein,class,note\nA,GO:1,x\nB,GO:1;GO:2,y\nC,NA,z\n",
        "A GO:1\nB GO:1\nB GO:2\n",
        "GO:1\t\tA\tB\nGO:2\t\tB\n",
        &gaf,
    ] {
        let sets = read_annotations(text.as_bytes()).unwrap();
        let sets: Vec<_> = sets
            .iter()
            .map(|set| format!("{} {}", set.name, set.genes.join(" ")))
            .collect();
        assert_eq!(sets, ["GO:1 A B", "GO:2 B"], "{text}");
    }
}

#[test]
fn a_typed_function_keeps_all_its_words() {
    for function in [
        "DNA repair",
        "cell cycle",
        "DNA damage response",
        "transcription, DNA-templated",
    ] {
        for header in ["", "gene function\n"] {
            for [first, second] in [["  "; 2], [" "; 2], ["\t"; 2], ["\t", " "]] {
                let text = format!(
                    "{header}TP53{first}{function}\nMDM2{second}{function}\nATM{first}{function}\n"
                );
                let sets = read_annotations(text.as_bytes()).unwrap();
                let sets: Vec<_> = sets
                    .iter()
                    .map(|set| (&*set.name, set.genes.join(" ")))
                    .collect();
                assert_eq!(sets, [(function, "TP53 MDM2 ATM".to_owned())], "{text}");
            }
        }
    }
}

#[test]
fn commas_part_typed_functions() {
    let text = "TP53 DNA repair, apoptosis\nMDM2 cell cycle, apoptosis\nATM DNA repair\n";
    let sets = read_annotations(text.as_bytes()).unwrap();
    let sets = sets
        .iter()
        .map(|set| format!("{}: {}", set.name, set.genes.join(" ")));
    assert_eq!(
        Vec::from_iter(sets),
        [
            "DNA repair: TP53 ATM",
            "apoptosis: TP53 MDM2",
            "cell cycle: MDM2"
        ]
    );
}

#[test]
fn evidence_has_its_columns_in_any_order_and_no_word_among_measurements() {
    let evidence = read_evidence("y2h,gold,Protein B,Protein A\n1,yes,Q,P\n".as_bytes()).unwrap();
    assert_eq!(evidence.proteins, [["P"], ["Q"]]);
    let rows: String = (0..20).map(|row| format!("P,Q{row},1,0.{row}\n")).collect();
    let file = format!("a,b,gold,r\nP,Q,0,about 0.3\n{rows}");
    let refusal = read_evidence(file.as_bytes()).unwrap_err().to_string();
    assert!(refusal.starts_with("Line 2: “about 0.3” in the column r"));
}

#[test]
fn evidence_sites_and_families_name_what_is_wrong() {
    let evidence = read_evidence(b"a,b,Gold,y2h\nP,Q,Positive,1\nP,R,0,\nQ,R,,0\n").unwrap();
    assert_eq!(
        (evidence.gold, &evidence.sources[0].name[..]),
        (vec![Some(true), Some(false), None], "y2h")
    );
    assert!(
        read_evidence(b"a,b,gold,y2h\nP,Q,maybe,1\n")
            .unwrap_err()
            .to_string()
            .starts_with("Line 2, column 3")
    );
    assert_eq!(
        read_sites(b"protein site sequence\nTP53 S15 VEPPLSQETFS\n").unwrap()[0].name,
        "S15"
    );
    assert!(
        read_sites(b"TP53 VEPPLAQETFS\n")
            .unwrap_err()
            .to_string()
            .starts_with("Line 1: Cannot tell")
    );
    assert_eq!(
        read_families(b"ATM\t[ST]*Q\tATM, ATR\n").unwrap()[0].kinases,
        ["ATM", "ATR"]
    );
}
