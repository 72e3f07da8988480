//! A figure on a canvas, with its tip, its tables and its export.

use std::sync::Arc;

use heatweave_engine::Table;
use heatweave_figures::{Figure, Frame, Point, Probe, Scene};
use leptos::{html, prelude::*};
use leptos_use_device_pixel_ratio::use_device_pixel_ratio;
use leptos_use_element_size::use_element_size;
use web_sys::{KeyboardEvent, PointerEvent, WheelEvent};

use super::{Dialog, export::Export, table::Tables};
use crate::{
    canvas::{self, Gesture, Pointers},
    loading::later,
    state::app,
};

type MakeTables = Callback<(), Vec<Table>>;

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
    /// Names its files: "heat-map".
    name: &'static str,
    #[prop(into)] figure: Drawing,
    /// Its data, for the Table button and for export.
    #[prop(optional, into)]
    tables: Option<MakeTables>,
    /// Sentences for a paper's methods, after the one on the dataset.
    #[prop(optional, into)]
    methods: Option<Callback<(), String>>,
    /// In pixels. Without it the figure shares the room that its parent has.
    #[prop(optional)]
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
        }
    });
    let drawn = StoredValue::new(None::<(Arc<dyn Figure>, Scene)>);
    let description = RwSignal::new(None::<String>);
    let tip = RwSignal::new(None::<(Point, Probe)>);
    Effect::new(move |_| {
        let (frame, canvas) = (frame.get(), canvas.get()?);
        let figure = figure
            .get()
            .filter(|_| frame.width.min(frame.height) >= 40.0);
        drawn.set_value(figure.clone().map(|figure| {
            let mut scene = Scene::of(&*figure, frame);
            canvas::paint(&canvas, &scene);
            (scene.rasters, scene.marks) = Default::default();
            (figure, scene)
        }));
        description.set(figure.map(|figure| figure.description()));
        tip.maybe_update(|tip| tip.take().is_some());
        Some(())
    });

    let probe = move |point| {
        drawn.with_value(|drawn| {
            drawn
                .as_ref()
                .and_then(|(figure, scene)| figure.probe(scene, point))
        })
    };
    let act = move |gesture: Gesture| {
        if let (Gesture::Click { at, .. }, Some(on_pick)) = (gesture, on_pick) {
            probe(at)
                .and_then(|probe| probe.pick)
                .into_iter()
                .for_each(|pick| on_pick.run(pick));
        }
        if let Some(on_gesture) = on_gesture {
            untrack(|| on_gesture.run((gesture, frame.get())));
        }
    };
    let hover = move |event: &PointerEvent| {
        let point = Pointers::point(event);
        tip.set(probe(point).map(|probe| (point, probe)));
    };
    let pointers = StoredValue::new(Pointers::default());
    let press = move |event: PointerEvent| {
        if event.button() == 0 {
            let _ = canvas
                .get_untracked()
                .map(|canvas| canvas.set_pointer_capture(event.pointer_id()));
            pointers.write_value().press(&event);
            hover(&event);
        }
    };
    let travel = move |event: PointerEvent| {
        let gestures = pointers.write_value().travel(&event);
        gestures.into_iter().for_each(act);
        if !pointers.read_value().is_pressed() {
            hover(&event);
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
    let key = move |event: KeyboardEvent| {
        if let Some(gesture) = Gesture::of_key(&event, frame.get_untracked()) {
            event.prevent_default();
            act(gesture);
        }
    };
    let is_clickable = on_pick.is_some() || on_gesture.is_some();
    let (is_exporting, shows_tables) = (RwSignal::new(false), RwSignal::new(false));
    let is_empty = move || description.read().is_none();
    let zoom = move |inwards| act(Gesture::zoom_step(frame.get_untracked(), inwards));
    view! {
        <div class="figure" class:fills=height.is_none()>
            <div class="canvas" node_ref=holder style:height=height.map(|height| format!("{height}px"))>
                <canvas
                    node_ref=canvas
                    role="img"
                    aria-label=description
                    hidden=is_empty
                    tabindex=on_gesture.map(|_| "0")
                    class:grabs=on_gesture.is_some()
                    class:picks=move || is_clickable && tip.with(|tip| tip.as_ref().is_some_and(|(_, probe)| probe.pick.is_some()))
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
                ></canvas>
                {move || tip.get().map(|(point, probe)| tip_view(&probe.tip, point, frame.get()))}
            </div>
            <div class="toolbar" class:idle=is_empty>
                {children.map(|children| children())}
                <span class="spacer"></span>
                {zooms.then(|| view! {
                    <button class="quiet" aria-label="Zoom out" on:click=move |_| zoom(false)>"−"</button>
                    <button class="quiet" aria-label="Zoom in" on:click=move |_| zoom(true)>"+"</button>
                    <button class="quiet" on:click=move |_| act(Gesture::Reset)>"Fit"</button>
                })}
                {tables.map(|_| view! { <button class="quiet" on:click=move |_| shows_tables.set(true)>"Table"</button> })}
                <button class="quiet" on:click=move |_| is_exporting.set(true)>"Export"</button>
            </div>
            <Dialog title="Export" is_open=is_exporting>
                {later!(|name: &'static str, figure: Drawing, frame: Memo<Frame>, tables: Option<MakeTables>, methods: Option<Callback<(), String>>| view! {
                    <Export name figure on_screen=frame.get_untracked() tables methods />
                })}
            </Dialog>
            <Dialog title="Tables" is_open=shows_tables>
                {tables.map(|tables| later!(|tables: MakeTables| view! { <Tables tables=tables.run(()) /> }))}
            </Dialog>
        </div>
    }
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
