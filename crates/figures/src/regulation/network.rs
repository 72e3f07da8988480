use std::sync::Arc;

use heatweave_engine::{data::Loaded, regulation::Inferred};
use heatweave_science::{
    inference::{self, Sign, aracne::Removal},
    text::significant,
};
use heatweave_settings::Choice;
use itertools::Itertools;

use super::colours::{NodeColour, colours};
use crate::{
    Colour,
    legend::{Key, Symbol},
    network::{Edge, Head, Network, Node},
};

/// Removed edges that are drawn, at most, for each edge that was kept.
const REMOVED_PER_EDGE: usize = 3;
const REMOVED: Colour = Colour::themed(0xd55e00, 0xf0742a);

pub struct NetworkStyle<'a> {
    pub edges_shown: usize,
    pub shows_removed: bool,
    pub colour: &'a NodeColour,
    /// Each gene's, for colouring by cluster.
    pub clusters: Option<&'a [u32]>,
    /// The edges to mark, ascending.
    pub known: Option<&'a [[u32; 2]]>,
}

pub struct Drawn {
    /// Its edges are the best of the ranking, in order, and then the removed ones.
    pub network: Arc<Network>,
    /// The gene behind each node.
    pub genes: Vec<u32>,
    pub removed: Vec<Removal>,
    /// How many of the ranking's drawn edges the gold standard has.
    pub known: Option<usize>,
}

/// How an edge looks, and what the legend calls that.
fn edge_style(sign: Sign, is_directed: bool, is_known: Option<bool>) -> (Colour, &'static str) {
    match (is_known, sign, is_directed) {
        (Some(true), ..) => (Colour::ACCENT.faded(0.85), "in the gold standard"),
        (Some(false), ..) => (Colour::MUTED.faded(0.35), "not in it"),
        (_, Sign::Positive, true) => (Colour::MUTED.faded(0.6), "may activate"),
        (_, Sign::Negative, true) => (Colour::UP.faded(0.7), "may repress"),
        (_, Sign::Unknown, true) => (Colour::MUTED.faded(0.6), "may regulate"),
        (_, Sign::Positive, false) => (Colour::MUTED.faded(0.5), "rise together"),
        (_, Sign::Negative, false) => (Colour::UP.faded(0.6), "one rises as the other falls"),
        (_, Sign::Unknown, false) => (Colour::MUTED.faded(0.55), "depend on each other"),
    }
}

/// None if the table has no track for the style's colour.
pub fn network(inferred: &Inferred, table: &Loaded, style: &NetworkStyle) -> Option<Drawn> {
    let (best, genes) = (
        inferred.best(style.edges_shown),
        inferred.genes(style.edges_shown),
    );
    let is_directed = inferred.ranking.directed;
    let node_of = |gene| genes.partition_point(|&other| other < gene) as u32;
    let is_known = |edge: &inference::Edge| {
        let has = |ends| style.known.map(|known| known.binary_search(&ends).is_ok());
        Some(has(edge.ends())? || !is_directed && has([edge.target, edge.source])?)
    };
    let look = |edge: &inference::Edge| match (is_known(edge), inferred.is_known(edge)) {
        (_, Some(true)) => (Colour::series(1), "known"),
        (None, Some(false)) => (Colour::MUTED.faded(0.6), "new"),
        (is_gold, _) => edge_style(edge.sign, is_directed, is_gold),
    };
    let kept = |(place, edge): (usize, &inference::Edge)| Edge {
        detail: format!(
            "Rank {}, score {}",
            place + 1,
            significant(edge.score.into(), 3)
        ),
        colour: look(edge).0,
        width: 0.8 + (edge.score / best[0].score.max(f32::MIN_POSITIVE)).powi(2),
        head: match edge.sign {
            _ if !is_directed => Head::None,
            Sign::Negative => Head::Bar,
            _ => Head::Arrow,
        },
        ..Edge::new(node_of(edge.source), node_of(edge.target))
    };
    let is_source = |gene: u32| inferred.has_list && inferred.regulates(gene);
    let node = |&gene: &u32| {
        let (name, label) = (&inferred.names[gene as usize], inferred.label(gene));
        Node {
            detail: if name == label {
                String::new()
            } else {
                name.clone()
            },
            symbol: if is_source(gene) {
                Symbol::Diamond
            } else {
                Symbol::Disc
            },
            ..Node::new(label)
        }
    };
    let mut network = Network {
        subject: format!(", by {}", inferred.method.label()),
        nodes: genes.iter().map(node).collect(),
        edges: best.iter().enumerate().map(kept).collect(),
        keys: Vec::new(),
    };
    network.size_by_degree();
    if inferred.has_list {
        network.keys.push(Key::Symbol(
            Symbol::Diamond,
            Colour::MUTED,
            "regulator".to_owned(),
        ));
    }
    let looks = best
        .iter()
        .map(look)
        .unique_by(|look| look.1)
        .sorted_by_key(|look| look.1);
    network
        .keys
        .extend(looks.map(|(colour, text)| Key::Symbol(Symbol::Line, colour, text.to_owned())));

    let is_drawn = |removal: &&Removal| {
        style.shows_removed
            && removal
                .edge
                .ends()
                .iter()
                .all(|gene| genes.binary_search(gene).is_ok())
    };
    let removed = inferred
        .removed()
        .iter()
        .filter(is_drawn)
        .take(REMOVED_PER_EDGE * best.len())
        .copied()
        .collect_vec();
    network.edges.extend(removed.iter().map(
        |Removal {
             edge,
             indirect_path,
         }| Edge {
            detail: format!(
                "Removed: explained through {}",
                inferred.label(indirect_path.through)
            ),
            colour: REMOVED.faded(0.5),
            is_dashed: true,
            pulls: false,
            ..Edge::new(node_of(edge.source), node_of(edge.target))
        },
    ));
    if !removed.is_empty() {
        network.subject += ", with edges removed as indirect";
        network.keys.push(Key::Symbol(
            Symbol::Line,
            REMOVED,
            "removed as indirect".to_owned(),
        ));
    }
    let (colours, keys) = colours(style.colour, &genes, table, style.clusters)?;
    for (node, colour) in network.nodes.iter_mut().zip(colours) {
        node.colour = colour;
    }
    network.keys.extend(keys);
    Some(Drawn {
        known: style.known.map(|_| {
            best.iter()
                .filter(|edge| is_known(edge) == Some(true))
                .count()
        }),
        network: Arc::new(network),
        genes,
        removed,
    })
}
