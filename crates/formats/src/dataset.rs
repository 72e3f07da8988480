use heatweave_science::{Matrix, bulk};
use serde::{Deserialize, Serialize};

use crate::{Track, TrackKind, plain_heading};

/// An expression table: one row a gene, one column a sample, NaN where a value is missing.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Dataset {
    /// In row-major order, with no infinite value.
    #[serde(with = "bulk::matrix")]
    pub values: Matrix,
    pub genes: Axis,
    pub samples: Axis,
    pub scale: Scale,
}

impl Dataset {
    /// Many columns, in most of which most genes are not detected.
    pub fn looks_like_cells(&self) -> bool {
        let sampled = self
            .values
            .slice(ndarray::s![..;self.values.nrows() / 200 + 1, ..]);
        self.values.ncols() >= 200
            && 10 * sampled.iter().filter(|&&value| value <= 0.0).count() >= 6 * sampled.len()
    }
}

pub(crate) fn names_embedding(name: &str) -> bool {
    let name = plain_heading(name);
    name == "pc"
        || ["umap", "tsne", "pca", "embed", "spatial", "phate"]
            .iter()
            .any(|kind| name.contains(kind))
}

/// A map that came with the data, as two annotations such as UMAP_1 and UMAP_2.
pub struct Embedding<'a> {
    pub name: &'a str,
    pub axes: [&'a Track; 2],
}

heatweave_settings::choice! {
    /// What kind of number the values are: settled when they are read, and updated by each step.
    pub enum Scale {
        Unknown("unknown", "Unknown", "Anything else. Differences are reported as they are, not as fold changes."),
        Counts("counts", "Counts", "Raw numbers of reads, which grow with a sample's depth of sequencing."),
        Amounts("amounts", "Other amounts", "Not logged, such as TPM, CPM or intensities."),
        Log2("log2", "log2", "Logarithms to base 2: a difference of 1 is a twofold change."),
        Cycles("ct", "qPCR cycles", "Ct or Cq, which runs backwards: one cycle fewer is twice as much."),
        Standardised("standardised", "Standardised", "Z-scores, which have no fold changes."),
    }
}

/// The names along one side of the matrix, which may repeat, and what is known about them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Axis {
    pub names: Vec<String>,
    pub tracks: Vec<Track>,
}

impl Axis {
    /// The track of this name, in any letter case.
    pub fn track(&self, name: &str) -> Option<&Track> {
        let named =
            |same: fn(&str, &str) -> bool| self.tracks.iter().find(|track| same(&track.name, name));
        named(str::eq).or_else(|| named(str::eq_ignore_ascii_case))
    }

    pub fn embeddings(&self) -> Vec<Embedding<'_>> {
        let numbers = || {
            self.tracks
                .iter()
                .filter(|track| track.kind == TrackKind::Number)
        };
        let found = numbers().filter_map(|first| {
            let (stem, ending) = [("1", "2"), ("x", "y"), ("X", "Y")]
                .into_iter()
                .find_map(|(own, other)| Some((first.name.strip_suffix(own)?, other)))?;
            let second = numbers().find(|track| track.name.strip_prefix(stem) == Some(ending))?;
            names_embedding(stem).then(|| Embedding {
                name: stem.trim_end_matches([' ', '_', '.', '-']),
                axes: [first, second],
            })
        });
        found.collect()
    }

    pub fn is_coordinate(&self, track: &Track) -> bool {
        self.embeddings()
            .iter()
            .flat_map(|map| map.axes)
            .any(|axis| axis.name == track.name)
    }

    /// The entries at these positions, in this order.
    pub fn select(&self, positions: &[usize]) -> Self {
        let pick = |values: &[String]| positions.iter().map(|&at| values[at].clone()).collect();
        let track = |track: &Track| track.with_values(pick(&track.values));
        Self {
            names: pick(&self.names),
            tracks: self.tracks.iter().map(track).collect(),
        }
    }
}

heatweave_settings::choice! {
    pub enum Side {
        Genes("genes", "Genes", "The rows: finds genes that behave alike."),
        Samples("samples", "Samples", "The columns: finds samples that resemble each other."),
    }
}

impl Side {
    pub fn pick<T>(self, genes: T, samples: T) -> T {
        if self == Self::Genes { genes } else { samples }
    }

    pub fn other(self) -> Self {
        self.pick(Self::Samples, Self::Genes)
    }

    pub fn noun(self) -> &'static str {
        self.pick("gene", "sample")
    }
}
