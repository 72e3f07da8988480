//! What the pages' settings ask for, where the command line has no like.

use heatweave_engine::{
    Source,
    data::{Data, Step},
    interactome::{Active, Overview, Steiner},
};
use heatweave_formats::network::ScoreMeaning;
use heatweave_views::{
    Inputs,
    interactome::{Example, Origin},
    project::Project,
    regulation,
};

use crate::engine::{methods, run};

/// Counts from adrenal cancers, with their markers as the Interactome's scores.
fn adrenal(steps: &[Step]) -> Project {
    let file = |name: &str| Source::bundled(&format!("tcga_acc/{name}.tsv"), name);
    let mut project = Project::default();
    project.open(Data {
        joins: vec![file("samples")],
        steps: steps.to_vec(),
        ..Data::new(file("mrna_rsem"))
    });
    let page = &mut project.interactome;
    Example::Leukaemia.open(page);
    page.markers = Some(("vital_status".to_owned(), "1".to_owned()));
    (page.active.settings.steps, page.active.settings.shuffles) = (100, 0);
    project
}

#[test]
fn markers_score_a_network_as_p_values_of_logarithms() {
    let members = |project: Project| {
        let found = run(&Active::of(&project).unwrap()).unwrap();
        found.subgraph.names()
    };
    let logged = members(adrenal(&[Step::Log2(1.0)]));
    assert!(!logged.is_empty());
    let mut counts = adrenal(&[]);
    counts.interactome.active.scores.as_mut().unwrap().meaning = ScoreMeaning::Changes;
    assert_eq!(members(counts), logged);
}

#[test]
fn methods_tell_how_the_dataset_was_prepared_once() {
    let mut project = adrenal(&[Step::Quantiles]);
    let told = |paragraph: String| paragraph.matches("quantile-normalised").count();
    let active = |project: &Project| methods(&Active::of(project).unwrap());
    assert_eq!(told(active(&project)), 1);
    project.interactome.network.origin = Origin::Coexpression;
    assert_eq!(told(active(&project)), 1);

    project.interactome.network.origin = Origin::Inferred;
    project.regulation.origin = regulation::Origin::Simulation;
    assert!(methods(&Overview::of(&project).unwrap()).starts_with("Expression was simulated"));
}

#[test]
fn a_steiner_forest_s_methods_name_its_groups_and_the_values_used() {
    let mut project = adrenal(&[]);
    project.interactome.steiner.settings.effort = 0.0;
    project.interactome.network.reading.hub_limit = 40;
    let steiner = Steiner::of(&project).unwrap();
    let (text, tuning) = (methods(&steiner), run(&steiner).unwrap().forest.tuning);
    let used = format!("β = {}, ω = {}, ", tuning.beta, tuning.omega.unwrap());
    for part in [
        &used,
        "for vital_status 1 (28 samples) against vital_status 0 (51 samples)",
        "read from Human interactome",
        "of nodes of degree over 40",
        "not in the network",
        "Tuncbag et al. 2016",
    ] {
        assert!(text.contains(part), "{part}: {text}");
    }
    assert!(!text.contains("fold change"), "{text}");
}
