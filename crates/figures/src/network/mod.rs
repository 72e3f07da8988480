//! Networks as nodes and edges on a plane.

mod camera;
mod channels;
pub(crate) mod dense;
mod map;

pub use camera::Camera;
pub use channels::Channel;
use heatweave_engine::layout::Layout;
pub use map::{NetworkMap, Part};

use crate::{
    Colour,
    legend::{Key, Symbol},
};

/// What to draw, before it has positions.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Network {
    /// Completes "Network of 12 nodes and 30 edges": ", by ARACNe", say.
    pub subject: String,
    pub nodes: Vec<Node>,
    pub edges: Vec<Edge>,
    pub keys: Vec<Key>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    pub label: String,
    /// More lines for its tooltip.
    pub detail: String,
    pub colour: Colour,
    pub symbol: Symbol,
    /// Relative to the usual radius. Larger nodes are labelled first.
    pub size: f32,
}

impl Node {
    pub fn new(label: impl Into<String>) -> Self {
        Self {
            label: label.into(),
            detail: String::new(),
            colour: Colour::ACCENT,
            symbol: Symbol::Disc,
            size: 1.0,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Head {
    #[default]
    None,
    Arrow,
    /// The flat end that marks inhibition.
    Bar,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Edge {
    pub source: u32,
    pub target: u32,
    /// More lines for its tooltip.
    pub detail: String,
    pub colour: Colour,
    pub width: f32,
    pub head: Head,
    pub is_dashed: bool,
    /// False for an edge that is drawn over the layout without shaping it.
    pub pulls: bool,
}

impl Edge {
    pub fn new(source: u32, target: u32) -> Self {
        Self {
            source,
            target,
            detail: String::new(),
            colour: Colour::MUTED.faded(0.55),
            width: 1.0,
            head: Head::None,
            is_dashed: false,
            pulls: true,
        }
    }
}

impl Network {
    /// The analysis that finds positions for the nodes.
    pub fn layout(&self) -> Layout {
        Layout {
            nodes: self.nodes.len(),
            edges: self
                .edges
                .iter()
                .filter(|edge| edge.pulls)
                .map(|edge| [edge.source, edge.target])
                .collect(),
        }
    }

    /// Makes nodes with more edges larger.
    pub fn size_by_degree(&mut self) {
        let mut degrees = vec![0.0_f32; self.nodes.len()];
        for end in self
            .edges
            .iter()
            .flat_map(|edge| [edge.source, edge.target])
        {
            degrees[end as usize] += 1.0;
        }
        let most = degrees.iter().copied().fold(8.0, f32::max);
        for (node, degree) in self.nodes.iter_mut().zip(degrees) {
            node.size = 0.65 + 0.95 * (degree / most).sqrt();
        }
    }
}
