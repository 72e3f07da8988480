//! Selecting a cluster by its number, and what becomes of selected samples.

use std::collections::HashSet;

use heatweave_engine::{Table, data::Side, row};
use heatweave_science::text::counted;
use heatweave_views::cluster::cluster_title;
use itertools::Itertools;
use leptos::prelude::*;

use super::state::State;
use crate::{
    state::Setting,
    widgets::{Names, Pick, Section, Text, once},
};

/// For fingers and keyboards, to which a cluster's band is a small target.
pub fn cluster_picker(state: State) -> AnyView {
    let clusters = Memo::new(move |_| {
        let is_open = |table| {
            state
                .app
                .table()
                .is_some_and(|open| std::sync::Arc::ptr_eq(&open, table))
        };
        let results = state.map.results();
        let Some(shown) = results.as_ref().filter(|shown| is_open(&shown.map.table)) else {
            return Vec::new();
        };
        let genes = &shown.map.genes.arrangement;
        let groups = genes.groups(shown.map.genes.clusters).into_iter();
        groups
            .map(|positions| genes.items(positions).to_vec())
            .collect()
    });
    let value = Setting::new(
        move || {
            let selected: HashSet<u32> = state.selected_rows.get().into_iter().collect();
            let at = clusters.read().iter().position(|rows| {
                !rows.is_empty()
                    && rows.len() == selected.len()
                    && rows.iter().all(|row| selected.contains(row))
            });
            at.map(|at| at.to_string()).unwrap_or_default()
        },
        move |at: String| {
            let cluster = at.parse::<usize>().ok();
            let rows = cluster.and_then(|at| clusters.read_untracked().get(at).cloned());
            state.select(
                Side::Genes,
                &cluster.map(cluster_title).unwrap_or_default(),
                &rows.unwrap_or_default(),
            );
        },
    );
    let options = Signal::derive(move || {
        let option = |(at, rows): (usize, &Vec<u32>)| {
            (
                at.to_string(),
                format!("Cluster {} ({})", at + 1, counted(rows.len(), "gene")),
            )
        };
        let none = (String::new(), "Choose…".to_owned());
        [none]
            .into_iter()
            .chain(clusters.read().iter().enumerate().map(option))
            .collect_vec()
    });
    view! { <Show when=move || !clusters.read().is_empty()><Pick label="Select a cluster" value options /></Show> }.into_any()
}

/// The selected samples, which can become a track for markers, survival and colours.
pub fn samples(state: State) -> impl IntoView {
    let State {
        app,
        selected_samples,
        ..
    } = state;
    let selected = Memo::new(move |_| state.selected(Side::Samples));
    let clear = move || selected_samples.set(Default::default());
    let name = Setting::local("group".to_owned());
    let keep = move || {
        let chosen: HashSet<_> = selected.get().into_iter().collect();
        let answer = |(sample, at): (&String, u32)| {
            row![sample, if chosen.contains(&at) { "yes" } else { "no" }]
        };
        let usual = Some(name.get())
            .filter(|name| !name.trim().is_empty())
            .unwrap_or("group".to_owned());
        state.keep_track(&usual, |track, samples| {
            Table::of_rows(
                "track",
                ["sample", track],
                samples.iter().zip(0..).map(answer),
            )
        })?;
        clear();
        Some(())
    };
    move || {
        let (table, items) = (
            app.table()?,
            Some(selected.get()).filter(|items| !items.is_empty())?,
        );
        let names = items
            .iter()
            .map(|&at| table.label(Side::Samples, at as usize).to_owned())
            .collect();
        Some(view! {
            <Section title="Samples">
                <Names noun="sample" items=items.len() title=selected_samples.read().name.clone() names on_clear=clear />
                <div class="pair" on:keydown=move |event| if event.key() == "Enter" { event.prevent_default(); untrack(keep); }>
                    <Text label="Keep as a track named" value=name />
                    <button aria-label="Keep the track" on:click=once(move || _ = untrack(keep))>"Keep"</button>
                </div>
                <p class="about">"A track can then be the groups of Differential or of Survival."</p>
            </Section>
        })
    }
}
