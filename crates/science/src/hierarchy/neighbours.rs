//! Each point's nearest few, exactly, in O(np) time a point and no more memory than the points.
//!
//! Only a pair that passes the [`Screen`] is measured, from its differences, so neither the
//! rounding to 16 bits nor cancellation in a dot product can reach the result.

use std::{mem, ops::Range, sync::OnceLock};

use serde::{Deserialize, Serialize};

use super::{cloud::Cloud, screen::Screen};
use crate::{
    Pool, Result, Sharded, bulk,
    kernel::{PANEL, Square},
};

const KEPT: usize = 8;
/// Fewer queries than this are quicker to measure directly than it is to pack the cloud.
const WORTH_SCREENING: usize = 16;
/// Fewer points than this are quicker to search from both ends of each pair than in two passes.
const WORTH_HALVING: usize = 1000;
/// Odd, so that of any two bands exactly one is in the half that follows the other.
const BANDS: usize = 9;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Neighbour {
    pub distance: f32,
    pub point: u32,
}

impl Neighbour {
    pub const NONE: Self = Self {
        distance: f32::INFINITY,
        point: u32::MAX,
    };

    /// Ties go to the points that follow `from`, so that equidistant points pair off in one round.
    fn beats(self, other: Self, from: u32) -> bool {
        (self.distance, self.point.wrapping_sub(from))
            < (other.distance, other.point.wrapping_sub(from))
    }
}

/// Nearest first, and ending in [`Neighbour::NONE`] when there are too few.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Nearest(pub [Neighbour; KEPT]);

impl Nearest {
    pub const NONE: Self = Self([Neighbour::NONE; KEPT]);

    /// No point that was offered and is not listed is nearer than this.
    pub fn bound(&self) -> f32 {
        self.0[KEPT - 1].distance
    }

    pub fn listed(&self) -> impl Iterator<Item = Neighbour> {
        let all = self.0.iter().copied();
        all.take_while(|near| *near != Neighbour::NONE)
    }

    pub fn offer(&mut self, from: u32, offered: Neighbour) {
        for place in (0..KEPT).rev() {
            if !offered.beats(self.0[place], from) {
                break;
            }
            let displaced = mem::replace(&mut self.0[place], offered);
            if let Some(next) = self.0.get_mut(place + 1) {
                *next = displaced;
            }
        }
    }
}

/// The nearest points to each of `queries`, which ascend, among those in another group than its own.
pub async fn nearest(
    cloud: &mut Cloud,
    queries: &[u32],
    groups: Vec<u32>,
    pool: &Pool,
) -> Result<Vec<Nearest>> {
    let mut search = Search {
        cloud: mem::take(cloud),
        queries: queries.to_vec(),
        groups,
        scope: Scope::All,
        screen: OnceLock::new(),
    };
    let mut lists = Vec::with_capacity(queries.len());
    // When every point asks, each pair is scored once. That takes a fair limit for the point at the
    // far end, which its own band gives.
    let is_halved = queries.len() == search.cloud.points() && queries.len() >= WORTH_HALVING;
    let first_share = if is_halved {
        search.scope = Scope::OwnBand;
        2.0 / (BANDS + 1) as f64
    } else {
        1.0
    };
    let collect = |found: Found| lists.extend(found.lists);
    pool.part(0.0..first_share)
        .for_each(&search, collect)
        .await?;
    if is_halved {
        search.scope = Scope::NextBands(lists.iter().map(|list| list.0[KEPT - 1]).collect());
        search.screen.take();
        let mut query = 0;
        let merge = |found: Found| {
            for list in found.lists {
                for near in list.listed() {
                    lists[query as usize].offer(query, near);
                }
                query += 1;
            }
            for [point, distance, query] in found.returns {
                lists[point as usize].offer(
                    point,
                    Neighbour {
                        distance: f32::from_bits(distance),
                        point: query,
                    },
                );
            }
        };
        pool.part(first_share..1.0).for_each(&search, merge).await?;
    }
    *cloud = search.cloud;
    Ok(lists)
}

/// The points that a query meets. Bands are equal stretches of the points, in a ring.
#[derive(Serialize, Deserialize)]
enum Scope {
    All,
    OwnBand,
    /// The half of the other bands that follows its own. Holds the neighbour to beat for each point.
    NextBands(Vec<Neighbour>),
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Search {
    cloud: Cloud,
    /// Ascending.
    #[serde(with = "bulk")]
    queries: Vec<u32>,
    #[serde(with = "bulk")]
    groups: Vec<u32>,
    scope: Scope,
    #[serde(skip)]
    screen: OnceLock<Screen>,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Found {
    lists: Vec<Nearest>,
    /// Offers to the far ends: a point, the bits of a distance, and the query that lies at that distance.
    #[serde(with = "bulk")]
    returns: Vec<[u32; 3]>,
}

impl Sharded for Search {
    type Output = Found;
    const ALIGNMENT: usize = WORTH_SCREENING;

    fn items(&self) -> usize {
        self.queries.len()
    }

    fn nanoseconds_each(&self) -> f64 {
        let met: usize = self.met_by(0).iter().map(Range::len).sum();
        (met + 1000) as f64 * (1.0 + 0.02 * self.cloud.length as f64)
    }

    fn run(&self, items: Range<usize>) -> Found {
        let (queries, mut found) = (&self.queries[items], Found::default());
        if self.queries.len() < WORTH_SCREENING {
            found
                .lists
                .extend(queries.iter().map(|&query| self.measure_all(query)));
            return found;
        }
        let band = |query: &u32| match self.scope {
            Scope::All => 0,
            _ => *query as usize / self.band_width(),
        };
        for queries in queries.chunk_by(|a, b| band(a) == band(b)) {
            self.screened(queries, &mut found);
        }
        found
    }
}

impl Search {
    fn band_width(&self) -> usize {
        self.cloud.points().div_ceil(BANDS).next_multiple_of(PANEL)
    }

    /// In a sorted table a row's neighbours are near it, and meeting them first tightens the screen.
    fn met_by(&self, query: usize) -> [Range<usize>; 2] {
        let (points, width) = (self.cloud.points(), self.band_width());
        let (here, band) = (query / PANEL * PANEL, query / width);
        let start = |band: usize| points.min(band * width);
        match self.scope {
            Scope::All => [here..points, 0..here],
            Scope::OwnBand => [here..start(band + 1), start(band)..here],
            Scope::NextBands(_) => {
                let end = band + 1 + BANDS / 2;
                [
                    start(band + 1)..start(end),
                    0..start(end.saturating_sub(BANDS)),
                ]
            }
        }
    }

    fn measure(&self, query: u32, point: usize) -> Option<Neighbour> {
        (*self.groups.get(point)? != self.groups[query as usize]).then(|| Neighbour {
            distance: self.cloud.distance(query as usize, point),
            point: point as u32,
        })
    }

    fn measure_all(&self, query: u32) -> Nearest {
        let mut nearest = Nearest::NONE;
        for near in (0..self.cloud.points()).filter_map(|point| self.measure(query, point)) {
            nearest.offer(query, near);
        }
        nearest
    }

    #[inline(never)]
    fn screened(&self, queries: &[u32], found: &mut Found) {
        let to_beat = match &self.scope {
            Scope::NextBands(to_beat) => &to_beat[..],
            _ => &[],
        };
        let screen = self.screen.get_or_init(|| {
            let mut screen = Screen::new(&self.cloud);
            for (point, near) in to_beat.iter().enumerate() {
                screen.set_limit(point, near.distance);
            }
            screen
        });
        let mut asking = screen.select(queries);
        if to_beat.is_empty() {
            (0..queries.len()).for_each(|row| asking.set_limit(row, f32::INFINITY));
        }
        let (mut lists, mut products) = (vec![Nearest::NONE; queries.len()], Square::default());
        let met = self.met_by(queries[0] as usize);
        for column in met.into_iter().flat_map(|points| points.step_by(PANEL)) {
            for top in (0..queries.len()).step_by(PANEL) {
                let mut passed = asking.passes(top, (screen, column), &mut products);
                while passed != 0 {
                    let bit = passed.trailing_zeros() as usize;
                    passed &= passed - 1;
                    let (row, point) = (top + bit / PANEL, column + bit % PANEL);
                    let Some(&query) = queries.get(row) else {
                        break;
                    };
                    let Some(near) = self.measure(query, point) else {
                        continue;
                    };
                    let beats = |near: Neighbour, from: u32| {
                        to_beat
                            .get(from as usize)
                            .map(|&last| near.beats(last, from))
                    };
                    if beats(near, query) != Some(false) {
                        lists[row].offer(query, near);
                        if lists[row].bound() < f32::INFINITY {
                            asking.set_limit(row, lists[row].bound());
                        }
                    }
                    if beats(
                        Neighbour {
                            point: query,
                            ..near
                        },
                        near.point,
                    ) == Some(true)
                    {
                        found
                            .returns
                            .push([near.point, near.distance.to_bits(), query]);
                    }
                }
            }
        }
        found.lists.extend(lists);
    }
}

#[cfg(test)]
mod tests {
    use ndarray::Array2;
    use rand::RngExt;

    use super::*;
    use crate::{
        distance::{Metric, Profiles},
        hierarchy::{Linkage, cloud::gather, incomplete::Incomplete},
        random::stream,
    };

    #[test]
    fn scoring_each_pair_once_finds_what_measuring_everything_does() {
        // Few levels give ties and, from repeated rows, unequal weights. A slope sorts the rows.
        for (levels, slope) in [(5, 0.0), (1000, 0.0), (1000, 20.0)] {
            let mut random = stream(4, levels);
            let rows = Array2::from_shape_fn((1403, 5), |(row, _)| {
                random.random_range(0..levels) as f32 + slope * row as f32
            });
            let profiles = Profiles::new(rows.view(), Metric::Euclidean);
            let (mut cloud, _) = gather(
                rows.view(),
                profiles,
                Linkage::Ward,
                &mut Incomplete::none(1403, Linkage::Ward),
            );
            assert!(cloud.points() >= WORTH_HALVING);
            let all: Vec<u32> = (0..cloud.points() as u32).collect();
            let pool = Pool::for_tests();
            let lists = pollster::block_on(nearest(&mut cloud, &all, all.clone(), &pool)).unwrap();
            for (&query, list) in all.iter().zip(lists) {
                let others = all.iter().filter(|&&point| point != query);
                let distance = |point: u32| cloud.distance(query as usize, point as usize);
                let keys =
                    others.map(|&point| (distance(point).to_bits(), point.wrapping_sub(query)));
                let expected = itertools::Itertools::k_smallest(keys, KEPT);
                let expected = expected.map(|(_, offset)| query.wrapping_add(offset));
                assert!(list.listed().map(|near| near.point).eq(expected), "{query}");
            }
        }
    }
}
