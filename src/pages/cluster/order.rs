//! The heat map's order, and the tracks beside it.

use heatweave_engine::data::{Loaded, Side};
use heatweave_figures::{
    cluster::{AxisOrder, Sorting},
    heat_map::{AnnotationBar, TrackForm},
};
use heatweave_formats::Track;
use heatweave_settings::Choice;
use itertools::Itertools;
use leptos::prelude::*;

use super::state::{SIDES, State};
use crate::{
    state::{Setting, field},
    widgets::{Pick, Text, Toggle},
};

const MOST_FURTHER_ORDERS: usize = 3;

pub fn and_tracks(state: State) -> impl IntoView {
    let (app, page) = (state.app, field!(state.page, display));
    let (tracks, forms) = (field!(page, tracks), field!(page, track_forms));
    let shown = Memo::new(move |_| {
        let names = |table: &Loaded, side| {
            AnnotationBar::chosen(table.axis(side), &tracks.get())
                .into_iter()
                .map(|bar| bar.name)
                .collect_vec()
        };
        SIDES.map(|side| {
            app.table()
                .map(|table| names(&table, side))
                .unwrap_or_default()
        })
    });
    let controls = move |table: &Loaded, side: Side, track: &Track| {
        let name = StoredValue::new(track.name.clone());
        let is_shown = Setting::new(
            move || shown.read()[side.pick(0, 1)].contains(&name.read_value()),
            move |is_shown| tracks.update(|tracks| tracks.extend([(name.get_value(), is_shown)])),
        );
        let form = Setting::new(
            move || forms.with(|forms| forms.get(&*name.read_value()).copied().unwrap_or_default()),
            move |form: TrackForm| forms.update(|forms| forms.extend([(name.get_value(), form)])),
        );
        let is_possible =
            |form: &&TrackForm| **form != TrackForm::Bars || track.numbers().is_some();
        let options = TrackForm::ALL
            .iter()
            .filter(is_possible)
            .map(|form| (form.id().to_owned(), form.label().to_owned()));
        let (options, has_choice) = (
            StoredValue::new(options.collect_vec()),
            AnnotationBar::new(table.axis(side), track).is_some(),
        );
        view! {
            <Toggle label=format!("Show {}", track.name) value=is_shown />
            <Show when=move || has_choice && is_shown.get()>
                <div class="track-form" role="group" aria-label=name.get_value()><Pick label="Drawn as" value=form.by_id() options=options.get_value() /></div>
            </Show>
        }
        .into_any()
    };
    let toggles = move || {
        let table = app.table()?;
        let of_side = |side| {
            table
                .axis(side)
                .tracks
                .iter()
                .map(move |track| (side, track))
        };
        Some(untrack(|| {
            SIDES
                .into_iter()
                .rev()
                .flat_map(of_side)
                .map(|(side, track)| controls(&table, side, track))
                .collect_view()
        }))
    };
    view! {
        {orders(state, "Order of genes", Side::Genes, field!(page, gene_order), field!(page, gene_sorting))}
        {orders(state, "Order of samples", Side::Samples, field!(page, sample_order), field!(page, sample_sorting))}
        {toggles}
    }
}

fn orders(
    state: State,
    label: &'static str,
    side: Side,
    first: Setting<AxisOrder>,
    sorting: Setting<Sorting>,
) -> AnyView {
    let further = Memo::new(move |_| {
        let is_sorted = matches!(first.get(), AxisOrder::Track(_) | AxisOrder::Values(_));
        is_sorted
            .then(|| sorting.with(|sorting| (sorting.then_by.len() + 1).min(MOST_FURTHER_ORDERS)))
    });
    let then_by = move |at: usize| {
        let value = Setting::new(
            move || {
                sorting.with(|sorting| sorting.then_by.get(at).cloned().unwrap_or(AxisOrder::File))
            },
            move |order| {
                sorting.update(|Sorting { then_by, .. }| {
                    let replaced = at.min(then_by.len())..(at + 1).min(then_by.len());
                    then_by.splice(
                        replaced,
                        Some(order).filter(|order| *order != AxisOrder::File),
                    );
                })
            },
        );
        order(state, "Then", side, value, false)
    };
    let rest = move || {
        let count = further.get()?;
        Some(untrack(|| {
            view! {
                {(0..count).map(then_by).collect_view()}
                <Toggle label="Highest first" value=field!(sorting, descends) />
            }
        }))
    };
    view! { <div role="group" aria-label=format!("Sorting the {}s", side.noun())>{order(state, label, side, first, true)}{rest}</div> }.into_any()
}

fn order(
    state: State,
    label: &'static str,
    side: Side,
    order: Setting<AxisOrder>,
    is_first: bool,
) -> AnyView {
    let id = |order: &AxisOrder| match order {
        AxisOrder::Clustered => "clustered".to_owned(),
        AxisOrder::File => "file".to_owned(),
        AxisOrder::Values(_) => "values".to_owned(),
        AxisOrder::Track(name) => format!("by {name}"),
    };
    let usual_name = move || {
        let table = state.app.table()?;
        let selected = state
            .selected(side.other())
            .first()
            .map(|&item| item as usize);
        let item = selected.or_else(|| {
            table
                .most_variable(0..table.moments.len())
                .filter(|_| side == Side::Samples)
        });
        Some(table.label(side.other(), item.unwrap_or(0)).to_owned())
    };
    let choose = move |id: String| {
        order.set(match id.strip_prefix("by ") {
            Some(name) => AxisOrder::Track(name.to_owned()),
            None if id == "file" => AxisOrder::File,
            None if id == "values" => AxisOrder::Values(untrack(usual_name).unwrap_or_default()),
            None => AxisOrder::Clustered,
        })
    };
    let options = Signal::derive(move || {
        let table = state.app.table();
        let tracks = table
            .iter()
            .flat_map(|table| &table.axis(side).tracks)
            .map(|track| track.name.clone());
        // A track of an earlier dataset stays listed while it is chosen, so that it can be left.
        let earlier = id(&order.get()).strip_prefix("by ").map(str::to_owned);
        let sorted = tracks
            .chain(earlier)
            .unique()
            .map(|name| (format!("by {name}"), format!("Sorted by {name}")));
        let fixed = [
            ("clustered", "Clustered"),
            ("file", "As in the file"),
            (
                "values",
                side.pick("Sorted by a sample's values", "Sorted by a gene's values"),
            ),
        ];
        let fixed = fixed
            .into_iter()
            .skip(usize::from(!is_first))
            .map(|(id, text)| (id.to_owned(), text.to_owned()));
        fixed.chain(sorted).collect_vec()
    });
    let name = order.map(
        |order| {
            if let AxisOrder::Values(name) = order {
                name.clone()
            } else {
                String::new()
            }
        },
        |order, name| *order = AxisOrder::Values(name),
    );
    let has_name = Memo::new(move |_| matches!(order.get(), AxisOrder::Values(_)));
    view! {
        <Pick label value=Setting::new(move || id(&order.get()), choose) options />
        <Show when=move || has_name.get()><Text label=side.pick("Sample to sort by", "Gene to sort by") value=name /></Show>
    }
    .into_any()
}
