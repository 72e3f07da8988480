//! Tables of any size: only the rows and columns in view are in the document.

use heatweave_engine::{Cell, Table};
use heatweave_figures::Font;
use heatweave_science::text::{counted, significant};
use leptos::{html, prelude::*};
use leptos_use_element_size::use_element_size;

use super::{Download, Pick};
use crate::state::Setting;

/// As in the style sheet.
const ROW_HEIGHT: f64 = 26.0;
/// Under the tallest element that browsers lay out.
const MOST_ROWS: usize = 600_000;

fn shown(cell: &Cell) -> String {
    match *cell {
        Cell::Text(ref text) => text.clone(),
        Cell::Number(number) => significant(number, if number.fract() == 0.0 { 15 } else { 4 }),
        Cell::Single(number) => {
            significant(number.into(), if number.fract() == 0.0 { 15 } else { 5 })
        }
    }
}

/// Each column's width, and whether it holds numbers, going by the first rows.
fn measure(table: &Table, sort_mark: f32) -> Vec<(f64, bool)> {
    // The style sheet gives tables the font that figures are measured in.
    let [heading, font] = [Font::HEADING, Font::LABEL].map(|font| font.sized(13.0));
    let mut columns: Vec<_> = table
        .header
        .iter()
        .map(|name| (heading.width(name) + sort_mark, false))
        .collect();
    for row in 0..table.rows.min(4000 / table.header.len().max(1) + 20) {
        for ((width, is_numeric), cell) in columns.iter_mut().zip(table.row(row)) {
            *width = width.max(font.width(&shown(&cell)));
            *is_numeric |= !matches!(cell, Cell::Text(_));
        }
    }
    columns
        .into_iter()
        .map(|(width, is_numeric)| {
            (
                f64::from(width.clamp(24.0, 560.0) + 19.0).ceil(),
                is_numeric,
            )
        })
        .collect()
}

#[component]
pub fn TableView(
    #[prop(into)] table: Callback<(), Option<Table>>,
    /// In pixels, at most. Without it the table shares the room that its parent has.
    #[prop(optional)]
    height: Option<u32>,
    /// Makes each row a button that gives its index.
    #[prop(optional, into)]
    on_pick: Option<Callback<usize>>,
) -> impl IntoView {
    move || {
        table
            .run(())
            .map(|table| grid(table, height, on_pick, None))
    }
}

/// A column, and whether it is sorted from the highest down.
pub type Sorting = Option<(usize, bool)>;

/// With `sorting`, a click on a heading changes that.
pub(super) fn grid(
    table: Table,
    height: Option<u32>,
    on_pick: Option<Callback<usize>>,
    sorting: Option<Setting<Sorting>>,
) -> AnyView {
    let scroller = NodeRef::<html::Div>::new();
    let size = use_element_size(scroller);
    let scrolled = RwSignal::new([0.0; 2]);
    let columns = measure(&table, if sorting.is_some() { 12.0 } else { 0.0 });
    let lefts: Vec<f64> = columns
        .iter()
        .scan(0.0, |left, (width, _)| {
            Some(std::mem::replace(left, *left + width))
        })
        .collect();
    let full_width: f64 = columns.iter().map(|(width, _)| width).sum();
    let (rows, name) = (table.rows.min(MOST_ROWS), table.name.clone());

    let starts = lefts.clone();
    // Whole blocks of rows, so that most steps of a scroll change nothing.
    let in_view = Memo::new(move |_| {
        let [left, top] = scrolled.get();
        let [first, last] = [
            top,
            top + size.height.get().max(height.map_or(0.0, f64::from)),
        ]
        .map(|y| (y / ROW_HEIGHT) as usize / 8 * 8);
        let [start, end] = [left, left + size.width.get() + 200.0]
            .map(|x| starts.partition_point(|&left| left <= x));
        (
            first.saturating_sub(8).min(rows)..rows.min(last + 16),
            start.saturating_sub(2).max(1).min(end)..end,
        )
    });
    let content = move || {
        let (shown_rows, shown_columns) = in_view.get();
        // The first column stays in view, and a margin stands in for those scrolled past.
        let line = |texts: &dyn Fn(usize) -> String, role: &'static str| {
            let cells = (0..columns.len().min(1)).chain(shown_columns.clone()).map(|column| {
                let (width, is_numeric) = columns[column];
                let skipped = if column == shown_columns.start { lefts[column] - columns[0].0 } else { 0.0 };
                let text = texts(column);
                let sorting = sorting.filter(|_| role == "columnheader");
                let order = sorting.and_then(|sorting| sorting.peek()).filter(|(sorted, _)| *sorted == column).map(|(_, is_down)| is_down);
                let content = match sorting {
                    Some(sorting) => view! { <button on:click=move |_| sorting.set(Some((column, order == Some(false))))>{text.clone()}</button> }.into_any(),
                    None if role == "columnheader" => super::glossed(&text),
 None => text.clone().into_any(),
                };
                let order = order.map(|is_down| if is_down { "descending" } else { "ascending" });
                view! { <div role=role class:numeric=is_numeric aria-sort=order title=text style=format!("width:{width}px;margin-left:{skipped}px")>{content}</div> }
            });
            cells.collect_view()
        };
        let body = shown_rows.map(|row| {
            let cells = table.row(row);
            let pick = move || on_pick.into_iter().for_each(|on_pick| on_pick.run(row));
            view! {
                <div
                    role="row"
                    aria-rowindex=row + 2
                    tabindex=on_pick.map(|_| "0")
                    style:top=format!("{}px", (row + 1) as f64 * ROW_HEIGHT)
                    on:click=move |_| pick()
                    on:keydown=move |event| if event.key() == "Enter" { pick() }
                >
                    {line(&|column| cells.get(column).map(shown).unwrap_or_default(), "cell")}
                </div>
            }
        });
        view! {
            <div role="row" class="head">{line(&|column| table.header[column].clone(), "columnheader")}</div>
            {body.collect_view()}
        }
    };
    let scroll = move |_| {
        if let Some(scroller) = scroller.get_untracked() {
            scrolled.set([scroller.scroll_left(), scroller.scroll_top()].map(f64::from));
        }
    };
    view! {
        <div class="table" class:fills=height.is_none() style:max-height=height.map(|height| format!("{height}px")) node_ref=scroller tabindex="0" on:scroll=scroll>
            <div role="table" aria-label=name aria-rowcount=rows + 1 style=format!("width:{full_width}px;height:{}px", (rows + 1) as f64 * ROW_HEIGHT)>
                {content}
            </div>
        </div>
    }
    .into_any()
}

#[component]
pub fn TableDownload(table: Table) -> impl IntoView {
    view! { <Download output_file=table.into() /> }
}

/// One of several tables at a time, with its download.
#[component]
pub fn Tables(tables: Vec<Table>) -> impl IntoView {
    let chosen = Setting::local(
        tables
            .first()
            .map(|table| table.name.clone())
            .unwrap_or_default(),
    );
    let option = |table: &Table| {
        (
            table.name.clone(),
            format!(
                "{} ({})",
                table.name.replace('-', " "),
                counted(table.rows, "row")
            ),
        )
    };
    let options: Vec<_> = tables.iter().map(option).collect();
    let table = Callback::new(move |()| {
        tables
            .iter()
            .find(|table| table.name == chosen.get())
            .cloned()
    });
    view! {
        <div class="tables">
            <div class="pair">
                <Pick label="Show" value=chosen options />
                {move || table.run(()).map(|table| view! { <TableDownload table /> })}
            </div>
            <TableView table />
        </div>
    }
}
