//! What a step of a demonstration shows, as data. `drawing` turns it into figures.

use serde::{Deserialize, Serialize};

/// x to the right and y upwards, in the units of a panel.
pub type Place = [f64; 2];

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Tone {
    Ink,
    Muted,
    Faint,
    Accent,
    /// Lies behind whatever has just changed.
    Glow,
    Group(u32),
    /// A level of an example's first annotation, as the other pages colour it.
    Level(u32),
    /// A group's colour, from none of it at 0 to all of it at 1.
    Partly(u32, f32),
    /// From blue at −1, through grey, to red at 1.
    Signed(f64),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Mark {
    Specks,
    Dots,
    Halos,
    Squares,
    Diamonds,
    Triangles,
    /// A place that is not a number breaks a line.
    Line,
    Thread,
    Columns(f64),
    /// A dashed line through each x, or each y.
    Uprights,
    Levels,
    Labels,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Series {
    pub mark: Mark,
    pub tone: Tone,
    pub places: Vec<Place>,
    /// One for each place, or none; likewise the names.
    pub tones: Vec<Tone>,
    pub names: Vec<String>,
    pub legend: String,
}

impl Mark {
    pub fn at(self, tone: Tone, places: impl IntoIterator<Item = Place>) -> Series {
        Series {
            mark: self,
            tone,
            places: places.into_iter().collect(),
            tones: Vec::new(),
            names: Vec::new(),
            legend: String::new(),
        }
    }

    /// At x = `first`, `first + 1` and so on.
    pub fn along(self, tone: Tone, first: u32, heights: &[f64]) -> Series {
        self.at(tone, (first..).zip(heights).map(|(x, &y)| [x.into(), y]))
    }

    /// Separate strokes, each between two places.
    pub fn between(self, tone: Tone, ends: impl IntoIterator<Item = [Place; 2]>) -> Series {
        let mut places = Vec::new();
        for [from, to] in ends {
            places.extend([from, to, [f64::NAN; 2]]);
        }
        self.at(tone, places)
    }
}

impl Series {
    pub fn tones(self, tones: Vec<Tone>) -> Self {
        Self { tones, ..self }
    }

    pub fn names(self, names: Vec<String>) -> Self {
        Self { names, ..self }
    }

    pub fn legend(self, legend: &str) -> Self {
        let legend = legend.to_owned();
        Self { legend, ..self }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Axis {
    pub title: String,
    /// None fits the data.
    pub range: Option<[f64; 2]>,
    /// In place of the numbers 0, 1, 2 and so on.
    pub names: Vec<String>,
    pub is_whole: bool,
}

impl Axis {
    pub fn new(title: &str) -> Self {
        Self {
            title: title.to_owned(),
            ..Self::default()
        }
    }

    pub fn whole(title: &str) -> Self {
        Self {
            is_whole: true,
            ..Self::new(title)
        }
    }

    pub fn named(names: &[impl ToString]) -> Self {
        Self {
            names: names.iter().map(ToString::to_string).collect(),
            ..Self::default()
        }
    }

    pub fn spanning(self, low: f64, high: f64) -> Self {
        Self {
            range: Some([low, high]),
            ..self
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Node {
    pub place: Place,
    pub label: String,
    pub tone: Tone,
    pub mark: Mark,
    pub is_ringed: bool,
    /// The radius of a disc around it.
    pub moat: f64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Link {
    pub ends: [u32; 2],
    pub label: String,
    pub tone: Tone,
    pub width: f32,
    /// Positive for an arrow, negative for the flat end of inhibition, and 0 for neither.
    pub effect: f64,
    pub is_dashed: bool,
}

impl Link {
    pub fn new(ends: [u32; 2]) -> Self {
        Self {
            ends,
            label: String::new(),
            tone: Tone::Muted,
            width: 1.5,
            effect: 0.0,
            is_dashed: false,
        }
    }

    pub fn highlight(&mut self, tone: Tone) {
        (self.tone, self.width) = (tone, 3.5);
    }

    pub fn fade(&mut self) {
        (self.tone, self.is_dashed) = (Tone::Faint, true);
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Diagram {
    pub nodes: Vec<Node>,
    pub links: Vec<Link>,
    pub keys: Vec<(Mark, Tone, String)>,
}

impl Diagram {
    pub fn key(mut self, mark: Mark, tone: Tone, text: &str) -> Self {
        self.keys.push((mark, tone, text.to_owned()));
        self
    }

    pub fn colour_groups(&mut self, labels: &[u32]) {
        for (node, &label) in self.nodes.iter_mut().zip(labels) {
            node.tone = Tone::Group(label);
        }
    }

    pub fn titled(self, title: &str) -> Panel {
        Panel::new(title, Body::Diagram(self))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Body {
    Chart {
        axes: [Axis; 2],
        series: Vec<Series>,
        /// Whether a unit is as long on both axes, so that distances look as they are.
        is_plane: bool,
    },
    /// A table of numbers, row by row, coloured as shares of `full`.
    Grid {
        rows: Vec<String>,
        names: Vec<String>,
        cells: Vec<f64>,
        full: f64,
    },
    Diagram(Diagram),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Panel {
    pub title: String,
    pub body: Body,
}

impl Panel {
    fn new(title: &str, body: Body) -> Self {
        let title = title.to_owned();
        Self { title, body }
    }

    pub fn chart(title: &str, x: Axis, y: Axis, series: Vec<Series>) -> Self {
        let (axes, is_plane) = ([x, y], false);
        Self::new(
            title,
            Body::Chart {
                axes,
                series,
                is_plane,
            },
        )
    }

    /// Genes as points, placed by their levels in two samples.
    pub fn plane(series: Vec<Series>) -> Self {
        let axes = [
            Axis::new("Level in sample 1").spanning(0.0, super::PLANE[0]),
            Axis::new("Level in sample 2").spanning(0.0, super::PLANE[1]),
        ];
        let is_plane = true;
        Self::new(
            "Each point is a gene",
            Body::Chart {
                axes,
                series,
                is_plane,
            },
        )
    }

    pub fn grid(
        title: &str,
        names: &[String],
        full: f64,
        cell: &dyn Fn(usize, usize) -> f64,
    ) -> Self {
        Self::table(title, [names, names], full, cell)
    }

    /// A `full` of infinity leaves the numbers without colour.
    pub fn table(
        title: &str,
        [rows, columns]: [&[String]; 2],
        full: f64,
        cell: &dyn Fn(usize, usize) -> f64,
    ) -> Self {
        let cells = (0..rows.len() * columns.len())
            .map(|at| cell(at / columns.len(), at % columns.len()))
            .collect();
        Self::new(
            title,
            Body::Grid {
                rows: rows.to_vec(),
                names: columns.to_vec(),
                cells,
                full,
            },
        )
    }
}

pub fn groups(labels: &[u32]) -> Vec<Tone> {
    labels.iter().copied().map(Tone::Group).collect()
}

/// The share of the values in each of some equal bins from 0 to `highest`, at the bins' middles.
pub fn histogram(values: &[f64], highest: f64, bins: usize) -> Vec<Place> {
    let width = highest / bins as f64;
    let mut shares: Vec<Place> = (0..bins)
        .map(|bin| [(bin as f64 + 0.5) * width, 0.0])
        .collect();
    for value in values {
        shares[((value / width) as usize).min(bins - 1)][1] += 1.0 / values.len() as f64;
    }
    shares
}
