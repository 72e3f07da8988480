//! The header's buttons for projects.

use heatweave_engine::Result;
use heatweave_views::project::Project;
use leptos::prelude::*;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::spawn_local;

use super::{autosave::Autosave, database::Record, exchange, first_project, share::Share};
use crate::{
    loading::{later, later_call},
    state::{App, Message, app, field},
    widgets::{Dialog, FileButton, Text},
};

#[component]
pub fn ProjectMenu(autosave: Autosave) -> impl IntoView {
    let app = app();
    let [lists, shares, is_saving] = [(); 3].map(|()| RwSignal::new(false));
    let save = move |_| {
        is_saving.set(true);
        spawn_local(async move {
            let saved = later_call!(|app: App| -> Result<()> {
                exchange::save(&app.project.peek(), "project").await
            });
            if let Err(error) = saved.await.flatten() {
                app.say(Message::error(error.to_string()));
            }
            is_saving.set(false);
        });
    };
    view! {
        <button class="quiet" on:click=move |_| lists.set(true)>"Projects"</button>
        <button class="quiet" title="Download the data and all settings as one file" disabled=is_saving on:click=save>
            {move || if is_saving.get() { "Saving…" } else { "Save" }}
        </button>
        <button class="quiet" on:click=move |_| shares.set(true)>"Share"</button>
        <Dialog title="Projects" is_open=lists>
            {later!(|autosave: Autosave, lists: RwSignal<bool>| view! { <Projects autosave is_open=lists /> })}
        </Dialog>
        <Dialog title="Share" is_open=shares>{later!(|| view! { <Share /> })}</Dialog>
    }
}

#[component]
fn Projects(autosave: Autosave, is_open: RwSignal<bool>) -> impl IntoView {
    let app = app();
    let records = RwSignal::new(Vec::new());
    let refresh = move |forgotten: Option<String>| {
        spawn_local(async move {
            autosave.forget(forgotten.as_deref()).await;
            records.try_set(autosave.records().await);
        });
    };
    refresh(None);
    let entry = move |record: Record| {
        let when = js_sys::Date::new(&record.saved.into())
            .to_locale_string("default", &JsValue::UNDEFINED);
        let (title, key, is_current) = (
            record.title.clone(),
            record.key.clone(),
            autosave.is_open(&record),
        );
        let reopen = move |_| {
            let record = record.clone();
            is_open.set(false);
            spawn_local(async move {
                autosave.reopen(&record).await;
            });
        };
        let forget = move |_| {
            if window().confirm_with_message("Delete this autosave and its data from the browser?")
                == Ok(true)
            {
                refresh(Some(key.clone()));
            }
        };
        view! {
            <li>
                <div><strong>{move || if is_current { app.project.with(Project::title) } else { title.clone() }}</strong><p class="about">{String::from(when)}{is_current.then_some(", open in this tab")}</p></div>
                <button disabled=is_current on:click=reopen>"Open"</button>
                <button disabled=is_current on:click=forget>"Delete"</button>
            </li>
        }
    };
    let begin = move |_| {
        is_open.set(false);
        spawn_local(async move {
            autosave.flush().await;
            autosave.begin(first_project(), false);
        });
    };
    let on_file = move |source| {
        app.project_file.set(Some(source));
        is_open.set(false);
    };
    view! {
        <div class="stack narrow">
            <div class="buttons">
                <button on:click=begin>"New project"</button>
                <FileButton label="Open project file" on_file />
            </div>
            <Text label="Name of this project" value=field!(app.project, name) />
            <p class="about">"Every change is saved in this browser, on this device. The browser may delete it: when its data is cleared, when the disk is nearly full or, in Safari, after a week without a visit. Press Save for a lasting file."</p>
            <ul class="records">{move || records.get().into_iter().map(entry).collect_view()}</ul>
            <p class="about">{|| crate::offline::state().about()}</p>
        </div>
    }
}
