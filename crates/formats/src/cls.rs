//! GenePattern's CLS: a class or a number for each sample, in the order of the matrix.

use heatweave_science::require;
use itertools::Itertools;

use crate::{Decimal, Record, Result, Sheet, Table, Track, quoted};

fn words(row: &Record) -> impl Iterator<Item = &str> {
    row.iter().flat_map(str::split_whitespace)
}

/// Nothing if the sheet is not CLS.
pub(crate) fn read(sheet: &Sheet) -> Option<Result<Table>> {
    let rows = sheet.head().iter().collect_vec();
    let (first, rest) = rows.split_first()?;
    if first.get(0).eq_ignore_ascii_case("#numeric") {
        let track = |(name, values): (&&Record, &&Record)| {
            let name = words(name)
                .join(" ")
                .trim_start_matches(['#', ' '])
                .to_owned();
            Track::new(name, words(values).map(str::to_owned).collect())
        };
        return Some(table(
            rest.iter().tuples().map(track).collect(),
            first.line + 2,
        ));
    }
    let sizes: Vec<usize> = words(first).map(str::parse).try_collect().ok()?;
    match (&sizes[..], rest) {
        (&[samples, _, 1], [names, labels @ ..]) if names.get(0).starts_with('#') => {
            Some(classes(samples, names, labels))
        }
        _ => None,
    }
}

fn classes(samples: usize, names: &Record, rows: &[&Record]) -> Result<Table> {
    let line = names.line + 1;
    let names = words(names)
        .map(|name| name.trim_start_matches('#'))
        .filter(|name| !name.is_empty())
        .collect_vec();
    let labels = rows.iter().flat_map(|row| words(row)).collect_vec();
    require!(
        labels.len() == samples,
        "The CLS file announces {samples} samples but labels {}. Correct its first line or its labels.",
        labels.len()
    );
    // Labels are the names themselves, or count them from 0, or stand for them in order of first use.
    let used = labels.iter().copied().unique().collect_vec();
    let numbered = |label: &str| names.get(label.parse::<usize>().ok()?);
    let are_names = used.len() > 1_000 || used.iter().all(|label| names.contains(label));
    let are_numbers = used.iter().all(|label| numbered(label).is_some());
    let name = |&label: &&str| {
        let name = match (are_names, are_numbers) {
            (true, _) => None,
            (_, true) => numbered(label),
            _ => used
                .iter()
                .position(|&other| other == label)
                .and_then(|at| names.get(at)),
        };
        name.map_or(label, |name| name).to_owned()
    };
    let mut track = Track::new("class", labels.iter().map(name).collect());
    track.first_levels = names.iter().map(|&name| name.to_owned()).collect();
    let mut table = table(vec![track], line)?;
    // GSEA deals out the names in order of first use, even to numbers. It refuses names out of order.
    let differing = used
        .iter()
        .zip(&names)
        .find(|(label, theirs)| !are_names && name(label) != **theirs);
    table.notices.extend(differing.map(|(label, theirs)| {
        format!(
            "The samples labelled {} are taken as {}. GSEA would read this file the other way round, \
             with those as {theirs}, since it gives out the names on line {} in the order in which \
             the labels first appear. If that is meant, reorder the names.",
            quoted(label),
            name(label),
            line - 1
        )
    }));
    Ok(table)
}

fn table(mut columns: Vec<Track>, line: usize) -> Result<Table> {
    let samples = columns
        .iter()
        .map(|column| column.values.len())
        .all_equal_value()
        .unwrap_or(0);
    require!(
        samples > 0,
        "Each line of values in a CLS file needs one value for every sample."
    );
    columns
        .iter_mut()
        .for_each(|column| column.tidy(Decimal::Auto));
    Ok(Table {
        columns,
        lines: vec![line; samples],
        is_positional: true,
        notices: Vec::new(),
    })
}
