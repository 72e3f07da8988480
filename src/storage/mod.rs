//! Keeping the project: autosaves, project files and share links.

mod autosave;
mod database;
pub mod exchange;
mod menu;
mod missing;
mod share;
mod work;

pub use autosave::Autosave;
use heatweave_engine::{Result, Source};
use heatweave_science::text::some_names;
use heatweave_settings::Choice;
use heatweave_views::project::{Content, Project};
use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use crate::{
    examples::EXAMPLES,
    loading::later_call,
    state::{App, Message},
};
pub use menu::ProjectMenu;
pub use missing::MissingFiles;

const LINK: &str = "The link";

fn first_project() -> Project {
    Project {
        datasets: vec![EXAMPLES[0].data()],
        pages_used: [heatweave_views::Page::FIRST].into(),
        ..Project::default()
    }
}

/// Opens the project of the address's link, or the last autosave, or the first example. The signal
/// turns true once one of them is in place.
pub fn start(app: App) -> (Autosave, RwSignal<bool>) {
    let (autosave, is_ready) = (Autosave::new(app), RwSignal::new(false));
    spawn_local(async move {
        if app.is_embedded() {
            return is_ready.set(true);
        }
        if !autosave.restore().await {
            autosave.begin(first_project(), false);
        }
        follow_link(app, autosave).await;
        is_ready.set(true);
    });
    Effect::watch(
        move || app.route.get(),
        move |_, _, _| spawn_local(follow_link(app, autosave)),
        false,
    );
    Effect::new(move || {
        if let Some(source) = app.project_file.get() {
            spawn_local(open(app, autosave, source.name.clone(), Ok(source)));
        }
    });
    Effect::new(move || {
        if let Some((mut project, missing)) = app.example.get() {
            spawn_local(async move {
                autosave.flush().await;
                project.name = "An example".to_owned();
                let earlier = autosave.begin(project, true);
                app.say(Message::note(format!(
                    "The example is open in a project of its own, so as not to replace {}. {earlier}",
                    some_names(missing.iter().map(Content::name))
                )));
            });
        }
    });
    (autosave, is_ready)
}

async fn follow_link(app: App, autosave: Autosave) {
    if let Some((page, code)) = app.route.peek().split_once(exchange::LINK_PARAMETER) {
        open(app, autosave, LINK.to_owned(), exchange::file_in_link(code)).await;
        let moved_to = app.project.peek().moved_to.filter(|_| page == "cluster");
        let page = moved_to.map_or(page, |page| page.id());
        // From here on a reload must bring back the user's changes, not the link's content.
        let _ = location().replace(&format!("#/{page}"));
    }
}

async fn open(app: App, autosave: Autosave, name: String, source: Result<Source>) {
    let source_is_file = name != LINK;
    let opened =
        later_call!(|source: Result<Source>| -> Result<Project> { exchange::open(source?).await });
    let mut opened = opened.await.flatten();
    autosave.flush().await;
    if let Ok(project) = &mut opened
        && project.coursework.assignment.is_some()
    {
        if source_is_file {
            app.route.set("learn/assignment".to_owned());
        }
        if resume(app, autosave, project).await {
            return;
        }
    }
    app.say(match opened {
        Ok(project) => match autosave.begin(project, true) {
            autosave::ONLY_IN_UNDO => Message::error(autosave::ONLY_IN_UNDO),
            earlier => Message::passing(format!("{name} is open. {earlier}")),
        },
        Err(error) => Message::error(format!(
            "{name} could not be opened, and your work is as it was. {error}"
        )),
    });
}

/// A student who opens an assignment again wants to go on with it. True if their earlier project is
/// open. If the teacher has reworded it since, this one takes their answers.
async fn resume(app: App, autosave: Autosave, project: &mut Project) -> bool {
    let Some(set) = project
        .coursework
        .assignment
        .as_mut()
        .filter(|set| set.student.is_empty())
    else {
        return false;
    };
    for record in autosave.records().await {
        let Ok(earlier) = Project::parse(&record.document) else {
            continue;
        };
        let Some(begun) = earlier
            .coursework
            .assignment
            .filter(|begun| !begun.student.is_empty())
        else {
            continue;
        };
        if begun.lesson.text == set.lesson.text {
            return autosave.reopen(&record).await;
        }
        if earlier.name == project.name && !project.name.is_empty() {
            (set.student, set.answers, set.subsets) = (begun.student, begun.answers, begun.subsets);
            project.keep_subsets();
            autosave.begin(project.clone(), true);
            app.say(Message::note("Your teacher has changed the assignment. Your answers have been carried over: check that each still fits its task."));
            return true;
        }
    }
    false
}
