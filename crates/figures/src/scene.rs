use std::{ops::Range, sync::Arc};

use crate::{
    Colour, Font, Point, Rect,
    colour::{Meaning, Ramp},
    geometry::{along, distance},
    heat_map::Window,
    network::{Camera, Network},
    pathways::Viewpoint,
    style::{Editable, EditableKind, Styling},
};

/// The surface that a figure is drawn for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Frame {
    pub width: f32,
    pub height: f32,
    /// Device pixels to one unit of width.
    pub scale: f32,
    pub is_dark: bool,
    /// Hints for the pointer, and what is selected, are left out of a figure that goes to a file.
    pub is_export: bool,
    /// What the legend leaves, once it has been placed. A drawn scene's frame finds the same layout by it.
    pub beside_legend: Option<Rect>,
}

impl Frame {
    /// Light paper, with pixel layers fine enough for print.
    pub fn for_export(width: f32, height: f32) -> Self {
        let scale = (8e6 / (width * height)).sqrt().min(3.0);
        Self {
            width,
            height,
            scale,
            is_dark: false,
            is_export: true,
            beside_legend: None,
        }
    }

    pub fn area(self) -> Rect {
        Rect::new([0.0, 0.0], [self.width, self.height])
    }
}

/// How the user has zoomed a figure or moved its parts, which is no setting of the analysis.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Pose {
    HeatMap([Window; 2]),
    Network(Camera, Arc<Vec<Point>>),
    Diagram(Viewpoint),
}

pub trait Figure: Send + Sync {
    /// The figure in a phrase: its label for screen readers.
    fn description(&self) -> String;

    /// Its title in a file, which holds only what is in view.
    fn title(&self) -> String {
        self.description()
    }

    /// For a figure whose panels stack when it is narrow.
    fn least_height(&self, _width: f32) -> f32 {
        0.0
    }

    /// The height that it should have on paper, at a width.
    fn printed_height(&self, width: f32) -> f32 {
        self.least_height(width).max((0.8 * width).min(420.0))
    }

    fn draw(&self, scene: &mut Scene);

    fn pose(&self) -> Option<Pose> {
        None
    }

    /// None if the pose is not one of this figure.
    fn posed(&self, _pose: &Pose) -> Option<Arc<dyn Figure>> {
        None
    }

    /// For a figure whose nodes and edges can be styled.
    fn network(&self) -> Option<&Network> {
        None
    }

    /// What lies under the pointer. Override this where [`Scene::spot`] would be needed too often.
    fn tooltip(&self, scene: &Scene, point: Point) -> Option<Tooltip> {
        let under = scene.spots.iter().filter(|(area, _)| area.contains(point));
        let off_centre = |area: &Rect| distance(area.centre(), point);
        under
            .min_by(|a, b| off_centre(&a.0).total_cmp(&off_centre(&b.0)))
            .map(|spot| spot.1.clone())
    }
}

impl<F: Figure> Figure for Arc<F> {
    fn description(&self) -> String {
        F::description(self)
    }

    fn title(&self) -> String {
        F::title(self)
    }

    fn least_height(&self, width: f32) -> f32 {
        F::least_height(self, width)
    }

    fn printed_height(&self, width: f32) -> f32 {
        F::printed_height(self, width)
    }

    fn draw(&self, scene: &mut Scene) {
        F::draw(self, scene);
    }

    fn tooltip(&self, scene: &Scene, point: Point) -> Option<Tooltip> {
        F::tooltip(self, scene, point)
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tooltip {
    /// Lines of text; the first is the heading.
    pub text: String,
    /// What a click picks, in the figure's own numbering.
    pub pick: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stroke {
    pub colour: Colour,
    pub width: f32,
}

impl Colour {
    pub fn stroke(self, width: f32) -> Stroke {
        Stroke {
            colour: self,
            width,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Mark {
    Rect(Rect, Colour),
    Polygon(Vec<Point>, Colour),
    Disc(Point, f32, Colour),

    Path(Vec<Point>, Stroke),
    Text(String, Point, Font),
}

impl Mark {
    fn colour_mut(&mut self) -> &mut Colour {
        match self {
            Self::Rect(_, colour)
            | Self::Polygon(_, colour)
            | Self::Disc(_, _, colour)
            | Self::Path(_, Stroke { colour, .. })
            | Self::Text(_, _, Font { colour, .. }) => colour,
        }
    }

    /// None for a mark with no points.
    pub fn bounds(&self) -> Option<Rect> {
        match self {
            Self::Rect(rect, _) => Some(*rect),
            Self::Disc(centre, radius, _) => Some(Rect::around(*centre, *radius)),
            Self::Text(text, at, font) => (!text.is_empty()).then(|| font.bounds(text, *at)),
            Self::Polygon(points, _) | Self::Path(points, _) => points
                .iter()
                .map(|&point| Rect::around(point, 0.0))
                .reduce(Rect::union),
        }
    }

    /// Moves it, and then enlarges it about the origin.
    pub fn transform(&mut self, by: Point, factor: f32) {
        let moved =
            |point: &mut Point| *point = [0, 1].map(|axis| (point[axis] + by[axis]) * factor);
        match self {
            Self::Rect(rect, _) => {
                let mut corners = rect.corners();
                corners.iter_mut().for_each(moved);
                *rect = Rect::between(corners[0], corners[2]);
            }
            Self::Polygon(points, _) => points.iter_mut().for_each(moved),
            Self::Path(points, stroke) => {
                points.iter_mut().for_each(moved);
                stroke.width *= factor;
            }
            Self::Disc(centre, size, _) | Self::Text(_, centre, Font { size, .. }) => {
                moved(centre);
                *size *= factor;
            }
        }
    }
}

/// Opaque device pixels, for what is too numerous to draw mark by mark. Rasters lie under all marks.
#[derive(Clone, Debug)]
pub struct Raster {
    pub left: usize,
    pub top: usize,
    pub width: usize,
    pub height: usize,
    pub pixels: Vec<[u8; 4]>,
}

impl Raster {
    /// Blank paper over an area.
    pub fn over(area: Rect, frame: Frame) -> Self {
        let [left, top, right, bottom] = [area.left, area.top, area.right, area.bottom]
            .map(|edge| (edge * frame.scale).round() as usize);
        let [width, height] = [
            right.saturating_sub(left).max(1),
            bottom.saturating_sub(top).max(1),
        ];
        Self {
            left,
            top,
            width,
            height,
            pixels: vec![Colour::PAPER.pixel(frame.is_dark); width * height],
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    /// A chart's grid, tick labels and axis titles.
    Axes,
    Legend,
    /// The names beside points or nodes, with their leaders.
    Labels,
}

pub struct Scene {
    pub frame: Frame,
    pub rasters: Vec<Raster>,
    pub marks: Vec<Mark>,
    /// What some runs of the marks are for, by which their layout is checked.
    pub roles: Vec<(Role, Range<usize>)>,
    pub styling: Arc<Styling>,
    pub editables: Vec<Editable>,
    /// Whether it has points or rows that the user can have labelled.
    pub takes_labels: bool,
    /// The legend's entries and colour bars that the user has changed: as they were, and as they are.
    pub(crate) recoloured: Vec<(Colour, Colour)>,
    pub(crate) ramps: Vec<(u32, Ramp)>,
    spots: Vec<(Rect, Tooltip)>,
}

impl Scene {
    pub fn blank(frame: Frame) -> Self {
        Self {
            frame: Frame {
                beside_legend: None,
                ..frame
            },
            rasters: Vec::new(),
            marks: Vec::new(),
            roles: Vec::new(),
            styling: Arc::default(),
            editables: Vec::new(),
            takes_labels: false,
            recoloured: Vec::new(),
            ramps: Vec::new(),
            spots: Vec::new(),
        }
    }

    pub fn of(figure: &dyn Figure, frame: Frame) -> Self {
        Self::styled(figure, frame, Arc::default())
    }

    pub fn styled(figure: &dyn Figure, frame: Frame, styling: Arc<Styling>) -> Self {
        let mut scene = Self {
            styling,
            ..Self::blank(frame)
        };
        figure.draw(&mut scene);
        let mut marks = std::mem::take(&mut scene.marks);
        // Text and the grid keep their colours, even if an entry of the legend had the same.
        let axes = scene.roles.iter().filter(|(role, _)| *role == Role::Axes);
        let is_own = |(at, mark): &(usize, &mut Mark)| {
            !matches!(mark, Mark::Text(..)) && !axes.clone().any(|(_, range)| range.contains(at))
        };
        for (_, mark) in marks.iter_mut().enumerate().filter(is_own) {
            *mark.colour_mut() = scene.styled_colour(*mark.colour_mut());
        }
        scene.marks = marks;
        scene
    }

    /// A colour as the user wants it. Only a figure that mixes colours or paints pixels need ask, after its legend.
    pub fn styled_colour(&self, colour: Colour) -> Colour {
        let wanted = match colour.meaning {
            Meaning::Styled => None,
            Meaning::Group(id) => self.styling.group_colour(id),
            Meaning::Value(id, value) => self
                .ramps
                .iter()
                .find(|ramp| ramp.0 == id)
                .map(|(_, ramp)| ramp.colour(value)),
            Meaning::Itself => self
                .recoloured
                .iter()
                .find(|(old, _)| old.rgb(false) == colour.rgb(false))
                .map(|(_, new)| *new),
        };
        wanted.map_or(colour, |mut wanted| {
            (wanted.opacity, wanted.meaning) = (colour.opacity, Meaning::Styled);
            wanted
        })
    }

    /// Adds another scene of the same scale, moved to the nearest whole pixel of a point.
    pub fn place(&mut self, mut other: Self, at: Point) {
        let pixels = at.map(|along| (along * self.frame.scale).round());
        let (by, first) = (
            pixels.map(|along| along / self.frame.scale),
            self.marks.len(),
        );
        for raster in &mut other.rasters {
            raster.left += pixels[0] as usize;
            raster.top += pixels[1] as usize;
        }
        other
            .marks
            .iter_mut()
            .for_each(|mark| mark.transform(by, 1.0));
        other
            .editables
            .iter_mut()
            .for_each(|editable| editable.area = editable.area.moved(by));
        self.roles.extend(
            other
                .roles
                .into_iter()
                .map(|(role, marks)| (role, marks.start + first..marks.end + first)),
        );
        self.rasters.append(&mut other.rasters);
        self.marks.append(&mut other.marks);
        self.editables.append(&mut other.editables);
        self.takes_labels |= other.takes_labels;
    }

    /// Lets the user change what has been drawn since the mark `first`.
    pub fn editable(&mut self, text: &str, kind: EditableKind, first: usize) {
        let area = self.marks[first..]
            .iter()
            .filter_map(Mark::bounds)
            .reduce(Rect::union);
        if !text.is_empty() {
            let area = area.map(|area| area.inset(-2.0)).unwrap_or_default();
            self.editables.push(Editable {
                text: text.to_owned(),
                kind,
                area,
            });
        }
    }

    pub fn editable_at(&self, point: Point) -> Option<&Editable> {
        self.editables
            .iter()
            .find(|editable| editable.area.contains(point))
    }

    /// Lines of text, whose middle is at a point.
    pub fn lines(&mut self, lines: Vec<String>, [x, y]: Point, font: Font) {
        let middle = (lines.len() as f32 - 1.0) / 2.0;
        for (at, line) in lines.into_iter().enumerate() {
            let across = (at as f32 - middle) * font.size * 1.05;
            self.text(
                line,
                if font.is_upright {
                    [x + across, y]
                } else {
                    [x, y + across]
                },
                font,
            );
        }
    }

    /// The name of a row, which ends at a point: on more lines or in smaller type before it is cut short.
    pub fn row_name(&mut self, name: &str, at: Point, [width, height]: [f32; 2], font: Font) {
        let font = font
            .sized(font.size.min(height))
            .anchored(crate::Anchor::End);
        let (needed, lines) = (
            font.width(name),
            if font.width(name) > 2.4 * width && height > 26.0 {
                3
            } else {
                2
            },
        );
        let stacked = font.sized(font.size.min(height / (1.08 * lines as f32)));
        if needed > 1.1 * width && stacked.size >= crate::text::SMALLEST_TYPE {
            let font = stacked.shrunk(stacked.width(name), 0.85 * lines as f32 * width);
            self.lines(font.wrap(name, width, lines), at, font);
        } else {
            let font = font.shrunk(needed, width);
            self.text(font.fit_ends(name, width), at, font);
        }
    }

    pub fn rect(&mut self, rect: Rect, colour: Colour) {
        self.marks.push(Mark::Rect(rect, colour));
    }

    pub fn polygon(&mut self, corners: impl IntoIterator<Item = Point>, colour: Colour) {
        self.marks
            .push(Mark::Polygon(corners.into_iter().collect(), colour));
    }

    pub fn disc(&mut self, centre: Point, radius: f32, colour: Colour) {
        self.marks.push(Mark::Disc(centre, radius, colour));
    }

    pub fn path(&mut self, points: impl IntoIterator<Item = Point>, stroke: Stroke) {
        self.marks
            .push(Mark::Path(points.into_iter().collect(), stroke));
    }

    pub fn outline(&mut self, rect: Rect, stroke: Stroke) {
        self.path(rect.corners().into_iter().cycle().take(6), stroke);
    }

    pub fn dashed(&mut self, from: Point, to: Point, stroke: Stroke) {
        let dashes = (distance(from, to) / 8.0).clamp(1.0, 500.0).round();
        for dash in 0..dashes as u32 {
            self.path(
                [0.2, 0.8].map(|share| along(from, to, (dash as f32 + share) / dashes)),
                stroke,
            );
        }
    }

    pub fn text(&mut self, text: impl Into<String>, at: Point, font: Font) {
        self.marks.push(Mark::Text(text.into(), at, font));
    }

    /// Gives an area a tooltip, and something for a click to pick.
    pub fn spot(&mut self, area: Rect, tip: impl Into<String>, pick: Option<usize>) {
        self.spots.push((
            area,
            Tooltip {
                text: tip.into(),
                pick,
            },
        ));
    }
}
