use std::sync::Arc;

use heatweave_engine::cluster::ShuffledTrees;
use heatweave_science::text::significant;

use super::{Arrangement, Axis, dendrogram, margin::Margin};
use crate::{
    Figure, Scene,
    chart::{Chart, Scale, Ticks},
    panels::{grid, title},
};

/// The tree of the real data beside that of the shuffled, on one scale of height.
pub struct TreePair(pub Arc<ShuffledTrees>);

impl Figure for TreePair {
    fn description(&self) -> String {
        let [real, shuffled] = self
            .0
            .each_ref()
            .map(|(_, cophenetic)| significant(*cophenetic, 2));
        format!(
            "Trees of the real and the shuffled data, with cophenetic correlations {real} and {shuffled}"
        )
    }

    fn draw(&self, scene: &mut Scene) {
        let heights = self
            .0
            .iter()
            .flat_map(|(tree, _)| &tree.merges)
            .map(|merge| merge.height);
        let tallest = heights.fold(1e-9, f64::max);
        let cells = grid(scene.frame.area().inset(4.0), 2, Some(2));
        for ((tree, cophenetic), name, cell) in
            itertools::izip!(&*self.0, ["Real", "Shuffled"], cells)
        {
            let outer = title(
                scene,
                cell,
                &format!("{name}: cophenetic r {}", significant(*cophenetic, 2)),
            );
            let chart = Chart::drawn(
                scene,
                outer,
                Scale::new("").ticks(Ticks::None),
                Scale::new("Height").range(0.0..tallest),
            );

            let leaves = Vec::from_iter(0..tree.leaves() as u32);
            let axis = Axis::new(
                Arc::new(Arrangement::of_tree(tree.clone(), &leaves, leaves.len())),
                1,
                Arc::default(),
            );
            dendrogram::draw(
                scene,
                &axis,
                &Margin::of_tree(chart.area, leaves.len(), tallest),
            );
        }
    }
}
