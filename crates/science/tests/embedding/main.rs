//! Neighbours, UMAP, Leiden and Kendall's τ against scikit-learn, umap-learn, igraph, SciPy and brute force.

#[path = "../common/mod.rs"]
mod common;

use std::collections::{BTreeMap, BTreeSet};

use common::{assert_close, matrix};
use heatweave_science::{
    Matrix, Ordered, Pool,
    distance::{Metric, Profiles, distance_matrix},
    embedding::*,
    interactome::{
        Graph,
        leiden::{LeidenSettings, leiden},
    },
    markers::in_each_group,
    random::stream,
};
use itertools::Itertools;
use pollster::block_on;
use rand::RngExt;

#[derive(serde::Deserialize)]
struct Fixture {
    points: Vec<Vec<f32>>,
    others: Vec<Vec<u32>>,
    fuzzy: Vec<([u32; 2], f64)>,
    curves: Vec<(f64, [f64; 2])>,
    trustworthiness: f64,
    edges: Vec<[u32; 2]>,
    weights: Vec<f64>,
    modularities: Vec<[f64; 2]>,
    rows: Vec<Vec<Option<f32>>>,
    taus: Vec<Vec<f64>>,
}

fn fixture() -> Fixture {
    common::fixture("embedding")
}

fn neighbours(points: &Matrix, each: usize) -> Neighbours {
    block_on(nearest_neighbours(points.view(), each, &Pool::for_tests())).unwrap()
}

/// The other points from the nearest outwards, with their distances.
fn by_distance(points: &Matrix, own: usize) -> Vec<(usize, f64)> {
    let away =
        |other| Metric::Euclidean.between(&points.row(own).to_vec(), &points.row(other).to_vec());
    let others = (0..points.nrows()).filter(|&other| other != own);
    others
        .map(|other| (other, away(other)))
        .lowest_first(|other| other.1)
}

#[test]
fn neighbours_are_those_of_scikit_learn_and_of_brute_force() {
    let expected = fixture();
    assert_eq!(
        neighbours(&matrix(&expected.points), 7).others,
        expected.others.concat()
    );
    // Few levels give ties and identical points.
    for (count, length, levels, each) in [
        (2, 1, 9, 1),
        (65, 2, 2, 64),
        (300, 3, 3, 10),
        (500, 9, 1000, 19),
    ] {
        let mut random = stream(1, count);
        let points =
            Matrix::from_shape_simple_fn((count, length), || random.random_range(0..levels) as f32);
        let found = neighbours(&points, each);
        for own in 0..count {
            let all = by_distance(&points, own);
            assert!(found.of(own).iter().all_unique());
            for (place, &other) in found.of(own).iter().enumerate() {
                let (_, distance) = all.iter().find(|near| near.0 == other as usize).unwrap();
                assert_close(*distance, all[place].1, 1e-6);
                assert_close(found.distances[own * each + place].into(), *distance, 1e-6);
            }
        }
    }
}

#[test]
fn the_graph_and_the_curve_are_those_of_umap_learn() {
    let expected = fixture();
    let ours = fuzzy_union(&neighbours(&matrix(&expected.points), 7)).into_iter();
    let ours = BTreeMap::from_iter(ours.map(|([a, b], weight)| ([a.min(b), a.max(b)], weight)));
    assert_eq!(ours.len(), expected.fuzzy.len());
    expected
        .fuzzy
        .iter()
        .for_each(|(ends, weight)| assert_close(ours[ends], *weight, 1e-3));
    for (min_distance, curve) in expected.curves {
        fit_curve(min_distance)
            .into_iter()
            .zip(curve)
            .for_each(|(ours, theirs)| assert_close(ours, theirs, 1e-4));
    }
}

#[test]
fn a_map_is_as_trustworthy_as_umap_learn_s_however_its_epochs_are_divided() {
    let expected = fixture();
    let points = matrix(&expected.points);
    let umap = Umap::new(&neighbours(&points, 7), &UmapSettings::default());
    let settled = |ends: &[usize]| {
        let mut positions = umap.start(
            &expected
                .points
                .iter()
                .map(|point| [point[0], point[1]])
                .collect_vec(),
        );
        for (&first, &end) in ends.iter().tuple_windows() {
            block_on(umap.settle(&mut positions, first..end, &Pool::for_tests())).unwrap();
        }
        matrix(&positions)
    };
    let map = settled(&[0, 500]);
    assert_eq!(map, settled(&[0, 1, 77, 500]));
    let (count, each) = (points.nrows(), 7);
    let intruded = |own: usize| -> usize {
        let given = by_distance(&points, own);
        let rank =
            |(other, _): &(usize, f64)| 1 + given.iter().position(|near| near.0 == *other).unwrap();
        by_distance(&map, own)[..each]
            .iter()
            .map(|near| rank(near).saturating_sub(each))
            .sum()
    };
    let worst = count * each * (2 * count - 3 * each - 1) / 2;
    let trustworthiness = 1.0 - (0..count).map(intruded).sum::<usize>() as f64 / worst as f64;
    assert!(
        trustworthiness >= expected.trustworthiness,
        "{trustworthiness} against {}",
        expected.trustworthiness
    );
}

#[test]
fn shared_neighbours_are_weighted_by_their_jaccard_index() {
    let found = neighbours(&matrix(&fixture().points), 11);
    let around =
        |point: usize| BTreeSet::from_iter(found.of(point).iter().copied().chain([point as u32]));
    let (graph, weights) = shared_neighbours(&found);
    let ours = BTreeMap::from_iter(graph.ends().iter().copied().zip(weights));
    for [a, b] in (0..found.points()).array_combinations() {
        let (first, second) = (around(a), around(b));
        let jaccard =
            first.intersection(&second).count() as f64 / first.union(&second).count() as f64;
        let is_kept =
            jaccard >= 1.0 / 15.0 || found.of(a)[0] == b as u32 || found.of(b)[0] == a as u32;
        assert_eq!(
            ours.get(&[a as u32, b as u32]).copied(),
            is_kept.then_some(jaccard)
        );
    }
}

#[test]
fn leiden_reaches_the_modularity_of_igraph_and_reports_it_truly() {
    let Fixture {
        edges,
        weights,
        modularities,
        ..
    } = fixture();
    let graph = Graph::new(151, edges.clone(), false);
    for [resolution, best] in modularities {
        let settings = LeidenSettings {
            resolution,
            restarts: 20,
            seed: 1,
        };
        let found = block_on(leiden(&graph, &weights, &settings, &Pool::for_tests())).unwrap();
        assert!(
            found.modularity > best - 0.002,
            "{} against {best}",
            found.modularity
        );
        let (total, labels) = (weights.iter().sum::<f64>(), &found.groups.labels);
        let (mut inside, mut strengths) = (0.0, vec![0.0; labels.len()]);
        for (ends, weight) in edges.iter().zip(&weights) {
            let [a, b] = ends.map(|end| labels[end as usize] as usize);
            inside += f64::from(a == b) * weight / total;
            [a, b]
                .into_iter()
                .for_each(|group| strengths[group] += weight / total / 2.0);
        }
        assert_close(
            found.modularity,
            inside - resolution * strengths.iter().map(|share| share * share).sum::<f64>(),
            1e-6,
        );
        assert_eq!(
            found.groups.members.last().unwrap(),
            &[150],
            "a node without edges is alone"
        );
    }
}

#[test]
fn kendall_s_tau_is_that_of_scipy_with_ties_and_missing_values() {
    let expected = fixture();
    let rows = matrix(&expected.rows);
    let all = block_on(distance_matrix(
        Profiles::new(rows.view(), Metric::Kendall),
        &Pool::for_tests(),
    ))
    .unwrap();
    for [a, b] in (0..rows.nrows()).array_combinations() {
        let distance = 1.0 - expected.taus[a][b];
        assert_close(all.get(a, b).into(), distance, 1e-6);
        assert_close(
            Metric::Kendall.between(&rows.row(a).to_vec(), &rows.row(b).to_vec()),
            distance,
            1e-6,
        );
    }
}

#[test]
fn a_group_is_set_against_all_others_that_have_one() {
    let values = ndarray::array![4.0, 6.0, 0.0, 2.0, 1.0, f32::NAN, 99.0];
    let labels = [Some(0), Some(0), Some(1), Some(1), Some(2), Some(2), None];
    let first = in_each_group(values.view(), &labels, 3)[0];
    assert_eq!(
        (first.means, first.detected),
        ([5.0, 1.0], [1.0, 2.0 / 3.0])
    );
    // The variances are 2 and 1.
    assert_close(first.effect, 4.0 / 1.5_f64.sqrt(), 1e-12);
}
