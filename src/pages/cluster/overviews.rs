//! Views of the table beside the heat map: profiles, principal components and a pair of genes.

use heatweave_engine::{
    cluster::{GroupBy, Pca},
    data::{Loaded, Side},
};
use heatweave_figures::heat_map::AnnotationBar;
use heatweave_formats::Track;
use heatweave_views::cluster::{ClusterProfiles, PcaPlot, TwoGenes, cluster_title};
use itertools::Itertools;
use leptos::prelude::*;

use super::{settings::group_picker, state::State};
use crate::{
    pool::Computed,
    state::field,
    widgets::{Choose, CoursePicker, FigureView, Number, Results, Text},
};

pub fn profiles(state: State) -> AnyView {
    let (view, side) = (Computed::<ClusterProfiles>::view(), state.examined);
    let on_pick = Callback::new(move |cluster: usize| {
        if let Some(profiles) = untrack(|| view.current()).filter(|_| side.peek() == Side::Genes) {
            let members = profiles.clusters.labelling("").members(cluster).into_iter();
            state.app.select_rows(
                cluster_title(cluster),
                &members.map(|row| row as u32).collect_vec(),
            );
        }
    });
    view! {
        <Results jobs=state.jobs(view.control)>
            <div class="bar">
                <Choose label="Clusters of" value=side />
                <CoursePicker settings=field!(state.page, course) choice=Signal::derive(move || Some(view.results().filter(|_| side.get() == Side::Genes)?.course.clone())) />
            </div>
            <FigureView panel=view.main() on_pick />
        </Results>
    }
    .into_any()
}

/// The tracks that can be drawn as colours.
pub fn colour_tracks(table: &Loaded, side: Side) -> Vec<&Track> {
    table
        .axis(side)
        .tracks
        .iter()
        .filter(|track| AnnotationBar::new(table.axis(side), track).is_some())
        .collect()
}

pub fn pca(state: State) -> AnyView {
    let (view, settings) = (Computed::<PcaPlot>::view(), field!(state.page, pca));
    // The other side has other tracks.
    let side = settings.map(
        |settings| settings.side,
        |settings, side| (settings.side, settings.colour) = (side, GroupBy::Clusters),
    );
    let on_pick = Callback::new(move |at: usize| {
        if let Some(plot) = untrack(|| view.current()).filter(|_| side.peek() == Side::Genes) {
            state.app.select_rows("", &[plot.projection.items[at].0]);
        }
    });
    view! {
        <Results jobs=state.jobs(view.control)>
            <div class="bar">
                <Choose label="Points" value=side />
                {group_picker(["Colour by", "Cluster"], field!(settings, colour), side, colour_tracks)}
                <Number label="Component across" value=field!(settings, axes[0]) range=Pca::COMPONENTS.span() />
                <Number label="Component up" value=field!(settings, axes[1]) range=Pca::COMPONENTS.span() />
            </div>
            <FigureView panel=view.main() on_pick />
        </Results>
    }
    .into_any()
}

pub fn pair(state: State) -> AnyView {
    let (view, names) = (Computed::<TwoGenes>::view(), field!(state.page, pair));
    let selected = move || {
        state
            .app
            .selection
            .with(|selection| selection.genes.first_chunk::<2>().cloned())
    };
    view! {
        <div class="bar">
            <Text label="First gene" value=field!(state.page, pair[0]) />
            <Text label="Second gene" value=field!(state.page, pair[1]) />
            <button disabled=move || selected().is_none() on:click=move |_| names.set(untrack(selected).unwrap_or_default())>"Take two from the selection"</button>
        </div>
        <Results jobs=state.jobs(view.control)><FigureView panel=view.main() /></Results>
    }
    .into_any()
}
