//! What every page shares: the project, and the dataset that it has open.

pub mod files;
mod history;
mod message;
mod selection;
mod setting;
mod undo;

use std::{collections::HashMap, sync::Arc};

use heatweave_engine::{
    FileGuess, Source,
    data::{Data, Loaded, Step},
};
use heatweave_figures::heat_map::Window;
use heatweave_formats::{GeneSet, Lookup};
use heatweave_settings::Choice;
use heatweave_views::{
    Page,
    cluster::ClusterView,
    differential::{DifferentialPage, DifferentialView},
    project::{Content, Coursework, EXTENSION, Project},
    style::{ColumnFile, Styles, Stylist},
};
use leptos::prelude::*;

use crate::pool::{Control, Job, Shared};

pub use history::{Direction, History, Snapshot};
pub use message::Message;
pub(crate) use setting::field;
pub use setting::{Setting, Value};

/// A table with fewer samples opens as a heat map, though the last one was shown as a UMAP.
const FEWEST_WORTH_MAPPING: usize = 30;

#[derive(Clone, Copy)]
pub struct App {
    pub history: RwSignal<History>,
    pub project: Setting<Project>,
    /// A dataset that joins the project once it has been read. Until then the last one stays.
    pub opening: Setting<Option<Data>>,
    pub reading: Job<Data>,
    pub selection: Setting<Arc<GeneSet>>,
    /// The views that the open page has.
    pub views: StoredValue<Vec<Control>>,
    /// Each heat map's zoom, with a hash of the orders that it is for. It outlives a change of tab.
    pub zooms: RwSignal<HashMap<&'static str, (u64, [Window; 2])>>,
    /// The project's files that are not here, as when a link left them out.
    pub missing: Memo<Vec<Source>>,
    /// Files that were opened while some are missing, and may be those; with the one that was meant, if that is known.
    pub offered: RwSignal<(Vec<Source>, Option<Source>)>,
    pub page: Memo<Page>,
    /// The part of the address after `#/`, such as "cluster".
    pub route: Setting<String>,
    pub is_dark: Signal<bool>,
    /// A project file that the user has asked to open.
    pub project_file: RwSignal<Option<Source>>,
    /// A project with an example in it, which must not replace the open one, and what it lacks of that.
    pub example: RwSignal<Option<(Project, Vec<Content>)>>,
    /// While a lesson is open, Undo acts on its figures: each of these takes back one change.
    pub lesson_changes: RwSignal<Vec<Arc<dyn Fn() + Send + Sync>>>,
    pub message: RwSignal<Option<Message>>,
    /// Notices that the user has folded away.
    pub read_notices: RwSignal<Vec<String>>,
    pub styles: Setting<Styles>,
    /// The open dataset, as its groups' edits know it.
    pub scope: Memo<String>,
    /// Reads the user's own columns about networks.
    pub own_columns: Job<ColumnFile>,
    lookup: Memo<Option<Shared<Lookup>>>,
}

pub fn app() -> App {
    expect_context()
}

impl App {
    pub fn provide(route: Setting<String>, is_dark: Signal<bool>) -> Self {
        let history = RwSignal::new(History::default());
        let project = Setting::new(
            move || history.with(|history| history.present.clone()),
            move |mut project: Project| {
                history.update(|history| {
                    project.follow_edit(&history.present);
                    history.edit(project)
                })
            },
        );
        let current = Memo::new(move |_| project.with(|project| project.data().cloned()));
        // With the dataset that was current at the time: it lapses when that changes.
        let waiting = RwSignal::new(None::<(Data, Option<Data>)>);
        let opening = Setting::new(
            move || waiting.get().map(|(data, _)| data),
            move |data: Option<Data>| waiting.set(data.map(|data| (data, current.get_untracked()))),
        );
        Effect::watch(
            move || current.get(),
            move |current, _, _| {
                waiting
                    .maybe_update(|waiting| waiting.take_if(|(_, then)| then != current).is_some())
            },
            false,
        );
        let reading = Job::keeping(
            move || opening.get().or_else(|| current.get()),
            // Another dataset's table must not stand in for one that fails.
            move |earlier| {
                current
                    .get()
                    .is_some_and(|data| data.source.continues(&earlier.source))
            },
        );
        Effect::new(move || {
            let read = reading
                .done()
                .filter(|(data, _)| opening.get().as_ref() == Some(data));
            let Some((mut data, table)) = read else {
                return;
            };
            let earlier = project
                .peek()
                .datasets
                .into_iter()
                .find(|open| data.source.continues(&open.source));
            let shows_cells = earlier.is_none() && table.reading.are_cells;
            let suits_no_map =
                earlier.is_none() && table.dataset.samples.names.len() < FEWEST_WORTH_MAPPING;
            let takes_usual_steps = match earlier {
                // Files of one sample each are raw, as are single cells, so they get the usual steps unasked.
                None => {
                    (table.reading.files > 0 || table.reading.are_cells) && data.steps.is_empty()
                }
                // The usual steps for counts are not those for another block or scale.
                Some(earlier) => {
                    // Nor are those for summed cells the steps for single ones.
                    let has_other_cells = earlier.meaning.cells != data.meaning.cells;
                    has_other_cells && data.steps.is_empty() && table.reading.are_cells
                        || [
                            Step::USUAL_FOR_COUNTS,
                            Step::USUAL_FOR_FEW_COUNTS,
                            Step::USUAL_FOR_AMOUNTS,
                        ]
                        .contains(&&data.steps[..])
                            && (has_other_cells
                                || earlier.meaning.block != data.meaning.block
                                || earlier.meaning.scale != data.meaning.scale)
                }
            };
            if takes_usual_steps && data.steps != table.usual_steps {
                data.steps.clone_from(&table.usual_steps);
                return opening.set(Some(data));
            }
            project.update(|project| {
                project.open(data);
                if shows_cells {
                    project.cluster.view = ClusterView::Umap;
                } else if suits_no_map && project.cluster.view == ClusterView::Umap {
                    project.cluster.view = ClusterView::HeatMap;
                }
            });
            opening.set(None);
        });
        let styles = field!(project, styles);
        let app = Self {
            history,
            project,
            opening,
            reading,
            selection: field!(project, selection),
            views: StoredValue::default(),
            zooms: RwSignal::default(),
            missing: Memo::new(move |_| {
                let sources = project.with(Project::sources).into_iter();
                sources.filter(files::is_missing).collect()
            }),
            offered: RwSignal::default(),
            page: Memo::new(move |_| {
                let named = route.with(|route| Page::with_id(route.split(['/', '?']).next()?));
                named.unwrap_or(Page::FIRST)
            }),
            project_file: RwSignal::new(None),
            example: RwSignal::new(None),
            lesson_changes: RwSignal::default(),
            message: RwSignal::new(None),
            read_notices: RwSignal::default(),
            styles,
            scope: Memo::new(move |_| project.with(Styles::scope)),
            own_columns: Job::new(move || {
                styles.with(|styles| styles.table.clone().map(ColumnFile))
            }),
            route,
            is_dark,
            lookup: Memo::new(move |_| {
                reading
                    .outcome()
                    .map(|table| Shared::new(Lookup::new(&table.dataset.genes)))
            }),
        };
        Effect::watch(
            move || route.get(),
            move |_, _, _| app.lesson_changes.set(Vec::new()),
            false,
        );
        provide_context(app);
        app
    }

    /// The dataset that has been read, which is the one to analyse.
    pub fn data(self) -> Option<Data> {
        self.reading.request()
    }

    pub fn table(self) -> Option<Arc<Loaded>> {
        self.reading.outcome()
    }

    /// Whether this is a lesson in another site's page, which has nothing to do with the visitor's own work.
    pub fn is_embedded(self) -> bool {
        let route = self.route.peek();
        route.starts_with("learn/")
            && route
                .split(['?', '&'])
                .skip(1)
                .any(|parameter| parameter == "embed")
    }

    /// Changes to it are saved, but are no steps of Undo.
    pub fn coursework(self) -> Setting<Coursework> {
        Setting::new(
            move || {
                self.history
                    .with(|history| history.present.coursework.clone())
            },
            move |work| {
                self.history
                    .update(|history| history.present.coursework = work)
            },
        )
    }

    pub fn stylist(self) -> Stylist {
        Stylist {
            groups: self
                .styles
                .with(|styles| styles.groups_of(&self.scope.read())),
            dataset: self.table(),
            own_columns: self
                .own_columns
                .outcome()
                .filter(|_| self.own_columns.control.is_current()),
        }
    }

    pub fn open(self, data: Data) {
        if data.source.name.contains(EXTENSION) && !data.source.is_pasted() {
            self.project_file.set(Some(data.source));
        } else {
            self.opening.set(Some(data));
        }
    }

    /// Takes the project as an example has changed it. If that drops any of the user's own work, it
    /// becomes a project of its own. True if it is the same project.
    pub fn open_example(self, open: impl FnOnce(&mut Project)) -> bool {
        let (before, mut after) = (self.project.peek(), self.project.peek());
        open(&mut after);
        after.follow_edit(&before);
        let missing = before.contents_missing_from(&after);
        let is_same = missing.is_empty();
        match is_same {
            true => self.history.update(|history| history.replace(after)),
            false => self.example.set(Some((after, missing))),
        }
        is_same
    }

    pub fn open_files(self, files: Vec<Source>) {
        match self.missing.read_untracked().is_empty() {
            true => self.open_dataset(files),
            false => self.offered.set((files, None)),
        }
    }

    pub fn open_dataset(self, files: Vec<Source>) {
        Data::of_files(files)
            .into_iter()
            .for_each(|data| self.open(data));
    }

    /// Settles a guess. One about the dataset goes by way of `opening`, like any correction.
    pub fn answer(self, asked: &FileGuess, value: &str) {
        let open = self
            .opening
            .peek()
            .or_else(|| self.project.peek().data().cloned());
        let mut changed = open.clone();
        changed
            .iter_mut()
            .for_each(|data| data.answer(asked, value));
        if changed == open {
            self.project.update(|project| project.answer(asked, value));
        } else {
            self.opening.set(changed);
        }
    }

    pub fn show_differential(
        self,
        view: DifferentialView,
        edit: impl FnOnce(&mut DifferentialPage),
    ) {
        self.project.update(|project| {
            project.differential.view = view;
            edit(&mut project.differential);
        });
        self.route.set(Page::Differential.id().to_owned());
    }

    pub fn say(self, message: Message) {
        self.message.set(Some(message));
    }
}
