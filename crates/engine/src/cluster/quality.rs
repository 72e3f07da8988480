//! How well a clustering fits its data.

use std::sync::Arc;

use heatweave_science::{
    distance::{Metric, Profiles},
    hierarchy::{Tree, agglomerate, cophenetic_correlation, seconds_to_agglomerate},
    require,
    text::{count, counted},
    validation::{shuffled, silhouettes},
};
use heatweave_settings::{Choice, one_of};
use ndarray::Axis;
use serde::{Deserialize, Serialize};

use super::{
    Algorithm, Clustering, Hierarchical, Items, Structure, comparison::LabelFile, items::Rows,
};
use crate::{Context, Error, Method, Result, Source, Stage, Table, row};

/// Silhouettes take time in the square of the rows, and this many give the mean to about 0.005.
const MOST_SAMPLED: usize = 4000;

/// The widths of some of the rows under each clustering, and which rows those are.
pub(super) async fn sampled_widths(
    rows: &Rows,
    metric: Metric,
    clusterings: &[&[u32]],
    progress: f64,
    context: &Context<'_>,
) -> Result<(Vec<usize>, Vec<Vec<f32>>)> {
    // Steps of the golden ratio spread evenly, and fall in with no period of the rows.
    let share = MOST_SAMPLED as f64 / rows.kept.len() as f64;
    let is_sampled = |&row: &usize| (row as f64 * 0.618_033_988_749_895).fract() < share;
    let sample: Vec<usize> = (0..rows.kept.len()).filter(is_sampled).collect();
    if sample.len() < rows.kept.len() {
        context.notice(format!(
            "Silhouettes are of an even sample: {} of {}.",
            count(sample.len()),
            count(rows.kept.len())
        ));
    }
    let profiles = Profiles::new(rows.values.select(Axis(0), &sample).view(), metric);
    let labels = clusterings
        .iter()
        .map(|labels| sample.iter().map(|&row| labels[row]).collect());
    let widths = silhouettes(
        profiles,
        labels.collect(),
        &context.pool.part(progress..1.0),
    )
    .await?;
    Ok((sample, widths))
}

pub(super) fn mean_width(widths: &[f32]) -> f64 {
    widths.iter().copied().map(f64::from).sum::<f64>() / widths.len() as f64
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, clap::Args)]
pub struct Silhouette {
    #[command(flatten)]
    pub items: Items,
    /// The distance between two genes or samples
    #[arg(long, value_parser = one_of::<Metric>(), default_value_t)]
    pub metric: Metric,
    /// A table of names and their clusters, as the other subcommands print
    #[arg(long, value_name = "FILE", required = true)]
    pub labels: Option<Source>,
    /// In place of a file: a method, and the clusters to cut its tree into.
    #[arg(skip)]
    pub found_by: Option<(Algorithm, usize)>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SilhouetteWidths {
    pub clusters: Vec<String>,
    /// Each item's name, cluster and width.
    pub items: Vec<(String, u32, f32)>,
    pub mean: f64,
}

impl Stage for Silhouette {
    type Outcome = SilhouetteWidths;

    async fn run(&self, context: &Context<'_>) -> Result<SilhouetteWidths> {
        let mut rows = self.items.rows(self.metric, context).await?;
        let labelling = match (&self.labels, self.found_by.clone()) {
            (Some(file), _) => LabelFile::read(file, None, context)
                .await?
                .of(rows.all_names(), context),
            (_, Some((algorithm, clusters))) => {
                let clustering = Clustering {
                    items: self.items.clone(),
                    metric: self.metric,
                    algorithm,
                };
                // Not `get`: the view reports this clustering, under the metric that the user chose.
                context
                    .answer(&clustering)
                    .await?
                    .outcome
                    .labelling("", clusters)
            }
            _ => return Err(Error::invalid("Give the clusters to judge.")),
        };
        rows.retain(|item| labelling.labels[item].is_some());
        let labels: Vec<u32> = rows
            .kept
            .iter()
            .filter_map(|&item| labelling.labels[item as usize])
            .collect();
        require!(
            !labels.is_empty(),
            "None of the {}s has a cluster. Check that the names are the same.",
            self.items.side.noun()
        );
        let (sample, widths) = sampled_widths(&rows, self.metric, &[&labels], 0.0, context).await?;
        context.describe(format!(
            "Silhouette widths (Rousseeuw 1987) were computed for {} by {} distance.",
            counted(sample.len(), self.items.side.noun()),
            self.metric.label(),
        ));
        let item = |(row, &width): (usize, &f32)| (rows.name(row).to_owned(), labels[row], width);
        Ok(SilhouetteWidths {
            clusters: labelling.levels,
            items: sample.into_iter().zip(&widths[0]).map(item).collect(),
            mean: mean_width(&widths[0]),
        })
    }
}

impl Method for Silhouette {
    fn tables(&self, widths: &Arc<SilhouetteWidths>) -> Vec<Table> {
        let rows = widths
            .items
            .iter()
            .map(|(name, cluster, width)| row![name, &widths.clusters[*cluster as usize], *width]);
        vec![Table::of_rows(
            "silhouettes",
            ["name", "cluster", "silhouette"],
            rows,
        )]
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, clap::Args)]
pub struct Cophenetic {
    #[command(flatten)]
    pub tree: Hierarchical,
    /// The same seed always gives the same shuffle
    #[arg(long, default_value_t = 1)]
    pub seed: u64,
}

/// The tree of the real data and that of the shuffled, each with its cophenetic correlation.
pub type ShuffledTrees = [(Tree, f64); 2];

impl Stage for Cophenetic {
    type Outcome = ShuffledTrees;

    async fn run(&self, context: &Context<'_>) -> Result<ShuffledTrees> {
        let Hierarchical {
            ref items,
            metric,
            linkage,
            ..
        } = self.tree;
        let (rows, pool) = (items.rows(metric, context).await?, &context.pool);
        let shape = rows.values.dim();
        let pairs = (shape.0 as f64).powi(2)
            * 1e-9
            * (3.0 + metric.nanoseconds_each(shape.1, rows.has_missing));
        heatweave_science::hierarchy::reserve_agglomeration(
            rows.values.view(),
            metric,
            linkage,
            &context.pool,
        )?;
        context
            .expect_seconds(pairs + seconds_to_agglomerate(rows.values.view(), metric, linkage))?;
        let Structure::Tree(real) = context.get(&self.tree).await?.structure.clone() else {
            unreachable!("hierarchical clustering gives a tree");
        };
        // It is each gene that is shuffled, whichever side is clustered.
        let turn = |matrix: heatweave_science::Matrix| {
            items.side.pick(matrix.clone(), matrix.reversed_axes())
        };
        let noise = turn(shuffled(&turn(rows.values.clone()), self.seed));
        let of_noise = agglomerate(noise.view(), metric, linkage, &pool.part(0.0..0.4))
            .await?
            .tree;
        let real_fit =
            cophenetic_correlation(rows.values.view(), metric, &real, &pool.part(0.4..0.7)).await?;
        let noise_fit =
            cophenetic_correlation(noise.view(), metric, &of_noise, &pool.part(0.7..1.0)).await?;
        context.describe(format!(
            "The tree was built again after shuffling each gene's values among the samples (seed {}), and both were judged by their cophenetic correlation (Sokal and Rohlf 1962).",
            self.seed
        ));
        Ok([(real, real_fit), (of_noise, noise_fit)])
    }
}

impl Method for Cophenetic {
    fn tables(&self, trees: &Arc<ShuffledTrees>) -> Vec<Table> {
        let rows =
            ["real", "shuffled"]
                .into_iter()
                .zip(trees.iter())
                .map(|(data, (tree, cophenetic))| {
                    let heights = tree.merges.iter().map(|merge| merge.height);
                    row![
                        data,
                        *cophenetic,
                        heights.sum::<f64>() / tree.merges.len() as f64
                    ]
                });
        vec![Table::of_rows(
            "cophenetic",
            ["data", "cophenetic_correlation", "mean_height"],
            rows,
        )]
    }
}
