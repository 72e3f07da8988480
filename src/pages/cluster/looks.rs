//! Views of the table beside the heat map: profiles, principal components and a pair of genes.

use heatweave_engine::data::Side;
use heatweave_figures::{
    cluster::{self as figures, Profiles},
    heat_map::Strip,
};
use itertools::Itertools;
use leptos::prelude::*;

use super::{selected::cluster_title, state::State};
use crate::{
    state::field,
    widgets::{Choose, FigureData, FigureView, Number, Pick, Results, Text, named},
};

pub fn profiles(state: State) -> AnyView {
    let State { app, page, .. } = state;
    let figure = move || {
        let (table, page, own) = (app.table()?, page.get(), state.main_side());
        let along = figures::profile_order(&table, &page, &*state.genes.arrangement.get()?);
        Some(Profiles::of_clusters(
            &table,
            &*state.colouring.get()?,
            page.side,
            (&*own.grouping()?, own.clusters.get()),
            &along,
        ))
    };
    let pick = move |cluster: usize| {
        if let Some(grouping) = state
            .genes
            .grouping()
            .filter(|_| page.peek().side == Side::Genes)
        {
            let members = grouping
                .labelling("", state.genes.clusters.peek())
                .members(cluster);
            app.select_rows(
                cluster_title(cluster),
                &members.into_iter().map(|row| row as u32).collect_vec(),
            );
        }
    };
    let tables = move || {
        [
            Vec::from_iter(figure().map(|profiles| profiles.table())),
            state.main_side().tables(),
        ]
        .concat()
    };
    let data = FigureData::new(tables, move || state.main_side().paragraph());
    view! {
        <Results jobs=state.jobs(&[])>
            <div class="bar"><Choose label="Clusters of" value=field!(page, side) /></div>
            <FigureView name="profiles" figure data on_pick=Callback::new(move |cluster| untrack(|| pick(cluster))) />
        </Results>
    }
    .into_any()
}

pub fn pca(state: State) -> AnyView {
    let State { app, page, .. } = state;
    let job = state.job(|page, data| Some(page.pca(data)));
    let side = field!(page, pca_side);
    let current = move || {
        let (done, projection) = job.done()?;
        (Some(done.items.data) == app.data() && done.items.side == side.get()).then_some(projection)
    };
    let figure = move || {
        Some(figures::pca(
            &*current()?,
            &*app.table()?,
            &page.get(),
            state.side(side.get()).grouping().as_deref(),
        ))
    };
    let options = Signal::derive(move || {
        let table = app.table();
        let tracks = table
            .iter()
            .flat_map(|table| &table.axis(side.get()).tracks);
        named(
            Some("Cluster"),
            tracks.filter_map(|track| Some(Strip::new(track, 0)?.name)),
        )
    });
    let pick = move |at: usize| {
        if let Some(projection) = untrack(current).filter(|_| side.peek() == Side::Genes) {
            app.select_rows("", &[projection.items[at].0]);
        }
    };
    view! {
        <Results jobs=state.jobs(&[job.control])>
            <div class="bar">
                <Choose label="Points" value=side />
                <Pick label="Colour by" value=field!(page, pca_track) options />
                <Number label="Component across" value=field!(page, pca_axes[0]) range=1.0..=50.0 />
                <Number label="Component up" value=field!(page, pca_axes[1]) range=1.0..=50.0 />
            </div>
            <FigureView name="pca" figure data=job on_pick=Callback::new(pick) />
        </Results>
    }
    .into_any()
}

pub fn pair(state: State) -> AnyView {
    let State { app, page, .. } = state;
    let job = state.job(|page, data| Some(page.gene_pair(data)));
    let names = field!(page, pair);
    let selected = move || {
        app.selection
            .with(|selection| selection.genes.first_chunk::<2>().cloned())
    };
    view! {
        <div class="bar">
            <Text label="First gene" value=field!(page, pair[0]) />
            <Text label="Second gene" value=field!(page, pair[1]) />
            <button disabled=move || selected().is_none() on:click=move |_| names.set(untrack(selected).unwrap_or_default())>"Take two from the selection"</button>
        </div>
        <Results jobs=state.jobs(&[job.control])>
            <FigureView name="two-genes" figure=move || job.outcome().map(|pair| figures::gene_pair(&pair)) data=job />
        </Results>
    }
    .into_any()
}
