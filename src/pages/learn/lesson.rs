//! A lesson of the course, to read or to present.

use heatweave_learn::Lesson;
use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use super::{
    Notice,
    address::Address,
    blocks::{Reader, Reading},
    progress,
};
use crate::{browser, state::Message, widgets::lessons::LESSONS};

pub fn lesson(index: usize, address: Address) -> AnyView {
    let (entry, text, Notice(notice)) = (&LESSONS[index], RwSignal::new(None), expect_context());
    spawn_local(async move {
        match browser::asset_text(&format!("lessons/{}.md", entry.id)).await {
            None => drop(notice.try_set(Some(Message::error(
                "The lesson could not be fetched. Check the network, and reload the page.",
            )))),
            fetched => drop(text.try_set(fetched)),
        }
    });
    let reading = Reading::new(
        &address,
        move || {
            Some(Lesson {
                text: text.get()?,
                ..Lesson::default()
            })
        },
        Signal::default(),
        Reader::Student,
    );
    let (is_presenting, is_plain, owner) = (
        reading.slides.is_presenting,
        !address.0.contains('?'),
        Owner::current(),
    );
    let is_embedded = address.parameter("embed").is_some();
    let is_read = Memo::new(move |_| reading.job.outcome().is_some() && !is_embedded);
    Effect::new(move |_| {
        let owner = owner.clone().filter(|_| is_read.get())?;
        request_animation_frame(move || {
            _ = (!text.is_disposed()).then(|| owner.with(|| progress::keep(entry.id, is_plain)))
        });
        Some(())
    });
    let neighbour = move |index: usize, word: &str| {
        let lesson = LESSONS.get(index)?;
        let address = move || lesson.address() + if is_presenting.get() { "?present" } else { "" };
        Some(view! { <a href=address>{format!("{word}: {}", lesson.title)}</a> })
    };
    view! {
        <article class="lesson" class:presenting=is_presenting tabindex="-1">
            {reading.slides.heading(format!("Lesson {} of {} · {}", index + 1, LESSONS.len(), entry.title))}
            <h2 class="title">{entry.question}</h2>
            {reading.sections(address)}
            <nav class="onward" aria-label="Other lessons">
                {neighbour(index.wrapping_sub(1), "Before")}
                <span class="spacer"></span>
                {neighbour(index + 1, "Next")}
            </nav>
        </article>
    }
    .into_any()
}
