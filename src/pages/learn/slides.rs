//! A lesson presented one section at a time.

use std::time::Duration;

use leptos::{ev, prelude::*};

use super::address::Address;
use crate::browser::{self, element};

/// A slide shrinks by such steps until it fits, though not to less than the least.
const FITS: [f32; 9] = [1.0, 0.94, 0.88, 0.82, 0.76, 0.7, 0.65, 0.6, 0.55];

#[derive(Clone, Copy)]
pub struct Slides {
    pub is_presenting: RwSignal<bool>,
    pub slide: RwSignal<usize>,
    count: Signal<usize>,
}

/// Presses a stepping button of the slide's figure. False if it has no further to go.
fn press(button: &str) -> bool {
    element(&format!(".slide.current .{button}:enabled"))
        .map(|button| button.click())
        .is_some()
}

/// From the step `from` on. Gives the step that it has reached.
fn shrink_to_fit(from: usize) -> Option<usize> {
    let article = element(".presenting")?;
    let fits = |&step: &usize| {
        let _ = article.set_attribute("style", &format!("--fit:{}", FITS[step]));
        article.scroll_height() <= article.client_height() + 1 || article.client_width() < 1000
    };
    (from..FITS.len()).find(fits).or(Some(FITS.len() - 1))
}

impl Slides {
    /// `count` is 0 until the lesson has been read.
    pub fn new(address: &Address, count: Signal<usize>) -> Self {
        let (is_presenting, slide) = (
            RwSignal::new(address.parameter("present").is_some()),
            RwSignal::new(address.slide().unwrap_or(0)),
        );
        let (slides, opened_at) = (
            Self {
                is_presenting,
                slide,
                count,
            },
            address.clone(),
        );
        let on_show = Memo::new(move |_| is_presenting.get().then(|| slide.get()));
        Effect::watch(
            move || on_show.get(),
            move |&slide, _, _| opened_at.remember_slide(slide),
            false,
        );
        // An address may name a slide that the lesson does not have.
        Effect::new(move |_| (count.get() > 0).then(|| slides.turn(0)));
        Effect::new(move |earlier: Option<Option<usize>>| {
            match (on_show.get(), earlier.flatten()) {
                (Some(_), earlier) => slides.show(earlier.is_none()),
                (None, Some(_)) => request_animation_frame(|| {
                    element(".learn > .text").iter().for_each(browser::focus);
                    element(".slide.current")
                        .iter()
                        .for_each(|slide| slide.scroll_into_view());
                }),
                _ => {}
            }
            on_show.get()
        });
        let keys = window_event_listener(ev::keydown, move |event| slides.follow(&event));
        on_cleanup(move || keys.remove());
        slides
    }

    /// Keeps the slide on show fitted, as its figure arrives and its answers unfold.
    fn show(self, is_first: bool) {
        let step = StoredValue::new(0);
        let fit = move || step.try_update_value(|step| *step = shrink_to_fit(*step).unwrap_or(0));
        request_animation_frame(move || {
            fit();
            element(".presenting")
                .iter()
                .for_each(|article| article.set_scroll_top(0));
            // Otherwise Space would press Present again.
            element(".presenting")
                .iter()
                .filter(|_| is_first && element(".embedded").is_none())
                .for_each(browser::focus);
        });
        let timer = set_interval_with_handle(move || _ = fit(), Duration::from_millis(150)).ok();
        on_cleanup(move || timer.into_iter().for_each(|timer| timer.clear()));
    }

    fn turn(self, by: isize) {
        let last = self.count.get_untracked().saturating_sub(1);
        self.slide.set(
            self.slide
                .get_untracked()
                .saturating_add_signed(by)
                .min(last),
        );
    }

    fn follow(self, event: &web_sys::KeyboardEvent) {
        let is_in =
            |selector| event_target::<web_sys::Element>(event).matches(selector) == Ok(true);
        let key = event.key();
        // A clicker sends Page Down, whatever was touched last.
        let is_controls_own = key.starts_with("Arrow") && is_in("input, select, textarea")
            || key == " " && is_in("input, select, textarea, button, summary");
        if !self.is_presenting.get_untracked()
            || event.alt_key()
            || event.meta_key()
            || is_controls_own
            || element("dialog[open]").is_some()
        {
            return;
        }
        match &*key {
            "ArrowRight" | "PageDown" | " " if press("forward") => {}
            "ArrowLeft" | "PageUp" if press("back") => {}
            "ArrowRight" | "PageDown" | " " | "ArrowDown" => self.turn(1),
            "ArrowLeft" | "PageUp" | "ArrowUp" => self.turn(-1),
            "Escape" => return self.is_presenting.set(false),
            _ => return,
        }
        event.prevent_default();
    }

    pub fn heading(self, text: String) -> AnyView {
        let Self {
            is_presenting,
            slide,
            count,
        } = self;
        view! {
            <div class="heading">
                <p class="axes">{text}</p>
                <div class="turner">
                    <button class="quiet" aria-label="Previous slide" on:click=move |_| self.turn(-1)>"↑"</button>
                    {move || format!("{} of {}", slide.get() + 1, count.get().max(1))}
                    <button class="quiet" aria-label="Next slide" on:click=move |_| self.turn(1)>"↓"</button>
                    <span class="muted">"← → step, ↑ ↓ skip"</span>
                </div>
                <button on:click=move |_| is_presenting.set(!is_presenting.get())>
                    {move || if is_presenting.get() { "Stop presenting" } else { "Present" }}
                </button>
            </div>
        }
        .into_any()
    }
}
