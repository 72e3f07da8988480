use std::sync::Arc;

use heatweave_science::{
    inference::{
        InferenceMethod, InferenceSettings, Ranking, Size, estimated_seconds, infer,
        information::Estimator, known,
    },
    text::{counted, significant},
};
use heatweave_settings::{Choice, Options, Parameters};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{
    Expression, Inferred,
    expression::{DistinctGenes, PAIRWISE, list_phrase, listed_rows, matched_rows, report_quality},
    known::report_guidance,
};
use crate::{
    Context, Method, OutputFile, Result, Source, Stage, Table,
    data::{Loaded, Side},
    genes::{Species, human_symbols},
};

/// With fewer, an inferred network is mostly chance.
pub const FEW_SAMPLES: usize = 30;
/// The human genes under GO:0003700, DNA-binding transcription factor activity.
const HUMAN_FACTORS: &str = include_str!("../../../../assets/examples/genes/human_factors.txt");

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, clap::Args)]
pub struct Infer {
    #[command(flatten)]
    pub expression: Expression,
    /// The genes that may regulate others, one a line [default: every gene]
    #[arg(long, value_name = "FILE")]
    pub regulators: Option<Source>,
    /// Take as regulators the Gene Ontology's human transcription factors, or their orthologs
    #[arg(long, conflicts_with = "regulators")]
    pub human_factors: bool,
    /// Keep every row of a gene that has several, not only its most variable
    #[arg(long)]
    #[serde(default)]
    pub every_probe: bool,
    /// Edges that are known, a regulator and a target on each line, for the ranking to learn from
    #[arg(long, value_name = "EDGES")]
    #[serde(default)]
    pub known: Option<Source>,
    /// Take as known the targets of CollecTRI's human factors, or their orthologs
    #[arg(long, conflicts_with = "known")]
    #[serde(default)]
    pub known_targets: bool,
    #[command(flatten)]
    pub settings: Options<InferenceSettings>,
}

/// In another species, the table's genes whose human orthologs are factors.
async fn factors<'a>(table: &'a Loaded, context: &Context<'_>) -> Result<Vec<&'a str>> {
    let factors = HUMAN_FACTORS.lines().collect_vec();
    let labels = (0..table.dataset.genes.names.len())
        .map(|row| table.label(Side::Genes, row))
        .collect_vec();
    let species = Some(table.species).filter(|&species| species != Species::Human);
    let orthologs = human_symbols(&labels, species.unwrap_or_default(), context).await?;
    let pairs = labels.into_iter().zip(orthologs.into_iter().flatten());
    let own = pairs
        .filter(|(_, human)| factors.binary_search(&human.as_str()).is_ok())
        .map(|(label, _)| label)
        .collect_vec();
    if own.is_empty() {
        return Ok(factors);
    }
    context.notice("The regulators are the genes whose human orthologs are transcription factors.");
    Ok(own)
}

impl Stage for Infer {
    type Outcome = Inferred;

    async fn run(&self, context: &Context<'_>) -> Result<Inferred> {
        self.settings.check()?;
        let table = self.expression.table(context).await?;
        let regulators = match &self.expression.simulator {
            Some(simulator) => simulator
                .lists_regulators
                .then(|| (0..simulator.settings.regulators as u32).collect()),
            None if self.human_factors => {
                let names = factors(&table, context).await?;
                Some(matched_rows(
                    &names,
                    "the list of human factors",
                    "regulator",
                    &table,
                    context,
                )?)
            }
            None => listed_rows(self.regulators.as_ref(), "regulator", &table, context).await?,
        };
        let listed = regulators.as_deref().unwrap_or_default();
        let genes = DistinctGenes::new(&table, listed, self.every_probe, context);
        let regulators = regulators.map(|listed| genes.places(&listed));
        let known = self.known_edges(&table, &genes.rows, context).await?;
        let DistinctGenes { rows, values, .. } = &genes;
        let (genes, samples) = values.dim();
        let size = Size {
            genes,
            regulators: regulators.as_ref().map_or(genes, Vec::len),
            samples,
        };
        let guiding = known.as_ref().map_or(0.0, |known| {
            known::estimated_seconds(values.dim(), known.len())
        });
        let seconds = estimated_seconds(size, &self.settings) + guiding;
        context.expect_seconds(seconds)?;
        let (pool, first) = (&context.pool, 1.0 - guiding / seconds);
        let mut ranking = infer(
            values,
            regulators.as_deref(),
            &self.settings,
            &pool.part(0.0..first),
        )
        .await?;
        self.describe(&ranking, size.regulators, context);
        if let Some(known) = &known {
            ranking = known::guided(
                values,
                ranking,
                known,
                self.settings.most_edges,
                &pool.part(first..1.0),
            )
            .await?;
        }
        let ranking = ranking.renumbered(rows);
        ranking
            .guidance
            .iter()
            .for_each(|guidance| report_guidance(guidance, context));
        report_quality(
            &ranking.quality,
            missing_policy(self.settings.method),
            &table,
            context,
        );
        self.caution(&ranking, samples, context);
        Ok(Inferred {
            method: self.settings.method,
            has_list: regulators.is_some(),
            known: known.map(|known| {
                known
                    .iter()
                    .map(|ends| ends.map(|gene| rows[gene as usize]))
                    .sorted_unstable()
                    .collect()
            }),
            ranking,
            names: table.dataset.genes.names.clone(),
            labels: table.labels(Side::Genes),
        })
    }
}

fn missing_policy(method: InferenceMethod) -> &'static str {
    use InferenceMethod::*;
    match method {
        Pearson | Spearman | Information | Aracne | Clr => PAIRWISE,
        Effects | LeastSquares | Lasso | Tigress | Genie3 => "each counted as its gene's mean",
        Bayesian => "each counted as its gene's median",
        Community => "each method treated them in its own way",
    }
}

impl Infer {
    fn caution(&self, ranking: &Ranking, samples: usize, context: &Context<'_>) {
        if samples < FEW_SAMPLES {
            context.notice(format!(
                "With only {samples} samples, many of the best edges will be chance. Regulators' activities, scored from their known targets, are safer (Differential, Regulators; the command activity)."
            ));
        }
        if let Some(settling) = ranking
            .settling
            .as_ref()
            .filter(|settling| !settling.is_settled)
        {
            context.notice(format!(
                "The best edges have not settled: the last round of sampling kept {} of the top {}. Many score alike, so go by how often each recurs.",
                settling.held, settling.top
            ));
        }
        let label = self.settings.method.label();
        if ranking.edges.is_empty() {
            let remedy = if ranking.pruning.is_some() {
                ", a list of regulators or a higher significance"
            } else {
                ""
            };
            context.notice(format!(
                "{label} kept no edge. More samples{remedy} may give some."
            ));
        } else if ranking.edges.len() == self.settings.most_edges
            && ranking.pairs > ranking.edges.len() as u64
        {
            context.notice(format!(
                "Kept the best {}. Raise the most edges kept to see more.",
                counted(ranking.edges.len(), "edge")
            ));
        }
        if ranking
            .pruning
            .as_ref()
            .is_some_and(|pruning| pruning.truncated)
        {
            context.notice("So many pairs are significant that ARACNe examined only the strongest. Raise the most edges kept to go further down.");
        }
    }
}

/// A method's name, with the settings that it uses and its source.
fn phrase(settings: &InferenceSettings) -> String {
    use InferenceMethod::*;
    let InferenceSettings {
        method,
        bins,
        significance,
        tolerance,
        bootstraps,
        subsamples,
        steps,
        trees,
        ..
    } = *settings;
    let estimator = match settings.estimation().estimator {
        Estimator::Adaptive => "adaptive partitioning, as in Lachmann et al. 2016".to_owned(),
        Estimator::Splines => format!("B-splines over {bins} bins, as in Daub et al. 2004"),
        Estimator::Bins => format!("{bins} equal bins"),
    };
    let details = match method {
        Pearson | Spearman => "absolute value".to_owned(),
        Effects => "Bayesian regression on a sum of single effects, weighted by the context of its mutual information as in Faith et al. 2007".to_owned(),
        Information | Clr => estimator,
        Aracne => {
            let correction = if settings.uncorrected {
                "for each pair"
            } else {
                "after Bonferroni correction"
            };
            let resampled = match bootstraps {
                0 => String::new(),
                _ => format!("; {}", counted(bootstraps, "bootstrap")),
            };
            format!(
                "{estimator}; significance {significance} {correction}; tolerance {tolerance}{resampled}"
            )
        }
        LeastSquares => "standardised coefficients".to_owned(),
        Lasso => settings.penalty.map_or(
            "penalty by five-fold cross-validation".to_owned(),
            |penalty| format!("penalty {penalty}"),
        ),
        Tigress => format!("{subsamples} subsamples; {}", counted(steps, "step")),
        Genie3 => counted(trees, "tree"),
        Bayesian if bootstraps == 0 => "50 bootstraps".to_owned(),
        Bayesian => counted(bootstraps, "bootstrap"),
        Community => {
            let members = settings
                .members
                .iter()
                .filter(|&&member| member != Community);
            let mut members = members.map(|&method| {
                phrase(&InferenceSettings {
                    method,
                    ..settings.clone()
                })
            });
            format!("mean rank over {}", members.join(", "))
        }
    };
    let source = match method {
        Pearson | Spearman | Information | LeastSquares => "",
        Effects => "; after Wang et al. 2020",
        Aracne => "; Margolin et al. 2006",
        Clr => "; Faith et al. 2007",
        Lasso => "; Friedman, Hastie and Tibshirani 2010",
        Tigress => "; Haury et al. 2012",
        Genie3 => "; Huynh-Thu et al. 2010",
        Bayesian => "; Friedman, Nachman and Pe'er 1999",
        Community => "; Marbach et al. 2012",
    };
    format!("{} ({details}{source})", method.label())
}

impl Infer {
    /// The first sentence is the same for every method, so a comparison of them has it once.
    fn describe(&self, ranking: &Ranking, regulators: usize, context: &Context<'_>) {
        let list = match (&self.expression.simulator, &self.regulators) {
            (None, Some(list)) => Some(&*list.name),
            _ => self.human_factors.then_some(
                "the Gene Ontology's human transcription factors (GO:0003700; org.Hs.eg.db 3.16)",
            ),
        };
        let candidates = match &self.expression.simulator {
            Some(simulator) if simulator.lists_regulators => "the true ones".to_owned(),
            _ => list_phrase(list, regulators),
        };
        context.describe(format!(
            "The candidate regulators were {candidates}, and inference used the seed {}.",
            self.settings.seed
        ));
        let threshold = ranking.pruning.as_ref().map(|pruning| {
            format!(
                ", each with at least {} bits",
                significant(pruning.threshold.into(), 3)
            )
        });
        context.describe(format!(
            "{} gave a ranking of {}{}.",
            phrase(&self.settings),
            counted(ranking.edges.len(), "edge"),
            threshold
                .filter(|_| self.settings.bootstraps == 0)
                .unwrap_or_default()
        ));
        if let Some(settling) = &ranking.settling {
            context.describe(format!("The genes of the best edges were sampled with {} chains each, and the last round kept {} of the top {} edges.", settling.chains, settling.held, settling.top));
        }
    }
}

impl Method for Infer {
    fn tables(&self, inferred: &Arc<Inferred>) -> Vec<Table> {
        inferred.tables()
    }

    fn output_files(&self, inferred: &Arc<Inferred>) -> Vec<OutputFile> {
        inferred.output_files(usize::MAX).into()
    }
}
