//! Seeded randomness that gives the same numbers on every machine.

use rand::SeedableRng;

pub type Random = rand::rngs::Xoshiro256PlusPlus;

/// The generator for one item of a job, such as a restart or a target gene. A stream for each item,
/// never for each shard or worker, keeps the number of cores out of the result.
///
/// Draw indices as `u32`: ranges of `usize` differ between 32-bit and 64-bit machines.
pub fn stream(seed: u64, item: usize) -> Random {
    // The golden-ratio constant keeps (seed, item + 1) apart from (seed + 1, item).
    Random::seed_from_u64(seed.wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(32) ^ item as u64)
}

/// A draw from the standard normal distribution.
pub fn normal(random: &mut Random) -> f64 {
    normal_quantile(rand::RngExt::sample(random, rand::distr::Open01))
}

/// The value below which `share` of the standard normal distribution lies.
pub fn normal_quantile(share: f64) -> f64 {
    -std::f64::consts::SQRT_2 * statrs::function::erf::erfc_inv(2.0 * share)
}

/// The numbers below `count`, in a random order.
pub fn shuffled(count: usize, random: &mut Random) -> Vec<u32> {
    let mut order = Vec::from_iter(0..count as u32);
    for last in 1..count {
        order.swap(
            last,
            rand::RngExt::random_range(random, 0..=last as u32) as usize,
        );
    }
    order
}
