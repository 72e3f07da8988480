//! False modulators. A gene that responds to a true modulator picks out nearly the same samples,
//! and so seems to switch the same links.

use super::{Modulator, tails::Tails};
use crate::{
    Matrix,
    inference::genes::{Genes, row},
    summary::Line,
};

/// The two-sided normal scores for p = 0.001 and 0.05.
const DEPENDENT: f64 = 3.29;
const CHANGED: f64 = 1.96;
/// Each modulator is compared with at most so many of the strongest, on its best few links.
const MOST_LEADERS: usize = 50;
const MOST_LINKS: usize = 10;

/// Parts modulators, strongest first, into those that stand and those that follow one of them.
pub(super) fn part(
    found: Vec<Modulator>,
    genes: &Genes,
    ranks: &Matrix,
    regulator: usize,
    tails: &Tails,
) -> (Vec<Modulator>, Vec<[u32; 2]>) {
    let gene = |row: u32| genes.find(row).expect("it was tested") as usize;
    // Fisher's z of a correlation, in standard errors.
    let dependence = |a: usize, b: usize, samples: &[u32]| {
        let points = samples
            .iter()
            .map(|&at| (row(ranks, a)[at as usize], row(ranks, b)[at as usize]));
        Line::through(points)
            .correlation
            .clamp(-0.999, 0.999)
            .atanh()
            * (samples.len() as f64 - 3.0).sqrt()
    };
    let all = Vec::from_iter(0..ranks.ncols() as u32);
    let follows = |other: &Modulator, leader: &Modulator| {
        let (own, halves) = (gene(other.gene), tails.of(gene(leader.gene)));
        let change = |target: usize| {
            (dependence(regulator, target, &halves[1]) - dependence(regulator, target, &halves[0]))
                .abs()
                / 2_f64.sqrt()
        };
        let links = &other.links[..other.links.len().min(MOST_LINKS)];
        (dependence(own, gene(leader.gene), &all).abs() > DEPENDENT || change(own) > DEPENDENT)
            && 2 * links
                .iter()
                .filter(|link| link.target == leader.gene || change(gene(link.target)) > CHANGED)
                .count()
                >= links.len()
    };
    let (mut leaders, mut followers) = (Vec::<Modulator>::new(), Vec::new());
    for modulator in found {
        match leaders
            .iter()
            .take(MOST_LEADERS)
            .find(|leader| follows(&modulator, leader))
        {
            Some(leader) => followers.push([modulator.gene, leader.gene]),
            None => leaders.push(modulator),
        }
    }
    (leaders, followers)
}
