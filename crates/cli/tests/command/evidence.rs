//! What the Pathways page's tables, and files of gene sets, are taken to mean.

use itertools::Itertools;

use super::{survival::statistics, *};

fn case(name: &str) -> String {
    format!("{}/tests/cases/other/{name}", env!("CARGO_MANIFEST_DIR"))
}

fn activities(pathway: &str, copies: &str, more: &[&str]) -> Vec<Vec<String>> {
    let (pathway, copies) = (File::table(pathway), File::table(copies));
    run(&[
        &["paradigm", pathway.path(), "--copy-number", copies.path()],
        more,
    ]
    .concat())
    .rows
}

#[test]
fn two_copies_are_normal() {
    let pathway = "protein A / protein B / A B -a|";
    let gistic = activities(pathway, "gene p q r / A 0 -1 0 / B 0 0 2", &[]);
    for copies in [
        "gene p q r / A 2 1 2 / B 2 2 5",
        "gene p q r / A 2.1 0.9 1.8 / B 2.2 1.9 3.4",
    ] {
        assert_eq!(activities(pathway, copies, &[]), gistic);
    }
    let losses = activities(pathway, "gene p q r / A 0 -1 0 / B 0 0 -2", &[]);
    assert_eq!(
        activities(pathway, "gene p q r / A 2 1 2 / B 2 2 0", &[]),
        losses
    );

    let either = "gene p q r / A 0 1 2 / B 1 2 0";
    let (file, table) = (File::table(pathway), File::table(either));
    assert!(
        refusal(&["paradigm", file.path(), "--copy-number", table.path()])
            .contains("--copy-number-calls copies")
    );
    let slip = File::table("gene p q r s / A 2 2 -1 4 / B 2 3 1 2");
    assert!(
        refusal(&["paradigm", file.path(), "--copy-number", slip.path()])
            .contains("--copy-number-calls copies")
    );
    assert_eq!(
        activities(pathway, either, &["--copy-number-calls", "copies"]),
        activities(pathway, "gene p q r / A -1 -1 0 / B -1 0 -1", &[])
    );
}

#[test]
fn pathways_are_read_and_counted_as_their_authors_do() {
    let (entities, copies) = (
        "protein A / protein B / complex C",
        "gene p q / A 1 1 / B 0 -1",
    );
    let with =
        |edges: &str, more: &[&str]| activities(&format!("{entities} / {edges}"), copies, more);
    assert_eq!(
        with("rna R / A R -> / R C -|", &[]),
        with("abstract R / A R -a> / R C -a|", &[])
    );
    let (complex, votes) = (
        "A C component> / B C component>",
        with("A C -a> / B C -a>", &[]),
    );
    for edges in [complex, "A C member> / B C member>"] {
        assert_eq!(with(edges, &["--complexes", "votes"]), votes);
    }
    // One component up and one normal: the vote is up, and the minimum is normal.
    assert!(votes[2][1].parse::<f64>().unwrap() > 0.0);
    assert_eq!(with(complex, &[])[2][1], "0");
}

#[test]
fn levels_are_logged_by_their_shape_and_not_their_size() {
    let r_squared = |table: &str, more: &[&str]| {
        statistics(
            &run(&[&["abundances", table], more].concat()),
            &["r_squared"],
        )
    };
    let path = case("few_mrna_copies.tsv");
    assert_close(&r_squared(&path, &[]), &[0.4826], 1e-4);
    assert_close(
        &r_squared(&path, &["--mrna-scale", "logged"]),
        &[0.297],
        1e-3,
    );

    let text = std::fs::read_to_string(&path).unwrap();
    let edited = |heading: &str, edit: &dyn Fn(usize, [f64; 2]) -> String| {
        let levels = |line: &str| {
            <[f64; 2]>::try_from(
                line.split('\t')
                    .skip(1)
                    .map(|cell| cell.parse().unwrap())
                    .collect_vec(),
            )
            .unwrap()
        };
        let rows = text
            .lines()
            .skip(1)
            .enumerate()
            .map(|(at, line)| format!("G{at},{}", edit(at, levels(line))));
        format!("gene,{heading}\n{}\n", rows.format("\n"))
    };
    let length = |at: usize| 100 + at * 37 % 900;
    for table in [
        edited("mRNA,protein", &|_, [mrna, protein]| {
            format!("{mrna},{protein}")
        }) + "lost,-1,-1\n",
        edited("mRNA,protein", &|_, [mrna, protein]| {
            format!("{},{}", mrna.log2(), protein.log2())
        }),
        edited(
            "Protein length,mRNA,Protein copies",
            &|at, [mrna, protein]| format!("{},{mrna},{protein}", length(at)),
        ),
    ] {
        assert_close(&r_squared(File::of(table).path(), &[]), &[0.4826], 1e-4);
    }
    for heading in [
        "mRNA LN229,protein LN229",
        "mRNA_LN,protein_LN",
        "mRNA log phase,protein log phase",
        "mRNA HL-60,protein HL-60",
    ] {
        let table = edited(heading, &|_, [mrna, protein]| format!("{mrna},{protein}"));
        assert_close(&r_squared(File::of(table).path(), &[]), &[0.4826], 1e-4);
    }
    let beside = |heading: &str| {
        File::of(edited(heading, &|at, [mrna, protein]| {
            format!("{mrna},{},{protein}", length(at))
        }))
    };
    for heading in [
        "RNA count,Protein peptide count,LFQ intensity",
        "mRNA TPM,protein log2FC,protein iBAQ",
        "mRNA,protein level in serum,protein level",
    ] {
        assert_close(&r_squared(beside(heading).path(), &[]), &[0.4826], 1e-4);
    }
    assert!(
        refusal(&[
            "abundances",
            beside("mRNA,Protein peptide count,HeLa").path()
        ])
        .contains("--protein HeLa")
    );
    let unnamed = File::of(edited(
        "Protein residues,mRNA,HeLa",
        &|at, [mrna, protein]| format!("{},{mrna},{protein}", length(at)),
    ));
    assert!(refusal(&["abundances", unnamed.path()]).contains("--protein HeLa"));
    assert_close(
        &r_squared(unnamed.path(), &["--protein", "HeLa"]),
        &[0.4826],
        1e-4,
    );
}

#[test]
fn paired_tables_take_their_scales() {
    let (mrna, protein) = (
        File::table("gene a b c d / g 1 2 4 8"),
        File::table("gene a b c d / g -1 0 1 2"),
    );
    let printed = run(&[
        "paired",
        mrna.path(),
        protein.path(),
        "--mrna-scale",
        "amounts",
        "--print",
        "genes",
    ]);
    assert_close(&printed.numbers("pearson"), &[1.0], 1e-6);
}

#[test]
fn a_gmt_file_may_lack_descriptions() {
    let [genes, sets, background] =
        ["genes.txt", "no_descriptions.gmt", "background.txt"].map(case);
    let arguments = [
        "enrich",
        &genes,
        "--sets",
        &sets,
        "--background",
        &background,
    ];
    let printed = run(&arguments);
    assert_eq!(printed.rows[0][..2], ["set0", "5"]);
    assert_close(&printed.numbers("p")[..1], &[1.328e-8], 1e-11);
    assert_eq!(
        run(&[&arguments[..], &["--sets-layout", "gmt"]].concat()).rows[0][1],
        "4"
    );
}
