//! Each view's own settings.

use std::sync::Arc;

use heatweave_engine::{
    Source,
    interactome::{FUNCTIONS, HIGHEST_P, ModuleMethod, Modules, ScoreFile, TOP_HITS, Walks},
};
use heatweave_formats::GeneSet;
use heatweave_science::interactome::steiner::{SteinerSettings, Tuning};
use heatweave_views::interactome::{InteractomeView as View, open_scores};
use leptos::prelude::*;

use super::{PageSetting, inputs::MarkerPicker, results::TabResults};
use crate::{
    state::{Setting, app, field},
    widgets::{
        Choose, Declared, FileSetting, GeneSetPicker, More, Text, Toggle, control, join_in_forest,
    },
};

pub fn of(view: View, page: PageSetting, results: TabResults) -> AnyView {
    match view {
        View::Overview => view! {
            <Text label="Protein" value=field!(page, overview.around) about="Type a name, or click one in the table, to see it with its partners." />
        }
        .into_any(),
        View::Paths => view! {
            <Text label="From" value=field!(page, paths.from) about="Left empty, the best connected protein." />
            <Text label="To" value=field!(page, paths.to) about="Left empty, the farthest from there." />
        }
        .into_any(),
        View::Walks => walks(page),
        View::Centrality => view! {
            <Choose label="Measure" value=field!(page, centrality.by) />
            <Toggle label="Use the weights" value=field!(page, centrality.weighted) about="Otherwise paths are counted in steps, which is much quicker." />
        }
        .into_any(),
        View::Modules => modules(page),
        View::Function => function(page),
        View::Active => active(page),
        View::Steiner => steiner(page, results),
        View::Kinases => view! {
            <FileSetting label="Phosphosites" value=field!(page, kinases.sites) example="TP53  S15  PSVEPPLSQETFSDL" about="A protein, its site, and the sequence with the site in its middle." />
            <More>
                <FileSetting label="Kinase families" value=field!(page, kinases.families) example="ATM/ATR  [ST]*Q  ATM ATR" about="In place of the 13 human families that are built in." />
            </More>
        }
        .into_any(),
        View::Evidence => evidence(page),
    }
}

fn walks(page: PageSetting) -> AnyView {
    let nodes = field!(page, walks.nodes);
    let app = app();
    let on_pick = move |set: Arc<GeneSet>| nodes.set(untrack(|| app.symbols_of(&set)));
    view! {
        {field!(page, walks.steps).control(Walks::STEPS)}
        <GeneSetPicker label="Rows and columns" on_pick />
        <button disabled=move || nodes.with(Vec::is_empty) on:click=move |_| nodes.set(Vec::new())>"The best connected"</button>
    }
    .into_any()
}

fn show_all(page: PageSetting) -> AnyView {
    let shown = field!(page, shown);
    view! {
        <button disabled=move || shown.get().is_none() on:click=move |_| shown.set(None)>"Show all"</button>
        <p class="about">"Click a row of the table to draw it alone."</p>
    }
    .into_any()
}

fn annotations(page: PageSetting) -> AnyView {
    view! { <FileSetting label="Annotations" value=field!(page, annotations) example="TP53  DNA repair\nMDM2  DNA repair" about="Known functions, as a table, GMT or GAF." /> }.into_any()
}

fn modules(page: PageSetting) -> AnyView {
    let (method, count) = (field!(page, modules.method), field!(page, modules.clusters));
    let size = move || match method.get() {
        ModuleMethod::Mcl => control!(page, modules.mcl.inflation),
        ModuleMethod::Leiden => view! {
            {control!(page, modules.leiden.resolution)}
            <More>
                {control!(page, modules.leiden.restarts)}
                {control!(page, modules.leiden.seed)}
            </More>
        }
        .into_any(),
        ModuleMethod::Betweenness => count.control(Modules::CLUSTERS),
    };
    view! {
        <Choose label="Method" value=method />
        {size}
        {show_all(page)}
        {annotations(page)}
    }
    .into_any()
}

fn function(page: PageSetting) -> AnyView {
    view! {
        {annotations(page)}
        <Text label="Label for unknown" value=field!(page, function.unknown_label) about="If the file has one of its own, such as U." />
        <Choose label="Predict by" value=field!(page, function.annotator) />
        <More>
            {control!(page, function.settings.steps)}
            {field!(page, function.most_functions).control(FUNCTIONS)}
            {control!(page, function.settings.folds)}
            {control!(page, function.settings.seed)}
        </More>
    }
    .into_any()
}

/// The file of a slot that also holds what is said of its numbers.
fn source_of(slot: Setting<Option<ScoreFile>>) -> Setting<Option<Source>> {
    slot.map(|file| Some(file.as_ref()?.source.clone()), open_scores)
}

fn active(page: PageSetting) -> AnyView {
    let scores = source_of(page.map(
        |page| page.active.scores.clone(),
        |page, file| (page.active.scores, page.markers) = (file, None),
    ));
    view! {
        <FileSetting label="Scores" value=scores example="gene  pvalue\nTP53  0.0003" />
        <MarkerPicker page about="In place of the file: that group against the other samples, by the Differential page's test." />
        {control!(page, active.settings.largest)}
        {show_all(page)}
        <More>
            {control!(page, active.settings.modules)}
            {control!(page, active.settings.shuffles)}
            {control!(page, active.settings.steps)}
            {control!(page, active.settings.seed)}
        </More>
    }
    .into_any()
}

fn steiner(page: PageSetting, results: TabResults) -> AnyView {
    let (settings, prizes) = (
        field!(page, steiner.settings),
        source_of(field!(page, steiner.prizes)),
    );
    let targets = page.map(
        |page| page.steiner.targets.clone(),
        |page, file| page.steiner.open_targets(file),
    );
    // Each shows the value in force, which is automatic until it is edited.
    let tuned = move |own: Setting<Option<f64>>, used: fn(Tuning) -> Option<f64>| {
        let read = move || {
            own.get()
                .or_else(|| used(results.findings.get()?.tuning?))
                .unwrap_or(0.0)
        };
        Setting::new(read, move |value| own.set(Some(value)))
    };
    let beta = tuned(field!(settings, beta), |tuning| Some(tuning.beta));
    let omega = tuned(field!(settings, omega), |tuning| tuning.omega);
    let hub_penalty = tuned(field!(settings, hub_penalty), |tuning| {
        Some(tuning.hub_penalty)
    });
    let automatic = |own: SteinerSettings| SteinerSettings {
        beta: None,
        omega: None,
        hub_penalty: None,
        ..own
    };
    let is_automatic = move || automatic(settings.get()) == settings.get();
    let app = app();
    let take_set =
        move |set: Arc<GeneSet>| page.update(|page| join_in_forest(app, &mut page.steiner, &set));
    view! {
        <FileSetting label="Prizes" value=prizes example="EGFR  2.4\nPTEN  1.1" about="Hits with prizes, p-values or fold changes. Names alone must all be joined." />
        <GeneSetPicker label="Join a gene set" on_pick=take_set />
        <Toggle label="Join the contrast's markers" value=field!(page, steiner.uses_contrast) about="The best of the Differential page, as mRNAs that hang from their known factors. A factor in the forest is a hypothesis." />
        {field!(page, steiner.top_hits).control(TOP_HITS)}
        <div class="pair" hidden=move || is_automatic() && results.findings.get().is_none()>
            {control!(settings, beta, beta)}
            {control!(settings, omega, omega)}
            {control!(settings, hub_penalty, hub_penalty)}
        </div>
        <p class="about" hidden=move || results.findings.get().is_none()>"Higher β takes in more hits, higher ω gives fewer trees, and the hub penalty steers round proteins of high degree."</p>
        <Show when=move || !is_automatic()>
            <button on:click=move |_| settings.set(automatic(settings.peek()))>"Choose them automatically"</button>
        </Show>
        <Toggle label="Compare with shortest paths" value=field!(page, steiner.contrast) />
        <More title="Other hits and omics">
            <MarkerPicker page about="Adds the best markers of that group of samples as hits." />
            {field!(page, steiner.highest_p).control(HIGHEST_P)}
            <FileSetting label="More prizes" value=source_of(field!(page, steiner.more_prizes)) example="gene  prize  type\nSRC   1.5    phospho" about="Each file, or each value in a column “type”, has its own shape." />
            <FileSetting label="Changed mRNAs" value=source_of(field!(page, steiner.mrna)) example="CDKN1A  3.1" about="They become nodes that no path may pass through." />
            <FileSetting label="Factor targets" value=targets example="TP53  CDKN1A" about="Links each mRNA to the transcription factors that bind its gene. Without a file, CollecTRI's are used." />
        </More>
        <More title="Robustness and more">
            {control!(settings, resamples)}
            <Toggle label="Draw the other edges" value=field!(page, steiner.other_edges) />
            {control!(settings, one_tree)}
            {control!(settings, effort)}
            {control!(settings, seed)}
        </More>
    }
    .into_any()
}

fn evidence(page: PageSetting) -> AnyView {
    let bayes = field!(page, evidence.bayes);
    let groups = bayes.map(
        |bayes| bayes.groups.join(","),
        |bayes, text| {
            bayes.groups = text
                .split(',')
                .filter(|_| !text.is_empty())
                .map(str::to_owned)
                .collect()
        },
    );
    let file = page.map(
        |page| page.evidence.file.clone(),
        |page, file| (page.evidence.file, page.evidence.bayes.groups) = (file, Vec::new()),
    );
    view! {
        <FileSetting label="Evidence" value=file example="a   b   gold      y2h  coexpression\nP1  P2  positive  1    0.8" about="Two proteins, a column for each source, and “gold”: positive, negative or empty." />
        <Text label="Fully connected groups" value=groups about="Join sources that share a bias with +, and put a comma between groups." />
        {control!(bayes, prior)}
        <More>
            {control!(bayes, bins)}
            {control!(bayes, pseudocount)}
            {control!(bayes, folds)}
            {control!(bayes, seed)}
        </More>
    }
    .into_any()
}
