//! The network that every analysis starts from.

use std::{borrow::Cow, sync::OnceLock};

use heatweave_formats::{
    Axis, Candidate, Guess, Lookup, Topic, Track,
    network::{EdgeList, NetworkOptions, read_network},
    quoted,
};
use heatweave_science::{
    Ordered,
    interactome::{Graph, Meaning, Weighted, pick},
    order::descending,
    require,
    text::{counted, some_names},
};
use heatweave_settings::Parameter;
use heatweave_settings::{Choice, choice, one_of};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::{Context, Error, Result, Source, Stage, regulation::Infer};

choice! {
    pub enum Direction {
        Auto("auto", "Automatic", "Undirected, unless the file shows otherwise, as by a column headed “regulator”."),
        Undirected("undirected", "Undirected", "An edge can be crossed either way, as in a physical interaction."),
        Directed("directed", "Directed", "An edge runs from the first name to the second, as from a kinase to its target."),
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, clap::Args)]
#[serde(default)]
pub struct NetworkSettings {
    #[command(flatten)]
    pub read: NetworkOptions,
    /// What the weights mean [default: going by their heading and their range]
    #[arg(long, value_parser = one_of::<Meaning>())]
    pub weights: Option<Meaning>,
    /// Whether edges have a direction
    #[arg(long, value_enum, default_value_t)]
    pub direction: Direction,
    #[arg(long, default_value_t, help = Self::MINIMUM_CONFIDENCE.help)]
    pub least_confidence: f64,
    #[arg(long, default_value_t, help = Self::HUB_LIMIT.help)]
    pub hub_limit: usize,
}

impl NetworkSettings {
    pub const MINIMUM_CONFIDENCE: Parameter = Parameter::new(
        "Minimum confidence",
        "Edges with a confidence or a strength below this are left out",
    )
    .at_least(0.0);
    pub const HUB_LIMIT: Parameter = Parameter::new(
        "Hub limit",
        "The edges of proteins with more partners, such as ubiquitin, are left out; 0 keeps all",
    );
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, clap::Args)]
pub struct NetworkInput {
    /// An edge list, SIF, GraphML, STRING, BioGRID, PSI-MITAB or STP file, or human-interactome for the built-in one; - reads standard input
    #[arg(value_name = "NETWORK")]
    pub source: Source,
    #[command(flatten)]
    pub settings: NetworkSettings,
    /// In place of a file, so many of the best edges inferred from expression.
    #[arg(skip)]
    pub inferred: Option<(Infer, usize)>,
    /// The analysis's files that come from a project of format 1.
    #[arg(skip)]
    #[serde(default)]
    pub saved: Vec<Source>,
}

#[derive(Serialize)]
pub struct Network {
    pub nodes: Axis,
    pub weighted: Weighted,
    /// From an STP file; otherwise none.
    pub prizes: Vec<f64>,
    #[serde(skip)]
    lookup: OnceLock<Lookup>,
}

#[derive(Serialize)]
pub struct Edges(pub Source, pub NetworkOptions);

impl Stage for Edges {
    type Outcome = EdgeList;

    async fn run(&self, context: &Context<'_>) -> Result<EdgeList> {
        let list = context
            .read_whole(&self.0, |bytes| read_network(bytes, &self.1))
            .await?;
        context.pass_on(&list.notices);
        Ok(list)
    }
}

/// Genes that share a symbol become one node, which keeps their own names as other names.
async fn inferred_edges(infer: &Infer, most: usize, context: &Context<'_>) -> Result<EdgeList> {
    let inferred = context.get(infer).await?;
    let edges = &inferred.ranking.edges[..most.min(inferred.ranking.edges.len())];
    require!(
        !edges.is_empty(),
        "No edge was inferred. Try another method on the Regulation page."
    );
    let label = |gene: u32| &inferred.labels[gene as usize];
    let genes = edges
        .iter()
        .flat_map(|edge| edge.ends())
        .unique()
        .ordered_by(|&a, &b| label(a).cmp(label(b)));
    let nodes = genes.chunk_by(|&a, &b| label(a) == label(b)).collect_vec();
    let node = |gene: u32| nodes.partition_point(|genes| label(genes[0]) < label(gene)) as u32;
    let own_names = |genes: &&[u32]| {
        genes
            .iter()
            .map(|&gene| &inferred.names[gene as usize])
            .join("|")
    };
    let symbols = Track::new("symbols", nodes.iter().map(own_names).collect());
    Ok(EdgeList {
        nodes: Axis {
            names: nodes.iter().map(|genes| label(genes[0]).clone()).collect(),
            tracks: vec![symbols],
        },
        ends: edges.iter().map(|edge| edge.ends().map(node)).collect(),
        weights: edges.iter().map(|edge| edge.score.abs().into()).collect(),
        meaning: Some(Meaning::Strength),
        directed: inferred.ranking.directed,
        ..EdgeList::default()
    })
}

/// The simple graph of a file's edges. `topic` is the option that says what its weights mean.
pub fn weighted(
    (list, source): (&EdgeList, &Source),
    (stated, topic, is_saved): (Option<Meaning>, Topic, bool),
    directed: bool,
    context: &Context,
) -> Result<(Weighted, Vec<String>)> {
    let asked = |question: Box<Guess>| Error::question(source, *question);
    let (meaning, guess) = list
        .weight_meaning(stated, topic, is_saved)
        .map_err(asked)?;
    guess
        .into_iter()
        .for_each(|guess| context.guess(source, guess));
    let mut notices = Vec::new();
    Ok((list.weighted(meaning, directed, &mut notices), notices))
}

fn keep_edges(weighted: &mut Weighted, keep: impl Fn([u32; 2], f64) -> bool) -> usize {
    let Weighted { graph, weights, .. } = weighted;
    let edges = graph.ends().iter().zip(&*weights);
    let (ends, kept): (Vec<[u32; 2]>, Vec<f64>) = edges
        .filter(|(ends, weight)| keep(**ends, **weight))
        .map(|(ends, weight)| (*ends, *weight))
        .unzip();
    let dropped = weights.len() - kept.len();
    (*graph, *weights) = (Graph::new(graph.nodes(), ends, graph.is_directed()), kept);
    dropped
}

impl Stage for NetworkInput {
    type Outcome = Network;

    async fn run(&self, context: &Context<'_>) -> Result<Network> {
        let NetworkSettings {
            weights,
            direction,
            least_confidence,
            hub_limit,
            ..
        } = self.settings;
        NetworkSettings::MINIMUM_CONFIDENCE.check("least_confidence", least_confidence)?;
        let list = match &self.inferred {
            Some((infer, most)) => inferred_edges(infer, *most, context).await?.into(),
            None => {
                context
                    .get(&Edges(self.file(), self.settings.read.clone()))
                    .await?
            }
        };
        let directed =
            direction == Direction::Directed || (direction == Direction::Auto && list.directed);
        let source = &self.file();
        list.guesses
            .iter()
            .for_each(|guess| context.guess(source, guess.clone()));
        if direction == Direction::Auto && list.direction_reason.is_some() {
            let ways = [Direction::Undirected, Direction::Directed];
            let (way, reason) = (ways[usize::from(directed)], list.direction_reason.clone());
            let guess = Guess::decided(Topic::Direction, ways.map(Candidate::of), way.id(), reason);
            context.guess(source, guess);
        }
        let (mut weighted, notices) = weighted(
            (&list, source),
            (weights, Topic::Weights, self.saved.contains(source)),
            directed,
            context,
        )?;
        context.pass_on(&notices);
        let redundant = list.ends.len() - weighted.weights.len();
        let mut left_out = Vec::from_iter((redundant > 0).then(|| {
            format!(
                "{} (self-loops, repeats or zero weights)",
                counted(redundant, "edge")
            )
        }));
        if least_confidence > 0.0 {
            require!(
                matches!(weighted.meaning, Meaning::Confidence | Meaning::Strength),
                "This network has no confidences or strengths to filter by. Set the minimum confidence to 0."
            );
            let dropped = keep_edges(&mut weighted, |_, weight| weight >= least_confidence);
            require!(
                !weighted.weights.is_empty(),
                "No edge reaches {least_confidence}. Confidences run from 0 to 1."
            );
            let weak = format!("{} below {least_confidence}", counted(dropped, "edge"));
            context.notice(format!("Left out {weak}."));
            left_out.push(weak);
        }
        if hub_limit > 0 {
            let degrees = weighted.graph.degrees();
            let is_hub = |node: usize| degrees[node] as usize > hub_limit;
            let dropped = keep_edges(&mut weighted, |ends, _| {
                !ends.iter().any(|&end| is_hub(end as usize))
            });
            left_out.push(format!(
                "{} of nodes of degree over {hub_limit}",
                counted(dropped, "edge")
            ));
            let hubs = (0..degrees.len())
                .filter(|&node| is_hub(node))
                .map(|node| list.nodes.names[node].as_str());
            context.notice_about(
                &format!("Left without edges, having over {hub_limit}"),
                "hub",
                hubs,
            );
        }
        context.describe(self.origin(&list) + &describe(&weighted, &left_out));
        Ok(Network {
            nodes: list.nodes.clone(),
            weighted,
            prizes: list.prizes.clone(),
            lookup: OnceLock::new(),
        })
    }
}

impl NetworkInput {
    pub fn human_interactome() -> Source {
        Source::bundled(
            "human_interactome/edges.tsv.gz",
            "Human interactome (scNET, confidence ≥ 0.5)",
        )
    }

    pub(super) fn file(&self) -> Source {
        match self.source.file == "human-interactome" {
            true => Self::human_interactome(),
            false => self.source.clone(),
        }
    }

    fn origin(&self, list: &EdgeList) -> String {
        if self.inferred.is_some() {
            return format!(
                "The best {} formed the network.",
                counted(list.ends.len(), "edge")
            );
        }
        let reading = |guess: &Guess| {
            Some(format!(
                "{}: {}",
                guess.topic.label().to_lowercase(),
                guess.chosen()?.label
            ))
        };
        let name = self.file().name;
        match list.guesses.iter().filter_map(reading).join("; ").as_str() {
            "" => format!("The network was read from {name}."),
            readings => format!("The network was read from {name} ({readings})."),
        }
    }
}

fn describe(
    Weighted {
        graph,
        meaning,
        weights,
    }: &Weighted,
    left_out: &[String],
) -> String {
    let edge = if graph.is_directed() {
        "directed edge"
    } else {
        "undirected edge"
    };
    let weighting = match meaning {
        Meaning::Ignored => "without weights",
        Meaning::Confidence => "weighted by confidence",
        Meaning::Cost => "weighted by cost",
        Meaning::Strength => "weighted by strength",
        Meaning::Plain => "whose weights were costs for paths and strengths otherwise",
        Meaning::PValue => "weighted by −log₁₀ p",
    };
    let after = match left_out {
        [] => String::new(),
        _ => format!(", after leaving out {}", left_out.join(" and ")),
    };
    format!(
        " It had {} and {} {weighting}{after}.",
        counted(graph.nodes(), "node"),
        counted(weights.len(), edge)
    )
}

impl Network {
    pub fn names(&self) -> &[String] {
        &self.nodes.names
    }

    pub fn name(&self, node: u32) -> &str {
        &self.nodes.names[node as usize]
    }

    pub fn named(&self, nodes: &[u32]) -> Vec<String> {
        pick(self.names(), nodes)
    }

    /// The node of a name or, where it has | in it, of the first of those names that is known.
    pub fn find(&self, name: &str) -> Option<u32> {
        let lookup = self.lookup.get_or_init(|| Lookup::new(&self.nodes));
        let mut names = [name]
            .into_iter()
            .chain(name.split('|').filter(|part| part.len() < name.len()));
        names
            .find_map(|name| lookup.rows(name).first())
            .map(|&node| node as u32)
    }

    /// As [`find`](Self::find), or an error that suggests names.
    pub fn require(&self, name: &str) -> Result<u32> {
        self.find(name).ok_or_else(|| {
            let start: String = name.trim().to_lowercase().chars().take(3).collect();
            let alike = self
                .names()
                .iter()
                .filter(|other| other.to_lowercase().starts_with(&start))
                .collect_vec();
            let hint = match alike.is_empty() {
                true => format!(
                    "Its names look like {}",
                    some_names(self.names().iter().take(3))
                ),
                false => format!("Names that start alike: {}", some_names(alike)),
            };
            Error::invalid(format!("{} is not in the network. {hint}.", quoted(name)))
        })
    }

    /// The node of each name. Reports those that are not in the network, and refuses if none is.
    pub fn find_all(
        &self,
        names: &[String],
        file: &str,
        context: &Context,
    ) -> Result<Vec<Option<u32>>> {
        let nodes = names.iter().map(|name| self.find(name)).collect_vec();
        require!(
            nodes.iter().any(Option::is_some),
            "No name in {file} is in the network. It has names like {}, and the network has {}.",
            some_names(names.iter().take(3)),
            some_names(self.names().iter().take(3))
        );
        let missing = names.iter().zip(&nodes).filter(|(_, node)| node.is_none());
        let missing = missing
            .filter_map(|(name, _)| name.split('|').next())
            .unique();
        context.notice_about(
            &format!("In {file} but not in the network"),
            "name",
            missing,
        );
        Ok(nodes)
    }

    /// For a method that knows no direction.
    pub fn undirected(&self, context: &Context) -> Cow<'_, Weighted> {
        if !self.weighted.graph.is_directed() {
            return Cow::Borrowed(&self.weighted);
        }
        context.notice("This method takes no account of the edges' direction.");
        context.describe("The edges' direction was ignored.");
        Cow::Owned(self.weighted.undirected())
    }

    /// The nodes from the highest degree down.
    pub fn hubs(&self) -> Vec<u32> {
        descending(
            &self
                .weighted
                .graph
                .degrees()
                .into_iter()
                .map(f64::from)
                .collect_vec(),
        )
    }
}
