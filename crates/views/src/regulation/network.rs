//! The inferred network, and the evidence for each of its edges.

use std::sync::Arc;

use heatweave_engine::{
    Error, OutputFile, Table,
    data::{Loaded, Side},
    regulation::{ExpressionClusters, Infer},
    row,
};
use heatweave_figures::{
    network::{NetworkMap, Part},
    regulation::{Drawn, NetworkStyle, NodeColour, network, scatter},
};
use heatweave_formats::quoted;
use heatweave_science::{
    inference::Edge,
    text::{count, counted, significant},
};
use itertools::Itertools;

use super::{RegulationPage, table};
use crate::{Computing, Done, Panel, Runner, View};

heatweave_science::with_defaults! {
    pub struct NetworkSettings {
        /// The threshold, as a number of edges, so that it keeps its sense from method to method.
        edges_shown: usize = 300,
        colour: NodeColour,
        shows_removed: bool,
        marks_known: bool = true,
    }
}

pub struct InferredNetwork {
    pub map: NetworkMap,
    inferred: Done<Infer>,
    table: Arc<Loaded>,
    drawn: Drawn,
}

/// Why an edge was kept or removed.
#[derive(Clone, PartialEq)]
pub struct EdgeEvidence {
    pub title: String,
    pub reason: String,
    genes: [u32; 2],
    place: usize,
}

impl View for InferredNetwork {
    type Inputs = (Infer, RegulationPage);
    const PANELS: &[&str] = &["network", "edge"];

    fn compute((infer, page): &Self::Inputs, runner: &impl Runner) -> Computing<Self> {
        let (expression, settings) = (&infer.expression, &page.network);
        let table = table(expression, runner)?;
        let inferred = runner.run(infer.clone());
        let clusters = (settings.colour == NodeColour::Cluster)
            .then(|| runner.run(ExpressionClusters(expression.clone())));
        let known = page.known(expression).filter(|_| settings.marks_known);
        let known = known.map(|known| runner.run(known));
        let (inferred, clusters, known) = (inferred?, clusters.transpose()?, known.transpose()?);
        let style = NetworkStyle {
            edges_shown: settings.edges_shown,
            shows_removed: settings.shows_removed,
            colour: &settings.colour,
            clusters: clusters.as_ref().map(|clusters| &clusters[..]),
            known: known.as_ref().map(|known| &known[..]),
        };
        let drawn =
            network(&inferred, &table, &style).ok_or_else(|| no_such_track(&settings.colour))?;
        let best = inferred.best(settings.edges_shown);
        if let Some(weakest) = best.last() {
            let marked = known.zip(drawn.known).map(|(known, edges)| {
                format!(
                    ", and marks those in {} ({})",
                    expression.gold_name(&known.method.gold),
                    count(edges)
                )
            });
            runner.describe(format!(
                "The network shows the best {}, down to a score of {}{}.",
                counted(best.len(), "edge"),
                significant(weakest.score.into(), 3),
                marked.unwrap_or_default()
            ));
        }
        let map = runner.lay_out(drawn.network.clone())?;
        Ok(Self {
            map,
            inferred,
            table,
            drawn,
        })
    }

    fn panels(&self) -> Vec<Panel> {
        let (expression, mut tables) = (&self.inferred.method.expression, self.inferred.tables());
        if expression.simulator.is_none() {
            tables.extend(heatweave_engine::Method::tables(
                &expression.data,
                &self.table,
            ));
        }
        let network = Panel::new("network", self.map.clone(), tables);
        [network].into_iter().chain(self.edge_panel(None)).collect()
    }

    fn panel_at(&self, [place, _]: [usize; 2]) -> Option<Panel> {
        self.edge_panel(Some(Part::Edge(place as u32)))
    }
}

fn no_such_track(colour: &NodeColour) -> Error {
    let name = match colour {
        NodeColour::GeneTrack(name) | NodeColour::SampleTrack(name) => &name[..],
        _ => "",
    };
    Error::invalid(format!(
        "The table has no annotation {} that can colour genes. Join a table that has it, or choose another under “Colour genes by”.",
        quoted(name)
    ))
}

impl InferredNetwork {
    fn best(&self) -> &[Edge] {
        self.inferred
            .best(self.drawn.network.edges.len() - self.drawn.removed.len())
    }

    pub fn edges_kept(&self) -> usize {
        self.inferred.ranking.edges.len()
    }

    /// What the number of edges shown comes to.
    pub fn threshold(&self) -> String {
        let scoring = self.best().last().map(|weakest| {
            format!(
                "Those scoring at least {}, of {} kept.",
                significant(weakest.score.into(), 3),
                counted(self.edges_kept(), "edge")
            )
        });
        let known = self
            .drawn
            .known
            .map(|known| format!(" The gold standard has {} of them.", count(known)));
        scoring.into_iter().chain(known).collect()
    }

    /// The edges shown, in other programs' formats.
    pub fn output_files(&self) -> Vec<OutputFile> {
        self.inferred.outcome.output_files(self.best().len()).into()
    }

    pub fn edges_shown(&self) -> Table {
        let inferred = self.inferred.outcome.clone();
        let further = [
            inferred.ranking.settling.as_ref().map(|_| "recurs"),
            inferred.known.as_ref().map(|_| "status"),
        ];
        let header = ["edge", "score"]
            .into_iter()
            .chain(further.into_iter().flatten());
        Table::new("Edges shown", header, self.best().len(), move |place| {
            let edge = inferred.ranking.edges[place];
            let mut cells = row![inferred.spelled(&edge), significant(edge.score.into(), 3)];
            cells.extend(
                inferred
                    .recurrence(place)
                    .map(|share| format!("{:.0}%", 100.0 * share).into()),
            );
            cells.extend(inferred.known.iter().map(|_| inferred.status(&edge).into()));
            cells
        })
    }

    /// A regulator's targets among the edges shown, or any other gene with its neighbours, and
    /// what to call them.
    pub fn selection(&self, node: u32) -> Option<(String, Vec<String>)> {
        let (inferred, gene) = (&self.inferred, *self.drawn.genes.get(node as usize)?);
        let touching = self
            .best()
            .iter()
            .filter(|edge| edge.ends().contains(&gene));
        let is_outward = |edge: &&Edge| match inferred.ranking.directed {
            true => edge.source == gene,
            false => inferred.has_list && inferred.regulates(gene),
        };
        let outward = touching.clone().filter(is_outward).flat_map(Edge::ends);
        let targets = outward.filter(|&other| other != gene).collect_vec();
        let label = inferred.label(gene);
        let (name, genes) = if targets.is_empty() {
            let around = [gene].into_iter().chain(touching.flat_map(Edge::ends));
            (
                format!("{label} and its neighbours"),
                around.unique().collect(),
            )
        } else {
            (format!("Targets of {label}"), targets)
        };
        let names = genes
            .iter()
            .map(|&gene| inferred.names[gene as usize].clone());
        Some((name, names.collect()))
    }

    /// Of the edge in focus, of the best edge of the node in focus, or else of the best edge.
    pub fn evidence(&self, focus: Option<Part>) -> Option<EdgeEvidence> {
        let (inferred, edges) = (&self.inferred, &self.drawn.network.edges);
        let place = match focus {
            Some(Part::Edge(edge)) => edge as usize,
            Some(Part::Node(node)) => edges
                .iter()
                .position(|edge| edge.source == node || edge.target == node)?,
            None => 0,
        };
        let (edge, reason) = match self.best().get(place) {
            Some(edge) => (edge, inferred.reason(place)),
            None => {
                let removal = self.drawn.removed.get(place - self.best().len())?;
                (&removal.edge, inferred.reason_removed(removal))
            }
        };
        Some(EdgeEvidence {
            title: inferred.spelled(edge),
            reason,
            genes: edge.ends(),
            place,
        })
    }

    /// The scatter plot of the same edge.
    pub fn edge_panel(&self, focus: Option<Part>) -> Option<Panel> {
        let (table, EdgeEvidence { genes, place, .. }) = (&self.table, self.evidence(focus)?);
        let [x, y] = genes.map(|gene| gene as usize);
        let header = [
            "sample",
            table.label(Side::Genes, x),
            table.label(Side::Genes, y),
        ];
        let (values, samples) = (&table.dataset.values, &table.dataset.samples.names);
        let rows = samples
            .iter()
            .enumerate()
            .map(|(at, name)| row![name, values[[x, at]], values[[y, at]]]);
        Some(
            Panel::new(
                "edge",
                scatter(table, genes),
                [Table::of_rows("edge", header, rows)],
            )
            .small()
            .at([place, 0]),
        )
    }
}
