//! The Report page: one figure at a time, beside what the whole report says and saves.

mod figure;
mod whole;

use heatweave_figures::{sheet::Sheet, style::Editable};
use heatweave_views::report::{Document, Pinned, Report, ReportFigure};
use leptos::prelude::*;

use crate::{
    pool::{Computed, Shared},
    state::{Setting, app, field},
    widgets::{
        Aside, Needs, Page, Results, Settings,
        export::{Proof, Proofs},
    },
};

#[derive(Clone, Copy)]
struct State {
    report: Setting<Report>,
    pinned: Computed<Pinned>,
    document: Memo<Option<Shared<Document>>>,
    /// The place of the figure in view, and that figure.
    place: Setting<usize>,
    figure: Setting<ReportFigure>,
    proofs: Proofs,
    /// The panel whose style is open, and its part that was clicked.
    styled: RwSignal<Option<usize>>,
    edited: RwSignal<Option<Editable>>,
}

impl State {
    fn new() -> Self {
        let (app, pinned, wanted) = (app(), Computed::<Pinned>::view(), RwSignal::new(0));
        let report = field!(app.project, report);
        let place = Setting::new(
            move || {
                wanted
                    .get()
                    .min(report.with(|report| report.figures.len().saturating_sub(1)))
            },
            move |place| wanted.set(place),
        );
        let figure = Setting::new(
            move || {
                report.with(|report| report.figures.get(place.get()).cloned().unwrap_or_default())
            },
            move |figure| {
                report.update(|report| {
                    report
                        .figures
                        .get_mut(place.peek())
                        .into_iter()
                        .for_each(|own| own.clone_from(&figure))
                })
            },
        );
        // Typing a caption must not draw the figure again.
        let drawn = Memo::new(move |_| {
            let mut drawn = ReportFigure {
                title: String::new(),
                notes: String::new(),
                ..figure.get()
            };
            drawn.pins.iter_mut().for_each(|pin| pin.caption = None);
            drawn
        });

        let proofs = Proofs::new(move |scale| {
            let figure = drawn.read();
            let parts = pinned
                .results()?
                .parts(&figure, &app.styles.get())
                .filter(|parts| !parts.is_empty())?;
            Some(Sheet::of_several(
                &parts,
                figure.columns,
                figure.paper,
                scale,
            ))
        });
        let document = Memo::new(move |_| {
            app.project
                .with(|project| Document::new(project, &*pinned.current()?))
                .map(Shared::new)
        });
        Self {
            report,
            pinned,
            document,
            place,
            figure,
            proofs,
            styled: RwSignal::default(),
            edited: RwSignal::default(),
        }
    }
}

pub fn page() -> AnyView {
    let state = State::new();
    let State {
        place,
        proofs,
        edited,
        ..
    } = state;
    let figures = Memo::new(move |_| state.report.with(|report| report.figures.len()));
    let has_figures = Memo::new(move |_| figures.get() > 0);
    let tab = move |at: usize| view! { <button aria-pressed=move || (place.get() == at).to_string() on:click=move |_| place.set(at)>{format!("Figure {}", at + 1)}</button> };
    let caption = move || {
        let run = |(text, is_bold): &(String, bool)| view! { <span class:lead=*is_bold>{format!("{text} ")}</span> };
        Some(
            state
                .document
                .get()?
                .plates
                .get(place.get())?
                .caption
                .iter()
                .map(run)
                .collect_view(),
        )
    };
    let content = move || {
        match has_figures.get() {
        false => view! {
            <Needs what="Nothing is pinned yet. Press Pin under any figure, and it comes here with the settings that it had. Pinned panels make lettered figures, and a report with their methods and references.">
                <a class="button" href="#/cluster">"Go to the heat map"</a>
            </Needs>
        }
        .into_any(),
        true => untrack(|| view! {
            <Page>
                <Settings>{figure::settings(state)}</Settings>
                <Results jobs=[state.pinned.control] is_quiet=true>
                    <div class="tabs" role="group" aria-label="Figures">{move || (0..figures.get()).map(tab).collect_view()}</div>
                    <figure class="plate">
                        <Proof proofs edited on_part=Callback::new(move |part| state.styled.set(Some(part))) />
                        <figcaption>{caption}</figcaption>
                    </figure>
                </Results>
                <Aside>{whole::aside(state)}</Aside>
            </Page>
            {figure::style_dialog(state)}
        }.into_any()),
    }
    };
    content.into_any()
}
