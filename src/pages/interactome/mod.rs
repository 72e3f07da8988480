//! The Interactome page.

mod inputs;
mod results;
mod settings;

use heatweave_settings::Choice;
use heatweave_views::interactome::{Example, InteractomePage, InteractomeView as View, Origin};
use itertools::Itertools;
use leptos::prelude::*;

use self::{
    inputs::{NetworkPanel, is_in_panel},
    results::Compute,
};
use crate::{
    pool::Control,
    state::{Setting, app, field},
    widgets::{
        Aside, Needs, Page, Results, Section, SelectionPanel, Settings, Tabs, dropped_file,
        is_available,
    },
};

type PageSetting = Setting<InteractomePage>;

fn needs(page: PageSetting) -> AnyView {
    let (app, view) = (app(), page.with(|page| page.view));
    let what = match view {
        View::Evidence => {
            "This needs a table of pairs of proteins, with their evidence and some known answers. Open one in the settings."
        }
        _ if page
            .with(|page| page.network.origin == Origin::File && page.network.file.is_none()) =>
        {
            "This needs a network. Open or paste one in the settings."
        }
        View::Active => {
            "This needs a p-value or a score for each protein, from a file or from marker genes."
        }
        View::Steiner => {
            "This needs hits to join: a file of prizes, the Differential page's markers, or genes selected on any page."
        }
        View::Kinases => "This needs phosphosites with the sequence around each.",
        _ => "This needs the known functions of some proteins, as a table, GMT or GAF.",
    };
    let button = move |&example: &Example| {
        view! {
            <button title=example.about() on:click=move |_| _ = app.open_example(|project| example.open(&mut project.interactome))>
                {format!("Example: {}", example.label())}
            </button>
        }
    };
    let present = Example::for_view(view)
        .iter()
        .filter(|example| is_available(|project| example.open(&mut project.interactome)));
    view! { <Needs what>{present.map(button).collect_view()}</Needs> }.into_any()
}

/// A view as its results show it: without the guesses that have a control in the settings.
fn beside_results(mut control: Control) -> Control {
    let all = control.guesses;
    control.guesses = Signal::derive(move || {
        all.get()
            .into_iter()
            .filter(|made| !is_in_panel(made))
            .collect()
    });
    control
}

pub fn page() -> AnyView {
    let app = app();
    let page = field!(app.project, interactome);
    let view = page.map(|page| page.view, InteractomePage::show);
    let tabs = View::ALL.iter().map(|&tab| tab.visit(Compute(page, tab)));
    let tabs = StoredValue::new(tabs.collect_vec());
    let results = move || tabs.read_value()[view.get() as usize];
    let on_file =
        Callback::new(move |file| page.update(|page| page.open(Origin::File, Some(file))));
    let network_name = move || {
        let name = page.with(|page| Some(page.network.file_in_use()?.name.clone()));
        name.filter(|_| view.get() != View::Evidence)
    };
    let jobs = tabs
        .read_value()
        .iter()
        .map(|tab| beside_results(tab.control))
        .collect_vec();
    let guesses = Signal::derive(move || results().control.guesses.get());
    let is_lacking = Memo::new(move |_| results().control.is_lacking());
    view! {
        <Page on:drop=move |event| dropped_file(app, &event, on_file)>
            <Settings>
                <Section title=Signal::derive(move || view.get().label().to_owned())>
                    <p class="about">{move || view.get().about()}</p>
                    {move || { let view = view.get(); untrack(|| settings::of(view, page, results())) }}
                </Section>
                <Show when=move || view.get() != View::Evidence>
                    <NetworkPanel page guesses />
                </Show>
            </Settings>
            <Results jobs>
                <Tabs label="Analysis" value=view />
                <p class="reading"><strong>{network_name}</strong></p>
                {move || if is_lacking.get() { needs(page) } else { let results = results(); untrack(|| results.figures()) }}
            </Results>
            <Aside>
                {move || { let results = results(); untrack(|| results.details()) }}
                <SelectionPanel hint="Click a protein, or a row of the table." />
            </Aside>
        </Page>
    }
    .into_any()
}
