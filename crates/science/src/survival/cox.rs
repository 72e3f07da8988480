//! Cox regression with Efron's rule for ties, by Newton's method at O(n p²) a step.

use ndarray::{Array1, Array2, ArrayView1, Zip};
use serde::{Deserialize, Serialize};

use super::{Band, ChiSquared, Cohort, Group, Z_95, kaplan_meier};
use crate::{
    Pool, Result,
    linear::{Independent, dot},
    require,
    summary::Moments,
    text::count,
};

const MOST_COVARIATES: usize = 500;
const MOST_STEPS: usize = 60;
const MOST_HALVINGS: i32 = 30;

/// One term of the model: a value for each listed patient, NaN where it is missing.
#[derive(Clone, Debug, PartialEq)]
pub struct Covariate {
    pub name: String,
    pub values: Vec<f64>,
}

impl Covariate {
    /// The term that is 1 in one group and 0 in the others. Give one for each group but the
    /// reference.
    pub fn indicator(name: impl Into<String>, groups: &[Group], group: u32) -> Self {
        let value = |own: &Group| own.map_or(f64::NAN, |own| f64::from(own == group));
        Self {
            name: name.into(),
            values: groups.iter().map(value).collect(),
        }
    }
}

/// Why a coefficient has no estimate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Problem {
    /// It is constant, or follows from earlier terms, so it was left out of the model.
    Collinear,
    /// The likelihood rises without end as it grows.
    Diverges,
}

/// The effect of one unit of a covariate. With a `problem`, the error and all that follows from it
/// are NaN, and `beta` is infinite (diverging) or NaN (collinear).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Coefficient {
    pub name: String,
    pub beta: f64,
    pub standard_error: f64,
    pub problem: Option<Problem>,
    /// The p-value of the test that its hazard ratio holds over time. NaN if any term diverges.
    pub proportional_p: f64,
}

impl Coefficient {
    pub fn hazard_ratio(&self) -> f64 {
        self.beta.exp()
    }

    /// The 95% interval of the hazard ratio.
    pub fn interval(&self) -> [f64; 2] {
        [-Z_95, Z_95].map(|z| (self.beta + z * self.standard_error).exp())
    }

    pub fn wald_p(&self) -> f64 {
        match self.problem {
            None => ChiSquared::new((self.beta / self.standard_error).powi(2), 1).p,
            Some(_) => f64::NAN,
        }
    }

    /// The problem, if there is one, in words for the user.
    pub fn warning(&self) -> Option<String> {
        let name = &self.name;
        self.problem.map(|problem| match problem {
            Problem::Collinear => format!(
                "{name} is left out of the Cox model: it does not vary among the patients \
                 compared, or it follows from the terms before it."
            ),
            Problem::Diverges => format!(
                "The Cox fit diverges for {name}: its hazard ratio runs to {}. Usually a group has \
                 no events, or all its events come before any of another's. Merge small groups, \
                 or rely on the log-rank or likelihood-ratio test.",
                if self.beta > 0.0 { "infinity" } else { "zero" }
            ),
        })
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CoxFit {
    /// One for each covariate, in order.
    pub coefficients: Vec<Coefficient>,
    /// The patients who have every covariate, and their events.
    pub patients: usize,
    pub events: usize,
    pub log_likelihood: f64,
    /// The whole model against none.
    pub likelihood_ratio: ChiSquared,
    /// The p-value of the test that all hazard ratios hold over time.
    pub proportional_p: f64,
}

/// Fits the model to the patients who have every covariate, with a baseline for each stratum.
pub async fn cox(cohort: &Cohort, covariates: &[Covariate], pool: &Pool) -> Result<CoxFit> {
    require!(
        (1..=MOST_COVARIATES).contains(&covariates.len()),
        "A Cox model takes 1 to {MOST_COVARIATES} terms, and this one has {}. Each class of a \
         column but the first is a term.",
        count(covariates.len())
    );
    let cohort = cohort.only(|at| covariates.iter().all(|term| term.values[at].is_finite()));
    let events = cohort.events();
    require!(
        events > 0,
        "None of the {} patients who have every covariate had an event, so there is no hazard to \
         estimate. Check the event column, or drop a covariate with many missing values.",
        count(cohort.patients())
    );
    let positions = cohort.positions();
    let moments = |term: &Covariate| Moments::of(positions.iter().map(|&at| term.values[at]));
    let moments: Vec<Moments> = covariates.iter().map(moments).collect();
    // Standard scores keep the exponentials in range and let one tolerance serve every unit.
    let mut design = Array2::zeros((cohort.listed(), covariates.len()));
    for &at in &positions {
        for (term, covariate) in covariates.iter().enumerate() {
            design[[at, term]] = moments[term].z_score(covariate.values[at]);
        }
    }

    let mut beta = vec![0.0; covariates.len()];
    let mut here = Likelihood::at(&cohort, &design, &beta);
    let null = here.value;
    let mut information = Independent::of(&here.information, 1e-10 * events as f64);
    let (estimable, rank) = (information.kept.clone(), information.kept.len());
    for term in (0..beta.len()).filter(|&term| !estimable.contains(&term)) {
        design.column_mut(term).fill(0.0);
    }
    let mut step = information.solve(&here.gradient);
    for round in 0..MOST_STEPS {
        pool.checkpoint(round as f64 / MOST_STEPS as f64).await?;
        let better = (0..MOST_HALVINGS).find_map(|halvings| {
            let stride = 0.5_f64.powi(halvings);
            let trial: Vec<f64> = beta
                .iter()
                .zip(&step)
                .map(|(b, s)| b + stride * s)
                .collect();
            let there = Likelihood::at(&cohort, &design, &trial);
            // The last steps gain less than rounding, and still sharpen the estimate.
            let floor = here.value - 1e-13 * here.value.abs();
            (there.value.is_finite() && there.value >= floor).then_some((trial, there))
        });
        let Some((trial, there)) = better else { break };
        let gain = there.value - here.value;
        (beta, here) = (trial, there);
        let next = Independent::of(&here.information, 1e-14 * events as f64);
        if next.kept != estimable {
            break;
        }
        information = next;
        step = information.solve(&here.gradient);
        if gain <= 1e-11 * (1.0 + here.value.abs()) {
            break;
        }
    }

    // Near a maximum Newton's steps vanish; on a slope that only flattens they stay long.
    let diverges = |term: usize| step[term].abs() > 1e-4 * (1.0 + beta[term].abs());
    let (of_terms, proportional_p) = match estimable.iter().any(|&term| diverges(term)) {
        true => (vec![f64::NAN; beta.len()], f64::NAN),
        false => proportionality(&cohort, &design, &beta, &information),
    };
    let variances = information.factor.inverse().diagonal();
    let coefficient = |(term, covariate): (usize, &Covariate)| {
        let unit = moments[term].deviation;
        let place = estimable.binary_search(&term);
        let (beta, standard_error, problem) = match place {
            Err(_) => (f64::NAN, f64::NAN, Some(Problem::Collinear)),
            Ok(_) if diverges(term) => {
                let limit = f64::INFINITY.copysign(beta[term]);
                (limit, f64::NAN, Some(Problem::Diverges))
            }
            Ok(place) => (beta[term] / unit, variances[place].sqrt() / unit, None),
        };
        Coefficient {
            name: covariate.name.clone(),
            beta,
            standard_error,
            problem,
            proportional_p: of_terms[term],
        }
    };
    Ok(CoxFit {
        coefficients: covariates.iter().enumerate().map(coefficient).collect(),
        patients: cohort.patients(),
        events,
        log_likelihood: here.value,
        likelihood_ratio: ChiSquared::new(2.0 * (here.value - null), rank),
        proportional_p,
    })
}

/// Score tests of adding to each term, and to all, its product with time (Grambsch and Therneau
/// 1994). Time is measured by the share of patients who have had the event, as in R's `cox.zph`.
fn proportionality(
    cohort: &Cohort,
    design: &Array2<f64>,
    beta: &[f64],
    information: &Independent,
) -> (Vec<f64>, f64) {
    let steps = kaplan_meier(cohort, Band::default()).steps;
    let progress = |time: f64| {
        let before = steps
            .partition_point(|step| step.time < time)
            .checked_sub(1);
        before.map_or(0.0, |at| 1.0 - steps[at].survival)
    };
    let mean = steps
        .iter()
        .map(|step| step.events as f64 * progress(step.time))
        .sum::<f64>()
        / cohort.events() as f64;
    let [once, twice] = [1, 2].map(|power| {
        Likelihood::weighted(cohort, design, beta, &|time| {
            (progress(time) - mean).powi(power)
        })
    });
    let mut variances = twice.information;
    for (mut row, own) in variances
        .rows_mut()
        .into_iter()
        .zip(once.information.rows())
    {
        row -= &once
            .information
            .dot(&Array1::from(information.solve(&own.to_vec())));
    }
    let least = 1e-10 * cohort.events() as f64;
    let of_term = |term: usize| match variances[(term, term)] {
        variance if variance > least => {
            ChiSquared::new(once.gradient[term].powi(2) / variance, 1).p
        }
        _ => f64::NAN,
    };
    let all = Independent::of(&variances, least);
    let overall = match all.kept.len() {
        0 => f64::NAN,
        rank => ChiSquared::new(dot(&once.gradient, &all.solve(&once.gradient)), rank).p,
    };
    ((0..beta.len()).map(of_term).collect(), overall)
}

/// The log partial likelihood and its first two derivatives.
struct Likelihood {
    value: f64,
    gradient: Vec<f64>,
    information: Array2<f64>,
}

impl Likelihood {
    fn at(cohort: &Cohort, design: &Array2<f64>, beta: &[f64]) -> Self {
        Self::weighted(cohort, design, beta, &|_| 1.0)
    }

    /// With each event's part in the derivatives multiplied by a function of its time.
    fn weighted(
        cohort: &Cohort,
        design: &Array2<f64>,
        beta: &[f64],
        of_time: &dyn Fn(f64) -> f64,
    ) -> Self {
        let terms = beta.len();
        let mut value = 0.0;
        let mut gradient = Array1::zeros(terms);
        let mut information = Array2::zeros((terms, terms));
        for stratum in cohort.strata() {
            let mut at_risk = Sums::new(terms);
            for leaving in stratum {
                let mut dying = Sums::new(terms);
                let (mut events, factor) = (0, of_time(leaving[0].time));
                for patient in leaving {
                    let x = design.row(patient.position);
                    let risk = x.dot(&ndarray::aview1(beta));
                    at_risk.add(risk.exp(), x);
                    if patient.event {
                        dying.add(risk.exp(), x);
                        events += 1;
                        value += risk;
                        gradient.scaled_add(factor, &x);
                    }
                }
                for earlier in 0..events {
                    let gone = f64::from(earlier) / f64::from(events);
                    let weight = at_risk.weight - gone * dying.weight;
                    let mean = (&at_risk.first - gone * &dying.first) / weight;
                    value -= weight.ln();
                    gradient.scaled_add(-factor, &mean);
                    Zip::indexed(&mut information)
                        .and(&at_risk.second)
                        .and(&dying.second)
                        .for_each(|(i, j), cell, all, dead| {
                            *cell += factor * ((all - gone * dead) / weight - mean[i] * mean[j]);
                        });
                }
            }
        }
        Self {
            value,
            gradient: gradient.to_vec(),
            information,
        }
    }
}

/// The weighted sums of 1, x and xxᵀ over some patients.
struct Sums {
    weight: f64,
    first: Array1<f64>,
    second: Array2<f64>,
}

impl Sums {
    fn new(terms: usize) -> Self {
        Self {
            weight: 0.0,
            first: Array1::zeros(terms),
            second: Array2::zeros((terms, terms)),
        }
    }

    fn add(&mut self, weight: f64, x: ArrayView1<f64>) {
        self.weight += weight;
        self.first.scaled_add(weight, &x);
        for (mut row, value) in self.second.rows_mut().into_iter().zip(x) {
            row.scaled_add(weight * value, &x);
        }
    }
}
