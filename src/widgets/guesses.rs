//! What a result takes its files to mean, and the questions that only the user can answer.

use heatweave_engine::FileGuess;
use heatweave_formats::Candidate;
use heatweave_settings::Choice;
use leptos::prelude::*;

use crate::state::app;

/// Past this many answers, a list takes the place of buttons.
const MOST_BUTTONS: usize = 6;

pub fn question(asked: FileGuess) -> AnyView {
    let app = app();
    let text = format!("{}: {}", asked.source.name, asked.guess.reason);
    let button = |Candidate { value, label }: Candidate| {
        let asked = asked.clone();
        view! { <button class="primary" on:click=move |_| app.answer(&asked, &value)>{label}</button> }
    };
    let answers = match asked.guess.candidates.clone() {
        few if few.len() <= MOST_BUTTONS => few.into_iter().map(button).collect_view().into_any(),
        _ => candidates(asked),
    };
    // It may follow from a choice that was made far below.
    let banner = NodeRef::<leptos::html::Div>::new();
    banner.on_load(|banner| {
        if banner.get_bounding_client_rect().top() < 0.0 {
            banner.scroll_into_view_with_bool(false);
        }
    });
    view! {
        <div node_ref=banner class="banner question" role="group" aria-label="Question">
            <p role="alert">{text}</p>
            <div class="buttons">{answers}</div>
        </div>
    }
    .into_any()
}

fn candidates(made: FileGuess) -> AnyView {
    let (app, topic, chosen) = (app(), made.guess.topic, made.guess.chosen().cloned());
    let option = |candidate: Candidate| {
        let is_chosen = Some(&candidate) == chosen.as_ref();
        view! { <option value=candidate.value selected=is_chosen>{candidate.label}</option> }
    };
    let options = made
        .guess
        .candidates
        .clone()
        .into_iter()
        .map(option)
        .collect_view();
    view! {
        <select
            aria-label=format!("{} in {}", topic.label(), made.source.name)
            title=topic.about()
            on:change:target=move |event| app.answer(&made, &event.target().value())
        >
            {chosen.is_none().then(|| view! { <option selected disabled>"Choose…"</option> })}
            {options}
        </select>
    }
    .into_any()
}

#[component]
pub fn Guesses(guesses: Memo<Vec<FileGuess>>) -> impl IntoView {
    let line = move |made: FileGuess| {
        let is_alike = |other: &&FileGuess| other.guess.topic == made.guess.topic;
        let has_twin = guesses.read_untracked().iter().filter(is_alike).count() > 1;
        let file = has_twin.then(|| format!(" ({})", made.source.name));
        let reason = match made.is_inferred() {
            true => made.guess.reason.clone(),
            false => "Your choice.".to_owned(),
        };
        view! {
            <li title=made.source.name.clone()>
                <span>{made.guess.topic.label()}{file}</span>
                {candidates(made.clone())}
                <span class="muted">{reason}</span>
            </li>
        }
    };
    view! {
        <ul class="guesses" aria-label="How the data is understood" hidden=move || guesses.read().is_empty()>
            {move || guesses.get().into_iter().map(line).collect_view()}
        </ul>
    }
}
