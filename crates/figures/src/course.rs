//! Values of the samples along time or another annotation, with replicates averaged.

use heatweave_engine::differential::Variable;
use heatweave_science::{Ordered, summary::Moments};
use itertools::Itertools;

use crate::{
    Colour,
    chart::{Scale, Ticks},
    legend::{self, Key, Symbol},
    plot::{Series, Style},
};

/// Numbers with fewer samples than this for each value have no replicates to average.
const REPLICATES: usize = 2;

/// An annotation for the axis, and perhaps a factor that has a line for each level.
#[derive(Clone)]
pub struct Course {
    pub along: Variable,
    pub by: Option<Variable>,
}

/// The samples of one line at one place on the axis.
pub struct Replicates {
    pub samples: Vec<usize>,
    pub place: f64,
    pub mean: f64,
    /// NaN for a lone sample.
    pub standard_error: f64,
}

impl Course {
    pub fn is_numeric(&self) -> bool {
        self.along.levels.is_empty()
    }

    fn lines(&self) -> usize {
        self.by.as_ref().map_or(1, |by| by.levels.len())
    }

    pub fn scale(&self) -> Scale {
        Scale::new(&self.along.name).ticks(match self.is_numeric() {
            true => Ticks::Linear,
            false => Ticks::Named(self.along.levels.clone()),
        })
    }

    pub fn keys(&self) -> Vec<Key> {
        let keys = self
            .by
            .iter()
            .flat_map(|by| legend::of_levels(&by.name, &by.levels, Symbol::Disc));
        keys.collect()
    }

    /// For each line, from left to right. `values` has one for each sample.
    pub fn averaged(&self, values: &[f64]) -> Vec<Vec<Replicates>> {
        let (along, lines) = (&self.along, self.lines());
        let line = |line: usize| {
            let apart = if self.is_numeric() {
                0.0
            } else {
                0.5 * ((line as f64 + 0.5) / lines as f64 - 0.5)
            };
            let is_own = |&at: &usize| {
                along.is_known(at)
                    && !values[at].is_nan()
                    && self
                        .by
                        .as_ref()
                        .is_none_or(|by| by.values[at] == line as f64)
            };
            let own = (0..values.len())
                .filter(is_own)
                .lowest_first(|&at| along.values[at]);
            let replicates = |same: &[usize]| {
                let of = Moments::of(same.iter().map(|&at| values[at]));
                Replicates {
                    samples: same.to_vec(),
                    place: along.values[same[0]] + apart,
                    mean: of.mean,
                    standard_error: of.deviation / (of.count as f64 - 1.0).sqrt(),
                }
            };
            own.chunk_by(|&a, &b| along.values[a] == along.values[b])
                .map(replicates)
                .collect()
        };
        (0..lines).map(line).collect()
    }

    /// Means in a band of one standard error. With `names`, every sample is drawn too.
    pub fn series(
        &self,
        values: &[f64],
        lone_colour: Colour,
        names: Option<&[String]>,
    ) -> Vec<Series> {
        let mut series = Vec::new();
        for (line, means) in self.averaged(values).iter().enumerate() {
            let colour = self.by.as_ref().map_or(lone_colour, |by| {
                Colour::of_group(&by.name, &by.levels[line], line)
            });
            let samples = means
                .iter()
                .flat_map(|at| at.samples.iter().map(|&sample| (at.place, sample)))
                .collect_vec();
            let is_averaged = samples.len() >= REPLICATES * means.len();
            let edge = |side: f64| {
                means
                    .iter()
                    .map(move |at| [at.place, at.mean + side * at.standard_error.max(0.0)])
            };
            if self.is_numeric() && (is_averaged || names.is_none()) {
                series.push(Series::new(
                    Style::Area,
                    colour.faded(0.18),
                    edge(1.0).chain(edge(-1.0).rev()),
                ));
                series.push(Series::new(Style::Line(2.0), colour, edge(0.0)));
            } else if is_averaged || names.is_none() {
                let half = 0.2 / self.lines() as f64;
                series.extend(edge(0.0).map(|[x, y]| {
                    Series::new(Style::Line(2.0), colour, [[x - half, y], [x + half, y]])
                }));
            }
            if let Some(names) = names {
                let points = samples
                    .iter()
                    .map(|&(place, sample)| [place, values[sample]]);
                let faded = colour.faded(if is_averaged { 0.45 } else { 0.8 });
                series.push(
                    Series::new(Style::Points(Symbol::Disc, 2.2), faded, points)
                        .names(samples.iter().map(|&(_, sample)| names[sample].clone())),
                );
            }
        }
        series
    }
}
