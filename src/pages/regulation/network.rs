//! The inferred network, and the evidence for the edge that is picked.

use heatweave_engine::regulation::FEW_SAMPLES;
use heatweave_figures::{
    network::Part,
    regulation::{NodeColour, colourings},
};
use heatweave_science::inference::InferenceMethod;
use heatweave_views::{
    differential::DifferentialView,
    regulation::{InferredNetwork, RegulationPage},
};
use leptos::prelude::*;

use super::{
    Middle, Regulation,
    inputs::{DataSettings, RegulatorSettings},
    method::MethodSettings,
};
use crate::{
    pool::Computed,
    state::{Setting, field},
    widgets::{
        Aside, Choose, Downloads, FigureView, More, NetworkView, Pick, Section, SelectionPanel,
        Settings, Slider, TableView, Toggle, named,
    },
};

pub fn view(shared: Regulation) -> AnyView {
    let (view, focus) = (Computed::<InferredNetwork>::view(), Setting::local(None));
    Effect::new(move || {
        if let Some(Part::Node(node)) = focus.get()
            && let Some((name, genes)) = untrack(|| view.current()?.selection(node))
        {
            untrack(|| shared.app.select(name, genes));
        }
    });
    let has_few_samples = move || {
        !shared.is_simulated.get()
            && shared
                .table
                .results()
                .is_some_and(|table| table.dataset.values.ncols() < FEW_SAMPLES)
    };
    view! {
        <Settings>
            <DataSettings shared />
            <NetworkSettings shared view />
            <div class="section">
                <More title="Save for other programs">
                    <Downloads files=move || Some(view.current()?.output_files()) />
                    <p class="about">"The edges shown, for Cytoscape, Gephi or igraph."</p>
                </More>
            </div>
        </Settings>
        <Middle shared control=view.control>
            <Show when=has_few_samples>
                <div class="banner offer">
                    <p>"With so few samples, known targets say more about regulators than an inferred network can."</p>
                    <button class="primary" on:click=move |_| shared.app.show_differential(DifferentialView::Regulators, |_| {})>"Score their activities"</button>
                </div>
            </Show>
            <NetworkView panel=view.main() network=move || Some(view.results()?.map.clone()) focus />
        </Middle>
        <Aside>
            <EdgePanel view focus />
            <SelectionPanel hint="Click a regulator to select its targets, or another gene to select it with its neighbours." />
        </Aside>
    }
    .into_any()
}

#[component]
fn NetworkSettings(shared: Regulation, view: Computed<InferredNetwork>) -> impl IntoView {
    let page = shared.page;
    let (method, shown, colour) = (
        field!(page, inference.method),
        field!(page, network.edges_shown),
        field!(page, network.colour),
    );
    let kept = Memo::new(move |_| {
        view.results()
            .map_or(shown.get(), |network| network.edges_kept())
    });
    let threshold = Signal::derive(move || {
        view.results()
            .map(|network| network.threshold())
            .unwrap_or_default()
    });
    let colourings = Memo::new(move |_| {
        shared
            .table
            .results()
            .map(|table| colourings(&table))
            .unwrap_or_default()
    });
    let find = move |suits: &dyn Fn(&(NodeColour, String)) -> bool| {
        colourings.with(|all| all.iter().find(|one| suits(one)).cloned())
    };
    let colour_name = Setting::new(
        move || find(&|one| one.0 == colour.get()).unwrap_or_default().1,
        move |name| colour.set(untrack(|| find(&|one| one.1 == name)).unwrap_or_default().0),
    );
    let options = Signal::derive(move || {
        let none = colour_name.with(String::is_empty).then_some("Choose…");
        named(none, colourings.get().into_iter().map(|(_, name)| name))
    });
    view! {
        <Section title="Inference">
            <Choose label="Method" value=method />
            <RegulatorSettings shared />
            <More title="Settings of the method">
                <MethodSettings settings=field!(page, inference) in_use=Signal::derive(move || vec![method.get()]) />
            </More>
        </Section>
        <Section title="Drawing">
            <Slider label="Threshold: edges shown" value=shown range=Signal::derive(move || 1.0..=kept.get().max(1) as f64) logarithmic=true about=threshold />
            <Pick label="Colour genes by" value=colour_name options />
            <Show when=move || page.with(|page| page.inference.method == InferenceMethod::Aracne && page.inference.bootstraps == 0)>
                <Toggle label="Show removed edges" value=field!(page, network.shows_removed) about="The strongest that were cut as indirect. Click one to see why." />
            </Show>
            <Show when=move || page.with(RegulationPage::has_gold)>
                <Toggle label="Mark known edges" value=field!(page, network.marks_known) />
            </Show>
        </Section>
    }
}

/// The edge in focus, or else the best, over a list of the edges shown.
#[component]
fn EdgePanel(view: Computed<InferredNetwork>, focus: Setting<Option<Part>>) -> impl IntoView {
    let picked = Memo::new(move |_| view.results()?.evidence(focus.get()));
    let panel = view.panel_from(move |network| network.edge_panel(focus.get()));
    view! {
        <Show when=move || picked.read().is_some()>
            <Section title="Edge">
                <p><strong>{move || picked.get().map(|picked| picked.title)}</strong></p>
                <FigureView panel height=210 />
                <p class="about" role="status">{move || picked.get().map(|picked| picked.reason)}</p>
                <TableView table=move || Some(view.results()?.edges_shown()) height=184 on_pick=Callback::new(move |place| focus.set(Some(Part::Edge(place as u32)))) />
            </Section>
        </Show>
    }
}
