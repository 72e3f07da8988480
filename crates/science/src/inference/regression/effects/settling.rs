//! Sampling until the best edges hold still.
//!
//! Every target gets one chain. Each further round gives more to the genes of the
//! edges that then lead, and so spends its time where the order matters.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::{Effects, crowding, direction::orient, nanoseconds_a_target};
use crate::{
    Pool, Result,
    inference::{Edge, Ranking, Settling},
};

/// The edges that must settle, and how many of them a round must leave in place.
const TOP: usize = 100;
const HELD: f64 = 0.92;
/// Each round's chains, and the seconds that it may spend beyond the genes that must be sampled.
/// Time is estimated, never measured, so that results repeat.
const ROUNDS: [(usize, f64); 4] = [(4, 0.25), (16, 1.0), (64, 4.0), (256, 12.0)];
const LONGEST_ROUND: f64 = 20e9;

pub(super) async fn sample(mut job: Effects, most: usize, pool: &Pool) -> Result<Ranking> {
    let (size, crowding) = (job.designs[1].size(), crowding(&job.designs[1]));
    let mut weights = pool.part(0.0..0.5).concat(&job).await?;
    let mut sampled = vec![1; size.genes];
    let ranked = |weights: &[_], most| orient(weights, size.regulators, crowding, most);
    let top = |edges: &[(Edge, f32)]| {
        BTreeSet::from_iter(edges.iter().take(TOP).map(|(edge, _)| edge.ends()))
    };
    let mut edges = ranked(&weights, 4 * size.genes + TOP);
    let mut settling = Settling::default();
    for (round, (chains, seconds)) in ROUNDS.into_iter().enumerate() {
        let (before, cost) = (top(&edges), nanoseconds_a_target(size, chains));
        // Both ends, since the reverse edge takes a share.
        let leading = |edges: &[(Edge, f32)]| {
            let ends = edges.iter().flat_map(|(edge, _)| {
                [edge.target]
                    .into_iter()
                    .chain((edge.target < size.regulators as u32).then_some(edge.source))
            });
            ends.unique().collect_vec()
        };
        let needed = leading(&edges[..edges.len().min(3 * TOP / 2)]).len();
        if round > 0 && needed as f64 * cost > LONGEST_ROUND {
            break;
        }
        job.chains = chains;
        let wanted = needed
            .max(size.genes / (2 * chains))
            .max((1e9 * seconds / cost) as usize);
        // A second pass takes those that have risen in place of the ones that fell.
        for (pass, (reach, wanted)) in [(edges.len(), wanted), (TOP, usize::MAX)]
            .into_iter()
            .enumerate()
        {
            let genes = leading(&edges[..reach.min(edges.len())])
                .into_iter()
                .take(wanted);
            job.targets = genes
                .filter(|&gene| sampled[gene as usize] < chains)
                .collect();
            let done = 0.5 + (2 * round + pass) as f64 / 16.0;
            for (&target, own) in job
                .targets
                .iter()
                .zip(pool.part(done..done + 1.0 / 16.0).concat(&job).await?)
            {
                (weights[target as usize], sampled[target as usize]) = (own, chains);
            }
            edges = ranked(&weights, 4 * size.genes + TOP);
        }
        let held = top(&edges).intersection(&before).count();
        settling = Settling {
            chains,
            top: before.len(),
            held,
            is_settled: held as f64 >= HELD * before.len() as f64,
            ..settling
        };
        if settling.is_settled {
            break;
        }
    }
    let edges;
    (edges, settling.recurrence) = ranked(&weights, most).into_iter().unzip();
    Ok(Ranking {
        settling: Some(settling),
        ..Ranking::directed(edges)
    })
}
