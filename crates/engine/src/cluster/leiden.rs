//! Clusters as the communities of a graph of shared neighbours.

use std::sync::Arc;

use heatweave_science::{
    Ordered, Pool,
    distance::Metric,
    embedding::{CommunitySettings, Neighbours, shared_neighbours},
    interactome::leiden::{Communities, leiden},
    text::counted,
};
use heatweave_settings::Options;
use serde::{Deserialize, Serialize};

use super::{Algorithm, Clustering, Fit, Grouping, Items, Structure, neighbours::NeighbourGraph};
use crate::{Context, Method, Result, Stage, Table};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, clap::Args)]
pub struct Leiden {
    #[command(flatten)]
    pub items: Items,
    #[command(flatten)]
    pub settings: Options<CommunitySettings>,
}

pub(super) async fn communities(
    neighbours: &Neighbours,
    settings: &CommunitySettings,
    pool: &Pool,
) -> Result<Communities> {
    let (graph, weights) = shared_neighbours(neighbours);
    Ok(leiden(&graph, &weights, &settings.leiden(), pool).await?)
}

impl Leiden {
    pub fn clustering(self) -> Clustering {
        Clustering {
            items: self.items,
            metric: Metric::Euclidean,
            algorithm: Algorithm::Leiden(self.settings.0),
        }
    }
}

impl Stage for Leiden {
    type Outcome = Grouping;

    async fn run(&self, context: &Context<'_>) -> Result<Grouping> {
        let settings = &self.settings.0;
        heatweave_settings::Parameters::check(settings)?;
        let graph = context
            .get(&NeighbourGraph(
                self.items.for_neighbours(),
                settings.graph.clone(),
            ))
            .await?;
        let found = communities(&graph.neighbours, settings, &context.pool).await?;
        context.describe(format!(
            "Their graph of shared neighbours (Levine et al. 2015) was split into {} by the Leiden algorithm (Traag, Waltman and van Eck 2019) at resolution {} (best of {}; seed {}).",
            counted(found.groups.members.len(), "cluster"),
            settings.resolution,
            counted(settings.restarts, "start"),
            settings.seed
        ));
        let order = (0..graph.kept.len()).lowest_first(|&point| graph.kept[point].into());
        Ok(Grouping {
            names: graph.names.clone(),
            kept: order.iter().map(|&point| graph.kept[point]).collect(),
            structure: Structure::Labels(
                order
                    .iter()
                    .map(|&point| found.groups.labels[point])
                    .collect(),
            ),
            fit: Some(Fit::new(true, [("modularity", found.modularity)])),
        })
    }
}

impl Method for Leiden {
    fn tables(&self, grouping: &Arc<Grouping>) -> Vec<Table> {
        grouping.tables(self.items.side.noun(), None)
    }
}
