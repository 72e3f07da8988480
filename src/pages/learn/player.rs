//! One live figure: its controls, its picture, and the buttons that move through its steps.

use std::{sync::Arc, time::Duration};

use heatweave_figures::Frame;
use heatweave_learn::{Control, Demonstration, Interaction, LiveFigure, drawing::Picture};
use heatweave_settings::Choice;
use heatweave_views::Panel;
use leptos::{html, prelude::*};

use super::{Notice, address::Address, board_editor::BoardEditor, tables};
use crate::{
    browser,
    canvas::Gesture,
    pool::Job,
    state::{Message, Setting, app},
    widgets::{CopyButton, FigureView, Results},
};

const PACE: Duration = Duration::from_millis(1300);

fn control(control: Control, asked: RwSignal<Demonstration>) -> AnyView {
    let label = StoredValue::new(control.label().to_owned());
    let chosen = move || asked.read().setting(&label.read_value()).map(str::to_owned);
    let choose = move |event| {
        asked
            .write()
            .set(&label.read_value(), &event_target_value(&event))
    };
    let input = match control {
        Control::Slider {
            default,
            scale: [low, high, step],
            ..
        } => {
            let value = Signal::derive(move || chosen().unwrap_or_else(|| default.to_string()));
            view! {
                <input type="range" aria-label=label.get_value() min=low max=high step=step prop:value=value on:input=choose />
                <b>{value}</b>
            }
            .into_any()
        }
        Control::Menu { options, .. } => {
            let option = |(at, text): (usize, String)| {
                let shown = text.clone();
                view! { <option prop:selected=move || chosen().map_or(at == 0, |chosen| chosen == text)>{shown}</option> }
            };
            view! { <select aria-label=label.get_value() on:change=choose>{options.into_iter().enumerate().map(option).collect_view()}</select> }.into_any()
        }
    };
    view! { <label><span>{label.get_value()}</span>{input}</label> }.into_any()
}

pub fn player(figure: LiveFigure, address: &Address, is_presenting: RwSignal<bool>) -> AnyView {
    let (is_named, touch, first_step) = (address.names(&figure), figure.touch, figure.step);
    // What was done to it earlier in this tab, unless the address or the lesson's text has another start.
    let memory = format!("heatweave-figure-{}-{}", address.lesson(), figure.id);
    let remembered = browser::remembered(&memory)
        .and_then(|text| serde_json::from_str::<(Demonstration, Demonstration, i32)>(&text).ok());
    let remembered = remembered.filter(|(start, ..)| {
        *start == figure.demonstration && address.parameter("embed").is_none()
    });
    let (linked, step) = match remembered {
        _ if is_named => (
            address.changed(&figure.demonstration),
            address.step().unwrap_or(first_step),
        ),
        Some((_, changed, step)) => (Some(changed), step),
        None => (Some(figure.demonstration.clone()), first_step),
    };
    let asked = RwSignal::new(linked.unwrap_or_else(|| {
        expect_context::<Notice>().0.set(Some(Message::note(
            "The link is cut short or damaged, so the figure is as the lesson has it.",
        )));
        figure.demonstration.clone()
    }));
    let (wanted, start) = (RwSignal::new(step), figure.demonstration.clone());
    Effect::watch(
        move || (asked.get(), wanted.get()),
        move |(changed, step), _, _| {
            browser::remember(
                &memory,
                &serde_json::json!([start, changed, step]).to_string(),
            )
        },
        false,
    );
    let (is_embedded, has_address) = (
        address.parameter("embed").is_some(),
        !super::is_coursework(&address.0),
    );
    let (id, original) = (
        figure.id.clone(),
        StoredValue::new((figure, address.clone())),
    );

    let job = Job::new(move || Some(asked.get()));
    let last = Memo::new(move |_| job.outcome().map_or(0, |playback| playback.steps.len() - 1));
    let step = Memo::new(move |_| {
        job.outcome()
            .map_or(0, |playback| playback.position(wanted.get()))
    });
    let is_at_end = move || step.get() == last.get();
    // Late steps count from the end, so that they keep their sense when an edit lengthens the run.
    let go_to = move |to: usize| {
        let [to, last] = [to, last.get_untracked()].map(|step| step as i32);
        wanted.set(if 2 * to > last {
            to.min(last) - last - 1
        } else {
            to
        });
    };
    let is_playing = RwSignal::new(false);
    let move_to = move |to: usize| {
        is_playing.set(false);
        go_to(to);
    };
    Effect::new(move || {
        if is_playing.get() {
            let timer = set_interval_with_handle(
                move || {
                    go_to(step.get_untracked() + 1);
                    is_playing.maybe_update(|is_playing| {
                        untrack(is_at_end) && std::mem::take(is_playing)
                    });
                },
                PACE,
            );
            let timer = timer.ok();
            on_cleanup(move || timer.into_iter().for_each(|timer| timer.clear()));
        }
    });
    let play = move |_| {
        if !is_playing.get() {
            go_to(if is_at_end() { 0 } else { step.get() + 1 });
        }
        is_playing.set(!is_playing.get() && !is_at_end());
    };

    let thread = Setting::local(None);
    let picture = move || {
        let mut picture = Picture::new(
            job.outcome()?.steps.get(step.get())?,
            if is_presenting.get() { 1.3 } else { 1.0 },
        );
        picture.thread = thread.get();
        Some(picture)
    };
    let tables = move || {
        let playback = job.outcome();
        let now = playback
            .iter()
            .filter_map(|playback| playback.steps.get(step.get()));
        now.flat_map(|step| &step.panels)
            .flat_map(tables::of)
            .collect::<Vec<_>>()
    };
    let panel = job.panel(move || Some(Panel::new("lesson-figure", picture()?, tables())));
    let board_editor = StoredValue::new(BoardEditor::default());
    let (app, last_stroke) = (app(), StoredValue::new(None));
    let on_gesture = move |gesture: Gesture, frame: Frame| {
        let Some(picture) = picture() else { return };
        let mut board = asked.read().board.clone();
        board_editor
            .write_value()
            .act(touch, (gesture, frame), &picture, &mut board);
        if let (Gesture::Drag { start, to, .. }, BoardEditor::Node(..)) =
            (gesture, &*board_editor.read_value())
        {
            thread.set(Some([start, to]));
        }
        let stroke = match gesture {
            Gesture::Drag { start, .. } => Some(start),
            _ => None,
        };
        let before = asked.read().board.clone();
        if board != before {
            asked.write().board = board;
            // A whole drag is one change.
            if stroke.is_none() || last_stroke.get_value() != stroke {
                let undo = Arc::new(move || {
                    last_stroke.try_set_value(None);
                    asked.try_update(|asked| asked.board = before.clone());
                });
                app.lesson_changes.write().push(undo);
            }
            last_stroke.set_value(stroke);
        }
    };
    let reset = move |_| {
        asked.set(original.read_value().0.demonstration.clone());
        is_playing.set(false);
        wanted.set(first_step);
    };
    let link = move || {
        original.with_value(|(figure, address)| {
            address.link(figure, &asked.read_untracked(), step.get_untracked())
        })
    };
    let embed = move || {
        format!(
            "<iframe src=\"{}&embed\" title=\"A Heatweave figure\" allow=\"clipboard-write\" width=\"100%\" height=\"620\"></iframe>",
            link()
        )
    };

    let controls = Memo::new(move |_| {
        job.outcome()
            .map(|playback| playback.controls.clone())
            .unwrap_or_default()
    });
    let sentence = move || Some(job.outcome()?.steps.get(step.get())?.sentence.clone());
    let values = move || {
        let value = |(name, value)| view! { <div><dt>{name}</dt><dd>{value}</dd></div> };
        Some(
            job.outcome()?
                .steps
                .get(step.get())?
                .values
                .clone()
                .into_iter()
                .map(value)
                .collect_view(),
        )
    };
    let is_twin = move || {
        job.outcome()
            .is_some_and(|playback| playback.steps.iter().any(|step| step.panels.len() > 1))
    };
    let holder = NodeRef::<html::Div>::new();
    if is_named && !is_embedded {
        Effect::new(move |_| holder.get().map(|holder| holder.scroll_into_view()));
    }
    view! {
        <div class="player" data-figure=id node_ref=holder class:named=is_named class:twin=is_twin class:still=touch == Interaction::Nothing
            on:pointerup=move |_| thread.set(None) on:pointercancel=move |_| thread.set(None)
            on:keyup=move |event| if !event.key().starts_with("Arrow") { thread.set(None) }>
            <div class="knobs">{move || controls.get().into_iter().map(|each| control(each, asked)).collect_view()}</div>
            <Results jobs=[job.control]>
                <FigureView panel on_gesture>
                    <span class="muted">{touch.about()}</span>
                    <button class="quiet" on:click=reset>"Reset"</button>
                    {has_address.then(|| view! { <CopyButton label="Copy link" text=link /><CopyButton label="Embed" text=embed /> })}
                </FigureView>
                <div class="transport" hidden=move || last.get() == 0>
                    <button class="back" disabled=move || step.get() == 0 on:click=move |_| move_to(step.get().saturating_sub(1))>"Back"</button>
                    <button on:click=play>{move || if is_playing.get() { "Pause" } else { "Play" }}</button>
                    <button class="primary forward" disabled=is_at_end on:click=move |_| move_to(step.get() + 1)>"Forward"</button>
                    <input type="range" aria-label="Step" min=1 max=move || last.get() + 1
                        prop:value=move || { last.track(); step.get() + 1 }
                        on:input:target=move |event| move_to((event.target().value_as_number() as usize).saturating_sub(1)) />
                    <span class="muted">{move || format!("Step {} of {}", step.get() + 1, last.get() + 1)}</span>
                </div>
                <p class="sentence" aria-live="polite">{sentence}</p>
                <dl class="values">{values}</dl>
            </Results>
        </div>
    }
    .into_any()
}
