//! A figure on a canvas, with its tip, its tables and its export.

use std::sync::Arc;

use heatweave_figures::{
    Figure, Frame, Point, Scene, Tooltip,
    style::{Editable, Styling},
};
use heatweave_views::{Page, Panel, report::Pin};
use leptos::{html, prelude::*};
use leptos_use_device_pixel_ratio::use_device_pixel_ratio;
use leptos_use_element_size::use_element_size;
use wasm_bindgen::JsCast;
use web_sys::{Element, FocusEvent, KeyboardEvent, PointerEvent, WheelEvent};

use super::{
    Dialog,
    controls::{once, unique_id},
    export::Export,
    table::Tables,
};
use crate::{
    canvas::{self, Gesture, KeyPointer, Pointers},
    loading::later,
    pool::Shown,
    state::{App, Message, app},
};

const TOOLBAR_HEIGHT: f32 = 44.0;

/// A closure that gives the figure, or nothing while there is none.
#[derive(Clone, Copy)]
pub struct Drawing(Memo<Option<Arc<dyn Figure>>>);

impl<F: Figure + 'static, Make: Fn() -> Option<F> + Send + Sync + 'static> From<Make> for Drawing {
    fn from(make: Make) -> Self {
        Self::erased(Box::new(move || make().map(|figure| Arc::new(figure) as _)))
    }
}

impl Drawing {
    fn erased(make: Box<dyn Fn() -> Option<Arc<dyn Figure>> + Send + Sync>) -> Self {
        Self(Memo::new_with_compare(move |_| make(), |_, _| true))
    }

    pub fn get(self) -> Option<Arc<dyn Figure>> {
        self.0.get()
    }
}

#[component]
pub fn FigureView(
    panel: Shown,
    /// The panel's figure as the page has zoomed or marked it.
    #[prop(optional, into)]
    figure: Option<Drawing>,
    /// In pixels. Without it the figure shares the room that its parent has.
    #[prop(optional_no_strip, into)]
    height: Option<u32>,
    /// Given the `pick` of whatever is clicked.
    #[prop(optional, into)]
    on_pick: Option<Callback<usize>>,
    /// Makes the figure take drags and keys.
    #[prop(optional, into)]
    on_gesture: Option<Callback<(Gesture, Frame)>>,
    /// Makes it take the wheel too, and adds buttons for zooming.
    #[prop(optional)]
    zooms: bool,
    /// More for the bar under the figure.
    #[prop(optional)]
    children: Option<Children>,
) -> impl IntoView {
    let figure = figure.unwrap_or_else(|| {
        Drawing::erased(Box::new(move || Some(panel.panel.get()?.figure.clone())))
    });
    let (holder, canvas) = (NodeRef::<html::Div>::new(), NodeRef::<html::Canvas>::new());
    let (size, density, is_dark) = (
        use_element_size(holder),
        use_device_pixel_ratio(),
        app().is_dark,
    );
    let frame = Memo::new(move |_| {
        let [width, height] = [size.width, size.height].map(|side| side.get().floor() as f32);
        let scale = canvas::safe_scale(width, height, density.get() as f32);
        Frame {
            width,
            height,
            scale,
            is_dark: is_dark.get(),
            is_export: false,
            beside_legend: None,
        }
    });
    let (app, page) = (app(), app().page.get_untracked());
    let is_own = page != Page::Learn;
    let styling: Memo<Arc<Styling>> = Memo::new(move |_| {
        let panel = panel.panel.get().filter(|_| is_own);
        let part = panel.map(|panel| {
            app.stylist().part(
                &panel,
                app.styles.with(|styles| styles.look(page, panel.name)),
            )
        });
        part.map(|part| part.styling).unwrap_or_default()
    });
    let (is_exporting, shows_tables, edited) = (
        RwSignal::new(false),
        RwSignal::new(false),
        RwSignal::new(None::<Editable>),
    );
    // Only what matches the settings can be saved, and a dialog holds the panel that it opened on.
    let is_stale = Memo::new(move |_| !panel.control.is_current());
    let drawn = StoredValue::new(None::<(Arc<dyn Figure>, Scene)>);
    let description = RwSignal::new(None::<String>);
    let tip = RwSignal::new(None::<(Point, Tooltip)>);
    Effect::new(move |_| {
        let (frame, canvas) = (frame.get(), canvas.get()?);
        let figure = figure
            .get()
            .filter(|_| frame.width.min(frame.height) >= 40.0);
        drawn.set_value(figure.clone().map(|figure| {
            let mut scene = Scene::styled(&*figure, frame, styling.get());
            canvas::paint(&canvas, &scene);
            (scene.rasters, scene.marks) = Default::default();
            (figure, scene)
        }));
        description.set(figure.map(|figure| figure.description()));
        tip.maybe_update(|tip| tip.take().is_some());
        Some(())
    });

    let editable = move |point| {
        let found = drawn.with_value(|drawn| drawn.as_ref()?.1.editable_at(point).cloned());
        found.filter(|_| is_own && !is_stale.get_untracked())
    };
    let tooltip = move |point| match editable(point) {
        Some(_) => Some(Tooltip {
            text: "Click to edit".to_owned(),
            pick: None,
        }),
        None => drawn.with_value(|drawn| {
            drawn
                .as_ref()
                .and_then(|(figure, scene)| figure.tooltip(scene, point))
        }),
    };
    // Until it is zoomed, a figure leaves upward swipes to the page, which it may fill.
    let (is_zoomed, finger_drags) = (RwSignal::new(false), RwSignal::new(false));
    let act = move |gesture: Gesture| {
        if let Gesture::Click { at, .. } = gesture
            && let Some(editable) = editable(at)
        {
            edited.set(Some(editable));
            return is_exporting.set(true);
        }
        if let Gesture::Zoom { .. } | Gesture::Reset = gesture {
            is_zoomed.set(gesture != Gesture::Reset);
        }
        if let (Gesture::Click { at, .. }, Some(on_pick)) = (gesture, on_pick) {
            tooltip(at)
                .and_then(|tooltip| tooltip.pick)
                .into_iter()
                .for_each(|pick| on_pick.run(pick));
        }
        if let Some(on_gesture) = on_gesture {
            let as_drawn = drawn.with_value(|drawn| Some(drawn.as_ref()?.1.frame));
            untrack(|| on_gesture.run((gesture, as_drawn.unwrap_or_else(|| frame.get()))));
        }
    };
    let hover = move |point: Point| tip.set(tooltip(point).map(|tooltip| (point, tooltip)));
    let pointers = StoredValue::new(Pointers::default());
    let press = move |event: PointerEvent| {
        if event.button() == 0 {
            let _ = canvas
                .get_untracked()
                .map(|canvas| canvas.set_pointer_capture(event.pointer_id()));
            pointers.write_value().press(&event);
            hover(Pointers::point(&event));
        }
    };
    let travel = move |event: PointerEvent| {
        let gestures = pointers
            .write_value()
            .travel(&event, finger_drags.get_untracked());
        gestures.into_iter().for_each(act);
        if !pointers.read_value().is_pressed() {
            hover(Pointers::point(&event));
        }
    };
    let release = move |event: PointerEvent| {
        let gesture = pointers.write_value().release(&event);
        gesture.into_iter().for_each(act);
    };
    let wheel = move |event: WheelEvent| {
        if zooms {
            event.prevent_default();
            act(Gesture::of_wheel(&event));
        }
    };
    let key_pointer = RwSignal::new(None::<KeyPointer>);
    let key = move |event: KeyboardEvent| {
        let frame = frame.get_untracked();
        if let Some((pointer, gesture)) =
            KeyPointer::after_key(key_pointer.get_untracked(), &event, frame)
        {
            // Slides and an enlarged figure take some of the same keys.
            event.stop_propagation();
            event.prevent_default();
            key_pointer.set(pointer);
            tip.set(None);
            pointer.into_iter().for_each(|pointer| hover(pointer.at));
            gesture.into_iter().for_each(act);
        } else if let Some(gesture) = Gesture::of_key(&event, frame).filter(|_| zooms) {
            event.prevent_default();
            act(gesture);
        }
    };
    let crosshair = |KeyPointer { at: [x, y], start }| {
        view! { <div class="crosshair" class:holding=start.is_some() style=format!("left:{x}px;top:{y}px")></div> }
    };
    let (keys_id, is_enlarged) = (unique_id(), RwSignal::new(false));

    let is_clickable = on_pick.is_some() || on_gesture.is_some();
    let close = move |is_open: RwSignal<bool>| is_open.maybe_update(std::mem::take);
    Effect::watch(
        move || (panel.panel.get(), is_stale.get()),
        move |_, _, _| [is_exporting, shows_tables].map(close),
        false,
    );
    let escape = move |event: KeyboardEvent| {
        if event.key() == "Escape" && !is_exporting.get() && !shows_tables.get() {
            is_enlarged.set(false);
        }
    };
    // The focus must not go to something that the figure covers.
    let leave = move |event: FocusEvent| {
        let next = event
            .related_target()
            .and_then(|next| next.dyn_into::<Element>().ok());
        if next.is_some_and(|next| next.matches(".enlarged *") == Ok(false)) {
            is_enlarged.try_set(false);
        }
    };
    let needed = Memo::new(move |_| {
        figure
            .get()
            .map_or(0.0, |figure| figure.least_height(size.width.get() as f32))
    });
    let fixed_height =
        move || height.map(|height| format!("{}px", needed.get().max(height as f32)));
    let least_height = move || {
        (height.is_none() && needed.get() > 0.0 && !is_enlarged.get())
            .then(|| format!("{}px", needed.get() + TOOLBAR_HEIGHT))
    };
    let is_empty = move || description.read().is_none();
    let zoom = move |inwards| act(Gesture::zoom_step(frame.get_untracked(), inwards));
    view! {
        <div class="figure" class:fills=height.is_none() class:enlarged=is_enlarged style:min-height=least_height on:keydown=escape on:focusout=leave>
            <div class="canvas" node_ref=holder style:height=fixed_height>
                <canvas
                    node_ref=canvas
                    role="img"
                    aria-label=description
                    hidden=is_empty
                    aria-describedby=keys_id.clone()
                    tabindex=is_clickable.then_some("0")
                    class:grabs=on_gesture.is_some()
                    class:scrolls=move || !(finger_drags.get() || zooms && (is_zoomed.get() || is_enlarged.get()))
                    class:picks=move || is_clickable && tip.with(|tip| tip.as_ref().is_some_and(|(_, tooltip)| tooltip.pick.is_some()))
                    style:width=move || format!("{}px", frame.get().width)
                    style:height=move || format!("{}px", frame.get().height)
                    on:pointerdown=press
                    on:pointermove=travel
                    on:pointerup=release
                    on:pointercancel=release
                    on:pointerleave=move |event| if event.pointer_type() == "mouse" { tip.set(None) }
                    on:dblclick=move |_| act(Gesture::Reset)
                    on:wheel=wheel
                    on:keydown=key
                    on:blur=move |_| if key_pointer.try_update(Option::take).flatten().is_some() { tip.set(None) }
                ></canvas>
                <p class="keys" id=keys_id>{move || if key_pointer.read().is_some() { KeyPointer::KEYS } else if is_clickable { KeyPointer::OFFER } else { "" }}</p>
                {move || key_pointer.get().map(crosshair)}
                <div aria-live=move || key_pointer.read().is_some().then_some("polite")>
                    {move || tip.get().map(|(point, tooltip)| tip_view(&tooltip.text, point, frame.get()))}
                </div>
            </div>
            <div class="toolbar" class:idle=is_empty>
                {children.map(|children| children())}
                <span class="spacer"></span>
                {on_gesture.map(|_| view! {
                    <button class="quiet for-touch" aria-pressed=move || finger_drags.get().to_string() on:click=move |_| finger_drags.update(|drags| *drags = !*drags)>"Drag to edit"</button>
                })}
                {zooms.then(|| view! {
                    <button class="quiet" aria-label="Zoom out" on:click=move |_| zoom(false)>"−"</button>
                    <button class="quiet" aria-label="Zoom in" on:click=move |_| zoom(true)>"+"</button>
                    <button class="quiet" on:click=move |_| act(Gesture::Reset)>"Fit"</button>
                })}
                <span class="figure-actions">
                    <button class="quiet enlarge" aria-label="Enlarge" title="Fill the window, or go back" aria-pressed=move || is_enlarged.get().to_string() on:click=move |_| is_enlarged.update(|is| *is = !*is)></button>
                    <button class="quiet" disabled=is_stale on:click=move |_| shows_tables.set(true)>"Table"</button>
                    <button class="quiet" hidden=!is_own disabled=is_stale title="Add it to the report, with its settings" on:click=once(move || pin(app, panel, figure))>"Pin"</button>
                    <button class="quiet" disabled=is_stale on:click=move |_| { edited.set(None); is_exporting.set(true) }>"Export"</button>
                </span>
            </div>
            <Dialog title="Export" is_open=is_exporting>
                {later!(|panel: Shown, figure: Drawing, frame: Memo<Frame>, edited: RwSignal<Option<Editable>>| view! { <Export panel figure edited on_screen=frame.get_untracked() /> })}
            </Dialog>
            <Dialog title="Tables" is_open=shows_tables>
                {later!(|panel: Shown| panel.panel.get_untracked().map(|panel| view! { <Tables tables=panel.tables.clone() /> }))}
            </Dialog>
        </div>
    }
}

fn pin(app: App, shown: Shown, figure: Drawing) {
    let Some((panel, figure)) = untrack(|| shown.panel.get().zip(figure.get())) else {
        return;
    };
    let (mut project, page, panel) = (
        app.project.peek(),
        app.page.get_untracked(),
        Panel {
            figure,
            ..Panel::clone(&panel)
        },
    );
    let pin = Pin::new(&project, page, &panel, |source| {
        untrack(|| shown.control.reads(source))
    });
    let figure = project.report.add(pin);
    app.history.update(|history| history.replace(project));
    app.say(Message::passing(format!(
        "Pinned to Figure {figure} of the report."
    )));
}

/// Beside the pointer, on the side with more room.
fn tip_view(text: &str, [x, y]: Point, frame: Frame) -> AnyView {
    let side = |at: f32, extent: f32, near: &str, far: &str| {
        if at < extent / 2.0 {
            format!("{near}:{}px;", at + 14.0)
        } else {
            format!("{far}:{}px;", extent - at + 10.0)
        }
    };
    let lines = text
        .lines()
        .map(|line| view! { <div>{line.to_owned()}</div> })
        .collect_view();
    let place = side(x, frame.width, "left", "right") + &side(y, frame.height, "top", "bottom");
    view! { <div class="tip" role="tooltip" style=place>{lines}</div> }.into_any()
}
