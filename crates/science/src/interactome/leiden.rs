//! Communities of high modularity by the Leiden algorithm (Traag, Waltman and van Eck 2019), in
//! about O(edges) time for each pass. Its refinement takes the best merge, not a random good one.

use std::{collections::VecDeque, ops::Range, sync::OnceLock};

use serde::{Deserialize, Serialize};

use super::{Graph, Groups, NONE};
use crate::{
    Pool, Result, Sharded, bulk,
    hierarchy::Sets,
    random::{Random, shuffled, stream},
};

/// Passes end once one adds less modularity than this.
const LEAST_GAIN: f64 = 1e-3;
const MOST_PASSES: usize = 10;

crate::with_defaults! {
    pub struct LeidenSettings {
        resolution: f64 = 1.0,
        restarts: usize = 1,
        seed: u64 = 1,
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Communities {
    /// Each is connected.
    pub groups: Groups,
    /// With the weights, and at the resolution.
    pub modularity: f64,
}

/// The best of some random starts, on an undirected graph with positive weights.
pub async fn leiden(
    graph: &Graph,
    weights: &[f64],
    settings: &LeidenSettings,
    pool: &Pool,
) -> Result<Communities> {
    let heaviest = weights.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
    let job = Restarts {
        graph: graph.clone(),
        weights: weights
            .iter()
            .map(|weight| ((weight / heaviest) as f32).max(f32::MIN_POSITIVE))
            .collect(),
        settings: settings.clone(),
        first_level: OnceLock::new(),
    };
    let found = pool.concat(&job).await?.into_iter();
    let (modularity, labels) = found
        .reduce(|best, other| if other.0 > best.0 { other } else { best })
        .expect("at least one start");
    Ok(Communities {
        groups: Groups::by_key(labels.into_iter()),
        modularity,
    })
}

#[derive(Serialize, Deserialize)]
pub struct Restarts {
    graph: Graph,
    #[serde(with = "bulk")]
    weights: Vec<f32>,
    settings: LeidenSettings,
    #[serde(skip)]
    first_level: OnceLock<Level>,
}

impl Sharded for Restarts {
    type Output = Vec<(f64, Vec<u32>)>;

    fn items(&self) -> usize {
        self.settings.restarts
    }

    fn nanoseconds_each(&self) -> f64 {
        200.0 * self.weights.len() as f64
    }

    fn run(&self, restarts: Range<usize>) -> Self::Output {
        restarts
            .map(|restart| self.optimise(&mut stream(self.settings.seed, restart)))
            .collect()
    }
}

impl Restarts {
    fn optimise(&self, random: &mut Random) -> (f64, Vec<u32>) {
        let level = self
            .first_level
            .get_or_init(|| Level::new(&self.graph, &self.weights, self.settings.resolution));
        let mut labels = Vec::from_iter(0..self.graph.nodes() as u32);
        let mut reached = f64::NEG_INFINITY;
        for _ in 0..MOST_PASSES {
            level.pass(&mut labels, random);
            let before = std::mem::replace(&mut reached, self.modularity(level, &labels));
            if reached - before < LEAST_GAIN {
                break;
            }
        }
        // Passes that end early can leave a community in pieces, and parting those only adds modularity.
        let mut pieces = Sets::singletons(labels.len());
        for &[a, b] in self
            .graph
            .ends()
            .iter()
            .filter(|[a, b]| labels[*a as usize] == labels[*b as usize])
        {
            pieces.join(a, b);
        }
        let labels = Vec::from_iter((0..labels.len() as u32).map(|node| pieces.find(node)));
        (self.modularity(level, &labels), labels)
    }

    fn modularity(&self, level: &Level, labels: &[u32]) -> f64 {
        let edges = self.graph.ends().iter().zip(&self.weights);
        let inside: f64 = edges
            .map(|(&[a, b], &weight)| {
                if labels[a as usize] == labels[b as usize] {
                    2.0 * f64::from(weight)
                } else {
                    0.0
                }
            })
            .sum();
        let expected: f64 = level
            .totals(labels)
            .iter()
            .map(|total| level.penalty * total * total)
            .sum();
        (inside - expected) / level.strengths.iter().sum::<f64>().max(f64::MIN_POSITIVE)
    }
}

/// The graph, or one whose nodes are groups of its nodes.
struct Level {
    starts: Vec<u32>,
    /// Without loops, which count only in the strengths.
    arcs: Vec<(u32, f32)>,
    strengths: Vec<f64>,
    /// The weight expected between two nodes, for each unit of the product of their strengths.
    penalty: f64,
}

/// The weight from one node to each group that it touches.
struct Links {
    weights: Vec<f32>,
    touched: Vec<u32>,
    count: usize,
}

impl Links {
    fn new(groups: usize) -> Self {
        Self {
            weights: vec![0.0; groups],
            touched: vec![0; groups + 1],
            count: 0,
        }
    }

    #[inline(always)]
    fn add(&mut self, group: u32, weight: f32) {
        let sum = &mut self.weights[group as usize];
        self.touched[self.count] = group;
        self.count += usize::from(*sum == 0.0);
        *sum += weight;
    }

    #[inline(always)]
    fn drain(&mut self) -> impl Iterator<Item = (u32, f32)> {
        let touched = self.touched[..std::mem::take(&mut self.count)].iter();
        touched.map(|&group| (group, std::mem::take(&mut self.weights[group as usize])))
    }
}

/// Numbers the groups from 0 as they first appear, and counts them.
fn renumber(labels: &mut [u32], highest: usize) -> usize {
    let (mut numbers, mut count) = (vec![NONE; highest], 0);
    for label in labels {
        let number = &mut numbers[*label as usize];
        if *number == NONE {
            (*number, count) = (count, count + 1);
        }
        *label = *number;
    }
    count as usize
}

impl Level {
    fn new(graph: &Graph, weights: &[f32], resolution: f64) -> Self {
        let (adjacency, nodes) = (graph.outgoing(), 0..graph.nodes() as u32);
        let mut arcs = Vec::with_capacity(2 * weights.len());
        arcs.extend(
            adjacency
                .heads
                .iter()
                .zip(&adjacency.edges)
                .map(|(&other, &edge)| (other, weights[edge as usize])),
        );
        let strength = |node: u32| {
            arcs[adjacency.span(node)]
                .iter()
                .map(|arc| f64::from(arc.1))
                .sum::<f64>()
        };
        let strengths = Vec::from_iter(nodes.clone().map(strength));
        Self {
            starts: [0]
                .into_iter()
                .chain(nodes.map(|node| adjacency.span(node).end as u32))
                .collect(),
            penalty: resolution / strengths.iter().sum::<f64>().max(f64::MIN_POSITIVE),
            arcs,
            strengths,
        }
    }

    fn nodes(&self) -> usize {
        self.strengths.len()
    }

    #[inline(always)]
    fn arcs(&self, node: usize) -> &[(u32, f32)] {
        &self.arcs[self.starts[node] as usize..self.starts[node + 1] as usize]
    }

    fn totals(&self, labels: &[u32]) -> Vec<f64> {
        let mut totals = vec![0.0; self.nodes()];
        labels
            .iter()
            .zip(&self.strengths)
            .for_each(|(&label, strength)| totals[label as usize] += strength);
        totals
    }

    fn pass(&self, labels: &mut [u32], random: &mut Random) {
        self.move_nodes(labels, random);
        let communities = renumber(labels, self.nodes());
        if communities == self.nodes() {
            return;
        }
        let mut parts = self.refine(labels, random);
        let mut count = renumber(&mut parts, self.nodes());
        if count == self.nodes() {
            (parts, count) = (labels.to_vec(), communities);
        }
        let mut of_parts = vec![0; count];
        parts
            .iter()
            .zip(&*labels)
            .for_each(|(&part, &label)| of_parts[part as usize] = label);
        self.aggregate(&parts, count).pass(&mut of_parts, random);
        labels
            .iter_mut()
            .zip(parts)
            .for_each(|(label, part)| *label = of_parts[part as usize]);
    }

    /// Moves each node to its best community, and looks again at the neighbours that it leaves behind.
    #[inline(never)]
    fn move_nodes(&self, labels: &mut [u32], random: &mut Random) {
        let (mut totals, mut sizes) = (self.totals(labels), vec![0_u32; self.nodes()]);
        labels.iter().for_each(|&label| sizes[label as usize] += 1);
        let mut unused =
            Vec::from_iter((0..self.nodes() as u32).filter(|&label| sizes[label as usize] == 0));
        let (mut queue, mut is_queued) = (
            VecDeque::from(shuffled(self.nodes(), random)),
            vec![true; self.nodes()],
        );
        let mut links = Links::new(self.nodes());
        while let Some(node) = queue.pop_front() {
            let node = node as usize;
            let (own, strength) = (labels[node] as usize, self.strengths[node]);
            is_queued[node] = false;
            self.arcs(node)
                .iter()
                .for_each(|&(other, weight)| links.add(labels[other as usize], weight));
            totals[own] -= strength;
            let gain = |label: usize, weight: f32| {
                f64::from(weight) - self.penalty * strength * totals[label]
            };
            // A move must gain more than rounding could, or two nodes might swap for ever.
            let mut best = (gain(own, links.weights[own]) + 1e-6 * strength, own);
            if best.0 < 0.0
                && let Some(&label) = unused.last()
            {
                best = (0.0, label as usize);
            }
            for (label, weight) in links.drain() {
                let gained = gain(label as usize, weight);
                if gained > best.0 {
                    best = (gained, label as usize);
                }
            }
            let label = best.1;
            totals[label] += strength;
            if label == own {
                continue;
            }
            unused.pop_if(|_| sizes[label] == 0);
            (sizes[own], sizes[label], labels[node]) =
                (sizes[own] - 1, sizes[label] + 1, label as u32);
            unused.extend((sizes[own] == 0).then_some(own as u32));
            for &(other, _) in self.arcs(node) {
                if !is_queued[other as usize] && labels[other as usize] != label as u32 {
                    is_queued[other as usize] = true;
                    queue.push_back(other);
                }
            }
        }
    }

    /// Splits each community into parts that are well connected to the rest of it.
    #[inline(never)]
    fn refine(&self, labels: &[u32], random: &mut Random) -> Vec<u32> {
        let communities = self.totals(labels);
        let inward = |node: usize| {
            let weights = self
                .arcs(node)
                .iter()
                .map(|&(other, weight)| weight * f32::from(labels[other as usize] == labels[node]));
            f64::from(weights.sum::<f32>())
        };
        // A part keeps the number of its first node.
        let mut parts = Vec::from_iter(0..self.nodes() as u32);
        let (mut totals, mut to_rest) = (
            self.strengths.clone(),
            Vec::from_iter((0..self.nodes()).map(inward)),
        );
        let (mut is_alone, mut links) = (vec![true; self.nodes()], Links::new(self.nodes()));
        for node in shuffled(self.nodes(), random) {
            let node = node as usize;
            let whole = communities[labels[node] as usize];
            let is_well_connected =
                |part: usize| to_rest[part] >= self.penalty * totals[part] * (whole - totals[part]);
            if !is_alone[node] || !is_well_connected(node) {
                continue;
            }
            self.arcs(node)
                .iter()
                .for_each(|&(other, weight)| links.add(parts[other as usize], weight));
            let mut best = (0.0, node, 0.0);
            for (part, weight) in links.drain() {
                let (part, weight) = (part as usize, f64::from(weight));
                let gain = weight - self.penalty * self.strengths[node] * totals[part];
                if gain > best.0 && labels[part] == labels[node] && is_well_connected(part) {
                    best = (gain, part, weight);
                }
            }
            let (_, part, weight) = best;
            if part != node {
                (parts[node], is_alone[part]) = (part as u32, false);
                totals[part] += self.strengths[node];
                to_rest[part] += to_rest[node] - 2.0 * weight;
            }
        }
        parts
    }

    #[inline(never)]
    fn aggregate(&self, parts: &[u32], count: usize) -> Self {
        let members = super::Adjacency::new(
            count,
            parts.iter().zip(0..).map(|(&part, node)| [part, node, 0]),
        );
        let (mut starts, mut arcs, mut links) = (
            vec![0],
            Vec::with_capacity(self.arcs.len()),
            Links::new(count),
        );
        for part in 0..count as u32 {
            for &node in members.neighbours(part) {
                self.arcs(node as usize)
                    .iter()
                    .for_each(|&(other, weight)| links.add(parts[other as usize], weight));
            }
            arcs.extend(links.drain().filter(|&(other, _)| other != part));
            starts.push(arcs.len() as u32);
        }
        let mut strengths = self.totals(parts);
        strengths.truncate(count);
        Self {
            starts,
            arcs,
            strengths,
            penalty: self.penalty,
        }
    }
}
