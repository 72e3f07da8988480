//! Each student's answers against a key that is worked out again for their seed.

use heatweave_engine::{Cell, Error, Source, Table, row};
use heatweave_formats::folded;
use heatweave_science::text::significant;
use heatweave_views::{Computing, Halt, Runner, project::Manuscript};
use itertools::Itertools;

use super::{
    HandedIn, Submission, Task, TaskKind, checksum, query::Query, seed_of, task::readings,
};
use crate::{Lesson, Typeset, lesson::on_line};

const MOST_MISTAKES: usize = 5;

/// The right answer to a task, for one student.
#[derive(Clone, Debug, PartialEq)]
pub enum Key {
    Choice(String),
    Number {
        value: f64,
        tolerance: f64,
    },
    Genes(Vec<String>),
    /// The teacher reads it.
    Open,
}

fn words(text: &str) -> Vec<String> {
    let names = text.split(|letter: char| letter.is_whitespace() || ",;".contains(letter));
    names
        .map(|name| name.trim_end_matches('.'))
        .filter(|name| !name.is_empty())
        .unique_by(|name| folded(name))
        .map(str::to_owned)
        .collect()
}

impl std::fmt::Display for Key {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Choice(option) => write!(out, "{option}"),
            Self::Number { value, .. } => write!(out, "{}", significant(*value, 6)),
            Self::Genes(genes) => write!(out, "{}", genes.join(", ")),
            Self::Open => Ok(()),
        }
    }
}

impl Key {
    /// The share of the points that an answer earns, and its mistakes. Genes earn their Jaccard index.
    fn judge(&self, answer: &str) -> Option<(f64, Vec<String>)> {
        let all_or_none = |is_right: bool| {
            (
                f64::from(is_right),
                Vec::from_iter((!is_right).then(|| answer.trim().to_owned())),
            )
        };
        Some(match self {
            _ if answer.trim().is_empty() => (0.0, Vec::new()),
            Self::Open => return None,
            Self::Choice(option) => all_or_none(answer == option),
            Self::Number { value, tolerance } => all_or_none(
                readings(answer)
                    .iter()
                    .any(|given| (given - value).abs() <= tolerance + 1e-9 * value.abs()),
            ),
            Self::Genes(right) => {
                let given = words(answer);
                let only = |these: &[String], those: &[String]| {
                    let those: std::collections::HashSet<_> =
                        those.iter().map(|gene| folded(gene)).collect();
                    these
                        .iter()
                        .filter(|gene| !those.contains(&folded(gene)))
                        .map(|gene| gene.to_uppercase())
                        .collect_vec()
                };
                let (extra, missed) = (only(&given, right), only(right, &given));
                let share =
                    (right.len() - missed.len()) as f64 / (right.len() + extra.len()) as f64;
                let mistakes = extra
                    .iter()
                    .map(|gene| format!("named {gene}"))
                    .chain(missed.iter().map(|gene| format!("missed {gene}")));
                (share, mistakes.collect())
            }
        })
    }
}

/// `typeset` must be the lesson as it is for that seed.
pub fn key(
    task: &Task,
    typeset: &Typeset,
    lesson: &Manuscript,
    seed: u64,
    runner: &impl Runner,
) -> Computing<Key> {
    let at_fault = |cause: String| on_line(task.line)(Error::invalid(cause));
    let values = match (task.kind, Query::parse(&task.answer)) {
        (TaskKind::Choice, _) => return Ok(Key::Choice(task.answer.clone())),
        (TaskKind::Text | TaskKind::Figure, _) => return Ok(Key::Open),
        (_, Ok(Some(query))) => {
            let block = typeset.panels().find(|panel| panel.id == query.panel);
            let block = block.ok_or_else(|| {
                at_fault(format!(
                    "No panel of the lesson has the id “{}”.",
                    query.panel
                ))
            })?;
            let pin = block
                .pin(lesson, typeset.data(lesson).as_ref())
                .map_err(on_line(task.line))?;
            let panel = typeset
                .variation
                .of_subject(pin.subject, seed)
                .panel(runner)?;
            query.values(&panel.tables).map_err(on_line(task.line))?
        }
        _ => vec![task.answer.clone()],
    };
    let first = values
        .first()
        .ok_or_else(|| at_fault("No row meets the answer's conditions.".to_owned()))?;
    if task.kind == TaskKind::Genes {
        return Ok(Key::Genes(words(&values.join(" "))));
    }
    let value = *readings(first)
        .first()
        .ok_or_else(|| at_fault(format!("The answer, “{first}”, is not a number.")))?;
    let tolerance = match (readings(&task.within).first(), task.within.ends_with('%')) {
        (Some(percent), true) => percent / 100.0 * value.abs(),
        (Some(&tolerance), _) => tolerance,
        // Nobody can type a computed fraction exactly.
        _ if value.fract() != 0.0 => 0.01 * value.abs(),
        _ => 0.0,
    };
    Ok(Key::Number { value, tolerance })
}

#[derive(Clone, Debug, PartialEq)]
pub struct Marked {
    pub file: String,
    pub student: String,
    /// Why it could not be marked, or should be looked at.
    pub remark: String,
    /// For each task, its answer and its key.
    pub answers: Vec<(String, Key)>,
}

/// A file that cannot be marked gets a remark, so that it does not hold up the others.
pub fn mark(lesson: &Manuscript, file: &Source, runner: &impl Runner) -> Computing<Marked> {
    let mut marked = Marked {
        file: file.name.clone(),
        student: String::new(),
        remark: String::new(),
        answers: Vec::new(),
    };
    let mut fill = || {
        let handed = runner.peek(HandedIn(file.clone()))?;
        let Submission {
            title,
            edition,
            student,
            answers,
            ..
        } = &*handed;
        marked.student.clone_from(student);
        let seed = seed_of(student);
        let typeset = runner.peek(Lesson {
            text: lesson.text.clone(),
            seed,
            is_issued: false,
        })?;
        // A title may have been corrected since.
        let [own, other] = [title, &typeset.title].map(|title| words(&title.to_lowercase()));
        if 3 * own.iter().filter(|word| other.contains(word)).count()
            < 2 * own.len().max(other.len())
        {
            return Err(
                Error::invalid(format!("It answers another assignment, “{title}”.")).into(),
            );
        }
        if *edition != checksum(&typeset.issued) {
            "It answers an earlier wording of the assignment.".clone_into(&mut marked.remark);
        }
        let mut own = Vec::new();
        for task in typeset.tasks() {
            let answer = answers.get(&task.number).cloned().unwrap_or_default();
            let is_gone = task.kind == TaskKind::Choice
                && !answer.is_empty()
                && task.options.iter().all(|option| option.0 != answer);
            let found = if is_gone {
                Err(Error::invalid("The chosen option has since been reworded.").into())
            } else {
                key(task, &typeset, lesson, seed, runner)
            };
            let key = match found {
                Err(Halt::Failed(error)) => {
                    marked.remark += &format!(" Mark task {} yourself. {error}", task.number);
                    Key::Open
                }
                found => found?,
            };
            own.push((answer, key));
        }
        marked.answers = own;
        Ok(())
    };
    match fill() {
        Err(Halt::Failed(error)) => marked.remark = format!("Not marked. {error}"),
        other => other?,
    }
    Ok(marked)
}

pub struct Marks<'a> {
    pub typeset: &'a Typeset,
    pub marked: &'a [Marked],
}

impl Marks<'_> {
    /// By name.
    pub fn students(&self) -> impl Iterator<Item = &Marked> {
        self.marked
            .iter()
            .sorted_by_cached_key(|marked| (folded(&marked.student), marked.file.clone()))
    }

    /// The marks, the common mistakes, and every answer beside its key.
    pub fn tables(&self) -> [Table; 3] {
        let tasks = self.typeset.tasks().collect_vec();
        let points = |marked: &Marked, task: &Task| {
            let share = marked
                .answers
                .get(task.number - 1)
                .and_then(|(answer, key)| key.judge(answer));
            share.map_or(f64::NAN, |(share, _)| {
                (100.0 * share * task.points).round() / 100.0
            })
        };
        let is_open = |task: &Task| matches!(task.kind, TaskKind::Text | TaskKind::Figure);
        let out_of: f64 = tasks
            .iter()
            .filter(|task| !is_open(task))
            .map(|task| task.points)
            .sum();
        let marks = self.students().map(|marked| {
            let own = tasks.iter().map(|task| points(marked, task)).collect_vec();
            let total = if marked.answers.is_empty() {
                f64::NAN
            } else {
                own.iter().filter(|points| !points.is_nan()).sum()
            };
            let is_same = |other: &&Marked| {
                !other.answers.is_empty() && seed_of(&other.student) == seed_of(&marked.student)
            };
            let twice = if self.marked.iter().filter(is_same).count() > 1 {
                " Another file has this name."
            } else {
                ""
            };
            let cells = own.into_iter().map(|points| {
                if points.is_nan() && !total.is_nan() {
                    "to read".into()
                } else {
                    Cell::from(points)
                }
            });
            [
                row![&marked.student, total, out_of],
                cells.collect(),
                row![format!("{}{twice}", marked.remark).trim(), &marked.file],
            ]
            .concat()
        });
        let header = tasks.iter().map(|task| format!("task_{}", task.number));
        let header = ["student", "total", "out_of"]
            .map(String::from)
            .into_iter()
            .chain(header)
            .chain(["remark", "file"].map(String::from));
        let mistakes = tasks.iter().flat_map(|task| {
            let judged = self
                .marked
                .iter()
                .filter_map(|marked| marked.answers.get(task.number - 1))
                .filter_map(|(answer, key)| key.judge(answer));
            let counts = judged.flat_map(|(_, mistakes)| mistakes).counts();
            let commonest = counts
                .into_iter()
                .sorted_by(|a, b| (b.1, &a.0).cmp(&(a.1, &b.0)))
                .take(MOST_MISTAKES);
            commonest.map(|(mistake, students)| row![task.number, mistake, students])
        });
        let answers = self.students().flat_map(|marked| {
            marked
                .answers
                .iter()
                .zip(&tasks)
                .map(move |((answer, key), task)| {
                    let shown = if task.kind == TaskKind::Figure && !answer.is_empty() {
                        "(a figure)"
                    } else {
                        answer
                    };
                    row![
                        &marked.student,
                        task.number,
                        shown,
                        key.to_string(),
                        points(marked, task)
                    ]
                })
        });
        [
            Table::of_rows("marks", header, marks),
            Table::of_rows("mistakes", ["task", "wrong_answer", "students"], mistakes),
            Table::of_rows(
                "answers",
                ["student", "task", "answer", "key", "points"],
                answers,
            ),
        ]
    }
}
