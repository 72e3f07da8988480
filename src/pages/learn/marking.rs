//! A teacher drops the students' files, and gets their marks.

use heatweave_engine::Source;
use heatweave_learn::{
    Lesson,
    homework::{Marked, Marks, TaskKind, mark},
};
use heatweave_science::text::counted;
use heatweave_views::Halt;
use itertools::Itertools;
use leptos::{ev, prelude::*};

use super::task::picture;
use crate::{
    pool::{Computed, Job},
    state::{app, field},
    widgets::{Download, FileButton, Needs, Results, TableView, dropped_files, files_button},
};

const HEADINGS: [&str; 3] = ["Marks", "Common wrong answers", "Every answer"];

pub fn page() -> AnyView {
    let (app, draft) = (app(), field!(app().coursework(), draft));
    let job = Job::new(move || {
        Some(Lesson {
            text: draft.with(|draft| draft.text.clone()),
            ..Lesson::default()
        })
    });
    let (files, marked) = (
        RwSignal::new(Vec::<Source>::new()),
        RwSignal::new(Vec::<Marked>::new()),
    );
    Effect::watch(
        move || draft.get(),
        move |_, _, _| marked.set(Vec::new()),
        false,
    );
    // One student at a time, so that only one student's results are held.
    let next = Computed::new(move |runner| {
        let (done, draft) = (marked.read().len(), draft.get());
        let file = files
            .read()
            .get(done)
            .cloned()
            .filter(|_| !draft.text.is_empty())
            .ok_or(Halt::Lacking)?;
        Ok((done, mark(&draft, &file, runner)?))
    });
    Effect::new(move |_| {
        let found = next
            .current()
            .filter(|found| found.0 == marked.read_untracked().len())?;
        marked.write().push(found.1.clone());
        Some(())
    });
    let add = move |given: Vec<Source>| {
        let (projects, answers): (Vec<_>, Vec<_>) = given
            .into_iter()
            .partition(|file| file.name.ends_with(heatweave_views::project::EXTENSION));
        projects
            .into_iter()
            .for_each(|project| app.project_file.set(Some(project)));
        files.write().extend(answers);
    };
    let drop_here = move |event: ev::DragEvent| dropped_files(app, &event, add);
    let is_marking = Memo::new(move |_| marked.read().len() < files.read().len());
    let results = move || {
        let (typeset, marked) = (job.outcome().filter(|_| !is_marking.get())?, marked.get());
        let marks = Marks {
            typeset: &typeset,
            marked: &marked,
        };
        let table = |(table, heading): (heatweave_engine::Table, &'static str)| {
            view! {
                <div class="heading"><h3 class="spacer">{heading}</h3><Download output_file=table.clone().into() /></div>
                <TableView table=move || Some(table.clone()) height=340 />
            }
        };
        let to_read = typeset.tasks().filter(|task| matches!(task.kind, TaskKind::Text | TaskKind::Figure)).map(|task| {
            let answers = marks.students().filter_map(|own| Some((own.student.clone(), &own.answers.get(task.number - 1)?.0))).filter(|(_, answer)| !answer.is_empty());
            let answers = answers.map(|(student, answer)| {
                let answer = if task.kind == TaskKind::Figure { picture(answer, format!("The figure of {student}")) } else { answer.clone().into_any() };
                view! { <dt>{student}</dt><dd>{answer}</dd> }
            });
            view! { <h3>{format!("To read: task {}", task.number)}</h3><div class="prose" inner_html=task.prompt.clone()></div><dl class="glossary">{answers.collect_vec()}</dl> }
        });
        (!marked.is_empty()).then(|| view! { {marks.tables().into_iter().zip(HEADINGS).map(table).collect_view()}{to_read.collect_view()} })
    };
    let has_key = Memo::new(move |_| {
        job.outcome()
            .is_some_and(|typeset| typeset.tasks().count() > 0)
    });
    let clear = move |_| {
        files.set(Vec::new());
        marked.set(Vec::new());
    };
    let content = move || {
        match has_key.get() {
        false => view! {
            <Needs what="Marking needs your own copy of the assignment, which has its answer key. Open the project that you saved, or find it under Projects.">
                <FileButton label="Open your project" on_file=move |file| app.project_file.set(Some(file)) />
                <a class="button" href="#/learn/write">"Write an assignment"</a>
            </Needs>
        }
        .into_any(),
        true => view! {
            <p>"Drop the files that students handed in for “"{move || job.outcome().map(|typeset| typeset.title.clone())}"”. Computed answers are worked out again for each student. Save the tables before you leave."</p>
            <div class="heading">
                {files_button("Open answers", None, true, Callback::new(add))}
                <button hidden=move || files.read().is_empty() on:click=clear>"Clear"</button>
                <span role="status" aria-busy=move || is_marking.get().to_string()>{move || format!("{} of {} marked", marked.read().len(), counted(files.read().len(), "file"))}</span>
            </div>
            {results}
        }
        .into_any(),
    }
    };
    view! {
        <article class="overview marking" on:drop=drop_here>
            <h2>"Mark answers"</h2>
            <Results jobs=[job.control, next.control] is_quiet=true><div class="stack">{content}</div></Results>
        </article>
    }
    .into_any()
}
