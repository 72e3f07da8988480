//! Tables in and out.

mod annotations;
mod dialects;
mod gene_sets;
mod known_formats;
mod layouts;
mod long_tables;
mod meaning;
mod refusals;
mod writers;

use heatweave_formats::{Axis, ReadMatrix, ReadOptions, read_matrix};
use itertools::Itertools;

/// A file from a sketch of it, in which " / " ends a line, a space is a tab and `␣` is a space.
fn file(sketch: &str) -> String {
    sketch
        .replace(" / ", "\n")
        .replace(' ', "\t")
        .replace('␣', " ")
        + "\n"
}

fn read_with(
    bytes: impl AsRef<[u8]>,
    options: &ReadOptions,
) -> heatweave_formats::Result<ReadMatrix> {
    read_matrix(
        bytes.as_ref(),
        bytes.as_ref().len() as u64,
        options,
        &Default::default(),
    )
}

#[track_caller]
fn read(sketch: &str) -> ReadMatrix {
    read_with(file(sketch), &ReadOptions::default())
        .unwrap_or_else(|error| panic!("{sketch}: {error}"))
}

#[track_caller]
fn refusal(bytes: impl AsRef<[u8]>) -> String {
    match read_with(bytes, &ReadOptions::default()) {
        Ok(matrix) => panic!("read as {}", shown(&matrix)),
        Err(error) => error.to_string(),
    }
}

/// The samples, then each gene with its values: "a b / g1 1 2".
fn shown(matrix: &ReadMatrix) -> String {
    let dataset = &matrix.dataset;
    let rows = dataset.genes.names.iter().zip(dataset.values.rows());
    let mut rows = rows.map(|(name, values)| format!("{name} {}", values.iter().join(" ")));
    format!("{} / {}", dataset.samples.names.join(" "), rows.join(" / "))
}

/// Each track with its values: "sex=F,M age=61,".
fn tracks(axis: &Axis) -> String {
    axis.tracks
        .iter()
        .map(|track| format!("{}={}", track.name, track.values.join(",")))
        .join(" ")
}

#[track_caller]
fn assert_says(text: impl AsRef<str>, parts: &[&str]) {
    for part in parts {
        assert!(
            text.as_ref().contains(part),
            "no {part:?} in {:?}",
            text.as_ref()
        );
    }
}

#[track_caller]
fn assert_all_read_as(sketches: &[&str], expected: &str) {
    let outcome = |sketch: &&str| match read_with(file(sketch), &ReadOptions::default()) {
        Ok(matrix) => shown(&matrix),
        Err(error) => error.to_string(),
    };
    let wrong = sketches
        .iter()
        .map(|sketch| (sketch, outcome(sketch)))
        .filter(|(_, got)| got != expected);
    assert_eq!(wrong.collect_vec(), []);
}
