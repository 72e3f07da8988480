//! The Differential page.

mod design;
mod genes;
mod quality;
mod regulators;
mod sets;

use heatweave_engine::{Source, data::Data, differential::Results as Tests};
use heatweave_settings::Choice;
use heatweave_views::differential::{
    Contrast, DifferentialPage, DifferentialView as Tab, Experiment,
};
use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use crate::{
    examples::EXAMPLES,
    pool::{self, Computed, Control},
    state::{App, Setting, app, field, files},
    widgets::{
        Aside, DatasetPanel, Needs, Page, ReadingLine, SelectionPanel, Settings, Tabs, dropped_file,
    },
};

/// A file larger than this is taken for a matrix without being read as a table of results.
const LARGEST_RESULTS: f64 = 4e7;

#[derive(Clone, Copy)]
struct State {
    app: App,
    page: Setting<DifferentialPage>,
    tab: Setting<Tab>,
    uses_file: Memo<bool>,
}

impl State {
    /// A view's jobs, after the reading of any file that is being opened.
    fn jobs(self, own: Control) -> [Control; 2] {
        [self.app.reading.control, own]
    }

    fn select(self, genes: Option<heatweave_formats::GeneSet>) {
        genes
            .into_iter()
            .for_each(|genes| self.app.selection.set(genes.into()));
    }

    /// A table of results is taken as one, and any other file as a dataset.
    fn take(self, source: Source) {
        spawn_local(async move {
            let is_small = files::held(&source).is_some_and(|blob| blob.size() < LARGEST_RESULTS);
            let read = if is_small {
                pool::run(&Tests::File(source.clone(), None)).await.ok()
            } else {
                None
            };
            match read
                .is_some_and(|read| read.outcome.has_fold_changes || source.name.ends_with(".rnk"))
            {
                true => self
                    .app
                    .project
                    .update(|project| project.differential.open_file(Some(source))),
                false => self.app.open(Data::new(source)),
            }
        });
    }
}

/// What a tab puts in the middle of the page, and beside it.
type Parts = (AnyView, AnyView);

fn parts(state: State, tab: Tab) -> Parts {
    match tab {
        Tab::Quality => quality::view(state),
        Tab::Markers => genes::markers(state),
        Tab::Diagnostics => genes::diagnostics(state),
        Tab::HeatMap => genes::heat_map(state),
        Tab::Pathways => sets::pathways(state),
        Tab::Gsea => sets::gsea(state),
        Tab::Regulators => regulators::view(state),
        Tab::Compare => genes::compare(state),
        Tab::Enrichment => sets::enrichment(state),
    }
}

pub fn page() -> AnyView {
    let app = app();
    let page = field!(app.project, differential);
    let state = State {
        app,
        page,
        tab: field!(page, view),
        uses_file: Memo::new(move |_| page.with(|page| page.uses_file && page.file.is_some())),
    };
    let has_input = Memo::new(move |_| {
        state.uses_file.get() || app.project.with(|project| project.data().is_some())
    });
    let needs_contrast = Memo::new(move |_| {
        page.with(|page| {
            !(matches!(page.view, Tab::Quality | Tab::Enrichment)
                || page.view == Tab::HeatMap && page.maps_selection)
        })
    });
    let contrast: Computed<Contrast> = Computed::part_when(
        move || needs_contrast.get(),
        |experiment: &Experiment, runner| experiment.contrast(runner),
    );
    let counts = EXAMPLES
        .iter()
        .find(|example| example.id == "prostate_li")
        .map(|example| example.data());
    let counts = StoredValue::new(counts.filter(|data| files::is_available(&data.source)));
    let example = move || {
        let open = move |_| {
            counts
                .get_value()
                .into_iter()
                .for_each(|data| app.open(data))
        };
        let is_hidden = move || {
            counts.read_value().as_ref().is_none_or(|counts| {
                app.data()
                    .is_some_and(|data| data.source == counts.source || !data.source.is_bundled())
            })
        };
        view! { <button hidden=is_hidden on:click=open>"Try raw counts"</button> }
    };
    let content = move || {
        let tab = state.tab.get();
        let (main, details) = match has_input.get() {
            true => untrack(|| parts(state, tab)),
            false => (view! { <Needs what="This needs a table of counts or of expression, or another program's results.">{example}</Needs> }.into_any(), ().into_any()),
        };
        let shows_data = move || {
            !state.uses_file.get()
                || matches!(tab, Tab::Quality | Tab::HeatMap | Tab::Enrichment)
                || app.opening.with(Option::is_some)
        };
        view! {
            <div class="results">
                <Show when=shows_data fallback=move || view! { <p class="reading"><strong>{move || page.get().file.map(|file| file.name)}</strong></p> }><ReadingLine /></Show>
                <Tabs label="View" value=state.tab />
                <p class="about bar">{crate::widgets::glossed(tab.about())}</p>
                {design::pairing_offer(state, contrast)}
                {main}
            </div>
            <Aside>{details}<SelectionPanel hint="Click a gene or a gene set, or select all the markers with a button under the volcano plot." /></Aside>
        }
    };
    let has_sets =
        Memo::new(move |_| matches!(state.tab.get(), Tab::Pathways | Tab::Gsea | Tab::Enrichment));
    let on_file = Callback::new(move |source| state.take(source));
    view! {
        <Page on:drop=move |event| dropped_file(app, &event, on_file)>
            <Settings>
                <DatasetPanel on_file>{example}</DatasetPanel>
                <Show when=move || has_sets.get()>{sets::settings(state, contrast)}</Show>
                <Show when=move || state.tab.get() == Tab::Regulators>{regulators::settings(state)}</Show>
                <Show when=move || state.tab.get() == Tab::Quality>{quality::settings(state)}</Show>
                <Show when=move || needs_contrast.get()>{design::settings(state, contrast)}</Show>
                {design::results_file(state)}
            </Settings>
            {content}
        </Page>
    }
    .into_any()
}
