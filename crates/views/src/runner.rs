//! How a view asks for analyses, whoever runs them.

use std::{ops::Deref, sync::Arc};

use heatweave_engine::{Context, Error, Method, Table};
use heatweave_figures::network::{Network, NetworkMap};
use serde::Serialize;

pub type Computing<T> = Result<T, Halt>;

/// Why a view has no results.
#[derive(Clone, Debug, PartialEq)]
pub enum Halt {
    /// An input has not been given.
    Lacking,
    /// A job is running, or waits for the user.
    Pending,
    Failed(Error),
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

/// An outcome, with the settings that gave it.
pub struct Done<M: Method> {
    pub method: M,
    pub outcome: Arc<M::Outcome>,
}

impl<M: Method> Done<M> {
    pub fn tables(&self) -> Vec<Table> {
        self.method.tables(&self.outcome)
    }
}

impl<M: Method> Deref for Done<M> {
    type Target = M::Outcome;

    fn deref(&self) -> &M::Outcome {
        &self.outcome
    }
}

pub trait Runner {
    /// The method's notices, guesses and methods sentences become the view's. Jobs run side by
    /// side if all are asked for before the first `?`.
    fn run<M: Method>(&self, method: M) -> Computing<Done<M>>;

    /// The same for a method that the view only looks at, and whose sentences are no part of its methods.
    fn peek<M: Method>(&self, method: M) -> Computing<Done<M>> {
        self.run(method)
    }

    /// Adds a methods sentence, for what the view itself does to an outcome.
    fn describe(&self, sentence: String);

    /// What `run` gives, with the sentences of just its methods, which become no part of the view's.
    fn apart<T>(&self, run: impl FnOnce() -> T) -> (T, Vec<String>) {
        let before = self.replace_methods(Vec::new());
        (run(), self.replace_methods(before))
    }

    /// Gives the sentences so far.
    fn replace_methods(&self, sentences: Vec<String>) -> Vec<String>;

    /// What `make` gives. The page keeps it for as long as `key`, which must determine it, stays.
    fn memo<T: Send + Sync + 'static>(
        &self,
        key: impl Serialize,
        make: impl FnOnce() -> T,
    ) -> Arc<T>;

    fn lay_out(&self, network: Arc<Network>) -> Computing<NetworkMap> {
        let positions = self.run(network.layout())?.outcome;
        Ok(NetworkMap::new(network, positions))
    }
}

/// Waits for each job, and leaves the notices and the methods in its context.
pub struct Blocking<'a>(pub Context<'a>);

impl Runner for Blocking<'_> {
    fn run<M: Method>(&self, method: M) -> Computing<Done<M>> {
        let outcome = pollster::block_on(self.0.get(&method))?;
        Ok(Done { method, outcome })
    }

    fn peek<M: Method>(&self, method: M) -> Computing<Done<M>> {
        let outcome = pollster::block_on(self.0.answer(&method))?.outcome;
        Ok(Done { method, outcome })
    }

    fn describe(&self, sentence: String) {
        self.0.describe(sentence);
    }

    fn replace_methods(&self, sentences: Vec<String>) -> Vec<String> {
        self.0.replace_methods(sentences)
    }

    fn memo<T>(&self, _: impl Serialize, make: impl FnOnce() -> T) -> Arc<T> {
        Arc::new(make())
    }
}
