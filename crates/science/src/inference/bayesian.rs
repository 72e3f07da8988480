//! Bayesian networks as a ranking: how often resampled data bring back each arrow.
//!
//! A gene's parents come from the regulators most correlated with it, as in the sparse candidate
//! algorithm (Friedman, Nachman and Pe'er 1999). A missing value counts as the gene's median.

use itertools::Itertools;

use super::{
    Edge, InferenceSettings, Ranking, Sign, Size,
    genes::{Genes, row},
    pairs::Measure,
};
use crate::{
    Ordered, Pool, Result,
    distance::Metric,
    kernel::PANEL,
    pathways::learning::{Binning, Cases, Search, StructureSettings, discretise, learn_structure},
    require,
    summary::median,
    text::count,
};

const CANDIDATES: usize = 15;
const MOST_REGULATORS: usize = 2_000;
const MOST_GENES: usize = 10_000;
/// Three levels under two parents make 27 cells, which fewer samples than this cannot fill.
const SAMPLES_FOR_THREE_LEVELS: usize = 200;

fn search(settings: &InferenceSettings) -> StructureSettings {
    let usual = StructureSettings::default();
    StructureSettings {
        search: Search::Climb,
        restarts: 0,
        resamples: if settings.bootstraps > 0 {
            settings.bootstraps
        } else {
            usual.resamples
        },
        seed: settings.seed,
        ..usual
    }
}

pub(super) fn nanoseconds(size: Size, settings: &InferenceSettings) -> f64 {
    let [genes, regulators, samples] =
        [size.genes, size.regulators, size.samples].map(|n| n as f64);
    let scoring = genes * 3.0 * CANDIDATES as f64 * (1200.0 + 1.5 * samples);
    let moving =
        2.0 * genes * genes * 20.0 + 2.0 * regulators * (30.0 * genes + 200.0 * regulators);
    (scoring + moving) * (search(settings).resamples + 1) as f64
}

pub(super) async fn rank(
    genes: &Genes,
    settings: &InferenceSettings,
    pool: &Pool,
) -> Result<Ranking> {
    let size = genes.size();
    require!(
        size.regulators <= MOST_REGULATORS && size.genes <= MOST_GENES,
        "A Bayesian network takes up to {} regulators and {} genes, and here there are {} and {}. \
         List the regulators, or keep the most variable genes.",
        count(MOST_REGULATORS),
        count(MOST_GENES),
        count(size.regulators),
        count(size.genes)
    );
    let levels = 2 + u8::from(size.samples >= SAMPLES_FOR_THREE_LEVELS);
    let correlation = Measure::correlation(&genes.values, Metric::Pearson);
    let (mut rows, mut closest) = (Vec::new(), Vec::new());
    for first in (0..size.genes).step_by(PANEL) {
        pool.checkpoint(0.0).await?;
        let block = correlation.block(first..size.genes.min(first + PANEL), size.regulators);
        for (gene, correlations) in (first..).zip(block.rows()) {
            let others = correlations
                .iter()
                .copied()
                .enumerate()
                .filter(|other| other.0 != gene);
            let strongest = others.highest_first(|other| other.1.abs().into());
            closest.push(strongest[..strongest.len().min(CANDIDATES)].to_vec());
            let values = row(&genes.values, gene);
            let middle = median(values.iter().copied()) as f32;
            let filled = values
                .iter()
                .map(|&value| if value.is_nan() { middle } else { value });
            rows.push(discretise(
                "",
                &filled.collect_vec(),
                levels,
                Binning::Quantiles,
            ));
        }
    }
    // An arrow between regulators can turn round only if each is a candidate of the other.
    for gene in 0..size.regulators {
        for (other, correlation) in closest[gene].clone() {
            closest[other].push((gene, correlation));
        }
    }
    for own in &mut closest {
        *own = own.drain(..).lowest_first(|candidate| candidate.0 as f64);
        own.dedup_by_key(|candidate| candidate.0);
    }
    let candidates = closest
        .iter()
        .map(|own| own.iter().map(|candidate| candidate.0).collect());
    let search = search(settings);
    let structure = learn_structure(&Cases::new(rows), candidates.collect(), &search, pool).await?;

    let arrows = structure.links.iter().flat_map(|link| {
        [
            (link.from, link.to, link.direction),
            (link.to, link.from, 1.0 - link.direction),
        ]
        .map(|(source, target, share)| (source, target, share * link.frequency))
    });
    let edges = arrows
        .filter(|arrow| arrow.2 > 0.0)
        .filter_map(|(source, target, confidence)| {
            let &(_, correlation) = closest[target]
                .iter()
                .find(|candidate| candidate.0 == source)?;
            // Confidences tie often. Correlation orders the ties, and moves no edge past another.
            let doubt = (1.0 - correlation.abs()) * 0.4 / search.resamples as f32;
            Some(Edge {
                source: source as u32,
                target: target as u32,
                score: confidence as f32 - doubt,
                sign: Sign::of(correlation),
            })
        });
    Ok(Ranking::directed(
        edges
            .sorted_unstable_by(Edge::best_first)
            .take(settings.most_edges)
            .collect(),
    ))
}
