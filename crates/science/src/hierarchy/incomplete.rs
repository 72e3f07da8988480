//! The few rows with missing values in a tree that otherwise needs no matrix: O(mn) memory for m of them.
//!
//! A cluster that holds such a row has no mean to stand for it, so it keeps its distance to every
//! other cluster, by Lance and Williams's updates. Distances are in the units of the [`Cloud`].

use std::ops::Range;

use itertools::Itertools;
use ndarray::{ArrayView2, Axis};
use serde::{Deserialize, Serialize};

use super::{
    Linkage,
    cloud::{Cloud, Means},
    greedy::closest,
    neighbours::Neighbour,
};
use crate::{
    Pool, Result, Sharded,
    distance::{Comparer, Metric, Profiles, matrix::Row},
    kernel::PANEL,
};

struct Cluster {
    name: u32,
    height: f64,
    /// By name.
    distances: Vec<f32>,
}

pub struct Incomplete {
    linkage: Linkage,
    clusters: Vec<Cluster>,
    /// Of every cluster, by name.
    sizes: Vec<f32>,
}

/// The distances from the first so many rows to all.
#[derive(Serialize, Deserialize)]
pub(crate) struct FirstRows(Comparer, usize);

impl Sharded for FirstRows {
    type Output = Vec<Row>;
    const ALIGNMENT: usize = PANEL;

    fn items(&self) -> usize {
        self.1
    }

    fn nanoseconds_each(&self) -> f64 {
        self.0.nanoseconds_each() * self.0.profiles().values().nrows() as f64
    }

    fn run(&self, items: Range<usize>) -> Vec<Row> {
        let block = self.0.block(items, 0..self.0.profiles().values().nrows());
        block
            .rows()
            .into_iter()
            .map(|row| Row(row.to_vec().split_off(self.1)))
            .collect()
    }
}

impl Incomplete {
    pub fn none(items: usize, linkage: Linkage) -> Self {
        Self {
            linkage,
            clusters: Vec::new(),
            sizes: vec![1.0; items],
        }
    }

    pub fn names(&self) -> usize {
        self.sizes.len()
    }

    /// Every pair of rows must share enough values to have a distance.
    pub async fn of(
        rows: ArrayView2<'_, f32>,
        lacking: &[usize],
        metric: Metric,
        linkage: Linkage,
        pool: &Pool,
    ) -> Result<Self> {
        let mut all = Self::none(rows.nrows(), linkage);
        if lacking.is_empty() {
            return Ok(all);
        }
        let order = lacking.iter().copied().chain(0..rows.nrows()).collect_vec();
        let job = FirstRows(
            Comparer::new(Profiles::new(rows.select(Axis(0), &order).view(), metric)),
            lacking.len(),
        );
        let flat = (lacking.len()..order.len())
            .map(|row| f32::from(job.0.profiles().is_flat(row)))
            .collect_vec();
        for (&row, Row(mut distances)) in lacking.iter().zip(pool.concat(&job).await?) {
            distances[row] = 0.0;
            for (distance, other) in distances
                .iter_mut()
                .zip(&flat)
                .filter(|_| linkage == Linkage::Ward)
            {
                *distance = match metric.is_correlation() {
                    true => (*distance - flat[row].midpoint(*other)).max(0.0),
                    false => *distance * *distance / 2.0,
                };
            }
            all.clusters.push(Cluster {
                name: row as u32,
                height: 0.0,
                distances,
            });
        }
        Ok(all)
    }

    pub fn count(&self) -> usize {
        self.clusters.len()
    }

    /// The distance from a third cluster to the union of two, given that to each.
    #[inline]
    fn update(&self, pair: [u32; 2], between: f32, [x, y]: [f32; 2], third: u32) -> f32 {
        let [a, b, c] = [pair[0], pair[1], third].map(|name| self.sizes[name as usize]);
        let updated = match self.linkage {
            Linkage::Ward => ((a + c) * x + (b + c) * y - c * between) / (a + b + c),
            _ => x + b / (a + b) * (y - x),
        };
        updated.max(between)
    }

    /// Follows a merge of two complete clusters under the first's name.
    pub fn follow(&mut self, pair @ [kept, gone]: [u32; 2], between: f32) {
        for at in 0..self.count() {
            let Cluster {
                name, distances, ..
            } = &self.clusters[at];
            let parts = pair.map(|part| distances[part as usize]);
            self.clusters[at].distances[kept as usize] =
                self.update(pair, between.min(parts[0]), parts, *name);
        }
        self.sizes[kept as usize] += self.sizes[gone as usize];
    }

    /// Each of these clusters with its nearest; and by name, every cluster's distance to its nearest,
    /// which for a complete one counts only these.
    pub fn nearest(&self, complete: &[u32]) -> (Vec<(u32, Neighbour)>, Vec<f32>) {
        let mut least = vec![f32::INFINITY; self.sizes.len()];
        let all = self
            .clusters
            .iter()
            .map(|cluster| cluster.name)
            .chain(complete.iter().copied())
            .collect_vec();
        let nearest = |cluster: &Cluster| {
            let near = closest(&all, |other| {
                let distance = if other == cluster.name as usize {
                    f32::INFINITY
                } else {
                    cluster.distances[other]
                };
                least[other] = least[other].min(distance);
                distance
            });
            least[cluster.name as usize] = least[cluster.name as usize].min(near.distance);
            (cluster.name, near)
        };
        (self.clusters.iter().map(nearest).collect(), least)
    }

    /// Merges any cluster into one of these. `live` are the cloud's other points, and `point` its own if it has one.
    pub fn absorb(
        &mut self,
        name: u32,
        near: Neighbour,
        (cloud, live, point): (&Cloud, &[usize], usize),
        means: &mut Means,
    ) {
        let take = |all: &mut Self, name| {
            Some(
                all.clusters.remove(
                    all.clusters
                        .iter()
                        .position(|cluster| cluster.name == name)?,
                ),
            )
        };
        let (mut own, other) = (
            take(self, name).expect("one of these"),
            take(self, near.point),
        );
        let (pair, between) = ([name, near.point], near.distance);
        for &third in live {
            let name = cloud.names[third];
            let theirs = other.as_ref().map_or_else(
                || cloud.distance(point, third),
                |other| other.distances[name as usize],
            );
            own.distances[name as usize] =
                self.update(pair, between, [own.distances[name as usize], theirs], name);
        }
        for at in 0..self.count() {
            let third = &self.clusters[at];
            let distance = self.update(
                pair,
                between,
                pair.map(|part| third.distances[part as usize]),
                third.name,
            );
            (
                own.distances[third.name as usize],
                self.clusters[at].distances[name as usize],
            ) = (distance, distance);
        }
        self.sizes[name as usize] += self.sizes[near.point as usize];
        own.height = means.link_at(
            pair,
            between,
            own.height.max(other.map_or(0.0, |other| other.height)),
        );
        self.clusters.push(own);
    }
}
