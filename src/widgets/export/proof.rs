//! A sheet as it will be saved, on which a click picks something to edit.

use heatweave_figures::{
    Rect,
    sheet::{Paper, Scaling, Sheet, lacking_letters},
    style::Editable,
};
use leptos::{html, prelude::*};
use web_sys::MouseEvent;

use crate::canvas;

const PROOF_PIXELS: f32 = 1500.0;

type Make = dyn Fn(Scaling) -> Option<Sheet> + Send + Sync;

/// What controls need to know of the sheet that is in view.
#[derive(Clone, PartialEq)]
pub struct Seen {
    pub paper: Paper,
    /// In the paper's unit, and in the scene's.
    pub size: [f32; 2],
    pub extent: [f32; 2],
    pub editables: Vec<Editable>,
    pub takes_labels: bool,
    pub cells: Vec<Rect>,
    pub lacking_letters: Option<String>,
}

/// Makes a sheet at any resolution.
#[derive(Clone, Copy)]
pub struct Proofs {
    make: StoredValue<Box<Make>>,
    pub seen: RwSignal<Option<Seen>>,
}

impl Proofs {
    pub fn new(make: impl Fn(Scaling) -> Option<Sheet> + Send + Sync + 'static) -> Self {
        Self {
            make: StoredValue::new(Box::new(make)),
            seen: RwSignal::new(None),
        }
    }

    pub fn sheet(self, scale: Scaling) -> Option<Sheet> {
        self.make.with_value(|make| make(scale))
    }
}

#[component]
pub fn Proof(
    proofs: Proofs,
    edited: RwSignal<Option<Editable>>,
    /// Given the lettered part that is clicked.
    #[prop(optional, into)]
    on_part: Option<Callback<usize>>,
) -> impl IntoView {
    let (canvas, seen) = (NodeRef::<html::Canvas>::new(), proofs.seen);
    Effect::new(move |_| {
        let canvas = canvas.get()?;
        let sheet = proofs.sheet(&|frame| PROOF_PIXELS / frame.width.max(frame.height));
        seen.set(sheet.map(|sheet| {
            canvas::paint(&canvas, &sheet.scene);
            Seen {
                paper: sheet.paper,
                size: sheet.size(),
                extent: [sheet.scene.frame.width, sheet.scene.frame.height],
                lacking_letters: lacking_letters(sheet.texts()),
                takes_labels: sheet.scene.takes_labels,
                editables: sheet.scene.editables,
                cells: sheet.cells,
            }
        }));
        Some(())
    });
    let under = move |event: &MouseEvent| {
        let (seen, canvas) = (seen.read_untracked(), canvas.get_untracked()?);
        let seen = seen.as_ref()?;
        let point = [event.offset_x(), event.offset_y()]
            .map(|pixels| pixels as f32 * seen.extent[0] / canvas.client_width() as f32);
        let editable = seen
            .editables
            .iter()
            .find(|editable| editable.area.contains(point));
        Some((
            editable.cloned(),
            seen.cells.iter().position(|cell| cell.contains(point)),
        ))
    };
    let is_over = RwSignal::new(false);
    let click = move |event: MouseEvent| {
        let (editable, part) = under(&event).unwrap_or_default();
        if editable.is_some() || part.is_some() {
            edited.set(editable);
        }
        on_part
            .zip(part)
            .into_iter()
            .for_each(|(on_part, part)| on_part.run(part));
    };
    view! {
        <div class="preview" hidden=move || seen.read().is_none()>
            <canvas node_ref=canvas aria-hidden="true" class:picks=is_over on:click=click
                on:mousemove=move |event| is_over.set(under(&event).is_some_and(|(editable, part)| editable.is_some() || part.is_some()))></canvas>
            <p class="about">"Click a title, an axis or the legend to edit it."</p>
        </div>
    }
}
