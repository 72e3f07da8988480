//! A pair of labelled axes. [`Plot`](crate::plot::Plot) covers the usual charts; draw on a
//! [`Chart`] directly for the others.

use std::ops::Range;

use heatweave_science::text::count;
use plotters::coord::{ranged1d::Ranged, types::RangedCoordf64};

use crate::{
    Anchor, Colour, Font, Point, Rect, Role, Scene,
    style::{EditableKind, Styling},
    text::{SMALLEST_TYPE, number},
};

const AXIS: Colour = Colour::MUTED;

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Ticks {
    #[default]
    Linear,
    Whole,
    /// Values must be positive.
    Logarithmic,
    /// A name for each of 0, 1, 2 and so on. On the y axis the first is at the top.
    Named(Vec<String>),
    None,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scale {
    /// The quantity, with its unit.
    pub title: String,
    pub ticks: Ticks,
    /// None lets a plot fit the range to its data.
    pub range: Option<Range<f64>>,
    is_adjustable: bool,
}

impl Scale {
    pub fn new(title: impl Into<String>) -> Self {
        Self {
            title: title.into(),
            ..Self::default()
        }
    }

    pub fn ticks(self, ticks: Ticks) -> Self {
        Self { ticks, ..self }
    }

    pub fn range(self, range: Range<f64>) -> Self {
        Self {
            range: Some(range),
            ..self
        }
    }

    /// Sets a range that is not yet set to hold these values, with a margin.
    pub fn fitted(mut self, values: impl Iterator<Item = f64>) -> Self {
        if let Ticks::Named(names) = &self.ticks {
            self.range
                .get_or_insert(-0.5..names.len().max(1) as f64 - 0.5);
        }
        if self.range.is_none() {
            let transformed = values
                .map(|value| self.transform(value))
                .filter(|value| value.is_finite());
            let extremes = transformed
                .map(|value| (value, value))
                .reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
            let (low, high) = extremes.unwrap_or((0.0, 1.0));
            let margin = if high - low > 1e-9 * high.abs() {
                0.05 * (high - low)
            } else {
                0.5_f64.max(0.05 * high.abs())
            };
            self.range = Some(self.untransform(low - margin)..self.untransform(high + margin));
        }
        self
    }

    fn transform(&self, value: f64) -> f64 {
        if self.ticks == Ticks::Logarithmic {
            value.log10()
        } else {
            value
        }
    }

    fn untransform(&self, transformed: f64) -> f64 {
        if self.ticks == Ticks::Logarithmic {
            10_f64.powf(transformed)
        } else {
            transformed
        }
    }

    fn limits(&self) -> [f64; 2] {
        let limits = self
            .range
            .clone()
            .map(|range| [range.start, range.end].map(|limit| self.transform(limit)));
        limits
            .filter(|[low, high]| low < high && (high - low).is_finite())
            .unwrap_or([0.0, 1.0])
    }

    fn fraction(&self, value: f64) -> f32 {
        let [low, high] = self.limits();
        ((self.transform(value) - low) / (high - low)) as f32
    }

    fn value(&self, fraction: f32) -> f64 {
        let [low, high] = self.limits();
        self.untransform(low + f64::from(fraction) * (high - low))
    }

    /// With groups by the user's names.
    pub(crate) fn renamed(mut self, styling: &Styling) -> Self {
        if let Ticks::Named(names) = &mut self.ticks {
            names
                .iter_mut()
                .for_each(|name| *name = styling.tick(&self.title, name));
        }
        self
    }

    fn is_named(&self) -> bool {
        matches!(self.ticks, Ticks::Named(_))
    }

    /// Lets the user set the limits, for a figure that cuts its marks to the axes.
    pub(crate) fn adjustable(mut self, styling: &Styling) -> Self {
        self.is_adjustable = !self.is_named() && self.ticks != Ticks::None;
        let limits = styling
            .limits(&self.title)
            .filter(|limits| self.is_adjustable && self.transform(limits[0]).is_finite());
        self.range = limits.map(|[low, high]| low..high).or(self.range);
        self
    }

    /// For an axis of this length, on which numbers should be about so far apart.
    fn ticks_along(&self, length: f32, spacing: f32) -> Vec<(f64, String)> {
        self.tick_labels(
            length
                / if self.is_named() {
                    SMALLEST_TYPE
                } else {
                    spacing
                },
        )
    }

    /// At most `most` ticks, with their labels.
    pub(crate) fn tick_labels(&self, most: f32) -> Vec<(f64, String)> {
        let [low, high] = self.limits();
        let most = (most as usize).max(3);
        let round = |low, high| RangedCoordf64::from(low..high).key_points(most);
        let whole = || {
            round(low, high)
                .into_iter()
                .filter(|value| (value - value.round()).abs() < 1e-6)
        };
        let values = match &self.ticks {
            Ticks::None => Vec::new(),
            Ticks::Linear => round(low, high),
            Ticks::Whole => whole().collect(),
            Ticks::Logarithmic if high - low < 1.0 => {
                round(self.untransform(low), self.untransform(high))
            }
            Ticks::Logarithmic if high - low < 2.5 => {
                let powers = low.floor() as i32..=high as i32;
                let values =
                    powers.flat_map(|power| [1.0, 2.0, 5.0].map(|step| step * 10_f64.powi(power)));
                values
                    .filter(|value| (low..=high).contains(&value.log10()))
                    .collect()
            }
            Ticks::Logarithmic => whole().map(|power| self.untransform(power)).collect(),
            Ticks::Named(names) => {
                let named = (0..).map(f64::from).zip(names.iter().cloned());
                return named.step_by(names.len().div_ceil(most).max(1)).collect();
            }
        };
        let label = |value: f64| match value {
            1e4..1e7 if value.fract() == 0.0 => count(value as usize),
            1e7.. => format!("{value:e}"),
            _ if self.ticks != Ticks::Logarithmic && value.abs() < 1e-9 * (high - low) => {
                "0".to_owned()
            }
            _ => number(value, 6),
        };
        values
            .into_iter()
            .map(|value| (value, label(value)))
            .collect()
    }
}

pub struct Chart {
    /// Inside the axes.
    pub area: Rect,
    pub x: Scale,
    pub y: Scale,
    /// The room for the names of the x axis, if they stand upright.
    upright_names: Option<f32>,
}

impl Chart {
    /// Fits the axes, their labels and their titles into an area.
    pub fn new(outer: Rect, x: Scale, y: Scale) -> Self {
        let title = |scale: &Scale| if scale.title.is_empty() { 0.0 } else { 18.0 };
        let mut area = Rect {
            top: outer.top + 4.0,
            right: outer.right - 8.0,
            bottom: outer.bottom - 18.0 - title(&x),
            ..outer
        };
        let widest = |ticks: &[(f64, String)]| Font::LABEL.widest(ticks.iter().map(|tick| &tick.1));
        area.left +=
            title(&y) + widest(&y.ticks_along(area.height(), 36.0)).min(0.5 * outer.width()) + 8.0;
        let names = x.ticks_along(area.width(), 48.0);
        let are_crowded =
            x.is_named() && widest(&names) > 1.15 * (area.width() / names.len() as f32 - 4.0);
        let upright_names = are_crowded.then(|| widest(&names).min(0.35 * outer.height()));
        area.bottom -= upright_names.map_or(0.0, |room| (room - 9.0).max(0.0));
        Self {
            area,
            x,
            y,
            upright_names,
        }
    }

    /// Makes the axes with the user's names for groups, and draws them.
    pub fn drawn(scene: &mut Scene, outer: Rect, x: Scale, y: Scale) -> Self {
        let [x, y] = [x, y].map(|scale| scale.renamed(&scene.styling));
        let chart = Self::new(outer, x, y);
        chart.draw(scene, outer);
        chart
    }

    pub fn at(&self, [x, y]: [f64; 2]) -> Point {
        let down = if matches!(self.y.ticks, Ticks::Named(_)) {
            self.y.fraction(y)
        } else {
            1.0 - self.y.fraction(y)
        };
        [
            self.area.left + self.x.fraction(x) * self.area.width(),
            self.area.top + down * self.area.height(),
        ]
    }

    /// The values at a point of a chart whose y axis is numeric.
    pub fn values_at(&self, [x, y]: Point) -> [f64; 2] {
        [
            self.x.value((x - self.area.left) / self.area.width()),
            self.y.value((self.area.bottom - y) / self.area.height()),
        ]
    }

    /// The ticks of the x axis, with their labels.
    pub fn x_ticks(&self) -> Vec<(f64, String)> {
        let spacing = if self.x.ticks == Ticks::Whole {
            26.0
        } else {
            48.0
        };
        self.x.ticks_along(self.area.width(), spacing)
    }

    /// Draws the grid and the axes into the area that [`Chart::new`] was given.
    pub fn draw(&self, scene: &mut Scene, outer: Rect) {
        let (area, first) = (self.area, scene.marks.len());
        self.draw_y_ticks(scene, outer);
        self.draw_x_ticks(scene);
        let [left, right] = [area.left, area.right].map(|x| [x, area.bottom]);
        let top = (self.y.ticks != Ticks::None).then_some([area.left, area.top]);
        scene.path(top.into_iter().chain([left, right]), AXIS.stroke(1.0));
        let [middle_x, middle_y] = area.centre();
        let font = Font::LABEL.anchored(Anchor::Middle);
        let across = (font, middle_x, [outer.left, outer.right]);
        let down = (font.upright(), middle_y, [outer.top, area.bottom + 8.0]);
        for (scale, (font, middle, [low, high])) in [(&self.x, across), (&self.y, down)] {
            // A long title slides off the axis's middle, and shrinks, before it is cut short.
            let (title, own) = (scene.styling.wording(&scale.title), scene.marks.len());
            let font = font.shrunk(font.width(&title), high - low);
            let text = font.fit(&title, high - low);
            let half = font.width(&text) / 2.0;
            let along = middle.min(high - half).max(low + half);
            scene.text(
                text,
                if font.is_upright {
                    [outer.left + 6.0, along]
                } else {
                    [along, outer.bottom - 6.0]
                },
                font,
            );
            let limits = scale.range.clone().filter(|_| scale.is_adjustable);
            scene.editable(
                &scale.title,
                EditableKind::Axis(limits.map(|range| [range.start, range.end])),
                own,
            );
        }
        scene.roles.push((Role::Axes, first..scene.marks.len()));
    }

    fn draw_y_ticks(&self, scene: &mut Scene, outer: Rect) {
        let (area, ticks) = (self.area, self.y.ticks_along(self.area.height(), 36.0));
        let title = if self.y.title.is_empty() { 0.0 } else { 18.0 };
        let room = [
            area.left - outer.left - title - 7.0,
            area.height() / ticks.len() as f32,
        ];
        for (value, label) in ticks {
            let [_, y] = self.at([0.0, value]);
            scene.path([[area.left, y], [area.right, y]], Colour::GRID.stroke(0.75));
            scene.path([[area.left - 3.0, y], [area.left, y]], AXIS.stroke(1.0));
            scene.row_name(&label, [area.left - 6.0, y], room, Font::MUTED);
        }
    }

    fn draw_x_ticks(&self, scene: &mut Scene) {
        let (area, ticks) = (self.area, self.x_ticks());
        let pitch = area.width() / ticks.len() as f32;
        let font = match self.x.is_named() {
            true => Font::MUTED.shrunk(
                Font::MUTED.widest(ticks.iter().map(|tick| &tick.1)),
                pitch - 4.0,
            ),
            false => Font::MUTED,
        };
        let mut free_from = f32::MIN;
        for (value, label) in ticks {
            let ([x, _], half) = (self.at([value, 0.0]), font.width(&label) / 2.0);
            scene.path([[x, area.bottom], [x, area.bottom + 3.0]], AXIS.stroke(1.0));
            if let Some(room) = self.upright_names {
                scene.row_name(
                    &label,
                    [x, area.bottom + 6.0],
                    [room + 1.0, pitch],
                    Font::MUTED.upright(),
                );
            } else if x - half >= free_from {
                free_from = x + half + 3.0;
                scene.text(
                    label,
                    [x, area.bottom + 12.0],
                    font.anchored(Anchor::Middle),
                );
            }
        }
    }
}
