//! Modules of co-expressed genes: against the samples' traits, and along time.

use std::sync::Arc;

use heatweave_engine::regulation::GeneModules;
use heatweave_science::text::{count, counted, significant};
use itertools::Itertools;

use crate::{
    Anchor, Colour, Course, Figure, Font, Rect, Scene,
    chart::{Scale, Ticks},
    legend::Symbol,
    plot::{Plot, Series, Style},
};

const ROW: f32 = 21.0;
/// Of the heading, which has as many as its longest name needs.
const LINE: f32 = 11.55;
const MOST_LINES: usize = 5;
const TRAIT: f32 = 74.0;

/// A module in each row, with its hubs and its correlation with each trait. A click picks a module.
pub struct ModuleGrid {
    pub found: Arc<GeneModules>,
    pub shown: usize,
}

impl ModuleGrid {
    /// A trait's annotation, over its level.
    fn heading(name: &str) -> Vec<String> {
        name.splitn(2, ": ")
            .flat_map(|part| Font::MUTED.wrap(part, TRAIT - 4.0, MOST_LINES))
            .collect()
    }

    fn header(&self) -> f32 {
        let lines = self
            .found
            .traits
            .iter()
            .map(|own| Self::heading(&own.name).len());
        LINE * lines.max().unwrap_or(1) as f32 + 8.0
    }
}

impl Figure for ModuleGrid {
    fn description(&self) -> String {
        format!(
            "{} of {}, against the samples' traits",
            counted(self.found.modules.len(), "module"),
            counted(self.found.labels.len(), "gene")
        )
    }

    fn least_height(&self, _: f32) -> f32 {
        ROW * self.found.modules.len() as f32 + self.header() + 16.0
    }

    fn draw(&self, scene: &mut Scene) {
        let (found, area, header) = (&self.found, scene.frame.area().inset(8.0), self.header());
        let traits = &found.traits[..found
            .traits
            .len()
            .min((0.6 * area.width() / TRAIT) as usize)];
        let (names, pitch) = (
            area.width() - TRAIT * traits.len() as f32,
            ((area.height() - header) / found.modules.len() as f32).min(28.0),
        );
        let font = Font::LABEL.sized(Font::LABEL.size.min(pitch));
        let middle = |column: usize| area.left + names + TRAIT * (column as f32 + 0.5);
        scene.text(
            Font::MUTED.fit("Module, genes and hubs", names),
            [area.left, area.top + header - 4.0 - LINE / 2.0],
            Font::MUTED,
        );
        for (column, own) in traits.iter().enumerate() {
            let lines = Self::heading(&own.name);
            let y = area.top + header - 4.0 - LINE * lines.len() as f32 / 2.0;
            scene.lines(
                lines,
                [middle(column), y],
                Font::MUTED.anchored(Anchor::Middle),
            );
        }
        for (module, genes) in found.modules.iter().enumerate() {
            let (top, name) = (
                area.top + header + pitch * module as f32,
                GeneModules::name(module),
            );
            let (row, y) = (
                Rect::new([area.left, top], [names, pitch]),
                top + pitch / 2.0,
            );
            if module == self.shown && !scene.frame.is_export {
                scene.rect(row, Colour::ACCENT.faded(0.12));
            }
            scene.rect(
                Rect::new([area.left, top], [8.0, pitch]).inset(0.5),
                Colour::series(module),
            );
            let hubs = found.hubs(module).join(", ");
            scene.text(name.clone(), [area.left + 13.0, y], font);
            scene.text(
                count(genes.len()),
                [area.left + 78.0, y],
                font.anchored(Anchor::End),
            );
            // As many hubs as fit whole.
            let lists = (1..=found.hubs(module).count())
                .map(|kept| found.hubs(module).take(kept).join(", "));
            let listed = lists
                .take_while(|list| !list.contains(", ") || font.width(list) <= names - 94.0)
                .last();
            scene.text(
                font.fit_ends(&listed.unwrap_or_default(), names - 94.0),
                [area.left + 88.0, y],
                font,
            );
            scene.spot(
                row,
                format!("{name}: {}\nHubs: {hubs}", counted(genes.len(), "gene")),
                Some(module),
            );
            for (column, own) in traits.iter().enumerate() {
                let ([r, p], cell) = (
                    own.correlations[module],
                    Rect::new([middle(column) - TRAIT / 2.0, top], [TRAIT, pitch]),
                );
                scene.rect(
                    cell.inset(0.5),
                    (if r > 0.0 { Colour::UP } else { Colour::DOWN }).faded(0.65 * r.abs() as f32),
                );
                scene.text(
                    format!("{r:.2}").replace("-0.00", "0.00").replace('-', "−"),
                    cell.centre(),
                    font.anchored(Anchor::Middle),
                );
                scene.spot(
                    cell,
                    format!(
                        "{name} and {}\nr = {}, p = {}",
                        own.name,
                        significant(r, 2),
                        significant(p, 2)
                    ),
                    Some(module),
                );
            }
        }
    }
}

pub fn eigengene(found: &GeneModules, module: usize, course: &Course) -> Plot {
    let values = found
        .eigengenes
        .row(module)
        .iter()
        .map(|&value| value.into())
        .collect_vec();
    let name = GeneModules::name(module);
    Plot::new(
        format!("The eigengene of {name} by {}", course.along.name),
        course.scale(),
        Scale::new(format!("{name} eigengene (z-score)")),
        course.series(&values, Colour::ACCENT, Some(&found.samples.names)),
    )
    .keys(course.keys())
}

pub fn power_fits(found: &GeneModules) -> Plot {
    let points = || {
        found
            .fits
            .iter()
            .map(|found| [found.power as f64, found.fit])
    };
    let series = vec![
        Series::new(
            Style::VerticalRules,
            Colour::MUTED,
            [[found.power as f64, 0.0]],
        ),
        Series::new(Style::Line(1.5), Colour::ACCENT, points()),
        Series::new(Style::Points(Symbol::Disc, 2.5), Colour::ACCENT, points()),
    ];
    let description = format!(
        "The scale-free fit of each power, of which {} was used",
        found.power
    );
    Plot::new(
        description,
        Scale::new("Power").ticks(Ticks::Whole),
        Scale::new("Scale-free fit, R²"),
        series,
    )
}
