//! Simulated files of one sample each, opened together or in a zip.

use std::{
    fs,
    io::{Cursor, Write},
};

use itertools::Itertools;
use tempfile::TempDir;
use zip::{ZipWriter, write::SimpleFileOptions};

use crate::{File, Printed, refusal, run};

const SAMPLES: [&str; 3] = ["wt_1", "wt_2", "ko_1"];
const SHEET: &str = "sample,genotype,age\nko_1,ko,7\nwt_1,wt,9\nwt_2,wt,8\n";

type Files = Vec<(String, String)>;

fn count(gene: usize, sample: usize) -> usize {
    100 * gene + 7 * sample + 30
}

/// A file for each sample, with its name in place of the `*`. In `row`, G is the gene and N its count.
fn files(path: &str, top: &str, row: &str, bottom: &str) -> Files {
    let text = |sample: usize| {
        let row = |gene: usize| {
            row.replace('N', &count(gene, sample).to_string())
                .replace('G', &format!("g{gene}"))
        };
        format!("{top}{}\n{bottom}", (0..20).map(row).join("\n")).replace(' ', "\t")
    };
    (0..3)
        .map(|sample| (path.replace('*', SAMPLES[sample]), text(sample)))
        .collect()
}

fn star(row: &str) -> Files {
    files(
        "*_ReadsPerGene.out.tab",
        "N_unmapped 9 9 9\nN_multimapping 5 5 5\nN_noFeature 1 800 2\nN_ambiguous 3 1 2\n",
        row,
        "",
    )
}

fn salmon() -> Files {
    files(
        "*/quant.sf",
        "Name Length EffectiveLength TPM NumReads\n",
        "G 900 750.5 1.N N",
        "",
    )
}

fn saved(files: &Files) -> (TempDir, Vec<String>) {
    let folder = tempfile::tempdir().unwrap();
    let save = |(name, text): &(String, String)| {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, text).unwrap();
        path.to_str().unwrap().to_owned()
    };
    let paths = files.iter().map(save).collect();
    (folder, paths)
}

fn with_arguments<T>(files: &Files, options: &[&str], command: fn(&[&str]) -> T) -> T {
    let (_folder, paths) = saved(files);
    command(
        &[
            &["table"],
            &paths.iter().map(String::as_str).collect_vec()[..],
            options,
        ]
        .concat(),
    )
}

fn zipped(files: &Files) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in files {
        zip.start_file(name, SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

#[track_caller]
fn assert_counts(read: &Printed) {
    assert_eq!(read.header.len(), 4, "{:?}", read.header);
    for (sample, name) in SAMPLES.iter().enumerate() {
        assert_eq!(
            read.numbers(name),
            (0..20).map(|gene| count(gene, sample) as f64).collect_vec()
        );
    }
}

#[test]
fn each_tools_files_become_one_matrix_of_counts() {
    let gdc = "# gene-model: GENCODE\ngene_id gene_name unstranded stranded_first stranded_second tpm_unstranded\nN_unmapped  4 4 4 \n";
    let tools = [
        ("STAR", star("G N 20 21")),
        ("STAR", star("G 1N 2 N")),
        (
            "GDC",
            files(
                "*.rna_seq.augmented_star_gene_counts.tsv",
                gdc,
                "G sym N 20 21 0.N",
                "",
            ),
        ),
        (
            "HTSeq",
            files(
                "*.htseq.counts",
                "",
                "G N",
                "__no_feature 99\n__ambiguous 5\n",
            ),
        ),
        ("salmon", salmon()),
        (
            "kallisto",
            files(
                "out/*/abundance.tsv",
                "target_id length eff_length est_counts tpm\n",
                "G 900 750.5 N 1.N",
                "",
            ),
        ),
        (
            "RSEM",
            files(
                "*.genes.results",
                "gene_id transcript_id(s) length effective_length expected_count TPM FPKM\n",
                "G tG 900.00 750.50 N.00 1.N 2.N",
                "",
            ),
        ),
    ];
    for (tool, files) in tools {
        assert_counts(&with_arguments(&files, &[], run));
        assert_counts(&run(&["table", File::of(zipped(&files)).path()]));
        let alone = with_arguments(&files[..1].to_vec(), &[], run);
        assert!(
            alone.header.len() == 2
                && alone.notices.contains("holds one sample")
                && alone.notices.contains(tool),
            "{}",
            alone.notices
        );
    }
    assert_eq!(
        with_arguments(&salmon(), &["--values", "tpm"], run).numbers("wt_1")[0],
        1.3
    );
}

#[test]
fn libraries_of_both_strands_are_read_unstranded() {
    let mixed = [&star("G N N 1")[..2], &star("G N 1 9N")[2..]].concat();
    let read = with_arguments(&mixed, &[], run);
    assert_counts(&read);
    assert!(read.notices.contains("differ in their strandedness"));
}

#[test]
fn a_sample_sheet_among_the_files_is_joined_and_logs_are_passed_over() {
    let extras = [
        ("a sheet.csv", SHEET),
        ("wt_1/cmd_info.json", "{\n\"threads\": 8\n}"),
        ("__MACOSX/._wt_1", "x"),
    ];
    let extras = extras.map(|(name, text)| (name.to_owned(), text.to_owned()));
    let archive = File::of(zipped(&[salmon(), extras.to_vec()].concat()));
    let samples = run(&["table", archive.path(), "--print", "samples"]);
    assert_eq!(samples.column("genotype"), ["ko", "wt", "wt"]);
    assert!(samples.notices.contains("Left out wt_1/cmd_info.json"));

    let matrix = (
        "counts.csv".to_owned(),
        "gene,wt_1,wt_2,ko_1\ng1,1,2,3\n".to_owned(),
    );
    let samples = with_arguments(
        &vec![extras[0].clone(), matrix],
        &["--print", "samples"],
        run,
    );
    assert_eq!(samples.column("age"), ["9", "8", "7"]);
}

#[test]
fn no_sample_is_lost_without_a_word() {
    let mut broken = star("G N 20 21");
    broken[1].1 = broken[1].1.replace("\t137\t", "\tmany\t");
    assert!(with_arguments(&broken, &[], refusal).contains("wt_2_ReadsPerGene.out.tab: Line 6"));
    let mut shorter = salmon();
    shorter[2].1 = shorter[2].1.replace("g3\t", "other\t");
    let read = with_arguments(&shorter, &[], run);
    assert_eq!(
        (
            read.rows.len(),
            read.column("ko_1")[3],
            read.column("wt_1")[20]
        ),
        (21, "NA", "NA")
    );

    let mut archive = zipped(&salmon()[..1].to_vec());
    let entry = archive
        .windows(4)
        .position(|start| start == b"PK\x01\x02")
        .unwrap();
    archive[entry + 16] ^= 1;
    assert!(refusal(&["table", File::of(archive).path()]).contains("damaged"));
}

#[test]
fn several_matrices_are_asked_about() {
    let two = [
        ("counts.csv", "gene,a,b\ng1,1,2\n"),
        ("tpm.csv", "gene,a,b\ng1,0.5,2\n"),
    ];
    let archive = File::of(zipped(
        &two.map(|(name, text)| (name.to_owned(), text.to_owned()))
            .into(),
    ));
    assert!(refusal(&["table", archive.path()]).contains("--matrix tpm.csv"));
    assert_eq!(
        run(&["table", archive.path(), "--matrix", "tpm.csv"]).rows,
        [["g1", "0.5", "2"]]
    );
}

#[test]
fn only_files_of_one_kind_are_put_side_by_side() {
    let counts = files("*.txt", "", "G N", "__no_feature 99\n");
    let lengths = files("lengths.txt", "gene len\n", "G 1N", "");
    assert_counts(&with_arguments(
        &[&counts[..], &lengths[..1]].concat(),
        &[],
        run,
    ));
    let both = [counts, files("*.FPKM.txt", "", "G 0.N5", "")].concat();
    assert!(with_arguments(&both, &[], refusal).contains("several matrices"));
    let mut releases = files("*.txt", "", "EZSG.1 N", "");
    for (release, (_, text)) in releases.iter_mut().enumerate() {
        *text = text
            .replace('Z', "N")
            .replace(".1\t", &format!(".{release}\t"));
    }
    assert_counts(&with_arguments(&releases, &[], run));
    let mirna = files(
        "*.mirnas.quantification.txt",
        "miRNA_ID read_count reads_per_million_miRNA_mapped\n",
        "G N 1.N",
        "",
    );
    assert_counts(&with_arguments(&mirna, &[], run));
}

#[test]
fn a_table_of_patients_is_no_rival_to_their_samples_matrix() {
    let [matrix, patients] = ["normals_first", "patients"].map(|name| {
        format!(
            "{}/tests/cases/survival/tcga_{name}.tsv",
            env!("CARGO_MANIFEST_DIR")
        )
    });
    let samples = run(&["table", &patients, &matrix, "--print", "samples"]);
    assert!(samples.rows.len() > 60 && samples.rows.iter().all(|row| !row[1].is_empty()));
}

#[test]
fn a_table_of_patients_that_is_all_numbers_is_joined_to_their_pairs() {
    let matrix = File::of("gene,P1_T,P1_N,P2_T,P2_N\ng1,1,2,3,4\ng2,5,6,7,9\n");
    let patients = File::of("patient,months,died,score\nP2,12.5,1,7\nP1,30.1,0,8\n");
    let samples = run(&[
        "table",
        patients.path(),
        matrix.path(),
        "--print",
        "samples",
    ]);
    assert_eq!(samples.column("months"), ["30.1", "30.1", "12.5", "12.5"]);
}

#[test]
fn a_clinical_table_on_its_own_raises_no_question_about_its_columns() {
    assert_eq!(
        run(&["table", &crate::example("tcga_acc/samples.tsv")])
            .rows
            .len(),
        92
    );
}
