//! The button that opens a lesson's method on real data.

use heatweave_engine::{Error, Result};
use heatweave_learn::Opening;
use heatweave_settings::Choice;
use heatweave_views::{interactome, project::Project};
use leptos::prelude::*;

use super::{Notice, blocks::Reading};
use crate::{
    examples::EXAMPLES,
    pages::{pathways::examples as pathways, survival},
    state::{Message, app},
    widgets::{Opener, is_available},
};

const OPENERS: &[&[Opener]] = &[
    &survival::examples::OPENERS,
    &pathways::NETWORKS,
    &pathways::CASES,
    &pathways::FACTOR_GRAPHS,
    &pathways::PATHWAYS,
];

/// Opens an example dataset by its id, or one of a page's own examples by the words on its button.
fn open_example(project: &mut Project, name: &str) -> Result<()> {
    if let Some(dataset) = EXAMPLES.iter().find(|dataset| dataset.id == name) {
        project.open(dataset.data());
    } else if let Some((.., open)) = OPENERS
        .iter()
        .copied()
        .flatten()
        .find(|opener| opener.0 == name)
    {
        open(project);
    } else if let Some(network) = interactome::Example::ALL
        .iter()
        .find(|network| network.label() == name)
    {
        network.open(&mut project.interactome);
    } else {
        return Err(Error::invalid(format!("There is no example named {name}.")));
    }
    Ok(())
}

/// The project on the lesson's own data, if it has any, with the opening's settings and the student's seed.
pub fn opened(project: &Project, opening: &Opening, reading: Reading) -> Result<Project> {
    let (mut project, done) = (project.clone(), untrack(|| reading.job.done()));
    let data = done
        .as_ref()
        .and_then(|(_, typeset)| typeset.data(&reading.manuscript.read_untracked()));
    data.into_iter()
        .filter(|_| opening.example.is_empty())
        .for_each(|data| project.open(data));
    let mut project = opening.applied_to(&project, open_example)?;
    for (lesson, typeset) in done
        .iter()
        .filter(|(_, typeset)| typeset.variation.varies())
    {
        typeset.variation.apply(&mut project, lesson.seed);
    }
    Ok(project)
}

pub fn opener(opening: Opening, reading: Reading) -> AnyView {
    let (app, label, Notice(notice)) = (app(), opening.label.clone(), expect_context());
    let open = |project: &mut Project| {
        if let Ok(opened) = opening.applied_to(project, open_example) {
            *project = opened
        }
    };
    if !is_available(open) {
        return view! { <p class="about">{label}": this example is not in the one-file Heatweave."</p> }.into_any();
    }
    let click = move |_| match opened(&app.project.peek(), &opening, reading) {
        Ok(project) => {
            // One edit, so that a single Undo brings back what the user had.
            if app.open_example(|open| *open = project) {
                app.say(Message::passing(
                    "The lesson’s example is open. Undo brings back your own settings.",
                ));
            }
            app.route.set(opening.page.clone());
        }
        Err(error) => notice.set(Some(Message::error(error.to_string()))),
    };
    view! { <button class="primary opener" disabled=move || !reading.job.control.is_current() on:click=click>{label}</button> }.into_any()
}
