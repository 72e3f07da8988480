//! Whether clusters hold: their stability, consensus subtypes, and a classifier.

use heatweave_engine::{Table, cluster::GroupBy, data::Side, row};
use heatweave_science::validation::consensus::MOST_CLUSTERS;
use heatweave_views::cluster::{Classification, ClusterView, Stabilities, Subtypes};
use leptos::prelude::*;

use super::{settings::group_picker, state::State};
use crate::{
    pool::Computed,
    state::{Setting, field},
    widgets::{
        Choose, Facts, FigureView, FileSetting, More, Number, Results, Section, SortableTable,
        Toggle, control, once,
    },
};

/// For beside a figure of the clusters.
pub fn stability(state: State) -> impl IntoView {
    let view = Computed::<Stabilities>::view();
    view! {
        <Results jobs=[view.control] is_quiet=true>
            <Choose label="Stability of" value=state.examined />
            <Facts facts=move || view.results().map(|view| view.facts()).unwrap_or_default() />
            <p class="about">"How well each cluster comes back when the method is run on 80% of the data, from 0 to 1."</p>
        </Results>
    }
}

pub fn settings(state: State, tab: ClusterView) -> AnyView {
    let settings = field!(state.page, subtypes);
    if tab == ClusterView::Classify {
        let (samples, new) = (
            Setting::new(|| Side::Samples, |_| ()),
            field!(settings, new_samples),
        );
        return view! {
            <Section title="Classifier">
                {group_picker(["Groups to learn", "The sample clusters"], field!(settings, groups), samples, |table, side| table.group_tracks(side))}
                <FileSetting label="New samples" value=new example="gene   new1  new2\nCD3D   9.1   4.2" about="A table of the same kind as the open one. Samples of the open one that have no group are classified too." />
                <Show when=move || new.with(Option::is_some)>
                    <Toggle label="Centre genes in each table" value=field!(settings, centres_tables) about="For another platform. It is right only if both tables have a like mix of groups." />
                </Show>
            </Section>
        }
        .into_any();
    }
    view! {
        <Section title="Consensus">
            <Choose label="Metric" value=field!(state.clustering, metric) />
            <Choose label="Linkage" value=field!(settings, linkage) />
            {control!(settings, consensus.most_clusters)}
            <More>
                {control!(settings, consensus.resamples)}
                {control!(settings, consensus.references)}
                {control!(settings, consensus.seed)}
            </More>
        </Section>
    }
    .into_any()
}

pub fn consensus(state: State) -> AnyView {
    let (view, asked) = (
        Computed::<Subtypes>::view(),
        field!(state.page, subtypes.clusters),
    );
    let clusters = Setting::new(
        move || {
            asked
                .get()
                .or(view.results().map(|view| view.found.clusters))
                .unwrap_or(2)
        },
        move |clusters| asked.set(Some(clusters)),
    );
    let keep = move || {
        let found = &view.current()?.found;
        let labels = found.grouping.labels(found.clusters);
        let name = state.keep_track("subtype", |track, samples| {
            let rows = samples.iter().zip(&labels).map(|(sample, label)| {
                row![
                    sample,
                    label.map_or(String::new(), |label| format!("S{}", label + 1))
                ]
            });
            Table::of_rows("track", ["sample", track], rows)
        })?;
        state
            .page
            .update(|page| page.subtypes.groups = GroupBy::Track(name));
        Some(())
    };
    view! {
        <Results jobs=state.jobs(view.control)>
            <div class="bar">
                <Number label="Subtypes, K" value=clusters range=2.0..=MOST_CLUSTERS as f64 />
                <button disabled=move || view.current().is_none() title="For Classify, Differential and Survival" on:click=once(move || _ = untrack(keep))>"Keep them as a track"</button>
            </div>
            <FigureView panel=view.main() />
        </Results>
    }
    .into_any()
}

pub fn classify(state: State) -> AnyView {
    let view = Computed::<Classification>::view();
    let panel = view.main();
    view! {
        <Results jobs=state.jobs(view.control)>
            <FigureView panel />
            <SortableTable table=move || panel.table("predictions") />
        </Results>
    }
    .into_any()
}

pub fn details(state: State, tab: ClusterView) -> AnyView {
    if tab == ClusterView::Classify {
        let view = Computed::<Classification>::view();
        let select = move |_| {
            let genes = untrack(|| view.current()).map(|view| {
                view.0
                    .genes
                    .iter()
                    .map(|([name, _], _)| name.clone())
                    .collect()
            });
            genes
                .into_iter()
                .for_each(|genes| state.app.select("the classifier's genes", genes));
        };
        return view! {
            <Show when=move || view.results().is_some()>
                <Section title="Cross-validation">
                    <Facts facts=move || view.results().map(|view| view.facts()).unwrap_or_default() />
                    <FigureView panel=view.panel("gene-counts") height=160 />
                    <button on:click=select>"Select its genes"</button>
                </Section>
            </Show>
        }
        .into_any();
    }
    let view = Computed::<Subtypes>::view();
    view! {
        <Show when=move || view.results().is_some()>
            <Section title="Are they real?">
                <p>{move || view.results().map(|view| view.found.verdict())}</p>
                <FigureView panel=view.panel("ambiguity") height=230 on_pick=move |at: usize| field!(state.page, subtypes.clusters).set(Some(at + 2)) />
                <Facts facts=move || view.results().map(|view| view.facts()).unwrap_or_default() />
            </Section>
        </Show>
    }
    .into_any()
}
