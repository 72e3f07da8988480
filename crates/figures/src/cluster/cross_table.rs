use heatweave_engine::cluster::Comparison;
use heatweave_science::text::count;

use crate::{
    Anchor, Colour, Figure, Font, Rect, Scene,
    chart::{Chart, Scale, Ticks},
};

/// Counts, each shaded by its share of its row.
pub struct CrossTableFigure(pub Comparison);

impl CrossTableFigure {
    fn verdict(&self) -> String {
        format!(
            "adjusted Rand index {:.2}",
            self.0.table.adjusted_rand_index()
        )
    }
}

impl Figure for CrossTableFigure {
    fn description(&self) -> String {
        format!(
            "Cross-table of the clusters against {}: {}",
            self.0.second.title.replacen("Clusters", "those", 1),
            self.verdict()
        )
    }

    fn draw(&self, scene: &mut Scene) {
        let Comparison {
            first,
            second,
            table,
        } = &self.0;
        let whole = scene.frame.area().inset(12.0);
        let left_out = match first.labels.len() - self.0.items() {
            0 => String::new(),
            left_out => format!(" ({} left out, lacking a group)", count(left_out)),
        };
        let heading = format!(
            "{} compared{left_out}: {}",
            count(self.0.items()),
            self.verdict()
        );
        scene.text(
            heading,
            [whole.left, whole.top + 6.0],
            Font::HEADING.sized(13.0),
        );
        let room = [
            120.0 + 110.0 * second.levels.len() as f32,
            380.0_f32.max(60.0 + 56.0 * first.levels.len() as f32),
        ];
        let outer = Rect::new(
            [whole.left, whole.top + 24.0],
            [
                room[0].max(380.0).min(whole.width()),
                room[1].min(whole.height() - 24.0),
            ],
        );
        let [x, y] = [second, first].map(|side| {
            Scale::new(&side.title)
                .ticks(Ticks::Named(side.levels.clone()))
                .fitted(std::iter::empty())
        });
        let chart = Chart::drawn(scene, outer, x, y);

        scene.rect(
            Rect {
                bottom: chart.area.bottom - 1.0,
                ..chart.area
            },
            Colour::PAPER,
        );
        let mut totals = vec![0; first.levels.len()];
        table
            .cells
            .iter()
            .for_each(|(&(row, _), &items)| totals[row as usize] += items);
        for (&(row, column), &items) in &table.cells {
            let [from, to] = [-0.48, 0.48]
                .map(|offset| chart.at([f64::from(column) + offset, f64::from(row) + offset]));
            let (cell, share) = (
                Rect::between(from, to),
                items as f32 / totals[row as usize] as f32,
            );
            scene.rect(
                cell,
                Colour::PAPER.towards(Colour::ACCENT, 0.08 + 0.92 * share),
            );
            let font = Font::HEADING
                .anchored(Anchor::Middle)
                .coloured(if share > 0.6 {
                    Colour::PAPER
                } else {
                    Colour::INK
                });
            if cell.height() >= 11.0 && cell.width() >= font.width(&count(items)) {
                scene.text(count(items), cell.centre(), font);
            }
            let [own, other] = [&first.levels[row as usize], &second.levels[column as usize]];
            scene.spot(
                cell,
                format!(
                    "Cluster {own} and {other}\n{}, or {:.0}% of the cluster",
                    count(items),
                    100.0 * share
                ),
                None,
            );
        }
    }
}
