#[path = "../common/mod.rs"]
mod common;
mod k_means;
mod methods;
mod sequences;
mod subtypes;
mod trees;
mod validation;

use heatweave_science::{
    Matrix,
    distance::{DistanceMatrix, Metric},
    random::stream,
    validation::CrossTable,
};
use rand::RngExt;

/// The points 0, 1, 3, 7 and 12 on a line.
fn five_points() -> Matrix {
    common::matrix(&[[0.0], [1.0], [3.0], [7.0], [12.0]])
}

/// Rows scattered around `groups` profiles in turn, with a share of the cells missing.
fn blobs(shape: (usize, usize), groups: usize, noise: f32, missing: f64) -> Matrix {
    let mut random = stream(7, shape.0);
    let profiles =
        Matrix::from_shape_simple_fn((groups, shape.1), || random.random_range(-1.0..1.0));
    Matrix::from_shape_fn(shape, |(row, column)| {
        if column > 0 && random.random_bool(missing) {
            return f32::NAN;
        }
        profiles[(row % groups, column)] + noise * random.random_range(-1.0..1.0)
    })
}

/// One entry of the fixture that `oracles/partition.py` wrote.
fn oracle<T: serde::de::DeserializeOwned>(name: &str) -> T {
    let mut all: serde_json::Value = common::fixture("partition");
    serde_json::from_value(all[name].take()).unwrap()
}

fn oracle_data() -> Matrix {
    common::matrix(&oracle::<Vec<Vec<f32>>>("data"))
}

fn euclidean(data: &Matrix) -> DistanceMatrix {
    let row = |at| data.row(at).to_slice().unwrap();
    DistanceMatrix::from_fn(data.nrows(), |a, b| {
        Metric::Euclidean.between(row(a), row(b)) as f32
    })
}

fn agreement(a: &[u32], b: &[u32]) -> f64 {
    CrossTable::of(a.iter().copied().zip(b.iter().copied())).adjusted_rand_index()
}
