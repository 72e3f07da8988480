//! A report on pages of A4.

use heatweave_figures::{
    Anchor, Font, Frame, Scene,
    pdf::{Layer, Page, pdf},
    sheet::Sheet,
};

use super::Document;

/// In points, as are all lengths here.
const PAGE: [f32; 2] = [595.28, 841.89];
/// Leaves just over 180 mm for a figure.
const MARGIN: f32 = 42.5;
const WIDTH: f32 = PAGE[0] - 2.0 * MARGIN;
const FOOT: f32 = PAGE[1] - MARGIN;
const LEADING: f32 = 1.4;
const BODY: f32 = 9.5;
const CAPTION: f32 = 8.5;

/// Each stretch of a line, with where it starts.
type Line = Vec<(f32, String, Font)>;

fn lines<'a>(runs: impl IntoIterator<Item = (&'a str, bool)>, size: f32) -> Vec<Line> {
    let (mut lines, mut x) = (vec![Line::new()], 0.0);
    for (text, is_bold) in runs {
        let font = Font {
            is_bold,
            size,
            ..Font::LABEL
        };
        for word in text
            .split_whitespace()
            .flat_map(|word| font.wrap(word, WIDTH, usize::MAX))
        {
            let width = font.width(&word);
            if x > 0.0 && x + width > WIDTH {
                lines.push(Line::new());
                x = 0.0;
            }
            let line = lines.last_mut().expect("it starts with one");
            match line.last_mut().filter(|stretch| stretch.2 == font) {
                Some((_, stretch, _)) => stretch.extend([" ", &word]),
                None => line.push((x, word, font)),
            }
            x += width + font.width(" ");
        }
    }
    lines
}

#[derive(Default)]
struct Pages {
    /// The first layer of each is its text.
    pages: Vec<Page>,
    top: f32,
}

impl Pages {
    /// The page on which so much will fit from `top` down.
    fn with_room(&mut self, height: f32) -> &mut Page {
        if self.pages.is_empty() || self.top + height > FOOT {
            let mut scene = Scene::blank(Frame::for_export(PAGE[0], PAGE[1]));
            let font = Font::MUTED.sized(CAPTION).anchored(Anchor::Middle);
            scene.text(
                (self.pages.len() + 1).to_string(),
                [PAGE[0] / 2.0, FOOT + MARGIN / 2.0],
                font,
            );
            self.pages.push(Page {
                size: PAGE,
                layers: vec![Layer {
                    scene,
                    corner: [0.0; 2],
                    magnification: 1.0,
                }],
            });
            self.top = MARGIN;
        }
        self.pages.last_mut().expect("one has been added")
    }

    fn write(&mut self, lines: Vec<Line>, size: f32) {
        for line in lines {
            self.with_room(LEADING * size);
            let middle = self.top + LEADING * size / 2.0;
            let scene = &mut self.with_room(0.0).layers[0].scene;
            line.into_iter()
                .for_each(|(x, text, font)| scene.text(text, [MARGIN + x, middle], font));
            self.top += LEADING * size;
        }
        self.top += 0.5 * size;
    }

    fn paragraph(&mut self, text: &str, size: f32, is_bold: bool) {
        self.write(lines([(text, is_bold)], size), size);
    }

    /// At its own size if a page holds it, and above as much of its caption as there is room for.
    fn figure(&mut self, sheet: Sheet, caption: Vec<Line>) {
        let Page {
            size: [width, height],
            mut layers,
        } = sheet.into();
        let shrinking = (WIDTH / width)
            .min((FOOT - MARGIN - 40.0) / height)
            .min(1.0);
        let captioned = shrinking * height + 8.0 + LEADING * CAPTION * caption.len() as f32;
        // Better a caption that runs on to the next page than a page with only the title.
        let is_first = self.pages.len() == 1 && self.pages[0].layers.len() == 1;
        self.with_room(if is_first {
            shrinking * height
        } else {
            captioned
        });
        layers[0].corner = [MARGIN + (WIDTH - shrinking * width) / 2.0, self.top];
        layers[0].magnification *= shrinking;
        self.with_room(0.0).layers.append(&mut layers);
        self.top += shrinking * height + 6.0;
        self.write(caption, CAPTION);
    }
}

impl Document {
    pub fn pdf(&self) -> Vec<u8> {
        let mut pages = Pages::default();
        pages.paragraph(&self.title, 16.0, true);
        self.notes()
            .for_each(|note| pages.paragraph(note, BODY, false));
        for plate in &self.plates {
            let caption = plate
                .caption
                .iter()
                .map(|(text, is_bold)| (&**text, *is_bold));
            pages.figure(plate.sheet(), lines(caption, CAPTION));
            plate
                .notes()
                .for_each(|note| pages.paragraph(note, BODY, false));
            pages.top += BODY;
        }
        for (heading, paragraphs) in self.sections() {
            pages.top += 0.5 * BODY;
            pages.with_room(6.0 * BODY);
            pages.paragraph(heading, 12.0, true);
            let size = if heading == "Methods" { BODY } else { CAPTION };
            paragraphs
                .iter()
                .for_each(|paragraph| pages.paragraph(paragraph, size, false));
        }
        pdf(&self.title, &pages.pages)
    }
}
