//! The Interactome page's figures.

mod charts;
mod dendrogram;
mod walks;

pub use charts::ReportChart;
use heatweave_engine::interactome::{Excerpt, Role};
use heatweave_science::text::significant;
use itertools::Itertools;

use crate::{
    Colour,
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

fn look(role: &Role) -> (Symbol, Colour) {
    let symbol = role
        .shape
        .checked_sub(1)
        .map_or(Symbol::Disc, |shape| HIT_SHAPES[shape % HIT_SHAPES.len()]);
    (symbol, role.colour.map_or(Colour::MISSING, Colour::series))
}

pub fn network(excerpt: &Excerpt, names: &[String]) -> Network {
    let Excerpt {
        subject,
        directed,
        weight_name,
        members,
        links,
        ..
    } = excerpt;
    let largest = members
        .iter()
        .map(|member| member.size)
        .fold(f64::MIN_POSITIVE, f64::max);
    let nodes = members.iter().map(|member| {
        let (symbol, colour) = look(&member.role);
        Node {
            detail: member.detail.clone(),
            size: 0.7 + 0.9 * (member.size.max(0.0) / largest).sqrt() as f32,
            colour,
            symbol,
            ..Node::new(&names[member.node as usize])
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
    let roles = members
        .iter()
        .map(|member| &member.role)
        .filter(|role| !role.label.is_empty());
    let roles = roles
        .unique_by(|role| &role.label)
        .sorted_by_key(|role| (role.shape, role.colour.is_none(), role.colour));
    let key = |role: &Role| {
        let (symbol, colour) = look(role);
        // A shape that comes in several colours is keyed in grey.
        let varies = members
            .iter()
            .any(|member| member.role.label == role.label && member.role.colour != role.colour);
        Key::Symbol(
            symbol,
            if varies { Colour::MISSING } else { colour },
            role.label.clone(),
        )
    };
    Network {
        subject: subject.clone(),
        nodes: nodes.collect(),
        edges: edges.collect(),
        keys: roles.take(MOST_KEYS).map(key).collect(),
    }
}
