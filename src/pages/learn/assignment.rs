//! A student's assignment: starting it, answering it and handing it in.

use heatweave_learn::{
    Lesson, Opening,
    homework::{Submission, seed_of},
};
use heatweave_views::project::Assignment;
use leptos::prelude::*;

use super::{
    address::Address,
    blocks::{Reader, Reading},
    name_tab,
    opener::opened,
};
use crate::{
    browser,
    state::{Setting, app},
    widgets::{FileButton, Needs, Text},
};

/// For the name of a file.
pub fn plain(text: &str) -> String {
    let words = text
        .split(|letter: char| !letter.is_alphanumeric())
        .filter(|word| !word.is_empty());
    Vec::from_iter(words.take(8)).join("-").to_lowercase()
}

fn answering(address: Address, set: Setting<Assignment>) -> AnyView {
    let (app, student) = (
        app(),
        Memo::new(move |_| set.with(|set| set.student.clone())),
    );
    let manuscript = Memo::new(move |_| set.with(|set| set.lesson.clone()));
    let lesson = move || {
        Some(Lesson {
            text: manuscript.read().text.clone(),
            seed: seed_of(&student.read()),
            is_issued: true,
        })
    };
    let reading = Reading::new(&address, lesson, manuscript.into(), Reader::Student);
    let title = Memo::new(move |_| {
        reading
            .job
            .outcome()
            .map(|typeset| typeset.title.clone())
            .unwrap_or_default()
    });
    let tasks = Memo::new(move |_| {
        reading
            .job
            .outcome()
            .map_or(0, |typeset| typeset.tasks().count())
    });
    let varies = move || {
        reading
            .job
            .outcome()
            .is_some_and(|typeset| typeset.variation.varies())
    };
    Effect::new(move || name_tab(&title.read()));

    // Once the lesson has been read with the student's seed, every page gets their data.
    let (name, is_starting) = (
        Setting::local(student.get_untracked()),
        RwSignal::new(false),
    );
    Effect::new(move |_| {
        reading.job.request().filter(|lesson| {
            is_starting.get() && lesson.seed == seed_of(&student.read_untracked())
        })?;
        is_starting.set(false);
        opened(&app.project.peek(), &Opening::default(), reading)
            .ok()
            .map(|project| app.project.set(project))
    });
    let start = move |event: leptos::ev::SubmitEvent| {
        event.prevent_default();
        set.update(|set| set.student = name.peek().trim().to_owned());
        is_starting.set(true);
    };
    let must_start = Memo::new(move |_| student.read().is_empty() && (tasks.get() > 0 || varies()));
    let hand_in = move |_| {
        let file = Submission::new(&title.read(), &set.peek()).json();
        browser::download(
            &format!(
                "{}-answers.json",
                plain(&format!("{} {}", student.get(), title.get()))
            ),
            &browser::blob(file.as_bytes()),
        );
    };
    let answered = move || {
        set.with(|set| {
            set.answers
                .values()
                .filter(|answer| !answer.trim().is_empty())
                .count()
        })
    };
    let content = move || {
        match must_start.get() {
        true => view! {
            <form class="stack narrow" on:submit=start>
                <Text label="Your name" value=name about=Signal::derive(move || if varies() { "It decides your own data, so your answers will differ from others'. Type it the same way on any other device." } else { "" }.to_owned()) />
                <p class="banner" hidden=move || !varies() || answered() == 0>"Another spelling gives you other data. Your answers stay, so work out again any that came from the data."</p>
                <div class="buttons"><button class="primary" disabled=move || name.with(|name| name.trim().is_empty())>"Start"</button></div>
            </form>
        }
        .into_any(),
        false => untrack(|| view! {
            <p class="muted" hidden=move || student.read().is_empty()>
                {student}" "<button class="link on-screen" on:click=move |_| set.update(|set| set.student.clear())>"Change the name"</button>
            </p>
            {reading.sections(address.clone())}
            <div class="hand-in on-screen" hidden=move || tasks.get() == 0>
                <span role="status">{move || format!("{} of {} answered", answered(), tasks.get())}</span>
                <button on:click=|_| drop(window().print())>"Print"</button>
                <button class="primary" title="Saves one small file, to send to your teacher" on:click=hand_in>"Hand in"</button>
            </div>
        }.into_any()),
    }
    };
    view! {
        <article class="lesson" class:presenting=reading.slides.is_presenting tabindex="-1">
            {reading.slides.heading("From your teacher".to_owned())}
            <h2 class="title">{title}</h2>
            {content}
        </article>
    }
    .into_any()
}

pub fn page(address: Address) -> AnyView {
    let (app, work) = (app(), app().coursework());
    let set = work.map(
        |work| work.assignment.clone().unwrap_or_default(),
        |work, set| work.assignment = Some(set),
    );
    let text =
        Memo::new(move |_| work.with(|work| Some(work.assignment.as_ref()?.lesson.text.clone())));
    let content = move || {
        match text.read().is_some() {
        true => untrack(|| answering(address.clone(), set)),
        false => view! {
            <Needs what="No assignment is open. Open the file or the link that your teacher sent. One that you have begun is under Projects.">
                <FileButton label="Open an assignment" on_file=move |file| app.project_file.set(Some(file)) />
            </Needs>
        }
        .into_any(),
    }
    };
    content.into_any()
}
