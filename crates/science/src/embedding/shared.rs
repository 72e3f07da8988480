//! The graph of shared nearest neighbours (Levine et al. 2015), with Seurat's pruning.

use super::{NeighbourSettings, Neighbours};
use crate::interactome::{Adjacency, Graph, leiden::LeidenSettings};

/// Pairs whose neighbourhoods have a lower Jaccard index get no edge.
const LEAST_OVERLAP: f64 = 1.0 / 15.0;

crate::with_defaults! {
    pub struct CommunitySettings {
        /// Seurat's default.
        resolution: f64 = 0.8,
        restarts: usize = 10,
        seed: u64 = 1,
        graph: NeighbourSettings,
    }
}

impl CommunitySettings {
    pub fn leiden(&self) -> LeidenSettings {
        let Self {
            resolution,
            restarts,
            seed,
            ..
        } = *self;
        LeidenSettings {
            resolution,
            restarts,
            seed,
        }
    }
}

/// Each edge's weight is the Jaccard index of two neighbourhoods, which include their own points.
/// A point always keeps the edge to its nearest neighbour, so that none is left alone.
pub fn shared_neighbours(neighbours: &Neighbours) -> (Graph, Vec<f64>) {
    let points = neighbours.points();
    let around = |point: u32| neighbours.of(point as usize).iter().copied().chain([point]);
    let arcs =
        (0..points as u32).flat_map(|point| around(point).map(move |other| [other, point, 0]));
    let chosen_by = Adjacency::new(points, arcs);
    let is_nearest = |a: u32, b: u32| neighbours.of(a as usize)[0] == b;
    let (mut ends, mut weights) = (Vec::new(), Vec::new());
    let (mut shared, mut met) = (vec![0_u32; points], Vec::new());
    for point in 0..points as u32 {
        for middle in around(point) {
            for &other in chosen_by
                .neighbours(middle)
                .iter()
                .rev()
                .take_while(|&&other| other > point)
            {
                met.extend((shared[other as usize] == 0).then_some(other));
                shared[other as usize] += 1;
            }
        }
        for other in met.drain(..) {
            let both = f64::from(std::mem::take(&mut shared[other as usize]));
            let overlap = both / (2.0 * (neighbours.each + 1) as f64 - both);
            if overlap >= LEAST_OVERLAP || is_nearest(point, other) || is_nearest(other, point) {
                ends.push([point, other]);
                weights.push(overlap);
            }
        }
    }
    (Graph::new(points, ends, false), weights)
}
