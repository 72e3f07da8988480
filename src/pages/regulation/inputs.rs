//! Where the expression, the regulators and the gold standard come from.

use std::sync::Arc;

use heatweave_engine::{OutputFile, Source};
use heatweave_formats::GeneSet;
use heatweave_views::regulation::{Origin, RegulationPage};
use leptos::prelude::*;

use super::Regulation;
use crate::{
    examples::EXAMPLES,
    state::{Setting, field, files},
    widgets::{
        Choose, DatasetPanel, Downloads, FileSetting, GeneSetPicker, More, Needs, Section, Toggle,
        control,
    },
};

#[component]
pub fn DataSettings(shared: Regulation) -> impl IntoView {
    let origin = shared
        .page
        .map(|page| page.origin, RegulationPage::set_origin);
    view! {
        <Section title="Expression">
            <Choose label="Analyse" value=origin />
            <Show when=move || shared.is_simulated.get()><SimulatorSettings shared /></Show>
        </Section>
        <Show when=move || !shared.is_simulated.get()><DatasetPanel /></Show>
    }
}

#[component]
fn SimulatorSettings(shared: Regulation) -> impl IntoView {
    let settings = field!(shared.page, simulation);
    let files = move || {
        let tables = shared.simulation.current()?.tables();
        Some(tables.into_iter().map(OutputFile::from).collect())
    };
    view! {
        {control!(settings, hidden_activity)}
        <More title="More of the simulator">
            {control!(settings, samples)}
            {control!(settings, noise)}
            {control!(settings, genes)}
            {control!(settings, regulators)}
            {control!(settings, modulators)}
            {control!(settings, knockouts)}
            {control!(settings, loops)}
            {control!(settings, seed)}
            <Downloads files />
        </More>
    }
}

/// A list of genes from a file, from typing, or from a gene set.
#[component]
pub fn GeneListSetting(
    label: &'static str,
    picker: &'static str,
    value: Setting<Option<Source>>,
    about: &'static str,
) -> impl IntoView {
    let take = move |set: Arc<GeneSet>| value.set(Some(files::add_genes(&set.name, set.labels())));
    view! {
        <FileSetting label value example="MYC\nPAX5\nGATA3" about />
        <GeneSetPicker label=picker on_pick=take />
    }
}

#[component]
pub fn RegulatorSettings(shared: Regulation) -> impl IntoView {
    let (regulators, lists) = (
        field!(shared.page, regulators),
        field!(shared.page, lists_simulated_regulators),
    );
    let factors = Setting::new(
        move || {
            shared
                .page
                .with(|page| page.uses_human_factors(shared.app.data().as_ref()))
        },
        move |uses| shared.page.update(|page| page.human_factors = Some(uses)),
    );
    move || {
        if shared.is_simulated.get() {
            return view! { <Toggle label="Name the true regulators" value=lists about="Without them, any gene may regulate any other." /> }.into_any();
        }
        let (is_open, known) = (regulators.peek().is_some(), field!(shared.page, known));
        view! {
            <Show when=move || regulators.with(Option::is_none)>
                <Toggle label="Only human factors regulate" value=factors about="The 1,430 of the Gene Ontology or, in another species, their orthologs." />
            </Show>
            <More title="Your own list of regulators" is_open>
                <GeneListSetting label="Regulators" picker="Or take a gene set" value=regulators about="Without any list, every gene may regulate every other, and an arrow's direction is a guess." />
            </More>
            <Show when=move || known.with(Option::is_none)>
                <Toggle label="Learn from known targets" value=field!(shared.page, known_targets) about="Those of CollecTRI's human factors. Each edge is then marked as known or new." />
            </Show>
            <More title="Your own known edges" is_open=known.peek().is_some()>
                <FileSetting label="Known edges" value=known example="MYC\tNPM1\nTP53\tCDKN1A" about="A regulator and a target on each line. They guide the ranking, and are never scored." />
            </More>
            <Toggle label="Keep every probe of a gene" value=field!(shared.page, every_probe) about="Otherwise only its most variable is used, and none without a symbol, since probes of one gene would make the best edges." />
        }
        .into_any()
    }
}

#[component]
pub fn GoldSetting(shared: Regulation) -> impl IntoView {
    let gold = field!(shared.page, gold);
    view! {
        <Show when=move || !shared.is_simulated.get()>
            <FileSetting label="Gold standard" value=gold example="MYC\tNPM1\t1\nMYC\tCD3D\t0" about="Known edges: a regulator and a target on each line. A 0 after them marks a pair as false." />
        </Show>
    }
}

#[component]
pub fn SimulateButton(shared: Regulation) -> impl IntoView {
    let simulate = move |_| {
        shared
            .page
            .update(|page| page.set_origin(Origin::Simulation))
    };
    view! { <button class="primary" on:click=simulate>"Try a simulation"</button> }
}

#[component]
pub fn NeedsGold(shared: Regulation) -> impl IntoView {
    let open_sachs = move |_| {
        let Some(example) = EXAMPLES.iter().find(|example| example.id == "sachs") else {
            return;
        };
        shared.app.open_example(|project| {
            project.open(example.data());
            project.regulation.gold = Some(Source::bundled(
                "sachs/network_bnlearn.tsv",
                "Signalling network of Sachs et al.",
            ));
            (
                project.regulation.regulators,
                project.regulation.human_factors,
            ) = (None, None);
        });
    };
    view! {
        <Needs what="This needs edges that are known to be true. Open a gold standard in the settings, or try data that comes with one.">
            <SimulateButton shared />
            <button on:click=open_sachs>"Try real signalling data"</button>
        </Needs>
    }
}
