//! The slow stages of a Steiner analysis, which are cached.

use heatweave_science::interactome::steiner::{
    Forest, Frequencies, MOST_PATH_ENDS, SteinerSettings, forest, frequencies, resampling_seconds,
    shortest_path_union,
};
use serde::Serialize;

use super::hits::SteinerInput;
use crate::{Context, Result, Stage};

#[derive(Serialize)]
pub struct SteinerSolution(pub SteinerInput, pub SteinerSettings);

impl Stage for SteinerSolution {
    type Outcome = Forest;

    async fn run(&self, context: &Context<'_>) -> Result<Forest> {
        let (instance, mut settings) = (context.get(&self.0).await?, self.1.clone());
        if instance.is_from_stp {
            // The file states its problem in full.
            settings.beta.get_or_insert(1.0);
            settings.hub_penalty.get_or_insert(0.0);
            settings.one_tree |= settings.omega.is_none() && !self.0.has_mrnas();
        }
        context.expect_seconds(settings.effort)?;
        let forest = forest(&instance.hits, &settings, &context.pool).await?;
        let beta = forest.tuning.beta;
        if settings.beta.is_none() && beta != 1.0 {
            context.notice(format!(
                "The prizes are small beside the costs, so β multiplies them by {beta}."
            ));
        }
        if settings.hub_penalty.is_none() && forest.tuning.hub_penalty > 0.0 {
            context.notice(format!(
                "Edges between hubs cost more, by a hub penalty of {}.",
                forest.tuning.hub_penalty
            ));
        }
        match forest.nodes[..] {
            [] => context.notice("The forest is empty: no group of hits has prizes enough to pay for its edges and for ω. Raise β or lower ω."),
            [node] => context.notice(format!("The best tree is the single node {}.", instance.names[node as usize])),
            _ if forest.tuning.omega.is_none() && forest.trees() > 1 => {
                context.notice(format!("The terminals lie in {} components of the network, so there is a tree in each.", forest.trees()));
            }
            _ => {}
        }
        Ok(forest)
    }
}

#[derive(Serialize)]
pub struct SteinerResampling(pub SteinerSolution, pub usize);

impl Stage for SteinerResampling {
    type Outcome = Frequencies;

    async fn run(&self, context: &Context<'_>) -> Result<Frequencies> {
        let Self(solution, resamples) = self;
        let (instance, forest) = (
            context.get(&solution.0).await?,
            context.get(solution).await?,
        );
        context.expect_seconds(resampling_seconds(instance.hits.costs.len(), *resamples))?;
        let settings = SteinerSettings {
            resamples: *resamples,
            ..solution.1.clone()
        };
        Ok(frequencies(&instance.hits, forest.tuning, &settings, &context.pool).await?)
    }
}

#[derive(Serialize)]
pub struct ShortestPathUnion(pub SteinerInput);

impl Stage for ShortestPathUnion {
    type Outcome = Vec<u32>;

    async fn run(&self, context: &Context<'_>) -> Result<Vec<u32>> {
        let instance = context.get(&self.0).await?;
        if instance.hits.terminals().count() > MOST_PATH_ENDS {
            context.notice(format!(
                "Shortest paths join only the {MOST_PATH_ENDS} hits with the highest prizes."
            ));
        }
        Ok(shortest_path_union(&instance.hits, &context.pool).await?)
    }
}
