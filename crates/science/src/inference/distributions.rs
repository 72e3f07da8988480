//! Whether expression holds any trace of a known network: correlation and mutual information
//! between a regulator and its target, between targets of one regulator, and between the rest.

use std::collections::BTreeSet;

use itertools::Itertools;
use ndarray::Axis;
use rand::{RngExt, seq::IndexedRandom};
use serde::{Deserialize, Serialize};

use super::{
    DataQuality, InferenceMethod,
    genes::{Genes, row},
    information::{Estimation, Estimator, MutualInformationEstimator, untied_ranks},
};
use crate::{Matrix, Pool, Result, distance::Metric, random::stream, require, summary::ranks};

/// A class with more pairs than this is sampled.
const MOST_PAIRS: usize = 20_000;
const ESTIMATION: Estimation = Estimation {
    estimator: Estimator::Splines,
    bins: 7,
};

crate::with_ids! {
    pub enum Relation { Direct = "direct", Coregulated = "coregulated", Unrelated = "unrelated" }
}

/// One measure's values for the pairs of each [`Relation`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Classes {
    pub values: [Vec<f32>; 3],
    /// For the first two classes, the chance that a pair is stronger than an unrelated one, by
    /// absolute value. NaN if either class is empty.
    pub auroc: [f64; 2],
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Distributions {
    pub correlation: Classes,
    /// In bits, by B-splines on ranks.
    pub information: Classes,
    pub quality: DataQuality,
}

/// `edges` join rows of `data`.
pub async fn distributions(
    data: &Matrix,
    edges: &[[u32; 2]],
    seed: u64,
    pool: &Pool,
) -> Result<Distributions> {
    let genes = Genes::new(data, None, InferenceMethod::Information)?;
    let usable = |ends: &[u32; 2]| Some([genes.find(ends[0])?, genes.find(ends[1])?]);
    let edges: Vec<[u32; 2]> = edges
        .iter()
        .filter_map(usable)
        .filter(|[a, b]| a != b)
        .collect();
    require!(
        !edges.is_empty(),
        "No known edge joins two genes that vary in the table. Check that both use the same gene names."
    );
    let classes = classify(genes.values.len_of(Axis(0)) as u32, &edges, seed);
    let estimator =
        MutualInformationEstimator::new(untied_ranks(&genes.values, seed), ESTIMATION, seed);
    let [mut correlation, mut information] = [(); 2].map(|_| Classes::default());
    for (class, pairs) in classes.iter().enumerate() {
        for (done, pair) in pairs.iter().enumerate() {
            if done % 128 == 0 {
                pool.checkpoint((class as f64 + done as f64 / pairs.len() as f64) / 3.0)
                    .await?;
            }
            let [a, b] = pair.map(|gene| gene as usize);
            let r = 1.0 - Metric::Pearson.between(row(&genes.values, a), row(&genes.values, b));
            if !r.is_nan() {
                correlation.values[class].push(r as f32);
                information.values[class].push(estimator.between(a, b));
            }
        }
    }
    for Classes { values, auroc } in [&mut correlation, &mut information] {
        *auroc = [0, 1].map(|class| separation(&values[class], &values[2]));
    }
    Ok(Distributions {
        correlation,
        information,
        quality: genes.quality,
    })
}

fn classify(genes: u32, edges: &[[u32; 2]], seed: u64) -> [BTreeSet<[u32; 2]>; 3] {
    let mut parents = vec![Vec::new(); genes as usize];
    let mut children = parents.clone();
    for [source, target] in edges.iter().copied().collect::<BTreeSet<_>>() {
        parents[target as usize].push(source);
        children[source as usize].push(target);
    }
    let mut classes = [(); 3].map(|_| BTreeSet::new());
    let mut offer = |wanted: Relation, [a, b]: [u32; 2]| {
        let [of_a, of_b] = [a, b].map(|gene| &parents[gene as usize]);
        let relation = if of_a.contains(&b) || of_b.contains(&a) {
            Relation::Direct
        } else if of_a.iter().any(|parent| of_b.binary_search(parent).is_ok()) {
            Relation::Coregulated
        } else {
            Relation::Unrelated
        };
        if a != b && relation == wanted {
            classes[relation as usize].insert([a.min(b), a.max(b)]);
        }
    };
    let mut random = stream(seed, 0);
    let direct: Vec<[u32; 2]> = edges.sample(&mut random, MOST_PAIRS).copied().collect();
    direct
        .into_iter()
        .for_each(|edge| offer(Relation::Direct, edge));
    let everyone = [(0..genes).collect()];
    for (relation, groups) in [
        (Relation::Coregulated, &children[..]),
        (Relation::Unrelated, &everyone[..]),
    ] {
        let pairs = |group: &Vec<u32>| group.len() as f64 * (group.len() as f64 - 1.0) / 2.0;
        let share = MOST_PAIRS as f64 / groups.iter().map(pairs).sum::<f64>();
        for group in groups {
            if share >= 1.0 {
                group
                    .iter()
                    .array_combinations()
                    .for_each(|[&a, &b]| offer(relation, [a, b]));
                continue;
            }
            for _ in 0..(share * pairs(group) + random.random::<f64>()) as usize {
                offer(
                    relation,
                    [(); 2].map(|_| group[random.random_range(0..group.len() as u32) as usize]),
                );
            }
        }
    }
    classes
}

/// The Mann–Whitney statistic of the absolute values, as a share of all comparisons.
fn separation(class: &[f32], unrelated: &[f32]) -> f64 {
    let strengths: Vec<f32> = class
        .iter()
        .chain(unrelated)
        .map(|value| value.abs())
        .collect();
    let rank_sum: f64 = ranks(&strengths)[..class.len()]
        .iter()
        .map(|&rank| f64::from(rank))
        .sum();
    let size = class.len() as f64;
    (rank_sum - size * (size + 1.0) / 2.0) / (size * unrelated.len() as f64)
}
