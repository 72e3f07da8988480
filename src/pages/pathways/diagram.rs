//! What the Bayesian network and the factor graph share.

use heatweave_engine::pathways::Assignment;
use heatweave_figures::{
    Figure, Frame, Scene,
    pathways::{Diagram, Target, Viewpoint},
};
use heatweave_science::pathways::{QuerySettings, Variable};
use leptos::prelude::*;

use crate::{
    canvas::Gesture,
    pool::Shown,
    state::Setting,
    widgets::{FigureView, Pick, control, named},
};

#[component]
pub fn DiagramView(
    panel: Shown,
    /// The panel's figure.
    #[prop(into)]
    diagram: Callback<(), Option<Diagram>>,
    selected: Setting<Option<usize>>,
    #[prop(into)] on_target: Callback<Target>,

    #[prop(into)] hint: Signal<String>,
) -> impl IntoView {
    let viewpoint = RwSignal::new(Viewpoint::FITTED);
    // Drags are stored by the card's index, which means another card once their number changes.
    let cards = Memo::new(move |_| diagram.run(()).map(|diagram| diagram.cards()));
    Effect::watch(
        move || cards.track(),
        move |_, _, _| viewpoint.set(Viewpoint::FITTED),
        false,
    );
    let figure = move || {
        let mut diagram = diagram.run(())?;
        (diagram.viewpoint, diagram.selected) = (viewpoint.get(), selected.get());
        Some(diagram)
    };
    let card_at = move |frame, point| {
        let diagram = figure()?;
        Some(Target::of(diagram.tooltip(&Scene::of(&diagram, frame), point)?.pick?).card)
    };
    let dragged = StoredValue::new(None);
    let on_gesture = move |gesture: Gesture, frame: Frame| match gesture {
        Gesture::Drag {
            start, from, to, ..
        } => {
            if from == start {
                dragged.set_value(card_at(frame, start));
            }
            let by = [to[0] - from[0], to[1] - from[1]];
            match dragged.get_value() {
                Some(card) => viewpoint.write().drag(card, by),
                None => viewpoint.write().pan(by),
            }
        }
        Gesture::Pan(by) => viewpoint.write().pan(by),
        Gesture::Zoom { about, factor } => viewpoint.write().zoom_by(frame, about, factor),
        Gesture::DragEnd => {}
        Gesture::Reset => viewpoint.set(Viewpoint::FITTED),
        Gesture::Click { .. } => {}
    };
    let on_pick = Callback::new(move |pick: usize| untrack(|| on_target.run(Target::of(pick))));
    view! {
        <FigureView panel figure on_pick on_gesture zooms=true>
            <span class="muted hint">{hint}</span>
        </FigureView>
    }
}

/// The state that a list gives a variable; empty for none.
pub fn state_in(list: &[Assignment], variable: &str) -> String {
    list.iter()
        .filter(|one| one.variable == variable)
        .map(|one| &*one.state)
        .collect()
}

pub fn assign(list: &mut Vec<Assignment>, variable: &str, state: &str) {
    list.retain(|one| one.variable != variable);
    list.extend((!state.is_empty()).then(|| Assignment {
        variable: variable.to_owned(),
        state: state.to_owned(),
    }));
}

/// The state that a click leaves: the one clicked, unless it was set already.
pub fn toggled<'a>(list: &[Assignment], variable: &'a Variable, state: usize) -> &'a str {
    variable
        .states
        .get(state)
        .filter(|&state| *state != state_in(list, &variable.name))
        .map_or("", String::as_str)
}

/// Sets the selected variable's state without a pointer.
#[component]
pub fn StatePick(
    label: &'static str,
    list: Setting<Vec<Assignment>>,
    variable: Memo<Option<Variable>>,
) -> impl IntoView {
    let name = move || {
        variable
            .get()
            .map(|variable| variable.name)
            .unwrap_or_default()
    };
    let value = Setting::new(
        move || state_in(&list.get(), &name()),
        move |state: String| list.update(|list| assign(list, &untrack(name), &state)),
    );
    view! { <Pick label value options=Signal::derive(move || named(Some("Not set"), variable.get().into_iter().flat_map(|variable| variable.states))) /> }
}

#[component]
pub fn SolverSettings(settings: Setting<QuerySettings>) -> impl IntoView {
    view! {
        {control!(settings, solver)}
        {control!(settings, rounds)}
        {control!(settings, damping)}
    }
}
