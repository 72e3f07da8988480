//! The annotations that a figure of the samples is drawn along.

use heatweave_engine::differential::Variable;
use heatweave_views::course::{CourseChoice, CourseSettings};
use leptos::prelude::*;

use super::{Pick, named};
use crate::state::{Setting, field};

#[component]
pub fn CoursePicker(
    settings: Setting<CourseSettings>,
    choice: Signal<Option<CourseChoice>>,
) -> impl IntoView {
    let in_use = move |own: Setting<Option<String>>, read: fn(CourseChoice) -> Option<Variable>| {
        Setting::new(
            move || {
                choice
                    .get()
                    .and_then(read)
                    .map(|variable| variable.name)
                    .unwrap_or_default()
            },
            move |name| own.set(Some(name)),
        )
    };
    let (along, by) = (
        in_use(field!(settings, along), |choice| choice.along),
        in_use(field!(settings, by), |choice| choice.by),
    );
    let options = move |none: &'static str, read: fn(CourseChoice) -> Vec<String>| {
        Signal::derive(move || named(Some(none), choice.get().map(read).unwrap_or_default()))
    };
    let (axes, factors) = (
        options("Each sample", |choice| choice.axes),
        options("None", |choice| choice.factors),
    );
    view! {
        <Show when=move || { axes.read().len() > 1 }>
            <Pick label="Along" value=along options=axes />
            <Show when=move || !along.get().is_empty()><Pick label="Lines by" value=by options=factors /></Show>
        </Show>
    }
}
