//! What the whole report says, and the files that it saves.

use std::time::Duration;

use heatweave_figures::sheet::lacking_letters;
use heatweave_views::report::{Document, Workbook};
use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use super::State;
use crate::{
    browser,
    state::{Message, app, field},
    widgets::{CopyButton, Section, Text, TextArea},
};

pub fn aside(state: State) -> AnyView {
    let (
        app,
        State {
            report, document, ..
        },
    ) = (app(), state);
    let is_writing = RwSignal::new(false);
    let button = move |label: &'static str, name: &'static str| {
        let save = move |_| {
            let Some(document) = document.get_untracked() else {
                return;
            };
            is_writing.set(true);
            spawn_local(async move {
                browser::pause(Duration::from_millis(20)).await;
                match bytes(&document, name).await {
                    Ok(bytes) => browser::download(name, &browser::blob(&bytes)),
                    Err(error) => app.say(Message::error(error.to_string())),
                }
                is_writing.try_set(false);
            });
        };
        view! { <button class="primary" disabled=move || is_writing.get() || document.read().is_none() on:click=save>{label}</button> }
    };
    let sections = Memo::new(move |_| {
        let own = |document: &Document| {
            Vec::from_iter(
                document
                    .sections()
                    .map(|(heading, paragraphs)| (heading, paragraphs.to_vec())),
            )
        };
        document
            .get()
            .map(|document| own(&document))
            .unwrap_or_default()
    });
    let section = |(heading, paragraphs): (&'static str, Vec<String>)| {
        let (copied, label) = (
            paragraphs.join("\n\n"),
            if heading == "Methods" {
                "Copy methods"
            } else {
                "Copy"
            },
        );
        view! {
            <Section title=heading>
                {paragraphs.into_iter().map(|paragraph| view! { <p class="methods">{paragraph}</p> }).collect_view()}
                <div class="buttons"><CopyButton label text=move || copied.clone() /></div>
            </Section>
        }
    };
    view! {
        <Section title="This figure">{super::figure::save(state)}</Section>
        <Section title="The report">
            <Text label="Report title" value=field!(report, title) />
            <TextArea label="Notes" value=field!(report, notes) />
            <div class="buttons" aria-busy=move || is_writing.get().to_string()>
                {button("Report as PDF", "report.pdf")}
                {button("Report as HTML", "report.html")}
                {button("Tables as a workbook", "report.xlsx")}
            </div>
            {move || lacking_letters(document.get()?.texts()).map(|warning| view! { <p class="banner">{warning}</p> })}
        </Section>
        {move || sections.get().into_iter().map(section).collect_view()}
    }
    .into_any()
}

async fn bytes(document: &Document, name: &str) -> heatweave_engine::Result<Vec<u8>> {
    match name {
        "report.pdf" => Ok(document.pdf()),
        "report.html" => Ok(document.html().into_bytes()),
        _ => {
            Workbook::new(&document.tables)?
                .bytes(async || browser::pause(Duration::ZERO).await)
                .await
        }
    }
}
