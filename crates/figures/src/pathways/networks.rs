//! LearnedStructure networks, and PARADIGM's pathways and activities.

use std::sync::Arc;

use heatweave_engine::{
    Palette,
    data::Loaded,
    pathways::{LearnedStructure, PathwayActivities, Verdict},
};
use heatweave_formats::{Axis, Dataset};
use heatweave_science::{
    pathways::{Role, paradigm::Kind},
    text::{counted, significant},
};
use heatweave_settings::Choice;
use itertools::Itertools;

use crate::{
    Colour, Figure, Point, Scene, Tooltip,
    colour::Ramp,
    heat_map::{self, Arrangement, ColourScale, HeatMap, Scaling, Subject},
    legend::{Key, Symbol},
    network::{Edge, Head, Network, Node},
};

const ACTIVITY_TITLE: &str = "Activity, log₁₀ odds";
/// Odds of a hundred to one take the full colour.
const ACTIVITY: Ramp = Ramp {
    palette: Palette::BlueRed,
    low: -2.0,
    high: 2.0,
};

/// The best graph's edges whose bootstrap frequency is at least `min_confidence`.
pub fn learned_network(learned: &LearnedStructure, min_confidence: f64) -> Network {
    let colour = |verdict| match verdict {
        Some(Verdict::Right) => Colour::series(2),
        Some(Verdict::Open) => Colour::series(0),
        Some(Verdict::Reversed) => Colour::series(5),
        Some(Verdict::Extra) | None => Colour::MUTED,
    };
    let edges = learned
        .best()
        .filter(|link| link.frequency >= min_confidence || link.frequency.is_nan())
        .map(|link| Edge {
            detail: match link.frequency.is_nan() {
                true => String::new(),
                false => format!(
                    "In {:.0}% of resamples, {:.0}% of them this way round",
                    100.0 * link.frequency,
                    100.0 * link.direction.max(0.0)
                ),
            },
            colour: colour(learned.verdict(link)),
            width: 0.5 + 1.5 * link.frequency.min(1.0) as f32,
            head: if link.compelled {
                Head::Arrow
            } else {
                Head::None
            },
            is_dashed: link.frequency < 0.5,
            ..Edge::new(link.from as u32, link.to as u32)
        });
    let verdicts = Verdict::ALL.iter().filter(|_| learned.reference.is_some());
    let mut keys = verdicts
        .map(|&verdict| {
            Key::Symbol(
                Symbol::Line,
                colour(Some(verdict)),
                verdict.label().to_owned(),
            )
        })
        .collect_vec();
    keys.push(Key::Symbol(
        Symbol::Triangle,
        Colour::MUTED,
        "only forced directions have arrowheads".to_owned(),
    ));
    Network {
        subject: format!(", learned from {}", counted(learned.cases, "case")),
        nodes: learned.names.iter().map(Node::new).collect(),
        edges: edges.collect(),
        keys,
    }
}

/// One patient's activities. An unmeasured protein has a question mark.
pub fn pathway(result: &PathwayActivities, patient: usize) -> Network {
    let (pathway, activities) = (&result.pathway, &result.activities);
    let symbol = |kind| match kind {
        Kind::Protein => Symbol::Disc,
        Kind::Complex | Kind::Family => Symbol::Hexagon,
        Kind::Abstract => Symbol::Square,
        Kind::Chemical | Kind::Rna => Symbol::Diamond,
    };
    let nodes = pathway.entities.iter().enumerate().map(|(at, entity)| {
        let (activity, is_unmeasured) = (
            activities.values[[at, patient]],
            result.is_unmeasured(at, patient),
        );
        Node {
            detail: format!(
                "Activity {}{}",
                significant(activity.into(), 3),
                if is_unmeasured {
                    "\nNot measured: inferred from the pathway"
                } else {
                    ""
                }
            ),
            // The palette's middle is too near the paper to show a node.
            colour: Colour::MISSING
                .towards(ACTIVITY.colour(activity), (0.45 + activity.abs()).min(1.0)),
            symbol: symbol(entity.kind),
            size: if activities.p_values[[at, patient]] <= 0.05 {
                1.5
            } else {
                1.0
            },
            ..Node::new(format!(
                "{}{}",
                entity.name,
                if is_unmeasured { " ?" } else { "" }
            ))
        }
    });
    let edges = pathway.interactions.iter().map(|edge| Edge {
        detail: match edge.role {
            _ if edge.transcriptional => "Acts on transcription",
            Role::Component => "Is a component",
            Role::Member => "Is a member",
            _ => "Acts on activity",
        }
        .to_owned(),
        colour: if edge.transcriptional {
            Colour::series(2)
        } else {
            Colour::MUTED
        }
        .faded(0.8),
        head: match edge.role {
            Role::Activates => Head::Arrow,
            Role::Inhibits => Head::Bar,
            _ => Head::None,
        },
        is_dashed: matches!(edge.role, Role::Component | Role::Member),
        ..Edge::new(edge.source as u32, edge.target as u32)
    });
    let mut keys = vec![Key::Heading(ACTIVITY_TITLE.to_owned()), Key::Ramp(ACTIVITY)];
    let kinds = [
        (Kind::Protein, "protein (? if unmeasured)"),
        (Kind::Complex, "complex or family"),
        (Kind::Abstract, "process"),
        (Kind::Chemical, "small molecule or RNA"),
    ];
    let present = kinds.into_iter().filter(|(kind, _)| {
        pathway
            .entities
            .iter()
            .any(|entity| symbol(entity.kind) == symbol(*kind))
    });
    keys.extend(
        present.map(|(kind, text)| Key::Symbol(symbol(kind), Colour::MISSING, text.to_owned())),
    );
    keys.push(Key::Symbol(
        Symbol::Line,
        Colour::series(2),
        "transcription".to_owned(),
    ));
    Network {
        subject: format!(", with the activities of {}", result.patients[patient]),
        nodes: nodes.collect(),
        edges: edges.collect(),
        keys,
    }
}

/// Every entity's activity in every patient.
pub struct ActivityMap(HeatMap);

impl ActivityMap {
    pub fn of(result: &PathwayActivities) -> Self {
        let axis = |names| Axis {
            names,
            ..Axis::default()
        };
        let dataset = Dataset {
            values: result.activities.values.clone(),
            genes: axis(
                result
                    .pathway
                    .entities
                    .iter()
                    .map(|entity| entity.name.clone())
                    .collect(),
            ),
            samples: axis(result.patients.clone()),
            ..Dataset::default()
        };
        let unsorted =
            |items| heat_map::Axis::new(Arc::new(Arrangement::as_given(items)), 1, Arc::default());
        let (genes, samples) = (
            unsorted(dataset.values.nrows()),
            unsorted(dataset.values.ncols()),
        );
        let table = Arc::new(Loaded::new(dataset));
        Self(HeatMap {
            colour_scale: Arc::new(
                ColourScale::new(&table, Scaling::AsGiven, Palette::BlueRed).titled(ACTIVITY_TITLE),
            ),
            table,
            genes,
            samples,
            subject: Subject::Expression(None),
        })
    }
}

impl Figure for ActivityMap {
    fn description(&self) -> String {
        let (entities, patients) = self.0.table.dataset.values.dim();
        format!(
            "Activities of {} in {}",
            counted(entities, "node"),
            counted(patients, "patient")
        )
    }

    fn printed_height(&self, width: f32) -> f32 {
        self.0.printed_height(width)
    }

    fn draw(&self, scene: &mut Scene) {
        self.0.draw(scene);
    }

    fn tooltip(&self, scene: &Scene, point: Point) -> Option<Tooltip> {
        self.0.tooltip(scene, point)
    }
}
