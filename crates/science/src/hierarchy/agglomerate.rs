//! Agglomerative clustering: picks the fastest exact algorithm for a metric and a linkage.
//!
//! Where a cluster can be summed up by its mean, no distance matrix is built and memory is O(np).
//! Ward and centroid linkage under a correlation run on z-scores, at distance √(2p(1 − r)).

use itertools::Itertools;
use ndarray::ArrayView2;

use super::{
    Linkage, Tree, centroids, cloud, divisive, incomplete::Incomplete, reciprocal, spanning,
    tabulated,
};
use crate::{
    Pool, Result,
    distance::{DistanceMatrix, Metric, Profiles, distance_matrix},
    require,
};

/// Sums of squares of larger values could overflow an `f32`.
const LARGEST_VALUE: f32 = 1e15;

/// With more rows that lack values, a whole matrix is quicker.
const ITEMS_TO_ONE_LACKING: usize = 20;
const MOST_KEPT_DISTANCES: usize = 250_000_000;

#[derive(Clone, Debug)]
pub struct Agglomeration {
    pub tree: Tree,
    /// Pairs that share too few values to have a distance, and took the largest one seen.
    pub undefined: u64,
    pub first_undefined: Option<(usize, usize)>,
}

fn lacking_values(rows: ArrayView2<f32>) -> Vec<usize> {
    let lacks = |&row: &usize| {
        rows.row(row)
            .fold(false, |lacks, value| lacks | value.is_nan())
    };
    (0..rows.nrows()).filter(lacks).collect()
}

/// A pair without a distance takes the largest of all distances, which only a matrix knows.
fn have_distances(rows: ArrayView2<f32>, lacking: &[usize], metric: Metric) -> bool {
    let (length, least) = (rows.ncols(), metric.least_shared(rows.ncols()));
    let shared = |a, b| {
        let pairs = rows.row(a).into_iter().zip(rows.row(b));
        pairs.filter(|(x, y)| !x.is_nan() && !y.is_nan()).count()
    };
    let counted = lacking.iter().map(|&row| (row, shared(row, row)));
    counted
        .array_combinations_with_replacement()
        .all(|[(a, own), (b, other)]| own + other >= length + least || shared(a, b) >= least)
}

fn is_matrix_free(
    rows: ArrayView2<f32>,
    lacking: &[usize],
    metric: Metric,
    linkage: Linkage,
) -> bool {
    let items = rows.nrows();
    let is_euclidean_in_form = !matches!(
        metric,
        Metric::Manhattan | Metric::AbsolutePearson | Metric::Kendall
    );
    let has_mean = match linkage {
        Linkage::Complete | Linkage::Divisive => false,
        Linkage::Average => metric.is_correlation(),
        Linkage::Single | Linkage::Centroid | Linkage::Ward => true,
    };
    let most_lacking = match linkage {
        Linkage::Average | Linkage::Ward => {
            (items / ITEMS_TO_ONE_LACKING).min(MOST_KEPT_DISTANCES / items.max(1))
        }
        _ => 0,
    };
    is_euclidean_in_form
        && has_mean
        && lacking.len() <= most_lacking
        && have_distances(rows, lacking, metric)
}

/// Refuses at once a tree whose distances would not fit.
pub fn reserve_agglomeration(
    rows: ArrayView2<f32>,
    metric: Metric,
    linkage: Linkage,
    pool: &Pool,
) -> Result<()> {
    let lacking = lacking_values(rows);
    match is_matrix_free(rows, &lacking, metric, linkage) {
        true => pool.reserve(
            4 * lacking.len() as u64 * rows.nrows() as u64,
            "The distances of the rows with missing values",
            "Impute those values, or keep fewer genes.",
        ),
        false => DistanceMatrix::reserve(rows.nrows(), pool),
    }
}

/// A rough time on one core.
pub fn seconds_to_agglomerate(rows: ArrayView2<f32>, metric: Metric, linkage: Linkage) -> f64 {
    let ((items, length), lacking) = (rows.dim(), lacking_values(rows));
    let has_missing = !lacking.is_empty();
    let nanoseconds_each = match (is_matrix_free(rows, &lacking, metric, linkage), linkage) {
        (true, Linkage::Centroid) => 3.0 + 0.1 * length as f64,
        (true, _) => 1.0 + 0.07 * length as f64,
        (false, _) => 15.0 + metric.nanoseconds_each(length, has_missing),
    };
    nanoseconds_each * (items as f64).powi(2) / 2e9
}

/// Builds the tree of a matrix's rows.
pub async fn agglomerate(
    rows: ArrayView2<'_, f32>,
    metric: Metric,
    linkage: Linkage,
    pool: &Pool,
) -> Result<Agglomeration> {
    require!(
        rows.nrows() > 0 && rows.ncols() > 0,
        "There are no values to cluster."
    );
    let profiles = Profiles::new(rows, metric);
    let largest = profiles
        .values()
        .fold(0.0, |largest, value| value.abs().max(largest));
    require!(
        largest <= LARGEST_VALUE,
        "A value of {largest:e} is too large to measure distances with. Take logarithms first."
    );
    let lacking = if profiles.has_missing() {
        lacking_values(rows)
    } else {
        Vec::new()
    };
    if !is_matrix_free(rows, &lacking, metric, linkage) {
        return with_matrix(profiles, linkage, pool).await;
    }
    let mut incomplete =
        Incomplete::of(rows, &lacking, metric, linkage, &pool.part(0.0..0.0)).await?;
    let (cloud, mut means) = cloud::gather(rows, profiles, linkage, &mut incomplete);
    match linkage {
        Linkage::Single => spanning::link(cloud, &mut means, pool).await?,
        Linkage::Centroid => centroids::link(cloud, &mut means, pool).await?,
        _ => reciprocal::link(cloud, incomplete, &mut means, pool).await?,
    }
    Ok(Agglomeration {
        tree: means.into_tree(),
        undefined: 0,
        first_undefined: None,
    })
}

async fn with_matrix(profiles: Profiles, linkage: Linkage, pool: &Pool) -> Result<Agglomeration> {
    let distances = distances_to_link(profiles, linkage, &pool.part(0.0..0.5)).await?;
    Ok(Agglomeration {
        undefined: distances.undefined,
        first_undefined: distances.first_undefined,
        tree: link_by(distances, linkage, &pool.part(0.5..1.0)).await?,
    })
}

/// In the form that [`link_by`] takes for this linkage.
pub(crate) async fn distances_to_link(
    profiles: Profiles,
    linkage: Linkage,
    pool: &Pool,
) -> Result<DistanceMatrix> {
    let (items, length) = profiles.values().dim();
    let flat = (0..items).map(|row| f32::from(profiles.is_flat(row)));
    let flat: Option<Vec<f32>> = profiles.metric().is_correlation().then(|| flat.collect());
    let mut distances = distance_matrix(profiles, pool).await?;
    if linkage.is_geometric() {
        for item in 0..items {
            let row = distances.row_mut(item);
            let Some(flat) = &flat else {
                row.iter_mut().for_each(|distance| *distance *= *distance);
                continue;
            };
            // A constant row's z-scores are all 0, so it lies at the origin.
            let own = flat[item];
            for (distance, other) in row.iter_mut().zip(flat) {
                let squared = 2.0 * *distance - own - other;
                *distance = if squared > 0.0 {
                    length as f32 * squared
                } else {
                    0.0
                };
            }
        }
    }
    Ok(distances)
}

pub(crate) async fn link_by(
    distances: DistanceMatrix,
    linkage: Linkage,
    pool: &Pool,
) -> Result<Tree> {
    match linkage {
        Linkage::Divisive => divisive::divide(&distances, pool).await,
        Linkage::Single => spanning::link_table(&distances, pool).await,
        _ => tabulated::link(distances, linkage, pool).await,
    }
}
