//! Kaplan–Meier curves over their numbers at risk, a panel for each stratum and adjustment.

use std::sync::Arc;

use heatweave_engine::survival::{Comparison, Panel, SurvivalResult};
use heatweave_science::{
    survival::{Curve, Step},
    text::{counted, significant},
};
use itertools::Itertools;

use super::p_value;
use crate::{
    Anchor, Colour, Figure, Font, Rect, Scene,
    chart::{Chart, Scale},
    legend::{self, Key, Symbol},
};

const LINE: f32 = 15.0;
/// More groups than this get no bands and no table, which would hide the curves.
const MOST_DETAILED: usize = 8;

/// Room for a panel's tests, its axis titles and its numbers at risk.
const PANEL_HEIGHT: f32 = 270.0;
/// What the legend may take, beside the panels or under them.
const LEGEND_ROOM: [f32; 2] = [200.0, 90.0];

fn panels_across(panels: usize, width: f32) -> usize {
    ((width / 300.0) as usize).clamp(1, panels.min(if panels == 4 { 2 } else { 3 }))
}

pub struct Curves(pub Arc<SurvivalResult>);

impl Curves {
    fn annotation(&self) -> &str {
        match &*self.0.plain.subject {
            heatweave_engine::survival::CLUSTERS => crate::colour::CLUSTER,
            subject => subject,
        }
    }

    /// The groups as the annotation names them: the legend's heading says what a bare number is.
    fn levels(&self) -> Vec<String> {
        let qualifier = format!("{} = ", self.0.plain.subject);
        let level = |name: &String| {
            let level = name.strip_prefix(&qualifier).or(name
                .strip_prefix("cluster ")
                .filter(|_| self.annotation() == crate::colour::CLUSTER));
            level.unwrap_or(name).to_owned()
        };
        self.0.plain.groups.iter().map(level).collect()
    }

    fn colour(&self, group: usize) -> Colour {
        Colour::of_group(self.annotation(), &self.levels()[group], group)
    }

    fn panels(&self) -> Vec<(String, &Comparison, &Panel)> {
        let result = &*self.0;
        let before = if result.adjusted.is_some() {
            "As measured"
        } else {
            ""
        };
        let adjusted = result
            .adjusted
            .iter()
            .map(|adjusted| (format!("Without {}", result.removed), adjusted));
        let mut panels = Vec::new();
        for (stage, comparison) in [(before.to_owned(), &result.plain)]
            .into_iter()
            .chain(adjusted)
        {
            let own = if comparison.strata.is_empty() {
                std::slice::from_ref(&comparison.whole)
            } else {
                &comparison.strata
            };
            for panel in own {
                let title = [&stage, &panel.name]
                    .into_iter()
                    .filter(|part| !part.is_empty())
                    .join(", ");
                panels.push((title, comparison, panel));
            }
        }
        panels
    }

    fn draw_panel(
        &self,
        scene: &mut Scene,
        area: Rect,
        (title, comparison, panel): &(String, &Comparison, &Panel),
    ) {
        let all = comparison
            .whole
            .curves
            .iter()
            .filter_map(|curve| curve.steps.last());
        let end = all.map(|step| step.time).fold(0.0, f64::max);
        let groups = panel.curves.len();
        let has_table = groups <= MOST_DETAILED && area.height() > 150.0 + LINE * groups as f32;
        let table_height = if has_table {
            LINE * (groups + 1) as f32 + 4.0
        } else {
            0.0
        };
        let test = panel
            .log_rank
            .test
            .map(|test| format!("log-rank p = {}", p_value(test.p)));
        let empirical = comparison.empirical_p().filter(|_| panel.name.is_empty());
        let empirical = empirical.map(|p| format!("against random genes p = {}", p_value(p)));
        // Curves can pass through any part of the chart, so the tests stand above it.
        let lines = usize::from(groups > 1) + usize::from(empirical.is_some());
        let tests_top = area.top + if title.is_empty() { 7.0 } else { 20.0 };
        let outer = Rect {
            top: (tests_top + LINE * lines as f32).max(area.top + 22.0),
            bottom: area.bottom - table_height,
            ..area
        };
        let time = Scale::new(match self.0.time.to_lowercase() == "time" {
            true => "Time".to_owned(),
            false => format!("Time ({})", self.0.time),
        })
        .range(0.0..1.02 * end)
        .adjustable(&scene.styling);
        let chart = Chart::drawn(
            scene,
            outer,
            time,
            Scale::new("Survival probability").range(0.0..1.02),
        );

        let font = Font::HEADING.shrunk(Font::HEADING.width(title), chart.area.width());
        scene.text(
            font.fit(title, chart.area.width()),
            [chart.area.left, area.top + 10.0],
            font,
        );
        for (line, text) in test.into_iter().chain(empirical).enumerate() {
            scene.text(
                text,
                [chart.area.left, tests_top + LINE * (line as f32 + 0.5)],
                Font::LABEL,
            );
        }

        let half = [chart.area.left, chart.area.right].map(|x| [x, chart.at([0.0, 0.5])[1]]);
        scene.dashed(half[0], half[1], Colour::MUTED.faded(0.6).stroke(1.0));
        for (group, curve) in panel.curves.iter().enumerate() {
            draw_curve(
                scene,
                &chart,
                curve,
                self.colour(group),
                groups <= MOST_DETAILED / 2,
                &comparison.groups[group],
            );
        }
        if has_table {
            scene.text(
                "At risk",
                [area.left, outer.bottom + LINE / 2.0],
                Font::MUTED,
            );
            for (group, curve) in panel.curves.iter().enumerate() {
                let y = outer.bottom + LINE * (group as f32 + 1.5);
                Symbol::Line.draw(scene, [area.left + 8.0, y], 5.0, self.colour(group));
                for (time, _) in chart.x_ticks() {
                    scene.text(
                        curve.at_risk(time).to_string(),
                        [chart.at([time, 0.0])[0], y],
                        Font::LABEL.anchored(Anchor::Middle),
                    );
                }
            }
        }
    }
}

fn draw_curve(
    scene: &mut Scene,
    chart: &Chart,
    curve: &Curve,
    colour: Colour,
    has_band: bool,
    name: &str,
) {
    // The corners of a staircase that starts at 1 and ends where `height` does.
    let stairs = |height: &dyn Fn(&Step) -> Option<f64>| {
        let (mut corners, mut level) = (vec![[0.0, 1.0]], 1.0);
        for step in &curve.steps {
            corners.push([step.time, level]);
            let Some(next) = height(step) else { break };
            corners.push([step.time, next]);
            level = next;
        }
        // What lies beyond the user's limits of time is left out, but for the levels on which the curve comes and goes.
        let corners = corners
            .into_iter()
            .map(|corner| chart.at(corner))
            .collect_vec();
        let first = corners
            .iter()
            .rposition(|corner| corner[0] < chart.area.left)
            .unwrap_or(0);
        let in_view = corners[first..]
            .iter()
            .take_while_inclusive(|corner| corner[0] <= chart.area.right);
        in_view
            .map(|&corner| chart.area.nearest(corner))
            .dedup()
            .collect_vec()
    };
    if has_band {
        let [low, high] = [0, 1].map(|edge| stairs(&|step| step.band.map(|band| band[edge])));
        scene.polygon(
            low.into_iter().chain(high.into_iter().rev()),
            colour.faded(0.13),
        );
    }
    scene.path(stairs(&|step| Some(step.survival)), colour.stroke(2.0));
    let is_in_view = |time: f64| chart.area.contains(chart.at([time, 0.5]));
    if let Some(median) = curve.median().filter(|&time| is_in_view(time)) {
        scene.dashed(
            chart.at([median, 0.5]),
            chart.at([median, 0.0]),
            colour.stroke(1.0),
        );
    }
    for step in curve.steps.iter().filter(|step| is_in_view(step.time)) {
        let [x, y] = chart.at([step.time, step.survival]);
        if step.censored > 0 {
            scene.path([[x, y - 4.0], [x, y + 4.0]], colour.stroke(1.0));
        }
        let tip = format!(
            "{name}\nTime {}: survival probability {:.1}%\n{} at risk, {}, {} censored",
            significant(step.time, 4),
            100.0 * step.survival,
            step.at_risk,
            counted(step.events, "event"),
            step.censored
        );
        scene.spot(Rect::around([x, y], 9.0), tip, None);
    }
}

impl Figure for Curves {
    fn description(&self) -> String {
        let plain = &self.0.plain;
        let patients = counted(plain.members.iter().flatten().count(), "patient");
        match &*plain.subject {
            "" => format!("Survival curve of {patients}"),
            subject => {
                let adjusted = self
                    .0
                    .adjusted
                    .iter()
                    .map(|_| format!(", with and without {}", self.0.removed))
                    .join("");
                format!("Survival curves of {patients} by {subject}{adjusted}")
            }
        }
    }

    fn least_height(&self, width: f32) -> f32 {
        let panels = self.panels().len();
        let rows = panels.div_ceil(panels_across(panels, width - LEGEND_ROOM[0]));
        PANEL_HEIGHT * rows as f32 + LEGEND_ROOM[1]
    }

    fn draw(&self, scene: &mut Scene) {
        let mut keys = legend::of_levels(self.annotation(), &self.levels(), Symbol::Line);
        keys.retain(|key| *key != Key::Heading(String::new()));
        let area = legend::draw(scene, &keys, scene.frame.area().inset(10.0));
        let panels = self.panels();
        let across = panels_across(panels.len(), area.width());
        let size = [
            area.width() / across as f32,
            (area.height() / panels.len().div_ceil(across) as f32)
                .min(1.2 * area.width() / across as f32 + 100.0),
        ];
        for (at, panel) in panels.iter().enumerate() {
            let corner = [
                area.left + (at % across) as f32 * size[0],
                area.top + (at / across) as f32 * size[1],
            ];
            self.draw_panel(scene, Rect::new(corner, size).inset(4.0), panel);
        }
    }
}
