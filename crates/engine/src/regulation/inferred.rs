//! A ranking with its genes' names: its tables, its files and the reason for each edge.

use std::{
    io::{self, Write},
    sync::Arc,
};

use heatweave_formats::{
    Axis, Track,
    network::{GraphMl, write_graphml, write_sif},
};
use heatweave_science::{
    inference::{Edge, InferenceMethod, Ranking, Sign, aracne::Removal},
    text::{count, significant},
};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::{OutputFile, Table, row};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Inferred {
    pub method: InferenceMethod,
    /// Whether only some genes could be regulators.
    pub has_list: bool,
    pub ranking: Ranking,
    /// The edges that the method was told, ascending.
    pub known: Option<Vec<[u32; 2]>>,
    /// Each gene's name in the table, and what people call it.
    pub names: Vec<String>,
    pub labels: Vec<String>,
}

impl Inferred {
    pub fn best(&self, shown: usize) -> &[Edge] {
        &self.ranking.edges[..shown.min(self.ranking.edges.len())]
    }

    /// The genes at the ends of the best edges, ascending.
    pub fn genes(&self, shown: usize) -> Vec<u32> {
        self.best(shown)
            .iter()
            .flat_map(Edge::ends)
            .sorted_unstable()
            .dedup()
            .collect()
    }

    /// None if no edges were given.
    pub fn is_known(&self, edge: &Edge) -> Option<bool> {
        let has = |ends| {
            self.known
                .as_ref()
                .map(|known| known.binary_search(&ends).is_ok())
        };
        Some(has(edge.ends())? || !self.ranking.directed && has([edge.target, edge.source])?)
    }

    /// "known" or "new"; empty if no edges were given.
    pub fn status(&self, edge: &Edge) -> &'static str {
        self.is_known(edge)
            .map_or("", |is_known| if is_known { "known" } else { "new" })
    }

    /// The share of the sampled models that have the edge at this place, for a method that samples.
    pub fn recurrence(&self, place: usize) -> Option<f32> {
        Some(self.ranking.settling.as_ref()?.recurrence[place])
    }

    pub fn removed(&self) -> &[Removal] {
        self.ranking
            .pruning
            .as_ref()
            .map_or(&[], |pruning| &pruning.removed)
    }

    pub fn label(&self, gene: u32) -> &str {
        &self.labels[gene as usize]
    }

    pub fn regulates(&self, gene: u32) -> bool {
        self.ranking.regulators.binary_search(&gene).is_ok()
    }

    /// "MYC → NPM1", with a bar for repression and a dash for no direction.
    pub fn spelled(&self, edge: &Edge) -> String {
        let link = match edge.sign {
            _ if !self.ranking.directed => '–',
            Sign::Negative => '⊣',
            _ => '→',
        };
        format!(
            "{} {link} {}",
            self.label(edge.source),
            self.label(edge.target)
        )
    }

    fn relation(&self, edge: &Edge) -> &'static str {
        match (self.ranking.directed, edge.sign) {
            (true, Sign::Positive) => "activates",
            (true, Sign::Negative) => "represses",
            (true, Sign::Unknown) => "regulates",
            (false, Sign::Positive) => "correlates",
            (false, Sign::Negative) => "anticorrelates",
            (false, Sign::Unknown) => "depends",
        }
    }

    /// Why the edge at this place in the ranking was kept.
    pub fn reason(&self, place: usize) -> String {
        use InferenceMethod::*;
        let edge = &self.ranking.edges[place];
        let ([source, target], score) = (
            edge.ends().map(|gene| self.label(gene)),
            significant(edge.score.into(), 3),
        );
        let share = significant(100.0 * f64::from(edge.score), 2);
        let pruning = self.ranking.pruning.as_ref();
        let threshold = significant(pruning.map_or(0.0, |pruning| pruning.threshold.into()), 3);
        let why = match self.method {
            _ if self
                .ranking
                .guidance
                .as_ref()
                .is_some_and(|guidance| guidance.blend.is_some()) =>
            {
                format!(
                    "It scores {score}, by how many known targets of {source} move with {target}, how many it has in all, and their own expression."
                )
            }
            Effects => format!(
                "{source} helps to explain {target} even beside the other regulators, with a score of {score}. The edge recurs in {:.0}% of the sampled models.",
                100.0 * self.recurrence(place).unwrap_or_default()
            ),
            Pearson | Spearman => format!(
                "Their correlation has size {score}. A shared regulator would look the same."
            ),
            Information => format!("Knowing either gene gives {score} bits about the other."),
            Aracne => match pruning.and_then(|pruning| pruning.support.get(place)) {
                Some(runs) => format!(
                    "It passed the null's {threshold} bits, and no triangle removed it, in {runs} bootstraps: more than chance would give."
                ),
                None => format!(
                    "Their {score} bits of information pass the shuffled null's {threshold}, and no regulator is linked clearly more strongly to both."
                ),
            },
            Clr => format!(
                "Their information stands out from the two genes' other pairs, with a combined z-score of {score}."
            ),
            LeastSquares | Lasso => format!(
                "With the other regulators held fixed, one standard deviation of {source} moves {target} by {score} of its own."
            ),
            Tigress => format!(
                "{source} was among the first regulators picked for {target} at {share}% of the steps, over all subsamples."
            ),
            Genie3 => format!(
                "Splits on {source} remove {share}% of the variance of {target} in the forest."
            ),
            Bayesian => format!("The arrow came back in {share}% of the bootstraps."),
            Community => format!(
                "Its mean rank over the methods scores {score}, where 1 is first in every one."
            ),
        };
        let caution = if source == target {
            " Both rows measure one gene, so this is not regulation."
        } else {
            ""
        };
        let status = self
            .is_known(edge)
            .map(|_| format!(", {}", self.status(edge)));
        format!(
            "Rank {}{}. {why}{caution}",
            count(place + 1),
            status.unwrap_or_default()
        )
    }

    pub fn reason_removed(
        &self,
        Removal {
            edge,
            indirect_path,
        }: &Removal,
    ) -> String {
        let [own, first, second] = [edge.score, indirect_path.scores[0], indirect_path.scores[1]]
            .map(|bits| significant(bits.into(), 3));
        format!(
            "Removed as indirect. The pair shares {own} bits, but {} shares more with each: {first} and {second}.",
            self.label(indirect_path.through)
        )
    }

    pub(super) fn tables(self: &Arc<Self>) -> Vec<Table> {
        let [plain, detailed, pruned] = [(); 3].map(|_| self.clone());
        let predictions = self.ranking.predictions().collect_vec();
        let header = [
            "regulator",
            "target",
            "score",
            "relation",
            "regulator_symbol",
            "target_symbol",
            "recurrence",
            "status",
        ];
        let mut tables = vec![
            Table::new(
                "edges",
                header[..3].iter().copied(),
                predictions.len(),
                move |at| {
                    let [source, target] = predictions[at]
                        .ends()
                        .map(|gene| &plain.names[gene as usize]);
                    row![source, target, predictions[at].score]
                },
            ),
            Table::new(
                "edge-details",
                header,
                self.ranking.edges.len(),
                move |at| {
                    let edge = &detailed.ranking.edges[at];
                    let [source, target] = edge.ends().map(|gene| &detailed.names[gene as usize]);
                    row![
                        source,
                        target,
                        edge.score,
                        detailed.relation(edge),
                        detailed.label(edge.source),
                        detailed.label(edge.target),
                        detailed.recurrence(at).unwrap_or(f32::NAN),
                        detailed.status(edge)
                    ]
                },
            ),
        ];
        if self.ranking.pruning.is_some() {
            tables.push(Table::new(
                "removed",
                ["regulator", "target", "score", "through"],
                self.removed().len(),
                move |at| {
                    let Removal {
                        edge,
                        indirect_path,
                    } = pruned.removed()[at];
                    let [source, target, through] =
                        [edge.source, edge.target, indirect_path.through]
                            .map(|gene| &pruned.names[gene as usize]);
                    row![source, target, edge.score, through]
                },
            ));
        }
        tables
    }

    /// The genes of the best edges, with their labels as the one track, and those edges' ends among them.
    fn subnetwork(&self, shown: usize) -> (Axis, Vec<[u32; 2]>) {
        let genes = self.genes(shown);
        let of_genes = |all: &[String]| {
            genes
                .iter()
                .map(|&gene| all[gene as usize].clone())
                .collect()
        };
        let symbols = Track::new("symbol", of_genes(&self.labels));
        let node = |gene| genes.partition_point(|&other| other < gene) as u32;
        let ends = self
            .best(shown)
            .iter()
            .map(|edge| edge.ends().map(node))
            .collect();
        (
            Axis {
                names: of_genes(&self.names),
                tracks: vec![symbols],
            },
            ends,
        )
    }

    /// The best edges as SIF and as GraphML.
    pub fn output_files(self: &Arc<Self>, shown: usize) -> [OutputFile; 2] {
        let [for_sif, for_graphml] = [(); 2].map(|_| self.clone());
        [
            OutputFile::new("network.sif", (1, 1), move |_, out| {
                for_sif.write_sif(shown, out)
            }),
            OutputFile::new("network.graphml", (1, 1), move |_, out| {
                for_graphml.write_graphml(shown, out)
            }),
        ]
    }

    fn write_sif(&self, shown: usize, out: impl Write) -> io::Result<()> {
        let (nodes, ends) = self.subnetwork(shown);
        let relations = self.best(shown).iter().map(|edge| self.relation(edge));
        write_sif(
            out,
            &nodes.tracks[0].values,
            ends.into_iter().zip(relations),
        )
    }

    fn write_graphml(&self, shown: usize, out: impl Write) -> io::Result<()> {
        let (nodes, ends) = self.subnetwork(shown);
        let track = |name: &str, value: &dyn Fn(&Edge) -> String| {
            Track::new(
                name.to_owned(),
                self.best(shown).iter().map(value).collect(),
            )
        };
        let mut tracks = vec![
            track("score", &|edge| edge.score.to_string()),
            track("interaction", &|edge| self.relation(edge).to_owned()),
        ];
        tracks.extend(
            self.known
                .iter()
                .map(|_| track("status", &|edge| self.status(edge).to_owned())),
        );
        let strengths = self.best(shown).iter().map(|edge| edge.score.abs().into());
        let graph = GraphMl {
            nodes: &nodes,
            labels: &nodes.tracks[0].values,
            ends: &ends,
            strengths: &strengths.collect_vec(),
            edge_tracks: &tracks,
            directed: self.ranking.directed,
        };
        write_graphml(out, &graph)
    }
}
