//! Kendall's τ-b, on the positions that two rows share.
//!
//! Short rows keep a bit for each pair of positions, and are compared 64 pairs at a time. Long ones
//! count their discordant pairs in a Fenwick tree, in O(p log p).

use super::Profiles;
use crate::summary::ascending;

/// The longest row for which bits are quicker.
pub const LONGEST: usize = 400;
const MOST_BYTES_OF_BITS: usize = 200_000_000;

pub enum Orders {
    Bits(Vec<Bits>),
    Sorted(Vec<Sorted>),
}

impl Orders {
    pub fn new(profiles: &Profiles) -> Self {
        let (count, length) = profiles.values().dim();
        let rows = (0..count).map(|row| profiles.row(row));
        if length <= LONGEST && count <= MOST_BYTES_OF_BITS / (3 * length * length / 16 + 1) {
            Self::Bits(rows.map(Bits::new).collect())
        } else {
            Self::Sorted(rows.map(Sorted::new).collect())
        }
    }

    pub fn tau(&self, a: usize, b: usize) -> f32 {
        (match self {
            Self::Bits(rows) => rows[a].tau(&rows[b]),
            Self::Sorted(rows) => rows[a].tau(&rows[b]),
        }) as f32
    }
}

/// From the concordant less the discordant pairs, and the pairs that each row does not tie.
fn tau_b(excess: i64, [a, b]: [i64; 2]) -> f64 {
    if a == 0 || b == 0 {
        0.0
    } else {
        excess as f64 / (a as f64 * b as f64).sqrt()
    }
}

/// One bit for each pair of positions.
pub struct Bits {
    rises: Vec<u64>,
    /// Whether the two differ, and whether both are present. Empty where all are so.
    flaws: Vec<[u64; 2]>,
    pairs: i64,
}

impl Bits {
    fn new(values: &[f32]) -> Self {
        let pairs = values.len() * values.len().saturating_sub(1) / 2;
        let (mut rises, mut flaws) = (
            vec![0; pairs.div_ceil(64)],
            vec![[0; 2]; pairs.div_ceil(64)],
        );
        let each = values
            .iter()
            .enumerate()
            .flat_map(|(at, a)| values[..at].iter().map(move |b| (a, b)));
        let mut untied = 0;
        for (at, (a, b)) in each.enumerate() {
            let order = a.partial_cmp(b);
            let differs = order.is_some_and(|order| order.is_ne());
            rises[at / 64] |= u64::from(a > b) << (at % 64);
            flaws[at / 64][0] |= u64::from(differs) << (at % 64);
            flaws[at / 64][1] |= u64::from(order.is_some()) << (at % 64);
            untied += usize::from(differs);
        }
        if untied == pairs {
            flaws = Vec::new();
        }
        Self {
            rises,
            flaws,
            pairs: pairs as i64,
        }
    }

    fn tau(&self, other: &Self) -> f64 {
        let ones = |bits: u64| i64::from(bits.count_ones());
        let opposed = self.rises.iter().zip(&other.rises).map(|(a, b)| a ^ b);
        if self.flaws.is_empty() && other.flaws.is_empty() {
            return tau_b(
                self.pairs - 2 * opposed.map(ones).sum::<i64>(),
                [self.pairs; 2],
            );
        }
        let (mut excess, mut untied) = (0, [0; 2]);
        for (word, opposed) in opposed.enumerate() {
            let [a, b] =
                [self, other].map(|row| row.flaws.get(word).copied().unwrap_or([u64::MAX; 2]));
            excess += ones(a[0] & b[0]) - 2 * ones(a[0] & b[0] & opposed);
            untied = [untied[0] + ones(a[0] & b[1]), untied[1] + ones(b[0] & a[1])];
        }
        tau_b(excess, untied)
    }
}

pub struct Sorted {
    /// The positions that have values, from the lowest up.
    ascending: Vec<u32>,
    /// Each position's rank among the different values, from 1; 0 where it is missing.
    levels: Vec<u32>,
}

impl Sorted {
    pub fn new(values: &[f32]) -> Self {
        let (ascending, mut levels) = (ascending(values), vec![0; values.len()]);
        for (tied, level) in ascending
            .chunk_by(|&a, &b| values[a as usize] == values[b as usize])
            .zip(1..)
        {
            tied.iter().for_each(|&at| levels[at as usize] = level);
        }
        Self { ascending, levels }
    }

    pub fn tau(&self, other: &Self) -> f64 {
        let highest = other
            .ascending
            .last()
            .map_or(0, |&at| other.levels[at as usize] as usize);
        // Of the other row's values at the positions where this one is lower.
        let (mut tree, mut counts) = (vec![0_i32; highest + 1], vec![0_i64; highest + 1]);
        let (mut seen, mut excess, mut untied) = (0, 0, [0; 2]);
        for tied in self
            .ascending
            .chunk_by(|&a, &b| self.levels[a as usize] == self.levels[b as usize])
        {
            let levels = tied
                .iter()
                .map(|&at| other.levels[at as usize] as usize)
                .filter(|&level| level > 0);
            for level in levels.clone() {
                let (mut node, mut lower) = (level - 1, 0);
                while node > 0 {
                    lower += i64::from(tree[node]);
                    node &= node - 1;
                }
                excess += 2 * lower + counts[level] - seen;
                untied[0] += seen;
            }
            for level in levels {
                untied[1] += seen - counts[level];
                (seen, counts[level]) = (seen + 1, counts[level] + 1);
                let mut node = level;
                while node <= highest {
                    tree[node] += 1;
                    node += node.isolate_lowest_one();
                }
            }
        }
        tau_b(excess, untied)
    }
}
