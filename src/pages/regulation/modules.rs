//! Modules of co-expressed genes, and a card for the one that is picked.

use heatweave_engine::{differential::Term, regulation::GeneModules};
use heatweave_science::text::{counted, significant};
use heatweave_views::regulation::{ModuleCards, Modules};
use itertools::Itertools;
use leptos::prelude::*;

use super::Regulation;
use crate::{
    examples::EXAMPLES,
    pool::Computed,
    state::{Setting, field, files},
    widgets::{
        Aside, CoursePicker, DatasetPanel, Downloads, FigureView, More, Pick, ReadingLine, Results,
        Section, SelectionPanel, Settings, Tabs, control,
    },
};

fn title(term: &Term) -> String {
    term.name.trim_start_matches("HALLMARK_").replace('_', " ")
}

fn terms<'a>(
    heading: &'static str,
    none: &'static str,
    terms: impl Iterator<Item = (&'a Term, bool)>,
) -> AnyView {
    let item = |(term, is_member): (&Term, bool)| {
        let place = if is_member {
            ", itself in the module"
        } else {
            ""
        };
        let evidence = format!(
            " {} of {}, FDR {}{place}",
            term.overlap.shared,
            term.overlap.annotated,
            significant(term.q, 1)
        );
        view! { <li title=term.genes.clone()>{title(term)}<span class="muted">{evidence}</span></li> }
    };
    let items = terms.map(item).collect_vec();
    let none = items
        .is_empty()
        .then(|| view! { <p class="about">{none}</p> });
    view! { <div class="terms"><strong>{heading}</strong><ul aria-label=heading>{items}</ul>{none}</div> }.into_any()
}

fn card(shared: Regulation, view: Computed<Modules>) -> AnyView {
    let cards = Computed::<ModuleCards>::view_when(move || view.current().is_some());
    let meaning = move || {
        let (shown, cards) = (view.current()?.shown, cards.current()?);
        let meaning = cards.0.get(shown)?;
        Some([
            terms(
                "Function",
                "No gene set stands out.",
                meaning.functions.iter().take(3).map(|term| (term, false)),
            ),
            terms(
                "Likely regulators",
                "No factor's known targets stand out.",
                meaning
                    .regulators
                    .iter()
                    .map(|(term, is_member)| (term, *is_member)),
            ),
        ])
    };
    let heading = move || {
        let view = view.results()?;
        let name = format!(
            "{}: {}",
            GeneModules::name(view.shown),
            counted(view.found.modules[view.shown].len(), "gene")
        );
        Some(
            view! { <strong>{name}</strong><p>"Hubs: "{view.found.hubs(view.shown).join(", ")}</p> },
        )
    };
    let select = move |_| {
        let genes = untrack(|| view.current()).map(|view| view.found.gene_set(view.shown));
        genes
            .into_iter()
            .for_each(|genes| shared.app.selection.set(genes.into()))
    };
    let options = Signal::derive(move || {
        let (modules, cards) = (
            view.results().map_or(0, |view| view.found.modules.len()),
            cards.current(),
        );
        let function = |at: usize| {
            Some(format!(
                ": {}",
                title(cards.as_ref()?.0.get(at)?.functions.first()?)
            ))
        };
        (0..modules)
            .map(|at| {
                (
                    at.to_string(),
                    GeneModules::name(at) + &function(at).unwrap_or_default(),
                )
            })
            .collect()
    });
    let shown = Setting::new(
        move || view.results().map_or(0, |view| view.shown).to_string(),
        move |at: String| field!(shared.page, modules.shown).set(at.parse().unwrap_or(0)),
    );
    let files = move || {
        Some(
            cards
                .current()?
                .0
                .tables()
                .into_iter()
                .map(Into::into)
                .collect(),
        )
    };
    view! {
        <Show when=move || view.results().is_some()>
            <Section title="Module">
                <Pick label="Each module's function" value=shown options />
                {heading}
                <button on:click=select>"Select its genes"</button>
                <Results jobs=[cards.control] is_quiet=true>{meaning}</Results>
                <Downloads files />
            </Section>
        </Show>
    }
    .into_any()
}

pub fn view(shared: Regulation) -> AnyView {
    let (app, tab, view) = (
        shared.app,
        field!(shared.page, modules),
        Computed::<Modules>::view(),
    );
    let (settings, shown) = (field!(tab, settings), field!(tab, shown));
    let choice = Signal::derive(move || Some(view.results()?.course.clone()));
    let flu = EXAMPLES
        .iter()
        .find(|example| example.id == "flu_timecourse")
        .map(|example| example.data());
    let example = flu.filter(|data| files::is_available(&data.source)).map(|flu| {
        let source = flu.source.clone();
        let is_hidden = move || app.data().is_some_and(|data| data.source == source || !data.source.is_bundled());
        view! { <button hidden=is_hidden on:click=move |_| app.open(flu.clone())>"Try a time course"</button> }
    });
    view! {
        <Settings>
            <DatasetPanel>{example}</DatasetPanel>
            <Show when=move || view.results().is_some_and(|view| !view.course.axes.is_empty())>
                <Section title="Eigengene">
                    <div class="pair"><CoursePicker settings=field!(tab, course) choice /></div>
                </Section>
            </Show>
            <Section title="Modules">
                {control!(settings, smallest_module)}
                {control!(settings, sensitivity)}
                {control!(settings, merge_above)}
                <More title="The network">
                    {control!(settings, genes)}
                    {control!(settings, unsigned)}
                    {control!(settings, power)}
                </More>
            </Section>
        </Settings>
        <Results jobs=[app.reading.control, view.control]>
            <Tabs label="View" value=field!(shared.page, view) />
            <ReadingLine />
            <FigureView panel=view.panel("eigengene") height=230 />
            <FigureView panel=view.main() on_pick=move |at| shown.set(at) />
        </Results>
        <Aside>
            {card(shared, view)}
            <Section title="Power"><FigureView panel=view.panel("powers") height=160 /></Section>
            <SelectionPanel hint="Click a module, and then select its genes." />
        </Aside>
    }
    .into_any()
}
