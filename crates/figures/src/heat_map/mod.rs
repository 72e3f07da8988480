//! The heat map, with its trees, tracks, names and legend.

mod arrangement;
mod bands;
mod bar;
mod cells;
mod colour_scale;
mod dendrogram;
mod layout;
mod margin;
mod tree_pair;
mod window;

use std::{ops::Range, sync::Arc};

pub use arrangement::Arrangement;
pub use bar::{AnnotationBar, TrackForm};
pub use colour_scale::{ColourScale, Scaling};
use heatweave_engine::data::{Loaded, Side};
use heatweave_science::text::{count, counted, significant};
pub use layout::{Layout, Region};
pub use tree_pair::TreePair;
pub use window::Window;

use self::margin::Margin;
use crate::{
    Colour, Figure, Font, Frame, Point, Pose, Rect, Scene, Tooltip,
    legend::{self, Key},
    style::Styling,
};

const MOST_PRINTED_NAMES: usize = 80;

/// The genes down the side, or the samples across the top.
#[derive(Clone)]
pub struct Axis {
    pub arrangement: Arc<Arrangement>,
    /// How many clusters its tree is cut into.
    pub clusters: usize,
    pub bars: Arc<[AnnotationBar]>,
    pub window: Window,
    /// The positions that are picked out.
    pub selected: Vec<Range<u32>>,
}

impl Axis {
    fn tracks_thickness(&self) -> f32 {
        self.bars.iter().map(AnnotationBar::thickness).sum()
    }

    pub fn new(arrangement: Arc<Arrangement>, clusters: usize, bars: Arc<[AnnotationBar]>) -> Self {
        Self {
            arrangement,
            clusters,
            bars,
            window: Window::WHOLE,
            selected: Vec::new(),
        }
    }
}

#[derive(Clone)]
pub struct HeatMap {
    pub table: Arc<Loaded>,
    pub colour_scale: Arc<ColourScale>,
    pub genes: Axis,
    pub samples: Axis,
    pub subject: Subject,
}

#[derive(Clone, Debug)]
pub enum Subject {
    /// Genes by samples, with the words that complete "clustered by …" once it is clustered.
    Expression(Option<String>),
    /// Things of this noun against themselves.
    Square(String),
}

impl HeatMap {
    pub fn axis(&self, side: Side) -> &Axis {
        side.pick(&self.genes, &self.samples)
    }

    /// How many genes and samples are drawn.
    fn shape(&self) -> (usize, usize) {
        (
            self.genes.arrangement.order.len(),
            self.samples.arrangement.order.len(),
        )
    }

    fn noun(&self, side: Side) -> &str {
        match &self.subject {
            Subject::Expression(_) => side.noun(),
            Subject::Square(noun) => noun,
        }
    }

    fn draw_overview(&self, scene: &mut Scene, area: Rect) {
        let (genes, samples) = self.shape();
        let down = Margin::bare(Side::Genes, area.top..area.bottom, genes);
        let across = Margin::bare(Side::Samples, area.left..area.right, samples);
        cells::draw(scene, self, &down, &across);
        scene.outline(area, Colour::MUTED.stroke(1.0));
        let corner = |share: f64| {
            let along = |axis: &Axis| (axis.window.start + share * axis.window.length) as f32;
            [
                area.left + along(&self.samples) * area.width(),
                area.top + along(&self.genes) * area.height(),
            ]
        };
        scene.outline(
            Rect::between(corner(0.0), corner(1.0)).inset(-1.0),
            Colour::INK.stroke(1.5),
        );
    }

    fn keys(&self) -> Vec<Key> {
        let bars = self.samples.bars.iter().chain(self.genes.bars.iter());
        let mut keys = self.colour_scale.keys();
        keys.extend(bars.flat_map(|bar| bar.keys.iter().cloned()));
        keys
    }

    /// What the samples' tree, tracks and names and the legend take, at a width.
    fn margins_height(&self, width: f32) -> f32 {
        let frame = Frame::for_export(width, 2000.0);
        let legend =
            frame.height - legend::beside(&self.keys(), frame.area().inset(10.0), frame).height();
        let samples = 0..self.table.dataset.samples.names.len();
        let names =
            Font::LABEL.widest(samples.map(|sample| self.table.label(Side::Samples, sample)));
        legend
            + names.min(180.0)
            + self.samples.tracks_thickness()
            + (0.14 * width).min(110.0)
            + 30.0
    }

    pub fn layout(&self, frame: Frame) -> Layout {
        Layout::new(self, frame, &Styling::default())
    }

    fn caption(&self, windows: [Window; 2]) -> String {
        let [genes, samples] = [Side::Genes, Side::Samples].map(|side| {
            let all = self.axis(side).arrangement.order.len();
            match windows[side.pick(0, 1)].positions(all) {
                shown if shown < all => {
                    format!("{} (of {})", counted(shown, self.noun(side)), count(all))
                }
                _ => counted(all, self.noun(side)),
            }
        });
        match &self.subject {
            Subject::Expression(None) => format!("Heat map of {genes} by {samples}"),
            Subject::Expression(Some(method)) => {
                format!("Heat map of {genes} by {samples}, clustered by {method}")
            }
            Subject::Square(_) if windows == [Window::WHOLE; 2] => {
                format!(
                    "{} between each two of {samples}",
                    self.colour_scale.title()
                )
            }
            Subject::Square(_) => {
                format!(
                    "{} between {genes} and {samples}",
                    self.colour_scale.title()
                )
            }
        }
    }

    /// A gene's or a sample's name, its cluster and its tracks, a line each.
    fn describe(&self, side: Side, position: u32) -> String {
        let axis = self.axis(side);
        let item = axis.arrangement.order[position as usize] as usize;
        let annotated = self.table.axis(side);
        let mut lines = vec![self.table.full_name(side, item)];
        let groups = axis.arrangement.groups(axis.clusters);
        if let Some(cluster) = groups.iter().position(|group| group.contains(&position)) {
            lines.push(format!(
                "Cluster {} ({})",
                cluster + 1,
                counted(groups[cluster].len(), self.noun(side))
            ));
        }
        for bar in axis.bars.iter() {
            let share = bar.shares.get(item).filter(|&&share| share >= 0.005);
            lines.extend(share.map(|share| format!("{}: {share:.2}", bar.name)));
        }
        for track in axis
            .bars
            .iter()
            .filter_map(|bar| annotated.track(&bar.name))
        {
            let value = Some(track.values[item].as_str()).filter(|value| !value.is_empty());
            lines.push(format!("{}: {}", track.name, value.unwrap_or("missing")));
        }
        lines.join("\n")
    }

    fn describe_cell(&self, row: u32, column: u32) -> String {
        let gene = self.genes.arrangement.order[row as usize] as usize;
        let sample = self.samples.arrangement.order[column as usize] as usize;
        let value = self.table.dataset.values[(gene, sample)];
        let shown = self.colour_scale.shown(gene, value);
        let reading = match value {
            _ if value.is_nan() => "Missing".to_owned(),
            _ if shown == value => format!("Value {value}"),
            _ => format!("Value {value}, drawn as {}", significant(shown.into(), 3)),
        };
        let [gene, sample] = [(Side::Genes, row), (Side::Samples, column)]
            .map(|(side, position)| self.describe(side, position));
        format!(
            "{gene}\n{reading}\nIn {} {sample}",
            self.noun(Side::Samples)
        )
    }
}

impl Figure for HeatMap {
    fn description(&self) -> String {
        self.caption([Window::WHOLE; 2])
    }

    fn title(&self) -> String {
        self.caption([self.genes.window, self.samples.window])
    }

    /// Enough to name every row of a short list.
    fn printed_height(&self, width: f32) -> f32 {
        let rows = self.genes.window.positions(self.shape().0);
        match self.subject {
            Subject::Expression(_) if rows <= MOST_PRINTED_NAMES => {
                11.0 * rows as f32 + self.margins_height(width)
            }
            _ => width.min(620.0) + 40.0,
        }
    }

    fn pose(&self) -> Option<Pose> {
        Some(Pose::HeatMap([self.genes.window, self.samples.window]))
    }

    fn posed(&self, pose: &Pose) -> Option<Arc<dyn Figure>> {
        let Pose::HeatMap(windows) = pose else {
            return None;
        };
        let mut map = self.clone();
        [map.genes.window, map.samples.window] = *windows;
        windows
            .iter()
            .all(|window| window.is_within_axis())
            .then(|| Arc::new(map) as _)
    }

    fn draw(&self, scene: &mut Scene) {
        legend::draw(scene, &self.keys(), scene.frame.area().inset(10.0));
        let layout = match scene.frame.is_export {
            true => Layout::new(self, scene.frame, &scene.styling),
            false => self.layout(scene.frame),
        };
        let [genes, samples] = [Side::Genes, Side::Samples].map(|side| layout.margin(side));
        cells::draw(scene, self, genes, samples);
        for side in [Side::Genes, Side::Samples] {
            dendrogram::draw(scene, self.axis(side), layout.margin(side));
            bands::draw(scene, self, side, &layout);
        }
        if let Some(area) = layout.overview {
            self.draw_overview(scene, area);
        }
    }

    fn tooltip(&self, scene: &Scene, point: Point) -> Option<Tooltip> {
        let (tip, pick) = match self.layout(scene.frame).region(point)? {
            Region::Overview => (
                "The whole map\nClick or drag to move the view".to_owned(),
                None,
            ),
            Region::Cell { row, column } => (self.describe_cell(row, column), None),
            Region::Margin(side, position) => {
                (self.describe(side, position), Some(position as usize))
            }
            Region::Tree {
                side,
                position,
                height,
            } => {
                let branch = self.axis(side).arrangement.branch_at(position, height);
                let tip = format!(
                    "{} at height {}\nClick to select, or drag to move the cut",
                    counted(branch.len(), self.noun(side)),
                    significant(height, 3),
                );
                (tip, Some(position as usize))
            }
        };
        Some(Tooltip { text: tip, pick })
    }
}

/// A heat map that takes the height which the names of all its genes need.
pub struct EveryName(pub HeatMap);

impl EveryName {
    /// With more genes than this, the map is a picture of them and not a list.
    pub const MOST: usize = 300;
}

impl Figure for EveryName {
    fn description(&self) -> String {
        self.0.description()
    }

    fn printed_height(&self, width: f32) -> f32 {
        self.0.printed_height(width)
    }

    fn least_height(&self, width: f32) -> f32 {
        let genes = Some(self.0.shape().0).filter(|&genes| genes <= Self::MOST);
        genes.map_or(0.0, |genes| {
            10.0 * genes as f32 + self.0.margins_height(width)
        })
    }

    fn draw(&self, scene: &mut Scene) {
        self.0.draw(scene);
    }

    fn tooltip(&self, scene: &Scene, point: Point) -> Option<Tooltip> {
        self.0.tooltip(scene, point)
    }
}
