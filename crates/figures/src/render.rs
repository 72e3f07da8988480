//! Scenes onto plotters backends, and to SVG.

use std::fmt::Write;

use base64::{Engine, prelude::BASE64_STANDARD};
use plotters::{
    backend::SVGBackend,
    style::{Color, RGBAColor},
};
use plotters_backend::{
    BackendColor, BackendCoord, BackendTextStyle, DrawingBackend, DrawingErrorKind, FontFamily,
    FontStyle, FontTransform,
    text_anchor::{HPos, Pos, VPos},
};

use heatweave_settings::Choice;

use crate::{
    Anchor, Colour, Font, Frame, Mark, Raster, Scene, Stroke, printable,
    sheet::{Sheet, Unit},
};

/// Plotters counts in whole units, so a backend is given this many to a pixel.
pub const SUBPIXELS: f32 = 8.0;
/// The SVG backend divides every font size by this.
const SVG_FONT_DIVISOR: f32 = 1.24;

/// Draws a scene's marks. The caller has drawn the background and the rasters, and scaled by [`SUBPIXELS`].
pub fn draw_marks<B: DrawingBackend>(
    scene: &Scene,
    backend: &mut B,
    font_scale: f32,
) -> Result<(), DrawingErrorKind<B::ErrorType>> {
    let units = |length: f32| (length * SUBPIXELS).round() as i32;
    let at = |&[x, y]: &[f32; 2]| (units(x), units(y));
    let fill = |colour: &Colour| {
        let [red, green, blue] = colour.rgb(scene.frame.is_dark);
        RGBAColor(
            red,
            green,
            blue,
            (f64::from(colour.opacity) * 100.0).round() / 100.0,
        )
    };
    let line = |stroke: &Stroke| fill(&stroke.colour).stroke_width(units(stroke.width) as u32);
    scene.marks.iter().try_for_each(|mark| match mark {
        Mark::Text(text, ..) if text.is_empty() => Ok(()),
        Mark::Rect(rect, colour) => {
            let [top_left, _, bottom_right, _] = rect.corners();
            backend.draw_rect(at(&top_left), at(&bottom_right), &fill(colour), true)
        }
        Mark::Polygon(corners, colour) => {
            backend.fill_polygon(corners.iter().map(at), &fill(colour))
        }
        Mark::Disc(centre, radius, colour) => {
            backend.draw_circle(at(centre), units(*radius) as u32, &fill(colour), true)
        }

        Mark::Path(points, stroke) => backend.draw_path(points.iter().map(at), &line(stroke)),
        Mark::Text(text, point, font) => {
            let style = TextStyle(
                font.sized(font.size * SUBPIXELS * font_scale),
                fill(&font.colour).to_backend_color(),
            );
            backend.draw_text(&printable(text), &style, at(point))
        }
    })
}

/// A text style that, unlike plotters' own, never measures text in a document.
struct TextStyle(Font, BackendColor);

impl BackendTextStyle for TextStyle {
    type FontError = std::convert::Infallible;

    fn color(&self) -> BackendColor {
        self.1
    }

    fn size(&self) -> f64 {
        self.0.size.into()
    }

    fn transform(&self) -> FontTransform {
        if self.0.is_upright {
            FontTransform::Rotate270
        } else {
            FontTransform::None
        }
    }

    fn style(&self) -> FontStyle {
        if self.0.is_bold {
            FontStyle::Bold
        } else {
            FontStyle::Normal
        }
    }

    fn anchor(&self) -> Pos {
        let along = match self.0.anchor {
            Anchor::Start => HPos::Left,
            Anchor::Middle => HPos::Center,
            Anchor::End => HPos::Right,
        };
        Pos::new(along, VPos::Center)
    }

    fn family(&self) -> FontFamily<'_> {
        FontFamily::Name("Arial, Helvetica, Arimo, Liberation Sans, sans-serif")
    }

    fn layout_box(&self, text: &str) -> Result<(BackendCoord, BackendCoord), Self::FontError> {
        Ok(((0, 0), (self.0.width(text) as i32, self.0.size as i32)))
    }

    /// Only a backend without text of its own asks for glyphs, and none such is used.
    fn draw<E, Draw>(
        &self,
        _: &str,
        _: BackendCoord,
        _: Draw,
    ) -> Result<Result<(), E>, Self::FontError> {
        Ok(Ok(()))
    }
}

pub fn svg(sheet: &Sheet) -> String {
    let scene = &sheet.scene;
    let Frame {
        width,
        height,
        scale,
        is_dark,
        ..
    } = scene.frame;
    let size = ((width * SUBPIXELS) as u32, (height * SUBPIXELS) as u32);
    let mut drawing = String::new();
    draw_marks(
        scene,
        &mut SVGBackend::with_string(&mut drawing, size),
        SVG_FONT_DIVISOR,
    )
    .expect("writing to a string cannot fail");
    let (_, marks) = drawing.split_once('\n').unwrap_or_default();

    let [red, green, blue] = Colour::PAPER.rgb(is_dark);
    let ((across, down), [width, height]) = (size, sheet.size());
    let unit = Some(sheet.paper.unit)
        .filter(|&unit| unit != Unit::Pixels)
        .map_or("", Unit::id);
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" xmlns:xlink=\"http://www.w3.org/1999/xlink\" \
         width=\"{width}{unit}\" height=\"{height}{unit}\" viewBox=\"0 0 {across} {down}\">\n\
         <rect width=\"{across}\" height=\"{down}\" fill=\"rgb({red},{green},{blue})\"/>\n"
    );
    for raster in &scene.rasters {
        let [x, y, width, height] = [raster.left, raster.top, raster.width, raster.height]
            .map(|pixels| pixels as f32 * SUBPIXELS / scale);
        let data = BASE64_STANDARD.encode(png(raster));
        let _ = writeln!(
            svg,
            "<image x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\" \
             preserveAspectRatio=\"none\" xlink:href=\"data:image/png;base64,{data}\"/>"
        );
    }
    svg + marks
}

fn png(raster: &Raster) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, raster.width as u32, raster.height as u32);
    encoder.set_color(png::ColorType::Rgba);
    encoder
        .write_header()
        .and_then(|mut writer| writer.write_image_data(raster.pixels.as_flattened()))
        .expect("a raster is never empty, and has a pixel for each place");
    bytes
}

/// A PNG's header is this long, and the chunk that gives its resolution may follow it.
pub const PNG_HEADER: usize = 33;

/// That chunk, for a PNG that a browser has made.
pub fn resolution_chunk(dpi: f32) -> Vec<u8> {
    let per_metre = ((dpi / 0.0254).round() as u32).to_be_bytes();
    let content = [&b"pHYs"[..], &per_metre, &per_metre, &[1]].concat();
    let mut sum = flate2::Crc::new();
    sum.update(&content);
    [&9_u32.to_be_bytes()[..], &content, &sum.sum().to_be_bytes()].concat()
}
