//! All distances between rows: O(n²p) time and 2n² bytes.

use std::ops::Range;

use ndarray::Array2;
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::{Comparer, Profiles};
use crate::{Pool, Result, Sharded, bulk, kernel::PANEL, parallel::Registered, text::count};

/// In cells: half of the most that one allocation can hold.
const LARGEST_BLOCK: usize = 1 << 28;

/// The lower triangle of a symmetric matrix. Each row is its own allocation, because WebAssembly
/// caps a single one at 2 GiB.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct DistanceMatrix {
    /// Row i holds the distances to rows 0..i, none of them NaN.
    rows: Vec<Row>,
    /// Pairs that had no distance, and were given the largest one seen.
    pub undefined: u64,
    /// The first of those pairs.
    pub first_undefined: Option<(usize, usize)>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Row(#[serde(with = "bulk")] pub(crate) Vec<f32>);

impl Row {
    fn has_gap(&self) -> bool {
        // NaN has the highest bits of all, and a maximum of integers vectorises well.
        let magnitude = |value: &f32| value.abs().to_bits();
        self.0.iter().map(magnitude).fold(0, u32::max) > f32::INFINITY.to_bits()
    }
}

impl DistanceMatrix {
    /// Refuses a matrix of this many items that would not fit.
    pub fn reserve(items: usize, pool: &Pool) -> Result<()> {
        let what = format!("The distances between {} rows", count(items));
        let remedy = "Keep the most variable genes, or use a method that needs no distance matrix: \
                      k-means, or Pearson with average, single or Ward linkage on data with no missing values. Average and Ward linkage allow them in one row in twenty.";
        pool.reserve(2 * (items as u64).pow(2), &what, remedy)
    }

    /// Calls `distance(i, j)` for each j < i. NaN marks a pair without a distance.
    pub fn from_fn(items: usize, mut distance: impl FnMut(usize, usize) -> f32) -> Self {
        let rows = (0..items).map(|i| Row((0..i).map(|j| distance(i, j)).collect()));
        let rows: Vec<Row> = rows.collect();
        let has_gap = rows.iter().any(Row::has_gap);
        Self::from_rows(rows, has_gap)
    }

    /// Looks for missing values as the rows arrive, while they are still in the cache.
    pub(crate) async fn from_job(
        job: &impl Sharded<Output = Vec<Row>>,
        pool: &Pool,
    ) -> Result<Self> {
        let (mut rows, mut has_gap) = (Vec::new(), false);
        let collect = |some: Vec<Row>| {
            has_gap = has_gap || some.iter().any(Row::has_gap);
            rows.extend(some);
        };
        pool.for_each(job, collect).await?;
        Ok(Self::from_rows(rows, has_gap))
    }

    fn from_rows(mut rows: Vec<Row>, has_gap: bool) -> Self {
        let (mut undefined, mut first_undefined) = (0, None);
        if has_gap {
            let largest = rows
                .iter()
                .flat_map(|row| &row.0)
                .copied()
                .fold(0.0, f32::max);
            for (i, row) in rows.iter_mut().enumerate() {
                for (j, value) in row
                    .0
                    .iter_mut()
                    .enumerate()
                    .filter(|(_, value)| value.is_nan())
                {
                    *value = largest;
                    undefined += 1;
                    first_undefined.get_or_insert((j, i));
                }
            }
        }
        Self {
            rows,
            undefined,
            first_undefined,
        }
    }

    /// The distances among some items, which are ascending.
    pub(crate) fn among(&self, items: &[u32]) -> Self {
        let row = |(at, &item): (usize, &u32)| {
            let all = self.row(item as usize);
            Row(items[..at]
                .iter()
                .map(|&other| all[other as usize])
                .collect())
        };
        Self::from_rows(items.iter().enumerate().map(row).collect(), false)
    }

    pub fn items(&self) -> usize {
        self.rows.len()
    }

    #[inline]
    pub fn get(&self, a: usize, b: usize) -> f32 {
        if a == b {
            0.0
        } else {
            self.rows[a.max(b)].0[a.min(b)]
        }
    }

    /// The distances from an item to those before it.
    #[inline]
    pub fn row(&self, item: usize) -> &[f32] {
        &self.rows[item].0
    }

    /// The distances from every item (down) to a few (across).
    pub fn columns(&self, columns: Range<usize>) -> Array2<f32> {
        let width = columns.len();
        let mut cells = Vec::with_capacity(self.items() * width);
        let later: Vec<&[f32]> = columns.clone().map(|item| self.row(item)).collect();
        for item in 0..columns.start {
            cells.extend(later.iter().map(|row| row[item]));
        }
        for item in columns.clone() {
            cells.extend(columns.clone().map(|other| self.get(item, other)));
        }
        for item in columns.end..self.items() {
            cells.extend_from_slice(&self.row(item)[columns.clone()]);
        }
        Array2::from_shape_vec((self.items(), width), cells).expect("one cell for each pair")
    }

    /// Keeps only these items, which ascend, and gives back the memory of the others' rows.
    pub fn retain(&mut self, kept: &[u32]) {
        for (item, &old) in kept.iter().enumerate() {
            self.rows.swap(item, old as usize);
            let row = &mut self.rows[item].0;
            for (column, &old) in kept[..item].iter().enumerate() {
                row[column] = row[old as usize];
            }
            row.truncate(item);
        }
        self.rows.truncate(kept.len());
    }

    #[inline]
    pub fn row_mut(&mut self, item: usize) -> &mut [f32] {
        &mut self.rows[item].0
    }

    /// The rows of two different items.
    pub fn rows_mut(&mut self, items: [usize; 2]) -> [&mut [f32]; 2] {
        let [a, b] = self.rows.get_disjoint_mut(items).expect("two items");
        [&mut a.0, &mut b.0]
    }
}

pub async fn distance_matrix(profiles: Profiles, pool: &Pool) -> Result<DistanceMatrix> {
    DistanceMatrix::reserve(profiles.values().nrows(), pool)?;
    // WebAssembly's memory grows a page at a time for small rows, which is slow. One large block,
    // freed at once, grows it in a single step.
    let cells = (profiles.values().nrows().pow(2) / 2).min(LARGEST_BLOCK);
    let mut block = Vec::<f32>::new();
    let _ = block.try_reserve_exact(cells);
    drop(std::hint::black_box(block));
    DistanceMatrix::from_job(&Triangle(Comparer::new(profiles)), pool).await
}

/// Things that are not rows of numbers, yet have distances between them.
pub trait Comparable: Serialize + DeserializeOwned + Sync + 'static {
    fn items(&self) -> usize;
    /// A rough time for one pair.
    fn nanoseconds_each(&self) -> f64;
    /// The distances from an item to those before it; NaN where there is none.
    fn distances_before(&self, item: usize) -> Vec<f32>;
}

pub async fn compare_all<T: Comparable>(things: T, pool: &Pool) -> Result<DistanceMatrix>
where
    EachPair<T>: Registered,
{
    DistanceMatrix::reserve(things.items(), pool)?;
    DistanceMatrix::from_job(&EachPair(things), pool).await
}

#[derive(Serialize, Deserialize)]
pub struct EachPair<T>(T);

impl<T: Comparable> Sharded for EachPair<T>
where
    Self: Registered,
{
    type Output = Vec<Row>;

    fn items(&self) -> usize {
        self.0.items()
    }

    fn nanoseconds_each(&self) -> f64 {
        self.0.nanoseconds_each() * self.items() as f64 / 2.0
    }

    fn run(&self, items: Range<usize>) -> Vec<Row> {
        items
            .map(|item| Row(self.0.distances_before(item)))
            .collect()
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Triangle(Comparer);

impl Sharded for Triangle {
    type Output = Vec<Row>;
    const ALIGNMENT: usize = PANEL;

    fn items(&self) -> usize {
        self.0.profiles().values().nrows()
    }

    fn nanoseconds_each(&self) -> f64 {
        self.0.nanoseconds_each() * self.items() as f64 / 2.0
    }

    fn run(&self, items: Range<usize>) -> Vec<Row> {
        let mut rows: Vec<Row> = items.clone().map(|item| Row(vec![0.0; item])).collect();
        let mut cells: Vec<&mut [f32]> = rows.iter_mut().map(|row| &mut row.0[..]).collect();
        self.0.fill(items.start, 0, &mut cells);
        rows
    }
}
