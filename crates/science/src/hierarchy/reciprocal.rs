//! Average and Ward linkage by rounds of reciprocal nearest neighbours: O(n²p) time, O(np) memory.
//!
//! These linkages are reducible: a merged cluster is never nearer to a third than the nearer of its
//! parts was. So every pair that are each other's nearest can merge in the same round, and a list
//! of neighbours stays good after merges for as long as one of them is within its old bound.
//! A merged cluster inherits both lists: whatever neither holds is no nearer than the mean of the
//! two bounds, weighted by size. A spent list still gives a floor, so searches can wait and go together.

use super::{
    Sets,
    cloud::{Cloud, Means},
    incomplete::Incomplete,
    neighbours::{Nearest, Neighbour, nearest},
};
use crate::{Pool, Result};

/// The share of the time that the first search, over all points, takes.
const FIRST_SEARCH: f64 = 0.45;

/// A search waits for as long as a round still brings one merge for so many spent lists.
const WAITING_TO_ONE_MERGE: usize = 100;
/// It then takes the quarter with the lowest floors, or at least so many.
const FEWEST_SEARCHED: usize = 128;

/// What one cluster knows of its neighbours, whose `point` is here a name, as points move.
#[derive(Clone, Copy)]
struct NeighbourCache {
    near: Nearest,
    bound: f32,
    /// The round in which the distances were measured.
    measured: u32,
    /// The cluster that it last absorbed.
    absorbed: u32,
}

impl NeighbourCache {
    /// No other cluster is nearer.
    fn floor(&self) -> f32 {
        self.near.0[0].distance.min(self.bound)
    }

    /// None if only a new search can tell it.
    fn nearest(&self) -> Option<Neighbour> {
        self.near
            .listed()
            .next()
            .filter(|first| first.distance <= self.bound)
    }
}

struct Rounds {
    cloud: Cloud,
    incomplete: Incomplete,
    round: u32,
    sets: Sets,
    /// These four are indexed by name.
    caches: Vec<NeighbourCache>,
    points: Vec<u32>,
    formed: Vec<u32>,
    /// Whether it has left the cloud for an incomplete cluster.
    has_left: Vec<bool>,
}

pub async fn link(
    cloud: Cloud,
    incomplete: Incomplete,
    means: &mut Means<'_>,
    pool: &Pool,
) -> Result<()> {
    let total = cloud.points();
    let names = incomplete.names();
    let unknown = NeighbourCache {
        near: Nearest::NONE,
        bound: 0.0,
        measured: 0,
        absorbed: 0,
    };
    let mut rounds = Rounds {
        cloud,
        incomplete,
        has_left: vec![false; names],
        round: 0,
        sets: Sets::singletons(names),
        caches: vec![unknown; names],
        points: vec![0; names],
        formed: vec![0; names],
    };
    let (mut done, mut merged) = (0.0, 0);
    while rounds.cloud.points() + rounds.incomplete.count() > 1 {
        let left = (rounds.cloud.points() as f64 / total as f64).powi(2);
        let next = 1.0 - left * (1.0 - FIRST_SEARCH);
        rounds
            .find_neighbours(merged, &pool.part(done..next))
            .await?;
        let before = rounds.cloud.points() + rounds.incomplete.count();
        rounds.merge_reciprocal_pairs(means);
        merged = before - rounds.cloud.points() - rounds.incomplete.count();
        done = next;
    }
    Ok(())
}

impl Rounds {
    async fn find_neighbours(&mut self, merged: usize, pool: &Pool) -> Result<()> {
        let all = 0..self.cloud.points() as u32;
        for (point, &name) in all.clone().zip(&self.cloud.names) {
            self.points[name as usize] = point;
        }
        all.clone().for_each(|point| self.refresh(point as usize));
        let cache = |point: &u32| &self.caches[self.cloud.names[*point as usize] as usize];
        let mut queries =
            Vec::from_iter(all.clone().filter(|point| cache(point).nearest().is_none()));
        if merged * WAITING_TO_ONE_MERGE > queries.len() {
            queries.clear();
        }
        let most = FEWEST_SEARCHED.max(queries.len() / 4);
        if self.round > 0 && queries.len() > most {
            queries
                .select_nth_unstable_by_key(most, |point| (cache(point).floor().to_bits(), *point));
            queries.truncate(most);
            queries.sort_unstable();
        }
        if queries.is_empty() {
            return pool.checkpoint(1.0).await;
        }
        let found = nearest(&mut self.cloud, &queries, all.collect(), pool).await?;
        let names = &self.cloud.names;
        for (query, mut near) in queries.into_iter().zip(found) {
            for near in near.0.iter_mut().filter(|near| **near != Neighbour::NONE) {
                near.point = names[near.point as usize];
            }
            let cache = &mut self.caches[names[query as usize] as usize];
            (cache.near, cache.bound, cache.measured) = (near, near.bound(), self.round);
        }
        Ok(())
    }

    /// Brings a cluster's list up to date, unless it already awaits a search.
    #[inline(never)]
    fn refresh(&mut self, point: usize) {
        let name = self.cloud.names[point];
        let old = &self.caches[name as usize];
        let is_new = self.formed[name as usize] == self.round;
        let has_changed =
            |first: Neighbour| self.formed[self.sets.find(first.point) as usize] > old.measured;
        if !is_new && !old.nearest().is_some_and(has_changed) {
            return;
        }
        let inherited = if is_new {
            &self.caches[old.absorbed as usize].near
        } else {
            &Nearest::NONE
        };
        let mut list = Nearest::NONE;
        for mut near in old.near.listed().chain(inherited.listed()) {
            near.point = self.sets.find(near.point);
            if near.point != name
                && !self.has_left[near.point as usize]
                && list.0.iter().all(|listed| listed.point != near.point)
            {
                if is_new || self.formed[near.point as usize] > old.measured {
                    near.distance = self
                        .cloud
                        .distance(point, self.points[near.point as usize] as usize);
                }
                list.offer(name, near);
            }
        }
        let cache = &mut self.caches[name as usize];
        (cache.near, cache.measured) = (list, self.round);
        cache.bound = cache.bound.min(list.bound());
    }

    fn merge_reciprocal_pairs(&mut self, means: &mut Means) {
        self.round += 1;
        let mut absorbed = vec![false; self.cloud.points()];
        let (of_incomplete, least) = self.incomplete.nearest(&self.cloud.names);
        for point in 0..self.cloud.points() {
            let name = self.cloud.names[point];
            let Some(best) = self.caches[name as usize].nearest() else {
                continue;
            };
            let pair = [name, best.point].map(|name| name as usize);
            // Comparing distances, not names, lets ties merge, and the closest pair always qualifies.
            let is_reciprocal = best.distance <= self.caches[pair[1]].floor();
            if is_reciprocal
                && pair
                    .iter()
                    .all(|&name| self.formed[name] != self.round && best.distance <= least[name])
            {
                let other = self.points[pair[1]] as usize;
                let share = self.cloud.join(point.min(other), point.max(other), means);
                let (kept, gone) = (pair[0].min(pair[1]), pair[0].max(pair[1]));
                let bound = share * self.caches[gone].bound;
                let cache = &mut self.caches[kept];
                cache.bound = bound + (1.0 - share) * cache.bound;
                cache.absorbed = gone as u32;
                self.sets.join(name, best.point);
                self.incomplete
                    .follow([kept as u32, gone as u32], best.distance);
                absorbed[point.max(other)] = true;
                pair.iter().for_each(|&name| self.formed[name] = self.round);
            }
        }
        for (name, near) in of_incomplete {
            let pair = [name, near.point].map(|name| name as usize);
            let point = self.cloud.names.binary_search(&near.point).ok();
            let rival = point.map_or(f32::INFINITY, |_| self.caches[pair[1]].floor());
            if near.distance <= least[pair[1]].min(rival)
                && pair.iter().all(|&name| self.formed[name] != self.round)
            {
                point.into_iter().for_each(|point| absorbed[point] = true);
                let live = Vec::from_iter((0..absorbed.len()).filter(|&point| !absorbed[point]));
                self.incomplete
                    .absorb(name, near, (&self.cloud, &live, point.unwrap_or(0)), means);
                pair.iter().for_each(|&name| self.formed[name] = self.round);
                self.has_left[pair[1]] = true;
            }
        }
        self.cloud.retain(|point| !absorbed[point]);
    }
}
