//! Figures as they go on paper: alone under a title, or as lettered panels.

use std::sync::Arc;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::{
    Figure, Font, Frame, Mark, Rect, Scene,
    style::{EditableKind, Styling},
    text::glyph,
};

const POINTS_PER_INCH: f32 = 72.0;
const TITLE_LINE: f32 = 16.0;
/// The band over each panel that holds its letter and its title.
const LETTER_BAND: f32 = 14.0;
/// Journals leave about this many millimetres for a figure and its caption.
const TALLEST: f32 = 235.0;

heatweave_settings::choice! {
    pub enum Unit {
        Pixels("px", "pixels", ""),
        Millimetres("mm", "mm", ""),
    }
}

impl Unit {
    pub fn points(self) -> f32 {
        POINTS_PER_INCH / if self == Self::Pixels { 96.0 } else { 25.4 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Paper {
    pub unit: Unit,
    pub width: f32,
    /// Without it, as high as the figure needs.
    pub height: Option<f32>,
    /// The size of ordinary text, in points. Lines and dots keep their proportion to it.
    pub text: f32,
    /// Of a PNG.
    pub dpi: f32,
}

impl Paper {
    pub const TWO_COLUMNS: Self = Self {
        unit: Unit::Millimetres,
        width: 180.0,
        height: None,
        text: 7.0,
        dpi: 600.0,
    };
    pub const PRESETS: [(&str, Self); 3] = [
        (
            "One column, 88 mm",
            Self {
                width: 88.0,
                ..Self::TWO_COLUMNS
            },
        ),
        ("Two columns, 180 mm", Self::TWO_COLUMNS),
        (
            "Slide, 16:9",
            Self {
                width: 254.0,
                height: Some(143.0),
                text: 12.0,
                dpi: 300.0,
                ..Self::TWO_COLUMNS
            },
        ),
    ];

    pub fn as_on_screen([width, height]: [f32; 2]) -> Self {
        Self {
            unit: Unit::Pixels,
            width,
            height: Some(height),
            text: Font::LABEL.size * Unit::Pixels.points(),
            dpi: 288.0,
        }
    }

    /// Points to one unit of a scene.
    pub fn magnification(self) -> f32 {
        self.text.clamp(2.0, 72.0) / Font::LABEL.size
    }

    /// A scene's units to one of the paper's.
    pub fn units(self) -> f32 {
        self.unit.points() / self.magnification()
    }

    /// Pixels of a PNG to one unit of a scene.
    pub fn density(self) -> f32 {
        self.dpi * self.magnification() / POINTS_PER_INCH
    }

    fn frame(self, needed: impl FnOnce(f32) -> f32, scale: Scaling) -> Frame {
        let side = |length: f32| (length * self.units()).clamp(60.0, 1e6);
        let width = side(self.width);
        let height = self.height.map_or_else(
            || needed(width).min(TALLEST * Unit::Millimetres.points() / self.magnification()),
            side,
        );
        let frame = Frame::for_export(width, height);
        Frame {
            scale: scale(frame),
            ..frame
        }
    }
}

/// Gives the device pixels to a unit that a frame should have.
pub type Scaling<'a> = &'a dyn Fn(Frame) -> f32;

/// For SVG and PDF, where only the pixel layers depend on it.
pub fn for_print(frame: Frame) -> f32 {
    frame.scale
}

/// A figure with what it needs to be drawn on paper.
#[derive(Clone)]
pub struct Part {
    pub figure: Arc<dyn Figure>,
    pub styling: Arc<Styling>,
}

/// A figure that keeps its own styling, wherever it is drawn.
impl Figure for Part {
    fn description(&self) -> String {
        self.styling.title(&self.figure.description())
    }

    fn least_height(&self, width: f32) -> f32 {
        self.figure.least_height(width)
    }

    fn draw(&self, scene: &mut Scene) {
        scene.styling = self.styling.clone();
        self.figure.draw(scene);
    }

    fn tooltip(&self, scene: &Scene, point: crate::Point) -> Option<crate::Tooltip> {
        self.figure.tooltip(scene, point)
    }
}

/// A part among several.
pub struct Lettered {
    pub part: Part,
    pub letter: String,
    pub title: String,
    /// Whether it has a row to itself.
    pub is_wide: bool,
}

pub struct Sheet {
    pub scene: Scene,
    pub paper: Paper,
    /// Where each lettered part lies.
    pub cells: Vec<Rect>,
}

impl Sheet {
    /// Under its title, unless the user has emptied that.
    pub fn of(Part { figure, styling }: &Part, paper: Paper, scale: Scaling) -> Self {
        let (written, font) = (figure.title(), Font::HEADING.sized(12.0));
        let title = styling.title(&written);
        let lines = |width: f32| {
            // A little smaller is better than a second line.
            let room = width - 24.0;
            let font = if font.width(&title) < 1.3 * room {
                font.shrunk(font.width(&title), room)
            } else {
                Font::HEADING
            };
            (
                font,
                if title.trim().is_empty() {
                    Vec::new()
                } else {
                    font.wrap(&title, room, 3)
                },
            )
        };
        let band = |width: f32| match lines(width).1.len() {
            0 => 0.0,
            lines => 8.0 + TITLE_LINE * lines as f32,
        };
        let frame = paper.frame(|width| band(width) + figure.printed_height(width), scale);
        let (mut scene, band) = (
            Scene::blank(frame),
            band(frame.width).min(frame.height / 2.0),
        );
        let (font, lines) = lines(frame.width);
        scene.lines(lines, [12.0, band / 2.0 + 4.0], font);
        scene.editable(&written, EditableKind::Title, 0);
        let own = Frame {
            height: frame.height - band,
            ..frame
        };
        scene.place(Scene::styled(&**figure, own, styling.clone()), [0.0, band]);
        Self {
            scene,
            paper,
            cells: Vec::new(),
        }
    }

    /// In rows of at most so many columns, each as high as its tallest part needs.
    pub fn of_several(parts: &[Lettered], columns: usize, paper: Paper, scale: Scaling) -> Self {
        let runs = parts.chunk_by(|a, b| !a.is_wide && !b.is_wide);
        let rows = runs
            .flat_map(|run| run.chunks(columns.max(1)))
            .collect_vec();
        let across = |row: &[Lettered]| {
            if row[0].is_wide {
                1.0
            } else {
                columns.clamp(1, parts.len()) as f32
            }
        };
        let height = |row: &[Lettered], width: f32| {
            let heights = row
                .iter()
                .map(|own| own.part.figure.printed_height(width / across(row)));
            heights.fold(0.0, f32::max) + LETTER_BAND
        };
        let needed = |width: f32| {
            rows.iter()
                .map(|row| height(row, width))
                .sum::<f32>()
                .max(60.0)
        };
        let frame = paper.frame(needed, scale);
        let (mut scene, mut cells, mut top) = (Scene::blank(frame), Vec::new(), 0.0);
        for row in &rows {
            let size = [
                frame.width / across(row),
                height(row, frame.width) * frame.height / needed(frame.width),
            ];
            for (column, own) in row.iter().enumerate() {
                let (left, letter) = (column as f32 * size[0], Font::HEADING.sized(14.0));
                let inner = Frame {
                    width: size[0].max(40.0),
                    height: (size[1] - LETTER_BAND).max(40.0),
                    ..frame
                };
                scene.place(
                    Scene::styled(&*own.part.figure, inner, own.part.styling.clone()),
                    [left, top + LETTER_BAND],
                );
                scene.text(&own.letter, [left + 4.0, top + 11.0], letter);
                let font = Font::LABEL.shrunk(Font::LABEL.width(&own.title), size[0] - 30.0);
                scene.text(
                    font.fit(&own.title, size[0] - 30.0),
                    [left + 24.0, top + 12.0],
                    font,
                );
                cells.push(Rect::new([left, top], size));
            }
            top += size[1];
        }
        Self {
            scene,
            paper,
            cells,
        }
    }

    /// In the paper's unit.
    pub fn size(&self) -> [f32; 2] {
        let frame = self.scene.frame;
        [frame.width, frame.height].map(|side| (10.0 * side / self.paper.units()).round() / 10.0)
    }

    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.scene.marks.iter().filter_map(|mark| match mark {
            Mark::Text(text, ..) => Some(&**text),
            _ => None,
        })
    }
}

/// A warning, if a PDF cannot show some of these texts' letters.
pub fn lacking_letters<'a>(texts: impl IntoIterator<Item = &'a str>) -> Option<String> {
    let letters = texts.into_iter().flat_map(str::chars);
    let lacking = letters.filter(|&letter| {
        !letter.is_whitespace() && !letter.is_control() && glyph(letter, false).0.is_none()
    });
    let lacking = lacking.unique().take(8).join(" ");
    (!lacking.is_empty()).then(|| format!("The PDF's font lacks some letters ({lacking}), and shows boxes for them. SVG, PNG and HTML have them."))
}
