//! Hits of several kinds, mapped to a network: the instance of a Steiner problem.

use std::collections::BTreeMap;

use heatweave_formats::network::{SIGNIFICANT, ScoreMeaning, ScoreUse, Scores};
use heatweave_science::{
    Ordered,
    enrichment::neg_log10_p,
    interactome::{Meaning, steiner::Hits},
    require,
    text::counted,
};
use heatweave_settings::Parameter;
use heatweave_settings::one_of;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{
    network::NetworkInput,
    scores::{ScoreFile, ScoreSource, highest_of_each, hit_strength},
};
use crate::{
    Context, Result, Source, Stage,
    differential::{MarkerSettings, Markers, Results},
};

/// The built-in interactome has so many nearly certain edges that long chains of them would be free.
const STEP_COST: f64 = 0.5;
pub const USUAL_HITS: usize = 60;
pub const TOP_HITS: Parameter = Parameter::new(
    "Hits from p-values",
    "From a table of p-values, at most so many become hits, the lowest first",
)
.at_least(1.0);
pub const HIGHEST_P: Parameter = Parameter::new(
    "Highest p-value",
    "Only p-values up to this become hits, if there are any",
)
.within(0.0, 1.0);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, clap::Args)]
pub struct SteinerInput {
    #[command(flatten)]
    pub network: NetworkInput,
    /// Names with prizes or p-values, and perhaps a column "type"; or names alone, which must all
    /// be joined. Repeat it for each kind of data
    #[arg(long, value_name = "FILE")]
    pub prizes: Vec<Source>,
    /// The column of those tables to use; once for all, or once for each [default: going by its
    /// heading and its values]
    #[arg(long)]
    pub column: Vec<String>,
    /// What their numbers are; once for all, or once for each [default: auto]
    #[arg(long, value_enum)]
    pub scores_are: Vec<ScoreMeaning>,
    #[arg(long, default_value_t = USUAL_HITS, help = TOP_HITS.help)]
    pub top: usize,
    #[arg(long, default_value_t = SIGNIFICANT, help = HIGHEST_P.help)]
    pub highest_p: f64,
    /// Changed mRNAs with their prizes, which become nodes of their own
    #[arg(long, value_name = "FILE")]
    pub mrna: Option<Source>,
    /// The column of that table to use [default: going by its heading and its values]
    #[arg(long, value_name = "COLUMN", requires = "mrna")]
    pub mrna_column: Option<String>,
    /// What its numbers are
    #[arg(long, value_enum, default_value_t, value_name = "SCORES_ARE")]
    pub mrna_scores_are: ScoreMeaning,
    /// An edge list from transcription factors to the genes that they bind [default: CollecTRI's]
    #[arg(long, value_name = "FILE")]
    pub targets: Option<Source>,
    /// What that list's weights mean [default: going by their heading and their range]
    #[arg(long, value_parser = one_of::<Meaning>(), value_name = "WEIGHTS", requires = "targets")]
    pub target_weights: Option<Meaning>,
    /// What `markers` prints, or a table of DESeq2, edgeR or limma: its best markers become the changed mRNAs
    #[arg(long, value_name = "FILE", conflicts_with = "mrna")]
    #[serde(default)]
    pub results: Option<Results>,
    /// The thresholds for those.
    #[arg(skip)]
    #[serde(default)]
    pub thresholds: MarkerSettings,
    /// One more kind of hit.
    #[arg(skip)]
    pub markers: Option<Markers>,
}

#[derive(Serialize)]
pub struct SteinerInstance {
    /// The network's, and then the mRNAs'.
    pub names: Vec<String>,
    pub hits: Hits,
    /// Each kind of hit and its nodes. Those of the mRNAs are their proteins, for the overlap test.
    pub kinds: Vec<(String, Vec<u32>)>,
    /// Each node's log2 fold change, where a hit has one.
    pub changes: BTreeMap<u32, f32>,
    pub is_from_stp: bool,
}

pub const MRNA: &str = "mRNA";

impl SteinerInput {
    fn sources(&self) -> Vec<ScoreSource> {
        /// An option that is given once holds for every file.
        fn of_file<T>(given: &[T], file: usize) -> Option<&T> {
            given.get(if given.len() == 1 { 0 } else { file })
        }
        let files = self.prizes.iter().enumerate().map(|(at, source)| {
            ScoreSource::File(ScoreFile {
                is_saved: self.network.saved.contains(source),
                source: source.clone(),
                column: of_file(&self.column, at)
                    .filter(|column| !column.is_empty())
                    .cloned(),
                meaning: of_file(&self.scores_are, at).copied().unwrap_or_default(),
            })
        });
        files
            .chain(self.markers.clone().map(Box::new).map(ScoreSource::Markers))
            .collect()
    }

    /// Each node that has a prize, the prize, and the row that gives it.
    pub(super) fn prizes_of(
        &self,
        (source, scores, meaning): (&ScoreSource, &Scores, ScoreMeaning),
        nodes: &[Option<u32>],
        context: &Context,
    ) -> Vec<(u32, f64, usize)> {
        let origin = source.describe((scores, meaning), nodes);
        let describe = |prizes: &str| context.describe(format!("Hits came from {origin}{prizes}."));
        if scores.values.is_empty() {
            describe(", and all had to be joined");
            let rows = nodes.iter().enumerate();
            return rows
                .filter_map(|(row, node)| Some(((*node)?, f64::INFINITY, row)))
                .collect();
        }
        let mut hits = highest_of_each(scores, nodes, hit_strength(meaning, neg_log10_p), context);
        if meaning != ScoreMeaning::PValues {
            let negative = hits.extract_if(.., |hit| hit.1 < 0.0).collect_vec();
            let negative = negative.iter().map(|hit| scores.names[hit.2].as_str());
            context.notice_about("Negative, and so without a prize", "name", negative);
            describe(match meaning {
                ScoreMeaning::Changes => ", with its absolute values as prizes",
                ScoreMeaning::Ratios => ", with the absolute log₂ ratios as prizes",
                ScoreMeaning::Ranks => ", with −log₁₀ of the relative ranks as prizes",
                _ => ", with its positive values as prizes",
            });
            return hits;
        }
        let mut hits = hits.highest_first(|hit| hit.1);
        let highest = self.highest_p;
        let significant = hits.partition_point(|hit| scores.values[hit.2] <= highest);
        hits.truncate(match significant {
            0 => self.top,
            significant => significant.min(self.top),
        });
        let some = counted(hits.len(), "hit");
        let which = match significant {
            0 => format!("the lowest p-values, though none reaches {highest}"),
            _ if significant > self.top => "the lowest p-values".to_owned(),
            _ => format!("p up to {highest}"),
        };
        let file = source.name();
        context.notice(format!(
            "Took {some} from {file}, with {which}. A prize is −log₁₀ p."
        ));
        describe(&format!(": {some} with {which}, and −log₁₀ p as prizes"));
        hits
    }
}

impl Stage for SteinerInput {
    type Outcome = SteinerInstance;

    async fn run(&self, context: &Context<'_>) -> Result<SteinerInstance> {
        TOP_HITS.check("top", self.top as f64)?;
        HIGHEST_P.check("highest_p", self.highest_p)?;
        let network = context.get(&self.network).await?;
        let (weighted, sources) = (network.undirected(context), self.sources());
        require!(
            [self.column.len(), self.scores_are.len()]
                .iter()
                .all(|&given| given <= 1 || given == self.prizes.len()),
            "Give --column and --scores-are once for all the files of prizes, or once for each."
        );
        let is_from_stp = sources.is_empty() && !network.prizes.is_empty();
        require!(
            is_from_stp || !sources.is_empty() || self.has_mrnas(),
            "There are no hits to join. Give prizes, or a list of names."
        );
        let mut prizes = if is_from_stp {
            network.prizes.clone()
        } else {
            vec![0.0; network.names().len()]
        };
        let (mut kinds, mut changes) = (Vec::<(String, Vec<u32>)>::new(), BTreeMap::new());
        for source in &sources {
            let is_known = |name: &str| network.find(name).is_some();
            let (scores, meaning) = source.read(ScoreUse::Prizes, is_known, context).await?;
            let file = source.name();
            let nodes = network.find_all(&scores.names, &file, context)?;
            let hits = self.prizes_of((source, &scores, meaning), &nodes, context);
            let mut is_hit = vec![false; prizes.len()];
            for (node, prize, row) in hits {
                changes.extend(scores.changes.get(row).map(|&change| (node, change)));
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
        let mut costs = weighted.costs();
        if self.network.inferred.is_none()
            && self.network.file() == NetworkInput::human_interactome()
            && weighted.meaning == Meaning::Confidence
        {
            context.describe(format!(
                "An edge cost {} less its confidence.",
                1.0 + STEP_COST
            ));
            costs.iter_mut().for_each(|cost| *cost += STEP_COST);
        }
        let hits = Hits::new(weighted.graph.clone(), costs, prizes);
        if is_from_stp {
            context.describe("The hits were the terminals of that file.");
            kinds.push(("terminal".to_owned(), hits.terminals().collect()));
        }
        let mut instance = SteinerInstance {
            names: network.names().to_vec(),
            hits,
            kinds,
            changes,
            is_from_stp,
        };
        if self.has_mrnas() {
            self.add_mrnas(&network, &mut instance, context).await?;
        } else if self.targets.is_some() {
            context.notice("The factors' targets are used only with changed mRNAs.");
        }
        Ok(instance)
    }
}
