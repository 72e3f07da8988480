use heatweave_science::layout::bounds;

use crate::{Point, Rect};

/// Room around a fitted network for its outermost nodes and their labels.
const MARGIN: [f32; 2] = [44.0, 26.0];

/// Which part of a layout is in view.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Camera {
    /// The extent of the layout, which fills the view at zoom 1.
    extent: [f32; 2],
    centre: Point,
    pub zoom: f32,
}

impl Camera {
    pub fn fitting(positions: &[Point]) -> Self {
        let [low, high] = if positions.is_empty() {
            Default::default()
        } else {
            bounds(positions)
        };
        let bounds = Rect::between(low, high);
        let least = (0.2 * bounds.width().max(bounds.height())).max(1e-3);
        // A handful of nodes would look lost if they were spread to the edges.
        let air = 1.0 + 2.0 / (positions.len() as f32 + 1.0);
        Self {
            extent: [bounds.width(), bounds.height()].map(|side| side.max(least) * air),
            centre: bounds.centre(),
            zoom: 1.0,
        }
    }

    fn scale(&self, view: Rect) -> f32 {
        let room = [view.width(), view.height()];
        let [across, down] =
            [0, 1].map(|axis| (room[axis] - 2.0 * MARGIN[axis]).max(20.0) / self.extent[axis]);
        across.min(down) * self.zoom
    }

    pub fn project(&self, view: Rect) -> impl Fn(&Point) -> Point + use<> {
        let (scale, middle, centre) = (self.scale(view), view.centre(), self.centre);
        move |position| [0, 1].map(|axis| middle[axis] + (position[axis] - centre[axis]) * scale)
    }

    /// The position in the layout that is drawn at a point.
    pub fn locate(&self, view: Rect, point: Point) -> Point {
        [0, 1]
            .map(|axis| self.centre[axis] + (point[axis] - view.centre()[axis]) / self.scale(view))
    }

    pub fn pan(&mut self, view: Rect, by: Point) {
        self.centre = [0, 1].map(|axis| self.centre[axis] - by[axis] / self.scale(view));
    }

    /// Zooms by a factor, keeping what is at `about` in its place.
    pub fn zoom_by(&mut self, view: Rect, about: Point, factor: f32) {
        let held = self.locate(view, about);
        self.zoom = (self.zoom * factor).clamp(0.5, 200.0);
        let moved = self.locate(view, about);
        self.centre = [0, 1].map(|axis| self.centre[axis] + held[axis] - moved[axis]);
    }

    pub fn look_at(&mut self, position: Point) {
        self.centre = position;
    }
}
