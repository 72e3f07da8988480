//! The forest that joins the hits, and the proteins that it needs to do so.

use std::sync::Arc;

use heatweave_science::{
    Ordered,
    enrichment::Overlap,
    interactome::{
        Meaning, Weighted,
        brandes::Brandes,
        pick,
        steiner::{Forest, Hits, MOST_PATH_ENDS, SteinerSettings, Tuning},
    },
    text::{count, counted, significant},
};
use heatweave_settings::{Options, Parameters};
use itertools::{Itertools, izip};
use serde::{Deserialize, Serialize};

use super::{
    forest::{ShortestPathUnion, SteinerResampling, SteinerSolution},
    hits::{MRNA, SteinerInput, SteinerInstance},
    mrnas::UNBOUND,
    overlap::{overlap_table, overlaps},
    subgraph::{NodeStyle, Subgraph, SubgraphNode},
    tables::{heading_if, summary, table},
};
use crate::{Context, Method, OutputFile, Result, Stage, Table, row};

/// Betweenness in a larger forest would take longer than finding it.
const MOST_RANKED: usize = 2000;
const MOST_KINDS_COMPARED: usize = 12;
const STEINER_NODE: &str = "Steiner node";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, clap::Args)]
pub struct Steiner {
    #[command(flatten)]
    pub input: SteinerInput,
    #[command(flatten)]
    pub settings: Options<SteinerSettings>,
    /// Also unite the shortest paths between the hits, as the table "shortest-paths"
    #[arg(long)]
    pub contrast: bool,
    /// Draw the network's other edges between the forest's nodes.
    #[arg(skip)]
    pub other_edges: bool,
}

/// Each node's kind: a hit of several kinds has the first.
fn styles(instance: &SteinerInstance) -> Vec<NodeStyle> {
    let mut styles = vec![NodeStyle::new(STEINER_NODE, None); instance.names.len()];
    for (at, (kind, nodes)) in instance.kinds.iter().enumerate().rev() {
        let style = NodeStyle::new(kind, Some(at)).shaped(1 + at);
        match styles.get_mut(instance.hits.first_leaf as usize..) {
            Some(leaves) if kind == MRNA && at + 1 == instance.kinds.len() => leaves.fill(style),
            _ => nodes
                .iter()
                .for_each(|&node| styles[node as usize] = style.clone()),
        }
    }
    styles
}

#[derive(Debug, Serialize, Deserialize)]
pub struct ForestNode {
    pub name: String,
    kind: String,
    /// 0 for a Steiner node, and infinite for a hit that must be joined.
    prize: f64,
    betweenness: f64,
    degree: u32,
    /// Its robustness and specificity, if the problem was resampled.
    resampled: Option<[f64; 2]>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct SteinerResult {
    pub forest: Arc<Forest>,
    /// Steiner nodes first, and then by betweenness and degree.
    pub nodes: Vec<ForestNode>,
    /// The hits that are not in the forest, with their prizes.
    pub left_out: Vec<(String, f64)>,
    /// Of each pair of kinds of hit.
    pub overlaps: Vec<(String, Overlap)>,
    /// The forest, whose own edges are the main ones. It may be empty.
    pub subgraph: Arc<Subgraph>,
    /// The union of shortest paths between the hits, if it was asked for.
    pub shortest_paths: Option<Arc<Subgraph>>,
}

impl SteinerResult {
    pub fn hits_joined(&self) -> usize {
        self.nodes.iter().filter(|node| node.prize > 0.0).count()
    }

    pub fn hits(&self) -> usize {
        self.hits_joined() + self.left_out.len()
    }

    pub fn steiner_nodes(&self) -> usize {
        self.nodes.len() - self.hits_joined()
    }

    /// In words. None for a first answer, which has no lower bound.
    pub fn optimality_gap(&self) -> Option<String> {
        let (bound, objective) = (self.forest.lower_bound?, self.forest.objective);
        Some(match bound >= objective {
            true => "0 (proven optimal)".to_owned(),
            false => format!(
                "at most {}%",
                significant(100.0 * (1.0 - bound / objective), 2)
            ),
        })
    }
}

/// Each node's betweenness among the forest's nodes, with all the edges between them.
async fn betweenness(hits: &Hits, forest: &Forest, context: &Context<'_>) -> Result<Vec<f64>> {
    if forest.nodes.len() > MOST_RANKED {
        context.notice(format!(
            "A forest of over {} nodes is ranked by degree, not by betweenness.",
            count(MOST_RANKED)
        ));
        return Ok(vec![f64::NAN; forest.nodes.len()]);
    }
    let job = Brandes {
        graph: hits.graph.induced(&forest.nodes).0,
        lengths: Vec::new(),
        of_edges: false,
        least_distance: 0.0,
    };
    Ok(job.betweenness(&context.pool.part(1.0..1.0)).await?.scores)
}

impl Stage for Steiner {
    type Outcome = SteinerResult;
    const IS_CACHED: bool = false;

    async fn run(&self, context: &Context<'_>) -> Result<SteinerResult> {
        self.settings.check()?;
        let solution = SteinerSolution(
            self.input.clone(),
            SteinerSettings {
                resamples: 0,
                ..self.settings.0.clone()
            },
        );
        let (instance, forest) = (
            context.get(&self.input).await?,
            context.get(&solution).await?,
        );
        let (hits, names, styles) = (&instance.hits, &instance.names, styles(&instance));
        let reruns = match self.settings.resamples {
            0 => None,
            resamples => Some(context.get(&SteinerResampling(solution, resamples)).await?),
        };
        let betweenness = betweenness(hits, &forest, context).await?;
        let degrees = hits
            .graph
            .restricted(&forest.nodes, forest.edges.iter().copied())
            .0
            .degrees();
        let resampled = |node: usize| {
            reruns
                .as_ref()
                .map(|reruns| [reruns.noisy[node], 1.0 - reruns.moved[node]])
        };
        let nodes = forest.nodes.iter().map(|&node| node as usize);
        let nodes =
            izip!(nodes, betweenness, degrees).map(|(node, betweenness, degree)| ForestNode {
                name: names[node].clone(),
                kind: styles[node].label.clone(),
                prize: hits.prizes[node],
                betweenness,
                degree,
                resampled: resampled(node),
            });
        let rank = |node: &ForestNode| {
            (
                node.prize == 0.0,
                node.betweenness.max(0.0).to_bits(),
                node.degree,
            )
        };
        let left_out = hits
            .terminals()
            .filter(|node| forest.nodes.binary_search(node).is_err());
        let left_out =
            left_out.map(|node| (names[node as usize].clone(), hits.prizes[node as usize]));

        let network = Weighted {
            graph: hits.graph.clone(),
            meaning: Meaning::Cost,
            weights: hits.costs.clone(),
        };
        let style = |index: usize, node: &mut SubgraphNode| {
            let prize = Some(hits.prizes[index]).filter(|prize| *prize > 0.0 && prize.is_finite());
            let prize = prize.map(|prize| format!("Prize {}", significant(prize, 3)));
            let resampled = resampled(index).map(|[robustness, specificity]| {
                format!("Robustness {robustness:.2}, specificity {specificity:.2}")
            });
            node.style = styles[index].clone();
            node.change = instance.changes.get(&(index as u32)).copied();
            let change = node
                .change
                .map(|change| format!("log2 fold change {}", significant(change.into(), 3)));
            // Hits are labelled before the nodes that only join them.
            node.size += 2.0 * f64::from(hits.prizes[index] > 0.0);
            node.detail = [Some(node.style.label.clone()), prize, change, resampled]
                .into_iter()
                .flatten()
                .join("\n");
        };
        let (subject, edges) = (", a Steiner forest", &forest.edges);
        let mut subgraph = match self.other_edges {
            true => Subgraph::among(subject, &network, &forest.nodes, edges),
            false => Subgraph::new(subject, &network, &forest.nodes, edges, edges.len()),
        };
        subgraph.prizes = pick(&hits.prizes, &forest.nodes);
        let mut shortest_paths = None;
        if self.contrast {
            let edges = context.get(&ShortestPathUnion(self.input.clone())).await?;
            let nodes = pick(hits.graph.ends(), &edges)
                .into_iter()
                .flatten()
                .unique()
                .collect_vec();
            let union = Subgraph::new(", the union of shortest paths", &network, &nodes, &edges, 0);
            shortest_paths = Some(Arc::new(union.styled(names, |index, node| {
                style(index, node);
                if hits.prizes[index] == 0.0 {
                    (node.style.label, node.detail) =
                        ("on a shortest path".to_owned(), String::new());
                }
            })));
        }
        // Those without a factor are from the same list as the mRNAs.
        let compared = instance
            .kinds
            .iter()
            .filter(|kind| kind.0 != UNBOUND)
            .cloned()
            .collect_vec();
        let found = SteinerResult {
            nodes: nodes.ordered_by(|a, b| rank(b).cmp(&rank(a))),
            left_out: left_out.collect(),
            overlaps: match instance.kinds.len() <= MOST_KINDS_COMPARED {
                true => overlaps(&compared, names.len().min(hits.first_leaf as usize)),
                false => Vec::new(),
            },
            subgraph: subgraph.styled(names, style).into(),
            shortest_paths,
            forest,
        };
        self.describe(&found, context);
        Ok(found)
    }
}

/// The first so many edges of a subgraph.
fn edge_table(name: &str, edges: (&Arc<Subgraph>, usize)) -> Table {
    table(
        name,
        &["source", "target", "cost"],
        edges,
        |subgraph, at| {
            let edge = &subgraph.edges[at];
            let [source, target] = edge.ends.map(|end| &subgraph.nodes[end as usize].name);
            row![source, target, edge.weight]
        },
    )
}

impl Method for Steiner {
    fn tables(&self, found: &Arc<SteinerResult>) -> Vec<Table> {
        let forest = &found.forest;
        let [robustness, specificity] = ["robustness", "specificity"]
            .map(|heading| heading_if(self.settings.resamples > 0, heading));
        let header = [
            "name",
            "kind",
            "prize",
            "betweenness",
            "degree",
            robustness,
            specificity,
        ];
        let nodes = table("nodes", &header, (found, found.nodes.len()), |found, at| {
            let it = &found.nodes[at];
            let prize = if it.prize.is_finite() {
                it.prize
            } else {
                f64::NAN
            };
            let [robustness, specificity] = it.resampled.unwrap_or_default();
            row![
                &it.name,
                &it.kind,
                prize,
                it.betweenness,
                it.degree,
                robustness,
                specificity
            ]
        });
        let left_out = found
            .left_out
            .iter()
            .map(|(name, prize)| row![name, *prize]);
        let statistics = [
            ("hits", found.hits() as f64),
            ("hits_joined", found.hits_joined() as f64),
            ("steiner_nodes", found.steiner_nodes() as f64),
            ("trees", forest.trees() as f64),
            ("objective", forest.objective),
        ];
        let bound = forest.lower_bound.map(|bound| ("lower_bound", bound));
        let mut tables = vec![
            edge_table("edges", (&found.subgraph, forest.edges.len())),
            nodes,
            Table::of_rows("left-out", ["name", "prize"], left_out),
            summary(statistics.into_iter().chain(bound)),
        ];
        tables.extend((!found.overlaps.is_empty()).then(|| overlap_table(&found.overlaps)));
        let union = found.shortest_paths.iter();
        tables.extend(union.map(|union| edge_table("shortest-paths", (union, union.edges.len()))));
        tables
    }

    fn output_files(&self, found: &Arc<SteinerResult>) -> Vec<OutputFile> {
        let mut drawn = [&found.subgraph].into_iter().chain(&found.shortest_paths);
        let first = drawn.find(|subgraph| !subgraph.nodes.is_empty());
        first.map(Subgraph::output_files).unwrap_or_default()
    }
}

impl Steiner {
    fn describe(&self, found: &SteinerResult, context: &Context) {
        let SteinerSettings {
            effort,
            resamples,
            seed,
            ..
        } = self.settings.0;
        let Tuning {
            beta,
            omega,
            hub_penalty,
        } = found.forest.tuning;
        let omega = omega.map_or(String::new(), |omega| {
            format!("ω = {}, ", significant(omega, 6))
        });
        let shape = if found.forest.trees() == 1 {
            "tree"
        } else {
            "forest"
        };
        let improved = found.optimality_gap().map_or(String::new(), |gap| {
            format!(", and improved by dual ascent (Wong 1984) and a search of effort {effort} (seed {seed}) to an optimality gap of {gap}")
        });
        context.describe(format!(
            "A prize-collecting Steiner {shape} (Tuncbag et al. 2016; β = {beta}, {omega}hub penalty {hub_penalty}) joined {} of {} through {}. It was found by the primal–dual method (Goemans and Williamson 1995){improved}.",
            count(found.hits_joined()),
            counted(found.hits(), "hit"),
            counted(found.steiner_nodes(), "Steiner node"),
        ));
        if resamples > 0 {
            let resamples = counted(resamples, "resample");
            context.describe(format!("Robustness to noisy costs and specificity against degree-matched random hits were each measured on {resamples} (seed {seed})."));
        }
        if self.contrast {
            let hits = counted(found.hits().min(MOST_PATH_ENDS), "hit");
            context.describe(format!("The result was compared with the union of shortest paths between the {hits} with the highest prizes."));
        }
    }
}
