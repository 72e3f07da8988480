//! The page. It holds settings and draws outcomes; the workers do the calculating.

mod browser;
mod canvas;
mod examples;
mod executor;
mod loading;
mod messages;
mod pages;
mod pool;
mod rest;
mod scripting;
mod shell;
mod state;
mod storage;
mod widgets;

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
    pool::warm_up();
    loading::finish_in_background();
    scripting::expose();
    document()
        .get_element_by_id("loading")
        .inspect(|message| message.remove());
    mount_to_body(shell::Shell);
}
