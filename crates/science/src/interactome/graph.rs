//! A graph as a list of edges, with adjacency lists built when first needed.

use std::{ops::Range, sync::OnceLock};

use serde::{Deserialize, Serialize};

use crate::{Ordered, bulk, hierarchy::Sets};

/// Stands for "no node" and "no edge" in arrays of indices.
pub const NONE: u32 = u32::MAX;

/// Nodes are numbered from 0. No edge is a self-loop, and none repeats.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Graph {
    nodes: usize,
    directed: bool,
    #[serde(with = "bulk")]
    ends: Vec<[u32; 2]>,
    #[serde(skip)]
    outgoing: OnceLock<Adjacency>,
}

/// Each node's arcs, side by side in memory. An undirected edge is two arcs.
#[derive(Clone, Debug)]
pub struct Adjacency {
    starts: Vec<u32>,
    /// The node that each arc leads to.
    pub heads: Vec<u32>,
    /// The edge that each arc belongs to.
    pub edges: Vec<u32>,
}

impl Adjacency {
    /// From arcs given as tail, head and edge. Each node's arcs keep the order given.
    pub fn new(nodes: usize, arcs: impl Iterator<Item = [u32; 3]> + Clone) -> Self {
        let mut starts = vec![0; nodes + 2];
        arcs.clone()
            .for_each(|[tail, ..]| starts[tail as usize + 2] += 1);
        for node in 2..starts.len() {
            starts[node] += starts[node - 1];
        }
        let count = starts.pop().unwrap_or(0) as usize;
        let (mut heads, mut edges) = (vec![0; count], vec![0; count]);
        arcs.for_each(|[tail, head, edge]| {
            let slot = &mut starts[tail as usize + 1];
            (heads[*slot as usize], edges[*slot as usize]) = (head, edge);
            *slot += 1;
        });
        Self {
            starts,
            heads,
            edges,
        }
    }

    /// Both directions of every edge, numbered in the order given.
    pub fn both_ways(nodes: usize, ends: impl Iterator<Item = [u32; 2]> + Clone) -> Self {
        let arcs = ends.zip(0..);
        Self::new(
            nodes,
            arcs.flat_map(|([a, b], edge)| [[a, b, edge], [b, a, edge]]),
        )
    }

    /// The positions of a node's arcs.
    #[inline]
    pub fn span(&self, node: u32) -> Range<usize> {
        self.starts[node as usize] as usize..self.starts[node as usize + 1] as usize
    }

    #[inline]
    pub fn degree(&self, node: u32) -> usize {
        self.span(node).len()
    }

    #[inline]
    pub fn neighbours(&self, node: u32) -> &[u32] {
        &self.heads[self.span(node)]
    }

    /// Each neighbour with the edge that leads to it.
    #[inline]
    pub fn arcs(&self, node: u32) -> impl Iterator<Item = (u32, usize)> + Clone {
        let span = self.span(node);
        let edges = self.edges[span.clone()].iter();
        let heads = self.heads[span].iter();
        heads.zip(edges).map(|(&head, &edge)| (head, edge as usize))
    }
}

impl Graph {
    pub fn new(nodes: usize, ends: Vec<[u32; 2]>, directed: bool) -> Self {
        Self {
            nodes,
            directed,
            ends,
            outgoing: OnceLock::new(),
        }
    }

    pub fn nodes(&self) -> usize {
        self.nodes
    }

    pub fn ends(&self) -> &[[u32; 2]] {
        &self.ends
    }

    pub fn is_directed(&self) -> bool {
        self.directed
    }

    /// The arcs that leave each node.
    pub fn outgoing(&self) -> &Adjacency {
        self.outgoing.get_or_init(|| {
            let ends = self.ends.iter().copied();
            if self.directed {
                Adjacency::new(self.nodes, ends.zip(0..).map(|([a, b], edge)| [a, b, edge]))
            } else {
                Adjacency::both_ways(self.nodes, ends)
            }
        })
    }

    /// The same graph with every arrow turned round.
    pub fn reversed(&self) -> Self {
        let ends = self.ends.iter().map(|&[a, b]| [b, a]).collect();
        Self::new(self.nodes, ends, self.directed)
    }

    /// The end of an edge that is not `node`.
    #[inline]
    pub fn across(&self, edge: u32, node: u32) -> u32 {
        let [a, b] = self.ends[edge as usize];
        a ^ b ^ node
    }

    /// 0 if a node is an edge's first end, 1 if it is the second.
    #[inline]
    pub fn side(&self, edge: usize, node: u32) -> usize {
        usize::from(self.ends[edge][1] == node)
    }

    /// The edges at each node, whatever their direction.
    pub fn degrees(&self) -> Vec<u32> {
        let mut degrees = vec![0; self.nodes];
        for &node in self.ends.as_flattened() {
            degrees[node as usize] += 1;
        }
        degrees
    }

    /// The connected components, whatever the edges' direction.
    pub fn components(&self) -> Groups {
        let mut sets = Sets::singletons(self.nodes);
        for &[a, b] in &self.ends {
            sets.join(a, b);
        }
        Groups::by_key((0..self.nodes as u32).map(|node| sets.find(node)))
    }

    /// The graph on these nodes, numbered in this order, and the original number of each edge.
    pub fn induced(&self, nodes: &[u32]) -> (Self, Vec<u32>) {
        self.restricted(nodes, 0..self.ends.len() as u32)
    }

    /// As [`induced`](Self::induced), keeping only some of the edges.
    pub fn restricted(&self, nodes: &[u32], edges: impl Iterator<Item = u32>) -> (Self, Vec<u32>) {
        let mut places = vec![NONE; self.nodes];
        for (&node, place) in nodes.iter().zip(0..) {
            places[node as usize] = place;
        }
        let renumber = |edge: u32| self.ends[edge as usize].map(|node| places[node as usize]);
        let renumbered = edges.map(|edge| (renumber(edge), edge));
        let (ends, edges) = renumbered.filter(|(ends, _)| !ends.contains(&NONE)).unzip();
        (Self::new(nodes.len(), ends, self.directed), edges)
    }
}

/// A partition of the nodes: the largest group first, ties by their first member.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Groups {
    /// Each node's group.
    pub labels: Vec<u32>,
    /// Each group's nodes, ascending.
    pub members: Vec<Vec<u32>>,
}

impl Groups {
    /// Groups the nodes that share a key. Keys are below the number of nodes.
    pub fn by_key(keys: impl ExactSizeIterator<Item = u32>) -> Self {
        let mut labels = vec![0; keys.len()];
        let mut members: Vec<Vec<u32>> = vec![Vec::new(); keys.len()];
        for (key, node) in keys.zip(0..) {
            members[key as usize].push(node);
        }
        members.retain(|group| !group.is_empty());
        let members = members.ordered_by(|a, b| b.len().cmp(&a.len()).then(a[0].cmp(&b[0])));
        for (group, label) in members.iter().zip(0..) {
            for &node in group {
                labels[node as usize] = label;
            }
        }
        Self { labels, members }
    }
}

/// The values at these positions.
pub fn pick<T: Clone>(values: &[T], positions: &[u32]) -> Vec<T> {
    let picked = positions.iter().map(|&at| values[at as usize].clone());
    picked.collect()
}
