//! A binary tree over items, and its cuts. Nothing here recurses, so any depth is safe.

use serde::{Deserialize, Serialize};

use crate::Ordered;

/// One row of SciPy's linkage matrix. Nodes below the number of leaves are leaves; merge i makes
/// node `leaves + i`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Merge {
    pub left: u32,
    pub right: u32,
    pub height: f64,
    pub size: u32,
}

/// A tree with at least one leaf. Children come before their parents.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tree {
    pub merges: Vec<Merge>,
}

/// The joining of the cluster that holds leaf `a` with the one that holds leaf `b`.
#[derive(Clone, Copy, Debug)]
pub struct Link {
    pub a: u32,
    pub b: u32,
    pub height: f64,
}

/// Disjoint sets, each named by one of its members.
pub struct Sets(Vec<u32>);

impl Sets {
    pub fn singletons(items: usize) -> Self {
        Self((0..items as u32).collect())
    }

    pub fn find(&mut self, mut item: u32) -> u32 {
        while self.0[item as usize] != item {
            let grandparent = self.0[self.0[item as usize] as usize];
            self.0[item as usize] = grandparent;
            item = grandparent;
        }
        item
    }

    /// Joins two items' sets under the lower name; false if they were one already.
    pub fn join(&mut self, a: u32, b: u32) -> bool {
        let (a, b) = (self.find(a), self.find(b));
        self.0[a.max(b) as usize] = a.min(b);
        a != b
    }
}

impl Tree {
    /// Numbers the links of a spanning tree as SciPy does, in the order given.
    pub fn from_links(links: &[Link]) -> Self {
        let leaves = links.len() + 1;
        let mut sets = Sets::singletons(leaves);
        let mut node_and_size: Vec<_> = (0..leaves as u32).map(|leaf| (leaf, 1)).collect();
        let merges = links.iter().zip(leaves as u32..).map(|(link, node)| {
            let [a, b] = [link.a, link.b].map(|leaf| node_and_size[sets.find(leaf) as usize]);
            sets.join(link.a, link.b);
            node_and_size[sets.find(link.a) as usize] = (node, a.1 + b.1);
            Merge {
                left: a.0.min(b.0),
                right: a.0.max(b.0),
                height: link.height,
                size: a.1 + b.1,
            }
        });
        Self {
            merges: merges.collect(),
        }
    }

    /// As [`Self::from_links`], from the lowest link up. Tied links keep their order.
    pub fn from_unsorted_links(links: Vec<Link>) -> Self {
        Self::from_links(&links.lowest_first(|link| link.height))
    }

    pub fn leaves(&self) -> usize {
        self.merges.len() + 1
    }

    pub fn root(&self) -> u32 {
        2 * self.merges.len() as u32
    }

    /// The merge that made a node; none for a leaf.
    pub fn merge(&self, node: u32) -> Option<&Merge> {
        self.merges.get((node as usize).checked_sub(self.leaves())?)
    }

    pub fn size(&self, node: u32) -> u32 {
        self.merge(node).map_or(1, |merge| merge.size)
    }

    /// For each node, the place of its first leaf when left children are drawn first.
    pub fn starts(&self) -> Vec<u32> {
        let mut starts = vec![0; self.root() as usize + 1];
        for (index, merge) in self.merges.iter().enumerate().rev() {
            let start = starts[self.leaves() + index];
            starts[merge.left as usize] = start;
            starts[merge.right as usize] = start + self.size(merge.left);
        }
        starts
    }

    /// The leaves from first to last.
    pub fn order(&self) -> Vec<u32> {
        let mut order = vec![0; self.leaves()];
        for (leaf, start) in (0..self.leaves() as u32).zip(self.starts()) {
            order[start as usize] = leaf;
        }
        order
    }

    /// The root node of each cluster left by undoing the last `clusters − 1` merges, first to last.
    pub fn branches(&self, clusters: usize) -> Vec<u32> {
        let first_undone = self.root() + 2 - clusters.clamp(1, self.leaves()) as u32;
        let (mut branches, mut pending) = (Vec::new(), vec![self.root()]);
        while let Some(node) = pending.pop() {
            match self.merge(node) {
                Some(merge) if node >= first_undone => pending.extend([merge.right, merge.left]),
                _ => branches.push(node),
            }
        }
        branches
    }

    /// Each leaf's cluster in that cut, numbered from 0 in the order of the leaves.
    pub fn cut(&self, clusters: usize) -> Vec<u32> {
        let mut labels = vec![0; self.leaves()];
        let mut order = self.order().into_iter();
        for (branch, label) in self.branches(clusters).into_iter().zip(0..) {
            for leaf in order.by_ref().take(self.size(branch) as usize) {
                labels[leaf as usize] = label;
            }
        }
        labels
    }

    /// How many clusters are left when the first merge above a height, and all later ones, are undone.
    pub fn clusters_at(&self, height: f64) -> usize {
        self.leaves()
            - self
                .merges
                .iter()
                .take_while(|merge| merge.height <= height)
                .count()
    }
}
