//! How values become colours.

use std::sync::{Arc, Mutex};

use heatweave_engine::{Palette, data::Loaded};
use heatweave_science::{order::sorted, summary::quantile};

use super::cells::Blocks;
use crate::{
    Colour,
    colour::Ramp,
    legend::{Key, Symbol},
    style::Styling,
};

const SHADES: usize = 255;
/// Enough cells to position the colour limits.
const SAMPLED: usize = 20_000;
/// The share of the cells that lie within the limits, so that a few extremes do not fade the rest.
const WITHIN_LIMITS: f64 = 0.98;

/// What is done to each row before it is coloured.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scaling {
    AsGiven,
    Centred,
    ZScores,
}

pub struct ColourScale {
    title: String,
    /// What each row's values have taken from them, and are then multiplied by.
    pub(super) rows: Vec<[f32; 2]>,
    ramp: Ramp,
    has_missing: bool,
    /// For the order of rows that was painted last.
    pub(super) blocks: Mutex<Option<Arc<Blocks>>>,
}

impl ColourScale {
    pub fn new(table: &Loaded, scaling: Scaling, palette: Palette) -> Self {
        let rows = table.moments.iter().map(|gene| match scaling {
            Scaling::AsGiven => [0.0, 1.0],
            Scaling::ZScores if gene.deviation > 0.0 => {
                [gene.mean as f32, gene.deviation.recip() as f32]
            }
            _ => [gene.mean as f32, 1.0],
        });
        let title = match scaling {
            Scaling::AsGiven if table.dataset.scale == heatweave_formats::Scale::Log2 => {
                "log2 expression"
            }
            Scaling::AsGiven => "Value",
            Scaling::Centred => "Difference from the gene's mean",
            Scaling::ZScores => "Row z-score",
        };
        let colour_scale = Self {
            title: title.to_owned(),
            rows: rows.collect(),
            ramp: Ramp {
                palette,
                low: 0.0,
                high: 0.0,
            },
            has_missing: table.has_missing(),
            blocks: Mutex::default(),
        };
        let limits = colour_scale.usual_limits(table, scaling);
        colour_scale.limited(Some(limits))
    }

    fn usual_limits(&self, table: &Loaded, scaling: Scaling) -> [f32; 2] {
        let values = &table.dataset.values;
        let samples = values.ncols();
        // A stride that shares no factor with the row length visits every sample.
        let stride = (values.len() / SAMPLED + 1..)
            .find(|&stride| (2..=stride).all(|factor| stride % factor + samples % factor > 0));
        let cells = (0..values.len()).step_by(stride.unwrap_or(1));
        let shown =
            cells.map(|cell| self.shown(cell / samples, values[(cell / samples, cell % samples)]));
        let mut shown = sorted(shown);
        let is_signed = scaling != Scaling::AsGiven
            || (shown.iter().any(|&value| value < 0.0) && shown.iter().any(|&value| value > 0.0));
        if is_signed {
            shown = sorted(shown.into_iter().map(f64::abs).filter(|&size| size > 0.0));
        }
        let limit = |share| {
            Some(quantile(&shown, share) as f32)
                .filter(|limit| !limit.is_nan())
                .unwrap_or(1.0)
        };
        if is_signed {
            [-limit(WITHIN_LIMITS), limit(WITHIN_LIMITS)]
        } else {
            [0.01, 0.99].map(limit)
        }
    }

    /// With these limits, in either order, if there are any.
    pub fn limited(mut self, limits: Option<[f32; 2]>) -> Self {
        if let Some([a, b]) = limits {
            (self.ramp.low, self.ramp.high) = (a.min(b), a.max(b));
        }
        self
    }

    pub fn titled(self, title: &str) -> Self {
        Self {
            title: title.to_owned(),
            ..self
        }
    }

    pub fn title(&self) -> &str {
        &self.title
    }

    pub fn limits(&self) -> [f32; 2] {
        [self.ramp.low, self.ramp.high]
    }

    /// The number that a gene's value is coloured by.
    #[inline]
    pub fn shown(&self, gene: usize, value: f32) -> f32 {
        let [offset, scale] = self.rows[gene];
        (value - offset) * scale
    }

    pub(super) fn keys(&self) -> Vec<Key> {
        let missing = self.has_missing.then(|| Key::missing(Symbol::Square));
        [Key::Heading(self.title.clone()), Key::Ramp(self.ramp)]
            .into_iter()
            .chain(missing)
            .collect()
    }

    pub(super) fn ramp(&self, styling: &Styling) -> Ramp {
        styling.ramp(&self.title, self.ramp)
    }
}

/// A ramp's colours as pixels. The last is for a missing value.
pub(super) struct Shades(Ramp, [[u8; 4]; SHADES + 1]);

impl Shades {
    pub fn new(ramp: Ramp, is_dark: bool) -> Self {
        let shade = |shade: usize| match shade {
            SHADES => Colour::MISSING,
            _ => Colour::on(ramp.palette, shade as f32 / (SHADES - 1) as f32),
        };
        Self(ramp, std::array::from_fn(|at| shade(at).pixel(is_dark)))
    }

    #[inline]
    pub fn pixel(&self, shown: f32) -> [u8; 4] {
        let shade = ((self.0.share(shown) * SHADES as f32) as usize).min(SHADES - 1);
        self.1[if shown.is_nan() { SHADES } else { shade }]
    }
}
