//! Greedy k-means++ (Arthur and Vassilvitskii 2007): O(nKp).
//!
//! With fewer clusters than the data has groups, k-means++ decides by chance which groups share a
//! centre, and Lloyd's rounds cannot undo that. [`first_centres`] therefore picks too many and lets
//! Ward's rule decide.

use itertools::Itertools;
use ndarray::{Array2, Axis, aview1};
use rand::RngExt;

use super::{Lloyd, Points, points::row_of, sizes};
use crate::{
    kernel::{SquaredDifference, pair},
    random::Random,
};

/// Candidates for each centre: one tile of the kernel.
const TRIALS: usize = 4;
const MOST_SPARE_CENTRES: usize = 32;
const SAMPLE_PER_CENTRE: usize = 40;

/// Spreads up to twice the centres wanted, moves each to the mean of its rows, and merges the
/// pairs that add least to the sum of squares.
pub fn first_centres(points: &Points, clusters: usize, random: &mut Random) -> Array2<f32> {
    let spare = (clusters - 1)
        .min(MOST_SPARE_CENTRES)
        .min(points.rows() - clusters);
    let sample = sample(
        points,
        SAMPLE_PER_CENTRE * (clusters + spare).max(16),
        random,
    );
    let mut run = Lloyd::new(points, k_means_plus_plus(&sample, clusters + spare, random));
    run.step();
    let mut centres = run.centres().clone();
    let mut weights: Vec<f32> = sizes(run.labels(), clusters + spare)
        .iter()
        .map(|&size| size as f32)
        .collect();
    let rise = |centres: &Array2<f32>, weights: &[f32], a: usize, b: usize| {
        pair::<SquaredDifference>(row_of(centres, a), row_of(centres, b))
            / (1.0 / weights[a] + 1.0 / weights[b])
    };
    let mut left: Vec<usize> = (0..clusters + spare).collect();
    let mut rises = Array2::from_shape_fn((left.len(), left.len()), |(a, b)| {
        rise(&centres, &weights, a, b)
    });
    for _ in 0..spare {
        let pairs = left.iter().copied().array_combinations();
        let [kept, gone] = pairs
            .min_by(|&a, &b| rises[a].total_cmp(&rises[b]))
            .expect("a spare centre");
        weights[kept] += weights[gone];
        let towards = &centres.row(gone) - &centres.row(kept);
        centres
            .row_mut(kept)
            .scaled_add(weights[gone] / weights[kept], &towards);
        left.retain(|&centre| centre != gone);
        for &other in &left {
            rises[(kept.min(other), kept.max(other))] = rise(&centres, &weights, kept, other);
        }
    }
    centres.select(Axis(0), &left)
}

/// Picks rows as first centres. Candidates are drawn in proportion to their squared distance from
/// the centres so far, and the one that lowers the sum of squares most is kept.
pub fn k_means_plus_plus(points: &Points, clusters: usize, random: &mut Random) -> Array2<f32> {
    let mut chosen = vec![random.random_range(0..points.rows() as u32) as usize];
    let first = points.squared_distances(points.as_centres(&chosen).view());
    let mut nearest = row_of(&first, 0).to_vec();
    while chosen.len() < clusters {
        let candidates = draw(&nearest, TRIALS, random);
        let distances = points.squared_distances(points.as_centres(&candidates).view());
        let lowered = |trial| row_of(&distances, trial).iter().zip(&nearest).map(lower);
        let sums = (0..TRIALS).map(|trial| (lowered(trial).map(f64::from).sum::<f64>(), trial));
        let (_, best) = sums
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .expect("some trials");
        nearest = lowered(best).collect();
        chosen.push(candidates[best]);
    }
    points.as_centres(&chosen)
}

/// Enough rows to seed from. Half are drawn by their squared distance from the mean, so that a
/// small, remote group is not overlooked.
fn sample(points: &Points, size: usize, random: &mut Random) -> Points {
    if points.rows() <= 2 * size {
        return points.clone();
    }
    let remoteness = points.squared_distances(aview1(points.column_means()).insert_axis(Axis(0)));
    let mut rows = draw(row_of(&remoteness, 0), size / 2, random);
    rows.resize_with(size, || {
        random.random_range(0..points.rows() as u32) as usize
    });
    points.select(&rows)
}

/// Draws positions, with replacement, in proportion to their weights.
fn draw(weights: &[f32], count: usize, random: &mut Random) -> Vec<usize> {
    let mut total = 0.0;
    let running = weights.iter().map(|&weight| {
        total += f64::from(weight);
        total
    });
    let running: Vec<f64> = running.collect();
    let one = |_| {
        let target = random.random::<f64>() * total;
        running
            .partition_point(|&sum| sum <= target)
            .min(weights.len() - 1)
    };
    (0..count).map(one).collect()
}

#[inline]
fn lower((&a, &b): (&f32, &f32)) -> f32 {
    if a < b { a } else { b }
}
