//! Girvan and Newman's tree, with each module's branch in its colour.

use std::sync::Arc;

use heatweave_engine::interactome::{COLOURS, ModulesResult};
use heatweave_science::{interactome::girvan_newman::Divisions, text::counted};

use crate::{
    Colour, Figure, Rect, Scene,
    chart::{Chart, Scale, Ticks},
};

pub struct Dendrogram(pub Arc<ModulesResult>, pub Arc<Divisions>);

impl Figure for Dendrogram {
    fn description(&self) -> String {
        format!(
            "Dendrogram of {}, cut into {}",
            counted(self.0.labels.len(), "node"),
            counted(self.0.modules.len(), "module")
        )
    }

    fn draw(&self, scene: &mut Scene) {
        let leaves = self.0.labels.len();
        let top = self.1.tree.merges.last().map_or(1.0, |merge| merge.height);
        let outer = scene.frame.area().inset(10.0);
        let x = Scale::new("Nodes")
            .ticks(Ticks::None)
            .range(0.0..leaves as f64);
        let chart = Chart::drawn(
            scene,
            outer,
            x,
            Scale::new("Edges left").range(0.0..1.03 * top),
        );

        // Each node's place, and its module if all of its leaves share one.
        let leaf = |(start, &label): (u32, &u32)| {
            (
                chart.at([f64::from(start) + 0.5, 0.0]),
                Some(label as usize),
            )
        };
        let mut placed: Vec<_> = self
            .1
            .tree
            .starts()
            .into_iter()
            .zip(&self.0.labels)
            .map(leaf)
            .collect();
        for (&(point, _), (name, label)) in
            placed.iter().zip(self.0.names.iter().zip(&self.0.labels))
        {
            scene.spot(
                Rect::around(point, 12.0),
                format!("{name}\nModule {}", label + 1),
                None,
            );
        }
        for merge in &self.1.tree.merges {
            let [(left, a), (right, b)] =
                [merge.left, merge.right].map(|child| placed[child as usize]);
            let (module, y) = (a.filter(|_| a == b), chart.at([0.0, merge.height])[1]);
            let colour = module.map_or(Colour::INK, |module| {
                if module < COLOURS {
                    Colour::series(module)
                } else {
                    Colour::MISSING
                }
            });
            scene.path(
                [left, [left[0], y], [right[0], y], right],
                colour.stroke(0.75),
            );
            placed.push(([(left[0] + right[0]) / 2.0, y], module));
        }
    }
}
