//! The expression datasets that ship with the app. Their files are in `assets/examples`.

use heatweave_engine::{
    Source,
    data::{Data, Step},
};
use heatweave_formats::{MatrixOptions, Scale, StatedScale};

pub struct Example {
    pub id: &'static str,
    title: &'static str,
    /// The matrix, and then the tables to join to it.
    files: &'static [&'static str],
}

/// Each folder's credit, from the manifest.
pub(crate) const CREDITS: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/credits.rs"));

/// The first is what a newcomer sees.
pub const EXAMPLES: &[Example] = &[
    Example {
        id: "all_chiaretti_1000",
        title: "B and T leukaemias, 1,000 genes",
        // The result of most-variable=1000, so that the first screen needs a small download.
        files: &[
            "all_chiaretti/expression_1000.tsv.gz",
            "all_chiaretti/samples.tsv",
            "all_chiaretti/probes_1000.tsv",
        ],
    },
    Example {
        id: "all_chiaretti",
        title: "B and T leukaemias, all genes",
        files: &[
            "all_chiaretti/expression.tsv.gz",
            "all_chiaretti/samples.tsv",
            "all_chiaretti/probes.tsv",
        ],
    },
    Example {
        id: "golub",
        title: "ALL and AML leukaemias",
        files: &[
            "golub/expression.tsv.gz",
            "golub/samples.tsv",
            "golub/probes.tsv",
        ],
    },
    Example {
        id: "prostate_li",
        title: "Prostate cells with androgen, raw counts",
        files: &["prostate_li/counts.tsv.gz"],
    },
    Example {
        id: "flu_timecourse",
        title: "Influenza in 17 people, over time",
        files: &[
            "flu_timecourse/expression.tsv.gz",
            "flu_timecourse/samples.tsv",
        ],
    },
    Example {
        id: "spellman800",
        title: "Yeast cell cycle",
        files: &["spellman800/expression.tsv.gz", "spellman800/genes.tsv"],
    },
    Example {
        id: "alizadeh",
        title: "Three lymphomas",
        files: &["alizadeh/expression.tsv.gz", "alizadeh/samples.tsv"],
    },
    Example {
        id: "breast_nki295",
        title: "Breast cancer, 295 patients",
        files: &[
            "breast_nki295/expression.tsv.gz",
            "breast_nki295/samples.tsv",
        ],
    },
    Example {
        id: "vantveer",
        title: "Breast cancer, 78 patients",
        files: &[
            "vantveer/expression.tsv.gz",
            "vantveer/samples.tsv",
            "vantveer/probes.tsv",
        ],
    },
    Example {
        id: "dlbcl_lenz",
        title: "Lymphoma, 414 patients",
        files: &["dlbcl_lenz/expression.tsv.gz", "dlbcl_lenz/samples.tsv"],
    },
    Example {
        id: "tcga_acc",
        title: "Adrenal cancer (TCGA), not logged",
        files: &["tcga_acc/mrna_rsem.tsv", "tcga_acc/samples.tsv"],
    },
    Example {
        id: "sachs",
        title: "Signalling proteins in T cells",
        files: &["sachs/log_proteins.tsv.gz"],
    },
];

impl Example {
    fn source(&self) -> Source {
        Source::bundled(self.files[0], self.title)
    }

    pub fn credit(&self) -> &'static str {
        let folder = self.files[0].split('/').next();
        let found = CREDITS.iter().find(|(name, _)| Some(*name) == folder);
        found.map_or("", |(_, credit)| credit)
    }

    pub fn data(&self) -> Data {
        let join = |path: &&str| Source::bundled(path, path.rsplit('/').next().unwrap_or(path));
        Data {
            joins: self.files[1..].iter().map(join).collect(),
            // Changes nothing in that file, and lets the methods say how its genes were chosen.
            steps: Vec::from_iter((self.id == EXAMPLES[0].id).then_some(Step::MostVariable(1000))),
            meaning: MatrixOptions {
                // Its log₁₀ ratios look like log₂, and would give wrong fold changes.
                scale: StatedScale((self.id == "breast_nki295").then_some(Scale::Unknown)),
                ..MatrixOptions::default()
            },
            ..Data::new(self.source())
        }
    }
}

/// None, which sorts first, for the user's own files.
pub fn position(source: &Source) -> Option<usize> {
    EXAMPLES
        .iter()
        .position(|example| source.is_bundled() && example.title == source.name)
}

pub fn of(source: &Source) -> Option<&'static Example> {
    position(source).map(|at| &EXAMPLES[at])
}
