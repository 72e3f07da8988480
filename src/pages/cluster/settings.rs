use heatweave_engine::{
    cluster::GroupBy,
    data::{Loaded, Side},
};
use heatweave_figures::heat_map::ColourScale;
use heatweave_formats::Track;
use heatweave_science::{
    partition::{KMeansSettings, estimated_fuzzifier},
    text::significant,
};
use heatweave_settings::science::FUZZIFIER;
use heatweave_views::cluster::ClusterMethod;
use heatweave_views::cluster::{ClusterPage, ClusterView};
use itertools::Itertools;
use leptos::prelude::*;

use super::state::State;
use crate::{
    loading::later,
    state::{Setting, app, field},
    widgets::{Choose, Declared, More, Number, Pick, Section, Slider, Toggle, control, named},
};

/// Only those that bear on the view.
pub fn of_open_view(state: State) -> AnyView {
    use ClusterView::*;
    let has = move |test: fn(&ClusterPage) -> bool| Memo::new(move |_| state.page.with(test));
    let has_clusters =
        has(|page| page.view != Pair && (page.view != Pca || page.pca.colour == GroupBy::Clusters));
    let (is_pca, has_display) = (
        has(|page| page.view == Pca),
        has(|page| matches!(page.view, HeatMap | Similarity | Profiles)),
    );
    let own = move || match (is_pca.get(), has_clusters.get()) {
        (true, has_clusters) => untrack(|| {
            view! {
            <Section title="PCA">
                <Toggle label="Centre each gene" value=field!(state.clustering, centres_genes) />
                {has_clusters.then(|| view! { <More title="The clusters that colour it">{clustering(state, false)}</More> })}
            </Section>
        }.into_any()
        }),
        (_, true) => untrack(|| {
            view! { <Section title="Clustering">{clustering(state, true)}</Section> }.into_any()
        }),
        _ => ().into_any(),
    };
    view! { {own}{move || has_display.get().then(|| untrack(|| display(state)))} }.into_any()
}

fn clustering(state: State, has_centring: bool) -> AnyView {
    let page = state.clustering;
    let (method, side) = (field!(page, method), state.side);
    let in_force = move || {
        state
            .app
            .table()
            .map(|table| page.with(|page| page.clusters(Side::Genes, &table)))
    };
    let gene_clusters = Setting::new(
        move || in_force().unwrap_or(1),
        move |clusters| state.cut(Side::Genes, clusters),
    );
    let has_tree = move |of: Side| method.get() == ClusterMethod::Hierarchical || side.get() != of;
    let own = move || {
        let method = method.get();
        (method != ClusterMethod::Hierarchical)
            .then(|| later!(|state: State, method: ClusterMethod| of_method(state, method)))
    };
    view! {
            <Choose label="Method" value=method />
            {own}
            <Choose label="Metric" value=field!(page, metric) />
            <Choose label="Linkage" value=field!(page, linkage) />
            <Show when=move || has_tree(Side::Genes)>
                <Slider label="Gene clusters" value=gene_clusters range=up_to(state, Side::Genes, 1000) logarithmic=true />
            </Show>
            <Show when=move || has_tree(Side::Samples)>
                <Slider label="Sample clusters" value=field!(page, sample_clusters) range=up_to(state, Side::Samples, 1000) logarithmic=true />
            </Show>
            {has_centring.then(|| view! { <Toggle label="Centre each gene" value=field!(page, centres_genes) about="Colours and the sample tree then show change, not each gene's usual level." /> })}
            <More>{later!(|state: State| rare(state))}</More>
    }
    .into_any()
}

fn rare(
    State {
        clustering: page, ..
    }: State,
) -> impl IntoView {
    view! {
        <Toggle label="Optimal leaf order" value=field!(page, optimal_order) about="Flips branches so that neighbours are most alike. The tree itself is unchanged." />
        <Toggle label="Cluster every gene" value=field!(page, keeps_every_gene) about="Constant genes, and those that lack over half of their values, are otherwise set aside." />
        {starts(field!(page, k_means))}
    }
}

pub fn starts(settings: Setting<KMeansSettings>) -> AnyView {
    view! {
        {control!(settings, restarts)}
        {control!(settings, seed)}
    }
    .into_any()
}

/// From 1 to the number of items on a side.
fn up_to(state: State, side: Side, most: usize) -> Signal<std::ops::RangeInclusive<f64>> {
    Signal::derive(move || {
        1.0..=state
            .app
            .table()
            .map_or(1, |table| table.axis(side).names.len().min(most)) as f64
    })
}

fn of_method(state: State, method: ClusterMethod) -> AnyView {
    let page = state.clustering;
    let further = match method {
        ClusterMethod::Fuzzy => fuzzifier(state),
        ClusterMethod::Map => view! {
            <div class="pair">
                {control!(page, map.across)}
                {control!(page, map.down)}
            </div>
        }
        .into_any(),
        ClusterMethod::Affinity => view! {
            {control!(page, affinity.preference)}
            {control!(page, affinity.damping)}
        }
        .into_any(),
        ClusterMethod::Leiden => leiden(state),
        _ => ().into_any(),
    };
    let (side, clusters) = (state.side, field!(page, k_means.clusters));
    let k_slider = move || {
        let side = side.get();
        view! { <Slider label=side.pick("Gene clusters, K", "Sample clusters, K") value=clusters range=up_to(state, side, 200) logarithmic=true /> }
    };
    view! {
        <Choose label="Apply it to" value=side />
        {method.takes_k().then_some(k_slider)}
        {further}
    }
    .into_any()
}

pub fn leiden(
    State {
        clustering: page, ..
    }: State,
) -> AnyView {
    view! {
        {control!(page, leiden.resolution)}
        {control!(page, leiden.graph.neighbours)}
        {control!(page, leiden.graph.components)}
        <Toggle label="Scale each gene" value=field!(page, leiden.graph.scale_genes) about="Gives every gene the same weight, as Seurat does." />
        <More title="Random starts">
            {control!(page, leiden.restarts)}
            {control!(page, leiden.seed)}
        </More>
    }
    .into_any()
}

fn fuzzifier(state: State) -> AnyView {
    let given = field!(state.clustering, fuzzifier);
    let suited = move || {
        let (genes, samples) = state
            .app
            .table()
            .map_or((1, 1), |table| table.dataset.values.dim());
        estimated_fuzzifier(state.side.get().pick((genes, samples), (samples, genes)))
    };
    let value = Setting::new(
        move || given.get().unwrap_or_else(suited),
        move |value| given.set(Some(value)),
    );
    let is_suited = Setting::new(
        move || given.get().is_none(),
        move |is: bool| given.set((!is).then(|| value.peek())),
    );
    view! {
        {value.control(FUZZIFIER)}
        <Toggle label="Suit it to the table's size" value=is_suited />
    }
    .into_any()
}

fn display(state: State) -> AnyView {
    view! {
        <Section title="Display">
            <More title="Order and tracks">{later!(|state: State| super::order::and_tracks(state))}</More>
            <More title="Colours and scaling">{later!(|state: State| colours(state))}</More>
        </Section>
    }
    .into_any()
}

fn colours(state: State) -> impl IntoView {
    let page = field!(state.page, display);
    let limits = field!(page, colour_limits);
    let rounded = |limit: f32| significant(limit.into(), 2).parse().unwrap_or(limit);
    let in_force = move || {
        let colour_scale = ColourScale::new(
            &*untrack(|| state.app.table())?,
            state.page.peek().scaling(),
            page.peek().palette,
        );
        Some(colour_scale.limits().map(rounded))
    };
    let has_limits = Setting::new(
        move || limits.get().is_some(),
        move |has: bool| limits.set(in_force().filter(|_| has)),
    );
    let pair = limits.map(
        |limits| limits.unwrap_or_default(),
        |limits, pair| *limits = Some(pair),
    );
    let [low, high] = [
        pair.map(|pair| pair[0], |pair, low| pair[0] = low),
        pair.map(|pair| pair[1], |pair, high| pair[1] = high),
    ];
    view! {
        <Choose label="Colours" value=field!(page, palette) />
        <Toggle label="Colour by z-score" value=field!(page, scales_genes) about="Gives every gene the same range, so a flat gene's noise looks as strong as a real change." />
        <Toggle label="Set the colour limits" value=has_limits />
        <Show when=move || has_limits.get()>
            <div class="pair">
                <Number label="Lowest" value=low range=-1e15..=1e15 />
                <Number label="Highest" value=high range=-1e15..=1e15 />
            </div>
        </Show>
    }
}

/// A list of the clusters, under the second of the `labels`, and of the tracks that `offered` gives.
pub fn group_picker(
    [label, clusters]: [&'static str; 2],
    groups: Setting<GroupBy>,
    side: Setting<Side>,
    offered: fn(&Loaded, Side) -> Vec<&Track>,
) -> AnyView {
    let app = app();
    let name = move || Option::from(groups.get().resolved(&*app.table()?, side.get()));
    let value = Setting::new(
        move || name().unwrap_or_default(),
        move |name: String| groups.set(name.into()),
    );
    let options = Signal::derive(move || {
        let table = app.table();
        let tracks = table.iter().flat_map(|table| offered(table, side.get()));
        // A track that is gone stays listed while it is chosen, so that it can be left.
        let chosen = Some(value.get()).filter(|name| !name.is_empty());
        named(
            Some(clusters),
            tracks
                .map(|track| track.name.clone())
                .chain(chosen)
                .unique(),
        )
    });
    view! { <Pick label value options /> }.into_any()
}
