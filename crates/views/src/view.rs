use std::sync::Arc;

use heatweave_engine::data::Data;
use heatweave_formats::GeneSet;

use crate::{Computing, Halt, Panel, Runner, project::Project};

/// The part of a project that a view depends on. The page computes again only when this changes.
pub trait Inputs: PartialEq + Sized + Send + Sync + 'static {
    /// None while the project lacks something.
    fn of(project: &Project) -> Option<Self>;
}

/// `inputs!(Settings: page.tab)` makes that field of the project an input.
macro_rules! inputs {
    ($kind:ty: $($field:ident).+) => {
        impl $crate::Inputs for $kind {
            fn of(project: &$crate::project::Project) -> Option<Self> {
                Some(project.$($field).+.clone())
            }
        }
    };
}
pub(crate) use inputs;

/// The open dataset.
impl Inputs for Data {
    fn of(project: &Project) -> Option<Self> {
        project.data().cloned()
    }
}

/// The selected genes.
impl Inputs for Arc<GeneSet> {
    fn of(project: &Project) -> Option<Self> {
        Some(project.selection.clone()).filter(|selection| !selection.genes.is_empty())
    }
}

impl<A: Inputs, B: Inputs> Inputs for (A, B) {
    fn of(project: &Project) -> Option<Self> {
        A::of(project).zip(B::of(project))
    }
}

/// The results of some analyses that are shown together, and that fail or succeed together.
pub trait View: Sized + Send + Sync + 'static {
    type Inputs: Inputs;
    /// The names that its panels may have, by which a pinned one is found without running other views.
    const PANELS: &[&str];

    /// The page calls this again as each job ends, so anything slow in it belongs in a stage or in
    /// [`Runner::memo`].
    fn compute(inputs: &Self::Inputs, runner: &impl Runner) -> Computing<Self>;

    /// What the page shows, but never exports, while `compute` waits or after it fails. With None,
    /// the `earlier` results stay during the wait.
    fn preview(
        _inputs: &Self::Inputs,
        _runner: &impl Runner,
        _earlier: Option<&Self>,
    ) -> Option<Self> {
        None
    }

    /// These come from the results alone, so they cannot disagree with one another.
    fn panels(&self) -> Vec<Panel>;

    /// The panel that follows a click, by its [`Panel::focus`].
    fn panel_at(&self, _focus: [usize; 2]) -> Option<Panel> {
        None
    }
}

type Run<R> = fn(&Project, &R, Option<[usize; 2]>) -> Computing<Vec<Panel>>;

/// A view of any type.
pub struct AnyView<R> {
    pub names: &'static [&'static str],
    run: Run<R>,
}

impl<R> Clone for AnyView<R> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<R> Copy for AnyView<R> {}

impl<R: Runner> AnyView<R> {
    pub fn of<V: View>() -> Self {
        Self {
            names: V::PANELS,
            run: |project, runner, focus| {
                let view = V::compute(&V::Inputs::of(project).ok_or(Halt::Lacking)?, runner)?;
                Ok(focus.map_or_else(
                    || view.panels(),
                    |focus| Vec::from_iter(view.panel_at(focus)),
                ))
            },
        }
    }

    pub fn panels(self, project: &Project, runner: &R) -> Computing<Vec<Panel>> {
        (self.run)(project, runner, None)
    }

    pub fn panel(
        self,
        name: &str,
        focus: Option<[usize; 2]>,
        project: &Project,
        runner: &R,
    ) -> Computing<Panel> {
        let mut panels = (self.run)(project, runner, focus)?.into_iter();
        panels.find(|panel| panel.name == name).ok_or(Halt::Lacking)
    }
}
