//! Networks for Cytoscape, Gephi and igraph.

use std::io::{self, Write};

use quick_xml::escape::escape;

use crate::{Axis, Track, tsv_cell};

/// Writes each edge with its relation, such as "pp" or "activates", and then the nodes that have
/// no edge.
pub fn write_sif<'a>(
    mut out: impl Write,
    names: &[String],
    edges: impl IntoIterator<Item = ([u32; 2], &'a str)>,
) -> io::Result<()> {
    let mut is_alone = vec![true; names.len()];
    for (ends, relation) in edges {
        let [source, target] = ends.map(|node| {
            is_alone[node as usize] = false;
            tsv_cell(&names[node as usize])
        });
        writeln!(out, "{source}\t{}\t{target}", tsv_cell(relation))?;
    }
    let mut alone = names.iter().zip(is_alone).filter(|(_, is_alone)| *is_alone);
    alone.try_for_each(|(name, _)| writeln!(out, "{}", tsv_cell(name)))
}

/// XML has no way to write most control characters.
fn xml(text: &str) -> String {
    escape(text.replace(
        |sign: char| sign.is_control() || matches!(sign, '\u{fffe}' | '\u{ffff}'),
        " ",
    ))
    .into_owned()
}

fn attribute_type(track: &Track) -> &'static str {
    let is_truth = |value: &String| matches!(value.as_str(), "true" | "false");
    match track.values.iter().all(String::is_empty) {
        false if track.values.iter().all(is_truth) => "boolean",
        false if track.numbers().is_some() => "double",
        _ => "string",
    }
}

/// What [`write_graphml`] writes. The tracks become attributes, typed by their values.
pub struct GraphMl<'a> {
    pub nodes: &'a Axis,
    /// The names on screen.
    pub labels: &'a [String],
    pub ends: &'a [[u32; 2]],
    /// Gephi's `weight`: the higher, the closer an edge's ends.
    pub strengths: &'a [f64],
    pub edge_tracks: &'a [Track],
    pub directed: bool,
}

pub fn write_graphml(mut out: impl Write, graph: &GraphMl) -> io::Result<()> {
    writeln!(out, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
    writeln!(
        out,
        r#"<graphml xmlns="http://graphml.graphdrawing.org/xmlns">"#
    )?;
    let mut key = |id: &str, domain: &str, name: &str, kind: &str| {
        writeln!(
            out,
            r#"  <key id="{id}" for="{domain}" attr.name="{name}" attr.type="{kind}"/>"#
        )
    };
    key("name", "node", "name", "string")?;
    key("label", "node", "label", "string")?;
    key("weight", "edge", "weight", "double")?;
    for (domain, tracks) in [
        ("node", &graph.nodes.tracks[..]),
        ("edge", graph.edge_tracks),
    ] {
        for (number, track) in tracks.iter().enumerate() {
            key(
                &format!("{domain}{number}"),
                domain,
                &xml(&track.name),
                attribute_type(track),
            )?;
        }
    }
    let data = |domain: &str, tracks: &[Track], item: usize| -> String {
        let values = tracks.iter().map(|track| &track.values[item]).enumerate();
        let datum = |(number, value): (usize, &String)| {
            format!(r#"<data key="{domain}{number}">{}</data>"#, xml(value))
        };
        values
            .filter(|(_, value)| !value.is_empty())
            .map(datum)
            .collect()
    };
    writeln!(
        out,
        r#"  <graph edgedefault="{}directed">"#,
        if graph.directed { "" } else { "un" }
    )?;
    for (node, (name, label)) in graph.nodes.names.iter().zip(graph.labels).enumerate() {
        let (name, label, data) = (
            xml(name),
            xml(label),
            data("node", &graph.nodes.tracks, node),
        );
        writeln!(
            out,
            r#"    <node id="n{node}"><data key="name">{name}</data><data key="label">{label}</data>{data}</node>"#
        )?;
    }
    for (edge, ([source, target], weight)) in graph.ends.iter().zip(graph.strengths).enumerate() {
        let data = data("edge", graph.edge_tracks, edge);
        writeln!(
            out,
            r#"    <edge source="n{source}" target="n{target}"><data key="weight">{weight}</data>{data}</edge>"#
        )?;
    }
    writeln!(out, "  </graph>\n</graphml>")
}
