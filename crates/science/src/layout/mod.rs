//! Force-directed layout of a network, the same on every run.
//!
//! Each connected component starts from a projection of its path lengths, which leaves it
//! untangled; settles under springs and Barnes–Hut repulsion, O(n log n + edges) a step; and has
//! its overlaps pushed apart. The components are then packed into a landscape rectangle.

mod packing;
mod projection;
mod repulsion;
mod separation;

use crate::{Ordered, Pool, Result, require};

pub type Point = [f32; 2];

/// No two nodes are closer than this, so discs of this diameter never overlap.
pub const NODE_SPACING: f32 = 1.0;
const EDGE_LENGTH: f32 = 2.2;
const CHARGE: f32 = 0.45;
/// Against this charge, a pull to the centre fills a level ellipse evenly, where springs alone
/// would leave a crowded core among long, empty arms.
const GRAVITY: [f32; 2] = [0.1, 0.11];
/// The share of its speed that a node keeps from step to step.
const INERTIA: f32 = 0.6;

/// Positions for nodes `0..nodes`, from (0, 0) at the top left, with the largest component first.
/// Loops, repeats and the direction of edges are ignored.
pub async fn layout(nodes: usize, edges: &[[u32; 2]], pool: &Pool) -> Result<Vec<Point>> {
    require!(
        edges
            .as_flattened()
            .iter()
            .all(|&node| (node as usize) < nodes),
        "An edge names a node that the network does not have."
    );
    let components = components(nodes, edges);
    let mut drawings = Vec::with_capacity(components.len());
    let mut placed = 0;
    for Component {
        members,
        neighbours,
    } in &components
    {
        let done = |placed: usize| placed as f64 / nodes as f64;
        let pool = pool.part(done(placed)..done(placed + members.len()));
        drawings.push(draw(neighbours, &pool).await?);
        placed += members.len();
    }
    packing::pack(&mut drawings);
    let mut positions = vec![[0.0; 2]; nodes];
    for (component, drawing) in components.iter().zip(drawings) {
        for (&node, point) in component.members.iter().zip(drawing) {
            positions[node as usize] = point;
        }
    }
    Ok(positions)
}

struct Component {
    members: Vec<u32>,
    /// By position among the members.
    neighbours: Vec<Vec<u32>>,
}

/// Largest first. Members come breadth first, which keeps neighbours close in memory.
fn components(nodes: usize, edges: &[[u32; 2]]) -> Vec<Component> {
    let mut around = vec![Vec::new(); nodes];
    for &[a, b] in edges.iter().filter(|[a, b]| a != b) {
        around[a as usize].push(b);
        around[b as usize].push(a);
    }
    let mut positions = vec![None; nodes];
    let mut components = Vec::new();
    for start in 0..nodes {
        if positions[start].is_some() {
            continue;
        }
        positions[start] = Some(0);
        let (mut members, mut neighbours) = (vec![start as u32], Vec::new());
        while let Some(&node) = members.get(neighbours.len()) {
            let mut others = std::mem::take(&mut around[node as usize]);
            others.sort_unstable();
            others.dedup();
            for other in &mut others {
                *other = *positions[*other as usize].get_or_insert_with(|| {
                    members.push(*other);
                    members.len() as u32 - 1
                });
            }
            neighbours.push(others);
        }
        components.push(Component {
            members,
            neighbours,
        });
    }
    components.highest_first(|component| component.members.len() as f64)
}

async fn draw(neighbours: &[Vec<u32>], pool: &Pool) -> Result<Vec<Point>> {
    let nodes = neighbours.len();
    if nodes <= 2 {
        return Ok([[0.0, 0.0], [EDGE_LENGTH, 0.0]][..nodes].to_vec());
    }
    let mut points = projection::project(neighbours);
    let springs = springs(neighbours);
    let mut speeds = vec![[0.0; 2]; nodes];
    let steps = if nodes > 3000 { 120 } else { 300 };
    for step in 0..steps {
        let progress = step as f32 / steps as f32;
        let heat = (1.0 - progress).powi(2);
        for spring in &springs {
            spring.pull(&points, &mut speeds, heat);
        }
        repulsion::repel(&points, CHARGE * heat, &mut speeds);
        // Gravity rises slowly, so that branches untangle first.
        let gravity = GRAVITY.map(|pull| pull * heat * (3.0 * progress).min(1.0));
        for (point, speed) in points.iter_mut().zip(&mut speeds) {
            *speed = [0, 1].map(|axis| (speed[axis] - gravity[axis] * point[axis]) * INERTIA);
            *point = [point[0] + speed[0], point[1] + speed[1]];
        }
        if progress > 0.7 {
            separation::push_apart(&mut points);
        }
        if nodes > 200 || step == 0 {
            pool.checkpoint(progress.into()).await?;
        }
    }
    projection::align_long_axis(&mut points);
    while separation::push_apart(&mut points) {
        // Overlaps in a dense region may have no room to part, so the whole drawing grows a little.
        points
            .as_flattened_mut()
            .iter_mut()
            .for_each(|at| *at *= 1.005);
        pool.checkpoint(1.0).await?;
    }
    Ok(points)
}

struct Spring {
    ends: [u32; 2],
    /// How far each end yields. A hub barely moves for a leaf, and a dense region stays open.
    yields: [f32; 2],
}

fn springs(neighbours: &[Vec<u32>]) -> Vec<Spring> {
    let spring = |ends: [u32; 2]| {
        let [a, b] = ends.map(|node| neighbours[node as usize].len() as f32);
        Spring {
            ends,
            yields: [b, a].map(|other| other / (a + b) / a.min(b)),
        }
    };
    let from = |(node, others): (u32, &Vec<u32>)| -> Vec<Spring> {
        let later = others.iter().filter(|&&other| other > node);
        later.map(|&other| spring([node, other])).collect()
    };
    (0..).zip(neighbours).flat_map(from).collect()
}

impl Spring {
    fn pull(&self, points: &[Point], speeds: &mut [Point], heat: f32) {
        let [a, b] = self.ends.map(|node| node as usize);
        let ahead = |node: usize, axis: usize| points[node][axis] + speeds[node][axis];
        let offset = [0, 1].map(|axis| ahead(b, axis) - ahead(a, axis));
        let length = (offset[0] * offset[0] + offset[1] * offset[1])
            .sqrt()
            .max(1e-3);
        let stretch = heat * (length - EDGE_LENGTH) / length;
        for (axis, offset) in offset.into_iter().enumerate() {
            speeds[a][axis] += offset * stretch * self.yields[0];
            speeds[b][axis] -= offset * stretch * self.yields[1];
        }
    }
}

/// The lowest and the highest corner of the box around some points.
pub fn bounds(points: &[Point]) -> [Point; 2] {
    let widest = [[f32::INFINITY; 2], [f32::NEG_INFINITY; 2]];
    points.iter().fold(widest, |[low, high], &[x, y]| {
        [
            [low[0].min(x), low[1].min(y)],
            [high[0].max(x), high[1].max(y)],
        ]
    })
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;

    fn drawn(nodes: usize, edges: &[[u32; 2]]) -> Vec<Point> {
        pollster::block_on(layout(nodes, edges, &Pool::for_tests())).unwrap()
    }

    fn distance(a: Point, b: Point) -> f32 {
        (a[0] - b[0]).hypot(a[1] - b[1])
    }

    #[test]
    fn nodes_never_overlap_even_in_a_clique_or_a_star() {
        let clique = (0..120).array_combinations();
        let star = (121..500).map(|leaf| [120, leaf]);
        let odd = [[500, 500], [501, 502], [502, 501]];
        let edges: Vec<_> = clique.chain(star).chain(odd).collect();
        let points = drawn(540, &edges);
        assert!(
            points
                .iter()
                .array_combinations()
                .all(|[&a, &b]| distance(a, b) >= NODE_SPACING)
        );
        assert_eq!(points, drawn(540, &edges));
        assert!(drawn(0, &[]).is_empty());
    }

    #[test]
    fn a_grid_unfolds() {
        let across = (0..100)
            .filter(|node| node % 10 < 9)
            .map(|node| [node, node + 1]);
        let edges: Vec<_> = across
            .chain((0..90).map(|node| [node, node + 10]))
            .collect();
        let points = drawn(100, &edges);
        let turn = |node: usize| {
            let [[x, y], right, below] = [node, node + 1, node + 10].map(|node| points[node]);
            (right[0] - x) * (below[1] - y) > (right[1] - y) * (below[0] - x)
        };
        assert!((0..90).filter(|node| node % 10 < 9).map(turn).all_equal());
    }

    #[test]
    fn many_components_fill_a_landscape() {
        let edges: Vec<_> = (0..200).map(|pair| [2 * pair, 2 * pair + 1]).collect();
        let [_, [width, height]] = bounds(&drawn(450, &edges));
        assert!(
            (1.0..1.4).contains(&(width / height)),
            "{width} by {height}"
        );
    }
}
