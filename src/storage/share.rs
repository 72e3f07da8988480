//! The Share window: what a link holds, and the link.

use heatweave_engine::{Result, Source, data::Side};
use heatweave_science::text::{bytes, count, some_names};
use heatweave_settings::Choice;
use heatweave_views::{Page, project::Content};
use itertools::Itertools;
use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use super::exchange::{self, LONGEST_LINK, Link};
use crate::{
    browser,
    state::{App, app, files},
    widgets::CopyButton,
};

/// The clinical tables and the sample sheets, and any joined table that is not known to be neither.
fn tables_about_patients(app: App) -> Vec<Source> {
    let (project, table) = (app.project.peek(), untrack(|| app.table()));
    let read = table.iter().flat_map(|table| &table.joins);
    let (of_genes, of_samples): (Vec<_>, Vec<_>) =
        read.partition(|(_, joined)| joined.side == Side::Genes);
    let joins = project.datasets.iter().flat_map(|data| &data.joins);
    let joins = joins.filter(|join| of_genes.iter().all(|(source, _)| source != *join));
    let tables = joins
        .chain(of_samples.iter().map(|(source, _)| source))
        .chain(project.datasets.iter().flat_map(|data| &data.samples.edits))
        .chain(&project.survival.table)
        .chain(&project.pathways.paradigm.clinical);
    tables.cloned().collect()
}

fn address(address: String) -> AnyView {
    let (copied, length) = (address.clone(), address.len());
    let is_local = matches!(
        location().hostname().as_deref(),
        Ok("" | "localhost" | "127.0.0.1" | "[::1]")
    );
    view! {
        <textarea aria-label="Link" rows="3" readonly prop:value=address on:focus:target=|event| event.target().select()></textarea>
        <div class="buttons"><CopyButton label="Copy link" text=move || copied.clone() /></div>
        <p class="about">{count(length)}" characters. Nothing is uploaded: it is all in the link, and anyone who has that can read it."</p>
        <p class="banner" hidden={length <= LONGEST_LINK}>"Mail and chat programs may cut a link this long. Untick something, or press Save and send the project file."</p>
        <p class="banner" hidden=!is_local>"This copy of Heatweave is on your own computer. Others must put the address of their copy in place of what comes before the #."</p>
    }
    .into_any()
}

#[component]
pub fn Share() -> impl IntoView {
    let app = app();
    let content = match app.page.get_untracked() {
        Page::Learn if crate::pages::learn::is_coursework(&app.route.peek()) => view! {
            <p>"Your lesson and your answers are in no link from here. Use “Link for students” or “Hand in”, or press Save."</p>
        }
        .into_any(),
        Page::Learn => view! {
            <p>"The link opens this lesson, and holds none of your data."</p>
            {address(location().href().unwrap_or_default())}
        }
        .into_any(),
        page => project_link(app, page),
    };
    view! { <div class="stack narrow">{content}</div> }
}

fn project_link(app: App, page: Page) -> AnyView {
    let (project, views) = (app.project.peek(), app.views.get_value());
    let is_read = |source: &Source| untrack(|| views.iter().any(|view| view.reads(source)));
    let contents = project.contents().into_iter();
    let (shown, others): (Vec<_>, Vec<_>) =
        contents.partition(|content| project.shows(page, content, is_read));
    let private = tables_about_patients(app);
    let is_private = |content: &Content| content.file().is_some_and(|file| private.contains(file));
    let ticked = RwSignal::new(
        shown
            .iter()
            .filter(|content| !is_private(content))
            .cloned()
            .collect_vec(),
    );

    let made = RwSignal::new(None::<Result<Link>>);
    let needed = shown.clone();
    Effect::new(move || {
        let (project, included, needed) = (project.clone(), ticked.get(), needed.clone());
        made.set(None);
        spawn_local(async move {
            let link = exchange::link(&project, page.id(), &included, &needed).await;
            if ticked.try_get_untracked() == Some(included) {
                made.set(Some(link));
            }
        });
    });

    let list = |title: &'static str, contents: &[Content]| {
        let entries = contents
            .iter()
            .map(|content| entry(content.clone(), is_private(content), ticked, made));
        (!contents.is_empty()).then(|| view! { <strong>{title}</strong><ul class="link-contents" aria-label=title>{entries.collect_view()}</ul> })
    };
    let link = move || match made.get() {
        None => view! { <p aria-busy="true">"Making the link…"</p> }.into_any(),
        Some(Err(error)) => view! { <p role="alert">{error.to_string()}</p> }.into_any(),
        Some(Ok(link)) => {
            let names = some_names(link.left_out.iter().map(|source| &source.name));
            view! {
                <p hidden=link.left_out.is_empty()>"Send separately: "{names}". Whoever opens the link is asked for each, and gets your steps and joins. Or press Save, and send everything as one file."</p>
                {address(link.address)}
            }
            .into_any()
        }
    };
    let summary = match shown.is_empty() && others.is_empty() {
        true => "The link holds your settings. Examples are only named.",
        false => {
            "The link holds what is ticked here, and your settings, which may name columns, groups and single genes."
        }
    };
    view! {
        <p>{summary}</p>
        {list("In this view", &shown)}
        {list("Elsewhere in the project", &others)}
        {link}
    }
    .into_any()
}

fn entry(
    content: Content,
    is_private: bool,
    ticked: RwSignal<Vec<Content>>,
    made: RwSignal<Option<Result<Link>>>,
) -> AnyView {
    let (name, blob) = (
        content.name().to_owned(),
        content.file().and_then(files::held),
    );
    let size = blob.map(|blob| bytes(blob.size() as u64));
    let content = StoredValue::new(content);
    let is_among = move |files: fn(&Link) -> &Vec<Source>| match (
        &*made.read(),
        content.read_value().file(),
    ) {
        (Some(Ok(link)), Some(file)) => files(link).contains(file),
        _ => false,
    };
    let remark = move || {
        let too_large = is_among(|link| &link.too_large).then_some("too large for a link");
        let private = is_private.then_some("may describe patients");
        size.as_deref()
            .into_iter()
            .chain(private)
            .chain(too_large)
            .join(", ")
    };
    let tick = move |is_ticked: bool| {
        ticked.update(|ticked| {
            ticked.retain(|other| *other != *content.read_value());
            ticked.extend(is_ticked.then(|| content.get_value()));
        })
    };
    let save = move |_| {
        if let Some((file, blob)) = content
            .read_value()
            .file()
            .and_then(|file| Some((file.clone(), files::held(file)?)))
        {
            let ending = if file.name.contains('.') { "" } else { ".txt" };
            browser::download(&format!("{}{ending}", file.name), &blob);
        }
    };
    view! {
        <li>
            <label class="toggle">
                <input type="checkbox" prop:checked=move || ticked.read().contains(&content.read_value()) on:change:target=move |event| tick(event.target().checked()) />
                {name.clone()}
            </label>
            <span class="about">{remark}</span>
            <button class="link" hidden=move || !is_among(|link| &link.left_out) aria-label=format!("Download {name}") on:click=save>"Download"</button>
        </li>
    }
    .into_any()
}
