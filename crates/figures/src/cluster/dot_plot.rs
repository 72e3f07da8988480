//! The markers of many groups: a dot's colour is a gene's mean, and its area the share of samples that have it.

use std::sync::Arc;

use heatweave_engine::{
    Palette,
    cluster::{GroupMarker, MarkersByGroup},
};
use heatweave_science::{
    summary::Moments,
    text::{counted, significant},
};
use itertools::Itertools;

use crate::{
    Figure, Font, Rect, Scene,
    chart::{Chart, Scale, Ticks},
    colour::Ramp,
    legend::{self, Key},
};

const USUAL_GENES: usize = 36;
const LARGEST_RADIUS: f32 = 6.5;
const PITCH: f32 = 2.0 * LARGEST_RADIUS + 1.5;
const RAMP: Ramp = Ramp {
    palette: Palette::BlueRed,
    low: -2.5,
    high: 2.5,
};

/// A click picks a place in [`genes`](Self::genes).
pub struct DotPlot(pub Arc<MarkersByGroup>);

impl DotPlot {
    /// The best few of each group, each once.
    pub fn genes(&self) -> Vec<&GroupMarker> {
        let each = (USUAL_GENES / self.0.levels.len()).clamp(1, 6);
        let mut genes: Vec<&GroupMarker> = Vec::new();
        for markers in &self.0.markers {
            let new = markers
                .iter()
                .filter(|marker| genes.iter().all(|gene| gene.name != marker.name));
            genes.extend(new.take(each).collect_vec());
        }
        genes
    }

    fn has_genes_across(&self, width: f32) -> bool {
        let names = Font::LABEL.widest(&self.0.levels).min(0.5 * width);
        width >= PITCH * self.genes().len() as f32 + names + 60.0
    }
}

impl Figure for DotPlot {
    fn description(&self) -> String {
        format!(
            "Dot plot of {} by {}",
            counted(self.genes().len(), "marker"),
            self.0.title
        )
    }

    fn least_height(&self, width: f32) -> f32 {
        match self.has_genes_across(width) {
            true => 1.2 * PITCH * self.0.levels.len() as f32 + 170.0,
            false => PITCH * self.genes().len() as f32 + 210.0,
        }
    }

    fn printed_height(&self, width: f32) -> f32 {
        self.least_height(width)
    }

    fn draw(&self, scene: &mut Scene) {
        let (genes, MarkersByGroup { title, levels, .. }) = (self.genes(), &*self.0);
        let (whole, is_across) = (
            scene.frame.area().inset(10.0),
            self.has_genes_across(scene.frame.width),
        );
        let turned = |[a, b]: [usize; 2]| if is_across { [a, b] } else { [b, a] };
        let labels = genes.iter().map(|gene| gene.label.clone()).collect_vec();
        let scales = [("", labels), (title.as_str(), levels.clone())].map(|(title, names)| {
            Scale::new(title)
                .ticks(Ticks::Named(names))
                .fitted(std::iter::empty())
        });
        let [x, y] = turned([0, 1]).map(|axis| scales[axis].clone());
        let keys = |largest: f32| {
            let dots = [25_u8, 50, 100].map(|percent| {
                Key::Dot(
                    largest * (f32::from(percent) / 100.0).sqrt(),
                    format!("{percent}%"),
                )
            });
            let headed = [
                Key::Heading("Mean (z-score)".to_owned()),
                Key::Ramp(RAMP),
                Key::Heading("Above 0 in".to_owned()),
            ];
            headed.into_iter().chain(dots).collect_vec()
        };
        let area = Chart::new(
            legend::beside(&keys(LARGEST_RADIUS), whole, scene.frame),
            x.clone(),
            y.clone(),
        )
        .area;
        let [columns, rows] = turned([genes.len(), levels.len()]);
        let largest = (0.48 * (area.width() / columns as f32).min(area.height() / rows as f32))
            .clamp(1.0, LARGEST_RADIUS);
        let outer = legend::draw(scene, &keys(largest), whole);
        let chart = Chart::drawn(scene, outer, x, y);
        for (at, gene) in genes.iter().enumerate() {
            let means = Moments::of(gene.in_groups.iter().map(|own| own.means[0]));
            for (group, own) in gene
                .in_groups
                .iter()
                .enumerate()
                .filter(|(_, own)| !own.means[0].is_nan())
            {
                let centre = chart.at(turned([at, group]).map(|place| place as f64));
                let radius = (largest * (own.detected[0] as f32).sqrt()).max(0.6);
                scene.disc(centre, radius + 0.4, crate::Colour::MUTED);
                scene.disc(
                    centre,
                    radius,
                    RAMP.colour(means.z_score(own.means[0]) as f32),
                );
                let [inside, rest] = [0, 1].map(|part| {
                    format!(
                        "mean {}, above 0 in {:.0}%",
                        significant(own.means[part], 3),
                        100.0 * own.detected[part]
                    )
                });
                let tip = format!(
                    "{}\n{title} {}: {inside}\nThe rest: {rest}",
                    gene.label, levels[group]
                );
                scene.spot(Rect::around(centre, largest + 1.0), tip, Some(at));
            }
        }
    }
}
