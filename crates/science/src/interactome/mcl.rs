//! Markov clustering (van Dongen 2000), on sparse columns.
//!
//! As in the `mcl` program, each node's loop weighs as much as its heaviest edge. Columns are kept
//! sorted by value, so expansion stops at the first product too small to matter, where `mcl`
//! computes every product and then prunes.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::{Graph, Groups, NONE};
use crate::{Ordered, Pool, Result, Sharded, bulk, hierarchy::Sets};

const ROUNDS: usize = 200;
/// Flow has converged when no column's largest value is further than this from its sum of squares.
const SETTLED: f32 = 1e-5;
/// Flows this close, as a share, are a tie.
const TIE: f32 = 1e-3;
/// Expansion skips products below this, or below a tenth of the square of the node's largest flow.
const LEAST_PRODUCT: f32 = 1e-6;
/// A column keeps flows above this, as `mcl` does, and at most so many of them.
const LEAST_FLOW: f32 = 1e-4;
const MOST_FLOWS: usize = 1100;
/// It also drops flows that inflation takes below this share of its largest.
const LEAST_SHARE: f32 = 1e-4;

crate::with_defaults! {
    pub struct MclSettings {
        inflation: f64 = 2.0,
    }
}

/// Sparse columns that each sum to 1, with their largest values first.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Columns {
    #[serde(with = "bulk")]
    ends: Vec<u32>,
    #[serde(with = "bulk")]
    rows: Vec<u32>,
    #[serde(with = "bulk")]
    values: Vec<f32>,
}

impl Columns {
    fn span(&self, column: usize) -> Range<usize> {
        let start = column.checked_sub(1).map_or(0, |before| self.ends[before]);
        start as usize..self.ends[column] as usize
    }

    /// Sorts, scales and appends a column.
    fn push(&mut self, entries: &mut [(f32, u32)]) {
        entries.sort_unstable_by_key(|&(value, row)| {
            u64::from(!value.to_bits()) << 32 | u64::from(row)
        });
        let sum: f32 = entries.iter().rev().map(|entry| entry.0).sum();
        self.values
            .extend(entries.iter().map(|entry| entry.0 / sum));
        self.rows.extend(entries.iter().map(|entry| entry.1));
        self.ends.push(self.rows.len() as u32);
    }

    fn append(&mut self, more: Self) {
        let start = self.rows.len() as u32;
        self.ends.extend(more.ends.iter().map(|end| start + end));
        self.rows.extend(more.rows);
        self.values.extend(more.values);
    }
}

/// The flow between the nodes of an undirected graph, part of the way to its limit.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Mcl {
    columns: Columns,
    inflation: f32,
}

impl Mcl {
    pub fn new(graph: &Graph, strengths: &[f64], settings: &MclSettings) -> Result<Self> {
        let inflation = settings.inflation;
        let mut columns = Columns::default();
        for node in 0..graph.nodes() as u32 {
            let arcs = graph.outgoing().arcs(node);
            let weights = arcs.clone().map(|(_, edge)| strengths[edge]);
            let heaviest = weights.fold(f64::MIN_POSITIVE, f64::max);
            let scaled = arcs.map(|(row, edge)| ((strengths[edge] / heaviest) as f32, row));
            columns.push(&mut scaled.chain([(1.0, node)]).collect::<Vec<_>>());
        }
        let inflation = inflation as f32;
        Ok(Self { columns, inflation })
    }

    /// Where a walker from this node ends up, with the probability, likeliest first.
    pub fn flow(&self, node: u32) -> impl Iterator<Item = (u32, f32)> {
        let span = self.columns.span(node as usize);
        let rows = self.columns.rows[span.clone()].iter().copied();
        rows.zip(self.columns.values[span].iter().copied())
    }

    /// One expansion and inflation. False once the flow has converged.
    pub async fn step(&mut self, pool: &Pool) -> Result<bool> {
        let mut next = Columns::default();
        if self.nanoseconds_each() * (self.items() as f64) < 4e6 {
            next = self.run(0..self.items());
        } else {
            pool.for_each(self, |some| next.append(some)).await?;
        }
        let is_even = |node: usize| {
            let values = &next.values[next.span(node)];
            values[0] - values.iter().map(|value| value * value).sum::<f32>() < SETTLED
        };
        let settled = next.rows.len() == self.columns.rows.len() && (0..self.items()).all(is_even);
        self.columns = next;
        Ok(!settled)
    }

    /// Attractors that reach each other are a module. Every other node joins the module that takes
    /// most of its flow and, on a tie, the one with the first attractor.
    pub fn modules(&self) -> (Groups, Vec<u32>) {
        let nodes = self.items() as u32;
        let keeps_flow = |node| self.flow(node).any(|(row, _)| row == node);
        let attracts: Vec<bool> = (0..nodes).map(keeps_flow).collect();
        let mut sets = Sets::singletons(nodes as usize);
        for node in (0..nodes).filter(|&node| attracts[node as usize]) {
            for (row, _) in self.flow(node).filter(|&(row, _)| attracts[row as usize]) {
                sets.join(node, row);
            }
        }
        let mut ties = Vec::new();
        let keys = (0..nodes).map(|node| {
            let flows = self
                .flow(node)
                .map(|(row, share)| (sets.find(row), share))
                .lowest_first(|flow| flow.0.into());
            let sums = flows.chunk_by(|a, b| a.0 == b.0);
            let sums = sums.map(|same| (same[0].0, same.iter().map(|flow| flow.1).sum::<f32>()));
            let most = sums.clone().map(|sum| sum.1).fold(0.0, f32::max);
            let mut best = sums.filter(|sum| sum.1 >= most * (1.0 - TIE));
            let key = best.next().map_or(NONE, |sum| sum.0);
            ties.extend(best.next().map(|_| node));
            key
        });
        (Groups::by_key(keys), ties)
    }
}

impl Sharded for Mcl {
    type Output = Columns;

    fn items(&self) -> usize {
        self.columns.ends.len()
    }

    fn nanoseconds_each(&self) -> f64 {
        let filled = self.columns.rows.len() as f64 / self.items().max(1) as f64;
        100.0 + 4.0 * filled * filled.min(100.0)
    }

    fn run(&self, nodes: Range<usize>) -> Columns {
        let least_share = LEAST_SHARE.powf(1.0 / self.inflation);
        let Columns { rows, values, .. } = &self.columns;
        let mut next = Columns::default();
        let mut sums = vec![0.0_f32; self.items()];
        let mut touched = vec![0; self.items() + 1];
        let mut entries = Vec::new();
        for node in nodes {
            let mut count = 0;
            let own = &values[self.columns.span(node)];
            let least_product = LEAST_PRODUCT.min(0.1 * own[0] * own[0]);
            // Past this size, a hub spreads its flow far more thinly than the node's own loop does.
            let hub = (8 * own.len() as u64 * own.len() as u64).max(MOST_FLOWS as u64);
            for (middle, share) in self.flow(node as u32) {
                let span = self.columns.span(middle as usize);
                let (values, mut least) = (&values[span.clone()], least_product / share);
                if values.len() as u64 > hub {
                    // It passes on no more flows than a column keeps, and tied ones go together.
                    least = least.max(values[MOST_FLOWS].next_up());
                }
                let values = &values[..values.partition_point(|&value| value >= least).max(1)];
                for (&row, value) in rows[span].iter().zip(values) {
                    let sum = &mut sums[row as usize];
                    touched[count] = row;
                    count += usize::from(sum.to_bits() == 0);
                    *sum += share * value + f32::MIN_POSITIVE;
                }
            }
            entries.clear();
            let take = |&row: &u32| (std::mem::take(&mut sums[row as usize]), row);
            entries.extend(touched[..count].iter().map(take));
            let largest = entries.iter().map(|entry| entry.0).fold(0.0, f32::max);
            let least = (largest * least_share).max(LEAST_FLOW.min(0.1 * largest));
            entries.retain(|entry| entry.0 >= least);
            if entries.len() > MOST_FLOWS {
                entries.select_nth_unstable_by_key(MOST_FLOWS, |&(value, row)| {
                    (!value.to_bits(), row)
                });
                entries.truncate(MOST_FLOWS);
            }
            for (value, _) in &mut entries {
                let share = *value / largest;
                *value = if self.inflation == 2.0 {
                    share * share
                } else {
                    share.powf(self.inflation)
                };
            }
            next.push(&mut entries);
        }
        next
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct MclFit {
    pub modules: Groups,
    /// Nodes whose flow goes equally to two modules or more.
    pub ties: Vec<u32>,
    pub rounds: usize,
    pub converged: bool,
}

/// The rough time that [`mcl`] takes on one core.
pub fn mcl_seconds(graph: &Graph) -> f64 {
    let edges = graph.ends().len() as f64;
    // Past this mean degree the columns are full, and more edges add little.
    let degree = (2.0 * edges / graph.nodes() as f64).min(40.0);
    5e-7 * graph.nodes() as f64 * degree * degree
}

pub fn reserve_mcl(graph: &Graph, pool: &Pool) -> Result<()> {
    let widest = graph.nodes().min(MOST_FLOWS) as u64;
    pool.reserve(
        16 * widest * graph.nodes() as u64,
        "MCL",
        "Keep only the more confident edges.",
    )
}

pub async fn mcl(
    graph: &Graph,
    strengths: &[f64],
    settings: &MclSettings,
    pool: &Pool,
) -> Result<MclFit> {
    reserve_mcl(graph, pool)?;
    let mut flow = Mcl::new(graph, strengths, settings)?;
    let (mut rounds, mut converged) = (0, false);
    // The first few rounds, before the columns thin out, take most of the time.
    let done = |rounds: usize| 1.0 - 0.6_f64.powi(rounds as i32);
    while !converged && rounds < ROUNDS {
        let part = pool.part(done(rounds)..done(rounds + 1));
        converged = !flow.step(&part).await?;
        part.checkpoint(1.0).await?;
        rounds += 1;
    }
    let (modules, ties) = flow.modules();
    Ok(MclFit {
        modules,
        ties,
        rounds,
        converged,
    })
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;

    #[test]
    fn flow_stays_spread_over_a_clique_that_is_larger_than_a_column() {
        let size = MOST_FLOWS as u32 + 10;
        let ends = (0..size).array_combinations().collect_vec();
        let strengths = vec![1.0; ends.len()];
        let graph = Graph::new(size as usize, ends, false);
        let flow = Mcl::new(&graph, &strengths, &MclSettings::default()).unwrap();
        let column = flow.run(5..6);
        assert_eq!(column.values.len(), MOST_FLOWS);
        assert!(column.values[0] < 1.01 / MOST_FLOWS as f32);
    }
}
