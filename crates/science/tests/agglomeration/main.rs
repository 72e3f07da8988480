#[path = "../common/mod.rs"]
mod common;
mod naive;

use common::{assert_close, fixture, matrix};
use heatweave_science::{
    Error, Matrix, Pool,
    distance::{Comparer, Metric, Profiles, distance_matrix},
    hierarchy::{Linkage, Tree, agglomerate, reserve_agglomeration},
    random::stream,
};
use itertools::{Itertools, iproduct};
use pollster::block_on;
use rand::RngExt;
use serde::Deserialize;

const MERGING: &[Linkage] = &[
    Linkage::Single,
    Linkage::Complete,
    Linkage::Average,
    Linkage::Centroid,
    Linkage::Ward,
];

#[derive(Deserialize)]
struct Oracle {
    rows: Vec<Vec<f32>>,
    trees: Vec<Expected>,
    gappy: Vec<Vec<Option<f32>>>,
    pairwise: Vec<(Metric, Vec<f64>)>,
}

#[derive(Deserialize)]
struct Expected {
    metric: Metric,
    linkage: Linkage,
    merges: Vec<[f64; 4]>,
}

fn tree(rows: &Matrix, metric: Metric, linkage: Linkage) -> Tree {
    block_on(agglomerate(
        rows.view(),
        metric,
        linkage,
        &Pool::for_tests(),
    ))
    .unwrap()
    .tree
}

fn points(values: &[f32]) -> Matrix {
    Matrix::from_shape_vec((values.len(), 1), values.to_vec()).unwrap()
}

#[track_caller]
fn assert_heights(tree: &Tree, expected: &[f64]) {
    for (merge, &height) in tree.merges.iter().zip_eq(expected) {
        assert_close(merge.height, height, 1e-6);
    }
}

#[test]
fn every_metric_and_linkage_gives_scipys_tree() {
    let oracle: Oracle = fixture("agglomeration");
    assert_eq!(oracle.trees.len(), Metric::VARIANTS.len() * MERGING.len());
    for Expected {
        metric,
        linkage,
        merges,
    } in oracle.trees
    {
        let tree = tree(&matrix(&oracle.rows), metric, linkage);
        for (ours, [left, right, height, size]) in tree.merges.iter().zip_eq(merges) {
            let shape = [ours.left, ours.right, ours.size].map(f64::from);
            assert_eq!(shape, [left, right, size], "{metric:?} {linkage:?}");
            assert_close(ours.height, height, 1e-6);
        }
    }
}

#[test]
fn distances_with_gaps_are_rs() {
    let oracle: Oracle = fixture("agglomeration");
    let rows = matrix(&oracle.gappy);
    for (metric, expected) in oracle.pairwise {
        let profiles = Profiles::new(rows.view(), metric);
        let ours = block_on(distance_matrix(profiles, &Pool::for_tests())).unwrap();
        for ([a, b], expected) in (0..rows.nrows()).array_combinations().zip_eq(expected) {
            assert_close(ours.get(a, b).into(), expected, 1e-6);
        }
    }
}

#[test]
fn blocks_agree_with_the_definition_however_many_the_gaps() {
    // Rows run from whole to nearly empty. The lengths lie on both sides of each fast path's limit.
    for (length, levels) in iproduct!([5, 100, 700, 1800, 1801], [4, 100_000]) {
        let mut random = stream(5, length);
        let rows = Matrix::from_shape_fn((21, length), |(row, _)| {
            match random.random_bool([0.0, 0.02, 0.05, 0.3, 0.6, 0.95][row % 6]) {
                true => f32::NAN,
                false => random.random_range(0..levels) as f32 / levels as f32,
            }
        });
        for &metric in Metric::VARIANTS {
            let block = Comparer::new(Profiles::new(rows.view(), metric)).block(3..19, 8..21);
            for ((down, across), &found) in block.indexed_iter() {
                let [a, b] = [3 + down, 8 + across].map(|row| rows.row(row).to_vec());
                let expected = metric.between(&a, &b);
                assert_eq!(found.is_nan(), expected.is_nan());
                if !found.is_nan() {
                    assert_close(found.into(), expected, 1e-5);
                }
            }
        }
    }
}

#[test]
fn every_merge_is_a_closest_pair_through_many_sweeps_and_surveys() {
    // Many small groups in few dimensions, and a few large ones that grow a row at a time in many.
    for (groups, length, missing) in [(100, 3, 0.0), (4, 24, 0.0), (4, 24, 0.05)] {
        let mut random = stream(6, length);
        let centres = Matrix::from_shape_simple_fn((groups, length), || random.random());
        let rows = Matrix::from_shape_fn((300, length), |(row, column)| {
            match random.random_bool(missing) {
                true => f32::NAN,
                false => 10.0 * centres[(row % groups, column)] + random.random::<f32>(),
            }
        });
        for (metric, &linkage) in iproduct!([Metric::Pearson, Metric::Euclidean], MERGING) {
            naive::verify(&tree(&rows, metric, linkage), &rows, metric, linkage);
        }
    }
}

#[test]
fn a_few_rows_with_missing_values_need_no_matrix_and_give_the_same_tree() {
    // Few levels give ties, with repeated and constant rows.
    for (seed, (items, lacking, levels)) in iproduct!([20, 200], [1, 20], [2, 1000]).enumerate() {
        let mut random = stream(7, seed);
        let mut rows =
            Matrix::from_shape_simple_fn((items, 6), || random.random_range(0..levels) as f32);
        for row in (0..items).step_by(20).take(lacking) {
            rows[(row, random.random_range(0..2))] = f32::NAN;
        }
        let correlations = iproduct!(
            [Metric::Pearson, Metric::Uncentred, Metric::Spearman],
            [Linkage::Average, Linkage::Ward]
        );
        for (metric, linkage) in correlations.chain([(Metric::Euclidean, Linkage::Ward)]) {
            naive::verify(&tree(&rows, metric, linkage), &rows, metric, linkage);
        }
    }
    let fits = |missing: &[(usize, usize)], linkage| {
        let mut large = Matrix::zeros((60_000, 4));
        for &cell in missing {
            large[cell] = f32::NAN;
        }
        reserve_agglomeration(large.view(), Metric::Pearson, linkage, &Pool::for_tests()).is_ok()
    };
    assert!(fits(&[(5, 1), (6, 1)], Linkage::Average) && !fits(&[(5, 1)], Linkage::Complete));
    // Two shared values give no correlation.
    assert!(!fits(&[(5, 1), (5, 2)], Linkage::Average));
    assert!(!fits(&[(5, 1), (6, 2)], Linkage::Average));
}

#[test]
fn every_merge_is_a_closest_pair_despite_ties_gaps_and_constant_rows() {
    let shapes = [(1, 3), (2, 1), (3, 2), (9, 4), (45, 3), (70, 7)];
    let kinds = [(3, 0.0), (3, 0.25), (1000, 0.0), (1000, 0.1)];
    for (case, (shape, (levels, missing))) in iproduct!(shapes, kinds).enumerate() {
        let mut random = stream(2, case);
        let mut rows = Matrix::from_shape_simple_fn(shape, || {
            if random.random_bool(missing) {
                f32::NAN
            } else {
                random.random_range(0..levels) as f32
            }
        });
        rows.rows_mut()
            .into_iter()
            .skip(2)
            .step_by(11)
            .for_each(|mut row| row.fill(0.1));
        for (&metric, &linkage) in iproduct!(Metric::VARIANTS, MERGING) {
            naive::verify(&tree(&rows, metric, linkage), &rows, metric, linkage);
        }
    }
}

#[test]
fn the_screen_misses_nothing_when_levels_dwarf_differences() {
    // Means are searched in f32, so they need a digit or two more to spare than single rows do.
    for (linkage, decades) in [
        (Linkage::Single, 6),
        (Linkage::Ward, 4),
        (Linkage::Centroid, 4),
    ] {
        let mut random = stream(3, 0);
        let rows = Matrix::from_shape_fn((150, 9), |(row, _)| {
            10_f32.powi(row as i32 % decades) + random.random_range(0.0..2.0)
        });
        naive::verify(
            &tree(&rows, Metric::Euclidean, linkage),
            &rows,
            Metric::Euclidean,
            linkage,
        );
    }
}

#[test]
fn a_constant_row_is_at_distance_one() {
    for level in [5.0, 0.1] {
        let rows = matrix(&[[1.0, 2.0, 3.0], [3.0, 2.0, 1.0], [level; 3]]);
        assert_heights(&tree(&rows, Metric::Pearson, Linkage::Average), &[1.0, 1.5]);
        assert_heights(
            &tree(&rows, Metric::Pearson, Linkage::Complete),
            &[1.0, 2.0],
        );
    }
}

#[test]
fn a_pair_with_nothing_shared_takes_the_largest_distance() {
    let na = f32::NAN;
    let rows = matrix(&[[1.0, 2.0, na, na], [na, na, 3.0, 4.0], [2.0, 4.0, 4.0, 6.0]]);
    let pool = Pool::for_tests();
    let result = block_on(agglomerate(
        rows.view(),
        Metric::Euclidean,
        Linkage::Average,
        &pool,
    ))
    .unwrap();
    assert_eq!(
        (result.undefined, result.first_undefined),
        (1, Some((0, 1)))
    );
    assert_heights(&result.tree, &[3.162278; 2]);
}

#[test]
fn small_worked_examples_hold() {
    let line = |values: &[f32], linkage| tree(&points(values), Metric::Euclidean, linkage);
    assert_heights(&line(&[0.0, 1.0, 5.0], Linkage::Ward), &[1.0, 5.196152]);
    assert_eq!(
        line(&[3.0, 3.0, 8.0, 8.0], Linkage::Average)
            .cut(3)
            .iter()
            .unique()
            .count(),
        3
    );
    let inverted = matrix(&[[0.0, 0.0], [2.0, 0.0], [1.0, 1.8]]);
    assert_heights(
        &tree(&inverted, Metric::Euclidean, Linkage::Centroid),
        &[2.0, 1.8],
    );

    let five = line(&[0.0, 1.0, 3.0, 7.0, 12.0], Linkage::Complete);
    assert_eq!(five.order(), [2, 0, 1, 3, 4]);
    assert_eq!(five.cut(2), [0, 0, 0, 1, 1]);
    assert_eq!(five.clusters_at(4.0), 3);
}

#[test]
fn a_long_chain_is_built_ordered_and_cut() {
    let values: Vec<f32> = (0..2000).map(|i| (i * (i + 1) / 2) as f32).collect();
    let chain = tree(&points(&values), Metric::Euclidean, Linkage::Single);
    assert_heights(&chain, &(1..2000).map(f64::from).collect_vec());
    assert_eq!(chain.cut(2000).iter().unique().count(), 2000);
}

#[test]
fn a_matrix_that_cannot_fit_is_refused_at_once() {
    let rows = points(&vec![1.0; 60_000]);
    let result = block_on(agglomerate(
        rows.view(),
        Metric::Euclidean,
        Linkage::Complete,
        &Pool::for_tests(),
    ));
    assert!(matches!(result, Err(Error::TooLarge { .. })));
}
