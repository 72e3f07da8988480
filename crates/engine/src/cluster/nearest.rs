//! The genes whose profiles are most like one gene's.

use std::sync::Arc;

use heatweave_science::{Ordered, distance::Metric, require};
use heatweave_settings::{Choice, one_of};
use serde::{Deserialize, Serialize};

use crate::{
    Context, Method, Result, Stage, Table,
    data::{Data, Side},
    row,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, clap::Args)]
#[command(mut_arg("more", crate::data::as_option))]
pub struct NearestGenes {
    #[command(flatten)]
    pub data: Data,
    /// A gene, by name or by symbol
    pub gene: String,
    /// The distance between two genes
    #[arg(long, value_parser = one_of::<Metric>(), default_value_t)]
    pub metric: Metric,
    /// How many to list
    #[arg(long, default_value_t = 50)]
    pub top: usize,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct NearGene {
    pub row: u32,
    pub name: String,
    pub label: String,
    pub distance: f64,
}

impl Stage for NearestGenes {
    type Outcome = Vec<NearGene>;

    async fn run(&self, context: &Context<'_>) -> Result<Vec<NearGene>> {
        let (table, metric) = (context.get(&self.data).await?, self.metric);
        let (own, values) = (table.gene(&self.gene, context)?, &table.dataset.values);
        let (name, profile) = (table.full_name(Side::Genes, own), values.row(own).to_vec());
        require!(
            table.moments[own].deviation > 0.0
                || !metric.is_correlation() && table.moments[own].count > 0,
            "{name} has the same value throughout, or none, so no gene is nearer to it than another."
        );
        let mut distances = Vec::new();
        for row in (0..values.nrows()).filter(|&row| row != own) {
            context
                .pool
                .checkpoint(row as f64 / values.nrows() as f64)
                .await?;
            let other = values.row(row).to_vec();
            let shared = profile
                .iter()
                .zip(&other)
                .filter(|(a, b)| !a.is_nan() && !b.is_nan());
            // On a few shared values, any gene can look alike.
            if 2 * shared.count() >= table.moments[own].count {
                distances.push((row, metric.between(&profile, &other)));
            }
        }
        context.describe(format!("The genes that share at least half of its values were ranked by their {} distance from {name}.", metric.label()));
        let nearest = distances
            .into_iter()
            .filter(|(_, distance)| !distance.is_nan())
            .lowest_first(|near| near.1);
        let near = |(row, distance): (usize, f64)| NearGene {
            row: row as u32,
            name: table.dataset.genes.names[row].clone(),
            label: table.label(Side::Genes, row).to_owned(),
            distance,
        };
        Ok(nearest.into_iter().take(self.top).map(near).collect())
    }
}

impl Method for NearestGenes {
    fn tables(&self, genes: &Arc<Vec<NearGene>>) -> Vec<Table> {
        let rows = genes
            .iter()
            .map(|gene| row![&gene.name, &gene.label, gene.distance]);
        vec![Table::of_rows(
            "nearest",
            ["gene", "label", "distance"],
            rows,
        )]
    }
}
