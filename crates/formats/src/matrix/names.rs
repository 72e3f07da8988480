//! What is worth saying about the names of genes and samples.

use foldhash::{HashSet, HashSetExt};
use heatweave_science::text::{counted, some_names};
use itertools::Itertools;

use crate::{Axis, vocabulary::is_date};

/// Numbers the unnamed, and reports names that repeat or that a spreadsheet has damaged.
pub(crate) fn review(names: &mut [String], noun: &str, notices: &mut Vec<String>) {
    let mut unnamed = Vec::new();
    for (name, number) in names
        .iter_mut()
        .zip(1..)
        .filter(|(name, _)| name.is_empty())
    {
        *name = format!("{noun} {number}");
        unnamed.push(name.as_str());
    }
    if !unnamed.is_empty() {
        let (number, unnamed) = (counted(unnamed.len(), noun), some_names(unnamed));
        notices.push(format!("Numbered {number} without a name: {unnamed}."));
    }
    let mut report = |found: Vec<&String>, finding: &str| {
        if !found.is_empty() {
            let number = counted(found.len(), &format!("{noun} name"));
            notices.push(format!("Found {number} {finding}: {}.", some_names(found)));
        }
    };
    let mut seen = HashSet::with_capacity(names.len());
    let repeats = names.iter().filter(|&name| !seen.insert(name));
    report(
        repeats.unique().collect(),
        "used more than once, and kept each apart",
    );
    let garbled = names
        .iter()
        .filter(|name| name.contains(char::REPLACEMENT_CHARACTER));
    report(
        garbled.collect(),
        "with unreadable letters, which saving the file as UTF-8 would mend",
    );
    if noun == "gene" {
        let dates = names.iter().filter(|name| is_date(name));
        report(
            dates.collect(),
            "that a spreadsheet seems to have turned from a symbol (SEPT7, MARCH1) into a date, kept as typed",
        );
    }
}

/// MaxQuant lists its decoys and the usual contaminants among the proteins.
pub(super) fn report_decoys(genes: &Axis, notices: &mut Vec<String>) {
    let is_marked = |name: &&String| name.starts_with("REV__") || name.starts_with("CON__");
    let marked = genes.names.iter().filter(is_marked).count();
    if marked > 0 {
        notices.push(format!(
            "Kept {} of decoys and contaminants. To leave them out, ignore the rows REV__* and CON__*.",
            counted(marked, "row")
        ));
    }
}

/// featureCounts heads each column with the whole path of its alignment file.
pub(super) fn shorten_paths(names: &mut [String], notices: &mut Vec<String>) {
    const ENDINGS: [&str; 4] = [
        ".Aligned.sortedByCoord.out.bam",
        "Aligned.sortedByCoord.out.bam",
        ".sorted.bam",
        ".bam",
    ];
    let first = names.first().cloned().unwrap_or_default();
    let mut folders = first.rmatch_indices('/').map(|(end, _)| &first[..=end]);
    let folder = folders
        .find(|folder| names.iter().all(|name| name.starts_with(folder)))
        .unwrap_or_default();
    let ending = ENDINGS
        .into_iter()
        .find(|ending| names.iter().all(|name| name.ends_with(ending)))
        .unwrap_or_default();
    if folder.len() + ending.len() > 0 {
        notices.push(format!(
            "Shortened the sample names from {folder}NAME{ending}."
        ));
        for name in names {
            *name = name[folder.len()..name.len() - ending.len()].to_owned();
        }
    }
}
