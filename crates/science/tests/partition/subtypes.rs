//! Consensus clustering, stability and shrunken centroids.

use heatweave_science::{
    Matrix, Pool,
    classification::{Centroids, Labelled, cross_validate},
    distance::Metric,
    hierarchy::Linkage,
    random::{normal, stream},
    validation::{
        CrossTable,
        consensus::{Consensus, ConsensusSettings, consensus},
        subsample,
    },
};
use itertools::{Itertools, zip_eq};
use serde::Deserialize;

use crate::common::{assert_close, fixture, matrix};

#[derive(Deserialize)]
struct Oracle {
    values: Vec<Vec<f32>>,
    classes: Vec<u32>,
    new: Vec<Vec<f32>>,
    left_out: Vec<Vec<u32>>,
    consensus: Vec<Counted>,
    shrunken: Vec<Shrunken>,
}

#[derive(Deserialize)]
struct Counted {
    linkage: Linkage,
    clusters: usize,
    shares: Vec<f64>,
    pac: f64,
}

#[derive(Deserialize)]
struct Shrunken {
    genes: usize,
    centroids: Vec<Vec<f64>>,
    probabilities: Vec<Vec<f64>>,
}

fn run(rows: &Matrix, metric: Metric, linkage: Linkage, settings: &ConsensusSettings) -> Consensus {
    pollster::block_on(consensus(
        rows,
        metric,
        linkage,
        settings,
        &Pool::for_tests(),
    ))
    .unwrap()
}

#[test]
fn the_consensus_is_that_of_counting_over_scipys_trees() {
    let oracle: Oracle = fixture("subtypes");
    let left_out = |resample| {
        (0..20)
            .filter(|item| !subsample(20, 1, resample).contains(item))
            .collect_vec()
    };
    assert_eq!((0..12).map(left_out).collect_vec(), oracle.left_out);
    let settings = ConsensusSettings {
        resamples: 12,
        references: 0,
        ..Default::default()
    };
    for expected in &oracle.consensus {
        let found = run(
            &matrix(&oracle.values),
            Metric::Euclidean,
            expected.linkage,
            &settings,
        );
        for (pair, &share) in zip_eq(
            (0..20).flat_map(|a| (0..a).map(move |b| [a, b])),
            &expected.shares,
        ) {
            assert_close(
                found.tally.share(pair, expected.clusters).into(),
                share,
                1e-6,
            );
        }
        assert_close(
            found.levels[expected.clusters - 2].ambiguity,
            expected.pac,
            1e-12,
        );
    }
}

/// Simulated: 45 samples of 60 genes that share one gradient, in three groups so far apart.
fn samples(apart: f64, seed: u64) -> Matrix {
    let mut random = stream(seed, 0);
    let gradient = (0..45).map(|_| normal(&mut random)).collect_vec();
    Matrix::from_shape_fn((45, 60), |(sample, gene)| {
        (normal(&mut random)
            + gradient[sample] * (gene as f64).sin()
            + apart * f64::from(sample % 3 == gene % 3)) as f32
    })
}

#[test]
fn groups_beat_the_references_and_a_gradient_does_not() {
    let settings = ConsensusSettings {
        resamples: 40,
        references: 19,
        most_clusters: 4,
        seed: 1,
    };
    let p_values = |apart, seed| {
        run(
            &samples(apart, seed),
            Metric::Pearson,
            Linkage::Ward,
            &settings,
        )
        .levels
        .iter()
        .map(|level| level.p)
        .collect_vec()
    };
    assert_eq!(p_values(3.0, 1)[1], 0.05);
    let false_alarms = (0..20)
        .filter(|&seed| p_values(0.0, seed).iter().any(|&p| p <= 0.05))
        .count();
    assert!(false_alarms <= 3, "{false_alarms}");
}

#[test]
fn a_cluster_is_matched_with_its_likest() {
    let table = CrossTable::of([(0, 5), (0, 5), (0, 6), (1, 6), (1, 6), (2, 7)]);
    assert_eq!(
        table.best_matches().into_values().collect_vec(),
        [2.0 / 3.0, 2.0 / 3.0, 1.0]
    );
}

#[test]
fn shrunken_centroids_are_scikit_learns() {
    let oracle: Oracle = fixture("subtypes");
    let samples: Vec<Labelled> = oracle.classes.iter().copied().enumerate().collect();
    let fit = Centroids::fit(&matrix(&oracle.values).reversed_axes(), &samples, 3);
    for expected in &oracle.shrunken {
        for (class, gene) in (0..3).cartesian_product(0..30) {
            assert_close(
                fit.centroid(gene, class, fit.threshold(expected.genes))
                    .into(),
                expected.centroids[class][gene],
                1e-5,
            );
        }
        for (sample, probabilities) in zip_eq(matrix(&oracle.new).rows(), &expected.probabilities) {
            for (ours, &theirs) in zip_eq(
                fit.predict(sample, expected.genes).probabilities,
                probabilities,
            ) {
                assert_close(ours, theirs, 1e-5);
            }
        }
    }
}

/// Choosing the genes before holding samples out would give nearly 100% here.
#[test]
fn cross_validation_learns_nothing_from_noise() {
    let labelled: Vec<Labelled> = (0..40).map(|sample| (sample, sample as u32 % 2)).collect();
    let right = |seed| {
        let mut random = stream(seed, 0);
        let noise = Matrix::from_shape_fn((1000, 40), |_| normal(&mut random) as f32);
        let found = pollster::block_on(cross_validate(
            &noise,
            &labelled,
            2,
            seed,
            &Pool::for_tests(),
        ))
        .unwrap();
        zip_eq(found, &labelled)
            .filter(|(found, own)| found.class == own.1)
            .count()
    };
    let right: usize = (0..5).map(right).sum();
    assert!((70..=125).contains(&right), "{right} of 200");
}
