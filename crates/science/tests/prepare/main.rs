//! Preparation steps against NumPy, SciPy, scikit-learn and limma.

#[path = "../common/mod.rs"]
mod common;

use std::collections::HashMap;

use common::{assert_close, fixture, matrix};
use heatweave_science::{Matrix, Pool, prepare::*};
use pollster::block_on;

const NA: f32 = f32::NAN;

#[derive(serde::Deserialize)]
struct Oracle {
    matrices: HashMap<String, Vec<Vec<Option<f32>>>>,
    most_variable: Vec<usize>,
    at_level: Vec<usize>,
}

fn stored(name: &str) -> Matrix {
    matrix(&fixture::<Oracle>("prepare").matrices[name])
}

#[track_caller]
fn assert_same(actual: &Matrix, expected: &Matrix) {
    assert_eq!(actual.mapv(f32::is_nan), expected.mapv(f32::is_nan));
    for (&actual, &expected) in actual
        .iter()
        .zip(expected)
        .filter(|(actual, _)| !actual.is_nan())
    {
        assert_close(actual.into(), expected.into(), 1e-5);
    }
}

/// Applies a step, checks the matrix that it leaves and returns what it reports.
#[track_caller]
fn check<T>(
    mut values: Matrix,
    expected: Matrix,
    step: impl AsyncFnOnce(&mut Matrix, &Pool) -> heatweave_science::Result<T>,
) -> T {
    let report = block_on(step(&mut values, &Pool::for_tests())).unwrap();
    assert_same(&values, &expected);
    report
}

#[test]
fn scaling_agrees_with_numpy() {
    let counts = || stored("counts");
    check(counts(), stored("log2"), async |m, pool| {
        log2(m, 0.5, pool).await
    });
    check(counts(), stored("per_million"), counts_per_million);
    check(counts(), stored("gene_means"), async |m, pool| {
        centre(m, GENES, Centre::Mean, pool).await
    });
    check(counts(), stored("sample_medians"), async |m, pool| {
        centre(m, SAMPLES, Centre::Median, pool).await
    });
    check(counts(), stored("sample_z"), async |m, pool| {
        z_scores(m, SAMPLES, pool).await
    });
}

#[test]
fn quantile_normalisation_agrees_with_limma_on_ties_and_gaps() {
    check(stored("counts"), stored("quantiles"), normalise_quantiles);
    let sparse = matrix(&[[1.0, NA, NA], [3.0, 8.0, NA]]);
    check(
        sparse,
        matrix(&[[4.5, NA, NA], [5.5, 5.0, NA]]),
        normalise_quantiles,
    );
}

#[test]
fn imputation_agrees_with_scikit_learn() {
    for neighbours in [1, 10] {
        let expected = stored(&format!("imputed_{neighbours}"));
        let imputed = check(stored("levels"), expected, async |m, pool| {
            impute_from_neighbours(m, neighbours, pool).await
        });
        assert_eq!((imputed.from_sample_mean, imputed.left_missing), (9, 0));
    }
    let (before, after) = (
        matrix(&[[1.0, NA, NA], [2.0, 5.0, NA]]),
        matrix(&[[1.0, 5.0, NA], [2.0, 5.0, NA]]),
    );
    let imputed = check(before, after, async |m, pool| {
        impute_from_neighbours(m, 10, pool).await
    });
    assert_eq!((imputed.from_neighbours, imputed.left_missing), (1, 2));
}

#[test]
fn oddities_are_reported() {
    let row = || matrix(&[[4.0, 0.0, -1.0, NA]]);
    assert_eq!(
        check(row(), matrix(&[[2.0, NA, NA, NA]]), async |m, pool| log2(
            m, 0.0, pool
        )
        .await),
        2
    );
    assert_eq!(
        check(row(), matrix(&[[4.0, 1.0, 1.0, NA]]), async |m, pool| {
            floor(m, 1.0, pool).await
        }),
        2
    );
    assert_eq!(
        check(row(), matrix(&[[4.0, 0.0, -1.0, 7.0]]), async |m, pool| {
            fill(m, 7.0, pool).await
        }),
        1
    );
    assert!(block_on(counts_per_million(&mut row(), &Pool::for_tests())).is_err());
    assert_eq!(
        check(
            matrix(&[[2.0, 0.0]]),
            matrix(&[[1e6, 0.0]]),
            counts_per_million
        ),
        [1]
    );
    let (before, after) = (
        matrix(&[[1.0, 3.0], [0.1, 0.1]]),
        matrix(&[[-1.0, 1.0], [0.0, 0.0]]),
    );
    assert_eq!(
        check(before, after, async |m, pool| z_scores(m, GENES, pool)
            .await),
        [1]
    );
}

#[test]
fn filters_keep_the_rows_that_numpy_keeps() {
    let (oracle, counts, pool) = (
        fixture::<Oracle>("prepare"),
        stored("counts"),
        Pool::for_tests(),
    );
    assert_eq!(
        block_on(most_variable(&counts, 12, &pool)).unwrap(),
        oracle.most_variable
    );
    assert_eq!(
        block_on(rows_at_level(&counts, 10.0, &pool)).unwrap(),
        oracle.at_level
    );
    let gaps = matrix(&[[1.0, NA], [NA, NA], [3.0, 4.0]]);
    let kept = |axis, percent| block_on(sufficiently_present(&gaps, axis, percent, &pool)).unwrap();
    assert_eq!(
        [kept(GENES, 0.0), kept(GENES, 50.0), kept(SAMPLES, 50.0)],
        [vec![2], vec![0, 2], vec![0]]
    );
    assert!(select(&gaps, SAMPLES, &[1, 0]).is_standard_layout());
}

#[test]
fn merging_skips_gaps() {
    let rows = matrix(&[
        [1.0, 2.0, NA, NA],
        [0.0, 1.0, 1.0, 1.0],
        [3.0, 6.0, 5.0, NA],
    ]);
    let merged = |merging| {
        block_on(merge_rows(
            &rows,
            &[vec![0, 2]],
            merging,
            &Pool::for_tests(),
        ))
        .unwrap()
    };
    assert_same(&merged(Merging::Mean), &matrix(&[[2.0, 4.0, 5.0, NA]]));
    assert_same(&merged(Merging::Sum), &matrix(&[[4.0, 8.0, 5.0, NA]]));
}

#[test]
fn distributions_agree_with_numpy() {
    let all = block_on(distributions(&stored("counts"), &Pool::for_tests())).unwrap();
    let quantiles: Vec<_> = all.iter().map(|sample| sample.quantiles).collect();
    assert_same(&matrix(&quantiles), &stored("distributions"));
}

#[test]
fn size_factors_are_medians_of_ratios() {
    // The second sample is 4 times as deep, and one gene is also 100 times as high in it.
    let counts = ndarray::array![
        [10.0, 40.0],
        [25.0, 100.0],
        [3.0, 1200.0],
        [0.0, 9.0],
        [NA, 1.0]
    ];
    let factors = size_factors(&counts.into_shared(), 3).unwrap();
    assert_close(factors[0], 0.5, 1e-9);
    assert_close(factors[1], 2.0, 1e-9);
    assert_eq!(size_factors(&Matrix::ones((2, 2)), 3), None);
}
