//! The min-fill order in which to sum variables out, which sets the cost of exact inference.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::FactorGraph;

/// The clique of each variable in the order of elimination: its remaining neighbours, then itself.
/// Fails with the first clique that would have more than `most_cells` cells.
pub fn cliques(graph: &FactorGraph, most_cells: usize) -> Result<Vec<Vec<usize>>, Vec<usize>> {
    let mut neighbours = vec![BTreeSet::new(); graph.variables.len()];
    for factor in &graph.factors {
        if super::factor_graph::cells(graph.sizes(&factor.scope)) > most_cells {
            return Err(factor.scope.clone());
        }
        for [&a, &b] in factor.scope.iter().array_combinations() {
            neighbours[a].insert(b);
            neighbours[b].insert(a);
        }
    }
    // The fill of a clique that is too large is never counted, which keeps hubs cheap.
    let cost = |variable: usize, neighbours: &[BTreeSet<usize>]| {
        let around = &neighbours[variable];
        let cells = around
            .iter()
            .chain([&variable])
            .try_fold(1_usize, |cells, &other| {
                let cells = cells.saturating_mul(graph.variables[other].states.len());
                (cells <= most_cells).then_some(cells)
            });
        let unlinked = |[a, b]: &[&usize; 2]| !neighbours[**a].contains(*b);
        match cells {
            Some(cells) => (
                around.iter().array_combinations().filter(unlinked).count(),
                cells,
                variable,
            ),
            None => (usize::MAX, around.len(), variable),
        }
    };
    let mut costs: Vec<_> = (0..neighbours.len())
        .map(|at| cost(at, &neighbours))
        .collect();
    let mut queue: BTreeSet<_> = costs.iter().copied().collect();
    let mut cliques = Vec::new();
    while let Some((fill, _, variable)) = queue.pop_first() {
        let around = std::mem::take(&mut neighbours[variable]);
        let clique: Vec<usize> = around.iter().copied().chain([variable]).collect();
        if fill == usize::MAX {
            return Err(clique);
        }
        for &other in &around {
            neighbours[other].remove(&variable);
        }
        let mut changed = around.clone();
        for [&a, &b] in around.iter().array_combinations() {
            if neighbours[a].insert(b) {
                neighbours[b].insert(a);
                changed.extend(neighbours[a].intersection(&neighbours[b]));
            }
        }
        for other in changed {
            queue.remove(&costs[other]);
            costs[other] = cost(other, &neighbours);
            queue.insert(costs[other]);
        }
        cliques.push(clique);
    }
    Ok(cliques)
}
