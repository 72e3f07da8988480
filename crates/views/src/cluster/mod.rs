//! The Cluster page's settings and views.

mod clustering;
mod heat_map;
mod other_items;
mod overviews;
mod subtypes;
mod umap;
mod validation;

pub use clustering::{ClusterMethod, ClusterSettings, Clusters};
pub use heat_map::{Display, ExpressionMap, SimilarityMap};
use heatweave_engine::{
    cluster::{GroupBy, OtherItems},
    data::Side,
};
pub use other_items::ItemMap;
pub use overviews::{ClusterProfiles, PcaPlot, PcaSettings, SelectionProfile, TwoGenes};
use serde::{Deserialize, Serialize};
pub use subtypes::{Classification, Stabilities, SubtypeSettings, Subtypes};
pub use umap::{MapGroups, MapMarkers, MapSettings, UmapPlot};
pub use validation::{
    Agreement, ChoosingK, CompareSettings, ElbowPlot, GapPlot, ShuffledTree, Silhouettes,
};

use crate::{AnyView, Runner, course::CourseSettings};

heatweave_settings::choice! {
    pub enum ClusterView {
        HeatMap("heat-map", "Heat map", "Every value as a colour, with like rows and like columns together."),
        Profiles("profiles", "Profiles", "Each cluster's mean, in a band of one standard deviation or, along an annotation, one standard error of the replicates. Click a cluster of genes to select it."),
        Similarity("similarity", "Similarity", "Every sample against every other. Blocks on the diagonal are groups, and a lone stripe is an outlier."),
        Pca("pca", "PCA", "The directions in which the items differ most. Clusters that overlap here may still part in another."),
        Umap("umap", "UMAP", "Samples that are alike lie together. The sizes of the islands, and the distances between them, mean little. Drag around some to select them."),
        Pair("pair", "Two genes", "The same two genes as each metric sees them. Which is right depends on whether level and range matter to you."),
        Choosing("choosing", "Choose K", "Three ways to choose K for k-means, which often disagree: look for a bend, a peak, and where the gap statistic stops rising. Click a point to use its K."),
        Quality("quality", "Quality", "A silhouette near 1 sits well inside its cluster, and one below 0 is nearer another. Any data gives clusters, so compare."),
        Compare("compare", "Compare", "The adjusted Rand index is 1 when two groupings agree, and about 0 when they are unrelated."),
        Subtypes("subtypes", "Subtypes", "How often two samples share a cluster when 80% of the samples are clustered. Noise gives crisp blocks too, so go by the test."),
        Classify("classify", "Classify", "Learns to tell groups of samples apart, and puts new samples in them. Each known sample is judged while it is held out."),
        Other("other", "Other data", "k-medoids needs only distances, so it also clusters what has no mean."),
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ClusterPage {
    pub view: ClusterView,
    #[serde(flatten)]
    pub clustering: ClusterSettings,
    #[serde(flatten)]
    pub display: Display,
    #[serde(flatten)]
    pub pca: PcaSettings,
    /// The side whose clusters the tabs look at, where that is not the method's own.
    pub examined: Option<Side>,
    pub pair: [String; 2],
    #[serde(rename = "rival")]
    pub compare: CompareSettings,
    pub other_items: Option<OtherItems>,
    pub umap: MapSettings,
    pub course: CourseSettings,
    pub subtypes: SubtypeSettings,
}

crate::inputs!(ClusterPage: cluster);

impl ClusterPage {
    pub(crate) fn views<R: Runner>(&self) -> Vec<AnyView<R>> {
        let always: [AnyView<R>; 3] = [
            AnyView::of::<ExpressionMap>(),
            AnyView::of::<ElbowPlot>(),
            AnyView::of::<ItemMap>(),
        ];
        let of_tab: &[AnyView<R>] = match self.view {
            ClusterView::HeatMap | ClusterView::Other => &[],
            ClusterView::Profiles => &[AnyView::of::<ClusterProfiles>()],
            ClusterView::Similarity => &[AnyView::of::<SimilarityMap>()],
            ClusterView::Pca => &[AnyView::of::<PcaPlot>()],
            ClusterView::Umap => &[AnyView::of::<UmapPlot>(), AnyView::of::<MapMarkers>()],
            ClusterView::Pair => &[AnyView::of::<TwoGenes>()],
            ClusterView::Choosing => &[AnyView::of::<ChoosingK>(), AnyView::of::<GapPlot>()],
            ClusterView::Quality => &[
                AnyView::of::<Silhouettes>(),
                AnyView::of::<ShuffledTree>(),
                AnyView::of::<Stabilities>(),
            ],
            ClusterView::Subtypes => &[AnyView::of::<Subtypes>()],
            ClusterView::Classify => &[AnyView::of::<Classification>()],
            ClusterView::Compare => &[AnyView::of::<Agreement>()],
        };
        [&always, of_tab, &[AnyView::of::<SelectionProfile>()]].concat()
    }

    pub fn examined(&self) -> Side {
        self.examined.unwrap_or(self.clustering.side)
    }

    /// Looks at a side's clusters, and changes no clustering.
    pub fn examine(&mut self, side: Side) {
        if side != self.examined() && matches!(self.compare.track, GroupBy::Track(_)) {
            self.compare.track = GroupBy::FirstFactor;
        }
        self.examined = Some(side).filter(|&side| side != self.clustering.side);
    }

    /// Applies the method to a side.
    pub fn set_side(&mut self, side: Side) {
        self.examine(side);
        (self.clustering.side, self.examined) = (side, None);
    }

    /// For when a new dataset is opened, to which the names of the last one's tracks mean nothing.
    pub(crate) fn forget_tracks(&mut self) {
        (self.course, self.subtypes.clusters) = Default::default();
        self.umap = MapSettings {
            layout: self.umap.layout.clone(),
            ..MapSettings::default()
        };
        let display = &mut self.display;
        (display.gene_sorting, display.sample_sorting) = Default::default();
        for order in [&mut display.gene_order, &mut display.sample_order] {
            if let heatweave_figures::cluster::AxisOrder::Values(_) = order {
                *order = Default::default();
            }
        }
        for (groups, usual) in [
            (&mut self.subtypes.groups, GroupBy::FirstFactor),
            (&mut self.compare.track, GroupBy::FirstFactor),
            (&mut self.pca.colour, GroupBy::Clusters),
        ] {
            if let GroupBy::Track(_) = groups {
                *groups = usual;
            }
        }
    }
}

pub fn cluster_title(cluster: usize) -> String {
    format!("cluster {}", cluster + 1)
}

/// For a selection whose clusters have since changed.
pub fn outdate_title(selection: &mut heatweave_formats::GeneSet) {
    if selection.name.starts_with("cluster ") {
        selection.name.insert_str(0, "formerly ");
    }
}
