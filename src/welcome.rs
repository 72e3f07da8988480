//! A newcomer's first minute: what the picture is, a tour, and three ways in.

use heatweave_settings::Choice;
use heatweave_views::{
    Page, cluster::ClusterView, differential::DifferentialView, regulation::RegulationView,
};
use leptos::prelude::*;

use crate::{
    browser,
    loading::later,
    state::app,
    widgets::{Section, glossed},
};

const DISMISSED: &str = "heatweave-welcomed";

/// What each step points at, and says.
const TOUR: [(&str, &str); 6] = [
    (
        ".results .figure",
        "This is a heat map. Rows that look alike have been put together, and so have columns. The trees at the sides show which are most alike.",
    ),
    (
        ".bring > .section",
        "Paste or open your own table here, with one gene in each row. It never leaves this browser.",
    ),
    (
        ".settings > .section",
        "Change a setting, and the figure follows at once. A dotted word explains itself, and Lesson teaches the method.",
    ),
    (
        ".aside",
        "Click a coloured band or a branch to select its genes. What they have in common appears here, and every page shares them.",
    ),
    (
        "header nav",
        "Each page asks another question of the same data. Learn has a short course. Ctrl+K finds anything.",
    ),
    (
        ".results .toolbar",
        "Export saves a figure, and Pin collects it for a report. Undo, at the top, takes back any change.",
    ),
];

fn tour(step: RwSignal<Option<usize>>) -> AnyView {
    let unmark = || {
        browser::elements("[data-toured]")
            .iter()
            .for_each(|part| drop(part.remove_attribute("data-toured")))
    };
    on_cleanup(unmark);
    Effect::new(move |_| {
        unmark();
        let part = browser::element(TOUR.get(step.get()?)?.0)?;
        part.scroll_into_view_with_bool(false);
        browser::focus(&browser::element(".tour .primary")?);
        part.set_attribute("data-toured", "").ok()
    });
    let at = move || step.get().unwrap_or(0);
    view! {
        <div class="tour" class:high=move || at() + 1 == TOUR.len() role="region" aria-label="Tour" on:keydown=move |event| if event.key() == "Escape" { step.set(None) }>
            <p aria-live="polite">{move || TOUR[at()].1}</p>
            <div class="buttons">
                <span class="muted spacer">{move || format!("{} of {}", at() + 1, TOUR.len())}</span>
                <button on:click=move |_| step.set(None)>"End the tour"</button>
                <button class="primary" on:click=move |_| step.set(Some(at() + 1).filter(|&next| next < TOUR.len()))>{move || if at() + 1 < TOUR.len() { "Next" } else { "Done" }}</button>
            </div>
        </div>
    }
    .into_any()
}

/// Until it is dismissed.
#[component]
pub fn FirstLine() -> impl IntoView {
    let (is_shown, step) = (
        RwSignal::new(browser::stored(DISMISSED).is_none()),
        RwSignal::new(None),
    );
    let dismiss = move |_| {
        browser::store(DISMISSED, "yes");
        is_shown.set(false);
    };
    let is_touring = Memo::new(move |_| step.read().is_some());
    view! {
        <p class="first-line" hidden=move || !is_shown.get()>
            <span>{glossed("Each row is a gene and each column a sample. A red cell is high expression, and a blue one low.")}</span>
            <button class="link" on:click=move |_| step.set(Some(0))>"Take the tour"</button>
            <button class="quiet" aria-label="Hide this line" on:click=dismiss>"✕"</button>
        </p>
        {move || is_touring.get().then(|| later!(|step: RwSignal<Option<usize>>| tour(step)))}
    }
}

#[component]
pub fn WaysIn() -> impl IntoView {
    let app = app();
    let drivers = move |_| {
        app.project
            .update(|project| project.regulation.view = RegulationView::Modules);
        app.route.set(Page::Regulation.id().to_owned());
    };
    view! {
        <Section title="Start with a question">
            <button on:click=move |_| app.show_differential(DifferentialView::Markers, |_| ())>"How do my groups differ?"</button>
            <button on:click=move |_| app.project.update(|project| project.cluster.view = ClusterView::Profiles)>"What patterns are there?"</button>
            <button on:click=drivers>"What drives them?"</button>
        </Section>
    }
}
