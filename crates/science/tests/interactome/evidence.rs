use heatweave_science::{
    Pool,
    interactome::{
        bayes::{BayesSettings, Prediction, Source, predict},
        kinases::{Assignment, FAMILIES, Family, Motif, Peptide},
        miscore::{Evidence, Term},
    },
};
use pollster::block_on;
use serde::Deserialize;

use crate::{
    common::{assert_close, fixture},
    undirected,
};

#[derive(Deserialize)]
struct Oracle {
    odds: Odds,
}

#[derive(Deserialize)]
struct Odds {
    gold: Vec<Option<bool>>,
    values: Vec<Vec<f64>>,
    naive: Vec<f64>,
    connected: Vec<f64>,
}

fn predicted(sources: &[Source], gold: &[Option<bool>], groups: &[&str]) -> Prediction {
    let groups = groups.iter().map(|&group| group.to_owned()).collect();
    let settings = BayesSettings {
        groups,
        ..BayesSettings::default()
    };
    block_on(predict(sources, gold, &settings, &Pool::for_tests())).unwrap()
}

#[test]
fn likelihood_ratios_agree_with_scikit_learn() {
    let Odds {
        gold,
        values,
        naive,
        connected,
    } = fixture::<Oracle>("interactome").odds;
    let sources = ["a", "b", "c"].into_iter().zip(&values);
    let sources: Vec<_> = sources
        .map(|(name, values)| Source::of_numbers(name, values, 6))
        .collect();
    for (groups, expected, curves) in [(&[][..], naive, 4), (&["A + b"], connected, 5)] {
        let found = predicted(&sources, &gold, groups);
        assert_eq!(
            (found.curves.len(), found.ratios.len()),
            (curves, expected.len())
        );
        for (&ratio, expected) in found.ratios.iter().zip(expected) {
            assert_close(ratio, expected, 1e-9);
        }
    }
}

#[test]
fn a_table_counts_only_pairs_with_a_value() {
    let counts = [
        ("both", 1114, 81_924),
        ("one", 624, 285_487),
        ("neither", 412, 206_313),
        ("", 50, 7),
    ];
    let pairs = counts
        .into_iter()
        .flat_map(|(level, positives, negatives)| {
            (0..positives + negatives).map(move |at| (level.to_owned(), Some(at < positives)))
        });
    let (values, gold): (Vec<_>, Vec<_>) = pairs.unzip();
    let found = predicted(&[Source::of_categories("essential", &values)], &gold, &[]);
    let both = &found.tables[0].1[0];
    assert_eq!((both.positives, both.negatives), (1114, 81_924));
    for (actual, expected) in [
        (both.ratio, 3.628),
        (both.interval[0], 3.482),
        (both.interval[1], 3.780),
    ] {
        assert_close(actual, expected, 3e-4);
    }
    assert_eq!(found.ratios.last(), Some(&1.0));
}

#[test]
fn held_out_pairs_gain_nothing_from_a_source_that_only_names_them() {
    let names: Vec<String> = (0..70).map(|pair| pair.to_string()).collect();
    let gold: Vec<_> = (0..70).map(|pair| Some(pair < 35)).collect();
    let found = predicted(&[Source::of_categories("name", &names)], &gold, &[]);
    let [only] = found.curves[1].1[..] else {
        panic!("ties enter together")
    };
    assert_eq!(
        (only.ratio, only.true_positives, only.false_positives),
        (1.0, 35, 35)
    );
}

#[test]
fn miscore_knows_a_term_by_number_or_else_by_name() {
    // Each is one paper's physical association.
    for (number, name, expected) in [
        ("0018", "", 0.3678),
        ("", "Two-hybrid", 0.3678),
        ("9999", "a newer two hybrid", 0.3678),
        ("2215", "barcode fusion genetics two hybrid", 0.3678),
        ("0276", "blue native page", 0.4012),
        ("2291", "atomic force microscopy cantilevers", 0.4012),
        (
            "2365",
            "fluorescent protein-protein interaction-visualization",
            0.3239,
        ),
        ("2222", "inference by socio-affinity scoring", 0.2721),
        ("0686", "unspecified method", 0.2721),
    ] {
        let kind = Term {
            number: "0915",
            name: "",
        };
        let mut evidence = Evidence::new(1);
        evidence.add(Term { number, name }.as_method(), kind.as_type());
        assert!(
            (evidence.miscore() - expected).abs() < 1e-4,
            "{name}: {}",
            evidence.miscore()
        );
    }
}

#[test]
fn the_motif_picks_the_family_and_the_network_the_member() {
    let family = |motif, members: &[u32]| Family {
        motif: Motif::new(motif).unwrap(),
        members: members.to_vec(),
    };
    let job = Assignment {
        graph: undirected(&[[0, 1], [1, 2], [0, 3], [0, 4]]),
        lengths: [0.9, 0.9, 0.5, 0.99].map(|p: f64| -p.ln()).to_vec(),
        families: vec![family("[ST]*Q", &[0, 3, 2]), family("[ST]*Px[KR]", &[4])],
        sites: ["FDVCGSQDFES", "AAT*PAK", "AAAsPA"]
            .map(|site| (0, Peptide::new(site).unwrap()))
            .to_vec(),
    };
    let found = block_on(job.candidates(&Pool::for_tests())).unwrap();
    let kinases: Vec<Vec<u32>> = found
        .iter()
        .map(|site| site.iter().map(|one| one.kinase).collect())
        .collect();
    assert_eq!(kinases, [vec![2, 3], vec![4], vec![]]);
    assert_eq!(found[0][0].path.nodes, [2, 1, 0]);
    assert_close(found[0][0].score, 0.81, 1e-12);
    assert!(FAMILIES.iter().all(|family| Motif::new(family.1).is_ok()));
    assert!(
        Motif::new("[ST]Q").is_err() && Peptide::new("AAKAA").is_err() && Peptide::new("").is_err()
    );
}
