use std::sync::{Arc, OnceLock};

use heatweave_views::project::{Change, Project};

const MOST_STEPS: usize = 200;
/// Edits closer together than this, as from a slider or a drag, are undone as one.
const SAME_STEP_MILLISECONDS: f64 = 400.0;

/// The project as it once was.
pub struct Snapshot {
    pub project: Project,
    /// Kept, since every autosave holds the latest snapshots.
    document: OnceLock<String>,
}

impl Snapshot {
    pub fn new(project: Project) -> Arc<Self> {
        let document = OnceLock::new();
        Arc::new(Self { project, document })
    }

    pub fn document(&self) -> &str {
        self.document.get_or_init(|| self.project.document())
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Direction {
    Undo,
    Redo,
}

/// The project, with its undo and redo stacks.
#[derive(Default)]
pub struct History {
    pub present: Project,
    pub past: Vec<Arc<Snapshot>>,
    pub future: Vec<Arc<Snapshot>>,
    edited: f64,
}

impl History {
    pub fn new(present: Project) -> Self {
        Self {
            present,
            ..Self::default()
        }
    }

    pub fn edit(&mut self, project: Project) {
        let now = js_sys::Date::now();
        let before = std::mem::replace(&mut self.present, project);
        let has_other_files = before.sources() != self.present.sources();
        if now - self.edited > SAME_STEP_MILLISECONDS || has_other_files {
            self.past.push(Snapshot::new(before));
            self.past
                .drain(..self.past.len().saturating_sub(MOST_STEPS));
        }
        self.future.clear();
        self.edited = if has_other_files { 0.0 } else { now };
    }

    /// An edit that is always a step of its own.
    pub fn replace(&mut self, project: Project) {
        self.edited = 0.0;
        self.edit(project);
    }

    /// Takes a step, if there is one, and gives the edit that it undid or redid.
    pub fn step(&mut self, direction: Direction) -> Option<Change> {
        let (from, to) = match direction {
            Direction::Undo => (&mut self.past, &mut self.future),
            Direction::Redo => (&mut self.future, &mut self.past),
        };
        let left = std::mem::replace(&mut self.present, from.pop()?.project.clone());
        if left.coursework.continues(&self.present.coursework) {
            self.present.coursework.clone_from(&left.coursework);
            self.present.keep_subsets();
        }
        let change = match direction {
            Direction::Undo => Change::between(&self.present, &left),
            Direction::Redo => Change::between(&left, &self.present),
        };
        to.push(Snapshot::new(left));
        self.edited = 0.0;
        Some(change)
    }
}
