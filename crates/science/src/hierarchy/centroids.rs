//! Centroid linkage on the clusters' means, with no distance matrix.
//!
//! Most merges add a row to a large cluster, whose mean then hardly moves. So a cluster keeps the
//! gaps that it last measured, and the triangle inequality spares it most of the next search.

use super::{
    cloud::{Cloud, Means},
    greedy::{Clusters, closest, merge_all},
    neighbours::{Nearest, Neighbour, nearest},
};
use crate::{
    Pool, Result,
    kernel::{SquaredDifference, pair},
};

/// Each takes four bytes a point.
const MOST_SURVEYS: usize = 64;
/// Covers rounding in the three sides of a triangle.
const MARGIN: f32 = 1.001;

/// The gaps from where a cluster's mean once was.
struct Survey {
    cluster: u32,
    origin: Vec<f32>,
    /// By point; zero for one that has moved since.
    gaps: Vec<f32>,
    /// The gaps measured in spite of it. Once they outnumber the clusters, a new survey is due.
    measured: usize,
}

struct Centroids<'a, 'b> {
    cloud: Cloud,
    means: &'a mut Means<'b>,
    /// The neighbours of each point that has not merged.
    untouched: Vec<Option<Nearest>>,
    /// The one last used comes last.
    surveys: Vec<Survey>,
}

pub async fn link(mut cloud: Cloud, means: &mut Means<'_>, pool: &Pool) -> Result<()> {
    let all: Vec<u32> = (0..cloud.points() as u32).collect();
    let lists = nearest(&mut cloud, &all, all.clone(), &pool.part(0.0..0.4)).await?;
    let mut clusters = Centroids {
        cloud,
        means,
        untouched: lists.into_iter().map(Some).collect(),
        surveys: Vec::new(),
    };
    merge_all(&mut clusters, all.len(), &pool.part(0.4..1.0)).await
}

impl Clusters for Centroids<'_, '_> {
    fn nearest(&self, cluster: u32, older: &[u32]) -> Neighbour {
        let is_older = |near: &Neighbour| {
            near.point < cluster && self.untouched[near.point as usize].is_some()
        };
        let list = self.untouched[cluster as usize].as_ref();
        if let Some(near) = list.and_then(|list| list.listed().find(is_older)) {
            return near;
        }
        match self.surveys.iter().find(|survey| survey.cluster == cluster) {
            Some(survey) => survey.nearest(&self.cloud, older).0,
            None => closest(older, |other| self.cloud.gap(cluster as usize, other)),
        }
    }

    fn merge(&mut self, kept: u32, absorbed: u32, others: &[u32]) -> Neighbour {
        let share = self
            .cloud
            .join(kept as usize, absorbed as usize, self.means);
        self.untouched[kept as usize] = None;
        self.untouched[absorbed as usize] = None;
        let (larger, smaller) = if share > 0.5 {
            (absorbed, kept)
        } else {
            (kept, absorbed)
        };
        self.surveys.retain_mut(|survey| {
            survey.gaps[kept as usize] = 0.0;
            survey.cluster != smaller
        });
        let own = self
            .surveys
            .iter()
            .position(|survey| survey.cluster == larger);
        let mut survey = match own.or((self.surveys.len() == MOST_SURVEYS).then_some(0)) {
            Some(place) => self.surveys.remove(place),
            None => Survey {
                cluster: kept,
                origin: vec![0.0; self.cloud.length],
                gaps: vec![0.0; self.cloud.points()],
                measured: 0,
            },
        };
        survey.cluster = kept;
        let near = if own.is_some() && survey.measured < others.len() {
            let (near, measured) = survey.nearest(&self.cloud, others);
            survey.measured += measured;
            near
        } else {
            survey.renew(&self.cloud, others)
        };
        self.surveys.push(survey);
        near
    }
}

impl Survey {
    /// Measures from the cluster to every other, and gives the nearest.
    #[inline(never)]
    fn renew(&mut self, cloud: &Cloud, others: &[u32]) -> Neighbour {
        let cluster = self.cluster as usize;
        self.origin.copy_from_slice(cloud.vector(cluster));
        self.measured = 0;
        closest(others, |other| {
            self.gaps[other] = cloud.gap(cluster, other);
            self.gaps[other]
        })
    }

    /// The nearest of `others` to the cluster as it is now, and how many had to be measured.
    #[inline(never)]
    fn nearest(&self, cloud: &Cloud, others: &[u32]) -> (Neighbour, usize) {
        let cluster = self.cluster as usize;
        // Here a gap is half a squared distance, so its root obeys the triangle inequality.
        let moved = (pair::<SquaredDifference>(&self.origin, cloud.vector(cluster)) / 2.0).sqrt();
        let (mut best, mut reach, mut measured) = (Neighbour::NONE, f32::INFINITY, 0);
        let mut rest = others.iter();
        while let Some(&point) = rest.find(|&&point| self.gaps[point as usize] <= reach) {
            let gap = cloud.gap(cluster, point as usize);
            measured += 1;
            if gap < best.gap {
                best = Neighbour { gap, point };
                reach = MARGIN * (gap.sqrt() + moved).powi(2);
            }
        }
        (best, measured)
    }
}
