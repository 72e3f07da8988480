//! The Data page: what was read, what is joined to it and how it is prepared.

mod steps;

use heatweave_engine::{
    Method, Printout, Source,
    data::{Data, Distributions, Part, Side},
};
use heatweave_figures::distributions::Boxes;
use heatweave_science::text::{count, significant};
use leptos::prelude::*;

use self::steps::Steps;
use crate::{
    examples::EXAMPLES,
    pool::Job,
    state::{Setting, app, field},
    widgets::{
        Aside, Chosen, DatasetPanel, Download, Facts, FigureView, FileButton, Needs, Page,
        ReadingLine, Results, Section, Settings, TableView, Tabs,
    },
};

pub fn page() -> AnyView {
    let app = app();
    let data = app.project.map(
        |project| project.data().cloned().unwrap_or_default(),
        |project, data| {
            project
                .datasets
                .get_mut(project.current)
                .into_iter()
                .for_each(|current| *current = data.clone())
        },
    );
    let steps = field!(data, steps);
    let is_open = Memo::new(move |_| app.project.with(|project| project.data().is_some()));
    let spread = Job::new(move || Some(Distributions { data: app.data()? }));
    let shown = Setting::local(Part::Values);
    let table = move || {
        app.table().map(|table| match shown.get() {
            Part::Values => table.matrix(true),
            Part::Samples => table.annotations(Side::Samples),
            Part::Genes => table.annotations(Side::Genes),
        })
    };
    let close = move |_| {
        app.project.update(|project| {
            project.datasets.remove(project.current);
            project.current = project.current.saturating_sub(1);
        })
    };
    let needs = move || {
        view! {
            <Needs what="Paste a table, open a file, or start from an example.">
                <button class="primary" on:click=move |_| app.open(EXAMPLES[0].data())>"Open the leukaemia example"</button>
            </Needs>
        }
    };
    view! {
        <Page>
            <Settings>
                <DatasetPanel pastes=true>
                    <button hidden=move || !is_open.get() on:click=close>"Close this dataset"</button>
                </DatasetPanel>
                <Show when=move || is_open.get()><Steps steps /></Show>
            </Settings>
            <Results jobs=[app.reading.control, spread.control]>
                <ReadingLine unfolded=true />
                <Show when=move || is_open.get() fallback=needs>
                    <Tabs label="Table" value=shown />
                    <div class="sheet fills"><TableView table /></div>
                    <FigureView
                        name="distributions"
                        height=190
                        figure=move || spread.outcome().map(Boxes)
                        data=spread
                    >
                        <span class="muted hint">"Each sample's median, quartiles and middle 90%. Uneven boxes call for normalising."</span>
                    </FigureView>
                </Show>
            </Results>
            <Aside>
                <Show when=move || is_open.get()><Details data /></Show>
            </Aside>
        </Page>
    }
    .into_any()
}

#[component]
fn Details(data: Setting<Data>) -> impl IntoView {
    let app = app();
    let facts = move || {
        let Some(table) = app.table() else {
            return Vec::new();
        };
        let values = &table.dataset.values;
        let missing = values.len() - table.moments.iter().map(|gene| gene.count).sum::<usize>();
        let constant = table
            .moments
            .iter()
            .filter(|gene| gene.count > 1 && gene.deviation == 0.0)
            .count();
        let share = significant(100.0 * missing as f64 / values.len() as f64, 2);
        let facts = [
            ("Genes", count(values.nrows())),
            ("Samples", count(values.ncols())),
            ("Missing values", format!("{} ({share}%)", count(missing))),
            ("Constant genes", count(constant)),
        ];
        facts.map(|(name, value)| (name.to_owned(), value)).to_vec()
    };
    let joins = field!(data, joins);
    let join = move |(at, source): (usize, Source)| {
        let matched = move || {
            app.table()
                .and_then(|table| Some(table.joins.get(at)?.to_string()))
        };
        view! {
            <div class="control">
                <Chosen name=source.name on_remove=move || joins.update(|joins| drop(joins.remove(at))) />
                <p class="about">{matched}</p>
            </div>
        }
    };
    // By way of `open`, so that a table that matches nothing never enters the project.
    let add = move |source| {
        let mut data = data.peek();
        data.joins.push(source);
        app.open(data);
    };
    let downloads = move || {
        let (data, table) = app.reading.done()?;
        let printouts = data
            .tables(&table)
            .into_iter()
            .map(Printout::from)
            .chain(data.printouts(&table));
        Some(
            printouts
                .map(|printout| view! { <Download printout /> })
                .collect_view(),
        )
    };
    view! {
        <Section title="Summary"><Facts facts /></Section>
        <Section title="Annotations">
            {move || joins.get().into_iter().enumerate().map(join).collect_view()}
            <FileButton label="Join a table" on_file=add />
            <p class="about">"Clinical data, a sample sheet, probes with their symbols, or a CLS file. Rows are matched by name."</p>
        </Section>
        <Section title="Save">
            <div class="buttons">{downloads}</div>
            <p class="about">"The values after every step. GCT keeps the annotations too. CDT and Newick are on the Cluster page."</p>
        </Section>
    }
}
