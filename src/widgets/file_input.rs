//! Ways for a file to become a [`Source`].

use heatweave_engine::Source;
use heatweave_science::Ordered;
use leptos::prelude::*;
use web_sys::{DragEvent, File, FileList};

use super::{Chosen, PasteBox, folders};
use crate::state::{App, Message, Setting, app, files};

fn listed(list: Option<FileList>) -> Vec<(String, File)> {
    let files = list
        .iter()
        .flat_map(|list| (0..list.length()).filter_map(|at| list.get(at)));
    files.map(|file| (file.name(), file)).collect()
}

fn take(given: Vec<(String, File)>, on_files: impl FnOnce(Vec<Source>)) {
    // The largest files hold the values, so they go before any sample sheet and name the dataset.
    let largest = given
        .iter()
        .map(|(_, file)| file.size())
        .fold(0.0, f64::max);
    let given = given.ordered_by(|a, b| {
        let is_small = |file: &File| file.size() < largest / 2.0;
        (is_small(&a.1), &a.0).cmp(&(is_small(&b.1), &b.0))
    });
    if !given.is_empty() {
        on_files(
            given
                .into_iter()
                .map(|(name, file)| files::add(name, file.into()))
                .collect(),
        );
    }
}

pub fn dropped_files(app: App, event: &DragEvent, on_files: impl FnOnce(Vec<Source>) + 'static) {
    let given = listed(event.data_transfer().and_then(|dropped| dropped.files()));
    if given.is_empty() {
        return;
    }
    event.prevent_default();
    event.stop_propagation();
    let Some(entries) = folders::dropped(event) else {
        return take(given, on_files);
    };
    wasm_bindgen_futures::spawn_local(async move {
        match folders::files_in(entries).await {
            Ok(files) if !files.is_empty() => take(files, on_files),
            _ => app.say(Message::passing("That folder has no file that could hold data, or cannot be read. Open its files instead.")),
        }
    });
}

/// For a page that takes a file of its own kind. Several at once are left to open as a dataset, and
/// while the project lacks files, any may be one of those.
pub fn dropped_file(app: App, event: &DragEvent, on_file: Callback<Source>) {
    let dropped = event.data_transfer().and_then(|dropped| dropped.files());
    if dropped.is_some_and(|files| files.length() == 1)
        && folders::dropped(event).is_none()
        && app.missing.read_untracked().is_empty()
    {
        dropped_files(app, event, move |mut files| on_file.run(files.remove(0)));
    }
}

/// A button that opens a file, or takes one that is dropped on it.
#[component]
pub fn FileButton(
    label: &'static str,
    /// A fuller label for screen readers.
    #[prop(optional)]
    named: Option<String>,
    #[prop(into)] on_file: Callback<Source>,
) -> impl IntoView {
    files_button(
        label,
        named,
        false,
        Callback::new(move |files: Vec<Source>| on_file.run(files[0].clone())),
    )
}

/// `on_files` is given at least one.
pub fn files_button(
    label: &'static str,
    named: Option<String>,
    takes_many: bool,
    on_files: Callback<Vec<Source>>,
) -> AnyView {
    let app = app();
    view! {
        <label class="button file" on:drop=move |event| dropped_files(app, &event, move |files| on_files.run(files))>
            {label}
            <input
                type="file"
                multiple=takes_many
                aria-label=named
                on:change:target=move |event| {
                    take(listed(event.target().files()), |files| on_files.run(files));
                    // So that the same file, mended, can be opened again.
                    event.target().set_value("");
                }
            />
        </label>
    }
    .into_any()
}

/// A further input of an analysis, such as a list of regulators: opened, dropped or pasted.
#[component]
pub fn FileSetting(
    /// A noun: "Gold standard". The button is then labelled "Open gold standard".
    label: &'static str,
    value: Setting<Option<Source>>,
    /// A few lines in the expected form, shown in the empty paste box.
    example: &'static str,
    #[prop(optional, into)] about: Signal<String>,
) -> impl IntoView {
    let (is_pasting, noun) = (RwSignal::new(false), label.to_lowercase());
    let app = app();
    let on_file = move |source| match value
        .peek()
        .filter(|slot| app.missing.read_untracked().contains(slot))
    {
        None => value.set(Some(source)),
        missing => app.offered.set((vec![source], missing)),
    };
    let pasted_name = StoredValue::new(format!("Pasted {noun}"));
    view! {
        <div class="control" role="group" aria-label=label>
            <strong>{label}</strong>
            {move || value.get().map(|source| view! { <Chosen name=source.name on_remove=move || value.set(None) /> })}
            <div class="pair even">
                <FileButton label="Open" named=format!("Open {noun}") on_file />
                <button aria-expanded=move || is_pasting.get().to_string() on:click=move |_| is_pasting.update(|is| *is = !*is)>"Paste"</button>
            </div>
            <Show when=move || is_pasting.get()>
                <PasteBox label="Paste or type here" placeholder=example value new_name=move || pasted_name.get_value() />
            </Show>
            <p class="about">{about}</p>
        </div>
    }
}
