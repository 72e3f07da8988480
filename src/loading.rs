//! Fetching the page's and the workers' [`rest`](crate::rest), and waiting for it.

use std::{cell::RefCell, time::Duration};

use futures::{
    FutureExt,
    future::{LocalBoxFuture, Shared},
};
use heatweave_engine::{Error, Result};
use js_sys::WebAssembly;
use leptos::prelude::*;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::{JsFuture, spawn_local};

use crate::{
    browser::{self, compiled, reason},
    pool,
    rest::{self, Linked},
};

type Attempt = Shared<LocalBoxFuture<'static, Result<Linked>>>;

thread_local! {
    /// The attempt under way, which all callers share.
    static ATTEMPT: RefCell<Option<Attempt>> = RefCell::default();
}

pub fn not_loaded(thrown: &JsValue) -> Error {
    Error::invalid(format!(
        "A part of Heatweave could not be loaded ({}). Check the network and try again, or reload the page.",
        reason(thrown)
    ))
}

/// Loads the rest of the page, unless it is there already.
pub async fn linked() -> Result<Linked> {
    if let Some(linked) = Linked::now() {
        return Ok(linked);
    }
    let link = async {
        let module = compiled("page-rest.wasm").await?;
        JsFuture::from(WebAssembly::instantiate_module(
            module.unchecked_ref(),
            &rest::imports(),
        ))
        .await
    };
    let attempt = link.map(|instance| {
        ATTEMPT.take();
        instance
            .map(|_| Linked::declare())
            .map_err(|thrown| not_loaded(&thrown))
    });
    ATTEMPT
        .with_borrow_mut(|shared| {
            shared
                .get_or_insert_with(|| attempt.boxed_local().shared())
                .clone()
        })
        .await
}

/// Fetches all that is left, and then the offline copy, once they cannot delay the first result.
pub fn finish_in_background() {
    spawn_local(async {
        // Twice in a row, because one job's answer starts the next.
        let mut rests = 0;
        while rests < 2 {
            browser::pause(Duration::from_millis(100)).await;
            rests = if pool::is_resting() { rests + 1 } else { 0 };
        }
        // Whatever needs a part that failed tries again, and reports it.
        let _ = futures::join!(linked(), pool::send_rest());
        browser::install_offline_copy();
    });
}

/// The view that `make` gives, as soon as the rest of the page is there.
pub fn once_linked(make: Box<dyn Fn(Linked) -> AnyView + Send>) -> AnyView {
    let state = RwSignal::new(Linked::now().map(Ok));
    let load = move || {
        spawn_local(async move {
            state.try_set(Some(linked().await));
        });
    };
    if Linked::now().is_none() {
        load();
    }
    let shown = move || match state.get() {
        Some(Ok(linked)) => untrack(|| make(linked)),
        None => view! { <p class="about bar" aria-busy="true">"Loading…"</p> }.into_any(),
        Some(Err(error)) => view! {
            <div class="banner error">
                <p role="alert">{error.to_string()}</p>
                <button on:click=move |_| { state.set(None); load() }>"Try again"</button>
            </div>
        }
        .into_any(),
    };
    shown.into_any()
}

/// `later!(|state: State| view)` is that view, with its code left out of the first download. The
/// view can use only the variables that are listed, which must be `Copy`.
macro_rules! later {
    (|| $view:expr) => {
        $crate::loading::later!(| | $view)
    };
    (|$($name:ident: $kind:ty),*| $view:expr) => {
        $crate::loading::once_linked(Box::new(move |linked| {
            let make = $crate::rest::deferred!(
                linked,
                fn($($kind),*) -> AnyView = |$($name),*| $view.into_any()
            );
            make($($name),*)
        }))
    };
}
pub(crate) use later;

/// `later_call!(|app: App| -> Output { … })` is the same for an asynchronous block: a future of its
/// output, which fails if its code cannot be loaded.
macro_rules! later_call {
    (|$($name:ident: $kind:ty),*| -> $output:ty $block:block) => {
        async move {
            let call = $crate::rest::deferred!(
                $crate::loading::linked().await?,
                fn($($kind),*) -> futures::future::LocalBoxFuture<'static, $output> =
                    |$($name),*| Box::pin(async move $block)
            );
            Ok::<_, heatweave_engine::Error>(call($($name),*).await)
        }
    };
}
pub(crate) use later_call;
