use std::collections::BTreeMap;

use heatweave_science::inference::{
    InferenceMethod::*,
    Sign,
    distributions::distributions,
    information::{Estimation, Estimator, MutualInformationEstimator},
    regression::{Design, Subsets, tigress::least_angle_order},
    scoring::{Gold, Rules, score},
};
use itertools::Itertools;
use ndarray::s;
use serde::Deserialize;

use super::*;
use crate::common::{assert_close, fixture, matrix};

#[derive(Deserialize)]
struct Oracle {
    data: Vec<Vec<f32>>,
    gaps: Vec<(usize, usize)>,
    tables: BTreeMap<String, Vec<Vec<f64>>>,
    lars_weights: Vec<f32>,
    lars_orders: Vec<Vec<usize>>,
    rankings: Vec<Scored>,
    known: Vec<[u32; 2]>,
    separations: [f64; 2],
}

#[derive(Deserialize)]
struct Scored {
    hits: Vec<u8>,
    dream5: f64,
    dream4: f64,
    auroc: f64,
}

fn oracle() -> (Oracle, Matrix) {
    let oracle: Oracle = fixture("inference");
    let data = matrix(&oracle.data);
    (oracle, data)
}

#[track_caller]
fn agrees(table: &str, data: &Matrix, settings: InferenceSettings, tolerance: f64) {
    let mut found = [[0.0; 12]; 8];
    for edge in ranking(data, 8, &settings).predictions() {
        let sign = if edge.sign == Sign::Negative {
            -1.0
        } else {
            1.0
        };
        found[edge.source as usize][edge.target as usize] = sign * f64::from(edge.score);
    }
    let expected = &oracle().0.tables[table];
    for (source, target) in (0..8).cartesian_product(0..12).filter(|(a, b)| a != b) {
        assert_close(found[source][target], expected[source][target], tolerance);
    }
}

#[test]
fn correlations_with_gaps_agree_with_scipy() {
    let (oracle, mut data) = oracle();
    oracle.gaps.iter().for_each(|&gap| data[gap] = f32::NAN);
    agrees("pearson", &data, by(Pearson), 1e-5);
    agrees("spearman", &data, by(Spearman), 1e-5);
}

#[test]
fn each_estimator_and_clr_agree_with_their_definitions() {
    let data = oracle().1;
    let with = |estimator| InferenceSettings {
        estimator: Some(estimator),
        ..by(Information)
    };
    agrees("bins", &data, with(Estimator::Bins), 1e-5);
    agrees("splines", &data, with(Estimator::Splines), 1e-5);
    agrees("adaptive", &data, by(Information), 1e-5);
    for samples in [37, 100] {
        let fewer = data.slice(s![.., ..samples]).to_shared();
        agrees(
            &format!("adaptive-{samples}"),
            &fewer,
            by(Information),
            1e-5,
        );
    }
    agrees("clr", &data, by(Clr), 1e-4);
}

#[test]
fn information_sees_an_incoherent_loop_that_correlation_misses() {
    let data = Matrix::from_shape_fn((2, 1000), |(gene, sample)| {
        let a = (sample as f32 + 0.5) / 1000.0;
        a - gene as f32 * a * a
    });
    assert!(ranking(&data, 1, &by(Pearson)).edges[0].score < 1e-5);
    let bins = Estimation {
        estimator: Estimator::Bins,
        bins: 10,
    };
    assert_close(
        MutualInformationEstimator::new(data, bins, 1)
            .between(0, 1)
            .into(),
        1.7590,
        5e-5,
    );
}

#[test]
fn regressions_agree_with_numpy_and_scikit_learn() {
    let data = oracle().1;
    agrees("least-squares", &data, by(LeastSquares), 1e-4);
    agrees(
        "lasso",
        &data,
        InferenceSettings {
            penalty: Some(0.05),
            ..by(Lasso)
        },
        2e-3,
    );
    agrees("lasso-validated", &data, by(Lasso), 0.02);
    agrees(
        "genie3",
        &data,
        InferenceSettings {
            trees: 1500,
            ..by(Genie3)
        },
        0.02,
    );
}

#[test]
fn least_squares_takes_the_smallest_fit_when_regulators_outnumber_samples() {
    // A sample of zeros, after centring, changes no fit and brings the table up to eight samples.
    let mut data = oracle().1.slice(s![.., ..8]).to_shared();
    for mut gene in data.rows_mut() {
        gene[7] = gene.slice(s![..7]).mean().unwrap();
    }
    agrees("least-squares-wide", &data, by(LeastSquares), 2e-3);
    let many = noise(30, 10, 1);
    let standard =
        |gene: usize| (&many.row(gene) - many.row(gene).mean().unwrap()) / many.row(gene).std(0.0);
    let into_first = ranking(&many, 30, &by(LeastSquares))
        .edges
        .into_iter()
        .filter(|edge| edge.target == 0);
    let residual = into_first.fold(standard(0), |left, edge| {
        left - standard(edge.source as usize) * edge.score * edge.sign.unit()
    });
    assert!(residual.iter().all(|left| left.abs() < 1e-4));
}

#[test]
fn least_angle_regression_admits_regulators_in_scikit_learns_order() {
    let (oracle, data) = oracle();
    let even = Subsets::new(Design::new(data.view(), 8), 1, |_, sample| sample % 2 == 0);
    for (target, expected) in (8..).zip(&oracle.lars_orders) {
        let covariances = even.covariances(target).row(0).to_vec();
        let order = least_angle_order((&even, 0), &covariances, &oracle.lars_weights, 5);
        assert_eq!(&order.iter().map(|entry| entry.0).collect_vec(), expected);
    }
}

#[test]
fn closed_form_areas_agree_with_summing_every_pair() {
    let ring: Vec<[u32; 2]> = (0..7).map(|gene| [gene, (gene + 1) % 7]).collect();
    let gold = Gold {
        genes: 7,
        edges: ring.clone(),
        ..Gold::default()
    };
    for expected in oracle().0.rankings {
        let mut wrong = (2..7).flat_map(|step| (0..7).map(move |gene| [gene, (gene + step) % 7]));
        let mut right = ring.iter().copied();
        let pick = |&hit: &u8| if hit == 1 { right.next() } else { wrong.next() };
        let edges: Vec<_> = expected.hits.iter().filter_map(pick).collect();
        // Repeats, self-pairs and unknown genes change nothing.
        let cluttered = || edges.iter().flat_map(|&edge| [[9, 1], edge, [3, 3], edge]);
        let [five, four] =
            [Rules::Dream5, Rules::Dream4].map(|rules| score(cluttered(), &gold, rules).unwrap());
        assert_close(five.aupr, expected.dream5, 1e-9);
        assert_close(five.auroc, expected.auroc, 1e-9);
        assert_close(four.aupr, expected.dream4, 1e-6);
        assert_close(five.curve().last().unwrap().recall, 1.0, 1e-9);
    }
}

#[test]
fn dream5_counts_only_regulators_with_a_known_target() {
    let gold = Gold {
        genes: 5,
        edges: vec![[0, 1], [0, 2], [1, 3]],
        ..Gold::default()
    };
    let scored = score(
        [[0, 1], [2, 3], [0, 4], [0, 3], [1, 3]],
        &gold,
        Rules::Dream5,
    )
    .unwrap();
    assert_eq!((scored.pairs, scored.counted), (6, 3));
    assert_close(scored.aupr, 0.575, 1e-9);
    assert_close(scored.auroc, 2.0 / 3.0, 1e-9);
    let late = std::iter::repeat_n([4, 0], 100_000).chain([[0, 1]]);
    assert!(score(late, &gold, Rules::Dream5).unwrap().hits.is_empty());
}

#[test]
fn the_three_classes_separate_as_scipy_says() {
    let (oracle, data) = oracle();
    let found =
        pollster::block_on(distributions(&data, &oracle.known, 1, &Pool::for_tests())).unwrap();
    for class in 0..2 {
        assert_close(
            found.correlation.auroc[class],
            oracle.separations[class],
            1e-6,
        );
    }
    assert_eq!(
        found.information.values.map(|class| class.len()),
        [8, 4, 54]
    );
}

#[test]
fn stepping_down_the_lasso_path_meets_the_ordinary_run_at_every_penalty() {
    use heatweave_science::inference::regression::{Design, Subsets, lasso::LassoPath};

    let (data, target) = (oracle().1, 3);
    let genes = data.nrows();
    let subsets = Subsets::new(Design::new(data.view(), genes), 1, |_, _| true);
    let covariances = subsets.covariances(target).row(0).to_vec();
    let mut path = LassoPath::new(&subsets, 0, target, &covariances);
    let mut entered = Vec::new();
    for penalty in path.penalties() {
        path.step(penalty);
        let settings = InferenceSettings {
            penalty: Some(penalty),
            ..by(Lasso)
        };
        let mut ordinary = vec![0.0; genes];
        for edge in ranking(&data, genes as u32, &settings).edges {
            if edge.target as usize == target {
                ordinary[edge.source as usize] = edge.score * edge.sign.unit();
            }
        }
        let mut pairs = path.coefficients().iter().zip(&ordinary);
        assert!(pairs.all(|(a, b)| (a - b).abs() < 1e-3), "at {penalty}");
        entered.push(ordinary.iter().filter(|weight| weight.abs() > 1e-6).count());
    }
    assert!(entered[0] == 0 && entered[1] > 0 && entered[29] > entered[1]);
}
