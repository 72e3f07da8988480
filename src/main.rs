//! The page. It holds settings and draws outcomes; the workers do the calculating.

mod browser;
mod canvas;
mod executor;
mod finder;
mod loading;
mod messages;
mod offline;
mod pages;
mod pool;
mod scripting;
mod shell;
mod state;
mod storage;
mod welcome;
mod widgets;

use heatweave_views::examples;
use leptos::prelude::*;

fn main() {
    std::panic::set_hook(Box::new(|panic| {
        web_sys::console::error_1(&panic.to_string().into());
        // The app can no longer draw, so the message is one that the document already holds.
        let _ = document()
            .get_element_by_id("crashed")
            .map(|message| message.remove_attribute("hidden"));
    }));
    executor::install();
    loading::finish_in_background();
    scripting::expose();
    wasm_bindgen_futures::spawn_local(async {
        pool::precomputed::load().await;
        document()
            .get_element_by_id("loading")
            .inspect(|message| message.remove());
        mount_to_body(shell::Shell);
    });
}
