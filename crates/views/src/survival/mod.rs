//! The Survival page's settings and views.

mod comparison;
mod patients;
mod screen;

pub use comparison::{GroupSettings, GroupsFrom, SurvivalCurves, medians, test_results};
use heatweave_engine::{
    Source,
    survival::{Adjustment, Columns, Genes},
};
use heatweave_science::survival::SignatureSettings;
pub use screen::{ScreenSettings, SignatureScreen};
use serde::{Deserialize, Serialize};

use crate::{AnyView, Runner};

heatweave_settings::choice! {
    pub enum SurvivalView {
        Curves("curves", "Curves", "Kaplan–Meier curves and the log-rank test."),
        Cox("cox", "Cox model", "Hazard ratios, each with the other terms held equal."),
        Screen("screen", "Many signatures", "Every set of a GMT file against random sets of its size."),
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SurvivalPage {
    pub view: SurvivalView,
    /// Without one, the patients are the dataset's samples.
    pub table: Option<Source>,
    /// The files that `columns` and the contrasts are about. Those lapse when one of the files goes.
    pub described: Vec<Source>,
    pub columns: Columns,
    pub keep_unknown: bool,
    /// The group, strata and covariates are an earlier table's, and stay only if this one has them.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub carries_over: bool,
    #[serde(flatten)]
    pub groups: GroupSettings,
    #[serde(flatten)]
    pub adjustment: AdjustmentSettings,
    #[serde(flatten)]
    pub screen: ScreenSettings,
    pub random: SignatureSettings,
}

heatweave_science::with_defaults! {
    pub struct AdjustmentSettings {
        adjusts: bool,
        marker: String = "PCNA".to_owned(),
        /// Takes the place of the marker.
        marker_set: Option<Genes>,
    }
}

impl AdjustmentSettings {
    fn applied(&self) -> Option<Adjustment> {
        self.adjusts.then(|| Adjustment {
            adjust_for: Some(self.marker.trim().to_owned()).filter(|marker| !marker.is_empty()),
            adjust_for_set: self.marker_set.clone(),
        })
    }
}

crate::inputs!(SurvivalPage: survival);

impl SurvivalPage {
    /// Whether the open dataset has a part in what is shown.
    pub fn uses_dataset(&self) -> bool {
        self.table.is_none()
            || self.groups.groups_from != GroupsFrom::Column
            || self.view == SurvivalView::Screen
    }

    /// For another page that asks about one of the dataset's genes.
    pub fn by_gene(gene: String) -> Self {
        let mut page = Self::default();
        (page.groups.groups_from, page.groups.gene) = (GroupsFrom::Gene, gene);
        page
    }

    pub fn test_signature(&mut self, genes: Genes) {
        self.groups.signature = Some(genes);
        (self.view, self.groups.groups_from) = (SurvivalView::Curves, GroupsFrom::Signature);
    }

    pub(crate) fn views<R: Runner>(&self) -> Vec<AnyView<R>> {
        match self.view {
            SurvivalView::Curves | SurvivalView::Cox => vec![AnyView::of::<SurvivalCurves>()],
            SurvivalView::Screen => vec![AnyView::of::<SignatureScreen>()],
        }
    }
}
