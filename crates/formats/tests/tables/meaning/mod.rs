//! Simulated expression as pipelines write it, among columns and rows that are no samples or genes.

mod columns;
mod rows;
mod values;

use heatweave_formats::{MatrixOptions, Scale, Topic, Track, TrackKind, join, read_table};
use heatweave_science::random::stream;
use rand::RngExt;

use super::*;

const GENES: usize = 120;
const SAMPLES: [&str; 6] = ["ctrl1", "ctrl2", "ctrl3", "drugA", "drugB", "drugC"];

/// The value of a gene in a sample.
type Measure = fn(usize, usize) -> f64;
type Column = (String, Vec<String>);

fn uniform(seed: usize, gene: usize) -> f64 {
    stream(seed as u64, gene).random()
}

fn count(gene: usize, sample: usize) -> f64 {
    let level = (9.0 * uniform(1, gene)).exp() * f64::from(gene % 7 != 3);
    (level * [1.0, 1.3, 0.8, 1.1, 0.9, 1.5][sample] * (0.7 + 0.6 * uniform(2 + sample, gene)))
        .round()
}

fn cpm(gene: usize, sample: usize) -> f64 {
    let total: f64 = (0..GENES).map(|gene| count(gene, sample)).sum();
    1e6 * count(gene, sample) / total
}

fn logged(gene: usize, sample: usize) -> f64 {
    (cpm(gene, sample) + 1.5).log2()
}

fn intensity(gene: usize, sample: usize) -> f64 {
    1e5 * count(gene, sample)
}

fn p_value(gene: usize, sample: usize) -> f64 {
    uniform(20 + sample, gene).powi(2)
}

fn column(heading: &str, value: impl Fn(usize) -> f64) -> Vec<Column> {
    let spelled = |gene| ((1e3 * value(gene)).round() / 1e3).to_string();
    vec![(heading.to_owned(), (0..GENES).map(spelled).collect())]
}

/// A column for each sample, with its name in place of the `*`.
fn block(pattern: &str, value: Measure) -> Vec<Column> {
    named(&SAMPLES.map(|name| pattern.replace('*', name)), value)
}

fn named(headings: &[impl AsRef<str>], value: Measure) -> Vec<Column> {
    let own = |(sample, heading): (usize, &dyn AsRef<str>)| {
        column(heading.as_ref(), |gene| value(gene, sample))
    };
    headings
        .iter()
        .map(|heading| heading as _)
        .enumerate()
        .flat_map(own)
        .collect()
}

fn identifiers(heading: &str) -> Vec<Column> {
    column(heading, |gene| (gene * 7_919 % 1_009 * 97 + 11) as f64)
}

fn table(parts: &[Vec<Column>]) -> String {
    let columns = parts.concat();
    let row = |gene: usize| {
        format!(
            "GENE{gene}\t{}\n",
            columns.iter().map(|(_, cells)| &cells[gene]).join("\t")
        )
    };
    format!(
        "gene\t{}\n{}",
        columns.iter().map(|(heading, _)| heading).join("\t"),
        (0..GENES).map(row).join("")
    )
}

#[track_caller]
fn settled(text: &str, meaning: &MatrixOptions) -> ReadMatrix {
    let read = read_matrix(text.as_bytes(), 0, &ReadOptions::default(), meaning);
    let mut read = read.unwrap_or_else(|error| panic!("{error}"));
    read.settle_scale(meaning);
    read
}

#[track_caller]
fn assert_is(text: &str, value: Measure) -> ReadMatrix {
    let [read, clean] =
        [text, &table(&[block("*", value)])].map(|text| settled(text, &MatrixOptions::default()));
    assert!(
        shown(&read) == shown(&clean),
        "{}\n{}",
        &text[..300],
        &shown(&read)[..200]
    );
    read
}
