//! The mean of each cluster of genes, or of the selection, along time. A click picks the panel.

use heatweave_engine::{
    Table,
    cluster::Labelling,
    data::{Loaded, Side},
    row,
};
use heatweave_science::text::counted;
use itertools::Itertools;

use super::profiles::MOST_PANELS;
use crate::{
    Colour, Course, Figure, Scene, chart::Scale, heat_map::ColourScale, legend, panels, plot::Plot,
};

pub struct Courses {
    description: String,
    course: Course,
    /// Each panel's title, its mean in each sample, and its plot.
    panels: Vec<(String, Vec<f64>, Plot)>,
}

impl Courses {
    pub fn of_clusters(
        table: &Loaded,
        colour_scale: &ColourScale,
        clusters: &Labelling,
        course: Course,
    ) -> Self {
        let groups = (0..clusters.levels.len().min(MOST_PANELS)).map(|cluster| {
            let members = clusters.members(cluster);
            (
                format!("{}: {}", cluster + 1, counted(members.len(), "gene")),
                members,
            )
        });
        let subject = format!("Profiles of {} of genes", counted(groups.len(), "cluster"));
        Self::new(table, colour_scale, (subject, groups.collect()), course)
    }

    pub fn of_genes(
        table: &Loaded,
        colour_scale: &ColourScale,
        genes: &[u32],
        course: Course,
    ) -> Self {
        let title = match genes {
            [gene] => table.label(Side::Genes, *gene as usize).to_owned(),
            _ => format!("Mean of {}", counted(genes.len(), "gene")),
        };
        let subject = format!("Mean profile of {}", counted(genes.len(), "selected gene"));
        Self::new(
            table,
            colour_scale,
            (
                subject,
                vec![(title, genes.iter().map(|&gene| gene as usize).collect())],
            ),
            course,
        )
    }

    fn new(
        table: &Loaded,
        colour_scale: &ColourScale,
        (subject, groups): (String, Vec<(String, Vec<usize>)>),
        course: Course,
    ) -> Self {
        let samples = &table.dataset.samples.names;
        let means = |genes: &[usize]| {
            let mut totals = vec![[0.0; 2]; samples.len()];
            for &gene in genes {
                let shown = table
                    .dataset
                    .values
                    .row(gene)
                    .into_iter()
                    .map(|&value| colour_scale.shown(gene, value));
                for ([sum, count], value) in totals
                    .iter_mut()
                    .zip(shown)
                    .filter(|(_, value)| !value.is_nan())
                {
                    (*sum, *count) = (*sum + f64::from(value), *count + 1.0);
                }
            }
            totals
                .into_iter()
                .map(|[sum, count]| sum / count)
                .collect_vec()
        };
        let is_alone = groups.len() == 1;
        let drawn = groups.into_iter().enumerate().map(|(at, (title, genes))| {
            let means = means(&genes);
            let series = course.series(
                &means,
                if is_alone {
                    Colour::ACCENT
                } else {
                    Colour::of_cluster(at)
                },
                is_alone.then_some(&samples[..]),
            );
            (title, means, series)
        });
        let drawn = drawn.collect_vec();
        let heights = drawn
            .iter()
            .flat_map(|(.., series)| series)
            .flat_map(|series| &series.points)
            .map(|point| point[1]);
        let y = Scale::new(colour_scale.title()).fitted(heights);
        Self {
            description: format!("{subject}, by {}", course.along.name),
            panels: drawn
                .into_iter()
                .map(|(title, means, series)| {
                    (
                        title,
                        means,
                        Plot::new("", course.scale(), y.clone(), series),
                    )
                })
                .collect(),
            course,
        }
    }

    pub fn table(&self) -> Table {
        let Course { along, by } = &self.course;
        let rows = self.panels.iter().flat_map(|(title, means, _)| {
            self.course
                .averaged(means)
                .into_iter()
                .flatten()
                .map(move |at| {
                    let line = by
                        .as_ref()
                        .map(|by| by.text(at.samples[0]))
                        .unwrap_or_default();
                    row![
                        title,
                        along.text(at.samples[0]),
                        at.mean,
                        at.standard_error,
                        line,
                        at.samples.len()
                    ]
                })
        });
        Table::of_rows(
            "profiles",
            ["profile", "at", "mean", "standard_error", "line", "samples"],
            rows,
        )
    }
}

impl Figure for Courses {
    fn description(&self) -> String {
        self.description.clone()
    }

    fn least_height(&self, width: f32) -> f32 {
        let across = (width / 220.0).max(1.0) as usize;
        if self.panels.len() > 1 {
            160.0 * self.panels.len().div_ceil(across) as f32 + 40.0
        } else {
            0.0
        }
    }

    fn draw(&self, scene: &mut Scene) {
        let area =
            legend::draw(scene, &self.course.keys(), scene.frame.area().inset(8.0)).inset(-6.0);
        for (at, ((title, _, plot), cell)) in self
            .panels
            .iter()
            .zip(panels::grid(area, self.panels.len(), None))
            .enumerate()
        {
            let room = panels::title(scene, cell, title);
            plot.draw_in(scene, room);
            if self.panels.len() > 1 {
                scene.spot(cell, title, Some(at));
            }
        }
    }
}
