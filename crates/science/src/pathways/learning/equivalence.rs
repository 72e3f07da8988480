//! Which arrows the data can tell from their reverse (Meek 1995).

use std::collections::BTreeSet;

use itertools::Itertools;

/// The arrows, as (parent, child), that point the same way in every acyclic graph with the same
/// links, the same colliders and the same `known` arrows.
pub fn compelled_arrows(
    parents: &[Vec<usize>],
    known: impl Fn(usize, usize) -> bool,
) -> BTreeSet<(usize, usize)> {
    let linked = |a: usize, b: usize| parents[a].contains(&b) || parents[b].contains(&a);
    let apart = |a: usize, b: usize| a != b && !linked(a, b);
    let arrows = parents
        .iter()
        .enumerate()
        .flat_map(|(child, own)| own.iter().map(move |&parent| (parent, child)));
    let (mut compelled, mut open): (BTreeSet<_>, BTreeSet<_>) =
        arrows.partition(|&(a, b)| known(a, b) || parents[b].iter().any(|&other| apart(a, other)));
    loop {
        // Meek's rules only ever point an arrow as this graph does, so parents are all they need.
        let into = |child: usize| {
            let compelled = &compelled;
            parents[child]
                .iter()
                .copied()
                .filter(move |&parent| compelled.contains(&(parent, child)))
        };
        let follows = |&&(a, b): &&(usize, usize)| {
            let beside = || into(b).filter(move |&c| linked(a, c));
            into(a).any(|c| apart(c, b))
                || into(b).any(|c| compelled.contains(&(a, c)))
                || beside()
                    .collect_vec()
                    .into_iter()
                    .array_combinations()
                    .any(|[c, d]| {
                        apart(c, d) && !(parents[a].contains(&c) && parents[a].contains(&d))
                    })
                || beside().any(|c| into(c).any(|d| linked(a, d) && apart(d, b)))
        };
        let newly: Vec<(usize, usize)> = open.iter().filter(follows).copied().collect();
        if newly.is_empty() {
            return compelled;
        }
        for arrow in newly {
            open.remove(&arrow);
            compelled.insert(arrow);
        }
    }
}
