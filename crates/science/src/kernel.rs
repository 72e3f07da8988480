//! The one blocked SIMD loop over pairs of rows: distances, correlations and Gram matrices.
//!
//! Rows are packed eight to a panel, so that a tile of 4 × 8 sums stays in registers while the
//! loop runs along the rows. No fused multiply-add is used, so every machine gives the same bits.

#[cfg(target_arch = "x86_64")]
mod avx2;

use std::ops::Range;

use bytemuck::cast;
use ndarray::{Array2, ArrayView2};
use wide::{f32x4, i16x8, i32x4};

/// Rows in a panel, and columns in a tile.
pub const PANEL: usize = 8;
const TILE_ROWS: usize = 4;
/// Long rows are summed in stretches, which keeps rounding error near that of a short row.
pub const STRETCH: usize = 256;

/// One value of each of a panel's rows.
pub type Lanes = [f32x4; 2];
/// One value for each row of a panel against each row of another.
pub type Square = [Lanes; PANEL];

/// What is summed over the positions of two rows.
pub trait Term {
    /// The sum of no terms.
    const EMPTY: f32x4 = f32x4::ZERO;

    /// For a product, which the command computes in wider vectors: whether it is of packed `i16`.
    const PRODUCT_IS_PACKED: Option<bool> = None;

    fn term(a: f32x4, b: f32x4) -> f32x4;

    #[inline(always)]
    fn add(sum: f32x4, term: f32x4) -> f32x4 {
        sum + term
    }
}

pub struct Product;
pub struct SquaredDifference;
pub struct AbsoluteDifference;
/// A term that is never negative, counted as 0 where either value is missing.
pub struct WherePresent<T>(T);
/// Each cell holds two `i16` and each sum an `i32`: twice the speed of [`Product`], for screening.
pub struct PackedProduct;

impl Term for Product {
    const PRODUCT_IS_PACKED: Option<bool> = Some(false);

    #[inline(always)]
    fn term(a: f32x4, b: f32x4) -> f32x4 {
        a * b
    }
}

impl Term for SquaredDifference {
    #[inline(always)]
    fn term(a: f32x4, b: f32x4) -> f32x4 {
        (a - b) * (a - b)
    }
}

impl Term for AbsoluteDifference {
    #[inline(always)]
    fn term(a: f32x4, b: f32x4) -> f32x4 {
        (a - b).abs()
    }
}

impl<T: Term> Term for WherePresent<T> {
    #[inline(always)]
    fn term(a: f32x4, b: f32x4) -> f32x4 {
        let term = T::term(a, b);
        term & term.simd_eq(term)
    }
}

impl Term for PackedProduct {
    const PRODUCT_IS_PACKED: Option<bool> = Some(true);

    #[inline(always)]
    fn term(a: f32x4, b: f32x4) -> f32x4 {
        cast(cast::<_, i16x8>(a).dot(cast(b)))
    }

    #[inline(always)]
    fn add(sum: f32x4, term: f32x4) -> f32x4 {
        cast(cast::<_, i32x4>(sum) + cast::<_, i32x4>(term))
    }
}

/// The sum of a term over two rows of one length.
#[inline]
pub fn pair<T: Term>(a: &[f32], b: &[f32]) -> f32 {
    let term = |a: &[f32; 4], b: &[f32; 4]| T::term(f32x4::from_array(*a), f32x4::from_array(*b));
    let (a_fours, a_rest) = a.as_chunks::<4>();
    let (b_fours, b_rest) = b.as_chunks::<4>();
    let (a_eights, a_odd) = a_fours.as_chunks::<2>();
    let (b_eights, b_odd) = b_fours.as_chunks::<2>();
    let mut sums = [f32x4::ZERO; 2];
    for (a, b) in a_eights.iter().zip(b_eights) {
        sums = [sums[0] + term(&a[0], &b[0]), sums[1] + term(&a[1], &b[1])];
    }
    for (a, b) in a_odd.iter().zip(b_odd) {
        sums[0] += term(a, b);
    }
    for (&a, &b) in a_rest.iter().zip(b_rest) {
        sums[1] += term(&[a, 0.0, 0.0, 0.0], &[b, 0.0, 0.0, 0.0]);
    }
    let [a, b, c, d] = (sums[0] + sums[1]).to_array();
    (a + b) + (c + d)
}

/// Rows laid out for [`for_each_tile`], padded with rows of zeros to a whole panel.
pub struct Panels {
    lanes: Vec<Lanes>,
    rows: usize,
    depth: usize,
}

impl Panels {
    pub fn new(matrix: ArrayView2<f32>) -> Self {
        Self::mapped(matrix, |value| value)
    }

    /// Packs a function of each value.
    pub fn mapped(matrix: ArrayView2<f32>, map: impl Fn(f32) -> f32) -> Self {
        Self::from_fn(matrix.nrows(), matrix.ncols(), |row, cells| {
            for (cell, &value) in cells.iter_mut().zip(matrix.row(row)) {
                *cell = map(value);
            }
        })
    }

    /// Packs rows of `depth` cells, each written by `fill(row, cells)`.
    pub fn from_fn(rows: usize, depth: usize, mut fill: impl FnMut(usize, &mut [f32])) -> Self {
        let mut lanes = vec![Lanes::default(); rows.div_ceil(PANEL) * depth];
        let mut cells = vec![0.0; depth];
        for row in 0..rows {
            fill(row, &mut cells);
            let panel = &mut lanes[row / PANEL * depth..][..depth];
            let panel: &mut [[f32; PANEL]] = bytemuck::cast_slice_mut(panel);
            for (lanes, &cell) in panel.iter_mut().zip(&cells) {
                lanes[row % PANEL] = cell;
            }
        }
        Self { lanes, rows, depth }
    }

    /// These rows, in this order.
    pub fn select(&self, rows: &[u32]) -> Self {
        Self::from_fn(rows.len(), self.depth, |at, cells| {
            let row = rows[at] as usize;
            let panel: &[[f32; PANEL]] = bytemuck::cast_slice(self.panel(row));
            cells
                .iter_mut()
                .zip(panel)
                .for_each(|(cell, lanes)| *cell = lanes[row % PANEL]);
        })
    }

    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The panel that holds a row.
    #[inline]
    pub fn panel(&self, row: usize) -> &[Lanes] {
        &self.lanes[row / PANEL * self.depth..][..self.depth]
    }
}

/// Calls `visit(row, column, sums)` with the sums of a row of `left` against the eight rows of
/// `right` from `column` on. The last lanes may be padding, past `columns.end`.
///
/// `columns` must start at a multiple of [`PANEL`]. Keep `rows` to a few hundred, to stay in cache.
#[inline(always)]
pub fn for_each_tile<T: Term>(
    (left, rows): (&Panels, Range<usize>),
    (right, columns): (&Panels, Range<usize>),
    mut visit: impl FnMut(usize, usize, Lanes),
) {
    assert!(left.depth == right.depth && columns.start.is_multiple_of(PANEL));
    let first_row = rows.start - rows.start % TILE_ROWS;
    let mut sums = Tile::default();
    for column in columns.step_by(PANEL) {
        let right_panel = right.panel(column);
        for top in (first_row..rows.end).step_by(TILE_ROWS) {
            tile::<T>(
                left.panel(top),
                top % PANEL / TILE_ROWS,
                right_panel,
                &mut sums,
            );
            for (row, &sums) in (top..).zip(&sums) {
                if rows.contains(&row) {
                    visit(row, column, sums);
                }
            }
        }
    }
}

/// Writes the sums of one panel against another.
#[inline(always)]
pub fn square<T: Term>(left: &[Lanes], right: &[Lanes], sums: &mut Square) {
    for (half, sums) in sums.as_chunks_mut().0.iter_mut().enumerate() {
        tile::<T>(left, half, right, sums);
    }
}

type Tile = [Lanes; TILE_ROWS];

// Out of line, so that the caller's variables do not push the sums out of the registers. It writes
// in place because WebAssembly copies a value this large by a slow call.
#[inline(never)]
fn tile<T: Term>(left: &[Lanes], half: usize, right: &[Lanes], sums: &mut Tile) {
    let part = |start: usize| {
        let end = left.len().min(start + STRETCH);
        let (left, right) = (&left[start..end], &right[start..end]);
        #[cfg(target_arch = "x86_64")]
        if let Some(sums) = avx2::stretch::<T>(left, half, right) {
            return sums;
        }
        stretch::<T>(left, half, right)
    };
    *sums = part(0);
    for start in (STRETCH..left.len()).step_by(STRETCH) {
        for (sums, more) in sums.iter_mut().zip(part(start)) {
            *sums = [T::add(sums[0], more[0]), T::add(sums[1], more[1])];
        }
    }
}

#[inline(always)]
fn stretch<T: Term>(left: &[Lanes], half: usize, right: &[Lanes]) -> Tile {
    let left: &[[[f32; TILE_ROWS]; 2]] = bytemuck::cast_slice(left);
    let mut sums = [[T::EMPTY; 2]; TILE_ROWS];
    for (left, &[low, high]) in left.iter().zip(right) {
        let [a, b, c, d] = &left[half & 1];
        let step = |[first, second]: Lanes, value: &f32| {
            let value = f32x4::splat(*value);
            [
                T::add(first, T::term(value, low)),
                T::add(second, T::term(value, high)),
            ]
        };
        sums = [
            step(sums[0], a),
            step(sums[1], b),
            step(sums[2], c),
            step(sums[3], d),
        ];
    }
    sums
}

/// The sums of `rows` of `left` against `columns` of `right`, which start at a multiple of [`PANEL`].
pub fn block<T: Term>(
    (left, rows): (&Panels, Range<usize>),
    (right, columns): (&Panels, Range<usize>),
) -> Array2<f32> {
    let (top, start, width) = (rows.start, columns.start, columns.len());
    let mut sums = vec![0.0; rows.len() * width];
    let shape = (rows.len(), width);
    for_each_tile::<T>((left, rows), (right, columns), |row, column, lanes| {
        let lanes: [f32; PANEL] = cast(lanes);
        let rest = &mut sums[(row - top) * width..][..width][column - start..];
        match rest.first_chunk_mut() {
            Some(whole) => *whole = lanes,
            None => rest.copy_from_slice(&lanes[..rest.len()]),
        }
    });
    Array2::from_shape_vec(shape, sums).expect("one sum for each pair")
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::random::stream;

    fn agrees<T: Term>(term: fn(f64, f64) -> f64, missing: f64) {
        for (rows, depth) in [(1, 1), (5, 3), (13, 8), (21, 37), (9, 700)] {
            let mut random = stream(1, depth);
            let matrix = Array2::from_shape_simple_fn((rows, depth), || {
                if random.random_bool(missing) {
                    f32::NAN
                } else {
                    random.random_range(-1.0..1.0)
                }
            });
            let panels = Panels::new(matrix.view());
            let top = rows / 3;
            let sums = block::<T>((&panels, top..rows), (&panels, 0..rows));
            for ((row, column), &sum) in sums.indexed_iter() {
                let [a, b] = [row + top, column].map(|at| matrix.row(at).to_slice().unwrap());
                let terms = a.iter().zip(b).map(|(&a, &b)| term(a.into(), b.into()));
                let naive: f64 = terms.filter(|term| !term.is_nan()).sum();
                for fast in [sum, pair::<T>(a, b)] {
                    assert!((f64::from(fast) - naive).abs() < 1e-5 * (1.0 + naive.abs()));
                }
            }
        }
    }

    #[test]
    fn every_term_agrees_with_a_plain_loop() {
        agrees::<Product>(|a, b| a * b, 0.0);
        agrees::<SquaredDifference>(|a, b| (a - b).powi(2), 0.0);
        agrees::<AbsoluteDifference>(|a, b| (a - b).abs(), 0.0);
        agrees::<WherePresent<SquaredDifference>>(|a, b| (a - b).powi(2), 0.2);
    }
}
