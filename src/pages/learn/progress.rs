//! What a student has done in a lesson: their answers for good, and their place for as long as the tab lasts.

use std::time::Duration;

use leptos::{ev, prelude::*};
use wasm_bindgen_futures::spawn_local;

use crate::browser::{self, element, elements};

const ANSWERS: &str = ".question details";
/// Figures arrive after the text, and move it.
const SETTLING_TURNS: usize = 12;

fn key(what: &str, lesson: &str) -> String {
    format!("heatweave-{what}-{lesson}")
}

/// Whether every question's right answer has been found.
pub fn is_done(lesson: &str) -> bool {
    browser::stored(&key("answers", lesson)).is_some_and(|answers| answers.ends_with('!'))
}

/// The text scrolls by itself on a wide screen, and with the window on a narrow one.
fn scrollers() -> impl Iterator<Item = web_sys::HtmlElement> {
    [".learn > .text", "html"].into_iter().filter_map(element)
}

/// Call it once the text is on the page. With `goes_back`, it scrolls to where the student was.
pub fn keep(lesson: &'static str, goes_back: bool) {
    let answers = browser::stored(&key("answers", lesson)).unwrap_or_default();
    for (answer, _) in elements(ANSWERS)
        .iter()
        .zip(answers.chars())
        .filter(|(_, mark)| *mark == '1')
    {
        let _ = answer.set_attribute("open", "");
    }
    let note_answers = move || {
        let marks = elements(ANSWERS).into_iter().map(|answer| {
            if answer.has_attribute("open") {
                '1'
            } else {
                '0'
            }
        });
        let is_done = element(".question .right:not([open])").is_none();
        browser::store(
            &key("answers", lesson),
            &String::from_iter(marks.chain(is_done.then_some('!'))),
        );
    };
    let clicks = window_event_listener(ev::click, move |event| {
        if event_target::<web_sys::Element>(&event)
            .matches(".question summary, .question summary *")
            == Ok(true)
        {
            set_timeout(note_answers, Duration::ZERO);
        }
    });
    on_cleanup(move || clicks.remove());

    let place = browser::remembered(&key("place", lesson))
        .and_then(|place| place.parse::<i32>().ok())
        .filter(|_| goes_back);
    let is_open = StoredValue::new(());
    spawn_local(async move {
        let mut settling = place.map(|place| (place, SETTLING_TURNS));
        while !is_open.is_disposed() {
            let now: i32 = scrollers().map(|scroller| scroller.scroll_top()).sum();
            match settling
                .take()
                .filter(|&(place, turns)| turns > 0 && now != place)
            {
                Some((place, turns)) => {
                    scrollers().for_each(|scroller| scroller.set_scroll_top(place));
                    settling = Some((place, turns - 1));
                }
                None if element(".presenting").is_none() => {
                    browser::remember(&key("place", lesson), &now.to_string())
                }
                None => {}
            }
            browser::pause(Duration::from_millis(100)).await;
        }
    });
}
