//! The part of a network that is worth drawing, and how its nodes look.

use heatweave_science::{
    Ordered,
    interactome::{Graph, Meaning, Weighted},
    text::count,
};
use serde::{Deserialize, Serialize};

/// Past this many nodes or edges a drawing is a hairball.
const LEGIBLE: [usize; 2] = [1500, 3000];
/// More colours than this cannot be told apart.
pub const COLOURS: usize = 8;

/// How some of a subgraph's nodes look, and their entry in its legend.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct NodeStyle {
    /// Empty for no entry.
    pub label: String,
    /// Which of a series of colours; none for grey.
    pub colour: Option<usize>,
    /// Which of a series of shapes, from the disc.
    pub shape: usize,
}

impl NodeStyle {
    pub(super) fn new(label: impl Into<String>, colour: Option<usize>) -> Self {
        Self {
            label: label.into(),
            colour,
            shape: 0,
        }
    }

    pub(super) fn shaped(self, shape: usize) -> Self {
        Self { shape, ..self }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct SubgraphNode {
    /// Its index in the whole network.
    pub index: u32,
    pub name: String,
    pub style: NodeStyle,
    /// On any scale from 0 up. It starts as the node's degree.
    pub size: f64,
    pub detail: String,
    /// Its log2 fold change, which then gives it its colour.
    pub change: Option<f32>,
    /// The module or subnetwork that a click on it selects.
    pub group: Option<usize>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SubgraphEdge {
    /// Indices into the subgraph's nodes.
    pub ends: [u32; 2],
    pub weight: f64,
    /// Drawn boldly, as the steps of a path are.
    pub is_main: bool,
}

/// A part of a network that is small enough to draw.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Subgraph {
    /// Completes "Network of 12 nodes and 30 edges".
    pub subject: String,
    pub directed: bool,
    /// What the edges' weights are; empty if there are none.
    pub weight_name: String,
    pub meaning: Meaning,
    /// Each node's, if this is a Steiner forest, whose own edges are the main ones.
    pub prizes: Vec<f64>,
    pub nodes: Vec<SubgraphNode>,
    pub edges: Vec<SubgraphEdge>,
}

/// A filter for edges that come closest first, which passes one while either end has under `few`.
pub(super) fn closest_few(nodes: usize, few: usize) -> impl FnMut([u32; 2]) -> bool {
    let mut kept = vec![0; nodes];
    move |ends| {
        let is_needed = ends.iter().any(|&end| kept[end as usize] < few);
        ends.iter()
            .for_each(|&end| kept[end as usize] += usize::from(is_needed));
        is_needed
    }
}

fn is_legible(graph: &Graph) -> bool {
    graph.nodes() <= LEGIBLE[0] && graph.ends().len() <= LEGIBLE[1]
}

pub(super) fn weight_name(meaning: Meaning) -> &'static str {
    match meaning {
        Meaning::Ignored => "",
        Meaning::Confidence => "confidence",
        Meaning::Cost => "cost",
        Meaning::Strength => "strength",
        Meaning::Plain => "weight",
        Meaning::PValue => "p_value",
    }
}

impl Subgraph {
    /// These nodes with these edges, of which the first `main` are bold.
    pub(super) fn new(
        subject: impl Into<String>,
        network: &Weighted,
        nodes: &[u32],
        edges: &[u32],
        main: usize,
    ) -> Self {
        let (graph, edges) = network.graph.restricted(nodes, edges.iter().copied());
        let node = |(&index, degree): (&u32, u32)| SubgraphNode {
            index,
            style: NodeStyle::new("", Some(0)),
            size: degree.into(),
            ..SubgraphNode::default()
        };
        let edge = |(at, (&ends, edge)): (usize, (&[u32; 2], u32))| SubgraphEdge {
            ends,
            weight: network.weights[edge as usize],
            is_main: at < main,
        };
        Self {
            subject: subject.into(),
            directed: graph.is_directed(),
            weight_name: weight_name(network.meaning).to_owned(),
            meaning: network.meaning,
            prizes: Vec::new(),
            nodes: nodes.iter().zip(graph.degrees()).map(node).collect(),
            edges: graph
                .ends()
                .iter()
                .zip(edges)
                .enumerate()
                .map(edge)
                .collect(),
        }
    }

    /// These nodes with all the edges between them or, if that is a hairball, each node's closest
    /// few. The edges of `main` are always there, and bold.
    pub(super) fn among(
        subject: impl Into<String>,
        network: &Weighted,
        nodes: &[u32],
        main: &[u32],
    ) -> Self {
        const CLOSEST: usize = 3;
        let (graph, all) = network.graph.induced(nodes);
        let mut order: Vec<usize> = (0..all.len()).collect();
        let mut subject = subject.into();
        if all.len() > LEGIBLE[1]
            || (nodes.len() < network.graph.nodes() && all.len() > 6 * nodes.len())
        {
            let lengths = network.lengths();
            order = order.lowest_first(|&edge| lengths[all[edge] as usize]);
            let mut is_needed = closest_few(nodes.len(), CLOSEST);
            order.retain(|&edge| is_needed(graph.ends()[edge]));
            subject += &format!(
                ", thinned from {} edges to each node's closest",
                count(all.len())
            );
        }
        let others = order
            .into_iter()
            .map(|edge| all[edge])
            .filter(|edge| !main.contains(edge));
        let edges: Vec<u32> = main.iter().copied().chain(others).collect();
        Self::new(subject, network, nodes, &edges, main.len())
    }

    /// The whole network, if it is small enough to read.
    pub(super) fn whole(subject: &str, network: &Weighted) -> Option<Self> {
        let nodes = || Vec::from_iter(0..network.graph.nodes() as u32);
        is_legible(&network.graph).then(|| Self::among(subject, network, &nodes(), &[]))
    }

    /// Names the nodes, and lets `style` change each, given its index in the whole network.
    pub(super) fn styled(
        mut self,
        names: &[String],
        style: impl Fn(usize, &mut SubgraphNode),
    ) -> Self {
        for node in &mut self.nodes {
            node.name.clone_from(&names[node.index as usize]);
            style(node.index as usize, node);
        }
        self
    }
}
