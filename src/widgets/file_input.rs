//! Ways for a file or a pasted text to become a [`Source`].

use std::time::Duration;

use heatweave_engine::Source;
use heatweave_science::text::bytes;
use leptos::prelude::*;
use web_sys::{ClipboardEvent, DragEvent, File};

use super::{Chosen, controls::labelled};
use crate::state::{Setting, files};

/// A text box takes seconds to lay out much more than this.
const LONGEST_SHOWN: usize = 200_000;
const TYPING_PAUSE: Duration = Duration::from_millis(350);

fn take(file: Option<File>, on_file: Callback<Source>) {
    if let Some(file) = file {
        on_file.run(files::add(file.name(), file.into()));
    }
}

pub fn dropped_file(event: &DragEvent, on_file: Callback<Source>) {
    if let Some(file) = event
        .data_transfer()
        .and_then(|dropped| dropped.files()?.get(0))
    {
        event.prevent_default();
        event.stop_propagation();
        take(Some(file), on_file);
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
    view! {
        <label class="button file" on:drop=move |event| dropped_file(&event, on_file)>
            {label}
            <input
                type="file"
                aria-label=named
                on:change:target=move |event| {
                    take(event.target().files().and_then(|files| files.get(0)), on_file);
                    // So that the same file, mended, can be opened again.
                    event.target().set_value("");
                }
            />
        </label>
    }
}

/// A text box whose content is handed on at once when pasted, and after a pause when typed.
#[component]
pub fn PasteBox(
    label: &'static str,
    placeholder: &'static str,
    text: Setting<String>,
    /// Given None when the box is emptied.
    #[prop(into)]
    on_text: Callback<Option<Source>>,
    /// What its content is called.
    name: &'static str,
) -> impl IntoView {
    let hint = RwSignal::new(placeholder.to_owned());
    let timer = StoredValue::new(None::<TimeoutHandle>);
    let hand_on = move |text: String, pause| {
        timer.get_value().inspect(|timer| timer.clear());
        let send = move || {
            on_text.try_run((!text.trim().is_empty()).then(|| files::add_text(name, &text)));
        };
        timer.set_value(set_timeout_with_handle(send, pause).ok());
    };
    let paste = move |event: ClipboardEvent| {
        let pasted = event
            .clipboard_data()
            .and_then(|data| data.get_data("text/plain").ok());
        if let Some(pasted) = pasted.filter(|pasted| pasted.len() > LONGEST_SHOWN) {
            event.prevent_default();
            hint.set(format!(
                "{} pasted: too long to show here.",
                bytes(pasted.len() as u64)
            ));
            text.set(String::new());
            hand_on(pasted, Duration::ZERO);
        }
    };
    let edit = move |now: String| {
        let is_typed = now.len().abs_diff(text.peek().len()) <= 4;
        text.set(now.clone());
        hand_on(
            now,
            if is_typed {
                TYPING_PAUSE
            } else {
                Duration::ZERO
            },
        );
    };
    labelled(label, Signal::default(), |id| {
        view! {
            <textarea
                id=id
                rows="3"
                wrap="off"
                spellcheck="false"
                placeholder=hint
                prop:value=move || text.get()
                on:paste=paste
                on:input:target=move |event| edit(event.target().value())
            ></textarea>
        }
        .into_any()
    })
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
    let (text, is_pasting) = (Setting::local(String::new()), RwSignal::new(false));
    let noun = label.to_lowercase();
    let on_text = move |source| value.set(source);
    let remove = move || {
        text.set(String::new());
        value.set(None);
    };
    view! {
        <div class="control" role="group" aria-label=label>
            <strong>{label}</strong>
            {move || value.get().map(|source| view! { <Chosen name=source.name on_remove=remove /> })}
            <div class="pair even">
                <FileButton label="Open" named=format!("Open {noun}") on_file=move |source| value.set(Some(source)) />
                <button aria-expanded=move || is_pasting.get().to_string() on:click=move |_| is_pasting.update(|is| *is = !*is)>"Paste"</button>
            </div>
            <Show when=move || is_pasting.get()>
                <PasteBox label="Paste or type here" name="Pasted text" placeholder=example text on_text />
            </Show>
            <p class="about">{about}</p>
        </div>
    }
}
