//! Technical terms, whose meanings show on a hover or a tap.

use heatweave_settings::glossary;
use leptos::{ev, prelude::*};
use web_sys::{Element, Event};

const WIDTH: f64 = 300.0;

pub fn glossed(text: &str) -> AnyView {
    let piece = |(text, meaning): (&str, Option<&'static str>)| match meaning {
        Some(meaning) => {
            view! { <span class="term" data-meaning=meaning>{text.to_owned()}</span> }.into_any()
        }
        None => text.to_owned().into_any(),
    };
    glossary::glossed(text, &mut Vec::new())
        .into_iter()
        .map(piece)
        .collect_view()
        .into_any()
}

/// The one bubble that all terms share. It is a popover, so that no panel or dialog cuts it off.
#[component]
pub fn Meaning() -> impl IntoView {
    let (shown, bubble) = (
        RwSignal::new(None::<(String, String)>),
        NodeRef::<leptos::html::P>::new(),
    );
    let follow = move |event: &Event| {
        let term = event
            .target()
            .and_then(|target| wasm_bindgen::JsCast::dyn_into::<Element>(target).ok());
        let meaning = term
            .and_then(|term| term.get_attribute("data-meaning").zip(Some(term)))
            .map(|(meaning, term)| {
                let (place, [width, height]) = (
                    term.get_bounding_client_rect(),
                    [window().inner_width(), window().inner_height()]
                        .map(|side| side.ok().and_then(|side| side.as_f64()).unwrap_or(0.0)),
                );
                let side = if place.bottom() + 130.0 < height {
                    format!("top:{}px", place.bottom() + 6.0)
                } else {
                    format!("bottom:{}px", height - place.top() + 6.0)
                };
                (
                    meaning,
                    format!(
                        "left:{}px;{side}",
                        place.left().min(width - WIDTH - 8.0).max(8.0)
                    ),
                )
            });
        if shown.get_untracked() != meaning {
            let _ = bubble
                .get_untracked()
                .map(|bubble| bubble.toggle_popover_with_force(meaning.is_some()));
            shown.set(meaning);
        }
    };
    window_event_listener(ev::pointerover, move |event| follow(&event));
    window_event_listener(ev::keydown, move |event| follow(&event));
    view! { <p class="meaning" popover="manual" role="tooltip" node_ref=bubble style=move || shown.get().map(|(_, place)| place)>{move || shown.get().map(|(meaning, _)| meaning)}</p> }
}
