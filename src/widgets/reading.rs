//! What is open and how it was read, with ways to correct that.

use heatweave_engine::{Error, data::Data};
use heatweave_formats::{ReadOptions, Reading, Topic};
use heatweave_science::text::counted;
use heatweave_settings::Choice;
use itertools::Itertools;
use leptos::prelude::*;

use super::{
    Pick, Text, Toggle, choices, named,
    offers::{JoinInstead, UsualSteps},
    roles::RoleEditor,
};
use crate::{
    examples,
    loading::later,
    pool::Status,
    state::{Setting, app, field},
};

/// One line on the open dataset, with an example's credit. Under it come the ways out when a file
/// could not be read, and the offer of the usual steps for raw values.
#[component]
pub fn ReadingLine() -> impl IntoView {
    let app = app();
    let is_changing = RwSignal::new(false);
    // A correction goes by way of `opening`, so that one that does not read leaves the project alone.
    let target = Setting::new(
        move || {
            app.opening
                .get()
                .or_else(|| app.project.with(|project| project.data().cloned()))
                .unwrap_or_default()
        },
        move |data| app.open(data),
    );
    let options = field!(target, read);
    let line = move || {
        let (data, table) = app.reading.done()?;
        let (genes, samples) = table.dataset.values.dim();
        let credit = examples::of(&data.source).map(|example| example.credit().to_owned());
        let change = (credit.is_none() && table.reading.format.is_sheet()).then(|| view! {
            <button class="link" aria-expanded=move || is_changing.get().to_string() on:click=move |_| is_changing.update(|is| *is = !*is)>"change"</button>
        });
        let steps = (credit.is_none() && !data.steps.is_empty()).then(|| {
            let labels = data.steps.iter().map(|step| step.words()[1]).join(" → ");
            view! { <a href="#/data" title="The steps of preparation, on the Data page">{labels}</a> }
        });
        Some(view! {
            <p class="reading">
                <strong>{data.title()}</strong>
                <span>{format!("{} × {}", counted(genes, "gene"), counted(samples, if table.reading.are_cells { "cell" } else { "sample" }))}</span>
                <span>{credit.unwrap_or_else(|| format!("Read as {}", table.reading))}</span>
                {change}
                {steps}
            </p>
        })
    };
    let shows_corrections = move || {
        is_changing.get()
            && target.with(|data| !data.source.file.is_empty() && !data.source.is_bundled())
    };
    // Corrections stand by the file that they are for: its line, or its error.
    let is_open = move || {
        app.data()
            .is_some_and(|data| target.with(|target| target.source == data.source))
    };
    let corrections = move || {
        later!(
            |target: Setting<Data>, options: Setting<ReadOptions>| view! { <Corrections target options /> }
        )
    };
    view! {
        <WaysOut is_changing />
        <Show when=move || shows_corrections() && !is_open()>{corrections()}</Show>
        {line}
        <Show when=move || shows_corrections() && is_open()>{corrections()}</Show>
        // An offer about the open dataset would be taken for one about the file that is waiting.
        <div class="offers" hidden=move || app.opening.with(Option::is_some)>
            <JoinInstead />
            <UsualSteps />
        </div>
    }
    .into_any()
}

#[component]
fn WaysOut(is_changing: RwSignal<bool>) -> impl IntoView {
    let app = app();
    move || {
        let failed = app.opening.get()?;
        let error = match app.reading.control.status() {
            Status::Failed(error) => Some(error),
            Status::Cancelled => None,
            _ => return None,
        };
        let title = failed.title();
        let is_the_matrix = match error {
            Some(Error::Unreadable { file, problem }) => {
                failed
                    .joins
                    .iter()
                    .chain(failed.appended.iter().map(|other| &other.source))
                    .all(|join| join.name != file)
                    && !matches!(problem, heatweave_formats::Error::TooLarge(_))
            }
            Some(Error::Question(asked)) => matches!(
                asked.guess.topic,
                Topic::ColumnRole | Topic::RowRole | Topic::Header
            ),
            _ => false,
        };
        let current = app.project.with(|project| project.data().cloned());
        let is_open = current
            .as_ref()
            .is_some_and(|data| data.source == failed.source);
        let state = if is_open {
            " stays as it was."
        } else {
            " is not open yet."
        };
        let joined = current
            .filter(|_| is_the_matrix && failed.more.is_empty() && !is_open)
            .map(|mut data| {
                data.joins.push(failed.source);
                data
            });
        Some(view! {
            <div class="buttons under-banner">
                <span class="muted">{title}{state}</span>
                <button hidden=move || !is_the_matrix || is_changing.get() on:click=move |_| is_changing.set(true)>"Change how it is read"</button>
                {joined.map(|data| view! { <button on:click=move |_| app.open(data.clone())>"Join it to the open dataset"</button> })}
                <button on:click=move |_| app.opening.set(None)>"Dismiss"</button>
            </div>
        })
    }
}

/// A choice whose first value is automatic, and says what that came to.
fn correction<T: Choice>(
    label: &'static str,
    value: Setting<T>,
    decided: Signal<Option<T>>,
) -> AnyView {
    let options = Signal::derive(move || {
        let mut options = choices::<T>();
        if let Some(decided) = decided.get().filter(|_| value.get() == T::ALL[0]) {
            options[0].1 = format!("{} (found)", decided.label());
        }
        options
    });
    view! { <Pick label value=value.by_id() options /> }.into_any()
}

#[component]
fn Corrections(target: Setting<Data>, options: Setting<ReadOptions>) -> impl IntoView {
    let app = app();
    let reading = Memo::new(move |_| {
        let (data, table) = app.reading.done()?;
        target
            .with(|target| target.source == data.source)
            .then(|| table.reading.clone())
    });
    let decided = move || reading.get().map(|reading| reading.options);
    let sheet = Setting::new(
        move || {
            options
                .get()
                .sheet
                .or_else(|| decided()?.sheet)
                .unwrap_or_default()
        },
        move |sheet: String| {
            options.update(|options| options.sheet = (!sheet.is_empty()).then_some(sheet))
        },
    );
    // The sheets of a workbook that has not been read are known only from the error's message.
    let sheets = Memo::new(move |_| match reading.get() {
        Some(Reading { sheets, .. }) => (!sheets.is_empty()).then_some(sheets),
        None => target
            .with(|data| {
                let name = data.source.name.to_lowercase();
                name.contains(".xls") || name.ends_with(".ods")
            })
            .then(Vec::new),
    });
    let separator = field!(options, separator);
    let first = move || match sheets.get() {
        None => untrack(|| {
            correction(
                "Separator",
                separator,
                Signal::derive(move || Some(decided()?.separator)),
            )
        }),
        Some(sheets) if sheets.is_empty() => {
            view! { <Text label="Sheet" value=sheet /> }.into_any()
        }
        Some(sheets) => {
            view! { <Pick label="Sheet" value=sheet options=named(None, sheets) /> }.into_any()
        }
    };
    view! {
        <div class="corrections" role="group" aria-label="How the file is read">
            {first}
            {correction("Decimal mark", field!(options, decimal), Signal::derive(move || Some(decided()?.decimal)))}
            {correction("First row", field!(options, header), Signal::derive(move || Some(decided()?.header)))}
            {correction("First column", field!(options, row_names), Signal::derive(move || Some(decided()?.row_names)))}
            <Toggle label="Transpose: rows are samples" value=field!(options, transpose) />
        </div>
        <RoleEditor target />
    }
}
