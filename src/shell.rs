//! What surrounds every page: the header, the address, the theme and dropped files.

use heatweave_settings::Choice;
use heatweave_views::Page;
use leptos::{ev, prelude::*};
use leptos_use_preferences::use_preferred_dark;

use crate::{
    loading::later,
    offline::OfflineMark,
    pages,
    state::{App, Direction, Setting},
    storage::{self, MissingFiles, ProjectMenu},
    widgets::{Dialog, Meaning, dropped_files},
};

/// The address after `#/`. Static hosts cannot serve deep paths, so the page lives in the fragment.
fn route() -> Setting<String> {
    let read = || {
        location()
            .hash()
            .unwrap_or_default()
            .trim_start_matches(['#', '/'])
            .to_owned()
    };
    let route = RwSignal::new(read());
    window_event_listener(ev::hashchange, move |_| route.set(read()));
    Setting::new(
        move || route.get(),
        |route| drop(location().set_hash(&format!("/{route}"))),
    )
}

/// The system's theme, until the user picks the other.
fn theme() -> Setting<bool> {
    let stored = crate::browser::stored("heatweave-theme");
    let (chosen, system) = (
        RwSignal::new(stored.map(|theme| theme == "dark")),
        use_preferred_dark(),
    );
    let name = |is_dark| if is_dark { "dark" } else { "light" };
    let is_dark = Setting::new(
        move || chosen.get().unwrap_or_else(|| system.get()),
        move |is_dark| {
            chosen.set(Some(is_dark));
            crate::browser::store("heatweave-theme", name(is_dark));
        },
    );
    Effect::new(move |_| {
        document()
            .document_element()?
            .set_attribute("data-theme", name(is_dark.get()))
            .ok()
    });
    is_dark
}

#[component]
pub fn Shell() -> impl IntoView {
    let is_dark = theme();
    let app = App::provide(route(), Signal::derive(move || is_dark.get()));
    let (autosave, is_ready) = storage::start(app);

    let (current, is_finding) = (app.page, RwSignal::new(false));
    // The Learn page names the tab after its lesson.
    Effect::new(move |_| {
        (current.get() != Page::Learn)
            .then(|| document().set_title(&format!("{} · Heatweave", current.get().label())))
    });

    window_event_listener(ev::dragover, |event| event.prevent_default());
    window_event_listener(ev::drop, move |event| {
        dropped_files(app, &event, move |files| app.open_files(files))
    });
    window_event_listener(ev::keydown, move |event| {
        let is_typing = event_target::<web_sys::Element>(&event)
            .matches("textarea, input[type=text], input[type=search]");
        if (event.ctrl_key() || event.meta_key()) && event.key().eq_ignore_ascii_case("k") {
            event.prevent_default();
            is_finding.set(true);
        } else if (event.ctrl_key() || event.meta_key()) && is_typing != Ok(true) {
            match (event.key().to_lowercase().as_str(), event.shift_key()) {
                ("z", false) => app.step(Direction::Undo),
                ("z", true) | ("y", _) => app.step(Direction::Redo),
                _ => return,
            }
            event.prevent_default();
        }
    });

    // Opening a page is no step to undo.
    Effect::new(move || {
        if is_ready.get() && !app.is_embedded() {
            app.project.with(|_| ());
            let page = current.get();
            app.history
                .maybe_update(|history| history.present.pages_used.insert(page));
        }
    });
    // A closure of its own gives each page an owner, so that its contexts end with it.
    let page = |page: Page| move || untrack(|| pages::view(page));
    let link = move |&page: &Page| {
        view! { <a href=format!("#/{}", page.id()) aria-current=move || (current.get() == page).then_some("page")>{page.label()}</a> }
    };
    let step = move |(direction, label)| {
        view! { <button class="quiet" disabled=move || !app.can_step(direction) on:click=move |_| app.step(direction)>{label}</button> }
    };
    view! {
        <header>
            <h1><span class="logo" aria-hidden="true"></span>"Heatweave"</h1>
            <nav aria-label="Pages">{Page::ALL.iter().map(link).collect_view()}</nav>
            <div class="actions">
                <OfflineMark />
                <button class="quiet find" aria-label="Search" title="Find anything (Ctrl+K)" on:click=move |_| is_finding.set(true)></button>
                {[(Direction::Undo, "Undo"), (Direction::Redo, "Redo")].map(step)}
                <ProjectMenu autosave />
                <button class="quiet" aria-label="Dark theme" title="Light or dark" aria-pressed=move || is_dark.get().to_string() on:click=move |_| is_dark.set(!is_dark.peek())>"◐"</button>
            </div>
        </header>
        {move || app.message.get().map(|message| message.view(app.message))}
        <Show when=move || !app.missing.read().is_empty()>{later!(|| view! { <MissingFiles /> })}</Show>
        <Dialog title="Search" is_open=is_finding>{later!(|is_finding: RwSignal<bool>| view! { <crate::finder::Finder is_open=is_finding /> })}</Dialog>
        <Meaning />
        <main>{move || is_ready.get().then(|| page(current.get()))}</main>
    }
}
