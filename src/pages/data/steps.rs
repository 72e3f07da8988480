//! The list of preparation steps.

use heatweave_engine::data::{Side, Step};
use heatweave_formats::TrackKind;
use itertools::Itertools;
use leptos::prelude::*;

use crate::{
    state::{Setting, app},
    widgets::{Menu, Number, Pick, Section, Text, named, once},
};

#[component]
pub fn Steps(steps: Setting<Vec<Step>>) -> impl IntoView {
    // Without the amounts, so that typing one does not rebuild the list under the cursor.
    let kinds = Memo::new(move |_| {
        steps.with(|steps| Vec::from_iter(steps.iter().map(|step| step.words()[0])))
    });
    let list = move || {
        kinds.track();
        steps
            .peek()
            .into_iter()
            .enumerate()
            .map(|(at, step)| view! { <Item steps at step /> })
            .collect_view()
    };
    let group = |(heading, steps): (&'static str, &'static [Step])| {
        let option = |step: &Step| {
            let [id, label, about] = step.words();
            view! { <option value=id title=about>{label}</option> }
        };
        view! { <optgroup label=heading>{steps.iter().map(option).collect_view()}</optgroup> }
    };
    let app = app();
    let add = move |id: String| {
        let step = Step::all().find(|step| step.words()[0] == id);
        let table = untrack(|| app.table());
        steps.update(|steps| {
            steps.extend(
                step.map(|step| table.iter().fold(step, |step, table| step.suited_to(table))),
            )
        })
    };
    view! {
        <Section title="Preparation">
            <ol class="steps" aria-label="Steps" hidden=move || kinds.read().is_empty()>{list}</ol>
            <Menu label="Add a step" on_choose=add>{Step::MENU.map(group)}</Menu>
            <p class="about">"Steps run from the top, and every page works on their result. Your file is never changed."</p>
        </Section>
    }
}

#[component]
fn Item(steps: Setting<Vec<Step>>, at: usize, step: Step) -> impl IntoView {
    let (app, [_, label, about]) = (app(), step.words());
    let amount = step.amount().map(|amount| {
        let value = Setting::new(
            move || {
                steps
                    .with(|steps| Some(steps.get(at)?.amount()?.value))
                    .unwrap_or(amount.value)
            },
            move |value| steps.update(|steps| steps[at].set_amount(value)),
        );
        view! { <Number label=amount.label value range=amount.range /> }
    });
    let is_filter = matches!(step, Step::KeepWhere(_));
    let tracks = step
        .clone()
        .tracks()
        .into_iter()
        .map(|(label, _)| label)
        .enumerate()
        .map(|(which, label)| {
            let name = move || {
                steps
                    .with(|steps| {
                        Some(
                            steps
                                .get(at)?
                                .clone()
                                .tracks()
                                .into_iter()
                                .nth(which)?
                                .1
                                .clone(),
                        )
                    })
                    .unwrap_or_default()
            };
            let value = Setting::new(name, move |name| {
                steps.update(|steps| *steps[at].tracks().swap_remove(which).1 = name)
            });
            if is_filter && which == 1 {
                return view! { <Text label value /> }.into_any();
            }
            let options = Signal::derive(move || {
                let table = app.table();
                let tracks = table
                    .iter()
                    .flat_map(|table| {
                        &table
                            .axis(if is_filter {
                                Side::Genes
                            } else {
                                Side::Samples
                            })
                            .tracks
                    })
                    .filter(|track| is_filter || track.kind != TrackKind::Text);
                named(
                    Some("None"),
                    tracks
                        .map(|track| track.name.clone())
                        .chain(Some(value.get()).filter(|name| !name.is_empty()))
                        .unique(),
                )
            });
            view! { <Pick label value options /> }.into_any()
        })
        .collect_view();
    let effect = move || {
        let (data, table) = app.reading.done()?;
        steps
            .with(|steps| steps.get(..=at) == data.steps.get(..=at))
            .then(|| table.steps.get(at).cloned())?
    };
    view! {
        <li>
            <div class="step-head">
                <strong>{label}</strong>
                <button class="quiet" hidden=at == 0 title="Move up" aria-label=format!("Move up: {label}") on:click=move |_| steps.update(|steps| steps.swap(at - 1, at))>"↑"</button>
                <button class="quiet" title="Remove" aria-label=format!("Remove: {label}") on:click=once(move || steps.update(|steps| { steps.remove(at); }))>"✕"</button>
            </div>
            {amount}
            {tracks}
            <p class="about">{about}</p>
            <p class="effect">{effect}</p>
        </li>
    }
}
