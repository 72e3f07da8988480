//! Two groupings of the same items, side by side.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// How many items each pair of groups shares.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct CrossTable {
    /// Only the pairs that share any, since both groupings may have thousands of groups.
    pub cells: BTreeMap<(u32, u32), usize>,
}

impl CrossTable {
    /// Takes each item's group in the first grouping and in the second.
    pub fn of(items: impl IntoIterator<Item = (u32, u32)>) -> Self {
        let mut cells = BTreeMap::new();
        for groups in items {
            *cells.entry(groups).or_default() += 1;
        }
        Self { cells }
    }

    /// For each group of the first grouping, its Jaccard index with the likest group of the second.
    pub fn best_matches(&self) -> BTreeMap<u32, f64> {
        let (firsts, seconds) = (self.sizes(|groups| groups.0), self.sizes(|groups| groups.1));
        let mut best = BTreeMap::new();
        for ((first, second), &shared) in &self.cells {
            let jaccard = shared as f64 / (firsts[first] + seconds[second] - shared) as f64;
            let best = best.entry(*first).or_insert(0.0);
            *best = jaccard.max(*best);
        }
        best
    }

    fn sizes(&self, side: fn(&(u32, u32)) -> u32) -> BTreeMap<u32, usize> {
        let mut sizes = BTreeMap::new();
        for (groups, count) in &self.cells {
            *sizes.entry(side(groups)).or_default() += count;
        }
        sizes
    }

    /// Hubert and Arabie's (1985) index: 1 for the same grouping, about 0 for unrelated ones.
    pub fn adjusted_rand_index(&self) -> f64 {
        let pairs = |&items: &usize| items as f64 * (items as f64 - 1.0) / 2.0;
        let pairs_within = |side| self.sizes(side).values().map(pairs).sum::<f64>();
        let (first, second) = (
            pairs_within(|groups| groups.0),
            pairs_within(|groups| groups.1),
        );
        let both: f64 = self.cells.values().map(pairs).sum();
        if both == first && both == second {
            return 1.0;
        }
        let expected = first * second / pairs(&self.cells.values().sum());
        (both - expected) / ((first + second) / 2.0 - expected)
    }
}
