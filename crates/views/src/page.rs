use crate::{AnyView, Runner, data::Samples, project::Project};

heatweave_settings::choice! {
    #[derive(PartialOrd, Ord)]
    pub enum Page {
        Data("data", "Data", "What was read, and how it is prepared."),
        Cluster("cluster", "Cluster", "Heat maps, clusters and what they mean."),
        Differential("differential", "Differential", "The genes that differ between groups, and their pathways."),
        Survival("survival", "Survival", "Patients' outcomes by group or by signature."),
        Regulation("regulation", "Regulation", "Regulatory networks inferred from expression."),
        Pathways("pathways", "Pathways", "Bayesian networks, pathway activities and protein."),
        Interactome("interactome", "Interactome", "Protein interaction networks."),
        Report("report", "Report", "Pinned panels as lettered figures, with their methods."),
        Learn("learn", "Learn", "The lessons."),
    }
}

impl Page {
    /// The one that an address without a page shows.
    pub const FIRST: Self = Self::Cluster;

    /// The page's main views, and those of the tab that is open.
    pub fn views<R: Runner>(self, project: &Project) -> Vec<AnyView<R>> {
        match self {
            Self::Data => vec![AnyView::of::<Samples>()],
            Self::Cluster => project.cluster.views(),
            Self::Differential => project.differential.views(),
            Self::Survival => project.survival.views(),
            Self::Regulation => project.regulation.views(),
            Self::Pathways => project.pathways.views(),
            Self::Interactome => project.interactome.views(),
            Self::Report | Self::Learn => Vec::new(),
        }
    }
}
