//! The Data page: what was read, what is joined to it and how it is prepared.

mod annotations;
mod sheet;
mod steps;

use heatweave_engine::{
    Method, OutputFile,
    data::{Data, Part, Side},
};
use heatweave_science::text::{count, significant};
use heatweave_settings::Choice;
use heatweave_views::{Runner, data::Samples};
use leptos::prelude::*;

pub use self::sheet::leave_out;
use self::{annotations::Annotations, sheet::SampleSheet, steps::Steps};
use crate::{
    examples::EXAMPLES,
    pool::Computed,
    state::{Setting, app, field},
    widgets::{
        Aside, DatasetPanel, Downloads, Facts, FigureView, Needs, Page, ReadingLine, Results,
        Section, Settings, TableView, Tabs, once,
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
    let samples = Computed::<Samples>::view();
    // The table does not wait for the box plots, which take as long again.
    let prepared = Computed::part(|data: &Data, runner| runner.run(data.clone()));
    let shown = Setting::local(if app.route.peek().ends_with("/samples") {
        Part::Samples
    } else {
        Part::Values
    });
    let table = move || {
        let table = prepared.results()?.outcome.clone();
        Some(match shown.get() {
            Part::Values => table.matrix(true),
            Part::Samples => table.annotations(Side::Samples),
            Part::Genes => table.annotations(Side::Genes),
        })
    };
    let close = move || {
        let closed = data.peek();
        app.project
            .update(|project| project.close_datasets(|data| *data == closed))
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
                    <button hidden=move || !is_open.get() on:click=once(close)>"Close this dataset"</button>
                </DatasetPanel>
                <Show when=move || is_open.get()><Steps steps /></Show>
            </Settings>
            <Results jobs=[app.reading.control, samples.control]>
                <ReadingLine />
                <Show when=move || is_open.get() fallback=needs>
                    <Tabs label="Table" value=shown />
                    <div class="sheet fills">
                        <Show when=move || shown.get() == Part::Samples fallback=move || view! { <TableView table /> }><SampleSheet data /></Show>
                    </div>
                    <FigureView panel=samples.main() height=190>
                        <span class="muted hint">"Each sample's median, quartiles and middle 90%. Uneven boxes call for normalising."</span>
                    </FigureView>
                </Show>
            </Results>
            <Aside>
                <Show when=move || is_open.get()><Details data samples /></Show>
            </Aside>
        </Page>
    }
    .into_any()
}

#[component]
fn Details(data: Setting<Data>, samples: Computed<Samples>) -> impl IntoView {
    let facts = move || {
        let Some(samples) = samples.results() else {
            return Vec::new();
        };
        let table = &samples.table;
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
    let files = move || {
        let table = &samples.current()?.table;
        let tables = table.tables().into_iter().map(OutputFile::from);
        Some(
            tables
                .chain(table.method.output_files(&table.outcome))
                .collect(),
        )
    };
    view! {
        <Section title="Summary"><Facts facts /></Section>
        <Annotations data />
        <Section title="Save">
            <Downloads files />
            <p class="about">"The values after every step. matrix.gct keeps the annotations too, and matrix-gsea.gct is the version that GSEA opens. CDT and Newick are on the Cluster page."</p>
        </Section>
    }
}
