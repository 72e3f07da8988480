//! The view of a network that every page shares: pan, zoom, drag, search and focus.

use std::{collections::HashSet, sync::Arc};

use heatweave_figures::{
    Frame,
    network::{Camera, Network, NetworkMap, Part},
};
use leptos::prelude::*;

use super::FigureView;
use crate::{
    canvas::Gesture,
    pool::{Shared, Shown},
    state::{Setting, app},
};

const MOST_FOUND: usize = 200;

#[component]
pub fn NetworkView(
    panel: Shown,
    /// The panel's figure. A change of colours or labels alone keeps the camera and what was dragged.
    #[prop(into)]
    network: Callback<(), Option<NetworkMap>>,
    /// The node or edge that was clicked, by its index in the network. Cleared by a new layout.
    focus: Setting<Option<Part>>,
) -> impl IntoView {
    let map = RwSignal::new(None::<NetworkMap>);
    Effect::new(move |earlier: Option<Option<Shared<_>>>| {
        let new = network.run(());
        let layout = new.as_ref().map(|new| Shared(new.positions.clone()));
        let is_same_layout = earlier.as_ref() == Some(&layout);
        map.update(|map| match (map.as_mut(), new) {
            (Some(map), Some(new)) if is_same_layout => map.network = new.network,
            (_, new) => *map = new,
        });
        if !is_same_layout {
            focus.set(None);
        }
        layout
    });

    let query = RwSignal::new(String::new());
    let shown =
        Memo::new(move |_| map.with(|map| map.as_ref().map(|map| Shared(map.network.clone()))));
    let found = Memo::new(move |_| {
        shown
            .get()
            .map(|network| search(&network, &query.read()))
            .unwrap_or_default()
    });
    let app = app();
    let selected = Memo::new(move |_| {
        let symbols: HashSet<_> = app.symbols_of(&app.selection.get()).into_iter().collect();
        let network = shown.get().filter(|_| !symbols.is_empty());
        let nodes = network.iter().flat_map(|network| &network.nodes).zip(0..);
        let selected = nodes.filter(|(node, _)| symbols.contains(&node.label));
        Vec::from_iter(selected.map(|(_, at)| at))
    });
    let rings_selection = RwSignal::new(false);
    let figure = move || {
        let focus = focus.get();
        let mut marked = found.get();
        if rings_selection.get() {
            marked.extend(selected.get());
        }
        map.get().map(|map| NetworkMap {
            focus,
            marked,
            ..map
        })
    };
    let go_to_first = move || {
        if let Some(&node) = found.get_untracked().first() {
            focus.set(Some(Part::Node(node)));
            map.update(|map| {
                map.iter_mut()
                    .for_each(|map| map.camera.look_at(map.positions[node as usize]))
            });
        }
    };

    let held = StoredValue::new(None::<u32>);
    let on_gesture = move |gesture: Gesture, frame: Frame| {
        let mut map = map.write();
        let Some(map) = map.as_mut() else { return };
        let view = map.view(frame);
        match gesture {
            Gesture::Click { at, .. } => focus.set(map.part_at(frame, at)),
            Gesture::Drag {
                start, from, to, ..
            } => {
                if from == start {
                    held.set_value(map.node_at(frame, start));
                }
                let positions = Arc::make_mut(&mut map.positions);
                match held
                    .get_value()
                    .and_then(|node| positions.get_mut(node as usize))
                {
                    Some(position) => *position = map.camera.locate(view, to),
                    None => map.camera.pan(view, [to[0] - from[0], to[1] - from[1]]),
                }
            }
            Gesture::Pan(by) => map.camera.pan(view, by),
            Gesture::Zoom { about, factor } => map.camera.zoom_by(view, about, factor),
            Gesture::DragEnd => {}
            Gesture::Reset => map.camera = Camera::fitting(&map.positions),
        }
    };
    view! {
        <FigureView panel figure on_gesture zooms=true>
            <input
                type="search"
                aria-label="Find a node"
                placeholder="Find"
                bind:value=query
                on:keydown=move |event| if event.key() == "Enter" { go_to_first() }
            />
            <span class="muted" role="status">
                {move || (!query.read().trim().is_empty()).then(|| format!("{} found", found.read().len()))}
            </span>
            <label class="toggle" hidden=move || selected.read().is_empty()>
                <input type="checkbox" bind:checked=rings_selection />
                "Ring the selection"
            </label>
        </FigureView>
    }
}

/// The nodes whose labels hold the text, exact matches first.
fn search(network: &Network, text: &str) -> Vec<u32> {
    let text = text.trim().to_lowercase();
    let labels = network
        .nodes
        .iter()
        .filter(|_| !text.is_empty())
        .map(|node| node.label.to_lowercase());
    let mut found: Vec<_> = labels
        .zip(0..)
        .filter(|(label, _)| label.contains(&text))
        .map(|(label, node)| (label.len(), node))
        .collect();
    found.sort_unstable();
    found
        .into_iter()
        .take(MOST_FOUND)
        .map(|(_, node)| node)
        .collect()
}
