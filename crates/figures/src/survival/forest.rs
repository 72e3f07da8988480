//! A Cox model's hazard ratios, a row each.

use heatweave_engine::survival::SurvivalResult;
use heatweave_science::{survival::Coefficient, text::counted};

use super::{hazard_ratio, p_value};
use crate::{
    Anchor, Colour, Figure, Font, Rect, Scene,
    chart::{Chart, Scale, Ticks},
    legend::Symbol,
};

const ROW: f32 = 52.0;

pub struct Forest {
    terms: Vec<(Coefficient, Colour)>,
    patients: usize,
}

impl Forest {
    pub fn of(result: &SurvivalResult) -> Option<Self> {
        let fit = result.plain.cox.as_ref()?;
        let mut terms: Vec<_> = fit
            .coefficients
            .iter()
            .map(|term| (term.clone(), Colour::ACCENT))
            .collect();
        for term in result
            .adjusted
            .iter()
            .flat_map(|adjusted| &adjusted.cox)
            .flat_map(|fit| &fit.coefficients)
        {
            let name = format!("{}, without {}", term.name, result.removed);
            terms.push((
                Coefficient {
                    name,
                    ..term.clone()
                },
                Colour::series(1),
            ));
        }
        Some(Self {
            terms,
            patients: fit.patients,
        })
    }
}

impl Figure for Forest {
    fn description(&self) -> String {
        format!(
            "Forest plot of {} in {}",
            counted(self.terms.len(), "hazard ratio"),
            counted(self.patients, "patient")
        )
    }

    fn printed_height(&self, _: f32) -> f32 {
        ROW * self.terms.len() as f32 + 82.0
    }

    fn draw(&self, scene: &mut Scene) {
        let rows = self.terms.len() as f64;
        let mut outer = scene.frame.area().inset(16.0);
        outer.bottom = outer.bottom.min(outer.top + ROW * rows as f32 + 50.0);
        let limits = self
            .terms
            .iter()
            .flat_map(|(term, _)| term.interval())
            .chain([0.8, 1.25]);
        let x = Scale::new("Hazard ratio (95% confidence interval)").ticks(Ticks::Logarithmic);
        let y = Scale::new("").ticks(Ticks::None).range(0.0..rows);
        let chart = Chart::drawn(
            scene,
            outer,
            x.fitted(limits.map(|limit| limit.clamp(1e-3, 1e3))),
            y,
        );

        scene.dashed(
            chart.at([1.0, 0.0]),
            chart.at([1.0, rows]),
            Colour::MUTED.stroke(1.0),
        );
        let area = chart.area;
        let height = area.height() / rows as f32;
        for (row, (term, colour)) in self.terms.iter().enumerate() {
            let top = area.top + row as f32 * height;
            let result = match term.problem {
                None => format!(
                    "{}, Wald p = {}",
                    hazard_ratio(term),
                    p_value(term.wald_p())
                ),
                Some(_) => hazard_ratio(term),
            };
            if height >= 16.0 {
                let room = area.width() - Font::MUTED.width(&result) - 12.0;
                let name = scene.styling.wording(&term.name);
                let font = Font::HEADING.shrunk(Font::HEADING.width(&name), room);
                let first = scene.marks.len();
                scene.text(
                    font.fit_ends(&name, room),
                    [area.left, top + 0.3 * height],
                    font,
                );
                scene.editable(&term.name, crate::style::EditableKind::Text, first);
                scene.text(
                    &result,
                    [area.right, top + 0.3 * height],
                    Font::MUTED.anchored(Anchor::End),
                );
            }
            if term.problem.is_none() {
                let place = |ratio: f64| {
                    [
                        chart.at([ratio, 0.0])[0].max(area.left).min(area.right),
                        top + 0.68 * height,
                    ]
                };
                scene.path(term.interval().map(place), colour.stroke(2.0));
                Symbol::Square.draw(
                    scene,
                    place(term.hazard_ratio()),
                    (0.2 * height).min(5.0),
                    *colour,
                );
            }
            scene.spot(
                Rect::new([area.left, top], [area.width(), height]),
                format!("{}\n{result}", term.name),
                None,
            );
        }
    }
}
