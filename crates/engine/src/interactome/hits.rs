//! Hits of several kinds, laid on a network, and the overlap between them.

use std::collections::HashSet;

use heatweave_formats::{
    Lookup,
    network::{NetworkOptions, Scores},
};
use heatweave_science::{
    Ordered,
    enrichment::{Overlap, surprise},
    interactome::{Graph, Meaning, Weighted, steiner::Hits, weights::positive_median},
    require,
    text::count,
};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{
    network::{Edges, Input, Network},
    report::{Listing, Report},
    scores::{Scored, highest_of_each},
};
use crate::{Context, Error, Result, Source, Stage, cluster::Markers};

pub const USUAL_HITS: usize = 60;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, clap::Args)]
pub struct Posed {
    #[command(flatten)]
    pub network: Input,
    /// Names with prizes or p-values, and perhaps a column "type"; or names alone, which must all
    /// be joined. Repeat it for each kind of data
    #[arg(long, value_name = "FILE")]
    pub prizes: Vec<Source>,
    /// The column of those tables to use [default: going by its heading]
    #[arg(long)]
    pub column: Option<String>,
    /// From a table of p-values, so many of the lowest become hits
    #[arg(long, default_value_t = USUAL_HITS)]
    pub top: usize,
    /// Changed mRNAs with their prizes, which become nodes of their own
    #[arg(long, value_name = "FILE", requires = "targets")]
    pub mrna: Option<Source>,
    /// An edge list from transcription factors to the genes that they bind
    #[arg(long, value_name = "FILE", requires = "mrna")]
    pub targets: Option<Source>,
    /// One more kind of hit.
    #[arg(skip)]
    pub markers: Option<Markers>,
}

#[derive(Serialize)]
pub struct Laid {
    /// The network's, and then the mRNAs'.
    pub names: Vec<String>,
    pub hits: Hits,
    /// Each kind of hit and its nodes. Those of the mRNAs are their proteins, for the overlap test.
    pub kinds: Vec<(String, Vec<u32>)>,
    pub is_from_stp: bool,
}

pub const MRNA: &str = "mRNA";

impl Posed {
    pub fn sources(&self) -> Vec<Scored> {
        let files = self
            .prizes
            .iter()
            .map(|file| Scored::File(file.clone(), self.column.clone()));
        files
            .chain(self.markers.clone().map(Box::new).map(Scored::Markers))
            .collect()
    }

    /// Each node that has a prize, the prize, and the row that gives it.
    fn prizes_of(
        &self,
        scores: &Scores,
        nodes: &[Option<u32>],
        file: &str,
        context: &Context,
    ) -> Vec<(u32, f64, usize)> {
        if scores.values.is_empty() {
            let rows = nodes.iter().enumerate();
            return rows
                .filter_map(|(row, node)| Some(((*node)?, f64::INFINITY, row)))
                .collect();
        }
        if !scores.are_p_values {
            let negative = scores
                .names
                .iter()
                .zip(&scores.values)
                .filter(|(_, value)| **value < 0.0);
            context.notice_about(
                "Negative, and given the prize without its sign",
                "hit",
                negative.map(|(name, _)| name.as_str()),
            );
            return highest_of_each(scores, nodes, f64::abs, context);
        }
        let mut hits = highest_of_each(scores, nodes, surprise, context).highest_first(|hit| hit.1);
        hits.truncate(self.top);
        context.notice(format!(
            "The {} lowest p-values in {file} are hits, with −log₁₀ p as their prizes.",
            count(hits.len())
        ));
        hits
    }

    /// Adds a node for each changed mRNA that some factor in the network binds.
    async fn add_mrnas(
        &self,
        [mrna, targets]: [&Source; 2],
        network: &Network,
        laid: &mut Laid,
        context: &Context<'_>,
    ) -> Result<()> {
        let scores = context.get(&Scored::File(mrna.clone(), None)).await?;
        let bound = context
            .get(&Edges(targets.clone(), NetworkOptions::default()))
            .await?;
        let unreadable = |problem| Error::Unreadable {
            file: targets.name.clone(),
            problem,
        };
        let mut notices = Vec::new();
        let binding: Weighted = bound
            .weighted(None, true, &mut notices)
            .map_err(unreadable)?;
        context.pass_on_from(targets, &notices);
        let usual = || vec![positive_median(&laid.hits.costs); binding.weights.len()];
        let binding_costs = if binding.meaning == Meaning::Ignored {
            usual()
        } else {
            binding.costs()
        };
        let (lookup, binders) = (Lookup::new(&bound.nodes), binding.graph.reversed());
        let factors = |gene: u32| {
            let arcs = binders.outgoing().arcs(gene);
            arcs.filter_map(|(factor, edge)| {
                Some((
                    network.find(&bound.nodes.names[factor as usize])?,
                    binding_costs[edge],
                ))
            })
        };
        let gene = |name: &String| {
            lookup
                .rows(name)
                .first()
                .map(|&gene| gene as u32)
                .filter(|&gene| factors(gene).next().is_some())
        };
        let genes = scores.names.iter().map(gene).collect_vec();
        require!(
            genes.iter().any(Option::is_some),
            "No gene in {} is bound by a factor that is in the network. {} should list a factor and then its target on each line.",
            mrna.name,
            targets.name
        );
        let unbound = scores
            .names
            .iter()
            .zip(&genes)
            .filter(|(_, gene)| gene.is_none());
        context.notice_about(
            "Bound by no factor in the network",
            MRNA,
            unbound.map(|(name, _)| name.as_str()),
        );
        let (hits, mut ends) = (&mut laid.hits, Vec::new());
        hits.first_leaf = laid.names.len() as u32;
        for (gene, prize, row) in self.prizes_of(&scores, &genes, &mrna.name, context) {
            for (factor, cost) in factors(gene).unique_by(|factor| factor.0) {
                ends.push([factor, laid.names.len() as u32]);
                hits.costs.push(cost);
            }
            laid.names.push(format!("{} {MRNA}", scores.names[row]));
            hits.prizes.push(prize);
        }
        hits.graph = Graph::new(laid.names.len(), [hits.graph.ends(), &ends].concat(), false);
        laid.kinds.push((
            MRNA.to_owned(),
            scores
                .names
                .iter()
                .filter_map(|name| network.find(name))
                .unique()
                .collect(),
        ));
        Ok(())
    }
}

impl Stage for Posed {
    type Outcome = Laid;

    async fn run(&self, context: &Context<'_>) -> Result<Laid> {
        let network = context.get(&self.network).await?;
        let (weighted, sources) = (network.undirected(context), self.sources());
        let is_from_stp = sources.is_empty() && !network.prizes.is_empty();
        require!(
            is_from_stp || !sources.is_empty() || self.mrna.is_some(),
            "There are no hits to join. Give prizes, or a list of names."
        );
        let mut prizes = if is_from_stp {
            network.prizes.clone()
        } else {
            vec![0.0; network.names().len()]
        };
        let mut kinds: Vec<(String, Vec<u32>)> = Vec::new();
        for source in &sources {
            let (scores, file) = (context.get(source).await?, source.name());
            let nodes = network.find_all(&scores.names, &file, context)?;
            let mut is_hit = vec![false; prizes.len()];
            for (node, prize, _) in self.prizes_of(&scores, &nodes, &file, context) {
                prizes[node as usize] = prizes[node as usize].max(prize);
                is_hit[node as usize] = prize > 0.0;
            }
            // Every row, since one protein may be a hit of several kinds.
            let rows = nodes
                .iter()
                .enumerate()
                .filter_map(|(row, node)| Some((row, (*node)?)));
            for (row, node) in rows.filter(|&(_, node)| is_hit[node as usize]) {
                let usual = if sources.len() > 1 {
                    file.as_str()
                } else {
                    "hit"
                };
                let kind = scores
                    .kinds
                    .get(row)
                    .map(String::as_str)
                    .filter(|kind| !kind.is_empty())
                    .unwrap_or(usual);
                match kinds.iter_mut().find(|known| known.0 == kind) {
                    Some((_, nodes)) => nodes.push(node),
                    None => kinds.push((kind.to_owned(), vec![node])),
                }
            }
        }
        let hits = Hits::new(weighted.graph.clone(), weighted.costs(), prizes);
        if is_from_stp {
            kinds.push(("terminal".to_owned(), hits.terminals().collect()));
        }
        let mut laid = Laid {
            names: network.names().to_vec(),
            hits,
            kinds,
            is_from_stp,
        };
        match (&self.mrna, &self.targets) {
            (Some(mrna), Some(targets)) => {
                self.add_mrnas([mrna, targets], &network, &mut laid, context)
                    .await?
            }
            (None, None) => {}
            _ => context.notice(
                "mRNAs join the network only once both they and the factors' targets are given.",
            ),
        }
        Ok(laid)
    }
}

type Named<T> = (String, Vec<T>);

/// The hypergeometric test of each pair of lists, in both directions.
pub fn overlaps<T: Eq + std::hash::Hash>(
    lists: &[Named<T>],
    background: usize,
) -> (Listing, Vec<(String, Overlap)>) {
    let test = |(first, second): (&Named<T>, &Named<T>)| {
        let [a, b] = [&first.1, &second.1].map(HashSet::<&T>::from_iter);
        let overlap = Overlap {
            background,
            annotated: a.len(),
            chosen: b.len(),
            shared: a.intersection(&b).count(),
        };
        (format!("{} and {}", first.0, second.0), overlap)
    };
    let tests = lists.iter().tuple_combinations().map(test).collect_vec();
    let each = || tests.iter().map(|(_, overlap)| overlap);
    let listing = Listing::new("overlaps")
        .texts("lists", tests.iter().map(|(name, _)| name))
        .counts("first", each().map(|overlap| overlap.annotated))
        .counts("second", each().map(|overlap| overlap.chosen))
        .counts("shared", each().map(|overlap| overlap.shared))
        .numbers("expected", each().map(Overlap::expected))
        .numbers("p_more", each().map(Overlap::at_least))
        .numbers("p_fewer", each().map(Overlap::at_most));
    (listing, tests)
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, clap::Args)]
pub struct Lists {
    /// A list of names
    pub first: Source,
    /// Another
    pub second: Source,
    /// How many genes could have been on both lists
    #[arg(long, value_name = "COUNT")]
    pub genes: usize,
}

impl Lists {
    pub async fn report(&self, context: &Context<'_>) -> Result<Report> {
        let mut lists = Vec::new();
        for file in [&self.first, &self.second] {
            let scores = context.get(&Scored::File(file.clone(), None)).await?;
            lists.push((
                file.name.clone(),
                scores
                    .names
                    .iter()
                    .map(|name| name.to_uppercase())
                    .collect_vec(),
            ));
        }
        let named = lists.iter().flat_map(|(_, names)| names).unique().count();
        require!(
            named <= self.genes,
            "The lists name {} genes, more than the {} that could be on them.",
            count(named),
            count(self.genes)
        );
        let mut report = Report::default();
        report.show(overlaps(&lists, self.genes).0);
        Ok(report)
    }

    pub fn paragraph(&self) -> String {
        format!(
            "The overlap of {} and {} was tested against {} genes by both hypergeometric tails.",
            self.first.name, self.second.name, self.genes
        )
    }
}
