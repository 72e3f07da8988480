//! Affinity propagation (Frey and Dueck 2007): O(n²) a round, in little more than 4n² bytes.
//!
//! Most pairs are quiet: the candidate has never been the item's first choice, nor been sent a
//! positive responsibility by it. A quiet pair's availability is the same down its whole column, and
//! its responsibility follows from its similarity, so neither is stored. A round only reads their
//! similarities, to wake those that are about to matter. The messages are those of the full method.

use bytemuck::{cast_slice, cast_slice_mut};
use itertools::izip;
use rand::RngExt;
use serde::{Deserialize, Serialize};
use wide::f32x16;

use super::renumber_by_size;
use crate::{Pool, Result, distance::DistanceMatrix, random::stream, require, text::count};

const MOST_ROUNDS: usize = 1000;
/// The share by which similarities are jittered, since exact ties make the messages oscillate.
const JITTER: f32 = 1e-5;
/// Stands for 0 as an availability's target: decaying to 0 itself would meet slow subnormals.
const NEARLY_ZERO: f32 = -1e-20;
/// Stands among the quiet similarities for a pair that is awake, and for padding.
const NEVER: f32 = -1e30;
const GROUP: usize = 16;

crate::with_defaults! {
    pub struct AffinitySettings {
        preference: f64 = 0.5,
        damping: f64 = 0.9,
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AffinityFit {
    /// Each item's cluster, numbered from 0 from the largest down.
    pub labels: Vec<u32>,
    /// The item that stands for each cluster.
    pub exemplars: Vec<u32>,
    pub rounds: usize,
    pub converged: bool,
}

/// Similarity is minus the distance, or with `squared` minus its square.
pub async fn affinity_propagation(
    distances: &DistanceMatrix,
    squared: bool,
    settings: &AffinitySettings,
    pool: &Pool,
) -> Result<AffinityFit> {
    Propagation::reserve(distances.items(), pool)?;
    // Identical items keep swapping the role of exemplar, so each set of them takes part as one, with its weight.
    let unit = distance_of_preference(distances, settings.preference);
    let (mut distinct, mut weights, mut places) = (Vec::new(), Vec::new(), Vec::new());
    for item in 0..distances.items() {
        let place = distinct
            .iter()
            .position(|&other: &u32| distances.row(item)[other as usize] <= JITTER * unit);
        places.push(place.unwrap_or(distinct.len()));
        match place {
            Some(place) => weights[place] += 1.0,
            None => {
                distinct.push(item as u32);
                weights.push(1.0);
            }
        }
    }
    let run = Propagation::among(distances, (&distinct, &weights), unit, squared, settings)?;
    let fit = run.settle(settings, &mut |_| (), pool).await?;
    let mut labels = Vec::from_iter(places.into_iter().map(|place| fit.labels[place]));
    let order = renumber_by_size(&mut labels, fit.exemplars.len());
    let exemplars = order
        .iter()
        .map(|&cluster| distinct[fit.exemplars[cluster] as usize])
        .collect();
    Ok(AffinityFit {
        labels,
        exemplars,
        ..fit
    })
}

/// As [`affinity_propagation`], showing an observer the messages after each round.
pub async fn watch_affinity(
    distances: &DistanceMatrix,
    squared: bool,
    settings: &AffinitySettings,
    observe: &mut dyn FnMut(&Propagation),
    pool: &Pool,
) -> Result<AffinityFit> {
    Propagation::reserve(distances.items(), pool)?;
    Propagation::new(distances, squared, settings)?
        .settle(settings, observe, pool)
        .await
}

/// The messages between an item and one candidate for its exemplar.
#[derive(Clone)]
struct Pair {
    candidate: u32,
    similarity: f32,
    responsibility: f32,
    availability: f32,
}

/// What one item knows of every candidate.
#[derive(Clone)]
struct Row {
    quiet: Vec<f32x16>,
    /// The item's pair with itself comes first.
    awake: Vec<Pair>,
    /// The damped mean of its best offers, which every quiet responsibility has had taken from it.
    rival: f32,
}

/// The messages between all items.
#[derive(Clone)]
pub struct Propagation {
    rows: Vec<Row>,
    /// For each item, its responsibility to itself plus the positive ones that others send it.
    support: Vec<f32>,
    /// The availability of each candidate in its quiet pairs.
    availabilities: Vec<f32x16>,
    /// The share of its similarity that has reached a quiet responsibility: 1 − damping ^ rounds.
    arrived: f32,
    damping: Damping,
}

#[derive(Clone, Copy)]
struct Damping(f32);

impl Damping {
    #[inline(always)]
    fn mix(self, old: f32, new: f32) -> f32 {
        self.0 * old + (1.0 - self.0) * new
    }
}

impl Propagation {
    /// Refuses so many items as would not fit, with their distances and half of the pairs awake.
    pub fn reserve(items: usize, pool: &Pool) -> Result<()> {
        let what = format!("Affinity propagation on {} rows", count(items));
        pool.reserve(
            14 * (items as u64).pow(2),
            &what,
            "Keep the most variable genes, or use k-means.",
        )
    }

    pub fn new(
        distances: &DistanceMatrix,
        squared: bool,
        settings: &AffinitySettings,
    ) -> Result<Self> {
        let (all, unit) = (
            Vec::from_iter(0..distances.items() as u32),
            distance_of_preference(distances, settings.preference),
        );
        Self::among(
            distances,
            (&all, &vec![1.0; all.len()]),
            unit,
            squared,
            settings,
        )
    }

    /// On some of the items, each of which stands for so many. `unit` is the distance of the preference.
    fn among(
        distances: &DistanceMatrix,
        (kept, weights): (&[u32], &[f32]),
        unit: f32,
        squared: bool,
        settings: &AffinitySettings,
    ) -> Result<Self> {
        require!(!kept.is_empty(), "There are no distances to cluster.");
        let (items, groups) = (kept.len(), kept.len().div_ceil(GROUP));
        let row = |item: usize| {
            let mut random = stream(0, item);
            let mut quiet = vec![f32x16::splat(NEVER); groups];
            let cells: &mut [f32] = cast_slice_mut(&mut quiet);
            for (other, cell) in cells[..items].iter_mut().enumerate() {
                let ratio = if other == item {
                    1.0
                } else {
                    distances.get(kept[item] as usize, kept[other] as usize) / unit
                };
                let weight = if other == item { 1.0 } else { weights[item] };
                let cost = weight * if squared { ratio * ratio } else { ratio };
                *cell = -cost - JITTER * cost.max(1.0) * random.random::<f32>();
            }
            let own = Pair {
                candidate: item as u32,
                similarity: std::mem::replace(&mut cells[item], NEVER),
                responsibility: 0.0,
                availability: 0.0,
            };
            Row {
                quiet,
                awake: vec![own],
                rival: 0.0,
            }
        };
        Ok(Self {
            rows: (0..items).map(row).collect(),
            support: vec![0.0; items],
            availabilities: vec![f32x16::ZERO; groups],
            arrived: 0.0,
            damping: Damping(settings.damping as f32),
        })
    }

    async fn settle(
        mut self,
        settings: &AffinitySettings,
        observe: &mut dyn FnMut(&Self),
        pool: &Pool,
    ) -> Result<AffinityFit> {
        let patience = (10.0 / (1.0 - settings.damping)).round() as usize;
        let (mut exemplars, mut steady, mut rounds) = (Vec::new(), 0, 0);
        while steady < patience && rounds < MOST_ROUNDS.max(4 * patience) {
            self.step();
            observe(&self);
            rounds += 1;
            let now = self.exemplars();
            steady = if now == exemplars && !now.is_empty() {
                steady + 1
            } else {
                0
            };
            exemplars = now;
            pool.checkpoint(
                rounds as f64 / (rounds + patience - steady) as f64
                    * (1.0 - 0.99_f64.powi(rounds as i32)),
            )
            .await?;
        }
        if exemplars.is_empty() {
            exemplars.push(0);
        }
        let exemplars = self.best_members(&self.labels(&exemplars), exemplars.len());
        let mut labels = self.labels(&exemplars);
        let order = renumber_by_size(&mut labels, exemplars.len());
        Ok(AffinityFit {
            labels,
            exemplars: order.iter().map(|&cluster| exemplars[cluster]).collect(),
            rounds,
            converged: steady == patience,
        })
    }

    /// How well suited `exemplar` is to stand for `item`: responsibility plus availability.
    pub fn evidence(&self, item: usize, exemplar: usize) -> f32 {
        let row = &self.rows[item];
        let sum = |pair: &Pair| pair.responsibility + pair.availability;
        match row
            .awake
            .iter()
            .find(|pair| pair.candidate as usize == exemplar)
        {
            Some(pair) => sum(pair),
            None => sum(&row.quiet_pair(exemplar, &self.availabilities, self.arrived)),
        }
    }

    /// The items that now choose themselves.
    pub fn exemplars(&self) -> Vec<u32> {
        let items = 0..self.rows.len() as u32;
        items
            .filter(|&item| self.evidence(item as usize, item as usize) > 0.0)
            .collect()
    }

    /// One round of messages.
    #[inline(never)]
    pub fn step(&mut self) {
        let damping = self.damping;
        for (availability, &support) in
            izip!(cast_slice_mut(&mut self.availabilities), &self.support)
        {
            *availability = damping.mix(*availability, lesser(support, NEARLY_ZERO));
        }
        let mut support = vec![0.0; self.rows.len()];
        for row in &mut self.rows {
            let mut leaders = row.update_availabilities(&self.support, damping);
            row.wake(&mut leaders, &self.availabilities, self.arrived, damping);
            row.update_responsibilities(leaders, &mut support, damping);
        }
        (self.support, self.arrived) = (support, damping.mix(self.arrived, 1.0));
    }

    /// For each item, the place in `exemplars` of the most similar one.
    pub fn labels(&self, exemplars: &[u32]) -> Vec<u32> {
        let label = |(row, item): (&Row, u32)| {
            let similarities = row.similarities();
            let similarity = |&cluster: &usize| match exemplars[cluster] {
                exemplar if exemplar == item => f32::INFINITY,
                exemplar => similarities[exemplar as usize],
            };
            let best = (0..exemplars.len()).max_by(|a, b| similarity(a).total_cmp(&similarity(b)));
            best.unwrap_or(0) as u32
        };
        self.rows.iter().zip(0..).map(label).collect()
    }

    /// The member of each cluster that is most similar to the rest.
    fn best_members(&self, labels: &[u32], clusters: usize) -> Vec<u32> {
        let mut totals = vec![0.0; self.rows.len()];
        for (row, &label) in izip!(&self.rows, labels) {
            let members =
                izip!(&mut totals, row.similarities(), labels).filter(|cell| *cell.2 == label);
            members.for_each(|(total, similarity, _)| *total += f64::from(similarity));
        }
        let mut best = vec![(f64::NEG_INFINITY, 0); clusters];
        for (total, &label, item) in izip!(totals, labels, 0..) {
            if total > best[label as usize].0 {
                best[label as usize] = (total, item);
            }
        }
        best.into_iter().map(|(_, item)| item).collect()
    }
}

/// The distance whose similarity lies at a quantile. Repeated rows are left out: a preference of 0
/// would make each of them a cluster.
fn distance_of_preference(distances: &DistanceMatrix, quantile: f64) -> f32 {
    let all = (0..distances.items()).flat_map(|item| distances.row(item));
    let mut apart = Vec::with_capacity(distances.items().pow(2) / 2);
    apart.extend(all.copied().filter(|&distance| distance > 0.0));
    let Some(last) = apart.len().checked_sub(1) else {
        return 1.0;
    };
    let place = ((1.0 - quantile) * last as f64).round() as usize;
    // Slightly more, so that items all equally far apart make one cluster and not a tie.
    *apart.select_nth_unstable_by(place, f32::total_cmp).1 * (1.0 + 10.0 * JITTER)
}

fn cells(groups: &[f32x16]) -> &[f32] {
    cast_slice(groups)
}

/// Quicker than `f32::min`, which has NaN to consider.
#[inline(always)]
fn lesser(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

#[inline(always)]
fn positive(value: f32) -> f32 {
    f32::from_bits((value.to_bits() as i32).max(0) as u32)
}

/// The two largest sums of availability and similarity in a row.
#[derive(Clone, Copy)]
struct Leaders {
    first: f32,
    second: f32,
}

impl Leaders {
    #[inline(always)]
    fn meet(&mut self, pair: &Pair) {
        let offer = pair.availability + pair.similarity;
        if offer > self.second {
            self.second = lesser(offer, self.first);
            self.first = self.first.max(offer);
        }
    }
}

impl Row {
    fn similarities(&self) -> Vec<f32> {
        let mut all = cells(&self.quiet).to_vec();
        for pair in &self.awake {
            all[pair.candidate as usize] = pair.similarity;
        }
        all
    }

    fn quiet_pair(&self, candidate: usize, availabilities: &[f32x16], arrived: f32) -> Pair {
        let similarity = cells(&self.quiet)[candidate];
        Pair {
            candidate: candidate as u32,
            similarity,
            responsibility: arrived * similarity - self.rival,
            availability: cells(availabilities)[candidate],
        }
    }

    fn update_availabilities(&mut self, support: &[f32], damping: Damping) -> Leaders {
        let mut leaders = Leaders {
            first: NEVER,
            second: NEVER,
        };
        let own = &mut self.awake[0];
        let from_others = support[own.candidate as usize] - own.responsibility;
        own.availability = damping.mix(own.availability, from_others - NEARLY_ZERO);
        leaders.meet(own);
        for pair in &mut self.awake[1..] {
            let from_others = support[pair.candidate as usize] - positive(pair.responsibility);
            pair.availability = damping.mix(pair.availability, lesser(from_others, NEARLY_ZERO));
            leaders.meet(pair);
        }
        leaders
    }

    /// Wakes each quiet pair that leads, or whose responsibility could turn positive in this round.
    fn wake(
        &mut self,
        leaders: &mut Leaders,
        availabilities: &[f32x16],
        arrived: f32,
        damping: Damping,
    ) {
        let mut next = 0;
        loop {
            let second = f32x16::splat(leaders.second);
            let turning = damping.mix(self.rival, leaders.first) / damping.mix(arrived, 1.0);
            let turning = f32x16::splat(turning);
            let stirring = |(&similarities, &availabilities): (&f32x16, &f32x16)| {
                (similarities + availabilities).simd_gt(second) | similarities.simd_gt(turning)
            };
            let mut groups = self.quiet[next..].iter().zip(&availabilities[next..]);
            let Some(skipped) = groups.position(|group| stirring(group).any()) else {
                return;
            };
            next += skipped;
            let mut lanes = stirring((&self.quiet[next], &availabilities[next])).to_bitmask();
            while lanes != 0 {
                let candidate = GROUP * next + lanes.trailing_zeros() as usize;
                lanes &= lanes - 1;
                let pair = self.quiet_pair(candidate, availabilities, arrived);
                leaders.meet(&pair);
                self.awake.push(pair);
                cast_slice_mut(&mut self.quiet)[candidate] = NEVER;
            }
            next += 1;
        }
    }

    fn update_responsibilities(&mut self, leaders: Leaders, support: &mut [f32], damping: Damping) {
        self.rival = damping.mix(self.rival, leaders.first);
        for pair in &mut self.awake {
            let leads = pair.availability + pair.similarity == leaders.first;
            let rival = if leads { leaders.second } else { leaders.first };
            pair.responsibility = damping.mix(pair.responsibility, pair.similarity - rival);
            support[pair.candidate as usize] += positive(pair.responsibility);
        }
        let own = &self.awake[0];
        support[own.candidate as usize] += own.responsibility.min(0.0);
    }
}

#[cfg(test)]
mod tests {
    use ndarray::Array2;

    use super::*;

    #[test]
    fn many_identical_items_converge_and_share_their_cluster() {
        let mut random = stream(2, 0);
        let mut point = || [0; 12].map(|_| f32::from(random.random_bool(0.1)));
        let points = Vec::from_iter((0..600).map(|_| point()));
        let apart = |a: usize, b: usize| {
            izip!(points[a], points[b])
                .map(|(x, y)| (x - y).abs())
                .sum::<f32>()
                .sqrt()
        };
        let (distances, settings) = (
            DistanceMatrix::from_fn(points.len(), apart),
            AffinitySettings::default(),
        );
        let fit = pollster::block_on(affinity_propagation(
            &distances,
            true,
            &settings,
            &Pool::for_tests(),
        ))
        .unwrap();
        assert!(fit.converged && fit.exemplars.len() > 1, "{fit:?}");
        for (a, b) in itertools::iproduct!(0..points.len(), 0..points.len())
            .filter(|&(a, b)| points[a] == points[b])
        {
            assert_eq!(fit.labels[a], fit.labels[b]);
        }
    }

    #[test]
    fn quiet_pairs_have_the_messages_of_the_full_method() {
        const ITEMS: usize = 70;
        for (preference, damping) in [(0.5, 0.9), (0.0, 0.9), (0.95, 0.7)] {
            let mut random = stream(5, 0);
            let points: Vec<[f32; 2]> = (0..ITEMS).map(|_| random.random()).collect();
            let apart = |a: usize, b: usize| {
                (points[a][0] - points[b][0]).hypot(points[a][1] - points[b][1])
            };
            let settings = AffinitySettings {
                preference,
                damping,
            };
            let mut run =
                Propagation::new(&DistanceMatrix::from_fn(ITEMS, apart), true, &settings).unwrap();
            let table = |cell: &dyn Fn(usize, usize) -> f64| {
                Array2::from_shape_fn((ITEMS, ITEMS), |(i, k)| cell(i, k))
            };
            let others = |k: usize| (0..ITEMS).filter(move |&other| other != k);
            let s = table(&|i, k| run.rows[i].similarities()[k].into());
            let (mut r, mut a) = (table(&|_, _| 0.0), table(&|_, _| 0.0));
            for _ in 0..40 {
                a = damping * a
                    + (1.0 - damping)
                        * table(&|i, k| {
                            let sum: f64 = others(k)
                                .filter(|&j| j != i)
                                .map(|j| r[(j, k)].max(0.0))
                                .sum();
                            if i == k {
                                sum
                            } else {
                                (sum + r[(k, k)]).min(0.0)
                            }
                        });
                r = damping * r
                    + (1.0 - damping)
                        * table(&|i, k| {
                            s[(i, k)]
                                - others(k)
                                    .map(|j| a[(i, j)] + s[(i, j)])
                                    .fold(f64::MIN, f64::max)
                        });
                run.step();
                for ((i, k), expected) in (&r + &a).indexed_iter() {
                    assert!(
                        (f64::from(run.evidence(i, k)) - expected).abs() < 1e-4,
                        "{i} {k}"
                    );
                }
            }
            assert!(run.rows.iter().all(|row| row.awake.len() < ITEMS));
        }
    }
}
