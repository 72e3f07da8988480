//! A teacher writes a lesson, beside its preview, and issues it.

use heatweave_engine::Error;
use heatweave_learn::{
    Lesson,
    homework::{key, seed_of},
};
use heatweave_science::text::some_names;
use heatweave_views::{
    Halt,
    project::{Manuscript, Project},
};
use itertools::Itertools;
use leptos::{html, prelude::*};
use wasm_bindgen_futures::spawn_local;

use super::{
    Notice,
    address::Address,
    assignment::plain,
    blocks::{Reader, Reading},
};
use crate::{
    browser,
    pool::Computed,
    state::{Message, Setting, app, field},
    storage::exchange,
    widgets::{CopyButton, Pick, Text, named},
};

const READY: [(&str, &str); 2] = [
    ("androgen", "Ready assignment: genes that answer a hormone"),
    ("leukaemias", "Ready assignment: kinds of leukaemia"),
];
const START: &str =
    "---\ntitle: My lesson\n---\n\nWrite here, in Markdown. Each `##` heading starts a slide.\n";
const PIECES: [(&str, &str); 8] = [
    (
        "A choice",
        "```task\nYour question?\n+ The right answer\n- A wrong answer\n```",
    ),
    (
        "A number",
        "```task\nYour question?\ntype: number\nanswer: 42\nwithin: 5%\n```",
    ),
    (
        "A set of genes",
        "```task\nYour question?\ntype: genes\nanswer: TP53, MDM2\n```",
    ),
    ("Free text", "```task\nYour question?\ntype: text\n```"),
    (
        "Attach your figure",
        "```task\nAttach your figure.\ntype: figure\n```",
    ),
    (
        "A question that gives its answer",
        "```question\nYour question?\n+ The right answer | Why it is right.\n- A wrong answer | Why it is wrong.\n```",
    ),
    (
        "A button that opens the data",
        "```open\nlabel: Open the data\npage: cluster\n```",
    ),
    (
        "A live figure",
        "```figure\nshow: k-means\ntouch: points\nblobs: 3 3 1 15, 8 7 1 15\ncentres: 2 8, 4 8\n```",
    ),
];

/// The menu that adds a block after the caret's line.
fn inserter(draft: Setting<Manuscript>, area: NodeRef<html::Textarea>) -> AnyView {
    let app = app();
    let pins = Memo::new(move |_| {
        app.project.with(|project| {
            let figures = project.report.figures.iter().zip(1..);
            let pins = figures.flat_map(|(figure, number)| {
                figure.pins.iter().enumerate().map(move |(at, pin)| {
                    (
                        format!(
                            "Pinned panel {number}{}: {}",
                            figure.letter(at),
                            pin.subject.panel
                        ),
                        pin.clone(),
                    )
                })
            });
            pins.collect_vec()
        })
    });
    let insert = move |name: String| {
        let mut own = draft.peek();
        let block = match pins.get_untracked().into_iter().find(|pin| pin.0 == name) {
            Some((_, pin)) => {
                let ids = (1..).map(|copy| {
                    if copy == 1 {
                        pin.subject.panel.clone()
                    } else {
                        format!("{}-{copy}", pin.subject.panel)
                    }
                });
                let id = ids
                    .into_iter()
                    .find(|id| !own.text.contains(&format!("id: {id}\n")))?;
                own.panels.insert(id.clone(), pin);
                format!("```panel\nid: {id}\nhidden: no\n```")
            }
            None => PIECES.iter().find(|piece| piece.0 == name)?.1.to_owned(),
        };
        let caret = area.get_untracked()?.selection_end().ok()??;
        let before =
            String::from_utf16_lossy(&own.text.encode_utf16().take(caret as usize).collect_vec())
                .len();
        let at = own
            .text
            .get(before..)
            .and_then(|rest| rest.find('\n'))
            .filter(|_| caret > 0)
            .map_or(own.text.len(), |end| before + end);
        own.text.insert_str(at, &format!("\n\n{block}\n"));
        draft.set(own);
        Some(())
    };
    let options = Signal::derive(move || {
        named(
            Some("Choose…"),
            PIECES
                .iter()
                .map(|piece| piece.0.to_owned())
                .chain(pins.get().into_iter().map(|pin| pin.0)),
        )
    });
    // The list is made again after each choice, which puts it back to its start.
    let inserted = RwSignal::new(());
    let menu = move || {
        inserted.track();
        untrack(
            || view! { <Pick label="Insert" value=Setting::new(String::new, move |name| { insert(name); inserted.notify() }) options /> },
        )
    };
    menu.into_any()
}

fn data_picker(draft: Setting<Manuscript>) -> AnyView {
    let (app, data) = (app(), field!(draft, data));
    let all = Memo::new(move |_| {
        app.project.with(|project| {
            project
                .datasets
                .iter()
                .cloned()
                .chain(data.get())
                .unique_by(|data| data.source.file.clone())
                .collect_vec()
        })
    });
    let chosen = Setting::new(
        move || data.get().map(|data| data.source.file).unwrap_or_default(),
        move |file| {
            data.set(
                all.get_untracked()
                    .into_iter()
                    .find(|data| data.source.file == file),
            )
        },
    );
    let options = Signal::derive(move || {
        named(Some("Its panels’, if any"), [])
            .into_iter()
            .chain(
                all.get()
                    .into_iter()
                    .map(|data| (data.source.file.clone(), data.title())),
            )
            .collect_vec()
    });
    view! { <Pick label="Data for students" value=chosen options /> }.into_any()
}

/// The buttons that give students the lesson.
fn issuing(reading: Reading, is_sound: Memo<bool>) -> AnyView {
    let (Notice(notice), link) = (expect_context(), RwSignal::new(None::<String>));
    let issued = move || {
        untrack(|| {
            Some(
                reading
                    .job
                    .outcome()?
                    .for_students(&reading.manuscript.read()),
            )
        })
    };
    Effect::watch(
        move || reading.manuscript.track(),
        move |_, _, _| link.set(None),
        false,
    );
    let save = move |_| {
        spawn_local(async move {
            let Some(project) = issued() else { return };
            let saved =
                exchange::save(&project, &plain(&format!("{} for students", project.name))).await;
            notice.try_set(saved.err().map(|error| Message::error(error.to_string())));
        });
    };
    let make_link = move |_| {
        spawn_local(async move {
            let Some(project): Option<Project> = issued() else {
                return;
            };
            let made = exchange::link(&project, "learn/assignment", &project.contents(), &[])
                .await
                .and_then(|made| match &made.left_out[..] {
                    [] => Ok(made.address),
                    files => Err(Error::invalid(format!(
                        "A link has no room for {}. Use “Save for students”.",
                        some_names(files.iter().map(|file| &file.name))
                    ))),
                });
            notice.try_set(
                made.as_ref()
                    .err()
                    .map(|error| Message::error(error.to_string())),
            );
            link.try_set(made.ok());
        });
    };
    view! {
        <div class="buttons">
            <button class="primary" disabled=move || !is_sound.get() on:click=save>"Save for students"</button>
            <button disabled=move || !is_sound.get() on:click=make_link>"Link for students"</button>
            <a class="button" href="#/learn/mark">"Mark answers"</a>
        </div>
        {move || link.get().map(|link| {
            let copied = link.clone();
            view! { <div class="pair"><input class="spacer" type="text" readonly aria-label="Link" prop:value=link /><CopyButton label="Copy link" text=move || copied.clone() /></div> }
        })}
        <p class="about">"Neither holds the answer key. Press Save, at the top, for your own copy: marking needs it."</p>
    }
    .into_any()
}

pub fn page(address: Address) -> AnyView {
    let (draft, Notice(notice)) = (field!(app().coursework(), draft), expect_context());
    let (text, student, area) = (
        field!(draft, text),
        Setting::local(String::new()),
        NodeRef::<html::Textarea>::new(),
    );
    let lesson = move || {
        Some(Lesson {
            text: text.get(),
            seed: seed_of(&student.get()),
            is_issued: false,
        })
    };
    let reading = Reading::new(
        &address,
        lesson,
        Signal::derive(move || draft.get()),
        Reader::Teacher,
    );
    Effect::new(move |_| {
        let examples = reading.job.outcome()?.examples(&draft.peek());
        draft.update(|draft| draft.examples = examples);
        Some(())
    });
    let keys = Computed::new(move |runner| {
        let (lesson, typeset) = reading.job.done().ok_or(Halt::Lacking)?;
        typeset
            .tasks()
            .try_for_each(|task| key(task, &typeset, &draft.get(), lesson.seed, runner).map(drop))
    });
    let error = Memo::new(move |_| {
        reading
            .job
            .control
            .error()
            .or_else(|| keys.control.error())
            .map(|error| error.to_string())
    });
    let faulty_line = Memo::new(move |_| {
        error
            .read()
            .as_ref()?
            .strip_prefix("Line ")?
            .split(':')
            .next()?
            .parse::<usize>()
            .ok()
    });
    let is_sound = Memo::new(move |_| {
        reading.job.control.is_current()
            && keys.control.is_current()
            && !text.with(String::is_empty)
    });
    let start_from = move |(id, title): (&'static str, &'static str)| {
        let fetch = move |_| {
            spawn_local(async move {
                match browser::asset_text(&format!("assignments/{id}.md")).await {
                    Some(fetched) => text.set(fetched),
                    None => drop(notice.try_set(Some(Message::error(
                        "The assignment could not be fetched. Check the network.",
                    )))),
                }
            })
        };
        view! { <button on:click=fetch>{title}</button> }
    };
    let lines =
        Memo::new(move |_| text.with(|text| text.split('\n').map(str::to_owned).collect_vec()));
    // A copy of the text lies under the box, to number its lines and to give it its height.
    let numbered = move || {
        lines.get().into_iter().zip(1..).map(|(line, number)| view! { <div class:faulty=move || faulty_line.get() == Some(number)>{line}"\u{200b}"</div> }).collect_view()
    };
    view! {
        <div class="editor">
            <div class="stack writing">
                <h2><a href="#/learn">"Learn"</a>" › Write a lesson"</h2>
                <div class="buttons" hidden=move || !text.with(|text| text.trim().is_empty())>
                    <button class="primary" on:click=move |_| text.set(START.to_owned())>"Start a new one"</button>
                    {READY.map(start_from)}
                </div>
                <div class="pair">
                    {inserter(draft, area)}
                    {data_picker(draft)}
                    <Show when=move || reading.job.outcome().is_some_and(|typeset| typeset.variation.varies())><Text label="Preview as student" value=student /></Show>
                </div>
                <div class="manuscript">
                    <div class="sheet-of-text">
                        <div class="lines" aria-hidden="true">{numbered}</div>
                        <textarea aria-label="Markdown" spellcheck="false" node_ref=area prop:value=move || text.get() on:input:target=move |event| text.set(event.target().value())></textarea>
                    </div>
                </div>
                <p class="about unfinished">{error}</p>
                {issuing(reading, is_sound)}
            </div>
            <article class="lesson" class:presenting=reading.slides.is_presenting tabindex="0" aria-label="Preview">
                {reading.slides.heading("Preview".to_owned())}
                <h2 class="title">{move || reading.job.outcome().map(|typeset| typeset.title.clone())}</h2>
                {reading.sections(address)}
            </article>
        </div>
    }
    .into_any()
}
