//! Connected regions that respond together.

use std::sync::Arc;

use heatweave_formats::network::{ScoreMeaning, ScoreUse};
use heatweave_science::{
    interactome::{
        active::{ActiveSettings, Activity, active_subnetworks, z_of_p},
        pick,
    },
    order::descending,
    require,
    summary::median,
    text::{counted, significant},
};
use heatweave_settings::{Options, Parameters};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{
    network::NetworkInput,
    scores::{ScoreFile, ScoreSource, highest_of_each, hit_strength},
    subgraph::{NodeStyle, Subgraph},
};
use crate::{
    Context, Method, OutputFile, Result, Source, Stage, Table, differential::Markers, row,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, clap::Args)]
pub struct Active {
    #[command(flatten)]
    pub network: NetworkInput,
    /// A table of names with p-values or scores
    #[arg(long, value_name = "FILE")]
    pub scores: Source,
    /// The column of that table to use [default: going by its heading]
    #[arg(long)]
    pub column: Option<String>,
    /// What the numbers are
    #[arg(long, value_enum, default_value_t)]
    pub scores_are: ScoreMeaning,
    #[command(flatten)]
    pub settings: Options<ActiveSettings>,
    /// In place of the file.
    #[arg(skip)]
    pub markers: Option<Markers>,
    /// The subnetwork to draw alone.
    #[arg(skip)]
    pub shown: Option<usize>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct ActiveResult {
    pub activity: Activity,
    pub names: Vec<String>,
    /// Each node's, NaN where it has none.
    scores: Vec<f64>,
    pub subgraph: Arc<Subgraph>,
}

impl ActiveResult {
    /// From the highest score down.
    pub fn members(&self, subnetwork: usize) -> Vec<String> {
        let nodes = &self.activity.subnetworks[subnetwork].nodes;
        pick(
            &self.names,
            &pick(nodes, &descending(&pick(&self.scores, nodes))),
        )
    }
}

#[derive(Serialize)]
struct Search(Active);

impl Stage for Search {
    /// With each node's score, NaN where it has none.
    type Outcome = (Activity, Vec<f64>);

    async fn run(&self, context: &Context<'_>) -> Result<Self::Outcome> {
        let Self(asked) = self;
        asked.settings.check()?;
        let (network, source) = (context.get(&asked.network).await?, asked.score_source());
        let is_known = |name: &str| network.find(name).is_some();
        let (scores, meaning) = source.read(ScoreUse::Activity, is_known, context).await?;
        let (file, value) = (source.name(), hit_strength(meaning, z_of_p));
        require!(
            !scores.values.is_empty(),
            "{file} has only names. Give a p-value or a score after each."
        );
        let nodes = network.find_all(&scores.names, &file, context)?;
        let mut given = vec![f64::NAN; network.names().len()];
        for (node, score, _) in highest_of_each(&scores, &nodes, value, context) {
            given[node as usize] = score;
        }
        let median = median(given.iter().copied());
        require!(
            !median.is_nan(),
            "No protein in the network has a number in {file}."
        );
        let unscored = given
            .iter()
            .zip(network.names())
            .filter(|(score, _)| score.is_nan());
        let origin = source.describe((&scores, meaning), &nodes);
        context.describe(match unscored.clone().count() {
            0 => format!("Scores came from {origin}."),
            nodes => format!(
                "Scores came from {origin}, and {} without one got the median.",
                counted(nodes, "node")
            ),
        });
        context.notice_about(
            "Given the median score, having none",
            "protein",
            unscored.map(|(_, name)| name.as_str()),
        );

        let filled = given
            .iter()
            .map(|&score| if score.is_nan() { median } else { score })
            .collect_vec();
        let graph = &network.undirected(context).graph;
        context.expect_seconds(asked.settings.seconds(graph.ends().len()))?;
        let activity = active_subnetworks(graph, &filled, &asked.settings, &context.pool).await?;
        let ActiveSettings {
            largest,
            steps,
            shuffles,
            seed,
            ..
        } = asked.settings.0;
        let found = counted(activity.subnetworks.len(), "active subnetwork");
        context.describe(format!("Simulated annealing ({steps} steps from each of four starts; seed {seed}) found {found} of at most {largest} nodes (Ideker et al. 2002)."));
        if shuffles > 0 {
            let permutations = counted(shuffles, "permutation");
            context.describe(format!("P-values compare each with the best subnetwork on each of {permutations} of the scores."));
        }
        Ok((activity, given))
    }
}

impl Active {
    fn score_source(&self) -> ScoreSource {
        let file = || {
            ScoreSource::File(ScoreFile {
                is_saved: self.network.saved.contains(&self.scores),
                source: self.scores.clone(),
                column: self.column.clone(),
                meaning: self.scores_are,
            })
        };
        self.markers
            .clone()
            .map(Box::new)
            .map_or_else(file, ScoreSource::Markers)
    }
}

impl Stage for Active {
    type Outcome = ActiveResult;
    const IS_CACHED: bool = false;

    async fn run(&self, context: &Context<'_>) -> Result<ActiveResult> {
        let network = context.get(&self.network).await?;
        let found = context
            .get(&Search(Self {
                shown: None,
                ..self.clone()
            }))
            .await?;
        let (activity, scores) = Arc::unwrap_or_clone(found);
        let subnetworks = &activity.subnetworks;
        let chosen = self.shown.filter(|&at| at < subnetworks.len());
        let (mut nodes, mut subnetwork_of) = (Vec::new(), vec![0; scores.len()]);
        for at in chosen.map_or(0..subnetworks.len(), |at| at..at + 1) {
            nodes.extend(&subnetworks[at].nodes);
            subnetworks[at]
                .nodes
                .iter()
                .for_each(|&node| subnetwork_of[node as usize] = at);
        }
        let subject = ", the active subnetworks, sized by score";
        let mut subgraph = Subgraph::among(subject, &network.weighted, &nodes, &[]);
        // Edges between subnetworks would draw them into one.
        let of_end = |&end: &u32| subnetwork_of[nodes[end as usize] as usize];
        subgraph
            .edges
            .retain(|edge| edge.ends.iter().map(of_end).all_equal());
        let subgraph = subgraph.styled(network.names(), |index, node| {
            let at = subnetwork_of[index];
            let label = format!("{}: p = {}", at + 1, significant(subnetworks[at].p, 2));
            node.style = NodeStyle::new(label, Some(at));
            node.size = scores[index].max(0.0);
            node.detail = format!("Score {}", significant(scores[index], 3));
            node.group = chosen.is_none().then_some(at);
        });
        Ok(ActiveResult {
            activity,
            names: network.names().to_vec(),
            scores,
            subgraph: subgraph.into(),
        })
    }
}

impl Method for Active {
    fn tables(&self, found: &Arc<ActiveResult>) -> Vec<Table> {
        let subnetworks = found.activity.subnetworks.iter().enumerate();
        let members = subnetworks.clone().flat_map(|(at, it)| {
            let nodes = it.nodes.iter().map(|&node| node as usize);
            nodes.map(move |node| {
                row![
                    &found.names[node],
                    at + 1,
                    found.scores[node],
                    it.score,
                    it.p
                ]
            })
        });
        let rows = subnetworks.map(|(at, it)| {
            row![
                at + 1,
                it.nodes.len(),
                it.score,
                it.p,
                found.members(at).join(" ")
            ]
        });
        vec![
            Table::of_rows(
                "members",
                ["name", "subnetwork", "z", "score", "p"],
                members,
            ),
            Table::of_rows(
                "subnetworks",
                ["subnetwork", "size", "score", "p", "members"],
                rows,
            ),
        ]
    }

    fn output_files(&self, found: &Arc<ActiveResult>) -> Vec<OutputFile> {
        found.subgraph.output_files()
    }
}
