//! The Interactome page's figures.

mod charts;
mod dendrogram;
mod walks;

pub use charts::{accuracy, degrees, modularity, shuffles, similarity, thresholds};
pub use dendrogram::Dendrogram;
use heatweave_engine::{
    Palette,
    interactome::{NodeStyle, Subgraph},
};
use heatweave_science::{order::sorted, summary::quantile, text::significant};
use itertools::Itertools;
pub use walks::WalkMatrix;

use crate::{
    Colour,
    colour::Ramp,
    legend::{Key, Symbol},
    network::{Edge, Head, Network, Node},
};

const HIT_SHAPES: [Symbol; 4] = [
    Symbol::Diamond,
    Symbol::Square,
    Symbol::Triangle,
    Symbol::Hexagon,
];
const MOST_KEYS: usize = 14;

fn look(style: &NodeStyle) -> (Symbol, Colour) {
    let symbol = style
        .shape
        .checked_sub(1)
        .map_or(Symbol::Disc, |shape| HIT_SHAPES[shape % HIT_SHAPES.len()]);
    (symbol, style.colour.map_or(Colour::MISSING, Colour::series))
}

pub fn network(subgraph: &Subgraph) -> Network {
    let Subgraph {
        subject,
        directed,
        weight_name,
        nodes: members,
        edges: links,
        ..
    } = subgraph;
    let largest = members
        .iter()
        .map(|member| member.size)
        .fold(f64::MIN_POSITIVE, f64::max);
    // A few large changes would leave the rest pale.
    let changes = sorted(
        members
            .iter()
            .filter_map(|member| member.change)
            .map(f32::abs),
    );
    let reach = (!changes.is_empty()).then(|| (quantile(&changes, 0.75) as f32).ceil().max(1.0));
    let ramp = reach.map(|reach| Ramp {
        palette: Palette::BlueRed,
        low: -reach,
        high: reach,
    });
    let nodes = members.iter().map(|member| {
        let (symbol, colour) = look(&member.style);
        let colour = ramp
            .zip(member.change)
            .map_or(colour, |(ramp, change)| ramp.colour(change));
        Node {
            detail: member.detail.clone(),
            size: 0.7 + 0.9 * (member.size.max(0.0) / largest).sqrt() as f32,
            colour,
            symbol,
            ..Node::new(&member.name)
        }
    });
    let has_main = links.iter().any(|link| link.is_main);
    let edges = links.iter().map(|link| Edge {
        detail: if weight_name.is_empty() {
            String::new()
        } else {
            format!("{weight_name} {}", significant(link.weight, 3))
        },
        colour: Colour::MUTED.faded(if link.is_main {
            0.85
        } else if has_main {
            0.35
        } else {
            0.45
        }),
        width: if link.is_main { 1.75 } else { 1.0 },
        head: if *directed { Head::Arrow } else { Head::None },
        ..Edge::new(link.ends[0], link.ends[1])
    });
    let styles = members
        .iter()
        .map(|member| &member.style)
        .filter(|style| !style.label.is_empty());
    let styles = styles
        .unique_by(|style| &style.label)
        .sorted_by_key(|style| (style.shape, style.colour.is_none(), style.colour));
    let key = |style: &NodeStyle| {
        let (symbol, colour) = look(style);
        // A shape that comes in several colours is keyed in grey.
        let varies = members.iter().any(|member| {
            member.style.label == style.label
                && (member.style.colour != style.colour || member.change.is_some())
        });
        Key::Symbol(
            symbol,
            if varies { Colour::MISSING } else { colour },
            style.label.clone(),
        )
    };
    Network {
        subject: subject.clone(),
        nodes: nodes.collect(),
        edges: edges.collect(),
        keys: styles
            .take(MOST_KEYS)
            .map(key)
            .chain(
                ramp.into_iter().flat_map(|ramp| {
                    [Key::Heading("log2 fold change".to_owned()), Key::Ramp(ramp)]
                }),
            )
            .collect(),
    }
}
