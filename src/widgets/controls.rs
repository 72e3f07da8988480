//! Labelled inputs, each bound to a [`Setting`].

use std::{cell::Cell, ops::RangeInclusive, time::Duration};

use heatweave_science::text::significant;
use heatweave_settings::Choice;
use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use super::{glossed, lessons::lesson_link};
use crate::{
    browser,
    state::{Setting, Value},
};

/// An id that ties a label to its input.
pub fn unique_id() -> String {
    thread_local!(static LAST: Cell<u32> = const { Cell::new(0) });
    format!("control-{}", LAST.replace(LAST.get() + 1))
}

/// A click's handler that a double click runs only once: for a button that removes or adds
/// something, whose second click would land on the next such button.
pub fn once(act: impl Fn()) -> impl Fn(web_sys::MouseEvent) {
    move |event| {
        if event.detail() < 2 {
            act();
        }
    }
}

/// A label over an input, and a sentence under it.
pub fn labelled(
    label: &'static str,
    about: Signal<String>,
    input: impl FnOnce(String) -> AnyView,
) -> AnyView {
    let id = unique_id();
    view! {
        <div class="control">
            <label for=id.clone()>{glossed(label)}</label>
            {input(id.clone())}
            <p class="about" class:absent=move || about.read().is_empty()>{move || glossed(&about.read())}</p>
        </div>
    }
    .into_any()
}

/// The options of a [`Pick`] whose values are their own texts, after any that stands for none.
pub fn named(none: Option<&str>, names: impl IntoIterator<Item = String>) -> Vec<(String, String)> {
    let none = none.map(|text| (String::new(), text.to_owned()));
    none.into_iter()
        .chain(names.into_iter().map(|name| (name.clone(), name)))
        .collect()
}

/// The options of a [`Pick`] among all of a type's values.
pub fn choices<T: Choice>() -> Vec<(String, String)> {
    T::ALL
        .iter()
        .map(|choice| (choice.id().to_owned(), choice.label().to_owned()))
        .collect()
}

/// A choice among texts that are known only when the page runs, such as a table's columns.
#[component]
pub fn Pick(
    label: &'static str,
    value: Setting<String>,
    /// Each option's value and its text.
    #[prop(into)]
    options: Signal<Vec<(String, String)>>,
    #[prop(optional, into)] about: Signal<String>,
    /// Links to the lesson that teaches the chosen value, if one does.
    #[prop(optional)]
    has_lessons: bool,
) -> impl IntoView {
    let option = move |(id, text): (String, String)| {
        view! { <option value=id.clone() prop:selected=move || value.with(|value| *value == id)>{text}</option> }
    };
    labelled(label, about, |id| {
        view! {
            <select id=id on:change:target=move |event| value.set(event.target().value())>
                {move || options.get().into_iter().map(option).collect_view()}
            </select>
            {move || has_lessons.then(|| lesson_link(&value.get()))}
        }
        .into_any()
    })
}

#[component]
pub fn Choose<T: Choice>(label: &'static str, value: Setting<T>) -> impl IntoView {
    let about = Signal::derive(move || value.get().about().to_owned());
    let options = choices::<T>();
    view! { <Pick label value=value.by_id() options about has_lessons=true /> }
}

/// A number that an input can hold.
pub trait Numeric: Value + Copy {
    const IS_WHOLE: bool;
    fn widen(self) -> f64;
    fn narrow(value: f64) -> Self;
}

macro_rules! numeric {
    ($($kind:ty: $is_whole:literal),+) => {
        $(impl Numeric for $kind {
            const IS_WHOLE: bool = $is_whole;
            fn widen(self) -> f64 {
                self as f64
            }
            fn narrow(value: f64) -> Self {
                (if $is_whole { value.round() } else { value }) as Self
            }
        })+
    };
}

numeric!(usize: true, u32: true, u64: true, f32: false, f64: false);

fn widened<T: Numeric>(value: Setting<T>) -> Setting<f64> {
    value.map(
        |value| value.widen(),
        |value, wide| *value = T::narrow(wide),
    )
}

/// Takes a number as soon as it is within the range; on leaving, shows the number in force.
fn number_input(
    id: String,
    value: Setting<f64>,
    range: Signal<RangeInclusive<f64>>,
    is_whole: bool,
) -> AnyView {
    let input = NodeRef::<leptos::html::Input>::new();
    let show = move |even_if_same: bool| {
        let (input, number) = (input.get()?, value.get());
        (even_if_same || input.value_as_number() != number)
            .then(|| input.set_value(&significant(number, if is_whole { 15 } else { 6 })))
    };
    Effect::new(move |_| show(false));
    let take = move |typed: f64| {
        if range.read_untracked().contains(&typed) {
            value.set(typed);
        }
    };
    let settle = move |typed: f64| {
        // An input that is removed while it has the focus still reports its change.
        let Some(range) = range.try_get_untracked().filter(|_| !input.is_disposed()) else {
            return;
        };
        take(typed.clamp(*range.start(), range.end().max(*range.start())));
        untrack(|| show(true));
    };
    view! {
        <input
            id=id
            node_ref=input
            type="number"
            min=move || *range.read().start()
            max=move || *range.read().end()
            step=if is_whole { "1" } else { "any" }
            on:input:target=move |event| take(event.target().value_as_number())
            on:change:target=move |event| settle(event.target().value_as_number())
        />
    }
    .into_any()
}

#[component]
pub fn Number<T: Numeric>(
    label: &'static str,
    value: Setting<T>,
    #[prop(into)] range: Signal<RangeInclusive<f64>>,
    #[prop(optional, into)] about: Signal<String>,
) -> impl IntoView {
    labelled(label, about, |id| {
        number_input(id, widened(value), range, T::IS_WHOLE)
    })
}

/// A slider, with the number beside it for typing.
#[component]
pub fn Slider<T: Numeric>(
    label: &'static str,
    value: Setting<T>,
    #[prop(into)] range: Signal<RangeInclusive<f64>>,
    /// Spaces the values by their ratios. The range must then be above zero.
    #[prop(optional)]
    logarithmic: bool,
    #[prop(optional, into)] about: Signal<String>,
) -> impl IntoView {
    slider(
        label,
        widened(value),
        range,
        logarithmic,
        T::IS_WHOLE,
        about,
    )
}

fn slider(
    label: &'static str,
    value: Setting<f64>,
    range: Signal<RangeInclusive<f64>>,
    logarithmic: bool,
    is_whole: bool,
    about: Signal<String>,
) -> AnyView {
    let place = move |number: f64| if logarithmic { number.ln() } else { number };
    let slide = move |placed: f64| {
        let number = if logarithmic { placed.exp() } else { placed };
        let rounded = if is_whole {
            number
        } else {
            significant(number, 3).parse().unwrap_or(number)
        };
        let range = range.get_untracked();
        value.set(rounded.max(*range.start()).min(*range.end()));
    };
    labelled(label, about, |id| {
        view! {
            <div class="slider">
                // The number beside it is the control for keyboards and screen readers.
                <input
                    type="range"
                    aria-hidden="true"
                    tabindex="-1"
                    min=move || place(*range.read().start())
                    max=move || place(*range.read().end())
                    step="any"
                    prop:value=move || { range.track(); place(value.get()) }
                    on:input:target=move |event| slide(event.target().value_as_number())
                />
                {number_input(id, value, range, is_whole)}
            </div>
        }
        .into_any()
    })
}

#[component]
pub fn Toggle(
    #[prop(into)] label: String,
    value: Setting<bool>,
    #[prop(optional, into)] about: Signal<String>,
) -> impl IntoView {
    view! {
        <div class="control">
            <label class="toggle">
                <input type="checkbox" prop:checked=move || value.get() on:change:target=move |event| value.set(event.target().checked()) />
                {label}
            </label>
            <p class="about" class:absent=move || about.read().is_empty()>{move || glossed(&about.read())}</p>
        </div>
    }
}

#[component]
pub fn Text(
    label: &'static str,
    value: Setting<String>,
    #[prop(optional, into)] about: Signal<String>,
) -> impl IntoView {
    labelled(label, about, |id| {
        view! { <input id=id type="text" prop:value=move || value.get() on:input:target=move |event| value.set(event.target().value()) /> }.into_any()
    })
}

#[component]
pub fn TextArea(label: &'static str, value: Setting<String>) -> impl IntoView {
    labelled(label, Signal::default(), |id| {
        view! { <textarea id=id class="prose-box" rows="3" prop:value=move || value.get() on:input:target=move |event| value.set(event.target().value())></textarea> }.into_any()
    })
}

/// Something that the user has added, with a button that takes it away.
#[component]
pub fn Chosen(name: String, #[prop(into)] on_remove: Callback<()>) -> impl IntoView {
    view! {
        <div class="chosen">
            <span>{name.clone()}</span>
            <button class="quiet" aria-label=format!("Remove {name}") on:click=once(move || on_remove.run(()))>"Remove"</button>
        </div>
    }
}

/// Folds rare settings away.
#[component]
pub fn More(
    #[prop(default = "More")] title: &'static str,
    /// Whether it starts unfolded.
    #[prop(optional)]
    is_open: bool,
    /// Made when it is first unfolded.
    children: Children,
) -> impl IntoView {
    let (was_open, children) = (
        RwSignal::new(is_open),
        StoredValue::new_local(Some(children)),
    );
    let content = move || {
        let children = was_open.get().then(|| children.write_value().take())??;
        Some(untrack(children))
    };
    view! {
        <details class="more" open=is_open on:toggle=move |_| was_open.maybe_update(|was| !std::mem::replace(was, true))>
            <summary>{title}</summary>
            <div>{content}</div>
        </details>
    }
}

#[component]
pub fn CopyButton(
    #[prop(default = "Copy")] label: &'static str,
    #[prop(into)] text: Callback<(), String>,
) -> impl IntoView {
    let shown = RwSignal::new(label);
    let copy = move |_| {
        let text = text.run(());
        spawn_local(async move {
            shown.try_set(if browser::copy(&text).await {
                "Copied"
            } else {
                "The browser refused"
            });
            set_timeout(
                move || {
                    shown.try_set(label);
                },
                Duration::from_millis(1500),
            );
        });
    };
    view! { <button on:click=copy>{shown}</button> }
}
