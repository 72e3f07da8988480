//! GraphML: nodes by their names or labels, and edges with their likeliest weight.

use heatweave_science::{interactome::Meaning, require};
use quick_xml::{
    Reader,
    events::{BytesStart, Event},
};

use super::{Builder, columns::Columns, meaning::weight_heading};
use crate::{Decimal, Error, Guess, Result, Topic, open_text, parse_number, plain_heading, quoted};

/// Attributes that name a node, the best first.
const LABELS: [&str; 3] = ["name", "sharedname", "label"];
/// Attributes that only Cytoscape writes.
const OF_CYTOSCAPE: [&str; 3] = ["suid", "sharedname", "sharedinteraction"];

fn damaged(problem: impl std::fmt::Display) -> Error {
    Error::Invalid(format!(
        "The GraphML is damaged ({problem}). Export it again."
    ))
}

fn attribute(tag: &BytesStart, name: &str) -> Result<String> {
    let Some(found) = tag.try_get_attribute(name).map_err(damaged)? else {
        return Ok(String::new());
    };
    let value = quick_xml::escape::unescape(&found.value).map_err(damaged)?;
    Ok(value.trim().to_owned())
}

/// An attribute that edges may have.
struct EdgeKey {
    id: String,
    name: String,
    is_numeric: bool,
    default: String,
}

#[derive(Default)]
struct Document<'a> {
    wanted: Option<&'a str>,
    /// The best key so far, with its rank.
    label_key: Option<(usize, String)>,
    edge_keys: Vec<EdgeKey>,
    /// Settled when the graph starts.
    weight_key: Option<String>,
    default_weight: Option<f64>,
    is_of_cytoscape: bool,
    labels: Vec<String>,
    /// The node or the edge that is open, and the key of the text that is being read.
    node: Option<u32>,
    in_edge: bool,
    key: String,
    text: String,
    arrows_by_default: bool,
    arrows: usize,
    has_graph: bool,
    is_closed: bool,
}

fn weight(text: &str) -> Result<f64> {
    let weight = parse_number(text.trim(), Decimal::Auto).filter(|weight| !weight.is_infinite());
    weight.ok_or_else(|| damaged(format!("the weight {} is not a number", quoted(text))))
}

impl Document<'_> {
    fn declare(&mut self, tag: &BytesStart) -> Result<()> {
        self.key = attribute(tag, "id")?;
        let (domain, name) = (attribute(tag, "for")?, attribute(tag, "attr.name")?);
        let name = if name.is_empty() {
            self.key.clone()
        } else {
            name
        };
        let plain = plain_heading(&name);
        self.is_of_cytoscape |= OF_CYTOSCAPE.contains(&&*plain);
        let improves = |&rank: &usize| self.label_key.as_ref().is_none_or(|best| rank < best.0);
        let label = LABELS
            .iter()
            .position(|label| *label == plain)
            .filter(improves);
        if let (Some(rank), "node" | "all" | "") = (label, &*domain) {
            self.label_key = Some((rank, self.key.clone()));
        }
        if matches!(&*domain, "edge" | "all" | "") {
            let is_text = matches!(&*attribute(tag, "attr.type")?, "string" | "boolean");
            self.edge_keys.push(EdgeKey {
                id: self.key.clone(),
                name,
                is_numeric: !is_text && plain != "suid",
                default: String::new(),
            });
        }
        Ok(())
    }

    fn choose_weights(&mut self, builder: &mut Builder) -> Result<Option<Guess>> {
        let keys = std::mem::take(&mut self.edge_keys);
        let headings: Vec<String> = keys.iter().map(|key| key.name.clone()).collect();
        let columns = Columns {
            topic: Topic::WeightColumn,
            headings: &headings,
            numeric: (0..keys.len())
                .filter(|&key| keys[key].is_numeric)
                .collect(),
            is_optional: true,
        };
        // A plain "weight" is often a copy, made for Gephi, of an attribute that says more.
        let rank = |&key: &usize| {
            let (rank, meaning) = weight_heading(&headings[key], &[])?;
            Some((
                meaning == Some(Meaning::PValue),
                meaning.is_none(),
                rank,
                key,
            ))
        };
        let likely = match columns.numeric.iter().filter_map(rank).min() {
            Some((.., key)) => (Some(key), "Its name is the likeliest."),
            None => (None, "No attribute is named like weights."),
        };
        let (chosen, guess) = columns.choose(self.wanted, likely)?;
        if let Some(key) = chosen.map(|key| &keys[key]) {
            (self.weight_key, self.default_weight) =
                (Some(key.id.clone()), Some(weight(&key.default)?));
            builder.list.weight_heading = key.name.clone();
        }
        Ok(guess)
    }

    fn open(&mut self, tag: &BytesStart, builder: &mut Builder) -> Result<()> {
        match tag.local_name().as_ref() {
            "key" => self.declare(tag)?,
            "graph" => {
                self.arrows_by_default = attribute(tag, "edgedefault")? == "directed";
                // A node may hold a graph of its own.
                if !std::mem::replace(&mut self.has_graph, true) {
                    let guess = self.choose_weights(builder)?;
                    builder.list.guesses.extend(guess);
                }
            }
            "node" => {
                (self.node, self.in_edge) = (Some(builder.node(&attribute(tag, "id")?)), false)
            }
            "edge" => {
                let [source, target] = [attribute(tag, "source")?, attribute(tag, "target")?];
                require!(
                    !source.is_empty() && !target.is_empty(),
                    "Edge {} of the GraphML lacks its source or its target.",
                    builder.list.ends.len() + 1
                );
                builder.edge(&source, &target)?;
                builder
                    .list
                    .weights
                    .push(self.default_weight.unwrap_or(f64::NAN));
                let directed = attribute(tag, "directed")?;
                self.arrows += usize::from(directed.parse().unwrap_or(self.arrows_by_default));
                (self.node, self.in_edge) = (None, true);
            }
            "hyperedge" => {
                return Err(Error::Invalid(
                    "The GraphML has hyperedges, and only edges between two nodes are read."
                        .to_owned(),
                ));
            }
            "data" => self.key = attribute(tag, "key")?,
            _ => {}
        }
        self.text.clear();
        Ok(())
    }

    fn close(&mut self, name: &str, builder: &mut Builder) -> Result<()> {
        let is_weight = self.weight_key.as_ref() == Some(&self.key);
        let is_label_key = self
            .label_key
            .as_ref()
            .is_some_and(|best| best.1 == self.key);
        // yEd keeps labels inside its own graphics.
        let is_label = name == "NodeLabel" || (name == "data" && is_label_key);
        match (name, self.node, builder.list.weights.last_mut()) {
            ("default", ..) => {
                let key = self.edge_keys.last_mut().filter(|key| key.id == self.key);
                key.into_iter()
                    .for_each(|key| key.default = self.text.clone());
            }
            ("data", _, Some(own)) if is_weight && self.in_edge => *own = weight(&self.text)?,
            (_, Some(node), _) if is_label => {
                self.labels
                    .resize(builder.list.nodes.names.len(), String::new());
                self.labels[node as usize] = self.text.trim().to_owned();
            }
            ("node" | "edge", ..) => (self.node, self.in_edge) = (None, false),
            ("graphml", ..) => self.is_closed = true,
            _ => {}
        }
        Ok(())
    }
}

pub(super) fn read(bytes: &[u8], wanted: Option<&str>, builder: &mut Builder) -> Result<()> {
    let mut reader = Reader::from_reader(open_text(bytes)?);
    reader.config_mut().expand_empty_elements = true;
    let (mut document, mut buffer) = (
        Document {
            wanted,
            ..Document::default()
        },
        Vec::new(),
    );
    loop {
        buffer.clear();
        match reader.read_event_into(&mut buffer).map_err(damaged)? {
            Event::Start(tag) => document.open(&tag, builder)?,
            Event::End(tag) => document.close(tag.local_name().as_ref(), builder)?,
            Event::Text(text) => document.text += &text,
            Event::CData(text) => document.text += &text,
            Event::GeneralRef(name) => {
                let entity = format!("&{};", &*name);
                document.text += &quick_xml::escape::unescape(&entity).map_err(damaged)?;
            }
            Event::Eof => break,
            _ => {}
        }
    }
    require!(
        document.is_closed,
        "This XML is not GraphML, or is cut short. Export the network as GraphML again."
    );
    let list = &mut builder.list;
    if list.weights.iter().all(|weight| weight.is_nan()) {
        list.weights.clear();
    }
    let (directed, reason) = match document.arrows {
        0 => (false, None),
        _ if document.is_of_cytoscape => (
            false,
            Some("Cytoscape calls every network directed, whatever its edges mean."),
        ),
        arrows if arrows < list.ends.len() => (false, Some("Only some of the edges are directed.")),
        _ => (true, Some("The GraphML says so.")),
    };
    (list.directed, list.direction_reason) = (directed, reason.map(str::to_owned));
    document
        .labels
        .resize(list.nodes.names.len(), String::new());
    builder.relabel(document.labels);
    Ok(())
}
