//! Clusters as points, for the linkages that need no distance matrix.
//!
//! One linkage distance orders the pairs under all of them:
//! `distance = (‖mean a − mean b‖² + spread a + spread b) / (weight a + weight b)`.
//! For rows of unit length, with spread the variance within a cluster and weight 1, it is the mean
//! of 1 − r. With no spread and weight 1 / size, it is Ward's rise in the sum of squares.
//!
//! The search runs in `f32` on a [`Cloud`]; reported heights come from [`Means`], in `f64`.

use foldhash::{HashMap, HashMapExt};
use ndarray::ArrayView2;
use serde::{Deserialize, Serialize};

use super::{Link, Linkage, Tree, incomplete::Incomplete};
use crate::{
    bulk,
    distance::{Metric, Profiles, embed},
    kernel::{SquaredDifference, pair},
};

#[derive(Default, Serialize, Deserialize)]
pub struct Cloud {
    pub length: usize,
    #[serde(with = "bulk")]
    vectors: Vec<f32>,
    #[serde(with = "bulk")]
    pub spreads: Vec<f32>,
    #[serde(with = "bulk")]
    pub weights: Vec<f32>,
    /// Each point's name, which is a leaf of its cluster, in ascending order.
    #[serde(skip)]
    pub names: Vec<u32>,
}

impl Cloud {
    pub fn points(&self) -> usize {
        self.weights.len()
    }

    pub fn vector(&self, point: usize) -> &[f32] {
        &self.vectors[point * self.length..][..self.length]
    }

    #[inline]
    pub fn distance(&self, a: usize, b: usize) -> f32 {
        let squared = pair::<SquaredDifference>(self.vector(a), self.vector(b));
        (squared + (self.spreads[a] + self.spreads[b])) / (self.weights[a] + self.weights[b])
    }

    /// Joins two points' clusters in place of the first, and gives the second's share of the union.
    /// The second is left for [`Self::retain`].
    pub fn join(&mut self, kept: usize, other: usize, means: &mut Means) -> f32 {
        let is_ward = means.linkage == Linkage::Ward;
        let (mean, share) = means.join(self.names[kept], self.names[other]);
        let vector = &mut self.vectors[kept * self.length..][..self.length];
        vector
            .iter_mut()
            .zip(&mean.vector)
            .for_each(|(cell, &value)| *cell = value as f32);
        self.spreads[kept] = mean.spread as f32;
        if is_ward {
            self.weights[kept] = (1.0 / mean.size) as f32;
        }
        share as f32
    }

    pub fn retain(&mut self, keep: impl Fn(usize) -> bool) {
        let mut kept = 0;
        for point in (0..self.points()).filter(|&point| keep(point)) {
            if point != kept {
                let start = point * self.length;
                self.vectors
                    .copy_within(start..start + self.length, kept * self.length);
                self.spreads[kept] = self.spreads[point];
                self.weights[kept] = self.weights[point];
                self.names[kept] = self.names[point];
            }
            kept += 1;
        }
        self.vectors.truncate(kept * self.length);
        self.spreads.truncate(kept);
        self.weights.truncate(kept);
        self.names.truncate(kept);
    }
}

/// Makes a point of each distinct row that lacks no value. Equal rows are joined at once: the thousands of zero rows in
/// a table of counts would otherwise all tie, and pass every screen.
pub fn gather<'a>(
    rows: ArrayView2<'a, f32>,
    profiles: Profiles,
    linkage: Linkage,
    incomplete: &mut Incomplete,
) -> (Cloud, Means<'a>) {
    let (items, length) = rows.dim();
    let mut first_seen = HashMap::with_capacity(items);
    let original = |row: usize| {
        let bits = bytemuck::cast_slice::<f32, u32>(profiles.row(row));
        let lacks_values =
            profiles.has_missing() && profiles.row(row).iter().any(|value| value.is_nan());
        (!lacks_values).then(|| *first_seen.entry(bits).or_insert(row))
    };
    let originals: Vec<Option<usize>> = (0..items).map(original).collect();
    let spread = |row| f32::from(profiles.is_flat(row) && !linkage.is_geometric());
    let spreads: Vec<f32> = (0..items).map(spread).collect();
    let mut means = Means {
        rows,
        metric: profiles.metric(),
        linkage,
        leaf_spreads: spreads.clone(),
        merged: std::iter::repeat_with(|| None).take(items).collect(),
        links: Vec::with_capacity(items),
    };
    let mut cloud = Cloud {
        length,
        vectors: profiles
            .into_values()
            .into_owned()
            .into_raw_vec_and_offset()
            .0,
        spreads,
        weights: vec![1.0; items],
        names: (0..items as u32).collect(),
    };
    for (row, &original) in originals.iter().enumerate() {
        if let Some(original) = original.filter(|&first| first != row) {
            cloud.join(original, row, &mut means);
            incomplete.follow([original as u32, row as u32], 0.0);
        }
    }
    cloud.retain(|row| originals[row] == Some(row));
    (cloud, means)
}

struct Mean {
    vector: Vec<f64>,
    spread: f64,
    size: f64,
    height: f64,
}

/// The exact mean of each cluster, by name, and the links made so far.
pub struct Means<'a> {
    rows: ArrayView2<'a, f32>,
    metric: Metric,
    linkage: Linkage,
    /// 1 for a constant row under a correlation, which puts it at distance 1 from everything.
    leaf_spreads: Vec<f32>,
    /// None for a single row, which is cheaper to derive again than to keep.
    merged: Vec<Option<Mean>>,
    links: Vec<Link>,
}

impl Means<'_> {
    fn take(&mut self, name: u32) -> Mean {
        self.merged[name as usize].take().unwrap_or_else(|| Mean {
            vector: embed(&self.rows.row(name as usize).to_vec(), self.metric),
            spread: self.leaf_spreads[name as usize].into(),
            size: 1.0,
            height: 0.0,
        })
    }

    fn height(&self, a: &Mean, b: &Mean, squared: f64) -> f64 {
        let scale = if self.metric.is_correlation() {
            a.vector.len() as f64
        } else {
            1.0
        };
        match self.linkage {
            Linkage::Ward => (2.0 * scale * squared / (1.0 / a.size + 1.0 / b.size)).sqrt(),
            Linkage::Centroid => (scale * squared).sqrt(),
            _ if self.metric.is_correlation() => (squared + a.spread + b.spread) / 2.0,
            _ => squared.sqrt(),
        }
    }

    /// Records the link between two clusters' means, and returns them with their squared distance.
    fn measure(&mut self, a: u32, b: u32) -> (Mean, Mean, f64) {
        let (mut first, second) = (self.take(a), self.take(b));
        let squared = first
            .vector
            .iter()
            .zip(&second.vector)
            .map(|(a, b)| (a - b).powi(2))
            .sum();
        // Rounding must not put a parent below its child where the linkage forbids it.
        let floor = if self.linkage == Linkage::Centroid {
            0.0
        } else {
            first.height.max(second.height)
        };
        first.height = self.height(&first, &second, squared).max(floor);
        self.links.push(Link {
            a,
            b,
            height: first.height,
        });
        (first, second, squared)
    }

    /// Links a cluster that has no mean to any other, at a distance of the cloud's, and gives the height.
    pub fn link_at(&mut self, [a, b]: [u32; 2], distance: f32, floor: f64) -> f64 {
        let scale = if self.metric.is_correlation() {
            self.rows.ncols() as f64
        } else {
            1.0
        };
        let height = match self.linkage {
            Linkage::Ward => (2.0 * scale * f64::from(distance)).sqrt(),
            _ => distance.into(),
        };
        let height = height.max(floor).max(
            self.merged[b as usize]
                .take()
                .map_or(0.0, |mean| mean.height),
        );
        self.links.push(Link { a, b, height });
        height
    }

    /// Links two rows without forming their mean, as single linkage does.
    pub fn link_rows(&mut self, a: u32, b: u32) {
        self.measure(a, b);
    }

    fn join(&mut self, kept: u32, other: u32) -> (&Mean, f64) {
        let (mut mean, other, squared) = self.measure(kept, other);
        mean.size += other.size;
        let share = other.size / mean.size;
        mean.vector
            .iter_mut()
            .zip(other.vector)
            .for_each(|(a, b)| *a += share * (b - *a));
        if self.linkage == Linkage::Average {
            mean.spread += share * (other.spread - mean.spread + (1.0 - share) * squared);
        }
        (self.merged[kept as usize].insert(mean), share)
    }

    pub fn into_tree(self) -> Tree {
        match self.linkage {
            Linkage::Centroid => Tree::from_links(&self.links),
            _ => Tree::from_unsorted_links(self.links),
        }
    }
}
