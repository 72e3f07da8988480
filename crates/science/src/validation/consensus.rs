//! Consensus clustering (Monti 2003): how often two items share a cluster over subsamples.
//!
//! Noise gives a crisp consensus too, so its ambiguity (Șenbabaoğlu 2014) is set against that of
//! references with the same covariance and no groups, as in John 2020. Those are random rotations
//! of the rows (Langsrud 2005), which make the test exact for one Gaussian cloud. Fresh draws would
//! spread the eigenvalues a second time, and pass a mere gradient as groups.
//! Time is O(n²) for each resample, and memory O(n²K).

use std::ops::Range;

use ndarray::Axis;
use serde::{Deserialize, Serialize};

use super::{subsample, subsample_size};
use crate::{
    Matrix, Pool, Result, Sharded, bulk,
    distance::{DistanceMatrix, Metric, Profiles},
    hierarchy::{Linkage, Tree, distances_to_link, link_by},
    kernel::{Panels, Product, block, pair},
    parallel::inline,
    random::{normal, stream},
    require,
    summary::Moments,
    text::{count, counted},
};

pub const MOST_CLUSTERS: usize = 20;
/// A pair is ambiguous if it shares a cluster in this share of its resamples.
const AMBIGUOUS: Range<f32> = 0.1..0.9;
const NANOSECONDS_A_PAIR: f64 = 12.0;

crate::with_defaults! {
    pub struct ConsensusSettings {
        most_clusters: usize = 6,
        resamples: usize = 200,
        references: usize = 39,
        seed: u64 = 1,
    }
}

/// The consensus at one number of clusters.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Level {
    pub clusters: usize,
    /// The proportion of ambiguous pairs, and that in each reference.
    pub ambiguity: f64,
    pub references: Vec<f64>,
    /// Allows for having tried every number of clusters. NaN without references.
    pub p: f64,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Consensus {
    /// For 2, 3 and more clusters.
    pub levels: Vec<Level>,
    pub tally: Tally,
}

/// For each pair and each K from 1, the resamples that had both in one of K clusters.
#[derive(Debug, Serialize, Deserialize)]
pub struct Tally {
    items: usize,
    most_clusters: usize,
    #[serde(with = "bulk")]
    counts: Vec<u32>,
}

impl Tally {
    /// The share of a pair's resamples in which it was together; 0 if it had none.
    pub fn share(&self, [a, b]: [usize; 2], clusters: usize) -> f32 {
        if a == b {
            return 1.0;
        }
        let pair = a.max(b) * (a.max(b) - 1) / 2 + a.min(b);
        let counts = &self.counts[pair * self.most_clusters..];
        counts[clusters - 1] as f32 / counts[0].max(1) as f32
    }

    fn ambiguity(&self, clusters: usize) -> f64 {
        let pairs = self.counts.chunks(self.most_clusters);
        let is_ambiguous = |counts: &&[u32]| {
            let share = counts[clusters - 1] as f32 / counts[0] as f32;
            AMBIGUOUS.start < share && share < AMBIGUOUS.end
        };
        pairs.clone().filter(is_ambiguous).count() as f64 / pairs.len() as f64
    }

    /// By average linkage. Cut at the same number, it gives the consensus clusters.
    pub async fn tree(&self, clusters: usize, pool: &Pool) -> Result<Tree> {
        let distances =
            DistanceMatrix::from_fn(self.items, |a, b| 1.0 - self.share([a, b], clusters));
        link_by(distances, Linkage::Average, pool).await
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Resamples {
    distances: DistanceMatrix,
    linkage: Linkage,
    settings: ConsensusSettings,
}

/// Every cut of one resample's tree.
#[derive(Serialize, Deserialize)]
pub(crate) struct Cuts {
    /// Each item's cluster in the finest cut, from 1, or 0 if it was not drawn.
    labels: Vec<u8>,
    /// For two of those labels, the most clusters at which they are together.
    together: Vec<Vec<u8>>,
}

impl Sharded for Resamples {
    type Output = Vec<Cuts>;

    fn items(&self) -> usize {
        self.settings.resamples
    }

    fn nanoseconds_each(&self) -> f64 {
        NANOSECONDS_A_PAIR * (self.distances.items() as f64).powi(2) / 2.0
    }

    fn run(&self, resamples: Range<usize>) -> Vec<Cuts> {
        let (items, most) = (self.distances.items(), self.settings.most_clusters);
        let cuts = |resample| {
            let drawn = subsample(items, self.settings.seed, resample);
            let tree = inline(async |pool| {
                link_by(self.distances.among(&drawn), self.linkage, pool).await
            });
            let mut labels = vec![0; items];
            for (&item, label) in drawn.iter().zip(tree.cut(most)) {
                labels[item as usize] = label as u8 + 1;
            }
            // The last merges are undone one by one, and each parts a run of the finest clusters.
            let finest = tree.branches(most);
            let mut together = vec![vec![0; most + 1]; most + 1];
            for clusters in 1..=most {
                let mut start = 0;
                for branch in tree.branches(clusters) {
                    let (mut end, mut left) = (start, tree.size(branch));
                    while left > 0 {
                        (left, end) = (left - tree.size(finest[end]), end + 1);
                    }
                    for row in &mut together[start + 1..=end] {
                        row[start + 1..=end].fill(clusters as u8);
                    }
                    start = end;
                }
            }
            Cuts { labels, together }
        };
        resamples.map(cuts).collect()
    }
}

async fn tally(
    rows: &Matrix,
    metric: Metric,
    linkage: Linkage,
    settings: &ConsensusSettings,
    pool: &Pool,
) -> Result<Tally> {
    let job = Resamples {
        distances: distances_to_link(
            Profiles::new(rows.view(), metric),
            linkage,
            &pool.part(0.0..0.2),
        )
        .await?,
        linkage,
        settings: settings.clone(),
    };
    let (items, most) = (rows.nrows(), settings.most_clusters);
    // At first by the most clusters at which a pair is together, with 0 for not drawn.
    let mut deepest = vec![0_u32; items * (items - 1) / 2 * (most + 1)];
    let mut add = |Cuts { labels, together }| {
        for (item, &label) in labels.iter().enumerate().filter(|(_, label)| **label > 0) {
            let pairs = deepest[item * item.saturating_sub(1) / 2 * (most + 1)..]
                .chunks_exact_mut(most + 1);
            let together = &together[label as usize];
            for (counts, &other) in pairs.zip(&labels[..item]) {
                counts[together[other as usize] as usize] += 1;
            }
        }
    };
    pool.part(0.2..1.0)
        .for_each(&job, |cuts| cuts.into_iter().for_each(&mut add))
        .await?;
    let mut counts = Vec::with_capacity(deepest.len());
    for pair in deepest.chunks_exact_mut(most + 1) {
        (1..most).rev().for_each(|at| pair[at] += pair[at + 1]);
        counts.extend(&pair[1..]);
    }
    Ok(Tally {
        items,
        most_clusters: most,
        counts,
    })
}

#[derive(Serialize, Deserialize)]
pub(crate) struct References {
    #[serde(with = "bulk::matrix")]
    rows: Matrix,
    metric: Metric,
    linkage: Linkage,
    settings: ConsensusSettings,
}

impl References {
    /// The rows mixed by a random rotation that keeps their mean.
    fn draw(&self, reference: usize) -> Matrix {
        let (items, length) = self.rows.dim();
        let mean =
            |column: ndarray::ArrayView1<f32>| Moments::of(column.iter().copied()).mean as f32;
        let means = self.rows.map_axis(Axis(0), mean);
        // Helmert's contrasts are an orthonormal basis of all that is not the mean.
        let contrasts = Panels::from_fn(length, items - 1, |column, cells| {
            let centred = |row: usize| {
                Some(self.rows[(row, column)] - means[column])
                    .filter(|value| !value.is_nan())
                    .unwrap_or(0.0)
            };
            let mut sum = 0.0;
            for (row, cell) in (1..).zip(cells) {
                sum += centred(row - 1);
                *cell = (sum - row as f32 * centred(row)) / (row as f32 * (row + 1) as f32).sqrt();
            }
        });
        // Gram and Schmidt's method makes another such basis of Gaussian vectors.
        let mut random = stream(self.settings.seed.wrapping_add(1), reference);
        let mut basis = vec![vec![(items as f32).sqrt().recip(); items]];
        for _ in 1..items {
            let mut next: Vec<f32> = (0..items).map(|_| normal(&mut random) as f32).collect();
            for earlier in &basis {
                let shared = pair::<Product>(&next, earlier);
                next.iter_mut()
                    .zip(earlier)
                    .for_each(|(value, other)| *value -= shared * other);
            }
            let size = pair::<Product>(&next, &next).sqrt();
            basis.push(next.iter().map(|value| value / size).collect());
        }
        let weights = Panels::from_fn(items, items - 1, |item, cells| {
            cells
                .iter_mut()
                .zip(&basis[1..])
                .for_each(|(cell, vector)| *cell = vector[item]);
        });
        (block::<Product>((&weights, 0..items), (&contrasts, 0..length)) + means).into_shared()
    }
}

impl Sharded for References {
    /// Each reference's ambiguity for 2, 3 and more clusters.
    type Output = Vec<Vec<f64>>;

    fn items(&self) -> usize {
        self.settings.references
    }

    fn nanoseconds_each(&self) -> f64 {
        nanoseconds_a_table(self.rows.dim(), &self.settings)
    }

    fn run(&self, references: Range<usize>) -> Self::Output {
        let ambiguities = |reference| {
            let rows = self.draw(reference);
            let tally = inline(async |pool| {
                tally(&rows, self.metric, self.linkage, &self.settings, pool).await
            });
            (2..=tally.most_clusters)
                .map(|clusters| tally.ambiguity(clusters))
                .collect()
        };
        references.map(ambiguities).collect()
    }
}

fn nanoseconds_a_table((items, length): (usize, usize), settings: &ConsensusSettings) -> f64 {
    let each =
        NANOSECONDS_A_PAIR * settings.resamples as f64 + 0.3 * length as f64 + 0.6 * items as f64;
    each * (items as f64).powi(2) / 2.0 + 15.0 * items as f64 * length as f64
}

/// A rough time for [`consensus`] on one core.
pub fn estimated_seconds(shape: (usize, usize), settings: &ConsensusSettings) -> f64 {
    nanoseconds_a_table(shape, settings) * (settings.references + 1) as f64 / 1e9
}

/// The table and the references are ranked by how far each stands out at its best K.
/// `tables` has each one's ambiguities, the real table's first.
fn p_values(tables: &[Vec<f64>]) -> Vec<f64> {
    let levels = 0..tables[0].len();
    let moments: Vec<Moments> = levels
        .clone()
        .map(|at| Moments::of(tables.iter().map(|table| table[at])))
        .collect();
    let lead = |table: &[f64], at: usize| -moments[at].z_score(table[at]);
    let best = |table: &Vec<f64>| {
        levels
            .clone()
            .map(|at| lead(table, at))
            .fold(f64::MIN, f64::max)
    };
    let bests: Vec<f64> = tables.iter().map(best).collect();
    let p = |at| match tables.len() {
        1 => f64::NAN,
        all => {
            bests
                .iter()
                .filter(|&&best| best >= lead(&tables[0], at))
                .count() as f64
                / all as f64
        }
    };
    levels.clone().map(p).collect()
}

/// Refuses at once a consensus that would not fit.
pub fn reserve(items: usize, settings: &ConsensusSettings, pool: &Pool) -> Result<()> {
    pool.reserve(
        12 * (items as u64).pow(2) * (settings.most_clusters as u64 + 1),
        &format!("The consensus of {} rows", count(items)),
        "Keep fewer of them, or ask for fewer clusters.",
    )
}

pub async fn consensus(
    rows: &Matrix,
    metric: Metric,
    linkage: Linkage,
    settings: &ConsensusSettings,
    pool: &Pool,
) -> Result<Consensus> {
    let (items, most) = (rows.nrows(), settings.most_clusters);
    require!(
        subsample_size(items) > most,
        "A subsample has {} of the {}, too few to test {}. Ask for fewer clusters.",
        subsample_size(items),
        count(items),
        counted(most, "cluster")
    );
    reserve(items, settings, pool)?;
    let first = 1.0 / (settings.references + 1) as f64;
    let tally = tally(rows, metric, linkage, settings, &pool.part(0.0..first)).await?;
    let job = References {
        rows: rows.clone(),
        metric,
        linkage,
        settings: settings.clone(),
    };
    let mut tables = vec![
        (2..=most)
            .map(|clusters| tally.ambiguity(clusters))
            .collect::<Vec<_>>(),
    ];
    if settings.references > 0 {
        tables.extend(pool.part(first..1.0).concat(&job).await?);
    }
    let level = |(at, p): (usize, f64)| Level {
        clusters: at + 2,
        ambiguity: tables[0][at],
        references: tables[1..].iter().map(|table| table[at]).collect(),
        p,
    };
    Ok(Consensus {
        levels: p_values(&tables)
            .into_iter()
            .enumerate()
            .map(level)
            .collect(),
        tally,
    })
}
