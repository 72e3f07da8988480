//! The Pathways page: five views, each with its own settings and figures.

mod diagram;
mod editor;
pub mod examples;
mod factors;
mod learning;
mod network;
mod paradigm;
mod protein;

use heatweave_engine::pathways::PathwaysView;
use leptos::prelude::*;

use crate::{
    state::{app, field},
    widgets::{Tabs, UsesDataset},
};

pub fn page() -> AnyView {
    let view = field!(app().project, pathways.view);
    let page = field!(app().project, pathways);
    provide_context(UsesDataset(Signal::derive(move || {
        page.with(|page| match page.view {
            PathwaysView::Learning => page.learning.cases.genes.is_some(),
            PathwaysView::Paradigm => page.paradigm.uses_dataset,
            _ => false,
        })
    })));
    (move || {
        untrack(match view.get() {
            PathwaysView::Network => network::view,
            PathwaysView::Learning => learning::view,
            PathwaysView::Factors => factors::view,
            PathwaysView::Paradigm => paradigm::view,
            PathwaysView::Protein => protein::view,
        })
    })
    .into_any()
}

#[component]
fn Views() -> impl IntoView {
    view! { <Tabs label="View" value=field!(app().project, pathways.view) /> }
}
