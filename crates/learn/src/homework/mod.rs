//! Homework: tasks in a lesson, each student's own data, the file that they hand in, and its marks.

mod marking;
mod query;
mod task;
mod variation;

use std::collections::BTreeMap;

use heatweave_engine::{Context, Error, Listed, Method, Result, Source, Stage, data::Data};
use heatweave_formats::{folded, read_text};
use heatweave_science::require;
use heatweave_views::project::{Assignment, Coursework, Manuscript, Project};
pub use marking::{Key, Marked, Marks, key, mark};
use serde::{Deserialize, Serialize};
pub use task::{Task, TaskKind};
pub use variation::Variation;

use crate::{Typeset, open_dataset};

const FORMAT: &str = "heatweave-answers";
const VERSION: u32 = 1;

fn checksum(text: &str) -> u32 {
    let mut sum = flate2::Crc::new();
    sum.update(text.as_bytes());
    sum.sum()
}

/// The same for a name in any letter case or spacing.
pub fn seed_of(student: &str) -> u64 {
    checksum(&folded(
        &Vec::from_iter(student.split_whitespace()).join(" "),
    ))
    .into()
}

impl Typeset {
    /// The example that the front matter names, or else the dataset that the teacher chose, or that of their first panel.
    pub fn data(&self, lesson: &Manuscript) -> Option<Data> {
        let mut project = Project::default();
        let example = open_dataset(&mut project, &self.example)
            .ok()
            .and_then(|()| project.datasets.pop());
        let of_panel = || {
            self.panels().find_map(|panel| {
                lesson
                    .panels
                    .get(&panel.id)?
                    .subject
                    .settings
                    .data()
                    .cloned()
            })
        };
        example.or_else(|| lesson.data.clone()).or_else(of_panel)
    }

    /// What its panels read of the examples.
    pub fn examples(&self, lesson: &Manuscript) -> Vec<Source> {
        let pins = self
            .panels()
            .flat_map(|panel| panel.pin(lesson, self.data(lesson).as_ref()));
        let sources = pins
            .flat_map(|pin| pin.subject.settings.sources())
            .filter(Source::is_bundled);
        itertools::Itertools::unique(sources).collect()
    }

    /// The project that students get: no answer key, and no panel that only serves it.
    pub fn for_students(&self, draft: &Manuscript) -> Project {
        let mut lesson = Manuscript {
            text: self.issued.clone(),
            examples: Vec::new(),
            ..draft.clone()
        };
        lesson.panels.retain(|id, _| {
            self.panels()
                .any(|panel| panel.id == *id && !panel.is_hidden)
        });
        lesson.data = self.data(draft).filter(|_| self.example.is_empty());
        Project {
            name: self.title.clone(),
            datasets: Vec::from_iter(self.data(draft)),
            coursework: Coursework {
                assignment: Some(Assignment {
                    lesson,
                    ..Assignment::default()
                }),
                ..Coursework::default()
            },
            ..Project::default()
        }
    }
}

/// The file that a student hands in.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Submission {
    format: String,
    version: u32,
    pub title: String,
    /// Of the text that they answered.
    edition: u32,
    pub student: String,
    pub answers: BTreeMap<usize, String>,
}

impl Submission {
    pub fn new(title: &str, assignment: &Assignment) -> Self {
        Self {
            format: FORMAT.to_owned(),
            version: VERSION,
            title: title.to_owned(),
            edition: checksum(&assignment.lesson.text),
            student: assignment.student.clone(),
            answers: assignment.answers.clone(),
        }
    }

    pub fn json(&self) -> String {
        serde_json::to_string_pretty(self).expect("plain data")
    }
}

/// Reads one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct HandedIn(pub Source);

impl Stage for HandedIn {
    type Outcome = Submission;

    async fn run(&self, context: &Context<'_>) -> Result<Submission> {
        let text = context
            .read(&self.0, |file| read_text(file.bytes))
            .await
            .ok();
        let read = text
            .and_then(|text| serde_json::from_str::<Submission>(&text).ok())
            .filter(|read| read.format == FORMAT);
        let read = read.ok_or_else(|| {
            Error::invalid("It is not a file of answers. Ask for the one that “Hand in” saves.")
        })?;
        require!(
            read.version <= VERSION,
            "It comes from a newer Heatweave. Mark it in that."
        );
        Ok(read)
    }
}

impl Listed for HandedIn {
    const NAME: &str = "HandedIn";
}

impl Method for HandedIn {}
