//! Scenes onto a canvas, and pointers, wheels and keys into gestures.

mod gestures;

pub use gestures::{Gesture, KeyPointer, Pointers};
use heatweave_figures::{
    Colour, Scene,
    render::{SUBPIXELS, draw_marks},
};
use plotters_canvas::CanvasBackend;
use wasm_bindgen::{Clamped, JsCast};
use web_sys::{CanvasRenderingContext2d, HtmlCanvasElement, ImageData};

/// The most device pixels of a canvas, in WebKit (for iOS) and elsewhere, and along a side.
const MOST_PIXELS: [f32; 2] = [16e6, 64e6];
const LONGEST_SIDE: f32 = 16_384.0;

/// The wanted density, or less where a canvas of that size would stay blank.
pub fn safe_scale(width: f32, height: f32, wanted: f32) -> f32 {
    wanted
        .min((MOST_PIXELS[usize::from(!crate::browser::is_webkit())] / (width * height)).sqrt())
        .min(LONGEST_SIDE / width.max(height))
}

/// None if the browser has no memory for the canvas.
pub fn paint(canvas: &HtmlCanvasElement, scene: &Scene) -> Option<()> {
    let frame = scene.frame;
    let [width, height] =
        [frame.width, frame.height].map(|side| (side * frame.scale).round().max(1.0) as u32);
    if (canvas.width(), canvas.height()) != (width, height) {
        canvas.set_width(width);
        canvas.set_height(height);
    }
    let context: CanvasRenderingContext2d = canvas.get_context("2d").ok()??.unchecked_into();
    context.reset_transform().ok()?;
    context.clear_rect(0.0, 0.0, width.into(), height.into());
    let [red, green, blue] = Colour::PAPER.rgb(frame.is_dark);
    context.set_fill_style_str(&format!("rgb({red},{green},{blue})"));
    context.fill_rect(0.0, 0.0, width.into(), height.into());
    for raster in &scene.rasters {
        let image = ImageData::new_with_u8_clamped_array(
            Clamped(raster.pixels.as_flattened()),
            raster.width as u32,
        )
        .ok()?;
        context
            .put_image_data(&image, raster.left as f64, raster.top as f64)
            .ok()?;
    }
    let unit = f64::from(frame.scale / SUBPIXELS);
    context.scale(unit, unit).ok()?;
    context.set_miter_limit(2.0);
    draw_marks(
        scene,
        &mut CanvasBackend::with_canvas_object(canvas.clone())?,
        1.0,
    )
    .ok()
}
