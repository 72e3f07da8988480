//! A tree beside the cells. Work grows with the pixels in view, not with the leaves: a branch too
//! thin to see into is one line, and a crossbar that would land on the last one is left out.

use super::{Axis, margin::Margin};
use crate::{Colour, Scene};

/// In pixels.
const THINNEST_BRANCH: f32 = 2.0;

/// A node to draw, with its cluster if it lies within one, and where its stem comes from.
struct Pending {
    node: u32,
    cluster: Option<usize>,
    /// The last point drawn on the way to it, as along and across.
    from: [f32; 2],
}

pub fn draw(scene: &mut Scene, axis: &Axis, margin: &Margin) {
    let Some(branches) = axis
        .arrangement
        .tree
        .as_ref()
        .filter(|_| axis.arrangement.has_tree())
    else {
        return;
    };
    let tree = &branches.tree;
    let mut clusters: Vec<(u32, usize)> =
        tree.branches(axis.clusters).into_iter().zip(0..).collect();
    clusters.retain(|_| axis.clusters > 1);
    clusters.sort_unstable();
    let inside = |along: f32| along.clamp(margin.along.start, margin.along.end);
    let position = |node: u32| {
        let height = tree.merge(node).map_or(0.0, |merge| merge.height);
        [
            margin.at(branches.stems[node as usize].into()),
            margin.at_height(height),
        ]
    };
    let width = if margin.pitch() < 3.0 { 0.75 } else { 1.0 };

    let mut pending = vec![Pending {
        node: tree.root(),
        cluster: None,
        from: position(tree.root()),
    }];
    let mut last_twig = f32::MIN;
    while let Some(Pending {
        node,
        cluster,
        mut from,
    }) = pending.pop()
    {
        let positions = branches.positions(node);
        let is_in_view = !margin.span(&positions).is_empty();
        let opened = tree
            .merge(node)
            .filter(|_| positions.len() as f32 * margin.pitch() >= THINNEST_BRANCH);
        let [along, mut across] = position(node);
        let own = clusters
            .binary_search_by_key(&node, |cluster| cluster.0)
            .ok()
            .map(|at| clusters[at].1);
        if opened.is_none() {
            across = margin.tree.end;
        }
        // A chain of thousands of single leaves would otherwise draw a line for each.
        let is_hidden = match opened {
            Some(_) => (along - from[0]).abs().max((across - from[1]).abs()) < 0.5,
            None => (along - last_twig).abs() < 0.75,
        };
        if !is_hidden && (is_in_view || inside(along) != inside(from[0])) {
            let corners = [
                [inside(from[0]), from[1]],
                [inside(along), from[1]],
                [along, across],
            ];
            let drawn = if along == inside(along) { 3 } else { 2 };
            let colour = cluster.map_or(
                if axis.clusters > 1 {
                    Colour::MUTED
                } else {
                    Colour::INK
                },
                Colour::of_cluster,
            );
            scene.path(
                corners[..drawn]
                    .iter()
                    .map(|&[along, across]| margin.point(along, across)),
                colour.stroke(width),
            );
            from = [along, across];
            last_twig = if opened.is_none() { along } else { last_twig };
        }
        if let Some(merge) = opened.filter(|_| is_in_view) {
            pending.extend([merge.right, merge.left].map(|node| Pending {
                node,
                cluster: cluster.or(own),
                from,
            }));
        }
    }

    if let Some(height) = branches
        .cut_height(axis.clusters)
        .filter(|_| !scene.frame.is_export)
    {
        let across = margin.at_height(height);
        let [from, to] =
            [margin.along.start, margin.along.end].map(|along| margin.point(along, across));
        scene.dashed(from, to, Colour::INK.faded(0.7).stroke(1.0));
        scene.disc(
            margin.point(margin.along.start - 4.0, across),
            4.0,
            Colour::ACCENT,
        );
    }
}
