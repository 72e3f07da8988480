//! Where the network comes from.

use heatweave_engine::{
    Source,
    interactome::{NetworkInput, NetworkSettings},
};
use heatweave_science::{inference::InferenceMethod, interactome::Meaning};

use heatweave_settings::Parameter;

use super::Example;
use crate::{Inputs, project::Project, regulation::RegulationPage};

heatweave_settings::choice! {
    pub enum Origin {
        File("file", "A file", "An edge list, SIF, GraphML, STRING, BioGRID, PSI-MITAB or STP."),
        Coexpression("coexpression", "Co-expression", "The most correlated pairs of genes in the open dataset."),
        Inferred("inferred", "The Regulation page", "The best edges inferred from the open dataset, with that page's settings."),
    }
}

heatweave_science::with_defaults! {
    pub struct NetworkSource {
        origin: Origin,
        #[serde(rename = "network")]
        file: Option<Source> = Some(Example::small_network()),
        /// Until the user picks a network, each tab has the built-in one that suits it.
        #[serde(rename = "network_is_picked")]
        is_picked: bool,
        /// How many of the best edges an inferred network keeps.
        inferred_edges: usize = 1500,
        reading: NetworkSettings,
        /// Whether the file is from a project of format 1, and so keeps its reading unasked.
        #[serde(rename = "network_is_saved")]
        is_saved: bool,
    }
}

impl NetworkSource {
    pub const INFERRED_EDGES: Parameter =
        Parameter::new("Edges kept", "So many of the best edges make the network").within(1.0, 1e5);

    /// The file, if that is where the network comes from.
    pub fn file_in_use(&self) -> Option<&Source> {
        self.file.as_ref().filter(|_| self.origin == Origin::File)
    }
}

impl Inputs for NetworkInput {
    fn of(project: &Project) -> Option<Self> {
        let network = &project.interactome.network;
        let mut settings = network.reading.clone();
        let (source, inferred) = if network.origin == Origin::File {
            (network.file.clone()?, None)
        } else {
            let mut coexpression = RegulationPage::default();
            coexpression.inference.method = InferenceMethod::Pearson;
            coexpression.human_factors = Some(false);
            let regulation = match network.origin {
                Origin::Inferred => &project.regulation,
                _ => &coexpression,
            };
            settings.weights.get_or_insert(Meaning::Strength);
            let infer = regulation.infer(project.data())?;
            (
                project.data()?.source.clone(),
                Some((infer, network.inferred_edges)),
            )
        };
        Some(Self {
            source,
            settings,
            inferred,
            saved: project.interactome.saved_files(),
        })
    }
}
