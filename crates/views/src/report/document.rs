//! What a report says, in any format.

use heatweave_engine::Table;
use heatweave_figures::sheet::{Lettered, Sheet, for_print};
use heatweave_science::text::count;
use itertools::Itertools;

use super::{Pinned, ReportFigure, methods, references};
use crate::project::Project;

/// Stretches of text, each bold or not.
pub type Runs = Vec<(String, bool)>;

pub struct Plate {
    figure: ReportFigure,
    parts: Vec<Lettered>,
    pub caption: Runs,
}

impl Plate {
    pub fn sheet(&self) -> Sheet {
        Sheet::of_several(
            &self.parts,
            self.figure.columns,
            self.figure.paper,
            &for_print,
        )
    }

    pub(super) fn notes(&self) -> impl Iterator<Item = &str> {
        paragraphs(&self.figure.notes)
    }
}

pub struct Document {
    pub title: String,
    notes: String,
    pub plates: Vec<Plate>,
    pub methods: Vec<String>,
    pub references: Vec<String>,
    /// Each file's name, size and checksum.
    pub data: Vec<String>,
    /// With the panels that each is behind, such as "1a".
    pub tables: Vec<(String, Table)>,
}

fn paragraphs(text: &str) -> impl Iterator<Item = &str> {
    text.lines().map(str::trim).filter(|line| !line.is_empty())
}

fn sentence(text: &str) -> String {
    let text = text.split_whitespace().join(" ");
    let has_end = text.is_empty() || text.ends_with(['.', '?', '!', '。']);
    text + if has_end { "" } else { "." }
}

impl Document {
    /// None while a panel is missing.
    pub fn new(project: &Project, pinned: &Pinned) -> Option<Self> {
        let report = &project.report;
        let (mut plates, mut tables, mut accounts) = (Vec::new(), Vec::new(), Vec::new());
        for (figure, number) in report.figures.iter().zip(1..) {
            let parts = pinned.parts(figure, &project.styles)?;
            let mut caption = vec![(
                format!("Figure {number}. {}", sentence(&figure.title)),
                true,
            )];
            for (pin, Lettered { part, letter, .. }) in figure.pins.iter().zip(&parts) {
                let text = sentence(
                    &pin.caption
                        .clone()
                        .unwrap_or_else(|| part.styling.title(&part.figure.title())),
                );
                caption.extend(
                    (!letter.is_empty() && !text.is_empty()).then(|| (format!("({letter})"), true)),
                );
                caption.push((text, false));
                let (drawn, name) = (pinned.drawn(pin)?, format!("{number}{letter}"));
                tables.extend(
                    drawn
                        .panel
                        .tables
                        .iter()
                        .map(|table| (name.clone(), table.clone())),
                );
                accounts.push((name, &drawn.methods[..]));
            }
            plates.push(Plate {
                figure: figure.clone(),
                parts,
                caption,
            });
        }
        let methods = methods::paragraphs(&accounts);
        let files = report
            .pins()
            .filter_map(|pin| pinned.drawn(pin))
            .flat_map(|drawn| &drawn.files);
        let data = files.map(|(source, sum)| {
            format!(
                "{}, {} bytes, SHA-256 {}",
                source.name,
                count(sum.0 as usize),
                sum.1
            )
        });
        let datasets = report
            .pins()
            .filter_map(|pin| pinned.drawn(pin)?.dataset.as_ref());
        let datasets = datasets
            .map(|(source, _)| &source.name)
            .unique()
            .take(3)
            .join("; ");
        let titles = [
            report.title.trim(),
            project.name.trim(),
            &datasets,
            "Report",
        ]
        .map(str::to_owned);
        Some(Self {
            title: titles.into_iter().find(|title| !title.is_empty())?,
            notes: report.notes.clone(),
            plates,
            references: references::cited_in(&methods.join(" ")),
            methods,
            data: data.unique().collect(),
            tables,
        })
    }

    pub(super) fn notes(&self) -> impl Iterator<Item = &str> {
        paragraphs(&self.notes)
    }

    /// What follows the figures, under its headings.
    pub fn sections(&self) -> impl Iterator<Item = (&'static str, &[String])> {
        let sections = [
            ("Methods", &self.methods[..]),
            ("References", &self.references),
            ("Data", &self.data),
        ];
        sections
            .into_iter()
            .filter(|(_, paragraphs)| !paragraphs.is_empty())
    }

    /// All but the figures' own.
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        let captions = self
            .plates
            .iter()
            .flat_map(|plate| plate.caption.iter().map(|run| &*run.0).chain(plate.notes()));
        let sections = self
            .sections()
            .flat_map(|(_, paragraphs)| paragraphs)
            .map(String::as_str);
        [&*self.title, &self.notes]
            .into_iter()
            .chain(captions)
            .chain(sections)
    }
}
