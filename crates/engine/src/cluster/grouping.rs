use std::sync::Arc;

use heatweave_science::{Matrix, bulk, hierarchy::Tree, partition::MedoidsFit, text::counted};
use serde::{Deserialize, Serialize};

use super::Labelling;
use crate::{Cell, Table, data::Side, row};

/// What any clustering method gives.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Grouping {
    /// Of every item, set aside or not.
    pub names: Vec<String>,
    /// The items that were clustered: the leaves of the tree, or the owners of the labels.
    pub kept: Vec<u32>,
    pub structure: Structure,
    /// None for a tree.
    pub fit: Option<Fit>,
}

/// How a method without a tree fared. Rows count the items that were clustered.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Fit {
    pub converged: bool,
    /// The first is what the method minimises, if it has restarts.
    pub statistics: Vec<(String, f64)>,
    /// That quantity at the end of each restart.
    pub objectives: Vec<f64>,
    /// The row that stands for each cluster, where a real one does.
    pub exemplars: Vec<u32>,
    /// Each row's share in each cluster; empty unless the clusters are fuzzy.
    #[serde(with = "bulk::matrix")]
    pub memberships: Matrix,
    /// The clusters across and down a self-organising map.
    pub grid: Option<[usize; 2]>,
}

impl Fit {
    pub(super) fn new<const N: usize>(converged: bool, statistics: [(&str, f64); N]) -> Self {
        let statistics = statistics
            .map(|(name, value)| (name.to_owned(), value))
            .into();
        Self {
            converged,
            statistics,
            ..Self::default()
        }
    }

    pub(super) fn of_medoids(found: MedoidsFit) -> Self {
        Self {
            objectives: found.objectives,
            exemplars: found.medoids,
            ..Self::new(found.converged, [("sum_of_distances", found.cost)])
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Structure {
    Tree(Tree),
    Labels(Vec<u32>),
}

impl Grouping {
    /// Each item's cluster, from 0, with a tree cut into so many.
    pub fn labels(&self, clusters: usize) -> Vec<Option<u32>> {
        let of_kept = match &self.structure {
            Structure::Tree(tree) => &tree.cut(clusters),
            Structure::Labels(labels) => labels,
        };
        let mut labels = vec![None; self.names.len()];
        for (&item, &label) in self.kept.iter().zip(of_kept) {
            labels[item as usize] = Some(label);
        }
        labels
    }

    pub fn labelling(&self, title: &str, clusters: usize) -> Labelling {
        let labels = self.labels(clusters);
        let levels = 1..=labels.iter().flatten().max().map_or(0, |last| last + 1);
        Labelling {
            title: title.to_owned(),
            levels: levels.map(|level| level.to_string()).collect(),
            labels,
        }
    }

    /// For the methods. Empty unless a tree is cut.
    pub fn cut_sentence(&self, side: Side, clusters: usize) -> String {
        match self.structure {
            Structure::Tree(_) if clusters > 1 => format!(
                "The {} tree was cut into {}.",
                side.noun(),
                counted(clusters, "cluster")
            ),
            _ => String::new(),
        }
    }

    /// The name of the item that stands for a cluster, where one does.
    pub fn exemplar(&self, cluster: usize) -> Option<&String> {
        let row = *self.fit.as_ref()?.exemplars.get(cluster)?;
        Some(&self.names[self.kept[row as usize] as usize])
    }

    fn fit_tables(self: &Arc<Self>, prefix: &str, fit: &Fit) -> Vec<Table> {
        let named = |table: &str| format!("{prefix}-{table}");
        let statistics = fit
            .statistics
            .iter()
            .map(|(name, value)| row![name, *value]);
        let statistics = statistics.chain([row!["converged", u32::from(fit.converged)]]);
        let restarts = (1_usize..)
            .zip(&fit.objectives)
            .map(|(restart, &objective)| row![restart, objective]);
        let exemplars = (0..).map_while(|cluster| Some(row![cluster + 1, self.exemplar(cluster)?]));
        let clusters = (1..=fit.memberships.ncols()).map(|cluster| format!("cluster_{cluster}"));
        let (grouping, shares) = (self.clone(), fit.memberships.clone());
        let memberships = move |at: usize| {
            let shares = shares.row(at).into_iter().map(|&share| Cell::from(share));
            row![&grouping.names[grouping.kept[at] as usize]]
                .into_iter()
                .chain(shares)
                .collect()
        };
        let mut tables = vec![
            Table::of_rows(&named("fit"), ["statistic", "value"], statistics),
            Table::of_rows(&named("restarts"), ["restart", "objective"], restarts),
            Table::of_rows(&named("exemplars"), ["cluster", "name"], exemplars),
            Table::new(
                &named("memberships"),
                ["name".to_owned()].into_iter().chain(clusters),
                fit.memberships.nrows(),
                memberships,
            ),
        ];
        tables.retain(|table| table.rows > 0);
        tables
    }

    /// The clusters if a number is given or there is no tree, and then the tree if there is one.
    pub fn tables(self: &Arc<Self>, prefix: &str, clusters: Option<usize>) -> Vec<Table> {
        let mut tables = Vec::new();
        if clusters.is_some() || matches!(self.structure, Structure::Labels(_)) {
            let (grouping, labels) = (self.clone(), self.labels(clusters.unwrap_or(1)));
            tables.push(Table::new(
                &format!("{prefix}-clusters"),
                ["name", "cluster"],
                labels.len(),
                move |item| {
                    row![
                        &grouping.names[item],
                        labels[item].map_or(f64::NAN, |label| f64::from(label + 1))
                    ]
                },
            ));
        }
        if let Structure::Tree(tree) = &self.structure {
            let merges = tree.merges.clone();
            tables.push(Table::new(
                &format!("{prefix}-tree"),
                ["left", "right", "height", "size"],
                merges.len(),
                move |at| {
                    row![
                        merges[at].left,
                        merges[at].right,
                        merges[at].height,
                        merges[at].size
                    ]
                },
            ));
        }
        tables.extend(self.fit.iter().flat_map(|fit| self.fit_tables(prefix, fit)));
        tables
    }
}
