//! The methods sentences that need a whole outcome.

use heatweave_science::{
    survival::{Cohort, SignatureSettings},
    text::{count, counted},
};
use heatweave_settings::Choice;
use itertools::Itertools;

use super::{Comparison, Survival, enrolment::Enrolled, exclusions::Exclusion};
use crate::Context;

/// "a, b and c".
fn in_words(items: impl Iterator<Item = String>) -> String {
    let items = items.collect_vec();
    match items.split_last() {
        Some((last, others @ [_, ..])) => format!("{} and {last}", others.join(", ")),
        _ => items.concat(),
    }
}

pub(super) fn describe_cohort(cohort: &Cohort, excluded: &[&[Exclusion]], context: &Context) {
    let analysed = format!(
        "The analysis included {}, with {}",
        counted(cohort.patients(), "patient"),
        counted(cohort.events(), "event")
    );
    let excluded = excluded
        .iter()
        .copied()
        .flatten()
        .filter(|exclusion| exclusion.patients > 0);
    let reasons =
        excluded.map(|Exclusion { reason, patients }| format!("{} for {reason}", count(*patients)));
    context.describe(match in_words(reasons).as_str() {
        "" => format!("{analysed}; none was left out."),
        reasons => format!("{analysed}; it left out {reasons}."),
    });
}

/// Completes "scored by".
pub(super) fn score_phrase(settings: &SignatureSettings) -> String {
    let scaled = if settings.scale_genes {
        "and scaled"
    } else {
        "but not scaled"
    };
    format!("the first principal component of its measured genes, centred {scaled}")
}

/// `drawn` is what one draw is, such as a "random single gene".
pub(super) fn describe_random(settings: &SignatureSettings, drawn: &str, context: &Context) {
    if settings.random_sets > 0 {
        context.describe(format!(
            "An empirical p-value came from comparing the log-rank test with those of {} (seed {}; Venet, Dumont and Detours 2011).",
            counted(settings.random_sets, drawn),
            settings.seed
        ));
    }
}

impl Survival {
    pub(super) fn describe(
        &self,
        enrolled: &Enrolled,
        comparison: &Comparison,
        excluded: &[Exclusion],
        context: &Context,
    ) {
        let Comparison {
            subject,
            groups,
            members,
            whole,
            ..
        } = comparison;
        let cohort = enrolled.cohort.only(|row| members[row].is_some());
        describe_cohort(&cohort, &[&enrolled.excluded, excluded], context);
        let by = match (&comparison.random, &self.gene) {
            (None, _) => subject.clone(),
            (_, Some(_)) => format!("the median expression of {subject}"),
            (Some((genes, _)), None) => {
                context.describe(format!(
                    "The signature {subject} ({}) was scored by {}.",
                    counted(*genes, "gene"),
                    score_phrase(&self.random)
                ));
                "the median score".to_owned()
            }
        };
        if !subject.is_empty() {
            let sizes = groups.iter().zip(&whole.log_rank.groups);
            let sizes = sizes.map(|(name, size)| format!("{name} (n = {})", count(size.patients)));
            context.describe(format!(
                "Patients were grouped by {by} into {}.",
                in_words(sizes)
            ));
        }
        let tested = whole
            .log_rank
            .test
            .map(|_| ", and compared by the log-rank test (Mantel 1966)");
        context.describe(format!(
            "Survival was estimated by the Kaplan–Meier method (Kaplan and Meier 1958), with 95% confidence bands on the {} scale{}.",
            self.band.id(),
            tested.unwrap_or_default()
        ));
        if comparison.random.is_some() {
            let drawn = if self.gene.is_some() {
                "random single gene"
            } else {
                "size-matched random set"
            };
            describe_random(&self.random, drawn, context);
        }
        if let Some(fit) = &comparison.cox {
            let lacking = match cohort.patients() - fit.patients {
                0 => String::new(),
                lacking => format!(
                    " It was fitted to {} with {}, leaving out {} for lacking a covariate.",
                    counted(fit.patients, "patient"),
                    counted(fit.events, "event"),
                    count(lacking)
                ),
            };
            context.describe(format!(
                "Hazard ratios came from a Cox proportional hazards model (Cox 1972; ties as in Efron 1977) with {} ({}).{lacking}",
                counted(fit.coefficients.len(), "term"),
                fit.coefficients.iter().map(|term| &term.name).join("; ")
            ));
            if !fit.proportional_p.is_nan() {
                context.describe("Proportional hazards were checked by the score test of Grambsch and Therneau (1994).");
            }
        }
    }
}
