//! The controls of a panel's style.

use std::sync::Arc;

use heatweave_engine::Source;
use heatweave_figures::{
    Colour,
    network::Channel,
    style::{Edit, Editable, EditableKind, Edits, Look, Styling, title_key},
};
use heatweave_science::text::significant;
use heatweave_settings::Choice;
use heatweave_views::style::Columns;
use itertools::Itertools;
use leptos::prelude::*;

use super::Proofs;
use crate::{
    state::{Setting, app, field},
    widgets::{Choose, FileSetting, Number, Pick, Text, Toggle, controls::labelled, named},
};

fn edit_of(edits: Setting<Edits>, text: String) -> Setting<Edit> {
    let key = text.clone();
    Setting::new(
        move || edits.with(|edits| edits.get(&key).cloned().unwrap_or_default()),
        move |edit| {
            edits.update(|edits| {
                edits.insert(text.clone(), edit);
                edits.retain(|_, edit| *edit != Edit::default());
            });
        },
    )
}

/// A figure's title, as it now reads.
pub fn edited_title(
    edits: Setting<Edits>,
    written: String,
    styling: Signal<Arc<Styling>>,
) -> Setting<String> {
    let edit = edit_of(edits, title_key(&written));
    Setting::new(
        move || styling.read().title(&written),
        move |text| edit.update(|edit| edit.text = Some(text)),
    )
}

fn title(editable: &Editable) -> String {
    let kind = match &editable.kind {
        EditableKind::Title => "Title",
        EditableKind::Text => "Text",
        EditableKind::Axis(_) => "Axis",
        EditableKind::Entry(_) => "Legend",
        EditableKind::Group(annotation, _) => annotation,
        EditableKind::ColourBar(_) => "Colour bar",
    };
    format!("{kind}: {}", editable.text)
}

fn limits(edit: Setting<Edit>, usual: [f64; 2]) -> AnyView {
    let usual = usual.map(|limit| significant(limit, 3).parse().unwrap_or(limit));
    let limit = move |end: usize| {
        Setting::new(
            move || edit.get().limits.unwrap_or(usual)[end],
            move |limit| edit.update(|edit| edit.limits.get_or_insert(usual)[end] = limit),
        )
    };
    let is_reversed = move || edit.get().limits.is_some_and(|[low, high]| low >= high);
    view! {
        <div class="pair">
            <Number label="From" value=limit(0) range=-1e15..=1e15 />
            <Number label="To" value=limit(1) range=-1e15..=1e15 />
        </div>
        <p class="about unfinished" hidden=move || !is_reversed()>"From must be lower than To."</p>
    }
    .into_any()
}

fn colour(edit: Setting<Edit>, usual: Colour) -> AnyView {
    labelled("Colour", Signal::default(), |id| {
        view! {
            <input id=id type="color" prop:value=move || edit.get().colour.unwrap_or_else(|| usual.hex())
                on:input:target=move |event| edit.update(|edit| edit.colour = Some(event.target().value())) />
        }
        .into_any()
    })
}

fn controls(
    look: Setting<Look>,
    Editable { text, kind, .. }: Editable,
    edited: RwSignal<Option<Editable>>,
    scope: String,
) -> AnyView {
    let styles = app().styles;
    let (edits, about) = match kind.clone() {
        EditableKind::Group(annotation, _) => {
            let (key, own) = (annotation.clone(), scope.clone());
            let groups = Setting::new(
                move || styles.with(|styles| styles.groups_of(&own)),
                move |groups| styles.update(|styles| styles.set_groups(&scope, groups)),
            );
            let write = move |edits: Edits| {
                groups.update(|groups| groups.extend([(annotation.clone(), edits)]))
            };
            let read = move || groups.with(|groups| groups.get(&key).cloned().unwrap_or_default());
            (
                Setting::new(read, write),
                "A group has the same name and colour in every figure of its dataset. Tables keep its name in the data.",
            )
        }
        _ => (field!(look, edits), ""),
    };
    let edit = edit_of(
        edits,
        if kind == EditableKind::Title {
            title_key(&text)
        } else {
            text.clone()
        },
    );
    let wording = Setting::new(
        move || edit.get().text.unwrap_or_else(|| text.clone()),
        move |text| edit.update(|edit| edit.text = Some(text)),
    );
    let further = match kind {
        EditableKind::Title | EditableKind::Text | EditableKind::Axis(None) => ().into_any(),
        EditableKind::Axis(Some(usual)) => limits(edit, usual),
        EditableKind::Entry(usual) | EditableKind::Group(_, usual) => colour(edit, usual),
        EditableKind::ColourBar(usual) => {
            let palette = Setting::new(
                move || edit.get().palette.unwrap_or(usual.palette),
                move |palette| edit.update(|edit| edit.palette = Some(palette)),
            );
            view! { <Choose label="Palette" value=palette />{limits(edit, [usual.low, usual.high].map(f64::from))} }.into_any()
        }
    };
    let reset = move |_| {
        edit.set(Edit::default());
        edited.set(None);
    };
    view! {
        <Text label="Wording" value=wording about />
        {further}
        <div class="buttons"><button disabled=move || edit.get() == Edit::default() on:click=reset>"Reset"</button></div>
    }
    .into_any()
}

fn labels(look: Setting<Look>) -> AnyView {
    let most = field!(look, most_labels);
    let is_automatic = most.map(Option::is_none, |most, is_automatic| {
        *most = (!is_automatic).then_some(0)
    });
    let number = most.map(
        |most| most.unwrap_or(0),
        |most, number| *most = Some(number),
    );
    view! {
        <Text label="Label these" value=field!(look, labelled) about="Names, with commas between them." />
        <Toggle label="Label others as usual" value=is_automatic />
        <Show when=move || !is_automatic.get()><Number label="Others to label" value=number range=0.0..=500.0 /></Show>
    }
    .into_any()
}

fn channels(
    look: Setting<Look>,
    columns: Memo<Option<Columns>>,
    table: Setting<Option<Source>>,
) -> AnyView {
    let picker = move |(at, &channel): (usize, &Channel)| {
        let value = Setting::new(
            move || look.with(|look| look.columns[at].clone()),
            move |name| look.update(|look| look.columns[at] = name),
        );
        let options = Signal::derive(move || {
            let columns = columns.read();
            named(
                Some("As usual"),
                columns
                    .iter()
                    .flat_map(|columns| columns.offered(channel))
                    .map(|column| column.name.clone()),
            )
        });
        view! { <Pick label=channel.label() value=value.or_empty() options /> }
    };
    view! {
        {Channel::ALL.iter().enumerate().map(picker).collect_view()}
        <FileSetting label="Table of nodes" value=table example="gene\tlog2_fold_change\nTP53\t1.4"
            about="Your own columns. Its first names the nodes, or its first two the ends of edges." />
    }
    .into_any()
}

#[component]
pub fn StyleEditor(
    look: Setting<Look>,
    proofs: Proofs,
    edited: RwSignal<Option<Editable>>,
    columns: Memo<Option<Columns>>,
    /// Whose groups these are.
    scope: String,
    /// The user's own columns.
    table: Setting<Option<Source>>,
) -> impl IntoView {
    let editables = move || {
        proofs
            .seen
            .read()
            .iter()
            .flat_map(|seen| seen.editables.clone())
            .collect_vec()
    };
    let chosen = Setting::new(
        move || edited.read().as_ref().map(title).unwrap_or_default(),
        move |chosen: String| {
            edited.set(
                untrack(editables)
                    .into_iter()
                    .find(|editable| title(editable) == chosen),
            )
        },
    );
    let options = Memo::new(move |_| {
        named(
            Some("Choose a part"),
            editables().iter().map(title).unique(),
        )
    });
    let takes_labels = Memo::new(move |_| {
        proofs
            .seen
            .read()
            .as_ref()
            .is_some_and(|seen| seen.takes_labels)
    });
    let is_network = Memo::new(move |_| columns.read().is_some());
    view! {
        <Pick label="Edit" value=chosen options />
        {move || edited.get().map(|editable| untrack(|| controls(look, editable, edited, scope.clone())))}
        <Choose label="Legend" value=field!(look, legend) />
        {move || takes_labels.get().then(|| untrack(|| labels(look)))}
        {move || is_network.get().then(|| untrack(|| channels(look, columns, table)))}
    }
}
