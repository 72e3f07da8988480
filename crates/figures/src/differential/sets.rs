//! Gene sets that are enriched in a list of genes, or in a ranking.

use heatweave_engine::differential::{FoldedTerm, RankedSet, RankedSets, Term};
use heatweave_science::{
    enrichment::neg_log10_p,
    gene_sets::RunningSum,
    text::{count, counted, significant},
};
use itertools::Itertools;

use crate::{
    Colour, Figure, Font, Rect, Scene,
    chart::{Chart, Scale, Ticks},
    legend::{self, Key, Symbol},
    plot::{Plot, Series, Style},
};

const MOST_BARS: usize = 12;
/// Of each direction.
const MOST_DOTS: usize = 9;
const SIGNIFICANT: f64 = 0.05;
const ROW: f32 = 17.0;

struct Dot {
    name: String,
    x: f64,
    genes: usize,
    is_up: bool,
    is_significant: bool,
    tip: String,
    pick: usize,
}

impl Dot {
    fn colour(&self) -> Colour {
        match (self.is_significant, self.is_up) {
            (false, _) => Colour::MISSING,
            (_, true) => Colour::UP,
            _ => Colour::DOWN,
        }
    }
}

/// A set in each row: its dot's area is its genes, and its colour their direction.
pub struct DotPlot {
    description: String,
    quantity: &'static str,
    /// What the area of a dot counts.
    counted: &'static str,
    sides: [String; 2],
    /// Where a dashed line stands.
    rule: f64,
    dots: Vec<Dot>,
}

fn row_name(name: &str, repeats: usize) -> String {
    let name = name
        .trim_start_matches("HALLMARK_")
        .trim_start_matches("REACTOME_")
        .replace('_', " ");
    if repeats > 0 {
        format!("{name} (+{repeats})")
    } else {
        name
    }
}

impl Figure for DotPlot {
    fn description(&self) -> String {
        self.description.clone()
    }

    fn least_height(&self, _: f32) -> f32 {
        ROW * self.dots.len() as f32 + 110.0
    }

    /// In a narrow figure, each name may need two lines.
    fn printed_height(&self, width: f32) -> f32 {
        self.least_height(width)
            + if width < 600.0 {
                8.0 * self.dots.len() as f32
            } else {
                0.0
            }
    }

    fn draw(&self, scene: &mut Scene) {
        if self.dots.is_empty() {
            return scene.text(
                "No gene set to show",
                scene.frame.area().centre(),
                Font::MUTED.anchored(crate::Anchor::Middle),
            );
        }
        let most = self.dots.iter().map(|dot| dot.genes).max().unwrap_or(1);
        let largest =
            (0.45 * (scene.frame.height - 110.0) / self.dots.len() as f32).clamp(3.0, 7.5);
        let radius = |genes: usize| (largest * (genes as f32 / most as f32).sqrt()).max(1.5);
        let entries = [
            (Colour::UP, &*self.sides[0]),
            (Colour::DOWN, &self.sides[1]),
            (Colour::MISSING, "FDR above 5%"),
        ];
        let entries = entries
            .into_iter()
            .filter(|(colour, _)| self.dots.iter().any(|dot| dot.colour() == *colour));
        let mut keys = entries
            .map(|(colour, text)| Key::Symbol(Symbol::Disc, colour, text.to_owned()))
            .collect_vec();
        let sizes = Scale::new("")
            .ticks(Ticks::Whole)
            .range(0.0..most as f64)
            .tick_labels(5.0);
        keys.push(Key::Heading(self.counted.to_owned()));
        keys.extend(
            sizes
                .into_iter()
                .skip(1)
                .map(|(genes, label)| Key::Dot(radius(genes as usize), label)),
        );
        let whole = scene.frame.area().inset(10.0);
        let bottom = whole
            .bottom
            .min(whole.top + 36.0 * self.dots.len() as f32 + 110.0);
        let outer = legend::draw(scene, &keys, Rect { bottom, ..whole });
        let widest = self
            .dots
            .iter()
            .map(|dot| Font::LABEL.width(&dot.name))
            .fold(0.0, f32::max);
        let names = widest
            .min(0.6 * outer.width())
            .min(outer.width() - 170.0)
            .max(0.4 * widest.min(outer.width()));
        let axes = Rect {
            left: outer.left + names,
            ..outer
        };
        let x = Scale::new(self.quantity).fitted(
            self.dots
                .iter()
                .flat_map(|dot| [0.0, 1.06 * dot.x, self.rule]),
        );
        let chart = Chart::new(axes, x, Scale::new("").ticks(Ticks::None));
        chart.draw(
            scene,
            Rect {
                left: outer.left,
                ..axes
            },
        );
        let (area, [rule, _]) = (chart.area, chart.at([self.rule, 0.0]));
        scene.dashed(
            [rule, area.top],
            [rule, area.bottom],
            Colour::MUTED.stroke(1.0),
        );
        let pitch = area.height() / self.dots.len() as f32;
        for (row, dot) in self.dots.iter().enumerate() {
            let ([x, _], y) = (
                chart.at([dot.x, 0.0]),
                area.top + pitch * (row as f32 + 0.5),
            );
            scene.path([[area.left, y], [area.right, y]], Colour::GRID.stroke(1.0));
            scene.row_name(&dot.name, [area.left - 8.0, y], [names, pitch], Font::LABEL);
            scene.disc([x, y], radius(dot.genes), dot.colour());
            scene.spot(
                Rect::between([outer.left, y - pitch / 2.0], [area.right, y + pitch / 2.0]),
                &dot.tip,
                Some(dot.pick),
            );
        }
    }
}

/// A click picks twice a set's place among its side's terms, plus 1 for the lowered side.
pub fn dot_plots(sides: &[Vec<FoldedTerm>; 2], names: &[String; 2], contrast: &str) -> DotPlot {
    let dots = sides.iter().enumerate().flat_map(|(side, terms)| {
        let leading = terms
            .iter()
            .enumerate()
            .filter(|(_, folded)| folded.repeats.is_none() && folded.term.overlap.shared > 0);
        leading
            .take(MOST_DOTS)
            .map(move |(at, FoldedTerm { term, .. })| Dot {
                name: row_name(
                    &term.name,
                    terms
                        .iter()
                        .filter(|other| other.repeats == Some(at) && other.term.q < SIGNIFICANT)
                        .count(),
                ),
                x: neg_log10_p(term.q),
                genes: term.overlap.shared,
                is_up: side == 0,
                is_significant: term.q < SIGNIFICANT,
                tip: format!(
                    "{}\n{} of its {} genes, where chance gives {}\nFDR {}",
                    term.name,
                    term.overlap.shared,
                    term.overlap.annotated,
                    significant(term.overlap.expected(), 2),
                    significant(term.q, 2)
                ),
                pick: 2 * at + side,
            })
    });
    let [up, down] = sides.each_ref().map(|terms| {
        terms
            .iter()
            .filter(|folded| folded.term.q < SIGNIFICANT)
            .count()
    });
    DotPlot {
        description: format!(
            "Over-represented sets for {contrast}: {} up and {} down at a false discovery rate of 5%",
            count(up),
            count(down)
        ),
        quantity: "−log10 false discovery rate",
        counted: "Changed genes",
        sides: names.clone(),
        rule: neg_log10_p(SIGNIFICANT),
        dots: dots.collect(),
    }
}

/// A click picks a place in `ranked.sets`.
pub fn gsea_dots(ranked: &RankedSets) -> DotPlot {
    let dot = |(at, set): (usize, &RankedSet)| {
        let camera = set
            .camera
            .map(|[_, q]| format!("; by CAMERA {}", significant(q, 2)));
        Dot {
            name: row_name(
                &set.name,
                ranked
                    .sets
                    .iter()
                    .filter(|other| other.repeats == Some(at) && other.q < SIGNIFICANT)
                    .count(),
            ),
            x: set.enrichment.normalised,
            genes: set.enrichment.leading_edge.len(),
            is_up: set.enrichment.score > 0.0,
            is_significant: set.q < SIGNIFICANT,
            tip: format!(
                "{}\n{}\nFDR {}{}",
                set.name,
                counted(set.places.len(), "gene"),
                significant(set.q, 2),
                camera.unwrap_or_default()
            ),
            pick: at,
        }
    };
    let side = |is_up: bool| {
        ranked
            .sets
            .iter()
            .enumerate()
            .filter(move |(_, set)| set.repeats.is_none() && (set.enrichment.score > 0.0) == is_up)
            .take(MOST_DOTS)
    };
    let passed = ranked.sets.iter().filter(|set| set.q < SIGNIFICANT).count();
    DotPlot {
        description: format!(
            "GSEA of {}: {} of {} at a false discovery rate of 5%",
            ranked.contrast,
            count(passed),
            counted(ranked.sets.len(), "set")
        ),
        quantity: "Normalised enrichment score",
        counted: "Leading-edge genes",
        sides: ranked.sides.clone(),
        rule: 0.0,
        dots: side(true)
            .chain(side(false))
            .map(dot)
            .sorted_by(|a, b| b.x.total_cmp(&a.x))
            .collect(),
    }
}

pub fn running_sum(ranked: &RankedSets, set: &RankedSet) -> Plot {
    let weights = ranked
        .statistics
        .iter()
        .map(|statistic| statistic.abs())
        .collect_vec();
    let (places, last) = (&set.places[..], weights.len() as f64);
    let steps = RunningSum {
        weights: &weights,
        places,
    }
    .steps()
    .collect_vec();
    let corners = places
        .iter()
        .zip(&steps)
        .flat_map(|(&place, heights)| heights.map(|height| [f64::from(place + 1), height]));
    let (low, high) = steps
        .iter()
        .flatten()
        .fold((0.0_f64, 0.0_f64), |(low, high), &height| {
            (low.min(height), high.max(height))
        });
    let band = [0.06, 0.2].map(|share| low - share * (high - low));
    let ticks = |places: &[u32]| {
        places
            .iter()
            .flat_map(|&place| [band[0], band[1], f64::NAN].map(|y| [f64::from(place + 1), y]))
            .collect_vec()
    };
    let colour = if set.enrichment.score > 0.0 {
        Colour::UP
    } else {
        Colour::DOWN
    };
    Plot::new(
        format!(
            "Running sum of {}: NES {}, FDR {}",
            set.name,
            significant(set.enrichment.normalised, 3),
            significant(set.q, 2)
        ),
        Scale::new(format!("Rank, from {}", ranked.sides[0])).range(0.0..last + 1.0),
        Scale::new("Enrichment score"),
        vec![
            Series::new(Style::HorizontalRules, Colour::MUTED, [[0.0; 2]]),
            Series::new(Style::Line(0.75), Colour::MUTED, ticks(places)),
            Series::new(
                Style::Line(0.75),
                colour,
                ticks(&places[set.enrichment.leading_edge.clone()]),
            )
            .legend("Leading edge"),
            Series::new(
                Style::Line(2.0),
                Colour::ACCENT,
                [[0.0; 2]].into_iter().chain(corners).chain([[last, 0.0]]),
            ),
        ],
    )
}

pub fn enrichment(terms: &[Term]) -> Plot {
    let best = &terms[..terms.len().min(MOST_BARS)];
    let passed = terms.iter().filter(|term| term.q < SIGNIFICANT).count();
    let tip = |Term {
                   name, overlap, p, ..
               }: &Term| {
        let counts = [
            overlap.shared,
            overlap.chosen,
            overlap.annotated,
            overlap.background,
        ]
        .map(count);
        let [shared, chosen, annotated, background] = counts;
        format!(
            "{name}\n{shared} of {chosen} selected; {annotated} of {background} in the background\np = {}",
            significant(*p, 2)
        )
    };
    let bars = Series::new(
        Style::Bars(0.7),
        Colour::ACCENT,
        (0..)
            .map(f64::from)
            .zip(best)
            .map(|(at, term)| [neg_log10_p(term.q), at]),
    )
    .names(best.iter().map(tip))
    .colours(best.iter().map(|term| {
        if term.q < SIGNIFICANT {
            Colour::ACCENT
        } else {
            Colour::MISSING
        }
    }));
    let leader = best
        .first()
        .filter(|_| passed > 0)
        .map(|term| format!(", led by {}", term.name));
    Plot::new(
        format!(
            "Enrichment: {} of {} sets at a false discovery rate of 5%{}",
            count(passed),
            count(terms.len()),
            leader.unwrap_or_default()
        ),
        Scale::new("−log10 false discovery rate"),
        Scale::new("").ticks(Ticks::Named(
            best.iter().map(|term| term.name.clone()).collect(),
        )),
        vec![
            bars,
            Series::new(
                Style::VerticalRules,
                Colour::INK,
                [[neg_log10_p(SIGNIFICANT), 0.0]],
            )
            .legend(format!(
                "5%, which {} of {} sets pass",
                count(passed),
                count(terms.len())
            )),
        ],
    )
}
