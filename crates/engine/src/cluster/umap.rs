//! A map of many genes or samples by UMAP, in frames that can be drawn as it settles.

use std::sync::Arc;

use heatweave_science::{
    Ordered, bulk,
    embedding::{self, NeighbourSettings, UmapSettings},
};
use heatweave_settings::{Options, Parameters};
use serde::{Deserialize, Serialize};

use super::{Items, neighbours::NeighbourGraph};
use crate::{Context, Method, Result, Stage, Table, row};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, clap::Args)]
pub struct Umap {
    #[command(flatten)]
    pub items: Items,
    #[command(flatten)]
    pub graph: Options<NeighbourSettings>,
    #[command(flatten)]
    pub layout: Options<UmapSettings>,
    /// Stops at this one of the [`FRAMES`](Self::FRAMES).
    #[arg(skip)]
    pub frame: Option<usize>,
}

/// In the order of the file.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Placed {
    pub items: Vec<u32>,
    #[serde(with = "bulk")]
    pub positions: Vec<[f32; 2]>,
    /// Empty for a frame.
    pub names: Vec<String>,
}

impl Umap {
    pub const FRAMES: usize = 10;

    fn neighbours(&self) -> NeighbourGraph {
        NeighbourGraph(self.items.for_neighbours(), self.graph.0.clone())
    }
}

#[derive(Serialize)]
struct Forces(NeighbourGraph, UmapSettings);

impl Stage for Forces {
    type Outcome = embedding::Umap;

    async fn run(&self, context: &Context<'_>) -> Result<embedding::Umap> {
        let Self(graph, settings) = self;
        settings.check()?;
        let forces = embedding::Umap::new(&context.get(graph).await?.neighbours, settings);
        context.describe(format!(
            "They were mapped by UMAP (McInnes, Healy and Melville 2018) from their first two components (minimum distance {}; {} epochs; seed {}).",
            settings.min_distance, forces.epochs, settings.seed
        ));
        Ok(forces)
    }
}

/// The points after so many frames. Each goes on from the one before, which is cached.
#[derive(Serialize)]
struct Settled(Umap, usize);

impl Stage for Settled {
    type Outcome = Vec<[f32; 2]>;

    async fn run(&self, context: &Context<'_>) -> Result<Self::Outcome> {
        let Self(umap, frame) = self;
        let forces = context
            .get(&Forces(umap.neighbours(), umap.layout.0.clone()))
            .await?;
        let Some(before) = frame.checked_sub(1) else {
            return Ok(forces.start(&context.get(&umap.neighbours()).await?.plane));
        };
        let mut positions = context.get(&Self(umap.clone(), before)).await?.to_vec();
        let [first, end] = [before, *frame].map(|frame| frame * forces.epochs / Umap::FRAMES);
        let pool = context.repetition(before, Umap::FRAMES).pool;
        forces.settle(&mut positions, first..end, &pool).await?;
        Ok(positions)
    }
}

impl Stage for Umap {
    type Outcome = Placed;
    const IS_CACHED: bool = false;

    async fn run(&self, context: &Context<'_>) -> Result<Placed> {
        let graph = context.get(&self.neighbours()).await?;
        let frames = self.frame.unwrap_or(Self::FRAMES);
        let positions = context
            .get(&Settled(
                Self {
                    frame: None,
                    ..self.clone()
                },
                frames,
            ))
            .await?;
        let order = (0..positions.len()).lowest_first(|&point| graph.kept[point].into());
        let items = Vec::from_iter(order.iter().map(|&point| graph.kept[point]));
        let named = items.iter().filter(|_| self.frame.is_none());
        Ok(Placed {
            names: named
                .map(|&item| graph.names[item as usize].clone())
                .collect(),
            positions: order.iter().map(|&point| positions[point]).collect(),
            items,
        })
    }
}

impl Placed {
    pub fn table(self: &Arc<Self>) -> Table {
        let placed = self.clone();
        Table::new("umap", ["name", "x", "y"], self.names.len(), move |at| {
            row![
                &placed.names[at],
                placed.positions[at][0],
                placed.positions[at][1]
            ]
        })
    }
}

impl Method for Umap {
    fn tables(&self, placed: &Arc<Placed>) -> Vec<Table> {
        vec![placed.table()]
    }
}
