//! MINDy (Wang 2009): genes whose level switches a regulator's effect on its targets.
//!
//! For each candidate, the samples where it is lowest and highest are compared by the mutual
//! information between regulator and target, on ranks within each tail. That information is
//! estimated by B-splines, which are steadier on so few samples than partitioning.

mod followers;
pub(crate) mod tails;

use std::collections::BTreeMap;

use rand::{RngExt, seq::SliceRandom};
use serde::{Deserialize, Serialize};

use self::tails::{Screen, Shuffles, Tails, information_with};
use super::{
    DataQuality, InferenceMethod,
    genes::{Genes, row},
    information::untied_ranks,
    tail::Tail,
};
use crate::{
    Matrix, Ordered, Pool, Result,
    distance::Metric,
    markers::welch,
    order::sorted,
    random::stream,
    require,
    summary::{Moments, quantile},
};

const FEWEST_IN_TAIL: usize = 10;
/// A candidate depends on the regulator if shuffling gives their information this rarely.
const DEPENDENT: f64 = 0.001;
/// The mode is told only if the target's means in the two tails differ at this level.
const MODE_SIGNIFICANCE: f64 = 0.1;
/// Targets share a null when the square roots of their overall information are this close.
const NULL_BIN: f32 = 0.06;
const NULL_DRAWS: usize = 20_000;
/// The most links kept for display; a modulator's counts cover all of its links.
const LINKS_KEPT: usize = 200;

crate::with_defaults! {
    pub struct MindySettings {
        tail: f64 = 0.35,
        significance: f64 = 0.05,
        least_range: Option<f64> = None,
        seed: u64 = 1,
    }
}

crate::with_ids! {
    pub enum Mode {
        Undetermined = "undetermined", Activator = "activator", Antagonist = "antagonist",
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Link {
    pub target: u32,
    /// Bits between regulator and target, where the modulator is low and where it is high.
    pub information: [f32; 2],
    /// Two-sided, before correction for the number of tests.
    pub p: f64,
    pub mode: Mode,
}

impl Link {
    /// Positive if the modulator strengthens the link.
    pub fn change(&self) -> f32 {
        self.information[1] - self.information[0]
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Modulator {
    pub gene: u32,
    /// Its significant targets, and how many of those links it strengthens.
    pub targets: usize,
    pub strengthened: usize,
    /// The mode of most of its links.
    pub mode: Mode,
    /// The most significant links, best first.
    pub links: Vec<Link>,
    /// The samples of its low tail and of its high tail.
    pub tails: [Vec<u32>; 2],
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Modulation {
    /// By their number of targets.
    pub modulators: Vec<Modulator>,
    /// Genes that passed only by following a stronger modulator, each with that one.
    pub followers: Vec<[u32; 2]>,
    pub candidates: usize,
    pub targets: usize,
    /// Candidates set aside because they follow the regulator.
    pub dependent: Vec<u32>,
    /// Candidates set aside because their range is under `least_range`.
    pub narrow: Vec<u32>,
    pub least_range: f64,
    /// Each missing value stands in as a random one of its gene's other values.
    pub quality: DataQuality,
}

/// A rough time for [`modulators`] on one core.
pub fn estimated_seconds(candidates: usize, targets: usize, samples: usize) -> f64 {
    let tests = candidates as f64 * targets as f64 + 12.0 * NULL_DRAWS as f64;
    tests * Tails::nanoseconds_each(samples) / 1e9
}

/// Seeks modulators of the row `regulator`. Without a list, every other gene is a candidate, and
/// likewise a target.
pub async fn modulators(
    data: &Matrix,
    regulator: u32,
    [candidates, targets]: [Option<&[u32]>; 2],
    settings: &MindySettings,
    pool: &Pool,
) -> Result<Modulation> {
    let &MindySettings {
        tail,
        significance,
        seed,
        ..
    } = settings;
    let genes = Genes::new(data, None, InferenceMethod::Pearson)?;
    let samples = genes.values.ncols();
    let size = (tail * samples as f64 + 1e-9) as usize;
    require!(
        size >= FEWEST_IN_TAIL,
        "MINDy needs at least {FEWEST_IN_TAIL} samples in each tail, and {samples} samples give {size}. It works best with 200 samples or more."
    );
    let regulator = genes.find(regulator);
    require!(
        regulator.is_some(),
        "The regulator is constant or lacks over half of its values. Choose another."
    );
    let regulator = regulator.unwrap_or_default() as usize;
    let chosen = |rows: Option<&[u32]>| -> Vec<usize> {
        let listed = rows
            .unwrap_or(&genes.rows)
            .iter()
            .filter_map(|&row| genes.find(row));
        let unique: std::collections::BTreeSet<u32> = listed.collect();
        unique
            .into_iter()
            .map(|gene| gene as usize)
            .filter(|&gene| gene != regulator)
            .collect()
    };
    let (mut candidates, targets) = (chosen(candidates), chosen(targets));
    require!(
        !candidates.is_empty() && !targets.is_empty(),
        "MINDy needs a candidate and a target that vary, besides the regulator."
    );

    let values = filled(&genes.values, seed);
    let ranks = untied_ranks(&values, seed);
    let tails = Tails::new(&ranks, regulator, size);
    let overall = information_with(
        row(&ranks, regulator),
        ranks.rows().into_iter().map(|row| row.to_vec()),
    );
    let least_range = settings
        .least_range
        .unwrap_or_else(|| quiet_deviation(&values));
    let in_tails = |gene: usize, tails: &[Vec<u32>; 2]| {
        tails
            .each_ref()
            .map(|tail| Moments::of(tail.iter().map(|&at| values[(gene, at as usize)])))
    };
    let is_narrow = |gene: &mut usize| {
        let [low, high] = in_tails(*gene, &tails.of(*gene));
        high.mean - low.mean < least_range
    };
    let narrow = candidates
        .extract_if(.., is_narrow)
        .map(|gene| genes.rows[gene])
        .collect();
    let bar = dependence_threshold(row(&ranks, regulator), seed);
    let dependent = candidates
        .extract_if(.., |gene| overall[*gene] >= bar)
        .map(|gene| genes.rows[gene])
        .collect();

    let mut bins: BTreeMap<u32, Vec<usize>> = BTreeMap::new();
    for &target in &targets {
        bins.entry((overall[target].sqrt() / NULL_BIN) as u32)
            .or_default()
            .push(target);
    }
    let bins: Vec<Vec<usize>> = bins.into_values().collect();
    let shuffles = Shuffles { tails, bins, seed };
    let draws = pool.part(0.0..0.1).concat(&shuffles).await?;
    let nulls: Vec<Tail> = draws
        .chunks(NULL_DRAWS)
        .map(|draws| Tail::new(draws.to_vec(), NULL_DRAWS))
        .collect();
    let each = significance / (candidates.len() as f64 * targets.len() as f64).max(1.0);
    let screen = Screen {
        thresholds: nulls.iter().map(|null| null.threshold(each)).collect(),
        tails: shuffles.tails,
        bins: shuffles.bins,
        candidates,
    };
    let mut found = Vec::new();
    let mut describe = |(gene, hits): (usize, Vec<tails::Hit>)| {
        let tails = screen.tails.of(gene);
        let link = |hit: &tails::Hit| {
            let r =
                1.0 - Metric::Pearson.between(row(&values, regulator), row(&values, hit.target));
            let [low, high] = in_tails(hit.target, &tails);
            let shift = welch([high, low]);
            let mode = match r * shift.difference {
                agreement if shift.p < MODE_SIGNIFICANCE && agreement > 0.0 => Mode::Activator,
                agreement if shift.p < MODE_SIGNIFICANCE && agreement < 0.0 => Mode::Antagonist,
                _ => Mode::Undetermined,
            };
            Link {
                target: genes.rows[hit.target],
                information: hit.information,
                p: nulls[hit.bin].p_value((hit.information[1] - hit.information[0]).abs()),
                mode,
            }
        };
        let links = hits.iter().map(link).collect();
        let columns = tails.map(|tail| {
            tail.iter()
                .map(|&at| genes.samples[at as usize] as u32)
                .collect()
        });
        found.push(Modulator::new(genes.rows[gene], links, columns));
    };
    pool.part(0.1..1.0)
        .for_each(&screen, |some| some.into_iter().for_each(&mut describe))
        .await?;
    let found = found.ordered_by(|a, b| {
        b.targets
            .cmp(&a.targets)
            .then(a.links[0].p.total_cmp(&b.links[0].p))
    });
    let (modulators, followers) = followers::part(found, &genes, &ranks, regulator, &screen.tails);
    Ok(Modulation {
        modulators,
        followers,
        candidates: screen.candidates.len(),
        targets: targets.len(),
        dependent,
        narrow,
        least_range,
        quality: genes.quality,
    })
}

impl Modulation {
    /// Of some `rows` of a table, numbered as in the whole of it.
    pub fn renumbered(mut self, rows: &[u32]) -> Self {
        let found = self
            .modulators
            .iter_mut()
            .flat_map(|Modulator { gene, links, .. }| {
                links.iter_mut().map(|link| &mut link.target).chain([gene])
            });
        let listed = [
            &mut self.dependent,
            &mut self.narrow,
            &mut self.quality.constant,
            &mut self.quality.sparse,
        ];
        for gene in found
            .chain(listed.into_iter().flatten())
            .chain(self.followers.as_flattened_mut())
        {
            *gene = rows[*gene as usize];
        }
        self
    }
}

impl Modulator {
    fn new(gene: u32, links: Vec<Link>, tails: [Vec<u32>; 2]) -> Self {
        let count = |mode| links.iter().filter(|link| link.mode == mode).count();
        let mode = match count(Mode::Activator).cmp(&count(Mode::Antagonist)) {
            std::cmp::Ordering::Greater => Mode::Activator,
            std::cmp::Ordering::Less => Mode::Antagonist,
            std::cmp::Ordering::Equal => Mode::Undetermined,
        };
        let (targets, strengthened) = (
            links.len(),
            links.iter().filter(|link| link.change() > 0.0).count(),
        );
        let mut links = links.lowest_first(|link| link.p);
        links.truncate(LINKS_KEPT);
        links.shrink_to_fit();
        Self {
            gene,
            targets,
            strengthened,
            mode,
            links,
            tails,
        }
    }
}

/// A random stand-in dilutes a dependence but cannot make one, so the null stays valid.
fn filled(values: &Matrix, seed: u64) -> Matrix {
    let mut filled = values.clone();
    for (gene, mut cells) in filled.rows_mut().into_iter().enumerate() {
        let present: Vec<f32> = cells
            .iter()
            .copied()
            .filter(|value| !value.is_nan())
            .collect();
        let mut random = stream(seed.wrapping_add(1), gene);
        for cell in cells.iter_mut().filter(|value| value.is_nan()) {
            *cell = present[random.random_range(0..present.len() as u32) as usize];
        }
    }
    filled
}

/// The least variable genes of an array estimate its noise.
fn quiet_deviation(values: &Matrix) -> f64 {
    let deviation = |gene| Moments::of(row(values, gene).iter().copied()).deviation as f32;
    quantile(&sorted((0..values.nrows()).map(deviation)), 0.25)
}

fn dependence_threshold(regulator: &[f32], seed: u64) -> f32 {
    const DRAWS: usize = 10_000;
    let (mut random, mut ranks) = (stream(seed, u32::MAX as usize), regulator.to_vec());
    let shuffled = (0..DRAWS).map(|_| {
        ranks.shuffle(&mut random);
        ranks.clone()
    });
    Tail::new(information_with(regulator, shuffled), DRAWS).threshold(DEPENDENT)
}
