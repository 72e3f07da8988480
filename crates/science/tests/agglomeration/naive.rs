//! The textbook algorithm, as a check that allows any choice among tied pairs.

use heatweave_science::{
    Matrix,
    distance::{Metric, embed},
    hierarchy::{Linkage, Tree},
};
use itertools::{Itertools, iproduct};
use ndarray::Array2;

/// Replays a tree, asserting that each merge joins a closest pair at that pair's distance.
pub fn verify(tree: &Tree, rows: &Matrix, metric: Metric, linkage: Linkage) {
    let (items, length) = rows.dim();
    assert_eq!(tree.leaves(), items);
    let row = |at: usize| rows.row(at).to_vec();
    let is_flat = |at| {
        !embed(&row(at), metric)
            .iter()
            .any(|value| value.abs() > 0.0)
    };
    let is_squared = matches!(linkage, Linkage::Ward | Linkage::Centroid);

    let mut between = Array2::zeros((2 * items, 2 * items));
    let leaf_pairs = || iproduct!(0..items, 0..items).filter(|(a, b)| a != b);
    leaf_pairs().for_each(|(a, b)| between[(a, b)] = metric.between(&row(a), &row(b)));
    let largest = between.fold(0.0, |largest, &value| f64::max(largest, value));
    for (a, b) in leaf_pairs() {
        let distance = if between[(a, b)].is_nan() {
            largest
        } else {
            between[(a, b)]
        };
        let flat = f64::from(is_flat(a)) + f64::from(is_flat(b));
        between[(a, b)] = match (is_squared, metric.is_correlation()) {
            (true, true) => length as f64 * f64::max(2.0 * distance - flat, 0.0),
            (true, false) => distance * distance,
            (false, _) => distance,
        };
    }

    let mut live: Vec<usize> = (0..items).collect();
    for (node, merge) in (items..).zip(&tree.merges) {
        let (left, right) = (merge.left as usize, merge.right as usize);
        let pairs = live.iter().array_combinations();
        let least = pairs
            .map(|[&a, &b]| between[(a, b)])
            .fold(f64::INFINITY, f64::min);
        let joined = between[(left, right)];
        let reported = if is_squared {
            merge.height.powi(2)
        } else {
            merge.height
        };
        for value in [joined, reported] {
            assert!(
                (value - least).abs() <= 1e-4 * least.max(1.0),
                "{metric:?} {linkage:?} {:?}: node {node} joins at {value}, not {least}",
                rows.dim()
            );
        }
        live.retain(|&other| other != left && other != right);
        for &other in &live {
            let [a, b, c] = [left, right, other].map(|node| f64::from(tree.size(node as u32)));
            let (x, y) = (between[(left, other)], between[(right, other)]);
            let distance = match linkage {
                Linkage::Divisive => unreachable!(),
                Linkage::Single => x.min(y),
                Linkage::Complete => x.max(y),
                Linkage::Average => (a * x + b * y) / (a + b),
                Linkage::Centroid => (a * x + b * y) / (a + b) - a * b * joined / (a + b).powi(2),
                Linkage::Ward => ((a + c) * x + (b + c) * y - c * joined) / (a + b + c),
            };
            between[(node, other)] = distance;
            between[(other, node)] = distance;
        }
        live.push(node);
    }
}
