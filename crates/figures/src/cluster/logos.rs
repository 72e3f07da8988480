//! Sequence logos. Text cannot be stretched, so the letters of bases are drawn as shapes.

use std::sync::Arc;

use heatweave_engine::cluster::ItemClusters;
use heatweave_science::text::counted;

use crate::{
    Anchor, Colour, Figure, Font, Point, Rect, Scene,
    chart::{Chart, Scale, Ticks},
    panels::{grid, title},
};

const MOST_LOGOS: usize = 24;
/// Positions beyond this many, from the start of the medoid, are left out.
const MOST_POSITIONS: usize = 200;

pub struct Logos(pub Arc<ItemClusters>);

impl Figure for Logos {
    fn description(&self) -> String {
        let all = self.0.logos.len();
        let shown = if all > MOST_LOGOS {
            format!("the {MOST_LOGOS} largest of ")
        } else {
            String::new()
        };
        format!(
            "Sequence logos of {shown}{} of {}s",
            counted(all, "cluster"),
            self.0.noun
        )
    }

    fn draw(&self, scene: &mut Scene) {
        let ItemClusters {
            noun,
            grouping,
            logos,
            ..
        } = &*self.0;
        let labelling = grouping.labelling("", 1);
        let cells = grid(
            scene.frame.area().inset(4.0),
            logos.len().min(MOST_LOGOS),
            None,
        );
        for (cluster, (logo, cell)) in logos.iter().zip(cells).enumerate() {
            let medoid = grouping.exemplar(cluster).map_or("", String::as_str);
            let heading = format!(
                "Cluster {}: {} like {medoid}",
                cluster + 1,
                counted(labelling.members(cluster).len(), noun)
            );
            let outer = title(scene, cell, &heading);
            scene.spot(cell, heading, None);
            let shown = logo.stacks.len().min(MOST_POSITIONS);
            let across = if shown < logo.stacks.len() {
                format!("Position (the first {shown})")
            } else {
                "Position".to_owned()
            };
            let x = Scale::new(across)
                .ticks(Ticks::Whole)
                .range(0.5..shown as f64 + 0.5);
            let chart = Chart::drawn(
                scene,
                outer,
                x,
                Scale::new("Bits").range(0.0..logo.most_bits().into()),
            );

            for (position, stack) in (1..).map(f64::from).zip(&logo.stacks[..shown]) {
                let mut below = 0.0;
                for &(letter, bits) in stack {
                    let top = below + f64::from(bits);
                    let area = Rect::between(
                        chart.at([position - 0.46, below]),
                        chart.at([position + 0.46, top]),
                    );
                    below = top;
                    if area.height() >= 0.5 {
                        draw_letter(scene, letter, logo.protein, area);
                    }
                }
            }
        }
    }
}

fn draw_letter(scene: &mut Scene, letter: u8, is_protein: bool, area: Rect) {
    let shapes = if is_protein {
        Vec::new()
    } else {
        shapes(letter)
    };
    // Bases take their usual green, blue, orange and red; amino acids are coloured by chemistry.
    let families: [&[u8]; 4] = if is_protein {
        [b"GSTYCQN", b"KRH", b"AVLIPWFM", b"DE"]
    } else {
        [b"A", b"C", b"G", b"TU"]
    };
    let family = families.iter().position(|family| family.contains(&letter));
    let colour = family.map_or(Colour::MUTED, |family| Colour::series([2, 0, 1, 5][family]));
    if shapes.is_empty() {
        scene.rect(
            Rect {
                top: area.top + 0.5,
                ..area
            },
            colour,
        );
        let size = area.width().min(area.height()).min(22.0);
        if size >= 6.0 {
            scene.text(
                char::from(letter),
                area.centre(),
                Font::HEADING
                    .sized(size)
                    .coloured(Colour::PAPER)
                    .anchored(Anchor::Middle),
            );
        }
    }
    for shape in shapes {
        scene.polygon(
            shape
                .into_iter()
                .map(|[x, y]| [area.left + x * area.width(), area.top + y * area.height()]),
            colour,
        );
    }
}

/// The polygons of a base's letter in a unit square, with y downwards.
fn shapes(letter: u8) -> Vec<Vec<Point>> {
    let bar = |from: Point, to: Point| Rect::between(from, to).corners().to_vec();
    let arc = |from: f32, to: f32| {
        let angles =
            (0..=20_u8).map(move |step| (from + (to - from) * f32::from(step) / 20.0).to_radians());
        let at = |[across, down]: Point| {
            move |angle: f32| [0.5 + across * angle.cos(), 0.5 - down * angle.sin()]
        };
        angles
            .clone()
            .map(at([0.5, 0.5]))
            .chain(angles.rev().map(at([0.28, 0.35])))
            .collect()
    };
    match letter {
        b'A' => vec![
            vec![
                [0.0, 1.0],
                [0.38, 0.0],
                [0.62, 0.0],
                [1.0, 1.0],
                [0.78, 1.0],
                [0.5, 0.22],
                [0.22, 1.0],
            ],
            bar([0.25, 0.6], [0.75, 0.74]),
        ],
        b'C' => vec![arc(35.0, 325.0)],
        b'G' => vec![arc(35.0, 360.0), bar([0.52, 0.48], [1.0, 0.62])],
        b'T' => vec![bar([0.0, 0.0], [1.0, 0.15]), bar([0.39, 0.1], [0.61, 1.0])],
        b'U' => vec![
            arc(180.0, 360.0),
            bar([0.0, 0.0], [0.22, 0.51]),
            bar([0.78, 0.0], [1.0, 0.51]),
        ],
        _ => Vec::new(),
    }
}
