use std::sync::Arc;

use heatweave_formats::{GeneSet, Side};
use heatweave_science::text::{count, counted};
use itertools::Itertools;
use leptos::prelude::*;

use super::{CopyButton, Pick, Section, Text};
use crate::{
    browser,
    loading::later,
    state::{Setting, app, field},
};

const MOST_LISTED: usize = 120;

/// The genes that are picked out, which every page shares.
#[component]
pub fn SelectionPanel(
    /// How to select on this page.
    hint: &'static str,
) -> impl IntoView {
    let app = app();
    let is_empty = Memo::new(move |_| app.selection.with(|selection| selection.genes.is_empty()));
    let has_kept = Memo::new(move |_| app.project.with(|project| !project.gene_sets.is_empty()));
    view! {
        <Section title="Selection">
            <Show when=move || !is_empty.get() fallback=move || view! { <p class="about">{hint}</p> }>{later!(|| selected())}</Show>
            <Show when=move || has_kept.get()>{later!(|| view! { <KeptSets /> })}</Show>
        </Section>
    }
}

fn selected() -> impl IntoView {
    let app = app();
    // A symbol where the table knows one, and otherwise the name as it was selected.
    let labels = move |most: usize| {
        let (selection, table) = (app.selection.get(), app.table());
        let label = |gene: &String| match (&table, app.rows_of(std::slice::from_ref(gene)).first())
        {
            (Some(table), Some(&row)) => table.label(Side::Genes, row as usize).to_owned(),
            _ => gene.clone(),
        };
        selection.genes.iter().take(most).map(label).collect_vec()
    };
    let text = move || labels(usize::MAX).into_iter().unique().join("\n");
    move || {
        let selection = app.selection.get();
        let more = selection
            .genes
            .len()
            .checked_sub(MOST_LISTED)
            .filter(|&more| more > 0);
        view! {
            <p><strong>{counted(selection.genes.len(), "gene")}</strong>" "<span class="muted">{selection.name.clone()}</span></p>
            <ul class="chips" tabindex="0" aria-label="Selected genes">
                {labels(MOST_LISTED).into_iter().map(|label| view! { <li>{label}</li> }).collect_view()}
                {more.map(|more| view! { <li class="muted">{format!("and {} more", count(more))}</li> })}
            </ul>
            <div class="buttons">
                <CopyButton text=move || untrack(text) />
                <button on:click=move |_| browser::download("genes.txt", &browser::blob((untrack(text) + "\n").as_bytes()))>"Save list"</button>
                <button on:click=move |_| app.select("", Vec::new())>"Clear"</button>
            </div>
            <Keep />
        }
    }
}

/// Names the selection and keeps it for the other pages.
#[component]
fn Keep() -> impl IntoView {
    let app = app();
    let name = Setting::local(app.selection.peek().name.clone());
    let keep = move |_| {
        app.project.update(|project| {
            let typed = Some(name.peek().trim().to_owned())
                .filter(|name| !name.is_empty())
                .unwrap_or("Gene set".to_owned());
            // A name that is taken gets a number, so that no set is ever replaced.
            let mut names = [typed.clone()]
                .into_iter()
                .chain((2..).map(|number| format!("{typed} {number}")));
            let name = names
                .find(|name| project.gene_sets.iter().all(|set| set.name != *name))
                .unwrap_or_default();
            project.gene_sets.push(Arc::new(GeneSet {
                name,
                ..GeneSet::clone(&project.selection)
            }));
        });
    };
    view! {
        <div class="pair">
            <Text label="Keep as a gene set named" value=name />
            <button on:click=keep>"Keep"</button>
        </div>
    }
}

#[component]
fn KeptSets() -> impl IntoView {
    let app = app();
    let sets = field!(app.project, gene_sets);
    let entry = move |(at, set): (usize, Arc<GeneSet>)| {
        let (text, remove) = (
            format!("{} ({})", set.name, count(set.genes.len())),
            format!("Remove {}", set.name),
        );
        view! {
            <div class="chosen">
                <button class="quiet" title="Select these genes" on:click=move |_| app.select(set.name.clone(), set.genes.clone())>{text}</button>
                <button class="quiet" aria-label=remove on:click=move |_| sets.update(|sets| drop(sets.remove(at)))>"×"</button>
            </div>
        }
    };
    move || sets.get().into_iter().enumerate().map(entry).collect_view()
}

/// Takes a copy of the selection, or of a kept gene set, as the input of an analysis.
#[component]
pub fn GeneSetPicker(
    label: &'static str,
    #[prop(into)] on_pick: Callback<Arc<GeneSet>>,
) -> impl IntoView {
    let app = app();
    let sets = Memo::new(move |_| {
        let selection = Some(app.selection.get()).filter(|selection| !selection.genes.is_empty());
        selection
            .into_iter()
            .chain(app.project.with(|project| project.gene_sets.clone()))
            .collect_vec()
    });
    let options = Signal::derive(move || {
        let sets = sets.get();
        let prompt = if sets.is_empty() {
            "None selected or kept yet"
        } else {
            "Choose…"
        };
        let text = |set: &Arc<GeneSet>| {
            let name = if Arc::ptr_eq(set, &app.selection.peek()) {
                "The selection"
            } else {
                &set.name
            };
            format!("{name} ({})", counted(set.genes.len(), "gene"))
        };
        let listed = sets
            .iter()
            .enumerate()
            .map(|(at, set)| (at.to_string(), text(set)));
        [(String::new(), prompt.to_owned())]
            .into_iter()
            .chain(listed)
            .collect_vec()
    });
    let picked = RwSignal::new(String::new());
    Effect::watch(
        move || sets.track(),
        move |_, _, _| picked.set(String::new()),
        false,
    );
    let pick = move |at: String| {
        if let Some(set) = at
            .parse()
            .ok()
            .and_then(|at: usize| sets.get_untracked().get(at).cloned())
        {
            on_pick.run(set);
        }
        picked.set(at);
    };
    view! { <Pick label value=Setting::new(move || picked.get(), pick) options /> }
}
