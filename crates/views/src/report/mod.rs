//! The report: pinned panels as lettered figures, with their captions, methods and sources.

mod document;
mod html;
mod methods;
mod pages;
mod pinned;
mod references;
mod workbook;

use std::sync::Arc;

pub use document::Document;
use heatweave_engine::Source;
use heatweave_figures::{Pose, sheet::Paper, style::Look};
pub use pinned::{Drawn, Pinned, Sha256};
pub use references::cited_in;
use serde::{Deserialize, Serialize};
pub use workbook::Workbook;

use crate::{
    Page, Panel,
    project::{Content, Project},
};

/// A further panel starts a new figure.
const USUAL_PANELS: usize = 4;
pub const MOST_PANELS: usize = 26;

heatweave_science::with_defaults! {
    pub struct Report {
        /// Without it, the project's.
        title: String,
        notes: String,
        figures: Vec<ReportFigure>,
    }
}

heatweave_science::with_defaults! {
    pub struct ReportFigure {
        title: String,
        notes: String,
        pins: Vec<Pin>,
        columns: usize = 2,
        paper: Paper = Paper::TWO_COLUMNS,
        has_capitals: bool,
    }
}

/// All that decides a pinned panel's results.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Subject {
    pub page: Page,
    pub panel: String,
    /// The project as it was, less what the panel does not use.
    pub settings: Arc<Project>,
    pub focus: Option<[usize; 2]>,
    pub pose: Option<Pose>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pin {
    pub subject: Subject,
    #[serde(default)]
    pub look: Look,
    /// Whose groups' edits it shows.
    #[serde(default)]
    pub scope: String,
    /// Written over the panel, beside its letter.
    #[serde(default)]
    pub heading: String,
    /// Without it, the figure's own title.
    pub caption: Option<String>,
    #[serde(default)]
    pub is_wide: bool,
}

impl Pin {
    /// `is_read` says whether the panel's view reads a file.
    pub fn new(
        project: &Project,
        page: Page,
        panel: &Panel,
        is_read: impl Fn(&Source) -> bool,
    ) -> Self {
        let look = project.styles.look(page, panel.name);
        let mut settings = Project {
            styles: Default::default(),
            report: Default::default(),
            coursework: Default::default(),
            ..project.clone()
        };
        settings.close_datasets(|data| Some(data) != project.data());
        let mut used = settings.contents();
        used.retain(|content| match content {
            Content::File(source) => is_read(source),
            _ => settings.shows(page, content, &is_read),
        });
        let mut settings = Project {
            name: String::new(),
            pages_used: Default::default(),
            checksums: Default::default(),
            ..settings.reduced_to(&used, &[])
        };
        settings.styles.table = project
            .styles
            .table
            .clone()
            .filter(|_| look.columns.iter().any(Option::is_some));
        Self {
            scope: crate::style::Styles::scope(project),
            subject: Subject {
                page,
                panel: panel.name.to_owned(),
                settings: Arc::new(settings),
                focus: panel.focus,
                pose: panel.figure.pose(),
            },
            look: Look {
                paper: None,
                ..look
            },
            heading: if panel.needs_title {
                panel.figure.title()
            } else {
                String::new()
            },
            caption: None,
            is_wide: false,
        }
    }
}

impl ReportFigure {
    /// Empty for a lone panel.
    pub fn letter(&self, pin: usize) -> String {
        let letters = if self.has_capitals {
            'A'..='Z'
        } else {
            'a'..='z'
        };
        letters
            .into_iter()
            .nth(pin)
            .filter(|_| self.pins.len() > 1)
            .map(String::from)
            .unwrap_or_default()
    }
}

impl Report {
    pub fn pins(&self) -> impl Iterator<Item = &Pin> {
        self.figures.iter().flat_map(|figure| &figure.pins)
    }

    /// Gives the number of the figure that it joins.
    pub fn add(&mut self, pin: Pin) -> usize {
        let last = self
            .figures
            .last()
            .filter(|figure| figure.pins.len() < USUAL_PANELS);
        let figure = self.figures.len() - usize::from(last.is_some());
        self.add_to(figure, pin);
        figure + 1
    }

    fn add_to(&mut self, figure: usize, pin: Pin) {
        self.figures
            .resize_with(self.figures.len().max(figure + 1), ReportFigure::default);
        self.figures[figure].pins.push(pin);
    }

    /// To another figure, to a new one after the last, or else out of the report. A figure goes with its last panel.
    pub fn move_pin(&mut self, [figure, pin]: [usize; 2], to: Option<usize>) {
        if let Some(own) = self
            .figures
            .get_mut(figure)
            .filter(|own| pin < own.pins.len())
        {
            let pin = own.pins.remove(pin);
            to.into_iter().for_each(|to| self.add_to(to, pin.clone()));
            self.figures.retain(|figure| !figure.pins.is_empty());
        }
    }
}
