//! The Interactome page's examples.

use heatweave_engine::{
    Source,
    interactome::{NetworkInput, ScoreFile},
};
use heatweave_settings::{Choice, choice};

use super::{InteractomePage, InteractomeView as View};

choice! {
    pub enum Example {
        Proteins("proteins", "Human protein interactions", "769 interactions from Bioconductor NetSAM (LGPL), with MSigDB's Hallmark sets."),
        Leukaemia("leukaemia", "B against T leukaemia", "Marker genes from Chiaretti et al. 2004, on the human interactome."),
        Omics("omics", "Adrenal cancer, three omics", "Proteins, copy number and mRNA from TCGA, on the human interactome."),
        Phosphosites("phosphosites", "Well-known phosphosites", "Eight human sites, on the human interactome."),
        Assays("assays", "Simulated assays", "Simulated evidence for 30,000 pairs of made-up proteins."),
    }
}

/// Stored projects may name it.
const SHARED_PATHWAYS: &str = "shared_pathways.tsv.gz";

impl Example {
    pub fn small_network() -> Source {
        Source::bundled(
            "ppi_netsam/edges.tsv",
            "Human protein interactions (NetSAM)",
        )
    }

    /// The examples that give a view what it needs.
    pub fn for_view(view: View) -> &'static [Self] {
        match view {
            View::Active => &[Self::Leukaemia],
            View::Steiner => &[Self::Leukaemia, Self::Omics],
            View::Kinases => &[Self::Phosphosites],
            View::Evidence => &[Self::Assays],
            _ => &[Self::Proteins],
        }
    }

    /// What to know about a network, if it is one of the examples'.
    pub fn about_network(network: Option<&Source>) -> &'static str {
        match network
            .map(|network| &network.file)
            .filter(|_| network.is_some_and(Source::is_bundled))
        {
            Some(file) if file.ends_with(SHARED_PATHWAYS) => {
                "Not measured: each gene is linked to those whose MSigDB PID pathways are most like its own."
            }
            Some(file) if *file == NetworkInput::human_interactome().file => {
                "Interactions of human proteins with a confidence of 0.5 or more, as scNET gives them (Sheinin, Sharan and Madi 2025; BSD-3). Well-studied proteins have more."
            }
            Some(_) => Self::Proteins.about(),
            None => "",
        }
    }

    /// Opens the example in the view that the page has.
    pub fn open(self, page: &mut InteractomePage) {
        let file =
            |file: &str, name: &str| Some(Source::bundled(&format!("interactome/{file}"), name));
        let scores = |path: &str, name: &str| file(path, name).map(ScoreFile::from);
        let fresh = InteractomePage {
            view: page.view,
            evidence: page.evidence.clone(),
            ..InteractomePage::default()
        };
        let network = Some(NetworkInput::human_interactome());
        if !matches!(self, Self::Proteins | Self::Assays)
            && page.network.file_in_use() != network.as_ref()
        {
            *page = fresh.clone();
            page.network.file = network;
        }
        page.steiner.uses_contrast &= !matches!(self, Self::Leukaemia | Self::Omics);
        match self {
            Self::Proteins => *page = fresh,
            Self::Leukaemia => {
                page.active.scores = scores("lineage_tests.tsv.gz", "B against T leukaemia");
                (page.steiner.prizes, page.steiner.mrna, page.steiner.targets) =
                    (page.active.scores.clone(), None, None);
            }
            Self::Omics => {
                page.steiner.prizes = scores(
                    "adrenal_proteins.tsv",
                    "Adrenal cancer: proteins and copy number",
                );
                page.steiner.mrna = scores(
                    "adrenal_variable_mrna.tsv",
                    "Adrenal cancer: variable mRNAs",
                );
                page.steiner.open_targets(None);
            }
            Self::Phosphosites => {
                page.kinases.sites = file("phosphosites.tsv", "Well-known phosphosites")
            }
            Self::Assays => {
                page.evidence.file = file("simulated_assays.tsv.gz", "Simulated assays");
                page.evidence.bayes.groups =
                    vec!["y2h_1 + y2h_2 + pulldown_1 + pulldown_2".to_owned()];
            }
        }
    }
}
