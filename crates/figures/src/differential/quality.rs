//! The samples of an experiment: their depths, their principal components, and what explains those.

use std::sync::Arc;

use heatweave_engine::{cluster::Labelling, differential::QualityReport};
use heatweave_formats::Track;
use heatweave_science::text::{counted, significant};
use itertools::Itertools;

use crate::{
    Anchor, Colour, Figure, Font, Panels, Rect, Scene,
    chart::{Scale, Ticks},
    heat_map::AnnotationBar,
    legend::{Key, Symbol},
    plot::{Plot, Series, Style},
};

const MOST_NAMED: usize = 24;
const SHAPES: [Symbol; 5] = [
    Symbol::Disc,
    Symbol::Square,
    Symbol::Triangle,
    Symbol::Diamond,
    Symbol::Hexagon,
];

fn colours(report: &QualityReport) -> Option<AnnotationBar> {
    AnnotationBar::new(
        &report.samples,
        report.samples.track(report.groups.as_ref()?)?,
    )
}

/// A click picks a sample. `shapes` counts only if it has no more levels than there are shapes.
pub fn sample_map(report: &QualityReport, shapes: Option<&Track>) -> Plot {
    let (names, bar) = (&report.samples.names, colours(report));
    let shapes = shapes.and_then(|track| Labelling::of_few(track, SHAPES.len()));
    let at = |sample: usize| [0, 1].map(|axis| f64::from(report.scores[(axis, sample)]));
    let colour = |sample: usize| {
        bar.as_ref()
            .map_or(Colour::MUTED, |bar| bar.colours[sample])
            .faded(0.9)
    };
    let shape = |sample: usize| {
        shapes
            .as_ref()
            .and_then(|shapes| shapes.labels[sample])
            .unwrap_or(0) as usize
    };
    // Every series has every sample, so that a point's index is its sample's.
    let of_shape = |(place, symbol)| {
        let points = (0..names.len()).map(|sample| {
            if shape(sample) == place {
                at(sample)
            } else {
                [f64::NAN; 2]
            }
        });
        Series::new(
            Style::Points(symbol, if names.len() > 200 { 2.8 } else { 5.0 }),
            Colour::MUTED,
            points,
        )
        .names(names.clone())
        .colours((0..names.len()).map(colour))
    };
    let mut series = SHAPES.into_iter().enumerate().map(of_shape).collect_vec();
    let is_named = |sample: &usize| {
        names.len() <= MOST_NAMED
            || report
                .warnings
                .iter()
                .any(|warning| warning.starts_with(&format!("{} ", names[*sample])))
    };
    let named = (0..names.len()).filter(is_named);
    series.push(
        Series::new(Style::Labels, Colour::INK, named.clone().map(at))
            .names(named.map(|sample| names[sample].clone())),
    );
    let [x, y] = [0, 1].map(|axis| {
        Scale::new(format!(
            "PC{} ({:.0}% of the variance)",
            axis + 1,
            100.0 * report.shares[axis]
        ))
    });
    let shape_keys = shapes.iter().flat_map(|shapes| {
        let keys = shapes
            .levels
            .iter()
            .zip(SHAPES)
            .map(|(level, symbol)| Key::Symbol(symbol, Colour::MUTED, level.clone()));
        [Key::Heading(shapes.title.clone())].into_iter().chain(keys)
    });
    let by = bar
        .iter()
        .map(|bar| &bar.name)
        .chain(shapes.iter().map(|shapes| &shapes.title))
        .join(" and ");
    let description = format!(
        "PCA of {}{}{by}",
        counted(names.len(), "sample"),
        if by.is_empty() { "" } else { ", by " }
    );
    Plot::new(description, x, y, series).tall().keys(
        bar.iter()
            .flat_map(|bar| bar.keys.clone())
            .chain(shape_keys),
    )
}

/// A click picks a sample.
pub fn depths(report: &QualityReport) -> Panels {
    let (names, bar) = (&report.samples.names, colours(report));
    let plot = |quantity: &str, values: Vec<f64>| {
        let columns = Series::new(
            Style::Columns(0.8),
            Colour::ACCENT,
            (1..).map(f64::from).zip(values).map(<[f64; 2]>::from),
        );
        let columns = columns
            .names(names.clone())
            .colours(bar.iter().flat_map(|bar| bar.colours.clone()));
        Plot::new(
            "",
            Scale::new("Sample, in the table's order").ticks(Ticks::Whole),
            Scale::new(quantity),
            vec![columns],
        )
    };
    let libraries = report.libraries.iter().map(|reads| {
        (
            "Library sizes".to_owned(),
            plot(
                "Million reads",
                reads.iter().map(|reads| reads / 1e6).collect(),
            ),
        )
    });
    let detected = (
        "Detected genes".to_owned(),
        plot(
            "Genes",
            report.detected.iter().map(|&genes| genes as f64).collect(),
        ),
    );
    let plots = libraries.chain([detected]).collect_vec();
    Panels {
        description: format!(
            "{} of {}",
            if plots.len() > 1 {
                "Library sizes and detected genes"
            } else {
                "Detected genes"
            },
            counted(names.len(), "sample")
        ),
        plots,
        keys: Vec::new(),
    }
}

/// A grid of the share of each component that each annotation explains.
pub struct Associations(pub Arc<QualityReport>);

impl Figure for Associations {
    fn description(&self) -> String {
        "The share of each principal component that each annotation explains".to_owned()
    }

    fn least_height(&self, _: f32) -> f32 {
        24.0 * (self.0.associations.len() + 1) as f32 + 16.0
    }

    fn printed_height(&self, width: f32) -> f32 {
        self.least_height(width)
    }

    fn draw(&self, scene: &mut Scene) {
        let (area, rows) = (scene.frame.area().inset(8.0), &self.0.associations);
        let columns = rows.first().map_or(0, |row| row.explained.len());
        let names = rows
            .iter()
            .map(|row| Font::LABEL.width(&row.track))
            .fold(0.0, f32::max)
            .min(0.3 * area.width());
        let size = [
            ((area.width() - names - 6.0) / columns as f32).min(70.0),
            (area.height() / (rows.len() + 1) as f32).min(28.0),
        ];
        let cell = |row: usize, column: usize| {
            Rect::new(
                [
                    area.left + names + 6.0 + size[0] * column as f32,
                    area.top + size[1] * row as f32,
                ],
                size,
            )
        };
        for column in 0..columns {
            scene.text(
                format!("PC{}", column + 1),
                cell(0, column).centre(),
                Font::MUTED.anchored(Anchor::Middle),
            );
        }
        for (found, row) in rows.iter().zip(1..) {
            scene.text(
                Font::LABEL.fit(&found.track, names),
                [area.left + names, cell(row, 0).centre()[1]],
                Font::LABEL.anchored(Anchor::End),
            );
            for (column, [share, p]) in found
                .explained
                .iter()
                .enumerate()
                .filter(|(_, [share, _])| !share.is_nan())
            {
                // An annotation with many levels explains much of anything, so only what beats chance is coloured.
                let (cell, strength) = (
                    cell(row, column),
                    if *p < 0.05 {
                        0.15 + 0.4 * *share as f32
                    } else {
                        0.0
                    },
                );
                scene.rect(cell.inset(1.0), Colour::GRID.faded(0.5));
                scene.rect(cell.inset(1.0), Colour::ACCENT.faded(strength));
                let font = if *p < 0.05 { Font::LABEL } else { Font::MUTED };
                scene.text(
                    format!("{:.0}%", 100.0 * share),
                    cell.centre(),
                    font.anchored(Anchor::Middle),
                );
                scene.spot(
                    cell,
                    format!(
                        "{} explains {:.0}% of PC{}\np = {}",
                        found.track,
                        100.0 * share,
                        column + 1,
                        significant(*p, 2)
                    ),
                    None,
                );
            }
        }
    }
}
