//! The Cluster page.

mod aside;
mod heat_map;
mod navigation;
mod nearest;
mod order;
mod other_items;
mod overviews;
mod search;
mod selected;
mod settings;
mod state;
mod subtypes;
mod umap;
mod validation;

use heatweave_engine::{Error, data::Step};
use heatweave_settings::Choice;
use heatweave_views::cluster::ClusterView;
use leptos::prelude::*;

use self::state::State;
use crate::{
    loading::later,
    state::field,
    widgets::{Aside, DatasetPanel, Page, ReadingLine, Settings, Tabs},
};

const TABS: [(&str, &[ClusterView]); 3] = {
    use ClusterView::*;
    [
        ("Look", &[HeatMap, Profiles, Similarity, Pca, Umap]),
        ("Check the clusters", &[Pair, Choosing, Quality, Compare]),
        ("Go further", &[Subtypes, Classify, Other]),
    ]
};

pub fn page() -> AnyView {
    let state = State::new();
    let page = state.page;
    let shown = field!(page, view);
    let is_other = Memo::new(move |_| shown.get() == ClusterView::Other);
    let batches = Memo::new(move |_| {
        state
            .map
            .current()
            .filter(|_| shown.get() == ClusterView::HeatMap)?
            .batch_warning()
    });
    let content = move || match shown.get() {
        ClusterView::HeatMap => untrack(|| heat_map::expression(state)),
        view => later!(|view: ClusterView, state: State| results(view)(state)),
    };
    let own_settings = Memo::new(move |_| {
        Some(shown.get()).filter(|tab| {
            matches!(
                tab,
                ClusterView::Other
                    | ClusterView::Umap
                    | ClusterView::Subtypes
                    | ClusterView::Classify
            )
        })
    });
    let settings = move || match own_settings.get() {
        Some(ClusterView::Other) => later!(|state: State| other_items::settings(state)),
        Some(ClusterView::Umap) => {
            later!(|state: State| view! { <DatasetPanel /> {umap::settings(state)} })
        }
        Some(tab) => later!(
            |state: State, tab: ClusterView| view! { <DatasetPanel /> {subtypes::settings(state, tab)} }
        ),
        None => untrack(|| {
            view! { <DatasetPanel pastes=true /> {settings::of_open_view(state)} }.into_any()
        }),
    };
    view! {
        <Page>
            <Settings>{settings}</Settings>
            <div class="results">
                <Show when=move || !is_other.get()><ReadingLine /></Show>
                <Tabs label="View" value=shown groups=&TABS />
                <Show when=move || shown.get() == ClusterView::HeatMap><crate::welcome::FirstLine /></Show>
                {move || (shown.get() != ClusterView::HeatMap).then(|| view! { <p class="about bar">{crate::widgets::glossed(shown.get().about())}</p> })}
                {fewer_genes(state)}
                {move || batches.get().map(|warning| view! { <p class="banner" role="note">{warning}</p> })}
                {content}
            </div>
            <Aside>
                <Show when=move || shown.get() == ClusterView::HeatMap && state.app.selection.with(|selection| selection.genes.is_empty())><crate::welcome::WaysIn /></Show>
                {aside::details(state, shown)}
            </Aside>
        </Page>
    }
    .into_any()
}

fn results(view: ClusterView) -> fn(State) -> AnyView {
    match view {
        ClusterView::HeatMap => heat_map::expression,
        ClusterView::Similarity => heat_map::similarity,
        ClusterView::Profiles => overviews::profiles,
        ClusterView::Pca => overviews::pca,
        ClusterView::Umap => umap::results,
        ClusterView::Pair => overviews::pair,
        ClusterView::Choosing => validation::choosing,
        ClusterView::Quality => validation::quality,
        ClusterView::Compare => validation::compare,
        ClusterView::Subtypes => subtypes::consensus,
        ClusterView::Classify => subtypes::classify,
        ClusterView::Other => other_items::results,
    }
}

/// Offers fewer genes when a clustering of them would not fit in memory.
fn fewer_genes(state: State) -> impl IntoView {
    let is_too_large = move || {
        matches!(
            state.map.control.error(),
            Some(Error::Science(heatweave_science::Error::TooLarge { .. }))
        )
    };
    let keep = move |_| {
        if let Some(mut data) = untrack(|| state.app.data()) {
            data.steps.push(Step::MostVariable(2000));
            state.app.open(data);
        }
    };
    view! {
        <Show when=is_too_large>
            <div class="bar"><button class="primary" on:click=keep>"Keep the 2,000 most variable genes"</button></div>
        </Show>
    }
}
