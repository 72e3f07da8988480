use std::sync::Arc;

use heatweave_science::{
    require,
    summary::{Moments, median},
};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{LevelScales, Readings, Scatter, evidence::Indexed};
use crate::{Context, Method, Result, Source, Stage, Table, row};

/// Fewer shared samples than this give no correlation for a single gene.
const ENOUGH_SAMPLES: usize = 4;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, clap::Args)]
pub struct Paired {
    /// A matrix of genes by samples
    pub mrna: Source,
    /// Another, for the same genes
    pub protein: Source,
    #[command(flatten)]
    pub scales: LevelScales,
    #[arg(skip)]
    #[serde(default)]
    pub readings: Readings,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Pairs {
    /// Each gene's mean mRNA against its mean protein.
    pub across_genes: Scatter,
    pub samples: Vec<String>,
    /// For each gene, across the samples, without names. None with too few samples.
    pub genes: Vec<Scatter>,
}

impl Stage for Paired {
    type Outcome = Pairs;

    async fn run(&self, context: &Context<'_>) -> Result<Pairs> {
        let protein = Indexed::open(&self.readings.data(&self.protein), &[], context).await?;
        let labels = protein.gene_labels();
        let labels = labels.iter().map(String::as_str).unique().collect_vec();
        let tables = [
            Indexed::open(&self.readings.data(&self.mrna), &labels, context).await?,
            protein,
        ];
        let (genes, lone): (Vec<&str>, Vec<&str>) = labels
            .iter()
            .partition(|gene| tables.iter().all(|table| table.row(gene).is_some()));
        require!(
            !genes.is_empty(),
            "{} and {} have no gene in common. Both must use the same names.",
            self.mrna.name,
            self.protein.name
        );
        context.notice_about("Left out, having no mRNA", "protein", lone);
        let names = tables[1].table.dataset.samples.names.iter().unique();
        let (samples, lone): (Vec<&str>, Vec<&str>) = names
            .map(String::as_str)
            .partition(|name| tables[0].column(name).is_some());
        if samples.is_empty() {
            context.notice("The tables share no sample, so only each gene's means are compared.");
        } else {
            context.notice_about("Left out, having no mRNA", "sample", lone);
        }

        let prepare = |molecule: usize| -> Result<_> {
            let (table, source) = (&tables[molecule], [&self.mrna, &self.protein][molecule]);
            table.notice_repeats(&genes, context);
            let values = &table.table.dataset.values;
            let mut columns = samples
                .iter()
                .filter_map(|name| table.column(name))
                .collect_vec();
            if columns.is_empty() {
                columns.extend(0..values.ncols());
            }
            let rows = genes.iter().filter_map(|gene| table.row(gene));
            let mut cells = rows
                .flat_map(|row| columns.iter().map(move |&column| values[[row, column]]))
                .collect_vec();
            let is_logged = self
                .scales
                .take_logs(molecule, &mut cells, "", source, context)?;
            let rows = cells.chunks(columns.len()).map(<[f32]>::to_vec);
            Ok((rows.collect_vec(), is_logged))
        };
        let ((mrna, mrna_is_logged), (protein, protein_is_logged)) = (prepare(0)?, prepare(1)?);
        let is_logged = [mrna_is_logged, protein_is_logged];
        let mean = |row: &Vec<f32>| {
            Some(Moments::of(row.iter().copied()))
                .filter(|row| row.count > 0)
                .map_or(f32::NAN, |row| row.mean as f32)
        };
        let means = [&mrna, &protein].map(|rows| rows.iter().map(mean).collect());
        let each = mrna
            .into_iter()
            .zip(protein)
            .filter(|_| samples.len() >= ENOUGH_SAMPLES);
        Ok(Pairs {
            across_genes: Scatter::new(
                genes.iter().map(|&gene| gene.to_owned()).collect(),
                means,
                is_logged,
            ),
            genes: each
                .map(|(mrna, protein)| Scatter::new(Vec::new(), [mrna, protein], is_logged))
                .collect(),
            samples: samples.iter().map(|&sample| sample.to_owned()).collect(),
        })
    }
}

impl Pairs {
    pub fn correlations(&self) -> impl Iterator<Item = f64> {
        self.genes.iter().map(|gene| gene.agreement.spearman)
    }

    pub fn gene(&self, name: &str) -> Option<&Scatter> {
        self.genes.get(
            self.across_genes
                .names
                .iter()
                .position(|gene| gene == name)?,
        )
    }
}

impl Method for Paired {
    fn tables(&self, pairs: &Arc<Pairs>) -> Vec<Table> {
        let mut statistics = pairs.across_genes.statistics();
        statistics.extend([
            row!["samples", pairs.samples.len()],
            row!["median_spearman_within_genes", median(pairs.correlations())],
        ]);
        let genes = pairs
            .across_genes
            .names
            .iter()
            .zip(&pairs.genes)
            .map(|(name, gene)| {
                let agreement = gene.agreement;
                row![
                    name,
                    agreement.line.x.count,
                    agreement.line.correlation,
                    agreement.spearman,
                    agreement.spread
                ]
            });
        vec![
            Table::of_rows("statistics", ["statistic", "value"], statistics),
            Table::of_rows(
                "genes",
                ["gene", "samples", "pearson", "spearman", "spread_95"],
                genes,
            ),
        ]
    }

    fn paragraph(&self) -> String {
        format!(
            "Protein ({}) was correlated with mRNA ({}) for each gene across the shared samples, and across the genes' means. Amounts were logged first.",
            self.protein.name, self.mrna.name
        )
    }
}
