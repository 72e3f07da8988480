//! One pass through a view's `compute`, which never waits: it starts what is missing and halts.

use std::{any::TypeId, cell::RefCell, sync::Arc};

use heatweave_engine::Method;
use heatweave_views::{Computing, Done, Halt, Runner};
use leptos::prelude::*;
use serde::Serialize;

use super::request::{Anything, Reply, Request};

/// What a pass asked for and made.
#[derive(Default)]
pub struct Used {
    pub requests: Vec<Arc<Request>>,
    pub methods: Vec<String>,
    memos: Vec<((TypeId, Vec<u8>), Anything)>,
}

pub struct Round<'a> {
    /// The last pass, and the last that gave results.
    pub earlier: [&'a Used; 2],
    pub used: RefCell<Used>,
}

impl Round<'_> {
    fn outcome(&self, request: Arc<Request>) -> Computing<Anything> {
        // A preview asks again for what `compute` asked for.
        let is_same = |other: &Arc<Request>| Arc::ptr_eq(other, &request);
        if !self.used.borrow().requests.iter().any(is_same) {
            self.used.borrow_mut().requests.push(request.clone());
        }
        let reply = request.reply.read();
        let reply = reply
            .as_ref()
            .ok_or(Halt::Pending)?
            .as_ref()
            .map_err(Clone::clone)?;
        reply
            .methods
            .iter()
            .for_each(|sentence| self.describe(sentence.clone()));
        Ok(reply.outcome.clone())
    }

    fn remembered(&self, key: (TypeId, Vec<u8>), make: &mut dyn FnMut() -> Anything) -> Anything {
        let mut memos = self.earlier.iter().flat_map(|used| &used.memos);
        let value = memos
            .find(|(other, _)| *other == key)
            .map_or_else(make, |(_, value)| value.clone());
        self.used.borrow_mut().memos.push((key, value.clone()));
        value
    }
}

impl Runner for Round<'_> {
    fn run<M: Method>(&self, method: M) -> Computing<Done<M>> {
        let outcome = self.outcome(Request::of(method.encoded(), Reply::decode::<M::Outcome>))?;
        let outcome = outcome
            .downcast()
            .expect("a method has one type of outcome");
        Ok(Done { method, outcome })
    }

    fn peek<M: Method>(&self, method: M) -> Computing<Done<M>> {
        let told = self.used.borrow().methods.len();
        let done = self.run(method);
        self.used.borrow_mut().methods.truncate(told);
        done
    }

    fn describe(&self, sentence: String) {
        let methods = &mut self.used.borrow_mut().methods;
        if !sentence.is_empty() && !methods.contains(&sentence) {
            methods.push(sentence);
        }
    }

    fn replace_methods(&self, sentences: Vec<String>) -> Vec<String> {
        std::mem::replace(&mut self.used.borrow_mut().methods, sentences)
    }

    fn memo<T: Send + Sync + 'static>(
        &self,
        key: impl Serialize,
        make: impl FnOnce() -> T,
    ) -> Arc<T> {
        let key = (
            TypeId::of::<T>(),
            postcard::to_stdvec(&key).expect("keys are plain data"),
        );
        let mut make = Some(make);
        let value = self.remembered(key, &mut || Arc::new(make.take().expect("called once")()));
        value.downcast().expect("the type is in the key")
    }
}
