use std::borrow::Cow;

use heatweave_science::text::significant;

use crate::{Colour, Point, Rect};

/// By code point: the glyph and its advance, in the regular face and the bold.
static GLYPHS: &[(u16, [[u16; 2]; 2])] = include!(concat!(env!("OUT_DIR"), "/glyphs.rs"));
const UNITS_PER_EM: f32 = 2048.0;
/// Type is not made smaller than this to fit.
pub const SMALLEST_TYPE: f32 = 7.0;

/// A letter's glyph in the bundled font, if it has one, and its width in ems.
pub fn glyph(letter: char, is_bold: bool) -> (Option<u16>, f32) {
    let found = GLYPHS.binary_search_by_key(&u32::from(letter), |glyph| glyph.0.into());
    found.map_or((None, 1.0), |at| {
        let [glyph, advance] = GLYPHS[at].1[usize::from(is_bold)];
        (Some(glyph), f32::from(advance) / UNITS_PER_EM)
    })
}

/// XML cannot hold control characters, even escaped.
pub fn printable(text: &str) -> String {
    text.replace(
        |letter: char| letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}'),
        " ",
    )
}

/// Which end of a text sits at its point. Text is always centred across its line.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Anchor {
    Start,
    Middle,
    End,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Font {
    pub size: f32,
    pub colour: Colour,
    pub anchor: Anchor,
    pub is_bold: bool,
    /// Rotated a quarter turn, to read from the bottom up.
    pub is_upright: bool,
}

impl Font {
    pub const LABEL: Self = Self {
        size: 11.0,
        colour: Colour::INK,
        anchor: Anchor::Start,
        is_bold: false,
        is_upright: false,
    };
    pub const MUTED: Self = Self {
        colour: Colour::MUTED,
        ..Self::LABEL
    };
    pub const HEADING: Self = Self {
        is_bold: true,
        ..Self::LABEL
    };

    pub fn sized(self, size: f32) -> Self {
        Self { size, ..self }
    }

    pub fn coloured(self, colour: Colour) -> Self {
        Self { colour, ..self }
    }

    pub fn anchored(self, anchor: Anchor) -> Self {
        Self { anchor, ..self }
    }

    pub fn upright(self) -> Self {
        Self {
            is_upright: true,
            ..self
        }
    }

    /// In the bundled Arimo, whose letters are as wide as those of Arial and Helvetica.
    pub fn width(self, text: &str) -> f32 {
        text.chars().map(|letter| self.advance(letter)).sum()
    }

    fn advance(self, letter: char) -> f32 {
        glyph(letter, self.is_bold).1 * self.size
    }

    pub fn widest(self, texts: impl IntoIterator<Item = impl AsRef<str>>) -> f32 {
        let widths = texts.into_iter().map(|text| self.width(text.as_ref()));
        widths.fold(0.0, f32::max)
    }

    /// How far before its point a text starts.
    pub fn lead(self, text: &str) -> f32 {
        match self.anchor {
            Anchor::Start => 0.0,
            Anchor::Middle => self.width(text) / 2.0,
            Anchor::End => self.width(text),
        }
    }

    /// What a text covers when it is written at a point.
    pub fn bounds(self, text: &str, [x, y]: Point) -> Rect {
        let (start, half) = (-self.lead(text), 0.42 * self.size);
        let [from, to] =
            [[start, -half], [start + self.width(text), half]].map(|[along, across]| {
                match self.is_upright {
                    true => [x + across, y - along],
                    false => [x + along, y + across],
                }
            });
        Rect::between(from, to)
    }

    /// Smaller, within reason, if a text of this width would not fit.
    pub fn shrunk(self, width: f32, room: f32) -> Self {
        self.sized((self.size * room / width).max(SMALLEST_TYPE).min(self.size))
    }

    /// At most so many lines, broken between words where it can be. Only the last may be cut short.
    pub fn wrap(self, text: &str, room: f32, most: usize) -> Vec<String> {
        let (mut lines, mut rest) = (Vec::new(), text.trim());
        while lines.len() + 1 < most {
            let mut used = 0.0;
            let beyond = rest.char_indices().find(|&(at, letter)| {
                used += self.advance(letter);
                at > 0 && used > room + 0.5
            });
            let Some((beyond, letter)) = beyond else {
                break;
            };
            let word_end = rest[..beyond].rfind([' ', '_', '-', '/']).map(|at| at + 1);
            let end = word_end.filter(|_| letter != ' ').unwrap_or(beyond);
            lines.push(rest[..end].trim_end().to_owned());
            rest = rest[end..].trim_start();
        }
        lines.push(self.fit_ends(rest, room).into_owned());
        lines
    }

    /// The text, cut short with an ellipsis if it is wider than `room`.
    pub fn fit(self, text: &str, room: f32) -> Cow<'_, str> {
        if self.width(text) <= room + 0.5 {
            return text.into();
        }
        let mut used = self.advance('…');
        let kept = text.chars().take_while(|&letter| {
            used += self.advance(letter);
            used <= room
        });
        kept.chain(['…']).collect()
    }

    /// Likewise, but cut in the middle, since long names of samples differ mostly at their ends.
    pub fn fit_ends(self, text: &str, room: f32) -> Cow<'_, str> {
        if self.width(text) <= room + 0.5 {
            return text.into();
        }
        let backwards: String = text.chars().rev().collect();
        let end = self.fit(&backwards, 0.75 * room);
        let end: String = end.trim_end_matches('…').chars().rev().collect();
        (self.fit(text, room - self.width(&end)).into_owned() + &end).into()
    }
}

/// To so many significant digits, with a true minus sign.
pub fn number(value: f64, digits: usize) -> String {
    significant(value, digits).replace('-', "−")
}
