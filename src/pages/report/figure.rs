//! The controls of one of the report's figures, and of its panels.

use heatweave_figures::sheet::{Paper, Sheet};
use heatweave_views::report::{MOST_PANELS, Pin};
use leptos::prelude::*;

use super::State;
use crate::{
    state::{Setting, app, field},
    widgets::{
        Dialog, More, Number, Pick, Section, Text, TextArea, Toggle,
        export::{PaperSize, Proof, Proofs, SaveButtons, StyleEditor},
        once,
    },
};

/// A field of a pin, which outlasts the pin for as long as its controls do.
fn of_pin<T: crate::state::Value + Default>(
    state: State,
    at: usize,
    read: fn(&Pin) -> T,
    write: fn(&mut Pin, T),
) -> Setting<T> {
    Setting::new(
        move || {
            state
                .figure
                .with(|figure| figure.pins.get(at).map(read).unwrap_or_default())
        },
        move |value: T| {
            state.figure.update(|figure| {
                figure
                    .pins
                    .get_mut(at)
                    .into_iter()
                    .for_each(|pin| write(pin, value.clone()))
            })
        },
    )
}

fn panel(state: State, at: usize) -> AnyView {
    let (
        State {
            figure,
            report,
            place,
            ..
        },
        styles,
    ) = (state, app().styles);
    let usual = Memo::new(move |_| {
        let part = figure.with(|figure| {
            state
                .pinned
                .results()?
                .part(figure.pins.get(at)?, &styles.get())
        });
        part.map(|part| part.styling.title(&part.figure.title()))
    });
    let own = of_pin(
        state,
        at,
        |pin| pin.caption.clone(),
        |pin, caption| pin.caption = caption,
    );
    let caption = Setting::new(
        move || own.get().or_else(|| usual.get()).unwrap_or_default(),
        move |caption| own.set(Some(caption)),
    );
    let name = move || {
        usual
            .get()
            .or_else(|| figure.with(|figure| Some(figure.pins.get(at)?.subject.panel.clone())))
    };
    let move_to = move |to| report.update(|report| report.move_pin([place.peek(), at], to));
    let home = Setting::new(
        move || place.get().to_string(),
        move |to: String| move_to(to.parse().ok()),
    );
    let homes = Signal::derive(move || {
        report.with(|report| {
            let figures = report
                .figures
                .iter()
                .enumerate()
                .filter(|(at, own)| own.pins.len() < MOST_PANELS || *at == place.get());
            let figures = figures.map(|(at, _)| (at.to_string(), format!("Figure {}", at + 1)));
            Vec::from_iter(
                figures.chain([(report.figures.len().to_string(), "A new figure".to_owned())]),
            )
        })
    });
    let swap =
        move |other: usize| once(move || figure.update(|figure| figure.pins.swap(at, other)));
    let style = move |_| {
        state.edited.set(None);
        state.styled.set(Some(at));
    };
    view! {
        <li>
            <p><strong>{move || figure.with(|figure| figure.letter(at))}</strong>" "{name}</p>
            <div class="buttons">
                <button class="quiet" aria-label="Earlier" title="Earlier" disabled=at == 0 on:click=swap(at.saturating_sub(1))>"↑"</button>
                <button class="quiet" aria-label="Later" title="Later" disabled=move || figure.with(|figure| figure.pins.len() <= at + 1) on:click=swap(at + 1)>"↓"</button>
                <button class="quiet" disabled=move || usual.read().is_none() on:click=style>"Style"</button>
                <button class="quiet" on:click=once(move || move_to(None))>"Remove"</button>
            </div>
            <More title="Caption and place">
                <TextArea label="Caption" value=caption />
                <Text label="Heading" value=of_pin(state, at, |pin| pin.heading.clone(), |pin, heading| pin.heading = heading) about="Written over the panel, beside its letter." />
                <Toggle label="A row to itself" value=of_pin(state, at, |pin| pin.is_wide, |pin, is_wide| pin.is_wide = is_wide) />
                <Pick label="In" value=home options=homes />
            </More>
        </li>
    }
    .into_any()
}

pub fn settings(state: State) -> AnyView {
    let State {
        figure,
        report,
        place,
        proofs,
        ..
    } = state;
    let panels = Memo::new(move |_| (place.get(), figure.with(|figure| figure.pins.len())));
    let move_up = once(move || {
        let at = place.peek();
        report.update(|report| report.figures.swap(at, at.saturating_sub(1)));
        place.set(at.saturating_sub(1));
    });
    view! {
        <Section title=Signal::derive(move || format!("Figure {}", place.get() + 1))>
            <Text label="Figure title" value=field!(figure, title) />
            <ul class="pins" aria-label="Panels">{move || (0..panels.get().1).map(|at| untrack(|| panel(state, at))).collect_view()}</ul>
            <TextArea label="Notes on the figure" value=field!(figure, notes) />
            <button hidden=move || place.get() == 0 on:click=move_up>"Move the figure earlier"</button>
        </Section>
        <Section title="Layout">
            <Number label="Columns" value=field!(figure, columns) range=1.0..=6.0 />
            <Toggle label="Capital letters" value=field!(figure, has_capitals) />
            <PaperSize paper=field!(figure, paper) proofs />
        </Section>
    }
    .into_any()
}

pub fn save(state: State) -> AnyView {
    let name = Signal::derive(move || format!("figure-{}", state.place.get() + 1));
    view! { <SaveButtons name proofs=state.proofs disabled=Signal::derive(move || state.proofs.seen.read().is_none()) /> }.into_any()
}

/// One panel alone, at the size that it has in its figure.
fn style(state: State, at: usize) -> AnyView {
    let (
        State {
            figure,
            pinned,
            edited,
            ..
        },
        styles,
    ) = (state, app().styles);
    let look = of_pin(
        state,
        at,
        |pin| pin.look.clone(),
        |pin, look| pin.look = look,
    );
    let pin = move || figure.with(|figure| figure.pins.get(at).cloned());
    let scope = untrack(pin).map(|pin| pin.scope).unwrap_or_default();
    let table = of_pin(
        state,
        at,
        |pin| pin.subject.settings.styles.table.clone(),
        |pin, table| {
            std::sync::Arc::make_mut(&mut pin.subject.settings)
                .styles
                .table = table
        },
    );
    let cell = state
        .proofs
        .seen
        .read_untracked()
        .as_ref()
        .and_then(|seen| seen.cells.get(at).copied());
    let proofs = Proofs::new(move |scale| {
        let (mut own, whole) = (figure.get(), figure.get().paper);
        own.pins = Vec::from_iter(pin());
        let paper = cell.map_or(whole, |cell| Paper {
            width: cell.width() / whole.units(),
            height: Some(cell.height() / whole.units()),
            ..whole
        });
        Some(Sheet::of_several(
            &pinned.results()?.parts(&own, &styles.get())?,
            1,
            paper,
            scale,
        ))
    });
    let columns = Memo::new(move |_| {
        let pinned = pinned.results()?;
        let drawn = pinned.drawn(&pin()?)?;
        pinned
            .stylist(drawn, Default::default())
            .columns(&drawn.panel)
    });
    view! {
        <div class="export">
            <Proof proofs edited />
            <div class="stack"><StyleEditor look proofs edited columns scope table /></div>
        </div>
    }
    .into_any()
}

pub fn style_dialog(state: State) -> AnyView {
    let is_open = RwSignal::new(false);
    Effect::new(move || is_open.set(state.styled.read().is_some()));
    view! { <Dialog title="Style" is_open>{state.styled.get_untracked().map(|at| untrack(|| style(state, at)))}</Dialog> }.into_any()
}
