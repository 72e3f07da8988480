use std::collections::BTreeSet;

use heatweave_science::{
    Pool,
    pathways::{learning::*, *},
    random::stream,
};
use itertools::Itertools;
use pollster::block_on;
use rand::RngExt;
use serde::Deserialize;

use crate::{
    common::{assert_close, fixture},
    sprinkler,
};

#[derive(Deserialize)]
struct Scores {
    cases: Vec<Vec<f32>>,
    /// BDeu and BIC, then both with the first 60 cases of variable 1 clamped.
    families: Vec<(usize, Vec<usize>, [f64; 4])>,
}

fn cases_of(rows: &[Vec<f32>]) -> Cases {
    let rows = rows.iter().enumerate();
    Cases::new(
        rows.map(|(at, row)| discretise(&at.to_string(), row, 9, Binning::Quantiles))
            .collect(),
    )
}

fn simulate(network: &BayesianNetwork, count: usize) -> Cases {
    let states = network.simulate(count, 4).unwrap();
    let rows = network.nodes.iter().zip(states.rows());
    Cases::new(
        rows.map(|(node, row)| {
            (
                node.variable.clone(),
                row.iter().map(|&state| state as u8).collect(),
            )
        })
        .collect(),
    )
}

fn learn(cases: &Cases, settings: &StructureSettings) -> Structure {
    let nodes = 0..cases.variables.len();
    let candidates = nodes
        .clone()
        .map(|node| nodes.clone().filter(|&other| other != node).collect());
    block_on(learn_structure(
        cases,
        candidates.collect(),
        settings,
        &Pool::for_tests(),
    ))
    .unwrap()
}

fn fit(network: &BayesianNetwork, cases: &Cases, pseudocount: f64) -> FittedTables {
    let settings = TableSettings {
        pseudocount,
        ..Default::default()
    };
    block_on(fit_tables(network, cases, &settings, &Pool::for_tests())).unwrap()
}

fn acyclic(parents: &[Vec<usize>]) -> bool {
    let variables = vec![Variable::new("x", ["0"]); parents.len()];
    BayesianNetwork::uniform(variables, parents.to_vec())
        .unwrap()
        .order()
        .is_ok()
}

#[test]
fn two_linked_variables_score_alike_in_either_direction() {
    let counts = [
        (0.0, 0.0, 30),
        (0.0, 1.0, 10),
        (1.0, 0.0, 5),
        (1.0, 1.0, 55),
    ];
    let (x, y) = counts
        .into_iter()
        .flat_map(|(x, y, count)| vec![(x, y); count])
        .unzip();
    let mut cases = cases_of(&[x, y]);
    let settings = StructureSettings::default();
    for (parents, score) in [
        ([vec![], vec![0]], -114.53762),
        ([vec![1], vec![]], -114.53762),
        ([vec![], vec![]], -137.10782),
    ] {
        assert_close(score_structure(&cases, &parents, &settings), score, 1e-7);
    }
    let link = learn(&cases, &settings).links.remove(0);
    assert_eq!(
        (link.compelled, link.frequency, link.direction),
        (false, 1.0, 0.5)
    );

    // Setting the second variable, in cases where it disagrees, leaves the first unmoved.
    (30..45).for_each(|case| cases.clamped[[1, case]] = true);
    let link = learn(&cases, &settings).links.remove(0);
    assert_eq!(
        (link.from, link.to, link.compelled, link.direction),
        (0, 1, true, 1.0)
    );
}

#[test]
fn scores_match_pgmpy_and_searches_find_the_best_of_all_graphs() {
    let expected: Scores = fixture("pathways_scores");
    for (column, (clamp, criterion)) in [false, true]
        .into_iter()
        .cartesian_product([Criterion::Bdeu, Criterion::Bic])
        .enumerate()
    {
        let mut cases = cases_of(&expected.cases);
        (0..60).for_each(|case| cases.clamped[[1, case]] = clamp);
        let settings = StructureSettings {
            criterion,
            prior_size: 5.0,
            resamples: 0,
            ..Default::default()
        };
        let mut best = f64::NEG_INFINITY;
        for families in expected.families.chunks(8).multi_cartesian_product() {
            let parents = families.iter().map(|family| family.1.clone()).collect_vec();
            if acyclic(&parents) {
                let score = families.iter().map(|family| family.2[column]).sum();
                assert_close(score_structure(&cases, &parents, &settings), score, 1e-10);
                best = best.max(score);
            }
        }
        for search in [Search::Exact, Search::Climb] {
            assert_close(
                learn(
                    &cases,
                    &StructureSettings {
                        search,
                        ..settings.clone()
                    },
                )
                .score,
                best,
                1e-10,
            );
        }
    }
}

fn random_parents(nodes: usize, seed: usize) -> Vec<Vec<usize>> {
    let mut random = stream(5, seed);
    (0..nodes)
        .map(|node| (0..node).filter(|_| random.random_bool(0.5)).collect())
        .collect()
}

#[test]
fn a_climb_ends_where_no_move_helps() {
    for seed in 0..8 {
        let variables = (0..6)
            .map(|at| Variable::new(at.to_string(), ["a", "b"]))
            .collect();
        let mut network = BayesianNetwork::uniform(variables, random_parents(6, seed)).unwrap();
        let mut random = stream(6, seed);
        network
            .nodes
            .iter_mut()
            .flat_map(|node| &mut node.table)
            .for_each(|chance| *chance = random.random());
        let cases = simulate(&network, 400);
        let settings = StructureSettings {
            search: Search::Climb,
            max_parents: 2,
            restarts: seed % 2,
            resamples: 0,
            ..Default::default()
        };
        let found = learn(&cases, &settings);
        assert!(acyclic(&found.parents));
        assert!(
            found.score
                <= learn(
                    &cases,
                    &StructureSettings {
                        search: Search::Exact,
                        ..settings.clone()
                    }
                )
                .score
                    + 1e-6
        );
        for ((a, b), joined) in (0..6)
            .cartesian_product(0..6)
            .cartesian_product([false, true])
        {
            let mut parents = found.parents.clone();
            parents[a].retain(|&parent| parent != b);
            parents[b].retain(|&parent| parent != a);
            parents[b].extend(joined.then_some(a));
            if acyclic(&parents) && parents[b].len() <= 2 {
                assert!(score_structure(&cases, &parents, &settings) < found.score + 1e-5);
            }
        }
    }
}

#[test]
fn forced_arrows_are_those_that_all_equivalent_graphs_share() {
    let colliders = |parents: &[Vec<usize>]| -> BTreeSet<_> {
        let pairs = (0..parents.len()).flat_map(|at| {
            parents[at]
                .iter()
                .copied()
                .sorted()
                .array_combinations()
                .map(move |[a, b]| (a, b, at))
        });
        pairs
            .filter(|&(a, b, _)| !parents[a].contains(&b) && !parents[b].contains(&a))
            .collect()
    };
    for seed in 0..300 {
        let parents = random_parents(5, seed);
        let known = |a: usize, b: usize| seed % 2 == 1 && (3 * a + b + seed / 2).is_multiple_of(5);
        let arrows = (0..5)
            .flat_map(|child| parents[child].iter().map(move |&parent| (parent, child)))
            .collect_vec();
        let mut shared: BTreeSet<_> = arrows.iter().copied().collect();
        for turned in arrows.iter().filter(|&&(a, b)| !known(a, b)).powerset() {
            let mut other = vec![Vec::new(); 5];
            for arrow @ &(a, b) in &arrows {
                if turned.contains(&arrow) {
                    other[a].push(b)
                } else {
                    other[b].push(a)
                }
            }
            if colliders(&other) == colliders(&parents) && acyclic(&other) {
                shared.retain(|arrow| !turned.contains(&arrow));
            }
        }
        assert_eq!(compelled_arrows(&parents, known), shared, "{parents:?}");
    }
}

#[test]
fn tables_count_only_cases_that_left_the_node_free() {
    let mut cases = cases_of(&[vec![0.0, 0.0, 0.0, 1.0, 1.0], vec![0.0, 0.0, 1.0, 1.0, 0.0]]);
    cases.clamped[[1, 4]] = true;
    let network = BayesianNetwork::uniform(cases.variables.clone(), vec![vec![], vec![0]]).unwrap();
    let nodes = fit(&network, &cases, 1.0).network.nodes;
    assert_eq!(nodes[0].table, [4.0 / 7.0, 3.0 / 7.0]);
    assert_eq!(nodes[1].table, [0.6, 0.4, 1.0 / 3.0, 2.0 / 3.0]);
}

#[test]
fn em_recovers_tables_where_dropping_gappy_cases_would_not() {
    let truth = sprinkler();
    let mut cases = simulate(&truth, 20_000);
    for case in 0..cases.count() {
        if cases.states[[2, case]] == 1 && case % 3 > 0 {
            cases.states[[0, case]] = MISSING;
        }
    }
    let fitted = fit(&truth, &cases, 0.0);
    assert!(fitted.converged && fitted.log_likelihoods.is_sorted());
    assert_close(fitted.network.nodes[0].table[1], 0.2, 0.01);
}

#[test]
fn em_finds_a_hidden_regulator_from_flat_tables() {
    let variables = (0..5)
        .map(|at| Variable::new(at.to_string(), ["off", "on"]))
        .collect();
    let parents = (0..5).map(|at| vec![0; usize::from(at > 0)]).collect();
    let flat = BayesianNetwork::uniform(variables, parents).unwrap();
    let mut truth = flat.clone();
    truth.nodes[0].table = vec![0.7, 0.3];
    truth.nodes[1..]
        .iter_mut()
        .for_each(|node| node.table = vec![0.9, 0.1, 0.2, 0.8]);
    let mut cases = simulate(&truth, 8000);
    cases.states.row_mut(0).fill(MISSING);
    let fitted = fit(&flat, &cases, 1.0);
    assert_eq!(fitted.hidden, [0]);
    let [regulator, target] = [0, 1].map(|at| &fitted.network.nodes[at].table);
    let on = usize::from(regulator[1] < 0.5);
    assert_close(regulator[on], 0.3, 0.03);
    assert_close(target[2 * on + 1], 0.8, 0.03);
}

#[test]
fn discretising_keeps_ties_together_and_leaves_no_state_empty() {
    let states = |values: &[f32], binning| discretise("x", values, 3, binning).1;
    let values = [1.0, 2.0, f32::NAN, 3.0, 4.0, 5.0, 100.0];
    assert_eq!(
        states(&values, Binning::Quantiles),
        [0, 0, MISSING, 1, 1, 2, 2]
    );
    assert_eq!(
        states(&values, Binning::Widths),
        [0, 0, MISSING, 0, 0, 0, 1]
    );
    assert_eq!(
        states(
            &[1.0, 2.0, 3.0, 9.0, 9.0, 9.0, 9.0, 9.0, 9.0, 9.0],
            Binning::Quantiles
        ),
        [0, 0, 0, 1, 1, 1, 1, 1, 1, 1]
    );
    assert_eq!(
        discretise("x", &[2.0, -0.0, 0.0], 3, Binning::Quantiles)
            .0
            .states,
        ["0", "2"]
    );
}
