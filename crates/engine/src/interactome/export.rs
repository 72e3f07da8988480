//! The drawn network, for Cytoscape, Gephi and igraph.

use std::{
    io::{self, Write},
    sync::Arc,
};

use heatweave_formats::{
    Axis, Track,
    network::{GraphMl, write_graphml, write_sif},
};
use heatweave_science::interactome::{Meaning, Weighted};
use itertools::Itertools;

use super::{Excerpt, Report};
use crate::Printout;

fn track(name: &str, values: impl Iterator<Item = impl ToString>) -> Track {
    Track::new(name, values.map(|value| value.to_string()).collect())
}

impl Excerpt {
    fn names(&self, all: &[String]) -> Vec<String> {
        let members = self.members.iter();
        members
            .map(|member| all[member.node as usize].clone())
            .collect()
    }

    fn write_sif(&self, names: &[String], out: impl Write) -> io::Result<()> {
        let edges = self.links.iter().map(|link| (link.ends, "pp"));
        write_sif(out, &self.names(names), edges)
    }

    fn write_graphml(&self, names: &[String], out: impl Write) -> io::Result<()> {
        let (members, links) = (|| self.members.iter(), || self.links.iter());
        let weighted = Weighted {
            meaning: self.meaning,
            weights: links().map(|link| link.weight).collect(),
            ..Weighted::default()
        };
        let strengths = weighted.strengths();
        let mut tracks = vec![track("kind", members().map(|member| &member.role.label))];
        let mut edge_tracks = Vec::new();
        // Plain weights are the attribute "weight" itself.
        if !matches!(self.meaning, Meaning::Ignored | Meaning::Plain) {
            edge_tracks.push(track(&self.weight_name, weighted.weights.iter()));
        }
        if self.meaning == Meaning::PValue {
            edge_tracks.push(track("strength", strengths.iter()));
        }
        if !self.prizes.is_empty() {
            // A hit that must be joined has no finite prize.
            let spelled = |prize: &f64| match prize.is_finite() {
                true => prize.to_string(),
                false => String::new(),
            };
            tracks.push(track("prize", self.prizes.iter().map(spelled)));
            edge_tracks.push(track("in_forest", links().map(|link| link.is_main)));
        }
        let names = self.names(names);
        let nodes = Axis { names, tracks };
        let graph = GraphMl {
            nodes: &nodes,
            labels: &nodes.names,
            ends: &links().map(|link| link.ends).collect_vec(),
            strengths: &strengths,
            edge_tracks: &edge_tracks,
            directed: self.directed,
        };
        write_graphml(out, &graph)
    }
}

impl Report {
    /// The first excerpt as SIF and as GraphML.
    pub fn printouts(self: Arc<Self>) -> Option<[Printout; 2]> {
        self.excerpts.first()?;
        let report = self.clone();
        Some([
            Printout::new("network.sif", (1, 1), move |_, out| {
                report.excerpts[0].write_sif(&report.names, out)
            }),
            Printout::new("network.graphml", (1, 1), move |_, out| {
                self.excerpts[0].write_graphml(&self.names, out)
            }),
        ])
    }
}
