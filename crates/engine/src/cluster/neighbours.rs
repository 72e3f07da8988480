//! The one search for neighbours that serves Leiden and UMAP.

use heatweave_science::{
    Matrix, Pool,
    distance::Metric,
    embedding::{self, NeighbourSettings, nearest_neighbours},
    pca::components,
    require,
    text::counted,
};
use heatweave_settings::Parameters;
use serde::Serialize;

use super::{Items, by_name, items::Rows};
use crate::{Context, Result, Stage, data::Side};

const FEWEST_ITEMS: usize = 4;
/// Seurat's cap, by which a gene seen in one cell cannot make a component of its own.
const LARGEST_Z_SCORE: f64 = 10.0;

#[derive(Serialize)]
pub(super) struct NeighbourGraph(pub Items, pub NeighbourSettings);

#[derive(Serialize)]
pub(super) struct Neighbourhoods {
    /// Of every item, set aside or not.
    pub names: Vec<String>,
    /// The item behind each point.
    pub kept: Vec<u32>,
    /// The first two principal components.
    pub plane: Vec<[f32; 2]>,
    pub neighbours: embedding::Neighbours,
}

impl Items {
    /// Principal components are centred anyway, so both settings share one search.
    pub(super) fn for_neighbours(&self) -> Self {
        Self {
            centres_genes: false,
            ..self.clone()
        }
    }

    /// Genes as z-scores, and samples on a log scale. Both sides are in order of their names.
    pub(super) async fn rows_for_neighbours(
        &self,
        settings: &NeighbourSettings,
        context: &Context<'_>,
    ) -> Result<Rows> {
        settings.check()?;
        if self.side == Side::Genes {
            return self.points(Metric::Pearson, 0.0, context).await;
        }
        let data = self.data.in_logarithms(context).await?;
        if data != self.data {
            context.notice("The values are not logarithms, so neighbours were sought after the usual steps for such values.");
        }
        let items = Self {
            data,
            ..self.for_neighbours()
        };
        let mut rows = items.rows(Metric::Euclidean, context).await?.by_name();
        let table = context.get(&items.data).await?;
        let genes = by_name(&table.dataset.values, &|gene| {
            &table.dataset.genes.names[gene]
        });
        let scaled = |gene: usize, value: f32| match settings.scale_genes {
            true if !value.is_nan() => table.moments[gene]
                .z_score(value.into())
                .clamp(-LARGEST_Z_SCORE, LARGEST_Z_SCORE)
                as f32,
            _ => value,
        };
        let mut given_order = Vec::new();
        for mut row in rows.values.rows_mut() {
            given_order.clear();
            given_order.extend(row.iter());
            row.iter_mut()
                .zip(&genes)
                .for_each(|(value, &gene)| *value = scaled(gene, given_order[gene]));
        }
        Ok(rows)
    }
}

/// A rough time on one core, with that of the clusters or the map.
pub(super) fn seconds(rows: &Rows, settings: &NeighbourSettings) -> f64 {
    let points = rows.kept.len() as f64;
    1e-9 * rows.values.len() as f64 * settings.components as f64
        + 2e-11 * points * points * settings.components as f64
        + 1e-4 * points
}

/// With the scores that they were sought in. A neighbourhood is at most a third of the points.
pub(super) async fn search(
    rows: &Rows,
    settings: &NeighbourSettings,
    pool: &Pool,
) -> Result<(embedding::Neighbours, Matrix)> {
    let (points, length) = rows.values.dim();
    require!(
        points >= FEWEST_ITEMS,
        "A graph of neighbours needs at least {FEWEST_ITEMS} genes or samples, and there are {points}. Use a tree or PCA."
    );
    let wanted = settings.components.min(length).min(points - 1).max(2);
    let scores = components(rows.values.view(), wanted, &pool.part(0.0..0.6))
        .await?
        .scores
        .reversed_axes();
    let each = settings.neighbours.min(points / 3).max(3) - 1;
    Ok((
        nearest_neighbours(scores.view(), each, &pool.part(0.6..1.0)).await?,
        scores.into_shared(),
    ))
}

impl Stage for NeighbourGraph {
    type Outcome = Neighbourhoods;

    async fn run(&self, context: &Context<'_>) -> Result<Neighbourhoods> {
        let Self(items, settings) = self;
        let (rows, side) = (
            items.rows_for_neighbours(settings, context).await?,
            items.side,
        );
        context.expect_seconds(seconds(&rows, settings))?;
        let (neighbours, scores) = search(&rows, settings, &context.pool).await?;
        let (size, all) = (neighbours.each + 1, counted(rows.kept.len(), side.noun()));
        if size < settings.neighbours {
            context.notice(format!("With only {all}, a neighbourhood holds {size} and not {}. For so few, PCA and a tree say more.", settings.neighbours));
        }
        if rows.has_missing {
            context.notice(format!(
                "For the components, a missing value counts as the mean of its {}.",
                side.other().noun()
            ));
        }
        let scaled = match side {
            Side::Genes => ", as z-scores,",
            Side::Samples if settings.scale_genes => ", with each gene as z-scores capped at 10,",
            Side::Samples => "",
        };
        context.describe(format!(
            "The {all}{scaled} were given neighbourhoods of {size} by Euclidean distance in their first {}.",
            counted(scores.ncols(), "principal component")
        ));
        Ok(Neighbourhoods {
            names: rows.all_names().to_vec(),
            plane: scores
                .rows()
                .into_iter()
                .map(|point| [point[0], point[1]])
                .collect(),
            kept: rows.kept,
            neighbours,
        })
    }
}
