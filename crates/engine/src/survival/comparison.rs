use std::sync::Arc;

use heatweave_formats::{Side, quoted};
use heatweave_science::{
    require,
    summary::Line,
    survival::{
        Band, Cohort, LogRank, RandomSets, SignatureSettings, cox, kaplan_meier, log_rank,
        split_at_median,
    },
    text::counted,
};
use heatweave_settings::{Options, one_of};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{
    Adjustment, Columns, Comparison, Contrasts, Genes, Panel, Patients, SurvivalResult,
    classes::Classes,
    enrolment::{Enrolled, Enrolment},
    exclusions::Exclusion,
    signatures::{Expression, Tested, Tests, row_of},
};
use crate::{Context, Error, Method, Result, Stage, Table, cluster::Clustering};

/// What groups that are clusters come from.
pub const CLUSTERS: &str = "sample clusters";
/// With more strata than this, their curves are pooled.
const MOST_PANELS: usize = 6;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, clap::Args)]
pub struct Survival {
    #[command(flatten)]
    pub patients: Patients,
    #[command(flatten)]
    pub columns: Columns,
    /// Compare the classes of this column; a measurement is split at its median
    #[arg(long, value_name = "COLUMN", conflicts_with_all = ["gene", "signature"])]
    pub group: Option<String>,
    /// Compare the patients above and below this gene's median
    #[arg(long, conflicts_with = "signature")]
    pub gene: Option<String>,
    /// Compare the halves by the score of this list of genes, and test it against random sets
    #[arg(long, value_name = "FILE")]
    pub signature: Option<Genes>,
    /// A tree of the samples, and the number of clusters to compare.
    #[arg(skip)]
    pub clusters: Option<(Clustering, usize)>,
    /// A further term of the Cox model; may be repeated
    #[arg(long = "covariate", value_name = "COLUMN")]
    pub covariates: Vec<String>,
    #[command(flatten)]
    pub contrasts: Contrasts,
    /// The scale of the curves' 95% bands
    #[arg(long, value_parser = one_of::<Band>(), default_value_t)]
    pub band: Band,
    #[command(flatten)]
    pub adjustment: Adjustment,
    #[command(flatten)]
    pub random: Options<SignatureSettings>,
}

/// What a way of grouping gives.
struct Split {
    classes: Classes,
    scores: Vec<f32>,
    random: Option<(usize, RandomSets)>,
    /// The enrolled patients who are in no class.
    excluded: Vec<Exclusion>,
}

impl Split {
    /// A component's sign is arbitrary, so an adjusted score is turned to rise with the plain one.
    fn orient(&mut self, plain: &[f32]) {
        let pairs = self.scores.iter().copied().zip(plain.iter().copied());
        if Line::through(pairs).correlation < 0.0 {
            self.scores.iter_mut().for_each(|score| *score = -*score);
            self.classes
                .members
                .iter_mut()
                .flatten()
                .for_each(|half| *half ^= 1);
        }
    }
}

impl Survival {
    fn enrolment(&self) -> Enrolment {
        Enrolment {
            patients: self.patients.clone(),
            columns: self.columns.clone(),
            group: self.group.clone(),
        }
    }

    fn expression(&self, adjustment: &Adjustment) -> Expression {
        Expression {
            enrolment: self.enrolment(),
            adjustment: adjustment.clone(),
        }
    }

    async fn split(
        &self,
        enrolled: &Enrolled,
        adjustment: &Adjustment,
        context: &Context<'_>,
    ) -> Result<Split> {
        let Enrolled { roster, cohort, .. } = enrolled;
        let classes = |subject: &str, levels, members| Classes {
            subject: subject.to_owned(),
            levels,
            members,
        };
        let plain = |classes, excluded| Split {
            classes,
            excluded,
            scores: Vec::new(),
            random: None,
        };
        if let Some(column) = &self.group {
            let (classes, lacking) = enrolled.classes(column, context)?;
            return Ok(plain(classes, vec![lacking]));
        }
        if let Some((clustering, clusters)) = &self.clusters {
            let grouping = context.get(clustering).await?;
            let labels = grouping.labels(*clusters);
            clustering.items.warn_of_batches(&labels, context).await?;
            context.describe(
                grouping.cut_sentence(Side::Samples, labels.iter().flatten().unique().count()),
            );
            let (samples, mut excluded) = self.enrolment().samples(context).await?;
            let members = samples.iter().map(|&sample| labels[sample?]).collect_vec();
            let unclustered = cohort.only(|row| samples[row].is_some() && members[row].is_none());
            excluded.push(roster.exclude("being in no cluster", unclustered.positions(), context));
            let names = (0..=labels.iter().flatten().copied().max().unwrap_or(0))
                .map(|label| format!("cluster {}", label + 1));
            return Ok(plain(classes(CLUSTERS, names.collect(), members), excluded));
        }
        let (subject, rows) = match (&self.gene, &self.signature) {
            (Some(gene), _) => (&**gene, vec![row_of(gene, &self.patients, context).await?]),
            (_, Some(genes)) => (genes.name(), genes.rows(&self.patients, context).await?),
            _ => {
                let everyone = vec![Some(0); roster.ids.len()];
                return Ok(plain(
                    classes("", vec!["all patients".to_owned()], everyone),
                    Vec::new(),
                ));
            }
        };
        let tests = Tests {
            expression: self.expression(adjustment),
            sets: vec![rows.clone()],
            settings: self.random.0.clone(),
        };
        let Tested { tests, excluded } = &*context.get(&tests).await?;
        let mut excluded = excluded.clone();
        let flat = || {
            Error::invalid(format!(
                "{subject} does not vary among these patients, so it cannot split them."
            ))
        };
        let test = tests.signatures[0].as_ref().ok_or_else(flat)?;
        let (mut scores, mut members) = (test.scores.clone(), test.groups.clone());
        if self.gene.is_some() {
            // A patient who lacks the one gene has no place in either half.
            scores = context
                .get(&self.expression(adjustment))
                .await?
                .matrix
                .row(rows[0])
                .to_vec();
            members = split_at_median(cohort, &scores);
            let is_lacking = |row: usize| scores[row].is_nan() && !tests.unmeasured.contains(&row);
            let lacking = cohort.only(is_lacking).positions();
            excluded.push(roster.exclude(&format!("lacking {subject}"), lacking, context));
        }
        Ok(Split {
            classes: classes(subject, vec!["low".to_owned(), "high".to_owned()], members),
            scores,
            excluded,
            random: Some((test.genes.len(), tests.random[&test.genes.len()].clone())),
        })
    }

    /// With everyone who is left out after enrolment.
    async fn compare(
        &self,
        enrolled: &Enrolled,
        split: Split,
        context: &Context<'_>,
    ) -> Result<(Comparison, Vec<Exclusion>)> {
        let Enrolled {
            roster,
            cohort,
            strata,
            ..
        } = enrolled;
        let Contrasts {
            left_out,
            references,
        } = &self.contrasts;
        let Split {
            classes: all,
            scores,
            random,
            mut excluded,
        } = split;
        let mut classes = all.clone().without(left_out)?;
        let dropped =
            cohort.only(|row| all.members[row].is_some() && classes.members[row].is_none());
        roster.notice("Left out with their group", dropped.positions(), context);
        let gone = all
            .names()
            .into_iter()
            .filter(|name| !classes.names().contains(name));
        excluded.push(Exclusion {
            reason: format!(
                "being in the group {}",
                gone.map(|name| quoted(&name)).join(" or ")
            ),
            patients: dropped.patients(),
        });
        let groups = classes.names();
        let cohort = cohort.only(|row| classes.members[row].is_some());
        cohort
            .left_out()
            .into_iter()
            .for_each(|row| classes.members[row] = None);
        require!(
            cohort.patients() > 0,
            "No patient has a time, an event and a group. Check the columns chosen."
        );
        let mut terms = classes.terms(references, true)?;

        let panel = |name: &str, cohort: &Cohort| -> Result<Panel> {
            let curve = |group| {
                kaplan_meier(
                    &cohort.only(|row| classes.members[row] == Some(group as u32)),
                    self.band,
                )
            };
            let mut log_rank = log_rank(cohort, &classes.members)?;
            log_rank.groups.resize(groups.len(), Default::default());
            Ok(Panel {
                name: name.to_owned(),
                curves: (0..groups.len()).map(curve).collect(),
                log_rank,
            })
        };
        let whole = panel("", &cohort)?;
        let mut panels = Vec::new();
        for strata in strata
            .iter()
            .filter(|strata| strata.levels.len() <= MOST_PANELS)
        {
            for (stratum, name) in (0..).zip(strata.names()) {
                panels.push(panel(
                    &name,
                    &cohort.only(|row| strata.members[row] == Some(stratum)),
                )?);
            }
        }
        if !classes.subject.is_empty() {
            notice_doubts(&groups, &whole.log_rank, context);
        }

        let mut factors = Vec::new();
        for column in &self.covariates {
            let (own, factor) = enrolled.covariate(column, &cohort, references, context)?;
            terms.extend(own);
            factors.extend(factor);
        }
        enrolled.check_references(references, &classes, &factors, &self.covariates)?;
        let levels = [all]
            .into_iter()
            .chain(factors)
            .map(|classes| (classes.subject, classes.levels))
            .collect();
        let mut fit = None;
        if !terms.is_empty() && cohort.events() > 0 {
            let fit = fit.insert(cox(&cohort, &terms, &context.pool).await?);
            fit.coefficients
                .iter()
                .filter_map(|term| term.warning())
                .take(3)
                .for_each(|warning| context.notice(warning));
            let drifting = fit
                .coefficients
                .iter()
                .filter(|term| term.proportional_p * (fit.coefficients.len() as f64) < 0.05);
            for term in drifting.take(3) {
                context.notice(format!(
                    "The hazard ratio of {} changes over time (p = {}), so the one given is an average. Read the curves, or make a covariate like this a stratum.",
                    term.name, heatweave_science::text::significant(term.proportional_p, 2)
                ));
            }
        }
        let comparison = Comparison {
            subject: classes.subject,
            groups,
            levels,
            members: classes.members,
            scores,
            whole,
            strata: panels,
            cox: fit,
            random,
        };
        Ok((comparison, excluded))
    }
}

fn notice_doubts(names: &[String], log_rank: &LogRank, context: &Context) {
    let groups = || {
        names
            .iter()
            .map(String::as_str)
            .zip(&log_rank.groups)
            .filter(|(_, count)| count.patients > 0)
    };
    let quiet = groups().filter(|(_, count)| count.events == 0);
    context.notice_about(
        "With no events, and so no median or hazard ratio",
        "group",
        quiet.map(|group| group.0),
    );
    if log_rank.test.is_none() {
        return context.notice(
            "There is no log-rank test: no event happens while two groups are at risk together.",
        );
    }
    let tiny = groups().filter(|(_, count)| count.patients < 10 || count.expected < 5.0);
    let what = "Too tiny for the log-rank p-value to be more than rough, with under 10 patients or 5 expected events";
    context.notice_about(what, "group", tiny.map(|group| group.0));
}

impl Stage for Survival {
    type Outcome = SurvivalResult;

    async fn run(&self, context: &Context<'_>) -> Result<SurvivalResult> {
        let enrolled = context.get(&self.enrolment()).await?;
        let plain = self
            .split(&enrolled, &Adjustment::default(), context)
            .await?;
        let (plain, excluded) = self.compare(&enrolled, plain, context).await?;
        self.describe(&enrolled, &plain, &excluded, context);
        let mut result = SurvivalResult {
            plain,
            time: enrolled.time.clone(),
            patients: (0..enrolled.roster.ids.len())
                .map(|row| enrolled.roster.id(row))
                .collect(),
            adjusted: None,
            removed: String::new(),
            correlations: Vec::new(),
        };
        if let Some(name) = self.adjustment.name() {
            require!(
                result.plain.random.is_some(),
                "An adjustment applies to a gene or a signature. Choose one, or leave it out."
            );
            let mut split = self.split(&enrolled, &self.adjustment, context).await?;
            split.orient(&result.plain.scores);
            let (adjusted, _) = self.compare(&enrolled, split, context).await?;
            context.describe(format!(
                "The analysis was then repeated on these residuals, in {}.",
                counted(adjusted.members.iter().flatten().count(), "patient")
            ));
            result.adjusted = Some(adjusted);
            result.correlations = context
                .get(&self.expression(&self.adjustment))
                .await?
                .correlations
                .clone();
            result.removed = name;
        }
        Ok(result)
    }
}

impl Method for Survival {
    fn tables(&self, result: &Arc<SurvivalResult>) -> Vec<Table> {
        result.tables()
    }
}
