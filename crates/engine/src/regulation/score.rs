//! Scoring rankings, from files or from methods, against a gold standard.

use std::sync::Arc;

use heatweave_formats::{Lookup, NamedEdges, ReadOptions, read_ranking};
use heatweave_science::{
    Ordered,
    inference::{
        InferenceMethod, InferenceSettings,
        scoring::{Gold, Rules, Score, score},
    },
    require,
    text::{count, counted, significant, some_names},
};
use heatweave_settings::{Choice, Options, one_of};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{
    Infer, Inferred,
    gold::{GoldFile, gold_standard, rows_of},
};
use crate::{Context, Method, Result, Source, Stage, Table, row};

/// Stands for a gene that the gold standard does not name.
const UNKNOWN: u32 = u32::MAX;

/// The pairs that the methods were told, by their numbers in the gold standard.
type Given = std::collections::BTreeSet<[u32; 2]>;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Scored {
    pub name: String,
    pub score: Score,
}

impl Scored {
    /// `genes` gives each gene of the ranking its number in the gold standard.
    fn new(
        name: &str,
        edges: impl Iterator<Item = [u32; 2]>,
        genes: &[u32],
        (gold, given): (&NamedEdges, &Given),
        rules: Rules,
    ) -> Result<Self> {
        let gold = Gold {
            given: given.clone(),
            genes: gold.names.len(),
            edges: gold.edges.clone(),
        };
        let edges = edges.map(|ends| ends.map(|gene| genes[gene as usize]));
        Ok(Self {
            name: name.to_owned(),
            score: score(edges, &gold, rules)?,
        })
    }

    async fn of_file(
        file: &Source,
        (gold, given): (&NamedEdges, &Given),
        rules: Rules,
        context: &Context<'_>,
    ) -> Result<Self> {
        let ranking = context
            .read(file, |file| {
                read_ranking(file.bytes, &ReadOptions::default())
            })
            .await?;
        context.pass_on_from(file, &ranking.notices);
        let lookup = Lookup::of_names(&gold.names);
        let number = |name: &String| {
            lookup
                .rows(name)
                .first()
                .map_or(UNKNOWN, |&gene| gene as u32)
        };
        let genes = ranking.names.iter().map(number).collect_vec();
        require!(
            genes.iter().any(|&gene| gene != UNKNOWN),
            "No gene of {} is in the gold standard. The ranking has {}, and the gold standard has {}. Use the same kind of name in both.",
            file.name,
            some_names(&ranking.names),
            some_names(&gold.names)
        );
        let scored = Self::new(
            &file.name,
            ranking.edges.into_iter(),
            &genes,
            (gold, given),
            rules,
        )?;
        let Score {
            counted, listed, ..
        } = scored.score;
        context.describe(format!("A ranking was read from {}.", file.name));
        if counted < listed {
            context.notice(format!(
                "{}: {} of its {} edges were counted. The others are repeats or outside the rules.",
                file.name,
                count(counted),
                count(listed)
            ));
        }
        Ok(scored)
    }

    /// Tells which pairs the rules counted.
    fn report(&self, rules: Rules, gold: &str, context: &Context<'_>) {
        let Score {
            sources,
            targets,
            pairs,
            positives,
            chance,
            ..
        } = self.score;
        let which = match rules {
            Rules::Dream5 => format!(
                "{} with a known target, each against the {} in any known edge",
                counted(sources, "regulator"),
                counted(targets, "gene")
            ),
            Rules::Dream4 => format!(
                "every ordered pair of the gold standard's {}",
                counted(targets, "gene")
            ),
        };
        let source = if rules == Rules::Dream5 {
            " (Marbach et al. 2012)"
        } else {
            ""
        };
        let pairs = usize::try_from(pairs).map_or_else(|_| pairs.to_string(), count);
        let (rules, positives) = (rules.label(), count(positives));
        context.notice(format!(
            "{rules}'s rules count {pairs} pairs: {which}. Of these {positives} are true, so a guess has precision {}.",
            significant(chance, 3)
        ));
        context.describe(format!(
            "Areas under the precision–recall and ROC curves were computed against {gold} by the rules of {rules}{source}, \
             over {pairs} pairs of which {positives} are true."
        ));
    }
}

fn curves(all: &[Scored]) -> Table {
    let names = all.iter().map(|scored| scored.name.clone()).collect_vec();
    let points = all.iter().enumerate().flat_map(|(at, scored)| {
        scored
            .score
            .curve()
            .into_iter()
            .map(move |point| (at, point))
    });
    let points = points.collect_vec();
    Table::new(
        "curves",
        ["ranking", "recall", "precision", "false_positive_rate"],
        points.len(),
        move |at| {
            let (ranking, point) = points[at];
            row![
                &names[ranking],
                point.recall,
                point.precision,
                point.false_positive_rate
            ]
        },
    )
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, clap::Args)]
pub struct ScoreRanking {
    /// Predicted edges, best first: a regulator and a target on each line
    pub ranking: Source,
    /// The known edges: a regulator, a target and perhaps 1 or 0 on each line
    pub gold: Source,
    /// Which pairs count, and how the curves are integrated
    #[arg(long, value_parser = one_of::<Rules>(), default_value_t)]
    pub rules: Rules,
}

impl Stage for ScoreRanking {
    type Outcome = Scored;

    async fn run(&self, context: &Context<'_>) -> Result<Scored> {
        let gold = context.get(&GoldFile(self.gold.clone())).await?;
        let scored =
            Scored::of_file(&self.ranking, (&gold, &Given::new()), self.rules, context).await?;
        scored.report(self.rules, &self.gold.name, context);
        Ok(scored)
    }
}

impl Method for ScoreRanking {
    fn tables(&self, scored: &Arc<Scored>) -> Vec<Table> {
        let score = &scored.score;
        let statistics = [
            row!["aupr", score.aupr],
            row!["auroc", score.auroc],
            row!["chance", score.chance],
            row!["pairs_counted", score.pairs as f64],
            row!["true_pairs", score.positives],
            row!["edges_listed", score.listed],
            row!["edges_counted", score.counted],
            row!["true_edges_found", score.hits.len()],
        ];
        vec![
            Table::of_rows("scores", ["statistic", "value"], statistics),
            curves(std::slice::from_ref(scored)),
        ]
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, clap::Args)]
#[command(mut_arg("more", crate::data::as_option))]
pub struct Compare {
    #[command(flatten)]
    pub infer: Infer,
    /// The known edges: a regulator, a target and perhaps 1 or 0 on each line
    pub gold: Source,
    /// The methods to score, separated by commas [default: that of --method, unless a ranking is given]
    #[arg(long, value_parser = one_of::<InferenceMethod>(), value_delimiter = ',')]
    pub methods: Vec<InferenceMethod>,
    /// A ranking made elsewhere, to score beside them; may be repeated
    #[arg(long = "ranking", value_name = "FILE")]
    pub rankings: Vec<Source>,
    /// Which pairs count, and how the curves are integrated
    #[arg(long, value_parser = one_of::<Rules>(), default_value_t)]
    pub rules: Rules,
}

impl Compare {
    fn inferences(&self) -> Vec<Infer> {
        let by = |&method: &InferenceMethod| Infer {
            settings: Options(InferenceSettings {
                method,
                ..self.infer.settings.0.clone()
            }),
            ..self.infer.clone()
        };
        if self.methods.is_empty() && self.rankings.is_empty() {
            return vec![self.infer.clone()];
        }
        self.methods.iter().unique().map(by).collect()
    }

    /// Each row's number in the gold standard.
    async fn genes(&self, gold: &NamedEdges, context: &Context<'_>) -> Result<Vec<u32>> {
        let table = self.infer.expression.table(context).await?;
        let mut genes = vec![UNKNOWN; table.moments.len()];
        for (gene, rows) in (0..).zip(rows_of(gold, &table, context)?) {
            rows.into_iter().for_each(|row| genes[row as usize] = gene);
        }
        Ok(genes)
    }
}

/// Every gene as a target of the regulator with the most known ones, then of the next, and so on.
fn by_degree(inferred: &Inferred) -> impl Iterator<Item = [u32; 2]> {
    let name = |gene: u32| &inferred.names[gene as usize];
    let known = inferred
        .known
        .iter()
        .flatten()
        .map(|[source, _]| *source)
        .filter(|&source| inferred.regulates(source));
    let regulators = known
        .dedup_with_count()
        .ordered_by(|a, b| b.0.cmp(&a.0).then(name(a.1).cmp(name(b.1))));
    let targets = (0..inferred.names.len() as u32).ordered_by(|&a, &b| name(a).cmp(name(b)));
    regulators
        .into_iter()
        .cartesian_product(targets)
        .map(|((_, source), target)| [source, target])
}

impl Stage for Compare {
    type Outcome = Vec<Scored>;

    async fn run(&self, context: &Context<'_>) -> Result<Vec<Scored>> {
        let gold = gold_standard(&self.infer.expression, &self.gold, context).await?;
        let (inferences, mut all, mut given) = (self.inferences(), Vec::new(), Given::new());
        if !inferences.is_empty() {
            match self.genes(&gold, context).await {
                Ok(genes) => {
                    for (at, infer) in inferences.iter().enumerate() {
                        let inferred = context.get(infer).await?;
                        let known = inferred.known.as_deref().unwrap_or_default();
                        given = known
                            .iter()
                            .map(|ends| ends.map(|gene| genes[gene as usize]))
                            .filter(|ends| !ends.contains(&UNKNOWN))
                            .collect();
                        let edges = inferred.ranking.predictions().map(|edge| edge.ends());
                        all.push(Scored::new(
                            inferred.method.label(),
                            edges,
                            &genes,
                            (&gold, &given),
                            self.rules,
                        )?);
                        if at + 1 == inferences.len() && !known.is_empty() {
                            let edges = by_degree(&inferred).take(infer.settings.most_edges);
                            all.push(Scored::new(
                                "Regulators' degree",
                                edges,
                                &genes,
                                (&gold, &given),
                                self.rules,
                            )?);
                            context.describe("Only pairs that were hidden from the methods were scored, beside a ranking by each regulator's number of known targets.");
                            context.notice("The known edges are not scored. A method should beat ranking each regulator by its number of known targets.");
                        }
                    }
                }
                // Someone's ranking can be scored without the table, which then leaves the methods.
                Err(error @ crate::Error::Science(heatweave_science::Error::Invalid(_)))
                    if !self.rankings.is_empty() =>
                {
                    context.retract();
                    context.notice(format!("No method was run. {error}"));
                }
                Err(error) => return Err(error),
            }
        }
        for file in &self.rankings {
            all.push(Scored::of_file(file, (&gold, &given), self.rules, context).await?);
        }
        all[0].report(
            self.rules,
            self.infer.expression.gold_name(&self.gold),
            context,
        );
        Ok(all)
    }
}

impl Method for Compare {
    fn tables(&self, all: &Arc<Vec<Scored>>) -> Vec<Table> {
        let header = [
            "ranking",
            "aupr",
            "auroc",
            "chance",
            "edges_listed",
            "edges_counted",
            "true_edges_found",
        ];
        let line = |Scored { name, score }: &Scored| {
            row![
                name,
                score.aupr,
                score.auroc,
                score.chance,
                score.listed,
                score.counted,
                score.hits.len()
            ]
        };
        vec![
            Table::of_rows("scores", header, all.iter().map(line)),
            curves(all),
        ]
    }
}
