//! Samples as points on a plane, such as a UMAP.

use std::sync::Arc;

use heatweave_engine::{
    Palette,
    cluster::{Labelling, Placed},
    data::Loaded,
};
use heatweave_science::{
    Ordered,
    text::{counted, significant},
};
use itertools::Itertools;

use crate::{
    Colour, Figure, Font, Frame, Mark, Point, Rect, Scene, Tooltip,
    chart::{Chart, Scale},
    colour::Ramp,
    geometry::distance,
    labels::{FAR, Label, Room, Taken},
    legend::{self, Key, Symbol},
    network::dense,
};

const MARGIN: f32 = 10.0;
/// More points than this are painted as pixels.
const MOST_DISCS: usize = 6000;

/// Each sample's colour, with the legend.
pub struct MapColours {
    title: String,
    colours: Vec<Colour>,
    keys: Vec<Key>,
    /// Empty where the colours are groups.
    values: Vec<f32>,
}

impl MapColours {
    pub fn of_groups(groups: &Labelling) -> Self {
        let (colours, keys) = legend::of_groups(groups, Symbol::Disc);
        Self {
            title: groups.title.clone(),
            colours,
            keys,
            values: Vec::new(),
        }
    }

    pub fn of_values(title: String, values: Vec<f32>) -> Self {
        let extremes = values
            .iter()
            .copied()
            .filter(|value| !value.is_nan())
            .minmax();
        let (low, high) = extremes.into_option().unwrap_or_default();
        let ramp = Ramp {
            palette: Palette::Viridis,
            low,
            high,
        };
        let missing = values
            .iter()
            .any(|value| value.is_nan())
            .then(|| Key::missing(Symbol::Disc));
        Self {
            colours: values.iter().map(|&value| ramp.colour(value)).collect(),
            keys: [Key::Heading(title.clone()), Key::Ramp(ramp)]
                .into_iter()
                .chain(missing)
                .collect(),
            title,
            values,
        }
    }
}

#[derive(Clone)]
pub struct SampleMap {
    /// Such as "UMAP".
    pub name: String,
    pub table: Arc<Loaded>,
    pub placed: Arc<Placed>,
    /// Named on the map, whatever its colours show.
    pub groups: Option<Arc<Labelling>>,
    pub colours: Option<Arc<MapColours>>,
    pub selected: Vec<u32>,
    /// In pixels, while it is being drawn.
    pub lasso: Vec<Point>,
}

impl SampleMap {
    fn keys(&self) -> &[Key] {
        self.colours.as_ref().map_or(&[], |colours| &colours.keys)
    }

    /// Both axes have one scale, so that no shape is stretched.
    fn scales(&self, outer: Rect) -> [Scale; 2] {
        let along = |axis: usize| {
            self.placed
                .positions
                .iter()
                .map(move |point| f64::from(point[axis]))
        };
        let [x, y] = [0, 1]
            .map(|axis| Scale::new(format!("{} {}", self.name, axis + 1)).fitted(along(axis)));
        let area = Chart::new(outer, x.clone(), y.clone()).area;
        let sides = [area.width(), area.height()].map(|side| f64::from(side.max(1.0)));
        let spans = [0, 1].map(|axis| along(axis).minmax().into_option().unwrap_or_default());
        let unit = (0..2)
            .map(|axis| 1.14 * (spans[axis].1 - spans[axis].0) / sides[axis])
            .fold(1e-9, f64::max);
        [(x, 0), (y, 1)].map(|(scale, axis)| {
            let (middle, half) = (
                spans[axis].0.midpoint(spans[axis].1),
                unit * sides[axis] / 2.0,
            );
            scale.range(middle - half..middle + half)
        })
    }

    fn points(&self, chart: &Chart) -> Vec<Point> {
        self.placed
            .positions
            .iter()
            .map(|point| chart.at(point.map(f64::from)))
            .collect()
    }

    fn points_in(&self, frame: Frame) -> Vec<Point> {
        let outer = legend::beside(self.keys(), frame.area().inset(MARGIN), frame);
        let [x, y] = self.scales(outer);
        self.points(&Chart::new(outer, x, y))
    }

    /// The samples inside the lasso, by the even–odd rule.
    pub fn lassoed(&self, frame: Frame) -> Vec<u32> {
        let is_inside = |&[x, y]: &Point| {
            let sides = self.lasso.iter().circular_tuple_windows();
            let crosses = |(a, b): &(&Point, &Point)| {
                (a[1] > y) != (b[1] > y) && x < a[0] + (y - a[1]) / (b[1] - a[1]) * (b[0] - a[0])
            };
            sides.filter(crosses).count() % 2 == 1
        };
        self.points_in(frame)
            .iter()
            .positions(is_inside)
            .map(|at| self.placed.items[at])
            .collect()
    }

    fn nearest(&self, frame: Frame, point: Point) -> Option<usize> {
        let away = self
            .points_in(frame)
            .into_iter()
            .map(|other| distance(other, point));
        let near = away.enumerate().filter(|(_, away)| *away <= 9.0);
        near.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(at, _)| at)
    }

    /// The title and the samples of the group that is clicked.
    pub fn group_at(&self, frame: Frame, point: Point) -> Option<(String, Vec<u32>)> {
        let (groups, level) = (
            self.groups.as_ref()?,
            self.label_of(self.nearest(frame, point)?)? as usize,
        );
        let members = groups
            .members(level)
            .into_iter()
            .map(|sample| sample as u32);
        Some((
            format!("{} {}", groups.title, groups.levels[level]),
            members.collect(),
        ))
    }

    fn label_of(&self, at: usize) -> Option<u32> {
        self.groups.as_ref()?.labels[self.placed.items[at] as usize]
    }

    /// Each group's name beside the bulk of its points.
    fn name_groups(&self, scene: &mut Scene, area: Rect, points: &[Point], radius: f32) {
        let Some(groups) = &self.groups else { return };
        let mut members = vec![Vec::new(); groups.levels.len()];
        let mut room = Room::new(area);
        for (at, &point) in points.iter().enumerate() {
            room.take(&Mark::Disc(point, radius, Colour::INK), Taken::Yes);
            self.label_of(at)
                .into_iter()
                .for_each(|label| members[label as usize].push(point));
        }
        let median = |mut values: Vec<f32>| {
            let middle = values.len() / 2;
            *values.select_nth_unstable_by(middle, f32::total_cmp).1
        };
        let names = groups
            .levels
            .iter()
            .map(|level| scene.styling.tick(&groups.title, level))
            .collect_vec();
        let labels = members
            .iter()
            .zip(&names)
            .filter(|(members, _)| !members.is_empty())
            .filter_map(|(members, name)| {
                let at =
                    [0, 1].map(|axis| median(members.iter().map(|point| point[axis]).collect()));
                let spread = median(members.iter().map(|&point| distance(point, at)).collect());
                // A group that lies all over the map has no place to be named at.
                (spread < 0.2 * area.width().min(area.height())).then_some(Label {
                    text: name,
                    at,
                    radius: radius + 0.5 * spread,
                    font: Font::HEADING,
                    reach: FAR,
                })
            });
        room.label(scene, labels, names.len());
    }
}

impl Figure for SampleMap {
    fn description(&self) -> String {
        let noun = if self.table.reading.are_cells {
            "cell"
        } else {
            "sample"
        };
        let coloured = self
            .colours
            .as_ref()
            .map(|colours| format!(", coloured by {}", colours.title));
        format!(
            "{} of {}{}",
            self.name,
            counted(self.placed.items.len(), noun),
            coloured.unwrap_or_default()
        )
    }

    fn least_height(&self, _: f32) -> f32 {
        340.0
    }

    fn draw(&self, scene: &mut Scene) {
        let outer = legend::draw(scene, self.keys(), scene.frame.area().inset(MARGIN));
        let [x, y] = self.scales(outer);
        let chart = Chart::drawn(scene, outer, x, y);
        let (area, points, items) = (chart.area, self.points(&chart), &self.placed.items);
        let radius =
            (0.2 * (area.width() * area.height() / points.len() as f32).sqrt()).clamp(0.7, 4.5);
        let is_screen = !scene.frame.is_export;
        let mut is_dimmed =
            vec![is_screen && !self.selected.is_empty(); self.table.dataset.samples.names.len()];
        for &sample in &self.selected {
            is_dimmed
                .get_mut(sample as usize)
                .into_iter()
                .for_each(|is| *is = false);
        }
        // High values lie on top, or the few cells that have a gene would be buried.
        let value = |at: usize| {
            self.colours
                .as_ref()?
                .values
                .get(items[at] as usize)
                .copied()
                .filter(|value| !value.is_nan())
        };
        let order = (0..points.len()).lowest_first(|&at| value(at).map_or(f64::MIN, f64::from));
        let colour = |at: usize| match &self.colours {
            _ if is_dimmed[items[at] as usize] => Colour::PAPER.towards(Colour::MUTED, 0.3),
            Some(colours) => colours.colours[items[at] as usize],
            None => Colour::MUTED,
        };
        if points.len() > MOST_DISCS {
            let dots = order
                .iter()
                .map(|&at| (points[at], radius, scene.styled_colour(colour(at))));
            let raster = dense::paint(scene.frame, area, std::iter::empty(), dots);
            scene.rasters.push(raster);
        } else {
            order
                .iter()
                .for_each(|&at| scene.disc(points[at], radius, colour(at).faded(0.85)));
        }
        self.name_groups(scene, area, &points, radius);
        if is_screen && self.lasso.len() > 1 {
            scene.path(
                self.lasso.iter().chain(&self.lasso[..1]).copied(),
                Colour::INK.stroke(1.25),
            );
        }
    }

    fn tooltip(&self, scene: &Scene, point: Point) -> Option<Tooltip> {
        let at = self.nearest(scene.frame, point)?;
        let sample = self.placed.items[at] as usize;
        let group = self
            .groups
            .as_ref()
            .zip(self.label_of(at))
            .map(|(groups, label)| format!("{}: {}", groups.title, groups.levels[label as usize]));
        let value = self.colours.as_ref().and_then(|colours| {
            Some(format!(
                "{}: {}",
                colours.title,
                significant((*colours.values.get(sample)?).into(), 3)
            ))
        });
        let name = self.table.dataset.samples.names[sample].clone();
        Some(Tooltip {
            text: [name].into_iter().chain(group).chain(value).join("\n"),
            pick: Some(sample),
        })
    }
}
