//! The shape of every page: [`Settings`], then [`Results`](super::Results), then an [`Aside`].

use std::cell::Cell;

use heatweave_science::text::counted;
use heatweave_settings::Choice;
use leptos::prelude::*;

use super::{glossed, lessons::lesson_link};
use crate::{
    browser::element,
    state::{Setting, app},
};

#[component]
pub fn Page(children: Children) -> impl IntoView {
    let selection = app().selection;
    let details = move || match selection.with(|selection| selection.size()) {
        0 => "Details".to_owned(),
        genes => format!("{} selected", counted(genes, "gene")),
    };
    let jump = |selector| {
        move |_| {
            element(selector)
                .iter()
                .for_each(|part| part.scroll_into_view())
        }
    };
    view! {
        <div class="page">
            {children()}
            // Shown on a phone, where the three parts are screens apart.
            <nav class="jumps" aria-label="Parts of the page">
                <button class="quiet" on:click=jump(".page > .results")>"Figure"</button>
                <button class="quiet" on:click=jump(".settings > :not(.bring)")>"Settings"</button>
                <button class="quiet" on:click=jump(".aside")>{details}</button>
            </nav>
        </div>
    }
}

#[component]
pub fn Settings(children: Children) -> impl IntoView {
    view! { <section class="settings" aria-label="Settings">{children()}</section> }
}

#[component]
pub fn Aside(children: Children) -> impl IntoView {
    view! { <section class="aside" aria-label="Details">{children()}</section> }
}

#[component]
pub fn Section(#[prop(into)] title: Signal<String>, children: Children) -> impl IntoView {
    view! {
        <div class="section">
            <h2>{title}</h2>
            {children()}
        </div>
    }
}

/// A row of buttons over the figure, for a page with several views.
#[component]
pub fn Tabs<T: Choice>(
    label: &'static str,
    value: Setting<T>,
    /// For a page with many: all of them, under headings.
    #[prop(optional)]
    groups: &'static [(&'static str, &'static [T])],
) -> impl IntoView {
    keep_tab_at_hand(Signal::derive(move || value.get().id()));
    let tab = move |&choice: &T| {
        view! {
            <button value=choice.id() title=choice.about() aria-pressed=move || (value.get() == choice).to_string() on:click=move |_| value.set(choice)>
                {choice.label()}
            </button>
        }
    };
    let group = |(heading, tabs): &(&'static str, &[T])| view! { <div class="tab-group" role="group" aria-label=*heading data-heading=*heading>{tabs.iter().map(tab).collect_view()}</div> };
    view! {
        <div class="tabs" role="group" aria-label=label>
            {T::ALL.iter().filter(|_| groups.is_empty()).map(tab).collect_view()}
            {groups.iter().map(group).collect_view()}
            {move || lesson_link(value.get().id())}
        </div>
    }
}

/// Keeps the chosen tab in sight, and in focus where choosing it builds the whole page anew.
fn keep_tab_at_hand(chosen: Signal<&'static str>) {
    thread_local!(static HAD_FOCUS: Cell<bool> = const { Cell::new(false) });
    on_cleanup(|| HAD_FOCUS.set(element(".tabs button:focus").is_some()));
    Effect::new(move |_| {
        let (row, tab) = (
            element(".tabs")?,
            element(&format!(".tabs [value={}]", chosen.get()))?,
        );
        row.set_scroll_left(tab.offset_left() - (row.client_width() - tab.client_width()) / 2);
        HAD_FOCUS.take().then(|| tab.focus().ok())
    });
}

/// Stands in for a figure whose input is missing: says what is needed, over buttons that supply it.
#[component]
pub fn Needs(
    #[prop(into)] what: Signal<String>,
    #[prop(optional)] children: Option<Children>,
) -> impl IntoView {
    view! {
        <div class="needs fills">
            <p>{what}</p>
            <div class="buttons">{children.map(|children| children())}</div>
        </div>
    }
}

/// Named results, such as a p-value and a hazard ratio, a line each.
#[component]
pub fn Facts(#[prop(into)] facts: Callback<(), Vec<(String, String)>>) -> impl IntoView {
    let fact = |(name, value): (String, String)| view! { <div><dt>{glossed(&name)}</dt><dd>{value}</dd></div> };
    view! { <dl class="facts">{move || facts.run(()).into_iter().map(fact).collect_view()}</dl> }
}
