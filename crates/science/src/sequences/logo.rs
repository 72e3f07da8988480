//! Sequence logos (Schneider and Stephens 1990) of a cluster, laid against its medoid.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Motif, Motifs, SequenceDistance, Sequences};
use crate::Ordered;

/// How far a sequence may slide along the medoid.
const FARTHEST_SLIDE: usize = 20;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Logo {
    /// For each position of the medoid, the letters and their heights in bits, from the least up.
    pub stacks: Vec<Vec<(u8, f32)>>,
    /// Whether the letters are amino acids, and not bases.
    pub protein: bool,
}

impl Logo {
    /// The height of a position that never varies.
    pub fn most_bits(&self) -> f32 {
        if self.protein { 20_f32.log2() } else { 2.0 }
    }

    /// The members' mean, each at its best offset and strand.
    pub fn of_motifs(motifs: &[Motif], medoid: usize, members: &[usize]) -> Self {
        let mut tally = Tally::new(motifs[medoid].0.len());
        for &member in members {
            let mut motif = motifs[member].clone();
            let alignment = Motifs::new(&[motifs[medoid].clone(), motif.clone()]).align(0, 1);
            if alignment.reversed {
                motif = motif.reverse_complement();
            }
            for (shares, position) in motif.0.into_iter().zip(alignment.offset..) {
                for (&letter, share) in b"ACGT".iter().zip(shares) {
                    tally.add(position, letter, share);
                }
            }
        }
        tally.into_logo(false, members.len())
    }

    /// Under edit distance each member first slides, without gaps, to where most letters match.
    pub fn of_sequences(sequences: &Sequences, medoid: usize, members: &[usize]) -> Self {
        let (all, fixed) = (&sequences.letters, &sequences.letters[medoid]);
        let mut tally = Tally::new(fixed.len());
        let reach = if sequences.distance == SequenceDistance::Edit {
            FARTHEST_SLIDE as isize
        } else {
            0
        };
        for moved in members.iter().map(|&member| &all[member]) {
            let fit = |&offset: &isize| {
                let pairs = fixed
                    .iter()
                    .skip(offset.max(0) as usize)
                    .zip(moved.iter().skip((-offset).max(0) as usize));
                (pairs.filter(|(a, b)| a == b).count(), -offset.abs())
            };
            let offset = (-reach..=reach).max_by_key(fit).unwrap_or(0);
            for (&letter, position) in moved.iter().zip(offset..) {
                tally.add(position, letter, 1.0);
            }
        }
        let letters = || {
            all.iter()
                .flatten()
                .filter(|letter| letter.is_ascii_alphabetic())
        };
        let bases = letters()
            .filter(|letter| b"ACGTUN".contains(letter))
            .count();
        tally.into_logo(bases < letters().count() * 3 / 4, members.len())
    }
}

struct Tally(Vec<BTreeMap<u8, f32>>);

impl Tally {
    fn new(positions: usize) -> Self {
        Self(vec![BTreeMap::new(); positions])
    }

    fn add(&mut self, position: isize, letter: u8, weight: f32) {
        if let Some(counts) = usize::try_from(position)
            .ok()
            .and_then(|at| self.0.get_mut(at))
        {
            *counts.entry(letter).or_default() += weight;
        }
    }

    /// A position that only some members reach, or where some have a gap, is lower in proportion.
    fn into_logo(self, protein: bool, members: usize) -> Logo {
        let mut logo = Logo {
            stacks: Vec::new(),
            protein,
        };
        let unknown = if protein { b'X' } else { b'N' };
        for mut counts in self.0 {
            counts.retain(|&letter, count| {
                letter.is_ascii_alphabetic() && letter != unknown && *count > 0.0
            });
            let total: f32 = counts.values().sum();
            let entropy: f32 = counts
                .values()
                .map(|count| -count / total * (count / total).log2())
                .sum();
            let bits = (logo.most_bits() - entropy).max(0.0) / members as f32;
            let letters = counts
                .into_iter()
                .map(|(letter, count)| (letter, count * bits));
            logo.stacks
                .push(letters.lowest_first(|letter| letter.1.into()));
        }
        logo
    }
}
