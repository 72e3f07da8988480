//! The results of the pinned panels.

use std::{io, sync::Arc};

use heatweave_engine::{Context, Error, Listed, Method, Result, Source, Stage, data::Loaded};
use heatweave_figures::{
    sheet::{Lettered, Part},
    style::GroupEdits,
};
use heatweave_formats::Table;
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use sha2::Digest;

use super::{Pin, ReportFigure, Subject};
use crate::{
    Computing, Halt, Inputs, Panel, Runner, View,
    project::Project,
    style::{ColumnFile, Styles, Stylist},
};

/// A file's size, and its checksum as `sha256sum` prints it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sha256(pub Source);

impl Stage for Sha256 {
    type Outcome = (u64, String);

    async fn run(&self, context: &Context<'_>) -> Result<Self::Outcome> {
        let sum = |file: heatweave_engine::Opened| {
            let mut sum = digest_io::IoWrapper(sha2::Sha256::new());
            let bytes = io::copy(
                &mut io::BufReader::with_capacity(1 << 20, file.bytes),
                &mut sum,
            )?;
            Ok((bytes, format!("{:02x}", sum.0.finalize().iter().format(""))))
        };
        context.read(&self.0, sum).await
    }
}

impl Listed for Sha256 {
    const NAME: &str = "Sha256";
}

impl Method for Sha256 {}

#[derive(Clone)]
pub struct Drawn {
    pub panel: Panel,
    pub(super) methods: Vec<String>,
    pub(super) files: Vec<(Source, Arc<(u64, String)>)>,
    pub(super) dataset: Option<(Source, Arc<Loaded>)>,
    own_columns: Option<Arc<Table>>,
}

impl Subject {
    pub fn panel(&self, runner: &impl Runner) -> Computing<Panel> {
        let project = &*self.settings;
        let view = self
            .page
            .views(project)
            .into_iter()
            .find(|view| view.names.contains(&&*self.panel));
        let panel = view
            .ok_or(Halt::Lacking)
            .and_then(|view| view.panel(&self.panel, self.focus, project, runner));
        let mut panel = panel.map_err(|halt| match halt {
            Halt::Lacking => Error::invalid(format!(
                "The panel “{}” cannot be drawn from its settings. Remove it, and pin it again.",
                self.panel
            ))
            .into(),
            halt => halt,
        })?;
        panel.figure = self
            .pose
            .as_ref()
            .and_then(|pose| panel.figure.posed(pose))
            .unwrap_or(panel.figure);
        Ok(panel)
    }

    fn draw(&self, runner: &impl Runner) -> Computing<Drawn> {
        let (panel, methods) = runner.apart(|| self.panel(runner));
        let (panel, project) = (panel?, &*self.settings);
        // The settings name examples that the panel may not use.
        let is_named = |source: &Source| {
            methods
                .iter()
                .any(|sentence| sentence.contains(&source.name))
        };
        let is_used = |source: &Source| !source.is_bundled() || is_named(source);
        let data = project.data().filter(|data| is_used(&data.source));
        let dataset = data.map(|data| {
            runner
                .peek(data.clone())
                .map(|table| (data.source.clone(), table.outcome))
        });
        let sums = project
            .sources()
            .into_iter()
            .filter(is_used)
            .map(|source| runner.peek(Sha256(source)))
            .collect_vec();
        Ok(Drawn {
            panel,
            dataset: dataset.transpose()?,
            own_columns: project
                .styles
                .table
                .clone()
                .map(|file| runner.peek(ColumnFile(file)))
                .transpose()?
                .map(|columns| columns.outcome),
            files: sums
                .into_iter()
                .map_ok(|sum| (sum.method.0, sum.outcome))
                .try_collect()?,
            methods,
        })
    }
}

/// The pins' subjects alone, so that a new caption or style computes nothing again.
#[derive(PartialEq)]
pub struct Subjects(pub Vec<Subject>);

impl Inputs for Subjects {
    fn of(project: &Project) -> Option<Self> {
        let subjects = project
            .report
            .pins()
            .map(|pin| pin.subject.clone())
            .collect_vec();
        (!subjects.is_empty()).then_some(Self(subjects))
    }
}

pub struct Pinned {
    drawn: Vec<(Subject, Computing<Drawn>)>,
}

impl Pinned {
    fn so_far(Subjects(subjects): &Subjects, runner: &impl Runner) -> Self {
        Self {
            drawn: subjects
                .iter()
                .map(|subject| (subject.clone(), subject.draw(runner)))
                .collect(),
        }
    }

    pub fn drawn(&self, pin: &Pin) -> Option<&Drawn> {
        let found = self
            .drawn
            .iter()
            .find(|(subject, _)| *subject == pin.subject);
        found?.1.as_ref().ok()
    }

    pub fn stylist(&self, drawn: &Drawn, groups: GroupEdits) -> Stylist {
        // Panels that keep different samples of one file still agree on its colours.
        let all = self
            .drawn
            .iter()
            .filter_map(|(_, other)| other.as_ref().ok()?.dataset.as_ref());
        let same =
            all.filter(|(source, _)| drawn.dataset.as_ref().is_some_and(|own| own.0 == *source));
        let fullest = same
            .map(|(_, table)| table)
            .max_by_key(|table| table.dataset.samples.names.len());
        Stylist {
            groups,
            dataset: fullest.cloned(),
            own_columns: drawn.own_columns.clone(),
        }
    }

    pub fn part(&self, pin: &Pin, styles: &Styles) -> Option<Part> {
        let drawn = self.drawn(pin)?;
        Some(
            self.stylist(drawn, styles.groups_of(&pin.scope))
                .part(&drawn.panel, pin.look.clone()),
        )
    }

    /// None while a panel is missing.
    pub fn parts(&self, figure: &ReportFigure, styles: &Styles) -> Option<Vec<Lettered>> {
        let lettered = |(at, pin): (usize, &Pin)| {
            Some(Lettered {
                part: self.part(pin, styles)?,
                letter: figure.letter(at),
                title: pin.heading.clone(),
                is_wide: pin.is_wide,
            })
        };
        figure.pins.iter().enumerate().map(lettered).collect()
    }
}

impl View for Pinned {
    type Inputs = Subjects;
    const PANELS: &[&str] = &[];

    fn compute(subjects: &Subjects, runner: &impl Runner) -> Computing<Self> {
        let pinned = Self::so_far(subjects, runner);
        let halt = pinned
            .drawn
            .iter()
            .find_map(|(_, drawn)| drawn.as_ref().err())
            .cloned();
        halt.map_or(Ok(pinned), Err)
    }

    /// The other figures can be worked on while one waits or has failed.
    fn preview(subjects: &Subjects, runner: &impl Runner, _: Option<&Self>) -> Option<Self> {
        Some(Self::so_far(subjects, runner))
    }

    fn panels(&self) -> Vec<Panel> {
        Vec::new()
    }
}
