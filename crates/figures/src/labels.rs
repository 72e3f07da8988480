//! Names beside points and nodes, each where it covers nothing, with a leader if it must stand off.

use crate::{
    Anchor, Colour, Font, Mark, Point, Rect, Role, Scene,
    geometry::{along, distance},
};

const MOST_TRIED: usize = 600;
const LONGEST: f32 = 360.0;
/// From a point's rim to its label, nearest first.
const REACHES: [f32; 10] = [1.0, 3.0, 10.0, 17.0, 26.0, 38.0, 54.0, 72.0, 95.0, 125.0];
/// Beyond this reach a label needs a leader.
pub const BESIDE: f32 = 3.0;
pub const NEAR: f32 = 38.0;
/// For a name that must not be left out.
pub const FAR: f32 = 125.0;
/// In sixteenths of a turn from the right, the best first.
const DIRECTIONS: [u8; 16] = [0, 8, 12, 4, 14, 10, 2, 6, 15, 9, 1, 7, 13, 11, 3, 5];

pub struct Label<'a> {
    pub text: &'a str,
    pub at: Point,
    pub radius: f32,
    pub font: Font,
    /// How far it may stand off: [`BESIDE`], [`NEAR`] or [`FAR`].
    pub reach: f32,
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Taken {
    No,
    /// By a network's edge, which a label covers if it has no other place.
    Lightly,
    Yes,
    /// By a label, which no leader crosses either.
    ByLabel,
}

/// What has been drawn in an area, on a grid.
pub struct Room {
    area: Rect,
    cell: f32,
    columns: usize,
    cells: Vec<Taken>,
}

impl Room {
    pub fn new(area: Rect) -> Self {
        let cell = (area.width() * area.height() / 5e5).sqrt().max(1.5);
        let [columns, rows] = [area.width(), area.height()].map(|side| (side / cell) as usize + 1);
        Self {
            area,
            cell,
            columns,
            cells: vec![Taken::No; columns * rows],
        }
    }

    /// The cells under a rectangle, a run for each row.
    fn runs(&self, rect: Rect) -> impl Iterator<Item = std::ops::Range<usize>> + use<> {
        let Self {
            area,
            cell,
            columns,
            ..
        } = *self;
        let [[left, top], [right, bottom]] = [[rect.left, rect.top], [rect.right, rect.bottom]]
            .map(|corner| {
                let [x, y] = area.nearest(corner);
                [x - area.left, y - area.top].map(|offset| (offset / cell) as usize)
            });
        (top..=bottom).map(move |row| row * columns + left..row * columns + right.max(left) + 1)
    }

    fn fill(&mut self, rect: Rect, taken: Taken) {
        for run in self.runs(rect) {
            self.cells[run]
                .iter_mut()
                .filter(|cell| **cell < taken)
                .for_each(|cell| *cell = taken);
        }
    }

    /// Dots that cover a segment.
    fn trace(&self, ends: [Point; 2], width: f32) -> impl Iterator<Item = Rect> + use<> {
        let cell = self.cell;
        self.area
            .clip(ends)
            .into_iter()
            .flat_map(move |[from, to]| {
                let steps = (distance(from, to) / cell) as usize + 1;
                (0..=steps).map(move |step| {
                    Rect::around(along(from, to, step as f32 / steps as f32), width / 2.0)
                })
            })
    }

    pub fn take(&mut self, mark: &Mark, taken: Taken) {
        match mark {
            Mark::Path(points, stroke) => {
                for pair in points.windows(2) {
                    self.trace([pair[0], pair[1]], stroke.width)
                        .for_each(|dot| self.fill(dot, taken));
                }
            }
            // A pale band lies behind everything.
            Mark::Polygon(_, colour) if colour.opacity < 0.2 => {}
            _ => mark
                .bounds()
                .into_iter()
                .for_each(|rect| self.fill(rect, taken)),
        }
    }

    /// How many lightly taken cells a label there would cover. None if it cannot be there.
    fn cost(&self, rect: Rect) -> Option<usize> {
        let is_inside = rect
            .corners()
            .iter()
            .all(|&corner| self.area.contains(corner));
        let mut cells = is_inside
            .then(|| self.runs(rect))?
            .flat_map(|run| &self.cells[run]);
        cells.try_fold(0, |cost, &cell| {
            (cell < Taken::Yes).then_some(cost + usize::from(cell == Taken::Lightly))
        })
    }

    fn crosses_label(&self, leader: [Point; 2]) -> bool {
        let mut runs = self.trace(leader, 1.0).flat_map(|dot| self.runs(dot));
        runs.any(|run| self.cells[run].contains(&Taken::ByLabel))
    }

    /// A label's place, its leader, and its cost.
    fn find(&self, label: &Label, size: [f32; 2]) -> Option<(Rect, Option<[Point; 2]>, usize)> {
        let reaches = REACHES.iter().filter(|&&reach| reach <= label.reach);
        reaches.into_iter().find_map(|reach| {
            let places = DIRECTIONS.iter().filter_map(|&direction| {
                let (down, across) =
                    (f32::from(direction) * std::f32::consts::TAU / 16.0).sin_cos();
                let (way, off) = ([across, down], label.radius + self.cell + reach);
                let corner = [0, 1].map(|axis| {
                    label.at[axis]
                        + way[axis] * off
                        + ((1.5 * way[axis]).clamp(-1.0, 1.0) - 1.0) * size[axis] / 2.0
                });
                let place = Rect::new(corner, size);
                let (cost, end) = (self.cost(place)?, place.nearest(label.at));
                let leader = (*reach > BESIDE).then(|| {
                    [
                        along(label.at, end, label.radius / distance(label.at, end)),
                        end,
                    ]
                });
                (!leader.is_some_and(|leader| self.crosses_label(leader)))
                    .then_some((place, leader, cost))
            });
            places.min_by_key(|place| place.2)
        })
    }

    /// Writes at most so many labels, in order. One that finds no place is left out.
    pub fn label<'a>(
        mut self,
        scene: &mut Scene,
        labels: impl Iterator<Item = Label<'a>>,
        most: usize,
    ) {
        let (first, mut written) = (scene.marks.len(), 0);
        for label in labels
            .take(MOST_TRIED.max(most))
            .filter(|label| !label.text.is_empty())
        {
            if written == most {
                break;
            }
            let font = label.font.anchored(Anchor::Middle);
            let text = font.fit_ends(label.text, LONGEST.min(0.6 * self.area.width()));
            let Some((place, leader, cost)) =
                self.find(&label, [font.width(&text) + 2.0, font.size])
            else {
                continue;
            };
            if let Some(leader) = leader {
                scene.path(leader, Colour::INK.faded(0.6).stroke(0.5));
                self.take(&scene.marks[scene.marks.len() - 1], Taken::Yes);
            }
            if cost > 0 {
                scene.rect(place, Colour::PAPER.faded(0.72));
            }
            scene.text(text, place.centre(), font);
            self.fill(place, Taken::ByLabel);
            written += 1;
        }
        scene.roles.push((Role::Labels, first..scene.marks.len()));
    }
}
