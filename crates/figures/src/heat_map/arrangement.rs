use std::ops::Range;

use heatweave_science::{hierarchy::Tree, partition::sizes};

const FEW_SET_ASIDE: usize = 10;

/// The order of the genes or of the samples, and the structure behind it. A *position* is a position
/// in that order. Items that were set aside come last, in no cluster, or are left
/// out if they would crowd the others.
#[derive(Debug, Default)]
pub struct Arrangement {
    /// The item at each position.
    pub order: Vec<u32>,
    pub(super) tree: Option<Branches>,
    /// The positions of each cluster, for a method without a tree.
    groups: Vec<Range<u32>>,
}

/// A tree with each node's first position and the position of its stem.
#[derive(Debug)]
pub(super) struct Branches {
    pub tree: Tree,
    pub starts: Vec<u32>,
    pub stems: Vec<f32>,
    pub tallest: f64,
}

impl Branches {
    pub fn positions(&self, node: u32) -> Range<u32> {
        self.starts[node as usize]..self.starts[node as usize] + self.tree.size(node)
    }

    /// A height between the last merge that a cut keeps and the first that it undoes.
    pub fn cut_height(&self, clusters: usize) -> Option<f64> {
        let kept = self.tree.leaves().saturating_sub(clusters);
        let below = kept
            .checked_sub(1)
            .and_then(|last| self.tree.merges.get(last))
            .map_or(0.0, |merge| merge.height);
        Some(self.tree.merges.get(kept)?.height.midpoint(below))
    }
}

impl Arrangement {
    pub fn as_given(items: usize) -> Self {
        Self {
            order: (0..items as u32).collect(),
            ..Self::default()
        }
    }

    /// The leaves of a tree over the `kept` items, which ascend.
    pub fn of_tree(tree: Tree, kept: &[u32], items: usize) -> Self {
        let starts = tree.starts();
        let mut stems: Vec<f32> = starts[..tree.leaves()]
            .iter()
            .map(|&position| position as f32 + 0.5)
            .collect();
        for merge in &tree.merges {
            stems.push(stems[merge.left as usize].midpoint(stems[merge.right as usize]));
        }
        let tallest = tree
            .merges
            .iter()
            .map(|merge| merge.height)
            .fold(0.0, f64::max);
        Self {
            order: with_the_rest(tree.order(), kept, items),
            tree: Some(Branches {
                tree,
                starts,
                stems,
                tallest: if tallest > 0.0 { tallest } else { 1.0 },
            }),
            groups: Vec::new(),
        }
    }

    /// Cluster by cluster, given the label of each of the `kept` items, which ascend, and
    /// within each from the strongest member down.
    pub fn of_labels(
        labels: &[u32],
        kept: &[u32],
        items: usize,
        strength: impl Fn(usize) -> f32,
    ) -> Self {
        let mut order: Vec<u32> = (0..labels.len() as u32).collect();
        order.sort_by(|&a, &b| {
            let (a, b) = (a as usize, b as usize);
            labels[a]
                .cmp(&labels[b])
                .then_with(|| strength(b).total_cmp(&strength(a)))
        });
        let clusters = labels.iter().max().map_or(0, |&last| last as usize + 1);
        let groups = sizes(labels, clusters).into_iter().scan(0, |end, size| {
            *end += size as u32;
            Some(*end - size as u32..*end)
        });
        Self {
            order: with_the_rest(order, kept, items),
            tree: None,
            groups: groups.collect(),
        }
    }

    pub fn has_tree(&self) -> bool {
        self.tree
            .as_ref()
            .is_some_and(|branches| branches.tree.leaves() > 1)
    }

    /// The positions of each cluster, with a tree cut into so many; none if there would be only one.
    pub fn groups(&self, clusters: usize) -> Vec<Range<u32>> {
        match &self.tree {
            Some(branches) if clusters > 1 && self.has_tree() => branches
                .tree
                .branches(clusters)
                .into_iter()
                .map(|node| branches.positions(node))
                .collect(),
            _ => self.groups.clone(),
        }
    }

    pub fn clusters_at(&self, height: f64) -> usize {
        self.tree
            .as_ref()
            .map_or(1, |branches| branches.tree.clusters_at(height))
    }

    /// The positions of the largest branch over a position that is no higher than a height.
    pub fn branch_at(&self, position: u32, height: f64) -> Range<u32> {
        let Some(branches) = self
            .tree
            .as_ref()
            .filter(|branches| (position as usize) < branches.tree.leaves())
        else {
            return position..position + 1;
        };
        // A click aimed at a crossbar lands on either side of it.
        let height = height + 0.02 * branches.tallest;
        let mut node = branches.tree.root();
        while let Some(merge) = branches
            .tree
            .merge(node)
            .filter(|merge| merge.height > height)
        {
            node = if branches.positions(merge.left).contains(&position) {
                merge.left
            } else {
                merge.right
            };
        }
        branches.positions(node)
    }

    pub fn items(&self, positions: Range<u32>) -> &[u32] {
        &self.order[positions.start as usize..positions.end as usize]
    }

    /// The runs of positions that hold these items.
    pub fn positions_of(&self, items: &[u32]) -> Vec<Range<u32>> {
        let mut is_wanted = vec![
            false;
            self.order
                .iter()
                .chain(items)
                .max()
                .map_or(0, |&last| last as usize + 1)
        ];
        items
            .iter()
            .for_each(|&item| is_wanted[item as usize] = true);
        let mut runs: Vec<Range<u32>> = Vec::new();
        for (position, _) in (0..)
            .zip(&self.order)
            .filter(|(_, item)| is_wanted[**item as usize])
        {
            match runs.last_mut() {
                Some(run) if run.end == position => run.end += 1,
                _ => runs.push(position..position + 1),
            }
        }
        runs
    }
}

fn with_the_rest(order: Vec<u32>, kept: &[u32], items: usize) -> Vec<u32> {
    let are_few = items - kept.len() <= FEW_SET_ASIDE.max(items / 20);
    let mut is_kept = vec![false; items];
    kept.iter().for_each(|&item| is_kept[item as usize] = true);
    let set_aside = (0..items as u32).filter(|&item| are_few && !is_kept[item as usize]);
    order
        .into_iter()
        .map(|at| kept[at as usize])
        .chain(set_aside)
        .collect()
}
