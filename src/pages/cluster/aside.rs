//! Beside the figure: how the method fared, and what the selection is like.

use heatweave_engine::{
    cluster::{GroupBy, Grouping},
    differential::Term,
};
use heatweave_science::text::{counted, significant};
use heatweave_views::cluster::{ClusterMethod, ClusterView, Clusters, ElbowPlot, SelectionProfile};
use heatweave_views::differential::{DifferentialView, Enrichment};
use itertools::Itertools;
use leptos::prelude::*;

use super::{selected, state::State, subtypes, validation::choose_k};
use crate::{
    loading::later,
    pool::{Computed, Status},
    state::{Setting, app},
    widgets::{Downloads, Facts, FigureView, More, Results, Section, SelectionPanel},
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
    let clusters = Computed::<Clusters>::view_when(move || {
        use ClusterView::*;
        matches!(tab.get(), HeatMap | Profiles | Quality | Compare)
            && state
                .clustering
                .with(|settings| settings.method != ClusterMethod::Hierarchical)
    });
    let facts = Memo::new(move |_| {
        clusters
            .results()
            .map(|clusters| fit_facts(clusters.grouping()))
            .unwrap_or_default()
    });
    let has_elbow = move || {
        tab.get() == ClusterView::HeatMap
            && state.clustering.with(|settings| settings.method.takes_k())
    };
    let hint = Signal::derive(move || match tab.get() {
        ClusterView::HeatMap => {
            "Click a branch of either tree, a cluster's coloured band or a name; Shift adds. Drag along the names for a stretch, or paste a list into the search box."
        }
        ClusterView::Umap => {
            "Click a point for its group, or drag around some; Shift adds. They can then be kept as a track."
        }
        _ => "Select genes in the heat map or the profiles.",
    });
    let find_markers = move |_| {
        state
            .app
            .show_differential(DifferentialView::Markers, |page| {
                page.contrast.design = Default::default();
                (page.contrast.design.track, page.uses_file) = (GroupBy::Clusters, false);
            })
    };
    let subtypes_tab = Memo::new(move |_| {
        Some(tab.get()).filter(|tab| matches!(tab, ClusterView::Subtypes | ClusterView::Classify))
    });
    let has_samples = Memo::new(move |_| !state.selected_samples.read().genes.is_empty());
    let has_rows = Memo::new(move |_| !state.selected_rows.read().is_empty());
    view! {
        <Show when=move || !facts.read().is_empty()>
            <Section title="Result"><Facts facts=move || facts.get() /></Section>
        </Show>
        {move || subtypes_tab.get().map(|tab| later!(|state: State, tab: ClusterView| subtypes::details(state, tab)))}
        <Show when=move || matches!(tab.get(), ClusterView::Profiles | ClusterView::Quality)>
            <Section title="Stability">{later!(|state: State| subtypes::stability(state))}</Section>
        </Show>
        <Show when=has_elbow>{later!(|state: State| elbow_panel(state))}</Show>
        <Show when=move || has_samples.get()>{later!(|state: State| selected::samples(state))}</Show>
        <SelectionPanel hint>{selected::cluster_picker(state)}</SelectionPanel>
        <Show when=move || state.selected_rows.read().len() == 1>
            <div class="section"><More title="Nearest genes">{later!(|state: State| super::nearest::genes(state))}</More></div>
        </Show>
        <Show when=move || has_rows.get()>{later!(|| selection_details())}</Show>
        <Show when=move || tab.get() == ClusterView::HeatMap>
            <div class="section"><button on:click=find_markers>"Markers of the sample clusters"</button></div>
            <div class="section"><More title="Are the clusters stable?">{later!(|state: State| subtypes::stability(state))}</More></div>
            <div class="section"><More title="Save for other programs">{later!(|state: State| tree_files(state))}</More></div>
        </Show>
    }
    .into_any()
}

fn tree_files(state: State) -> impl IntoView {
    view! {
        <Downloads files=move || Some(state.map.current()?.output_files()) />
        <p class="about">"Java TreeView opens the .cdt with the .gtr and .atr beside it. The .nwk files are Newick trees."</p>
    }
}

fn elbow_panel(state: State) -> AnyView {
    let view = Computed::<ElbowPlot>::view();
    view! {
        <Section title="Choosing K">
            <Results jobs=[view.control]><FigureView panel=view.main() height=200 on_pick=choose_k(state, state.side) /></Results>
            <p class="about">"More clusters always fit better. Look for the bend after which they add little, and click it."</p>
        </Section>
    }
    .into_any()
}

fn selection_details() -> AnyView {
    let app = app();
    let (profile, enrichment) = (
        Computed::<SelectionProfile>::view(),
        Computed::<Enrichment>::view(),
    );
    let best = Memo::new(move |_| {
        let terms = enrichment
            .current()
            .map(|terms| terms.0.outcome.clone())
            .unwrap_or_default();
        let fact = |term: &Term| (term.name.replace('_', " "), significant(term.q, 2));
        terms
            .iter()
            .take(MOST_TERMS)
            .filter(|term| term.overlap.shared > 1)
            .map(fact)
            .collect_vec()
    });
    // Nobody asked for this test, so a mismatch of names is told quietly and not as an error.
    let remark = move || match (enrichment.control.error(), enrichment.current().as_deref()) {
        (Some(error), _) => error.to_string(),
        (_, Some(Enrichment(terms))) => {
            let passed = terms.iter().filter(|term| term.q < 0.05).count();
            format!(
                "False discovery rates in {}, with {} under 0.05.",
                terms.method.sets.name,
                counted(passed, "set")
            )
        }
        _ => "Testing gene sets…".to_owned(),
    };
    let height = Memo::new(move |_| {
        if profile.results().is_some_and(|profile| profile.is_course) {
            220
        } else {
            140
        }
    });
    let is_working = move || matches!(enrichment.control.status(), Status::Working(_)).to_string();
    view! {
        <Section title="Profile">{move || { let height = height.get(); untrack(|| view! { <FigureView panel=profile.main() height /> }) }}</Section>
        <Section title="Closest gene sets">
            <Facts facts=move || best.get() />
            <p class="about" aria-busy=is_working>{remark}</p>
            <button on:click=move |_| app.show_differential(DifferentialView::Enrichment, |_| {})>"All sets and counts"</button>
        </Section>
    }
    .into_any()
}
