//! Gibbs sampling of a sum of single effects, on correlations alone.
//!
//! Each effect in turn is lifted out of the fit and redrawn over all the terms at once, so it
//! moves freely among similar regulators, where adding and dropping one at a time would stick.

use rand::RngExt;
use wide::f32x4;

use crate::{
    Matrix,
    inference::{
        genes::row,
        regression::{Design, add_scaled},
    },
    kernel::{Panels, Product, block},
    random::{Random, normal},
    summary::Moments,
};

const WARM_UP: usize = 2;
const SWEEPS: usize = 24;
/// The prior odds that an effect is unused.
const UNUSED: f32 = 2.0;
/// The prior of each hinge function, beside 1 for a straight line.
const HINGE: f32 = 0.3;
/// No fit is believed to leave less than this share of the variance.
const LEAST_RESIDUAL: f32 = 0.02;
/// Nor less than this over the number of samples. A few samples can be fitted exactly, where a chain would stick.
const LEAST_FREEDOM: f32 = 3.0;
/// The log prior of a term that must never be drawn.
const NEVER: f32 = -1e9;

#[derive(Clone, Copy)]
pub struct Model {
    pub effects: usize,
    /// The prior variance of one standardised effect.
    pub variance: f32,
    /// Whether an effect may also act only below, or only above, its regulator's middle.
    pub has_hinges: bool,
}

/// The terms that a target may use: each shape of each of some regulators.
pub struct Candidates {
    pub genes: Vec<u32>,
    model: Model,
    /// Standardised, and divided by the root of the samples so that products are correlations.
    terms: Panels,
    gram: Matrix,
    log_priors: Vec<f32>,
}

impl Candidates {
    pub fn new(design: &Design, genes: &[u32], model: Model) -> Self {
        let priors: &[f32] = if model.has_hinges {
            &[1.0, HINGE, HINGE]
        } else {
            &[1.0]
        };
        let count = priors.len() * genes.len();
        let padded = count.next_multiple_of(4);
        let terms = Panels::from_fn(padded, design.samples(), |term, cells| {
            let (low, high) = match term / genes.len() {
                1 => (f32::MIN, 0.0),
                2 => (0.0, f32::MAX),
                _ => (f32::MIN, f32::MAX),
            };
            let values = design.gene(genes[term % genes.len()] as usize);
            let shaped = || values.iter().map(|value| value.clamp(low, high));
            let Moments {
                mean,
                deviation,
                count,
            } = Moments::of(shaped());
            let scale = if deviation > 0.0 {
                1.0 / (deviation * (count as f64).sqrt())
            } else {
                0.0
            };
            for (cell, value) in cells.iter_mut().zip(shaped()) {
                *cell = (value - mean as f32) * scale as f32;
            }
        });
        // Screened-out regulators keep their share of the prior, so screening flatters no one.
        let total = priors.iter().sum::<f32>() * design.regulators as f32;
        let log_prior = |term: usize| {
            priors
                .get(term / genes.len())
                .map_or(NEVER, |prior| (prior / total).ln())
        };
        Self {
            genes: genes.to_vec(),
            model,
            gram: block::<Product>((&terms, 0..padded), (&terms, 0..padded)).into_shared(),
            terms,
            log_priors: (0..padded).map(log_prior).collect(),
        }
    }

    /// For each regulator, the posterior mean of the size of its effects and of their sum, and the
    /// share of the sweeps that gave it one.
    pub fn sample(
        &self,
        design: &Design,
        target: usize,
        chains: usize,
        random: &mut Random,
    ) -> Vec<[f32; 3]> {
        let (count, samples) = (self.log_priors.len(), design.samples() as f32);
        let mut log_priors = self.log_priors.clone();
        if let Ok(own) = self.genes.binary_search(&(target as u32)) {
            log_priors[own..]
                .iter_mut()
                .step_by(self.genes.len())
                .for_each(|prior| *prior = NEVER);
        }
        let values = ndarray::aview1(design.gene(target)).insert_axis(ndarray::Axis(0));
        let unit = Panels::mapped(values, |value| value / samples.sqrt());
        let correlations = block::<Product>((&unit, 0..1), (&self.terms, 0..count));
        let start = Fit {
            gram: &self.gram,
            products: correlations.into_iter().collect(),
            residual: 1.0,
        };
        let (mut fit, mut effects) = (start.clone(), Vec::<Option<(usize, f32)>>::new());
        // For each regulator, the sweeps that used it and the last of them.
        let mut uses = vec![(0, usize::MAX); self.genes.len()];
        let mut odds = vec![f32x4::ZERO; count / 4];
        let mut sums = vec![[f32x4::ZERO; 2]; count / 4];
        for step in 0..chains * (WARM_UP + SWEEPS) {
            let sweep = step % (WARM_UP + SWEEPS);
            if sweep == 0 {
                (fit, effects) = (start.clone(), vec![None; self.model.effects]);
            }
            for effect in &mut effects {
                let noise = fit
                    .residual
                    .max(LEAST_RESIDUAL)
                    .max(LEAST_FREEDOM / samples)
                    / samples;
                if let Some((term, size)) = effect.take() {
                    fit.add(term, -size);
                }
                let shrink = self.model.variance / (self.model.variance + noise);
                let unused = (UNUSED / (1.0 - shrink).max(1e-7).sqrt()).ln();
                let total = posterior(
                    &fit.products,
                    &log_priors,
                    shrink / noise / 2.0,
                    unused,
                    &mut odds,
                );
                if sweep >= WARM_UP {
                    for ((sums, &odds), products) in
                        sums.iter_mut().zip(&odds).zip(lanes(&fit.products))
                    {
                        let mean = odds * products * (shrink / total);
                        *sums = [sums[0] + mean.abs(), sums[1] + mean];
                    }
                }
                if let Some(term) = pick(&odds, random.random::<f32>() * total) {
                    let size = shrink * fit.products[term]
                        + (shrink * noise).sqrt() * normal(random) as f32;
                    fit.add(term, size);
                    *effect = Some((term, size));
                    let (count, last) = &mut uses[term % self.genes.len()];
                    if sweep >= WARM_UP && *last != step {
                        (*count, *last) = (*count + 1, step);
                    }
                }
            }
        }
        let sweeps = (chains * SWEEPS) as f32;
        let mut weights: Vec<_> = uses
            .iter()
            .map(|&(count, _)| [0.0, 0.0, count as f32 / sweeps])
            .collect();
        for term in (0..count).filter(|&term| log_priors[term] > NEVER) {
            for (weight, sums) in weights[term % self.genes.len()]
                .iter_mut()
                .zip(&sums[term / 4])
            {
                *weight += sums.as_array()[term % 4] / sweeps;
            }
        }
        weights
    }
}

#[derive(Clone)]
struct Fit<'a> {
    gram: &'a Matrix,
    /// Each term's product with the residual.
    products: Vec<f32>,
    /// The share of the target's variance that is left.
    residual: f32,
}

impl Fit<'_> {
    fn add(&mut self, term: usize, size: f32) {
        let gram = row(self.gram, term);
        self.residual += size * (size * gram[term] - 2.0 * self.products[term]);
        add_scaled(&mut self.products, -size, gram);
    }
}

fn lanes(values: &[f32]) -> impl Iterator<Item = f32x4> {
    values
        .as_chunks()
        .0
        .iter()
        .map(|&four| f32x4::from_array(four))
}

/// Writes each term's odds of being the effect. Returns their sum with those of no effect, whose
/// logarithm on the same scale is `unused`.
fn posterior(
    products: &[f32],
    log_priors: &[f32],
    precision: f32,
    unused: f32,
    odds: &mut [f32x4],
) -> f32 {
    let mut highest = f32x4::splat(unused);
    for ((odds, products), log_priors) in
        odds.iter_mut().zip(lanes(products)).zip(lanes(log_priors))
    {
        *odds = products * products * precision + log_priors;
        highest = highest.fast_max(*odds);
    }
    let highest = highest.to_array().into_iter().fold(unused, f32::max);
    let mut total = f32x4::ZERO;
    for odds in odds {
        *odds = falling_exponential(*odds - highest);
        total += *odds;
    }
    total.to_array().iter().sum::<f32>() + (unused - highest).exp()
}

/// eˣ for x ≤ 0, to 0.3%, and 0 under e⁻³⁰. Sampling needs no more, and it is most of the work.
fn falling_exponential(power: f32x4) -> f32x4 {
    const LEAST: f32x4 = f32x4::splat(-30.0);
    // Adding this leaves the nearest whole number, as a float's exponent, in the lowest bits.
    const ROUNDER: f32 = 12_582_912.0 + 127.0;
    let doublings = power.fast_max(LEAST) * std::f32::consts::LOG2_E;
    let whole = doublings + ROUNDER;
    let rest = doublings - (whole - ROUNDER);
    let scale: f32x4 = bytemuck::cast(bytemuck::cast::<_, wide::i32x4>(whole) << 23);
    (((rest * 0.2384 + 0.7034) * rest + 1.0004) * scale) & power.simd_gt(LEAST)
}

/// The term at which the running sum of the odds passes `spot`, if any.
fn pick(odds: &[f32x4], mut spot: f32) -> Option<usize> {
    let mut passed = 0;
    for group in odds.chunks(8) {
        let sum: f32 = group.iter().sum::<f32x4>().to_array().iter().sum();
        if spot < sum {
            let passes = |odds: &f32| {
                spot -= odds;
                spot < 0.0
            };
            return Some(passed + bytemuck::cast_slice(group).iter().position(passes)?);
        }
        (spot, passed) = (spot - sum, passed + 32);
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_quick_exponential_is_close() {
        for power in (0..2999).map(|step| step as f32 / -100.0) {
            let quick = falling_exponential(f32x4::splat(power)).to_array()[0];
            assert!((quick / power.exp() - 1.0).abs() < 0.003, "{power}");
        }
        assert_eq!(falling_exponential(f32x4::splat(NEVER)), f32x4::ZERO);
    }
}
