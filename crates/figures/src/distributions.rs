//! A box for each sample's values.

use std::sync::Arc;

use heatweave_science::{
    prepare::Distribution,
    summary::Moments,
    text::{counted, significant},
};

use crate::{
    Colour, Figure, Rect, Scene,
    chart::{Chart, Scale, Ticks},
};

/// Samples that would get less room than this share a box, which shows the mean of their quantiles.
const NARROWEST: f32 = 2.0;
/// With less room than this for each, the samples are numbered instead of named.
const ROOM_FOR_A_NAME: f32 = 44.0;

pub struct Boxes(pub Arc<Vec<(String, Distribution)>>);

impl Figure for Boxes {
    fn description(&self) -> String {
        format!(
            "Box plots of the values in {}: median, quartiles, and 5th to 95th percentile",
            counted(self.0.len(), "sample")
        )
    }

    fn draw(&self, scene: &mut Scene) {
        let (samples, outer) = (&self.0, scene.frame.area().inset(10.0));
        let pitch = outer.width() / samples.len() as f32;
        let is_named = pitch >= ROOM_FOR_A_NAME;
        let first = f64::from(!is_named);
        let across = match is_named {
            true => Scale::new("").ticks(Ticks::Named(
                samples.iter().map(|(name, _)| name.clone()).collect(),
            )),
            false => Scale::new("Sample").ticks(Ticks::Whole),
        };
        let whiskers = samples
            .iter()
            .flat_map(|(_, sample)| [1, 5].map(|at| f64::from(sample.quantiles[at])));
        let across = across.range(first - 0.5..first + samples.len() as f64 - 0.5);
        let chart = Chart::drawn(scene, outer, across, Scale::new("Value").fitted(whiskers));

        let together = (NARROWEST / pitch).ceil().clamp(1.0, 1e9) as usize;
        for (group, start) in samples.chunks(together).zip((0..).step_by(together)) {
            let quantiles: [f64; 7] = std::array::from_fn(|at| {
                match Moments::of(group.iter().map(|(_, sample)| sample.quantiles[at])) {
                    Moments { count: 0, .. } => f64::NAN,
                    Moments { mean, .. } => mean,
                }
            });
            let [left, right] = [start, start + group.len()]
                .map(|edge| chart.at([first + edge as f64 - 0.5, 0.0])[0]);
            let (middle, half) = (
                (left + right) / 2.0,
                (0.36 * (right - left)).clamp(0.75, 22.0),
            );
            let [_, lowest, low, median, high, highest, _] =
                quantiles.map(|value| chart.at([0.0, value])[1]);
            if !median.is_nan() {
                scene.rect(
                    Rect::between([middle - 0.5, lowest], [middle + 0.5, highest]),
                    Colour::PAPER.towards(Colour::MUTED, 0.6),
                );
                scene.rect(
                    Rect::between([middle - half, low], [middle + half, high]),
                    Colour::PAPER.towards(Colour::ACCENT, 0.5),
                );
                scene.rect(
                    Rect::between([middle - half, median - 1.0], [middle + half, median + 1.0]),
                    Colour::INK,
                );
            }
            scene.spot(
                Rect::between([left, chart.area.top], [right, chart.area.bottom]),
                tip(group, quantiles),
                None,
            );
        }
    }
}

fn tip(group: &[(String, Distribution)], quantiles: [f64; 7]) -> String {
    let name = match group {
        [(first, _), .., (last, _)] => format!("{first} to {last}, on average"),
        _ => group[0].0.clone(),
    };
    let [least, _, low, median, high, _, most] = quantiles.map(|value| significant(value, 4));
    let missing = counted(
        group
            .iter()
            .map(|(_, sample)| sample.missing)
            .sum::<usize>()
            / group.len(),
        "value",
    );
    format!(
        "{name}\nMedian {median}\nQuartiles {low} and {high}\nFrom {least} to {most}\n{missing} missing"
    )
}
