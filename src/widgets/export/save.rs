//! A sheet as PDF, SVG or PNG, or on the clipboard.

use heatweave_figures::{
    pdf::pdf,
    render::{PNG_HEADER, resolution_chunk, svg},
    sheet::{Paper, for_print},
};
use heatweave_science::text::count;
use js_sys::{Array, Promise};
use leptos::prelude::*;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{Blob, HtmlCanvasElement};

use super::Proofs;
use crate::{browser, canvas};

const NO_ROOM: &str =
    "The browser has no room for a picture this large. Choose a smaller size, or save the PDF.";

fn png_scale(paper: Paper, [width, height]: [f32; 2]) -> f32 {
    canvas::safe_scale(width, height, paper.density())
}

/// The promise of a PNG, which is of null if the browser cannot make it, and its pixels to the inch.
fn png(proofs: Proofs) -> Option<(Promise, f32)> {
    let paper = proofs.seen.read_untracked().as_ref()?.paper;
    let sheet = untrack(|| proofs.sheet(&|frame| png_scale(paper, [frame.width, frame.height])))?;
    let canvas: HtmlCanvasElement = document().create_element("canvas").ok()?.unchecked_into();
    canvas::paint(&canvas, &sheet.scene)?;
    let promise = Promise::new(&mut |keep, _| {
        let _ = canvas
            .to_blob(&keep)
            .or_else(|_| keep.call1(&JsValue::NULL, &JsValue::NULL).map(drop));
    });
    Some((
        promise,
        paper.dpi * sheet.scene.frame.scale / paper.density(),
    ))
}

async fn with_resolution(png: Option<(Promise, f32)>) -> Option<Blob> {
    let (promise, dpi) = png?;
    let png: Blob = JsFuture::from(promise).await.ok()?.dyn_into().ok()?;
    let [header, rest] = [
        png.slice_with_i32_and_i32(0, PNG_HEADER as i32),
        png.slice_with_i32(PNG_HEADER as i32),
    ];
    Some(browser::blob_of(&Array::of3(
        &*header.ok()?,
        &browser::blob(&resolution_chunk(dpi)),
        &*rest.ok()?,
    )))
}

#[component]
pub fn SaveButtons(
    #[prop(into)] name: Signal<String>,
    proofs: Proofs,
    #[prop(optional, into)] disabled: Signal<bool>,
) -> impl IntoView {
    let (failure, is_copied) = (RwSignal::new(None::<&str>), RwSignal::new(false));
    let file = move |ending: &str| format!("{}.{ending}", name.get_untracked());
    let sheet = move || untrack(|| proofs.sheet(&for_print));
    let save_pdf = move |_| {
        let bytes = sheet().map(|sheet| pdf(&name.get_untracked(), &[sheet.into()]));
        bytes
            .iter()
            .for_each(|bytes| browser::download(&file("pdf"), &browser::blob(bytes)));
    };
    let save_svg = move |_| {
        sheet().iter().for_each(|sheet| {
            browser::download(&file("svg"), &browser::blob(svg(sheet).as_bytes()))
        })
    };
    let save_png = move |_| {
        let (png, file) = (png(proofs), file("png"));
        spawn_local(async move {
            let png = with_resolution(png).await;
            failure.try_set(png.is_none().then_some(NO_ROOM));
            png.iter().for_each(|png| browser::download(&file, png));
        });
    };
    let copy = move |_| {
        let Some(copied) = png(proofs).map(|(png, _)| browser::copy_picture(&png)) else {
            return failure.set(Some(NO_ROOM));
        };
        spawn_local(async move {
            let has_worked = copied.await;
            failure.try_set(
                (!has_worked).then_some("The browser refused to copy. Save the PNG instead."),
            );
            is_copied.try_set(has_worked);
            browser::pause(std::time::Duration::from_millis(1500)).await;
            is_copied.try_set(false);
        });
    };
    let png_size = move || {
        let seen = proofs.seen.read();
        let seen = seen.as_ref()?;
        let scale = png_scale(seen.paper, seen.extent);
        let [across, down] = seen
            .extent
            .map(|side| count((side * scale).round() as usize));
        let limit = if scale < seen.paper.density() {
            ", the most that browsers can draw. PDF and SVG have no such limit"
        } else {
            ""
        };
        Some(format!("The PNG will be {across} × {down} pixels{limit}."))
    };
    view! {
        <div class="buttons">
            <button class="primary" disabled=disabled on:click=save_pdf>"Save PDF"</button>
            <button class="primary" disabled=disabled on:click=save_svg>"Save SVG"</button>
            <button class="primary" disabled=disabled on:click=save_png>"Save PNG"</button>
            <button disabled=disabled on:click=copy>{move || if is_copied.get() { "Copied" } else { "Copy picture" }}</button>
        </div>
        <p class="about">{png_size}</p>
        {move || proofs.seen.read().as_ref()?.lacking_letters.clone().map(|warning| view! { <p class="banner">{warning}</p> })}
        {move || failure.get().map(|failure| view! { <p class="banner error" role="alert">{failure}</p> })}
    }
}
