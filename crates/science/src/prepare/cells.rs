//! Single cells: evening out their depth, and finding the genes that vary most.

use super::pace;
use crate::{Matrix, Ordered, Pool, Result, summary::median};

/// Every cell is scaled to this many counts.
const DEPTH: f64 = 1e4;
/// On each side of a gene, so many others of like mean give its expected variance.
const TREND_REACH: usize = 50;

pub fn log_normalised(count: f32, total: f64) -> f32 {
    if count == 0.0 {
        0.0
    } else {
        (1.0 + DEPTH * f64::from(count) / total).log2() as f32
    }
}

/// The values must not be negative.
pub async fn log_normalise(matrix: &mut Matrix, pool: &Pool) -> Result<()> {
    let (genes, cells) = matrix.dim();
    let mut totals = vec![0.0; cells];
    for gene in matrix.rows() {
        totals
            .iter_mut()
            .zip(gene)
            .for_each(|(total, count)| *total += f64::from(count.max(0.0)));
    }
    for (index, mut gene) in matrix.rows_mut().into_iter().enumerate() {
        pace(pool, index, genes, cells).await?;
        gene.iter_mut()
            .zip(&totals)
            .for_each(|(count, &total)| *count = log_normalised(*count, total));
    }
    Ok(())
}

/// From each gene's mean and variance, those whose variance most exceeds the median of the genes of
/// like mean, in their own order. Constant genes are never among them.
pub fn variable_for_their_mean(genes: &[[f64; 2]], most: usize) -> Vec<usize> {
    let varying = (0..genes.len()).filter(|&gene| genes[gene][1] > 0.0);
    let by_mean = varying.lowest_first(|&gene| genes[gene][0]);
    let excess = |(at, &gene): (usize, &usize)| {
        let alike =
            &by_mean[at.saturating_sub(TREND_REACH)..by_mean.len().min(at + TREND_REACH + 1)];
        (
            gene,
            genes[gene][1] - median(alike.iter().map(|&other| genes[other][1])),
        )
    };
    let ranked = by_mean
        .iter()
        .enumerate()
        .map(excess)
        .highest_first(|gene| gene.1);
    ranked
        .into_iter()
        .take(most)
        .map(|gene| gene.0)
        .lowest_first(|&gene| gene as f64)
}
