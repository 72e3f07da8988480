//! Networks as people save them, and what is known about their nodes.

mod meanings;
mod nodes;

use heatweave_formats::{
    Axis, Lookup, Topic, Track,
    network::{
        EdgeList, GraphMl, NetworkFormat, NetworkOptions, read_network, write_graphml, write_sif,
    },
};
use heatweave_science::interactome::{Meaning, Weighted, paths::shortest_path};

fn read(text: &str) -> EdgeList {
    read_network(text.as_bytes(), &NetworkOptions::default())
        .unwrap_or_else(|error| panic!("{text}: {error}"))
}

fn refusal(text: &str) -> String {
    let list = read_network(text.as_bytes(), &NetworkOptions::default());
    list.and_then(|list| {
        list.weight_meaning(None, Topic::Weights, false)
            .map_err(|asked| (*asked).into())
    })
    .unwrap_err()
    .to_string()
}

/// None where that is a question.
fn meaning(list: &EdgeList) -> Option<Meaning> {
    Some(list.weight_meaning(None, Topic::Weights, false).ok()?.0)
}

fn weighted(list: &EdgeList, notices: &mut Vec<String>) -> Weighted {
    list.weighted(meaning(list).unwrap(), false, notices)
}

fn edges(list: &EdgeList) -> String {
    let name = |ends: &[u32; 2]| {
        ends.map(|node| list.nodes.names[node as usize].as_str())
            .join("-")
    };
    list.ends.iter().map(name).collect::<Vec<_>>().join(" ")
}

#[test]
fn every_spelling_of_an_edge_list_reads_the_same() {
    for text in [
        "A B 0.9\nB C 0.25\n",
        "source\ttarget\tweight\nA\tB\t0.9\nB\tC\t.25",
        "My network\n\nFrom;To;Confidence\r\nA;B;0,9\r\n\r\nB;C;0,25\r\n",
        "\"\",\"from\",\"to\",\"weight\"\n\"1\",\"A\",\"B\",0.9\n\"2\",\"B\",\"C\",2.5e-1\n",
        "\"x\" \"y\" \"w\"\n\"1\" \"A\" \"B\" 0.9\n\"2\" \"B\" \"C\" 0.25\n",
        "#node1\tnode2\tfusion\tcombined_score\nA\tB\t0\t0.9\nB\tC\t0.1\t0.25\n",
        "source,interaction,target,pmid,score\nA,pp,B,123,0.9\nB,pp,C,456,0.25\n",
        "# made by hand\nA\tB\t0.9\n# more\nB\tC\t0.25\n",
        "confidence,target,source\n0.9,B,A\n0.25,C,B\n",
        "gene,,partner,confidence\n,,,(0 to 1)\nA,,B,0.9\nB,,C,0.25\nTotal,,,1.15\n",
        ",A,B,C\nA,0,0.9,0\nB,0,0,0.25\nC,0,0,0\n",
    ] {
        let list = read(text);
        assert_eq!(
            (edges(&list).as_str(), &list.weights[..]),
            ("A-B B-C", &[0.9, 0.25][..]),
            "{text}"
        );
        assert_eq!(meaning(&list), Some(Meaning::Confidence));
    }
}

#[test]
fn a_first_edge_is_not_taken_for_a_header_nor_a_header_for_an_edge() {
    for (text, expected) in [
        ("A B\nX Y\n", "A-B X-Y"),
        ("a b\nc d\n", "a-b c-d"),
        ("a\tb\nTP53\tMDM2\n", "TP53-MDM2"),
        ("gene1 gene2\ngene3 gene4\n", "gene1-gene2 gene3-gene4"),
        ("Gene A,Gene B\nTP53,MDM2\n", "TP53-MDM2"),
        ("TF\tSRC\nTP53\tMDM2\n", "TF-SRC TP53-MDM2"),
        ("SRC\tGENEB\nTP53\tSRC\n", "SRC-GENEB TP53-SRC"),
        ("u v\n1 2\n2 3\n", "1-2 2-3"),
        ("1 2\n2 3\n", "1-2 2-3"),
        ("A B\nB C 0.5\nC D 0.5\n", "A-B B-C C-D"),
        (
            "a\tb\tconfidence\nP1\tP2\thigh\nP2\tP3\tmedium\n",
            "P1-P2 P2-P3",
        ),
        ("P1\tP2\thigh\nP1\tP3\thigh\n", "P1-P2 P1-P3"),
    ] {
        assert_eq!(edges(&read(text)), expected, "{text}");
    }
}

#[test]
fn string_scores_give_the_same_path_with_loops_and_repeats() {
    for more in ["", "B A 900\nA A 999\n"] {
        let mut notices = Vec::new();
        let list = read(&format!("A B 900\nB C 900\nA C 400\n{more}"));
        let network = weighted(&list, &mut notices);
        let path = shortest_path(&network.graph, &network.lengths(), 0, 2).unwrap();
        assert_eq!(path.nodes, [0, 1, 2]);
        assert!((path.length - 0.210721).abs() < 1e-6);
        assert_eq!(notices.len(), if more.is_empty() { 1 } else { 3 });
    }
}

#[test]
fn odd_weights_are_reported_or_refused() {
    let mut notices = Vec::new();
    let network = weighted(&read("A,B,1.018\nB,C,0.5\nC,D,\nD,E,0\n"), &mut notices);
    assert_eq!((network.weights, notices.len()), (vec![1.0, 0.5, 0.75], 3));
    assert_eq!(meaning(&read("a,b,cost\nP,Q,0.5\n")), Some(Meaning::Cost));
    assert_eq!(meaning(&read("P,Q,7.5\n")), Some(Meaning::Plain));
    assert!(refusal("A B 0.5\nB C -0.3\n").contains("B–C has the negative weight -0.3"));
    assert!(refusal("A B 0.5\nB C 0.7\nC D high\n").starts_with("Line 3, column 3"));
    assert!(refusal("gene s1 s2\nTP53 1.5 2.5\nMYC 0.5 1.5\n").contains("table of expression"));
    assert!(refusal("").contains("no edges"));
}

#[test]
fn sif_has_several_partners_lone_nodes_and_spaces_in_names() {
    let list = read("A pp B C\nB pd D\nE\n");
    assert_eq!(
        (list.format, edges(&list).as_str(), list.nodes.names.len()),
        (NetworkFormat::Sif, "A-B A-C B-D", 5)
    );
    assert_eq!(
        edges(&read("IRAK complex\tnear\tTLR4\nLPS\tnear\tMD 2\n")),
        "IRAK complex-TLR4 LPS-MD 2"
    );
}

#[test]
fn what_is_written_reads_back() {
    let names = ["a<b> & \"c\"", "=SUM(1)", "TP53", "alone"]
        .map(str::to_owned)
        .to_vec();
    let ends = [[0, 1], [1, 2]];
    let cost = Track::new("cost", vec!["0.5".to_owned(), "2".to_owned()]);
    let (mut sif, mut graphml) = (Vec::new(), Vec::new());
    write_sif(&mut sif, &names, ends.map(|ends| (ends, "pp"))).unwrap();
    let graph = GraphMl {
        nodes: &Axis {
            names: names.clone(),
            tracks: Vec::new(),
        },
        labels: &names,
        ends: &ends,
        strengths: &[0.7, 0.4],
        edge_tracks: &[cost],
        directed: true,
    };
    write_graphml(&mut graphml, &graph).unwrap();
    let [sif, graphml] = [sif, graphml].map(|bytes| String::from_utf8(bytes).unwrap());
    for list in [read(&sif), read(&graphml)] {
        assert_eq!((&list.nodes.names, &list.ends[..]), (&names, &ends[..]));
    }
    let list = read(&graphml);
    assert_eq!(
        (meaning(&list), list.weights, list.directed),
        (Some(Meaning::Cost), vec![0.5, 2.0], true)
    );
    assert!(refusal(&graphml[..graphml.len() - 22]).contains("cut short"));
}

#[test]
fn experiments_become_one_scored_edge_a_pair() {
    let line = |a: &str, b: &str, paper: &str, negative: &str| {
        let proteins = format!("uniprotkb:{a}\tuniprotkb:{b}\t-\t-\tuniprotkb:G{a}(gene name)\t-");
        let method = "psi-mi:\"MI:0018\"(two hybrid)";
        let kind = "psi-mi:\"MI:0915\"(physical association)";
        format!(
            "{proteins}\t{method}\t-\timex:IM-1|pubmed:{paper}\t-\t-\t{kind}{}\t{negative}\n",
            "\t-".repeat(23)
        )
    };
    let lines = [
        ("P1", "P2", "1", "-"),
        ("P1", "P3", "1", "-"),
        ("P3", "P1", "2", "false"),
        ("P2", "P3", "3", "true"),
    ];
    let mitab = read(
        &lines
            .map(|(a, b, paper, negative)| line(a, b, paper, negative))
            .concat(),
    );
    let biogrid = read(
        "#BioGRID Interaction ID\tSystematic Name Interactor A\tOfficial Symbol Interactor A\tOfficial Symbol Interactor B\tExperimental System\tExperimental System Type\tPublication Source\n\
         1\tP1\tGP1\tP2\tTwo-hybrid\tphysical\tPUBMED:1\n2\tP1\tGP1\tP3\tTwo-hybrid\tphysical\tPUBMED:1\n3\t-\tP3\tGP1\tTwo-hybrid\tphysical\tPUBMED:2\n",
    );
    for list in [mitab, biogrid] {
        assert_eq!(edges(&list), "GP1-P2 GP1-P3");
        assert!((list.weights[0] - 0.3678).abs() < 1e-4 && (list.weights[1] - 0.5527).abs() < 1e-4);
        assert_eq!(Lookup::new(&list.nodes).rows("P1"), [0]);
    }
}

#[test]
fn stp_has_prizes_terminals_and_a_root() {
    let graph = "33D32945 STP File, STP Format Version 1.0\n\nSECTION Graph\nNodes 4\nEdges 2\nE 1 2 5\nE 2 3 1.5\nEND\n";
    let list = read(&format!(
        "{graph}Section Terminals\nTerminals 3\nRootP 4\nTP 1 8\nT 3\nEND\nEOF\n"
    ));
    assert_eq!(
        (edges(&list).as_str(), &list.weights[..]),
        ("1-2 2-3", &[5.0, 1.5][..])
    );
    assert_eq!(
        (list.prizes, list.notices),
        (vec![8.0, 0.0, f64::INFINITY, f64::INFINITY], vec![])
    );
    assert!(refusal(&graph.replace("E 2 3", "E 2 9")).starts_with("Line 7: “9” is not a node"));
}
