//! The usual charts, described as series of points: lines, scatters, bars, bands and rules.

use heatweave_science::text::{counted, significant};

use crate::{
    Colour, Figure, Font, Frame, Point, Rect, Scene,
    chart::{Chart, Scale},
    labels::{FAR, Label, NEAR, Room, Taken},
    legend::{self, Key, Symbol},
};

const MARGIN: f32 = 10.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Style {
    /// Of this width; a point with a missing value breaks it.
    Line(f32),
    Dashed,
    /// Of this radius.
    Points(Symbol, f32),
    /// From 0 up to each point, this wide in the units of x.
    Columns(f64),
    /// From 0 across to each point, this thick in the units of y.
    Bars(f64),
    /// The inside of the outline that the points trace.
    Area,
    /// A dashed line through each point's x, or its y, from edge to edge.
    VerticalRules,
    HorizontalRules,
    /// Each point's name, written beside it where there is room.
    Labels,
}

#[derive(Clone, Debug)]
pub struct Series {
    pub style: Style,
    pub colour: Colour,
    pub points: Vec<[f64; 2]>,
    /// The series' entry in the legend, if it has one.
    pub legend: Option<String>,
    /// One for each point, or none. A named point has a tooltip, and a click on it picks its index.
    pub names: Vec<String>,
    /// One for each point, or none.
    pub colours: Vec<Colour>,
}

impl Series {
    pub fn new(style: Style, colour: Colour, points: impl IntoIterator<Item = [f64; 2]>) -> Self {
        let points = points.into_iter().collect();
        Self {
            style,
            colour,
            points,
            legend: None,
            names: Vec::new(),
            colours: Vec::new(),
        }
    }

    /// Columns that count the finite values in each bin of this width.
    pub fn histogram(values: impl IntoIterator<Item = f64>, width: f64, colour: Colour) -> Self {
        let mut counts = std::collections::BTreeMap::new();
        for value in values.into_iter().filter(|value| value.is_finite()) {
            *counts.entry((value / width).floor() as i64).or_insert(0.0) += 1.0;
        }
        let column = |(bin, count): (i64, f64)| [(bin as f64 + 0.5) * width, count];
        Self::new(
            Style::Columns(width),
            colour,
            counts.into_iter().map(column),
        )
    }

    /// A histogram for an axis from −1 to 1, on which 1 itself belongs to the last column.
    pub fn of_correlations(values: impl Iterator<Item = f64>, width: f64) -> Self {
        Self::histogram(
            values.map(|r| r.clamp(-1.0, 1.0 - width / 2.0)),
            width,
            Colour::ACCENT,
        )
    }

    pub fn legend(self, text: impl Into<String>) -> Self {
        Self {
            legend: Some(text.into()),
            ..self
        }
    }

    pub fn names(self, names: impl IntoIterator<Item = String>) -> Self {
        Self {
            names: names.into_iter().collect(),
            ..self
        }
    }

    pub fn colours(self, colours: impl IntoIterator<Item = Colour>) -> Self {
        Self {
            colours: colours.into_iter().collect(),
            ..self
        }
    }

    /// Two opposite corners of what a point covers; NaN on the axis that a rule spans.
    fn extent(&self, [x, y]: [f64; 2]) -> [[f64; 2]; 2] {
        match self.style {
            Style::Columns(width) => [[x - width / 2.0, 0.0], [x + width / 2.0, y]],
            Style::Bars(width) => [[0.0, y - width / 2.0], [x, y + width / 2.0]],
            Style::VerticalRules => [[x, f64::NAN]; 2],
            Style::HorizontalRules => [[f64::NAN, y]; 2],
            _ => [[x, y]; 2],
        }
    }

    fn key(&self) -> Option<Key> {
        let symbol = match self.style {
            Style::Points(symbol, _) => symbol,
            Style::Columns(_) | Style::Bars(_) | Style::Area => Symbol::Square,
            _ => Symbol::Line,
        };
        Some(Key::Symbol(symbol, self.colour, self.legend.clone()?))
    }

    /// Of its named points that are in view.
    fn labels<'a>(&'a self, chart: &Chart, radius: f32) -> impl Iterator<Item = Label<'a>> {
        let colour = if self.style == Style::Labels {
            self.colour
        } else {
            Colour::INK
        };
        let labels = self
            .names
            .iter()
            .zip(&self.points)
            .map(move |(name, &point)| Label {
                text: name.lines().next().unwrap_or_default(),
                at: chart.at(point),
                radius,
                font: Font::LABEL.coloured(colour),
                reach: NEAR,
            });
        labels.filter(|label| chart.area.inset(-0.5).contains(label.at))
    }

    fn draw(&self, scene: &mut Scene, chart: &Chart) {
        let area = chart.area;
        let inside = |point: Point| area.nearest(point);
        let placed: Vec<Point> = self.points.iter().map(|&point| chart.at(point)).collect();

        match self.style {
            Style::Line(width) => {
                for run in placed.split(|point| !point.iter().all(|value| value.is_finite())) {
                    let mut pieces: Vec<Vec<Point>> = Vec::new();
                    for [from, to] in run
                        .windows(2)
                        .filter_map(|pair| area.inset(-0.5).clip([pair[0], pair[1]]))
                    {
                        match pieces
                            .last_mut()
                            .filter(|piece| piece.last() == Some(&from))
                        {
                            Some(piece) => piece.push(to),
                            None => pieces.push(vec![from, to]),
                        }
                    }
                    pieces
                        .into_iter()
                        .for_each(|piece| scene.path(piece, self.colour.stroke(width)));
                }
            }
            Style::Dashed => {
                for [from, to] in placed
                    .windows(2)
                    .filter_map(|pair| area.clip([pair[0], pair[1]]))
                {
                    scene.dashed(from, to, self.colour.stroke(1.0));
                }
            }
            Style::Area => scene.polygon(placed.iter().copied().map(inside), self.colour),
            Style::Labels => return,
            _ => {}
        }
        for (index, (&values, &[x, y])) in self.points.iter().zip(&placed).enumerate() {
            let colour = self.colours.get(index).copied().unwrap_or(self.colour);
            let mut covered = Rect::around([x, y], 9.0);
            match self.style {
                Style::VerticalRules if area.contains([x, area.top]) => {
                    scene.dashed([x, area.top], [x, area.bottom], colour.stroke(1.25))
                }
                Style::HorizontalRules if area.contains([area.left, y]) => {
                    scene.dashed([area.left, y], [area.right, y], colour.stroke(1.25))
                }
                Style::Columns(_) | Style::Bars(_) if !(x + y).is_nan() => {
                    let [from, to] = self.extent(values).map(|corner| inside(chart.at(corner)));
                    covered = Rect::between(from, to);
                    scene.rect(covered, colour);
                }
                _ if !area.inset(-0.5).contains([x, y]) => continue,
                Style::Points(symbol, radius) => symbol.draw(scene, [x, y], radius, colour),
                _ => {}
            }
            if let Some(name) = self.names.get(index) {
                let numeric = [&chart.x, &chart.y]
                    .into_iter()
                    .zip(values)
                    .filter(|(scale, _)| !scale.title.is_empty());
                let lines = numeric
                    .map(|(scale, value)| format!("\n{}: {}", scale.title, significant(value, 4)));
                scene.spot(
                    covered,
                    name.clone() + &lines.collect::<String>(),
                    Some(index),
                );
            }
        }
    }
}

#[derive(Clone, Debug)]
pub struct Plot {
    description: String,
    x: Scale,
    y: Scale,
    series: Vec<Series>,
    keys: Vec<Key>,
    least_height: f32,
}

impl Plot {
    /// Series are drawn in order, the last on top.
    pub fn new(description: impl Into<String>, x: Scale, y: Scale, series: Vec<Series>) -> Self {
        let corners = || {
            series
                .iter()
                .flat_map(|series| series.points.iter().flat_map(|&point| series.extent(point)))
        };
        Self {
            description: description.into(),
            x: x.fitted(corners().map(|[x, _]| x)),
            y: y.fitted(corners().map(|[_, y]| y)),
            keys: series.iter().filter_map(Series::key).collect(),
            least_height: 0.0,
            series,
        }
    }

    /// For a cloud of points, which says little when it is flat.
    pub fn tall(self) -> Self {
        Self {
            least_height: 320.0,
            ..self
        }
    }

    /// Adds to the legend, as for points coloured one by one.
    pub fn keys(mut self, keys: impl IntoIterator<Item = Key>) -> Self {
        self.keys.extend(keys);
        self
    }

    /// The axes as they lie in a frame, to turn a pointer's place into values.
    pub fn chart(&self, frame: Frame) -> Chart {
        Chart::new(
            legend::beside(&self.keys, frame.area().inset(MARGIN), frame),
            self.x.clone(),
            self.y.clone(),
        )
    }

    /// Draws into part of a scene, for figures made of several panels.
    pub fn draw_in(&self, scene: &mut Scene, area: Rect) -> Chart {
        let [x, y] = [&self.x, &self.y].map(|scale| scale.clone().adjustable(&scene.styling));
        let is_within = |scales: [&Scale; 2], point: &[f64; 2]| {
            (0..2).all(|axis| {
                scales[axis]
                    .range
                    .as_ref()
                    .is_none_or(|range| (range.start..=range.end).contains(&point[axis]))
            })
        };
        let points = self
            .series
            .iter()
            .filter(|series| matches!(series.style, Style::Points(..)))
            .flat_map(|series| &series.points);
        let hidden = points
            .filter(|point| !is_within([&x, &y], point) && is_within([&self.x, &self.y], point))
            .count();
        let note = (hidden > 0)
            .then(|| Key::Heading(format!("{} beyond the limits", counted(hidden, "point"))));
        let outer = legend::draw(
            scene,
            &Vec::from_iter(self.keys.iter().cloned().chain(note)),
            area,
        );
        let chart = Chart::drawn(scene, outer, x, y);
        let first = scene.marks.len();
        self.series
            .iter()
            .for_each(|series| series.draw(scene, &chart));
        self.label(scene, &chart, first);
        chart
    }

    /// Names the points that the user wants, and then the plot's own choice, clear of the marks since `first`.
    fn label(&self, scene: &mut Scene, chart: &Chart, first: usize) {
        let radius = |series: &Series| match series.style {
            Style::Points(_, radius) => Some(1.2 * radius),
            _ => None,
        };
        let clouds = || {
            self.series
                .iter()
                .filter(|series| radius(series).is_some() && !series.names.is_empty())
        };
        let own = || {
            self.series
                .iter()
                .filter(|series| series.style == Style::Labels)
        };
        let radius = self.series.iter().filter_map(radius).fold(2.0, f32::max);
        let labels = |series| Series::labels(series, chart, radius);
        let (is_wanted, look) = (scene.styling.wanted_labels(), &scene.styling.look);
        let wanted = clouds()
            .filter(|_| !look.labelled.is_empty())
            .flat_map(labels)
            .filter(|label| is_wanted(label.text))
            .map(|label| Label {
                reach: FAR,
                ..label
            });
        let most = look
            .most_labels
            .unwrap_or_else(|| own().map(|series| series.names.len()).sum());
        let mut seen = std::collections::HashSet::new();
        let others = own()
            .chain(clouds().filter(|_| look.most_labels.is_some()))
            .flat_map(labels);
        let others = others.filter(|label| {
            !is_wanted(label.text) && seen.insert((label.text, label.at.map(f32::to_bits)))
        });
        let all = Vec::from_iter(wanted.chain(others.take(most)));
        scene.takes_labels |= clouds().next().is_some();
        if !all.is_empty() {
            let mut room = Room::new(chart.area);
            scene.marks[first..]
                .iter()
                .for_each(|mark| room.take(mark, Taken::Yes));
            let most = all.len();
            room.label(scene, all.into_iter(), most);
        }
    }
}

impl Figure for Plot {
    fn description(&self) -> String {
        self.description.clone()
    }

    fn least_height(&self, _: f32) -> f32 {
        self.least_height
    }

    fn draw(&self, scene: &mut Scene) {
        self.draw_in(scene, scene.frame.area().inset(MARGIN));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn perfect_correlations_stay_on_their_axis() {
        let columns = Series::of_correlations([1.0, -1.0, f64::NAN, 0.9].into_iter(), 0.25).points;
        assert_eq!(columns, [[-0.875, 1.0], [0.875, 2.0]]);
    }
}
