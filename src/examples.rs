//! The expression datasets that ship with the app. Their files and licences are in `assets/examples`.

use heatweave_engine::{
    Source,
    data::{Data, Step},
};
use heatweave_formats::{MatrixOptions, Scale, StatedScale};

pub struct Example {
    pub id: &'static str,
    title: &'static str,
    pub credit: &'static str,
    /// The matrix, and then the tables to join to it.
    files: &'static [&'static str],
}

const CHIARETTI: Example = Example {
    id: "all_chiaretti",
    title: "B and T leukaemias, all genes",
    credit: "Chiaretti et al. 2004, from Bioconductor ALL (Artistic-2.0)",
    files: &[
        "all_chiaretti/expression.tsv.gz",
        "all_chiaretti/samples.tsv",
        "all_chiaretti/probes.tsv",
    ],
};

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
        ..CHIARETTI
    },
    CHIARETTI,
    Example {
        id: "golub",
        title: "ALL and AML leukaemias",
        credit: "Golub et al. 1999, from Bioconductor multtest (LGPL)",
        files: &[
            "golub/expression.tsv.gz",
            "golub/samples.tsv",
            "golub/probes.tsv",
        ],
    },
    Example {
        id: "spellman800",
        title: "Yeast cell cycle",
        credit: "Spellman et al. 1998, from R kohonen (GPL ≥ 2)",
        files: &["spellman800/expression.tsv.gz", "spellman800/genes.tsv"],
    },
    Example {
        id: "alizadeh",
        title: "Three lymphomas",
        credit: "Alizadeh et al. 2000, from R spls (GPL ≥ 2)",
        files: &["alizadeh/expression.tsv.gz", "alizadeh/samples.tsv"],
    },
    Example {
        id: "breast_nki295",
        title: "Breast cancer, 295 patients",
        credit: "van de Vijver et al. 2002, from SurvSet (GPL-3)",
        files: &[
            "breast_nki295/expression.tsv.gz",
            "breast_nki295/samples.tsv",
        ],
    },
    Example {
        id: "vantveer",
        title: "Breast cancer, 78 patients",
        credit: "van ’t Veer et al. 2002, from R randomForestSRC (GPL ≥ 3)",
        files: &[
            "vantveer/expression.tsv.gz",
            "vantveer/samples.tsv",
            "vantveer/probes.tsv",
        ],
    },
    Example {
        id: "dlbcl_lenz",
        title: "Lymphoma, 414 patients",
        credit: "Lenz et al. 2008, from SurvSet (GPL-3)",
        files: &["dlbcl_lenz/expression.tsv.gz", "dlbcl_lenz/samples.tsv"],
    },
    Example {
        id: "tcga_acc",
        title: "Adrenal cancer (TCGA), not logged",
        credit: "Zheng et al. 2016, from Bioconductor MultiAssayExperiment (Artistic-2.0)",
        files: &["tcga_acc/mrna_rsem.tsv", "tcga_acc/samples.tsv"],
    },
    Example {
        id: "sachs",
        title: "Signalling proteins in T cells",
        credit: "Sachs et al. 2005, from cdt (MIT), in log2 units",
        files: &["sachs/log_proteins.tsv.gz"],
    },
];

impl Example {
    fn source(&self) -> Source {
        Source::bundled(self.files[0], self.title)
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
