//! The UMAP tab: the map with its lasso, the dot plot under it, and their settings.

use heatweave_engine::data::Side;
use heatweave_figures::{Frame, Point};
use heatweave_views::cluster::{MapGroups, MapMarkers, UmapPlot};
use itertools::Itertools;
use leptos::prelude::*;

use super::{settings::leiden, state::State};
use crate::{
    canvas::Gesture,
    pool::Computed,
    state::{Setting, field},
    widgets::{FigureView, More, Pick, Results, Section, Text, control, named, once},
};

pub fn settings(state: State) -> AnyView {
    let page = state.page;
    view! {
        <Section title="Clusters and map">
            {leiden(state)}
            <More title="The map's look">
                {control!(page, umap.layout.min_distance)}
                {control!(page, umap.layout.seed)}
            </More>
        </Section>
    }
    .into_any()
}

fn pickers(state: State) -> impl IntoView {
    let (app, settings) = (state.app, field!(state.page, umap));
    let groups = settings.map(
        |settings| match &settings.groups {
            MapGroups::Leiden => "leiden".to_owned(),
            MapGroups::Clusters => "clusters".to_owned(),
            MapGroups::Track(name) => format!("by {name}"),
        },
        |settings, id: String| {
            settings.gene.clear();
            settings.groups = match id.strip_prefix("by ") {
                Some(name) => MapGroups::Track(name.to_owned()),
                None if id == "leiden" => MapGroups::Leiden,
                None => MapGroups::Clusters,
            }
        },
    );
    let tracks = Memo::new(move |_| {
        let table = app.table();
        let samples = table.iter().map(|table| &table.dataset.samples);
        let tracks = samples.flat_map(|axis| {
            axis.tracks
                .iter()
                .filter(|track| MapGroups::can_colour(track) && !axis.is_coordinate(track))
        });
        tracks.map(|track| track.name.clone()).collect_vec()
    });
    let options = Signal::derive(move || {
        let clusters = [
            ("leiden", "Leiden clusters"),
            ("clusters", "The heat map's clusters"),
        ]
        .map(|(id, text)| (id.to_owned(), text.to_owned()));
        // A track that is gone stays listed while it is chosen, so that it can be left.
        let chosen = groups.get().strip_prefix("by ").map(str::to_owned);
        let tracks = tracks.get().into_iter().chain(chosen).unique();
        clusters
            .into_iter()
            .chain(tracks.map(|name| (format!("by {name}"), name)))
            .collect_vec()
    });
    let stored = settings.map(
        |settings| settings.stored.clone().unwrap_or_default(),
        |settings, name: String| settings.stored = Some(name).filter(|name| !name.is_empty()),
    );
    let maps = Signal::derive(move || {
        let table = app.table();
        let maps = table
            .iter()
            .flat_map(|table| table.dataset.samples.embeddings());
        let chosen = Some(stored.get()).filter(|name| !name.is_empty());
        named(
            Some("A new UMAP"),
            maps.map(|map| map.name.to_owned()).chain(chosen).unique(),
        )
    });
    let has_maps = Memo::new(move |_| maps.read().len() > 1);
    view! {
        <Show when=move || has_maps.get()><Pick label="Map" value=stored options=maps /></Show>
        <Pick label="Colour by" value=groups options />
        <Text label="Or by a gene" value=field!(settings, gene) />
    }
}

pub fn results(state: State) -> AnyView {
    let (view, markers) = (Computed::<UmapPlot>::view(), Computed::<MapMarkers>::view());
    let (lasso, adds_to) = (
        RwSignal::new(Vec::<Point>::new()),
        StoredValue::new(Vec::new()),
    );
    let selected = Memo::new(move |_| state.selected(Side::Samples));
    let map = move || {
        let mut map = view.results()?.map.clone();
        (map.selected, map.lasso) = (selected.get(), lasso.get());
        Some(map)
    };
    let on_gesture = move |gesture: Gesture, frame: Frame| match gesture {
        Gesture::Drag {
            start,
            from,
            to,
            adds,
        } if from == start => {
            adds_to.set_value(if adds { selected.get() } else { Vec::new() });
            lasso.set(vec![start, to]);
        }
        Gesture::Drag { to, .. } => lasso.write().push(to),
        Gesture::DragEnd => {
            if let Some(map) = map().filter(|map| !map.lasso.is_empty()) {
                let samples = adds_to.get_value().into_iter().chain(map.lassoed(frame));
                state.select(Side::Samples, "a lasso", &samples.unique().collect_vec());
            }
            lasso.set(Vec::new());
        }
        Gesture::Click { at, adds } => {
            let Some(map) = map() else { return };
            let (title, group) = map.group_at(frame, at).unwrap_or_default();
            let (title, earlier) = if adds {
                (String::new(), map.selected)
            } else {
                (title, Vec::new())
            };
            state.select(
                Side::Samples,
                &title,
                &earlier.into_iter().chain(group).unique().collect_vec(),
            );
        }
        _ => {}
    };
    let gene = field!(state.page, umap.gene);
    let unread = move || {
        let ((mut data, table), name) = (state.app.reading.done()?, gene.get().trim().to_owned());
        let is_unread =
            !name.is_empty() && table.lacks_some_genes() && table.find_gene(&name).is_err();
        data.meaning.cells.also_genes.push(name);
        is_unread.then_some(data)
    };
    let on_pick = Callback::new(move |at: usize| {
        if let Some(markers) = untrack(|| markers.current()) {
            let (plot, table) = (markers.plot(), untrack(|| state.app.table()));
            let marker = plot.genes()[at];
            let is_unique = table.is_some_and(|table| {
                table
                    .find_gene(&marker.label)
                    .is_ok_and(|(_, rows)| rows.len() == 1)
            });
            gene.set(
                if is_unique {
                    &marker.label
                } else {
                    &marker.name
                }
                .clone(),
            );
        }
    });
    view! {
        <div class="bar">{pickers(state)}</div>
        {move || unread().map(|data| view! {
            <div class="bar"><button class="primary" on:click=move |_| state.app.open(data.clone())>"Read this gene as well"</button></div>
        })}
        <div class="sample-map">
            <Results jobs=state.jobs(view.control)>
                <FigureView panel=view.main() figure=map on_gesture>{keep_clusters(state, view)}</FigureView>
            </Results>
        </div>
        <Show when=move || view.results().is_some()>
            <div class="dot-plot">
                <p class="about bar">"Each group's markers. Click a dot to colour the map by its gene. There are no p-values, since clusters always differ in the genes that made them."</p>
                <Results jobs=[markers.control] is_quiet=true><FigureView panel=markers.main() height=240 on_pick /></Results>
            </div>
        </Show>
    }
    .into_any()
}

fn keep_clusters(state: State, view: Computed<UmapPlot>) -> impl IntoView {
    let groups: Setting<MapGroups> = field!(state.page, umap.groups);
    let labels = move || Some(view.current()?.clusters.as_ref()?.labelling(""));
    let keep = move || {
        let labelling = labels()?;
        let track = state.keep_track("clusters", |track, samples| {
            let row = |(sample, label): (&String, &Option<u32>)| {
                heatweave_engine::row![
                    sample,
                    label
                        .map(|label| (label + 1).to_string())
                        .unwrap_or_default()
                ]
            };
            heatweave_engine::Table::of_rows(
                "track",
                ["sample", track],
                samples.iter().zip(&labelling.labels).map(row),
            )
        })?;
        state.app.say(crate::state::Message::passing(format!(
            "The clusters are now the annotation {track}."
        )));
        Some(())
    };
    let has_clusters = move || {
        view.current().is_some_and(|plot| plot.clusters.is_some())
            && !matches!(groups.get(), MapGroups::Track(_))
    };
    view! { <button class="quiet" hidden=move || !has_clusters() on:click=once(move || _ = untrack(keep))>"Keep the clusters as a track"</button> }
}
