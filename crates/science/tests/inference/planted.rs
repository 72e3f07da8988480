use heatweave_science::inference::{
    Edge,
    InferenceMethod::*,
    mindy::{MindySettings, Modulation, modulators},
    scoring::{Gold, Rules, score},
};

use super::*;

fn aupr(truth: &Simulation, regulators: u32, settings: &InferenceSettings) -> f64 {
    let gold = Gold {
        genes: truth.expression.nrows(),
        edges: truth.edges.iter().map(Edge::ends).collect(),
        ..Gold::default()
    };
    let found = ranking(&truth.expression, regulators, settings);
    score(
        found.predictions().map(|edge| edge.ends()),
        &gold,
        Rules::Dream4,
    )
    .unwrap()
    .aupr
}

#[test]
fn the_default_beats_genie3_with_and_without_a_list() {
    for (seed, regulators) in [(101, 20), (102, 80)] {
        let truth = simulated(SimulationSettings {
            genes: 80,
            samples: 150,
            seed,
            ..Default::default()
        });
        let forest = InferenceSettings {
            trees: 100,
            ..by(Genie3)
        };
        assert!(
            aupr(&truth, regulators, &InferenceSettings::default())
                > aupr(&truth, regulators, &forest) + 0.03
        );
    }
}

#[test]
fn signed_methods_tell_activation_from_repression() {
    let truth = simulated(SimulationSettings::default());
    for method in [Effects, Pearson, Lasso, Tigress, Community] {
        let found = ranking(&truth.expression, 20, &by(method));
        let agrees = |edge: &Edge| {
            Some(
                truth
                    .edges
                    .iter()
                    .find(|known| known.ends() == edge.ends())?
                    .sign
                    == edge.sign,
            )
        };
        let verdicts: Vec<bool> = found.edges.iter().filter_map(agrees).take(40).collect();
        assert!(
            verdicts.len() == 40 && verdicts.iter().all(|&right| right),
            "{method:?}"
        );
    }
}

#[test]
fn hiding_the_regulators_activity_defeats_inference() {
    let at = |hidden_activity| {
        aupr(
            &simulated(SimulationSettings {
                hidden_activity,
                ..Default::default()
            }),
            20,
            &by(Effects),
        )
    };
    assert!(at(0.0) > at(0.7) && at(0.7) > at(1.0) && at(1.0) < 0.5 * at(0.0));
}

#[test]
fn screening_many_candidates_still_finds_the_network() {
    let truth = simulated(SimulationSettings {
        genes: 620,
        samples: 100,
        ..Default::default()
    });
    assert!(aupr(&truth, 620, &by(Effects)) > 3.0 * aupr(&truth, 620, &by(Pearson)));
}

#[test]
fn the_community_orders_by_mean_rank() {
    let data = noise(6, 40, 8);
    let members = vec![LeastSquares, Genie3];
    let singles = members
        .iter()
        .map(|&method| ranking(&data, 6, &by(method)).edges)
        .collect::<Vec<_>>();
    let together = ranking(
        &data,
        6,
        &InferenceSettings {
            members,
            ..by(Community)
        },
    )
    .edges;
    let rank_sum = |edge: &Edge| -> usize {
        singles
            .iter()
            .filter_map(|edges| edges.iter().position(|other| other.ends() == edge.ends()))
            .sum()
    };
    assert!(together.len() == 30 && together.iter().map(rank_sum).is_sorted());
}

fn mindy(data: &Matrix, regulator: u32) -> Result<Modulation> {
    pollster::block_on(modulators(
        data,
        regulator,
        [None, None],
        &MindySettings::default(),
        &Pool::for_tests(),
    ))
}

#[test]
fn mindy_finds_planted_modulators_with_their_mode() {
    let truth = simulated(SimulationSettings {
        genes: 80,
        regulators: 8,
        samples: 500,
        ..Default::default()
    });
    for planted in &truth.modulators {
        let found = mindy(&truth.expression, planted.regulator).unwrap();
        assert_eq!(
            (found.modulators[0].gene, found.modulators[0].mode),
            (planted.gene, planted.mode)
        );
        assert!(!found.dependent.is_empty());
    }
}

#[test]
fn mindy_finds_nothing_where_nothing_modulates() {
    let false_alarm = |&seed: &u64| {
        let mut data = noise(60, 120, seed);
        for target in 1..25 {
            let driven = &data.row(target) + &data.row(0) * (target as f32 / 12.0);
            data.row_mut(target).assign(&driven);
        }
        data.row_mut(59).mapv_inplace(|value| value / 100.0);
        data[(30, 5)] = f32::NAN;
        let found = mindy(&data, 0).unwrap();
        assert_eq!(found.narrow, [59]);
        !found.modulators.is_empty()
    };
    assert!((0..6).filter(false_alarm).count() <= 1);
    assert!(
        mindy(&noise(5, 20, 1), 0)
            .unwrap_err()
            .to_string()
            .contains("20 samples give 7")
    );
}
