//! The map of methods that the page opens on.

use leptos::prelude::*;

use super::{TOOLS, progress};
use crate::widgets::lessons::{Entry, LESSONS};

/// Each quadrant's name in front matter, its heading, what it offers and its limit.
const QUADRANTS: [[&str; 4]; 4] = [
    [
        "unknown statistical",
        "Patterns in a whole genome",
        "Unknown components, statistical relations",
        "Needs nothing but your table. It cannot tell a cause from a companion.",
    ],
    [
        "known statistical",
        "Causes among a few genes",
        "Known components, statistical relations",
        "Reasons about causes, but needs experiments to learn which way they run.",
    ],
    [
        "unknown physical",
        "Routes through the interactome",
        "Unknown components, physical relations",
        "Names real molecules. It needs a map of interactions, and cannot say whether to block or boost one.",
    ],
    [
        "known physical",
        "Models of one pathway",
        "Known components, physical relations",
        "Gives numbers for one cell or patient. It finds nothing that you did not put in.",
    ],
];

fn card(lesson: &Entry) -> AnyView {
    view! { <li><a href=lesson.address()>{lesson.question}<span>{lesson.title}</span></a></li> }
        .into_any()
}

/// Every lesson by topic, marking the one that is open.
pub fn contents(open: String) -> AnyView {
    let line = |lesson: &Entry| {
        view! { <li><a href=lesson.address() class:done=progress::is_done(lesson.id) aria-current=(open == lesson.id).then_some("page")>{lesson.title}</a></li> }
    };
    let tool = |(id, title, about): (&str, &'static str, &'static str)| view! { <a href=format!("#/learn/{id}") title=about aria-current=(open == id).then_some("page")>{title}</a> };
    let topic = |lessons: &[Entry]| view! { <h2>{lessons[0].topic}</h2><ul>{lessons.iter().map(line).collect_view()}</ul> };
    view! {
        <nav class="contents" aria-label="Lessons">
            <a href="#/learn" aria-current=open.is_empty().then_some("page")>"The map of methods"</a>
            {TOOLS.map(tool)}
            {LESSONS.chunk_by(|a, b| a.topic == b.topic).map(topic).collect_view()}
        </nav>
    }
    .into_any()
}

pub fn map() -> AnyView {
    let quadrant = |[id, heading, axes, limit]: [&'static str; 4]| {
        view! {
            <section aria-label=axes>
                <p class="axes">{axes}</p>
                <h3>{heading}</h3>
                <ul>{LESSONS.iter().filter(|lesson| lesson.map == id).map(card).collect_view()}</ul>
                <p class="muted">{limit}</p>
            </section>
        }
    };
    view! {
        <article class="overview">
            <h2>"Which method suits my question?"</h2>
            <p>
                "Ask two things. Do you already know which genes matter? And will it do to know that things go together, or do you need molecules that touch? "
                "A study often starts on the left, with everything, and ends on the right, with a small model that can be tested."
            </p>
            <p>"New to all this? "<a href=LESSONS[0].address()>"Start with the first lesson"</a>". Each takes five to ten minutes, and its figures run the same code as the other pages."</p>
            <div class="quarters">{QUADRANTS.map(quadrant)}</div>
            <p class="credit">"The lessons follow the syllabus of the lectures on gene regulation and protein interaction networks in MIT’s course 7.91J, Foundations of Computational and Systems Biology. The text and figures are Heatweave’s own."</p>
        </article>
    }
    .into_any()
}

pub fn glossary() -> AnyView {
    let entry = |term: &'static heatweave_settings::glossary::Term| view! { <dt>{term.spellings.join(", ")}</dt><dd>{term.meaning}</dd> };
    view! {
        <article class="overview">
            <h2>"Glossary"</h2>
            <dl class="glossary">{heatweave_settings::glossary::TERMS.iter().map(entry).collect_view()}</dl>
        </article>
    }
    .into_any()
}
