//! Zooming and panning along one axis.

/// The fewest positions that zooming leaves in view.
const FEWEST_SHOWN: f64 = 4.0;

/// The stretch of an axis that is in view, as shares of its length.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Window {
    pub start: f64,
    pub length: f64,
}

impl Window {
    pub const WHOLE: Self = Self {
        start: 0.0,
        length: 1.0,
    };

    pub(super) fn is_within_axis(self) -> bool {
        self.start >= 0.0 && self.length > 1e-9 && self.start + self.length <= 1.0 + 1e-9
    }

    /// Moved by a share of what is in view.
    pub fn panned(self, share: f64) -> Self {
        Self {
            start: (self.start + share * self.length).clamp(0.0, 1.0 - self.length),
            ..self
        }
    }

    /// How many of `all` positions fit in view.
    pub fn positions(self, all: usize) -> usize {
        (self.length * all as f64).round() as usize
    }

    /// As long as it is, with its middle a share of the way along the axis if it can be.
    pub fn centred(self, share: f64) -> Self {
        Self {
            start: share - self.length / 2.0,
            ..self
        }
        .panned(0.0)
    }

    /// Zoomed in by a factor, keeping what is a share of the way along the view where it is.
    pub fn zoomed(self, factor: f64, about: f64, items: usize) -> Self {
        let length = (self.length / factor)
            .max(FEWEST_SHOWN / items as f64)
            .min(1.0);
        Self {
            start: self.start + about.clamp(0.0, 1.0) * (self.length - length),
            length,
        }
        .panned(0.0)
    }
}
