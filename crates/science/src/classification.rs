//! Nearest shrunken centroids (Tibshirani 2002), with nested cross-validation.
//!
//! The shrinkage is set by the number of genes that survive it. A missing value has no say.

use ndarray::{Array2, ArrayView1};
use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};

use crate::{Matrix, Ordered, Pool, Result, partition::sizes, random::stream, summary::median};

pub const FOLDS: usize = 10;
const INNER_FOLDS: usize = 5;
/// With fewer, the innermost fit could lack a class.
pub const SMALLEST_CLASS: usize = 3;

/// A sample's column, and its class.
pub type Labelled = (usize, u32);

pub struct Centroids {
    means: Vec<f32>,
    /// Within the classes, plus the median of that over all genes.
    spreads: Vec<f32>,
    /// Genes by classes: how far a class lies from the mean, in standard errors.
    contrasts: Array2<f32>,
    /// Each class's standard error, in spreads.
    errors: Vec<f32>,
    log_priors: Vec<f64>,
    /// The genes with their largest contrasts, from the largest down.
    ranked: Vec<(usize, f32)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Prediction {
    pub class: u32,
    pub probabilities: Vec<f64>,
    /// From its class's own centroid over the genes in use, as a root mean square in spreads.
    pub distance: f64,
}

impl Centroids {
    /// `values` are genes by samples, and every class has a sample.
    pub fn fit(values: &Matrix, samples: &[Labelled], classes: usize) -> Self {
        let mut contrasts = Array2::zeros((values.nrows(), classes));
        let (mut means, mut spreads) = (Vec::new(), Vec::new());
        let mut sums = vec![[0.0_f64; 3]; classes];
        for (gene, mut contrasts) in values.rows().into_iter().zip(contrasts.rows_mut()) {
            sums.fill([0.0; 3]);
            for &(sample, class) in samples.iter().filter(|(sample, _)| !gene[*sample].is_nan()) {
                let ([count, sum, squares], value) =
                    (&mut sums[class as usize], f64::from(gene[sample]));
                (*count, *sum, *squares) = (*count + 1.0, *sum + value, *squares + value * value);
            }
            let total = |part: fn(&[f64; 3]) -> f64| {
                sums.iter()
                    .filter(|sums| sums[0] > 0.0)
                    .map(part)
                    .sum::<f64>()
            };
            let mean = total(|sums| sums[1]) / total(|sums| sums[0]).max(1.0);
            let within = total(|[count, sum, squares]| squares - sum * sum / count)
                / total(|sums| sums[0] - 1.0).max(1.0);
            for (contrast, [count, sum, _]) in contrasts.iter_mut().zip(&sums) {
                *contrast = if *count > 0.0 {
                    (sum / count - mean) as f32
                } else {
                    0.0
                };
            }
            means.push(mean as f32);
            spreads.push(within.max(0.0).sqrt() as f32);
        }
        // Undetected genes do not vary, and may be most of a table.
        let floor =
            (median(spreads.iter().copied().filter(|&spread| spread > 0.0)) as f32).max(1e-6);
        spreads.iter_mut().for_each(|spread| *spread += floor);
        let (all, sizes) = (
            samples.len() as f64,
            sizes(
                &Vec::from_iter(samples.iter().map(|sample| sample.1)),
                classes,
            ),
        );
        let errors: Vec<f32> = sizes
            .iter()
            .map(|&size| (1.0 / size as f64 - 1.0 / all).sqrt() as f32)
            .collect();
        for ((gene, class), contrast) in contrasts.indexed_iter_mut() {
            *contrast /= errors[class] * spreads[gene];
        }
        let largest =
            |row: ArrayView1<f32>| row.fold(0.0, |most, contrast| contrast.abs().max(most));
        Self {
            ranked: contrasts
                .rows()
                .into_iter()
                .map(largest)
                .enumerate()
                .highest_first(|gene| gene.1.into()),
            log_priors: sizes.iter().map(|&size| (size as f64 / all).ln()).collect(),
            means,
            spreads,
            contrasts,
            errors,
        }
    }

    /// The shrinkage that leaves so many genes.
    pub fn threshold(&self, genes: usize) -> f32 {
        self.ranked.get(genes).map_or(0.0, |gene| gene.1)
    }

    /// Those genes, the best first.
    pub fn genes(&self, genes: usize) -> impl Iterator<Item = usize> {
        self.ranked.iter().take(genes).map(|gene| gene.0)
    }

    /// A class's shrunken centroid less the overall mean, in spreads.
    fn offset(&self, gene: usize, class: usize, threshold: f32) -> f32 {
        let contrast = self.contrasts[(gene, class)];
        self.errors[class] * (contrast.abs() - threshold).max(0.0).copysign(contrast)
    }

    /// In the table's units.
    pub fn centroid(&self, gene: usize, class: usize, threshold: f32) -> f32 {
        self.means[gene] + self.spreads[gene] * self.offset(gene, class, threshold)
    }

    pub fn predict(&self, sample: ArrayView1<f32>, genes: usize) -> Prediction {
        let (mut scores, threshold) = (self.log_priors.clone(), self.threshold(genes));
        let standard = |gene: usize| (gene, (sample[gene] - self.means[gene]) / self.spreads[gene]);
        let measured: Vec<_> = self
            .genes(genes)
            .map(standard)
            .filter(|(_, z)| !z.is_nan())
            .collect();
        for &(gene, z) in &measured {
            for (class, score) in scores.iter_mut().enumerate() {
                let offset = self.offset(gene, class, threshold);
                *score += f64::from(offset * (z - offset / 2.0));
            }
        }
        let class = (0..scores.len())
            .rev()
            .max_by(|&a, &b| scores[a].total_cmp(&scores[b]))
            .unwrap_or(0);
        let odds = || scores.iter().map(|score| (score - scores[class]).exp());
        let total: f64 = odds().sum();
        let squares = measured
            .iter()
            .map(|&(gene, z)| f64::from(z - self.offset(gene, class, 0.0)).powi(2));
        Prediction {
            class: class as u32,
            probabilities: odds().map(|odds| odds / total).collect(),
            distance: (squares.sum::<f64>() / measured.len() as f64).sqrt(),
        }
    }
}

/// The samples to learn from, and the places of those held out, with the classes dealt evenly.
fn folds(
    samples: &[Labelled],
    folds: usize,
    seed: u64,
) -> impl Iterator<Item = (Vec<Labelled>, Vec<usize>)> {
    let mut order = Vec::from_iter(0..samples.len());
    order.shuffle(&mut stream(seed, folds));
    let order = order.lowest_first(|&at| samples[at].1.into());
    (0..folds.min(samples.len())).map(move |fold| {
        let held: Vec<usize> = order.iter().copied().skip(fold).step_by(folds).collect();
        let rest = (0..samples.len()).filter(|at| !held.contains(at));
        (rest.map(|at| samples[at]).collect(), held)
    })
}

/// A classifier with its number of genes chosen by cross-validation.
pub struct Classifier {
    pub centroids: Centroids,
    pub genes: usize,
    /// Each number of genes that was tried, and its accuracy. The best of these flatters.
    pub tried: Vec<(usize, f64)>,
}

impl Classifier {
    pub async fn train(
        values: &Matrix,
        samples: &[Labelled],
        classes: usize,
        seed: u64,
        pool: &Pool,
    ) -> Result<Self> {
        let doubling = std::iter::successors(Some(8), |genes| Some(2 * genes));
        let counts: Vec<usize> = doubling
            .take_while(|&genes| genes < values.nrows())
            .chain([values.nrows()])
            .collect();
        let mut faults = vec![(0_usize, 0.0_f64); counts.len()];
        for (fold, (rest, held)) in folds(samples, INNER_FOLDS, seed).enumerate() {
            pool.checkpoint(fold as f64 / INNER_FOLDS as f64).await?;
            let centroids = Centroids::fit(values, &rest, classes);
            for (sample, class) in held.into_iter().map(|at| samples[at]) {
                let sample = values.column(sample).to_owned();
                for (&genes, (errors, loss)) in counts.iter().zip(&mut faults) {
                    let found = centroids.predict(sample.view(), genes);
                    *errors += usize::from(found.class != class);
                    *loss -=
                        found.probabilities[class as usize].max(1e-12).ln() / samples.len() as f64;
                }
            }
        }
        // Among equals, the fewest genes that are about as sure of the right answers.
        let best =
            (0..counts.len()).min_by_key(|&at| (faults[at].0, (100.0 * faults[at].1) as u32));
        let accuracy = |(errors, _): &(usize, f64)| 1.0 - *errors as f64 / samples.len() as f64;
        Ok(Self {
            centroids: Centroids::fit(values, samples, classes),
            genes: counts[best.unwrap_or(0)],
            tried: counts
                .into_iter()
                .zip(faults.iter().map(accuracy))
                .collect(),
        })
    }

    pub fn predict(&self, sample: ArrayView1<f32>) -> Prediction {
        self.centroids.predict(sample, self.genes)
    }
}

/// Each sample as a classifier sees it whose genes, and their number, were chosen without it.
pub async fn cross_validate(
    values: &Matrix,
    samples: &[Labelled],
    classes: usize,
    seed: u64,
    pool: &Pool,
) -> Result<Vec<Prediction>> {
    let mut found = vec![None; samples.len()];
    for (fold, (rest, held)) in folds(samples, FOLDS, seed).enumerate() {
        let part = pool.part(fold as f64 / FOLDS as f64..(fold + 1) as f64 / FOLDS as f64);
        let classifier = Classifier::train(values, &rest, classes, seed, &part).await?;
        for at in held {
            found[at] = Some(classifier.predict(values.column(samples[at].0)));
        }
    }
    Ok(found.into_iter().flatten().collect())
}
