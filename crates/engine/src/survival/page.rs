use heatweave_science::survival::{Band, SignatureSettings};
use serde::{Deserialize, Serialize};

use super::{Adjustment, Columns, Genes, Patients, Roster, Screen, Survival};
use crate::{
    Source,
    cluster::ClusterPage,
    data::{Data, Side},
};

heatweave_science::choice! {
    pub enum SurvivalView {
        Curves("curves", "Curves", "Kaplan–Meier curves and the log-rank test."),
        Cox("cox", "Cox model", "Hazard ratios, each with the other terms held equal."),
        Screen("screen", "Many signatures", "Every set of a GMT file against random sets of its size."),
    }
}

heatweave_science::choice! {
    pub enum GroupsFrom {
        Column("column", "A column", "Its classes, or the two halves of a measurement."),
        Signature("signature", "A signature", "The halves by the first principal component of a gene set. Most random sets predict outcome too, so see how it compares."),
        Gene("gene", "One gene", "The patients above and below its median."),
        Clusters("clusters", "Sample clusters", "The tree of the samples, as set on the Cluster page."),
    }
}

/// The Survival page's settings, and the analyses that they ask for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SurvivalPage {
    pub view: SurvivalView,
    /// Without one, the patients are the dataset's samples.
    pub table: Option<Source>,
    pub columns: Columns,
    pub groups_from: GroupsFrom,
    pub group: String,
    pub gene: String,
    pub signature: Option<Genes>,
    pub covariates: Vec<String>,
    pub band: Band,
    pub adjusts: bool,
    pub marker: String,
    /// Takes the place of the marker.
    pub marker_set: Option<Genes>,
    /// Without one, the Hallmark sets.
    pub sets: Option<Source>,
    pub random: SignatureSettings,
}

impl Default for SurvivalPage {
    fn default() -> Self {
        Self {
            view: SurvivalView::default(),
            table: None,
            columns: Columns::default(),
            groups_from: GroupsFrom::default(),
            group: String::new(),
            gene: String::new(),
            signature: None,
            covariates: Vec::new(),
            band: Band::default(),
            adjusts: false,
            marker: "PCNA".to_owned(),
            marker_set: None,
            sets: None,
            random: SignatureSettings::default(),
        }
    }
}

impl SurvivalPage {
    pub fn patients(&self, data: Option<&Data>) -> Option<Patients> {
        let patients = Patients {
            table: self.table.clone(),
            read: Default::default(),
            expression: data.cloned(),
            symbols: None,
        };
        (self.table.is_some() || data.is_some()).then_some(patients)
    }

    /// These settings for a table that may lack the columns chosen for an earlier one.
    pub fn suited_to(mut self, roster: &Roster) -> Self {
        let has = |name: &String| {
            roster
                .table
                .columns
                .iter()
                .any(|column| column.name == *name)
        };
        let (columns, guess) = (&mut self.columns, roster.guess());
        if !has(&columns.time) {
            (columns.time, columns.follow_up) = (guess.time, guess.follow_up);
        }
        if !has(&columns.event) {
            (columns.event, columns.event_value) = (guess.event, None);
        }
        columns.follow_up.take_if(|name| !has(name));
        columns.stratify.take_if(|name| !has(name));
        self.covariates.retain(has);
        if !has(&self.group) {
            self.group.clear();
        }
        self
    }

    /// Whether the open dataset has a part in what is shown.
    pub fn uses_dataset(&self) -> bool {
        self.table.is_none()
            || self.groups_from != GroupsFrom::Column
            || self.view == SurvivalView::Screen
    }

    pub fn has_outcome(&self) -> bool {
        !self.columns.time.is_empty() && !self.columns.event.is_empty()
    }

    pub fn sets(&self) -> Source {
        self.sets
            .clone()
            .unwrap_or_else(|| Source::bundled("genesets/hallmark.gmt", "MSigDB Hallmark"))
    }

    fn adjustment(&self, applies: bool) -> Adjustment {
        let marker = Some(self.marker.trim().to_owned()).filter(|marker| !marker.is_empty());
        let adjustment = Adjustment {
            adjust_for: marker,
            adjust_for_set: self.marker_set.clone(),
        };
        if self.adjusts && applies {
            adjustment
        } else {
            Adjustment::default()
        }
    }

    pub fn survival(&self, patients: Patients, cluster: &ClusterPage) -> Option<Survival> {
        let typed = |from: GroupsFrom, text: &str| {
            (self.groups_from == from && !text.trim().is_empty()).then(|| text.trim().to_owned())
        };
        let gene = typed(GroupsFrom::Gene, &self.gene);
        let signature = self
            .signature
            .clone()
            .filter(|_| self.groups_from == GroupsFrom::Signature);
        let data = patients
            .expression
            .as_ref()
            .filter(|_| self.groups_from == GroupsFrom::Clusters);
        (self.has_outcome() && self.view != SurvivalView::Screen).then(|| Survival {
            columns: self.columns.clone(),
            group: typed(GroupsFrom::Column, &self.group),
            adjustment: self.adjustment(gene.is_some() || signature.is_some()),
            gene,
            signature,
            clusters: data.map(|data| {
                (
                    cluster.clustering(data, Side::Samples),
                    cluster.clusters(Side::Samples),
                )
            }),
            covariates: self.covariates.clone(),
            band: self.band,
            random: self.random.clone(),
            patients: patients.clone(),
        })
    }

    pub fn screen(&self, patients: Patients) -> Option<Screen> {
        (self.has_outcome() && self.view == SurvivalView::Screen).then(|| Screen {
            patients,
            columns: self.columns.clone(),
            sets: self.sets(),
            adjustment: self.adjustment(true),
            random: self.random.clone(),
        })
    }
}
