//! Exact nearest neighbours by Euclidean distance, in O(nk) memory and at worst O(n²p) time.
//!
//! Points are sorted into the leaves of a k-d tree. Eight at a time visit the leaves from the nearest
//! outwards, and pass over those whose bounding box is too far away.

use std::{ops::Range, sync::OnceLock};

use bytemuck::cast;
use ndarray::{ArrayView2, Axis, s};
use serde::{Deserialize, Serialize};
use wide::f32x4;

use crate::{
    Matrix, Ordered, Pool, Result, Sharded, bulk,
    kernel::{Lanes, PANEL, Panels, Square, SquaredDifference, pair, square},
    summary::Moments,
};

const LEAF: usize = 8 * PANEL;

crate::with_defaults! {
    pub struct NeighbourSettings {
        components: usize = 30,
        /// Counts the item itself, as Seurat and umap-learn do.
        neighbours: usize = 20,
        scale_genes: bool,
    }
}

/// The same number of others for each point, from the nearest outwards.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Neighbours {
    pub each: usize,
    #[serde(with = "bulk")]
    pub others: Vec<u32>,
    #[serde(with = "bulk")]
    pub distances: Vec<f32>,
}

impl Neighbours {
    pub fn points(&self) -> usize {
        self.others.len() / self.each
    }

    pub fn of(&self, point: usize) -> &[u32] {
        &self.others[point * self.each..][..self.each]
    }
}

/// `each` must be at least 1, and below the number of points, none of which may lack a value.
pub async fn nearest_neighbours(
    points: ArrayView2<'_, f32>,
    each: usize,
    pool: &Pool,
) -> Result<Neighbours> {
    let mut order = Vec::from_iter(0..points.nrows());
    sort_into_leaves(points, &mut order);
    let sorted = Matrix::from_shape_fn(points.dim(), |(at, axis)| points[(order[at], axis)]);
    let search = Search {
        points: sorted,
        each,
        leaves: OnceLock::new(),
    };
    let found = pool.concat(&search).await?;
    let mut neighbours = Neighbours {
        each,
        others: vec![0; found.len()],
        distances: vec![0.0; found.len()],
    };
    for (&point, nearest) in order.iter().zip(found.chunks(each)) {
        for (at, &(square, other)) in (point * each..).zip(nearest) {
            neighbours.others[at] = order[other as usize] as u32;
            neighbours.distances[at] = square.sqrt();
        }
    }
    Ok(neighbours)
}

fn sort_into_leaves(points: ArrayView2<f32>, order: &mut [usize]) {
    if order.len() <= LEAF {
        return;
    }
    let spread = |&axis: &usize| {
        let sample = order.iter().step_by(order.len() / LEAF);
        Moments::of(sample.map(|&point| points[(point, axis)])).deviation
    };
    let axis = (0..points.ncols()).highest_first(spread)[0];
    order.sort_by(|&a, &b| points[(a, axis)].total_cmp(&points[(b, axis)]));
    let (low, high) = order.split_at_mut((order.len() / 2).next_multiple_of(LEAF));
    sort_into_leaves(points, low);
    sort_into_leaves(points, high);
}

#[derive(Serialize, Deserialize)]
pub struct Search {
    #[serde(with = "bulk::matrix")]
    points: Matrix,
    each: usize,
    #[serde(skip)]
    leaves: OnceLock<(Panels, Vec<Leaf>)>,
}

struct Leaf {
    points: Range<usize>,
    centre: Vec<f32>,
    /// The lowest and the highest value along each axis.
    bounds: Vec<[f32; 2]>,
}

impl Leaf {
    fn new(all: &Matrix, start: usize) -> Self {
        let points = start..all.nrows().min(start + LEAF);
        let own = all.slice(s![points.clone(), ..]);
        let widen = |[low, high]: [f32; 2], &value: &f32| [low.min(value), high.max(value)];
        Self {
            centre: (own.sum_axis(Axis(0)) / points.len() as f32).to_vec(),
            bounds: own
                .columns()
                .into_iter()
                .map(|axis| axis.fold([f32::MAX, f32::MIN], widen))
                .collect(),
            points,
        }
    }

    /// No member is nearer than this to each of a panel's points, in squared distance.
    fn least_squares(&self, panel: &[Lanes]) -> [f32; PANEL] {
        let mut sums = Lanes::default();
        for (values, &[low, high]) in panel.iter().zip(&self.bounds) {
            for (sum, &values) in sums.iter_mut().zip(values) {
                let outside = (low - values).fast_max(values - high).fast_max(f32x4::ZERO);
                *sum += outside * outside;
            }
        }
        cast(sums)
    }
}

impl Search {
    /// Improves the lists of the panel that starts at `first`. A tie goes to the point seen earlier,
    /// which spreads identical points over their leaves and makes no hub of any.
    fn visit(&self, panels: &Panels, first: usize, leaf: &Leaf, nearest: &mut [(f32, u32)]) {
        let (own, mut squares) = (panels.panel(first), Square::default());
        let mut bounds = leaf
            .least_squares(own)
            .into_iter()
            .zip(nearest.chunks(self.each));
        if bounds.all(|(least, list)| least >= list[self.each - 1].0) {
            return;
        }
        for start in leaf.points.clone().step_by(PANEL) {
            square::<SquaredDifference>(own, panels.panel(start), &mut squares);
            for ((point, lanes), list) in (first..)
                .zip(&squares)
                .zip(nearest.chunks_exact_mut(self.each))
            {
                if !lanes[0]
                    .fast_min(lanes[1])
                    .simd_lt(f32x4::splat(list[self.each - 1].0))
                    .any()
                {
                    continue;
                }
                for (other, square) in (start..leaf.points.end).zip(cast::<_, [f32; PANEL]>(*lanes))
                {
                    let mut at = self.each - 1;
                    if square < list[at].0 && other != point {
                        while at > 0 && list[at - 1].0 > square {
                            list[at] = list[at - 1];
                            at -= 1;
                        }
                        list[at] = (square, other as u32);
                    }
                }
            }
        }
    }
}

impl Sharded for Search {
    /// Squared distances, with the other point.
    type Output = Vec<(f32, u32)>;

    fn items(&self) -> usize {
        self.points.nrows().div_ceil(LEAF)
    }

    fn nanoseconds_each(&self) -> f64 {
        0.05 * (LEAF * self.points.len()) as f64 + 2e5
    }

    fn run(&self, items: Range<usize>) -> Self::Output {
        let (panels, leaves) = self.leaves.get_or_init(|| {
            let starts = (0..self.points.nrows()).step_by(LEAF);
            (
                Panels::new(self.points.view()),
                starts.map(|start| Leaf::new(&self.points, start)).collect(),
            )
        });
        let mut found = Vec::new();
        for own in &leaves[items] {
            let others = leaves.iter().filter(|other| other.points != own.points);
            let others =
                others.map(|other| (pair::<SquaredDifference>(&own.centre, &other.centre), other));
            let others = others.lowest_first(|other| other.0.into());
            let mut nearest = vec![(f32::INFINITY, 0); own.points.len() * self.each];
            for leaf in [own].into_iter().chain(others.iter().map(|other| other.1)) {
                for (first, lists) in own
                    .points
                    .clone()
                    .step_by(PANEL)
                    .zip(nearest.chunks_mut(PANEL * self.each))
                {
                    self.visit(panels, first, leaf, lists);
                }
            }
            found.append(&mut nearest);
        }
        found
    }
}
