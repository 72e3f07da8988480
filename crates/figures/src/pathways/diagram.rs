//! Variables as cards with a bar for each state, joined by arrows or through factors.

use std::{collections::BTreeMap, sync::Arc};

use super::{
    layers::{Layers, layers},
    percentage,
};
use crate::{
    Anchor, Colour, Figure, Font, Frame, Point, Pose, Rect, Scene,
    geometry::{along, distance},
    legend::{self, Key},
};

const TITLE: f32 = 19.0;
const ROW: f32 = 17.0;
/// A variable with more states shows its first ones.
const MOST_BARS: usize = 12;

pub(super) struct Bar {
    pub state: String,
    /// NaN while it is unknown.
    pub probability: f64,
    /// Before any evidence.
    pub prior: f64,
}

pub(super) struct Card {
    pub title: String,
    pub colour: Colour,
    /// Empty for a factor.
    pub bars: Vec<Bar>,
}

pub(super) struct Link {
    pub ends: [usize; 2],
    pub colour: Colour,
    /// A link with a tooltip has a dot to point at, and one without has an arrowhead.
    pub tooltip: Option<String>,
}

/// What a click lands on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Target {
    pub card: usize,
    pub state: Option<usize>,
}

impl Target {
    pub fn of(pick: usize) -> Self {
        Self {
            card: pick / (MOST_BARS + 1),
            state: (pick % (MOST_BARS + 1)).checked_sub(1),
        }
    }
}

/// How far the user has zoomed, panned and dragged cards from the fitted view.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Viewpoint {
    zoom: f32,
    shift: Point,
    /// By card, in pixels before the zoom.
    moves: BTreeMap<usize, Point>,
}

impl Viewpoint {
    pub const FITTED: Self = Self {
        zoom: 1.0,
        shift: [0.0; 2],
        moves: BTreeMap::new(),
    };

    pub fn drag(&mut self, card: usize, by: Point) {
        let moved = self.moves.entry(card).or_default();
        *moved = [0, 1].map(|axis| moved[axis] + by[axis] / self.zoom);
    }

    pub fn pan(&mut self, by: Point) {
        self.shift = [0, 1].map(|axis| self.shift[axis] + by[axis]);
    }

    pub fn zoom_by(&mut self, frame: Frame, about: Point, factor: f32) {
        let zoom = (self.zoom * factor).clamp(0.5, 100.0);
        let held = [0, 1].map(|axis| about[axis] - frame.area().centre()[axis]);
        (self.shift, self.zoom) = (along(held, self.shift, zoom / self.zoom), zoom);
    }
}

struct Content {
    description: String,
    cards: Vec<Card>,
    links: Vec<Link>,
    keys: Vec<Key>,
    sizes: Vec<[f32; 2]>,
    layers: Layers,
}

#[derive(Clone)]
pub struct Diagram {
    content: Arc<Content>,
    pub viewpoint: Viewpoint,
    pub selected: Option<usize>,
}

impl Card {
    fn size(&self) -> [f32; 2] {
        let states = self
            .bars
            .iter()
            .map(|bar| Font::LABEL.width(&bar.state) + 46.0);
        let width = states.fold(Font::HEADING.width(&self.title), f32::max) + 12.0;
        [
            width.min(420.0),
            TITLE + ROW * self.bars.len().min(MOST_BARS) as f32,
        ]
    }

    fn draw(&self, scene: &mut Scene, at: usize, area: Rect, scale: f32) {
        let write = |scene: &mut Scene, text: &str, place: Point, room: f32, font: Font| {
            let font = font.sized(font.size * scale);
            if font.size >= 4.0 {
                scene.text(font.fit(text, room), place, font);
            }
        };
        let is_factor = self.bars.is_empty();
        let head = Rect {
            bottom: area.top + TITLE * scale,
            ..area
        };
        scene.rect(area, Colour::PAPER);
        scene.rect(head, self.colour.faded(if is_factor { 1.0 } else { 0.14 }));
        let font = Font::HEADING.coloured(if is_factor {
            Colour::PAPER
        } else {
            Colour::INK
        });
        write(
            scene,
            &self.title,
            head.centre(),
            area.width() - 8.0 * scale,
            font.anchored(Anchor::Middle),
        );
        let hidden = self
            .bars
            .len()
            .checked_sub(MOST_BARS + 1)
            .map_or(String::new(), |more| {
                format!("\n{} more states are in the table", more + 1)
            });
        scene.spot(
            head,
            format!("{}{hidden}", self.title),
            Some(at * (MOST_BARS + 1)),
        );
        for (state, bar) in self.bars.iter().enumerate().take(MOST_BARS) {
            let row = Rect::new(
                [area.left, head.bottom + ROW * scale * state as f32],
                [area.width(), ROW * scale],
            );
            let (x, y) = (
                |probability: f64| row.left + probability as f32 * row.width(),
                row.centre()[1],
            );
            let mut tooltip = format!("{} = {}", self.title, bar.state);
            if bar.probability >= 0.0 {
                scene.rect(
                    Rect::between(
                        [row.left, row.top + scale],
                        [x(bar.probability), row.bottom - scale],
                    ),
                    self.colour.faded(0.38),
                );
                write(
                    scene,
                    &percentage(bar.probability),
                    [row.right - 4.0 * scale, y],
                    row.width(),
                    Font::LABEL.anchored(Anchor::End),
                );
                tooltip += &format!("\n{}", percentage(bar.probability));
            }
            if (bar.prior - bar.probability).abs() > 1e-3 {
                scene.polygon(
                    [[-3.0, 0.0], [3.0, 0.0], [0.0, -3.5]]
                        .map(|[dx, dy]| [x(bar.prior) + dx * scale, row.bottom + dy * scale]),
                    Colour::MUTED,
                );
                tooltip += &format!(", from {}", percentage(bar.prior));
            }
            write(
                scene,
                &bar.state,
                [row.left + 4.0 * scale, y],
                row.width() - 50.0 * scale,
                Font::LABEL,
            );
            scene.spot(row, tooltip, Some(at * (MOST_BARS + 1) + state + 1));
        }
        scene.outline(area, self.colour.stroke(1.0));
    }
}

impl Diagram {
    pub(super) fn new(
        description: String,
        cards: Vec<Card>,
        links: Vec<Link>,
        keys: Vec<Key>,
    ) -> Self {
        let sizes: Vec<_> = cards.iter().map(Card::size).collect();
        let layers = layers(&sizes, &Vec::from_iter(links.iter().map(|link| link.ends)));
        let content = Arc::new(Content {
            description,
            cards,
            links,
            keys,
            sizes,
            layers,
        });
        Self {
            content,
            viewpoint: Viewpoint::FITTED,
            selected: None,
        }
    }

    pub fn cards(&self) -> usize {
        self.content.cards.len()
    }
}

/// Where a link from `other` meets a card: on its top or bottom edge, leaning that way.
fn port(card: Rect, other: Point) -> Point {
    let reach = 0.35 * card.width();
    let lean = (0.25 * (other[0] - card.centre()[0])).clamp(-reach, reach);
    [
        card.centre()[0] + lean,
        if other[1] < card.centre()[1] {
            card.top
        } else {
            card.bottom
        },
    ]
}

impl Figure for Diagram {
    fn description(&self) -> String {
        self.content.description.clone()
    }

    fn printed_height(&self, width: f32) -> f32 {
        let [across, down] = self.content.layers.extent;
        down * (width / across).min(1.2) + 70.0
    }

    fn pose(&self) -> Option<Pose> {
        Some(Pose::Diagram(self.viewpoint.clone()))
    }

    fn posed(&self, pose: &Pose) -> Option<Arc<dyn Figure>> {
        let Pose::Diagram(viewpoint) = pose else {
            return None;
        };
        Some(Arc::new(Self {
            viewpoint: viewpoint.clone(),
            ..self.clone()
        }))
    }

    fn draw(&self, scene: &mut Scene) {
        let Content {
            cards,
            links,
            keys,
            sizes,
            layers,
            ..
        } = &*self.content;
        let whole = scene.frame.area();
        let view = legend::reserve(scene, keys, whole.inset(10.0));
        let selected = self.selected.filter(|_| !scene.frame.is_export);
        let fitted = (view.width() / layers.extent[0])
            .min((view.height() - 8.0) / layers.extent[1])
            .clamp(1e-3, 1.35);
        let scale = fitted * self.viewpoint.zoom;
        // Spare room goes into the gaps, where the arrows are.
        let stretch = [(view.width(), 0), (view.height(), 1)]
            .map(|(room, axis)| (0.95 * room / (fitted * layers.extent[axis])).clamp(1.0, 1.35));
        let place = |point: Point| {
            [0, 1].map(|axis| {
                view.centre()[axis]
                    + self.viewpoint.shift[axis]
                    + scale * stretch[axis] * (point[axis] - layers.extent[axis] / 2.0)
            })
        };
        let Viewpoint { zoom, moves, .. } = &self.viewpoint;
        let area = |card: usize| {
            let (placed, moved) = (
                place(layers.centres[card]),
                moves.get(&card).unwrap_or(&[0.0; 2]),
            );
            let centre = [0, 1].map(|axis| placed[axis] + zoom * moved[axis]);
            let [low, high] = [-0.5, 0.5]
                .map(|side| [0, 1].map(|axis| centre[axis] + side * scale * sizes[card][axis]));
            Rect::between(low, high)
        };
        for (link, bends) in links.iter().zip(&layers.bends) {
            let [from, to] = link.ends.map(area);
            let is_unmoved = link.ends.iter().all(|card| !moves.contains_key(card));
            let mut points: Vec<Point> = bends
                .iter()
                .filter(|_| is_unmoved)
                .copied()
                .map(place)
                .collect();
            let last = points.last().copied().unwrap_or(from.centre());
            points.insert(
                0,
                port(from, points.first().copied().unwrap_or(to.centre())),
            );
            let (before, end) = (points[points.len() - 1], port(to, last));
            let is_lit = selected.is_some_and(|card| link.ends.contains(&card));
            scene.path(
                points.into_iter().chain([end]),
                link.colour.stroke(if is_lit { 2.0 } else { 1.1 }),
            );
            if let Some(tooltip) = &link.tooltip {
                let middle = along(before, end, 0.5);
                scene.disc(middle, 3.0 * scale.min(1.2), link.colour);
                scene.spot(Rect::around(middle, 9.0), tooltip, None);
            } else {
                let base = along(
                    end,
                    before,
                    8.0 * scale.min(1.2) / distance(before, end).max(1.0),
                );
                let wing = |side: f32| {
                    [
                        base[0] + side * (end[1] - base[1]),
                        base[1] - side * (end[0] - base[0]),
                    ]
                };
                scene.polygon([end, wing(0.42), wing(-0.42)], link.colour);
            }
        }
        for (at, card) in cards
            .iter()
            .enumerate()
            .filter(|(at, _)| area(*at).overlaps(whole))
        {
            card.draw(scene, at, area(at), scale);
            if selected == Some(at) {
                scene.outline(area(at).inset(-2.0), Colour::INK.stroke(2.0));
            }
        }
        if self.viewpoint != Viewpoint::FITTED {
            let around = [
                Rect {
                    top: view.bottom,
                    ..whole
                },
                Rect {
                    bottom: view.top,
                    ..whole
                },
                Rect {
                    left: view.right,
                    ..whole
                },
            ];
            around
                .into_iter()
                .for_each(|side| scene.rect(side, Colour::PAPER));
        }
        legend::draw(scene, keys, whole.inset(10.0));
    }
}
