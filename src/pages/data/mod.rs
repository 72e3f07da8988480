//! The Data page: what was read, what is joined to it and how it is prepared.

mod annotations;
mod steps;

use heatweave_engine::{
    Method, Printout,
    data::{Data, Distributions, Part, Side},
};
use heatweave_figures::distributions::Boxes;
use heatweave_science::{
    Choice,
    text::{count, significant},
};
use leptos::prelude::*;

use self::{annotations::Annotations, steps::Steps};
use crate::{
    examples::EXAMPLES,
    pool::Job,
    state::{Setting, app, field},
    widgets::{
        Aside, DatasetPanel, Download, Facts, FigureView, Needs, Page, ReadingLine, Results,
        Section, Settings, TableView, Tabs,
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
                <ReadingLine />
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
            ("Scale", table.dataset.scale.label().to_owned()),
            ("Missing values", format!("{} ({share}%)", count(missing))),
            ("Constant genes", count(constant)),
        ];
        facts.map(|(name, value)| (name.to_owned(), value)).to_vec()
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
        <Annotations data />
        <Section title="Save">
            <div class="buttons">{downloads}</div>
            <p class="about">"The values after every step. matrix.gct keeps the annotations too, and matrix-gsea.gct is the version that GSEA opens. CDT and Newick are on the Cluster page."</p>
        </Section>
    }
}
