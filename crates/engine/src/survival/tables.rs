use super::{Comparison, SurvivalResult};
use crate::{Table, row};

impl Comparison {
    fn statistics(&self) -> Vec<(&'static str, f64)> {
        let counts = &self.whole.log_rank.groups;
        let patients: usize = counts.iter().map(|group| group.patients).sum();
        let test = self.whole.log_rank.test;
        let mut statistics = vec![
            ("patients", patients as f64),
            (
                "events",
                counts.iter().map(|group| group.events as f64).sum(),
            ),
            ("left_out", (self.members.len() - patients) as f64),
            ("logrank_chi2", test.map_or(f64::NAN, |test| test.statistic)),
            (
                "logrank_df",
                test.map_or(f64::NAN, |test| test.degrees as f64),
            ),
            ("logrank_p", self.p()),
        ];
        if let Some(fit) = &self.cox {
            if let ([_, _], [term, ..]) = (&self.groups[..], &fit.coefficients[..]) {
                let [low, high] = term.interval();
                statistics.extend([
                    ("hazard_ratio", term.hazard_ratio()),
                    ("hazard_ratio_low", low),
                    ("hazard_ratio_high", high),
                    ("wald_p", term.wald_p()),
                ]);
            }
            statistics.extend([
                ("cox_log_likelihood", fit.log_likelihood),
                ("likelihood_ratio_p", fit.likelihood_ratio.p),
            ]);
        }
        if let Some(((genes, random), p)) = self.random.as_ref().zip(self.empirical_p()) {
            statistics.extend([
                ("genes", *genes as f64),
                ("random_significant", random.share_below(0.05)),
                ("empirical_p", p),
            ]);
        }
        if let Some(fit) = &self.cox {
            statistics.extend([
                ("cox_patients", fit.patients as f64),
                ("cox_events", fit.events as f64),
                ("cox_proportional_p", fit.proportional_p),
            ]);
        }
        statistics
    }

    fn tables(&self, prefix: &str, patients: &[String]) -> Vec<Table> {
        let name = |name: &str| format!("{prefix}{name}");
        let or_missing = |value: Option<f64>| value.unwrap_or(f64::NAN);
        let (mut groups, mut steps) = (Vec::new(), Vec::new());
        for panel in [&self.whole].into_iter().chain(&self.strata) {
            let stratum = if panel.name.is_empty() {
                "all"
            } else {
                &panel.name
            };
            let p = or_missing(panel.log_rank.test.map(|test| test.p));
            for ((group, curve), count) in self
                .groups
                .iter()
                .zip(&panel.curves)
                .zip(&panel.log_rank.groups)
            {
                let [low, high] = curve.median_interval().map(or_missing);
                groups.push(row![
                    stratum,
                    group,
                    count.patients,
                    count.events,
                    count.expected,
                    or_missing(curve.median()),
                    low,
                    high,
                    p
                ]);
                steps.extend(curve.steps.iter().map(|step| {
                    let [low, high] = step.band.unwrap_or([f64::NAN; 2]);
                    row![
                        stratum,
                        group,
                        step.time,
                        step.at_risk,
                        step.events,
                        step.censored,
                        step.survival,
                        low,
                        high
                    ]
                }));
            }
        }
        let terms = self
            .cox
            .iter()
            .flat_map(|fit| fit.coefficients.iter().map(move |term| (fit, term)))
            .map(|(fit, term)| {
                let [low, high] = term.interval();
                row![
                    &term.name,
                    term.beta,
                    term.standard_error,
                    term.hazard_ratio(),
                    low,
                    high,
                    term.wald_p(),
                    fit.patients,
                    fit.events,
                    term.proportional_p
                ]
            });
        let members =
            patients
                .iter()
                .zip(&self.members)
                .enumerate()
                .map(|(at, (patient, group))| {
                    row![
                        patient,
                        group.map_or("NA", |group| &self.groups[group as usize]),
                        self.scores.get(at).copied().unwrap_or(f32::NAN)
                    ]
                });
        let mut tables = vec![
            Table::of_rows(
                &name("groups"),
                [
                    "stratum",
                    "group",
                    "patients",
                    "events",
                    "expected",
                    "median",
                    "median_low",
                    "median_high",
                    "logrank_p",
                ],
                groups,
            ),
            Table::of_rows(
                &name("curves"),
                [
                    "stratum", "group", "time", "at_risk", "events", "censored", "survival", "low",
                    "high",
                ],
                steps,
            ),
            Table::of_rows(
                &name("cox"),
                [
                    "term",
                    "beta",
                    "se",
                    "hazard_ratio",
                    "low",
                    "high",
                    "wald_p",
                    "patients",
                    "events",
                    "proportional_p",
                ],
                terms,
            ),
            Table::of_rows(&name("patients"), ["patient", "group", "score"], members),
        ];
        tables.extend(self.random.iter().map(|(_, random)| {
            Table::of_rows(
                &name("random-sets"),
                ["logrank_p"],
                random.p_values.iter().map(|&p| row![p]),
            )
        }));
        tables
    }
}

impl SurvivalResult {
    pub(super) fn tables(&self) -> Vec<Table> {
        let plain = self
            .plain
            .statistics()
            .into_iter()
            .map(|(name, value)| row![name, value]);
        let adjusted = self.adjusted.iter().flat_map(Comparison::statistics);
        let adjusted = adjusted.map(|(name, value)| row![format!("adjusted_{name}"), value]);
        let mut tables = vec![Table::of_rows(
            "statistics",
            ["statistic", "value"],
            plain.chain(adjusted),
        )];
        tables.extend(self.plain.tables("", &self.patients));
        tables.extend(
            self.adjusted
                .iter()
                .flat_map(|adjusted| adjusted.tables("adjusted-", &self.patients)),
        );
        tables
    }
}
