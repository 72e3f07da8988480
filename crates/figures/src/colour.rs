//! Colours, each with a light and a dark form, and colour scales.

use heatweave_engine::Palette;
use heatweave_formats::folded;

/// The annotation that clusters go by, when they are groups.
pub const CLUSTER: &str = "cluster";

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Colour {
    light: u32,
    dark: u32,
    pub opacity: f32,
    pub(crate) meaning: Meaning,
}

/// What a colour stands for, by which a [`Styling`](crate::style::Styling) may replace it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Meaning {
    Itself,
    Group(GroupId),
    /// A value on the ramp that has this id.
    Value(u32, f32),
    /// Already as the styling wants it.
    Styled,
}

/// The same for a group in every figure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct GroupId(u32);

impl GroupId {
    pub fn new(annotation: &str, level: &str) -> Self {
        Self(checksum(
            format!("{}\t{}", folded(annotation), folded(level)).as_bytes(),
        ))
    }
}

fn checksum(bytes: &[u8]) -> u32 {
    let mut sum = flate2::Crc::new();
    sum.update(bytes);
    sum.sum()
}

impl Colour {
    // These match the variables in style/theme.css.
    pub const PAPER: Self = Self::themed(0xffffff, 0x171b21);
    pub const INK: Self = Self::themed(0x1c2430, 0xe4e8ee);
    pub const MUTED: Self = Self::themed(0x5b6675, 0x9aa5b4);
    pub const GRID: Self = Self::themed(0xe3e7ec, 0x2c333d);
    pub const ACCENT: Self = Self::themed(0x0b6e75, 0x4cc3c9);
    pub const MISSING: Self = Self::themed(0xb4b9c0, 0x6a7079);
    pub const UP: Self = Self::themed(0xc23b34, 0xf2786d);
    pub const DOWN: Self = Self::themed(0x2a6fb5, 0x66a9ec);

    /// Okabe and Ito's colours, which colour-blind readers can tell apart, and then Tol's.
    const SERIES: [Self; Self::IN_SERIES] = [
        Self::themed(0x0072b2, 0x3d9be0),
        Self::fixed(0xe69f00),
        Self::themed(0x009e73, 0x1fbf92),
        Self::fixed(0xcc79a7),
        Self::themed(0x56b4e9, 0x9ad6f7),
        Self::themed(0xd55e00, 0xf0742a),
        Self::themed(0x332288, 0x8877dd),
        Self::fixed(0x999933),
        Self::themed(0x882255, 0xc04a80),
        Self::fixed(0x44aa99),
        Self::fixed(0xddcc77),
        Self::themed(0x117733, 0x5aa55a),
    ];

    /// For the levels of annotations, which lie beside clusters and beside each other. Near neighbours
    /// differ in lightness as well as in hue.
    const LEVELS: [Self; 2 * Self::IN_SERIES] = [
        Self::themed(0x5e4fa2, 0x8f80d6),
        Self::fixed(0x7fb539),
        Self::fixed(0xd6338a),
        Self::fixed(0x2ec4d6),
        Self::themed(0x8c564b, 0xb07a6e),
        Self::fixed(0xf0c330),
        Self::themed(0x1b4f72, 0x4a86b0),
        Self::fixed(0xfb9a99),
        Self::themed(0x00695c, 0x1f9a8a),
        Self::fixed(0xff7f2a),
        Self::fixed(0xc3aee6),
        Self::themed(0x9e0142, 0xc9356f),
        Self::fixed(0x8dd3c7),
        Self::themed(0x444444, 0xcfcfcf),
        Self::fixed(0xd8b365),
        Self::themed(0x8e24aa, 0xb455cf),
        Self::fixed(0xb5e61d),
        Self::fixed(0x3f6fe0),
        Self::fixed(0xe53935),
        Self::fixed(0xa6cee3),
        Self::themed(0x556b2f, 0x7f9a4c),
        Self::fixed(0xf7b6e8),
        Self::fixed(0xa65f00),
        Self::fixed(0x00c878),
    ];

    /// How many groups get colours of their own.
    pub const IN_SERIES: usize = 12;

    pub const fn themed(light: u32, dark: u32) -> Self {
        Self {
            light,
            dark,
            opacity: 1.0,
            meaning: Meaning::Itself,
        }
    }

    pub const fn fixed(rgb: u32) -> Self {
        Self::themed(rgb, rgb)
    }

    /// The colour of the nth cluster, group or curve.
    pub fn series(index: usize) -> Self {
        Self::SERIES[index % Self::SERIES.len()]
    }

    /// The colour of a dataset's nth level, counted through all of its annotations.
    pub fn level(index: usize) -> Self {
        Self::LEVELS[index % Self::LEVELS.len()]
    }

    /// A group's colour: the dataset's or the user's for it, or else the nth of the series, and after those a level's.
    pub fn of_group(annotation: &str, level: &str, index: usize) -> Self {
        Self {
            meaning: Meaning::Group(GroupId::new(annotation, level)),
            ..Self::SERIES
                .get(index)
                .copied()
                .unwrap_or(Self::level(index))
        }
    }

    pub fn of_cluster(index: usize) -> Self {
        Self::of_group(CLUSTER, &(index + 1).to_string(), index)
    }

    /// Reads `#1a2b3c`.
    pub fn of_hex(text: &str) -> Option<Self> {
        let digits = text.strip_prefix('#').filter(|digits| digits.len() == 6)?;
        u32::from_str_radix(digits, 16).ok().map(Self::fixed)
    }

    /// As it is on light paper.
    pub fn hex(self) -> String {
        format!("#{:06x}", self.light)
    }

    pub fn faded(self, opacity: f32) -> Self {
        Self {
            opacity: self.opacity * opacity,
            ..self
        }
    }

    pub fn rgb(self, dark: bool) -> [u8; 3] {
        let [_, red, green, blue] = if dark { self.dark } else { self.light }.to_be_bytes();
        [red, green, blue]
    }

    /// The colour as it looks on the paper, as the four bytes of a pixel.
    pub fn pixel(self, dark: bool) -> [u8; 4] {
        let [red, green, blue] = Self::PAPER.towards(self, self.opacity).rgb(dark);
        [red, green, blue, u8::MAX]
    }

    /// The mixture with a share of another colour.
    pub fn towards(self, other: Self, share: f32) -> Self {
        let mix = |from: u32, to: u32| {
            let [from, to] = [from, to].map(|rgb| rgb.to_be_bytes().map(f32::from));
            u32::from_be_bytes(
                [0, 1, 2, 3].map(|at| (from[at] + share * (to[at] - from[at])).round() as u8),
            )
        };
        Self::themed(mix(self.light, other.light), mix(self.dark, other.dark))
    }

    /// The colour a share of the way along a palette, from low to high.
    pub fn on(palette: Palette, share: f32) -> Self {
        if share.is_nan() {
            return Self::MISSING;
        }
        let share = share.clamp(0.0, 1.0);
        let from = |gradient: colorous::Gradient, share: f32| {
            let colour = gradient.eval_continuous(share.into());
            u32::from_be_bytes([0, colour.r, colour.g, colour.b])
        };
        let through = |stops: &[u32]| {
            let position = share * (stops.len() - 1) as f32;
            let [low, high] =
                [position.floor(), position.ceil()].map(|at| Self::fixed(stops[at as usize]));
            low.towards(high, position.fract()).light
        };
        match palette {
            // On dark paper the middle is dark too, so that "no change" stays quiet.
            Palette::BlueRed => Self::themed(
                from(colorous::RED_BLUE, 0.96 - 0.92 * share),
                through(&[0x9fd4ff, 0x2f7fc4, 0x1b1e24, 0xc8453a, 0xffb59e]),
            ),
            Palette::GreenRed => Self::fixed(through(&[0x00ff00, 0x000000, 0xff0000])),
            Palette::Viridis => Self::fixed(from(colorous::VIRIDIS, share)),
            Palette::PurpleOrange => {
                Self::fixed(from(colorous::PURPLE_ORANGE, 0.04 + 0.92 * share))
            }
            Palette::Magma => Self::fixed(from(colorous::MAGMA, share)),
            // The palest shades would be lost on the paper.
            Palette::Purples => Self::fixed(from(colorous::PURPLES, 0.1 + 0.9 * share)),
            Palette::Oranges => Self::fixed(from(colorous::ORANGES, 0.1 + 0.9 * share)),
            Palette::Greens => Self::fixed(from(colorous::GREENS, 0.1 + 0.9 * share)),
            Palette::Greys => Self::fixed(from(colorous::GREYS, 0.1 + 0.9 * share)),
        }
    }
}

/// Colours for the numbers between two limits; values beyond them take the end colours.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ramp {
    pub palette: Palette,
    pub low: f32,
    pub high: f32,
}

impl Ramp {
    pub fn share(&self, value: f32) -> f32 {
        if self.high > self.low {
            (value - self.low) / (self.high - self.low)
        } else {
            value * 0.0 + 0.5
        }
    }

    pub fn colour(&self, value: f32) -> Colour {
        Colour {
            meaning: if value.is_nan() {
                Meaning::Itself
            } else {
                Meaning::Value(self.id(), value)
            },
            ..Colour::on(self.palette, self.share(value))
        }
    }

    pub(crate) fn id(&self) -> u32 {
        self.low.to_bits() ^ self.high.to_bits().rotate_left(13) ^ (self.palette as u32)
    }

    /// Over the range of some values, and even about 0 if they have both signs.
    pub fn over(values: impl Iterator<Item = f64>) -> Self {
        let (low, high) = values.fold((f64::NAN, f64::NAN), |(low, high), value| {
            (low.min(value), high.max(value))
        });
        let (palette, low, high) = match low < 0.0 && high > 0.0 {
            true => (Palette::BlueRed, low.min(-high), high.max(-low)),
            false => (Palette::Viridis, low, high),
        };
        Self {
            palette,
            low: low as f32,
            high: high as f32,
        }
    }
}
