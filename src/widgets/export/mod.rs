//! A figure on paper: its style and size, the files that it saves, its tables and its methods.

mod editor;
mod paper;
mod proof;
mod save;

pub use editor::{StyleEditor, edited_title};
use heatweave_figures::{
    Frame,
    sheet::{Paper, Part, Sheet},
    style::Editable,
};
use heatweave_views::Page;
use leptos::prelude::*;
pub use paper::PaperSize;
pub use proof::{Proof, Proofs};
pub use save::SaveButtons;

use super::{CopyButton, More, Results, Text, figure::Drawing, table::TableDownload};
use crate::{
    pool::Shown,
    state::{Setting, app, field},
};

#[component]
pub fn Export(
    panel: Shown,
    figure: Drawing,
    on_screen: Frame,
    edited: RwSignal<Option<Editable>>,
) -> impl IntoView {
    let (app, page) = (app(), app().page.get_untracked());
    let (own, figure) = untrack(|| panel.panel.get().zip(figure.get()))?;
    let (name, title, tables) = (own.name, figure.title(), own.tables.clone());
    let look = match page {
        Page::Learn => Setting::local(Default::default()),
        _ => Setting::new(
            move || app.styles.with(|styles| styles.look(page, name)),
            move |look| {
                app.styles
                    .update(|styles| styles.set_look(page, name, look))
            },
        ),
    };
    let usual = Paper::as_on_screen([on_screen.width.max(560.0), on_screen.height.max(400.0)]);
    let chosen = field!(look, paper);
    let paper = Setting::new(
        move || chosen.get().unwrap_or(usual),
        move |paper| chosen.set(Some(paper).filter(|paper| *paper != usual)),
    );
    let styled = own.clone();
    let styling = Memo::new(move |_| app.stylist().part(&styled, look.get()).styling);
    let columns = Memo::new(move |_| app.stylist().columns(&own));
    let proofs = Proofs::new(move |scale| {
        Some(Sheet::of(
            &Part {
                figure: figure.clone(),
                styling: styling.get(),
            },
            paper.get(),
            scale,
        ))
    });
    let sentences = untrack(|| panel.control.methods());
    let paragraph = (!sentences.is_empty()).then(|| heatweave_engine::methods(&sentences));
    let unfolded = Memo::new(move |earlier| edited.read().is_some() || earlier == Some(&true));

    Some(view! {
        <div class="export">
            <div class="stack">
                <Proof proofs edited />
                <SaveButtons name=name.to_owned() proofs />
            </div>
            <div class="stack">
                <Text label="Title" value=edited_title(field!(look, edits), title, styling.into()) />
                {move || {
                    let is_open = unfolded.get();
                    untrack(|| view! { <More title="Edit the figure" is_open><StyleEditor look proofs edited columns scope=app.scope.get() table=field!(app.styles, table) /><Results jobs=[app.own_columns.control]>""</Results></More> })
                }}
                <PaperSize paper proofs on_screen=usual />
                <h3>"Tables"</h3>
                <div class="buttons">
                    {tables.into_iter().map(|table| view! { <TableDownload table /> }).collect_view()}
                </div>
                {paragraph.map(|paragraph| {
                    let copied = paragraph.clone();
                    view! {
                        <h3>"Methods"</h3>
                        <p class="methods">{paragraph}</p>
                        <div class="buttons"><CopyButton label="Copy methods" text=move || copied.clone() /></div>
                    }
                })}
            </div>
        </div>
    })
}
