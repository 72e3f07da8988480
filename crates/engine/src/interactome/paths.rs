//! The best path between two nodes, and the number of walks between several.

use heatweave_science::{
    interactome::{
        Dijkstra, Meaning, Weighted,
        paths::{shortest_path, walks},
        pick,
    },
    order::descending,
    require,
    text::{count, some_names},
};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{
    excerpt::{Excerpt, Role, weight_name},
    network::{Input, Network},
    report::{Chart, Listing, Report},
};
use crate::{Context, Error, Result};

const MOST_BYSTANDERS: usize = 20;
/// Without a list of nodes, the matrix has so many of the best connected.
const USUAL_NODES: usize = 30;
const MOST_NODES: usize = 500;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, clap::Args)]
pub struct Route {
    #[command(flatten)]
    pub network: Input,
    /// Where the path starts
    pub from: String,
    /// Where it ends
    pub to: String,
}

impl Route {
    /// An empty start is the best connected node, and an empty end the farthest from the start.
    fn ends(&self, network: &Network, lengths: &[f64]) -> Result<[u32; 2]> {
        let source = match self.from.trim() {
            "" => network.hubs()[0],
            name => network.require(name)?,
        };
        if !self.to.trim().is_empty() {
            return Ok([source, network.require(&self.to)?]);
        }
        let distances = Dijkstra::finished(&network.weighted.graph, lengths, source).distances;
        let farthest = descending(&distances)
            .into_iter()
            .find(|&node| distances[node as usize].is_finite());
        Ok([source, farthest.unwrap_or(source)])
    }

    pub async fn report(&self, context: &Context<'_>) -> Result<Report> {
        let network = context.get(&self.network).await?;
        let weighted @ Weighted {
            graph,
            meaning,
            weights,
        } = &network.weighted;
        let lengths = weighted.lengths();
        let [source, target] = self.ends(&network, &lengths)?;
        let [from, to] = [source, target].map(|node| network.name(node));
        let path = shortest_path(graph, &lengths, source, target).ok_or_else(|| {
            let labels = graph.components().labels;
            let reason = match labels[source as usize] == labels[target as usize] {
                true => "every way between them goes against an arrow. Read the network as undirected to allow that",
                false => "they lie in different components of the network",
            };
            Error::invalid(format!("No path leads from {from} to {to}: {reason}."))
        })?;
        let mut report = Report::new(network.names());
        report.fact("From", from);
        report.fact("To", to);
        report
            .listings
            .push(Listing::new("path").nodes("node", path.nodes.clone()));
        let mut steps =
            Listing::new("steps").nodes("source", path.nodes[..path.edges.len()].to_vec());
        steps = steps.nodes("target", path.nodes[1..].to_vec());
        let mut statistics = vec![("Steps", path.edges.len() as f64)];
        if *meaning != Meaning::Ignored {
            steps = steps.numbers(weight_name(*meaning), pick(weights, &path.edges));
            statistics.push(("Cost", path.length));
        }
        if *meaning == Meaning::Confidence {
            statistics.push(("Probability", (-path.length).exp()));
        }
        report.show(steps);
        report.summarise(&statistics);

        let mut contacts = vec![0.0; graph.nodes()];
        for &other in path
            .nodes
            .iter()
            .flat_map(|&node| graph.outgoing().neighbours(node))
        {
            contacts[other as usize] += 1.0;
        }
        path.nodes
            .iter()
            .for_each(|&node| contacts[node as usize] = 0.0);
        let bystanders = descending(&contacts)
            .into_iter()
            .filter(|&node| contacts[node as usize] > 0.0);
        let nodes = path
            .nodes
            .iter()
            .copied()
            .chain(bystanders.take(MOST_BYSTANDERS))
            .collect_vec();
        let excerpt = Excerpt::among(
            format!(", with the best path from {from} to {to}"),
            weighted,
            &nodes,
            &path.edges,
        );
        report.excerpts.push(excerpt.styled(|node, member| {
            (member.role, member.size) = match contacts[node] > 0.0 {
                true => (Role::new("some of its neighbours", None), 0.0),
                false if [source, target].contains(&member.node) => {
                    (Role::new("start and end", Some(1)).shaped(1), 1.0)
                }
                false => (Role::new("on the path", Some(0)), 1.0),
            };
        }));
        Ok(report)
    }

    pub fn paragraph(&self) -> String {
        format!(
            "{} The shortest path was found by Dijkstra's method, an edge of confidence p having length −ln p.",
            self.network.paragraph()
        )
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, clap::Args)]
pub struct Walks {
    #[command(flatten)]
    pub network: Input,
    /// The power: 1 gives the adjacency matrix itself
    #[arg(long, default_value_t = 1)]
    pub steps: usize,
    /// The rows and columns, with commas between them [default: the 30 best connected]
    #[arg(long, value_delimiter = ',', value_name = "NAMES")]
    pub nodes: Vec<String>,
}

impl Walks {
    pub async fn report(&self, context: &Context<'_>) -> Result<Report> {
        let steps = self.steps;
        require!(
            (1..=20).contains(&steps),
            "Count walks of 1 to 20 steps, not {steps}."
        );
        let network = context.get(&self.network).await?;
        let Weighted {
            graph,
            meaning,
            weights,
        } = &network.weighted;
        let nodes = match self.nodes.is_empty() {
            true if graph.nodes() <= USUAL_NODES => (0..graph.nodes() as u32).collect(),
            true => network.hubs()[..USUAL_NODES].to_vec(),
            false => network
                .find_all(&self.nodes, "the list", context)?
                .into_iter()
                .flatten()
                .unique()
                .collect(),
        };
        require!(
            nodes.len() <= MOST_NODES,
            "A matrix of {} nodes is too large to read. Choose at most {MOST_NODES}.",
            count(nodes.len())
        );
        let mut counts = Vec::new();
        for &source in &nodes {
            context
                .pool
                .checkpoint(counts.len() as f64 / nodes.len() as f64)
                .await?;
            counts.push(pick(&walks(graph, weights, source, steps), &nodes));
        }
        let mut report = Report::new(network.names());
        report.fact(
            "Nodes shown",
            format!("{} of {}", nodes.len(), count(graph.nodes())),
        );
        report.fact(
            "A walk counts as",
            if *meaning == Meaning::Ignored {
                "1"
            } else {
                "the product of its weights"
            },
        );
        let add = |listing: Listing, (at, &node): (usize, &u32)| {
            listing.numbers(network.name(node), counts.iter().map(|row| row[at]))
        };
        report.show(
            nodes
                .iter()
                .enumerate()
                .fold(Listing::new("walks").nodes("node", nodes.clone()), add),
        );
        report.charts.push(Chart::Walks {
            steps,
            nodes,
            counts,
        });
        Ok(report)
    }

    pub fn paragraph(&self) -> String {
        let nodes = if self.nodes.is_empty() {
            "the best connected nodes".to_owned()
        } else {
            some_names(&self.nodes)
        };
        format!(
            "{} Its adjacency matrix was raised to the power {} for {nodes}.",
            self.network.paragraph(),
            self.steps
        )
    }
}
