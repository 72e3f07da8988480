//! What a page's jobs are doing: progress, Run and Cancel, errors and notices.

use heatweave_engine::Error;
use heatweave_science::text::counted;
use itertools::Itertools;
use leptos::prelude::*;

use super::guesses::{Guesses, question};
use crate::{
    pool::{Control, Status},
    state::app,
};

/// Holds the figures of some jobs, and fades them while they do not match the settings.
#[component]
pub fn Results(
    #[prop(into)] jobs: Vec<Control>,
    /// Leaves out the notices and the guesses, where the page's main results have them already.
    #[prop(optional)]
    is_quiet: bool,
    /// Notices that the page shows in a way of its own.
    #[prop(optional, into)]
    shown_elsewhere: Signal<Vec<String>>,
    children: Children,
) -> impl IntoView {
    let jobs = StoredValue::new(jobs);
    let statuses =
        move || jobs.with_value(|jobs| jobs.iter().flat_map(|job| job.statuses()).collect_vec());
    let each = move |act: fn(Control)| jobs.get_value().into_iter().for_each(act);
    let is_working = Memo::new(move |_| {
        statuses()
            .iter()
            .any(|status| matches!(status, Status::Working(_)))
    });
    let is_stale = Memo::new(move |_| statuses().iter().any(|status| *status != Status::Current));
    let fraction = move || {
        let known = statuses().into_iter().filter_map(|status| {
            if let Status::Working(fraction) = status {
                fraction
            } else {
                None
            }
        });
        known.reduce(f64::min)
    };
    let missing = app().missing;
    let errors = Memo::new(move |_| {
        let failed = statuses().into_iter().filter_map(|status| {
            if let Status::Failed(error) = status {
                Some(error)
            } else {
                None
            }
        });
        // A missing file is asked for above the page.
        let is_asked_for = |error: &Error| matches!(error, Error::Unavailable { file, .. } if missing.read().iter().any(|source| source.name == *file));
        failed
            .filter(|error| !is_asked_for(error))
            .unique_by(Error::to_string)
            .collect_vec()
    });
    let offer = Memo::new(move |_| {
        let statuses = statuses();
        let waits = statuses.iter().filter_map(|status| {
            if let Status::Waiting(seconds) = status {
                Some(*seconds)
            } else {
                None
            }
        });
        let estimate = waits
            .reduce(|a, b| a + b)
            .map(|seconds| format!("This will take about {}.", duration(seconds)));
        estimate.or_else(|| {
            statuses
                .contains(&Status::Cancelled)
                .then(|| "Cancelled.".to_owned())
        })
    });
    let notices = Memo::new(move |_| {
        jobs.with_value(|jobs| {
            jobs.iter()
                .flat_map(|job| job.notices())
                .filter(|notice| !is_quiet && !shown_elsewhere.read().contains(notice))
                .unique()
                .collect_vec()
        })
    });

    let guesses = Memo::new(move |_| {
        let all = jobs
            .get_value()
            .into_iter()
            .filter(|_| !is_quiet)
            .flat_map(|job| job.guesses.get());
        all.unique_by(|made| (made.source.clone(), made.guess.topic))
            .collect_vec()
    });

    let read = app().read_notices;
    let are_read = Memo::new(move |_| {
        notices
            .read()
            .iter()
            .all(|notice| read.read().contains(notice))
    });
    let fold = move |_| {
        let (were_read, notices) = (are_read.get(), notices.get());
        read.update(|read| {
            read.retain(|notice| !notices.contains(notice));
            read.extend(notices.into_iter().filter(|_| !were_read));
        });
    };

    let error = move |error: Error| {
        if let Error::Question(asked) = error {
            return question(*asked);
        }
        view! {
            <div class="banner error">
                <p role="alert">{error.to_string()}</p>
                <button on:click=move |_| each(Control::retry)>"Try again"</button>
            </div>
        }
        .into_any()
    };
    view! {
        <div class="results" class:stale=is_stale aria-busy=move || is_working.get().to_string()>
            {move || errors.get().into_iter().map(error).collect_view()}
            {move || offer.get().map(|text| view! {
                <div class="banner">
                    <p role="status">{text}</p>
                    <button class="primary" on:click=move |_| each(Control::run)>"Run"</button>
                </div>
            })}
            <Show when=move || is_working.get()>
                // The style sheet holds this back for a moment, so that quick jobs never show it.
                <div class="progress">
                    <progress aria-label="Progress" value=fraction></progress>
                    {move || fraction().map(|fraction| format!("{:.0}%", 100.0 * fraction))}
                    <button on:click=move |_| each(Control::cancel)>"Cancel"</button>
                </div>
            </Show>
            {children()}
            <Guesses guesses />
            <Show when=move || !notices.read().is_empty()>
                <div class="notices">
                    <ul aria-label="Notices" tabindex="0" hidden=are_read>
                        {move || notices.get().into_iter().map(|notice| view! { <li>{super::glossed(&notice)}</li> }).collect_view()}
                    </ul>
                    <button class="link" on:click=fold>
                        {move || if are_read.get() { format!("Show {}", counted(notices.read().len(), "notice")) } else { "Hide".to_owned() }}
                    </button>
                </div>
            </Show>
        </div>
    }
}

fn duration(seconds: f64) -> String {
    match seconds {
        ..20.0 => format!("{seconds:.0} seconds"),
        ..100.0 => format!("{:.0} seconds", (seconds / 10.0).round() * 10.0),
        ..6000.0 => format!("{:.0} minutes", seconds / 60.0),
        ..200_000.0 => format!("{:.0} hours", seconds / 3600.0),
        _ => format!("{:.0} days", seconds / 86_400.0),
    }
}
