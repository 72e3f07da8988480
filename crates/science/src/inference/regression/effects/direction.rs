//! From each target's weights to one ranking of directed edges.
//!
//! Regression finds that a target predicts its regulator too. The two directions of a pair
//! therefore share their score, and the larger part goes to the one with the better fit and the
//! source that explains more genes: real regulators tend to have many targets.

use super::{Weight, Weights};
use crate::inference::{Edge, Sign};

/// How far a target's weights are scaled towards a common total.
const LEVELLING: f32 = 0.4;
/// The power of a source's reach that lifts its edges when any gene may be a regulator. It fades
/// as the list narrows, since a listed gene has no need to prove that it regulates.
const REACH: f32 = 0.4;
/// In a crowded table, the power of a pair's context, and the effect that it counts for by itself.
const CONTEXT: f32 = 3.0;
const CONTEXT_ALONE: f32 = 0.05;

/// The best edges, each with how often it recurred.
pub fn orient(
    weights: &[Weights],
    regulators: usize,
    crowding: f32,
    most: usize,
) -> Vec<(Edge, f32)> {
    let power = REACH * (regulators as f32 / weights.len() as f32).powi(2);
    let reaches = |size: &dyn Fn(usize, &Weight) -> f32| {
        let mut reaches = vec![0.0; regulators];
        for (target, into) in weights.iter().enumerate() {
            into.iter()
                .for_each(|weight| reaches[weight.source as usize] += size(target, weight).powi(2));
        }
        reaches
    };
    let lifts: Vec<f32> = reaches(&|_, weight| weight.size)
        .iter()
        .map(|reach: &f32| reach.powf(power / 2.0))
        .collect();
    let level = |into: &Weights| {
        into.iter()
            .map(|weight| weight.size.abs())
            .sum::<f32>()
            .powf(LEVELLING)
    };
    let levels: Vec<f32> = weights.iter().map(level).collect();
    let size = |target: usize, weight: &Weight| {
        weight.size.abs() * lifts[weight.source as usize] / levels[target]
    };
    let reaches = reaches(&size);
    let claim = |target: u32, weight: &Weight| {
        f64::from(size(target as usize, weight)) * f64::from(reaches[weight.source as usize])
    };
    let mut edges = Vec::new();
    for (target, into) in (0..).zip(weights) {
        for weight in into {
            let reverse = &weights[weight.source as usize];
            let back = reverse
                .binary_search_by_key(&target, |weight| weight.source)
                .map_or(0.0, |at| claim(weight.source, &reverse[at]));
            let forward = claim(target, weight);
            let share = if back > 0.0 {
                forward / (forward + back)
            } else {
                1.0
            };
            let effect =
                size(target as usize, weight) * share as f32 + CONTEXT_ALONE * crowding * crowding;
            let edge = Edge {
                source: weight.source,
                target,
                score: effect * (1.0 + weight.context / 2.0).powf(CONTEXT * crowding),
                sign: Sign::of(weight.size),
            };
            edges.push((edge, weight.recurrence));
        }
    }
    let best_first = |a: &(Edge, f32), b: &(Edge, f32)| a.0.best_first(&b.0);
    if edges.len() > most {
        edges.select_nth_unstable_by(most, best_first);
        edges.truncate(most);
    }
    edges.sort_unstable_by(best_first);
    edges
}
