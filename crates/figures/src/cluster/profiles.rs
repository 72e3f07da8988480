//! Each cluster's mean profile, in small panels on one scale. A click picks the panel.

use heatweave_engine::{
    Table,
    cluster::Grouping,
    data::{Loaded, Side},
    row,
};
use heatweave_science::text::counted;
use itertools::Itertools;

use crate::{
    Anchor, Colour, Figure, Font, Rect, Scene, heat_map::ColourScale, panels::grid, text::number,
};

pub(super) const MOST_PANELS: usize = 400;
/// A longer profile is averaged in stretches.
const MOST_POINTS: usize = 300;

struct Profile {
    title: String,
    colour: Colour,
    /// The mean and the standard deviation at each point; NaN where there are no values.
    points: Vec<[f32; 2]>,
}

pub struct Profiles {
    description: String,
    /// What lies up the panels, and along them.
    axes: String,
    profiles: Vec<Profile>,
    /// What each point is of.
    places: Vec<String>,
    across: Option<usize>,
}

impl Profiles {
    /// `along` gives the items of the other side, in order.
    pub fn of_clusters(
        table: &Loaded,
        colour_scale: &ColourScale,
        side: Side,
        (grouping, clusters): (&Grouping, usize),
        along: &[u32],
    ) -> Self {
        let grid = grouping.fit.as_ref().and_then(|fit| fit.grid);
        let labelling = grouping.labelling("", clusters);
        let all = grid.map_or(labelling.levels.len(), |[across, down]| across * down);
        let profile = |cluster: usize| {
            let members = labelling.members(cluster);
            let exemplar = grouping
                .exemplar(cluster)
                .map(|name| format!(" like {name}"));
            Profile {
                title: format!(
                    "{}: {}{}",
                    cluster + 1,
                    counted(members.len(), side.noun()),
                    exemplar.unwrap_or_default()
                ),
                colour: Colour::of_cluster(cluster),
                points: summarise(table, colour_scale, side, &members, along),
            }
        };
        let shown = if all > MOST_PANELS {
            format!("the first {MOST_PANELS} of ")
        } else {
            String::new()
        };
        Self {
            description: format!(
                "Profiles of {shown}{} of {}s{}",
                counted(all, "cluster"),
                side.noun(),
                grid.map_or("", |_| " on the map's grid")
            ),
            axes: format!(
                "{}, across {}",
                colour_scale.title(),
                counted(along.len(), side.other().noun())
            ),
            profiles: (0..all.min(MOST_PANELS)).map(profile).collect(),
            places: places(table, side.other(), along),
            across: grid.map(|[across, _]| across),
        }
    }

    pub fn of_genes(
        table: &Loaded,
        colour_scale: &ColourScale,
        genes: &[u32],
        along: &[u32],
    ) -> Self {
        let members = genes.iter().map(|&gene| gene as usize).collect_vec();
        let points = summarise(table, colour_scale, Side::Genes, &members, along);
        Self {
            description: format!("Mean profile of {}", counted(genes.len(), "selected gene")),
            axes: colour_scale.title().to_owned(),
            profiles: vec![Profile {
                title: "Mean ± SD in each sample".to_owned(),
                colour: Colour::ACCENT,
                points,
            }],
            places: places(table, Side::Samples, along),
            across: None,
        }
    }

    pub fn table(self: &std::sync::Arc<Self>) -> Table {
        let (own, places) = (self.clone(), self.places.len());
        let header = ["profile", "at", "mean", "deviation"];
        Table::new(
            "profiles",
            header,
            self.profiles.len() * places,
            move |row| {
                let (profile, at) = (&own.profiles[row / places], row % places);
                let [mean, deviation] = profile.points[at];
                row![&profile.title, &own.places[at], mean, deviation]
            },
        )
    }
}

fn stretch(along: &[u32]) -> usize {
    along.len().div_ceil(MOST_POINTS).max(1)
}

fn places(table: &Loaded, side: Side, along: &[u32]) -> Vec<String> {
    let name = |items: &[u32]| match (table.label(side, items[0] as usize), items.len() - 1) {
        (first, 0) => first.to_owned(),
        (first, more) => format!("{first} and the next {more}"),
    };
    along.chunks(stretch(along)).map(name).collect()
}

fn summarise(
    table: &Loaded,
    colour_scale: &ColourScale,
    side: Side,
    members: &[usize],
    along: &[u32],
) -> Vec<[f32; 2]> {
    let stretch = stretch(along);
    let mut totals = vec![[0.0_f64; 3]; along.len().div_ceil(stretch)];
    for &member in members {
        for (total, others) in totals.iter_mut().zip(along.chunks(stretch)) {
            for &other in others {
                let cell = side.pick((member, other as usize), (other as usize, member));
                let value = f64::from(colour_scale.shown(cell.0, table.dataset.values[cell]));
                if !value.is_nan() {
                    *total = [total[0] + 1.0, total[1] + value, total[2] + value * value];
                }
            }
        }
    }
    let point = |[count, sum, squares]: [f64; 3]| {
        [
            sum / count,
            (squares / count - (sum / count).powi(2)).max(0.0).sqrt(),
        ]
        .map(|value| value as f32)
    };
    totals.into_iter().map(point).collect()
}

impl Figure for Profiles {
    fn description(&self) -> String {
        self.description.clone()
    }

    fn draw(&self, scene: &mut Scene) {
        let reaches = self
            .profiles
            .iter()
            .flat_map(|profile| &profile.points)
            .flat_map(|[mean, spread]| [mean - spread, mean + spread]);
        let limits = reaches
            .filter(|value| value.is_finite())
            .minmax()
            .into_option()
            .unwrap_or((0.0, 0.0));
        let (low, high) = if limits.0 < limits.1 {
            limits
        } else {
            (limits.0 - 1.0, limits.1 + 1.0)
        };
        let mut area = scene.frame.area().inset(6.0);
        area.bottom -= 16.0;
        scene.text(
            Font::MUTED.fit(&self.axes, area.width()),
            [area.centre()[0], area.bottom + 9.0],
            Font::MUTED.anchored(Anchor::Middle),
        );
        area.left += 28.0;
        for (index, (profile, cell)) in self
            .profiles
            .iter()
            .zip(grid(area, self.profiles.len(), self.across))
            .enumerate()
        {
            let has_title = cell.height() >= 44.0;
            let panel = Rect {
                top: cell.top + if has_title { 16.0 } else { 0.0 },
                ..cell
            }
            .inset(3.0);
            let y = |value: f32| panel.bottom - (value - low) / (high - low) * panel.height();
            if has_title {
                scene.text(
                    Font::LABEL.fit(&profile.title, panel.width()),
                    [panel.left, panel.top - 8.0],
                    Font::LABEL,
                );
            }
            if has_title && cell.left == area.left {
                for (value, shift) in [(low, -5.0), (high, 5.0)] {
                    let label = number(value.into(), 2);
                    scene.text(
                        label,
                        [panel.left - 4.0, y(value) + shift],
                        Font::MUTED.sized(10.0).anchored(Anchor::End),
                    );
                }
            }
            scene.outline(panel, Colour::GRID.stroke(1.0));
            if low < 0.0 && high > 0.0 {
                scene.path(
                    [[panel.left, y(0.0)], [panel.right, y(0.0)]],
                    Colour::MISSING.stroke(0.75),
                );
            }
            let step = panel.width() / profile.points.len() as f32;
            let placed = profile
                .points
                .iter()
                .enumerate()
                .map(|(at, &point)| (panel.left + (at as f32 + 0.5) * step, point))
                .collect_vec();
            for run in placed
                .split(|(_, [mean, _])| mean.is_nan())
                .filter(|run| !run.is_empty())
            {
                let edge = |sign: f32| {
                    run.iter()
                        .map(move |&(x, [mean, spread])| [x, y(mean + sign * spread)])
                };
                scene.polygon(
                    edge(1.0).chain(edge(-1.0).rev()),
                    profile.colour.faded(0.22),
                );
                scene.path(edge(0.0), profile.colour.stroke(1.5));
                edge(0.0)
                    .filter(|_| run.len() == 1)
                    .for_each(|point| scene.disc(point, 2.0, profile.colour));
            }
            scene.spot(cell, &profile.title, Some(index));
        }
    }
}
