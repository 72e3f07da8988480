//! Stored matrices, against what anndata, loompy, h5py and SciPy wrote; and the maps and clusters of their cells.

use itertools::Itertools;

use super::{File, assert_close, refusal, run, succeed};

fn stored(name: &str) -> String {
    format!(
        "{}/../formats/tests/fixtures/stores/{name}",
        env!("CARGO_MANIFEST_DIR")
    )
}

/// Each sample's values, by its name.
fn columns(arguments: &[&str]) -> Vec<(String, Vec<f64>)> {
    let printed = run(arguments);
    assert_eq!(printed.column("gene")[..2], ["id00", "id01"]);
    let samples = printed
        .header
        .iter()
        .filter(|name| name.starts_with(['c', 'd']));
    samples
        .sorted()
        .map(|name| (name.clone(), printed.numbers(name)))
        .collect()
}

#[test]
fn every_format_gives_the_values_that_were_written() {
    let expected = columns(&["table", &stored("counts.tsv")]);
    for name in ["cells.gctx", "cells.loom", "cells.h5", "folder"] {
        assert_eq!(columns(&["table", &stored(name)]), expected, "{name}");
    }
    let parts = ["barcodes.tsv.gz", "matrix.mtx.gz", "features.tsv.gz"]
        .map(|name| stored(&format!("folder/{name}")));
    assert_eq!(
        columns(&["table", &parts[0], &parts[1], &parts[2]]),
        expected
    );
    for layer in ["counts", "by_gene"] {
        assert_eq!(
            columns(&["table", &stored("cells.h5ad"), "--layer", layer]),
            expected
        );
    }
    for ((_, logged), (_, counts)) in columns(&["table", &stored("cells.h5ad")])
        .iter()
        .zip(&expected)
    {
        assert_close(
            logged,
            &counts.iter().map(|count| count.ln_1p()).collect_vec(),
            1e-6,
        );
    }
}

#[test]
fn annotations_and_a_stored_map_become_tracks() {
    let cells = run(&["table", &stored("cells.h5ad"), "--print", "samples"]);
    assert_eq!(cells.column("kind")[..4], ["T", "B", "Monocyte", "T"]);
    assert_eq!(cells.numbers("score")[3], 0.375);
    let across = cells
        .header
        .iter()
        .find(|name| name.to_lowercase().contains("umap"))
        .unwrap();
    assert_eq!(cells.numbers(across)[..3], [0.0, 5.0, 10.0]);
}

#[test]
fn cells_are_summed_from_their_counts_as_pandas_sums_them() {
    let sums = columns(&["table", &stored("cells.h5ad"), "--sum-by", "donor+kind"]);
    assert_eq!(sums, columns(&["table", &stored("sums.tsv")]));
    assert!(refusal(&["table", &stored("cells.h5ad"), "--cells", "sum"]).contains("--sum-by"));
}

#[test]
fn variable_genes_are_normalised_by_the_depth_of_all() {
    let kept = run(&["table", &stored("cells.h5"), "--variable-genes", "9"]);
    let counts = run(&["table", &stored("counts.tsv")]).numbers("cell000-1");
    let total: f64 = counts.iter().sum();
    let logged =
        |gene: &&str| (1.0 + 1e4 * counts[gene[2..].parse::<usize>().unwrap()] / total).log2();
    assert_eq!(kept.rows.len(), 9);
    assert_close(
        &kept.numbers("cell000-1"),
        &kept.column("gene").iter().map(logged).collect_vec(),
        1e-5,
    );
}

#[test]
fn filters_hold_for_sums_and_a_joined_table_can_give_the_groups() {
    let counts = run(&["table", &stored("counts.tsv")]);
    let rows = (0..240)
        .map(|cell| format!("cell{cell:03}-1 d{}", cell % 2))
        .join(" / ");
    let sheet = File::table(&format!("cell half / {rows}"));
    let sums = run(&[
        "table",
        &stored("folder"),
        "--join",
        sheet.path(),
        "--sum-by",
        "half",
        "--min-genes",
        "10",
    ]);
    let cells = counts.header[1..]
        .iter()
        .step_by(2)
        .map(|cell| counts.numbers(cell));
    let sound = cells
        .filter(|cell| cell.iter().filter(|&&count| count > 0.0).count() >= 10)
        .collect_vec();
    assert!((10..110).contains(&sound.len()));
    assert_eq!(
        sums.numbers("d0")[0],
        sound.iter().map(|cell| cell[0]).sum::<f64>()
    );
    assert!(refusal(&["table", &stored("counts.tsv"), "--sum-by", "half"]).contains("HDF5"));
}

#[test]
fn a_gene_that_was_left_out_is_said_to_be_and_can_be_read_as_well() {
    let few = [
        "nearest",
        &stored("cells.h5"),
        "GENE29",
        "--variable-genes",
        "3",
    ];
    assert!(refusal(&few).contains("not among the most variable"));
    assert_eq!(
        run(&[&few[..], &["--also-gene", "gene29"]].concat())
            .rows
            .len(),
        3
    );
}

/// A gzipped tar of the 10x files, once under each prefix, less those that are left out.
fn archive(prefixes: &[&str], left_out: &str) -> File {
    let mut tar = tar::Builder::new(flate2::write::GzEncoder::new(
        Vec::new(),
        Default::default(),
    ));
    for (prefix, name) in
        prefixes
            .iter()
            .cartesian_product(["matrix.mtx.gz", "features.tsv.gz", "barcodes.tsv.gz"])
    {
        if format!("{prefix}{name}") != left_out {
            tar.append_path_with_name(stored(&format!("folder/{name}")), format!("{prefix}{name}"))
                .unwrap();
        }
    }
    File::of(tar.into_inner().unwrap().finish().unwrap())
}

#[test]
fn each_sample_in_an_archive_is_read_once_with_its_own_lists() {
    let cells = |prefixes: &[&str]| {
        run(&["distributions", archive(prefixes, "").path()])
            .rows
            .len()
    };
    assert_eq!(cells(&["GSM1_", "GSM2_"]), 480);
    assert_eq!(cells(&["Gene/raw/", "Gene/filtered/"]), 240);
    assert_eq!(
        cells(&[
            "a/raw_feature_bc_matrix/",
            "a/filtered_feature_bc_matrix/",
            "b/raw_feature_bc_matrix/"
        ]),
        480
    );
    assert!(
        refusal(&[
            "table",
            archive(&["GSM1_", "GSM2_"], "GSM2_features.tsv.gz").path()
        ])
        .contains("of its own")
    );
}

#[test]
fn a_damaged_or_lone_file_is_refused_with_a_remedy() {
    assert!(refusal(&["table", &stored("folder/matrix.mtx.gz")]).contains("barcodes.tsv"));
    assert!(refusal(&["table", &stored("cells.h5ad"), "--layer", "spliced"]).contains("counts"));
    for name in ["cells.h5ad", "cells.h5", "cells.loom", "cells.gctx"] {
        let bytes = std::fs::read(stored(name)).unwrap();
        for tenths in [1, 5, 9] {
            refusal(&[
                "table",
                File::of(&bytes[..bytes.len() * tenths / 10]).path(),
            ]);
        }
    }
}

#[test]
fn leiden_finds_the_kinds_of_cells_umap_parts_them_and_their_markers_are_the_planted_genes() {
    let folder = stored("folder");
    let clusters = run(&["leiden", &folder, "--of", "samples"]).numbers("cluster");
    assert_eq!(
        clusters[..3]
            .iter()
            .map(|cluster| *cluster as u32)
            .sorted()
            .collect_vec(),
        [1, 2, 3]
    );
    assert!(
        clusters
            .iter()
            .enumerate()
            .all(|(cell, &cluster)| cluster == clusters[cell % 3])
    );

    let map = run(&["umap", &folder, "--of", "samples"]);
    assert_eq!(map.header, ["name", "x", "y"]);
    let (xs, ys) = (map.numbers("x"), map.numbers("y"));
    for cell in 0..xs.len() {
        let away = |other: &usize| (xs[cell] - xs[*other]).hypot(ys[cell] - ys[*other]);
        let nearest = (0..xs.len())
            .filter(|&other| other != cell)
            .min_by(|a, b| away(a).total_cmp(&away(b)));
        assert_eq!(nearest.unwrap() % 3, cell % 3);
    }

    let markers = run(&["group-markers", &folder, "--top", "3"]);
    for (group, gene) in markers
        .numbers("group")
        .into_iter()
        .zip(markers.column("gene"))
    {
        assert_eq!(group, clusters[gene[2..].parse::<usize>().unwrap() / 3]);
    }
    assert_eq!(markers.rows.len(), 9);
}

#[test]
fn the_order_of_the_file_changes_no_map_and_no_cluster() {
    let text = std::fs::read_to_string(stored("counts.tsv")).unwrap();
    let mut lines = text
        .lines()
        .map(|line| line.split('\t').collect_vec())
        .collect_vec();
    lines[1..].reverse();
    lines.iter_mut().for_each(|cells| cells[1..].reverse());
    let turned = File::of(lines.iter().map(|cells| cells.join("\t")).join("\n"));
    for command in ["umap", "leiden"] {
        let sorted = |file: &str| {
            succeed(&[command, file, "--of", "samples"])
                .0
                .lines()
                .sorted()
                .join("\n")
        };
        assert_eq!(sorted(turned.path()), sorted(&stored("counts.tsv")));
    }
}

#[test]
fn few_or_identical_samples_give_a_map_or_a_reason() {
    let same = File::table("gene a b c d e / g 1 1 1 1 1 / h 2 2 2 2 2");
    assert!(
        run(&["umap", same.path(), "--of", "samples"])
            .numbers("x")
            .iter()
            .all(|x| x.is_finite())
    );
    assert_eq!(
        run(&["leiden", same.path(), "--of", "samples"]).rows.len(),
        5
    );
    assert!(refusal(&["umap", same.path()]).contains("at least 4"));
}

#[test]
fn leiden_splits_a_network_at_its_bridge() {
    let network = File::table("a b / b c / a c / c d / d e / e f / d f");
    let modules = run(&["modules", network.path(), "--method", "leiden"]);
    assert_eq!(modules.column("cluster"), ["1", "1", "1", "2", "2", "2"]);
}

#[test]
fn the_nearest_genes_and_a_filter_by_annotation() {
    let matrix = File::table(
        "gene kind a b c d / g x 1 2 3 4 / far y 4 3 2 1 / near x 1 2 4 3 / same y 2 4 6 8 / gappy y NA NA NA 1",
    );
    let nearest = run(&["nearest", matrix.path(), "g", "--metric", "kendall"]);
    assert_eq!(nearest.column("gene"), ["same", "near", "far"]);
    assert_close(&nearest.numbers("distance"), &[0.0, 1.0 / 3.0, 2.0], 1e-6);
    assert_eq!(
        run(&["table", matrix.path(), "--step", "keep-where=kind,X"]).column("gene"),
        ["g", "near"]
    );
}
