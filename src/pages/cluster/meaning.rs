//! From clusters to meaning: marker genes and enriched gene sets.

use heatweave_engine::{
    cluster::{ClusterView, Enrich, bundled_gene_sets},
    data::Side,
};
use heatweave_figures::cluster as figures;
use heatweave_science::text::counted;
use itertools::Itertools;
use leptos::prelude::*;

use super::state::State;
use crate::{
    pool::Job,
    state::{Setting, field},
    widgets::{
        FigureData, FigureView, FileButton, KEPT_SETS, Needs, Number, Pick, Results, TableView,
        kept_library, named,
    },
};

pub fn markers(state: State) -> AnyView {
    let State { app, page, .. } = state;
    let levels = Memo::new(move |_| {
        app.table()
            .map(|table| {
                page.get()
                    .marker_levels(&table, state.samples.grouping().as_deref())
            })
            .unwrap_or_default()
    });
    let job = Job::new(move || {
        let levels = Some(levels.get()).filter(|levels| !levels.is_empty())?;
        Some(page.get().markers(&app.data()?, &*app.table()?, &levels))
    });
    let track = Setting::new(
        move || {
            app.table()
                .and_then(|table| Some(page.get().marker_track(&table)?.name.clone()))
                .unwrap_or_default()
        },
        move |name| page.update(|page| page.markers.track = Some(name)),
    );
    let tracks = Signal::derive(move || {
        let table = app.table();
        named(
            Some("Cluster"),
            table
                .iter()
                .flat_map(|table| table.group_tracks(Side::Samples))
                .map(|track| track.name.clone()),
        )
    });
    let level = move |label, none: &'static str, level: Setting<Option<String>>| {
        view! { <Pick label value=level.or_empty() options=Signal::derive(move || named(Some(none), levels.get())) /> }
    };
    let select = move |is_up: bool| {
        move || {
            let (markers, tests) = job.done()?;
            let called = tests
                .genes
                .iter()
                .filter(|(.., test)| tests.is_up(test, &markers.settings) == Some(is_up));
            let genes = called.map(|([name, _], ..)| name.clone()).collect_vec();
            let name = format!("higher in {}", tests.groups[usize::from(!is_up)].0);
            let label = format!("Select {} {name}", counted(genes.len(), "gene"));
            Some(
                view! { <button disabled=genes.is_empty() on:click=move |_| app.select(name.clone(), genes.clone())>{label}</button> },
            )
        }
    };
    let pick = Callback::new(move |at: usize| {
        if let Some(tests) = untrack(|| job.outcome()) {
            app.select("", vec![tests.genes[at].0[0].clone()]);
        }
    });
    let figure = move || {
        job.done()
            .map(|(markers, tests)| figures::volcano(&tests, &markers.settings))
    };
    let methods = move || {
        let is_of_clusters = job
            .request()
            .is_some_and(|markers| markers.clusters.is_some());
        let clustering = is_of_clusters.then(|| state.samples.paragraph());
        format!("{}\n{}", clustering.unwrap_or_default(), job.paragraph())
    };
    view! {
        <div class="bar">
            <Pick label="Groups" value=track options=tracks />
            {level("Markers of", "Smallest", field!(page, markers.group))}
            {level("Against", "The rest", field!(page, markers.against))}
            <Number label="FDR below" value=field!(page, markers.fdr) range=0.0..=1.0 />
            <Show when=move || job.outcome().is_none_or(|tests| tests.has_fold_changes)>
                <Number label="Fold change" value=field!(page, markers.fold) range=1.0..=1000.0 />
            </Show>
        </div>
        <Results jobs=state.jobs(&[job.control])>
            <FigureView name="volcano" figure data=FigureData::new(move || job.tables(), methods) on_pick=pick>{select(true)}{select(false)}</FigureView>
            <TableView table=move || job.tables().pop() height=160 on_pick=pick />
        </Results>
    }
    .into_any()
}

/// The enrichment of the selection.
pub fn enrichment_job(state: State) -> Job<Enrich> {
    let State { app, page, .. } = state;
    Job::new(move || {
        page.get()
            .enrich(&app.data()?, &*app.table()?, &app.selection.get())
    })
}

pub fn enrichment(state: State) -> AnyView {
    let State { app, page, .. } = state;
    let job = enrichment_job(state);
    let (sets, background) = (field!(page, gene_sets), field!(page, background));
    let libraries = Memo::new(move |_| {
        let bundled = app
            .table()
            .map(|table| bundled_gene_sets(&table))
            .unwrap_or_default();
        bundled
            .into_iter()
            .chain(sets.get().filter(|sets| !sets.is_bundled()))
            .collect_vec()
    });
    let library = Setting::new(
        move || {
            app.table()
                .map(|table| page.get().library(&table).file)
                .unwrap_or_default()
        },
        move |file: String| {
            let known = libraries
                .get_untracked()
                .into_iter()
                .find(|source| source.file == file);
            sets.set(known.or_else(|| kept_library(app, &app.project.peek())))
        },
    );
    let options = Signal::derive(move || {
        let mut options = libraries
            .get()
            .into_iter()
            .map(|source| (source.file, source.name))
            .collect_vec();
        let has_kept = app.project.with(|project| !project.gene_sets.is_empty());
        if has_kept && options.iter().all(|(_, name)| name != KEPT_SETS) {
            options.push(("kept".to_owned(), KEPT_SETS.to_owned()));
        }
        options
    });
    let has_selection =
        Memo::new(move |_| app.selection.with(|selection| !selection.genes.is_empty()));
    let needs = move || {
        view! {
            <Needs what="Select some genes first: a cluster or a branch of the heat map, or the markers of a group of samples.">
                <button on:click=move |_| page.update(|page| page.view = ClusterView::Markers)>"Find markers"</button>
            </Needs>
        }
    };
    view! {
        <div class="bar">
            <Pick label="Gene sets" value=library options />
            <FileButton label="Open your own sets" on_file=move |source| sets.set(Some(source)) />
            {move || match background.get() {
                Some(source) => view! { <button on:click=move |_| background.set(None)>{format!("Remove the background {}", source.name)}</button> }.into_any(),
                None => view! { <FileButton label="Open another background" on_file=move |source| background.set(Some(source)) /> }.into_any(),
            }}
        </div>
        <Results jobs=state.jobs(&[job.control])>
            <Show when=move || has_selection.get() fallback=needs>
                <FigureView name="enrichment" figure=move || job.outcome().map(|terms| figures::enrichment(&terms)) data=job />
                <TableView table=move || job.tables().pop() height=240 />
            </Show>
        </Results>
    }
    .into_any()
}
