//! The Learn page: the map of methods, the lessons, and homework.

mod address;
mod assignment;
mod blocks;
mod board_editor;
mod course;
mod editor;
mod lesson;
mod marking;
mod opener;
mod player;
mod progress;
mod slides;
mod tables;
mod task;

use address::Address;
use leptos::prelude::*;

use crate::{
    browser,
    state::{Message, app},
    widgets::lessons::LESSONS,
};

/// What is under `learn/` besides the lessons: each one's id, title and purpose.
pub const TOOLS: [(&str, &str, &str); 4] = [
    (
        "glossary",
        "Glossary",
        "Every technical term, in plain words.",
    ),
    (
        "assignment",
        "Your assignment",
        "Open homework from a teacher, answer it and hand it in.",
    ),
    (
        "write",
        "Write a lesson",
        "For teachers: a lesson or an assignment, on your own data.",
    ),
    (
        "mark",
        "Mark answers",
        "For teachers: the marks of a class.",
    ),
];

pub fn is_coursework(route: &str) -> bool {
    TOOLS[1..]
        .iter()
        .any(|tool| tool.0 == Address(route.to_owned()).lesson())
}

/// A message about the open lesson, which goes with it.
#[derive(Clone, Copy)]
struct Notice(RwSignal<Option<Message>>);

fn name_tab(title: &str) {
    document().set_title(&format!("{title} · Heatweave"));
}

fn opened(address: Address) -> AnyView {
    let (asked, is_embedded, notice) = (
        address.lesson().to_owned(),
        app().is_embedded(),
        RwSignal::new(None),
    );
    provide_context(Notice(notice));
    let (index, tool) = (
        LESSONS.iter().position(|lesson| lesson.id == asked),
        TOOLS.iter().find(|tool| tool.0 == asked),
    );
    name_tab(
        index
            .map(|index| LESSONS[index].title)
            .or(tool.map(|tool| tool.1))
            .unwrap_or("Learn"),
    );
    let content = match (index, &*asked) {
        (Some(index), _) => lesson::lesson(index, address),
        (_, "glossary") => course::glossary(),
        (_, "assignment") => assignment::page(address),
        (_, "write") => editor::page(address),
        (_, "mark") => marking::page(),
        _ => {
            let lost = Message::error(format!(
                "There is no lesson named “{asked}”. Pick one from the list."
            ));
            notice.set((!asked.is_empty()).then_some(lost));
            course::map()
        }
    };
    window().scroll_to_with_x_and_y(0.0, 0.0);
    // The keys then scroll the text. An embed must not take them from its host.
    let text = NodeRef::<leptos::html::Div>::new();
    Effect::new(move |_| {
        text.get()
            .filter(|_| !is_embedded && browser::element("header :focus-visible").is_none())
            .map(|text| browser::focus(&text))
    });
    view! {
        <div class="learn" class:embedded=is_embedded class:wide=asked == "write">
            <div class="text" tabindex="0" role="region" aria-label="Lesson" node_ref=text>{move || notice.get().map(|message| message.view(notice))}{content}</div>
            {course::contents(asked.clone())}
        </div>
    }
    .into_any()
}

pub fn page() -> AnyView {
    let route = app().route;

    // As a keyed list of one, so that each lesson gets new elements.
    let addresses = move || {
        Some(route.get()).filter(|route| {
            route.starts_with("learn") && !route.contains(crate::storage::exchange::LINK_PARAMETER)
        })
    };
    view! { <For each=addresses key=String::clone children=|route| opened(Address(route)) /> }
        .into_any()
}
