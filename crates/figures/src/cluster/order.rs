//! The order of a heat map's genes or samples.

use heatweave_engine::{
    Error, Result,
    cluster::{Grouping, Labelling, Structure},
    data::{Loaded, Side},
};
use heatweave_formats::{Lookup, quoted};
use serde::{Deserialize, Serialize};

use crate::heat_map::Arrangement;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum AxisOrder {
    #[default]
    Clustered,
    File,
    Track(String),
    /// Samples by this gene's values, or genes by this sample's. With no name, the most variable gene or the first sample.
    Values(String),
}

/// What more is said of an order by a track or by values.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Sorting {
    pub descends: bool,
    /// Each settles the ties that those before it leave.
    pub then_by: Vec<AxisOrder>,
}

impl AxisOrder {
    /// What each item is sorted by, NaN if it is missing. Empty for any other order.
    pub fn keys(&self, table: &Loaded, side: Side) -> Result<Vec<f64>> {
        let (values, samples) = (&table.dataset.values, &table.dataset.samples);
        Ok(match self {
            Self::Track(name) if let Some(track) = table.axis(side).track(name) => {
                let labels = Labelling::of_track(track).labels.into_iter();
                labels
                    .map(|label| label.map_or(f64::NAN, f64::from))
                    .collect()
            }
            Self::Values(name) => {
                let profile = match (side, name.trim()) {
                    (Side::Samples, "") => {
                        values.row(table.most_variable(0..values.nrows()).unwrap_or(0))
                    }
                    (Side::Samples, name) => values.row(table.find_gene(name)?.0),
                    (Side::Genes, "") => values.column(0),
                    (Side::Genes, name) => {
                        let found = Lookup::new(samples).rows(name).first().copied();
                        values.column(found.ok_or_else(|| {
                            Error::invalid(format!(
                                "The table has no sample {}. Its first is {}.",
                                quoted(name),
                                samples.names[0]
                            ))
                        })?)
                    }
                };
                profile.iter().map(|&value| value.into()).collect()
            }
            _ => Vec::new(),
        })
    }
}

/// Missing values come last, whichever way the order runs.
pub fn arrangement(
    table: &Loaded,
    side: Side,
    (order, sorting): (&AxisOrder, &Sorting),
    grouping: Option<&Grouping>,
) -> Arrangement {
    match (order, grouping) {
        (
            AxisOrder::Clustered,
            Some(Grouping {
                names,
                kept,
                structure,
                fit,
            }),
        ) => match structure {
            Structure::Tree(tree) => Arrangement::of_tree(tree.clone(), kept, names.len()),
            Structure::Labels(labels) => {
                let share = |row: usize| {
                    fit.as_ref()?
                        .memberships
                        .get((row, labels[row] as usize))
                        .copied()
                };
                Arrangement::of_labels(labels, kept, names.len(), |row| share(row).unwrap_or(1.0))
            }
        },
        _ => {
            let mut sorted = Arrangement::as_given(table.axis(side).names.len());
            let is_sorted = matches!(order, AxisOrder::Track(_) | AxisOrder::Values(_));
            let orders = [order]
                .into_iter()
                .chain(&sorting.then_by)
                .filter(|_| is_sorted);
            let sign = if sorting.descends { -1.0 } else { 1.0 };
            for keys in orders
                .rev()
                .flat_map(|order| order.keys(table, side))
                .filter(|keys| !keys.is_empty())
            {
                let key = |item: u32| (sign * keys[item as usize] + 0.0).min(f64::INFINITY);
                sorted.order.sort_by(|&a, &b| key(a).total_cmp(&key(b)));
            }
            sorted
        }
    }
}
