//! Beside the figure: how the method fared, and what the selection is like.

use heatweave_engine::cluster::{ClusterView, Grouping, Term};
use heatweave_figures::cluster::{Profiles, elbow, unclustered_samples};
use heatweave_science::text::{counted, significant};
use itertools::Itertools;
use leptos::prelude::*;

use super::{checks::chosen_k, meaning::enrichment_job, selected, state::State};
use crate::{
    loading::later,
    pool::Status,
    state::Setting,
    widgets::{Facts, FigureData, FigureView, Results, Section, SelectionPanel, TreeDownloads},
};

const MOST_TERMS: usize = 5;

pub fn fit_facts(grouping: &Grouping) -> Vec<(String, String)> {
    let Some(fit) = &grouping.fit else {
        return Vec::new();
    };
    let clusters = grouping.labels(1).into_iter().flatten().unique().count();
    let outline = [
        ("clusters".to_owned(), clusters.to_string()),
        (
            "converged".to_owned(),
            if fit.converged { "yes" } else { "no" }.to_owned(),
        ),
    ];
    let statistics = fit
        .statistics
        .iter()
        .map(|(name, value)| (name.replace('_', " "), significant(*value, 5)));
    let worst = fit
        .objectives
        .iter()
        .copied()
        .reduce(f64::max)
        .map(|worst| ("worst restart".to_owned(), significant(worst, 5)));
    let mut facts = outline.into_iter().chain(statistics).collect_vec();
    facts.splice(3..3, worst);
    facts
        .iter_mut()
        .for_each(|(name, _)| name[..1].make_ascii_uppercase());
    facts
}

pub fn details(state: State, tab: Setting<ClusterView>) -> AnyView {
    let facts = Memo::new(move |_| {
        state
            .main_side()
            .grouping()
            .map(|grouping| fit_facts(&grouping))
            .unwrap_or_default()
    });
    let has_elbow = Memo::new(move |_| {
        state
            .page
            .with(|page| page.method.takes_k() && page.view == ClusterView::HeatMap)
    });
    let hint = Signal::derive(move || match tab.get() {
        ClusterView::HeatMap => {
            "Click a branch of either tree, a cluster's coloured band or a name; Shift adds. Drag along the names for a stretch, or paste a list into the search box."
        }
        ClusterView::Markers => {
            "Click a gene, or select all the markers with a button under the plot."
        }
        _ => "Select genes in the heat map, the profiles or the markers.",
    });
    let has_samples = Memo::new(move |_| !state.selected_samples.read().1.is_empty());
    let has_rows = Memo::new(move |_| !state.selected_rows.read().is_empty());
    view! {
        <Show when=move || !facts.read().is_empty()>
            <Section title="Result"><Facts facts=move || facts.get() /></Section>
        </Show>
        <Show when=move || has_elbow.get()>{later!(|state: State| elbow_panel(state))}</Show>
        <Show when=move || has_samples.get()>{later!(|state: State| selected::samples(state))}</Show>
        <SelectionPanel hint>{selected::cluster_picker(state)}</SelectionPanel>
        <Show when=move || has_rows.get()>{later!(|state: State, tab: Setting<ClusterView>| selection_details(state, tab))}</Show>
        <Show when=move || tab.get() == ClusterView::HeatMap><TreeDownloads genes=state.genes.job samples=state.samples.job /></Show>
    }
    .into_any()
}

fn elbow_panel(state: State) -> AnyView {
    let job = state.job(|page, data| Some(page.elbow(data)));
    let (chosen, on_pick) = chosen_k(state);
    view! {
        <Section title="Choosing K">
            <Results jobs=[job.control]>
                <FigureView name="elbow" height=200 figure=move || job.outcome().map(|curve| elbow(&curve, chosen.get())) data=job on_pick />
            </Results>
            <p class="about">"More clusters always fit better. Look for the bend after which they add little, and click it."</p>
        </Section>
    }
    .into_any()
}

fn selection_details(state: State, tab: Setting<ClusterView>) -> AnyView {
    let job = enrichment_job(state);
    let along =
        Memo::new(move |_| Some(unclustered_samples(&*state.app.table()?, &state.page.get())));
    let profile = move || {
        Some(Profiles::of_genes(
            &*state.app.table()?,
            &*state.colouring.get()?,
            &state.selected_rows.read(),
            &along.get()?,
        ))
    };
    let best = Memo::new(move |_| {
        let is_current = job.control.status.get() == Status::Current;
        let terms = job.outcome().filter(|_| is_current).unwrap_or_default();
        let fact = |term: &Term| (term.name.replace('_', " "), significant(term.q, 2));
        terms
            .iter()
            .take(MOST_TERMS)
            .filter(|term| term.overlap.shared > 1)
            .map(fact)
            .collect_vec()
    });
    // Nobody asked for this test, so a mismatch of names is told quietly and not as an error.
    let remark = move || match job.control.status.get() {
        Status::Failed(error) => error.to_string(),
        Status::Current if let Some((enrich, terms)) = job.done() => {
            let passed = terms.iter().filter(|term| term.q < 0.05).count();
            format!(
                "False discovery rates in {}, with {} under 0.05.",
                enrich.sets.name,
                counted(passed, "set")
            )
        }
        _ => "Testing gene sets…".to_owned(),
    };
    let data = FigureData::new(
        move || Vec::from_iter(profile().map(|profile| profile.table())),
        String::new,
    );
    let is_working = move || matches!(job.control.status.get(), Status::Working(_)).to_string();
    view! {
        <Section title="Profile"><FigureView name="profile" height=140 figure=profile data /></Section>
        <Section title="Closest gene sets">
            <Facts facts=move || best.get() />
            <p class="about" aria-busy=is_working>{remark}</p>
            <Show when=move || tab.get() != ClusterView::Enrichment>
                <button on:click=move |_| tab.set(ClusterView::Enrichment)>"All sets and counts"</button>
            </Show>
        </Section>
    }
    .into_any()
}
