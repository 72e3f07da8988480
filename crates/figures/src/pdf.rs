//! Scenes as vector PDF, with their font embedded and their text as text.

use std::{collections::BTreeMap, io::Write};

use flate2::{Compression, write::ZlibEncoder};
use pdf_writer::{
    Content, Filter, Finish, Name, Pdf, Ref, Str, TextStr,
    types::{CidFontType, FontFlags, LineJoinStyle, SystemInfo, UnicodeCmap},
};

use crate::{Colour, Font, Mark, Point, Raster, Scene, printable, sheet::Sheet, text::glyph};

const FACES: [(&str, &[u8]); 2] = [
    (
        "Arimo-Regular",
        include_bytes!("../fonts/Arimo-Regular.ttf"),
    ),
    ("Arimo-Bold", include_bytes!("../fonts/Arimo-Bold.ttf")),
];
const IDENTITY: SystemInfo = SystemInfo {
    registry: Str(b"Adobe"),
    ordering: Str(b"Identity"),
    supplement: 0,
};
/// From the middle of a line of text down to its baseline, in ems.
const BASELINE: f32 = 0.32;
/// The reach of the handles of the curve that is nearest to a quarter circle.
const ARC: f32 = 0.5523;

/// A scene on a page: its top left corner, and the points to each of its units.
pub struct Layer {
    pub scene: Scene,
    pub corner: Point,
    pub magnification: f32,
}

pub struct Page {
    /// In points.
    pub size: [f32; 2],
    pub layers: Vec<Layer>,
}

impl From<Sheet> for Page {
    fn from(Sheet { scene, paper, .. }: Sheet) -> Self {
        let magnification = paper.magnification();
        Self {
            size: [scene.frame.width, scene.frame.height].map(|side| side * magnification),
            layers: vec![Layer {
                scene,
                corner: [0.0; 2],
                magnification,
            }],
        }
    }
}

fn deflated(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::new(4));
    encoder
        .write_all(bytes)
        .and_then(|()| encoder.finish())
        .expect("writing to memory")
}

/// Finer than any printer, and far shorter to write.
fn rounded(length: f32) -> f32 {
    (length * 100.0).round() / 100.0
}

struct Writer {
    pdf: Pdf,
    next: Ref,
    /// For each face, the code of each letter in use.
    codes: [BTreeMap<char, u16>; 2],
    images: Vec<Ref>,
    is_opacity_used: [bool; 101],
}

pub fn pdf(title: &str, pages: &[Page]) -> Vec<u8> {
    let mut writer = Writer {
        pdf: Pdf::new(),
        next: Ref::new(1),
        codes: Default::default(),
        images: Vec::new(),
        is_opacity_used: [false; 101],
    };
    let [catalogue, tree, resources, about] = [(); 4].map(|()| writer.next.bump());
    let pages = Vec::from_iter(pages.iter().map(|page| writer.page(page, tree, resources)));
    writer.resources(resources);
    let mut pdf = writer.pdf;
    pdf.catalog(catalogue).pages(tree);
    pdf.pages(tree).count(pages.len() as i32).kids(pages);
    let producer = concat!("Heatweave ", env!("CARGO_PKG_VERSION"));
    pdf.document_info(about)
        .title(TextStr(&printable(title)))
        .producer(TextStr(producer));
    pdf.finish()
}

impl Writer {
    fn stream(&mut self, bytes: &[u8]) -> Ref {
        let id = self.next.bump();
        self.pdf
            .stream(id, &deflated(bytes))
            .filter(Filter::FlateDecode);
        id
    }

    fn page(
        &mut self,
        Page {
            size: [width, height],
            layers,
        }: &Page,
        tree: Ref,
        resources: Ref,
    ) -> Ref {
        let mut content = Content::new();
        content.set_line_join(LineJoinStyle::RoundJoin);
        for Layer {
            scene,
            corner: [x, y],
            magnification,
        } in layers
        {
            content.save_state().transform([
                *magnification,
                0.0,
                0.0,
                -magnification,
                *x,
                height - y,
            ]);
            scene
                .rasters
                .iter()
                .for_each(|raster| self.raster(&mut content, raster, scene.frame.scale));
            self.marks(&mut content, &scene.marks);
            content.restore_state();
        }
        let (content, id) = (self.stream(&content.finish()), self.next.bump());
        let mut page = self.pdf.page(id);
        page.parent(tree)
            .media_box(pdf_writer::Rect::new(0.0, 0.0, *width, *height))
            .contents(content);
        page.pair(Name(b"Resources"), resources);
        id
    }

    fn raster(&mut self, content: &mut Content, raster: &Raster, scale: f32) {
        let (id, colours) = (
            self.next.bump(),
            raster
                .pixels
                .iter()
                .flat_map(|&[red, green, blue, _]| [red, green, blue]),
        );
        let bytes = deflated(&Vec::from_iter(colours));
        let mut image = self.pdf.image_xobject(id, &bytes);
        image
            .width(raster.width as i32)
            .height(raster.height as i32)
            .bits_per_component(8)
            .filter(Filter::FlateDecode);
        image.color_space().device_rgb();
        let [x, y, width, height] = [raster.left, raster.top, raster.width, raster.height]
            .map(|pixels| pixels as f32 / scale);
        content
            .save_state()
            .transform([width, 0.0, 0.0, -height, x, y + height]);
        content
            .x_object(Name(format!("I{}", self.images.len()).as_bytes()))
            .restore_state();
        self.images.push(id);
    }

    fn marks(&mut self, content: &mut Content, marks: &[Mark]) {
        let (mut inks, mut opacity) = ([None; 2], 100);
        let is_finite = |mark: &&Mark| {
            mark.bounds()
                .is_some_and(|area| (area.width() + area.height()).is_finite())
        };
        for mark in marks.iter().filter(is_finite) {
            let mut dip = |content: &mut Content, colour: Colour, is_stroke: bool| {
                let (rgb, percent) = (
                    colour.rgb(false),
                    ((100.0 * colour.opacity).round() as usize).min(100),
                );
                if inks[usize::from(is_stroke)].replace(rgb) != Some(rgb) {
                    let [red, green, blue] =
                        rgb.map(|level| (f32::from(level) / 0.255).round() / 1000.0);
                    match is_stroke {
                        true => content.set_stroke_rgb(red, green, blue),
                        false => content.set_fill_rgb(red, green, blue),
                    };
                }
                if std::mem::replace(&mut opacity, percent) != percent {
                    self.is_opacity_used[percent] = true;
                    content.set_parameters(Name(format!("O{percent}").as_bytes()));
                }
            };
            let trace = |content: &mut Content, points: &[Point]| {
                for (at, [x, y]) in points.iter().map(|point| point.map(rounded)).enumerate() {
                    if at == 0 {
                        content.move_to(x, y)
                    } else {
                        content.line_to(x, y)
                    };
                }
            };
            match mark {
                Mark::Rect(rect, colour) => {
                    dip(content, *colour, false);
                    let [x, y, width, height] =
                        [rect.left, rect.top, rect.width(), rect.height()].map(rounded);
                    content.rect(x, y, width, height).fill_nonzero();
                }
                Mark::Polygon(corners, colour) => {
                    dip(content, *colour, false);
                    trace(content, corners);
                    content.fill_nonzero();
                }
                Mark::Disc([x, y], radius, colour) => {
                    dip(content, *colour, false);
                    content.move_to(rounded(x + radius), rounded(*y));
                    for [across, down] in [[1.0, 0.0], [0.0, 1.0], [-1.0, 0.0], [0.0, -1.0]] {
                        let turned = |[a, b]: Point| {
                            [
                                x + radius * (a * across - b * down),
                                y + radius * (a * down + b * across),
                            ]
                            .map(rounded)
                        };
                        let [first, second, end] = [[1.0, ARC], [ARC, 1.0], [0.0, 1.0]].map(turned);
                        content.cubic_to(first[0], first[1], second[0], second[1], end[0], end[1]);
                    }
                    content.fill_nonzero();
                }
                Mark::Path(points, stroke) => {
                    dip(content, stroke.colour, true);
                    content.set_line_width(rounded(stroke.width));
                    trace(content, points);
                    content.stroke();
                }
                Mark::Text(text, at, font) => {
                    dip(content, font.colour, false);
                    self.text(content, &printable(text), *at, *font);
                }
            }
        }
    }

    fn text(&mut self, content: &mut Content, text: &str, [x, y]: Point, font: Font) {
        let face = usize::from(font.is_bold);
        let codes = &mut self.codes[face];
        // A letter that the font lacks has a code all the same, so that it can be copied and found.
        let code = |letter| {
            let next = u16::try_from(codes.len() + 1).unwrap_or(0);
            codes.entry(letter).or_insert(next).to_be_bytes()
        };
        let encoded = Vec::from_iter(text.chars().flat_map(code));
        let (lead, drop) = (font.lead(text), BASELINE * font.size);
        let placed = match font.is_upright {
            true => [0.0, -1.0, -1.0, 0.0, x + drop, y + lead],
            false => [1.0, 0.0, 0.0, -1.0, x - lead, y + drop],
        };
        content
            .begin_text()
            .set_font(Name(FACES[face].0.as_bytes()), rounded(font.size));
        content
            .set_text_matrix(placed.map(rounded))
            .show(Str(&encoded))
            .end_text();
    }

    fn font(&mut self, face: usize) -> Ref {
        let (name, file) = (Name(FACES[face].0.as_bytes()), FACES[face].1);
        let mut letters = Vec::from_iter(std::mem::take(&mut self.codes[face]));
        letters.sort_unstable_by_key(|&(_, code)| code);
        let (mut meanings, mut glyphs) = (UnicodeCmap::new(Name(b"Custom"), IDENTITY), vec![0; 2]);
        for &(letter, code) in &letters {
            meanings.pair(code, letter);
            glyphs.extend(glyph(letter, face == 1).0.unwrap_or(0).to_be_bytes());
        }
        let [meanings, glyphs] = [&meanings.finish()[..], &glyphs].map(|bytes| self.stream(bytes));
        let [id, descendant, descriptor, program] = [(); 4].map(|()| self.next.bump());
        let pdf = &mut self.pdf;
        pdf.stream(program, &deflated(file))
            .filter(Filter::FlateDecode)
            .pair(Name(b"Length1"), file.len() as i32);
        pdf.type0_font(id)
            .base_font(name)
            .encoding_predefined(Name(b"Identity-H"))
            .descendant_font(descendant)
            .to_unicode(meanings);
        let mut font = pdf.cid_font(descendant);
        font.subtype(CidFontType::Type2)
            .base_font(name)
            .system_info(IDENTITY)
            .font_descriptor(descriptor)
            .cid_to_gid_map_stream(glyphs);
        font.widths().consecutive(
            1,
            letters
                .iter()
                .map(|&(letter, _)| rounded(1000.0 * glyph(letter, face == 1).1)),
        );
        font.finish();
        pdf.font_descriptor(descriptor)
            .name(name)
            .flags(FontFlags::SYMBOLIC)
            .bbox(pdf_writer::Rect::new(-550.0, -380.0, 1350.0, 1040.0))
            .italic_angle(0.0)
            .ascent(905.0)
            .descent(-212.0)
            .cap_height(688.0)
            .stem_v([80.0, 140.0][face])
            .font_file2(program);
        id
    }

    /// The fonts, pictures and opacities that all pages share.
    fn resources(&mut self, id: Ref) {
        let faces = Vec::from_iter((0..FACES.len()).filter(|&face| !self.codes[face].is_empty()));
        let fonts = Vec::from_iter(
            faces
                .into_iter()
                .map(|face| (Name(FACES[face].0.as_bytes()), self.font(face))),
        );
        let mut resources = self
            .pdf
            .indirect(id)
            .start::<pdf_writer::writers::Resources>();
        resources.fonts().pairs(fonts);
        let mut images = resources.x_objects();
        for (at, image) in self.images.iter().enumerate() {
            images.pair(Name(format!("I{at}").as_bytes()), image);
        }
        images.finish();
        let mut states = resources.ext_g_states();
        for percent in (0..=100).filter(|&percent| self.is_opacity_used[percent]) {
            let opacity = percent as f32 / 100.0;
            let state = states.insert(Name(format!("O{percent}").as_bytes()));
            state
                .start::<pdf_writer::writers::ExtGraphicsState>()
                .non_stroking_alpha(opacity)
                .stroking_alpha(opacity);
        }
    }
}
