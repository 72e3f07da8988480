//! Sparse effects, the default method: Bayesian variable selection, then a contest for direction.
//!
//! Each target is a sum of single effects, as in SuSiE (Wang 2020), though sampled rather than
//! approximated. A regulator's weight is the posterior mean size of its effects, summed over two
//! models. One has a few large effects that may saturate, on normal scores; a hinge fits only one
//! way round, which tells direction. The other has many small linear effects on the values as
//! given, which holds up when samples repeat each other or share hidden causes.
//!
//! Where many genes move together, a regulator explains many by proxy. The more crowded the table,
//! the more an edge must therefore also stand out from its genes' other pairs, by CLR's score.
//!
//! Time is linear in regulators × targets.

mod direction;
mod sampler;
mod settling;

use std::{ops::Range, sync::OnceLock};

use ndarray::{Array2, s};
use serde::{Deserialize, Serialize};

use self::sampler::{Candidates, Model};
use super::Design;
use crate::{
    Pool, Result, Sharded,
    inference::{
        InferenceSettings, Ranking, Size,
        clr::{self, Context},
        genes::{Genes, row},
        information::{Estimation, Estimator, MutualInformationEstimator, Spread},
    },
    kernel::{Panels, Product, block},
    random::{normal_quantile, stream},
    summary::{Moments, ranks},
};

/// Up to this many regulators, every target tries them all and shares their covariances.
const MOST_SHARED: usize = 600;
/// Past that, each target tries this many of those that it correlates with most.
const SCREENED: usize = 80;

/// A gene's background is its information with at most so many regulators.
const PARTNERS: usize = 160;
const ESTIMATION: Estimation = Estimation {
    estimator: Estimator::Splines,
    bins: 10,
};
/// A table is wholly crowded once two genes share this much variance, beyond chance, on average.
const CROWDED: f32 = 0.05;

const MODELS: [Model; 2] = [
    Model {
        effects: 10,
        variance: 0.03,
        has_hinges: true,
    },
    Model {
        effects: 20,
        variance: 0.006,
        has_hinges: false,
    },
];

pub(in crate::inference) async fn rank(
    genes: &Genes,
    settings: &InferenceSettings,
    pool: &Pool,
) -> Result<Ranking> {
    let size = genes.size();
    pool.reserve(
        20 * genes.values.len() as u64,
        "Sparse effects",
        "Keep only the most variable genes.",
    )?;
    let mut scores = Array2::zeros(genes.values.dim());
    for (gene, mut scores) in scores.rows_mut().into_iter().enumerate() {
        if gene % 128 == 0 {
            pool.checkpoint(0.02 * gene as f64 / size.genes as f64)
                .await?;
        }
        let ranks = ranks(row(&genes.values, gene));
        let places = 1 + ranks.iter().filter(|rank| !rank.is_nan()).count();
        for (score, &rank) in scores.iter_mut().zip(&ranks) {
            *score = if rank.is_nan() {
                rank
            } else {
                normal_quantile(f64::from(rank) / places as f64) as f32
            };
        }
    }
    let estimator =
        MutualInformationEstimator::new(genes.values.clone(), ESTIMATION, settings.seed);
    let job = Effects {
        designs: [scores.view(), genes.values.view()]
            .map(|values| Design::new(values, size.regulators)),
        context: clr::context(
            estimator,
            size.regulators.min(PARTNERS),
            &pool.part(0.02..0.15),
        )
        .await?,
        // Enough that a target with many strong regulators still fills its part of the ranking.
        kept: (settings.most_edges / size.genes).saturating_mul(4).max(32),
        seed: settings.seed,
        targets: (0..size.genes as u32).collect(),
        chains: 1,
        shared: OnceLock::new(),
        screen: OnceLock::new(),
    };
    drop(scores);
    settling::sample(job, settings.most_edges, &pool.part(0.15..1.0)).await
}

/// From 0, if genes are mostly unrelated, to 1.
fn crowding(design: &Design) -> f32 {
    let Size {
        genes,
        regulators,
        samples,
    } = design.size();
    let step = genes.div_ceil(1000);
    let [some, others] = [s![..regulators.min(PARTNERS), ..], s![..;step, ..]]
        .map(|rows| Panels::new(design.values.slice(rows)));
    let products = block::<Product>((&some, 0..some.rows()), (&others, 0..others.rows()));
    let pairs = products
        .indexed_iter()
        .filter(|((one, other), _)| *one != other * step);
    let shared =
        Moments::of(pairs.map(|(_, product)| (product / samples as f32).powi(2))).mean as f32;
    ((shared - 1.0 / (samples as f32 - 1.0)) / CROWDED).clamp(0.0, 1.0)
}

/// For the whole method.
pub(in crate::inference) fn nanoseconds(size: Size) -> f64 {
    let backgrounds =
        size.regulators.min(PARTNERS) as f64 * ESTIMATION.nanoseconds_each(size.samples);
    size.genes as f64 * (backgrounds + 2.0 * nanoseconds_a_target(size, 1)) + 1e9
}

fn nanoseconds_a_target(
    Size {
        regulators,
        samples,
        ..
    }: Size,
    chains: usize,
) -> f64 {
    let (all, samples, chains) = (regulators as f64, samples as f64, chains as f64);
    if regulators <= MOST_SHARED {
        all * (2_500.0 * chains + 4.0 * samples) + 60_000.0 * chains
    } else {
        let screened = SCREENED as f64;
        all * (10.0 + 0.07 * samples) + screened * (2_500.0 * chains + 0.8 * screened * samples)
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Effects {
    /// One for each of the models.
    designs: [Design; 2],
    /// The most regulators reported for one target.
    kept: usize,
    seed: u64,
    context: Context,
    /// Those to sample in this round, and with how many chains each.
    targets: Vec<u32>,
    chains: usize,
    #[serde(skip)]
    shared: OnceLock<Choice>,
    #[serde(skip)]
    screen: OnceLock<Panels>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Weight {
    source: u32,
    /// Signed.
    size: f32,
    /// The pair's score by CLR.
    context: f32,
    /// The share of the sampled models that have the edge.
    recurrence: f32,
}

/// One target's strongest regulators, in the order of their numbers.
type Weights = Vec<Weight>;

/// The regulators that a target may have, ready for each model and for mutual information.
struct Choice([Candidates; 2], Vec<Spread>);

impl Effects {
    fn choice(&self, genes: &[u32]) -> Choice {
        Choice(
            [0, 1].map(|model| Candidates::new(&self.designs[model], genes, MODELS[model])),
            genes
                .iter()
                .map(|&gene| self.context.estimator.spread(gene as usize))
                .collect(),
        )
    }

    fn weigh(&self, target: usize, Choice(candidates, spreads): &Choice) -> Weights {
        // Each round draws afresh, so that a lucky first draw does not stay in the mean.
        let mut random = stream(
            self.seed.wrapping_add((self.chains as u64 - 1) << 32),
            target,
        );
        let [first, second] = [0, 1].map(|model| {
            candidates[model].sample(&self.designs[model], target, self.chains, &mut random)
        });
        let genes = &candidates[0].genes;
        let size = |at: usize| {
            (
                at as u32,
                (first[at][0] + second[at][0]).copysign(first[at][1] + second[at][1]),
            )
        };
        let mut sizes: Vec<_> = (0..genes.len())
            .filter(|&at| genes[at] as usize != target)
            .map(size)
            .filter(|size| size.1 != 0.0)
            .collect();
        keep_strongest(&mut sizes, self.kept);
        let (own, mut joint) = (self.context.estimator.spread(target), Vec::new());
        let weight = |(at, size): (u32, f32)| {
            let at = at as usize;
            Weight {
                source: genes[at],
                size,
                context: self.context.score(
                    [genes[at] as usize, target],
                    own.information(&spreads[at], &mut joint),
                ),
                recurrence: first[at][2].midpoint(second[at][2]),
            }
        };
        sizes.into_iter().map(weight).collect()
    }
}

/// Leaves them in the order of their numbers.
fn keep_strongest(sizes: &mut Vec<(u32, f32)>, most: usize) {
    if sizes.len() > most {
        sizes.select_nth_unstable_by(most, |a, b| {
            b.1.abs().total_cmp(&a.1.abs()).then(a.0.cmp(&b.0))
        });
        sizes.truncate(most);
        sizes.sort_unstable_by_key(|size| size.0);
    }
}

impl Sharded for Effects {
    type Output = Vec<Weights>;
    const ALIGNMENT: usize = 4;

    fn items(&self) -> usize {
        self.targets.len()
    }

    fn nanoseconds_each(&self) -> f64 {
        nanoseconds_a_target(self.designs[0].size(), self.chains)
    }

    fn run(&self, items: Range<usize>) -> Vec<Weights> {
        let (Design { values, regulators }, targets) = (&self.designs[0], &self.targets[items]);
        if *regulators <= MOST_SHARED {
            let all = self
                .shared
                .get_or_init(|| self.choice(&Vec::from_iter(0..*regulators as u32)));
            return targets
                .iter()
                .map(|&target| self.weigh(target as usize, all))
                .collect();
        }
        let all = self
            .screen
            .get_or_init(|| Panels::new(values.slice(s![..*regulators, ..])));
        let own = Panels::from_fn(targets.len(), values.ncols(), |at, cells| {
            cells.copy_from_slice(row(values, targets[at] as usize))
        });
        let products = block::<Product>((&own, 0..targets.len()), (all, 0..*regulators));
        let screened = |(&target, products): (&u32, ndarray::ArrayView1<f32>)| {
            let mut closest = (0..).zip(products.iter().copied()).collect();
            keep_strongest(&mut closest, SCREENED);
            let genes: Vec<u32> = closest.iter().map(|size| size.0).collect();
            self.weigh(target as usize, &self.choice(&genes))
        };
        targets.iter().zip(products.rows()).map(screened).collect()
    }
}
