//! The three kinds of panel, each as one of the app's own figures.

use std::sync::Arc;

use heatweave_figures::{
    Anchor, Colour, Figure, Font, Point, Rect, Scene,
    chart::{Chart, Scale, Ticks},
    geometry::{along, distance},
    legend::{Key, Symbol},
    network::{Edge, Head, Network, NetworkMap, Node},
    plot::{Plot, Series, Style},
};

use crate::{
    PLANE,
    picture::{self, Axis, Body, Diagram, Mark, Tone},
};

pub enum Drawn {
    /// With the ratio of width to height that its axes must keep, if any.
    Plot(Plot, Option<f32>),
    Grid(Grid),
    Network(Fixed),
}

impl Drawn {
    pub fn new(body: &Body) -> Self {
        match body {
            Body::Chart {
                axes: [x, y],
                series,
                is_plane,
            } => {
                let plot = Plot::new(
                    "",
                    scale(x),
                    scale(y),
                    series.iter().flat_map(layers).collect(),
                );
                let named = series.iter().filter(|series| !series.legend.is_empty());
                let keys = named.map(|series| key(series.mark, series.tone, &series.legend));
                Self::Plot(
                    plot.keys(keys),
                    is_plane.then_some((PLANE[0] / PLANE[1]) as f32),
                )
            }
            Body::Grid {
                rows,
                names,
                cells,
                full,
            } => Self::Grid(Grid {
                rows: rows.clone(),
                names: names.clone(),
                cells: cells.clone(),
                full: *full,
            }),
            Body::Diagram(diagram) => Self::Network(Fixed::new(diagram)),
        }
    }

    pub fn figure(&self) -> &dyn Figure {
        match self {
            Self::Plot(plot, _) => plot,
            Self::Grid(grid) => grid,
            Self::Network(network) => network,
        }
    }
}

fn colour(tone: Tone) -> Colour {
    let faint = Colour::PAPER.towards(Colour::MUTED, 0.32);
    match tone {
        Tone::Ink => Colour::INK,
        Tone::Muted => Colour::PAPER.towards(Colour::MUTED, 0.8),
        Tone::Faint => faint,
        Tone::Accent => Colour::ACCENT,
        Tone::Glow => Colour::themed(0xffe9a0, 0x5c5020),
        Tone::Level(level) => Colour::level(level as usize),
        Tone::Group(group) => Colour::series(group as usize),
        Tone::Partly(group, share) => {
            faint.towards(Colour::series(group as usize), share.clamp(0.0, 1.0))
        }
        Tone::Signed(value) => faint.towards(signed(value), value.abs().min(1.0) as f32),
    }
}

fn signed(value: f64) -> Colour {
    if value < 0.0 {
        Colour::DOWN
    } else {
        Colour::UP
    }
}

fn symbol(mark: Mark) -> Symbol {
    match mark {
        Mark::Specks | Mark::Dots | Mark::Halos | Mark::Labels => Symbol::Disc,
        Mark::Squares | Mark::Columns(_) => Symbol::Square,
        Mark::Diamonds => Symbol::Diamond,
        Mark::Triangles => Symbol::Triangle,
        Mark::Line | Mark::Thread | Mark::Uprights | Mark::Levels => Symbol::Line,
    }
}

fn key(mark: Mark, tone: Tone, text: &str) -> Key {
    Key::Symbol(symbol(mark), colour(tone), text.to_owned())
}

fn scale(axis: &Axis) -> Scale {
    let ticks = match axis {
        _ if !axis.names.is_empty() => Ticks::Named(axis.names.clone()),
        _ if axis.is_whole => Ticks::Whole,
        _ => Ticks::Linear,
    };
    let mut scale = Scale::new(&axis.title).ticks(ticks);
    scale.range = axis.range.map(|[low, high]| low..high);
    scale
}

/// A series, over a rim if it must stand out from the points around it.
fn layers(series: &picture::Series) -> Vec<Series> {
    let points = |radius| Style::Points(symbol(series.mark), radius);
    let (style, rim) = match series.mark {
        Mark::Specks => (points(2.0), None),
        Mark::Dots | Mark::Squares => (points(4.5), None),
        Mark::Halos => (points(11.0), None),
        Mark::Diamonds => (points(7.0), Some((points(9.0), Colour::INK))),
        Mark::Triangles => (points(4.5), Some((points(6.0), Colour::PAPER))),
        Mark::Line => (Style::Line(2.0), None),
        Mark::Thread => (Style::Line(1.25), None),
        Mark::Columns(width) => (Style::Columns(width), None),
        Mark::Uprights => (Style::VerticalRules, None),
        Mark::Levels => (Style::HorizontalRules, None),
        Mark::Labels => (Style::Labels, None),
    };
    let layer = |(style, colour)| Series::new(style, colour, series.places.clone());
    let top = layer((style, colour(series.tone))).colours(series.tones.iter().copied().map(colour));
    rim.map(layer)
        .into_iter()
        .chain([top.names(series.names.clone())])
        .collect()
}

/// A small table, with its numbers written in where they fit.
pub struct Grid {
    rows: Vec<String>,
    names: Vec<String>,
    cells: Vec<f64>,
    full: f64,
}

impl Figure for Grid {
    fn description(&self) -> String {
        String::new()
    }

    fn draw(&self, scene: &mut Scene) {
        let scale = |names: &[String]| {
            Scale::new("")
                .ticks(Ticks::Named(names.to_vec()))
                .fitted(std::iter::empty())
        };
        let outer = scene.frame.area().inset(10.0);
        let chart = Chart::new(outer, scale(&self.names), scale(&self.rows));
        chart.draw(scene, outer);
        scene.rect(chart.area.inset(-0.5), Colour::PAPER);
        for (at, &value) in self.cells.iter().enumerate() {
            let (row, column) = (at / self.names.len(), at % self.names.len());
            let [from, to] =
                [-0.5, 0.5].map(|side| chart.at([column as f64 + side, row as f64 + side]));
            let cell = Rect::between(from, to).inset(0.5);
            let strength = (value.abs() / self.full.max(1e-9)).min(1.0) as f32;
            scene.rect(
                cell,
                Colour::PAPER
                    .towards(Colour::GRID, 0.5)
                    .towards(signed(value), 0.6 * strength),
            );
            let number = format!("{value:.2}").replace('-', "−");
            scene.spot(
                cell,
                format!("{} and {}\n{number}", self.names[column], self.rows[row]),
                None,
            );
            if Font::LABEL.width("0.00") < cell.width() - 2.0 && value != 0.0 {
                scene.text(number, cell.centre(), Font::LABEL.anchored(Anchor::Middle));
            }
        }
    }
}

/// A network whose nodes keep the places that the lesson gave them, with labels on its links.
pub struct Fixed {
    pub map: NetworkMap,
    diagram: Diagram,
}

impl Fixed {
    fn new(diagram: &Diagram) -> Self {
        let node = |node: &picture::Node| Node {
            colour: colour(node.tone),
            symbol: symbol(node.mark),
            size: 1.2,
            ..Node::new("")
        };
        let edge = |link: &picture::Link| Edge {
            colour: colour(link.tone),
            width: link.width,
            head: match link.effect {
                0.0 => Head::None,
                ..0.0 => Head::Bar,
                _ => Head::Arrow,
            },
            is_dashed: link.is_dashed,
            ..Edge::new(link.ends[0], link.ends[1])
        };
        let network = Network {
            nodes: diagram.nodes.iter().map(node).collect(),
            edges: diagram.links.iter().map(edge).collect(),
            keys: diagram
                .keys
                .iter()
                .map(|(mark, tone, text)| key(*mark, *tone, text))
                .collect(),
            ..Network::default()
        };
        let positions = diagram
            .nodes
            .iter()
            .map(|node| [node.place[0] as f32, -node.place[1] as f32]);
        let mut map = NetworkMap::new(Arc::new(network), Arc::new(positions.collect()));
        map.marked = (0..)
            .zip(&diagram.nodes)
            .filter(|(_, node)| node.is_ringed)
            .map(|(at, _)| at)
            .collect();
        Self {
            map,
            diagram: diagram.clone(),
        }
    }

    /// Writes a node's name on the side that is farthest from its links and their labels.
    fn name(&self, scene: &mut Scene, node: usize, points: &[Point]) {
        let (text, [x, y]) = (&self.diagram.nodes[node].label, points[node]);
        let width = Font::LABEL.width(text);
        let crowding = |&[across, down]: &Point| {
            let touching = self
                .diagram
                .links
                .iter()
                .filter(|link| link.ends.contains(&(node as u32)));
            let others = touching.map(|link| points[(link.ends[0] + link.ends[1]) as usize - node]);
            let alignment = |other: Point| {
                ((other[0] - x) * across + (other[1] - y) * down) / distance(other, [x, y])
            };
            let is_cut_off = !scene
                .frame
                .area()
                .contains([x + across * (width + 16.0), y]);
            others.map(alignment).fold(f32::from(is_cut_off), f32::max)
        };
        let sides = [
            [0.0, -1.0],
            [0.0, 1.0],
            [1.0, 0.0],
            [-1.0, 0.0],
            [0.7, -0.7],
            [-0.7, -0.7],
            [0.7, 0.7],
            [-0.7, 0.7],
        ];
        let freest = sides
            .into_iter()
            .min_by(|a, b| crowding(a).total_cmp(&crowding(b)));
        let [across, down] = freest.unwrap_or_default();
        let anchor = match across {
            0.0 => Anchor::Middle,
            ..0.0 => Anchor::End,
            _ => Anchor::Start,
        };
        scene.text(
            text,
            [x + 16.0 * across, y + 21.0 * down],
            Font::HEADING.anchored(anchor),
        );
    }
}

impl Figure for Fixed {
    fn description(&self) -> String {
        self.map.description()
    }

    fn draw(&self, scene: &mut Scene) {
        let project = self.map.camera.project(self.map.view(scene.frame));
        let points: Vec<Point> = self.map.positions.iter().map(&project).collect();
        let unit = project(&[1.0, 0.0])[0] - project(&[0.0, 0.0])[0];
        for (node, &point) in self.diagram.nodes.iter().zip(&points) {
            scene.disc(
                point,
                unit * node.moat as f32,
                Colour::PAPER.towards(Colour::series(4), 0.22),
            );
        }
        self.map.draw(scene);
        for node in 0..points.len() {
            self.name(scene, node, &points);
        }
        for link in self
            .diagram
            .links
            .iter()
            .filter(|link| !link.label.is_empty())
        {
            // Off the middle, where the diagonals of a square would have their labels overlap.
            let [x, y] = along(
                points[link.ends[0] as usize],
                points[link.ends[1] as usize],
                0.44,
            );
            let half = Font::MUTED.width(&link.label) / 2.0 + 2.0;
            scene.rect(
                Rect::between([x - half, y - 7.0], [x + half, y + 7.0]),
                Colour::PAPER.faded(0.9),
            );
            scene.text(&link.label, [x, y], Font::MUTED.anchored(Anchor::Middle));
        }
    }
}
