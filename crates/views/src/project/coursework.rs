//! A lesson that the user is writing, and an assignment that they are answering.

use std::collections::BTreeMap;

use heatweave_engine::{
    Source,
    data::{Data, Subset},
};

use crate::report::Pin;

heatweave_science::with_defaults! {
    /// A lesson with all that it refers to.
    pub struct Manuscript {
        text: String,
        /// The teacher's own dataset.
        data: Option<Data>,
        /// By the ids of their blocks.
        panels: BTreeMap<String, Pin>,
        /// The examples that its text names, so that a project file carries them.
        examples: Vec<Source>,
    }
}

heatweave_science::with_defaults! {
    pub struct Assignment {
        /// Without its answer key.
        lesson: Manuscript,
        /// Empty until they start.
        student: String,
        /// By the task's number. A figure is a JPEG in Base64.
        answers: BTreeMap<usize, String>,
        /// The student's own part of each dataset, by its key.
        subsets: BTreeMap<String, Subset>,
    }
}

heatweave_science::with_defaults! {
    pub struct Coursework {
        draft: Manuscript,
        assignment: Option<Assignment>,
    }
}

impl Coursework {
    /// Whether this is a later state of that. Undo then leaves it alone: taking back a setting must not take back an answer.
    pub fn continues(&self, earlier: &Self) -> bool {
        let [own, other] =
            [self, earlier].map(|work| work.assignment.as_ref().map(|set| &set.lesson.text));
        own == other && *self != Self::default()
    }
}

impl super::Project {
    /// Gives a student their own subset again, however its dataset was opened: their key depends on it.
    pub fn keep_subsets(&mut self) {
        for set in self.coursework.assignment.iter() {
            for data in &mut self.datasets {
                data.subset = set.subsets.get(data.source.key()).copied().or(data.subset);
            }
        }
    }
}
