use heatweave_science::{Pool, Result, survival::*};
use serde::Deserialize;

use crate::{
    cohort,
    common::{assert_close, fixture},
};

#[derive(Deserialize)]
struct FromR {
    lung: Lung,
    curves: Vec<RCurve>,
    tests: Vec<RTest>,
    models: Vec<RModel>,
}

#[derive(Deserialize)]
struct Lung {
    time: Vec<f64>,
    event: Vec<u8>,
    sex: Vec<Group>,
    ecog: Vec<Group>,
    age: Vec<f64>,
    loss: Vec<Option<f64>>,
}

#[derive(Deserialize)]
struct RCurve {
    steps: Vec<[f64; 7]>,
    median: [Option<f64>; 3],
}

#[derive(Deserialize)]
struct RTest {
    statistic: f64,
    p: f64,
    expected: Vec<f64>,
}

#[derive(Deserialize)]
struct RModel {
    terms: Vec<[f64; 5]>,
    patients: usize,
    log_likelihood: f64,
    /// Of each term, and then of all.
    proportional: Vec<f64>,
    p: f64,
}

/// R's answers for the North Central lung cancer cohort, and that cohort plain and stratified.
fn lung() -> (FromR, [Cohort; 2]) {
    let r: FromR = fixture("survival");
    let events: Vec<bool> = r.lung.event.iter().map(|&event| event == 1).collect();
    let plain = cohort(&r.lung.time, &events);
    let by_sex = plain.stratified(&r.lung.sex);
    (r, [plain, by_sex])
}

/// Times with censoring written as a minus sign, a list for each group.
fn grouped(lists: &[&[i32]]) -> (Cohort, Vec<Group>) {
    let all = lists.concat();
    let times: Vec<f64> = all.iter().map(|time| time.abs().into()).collect();
    let events: Vec<bool> = all.iter().map(|&time| time > 0).collect();
    let groups = (0..)
        .zip(lists)
        .flat_map(|(group, list)| vec![Some(group); list.len()]);
    (cohort(&times, &events), groups.collect())
}

fn fit(cohort: &Cohort, covariates: &[Covariate]) -> Result<CoxFit> {
    pollster::block_on(cox(cohort, covariates, &Pool::for_tests()))
}

fn term(values: Vec<f64>) -> Covariate {
    let name = "x".to_owned();
    Covariate { name, values }
}

#[test]
fn freireichs_trial_gives_the_textbook_values() {
    let (cohort, groups) = grouped(&[
        &[
            6, 6, 6, -6, 7, -9, 10, -10, -11, 13, 16, -17, -19, -20, 22, 23, -25, -32, -32, -34,
            -35,
        ],
        &[
            1, 1, 2, 2, 3, 4, 4, 5, 5, 8, 8, 8, 8, 11, 11, 12, 12, 15, 17, 22, 23,
        ],
    ]);
    let treated = kaplan_meier(&cohort.only(|at| groups[at] == Some(0)), Band::LogLog);
    for (time, survival) in [
        (5.0, 1.0),
        (6.0, 0.857143),
        (13.0, 0.690196),
        (23.0, 0.448179),
    ] {
        assert_close(treated.survival_at(time), survival, 1e-6);
    }
    assert_close(treated.steps[0].band.unwrap()[0], 0.619718, 1e-6);
    assert_eq!(treated.median(), Some(23.0));
    assert_eq!(
        [0.0, 10.0, 35.0, 36.0].map(|time| treated.at_risk(time)),
        [21, 15, 1, 0]
    );

    let test = log_rank(&cohort, &groups).unwrap().test.unwrap();
    assert_close(test.statistic, 16.792941, 1e-7);
    assert_close(test.p * 1e5, 4.168809, 1e-6);

    let model = fit(&cohort, &[Covariate::indicator("control", &groups, 1)]).unwrap();
    assert_close(model.coefficients[0].beta, 1.572125, 1e-6);
    assert_close(model.coefficients[0].standard_error, 0.412397, 1e-6);
    assert_close(model.log_likelihood, -85.008425, 1e-7);
}

#[test]
fn curves_match_r() {
    let (r, [cohort, _]) = lung();
    let women = cohort.only(|at| r.lung.sex[at] == Some(2));
    for (band, expected) in [Band::LogLog, Band::Log].into_iter().zip(&r.curves) {
        let curve = kaplan_meier(&women, band);
        assert_eq!(curve.steps.len(), expected.steps.len());
        for (step, expected) in curve.steps.iter().zip(&expected.steps) {
            let [at_risk, events, censored] =
                [step.at_risk, step.events, step.censored].map(|n| n as f64);
            let [low, high] = step.band.unwrap();
            let ours = [
                step.time,
                at_risk,
                events,
                censored,
                step.survival,
                low,
                high,
            ];
            ours.iter()
                .zip(expected)
                .for_each(|(&a, &b)| assert_close(a, b, 1e-9));
        }
        let [low, high] = curve.median_interval();
        assert_eq!([curve.median(), low, high], expected.median);
    }
}

#[test]
fn log_rank_tests_match_r_with_and_without_strata() {
    let (r, cohorts) = lung();
    for (cohort, expected) in cohorts.iter().zip(&r.tests) {
        let result = log_rank(cohort, &r.lung.ecog).unwrap();
        let test = result.test.unwrap();
        assert_eq!(test.degrees, 3);
        assert_close(test.statistic, expected.statistic, 1e-9);
        assert_close(test.p / expected.p, 1.0, 1e-8);
        for (group, &expected) in result.groups.iter().zip(&expected.expected) {
            assert_close(group.expected, expected, 1e-9);
        }
    }
}

#[test]
fn cox_models_match_r_with_and_without_strata() {
    let (r, cohorts) = lung();
    let loss = r.lung.loss.iter().map(|loss| loss.unwrap_or(f64::NAN));
    let mut covariates = vec![term(r.lung.age.clone()), term(loss.collect())];
    covariates.extend((1..=3).map(|class| Covariate::indicator("ecog", &r.lung.ecog, class)));
    for (cohort, expected) in cohorts.iter().zip(&r.models) {
        let model = fit(cohort, &covariates).unwrap();
        assert_eq!(model.patients, expected.patients);
        let of_terms = model.coefficients.iter().map(|term| term.proportional_p);
        for (ours, expected) in itertools::zip_eq(
            of_terms.chain([model.proportional_p]),
            &expected.proportional,
        ) {
            assert_close(ours / expected, 1.0, 1e-6);
        }
        assert_close(model.log_likelihood, expected.log_likelihood, 1e-10);
        assert_close(model.likelihood_ratio.p / expected.p, 1.0, 1e-7);
        for (ours, expected) in model.coefficients.iter().zip(&expected.terms) {
            let [low, high] = ours.interval();
            let ours = [ours.beta, ours.standard_error, ours.wald_p(), low, high];
            ours.iter()
                .zip(expected)
                .for_each(|(a, b)| assert_close(a / b, 1.0, 1e-7));
        }
    }
}

#[test]
fn tiny_groups_that_never_overlap_have_a_test_but_no_hazard_ratio() {
    let (cohort, groups) = grouped(&[&[1, 2, 3], &[4, -5, 6]]);
    let test = log_rank(&cohort, &groups).unwrap().test.unwrap();
    assert_close(test.statistic, 5.051661, 1e-6);
    assert_close(test.p, 0.024602, 1e-6);
    let model = fit(&cohort, &[Covariate::indicator("B", &groups, 1)]).unwrap();
    assert_eq!(model.coefficients[0].hazard_ratio(), 0.0);
    assert!(
        model.coefficients[0]
            .warning()
            .unwrap()
            .contains("diverges for B")
    );
}

#[test]
fn divergence_is_laid_at_the_right_terms() {
    let problems = |lists: &[&[i32]]| {
        let (cohort, groups) = grouped(lists);
        let terms = [1, 2].map(|group| Covariate::indicator("group", &groups, group));
        let model = fit(&cohort, &terms).unwrap();
        [0, 1].map(|term| model.coefficients[term].problem)
    };
    let (a, b, no_events) = ([1, 4, 6, -9], [2, 3, -5, 8], [-3, -7, -10]);
    assert_eq!(
        problems(&[&a, &b, &no_events]),
        [None, Some(Problem::Diverges)]
    );
    assert_eq!(
        problems(&[&no_events, &a, &b]),
        [Some(Problem::Diverges); 2]
    );

    let times: Vec<f64> = (1..=200).map(f64::from).collect();
    let foretold = fit(&cohort(&times, &[true; 200]), &[term(times.clone())]).unwrap();
    assert_eq!(foretold.coefficients[0].problem, Some(Problem::Diverges));
}

#[test]
fn redundant_terms_are_set_aside() {
    let (r, [cohort, _]) = lung();
    let age = || term(r.lung.age.clone());
    let months = term(r.lung.age.iter().map(|years| 12.0 * years + 1.0).collect());
    let model = fit(&cohort, &[age(), months, term(vec![0.1; 228])]).unwrap();
    let alone = fit(&cohort, &[age()]).unwrap();
    assert_close(
        model.coefficients[0].beta,
        alone.coefficients[0].beta,
        1e-12,
    );
    assert!(
        model.coefficients[1..]
            .iter()
            .all(|term| term.problem == Some(Problem::Collinear))
    );
    assert_eq!(model.likelihood_ratio.degrees, 1);
}

#[test]
fn groups_that_cannot_be_compared_have_no_test() {
    for lists in [
        &[&[1, 2][..]][..],
        &[&[-1, -2], &[-3]],
        &[&[-1], &[2, 3]],
        &[&[4], &[4]],
    ] {
        let (cohort, groups) = grouped(lists);
        assert_eq!(log_rank(&cohort, &groups).unwrap().test, None);
    }
    let (cohort, groups) = grouped(&[&[1, 3, 5], &[], &[2, 4, 6]]);
    assert_eq!(log_rank(&cohort, &groups).unwrap().test.unwrap().degrees, 1);
}

#[test]
fn a_stretch_at_a_half_gives_its_midpoint() {
    let median = |times| kaplan_meier(&grouped(&[times]).0, Band::Log).median();
    assert_eq!(median(&[1, 2, 4, 8]), Some(3.0));
    assert_eq!(median(&[1, -2, -4]), None);
}

#[test]
fn bad_times_are_named_and_gaps_counted() {
    let name = |at| format!("P{at}");
    let error = Cohort::new(&[1.0, -2.0], &[Some(true); 2], name).unwrap_err();
    assert!(error.to_string().starts_with("The time of P1 is -2"));
    let events = [Some(true), Some(true), None];
    let gappy = Cohort::new(&[0.0, f64::NAN, 3.0], &events, name).unwrap();
    assert_eq!(gappy.left_out(), [1, 2]);
}
