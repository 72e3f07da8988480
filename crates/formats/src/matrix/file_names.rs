//! The names of samples, from the paths of their files.

use itertools::Itertools;

use crate::{label::composed, vocabulary::listed};

/// Words that tools put at the end of a file's name, which say nothing about the sample.
const ENDINGS: &str = "gz txt tsv csv tab out sf xlsx quant abundance genes gene isoforms results counts \
    count htseq htseqcount star augmented readspergene featurecounts aligned sortedbycoord sorted bam h5 h5ad loom gctx mtx";

fn is_separator(sign: char) -> bool {
    matches!(sign, '.' | '_' | '-' | ' ')
}

/// Names without the endings that tools add, and without whatever all of them share after a point,
/// such as `.trimmed.fastq`.
pub(crate) fn stems<'a>(names: impl IntoIterator<Item = &'a str>) -> Vec<&'a str> {
    let mut names = names
        .into_iter()
        .map(|name| name.trim_end_matches(".gz"))
        .collect_vec();
    let is_ending = |word: &str| listed(&word.to_lowercase(), ENDINGS);
    while let Some(&first) = names.first() {
        let extension = first.rfind('.').map(|point| &first[point..]);
        let is_shared = |extension: &&str| {
            names.len() > 1
                && !extension.ends_with(char::is_numeric)
                && names.iter().all(|name| name.ends_with(extension))
        };
        let shorten = |name: &'a str| name[..last_word(name)].trim_end_matches(is_separator);
        names = if names.iter().all(|name| is_ending(&name[last_word(name)..])) {
            names.into_iter().map(shorten).collect()
        } else if let Some(extension) = extension.filter(is_shared) {
            names
                .into_iter()
                .map(|name| &name[..name.len() - extension.len()])
                .collect()
        } else {
            break;
        };
    }
    names
}

/// Where the last word starts. STAR puts nothing between a sample's name and its own ending.
fn last_word(name: &str) -> usize {
    let glued = ["ReadsPerGene", "Aligned"]
        .iter()
        .find_map(|ending| name.strip_suffix(ending));
    glued.map_or_else(|| name.rfind(is_separator).map_or(0, |at| at + 1), str::len)
}

/// Each file's own name where those differ, and otherwise the nearest folder's that do.
pub(crate) fn sample_names(paths: &[&str]) -> Vec<String> {
    let level = |up: usize| {
        let parts = paths
            .iter()
            .map(|path| path.rsplit(['/', '\\']).nth(up).unwrap_or_default());
        stems(parts)
    };
    let tells_apart =
        |names: &Vec<&str>| names.iter().all(|name| !name.is_empty()) && names.iter().all_unique();
    let file_name = |path: &&'_ str| {
        path.rsplit(['/', '\\'])
            .next()
            .unwrap_or_default()
            .to_owned()
    };
    let names = match (0..4).map(level).find(tells_apart) {
        Some(names) => names.into_iter().map(str::to_owned).collect_vec(),
        None if paths.iter().all_unique() && paths.len() > 1 => {
            paths.iter().map(|path| (*path).to_owned()).collect()
        }
        None => paths.iter().map(file_name).collect(),
    };
    names.into_iter().map(composed).collect()
}
