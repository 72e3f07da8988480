//! Where the network and the scores come from.

use heatweave_engine::{
    FileGuess,
    interactome::{Direction, NetworkInput, NetworkSettings},
};
use heatweave_formats::Topic;
use heatweave_science::interactome::Meaning;
use heatweave_settings::Choice;
use heatweave_views::interactome::{Example, NetworkSource, Origin};
use itertools::Itertools;
use leptos::prelude::*;

use super::PageSetting;
use crate::{
    state::{Setting, app, field, files},
    widgets::{Choose, DatasetPanel, Declared, FileSetting, More, Pick, Section, choices, named},
};

/// A track with more groups than this is a list of names or numbers.
const MOST_GROUPS: usize = 12;

/// Whether [`NetworkPanel`] has a control for a guess, and shows its reason there.
pub fn is_in_panel(made: &FileGuess) -> bool {
    matches!(made.guess.topic, Topic::Weights | Topic::Direction)
}

#[component]
pub fn NetworkPanel(page: PageSetting, guesses: Signal<Vec<FileGuess>>) -> impl IntoView {
    let origin = page.map(
        |page| page.network.origin,
        |page, origin| page.open(origin, page.network.file.clone()),
    );
    let file = page.map(
        |page| page.network.file.clone(),
        |page, file| page.open(Origin::File, file),
    );
    let (reading, edges) = (
        field!(page, network.reading),
        field!(page, network.inferred_edges),
    );
    let weights = reading.map(
        |reading| reading.weights.map_or("", Meaning::id).to_owned(),
        |reading, id| reading.weights = Meaning::with_id(&id),
    );
    let meanings = [named(Some("Automatic"), []), choices::<Meaning>()].concat();
    let inferred = move |topic: Topic| {
        let (guesses, network) = (guesses.get(), file.get()?);
        let is_it = |made: &FileGuess| {
            made.guess.topic == topic && made.source == network && made.is_inferred()
        };
        let guess = guesses.into_iter().find(is_it)?.guess;
        Some(format!("{}. {}", guess.chosen()?.label, guess.reason))
    };
    let about_weights = Signal::derive(move || match reading.with(|reading| reading.weights) {
        Some(stated) => stated.about().to_owned(),
        None => {
            inferred(Topic::Weights).unwrap_or("Going by their heading and their range.".to_owned())
        }
    });
    let direction = field!(reading, direction);
    let about_direction = Signal::derive(move || {
        let inferred = inferred(Topic::Direction).filter(|_| direction.get() == Direction::Auto);
        inferred.unwrap_or(direction.get().about().to_owned())
    });
    let about_file = Signal::derive(move || Example::about_network(file.get().as_ref()).to_owned());
    let app = app();
    let example = move |network: heatweave_engine::Source| {
        let name = network.name.clone();
        let is_available = files::is_available(&network);
        let open = move |_| {
            app.open_example(|project| {
                project
                    .interactome
                    .open(Origin::File, Some(network.clone()))
            });
        };
        view! { <button hidden=!is_available on:click=open>{name}</button> }
    };
    let source = move || {
        match origin.get() {
        Origin::File => view! { <FileSetting label="Network" value=file example="TP53  MDM2  0.99\nTP53  ATM   0.92" about=about_file /> }.into_any(),
        _ => edges.control(NetworkSource::INFERRED_EDGES),
    }
    };
    view! {
        <Section title="Network">
            <Choose label="Comes from" value=origin />
            {source}
            <Pick label="Weights are" value=weights options=meanings about=about_weights />
            <Pick label="Direction" value=direction.by_id() options={choices::<Direction>()} about=about_direction />
            <More title="Example networks">{[NetworkInput::human_interactome(), Example::small_network()].map(example)}</More>
            <More title="Filters and format">
                {field!(reading, least_confidence).control(NetworkSettings::MINIMUM_CONFIDENCE)}
                {field!(reading, hub_limit).control(NetworkSettings::HUB_LIMIT)}
                <Choose label="Format" value=field!(reading, read.format) />
                <Choose label="Decimal mark" value=field!(reading, read.decimal) />
            </More>
        </Section>
        <Show when=move || origin.get() != Origin::File>
            <DatasetPanel />
        </Show>
    }
}

/// Picks a group of the open dataset's samples, whose markers become scores or hits.
#[component]
pub fn MarkerPicker(page: PageSetting, about: &'static str) -> impl IntoView {
    let app = app();
    let groups = Memo::new(move |_| {
        let table = app.table();
        let tracks = table.iter().flat_map(|table| &table.dataset.samples.tracks);
        let groups = tracks.flat_map(|track| {
            let values = track
                .values
                .iter()
                .filter(|value| !value.is_empty())
                .unique()
                .sorted()
                .collect_vec();
            let is_grouping = (2..=MOST_GROUPS).contains(&values.len());
            values
                .into_iter()
                .filter(move |_| is_grouping)
                .map(|value| (track.name.clone(), value.clone()))
        });
        groups.collect_vec()
    });
    let text = |(track, group): &(String, String)| format!("{track}: {group}");
    let markers = field!(page, markers);
    let value = Setting::new(
        move || markers.get().as_ref().map(text).unwrap_or_default(),
        move |chosen| {
            markers.set(
                groups
                    .get_untracked()
                    .into_iter()
                    .find(|group| text(group) == chosen),
            )
        },
    );
    let options = Signal::derive(move || {
        let known = groups.get().into_iter().chain(markers.get()).unique();
        named(Some("None"), known.map(|group| text(&group)))
    });
    view! { <Pick label="Marker genes of" value options about /> }
}
