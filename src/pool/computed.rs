//! A view that keeps itself up to date with the project.

use std::{marker::PhantomData, sync::Arc};

use heatweave_engine::{Error, FileGuess};
use heatweave_views::{Computing, Halt, Inputs, Panel, View};
use leptos::prelude::*;

use super::{
    Shared, Status,
    request::{Anything, Request},
    round::{Round, Used},
};
use crate::state::app;

/// From the earlier results to those to show, and why they are not those of the settings.
type Pass = dyn Fn(&Round, Option<Anything>) -> (Option<Anything>, Option<Halt>) + Send + Sync;

#[derive(Default)]
struct State {
    results: Option<Anything>,
    halt: Option<Halt>,
    latest: Arc<Used>,
    /// Held so that a pass which halts early does not lose the answers that it did not reach.
    last_whole: Arc<Used>,
}

/// The part of a [`Computed`] that does not depend on its results.
#[derive(Clone, Copy)]
pub struct Control {
    state: Memo<State>,
    /// Those of the last results stay, since a change to one may be the remedy for a failure.
    pub guesses: Signal<Vec<FileGuess>>,
}

impl Control {
    fn new(pass: Box<Pass>) -> Self {
        let state = Memo::new_owning(move |earlier: Option<State>| {
            let earlier = earlier.unwrap_or_default();
            let round = Round {
                earlier: [&earlier.latest, &earlier.last_whole],
                used: Default::default(),
            };
            let (results, halt) = pass(&round, earlier.results.clone());
            let latest = Arc::new(round.used.into_inner());
            let abandoned = earlier
                .latest
                .requests
                .iter()
                .filter(|request| Arc::strong_count(request) == 1);
            // A view that is merely closed lets a job with consent run on.
            if halt != Some(Halt::Lacking) {
                abandoned.for_each(|request| request.cancel());
            }
            let last_whole = match halt {
                None | Some(Halt::Lacking) => latest.clone(),
                _ => earlier.last_whole,
            };
            (
                State {
                    results,
                    halt,
                    latest,
                    last_whole,
                },
                true,
            )
        });
        Effect::new(move || state.with(|_| ()));
        let guesses = Signal::derive(move || {
            let state = state.read();
            let requests = state
                .latest
                .requests
                .iter()
                .chain(&state.last_whole.requests);
            requests
                .flat_map(|request| request.told(|reply| &reply.guesses))
                .collect()
        });
        Self { state, guesses }
    }

    fn requests(self) -> Vec<Arc<Request>> {
        self.state.with(|state| state.latest.requests.clone())
    }

    /// Of each job, and of the view if it has itself failed.
    pub fn statuses(self) -> Vec<Status> {
        let of_jobs = self
            .requests()
            .into_iter()
            .map(|request| request.status.get());
        of_jobs.chain(self.error().map(Status::Failed)).collect()
    }

    /// The first status that is not [`Status::Current`].
    pub fn status(self) -> Status {
        let mut statuses = self.statuses().into_iter();
        statuses
            .find(|status| *status != Status::Current)
            .unwrap_or(Status::Current)
    }

    pub fn error(self) -> Option<Error> {
        self.state.with(|state| match &state.halt {
            Some(Halt::Failed(error)) => Some(error.clone()),
            _ => None,
        })
    }

    pub fn notices(self) -> Vec<String> {
        let requests = self.requests().into_iter();
        requests
            .flat_map(|request| request.told(|reply| &reply.notices))
            .collect()
    }

    pub fn reads(self, source: &heatweave_engine::Source) -> bool {
        self.requests().iter().any(|request| request.reads(source))
    }

    /// Whether there are results, and they are those of the settings.
    pub fn is_current(self) -> bool {
        self.state.with(|state| state.halt.is_none())
    }

    /// Whether an input is missing.
    pub fn is_lacking(self) -> bool {
        self.state.with(|state| state.halt == Some(Halt::Lacking))
    }

    pub fn methods(self) -> Vec<String> {
        self.state.with(|state| state.latest.methods.clone())
    }

    /// Runs the jobs that wait or were cancelled, however long they may take.
    pub fn run(self) {
        self.restart(true, |status| {
            matches!(status, Status::Waiting(_) | Status::Cancelled)
        });
    }

    pub fn retry(self) {
        self.restart(false, |status| matches!(status, Status::Failed(_)));
    }

    pub fn cancel(self) {
        untrack(|| self.requests())
            .iter()
            .for_each(|request| request.cancel());
    }

    fn restart(self, has_consent: bool, when: fn(&Status) -> bool) {
        for request in untrack(|| self.requests()) {
            if request.status.with_untracked(when) {
                request.restart(has_consent);
            }
        }
    }
}

pub struct Computed<R> {
    pub control: Control,
    results: Memo<Option<Anything>>,
    of_type: PhantomData<R>,
}

impl<R> Clone for Computed<R> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<R> Copy for Computed<R> {}

impl<R: Send + Sync + 'static> Computed<R> {
    /// `pass` is given the earlier results, and says what to show.
    pub(super) fn with(
        pass: impl Fn(&Round, Option<Arc<R>>) -> (Option<Arc<R>>, Option<Halt>) + Send + Sync + 'static,
    ) -> Self {
        let control = Control::new(Box::new(move |round, earlier| {
            let (results, halt) = pass(round, earlier.and_then(|earlier| earlier.downcast().ok()));
            (results.map(|results| results as Anything), halt)
        }));
        Self {
            control,
            results: results_of(control),
            of_type: PhantomData,
        }
    }

    /// For what is no view of the open project. `compute` may read signals.
    pub fn new(compute: impl Fn(&Round) -> Computing<R> + Send + Sync + 'static) -> Self {
        Self::with(move |round, earlier| match compute(round) {
            Ok(results) => (Some(Arc::new(results)), None),
            Err(halt) => (earlier.filter(|_| halt == Halt::Pending), Some(halt)),
        })
    }

    /// For what a control needs of a view's first steps, such as the groups to choose among.
    pub fn part<I: Inputs>(compute: fn(&I, &Round) -> Computing<R>) -> Self {
        Self::part_when(|| true, compute)
    }

    pub fn part_when<I: Inputs>(
        is_wanted: impl Fn() -> bool + Send + Sync + 'static,
        compute: fn(&I, &Round) -> Computing<R>,
    ) -> Self {
        Self::of(is_wanted, compute, |_, _, _| None)
    }

    fn of<I: Inputs>(
        is_wanted: impl Fn() -> bool + Send + Sync + 'static,
        compute: fn(&I, &Round) -> Computing<R>,
        preview: fn(&I, &Round, Option<&R>) -> Option<R>,
    ) -> Self {
        let project = app().project;
        let inputs = Memo::new(move |_| project.with(I::of).filter(|_| is_wanted()));
        let computed = Self::with(move |round, earlier| {
            let inputs = inputs.read();
            let Some(inputs) = inputs.as_ref() else {
                return (None, Some(Halt::Lacking));
            };
            match compute(inputs, round) {
                Ok(results) => (Some(Arc::new(results)), None),
                Err(halt) => {
                    let preview = preview(inputs, round, earlier.as_deref()).map(Arc::new);
                    (
                        preview.or(earlier.filter(|_| halt == Halt::Pending)),
                        Some(halt),
                    )
                }
            }
        });
        list_in_view(computed.control);
        computed
    }

    /// What is on screen, which during a wait is the earlier results or a preview.
    pub fn results(self) -> Option<Arc<R>> {
        self.results.get()?.downcast().ok()
    }

    /// For whatever is saved, or goes into the project: nothing unless it matches the settings.
    pub fn current(self) -> Option<Arc<R>> {
        self.results().filter(|_| self.control.is_current())
    }

    /// A panel that depends on the page too, such as that of the edge which was clicked.
    pub fn panel_from(self, make: impl Fn(&R) -> Option<Panel> + Send + Sync + 'static) -> Shown {
        Shown::new(self.control, Box::new(move || make(&*self.results()?)))
    }
}

fn list_in_view(control: Control) {
    let views = app().views;
    views.write_value().push(control);
    on_cleanup(move || {
        views
            .write_value()
            .retain(|other| other.state != control.state)
    });
}

fn results_of(control: Control) -> Memo<Option<Anything>> {
    fn address(results: Option<&Option<Anything>>) -> Option<usize> {
        Some(Arc::as_ptr(results?.as_ref()?).addr())
    }
    Memo::new_with_compare(
        move |_| control.state.with(|state| state.results.clone()),
        |old, new| old.is_none() || address(old) != address(new),
    )
}

impl<V: View> Computed<V> {
    pub fn view() -> Self {
        Self::view_when(|| true)
    }

    pub fn view_when(is_wanted: impl Fn() -> bool + Send + Sync + 'static) -> Self {
        Self::of(
            is_wanted,
            |inputs, round| V::compute(inputs, round),
            |inputs, round, earlier| V::preview(inputs, round, earlier),
        )
    }

    /// The view's first panel.
    pub fn main(self) -> Shown {
        self.panel_from(|results| results.panels().into_iter().next())
    }

    pub fn panel(self, name: &'static str) -> Shown {
        self.panel_from(move |results| {
            results
                .panels()
                .into_iter()
                .find(|panel| panel.name == name)
        })
    }
}

/// A panel, and the view that says whether it is current.
#[derive(Clone, Copy)]
pub struct Shown {
    pub control: Control,
    pub panel: Memo<Option<Shared<Panel>>>,
}

impl Shown {
    fn new(control: Control, make: Box<dyn Fn() -> Option<Panel> + Send + Sync>) -> Self {
        Self {
            control,
            panel: Memo::new(move |_| make().map(Shared::new)),
        }
    }

    pub fn exists(self) -> bool {
        self.panel.with(Option::is_some)
    }

    pub fn table(self, name: &str) -> Option<heatweave_engine::Table> {
        self.panel
            .get()?
            .tables
            .iter()
            .find(|table| table.name == name)
            .cloned()
    }
}
