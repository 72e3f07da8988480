//! Shortest paths by Dijkstra's method, O(m log n), and counts of walks.

use std::{cmp::Reverse, collections::BinaryHeap};

use super::{Graph, NONE};

/// Hands back items from the lowest key up, ties by item. Keys are never negative.
#[derive(Clone, Debug, Default)]
pub struct Queue(BinaryHeap<Reverse<(u64, u32)>>);

impl Queue {
    #[inline]
    pub fn push(&mut self, key: f64, item: u32) {
        // The bits of floats from zero up are in the order of their values.
        self.0.push(Reverse((key.abs().to_bits(), item)));
    }

    #[inline]
    pub fn pop(&mut self) -> Option<(f64, u32)> {
        let Reverse((bits, item)) = self.0.pop()?;
        Some((f64::from_bits(bits), item))
    }

    pub fn lowest(&self) -> Option<f64> {
        self.0
            .peek()
            .map(|Reverse((bits, _))| f64::from_bits(*bits))
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }
}

/// A search in progress. It can be restarted at the cost of the nodes that it reached.
#[derive(Clone, Debug)]
pub struct Dijkstra {
    /// The shortest distance found so far; infinite where the search has not been.
    pub distances: Vec<f64>,
    /// The edge by which each node was last reached; [`NONE`] at a source.
    pub via: Vec<u32>,
    reached: Vec<u32>,
    queue: Queue,
}

impl Dijkstra {
    pub fn new(nodes: usize) -> Self {
        Self {
            distances: vec![f64::INFINITY; nodes],
            via: vec![NONE; nodes],
            reached: Vec::new(),
            queue: Queue::default(),
        }
    }

    /// The finished search from one node.
    pub fn finished(graph: &Graph, lengths: &[f64], source: u32) -> Self {
        let mut search = Self::new(graph.nodes());
        search.offer(source, 0.0, NONE);
        while search.step(graph, lengths).is_some() {}
        search
    }

    pub fn reset(&mut self) {
        for node in self.reached.drain(..) {
            self.distances[node as usize] = f64::INFINITY;
        }
        self.queue.clear();
    }

    /// Proposes a way to a node, which is taken if it is the shortest yet.
    #[inline]
    pub fn offer(&mut self, node: u32, distance: f64, via: u32) {
        let known = &mut self.distances[node as usize];
        if distance < *known {
            if known.is_infinite() {
                self.reached.push(node);
            }
            (*known, self.via[node as usize]) = (distance, via);
            self.queue.push(distance, node);
        }
    }

    /// Settles the nearest node that is waiting, and gives its distance.
    #[inline]
    pub fn settle(&mut self) -> Option<(u32, f64)> {
        loop {
            let (distance, node) = self.queue.pop()?;
            if distance == self.distances[node as usize] {
                return Some((node, distance));
            }
        }
    }

    /// Settles the nearest node and offers its neighbours a way through it.
    #[inline]
    pub fn step(&mut self, graph: &Graph, lengths: &[f64]) -> Option<u32> {
        let (node, distance) = self.settle()?;
        for (neighbour, edge) in graph.outgoing().arcs(node) {
            self.offer(neighbour, distance + lengths[edge], edge as u32);
        }
        Some(node)
    }

    /// The way from a node back to its source: each node with the edge that reached it.
    pub fn trail(&self, graph: &Graph, node: u32) -> impl Iterator<Item = (u32, u32)> {
        let visit = |node: u32| (node, self.via[node as usize]);
        let first = self.distances[node as usize]
            .is_finite()
            .then(|| visit(node));
        std::iter::successors(first, move |&(node, edge)| {
            (edge != NONE).then(|| visit(graph.across(edge, node)))
        })
    }

    pub fn path_to(&self, graph: &Graph, target: u32) -> Option<Path> {
        let (mut nodes, mut edges): (Vec<u32>, Vec<u32>) = self.trail(graph, target).unzip();
        edges.pop()?;
        nodes.reverse();
        edges.reverse();
        Some(Path {
            nodes,
            edges,
            length: self.distances[target as usize],
        })
    }
}

#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Path {
    pub nodes: Vec<u32>,
    pub edges: Vec<u32>,
    pub length: f64,
}

pub fn shortest_path(graph: &Graph, lengths: &[f64], source: u32, target: u32) -> Option<Path> {
    let mut search = Dijkstra::new(graph.nodes());
    search.offer(source, 0.0, NONE);
    while search.step(graph, lengths)? != target {}
    search.path_to(graph, target)
}

/// Visits the nodes within `limit` steps of a source, a ring at a time. `seen` is all false
/// before and after.
pub fn rings(
    graph: &Graph,
    source: u32,
    limit: usize,
    seen: &mut [bool],
    mut visit: impl FnMut(usize, &[u32]),
) {
    let adjacency = graph.outgoing();
    let (mut found, mut start) = (vec![source], 0);
    seen[source as usize] = true;
    for steps in 1..=limit {
        let end = found.len();
        for at in start..end {
            for &neighbour in adjacency.neighbours(found[at]) {
                if !std::mem::replace(&mut seen[neighbour as usize], true) {
                    found.push(neighbour);
                }
            }
        }
        if found.len() == end {
            break;
        }
        visit(steps, &found[end..]);
        start = end;
    }
    for node in found {
        seen[node as usize] = false;
    }
}

/// One row of a power of the adjacency matrix: the walks of so many steps from a source to each
/// node, a walk counting as the product of its weights.
pub fn walks(graph: &Graph, weights: &[f64], source: u32, steps: usize) -> Vec<f64> {
    let mut counts = vec![0.0; graph.nodes()];
    counts[source as usize] = 1.0;
    for _ in 0..steps {
        let mut next = vec![0.0; graph.nodes()];
        for (&count, node) in counts.iter().zip(0..).filter(|(count, _)| **count != 0.0) {
            for (neighbour, edge) in graph.outgoing().arcs(node) {
                next[neighbour as usize] += count * weights[edge];
            }
        }
        counts = next;
    }
    counts
}
