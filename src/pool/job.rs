//! An analysis that keeps itself up to date with its settings.

use std::{ops::Deref, rc::Rc, sync::Arc};

use heatweave_engine::{Answer, Error, FileGuess, Method, Table};
use leptos::prelude::*;
use wasm_bindgen::JsValue;

use super::Event;
use crate::messages::{JobId, decode};

/// An `Arc` that equals only itself, so that a memo can hold something large.
pub struct Shared<T>(pub Arc<T>);

impl<T> Shared<T> {
    pub fn new(value: T) -> Self {
        Self(Arc::new(value))
    }
}

impl<T> Clone for Shared<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> PartialEq for Shared<T> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl<T> Deref for Shared<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Status {
    /// The outcome is that of the settings, or nothing is asked for.
    Current,
    /// With the share that is done, once that is known.
    Working(Option<f64>),
    /// For the user's consent to a job of so many seconds.
    Waiting(f64),
    Cancelled,
    Failed(Error),
}

/// Decodes and stores an answer, and returns its notices and guesses.
type Accept = Box<dyn Fn(&JsValue) -> (Vec<String>, Vec<FileGuess>)>;

/// The part of a [`Job`] that does not depend on its method.
#[derive(Clone, Copy)]
pub struct Control {
    pub status: RwSignal<Status>,
    pub notices: RwSignal<Vec<String>>,
    pub guesses: RwSignal<Vec<FileGuess>>,
    asked: Memo<Option<Vec<u8>>>,
    running: StoredValue<Option<JobId>>,
    accept: StoredValue<Accept, LocalStorage>,
}

impl Control {
    fn new(
        ask: Box<dyn Fn() -> Option<Vec<u8>> + Send + Sync>,
        accept: Accept,
        clear: Box<dyn Fn()>,
    ) -> Self {
        let control = Self {
            status: RwSignal::new(Status::Current),
            notices: RwSignal::default(),
            guesses: RwSignal::default(),
            asked: Memo::new(move |_| ask()),
            running: StoredValue::new(None),
            accept: StoredValue::new_local(accept),
        };
        Effect::new(move || {
            if control.asked.with(Option::is_none) {
                clear();
                control.guesses.set(Vec::new());
            }
            control.start(false);
        });
        on_cleanup(move || {
            control
                .running
                .try_get_value()
                .flatten()
                .into_iter()
                .for_each(super::leave)
        });
        control
    }

    /// Runs the job however long it may take.
    pub fn run(self) {
        self.start(true);
    }

    pub fn retry(self) {
        self.start(false);
    }

    pub fn cancel(self) {
        if let Some(job) = self.running.write_value().take() {
            super::cancel(job);
            self.status.set(Status::Cancelled);
        }
    }

    fn start(self, has_consent: bool) {
        self.cancel();
        self.notices.set(Vec::new());
        let job = self.asked.with_untracked(|asked| {
            Some(super::submit(
                asked.as_ref()?,
                has_consent,
                Rc::new(move |event| self.hear(event)),
            ))
        });
        self.running.set_value(job);
        self.status
            .set(job.map_or(Status::Current, |_| Status::Working(None)));
    }

    fn hear(self, event: Event) {
        let status = match event {
            Event::Working(fraction) => return self.status.set(Status::Working(Some(fraction))),
            Event::Done(answer) => {
                let (notices, guesses) = self.accept.with_value(|accept| accept(&answer));
                self.notices.set(notices);
                self.guesses.set(guesses);
                Status::Current
            }
            Event::Failed(Error::Long { seconds }) => Status::Waiting(seconds),
            Event::Failed(error) => Status::Failed(error),
        };
        self.running.set_value(None);
        self.status.set(status);
    }
}

type Done<M> = Option<(M, Arc<<M as heatweave_engine::Stage>::Outcome>)>;

/// Runs whatever its closure asks for, again whenever that changes, and keeps the last outcome
/// until the next arrives. Asking for nothing clears it.
pub struct Job<M: Method> {
    pub control: Control,
    done: RwSignal<Done<M>>,
}

impl<M: Method> Clone for Job<M> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<M: Method> Copy for Job<M> {}

impl<M: Method> Job<M> {
    pub fn new(ask: impl Fn() -> Option<M> + Send + Sync + 'static) -> Self {
        let done = RwSignal::new(None);
        // The method behind the bytes that were last asked for, which any answer belongs to.
        let asked = StoredValue::new(None);
        let ask = move || {
            let method = ask();
            let encoded = method.as_ref().map(M::encoded);
            asked.set_value(method);
            encoded
        };
        let accept = move |bytes: &JsValue| {
            let Answer {
                outcome,
                notices,
                guesses,
            } = decode(bytes);
            done.set(asked.get_value().map(|method| (method, outcome)));
            (notices, guesses)
        };
        let clear = move || done.maybe_update(|done| done.take().is_some());
        Self {
            control: Control::new(Box::new(ask), Box::new(accept), Box::new(clear)),
            done,
        }
    }

    /// The last outcome, with the settings that gave it.
    pub fn done(self) -> Done<M> {
        self.done.get()
    }

    pub fn outcome(self) -> Option<Arc<M::Outcome>> {
        self.done
            .with(|done| done.as_ref().map(|(_, outcome)| outcome.clone()))
    }

    /// The settings that gave the last outcome.
    pub fn request(self) -> Option<M> {
        self.done
            .with(|done| done.as_ref().map(|(method, _)| method.clone()))
    }

    pub fn tables(self) -> Vec<Table> {
        self.done()
            .map(|(method, outcome)| method.tables(&outcome))
            .unwrap_or_default()
    }

    pub fn paragraph(self) -> String {
        self.request()
            .map(|method| method.paragraph())
            .unwrap_or_default()
    }
}
