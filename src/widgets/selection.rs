//! The selection: what it holds, and where it can go.

use heatweave_engine::survival::Genes;
use heatweave_science::text::{count, counted, significant};
use heatweave_views::{
    differential::DifferentialView,
    fact,
    interactome::InteractomeView,
    project::Project,
    regulation::{Origin, RegulationView, SelectionRegulators},
};
use leptos::prelude::*;

use super::{
    CopyButton, Downloads, Facts, More, Results, Section,
    gene_sets::{Keep, KeptSets, join_in_forest, titled},
};
use crate::{
    browser,
    loading::later,
    pool::Computed,
    state::{App, app, files},
};

const MOST_LISTED: usize = 120;
const MOST_REGULATORS: usize = 6;

/// The genes that are picked out, which every page shares.
#[component]
pub fn SelectionPanel(
    /// How to select on this page.
    #[prop(into)]
    hint: Signal<&'static str>,
    /// Other ways to select.
    #[prop(optional)]
    children: Option<Children>,
) -> impl IntoView {
    let app = app();
    let is_empty = Memo::new(move |_| app.selection.with(|selection| selection.genes.is_empty()));
    let has_kept = Memo::new(move |_| app.project.with(|project| !project.gene_sets.is_empty()));
    view! {
        <Section title="Selection">
            {children.map(|children| children())}
            <Show when=move || !is_empty.get() fallback=move || view! { <p class="about">{hint}</p> }>
                {later!(|| selected())}
                <More title="Their likely regulators">{later!(|| regulators())}</More>
            </Show>
            <Show when=move || has_kept.get()>{later!(|| view! { <KeptSets /> })}</Show>
        </Section>
    }
}

fn selected() -> impl IntoView {
    let app = app();
    move || {
        let selection = app.selection.get();
        let send = |label: &'static str, page: &'static str, edit: fn(App, &mut Project)| {
            let go = move |_| {
                app.project.update(|project| untrack(|| edit(app, project)));
                app.route.set(page.to_owned());
                window().scroll_to_with_x_and_y(0.0, 0.0);
            };
            view! { <button on:click=go>{label}</button> }
        };
        view! {
            <Names noun="gene" items=selection.size() title=selection.name.clone() names=app.symbols_of(&selection) on_clear=move || app.select("", Vec::new()) />
            <div class="control" role="group" aria-label="Use them as">
                <strong>"Use them as"</strong>
                <div class="buttons">
                    {send("A heat map", "differential", as_heat_map)}
                    {send("A survival signature", "survival", as_signature)}
                    {send("Regulators", "regulation", as_regulators)}
                    {send("Hits to join", "interactome", as_hits)}
                </div>
            </div>
            <Keep />
        }
    }
}

fn regulators() -> impl IntoView {
    let view = Computed::<SelectionRegulators>::view();
    let facts = move || {
        let found = view.results();
        let terms = found
            .iter()
            .flat_map(|found| found.0.iter().take(MOST_REGULATORS));
        Vec::from_iter(terms.map(|term| {
            fact(
                &term.name,
                format!(
                    "{} of {}, FDR {}",
                    term.overlap.shared,
                    term.overlap.annotated,
                    significant(term.q, 1)
                ),
            )
        }))
    };
    let remark = move || match view
        .results()
        .map(|found| found.0.iter().filter(|term| term.q < 0.05).count())
    {
        None => String::new(),
        Some(0) => {
            "No factor has more of its known targets here than chance would give it.".to_owned()
        }
        Some(passed) => format!(
            "Known targets among these genes, of those measured. Under 0.05: {}.",
            counted(passed, "factor")
        ),
    };
    view! {
        <Results jobs=[view.control] is_quiet=true>
            <Facts facts />
            <p class="about">{remark}</p>
            <Downloads files=move || Some(view.current()?.0.tables().into_iter().map(Into::into).collect()) />
        </Results>
    }
}

/// Some selected genes or samples, to read, copy or save.
#[component]
pub fn Names(
    noun: &'static str,
    /// More than the names, where several probes have one symbol.
    items: usize,
    title: String,
    names: Vec<String>,
    #[prop(into)] on_clear: Callback<()>,
) -> impl IntoView {
    let chips = names
        .iter()
        .take(MOST_LISTED)
        .map(|name| view! { <li>{name.clone()}</li> })
        .collect_view();
    let more = (names.len() > MOST_LISTED)
        .then(|| format!("and {} more", count(names.len() - MOST_LISTED)));
    let title = (!title.is_empty()).then(|| format!(": {title}"));
    let text = StoredValue::new(names.join("\n"));
    let save = move |_| {
        browser::download(
            &format!("{noun}s.txt"),
            &browser::blob((text.get_value() + "\n").as_bytes()),
        )
    };
    view! {
        <p><strong>{counted(items, noun)}</strong><span class="muted">{title}</span></p>
        <ul class="chips" tabindex="0" aria-label=format!("Selected {noun}s")>
            {chips}
            {more.map(|more| view! { <li class="muted">{more}</li> })}
        </ul>
        <div class="buttons">
            <CopyButton text=move || text.get_value() />
            <button on:click=save>"Save list"</button>
            <button on:click=move |_| on_clear.run(())>"Clear"</button>
        </div>
    }
}

fn as_heat_map(_: App, project: &mut Project) {
    (
        project.differential.view,
        project.differential.maps_selection,
    ) = (DifferentialView::HeatMap, true);
}

fn as_signature(_: App, project: &mut Project) {
    project
        .survival
        .test_signature(Genes::Listed(titled(&project.selection)));
}

fn as_regulators(_: App, project: &mut Project) {
    let (page, set) = (&mut project.regulation, titled(&project.selection));
    page.regulators = Some(files::add_genes(&set.name, set.labels()));
    page.view = RegulationView::Network;
    page.set_origin(Origin::Dataset);
}

fn as_hits(app: App, project: &mut Project) {
    let page = &mut project.interactome;
    page.show(InteractomeView::Steiner);
    join_in_forest(app, &mut page.steiner, &titled(&project.selection));
}
