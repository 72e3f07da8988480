//! The header's buttons for projects.

use heatweave_engine::Result;
use heatweave_science::text::{count, some_names};
use leptos::prelude::*;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::spawn_local;

use super::{
    autosave::Autosave,
    database::Record,
    exchange::{self, Link},
    first_project,
};
use crate::{
    loading::{later, later_call},
    state::{App, Message, app},
    widgets::{CopyButton, Dialog, FileButton},
};

#[component]
pub fn ProjectMenu(autosave: Autosave) -> impl IntoView {
    let app = app();
    let [lists, shares, is_saving] = [(); 3].map(|()| RwSignal::new(false));
    let save = move |_| {
        is_saving.set(true);
        spawn_local(async move {
            let saved =
                later_call!(|app: App| -> Result<()> { exchange::save(&app.project.peek()).await });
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
                <div><strong>{title}</strong><p class="about">{String::from(when)}{is_current.then_some(", open in this tab")}</p></div>
                <button disabled=is_current on:click=reopen>"Open"</button>
                <button disabled=is_current on:click=forget>"Delete"</button>
            </li>
        }
    };
    let begin = move |_| {
        autosave.begin(first_project(), false);
        is_open.set(false);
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
            <p class="about">"Every change is saved in this browser, on this device. Clearing the browser's data deletes it, so press Save for a lasting file."</p>
            <ul class="records">{move || records.get().into_iter().map(entry).collect_view()}</ul>
        </div>
    }
}

#[component]
fn Share() -> impl IntoView {
    let app = app();
    let (made, route) = (RwSignal::new(None), app.route.peek());
    let is_lesson = route.starts_with("learn");
    let is_local = matches!(
        location().hostname().as_deref(),
        Ok("" | "localhost" | "127.0.0.1" | "[::1]")
    );
    spawn_local(async move {
        let page = route.split('?').next().unwrap_or_default();
        made.try_set(Some(if is_lesson {
            let address = location().href().unwrap_or_default();
            Ok(Link {
                address,
                left_out: Vec::new(),
            })
        } else {
            exchange::link(&app.project.peek(), page).await
        }));
    });
    let shown = move |Link { address, left_out }: &Link| {
        let copied = address.clone();
        let content = if is_lesson {
            "The link opens this lesson, and holds none of your data.".to_owned()
        } else if left_out.is_empty() {
            "The link holds your settings and your data, so anyone who has it can see them."
                .to_owned()
        } else {
            let names = some_names(left_out.iter().map(|source| &source.name));
            format!(
                "The link holds your settings. Too large for a link: {names}. Send that as well, or press Save and send the project file."
            )
        };
        view! {
            <p>{content}</p>
            <textarea aria-label="Link" rows="4" readonly prop:value=address.clone() on:focus:target=|event| event.target().select()></textarea>
            <div class="buttons"><CopyButton label="Copy link" text=move || copied.clone() /></div>
            <p class="about">{count(address.len())}" characters. Nothing is uploaded: it is all in the link itself."</p>
            <p class="banner" hidden=!is_local>"This copy of Heatweave is on your own computer. Others must put the address of their copy in place of what comes before the #."</p>
        }
        .into_any()
    };
    view! {
        <div class="stack narrow">
            {move || made.with(|made| match made {
                None => view! { <p>"Making the link…"</p> }.into_any(),
                Some(Ok(link)) => shown(link),
                Some(Err(error)) => view! { <p role="alert">{error.to_string()}</p> }.into_any(),
            })}
        </div>
    }
}
