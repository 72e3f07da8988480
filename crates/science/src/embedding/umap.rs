//! UMAP (McInnes, Healy and Melville 2018), in O(nk) time for each epoch.
//!
//! The graph, the forces and their sampling are the paper's. It departs in starting from the
//! principal components, and in moving each point once an epoch, by all of its sampled forces together.

use std::ops::Range;

use bytemuck::cast;
use rand::{Rng, RngExt};
use serde::{Deserialize, Serialize};
use wide::{f32x4, i32x4};

use super::Neighbours;
use crate::{
    Ordered, Pool, Result, bulk,
    interactome::Adjacency,
    random::{shuffled, stream},
    summary::Moments,
};

/// Repelling points drawn for each edge that attracts.
const NEGATIVE_SAMPLES: u32 = 5;
const LARGEST_FORCE: f32 = 4.0;
/// A weight of 1, in the fixed point by which edges are scheduled.
const CERTAIN: u32 = 1 << 16;

crate::with_defaults! {
    pub struct UmapSettings {
        min_distance: f64 = 0.3,
        epochs: Option<usize>,
        seed: u64 = 1,
    }
}

impl UmapSettings {
    pub fn epochs_for(&self, points: usize) -> usize {
        self.epochs
            .unwrap_or(if points <= 10_000 { 500 } else { 200 })
    }
}

/// How strongly a point holds each of its neighbours: 1 for the nearest, and log₂ k in all.
fn memberships(distances: &[f32]) -> Vec<f64> {
    let nearest = distances
        .iter()
        .copied()
        .find(|&distance| distance > 0.0)
        .unwrap_or(0.0);
    let with = |width: f64| {
        distances
            .iter()
            .map(move |distance| (-f64::from((distance - nearest).max(0.0)) / width).exp())
    };
    let size = (distances.len() + 1) as f64;
    let mean = distances.iter().copied().map(f64::from).sum::<f64>() / size;
    let mut widths = [
        1e-3 * mean + f64::MIN_POSITIVE,
        1e3 * mean + f64::MIN_POSITIVE,
    ];
    for _ in 0..18 {
        let middle = widths[0].sqrt() * widths[1].sqrt();
        widths[usize::from(with(middle).sum::<f64>() > size.log2())] = middle;
    }
    with(widths[0]).collect()
}

/// Each pair of which one is the other's neighbour, with the chance that either holds the other.
pub fn fuzzy_union(neighbours: &Neighbours) -> Vec<([u32; 2], f64)> {
    let each = neighbours.each;
    let held = Vec::from_iter(neighbours.distances.chunks(each).flat_map(memberships));
    let edge = |(at, &other): (usize, &u32)| {
        let point = (at / each) as u32;
        let back = neighbours
            .of(other as usize)
            .iter()
            .position(|&third| third == point);
        let returned = back.map_or(0.0, |place| held[other as usize * each + place]);
        (back.is_none() || point < other)
            .then(|| ([point, other], held[at] + returned - held[at] * returned))
    };
    neighbours
        .others
        .iter()
        .enumerate()
        .filter_map(edge)
        .collect()
}

/// The `a` and `b` by which 1 / (1 + a·d²ᵇ) best follows a curve that is 1 up to the minimum distance
/// and then falls exponentially, by Gauss–Newton steps.
pub fn fit_curve(min_distance: f64) -> [f64; 2] {
    let [mut a, mut b] = [1.0, 1.0];
    for _ in 0..100 {
        let mut sums = [0.0; 5];
        for distance in (1..300).map(|step| 3.0 * f64::from(step) / 299.0) {
            let power = distance.powf(2.0 * b);
            let fitted = 1.0 / (1.0 + a * power);
            let residual = (min_distance - distance).min(0.0).exp() - fitted;
            let by_log_a = -a * power * fitted * fitted;
            let by_b = 2.0 * distance.ln() * by_log_a;
            let terms = [
                by_log_a * by_log_a,
                by_log_a * by_b,
                by_b * by_b,
                by_log_a * residual,
                by_b * residual,
            ];
            sums.iter_mut()
                .zip(terms)
                .for_each(|(sum, term)| *sum += term);
        }
        let [aa, ab, bb, ar, br] = sums;
        let half_step = 0.5 / (aa * bb - ab * ab);
        a *= (half_step * (bb * ar - ab * br)).exp();
        b += half_step * (aa * br - ab * ar);
    }
    [a, b]
}

/// To about a thousandth, and with the same bits on every machine. The bases must be positive.
#[inline(always)]
fn power(bases: f32x4, exponent: f32) -> f32x4 {
    let bits: i32x4 = cast(bases);
    let mantissa: f32x4 = cast((bits & i32x4::splat(0x7f_ffff)) | i32x4::splat(0x3f80_0000));
    let excess = mantissa - 1.0;
    let log2 = (bits >> 23_i32).round_float() - 127.0
        + excess * (1.4209 + excess * (excess * 0.1564 - 0.5773));
    // Adding 1.5 × 2²³ leaves the nearest whole number in the low bits.
    let (scaled, shift) = (log2 * exponent, 12_582_912.0);
    let shifted = scaled + shift;
    let rest = scaled - (shifted - shift);
    let whole: f32x4 = cast((cast::<_, i32x4>(shifted) + i32x4::splat(127)) << 23_i32);
    whole * (1.0 + rest * (0.6933 + rest * (0.2422 + rest * 0.055)))
}

fn sum(values: f32x4) -> f32 {
    let [a, b, c, d] = values.to_array();
    (a + b) + (c + d)
}

/// A layout in progress. Points are stored in a random order, so that any four in a row are a random sample.
#[derive(Clone, Serialize, Deserialize)]
pub struct Umap {
    /// Where each point is stored.
    places: Vec<u32>,
    starts: Vec<u32>,
    /// Each neighbour's place, and how often it attracts.
    #[serde(with = "bulk")]
    arcs: Vec<[u32; 2]>,
    curve: [f32; 2],
    seed: u64,
    pub epochs: usize,
}

impl Umap {
    pub fn new(neighbours: &Neighbours, settings: &UmapSettings) -> Self {
        let points = neighbours.points();
        let places = shuffled(points, &mut stream(settings.seed, 0));
        let edges = fuzzy_union(neighbours);
        let graph = Adjacency::both_ways(
            points,
            edges
                .iter()
                .map(|(ends, _)| ends.map(|end| places[end as usize])),
        );
        let arcs = (0..points as u32).flat_map(|place| graph.arcs(place));
        Self {
            starts: [0]
                .into_iter()
                .chain((0..points as u32).map(|place| graph.span(place).end as u32))
                .collect(),
            arcs: arcs
                .map(|(other, edge)| [other, (edges[edge].1 * f64::from(CERTAIN)) as u32])
                .collect(),
            curve: fit_curve(settings.min_distance).map(|value| value as f32),
            seed: settings.seed,
            epochs: settings.epochs_for(points),
            places,
        }
    }

    /// Two principal components at the scale of a map, with identical points drawn apart.
    pub fn start(&self, components: &[[f32; 2]]) -> Vec<[f32; 2]> {
        let spread = Moments::of(components.iter().map(|point| point[0]));
        let scale = (3.0 / spread.deviation.max(f64::MIN_POSITIVE)).min(1e30) as f32;
        let mut random = stream(self.seed, 1);
        let moved =
            |point: &[f32; 2]| point.map(|value| scale * value + random.random_range(-0.01..0.01));
        components.iter().map(moved).collect()
    }

    /// The result is the same however the epochs are divided among calls.
    pub async fn settle(
        &self,
        positions: &mut [[f32; 2]],
        epochs: Range<usize>,
        pool: &Pool,
    ) -> Result<()> {
        let by_place = (0..positions.len()).lowest_first(|&point| self.places[point].into());
        // Three more, so that four can be read from any place.
        let stored = || by_place.iter().cycle().take(positions.len() + 3);
        let [mut xs, mut ys] =
            [0, 1].map(|axis| Vec::from_iter(stored().map(|&point| positions[point][axis])));
        for epoch in epochs.clone() {
            self.run_epoch(epoch, &mut xs, &mut ys);
            for at in 0..3 {
                (xs[positions.len() + at], ys[positions.len() + at]) = (xs[at], ys[at]);
            }
            if epoch.is_multiple_of(1 + 20_000 / positions.len()) {
                pool.checkpoint((epoch - epochs.start) as f64 / epochs.len() as f64)
                    .await?;
            }
        }
        for (position, &place) in positions.iter_mut().zip(&self.places) {
            *position = [xs[place as usize], ys[place as usize]];
        }
        Ok(())
    }

    #[inline(never)]
    fn run_epoch(&self, epoch: usize, xs: &mut [f32], ys: &mut [f32]) {
        let ([a, b], points) = (self.curve, self.places.len());
        let rate = 1.0 - epoch as f32 / self.epochs as f32;
        let mut random = stream(self.seed, epoch + 2);
        let mut sampled = vec![0; points + 4];
        let clipped = |force: f32x4| {
            force
                .fast_min(f32x4::splat(LARGEST_FORCE))
                .fast_max(f32x4::splat(-LARGEST_FORCE))
        };
        let four = |values: &[f32], start: usize| {
            f32x4::from_array(*values[start..].first_chunk().expect("three spare places"))
        };
        for (point, span) in self.starts.windows(2).enumerate() {
            let mut count = 0;
            for &[other, weight] in &self.arcs[span[0] as usize..span[1] as usize] {
                sampled[count] = other as usize;
                count +=
                    usize::from((epoch as u32).wrapping_mul(weight) % CERTAIN + weight >= CERTAIN);
            }
            sampled[count..count + 3].fill(point);
            let (x, y) = (xs[point], ys[point]);
            let [mut along_x, mut along_y, mut stiffness] = [f32x4::ZERO; 3];
            for others in sampled[..count.next_multiple_of(4)].as_chunks::<4>().0 {
                let dx = f32x4::from_array(others.map(|other| xs[other])) - x;
                let dy = f32x4::from_array(others.map(|other| ys[other])) - y;
                let square = dx * dx + dy * dy;
                let closeness = a * power(square + 1e-6, b);
                // Twice the paper's pull, since there an edge also moves its other end.
                let pull = (4.0 * b * closeness / ((square + 1e-6) * (1.0 + closeness)))
                    & square.simd_gt(f32x4::ZERO);
                (along_x, along_y, stiffness) =
                    (along_x + pull * dx, along_y + pull * dy, stiffness + pull);
            }
            for _ in 0..(NEGATIVE_SAMPLES * count as u32 + random.next_u32() % 4) / 4 {
                let start = ((u64::from(random.next_u32()) * points as u64) >> 32) as usize;
                let (dx, dy) = (x - four(xs, start), y - four(ys, start));
                let square = dx * dx + dy * dy + 1e-3;
                let push = 2.0 * b / (square * (1.0 + a * power(square, b)));
                (along_x, along_y) = (along_x + clipped(push * dx), along_y + clipped(push * dy));
            }
            // Many pulls at once would overshoot, so the step is that of an implicit method.
            let step = rate / (1.0 + rate * sum(stiffness));
            (xs[point], ys[point]) = (x + step * sum(along_x), y + step * sum(along_y));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_fast_power_follows_the_exact_one() {
        for exponent in [0.79, 1.0, 1.93] {
            for base in (-600..600).map(|step| 10_f32.powf(step as f32 / 100.0)) {
                let ratio = power(f32x4::splat(base), exponent).to_array()[0] / base.powf(exponent);
                assert!(
                    (ratio - 1.0).abs() < 2e-3,
                    "{base} to the {exponent}: {ratio}"
                );
            }
        }
    }
}
