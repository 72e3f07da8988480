//! From a lesson's Markdown to sections of prose, live figures, panels, tasks and buttons.

use std::ops::Range;

use heatweave_engine::{Context, Error, Method, Result, Stage};
use heatweave_science::require;
use heatweave_settings::Choice;
use heatweave_views::{Page, project::Project};
use pulldown_cmark::{CodeBlockKind, Event, HeadingLevel, Tag};
use serde::{Deserialize, Serialize};

use super::{
    LiveFigure, Opening, PanelBlock,
    homework::{Task, Variation},
    markdown, open_dataset,
};

/// The values that a figure's slider of random draws has.
const DRAWS: u64 = 20;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Lesson {
    /// The whole file.
    pub text: String,
    /// The student's, for figures with `Random draw: each`.
    pub seed: u64,
    /// Whether it is a student's copy, whose tasks have no answers.
    pub is_issued: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Block {
    Html(String),
    Figure(LiveFigure),
    Opening(Opening),
    Panel(PanelBlock),
    Task(Task),
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Typeset {
    pub title: String,
    /// The id of the example that is its data, if one is.
    pub example: String,
    pub variation: Variation,
    /// Each is a slide when the lesson is presented.
    pub sections: Vec<Vec<Block>>,
    /// The text that students get.
    pub issued: String,
}

impl Typeset {
    pub fn tasks(&self) -> impl Iterator<Item = &Task> {
        self.sections.iter().flatten().filter_map(|block| {
            if let Block::Task(task) = block {
                Some(task)
            } else {
                None
            }
        })
    }

    pub fn panels(&self) -> impl Iterator<Item = &PanelBlock> {
        self.sections.iter().flatten().filter_map(|block| {
            if let Block::Panel(panel) = block {
                Some(panel)
            } else {
                None
            }
        })
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Prose,
    Heading,
    Figure,
    Question,
    Opening,
    Panel,
    Task,
}

struct Piece<'a> {
    kind: Kind,
    /// Without its fences, and the line that this starts on.
    text: &'a str,
    line: usize,
    whole: Range<usize>,
}

pub(crate) fn on_line(line: usize) -> impl Fn(Error) -> Error {
    move |error| match error {
        Error::Science(heatweave_science::Error::Invalid(cause)) if !cause.starts_with("Line ") => {
            Error::invalid(format!("Line {line}: {cause}"))
        }
        other => other,
    }
}

/// Cuts the text after `start` at its second-level headings and around its special blocks.
fn pieces(text: &str, start: usize) -> Result<Vec<Piece<'_>>> {
    let line_at = |offset: usize| text[..offset].matches('\n').count() + 1;
    let piece = |kind, whole: Range<usize>| Piece {
        kind,
        text: &text[whole.clone()],
        line: line_at(whole.start),
        whole,
    };
    let (mut pieces, mut read, mut depth) = (Vec::new(), start, 0);
    for (event, span) in markdown::parser(&text[start..]).into_offset_iter() {
        let (span, is_outermost) = (span.start + start..span.end + start, depth == 0);
        depth +=
            i32::from(matches!(event, Event::Start(_))) - i32::from(matches!(event, Event::End(_)));
        let kind = match event {
            Event::Start(Tag::Heading {
                level: HeadingLevel::H2,
                ..
            }) if is_outermost => Kind::Heading,
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(language))) => {
                match &*language.trim().to_lowercase() {
                    "figure" => Kind::Figure,
                    "question" => Kind::Question,
                    "open" => Kind::Opening,
                    "panel" => Kind::Panel,
                    "task" => Kind::Task,
                    // Students would get it as it is, with its key.
                    other
                        if text[span.clone()].lines().any(|line| {
                            line.starts_with("+ ") || line.to_lowercase().starts_with("answer:")
                        }) =>
                    {
                        return Err(on_line(line_at(span.start))(Error::invalid(format!(
                            "“```{other}” holds an answer. Start it with ```task or ```question."
                        ))));
                    }
                    _ => continue,
                }
            }
            _ => continue,
        };
        let mut own = piece(kind, span.clone());
        if kind != Kind::Heading {
            let inside = own
                .text
                .trim_end()
                .split_once('\n')
                .map_or("", |(_, rest)| rest);
            let body = inside.trim_end_matches(['`', '~']);
            if body.len() == inside.len() || body.contains("```") {
                return Err(on_line(own.line)(Error::invalid(
                    "This block has no closing ```.",
                )));
            }
            (own.text, own.line) = (body.trim_end(), own.line + 1);
        }
        pieces.extend([piece(Kind::Prose, read..span.start), own]);
        read = span.end;
    }
    pieces.push(piece(Kind::Prose, read..text.len()));
    Ok(pieces)
}

fn entry(line: &str) -> Result<(&str, &str)> {
    let parts = line
        .split_once(':')
        .map(|(key, value)| (key.trim(), value.trim()));
    parts.ok_or_else(|| Error::invalid(format!("Write “{line}” as “key: value”.")))
}

/// Gives each `key: value` line to `read`.
fn read_lines(
    text: &str,
    first: usize,
    mut read: impl FnMut(&str, &str) -> Result<()>,
) -> Result<()> {
    let mut lines = text
        .lines()
        .zip(first..)
        .filter(|(line, _)| !line.trim().is_empty());
    lines.try_for_each(|(line, number)| {
        entry(line)
            .and_then(|(key, value)| read(key, value))
            .map_err(on_line(number))
    })
}

/// The value that `figure: Name` stands for, at the last step. Further entries, after semicolons,
/// change the figure first: `merges: Height; Linkage: Single; step: 3`.
async fn quoted(reference: &str, figures: &[LiveFigure], context: &Context<'_>) -> Result<String> {
    let unknown = || Error::invalid(format!("No figure of the lesson gives “{reference}”."));
    let mut entries = reference.split(';').map(entry);
    let (id, name) = entries.next().ok_or_else(unknown)??;
    let mut figure = figures
        .iter()
        .find(|figure| figure.id == id)
        .ok_or_else(unknown)?
        .clone();
    figure.step = -1;
    for change in entries {
        let (key, value) = change?;
        figure.read(key, value)?;
    }
    let playback = match context.get(&figure.demonstration).await {
        // The one-file build lacks some examples. The figure says so, and the rest is worth reading.
        Err(Error::Unavailable { .. }) => return Ok("(not computed)".to_owned()),
        other => other?,
    };
    let step = &playback.steps[playback.position(figure.step)];
    let value = step.values.iter().find(|(known, _)| known == name);
    Ok(value.ok_or_else(unknown)?.1.clone())
}

/// The text with each `{{reference}}` replaced by its value.
async fn filled(
    piece: &Piece<'_>,
    figures: &[LiveFigure],
    context: &Context<'_>,
) -> Result<String> {
    let (mut done, mut rest) = (String::new(), piece.text);
    while let Some((before, (reference, after))) = rest
        .split_once("{{")
        .and_then(|(before, open)| Some((before, open.split_once("}}")?)))
    {
        done += before;
        let line = piece.line + done.matches('\n').count();
        done += &quoted(&reference.replace('\n', " "), figures, context)
            .await
            .map_err(on_line(line))?;
        rest = after;
    }
    Ok(done + rest)
}

/// Prose as HTML. An error names the first line that has it too.
fn prose(text: &str, first: usize) -> Result<String> {
    markdown::html(text).map_err(|error| {
        let at_fault = text
            .lines()
            .position(|line| markdown::html(line).as_ref() == Err(&error));
        on_line(first + at_fault.unwrap_or(0))(error)
    })
}

fn check_page(page: &str) -> Result<()> {
    let ids = Vec::from_iter(Page::ALL.iter().map(|page| page.id()));
    require!(
        ids.contains(&page),
        "Add a line “page:” with one of {}.",
        ids.join(", ")
    );
    Ok(())
}

impl Lesson {
    /// Reads the front matter, and gives where it ends.
    fn front(&self, typeset: &mut Typeset) -> Result<usize> {
        let Some((front, _)) = self
            .text
            .strip_prefix("---")
            .and_then(|rest| rest.split_once("\n---"))
        else {
            return Ok(0);
        };
        read_lines(front, 1, |key, value| {
            match &*key.to_lowercase() {
                "title" => value.clone_into(&mut typeset.title),
                "each" => typeset.variation = value.parse()?,
                "example" => {
                    open_dataset(&mut Project::default(), value)?;
                    value.clone_into(&mut typeset.example);
                }
                // For the list of lessons, which is made when the page is built.
                "question" | "topic" | "order" | "map" | "teaches" => {}
                _ => {
                    return Err(Error::invalid(format!(
                        "“{key}” is not understood here. Write title, example or each."
                    )));
                }
            }
            Ok(())
        })?;
        Ok("---".len() + front.len() + "\n---".len())
    }

    fn figure(&self, piece: &Piece) -> Result<LiveFigure> {
        let (mut figure, draw) = (LiveFigure::default(), (self.seed % DRAWS + 1).to_string());
        read_lines(piece.text, piece.line, |key, value| {
            figure.read(
                key,
                if (key, value) == ("Random draw", "each") {
                    &draw
                } else {
                    value
                },
            )
        })?;
        Ok(figure)
    }
}

impl Stage for Lesson {
    type Outcome = Typeset;

    async fn run(&self, context: &Context<'_>) -> Result<Typeset> {
        let mut typeset = Typeset::default();
        let start = self.front(&mut typeset)?;
        let pieces = pieces(&self.text, start)?;
        let figures = pieces.iter().filter(|piece| piece.kind == Kind::Figure);
        let figures = figures
            .map(|piece| self.figure(piece))
            .collect::<Result<Vec<_>>>()?;
        let mut unplaced = figures.iter().cloned();
        typeset.issued = self.text[..start].to_owned();
        for piece in &pieces {
            let (text, line) = (filled(piece, &figures, context).await?, piece.line);
            let mut issued = self.text[piece.whole.clone()].to_owned();
            let block = match piece.kind {
                Kind::Prose if text.trim().is_empty() => Ok(None),
                Kind::Prose | Kind::Heading => prose(&text, line).map(Block::Html).map(Some),
                Kind::Question => markdown::question(&text).map(Block::Html).map(Some),
                Kind::Figure => Ok(unplaced.next().map(Block::Figure)),
                Kind::Opening => {
                    let mut opening = Opening::default();
                    read_lines(&text, line, |key, value| {
                        opening.read(key, value);
                        Ok(())
                    })?;
                    let checked = check_page(&opening.page)
                        .and_then(|()| opening.applied_to(&Project::default(), |_, _| Ok(())));
                    checked.map(|_| Some(Block::Opening(opening)))
                }
                Kind::Panel => {
                    let mut panel = PanelBlock::default();
                    read_lines(&text, line, |key, value| panel.read(key, value))?;
                    issued.retain(|_| !panel.is_hidden);
                    check_panel(&panel, &typeset).map(|()| Some(Block::Panel(panel)))
                }
                Kind::Task => {
                    issued = format!("```task\n{}```", Task::without_key(piece.text));
                    Task::read(&text, line, typeset.tasks().count() + 1, !self.is_issued)
                        .map(Block::Task)
                        .map(Some)
                }
            };
            typeset.issued += &issued;
            if let Some(block) = block.map_err(on_line(line))? {
                if piece.kind == Kind::Heading || typeset.sections.is_empty() {
                    typeset.sections.push(Vec::new());
                }
                typeset
                    .sections
                    .last_mut()
                    .expect("one was pushed")
                    .push(block);
            }
        }
        Ok(typeset)
    }
}

fn check_panel(panel: &PanelBlock, earlier: &Typeset) -> Result<()> {
    require!(
        !panel.id.is_empty(),
        "Add a line “id:” that names the panel."
    );
    require!(
        earlier.panels().all(|other| other.id != panel.id),
        "Another panel has the id “{}”.",
        panel.id
    );
    if !panel.show.is_empty() {
        check_page(&panel.opening.page)?;
        panel.pin(&Default::default(), None)?;
    }
    Ok(())
}

impl heatweave_engine::Listed for Lesson {
    const NAME: &str = "Lesson";
}

impl Method for Lesson {}
