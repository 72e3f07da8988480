//! A task of an assignment: its question, and the student's answer or the teacher's key.

use heatweave_figures::sheet::{Paper, Sheet};
use heatweave_learn::homework::{Task, TaskKind, key};
use heatweave_science::text::significant;
use heatweave_views::{Halt, report::Pinned};
use leptos::prelude::*;
use wasm_bindgen::JsCast;

use super::blocks::{Reader, Reading};
use crate::{
    canvas,
    pool::Computed,
    state::{Setting, app},
    widgets::Results,
};

const JPEG: &str = "data:image/jpeg;base64,";
/// Legible, and about 60 kB.
const PICTURE: [f32; 2] = [720.0, 600.0];

pub fn picture(answer: &str, description: String) -> AnyView {
    view! { <img class="attached" src=format!("{JPEG}{answer}") alt=description /> }.into_any()
}

fn jpeg(sheet: &Sheet) -> Option<String> {
    let canvas: web_sys::HtmlCanvasElement =
        document().create_element("canvas").ok()?.unchecked_into();
    canvas::paint(&canvas, &sheet.scene)?;
    let address = canvas
        .to_data_url_with_type_and_encoder_options("image/jpeg", &0.7.into())
        .ok()?;
    Some(address.strip_prefix(JPEG)?.to_owned())
}

/// A button for each panel that the student has pinned.
fn attach(answer: Setting<String>, label: String) -> AnyView {
    let (app, pinned) = (app(), Computed::<Pinned>::view());
    let parts = move || {
        let (project, pinned) = (app.project.get(), pinned.results());
        Vec::from_iter(
            project
                .report
                .pins()
                .filter_map(|pin| pinned.as_ref()?.part(pin, &project.styles)),
        )
    };
    let button = move |part: heatweave_figures::sheet::Part| {
        let title = format!("Attach: {}", part.styling.title(&part.figure.title()));
        let attach = move |_| {
            jpeg(&Sheet::of(&part, Paper::as_on_screen(PICTURE), &|_| 1.25))
                .into_iter()
                .for_each(|jpeg| answer.set(jpeg))
        };
        view! { <button on:click=attach>{title}</button> }
    };
    view! {
        {move || answer.with(|answer| (!answer.is_empty()).then(|| picture(answer, label.clone())))}
        <div class="on-screen">
            <Results jobs=[pinned.control] is_quiet=true><div class="buttons">{move || parts().into_iter().map(button).collect_view()}</div></Results>
            <p class="about">"Make the figure on its page, and press Pin under it. It is then offered here."</p>
        </div>
    }
    .into_any()
}

fn teachers_key(task: Task, reading: Reading) -> AnyView {
    let view = Computed::new(move |runner| {
        let (lesson, typeset) = reading.job.done().ok_or(Halt::Lacking)?;
        key(
            &task,
            &typeset,
            &reading.manuscript.read(),
            lesson.seed,
            runner,
        )
    });
    let text = move || {
        view.current().map(|key| key.to_string()).map(|key| {
            if key.is_empty() {
                "You read this one yourself.".to_owned()
            } else {
                format!("Key: {key}")
            }
        })
    };
    view! { <Results jobs=[view.control] is_quiet=true><p class="key">{text}</p></Results> }
        .into_any()
}

pub fn task(task: Task, reading: Reading) -> AnyView {
    let (number, work, label) = (
        task.number,
        app().coursework(),
        format!("Answer {}", task.number),
    );
    let answer = match reading.reader {
        Reader::Teacher => Setting::local(String::new()),
        Reader::Student => Setting::new(
            move || {
                work.with(|work| work.assignment.as_ref()?.answers.get(&number).cloned())
                    .unwrap_or_default()
            },
            move |answer: String| {
                work.update(|work| {
                    work.assignment
                        .iter_mut()
                        .for_each(|set| set.answers.extend([(number, answer.clone())]))
                })
            },
        ),
    };
    let typed = move |event| answer.set(event_target_value(&event));
    let option = |(text, html): (String, String)| {
        let chosen = text.clone();
        view! {
            <label class="toggle">
                <input type="radio" name=label.clone() prop:checked=move || answer.with(|answer| *answer == text) on:change=move |_| answer.set(chosen.clone()) />
                <span inner_html=html></span>
            </label>
        }
    };
    let hint = match task.kind {
        TaskKind::Number if !task.within.is_empty() => {
            format!("A number, to within {}.", task.within)
        }
        TaskKind::Number => "A number.".to_owned(),
        TaskKind::Genes => "Names of genes, with spaces or commas between them.".to_owned(),
        _ => String::new(),
    };
    let is_unreadable =
        move || answer.with(|answer| !answer.trim().is_empty() && !Task::is_number(answer));
    let input = match task.kind {
        TaskKind::Choice => view! { <div role="radiogroup" aria-label=label.clone()>{task.options.iter().cloned().map(option).collect_view()}</div> }.into_any(),
        TaskKind::Number => view! {
            <input type="text" aria-label=label prop:value=move || answer.get() on:input=typed />
            <p class="about unfinished" hidden=move || !is_unreadable()>"That does not read as a number. Leave out any words or units."</p>
        }
        .into_any(),
        TaskKind::Genes | TaskKind::Text => view! {
            <textarea class="prose-box on-screen" rows=if task.kind == TaskKind::Text { 4 } else { 2 } aria-label=label prop:value=move || answer.get() on:input=typed></textarea>
            <p class="on-paper">{move || answer.get()}</p>
        }
        .into_any(),
        TaskKind::Figure => attach(answer, label),
    };
    let heading = format!(
        "Task {number} · {} point{}",
        significant(task.points, 4),
        if task.points == 1.0 { "" } else { "s" }
    );
    view! {
        <div class="task">
            <p class="axes">{heading}</p>
            <div class="prose" inner_html=task.prompt.clone()></div>
            {input}
            <p class="about">{hint}</p>
            {(reading.reader == Reader::Teacher).then(|| teachers_key(task.clone(), reading))}
        </div>
    }
    .into_any()
}
