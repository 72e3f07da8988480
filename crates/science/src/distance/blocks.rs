//! Distances a block at a time, on the SIMD kernel.

use std::{ops::Range, sync::OnceLock};

use bytemuck::{cast_mut, cast_ref};
use ndarray::Array2;
use serde::{Deserialize, Serialize};
use wide::f32x4;

use super::{Metric, Profiles, kendall::Orders, missing::MissingValues, ranks::Ranks};
use crate::kernel::{
    AbsoluteDifference, PANEL, Panels, Product, Square, SquaredDifference, WherePresent, square,
};

/// Columns are taken in strips of about this many values, which stay in the cache.
const STRIP_VALUES: usize = 1 << 16;

/// Gives blocks of distances between rows. Each worker packs the rows when it first needs them.
#[derive(Serialize, Deserialize)]
pub struct Comparer {
    profiles: Profiles,
    #[serde(skip)]
    packed: OnceLock<Packed>,
}

struct Packed {
    /// For correlations a missing value is 0 here; for differences it stays NaN.
    values: Panels,
    missing: Option<MissingValues>,
    ranks: Option<Ranks>,
    orders: Option<Orders>,
}

impl Packed {
    fn new(profiles: &Profiles) -> Self {
        let (metric, has_missing) = (profiles.metric, profiles.has_missing());
        let missing = if metric.is_correlation() {
            0.0
        } else {
            f32::NAN
        };
        let filled = |value: f32| if value.is_nan() { missing } else { value };
        Self {
            values: Panels::mapped(profiles.values().view(), filled),
            missing: has_missing.then(|| MissingValues::new(profiles)),
            ranks: (has_missing && metric == Metric::Spearman).then(|| Ranks::new(profiles)),
            orders: (metric == Metric::Kendall).then(|| Orders::new(profiles)),
        }
    }
}

impl Comparer {
    pub fn new(profiles: Profiles) -> Self {
        Self {
            profiles,
            packed: OnceLock::new(),
        }
    }

    pub fn profiles(&self) -> &Profiles {
        &self.profiles
    }

    /// A rough time for one pair.
    pub fn nanoseconds_each(&self) -> f64 {
        let profiles = &self.profiles;
        profiles
            .metric
            .nanoseconds_each(profiles.values().ncols(), profiles.has_missing())
    }

    /// The distances from `rows` to `columns`, which start at a multiple of [`PANEL`]. NaN marks a
    /// pair that shares too few positions.
    pub fn block(&self, rows: Range<usize>, columns: Range<usize>) -> Array2<f32> {
        let mut cells = vec![0.0; rows.len() * columns.len()];
        let mut lines: Vec<&mut [f32]> = cells.chunks_mut(columns.len().max(1)).collect();
        self.fill(rows.start, columns.start, &mut lines);
        Array2::from_shape_vec((rows.len(), columns.len()), cells).expect("one cell for each pair")
    }

    /// Writes a block into lines, none of which is longer than the last.
    pub(super) fn fill(&self, first_row: usize, first_column: usize, lines: &mut [&mut [f32]]) {
        assert!(first_column.is_multiple_of(PANEL));
        let packed = self.packed.get_or_init(|| Packed::new(&self.profiles));
        let width = lines.last().map_or(0, |line| line.len());
        let strip = (STRIP_VALUES / (self.profiles.values().ncols() + 1) / PANEL + 1) * PANEL;
        let (end, mut distances) = (first_row + lines.len(), Square::default());
        for start in (0..width).step_by(strip) {
            for top in (first_row / PANEL * PANEL..end).step_by(PANEL) {
                let rows = top.max(first_row)..end.min(top + PANEL);
                let lines = &mut lines[rows.start - first_row..rows.end - first_row];
                for at in (start..width.min(start + strip)).step_by(PANEL) {
                    self.square(packed, [top, first_column + at], &mut distances);
                    let cells: &[[f32; PANEL]; PANEL] = cast_ref(&distances);
                    for (line, cells) in lines.iter_mut().zip(&cells[rows.start - top..]) {
                        let rest = line.get_mut(at..).unwrap_or_default();
                        match rest.first_chunk_mut() {
                            Some(whole) => *whole = *cells,
                            None => rest.copy_from_slice(&cells[..rest.len()]),
                        }
                    }
                }
            }
        }
    }

    /// The distances between the panels that start at two rows.
    fn square(&self, packed: &Packed, corner: [usize; 2], distances: &mut Square) {
        let (profiles, metric) = (&self.profiles, self.profiles.metric);
        let [left, right] = [
            packed.values.panel(corner[0]),
            packed.values.panel(corner[1]),
        ];
        match (metric, &packed.missing) {
            _ if let Some(orders) = &packed.orders => {
                let rows = |first: usize| first..profiles.values().nrows();
                for (a, taus) in
                    rows(corner[0]).zip(cast_mut::<_, [[f32; PANEL]; PANEL]>(distances))
                {
                    rows(corner[1])
                        .zip(taus)
                        .for_each(|(b, tau)| *tau = orders.tau(a, b));
                }
            }
            (Metric::Euclidean, None) => square::<SquaredDifference>(left, right, distances),
            (Metric::Manhattan, None) => square::<AbsoluteDifference>(left, right, distances),
            (Metric::Euclidean, _) => {
                square::<WherePresent<SquaredDifference>>(left, right, distances)
            }
            (Metric::Manhattan, _) => {
                square::<WherePresent<AbsoluteDifference>>(left, right, distances)
            }
            _ => square::<Product>(left, right, distances),
        }
        let mut shared = Square::default();
        if let Some(missing) = &packed.missing {
            missing.count_shared(corner, &mut shared);
            match &packed.ranks {
                Some(ranks) => ranks.correlate(profiles, corner, &shared, distances),
                None if metric == Metric::Kendall => {}
                None if metric.is_correlation() => {
                    missing.correlate(profiles, [left, right], corner, &shared, distances);
                }
                None => {
                    let length = profiles.values().ncols() as f32;
                    for (sums, shared) in distances
                        .as_flattened_mut()
                        .iter_mut()
                        .zip(shared.as_flattened())
                    {
                        *sums *= length / *shared;
                    }
                }
            }
        }
        let distances: &mut [f32x4; 2 * PANEL] = cast_mut(distances);
        match metric {
            Metric::Euclidean => distances.iter_mut().for_each(|sums| *sums = sums.sqrt()),
            Metric::Manhattan => {}
            _ => distances
                .iter_mut()
                .for_each(|r| *r = metric.of_correlations(*r)),
        }
        if packed.missing.is_some() {
            let least = f32x4::splat(metric.least_shared(profiles.values().ncols()) as f32);
            for (distances, shared) in distances.iter_mut().zip(shared.as_flattened()) {
                *distances = shared
                    .simd_lt(least)
                    .select(f32x4::splat(f32::NAN), *distances);
            }
        }
    }
}
