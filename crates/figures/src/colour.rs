//! Colours, each with a light and a dark form, and colour scales.

use heatweave_engine::Palette;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Colour {
    light: u32,
    dark: u32,
    pub opacity: f32,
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

    /// How many groups get colours of their own.
    pub const IN_SERIES: usize = 12;

    pub const fn themed(light: u32, dark: u32) -> Self {
        Self {
            light,
            dark,
            opacity: 1.0,
        }
    }

    pub const fn fixed(rgb: u32) -> Self {
        Self::themed(rgb, rgb)
    }

    /// The colour of the nth cluster, group or curve.
    pub fn series(index: usize) -> Self {
        Self::SERIES[index % Self::SERIES.len()]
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
        Colour::on(self.palette, self.share(value))
    }
}
