//! The heat map's search box.

use heatweave_engine::data::{Loaded, Removals, Side};
use heatweave_formats::Lookup;
use heatweave_science::text::{count, some_names};
use itertools::Itertools;
use leptos::prelude::*;

use super::{
    navigation::Viewport,
    state::{SIDES, State},
};
use crate::{examples::EXAMPLES, pool::Job};

/// The items that a typed or pasted text names, and the words of it that name nothing. Failing an
/// item of that very name, a text finds the genes, or else the samples, whose names start with it.
fn find(table: &Loaded, text: &str) -> (Side, Vec<u32>, Vec<String>) {
    // A name may hold spaces, so those part the words only where nothing else finds anything.
    let lists = [",;\"\t\n", ",;\"\t\n "].map(|marks| {
        let words = text.split(|sign| marks.contains(sign)).map(str::trim);
        words.filter(|word| !word.is_empty()).collect_vec()
    });
    let found = SIDES.into_iter().flat_map(|side| {
        let lookup = Lookup::new(table.axis(side));
        lists.each_ref().map(|words| (side, lookup.find_all(words)))
    });
    let best = found.filter(|(_, found)| !found.rows.is_empty());
    if let Some((side, found)) =
        best.min_by_key(|(_, found)| (found.missing.len(), usize::MAX - found.rows.len()))
    {
        return (
            side,
            found.rows.into_iter().map(|row| row as u32).collect(),
            found.missing,
        );
    }
    let start = text.trim().to_lowercase();
    for side in SIDES.into_iter().filter(|_| !start.is_empty()) {
        let labels = (0..).zip(table.labels(side));
        let items = labels.filter(|(_, label)| label.to_lowercase().starts_with(&start));
        let items = items.map(|(item, _)| item).collect_vec();
        if !items.is_empty() {
            return (side, items, Vec::new());
        }
    }
    (
        Side::Genes,
        Vec::new(),
        lists[1].iter().map(|&word| word.to_owned()).collect(),
    )
}

/// What to say of names that the table lacks.
fn absences(state: State, unknown: RwSignal<Vec<String>>) -> impl Fn() -> String {
    let removals = Job::new(move || {
        let (data, genes) = (state.app.data()?, unknown.get());
        (!genes.is_empty() && !data.steps.is_empty()).then_some(Removals { data, genes })
    });
    move || {
        let (mut unknown, mut text) = (unknown.get(), String::new());
        let removed = removals.outcome().filter(|_| removals.control.is_current());
        for (step, genes) in removed.iter().flat_map(|removed| removed.iter()) {
            text += &format!(
                " Removed by the step “{}”: {}.",
                step.words()[1],
                some_names(genes)
            );
            unknown.retain(|name| !genes.contains(name));
        }
        if !unknown.is_empty() {
            text += &format!(" Not found: {}.", some_names(&unknown));
            if state
                .app
                .data()
                .is_some_and(|data| data.source == EXAMPLES[0].data().source)
            {
                text += " This example has only the most variable genes.";
            }
        }
        text
    }
}

/// Enter selects what is found, and each further Enter goes to the next of them.
pub fn search(state: State, viewport: Viewport) -> AnyView {
    let (status, presses) = (RwSignal::new(None::<String>), StoredValue::new(0_usize));
    let unknown = RwSignal::new(Vec::new());
    let go = move |text: String| {
        let map = state.map.results()?.map.clone();
        let (side, items, missing) = find(&map.table, &text);
        let arrangement = &map.axis(side).arrangement;
        let positions = arrangement
            .positions_of(&items)
            .into_iter()
            .flatten()
            .collect_vec();
        let turn = presses.get_value();
        presses.set_value(turn + 1);
        if !items.is_empty() {
            state.select(side, "found by search", &items);
            viewport.reset();
        }
        // Several are first shown in the whole map, and then one by one.
        let visited = match positions.len() {
            1 => Some(0),
            several => turn
                .checked_sub(1)
                .and_then(|turn| turn.checked_rem(several)),
        };
        visited.inspect(|&at| viewport.go_to(side, positions[at], arrangement.order.len()));
        status.set(Some(match visited {
            Some(at) => format!("{} of {}.", at + 1, count(positions.len())),
            None if items.is_empty() => String::new(),
            None if positions.is_empty() => "Selected, but set aside from the map.".to_owned(),
            None => format!("{} found; Enter visits each.", count(positions.len())),
        }));
        unknown.set(missing);
        Some(())
    };
    let restart = move |_| {
        presses.set_value(0);
        status.set(None);
        unknown.set(Vec::new());
    };
    view! {
        <input
            type="search"
            aria-label="Find genes"
            placeholder="Gene or sample"
            on:input=restart
            on:keydown:target=move |event| if event.key() == "Enter" { untrack(|| go(event.target().value())); }
        />
        <span role="status">{status}{absences(state, unknown)}</span>
        <span class="muted hint" hidden=move || status.read().is_some()>"Scroll to zoom, drag to pan. Drag in a tree to cut it."</span>
    }
    .into_any()
}
