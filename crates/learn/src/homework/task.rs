//! A lesson's `task` block: a question whose answer is handed in.

use heatweave_engine::{Error, Result};
use heatweave_formats::{Decimal, parse_number};
use heatweave_science::require;
use heatweave_settings::Choice;
use serde::{Deserialize, Serialize};

use super::query::Query;
use crate::{lesson::on_line, markdown};

heatweave_settings::choice! {
    pub enum TaskKind {
        Choice("choice", "A choice", ""),
        Number("number", "A number", ""),
        Genes("genes", "A set of genes", ""),
        Text("text", "Free text", ""),
        Figure("figure", "A figure", ""),
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Task {
    /// From 1.
    pub number: usize,
    pub kind: TaskKind,
    /// As HTML.
    pub prompt: String,
    /// Each as it is written, and as HTML.
    pub options: Vec<(String, String)>,
    pub points: f64,
    /// As it is written, such as "5%".
    pub within: String,
    /// Empty in a student's copy.
    pub(super) answer: String,
    pub(super) line: usize,
}

/// A number as a person types it, with either decimal mark and perhaps a per cent sign. "1,234" has two readings.
pub(super) fn readings(text: &str) -> Vec<f64> {
    let text = text.trim().trim_end_matches('%').trim().replace('−', "-");
    let numbers = [Decimal::Point, Decimal::Comma]
        .map(|mark| parse_number(&text, mark).filter(|number| number.is_finite()));
    // With a point in it and no comma, it means only what it says.
    let readings = if text.contains(',') { 2 } else { 1 };
    numbers.into_iter().take(readings).flatten().collect()
}

enum Line<'a> {
    Prompt,
    Option { text: &'a str, is_right: bool },
    Setting(String, &'a str),
}

fn line_of(line: &str) -> Line<'_> {
    let setting = line
        .split_once(':')
        .map(|(key, value)| (key.trim().to_lowercase(), value.trim()));
    match (line.trim_start().split_at_checked(1), setting) {
        (Some((sign @ ("+" | "-"), rest)), _) if rest.starts_with(' ') || sign == "+" => {
            Line::Option {
                text: rest.split(" | ").next().unwrap_or(rest).trim(),
                is_right: sign == "+",
            }
        }
        (_, Some((key, value))) if ["type", "answer", "within", "points"].contains(&&*key) => {
            Line::Setting(key, value)
        }
        _ => Line::Prompt,
    }
}

impl Task {
    pub(crate) fn without_key(text: &str) -> String {
        let issued = |line: &str| match line_of(line) {
            Line::Option { text, .. } => format!("- {text}\n"),
            Line::Setting(key, _) if key == "answer" => String::new(),
            _ => format!("{line}\n"),
        };
        text.lines().map(issued).collect()
    }

    fn set(&mut self, key: &str, value: &str) -> Result<()> {
        let is_positive = || readings(value).first().is_some_and(|&number| number >= 0.0);
        match key {
            "type" => {
                let unknown = || {
                    Error::invalid("The type of a task is choice, number, genes, text or figure.")
                };
                self.kind = TaskKind::with_id(&value.to_lowercase()).ok_or_else(unknown)?;
            }
            "answer" => value.clone_into(&mut self.answer),
            _ if !is_positive() => {
                return Err(Error::invalid(format!(
                    "After “{key}:” write a number of 0 or more."
                )));
            }
            "within" => value.clone_into(&mut self.within),
            _ => self.points = readings(value)[0],
        }
        Ok(())
    }

    pub(crate) fn read(text: &str, first: usize, number: usize, has_key: bool) -> Result<Self> {
        let mut task = Self {
            number,
            points: 1.0,
            line: first,
            ..Self::default()
        };
        let (mut prompt, mut right, mut is_past_prompt) = (String::new(), Vec::new(), false);
        for (line, at) in text.lines().zip(first..) {
            match line_of(line) {
                Line::Prompt if line.trim().is_empty() || !is_past_prompt => {
                    prompt.extend([line, "\n"])
                }
                // A misspelt “answer:” must not reach the students as part of the question.
                Line::Prompt => Err(on_line(at)(Error::invalid(format!(
                    "“{line}” is not understood. After the question come its options, or type, answer, within and points."
                ))))?,
                Line::Setting(key, value) => {
                    task.set(&key, value).map_err(on_line(at))?;
                    task.line = if key == "answer" { at } else { task.line };
                    is_past_prompt = !prompt.trim().is_empty();
                }
                Line::Option { text, is_right } => {
                    right.extend(is_right.then_some(text));
                    task.options.push((
                        text.to_owned(),
                        markdown::without_terms(text).map_err(on_line(at))?,
                    ));
                    is_past_prompt = true;
                }
            }
        }
        require!(
            !prompt.trim().is_empty(),
            "A task starts with its question."
        );
        task.prompt = markdown::html(&prompt)?;
        let is_choice = task.kind == TaskKind::Choice;
        require!(
            !is_choice || task.options.len() > 1,
            "Give two or more options, with + before the right one and - before the others, or a line such as “type: number”."
        );
        require!(
            is_choice || task.options.is_empty(),
            "Only a choice has options."
        );
        match task.kind {
            _ if !has_key => {}
            TaskKind::Choice => {
                require!(right.len() == 1, "Put + before exactly one option.");
                right[0].clone_into(&mut task.answer);
            }
            TaskKind::Number | TaskKind::Genes => {
                require!(!task.answer.is_empty(), "Add a line “answer:”.");
                let is_readable =
                    task.kind == TaskKind::Genes || !readings(&task.answer).is_empty();
                if Query::parse(&task.answer)
                    .map_err(on_line(task.line))?
                    .is_none()
                    && !is_readable
                {
                    return Err(on_line(task.line)(Error::invalid(
                        "The answer is a number, or such as “count of markers in volcano where q < 0.05”.",
                    )));
                }
            }
            TaskKind::Text | TaskKind::Figure => {}
        }
        Ok(task)
    }

    /// Whether a typed answer reads as a number.
    pub fn is_number(answer: &str) -> bool {
        !readings(answer).is_empty()
    }
}
