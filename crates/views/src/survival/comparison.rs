//! Groups of patients: their curves, their tests and their Cox model.

use heatweave_engine::{
    Table, row,
    survival::{CLUSTERS, Comparison, Contrasts, Genes, Patients, Survival, qualified},
};
use heatweave_figures::survival::{
    Curves, Forest, correlations, hazard_ratio, p_value, random_sets,
};
use heatweave_science::{
    survival::Band,
    text::{count, counted, significant},
};
use heatweave_settings::Options;
use serde::{Deserialize, Serialize};

use super::SurvivalPage;
use crate::{Computing, Done, Panel, Runner, View, cluster::ClusterPage};

heatweave_settings::choice! {
    pub enum GroupsFrom {
        Column("column", "A column", "Its classes, or the two halves of a measurement."),
        Signature("signature", "A signature", "The halves by the first principal component of a gene set. Most random sets predict outcome too, so see how it compares."),
        Gene("gene", "One gene", "The patients above and below its median."),
        Clusters("clusters", "Sample clusters", "The tree of the samples, as set on the Cluster page."),
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct GroupSettings {
    pub groups_from: GroupsFrom,
    pub group: String,
    pub gene: String,
    pub signature: Option<Genes>,
    pub covariates: Vec<String>,
    /// Each names its column, and applies while that column is in use.
    pub contrasts: Contrasts,
    pub band: Band,
}

impl GroupSettings {
    /// What the groups come from, as [`Contrasts`] name it.
    pub fn subject(&self) -> &str {
        match self.groups_from {
            GroupsFrom::Column => &self.group,
            GroupsFrom::Gene => self.gene.trim(),
            GroupsFrom::Signature => self.signature.as_ref().map_or("", Genes::name),
            GroupsFrom::Clusters => CLUSTERS,
        }
    }

    /// Those that bear on the present groups and covariates.
    fn contrasts(&self) -> Contrasts {
        let is_about = |setting: &str, subject: &str| setting.starts_with(&qualified(subject, ""));
        let mut own = self.contrasts.clone();
        own.left_out
            .retain(|setting| is_about(setting, self.subject()));
        let subjects = || {
            self.covariates
                .iter()
                .map(String::as_str)
                .chain([self.subject()])
        };
        own.references.retain(|setting| {
            !own.left_out.contains(setting) && subjects().any(|subject| is_about(setting, subject))
        });
        own
    }
}

pub struct SurvivalCurves {
    pub result: Done<Survival>,
    tables: Vec<Table>,
}

impl View for SurvivalCurves {
    type Inputs = ((Patients, SurvivalPage), ClusterPage);
    const PANELS: &[&str] = &["survival", "cox", "random-sets", "correlations"];

    fn compute(
        ((patients, page), cluster): &Self::Inputs,
        runner: &impl Runner,
    ) -> Computing<Self> {
        let page = page.resolved(patients, runner)?;
        let (groups, from) = (&page.groups, page.groups.groups_from);
        let named = |wanted| {
            Some(groups.subject().trim().to_owned())
                .filter(|name| from == wanted && !name.is_empty())
        };
        let gene = named(GroupsFrom::Gene);
        let signature = groups
            .signature
            .clone()
            .filter(|_| from == GroupsFrom::Signature);
        let adjustment = page
            .adjustment
            .applied()
            .filter(|_| gene.is_some() || signature.is_some());
        let data = patients
            .expression
            .as_ref()
            .filter(|_| from == GroupsFrom::Clusters);
        let result = runner.run(Survival {
            patients: patients.clone(),
            columns: page.columns.clone(),
            group: named(GroupsFrom::Column),
            gene,
            signature,
            clusters: data.map(|data| cluster.clustering.of_samples(data)),
            covariates: groups.covariates.clone(),
            contrasts: groups.contrasts(),
            band: groups.band,
            adjustment: adjustment.unwrap_or_default(),
            random: Options(page.random.clone()),
        })?;
        Ok(Self {
            tables: result.tables(),
            result,
        })
    }

    fn panels(&self) -> Vec<Panel> {
        let result = &self.result;
        let tables_of = |name: &'static str| {
            let is_own =
                move |table: &&Table| table.name == "statistics" || table.name.ends_with(name);
            self.tables.iter().filter(is_own).cloned()
        };
        let of_genes = || {
            Table::of_rows(
                "correlations",
                ["r"],
                result.correlations.iter().map(|&r| row![r]),
            )
        };
        let others = [
            Forest::of(result).map(|forest| Panel::new("cox", forest, tables_of("cox"))),
            random_sets(result)
                .map(|plot| Panel::new("random-sets", plot, tables_of("random-sets"))),
            correlations(result).map(|plot| Panel::new("correlations", plot, [of_genes()])),
        ];
        let curves = Panel::new(
            "survival",
            Curves(result.outcome.clone()),
            self.tables.clone(),
        );
        [curves]
            .into_iter()
            .chain(others.into_iter().flatten().map(Panel::small))
            .collect()
    }
}

/// Each statistic's name and value, for reading.
pub fn test_results(comparison: &Comparison) -> Vec<(String, String)> {
    let mut facts = Vec::new();
    if let Some(test) = comparison.whole.log_rank.test {
        let kind = if comparison.strata.is_empty() {
            "Log-rank"
        } else {
            "Stratified log-rank"
        };
        facts.push((format!("{kind} p"), p_value(test.p)));
        facts.push((
            format!("χ² on {} d.f.", test.degrees),
            significant(test.statistic, 4),
        ));
    }
    if let Some(((_, random), p)) = comparison.random.as_ref().zip(comparison.empirical_p()) {
        facts.push(("Against random genes, p".to_owned(), p_value(p)));
        facts.push((
            "Random sets with p < 0.05".to_owned(),
            format!("{:.1}%", 100.0 * random.share_below(0.05)),
        ));
    }
    if let Some(fit) = comparison
        .cox
        .as_ref()
        .filter(|_| comparison.groups.len() == 2)
    {
        let name = if fit.coefficients.len() > 1 {
            "Adjusted hazard ratio"
        } else {
            "Hazard ratio"
        };
        let term = &fit.coefficients[0];
        facts.push((format!("{name}, {}", term.name), hazard_ratio(term)));
    }
    let proportional = comparison
        .cox
        .iter()
        .map(|fit| fit.proportional_p)
        .filter(|p| !p.is_nan());
    facts.extend(proportional.map(|p| ("Proportional hazards, p".to_owned(), p_value(p))));
    facts
}

/// Each of the first groups, with its median survival.
pub fn medians(comparison: &Comparison) -> Vec<(String, String)> {
    let whole = &comparison.whole;
    let groups = itertools::izip!(&comparison.groups, &whole.curves, &whole.log_rank.groups);
    let facts = groups.take(12).map(|(name, curve, counts)| {
        let median = curve.median().map(|median| significant(median, 4));
        (
            format!(
                "{name} ({} in {})",
                counted(counts.events, "event"),
                count(counts.patients)
            ),
            median.unwrap_or("not reached".to_owned()),
        )
    });
    facts.collect()
}
