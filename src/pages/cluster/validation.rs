//! Views for choosing K and for judging the clusters.

use heatweave_engine::{cluster::GroupBy, data::Side};
use heatweave_settings::science::GAP_REFERENCES;
use heatweave_views::cluster::{
    Agreement, ChoosingK, GapPlot, ShuffledTree, Silhouettes, Stabilities,
};
use leptos::prelude::*;

use super::{settings::group_picker, state::State};
use crate::{
    pool::Computed,
    state::{Setting, field},
    widgets::{Choose, Declared, FigureView, Results},
};

/// What a click on a plot over K does.
pub fn choose_k(state: State, side: Setting<Side>) -> Callback<usize> {
    Callback::new(move |point: usize| {
        state
            .clustering
            .update(|settings| settings.choose_k(side.peek(), point + 1))
    })
}

pub fn choosing(state: State) -> AnyView {
    let (elbow, gap) = (Computed::<ChoosingK>::view(), Computed::<GapPlot>::view());
    let on_pick = choose_k(state, state.examined);
    view! {
        <div class="bar">
            <Choose label="Clusters of" value=state.examined />
            {field!(state.clustering, gap_references).control(GAP_REFERENCES)}
        </div>
        <Results jobs=state.jobs(elbow.control)><FigureView panel=elbow.main() on_pick /></Results>
        <Results jobs=[gap.control]><FigureView panel=gap.main() on_pick /></Results>
    }
    .into_any()
}

pub fn quality(state: State) -> AnyView {
    let (widths, shuffled) = (
        Computed::<Silhouettes>::view(),
        Computed::<ShuffledTree>::view(),
    );
    let stable = Computed::<Stabilities>::view();
    view! {
        <div class="bar"><Choose label="Clusters of" value=state.examined /></div>
        <Results jobs=state.jobs(widths.control)><FigureView panel=widths.main() /></Results>
        <Results jobs=[stable.control]><FigureView panel=stable.main() height=170 /></Results>
        <Show when=move || !shuffled.control.is_lacking()>
            <Results jobs=[shuffled.control]>
                <p class="about bar">"Shuffling each gene's values leaves only noise, which still gives a tree. Cophenetic r says how well a tree's heights keep the distances."</p>
                <FigureView panel=shuffled.main() />
            </Results>
        </Show>
    }
    .into_any()
}

pub fn compare(state: State) -> AnyView {
    let (view, compare) = (Computed::<Agreement>::view(), field!(state.page, compare));
    let (side, method) = (state.examined, field!(compare, method));
    let groups = field!(compare, track);
    let is_clustering = move || {
        state
            .app
            .table()
            .is_some_and(|table| groups.get().resolved(&table, side.get()) == GroupBy::Clusters)
    };
    view! {
        <div class="bar">
            <Choose label="Clusters of" value=side />
            {group_picker(["Compare with", "Another clustering"], groups, side, |table, side| table.group_tracks(side))}
            <Show when=is_clustering>
                <Choose label="Its method" value=method />
                <Choose label="Its metric" value=field!(compare, metric) />
                <Show when=move || method.get() == Default::default()><Choose label="Its linkage" value=field!(compare, linkage) /></Show>
            </Show>
        </div>
        <Results jobs=state.jobs(view.control)><FigureView panel=view.main() /></Results>
    }
    .into_any()
}
