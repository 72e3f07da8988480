use std::sync::Arc;

use heatweave_science::text::counted;
use itertools::Itertools;

use super::{Camera, Edge, Head, Network, dense};
use crate::{
    Colour, Figure, Font, Frame, Mark, Point, Pose, Rect, Scene, Tooltip,
    geometry::{along, distance},
    labels::{self, Label, Room, Taken},
    legend,
};

/// Past so many in view, edges and nodes are painted as pixels, without their styles.
const MOST_MARKS: usize = 3000;
const MOST_MARKS_EXPORTED: usize = 20_000;
/// More labels than this only hide the network.
const MOST_LABELS: usize = 120;
/// So many of the first labels may stand off on leaders.
const MOST_LEADERS: usize = 20;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Part {
    Node(u32),
    Edge(u32),
}

/// A network with positions, as seen through a camera.
#[derive(Clone)]
pub struct NetworkMap {
    pub network: Arc<Network>,
    pub positions: Arc<Vec<Point>>,
    pub camera: Camera,
    /// Everything but this and what it touches is faded.
    pub focus: Option<Part>,
    /// Ringed and labelled, as the results of a search are.
    pub marked: Vec<u32>,
}

impl NetworkMap {
    pub fn new(network: Arc<Network>, positions: Arc<Vec<Point>>) -> Self {
        Self {
            camera: Camera::fitting(&positions),
            network,
            positions,
            focus: None,
            marked: Vec::new(),
        }
    }

    /// The part of a frame that the camera fills.
    pub fn view(&self, frame: Frame) -> Rect {
        let (area, within) = (frame.area(), frame.area().inset(10.0));
        let rest = legend::beside(&self.network.keys, within, frame);
        // Only the legend's side keeps a margin.
        let side = |of: fn(Rect) -> f32| {
            if of(rest) == of(within) {
                of(area)
            } else {
                of(rest)
            }
        };
        Rect::between(
            [area.left, side(|rect| rect.top)],
            [side(|rect| rect.right), side(|rect| rect.bottom)],
        )
    }

    fn points(&self, frame: Frame) -> Vec<Point> {
        self.positions
            .iter()
            .map(self.camera.project(self.view(frame)))
            .collect()
    }

    /// The radius of a node of size 1, which shrinks as nodes crowd the view.
    fn radius(&self, frame: Frame) -> f32 {
        let spacing = (frame.width * frame.height / self.network.nodes.len() as f32).sqrt();
        (0.11 * spacing * self.camera.zoom.powf(0.6)).clamp(1.2, 9.0)
    }

    pub fn node_at(&self, frame: Frame, point: Point) -> Option<u32> {
        let radius = self.radius(frame);
        let nodes = self.points(frame).into_iter().zip(&self.network.nodes);
        within_reach(nodes.map(|(centre, node)| distance(centre, point) - radius * node.size))
    }

    pub fn part_at(&self, frame: Frame, point: Point) -> Option<Part> {
        let points = self.points(frame);
        let to_edge = |edge: &Edge| {
            let [from, to] = [edge.source, edge.target].map(|end| points[end as usize]);
            let reach: f32 = (0..2)
                .map(|axis| (point[axis] - from[axis]) * (to[axis] - from[axis]))
                .sum();
            distance(
                point,
                along(
                    from,
                    to,
                    (reach / distance(from, to).powi(2)).clamp(0.0, 1.0),
                ),
            )
        };
        let edge = || within_reach(self.network.edges.iter().map(to_edge)).map(Part::Edge);
        self.node_at(frame, point).map(Part::Node).or_else(edge)
    }

    fn is_in_focus(&self, index: usize, edge: &Edge) -> bool {
        match self.focus {
            Some(Part::Node(node)) => edge.source == node || edge.target == node,
            Some(Part::Edge(chosen)) => chosen as usize == index,
            None => false,
        }
    }

    fn draw_edge(
        &self,
        scene: &mut Scene,
        edge: &Edge,
        points: &[Point],
        colour: Colour,
        view: Rect,
    ) {
        let radius = self.radius(scene.frame);
        let [from, centre] = [edge.source, edge.target].map(|end| points[end as usize]);
        let length = distance(from, centre).max(1e-3);
        let back = |by: f32| along(centre, from, by / length);
        let rim = radius * self.network.nodes[edge.target as usize].size + 1.5;
        let head = (0.9 * radius + edge.width).clamp(4.0, 9.0);
        let beside = |[x, y]: Point, by: f32| {
            [
                x + by * (centre[1] - from[1]) / length,
                y - by * (centre[0] - from[0]) / length,
            ]
        };
        let end = match edge.head {
            _ if length < rim + head || !view.contains(back(rim)) => centre,
            Head::None => centre,
            Head::Arrow => {
                let base = back(rim + head);
                scene.polygon(
                    [
                        back(rim),
                        beside(base, 0.42 * head),
                        beside(base, -0.42 * head),
                    ],
                    colour,
                );
                base
            }
            Head::Bar => {
                let end = back(rim + 1.0);
                scene.path(
                    [beside(end, 0.55 * head), beside(end, -0.55 * head)],
                    colour.stroke(edge.width + 0.75),
                );
                end
            }
        };
        match view.clip([from, end]) {
            Some([from, to]) if edge.is_dashed => scene.dashed(from, to, colour.stroke(edge.width)),
            Some(ends) => scene.path(ends, colour.stroke(edge.width)),
            None => {}
        }
    }

    fn draw_parts(&self, scene: &mut Scene) {
        let Network { nodes, edges, .. } = &*self.network;
        let (frame, first) = (scene.frame, scene.marks.len());
        let (view, points, radius) = (self.view(frame), self.points(frame), self.radius(frame));
        let ends = |edge: &Edge| [edge.source, edge.target].map(|end| points[end as usize]);
        let reach = |node: usize| radius * nodes[node].size;

        let lit_edges = edges
            .iter()
            .enumerate()
            .filter(|(index, edge)| self.is_in_focus(*index, edge));
        let lit_edges = lit_edges.map(|(_, edge)| edge).collect_vec();
        let mut ringed = vec![false; nodes.len()];
        let focused = self.focus.and_then(|part| {
            if let Part::Node(node) = part {
                Some(node)
            } else {
                None
            }
        });
        self.marked
            .iter()
            .chain(&focused)
            .for_each(|&node| ringed[node as usize] = true);
        let mut lit = ringed.clone();
        lit_edges
            .iter()
            .flat_map(|edge| [edge.source, edge.target])
            .for_each(|node| lit[node as usize] = true);
        let dimming = if self.focus.is_some() { 0.25 } else { 1.0 };
        let colours =
            nodes
                .iter()
                .zip(&lit)
                .map(|(node, &is_lit)| match scene.styled_colour(node.colour) {
                    colour if is_lit || self.focus.is_none() => colour,
                    colour => Colour::PAPER.towards(colour, dimming),
                });
        let colours = colours.collect_vec();
        let colour = |node: usize| colours[node];

        let seen_edges = edges
            .iter()
            .filter(|edge| view.clip(ends(edge)).is_some())
            .collect_vec();
        let mut seen_nodes = (0..nodes.len())
            .filter(|&node| view.contains(points[node]))
            .collect_vec();
        let is_dense = seen_edges.len().max(seen_nodes.len())
            > if frame.is_export {
                MOST_MARKS_EXPORTED
            } else {
                MOST_MARKS
            };
        if is_dense {
            let dots = seen_nodes
                .iter()
                .map(|&node| (points[node], reach(node), colour(node)));
            scene.rasters.push(dense::paint(
                frame,
                view,
                seen_edges.iter().map(|edge| ends(edge)),
                dots,
            ));
        } else {
            for edge in seen_edges {
                self.draw_edge(scene, edge, &points, edge.colour.faded(dimming), view);
            }
        }
        for edge in lit_edges {
            self.draw_edge(
                scene,
                edge,
                &points,
                edge.colour.faded(1.0 / edge.colour.opacity),
                view,
            );
        }
        for &node in seen_nodes.iter().filter(|&&node| lit[node] || !is_dense) {
            let rim = if ringed[node] {
                (2.25, Colour::INK)
            } else {
                (0.75, Colour::PAPER)
            };
            nodes[node]
                .symbol
                .draw(scene, points[node], reach(node) + rim.0, rim.1);
            nodes[node]
                .symbol
                .draw(scene, points[node], reach(node), colour(node));
        }

        let mut room = Room::new(view.inset(2.0));
        for mark in &scene.marks[first..] {
            // A short line is the bar of an inhibition, which counts as an arrowhead.
            let is_edge = matches!(mark, Mark::Path(ends, stroke) if stroke.width < 1.5 || distance(ends[0], ends[1]) > 10.0);
            room.take(mark, if is_edge { Taken::Lightly } else { Taken::Yes });
        }
        seen_nodes.retain(|&node| lit[node] || self.focus.is_none());
        let is_wanted = scene.styling.wanted_labels();
        let (asked, others): (Vec<_>, Vec<_>) = self
            .by_importance(seen_nodes)
            .into_iter()
            .partition(|&node| ringed[node] || is_wanted(&nodes[node].label));
        let most = asked.len().min(MOST_LABELS)
            + scene
                .styling
                .look
                .most_labels
                .unwrap_or(if nodes.len() > 2 * MOST_LABELS {
                    MOST_LABELS / 2
                } else {
                    MOST_LABELS
                });
        let label = |(place, &node): (usize, &usize)| Label {
            text: &nodes[node].label,
            at: points[node],
            radius: 1.15 * reach(node) + 1.0,
            font: Font {
                is_bold: ringed[node],
                ..Font::LABEL
            },
            reach: match place < asked.len() + MOST_LEADERS {
                true => labels::FAR,
                false if nodes.len() <= MOST_LABELS => labels::NEAR,
                false => labels::BESIDE,
            },
        };
        scene.takes_labels = true;
        room.label(
            scene,
            asked.iter().chain(&others).enumerate().map(label),
            most,
        );
    }

    /// The largest nodes, the best connected and the first listed, in turn.
    fn by_importance(&self, mut seen: Vec<usize>) -> Vec<usize> {
        let nodes = &self.network.nodes;
        let mut degrees = vec![0; nodes.len()];
        let ends = self
            .network
            .edges
            .iter()
            .flat_map(|edge| [edge.source, edge.target]);
        ends.for_each(|node| degrees[node as usize] += 1);
        let listed = seen[..seen.len().min(MOST_LEADERS / 4)].to_vec();
        let mut by_degree = seen.clone();
        let sort = |nodes: &mut Vec<usize>, key: &dyn Fn(usize) -> u32| {
            nodes.sort_by_key(|&node| std::cmp::Reverse(key(node)))
        };
        sort(&mut by_degree, &|node| degrees[node]);
        sort(&mut seen, &|node| nodes[node].size.to_bits());
        seen.into_iter()
            .interleave(by_degree)
            .interleave(listed)
            .unique()
            .collect()
    }
}

/// The index of the least distance, if it is near enough to point at.
fn within_reach(distances: impl Iterator<Item = f32>) -> Option<u32> {
    let near = distances.zip(0..).filter(|&(distance, _)| distance <= 4.0);
    near.min_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, index)| index)
}

impl Figure for NetworkMap {
    fn description(&self) -> String {
        let Network {
            nodes,
            edges,
            subject,
            ..
        } = &*self.network;
        format!(
            "Network of {} and {}{subject}",
            counted(nodes.len(), "node"),
            counted(edges.len(), "edge")
        )
    }

    fn printed_height(&self, width: f32) -> f32 {
        0.9 * width
    }

    fn pose(&self) -> Option<Pose> {
        // A large network's layout comes back from its seed, and would swell the project.
        let positions =
            Some(self.positions.clone()).filter(|positions| positions.len() <= MOST_MARKS);
        Some(Pose::Network(self.camera, positions.unwrap_or_default()))
    }

    fn posed(&self, pose: &Pose) -> Option<Arc<dyn Figure>> {
        let Pose::Network(camera, positions) = pose else {
            return None;
        };
        let positions = if positions.is_empty() {
            &self.positions
        } else {
            positions
        };
        let map = Self {
            camera: *camera,
            positions: positions.clone(),
            ..self.clone()
        };
        (positions.len() == self.positions.len()).then(|| Arc::new(map) as _)
    }

    fn network(&self) -> Option<&Network> {
        Some(&self.network)
    }

    fn draw(&self, scene: &mut Scene) {
        let mut map = self.clone();
        if scene.frame.is_export {
            (map.focus, map.marked) = (None, Vec::new());
        }
        map.network = self
            .network
            .styled(&scene.styling)
            .map_or(map.network, Arc::new);
        legend::draw(scene, &map.network.keys, scene.frame.area().inset(10.0));
        map.draw_parts(scene);
    }

    fn tooltip(&self, scene: &Scene, point: Point) -> Option<Tooltip> {
        let Network { nodes, edges, .. } = &*self.network;
        let label = |node: u32| &nodes[node as usize].label;
        let (tip, index) = match self.part_at(scene.frame, point)? {
            Part::Node(node) => {
                let degree = edges
                    .iter()
                    .filter(|edge| edge.source == node || edge.target == node)
                    .count();
                (
                    format!(
                        "{}\n{}\n{}",
                        label(node),
                        counted(degree, "edge"),
                        nodes[node as usize].detail
                    ),
                    node,
                )
            }
            Part::Edge(index) => {
                let edge = &edges[index as usize];
                let link = match edge.head {
                    Head::None => '–',
                    Head::Arrow => '→',
                    Head::Bar => '⊣',
                };
                (
                    format!(
                        "{} {link} {}\n{}",
                        label(edge.source),
                        label(edge.target),
                        edge.detail
                    ),
                    index,
                )
            }
        };
        Some(Tooltip {
            text: tip,
            pick: Some(index as usize),
        })
    }
}
