//! A network whose weights are correlations raised to a power, and its topological overlap.

use std::{ops::Range, sync::OnceLock};

use ndarray::{Array2, ArrayView2};
use serde::{Deserialize, Serialize};

use crate::{
    Matrix, Pool, Result, Sharded, bulk,
    distance::{DistanceMatrix, Metric, embed, matrix::Row},
    kernel::{PANEL, Panels, Product, block, pair},
    summary::{Line, Moments},
};

const HIGHEST_POWER: usize = 20;
/// The R² from which connectivities count as scale-free.
const GOOD_FIT: f64 = 0.85;
const BINS: usize = 10;
/// Smaller weights count as 0, since their products would be subnormal, and slow.
const NEGLIGIBLE: f32 = 1e-12;
const STRIP: usize = 4 * PANEL;

#[derive(Clone, Serialize, Deserialize)]
pub struct Network {
    /// Centred and of unit length, with a missing value at the mean.
    #[serde(with = "bulk::matrix")]
    genes: Matrix,
    is_signed: bool,
    #[serde(skip)]
    packed: OnceLock<std::sync::Arc<Panels>>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct PowerFit {
    pub power: usize,
    /// R² of log frequency on log connectivity; negative where the slope is positive.
    pub fit: f64,
    pub mean_connectivity: f64,
}

impl PowerFit {
    fn of(power: usize, connectivities: &[f64]) -> Self {
        let lowest = connectivities.iter().copied().fold(f64::INFINITY, f64::min);
        let width = (connectivities.iter().copied().fold(0.0, f64::max) - lowest) / BINS as f64;
        let mut bins = [(0.0, 0.0); BINS];
        for own in connectivities {
            let bin = &mut bins[(((own - lowest) / width) as usize).min(BINS - 1)];
            *bin = (bin.0 + 1.0, bin.1 + own);
        }
        let line = Line::through(bins.iter().zip(0..).map(|(&(count, sum), at): (_, u8)| {
            let middle = if sum > 0.0 {
                sum / count
            } else {
                lowest + (f64::from(at) + 0.5) * width
            };
            (
                middle.log10(),
                (count / connectivities.len() as f64 + 1e-9).log10(),
            )
        }));
        Self {
            power,
            fit: -line.correlation * line.correlation.abs(),
            mean_connectivity: Moments::of(connectivities.iter().copied()).mean,
        }
    }
}

impl Network {
    pub fn new(values: ArrayView2<f32>, is_signed: bool) -> Self {
        let mut genes = Array2::zeros(values.dim());
        for (mut unit, gene) in genes.rows_mut().into_iter().zip(values.rows()) {
            for (cell, value) in unit.iter_mut().zip(embed(&gene.to_vec(), Metric::Pearson)) {
                *cell = if value.is_nan() { 0.0 } else { value as f32 };
            }
        }
        Self {
            genes: genes.into(),
            is_signed,
            packed: OnceLock::new(),
        }
    }

    /// Rows whose dot products are the genes' correlations.
    pub fn genes(&self) -> &Matrix {
        &self.genes
    }

    /// From 0 to 1, and 0 between a gene and itself.
    fn similarities(&self, rows: Range<usize>) -> Array2<f32> {
        let packed = self
            .packed
            .get_or_init(|| Panels::new(self.genes.view()).into());
        let mut found = block::<Product>((packed, rows.clone()), (packed, 0..packed.rows()));
        match self.is_signed {
            true => found.mapv_inplace(|correlation| (0.5 + 0.5 * correlation).clamp(0.0, 1.0)),
            false => found.mapv_inplace(|correlation| correlation.abs().min(1.0)),
        }
        rows.enumerate()
            .for_each(|(at, gene)| found[(at, gene)] = 0.0);
        found
    }

    /// How near to scale-free each power makes the network.
    pub async fn power_fits(&self, pool: &Pool) -> Result<Vec<PowerFit>> {
        let genes = pool.concat(self).await?;
        let fit = |power: usize| {
            PowerFit::of(
                power,
                &Vec::from_iter(genes.iter().map(|gene| gene[power - 1].into())),
            )
        };
        Ok((1..=HIGHEST_POWER).map(fit).collect())
    }

    /// The lowest power that fits well, if one does.
    pub fn fitting_power(fits: &[PowerFit]) -> Option<usize> {
        fits.iter()
            .find(|found| found.fit >= GOOD_FIT)
            .map(|found| found.power)
    }

    /// What WGCNA's authors advise for so many samples, where no power fits.
    pub fn usual_power(&self) -> usize {
        let unsigned = 10 - (self.genes.ncols() / 10).clamp(1, 4);
        if self.is_signed {
            2 * unsigned
        } else {
            unsigned
        }
    }

    pub fn seconds_to_overlap(&self) -> f64 {
        1e-10 * (self.genes.nrows() as f64).powi(3) / 2.0
    }

    /// Refuses at once an overlap that would not fit.
    pub fn reserve_overlap(&self, pool: &Pool) -> Result<()> {
        pool.reserve(
            12 * (self.genes.nrows() as u64).pow(2),
            "The topological overlap",
            "Use fewer of the most variable genes.",
        )
    }

    /// One less the topological overlap of each pair of genes.
    pub async fn overlap_distances(&self, power: usize, pool: &Pool) -> Result<DistanceMatrix> {
        self.reserve_overlap(pool)?;
        let job = Overlaps {
            network: self.clone(),
            power,
            weights: OnceLock::new(),
        };
        DistanceMatrix::from_job(&job, pool).await
    }
}

fn raise(weights: &mut [f32], similarities: &[f32]) {
    for (weight, similarity) in weights.iter_mut().zip(similarities) {
        let product = *weight * similarity;
        *weight = if product < NEGLIGIBLE { 0.0 } else { product };
    }
}

impl Sharded for Network {
    /// Each gene's connectivity under each power.
    type Output = Vec<[f32; HIGHEST_POWER]>;
    const ALIGNMENT: usize = STRIP;

    fn items(&self) -> usize {
        self.genes.nrows()
    }

    fn nanoseconds_each(&self) -> f64 {
        self.genes.nrows() as f64 * (0.1 * self.genes.ncols() as f64 + 10.0)
    }

    fn run(&self, genes: Range<usize>) -> Self::Output {
        let connectivities = |similarities: ndarray::ArrayView1<f32>| {
            let (similarities, mut weights) = (similarities.to_vec(), vec![1.0; self.items()]);
            std::array::from_fn(|_| {
                let sum = pair::<Product>(&weights, &similarities);
                raise(&mut weights, &similarities);
                sum
            })
        };
        self.similarities(genes)
            .rows()
            .into_iter()
            .map(connectivities)
            .collect()
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Overlaps {
    network: Network,
    power: usize,
    /// With each gene's connectivity.
    #[serde(skip)]
    weights: OnceLock<(Panels, Vec<f32>)>,
}

impl Overlaps {
    fn weights_of(&self, rows: Range<usize>) -> Array2<f32> {
        let mut strip = self.network.similarities(rows);
        for row in strip
            .as_slice_mut()
            .expect("a block is contiguous")
            .chunks_mut(self.items())
        {
            let similarities = row.to_vec();
            (1..self.power).for_each(|_| raise(row, &similarities));
        }
        strip
    }

    fn all_weights(&self) -> (Panels, Vec<f32>) {
        let (genes, mut strip, mut connectivities) =
            (self.items(), Array2::zeros((0, 0)), Vec::new());
        let packed = Panels::from_fn(genes, genes, |gene, cells| {
            if gene.is_multiple_of(STRIP) {
                strip = self.weights_of(gene..genes.min(gene + STRIP));
            }
            let own = strip.row(gene % STRIP);
            connectivities.push(own.sum());
            ndarray::ArrayViewMut1::from(cells).assign(&own);
        });
        (packed, connectivities)
    }
}

impl Sharded for Overlaps {
    type Output = Vec<Row>;
    const ALIGNMENT: usize = STRIP;

    fn items(&self) -> usize {
        self.network.items()
    }

    fn nanoseconds_each(&self) -> f64 {
        1e9 * self.network.seconds_to_overlap() / self.items() as f64
    }

    fn run(&self, genes: Range<usize>) -> Vec<Row> {
        let (weights, connectivities) = self.weights.get_or_init(|| self.all_weights());
        let shared = block::<Product>((weights, genes.clone()), (weights, 0..genes.end));
        let row = |(at, gene): (usize, usize)| {
            let own: &[[f32; PANEL]] = bytemuck::cast_slice(weights.panel(gene));
            let distance = |other: usize| {
                let weight = own[other][gene % PANEL];
                1.0 - (shared[(at, other)] + weight)
                    / (connectivities[gene].min(connectivities[other]) + 1.0 - weight)
            };
            Row((0..gene).map(distance).collect())
        };
        genes.enumerate().map(row).collect()
    }
}
