//! The usable genes, renumbered with the regulators first, which is how every method sees them.

use ndarray::Axis;

use super::{DataQuality, InferenceMethod, Ranking, Size};
use crate::{Matrix, Ordered, Result, require, summary::Moments, text::counted};

pub(super) struct Genes {
    /// Row-major. Samples that have no value at all are left out.
    pub values: Matrix,
    /// The first so many genes are regulators.
    pub regulators: usize,
    /// Each gene's row in the data as given.
    pub rows: Vec<u32>,
    /// Each sample's column there.
    pub samples: Vec<usize>,
    pub quality: DataQuality,
}

impl Genes {
    pub fn new(data: &Matrix, regulators: Option<&[u32]>, method: InferenceMethod) -> Result<Self> {
        let measured = |&sample: &usize| data.column(sample).iter().any(|value| !value.is_nan());
        let samples: Vec<usize> = (0..data.ncols()).filter(measured).collect();
        let fewest = method.fewest_samples();
        require!(
            samples.len() >= fewest,
            "The method “{method}” needs at least {fewest} samples, and the table has {}. {}If samples are its rows, transpose it.",
            counted(samples.len(), "sample"),
            if samples.len() >= 3 {
                "Pearson correlation needs only 3, but with so few it is better to score the regulators' activities from their known targets. "
            } else {
                ""
            }
        );
        let mut regulates = vec![regulators.is_none(); data.nrows()];
        for &row in regulators.unwrap_or_default() {
            require!((row as usize) < data.nrows(), "The table has no row {row}.");
            regulates[row as usize] = true;
        }
        let mut quality = DataQuality::default();
        let mut rows = Vec::new();
        for (row, values) in (0..).zip(data.axis_iter(Axis(0))) {
            let moments = Moments::of(values.iter().copied());
            if moments.count < samples.len().div_ceil(2).max(3) {
                quality.sparse.push(row);
            } else if moments.deviation == 0.0 {
                quality.constant.push(row);
            } else {
                quality.missing_values += samples.len() - moments.count;
                rows.push(row);
            }
        }
        require!(
            rows.len() >= 2,
            "A network needs at least 2 genes that vary and have half of their values, and the table has {}.",
            rows.len()
        );
        let rows = rows.highest_first(|&row| regulates[row as usize].into());
        let regulators = rows.partition_point(|&row| regulates[row as usize]);
        require!(
            regulators > 0,
            "No regulator varies and has half of its values. Choose other regulators, or none to try every gene."
        );
        let cell = |(gene, sample): (usize, usize)| data[(rows[gene] as usize, samples[sample])];
        Ok(Self {
            values: Matrix::from_shape_fn((rows.len(), samples.len()), cell),
            regulators,
            rows,
            samples,
            quality,
        })
    }

    /// The gene at a row of the data as given, unless it was set aside.
    pub fn find(&self, row: u32) -> Option<u32> {
        let (regulators, others) = self.rows.split_at(self.regulators);
        let later = |_| others.binary_search(&row).map(|at| at + self.regulators);
        let found = regulators.binary_search(&row).or_else(later);
        found.ok().map(|gene| gene as u32)
    }

    pub fn size(&self) -> Size {
        Size {
            genes: self.rows.len(),
            regulators: self.regulators,
            samples: self.values.ncols(),
        }
    }

    pub fn directed_pairs(&self) -> u64 {
        self.regulators as u64 * (self.rows.len() as u64 - 1)
    }

    /// Numbers a ranking by the rows of the data as given, and adds what was set aside.
    pub fn restore(self, ranking: Ranking) -> Ranking {
        let ranking = ranking.renumbered(&self.rows);
        Ranking {
            regulators: self.rows[..self.regulators].to_vec(),
            pairs: if ranking.directed {
                self.directed_pairs()
            } else {
                self.size().undirected_pairs() as u64
            },
            quality: self.quality,
            ..ranking
        }
    }
}

pub(super) fn row(matrix: &Matrix, row: usize) -> &[f32] {
    matrix.row(row).to_slice().expect("row-major order")
}
