//! Where each part of a heat map lies, and what lies at a point.

use std::ops::Range;

use heatweave_engine::data::Side;

use super::{
    Axis, HeatMap,
    bands::LEAST_PITCH,
    margin::{GAP, Margin},
};
use crate::{Font, Frame, Point, Rect, legend, style::Styling};

pub const BAR: f32 = 12.0;
const LARGEST_CELL: [f32; 2] = [72.0, 36.0];
const ROOMY_TREE: f32 = 90.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Region {
    Overview,
    Cell {
        row: u32,
        column: u32,
    },
    /// A position's name, cluster band or tracks.
    Margin(Side, u32),
    Tree {
        side: Side,
        position: u32,
        height: f64,
    },
}

pub struct Layout {
    pub cells: Rect,
    /// Where the whole map is drawn small, while only a part of it is in view.
    pub overview: Option<Rect>,
    genes: Margin,
    samples: Margin,
}

impl Layout {
    /// On the screen the styling is left out, so that a pointer finds the same layout from the frame alone.
    pub(super) fn new(map: &HeatMap, frame: Frame, styling: &Styling) -> Self {
        let outer = frame.area().inset(10.0);
        let area = legend::beside(&map.keys(), outer, frame);
        let tree = |axis: &Axis, size: f32| {
            if axis.arrangement.has_tree() {
                size.round()
            } else {
                0.0
            }
        };
        let bars = |axis: &Axis| {
            let has_clusters = !axis.arrangement.groups(axis.clusters.min(2)).is_empty()
                || axis.arrangement.has_tree() && !frame.is_export;
            axis.tracks_thickness() + f32::from(has_clusters) * BAR
        };
        // Each side's names share their band with the names of the other side's tracks.
        let is_wanted = styling.wanted_labels();
        let names = |side: Side, other: &Axis| {
            let (axis, items) = (map.axis(side), map.table.axis(side).names.len());
            let shown = axis.window.positions(axis.arrangement.order.len()) as f32;
            let could_fit = shown * LEAST_PITCH <= side.pick(area.height(), area.width());
            let labels = (0..items)
                .step_by(if frame.is_export { 1 } else { items / 400 + 1 })
                .map(|item| map.table.label(side, item));
            let labels = labels.filter(|label| could_fit || !frame.is_export || is_wanted(label));
            let tracks =
                Font::LABEL.widest(other.bars.iter().map(|bar| styling.wording(&bar.name)));
            (
                Font::LABEL.widest(labels).max(tracks) + 7.0,
                could_fit || frame.is_export,
            )
        };
        // Left to right for the genes and top to bottom for the samples: tree, bars, cells, names.
        let bands = |side: Side, extent: Range<f32>, tree_size: f32, usual_names: f32| {
            let (axis, other) = side.pick((&map.genes, &map.samples), (&map.samples, &map.genes));
            let (length, bars) = (extent.end - extent.start, bars(axis));
            let largest =
                other.arrangement.order.len() as f32 * side.pick(LARGEST_CELL[0], LARGEST_CELL[1]);
            // What the cells do not need goes to the names, and then to the tree.
            let spare = length - tree(axis, tree_size) - bars - GAP - largest;
            let (wanted, are_read) = names(side, other);
            let most = if are_read {
                (0.33 * length).max(spare)
            } else {
                usual_names
            };
            let names = wanted.min(most).round();
            let tree = tree(
                axis,
                tree_size.max(ROOMY_TREE.min(tree_size + spare - names)),
            );
            let room = length - tree - bars - GAP - names;
            let cells = room.min(largest).max(8.0).round();
            let mut end = (extent.start + (room - cells).max(0.0) / 2.0).round();
            [tree, bars + GAP, cells, names].map(|size| {
                end += size;
                end - size..end
            })
        };
        let across = bands(
            Side::Genes,
            area.left..area.right,
            (0.14 * area.width()).clamp(36.0, 150.0),
            (0.2 * area.width()).min(110.0),
        );
        let down = bands(
            Side::Samples,
            area.top..area.bottom,
            (0.1 * area.height())
                .clamp(36.0, 110.0)
                .min(0.14 * area.width() + 6.0),
            (0.16 * area.height()).min(110.0),
        );
        let margin =
            |side: Side, [tree, bars, cells, names]: [Range<f32>; 4], along: Range<f32>| {
                let Axis {
                    arrangement,
                    window,
                    clusters,
                    ..
                } = map.axis(side);
                let items = arrangement.order.len() as f64;
                let shown = window.start * items..items.min((window.start + window.length) * items);
                let tallest = arrangement
                    .tree
                    .as_ref()
                    .map_or(1.0, |branches| branches.tallest);
                let mut margin = Margin::bare(side, along, 0);
                [margin.tree, margin.bars, margin.cells, margin.names] = [tree, bars, cells, names];
                (margin.shown, margin.tallest) = (shown, tallest);
                margin.parted(&arrangement.groups(*clusters))
            };
        let genes = margin(Side::Genes, across.clone(), down[2].clone());
        let samples = margin(Side::Samples, down, across[2].clone());
        let cells = genes.rect(genes.along.clone(), genes.cells.clone());
        let corner = Rect::between(
            [genes.tree.start, samples.tree.start],
            [cells.left - 10.0, cells.top - 10.0],
        );
        let overview = if corner.width().min(corner.height()) >= 40.0 {
            corner
        } else {
            Rect::between(
                [cells.right - 70.0, cells.bottom - 90.0],
                [cells.right - 6.0, cells.bottom - 6.0],
            )
        };
        let is_zoomed = map.genes.window.length < 1.0 || map.samples.window.length < 1.0;
        Self {
            cells,
            overview: (is_zoomed && !frame.is_export).then_some(overview),
            genes,
            samples,
        }
    }

    pub fn margin(&self, side: Side) -> &Margin {
        side.pick(&self.genes, &self.samples)
    }

    pub fn region(&self, point: Point) -> Option<Region> {
        if self
            .overview
            .is_some_and(|overview| overview.contains(point))
        {
            return Some(Region::Overview);
        }
        if self.cells.contains(point) {
            return Some(Region::Cell {
                row: self.genes.position(point),
                column: self.samples.position(point),
            });
        }
        [&self.genes, &self.samples].into_iter().find_map(|margin| {
            let is_in = |band: &Range<f32>| {
                !band.is_empty()
                    && margin
                        .rect(margin.along.clone(), band.clone())
                        .contains(point)
            };
            let (side, position) = (margin.side, margin.position(point));
            if is_in(&margin.tree) {
                return Some(Region::Tree {
                    side,
                    position,
                    height: margin.height(point),
                });
            }
            (is_in(&margin.bars) || is_in(&margin.names)).then_some(Region::Margin(side, position))
        })
    }
}
