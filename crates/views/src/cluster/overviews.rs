//! Mean profiles, principal components and a pair of genes.

use std::sync::Arc;

use heatweave_engine::{
    cluster::{GenePair, GroupBy, Pca},
    data::{Data, Side},
};
use heatweave_figures::{
    Course,
    cluster::{self as figures, Courses, Profiles},
    heat_map::AnnotationBar,
};
use heatweave_formats::{GeneSet, Lookup};

use super::{ClusterPage, Clusters};
use crate::{Computing, Done, Halt, Panel, Runner, View, course::CourseChoice};

pub struct ClusterProfiles {
    pub clusters: Clusters,
    pub course: CourseChoice,
    panel: Panel,
}

impl View for ClusterProfiles {
    type Inputs = (Data, ClusterPage);
    const PANELS: &[&str] = &["profiles"];

    fn compute((data, page): &Self::Inputs, runner: &impl Runner) -> Computing<Self> {
        let (table, side) = (runner.run(data.clone())?, page.examined());
        let clusters = page.clustering.run(data, side, runner);
        let course = page.course.choose(&table, false);
        if let Some(in_use) = course.course().filter(|_| side == Side::Genes) {
            let clusters = clusters?;
            describe_course(&in_use, runner);
            let courses = Courses::of_clusters(
                &table,
                &page.colour_scale(&table, runner),
                &clusters.labelling(""),
                in_use,
            );
            let tables = [vec![courses.table()], clusters.tables()].concat();
            return Ok(Self {
                clusters,
                course,
                panel: Panel::new("profiles", courses, tables),
            });
        }
        // Samples stay as the file or a track orders them.
        let ordering = match side {
            Side::Genes => None,
            Side::Samples => page.ordering(data, Side::Genes, runner)?,
        };
        let (clusters, along) = (
            clusters?,
            page.axis(&table, side.other(), ordering.as_ref(), runner),
        );
        let profiles = Profiles::of_clusters(
            &table,
            &page.colour_scale(&table, runner),
            side,
            (clusters.grouping(), clusters.cut),
            &along.arrangement.order,
        );
        let profiles = Arc::new(profiles);
        let tables = [vec![profiles.table()], clusters.tables()].concat();
        Ok(Self {
            clusters,
            course,
            panel: Panel::new("profiles", profiles, tables),
        })
    }

    fn panels(&self) -> Vec<Panel> {
        vec![self.panel.clone()]
    }
}

fn describe_course(course: &Course, runner: &impl Runner) {
    let by = course.by.as_ref().map(|by| format!(" and {}", by.name));
    runner.describe(format!(
        "Profiles are means over the genes, averaged over the samples of each {}{}; a band is one standard error between those samples.",
        course.along.name, by.unwrap_or_default()
    ));
}

/// The mean profile of the selected genes.
pub struct SelectionProfile {
    panel: Panel,
    pub is_course: bool,
}

impl View for SelectionProfile {
    type Inputs = ((Data, ClusterPage), Arc<GeneSet>);
    const PANELS: &[&str] = &["profile"];

    fn compute(((data, page), selection): &Self::Inputs, runner: &impl Runner) -> Computing<Self> {
        let table = runner.run(data.clone())?;
        let lookup = runner.memo(data, || Lookup::new(&table.dataset.genes));
        let rows = selection.find(&table.dataset.genes, &lookup).rows;
        let rows = Vec::from_iter(rows.into_iter().map(|row| row as u32));
        if rows.is_empty() {
            return Err(Halt::Lacking);
        }
        let (colour_scale, course) = (
            page.colour_scale(&table, runner),
            page.course.choose(&table, false).course(),
        );
        let is_course = course.is_some();
        let mut panel = match course {
            Some(course) => {
                describe_course(&course, runner);
                let courses = Courses::of_genes(&table, &colour_scale, &rows, course);
                let table = courses.table();
                Panel::new("profile", courses, [table])
            }
            None => {
                let along = page.axis(&table, Side::Samples, None, runner).arrangement;
                let profiles = Arc::new(Profiles::of_genes(
                    &table,
                    &colour_scale,
                    &rows,
                    &along.order,
                ));
                Panel::new("profile", profiles.clone(), [profiles.table()])
            }
        };
        "selection-profile".clone_into(&mut panel.tables[0].name);
        Ok(Self {
            panel: panel.small(),
            is_course,
        })
    }

    fn panels(&self) -> Vec<Panel> {
        vec![self.panel.clone()]
    }
}

heatweave_science::with_defaults! {
    pub struct PcaSettings {
        #[serde(rename = "pca_side")]
        side: Side = Side::Samples,
        /// Numbered from 1.
        #[serde(rename = "pca_axes")]
        axes: [usize; 2] = [1, 2],
        #[serde(rename = "pca_track")]
        colour: GroupBy = GroupBy::Clusters,
    }
}

pub struct PcaPlot {
    pub projection: Done<Pca>,
    table: Done<Data>,
    axes: [usize; 2],
    colours: Option<AnnotationBar>,
    clusters: Option<Clusters>,
}

impl View for PcaPlot {
    type Inputs = (Data, ClusterPage);
    const PANELS: &[&str] = &["pca"];

    fn compute((data, page): &Self::Inputs, runner: &impl Runner) -> Computing<Self> {
        let PcaSettings {
            side,
            axes,
            ref colour,
        } = page.pca;
        let table = runner.run(data.clone())?;
        let projection = runner.run(Pca {
            items: page.clustering.items(data, side),
            z_scores: side == Side::Genes && page.clustering.metric.is_correlation(),
            components: axes[0].max(axes[1]).max(5),
        });
        let (colours, clusters) = match colour.track(&table, side)? {
            Some(track) => (AnnotationBar::new(table.axis(side), track), None),
            None => {
                let clusters = page.clustering.run(data, side, runner)?;
                (
                    Some(AnnotationBar::of_groups(
                        &clusters.labelling(heatweave_figures::colour::CLUSTER),
                    )),
                    Some(clusters),
                )
            }
        };
        Ok(Self {
            projection: projection?,
            table,
            axes,
            colours,
            clusters,
        })
    }

    fn panels(&self) -> Vec<Panel> {
        let side = self.projection.method.items.side;
        let plot = figures::pca(
            &self.projection,
            &self.table,
            side,
            self.axes,
            self.colours.as_ref(),
        );
        let clusters = self.clusters.iter().flat_map(Clusters::tables);
        vec![Panel::new(
            "pca",
            plot,
            self.projection.tables().into_iter().chain(clusters),
        )]
    }
}

pub struct TwoGenes(Done<GenePair>);

impl View for TwoGenes {
    type Inputs = (Data, ClusterPage);
    const PANELS: &[&str] = &["two-genes"];

    fn compute((data, page): &Self::Inputs, runner: &impl Runner) -> Computing<Self> {
        let (data, [first, second]) = (data.clone(), page.pair.clone());
        runner
            .run(GenePair {
                data,
                first,
                second,
            })
            .map(Self)
    }

    fn panels(&self) -> Vec<Panel> {
        vec![Panel::new(
            "two-genes",
            figures::gene_pair(&self.0),
            self.0.tables(),
        )]
    }
}
