//! The part of a network that is worth drawing, and how its nodes look.

use heatweave_science::{
    Ordered,
    interactome::{Graph, Meaning, Weighted},
    text::count,
};
use serde::{Deserialize, Serialize};

/// Past this many nodes or edges a drawing is a hairball.
const LEGIBLE: [usize; 2] = [1500, 3000];

/// How some of an excerpt's nodes look, and their entry in its legend.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Role {
    /// Empty for no entry.
    pub label: String,
    /// Which of a series of colours; none for grey.
    pub colour: Option<usize>,
    /// Which of a series of shapes, from the disc.
    pub shape: usize,
}

impl Role {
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
pub struct Member {
    pub node: u32,
    pub role: Role,
    /// On any scale from 0 up. It starts as the node's degree.
    pub size: f64,
    pub detail: String,
    /// The one of the report's groups that a click on it picks.
    pub group: Option<usize>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Link {
    /// Places among the members.
    pub ends: [u32; 2],
    pub weight: f64,
    /// Drawn boldly, as the steps of a path are.
    pub is_main: bool,
}

/// A part of a network that is small enough to draw.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Excerpt {
    /// Completes "Network of 12 nodes and 30 edges".
    pub subject: String,
    pub directed: bool,
    /// What the links' weights are; empty if there are none.
    pub weight_name: String,
    pub meaning: Meaning,
    /// Each member's, if this is a Steiner forest, whose own edges are the main links.
    pub prizes: Vec<f64>,
    pub members: Vec<Member>,
    pub links: Vec<Link>,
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

impl Excerpt {
    /// These nodes with these edges, of which the first `main` are bold.
    pub(super) fn new(
        subject: impl Into<String>,
        network: &Weighted,
        nodes: &[u32],
        edges: &[u32],
        main: usize,
    ) -> Self {
        let (graph, edges) = network.graph.restricted(nodes, edges.iter().copied());
        let member = |(&node, degree): (&u32, u32)| Member {
            node,
            role: Role::new("", Some(0)),
            size: degree.into(),
            ..Member::default()
        };
        let link = |(at, (&ends, edge)): (usize, (&[u32; 2], u32))| Link {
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
            members: nodes.iter().zip(graph.degrees()).map(member).collect(),
            links: graph
                .ends()
                .iter()
                .zip(edges)
                .enumerate()
                .map(link)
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

    pub(super) fn styled(mut self, style: impl Fn(usize, &mut Member)) -> Self {
        for member in &mut self.members {
            style(member.node as usize, member);
        }
        self
    }
}
