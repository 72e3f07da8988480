use std::sync::Arc;

use heatweave_science::{
    Choice, require,
    survival::{
        Band, Cohort, CoxFit, Curve, Group, LogRank, RandomSets, SignatureSettings, cox,
        kaplan_meier, log_rank, split_at_median,
    },
};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{
    Adjustment, Columns, Genes, Patients, Roster,
    columns::Classes,
    signatures::{self, Expression, Tests, row_of},
};
use crate::{Context, Error, Method, Result, Stage, Table, cluster::Clustering};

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
    /// The scale of the curves' 95% bands
    #[arg(long, value_enum, default_value_t)]
    pub band: Band,
    #[command(flatten)]
    pub adjustment: Adjustment,
    #[command(flatten)]
    pub random: SignatureSettings,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Survived {
    /// The heading of the time axis.
    pub time: String,
    pub patients: Vec<String>,
    pub plain: Comparison,
    pub adjusted: Option<Comparison>,
    /// What was removed for `adjusted`, and each gene's correlation with it.
    pub removed: String,
    pub correlations: Vec<f32>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Comparison {
    /// What the groups come from.
    pub subject: String,
    pub groups: Vec<String>,
    pub members: Vec<Group>,
    /// Each patient's value of the gene or signature; none for other groupings.
    pub scores: Vec<f32>,
    /// The strata pooled in its curves, and kept apart in its test.
    pub whole: Panel,
    pub strata: Vec<Panel>,
    pub cox: Option<CoxFit>,
    /// The genes scored, and random sets of as many.
    pub random: Option<(usize, RandomSets)>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Panel {
    pub name: String,
    /// One for each group.
    pub curves: Vec<Curve>,
    pub log_rank: LogRank,
}

impl Comparison {
    pub fn p(&self) -> f64 {
        self.whole.log_rank.test.map_or(f64::NAN, |test| test.p)
    }

    pub fn empirical_p(&self) -> Option<f64> {
        let (_, random) = self
            .random
            .as_ref()
            .filter(|(_, random)| !random.p_values.is_empty())?;
        Some(random.empirical_p(self.p().min(1.0)))
    }
}

/// What a way of grouping gives.
struct Split {
    subject: String,
    classes: Classes,
    scores: Vec<f32>,
    random: Option<(usize, RandomSets)>,
}

impl Survival {
    fn expression(&self, adjustment: &Adjustment) -> Expression {
        Expression {
            patients: self.patients.clone(),
            adjustment: adjustment.clone(),
        }
    }

    async fn split(
        &self,
        roster: &Roster,
        cohort: &Cohort,
        adjustment: &Adjustment,
        context: &Context<'_>,
    ) -> Result<Split> {
        let plain = |subject: &str, classes| Split {
            subject: subject.to_owned(),
            classes,
            scores: Vec::new(),
            random: None,
        };
        if let Some(column) = &self.group {
            return Ok(plain(
                &roster.column(column)?.name,
                roster.classes(column, cohort, context)?,
            ));
        }
        if let Some((clustering, clusters)) = &self.clusters {
            let labels = context.get(clustering).await?.labels(*clusters);
            let members = self
                .patients
                .samples(context)
                .await?
                .into_iter()
                .map(|sample| labels[sample?])
                .collect_vec();
            roster.notice(
                "Left out, being in no cluster",
                cohort.only(|row| members[row].is_none()).positions(),
                context,
            );
            let names = (0..=labels.iter().flatten().copied().max().unwrap_or(0))
                .map(|label| format!("cluster {}", label + 1));
            return Ok(plain(
                "sample clusters",
                Classes {
                    names: names.collect(),
                    members,
                },
            ));
        }
        let (subject, rows) = match (&self.gene, &self.signature) {
            (Some(gene), _) => (&**gene, vec![row_of(gene, &self.patients, context).await?]),
            (_, Some(genes)) => (genes.name(), genes.rows(&self.patients, context).await?),
            _ => {
                let (names, members) = (
                    vec!["all patients".to_owned()],
                    vec![Some(0); roster.names.len()],
                );
                return Ok(plain("", Classes { names, members }));
            }
        };
        let tests = Tests {
            expression: self.expression(adjustment),
            columns: self.columns.clone(),
            sets: vec![rows.clone()],
            settings: self.random.clone(),
        };
        let tests = context.get(&tests).await?;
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
            roster.notice(
                &format!("Left out, lacking {subject}"),
                cohort.only(|row| scores[row].is_nan()).positions(),
                context,
            );
        }
        Ok(Split {
            subject: subject.to_owned(),
            classes: Classes {
                names: vec!["low".to_owned(), "high".to_owned()],
                members,
            },
            scores,
            random: Some((test.genes.len(), tests.random[&test.genes.len()].clone())),
        })
    }

    async fn compare(&self, adjustment: &Adjustment, context: &Context<'_>) -> Result<Comparison> {
        let roster = context.get(&self.patients).await?;
        let (cohort, strata) = self.columns.cohort(&roster, context)?;
        let Split {
            subject,
            mut classes,
            scores,
            random,
        } = self.split(&roster, &cohort, adjustment, context).await?;
        let cohort = cohort.only(|row| classes.members[row].is_some());
        cohort
            .left_out()
            .into_iter()
            .for_each(|row| classes.members[row] = None);
        require!(
            cohort.patients() > 0,
            "No patient has a time, an event and a group. Check the columns chosen."
        );
        let mut terms = classes.terms(&subject)?;

        let panel = |name: &str, cohort: &Cohort| -> Result<Panel> {
            let curve = |group| {
                kaplan_meier(
                    &cohort.only(|row| classes.members[row] == Some(group as u32)),
                    self.band,
                )
            };
            let mut log_rank = log_rank(cohort, &classes.members)?;
            log_rank
                .groups
                .resize(classes.names.len(), Default::default());
            Ok(Panel {
                name: name.to_owned(),
                curves: (0..classes.names.len()).map(curve).collect(),
                log_rank,
            })
        };
        let whole = panel("", &cohort)?;
        let mut panels = Vec::new();
        for strata in strata
            .iter()
            .filter(|strata| strata.names.len() <= MOST_PANELS)
        {
            for (stratum, name) in (0..).zip(&strata.names) {
                panels.push(panel(
                    name,
                    &cohort.only(|row| strata.members[row] == Some(stratum)),
                )?);
            }
        }
        if !subject.is_empty() {
            notice_doubts(&classes.names, &whole.log_rank, context);
        }

        for column in &self.covariates {
            terms.extend(roster.covariates(column, &cohort, context)?);
        }
        let mut fit = None;
        if !terms.is_empty() && cohort.events() > 0 {
            let fit = fit.insert(cox(&cohort, &terms, &context.pool).await?);
            fit.coefficients
                .iter()
                .filter_map(|term| term.warning())
                .take(3)
                .for_each(|warning| context.notice(warning));
        }
        Ok(Comparison {
            subject,
            groups: classes.names,
            members: classes.members,
            scores,
            whole,
            strata: panels,
            cox: fit,
            random,
        })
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
    type Outcome = Survived;

    async fn run(&self, context: &Context<'_>) -> Result<Survived> {
        let roster = context.get(&self.patients).await?;
        let mut survived = Survived {
            plain: self.compare(&Adjustment::default(), context).await?,
            time: roster.column(&self.columns.time)?.name.clone(),
            patients: roster.names.clone(),
            adjusted: None,
            removed: String::new(),
            correlations: Vec::new(),
        };
        if let Some(name) = self.adjustment.name() {
            require!(
                survived.plain.random.is_some(),
                "An adjustment applies to a gene or a signature. Choose one, or leave it out."
            );
            survived.adjusted = Some(self.compare(&self.adjustment, context).await?);
            survived.correlations = context
                .get(&self.expression(&self.adjustment))
                .await?
                .correlations
                .clone();
            survived.removed = name;
        }
        Ok(survived)
    }
}

impl Method for Survival {
    fn tables(&self, survived: &Arc<Survived>) -> Vec<Table> {
        survived.tables()
    }

    fn paragraph(&self) -> String {
        let groups = match (&self.group, &self.clusters, &self.gene, &self.signature) {
            (Some(column), ..) => format!(" Patients were grouped by {column}."),
            (_, Some((clustering, clusters)), ..) => format!(
                " {} Patients were grouped by those clusters.",
                clustering.paragraph_when_cut(*clusters)
            ),
            (.., Some(gene), _) => format!(
                " Patients were split by {gene}, as a signature of one gene.{}",
                signatures::sentence(&self.random)
            ),
            (.., Some(genes)) => format!(
                " Patients were split by the signature {}.{}",
                genes.name(),
                signatures::sentence(&self.random)
            ),
            _ => String::new(),
        };
        let covariates = self
            .covariates
            .iter()
            .map(|column| format!(" and {column}"))
            .join("");
        format!(
            "{}{groups} Curves are Kaplan–Meier estimates with 95% bands on the {} scale, compared by the \
             log-rank test. Hazard ratios come from a Cox model of the groups{covariates}, with Efron's rule for ties.{}",
            self.columns.sentence(),
            self.band.id(),
            self.adjustment.sentence()
        )
    }
}
