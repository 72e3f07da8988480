//! Selections that are named and kept, and gene sets as the inputs of analyses.

use std::sync::Arc;

use heatweave_engine::Source;
use heatweave_formats::GeneSet;
use heatweave_science::text::{count, counted};
use heatweave_views::interactome::SteinerTab;
use heatweave_views::project::Project;
use itertools::Itertools;
use leptos::prelude::*;

use super::{Pick, Text, once};
use crate::state::{App, Setting, app, field, files};

/// What the kept sets are called as a library for enrichment.
pub const KEPT_SETS: &str = "Your kept gene sets";

/// The kept sets as a GMT file, by symbol so that they also suit other datasets.
pub fn kept_library(app: App, project: &Project) -> Option<Source> {
    let line = |set: &Arc<GeneSet>| {
        format!(
            "{}\tkept\t{}\n",
            set.name.replace(['"', '#'], ""),
            app.symbols_of(set).join("\t")
        )
    };
    let text: String = untrack(|| project.gene_sets.iter().map(line).collect());
    (!text.is_empty()).then(|| files::add_text(KEPT_SETS, &text))
}

/// Changes the kept sets, and the library if that is made of them.
fn edit_sets(app: App, edit: impl FnOnce(&mut Project)) {
    app.project.update(|project| {
        edit(project);
        if project
            .differential
            .sets
            .library
            .as_ref()
            .is_some_and(|sets| sets.name == KEPT_SETS)
        {
            project.differential.sets.library = kept_library(app, project);
        }
    });
}

/// The set, with a name even if it had none.
pub fn titled(set: &Arc<GeneSet>) -> Arc<GeneSet> {
    let mut set = set.clone();
    if set.name.is_empty() {
        "the selection".clone_into(&mut Arc::make_mut(&mut set).name);
    }
    set
}

/// Makes a set the hits of the Steiner forest, by symbol as networks name their proteins.
pub fn join_in_forest(app: App, tab: &mut SteinerTab, set: &GeneSet) {
    let symbols = untrack(|| app.symbols_of(set));
    let name = format!("{} (all must be joined)", set.name);
    tab.prizes = Some(files::add_genes(&name, symbols.iter().map(String::as_str)).into());
    tab.uses_contrast = false;
    tab.mrna.take_if(|file| file.source.is_bundled());
    tab.targets.take_if(|file| file.is_bundled());
}

/// What was typed, or else the usual name; with a number if it is taken, so that nothing is replaced.
pub fn unused_name(typed: &str, usual: &str, is_taken: &dyn Fn(&str) -> bool) -> String {
    let stem = Some(typed.trim())
        .filter(|name| !name.is_empty())
        .unwrap_or(usual);
    let numbered = (2..).map(|number| format!("{stem} {number}"));
    let mut names = [stem.to_owned()].into_iter().chain(numbered);
    names.find(|name| !is_taken(name)).unwrap_or_default()
}

/// Names the selection and keeps it for the other pages.
#[component]
pub fn Keep() -> impl IntoView {
    let app = app();
    let name = Setting::local(app.selection.peek().name.clone());
    let keep = move || {
        edit_sets(app, |project| {
            let is_taken = |name: &str| project.gene_sets.iter().any(|set| set.name == name);
            let name = unused_name(&name.peek(), "Gene set", &is_taken);
            project.gene_sets.push(Arc::new(GeneSet {
                name,
                ..GeneSet::clone(&project.selection)
            }));
        });
    };
    view! {
        <div class="pair" on:keydown=move |event| if event.key() == "Enter" { event.prevent_default(); keep() }>
            <Text label="Keep as a gene set named" value=name />
            <button on:click=once(keep)>"Keep"</button>
        </div>
    }
}

#[component]
pub fn KeptSets() -> impl IntoView {
    let app = app();
    let sets = field!(app.project, gene_sets);
    let entry = move |(at, set): (usize, Arc<GeneSet>)| {
        let (text, remove) = (
            format!("{} ({})", set.name, count(set.size())),
            format!("Remove {}", set.name),
        );
        view! {
            <div class="chosen">
                <button class="quiet" title="Select these genes" on:click=move |_| app.selection.set(Arc::new(GeneSet::clone(&set)))>{text}</button>
                <button class="quiet" aria-label=remove on:click=once(move || edit_sets(app, |project| drop(project.gene_sets.remove(at))))>"×"</button>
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
            format!("{name} ({})", counted(set.size(), "gene"))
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
            on_pick.run(titled(&set));
        }
        picked.set(at);
    };
    view! { <Pick label value=Setting::new(move || picked.get(), pick) options /> }
}
