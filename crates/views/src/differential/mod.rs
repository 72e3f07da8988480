//! The Differential page's settings and views.

mod activity;
mod comparison;
mod contrast;
mod genes;
mod quality;
mod sets;

use std::collections::BTreeMap;

pub use activity::ChangedRegulators;
pub use comparison::ContrastComparison;
pub use contrast::{Contrast, Experiment};
pub use genes::{Diagnostics, GeneMap, GenePlot, Volcano};
use heatweave_engine::{
    FileGuess, Source,
    data::Data,
    differential::{MarkerSettings, TargetChoice},
    genes::Species,
};
use heatweave_formats::Topic;
use heatweave_settings::{Choice, Parameter};
pub use quality::SampleQuality;
pub use sets::{ChangedSets, Enrichment, RankedSetsView, SetSettings};

use crate::{AnyView, Runner};

heatweave_settings::choice! {
    pub enum DifferentialView {
        Quality("quality", "Quality", "Look before you test: replicates should lie together, and no batch should follow the groups."),
        Markers("markers", "Markers", "The volcano plot: each gene's change, against the evidence for it. Click a gene for its values."),
        Diagnostics("diagnostics", "MA and p-values", "Most genes should lie about 0 at every level. Sound p-values are flat, with a peak near 0."),
        HeatMap("heat-map", "Heat map", "Just these genes, clustered anew. Genes that were chosen for differing will always part the groups."),
        Pathways("pathways", "Pathways", "Gene sets with more of the markers than chance would give them. (+3) means that three similar sets are folded in."),
        Gsea("gsea", "GSEA", "Gene sets that lean to one end of the whole ranking. GSEA ignores that genes move together, so trust those that CAMERA finds too."),
        Regulators("regulators", "Regulators", "A factor is active when its known targets move as it would move them. Its own mRNA need not change. Factors that share targets score alike."),
        Compare("compare", "Compare", "The contrasts that you have kept, beside this one. A gene that misses a threshold in one may change there all the same."),
        Enrichment("enrichment", "Enrichment", "Gene sets that overlap the selection more than chance would. Chance is judged among the measured genes, not the whole genome."),
    }
}

heatweave_science::with_defaults! {
    pub struct DifferentialPage {
        view: DifferentialView,
        contrast: MarkerSettings,
        kept: Vec<MarkerSettings>,
        /// The contrast and the kept ones of each other dataset, by its key, for when it is current again.
        parked: BTreeMap<String, (MarkerSettings, Vec<MarkerSettings>)>,
        /// Which kept contrast the scatter plot has.
        compared: usize,
        /// Another program's table of results.
        file: Option<Source>,
        file_organism: Option<Species>,
        /// Whether that stands in for the test of the open dataset.
        uses_file: bool,
        /// The annotation that gives the PCA's points their shapes; without it, the next factor does.
        shapes: Option<String>,
        top: usize = 50,
        /// Whether the heat map has the selection, and not the top genes.
        maps_selection: bool,
        sets: SetSettings,
        targets: TargetChoice,
        /// The regulator whose targets are drawn; without it, the strongest.
        regulator: String,
    }
}

impl DifferentialPage {
    pub const TOP: Parameter = Parameter::new(
        "Top genes",
        "Those with the lowest p-values, up and down together",
    )
    .within(2.0, 5000.0)
    .terse();

    pub(crate) fn views<R: Runner>(&self) -> Vec<AnyView<R>> {
        let of_tab: &[AnyView<R>] = match self.view {
            DifferentialView::Quality => return vec![AnyView::of::<SampleQuality>()],
            DifferentialView::Enrichment => return vec![AnyView::of::<Enrichment>()],
            DifferentialView::HeatMap if self.maps_selection => {
                return vec![AnyView::of::<GeneMap>()];
            }
            DifferentialView::Markers => &[AnyView::of::<GenePlot>()],
            DifferentialView::Diagnostics => {
                &[AnyView::of::<Diagnostics>(), AnyView::of::<GenePlot>()]
            }
            DifferentialView::HeatMap => &[AnyView::of::<GeneMap>()],
            DifferentialView::Pathways => &[AnyView::of::<ChangedSets>()],
            DifferentialView::Gsea => &[AnyView::of::<RankedSetsView>()],
            DifferentialView::Regulators => &[AnyView::of::<ChangedRegulators>()],
            DifferentialView::Compare => &[AnyView::of::<ContrastComparison>()],
        };
        [&[AnyView::of::<Volcano>()], of_tab].concat()
    }

    pub fn open_file(&mut self, file: Option<Source>) {
        if file.as_ref().map(Source::key) != self.file.as_ref().map(Source::key) {
            self.file_organism = None;
        }
        (self.uses_file, self.file) = (file.is_some(), file);
        if self.uses_file && self.view == DifferentialView::Quality {
            self.view = DifferentialView::Markers;
        }
    }

    /// A design names one dataset's annotations, and means nothing in another.
    pub(crate) fn switch_dataset(&mut self, [from, to]: [&Data; 2]) {
        let left = (
            std::mem::take(&mut self.contrast),
            std::mem::take(&mut self.kept),
        );
        if left != Default::default() {
            self.parked.insert(from.source.key().to_owned(), left);
        }
        (self.contrast, self.kept) = self.parked.remove(to.source.key()).unwrap_or_default();
        (self.uses_file, self.shapes) = (false, None);
    }

    pub(crate) fn answer(&mut self, asked: &FileGuess, value: &str) {
        self.sets.layout.answer(Topic::SetsLayout, asked, value);
        match asked.guess.topic {
            Topic::Subject => self.contrast.design.subject = Some(value.to_owned()),
            Topic::Organism if self.file.as_ref() == Some(&asked.source) => {
                self.file_organism = Species::with_id(value)
            }
            _ => {}
        }
    }
}
