//! Legends: entries that flow along one side of a figure.

use heatweave_engine::cluster::Labelling;

use crate::{
    Anchor, Colour, Font, Frame, Point, Rect, Role, Scene,
    chart::Scale,
    colour::{CLUSTER, GroupId, Meaning, Ramp},
    style::{EditableKind, LegendPlace, Styling},
    text::number,
};

const LINE_HEIGHT: f32 = 16.0;
/// Under a colour bar, for its ticks.
const TICKS_HEIGHT: f32 = 11.0;
const RAMP_WIDTH: f32 = 96.0;
/// On each side of a colour bar, for a tick's label at its very end.
const OVERHANG: f32 = 10.0;
const GAP: f32 = 6.0;
const WRAPPED_LINE: f32 = 11.55;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Symbol {
    #[default]
    Disc,
    Square,
    Diamond,
    Triangle,
    Hexagon,
    Line,
}

impl Symbol {
    /// Draws the symbol with about the area of a disc of this radius.
    pub fn draw(self, scene: &mut Scene, [x, y]: Point, radius: f32, colour: Colour) {
        let mut regular = |sides: u8, reach: f32| {
            let angles =
                (0..sides).map(|side| std::f32::consts::TAU * f32::from(side) / f32::from(sides));
            scene.polygon(
                angles.map(|angle| {
                    [
                        x + reach * radius * angle.sin(),
                        y - reach * radius * angle.cos(),
                    ]
                }),
                colour,
            );
        };
        match self {
            Self::Diamond => regular(4, 1.25),
            Self::Triangle => regular(3, 1.4),
            Self::Hexagon => regular(6, 1.1),
            Self::Disc => scene.disc([x, y], radius, colour),
            Self::Square => scene.rect(Rect::around([x, y], 0.92 * radius), colour),
            Self::Line => scene.path(
                [[x - 1.3 * radius, y], [x + 1.3 * radius, y]],
                colour.stroke(2.0),
            ),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Key {
    /// Names the entries that follow, and starts a new line if they would not fit on this one.
    Heading(String),
    Symbol(Symbol, Colour, String),
    /// A grey dot of this radius, in a key to sizes.
    Dot(f32, String),
    /// Follows the heading that names its quantity.
    Ramp(Ramp),
}

impl Key {
    pub fn missing(symbol: Symbol) -> Self {
        Self::Symbol(symbol, Colour::MISSING, "missing".to_owned())
    }

    fn width(&self) -> f32 {
        match self {
            Self::Heading(text) if text.is_empty() => 0.0,
            Self::Heading(text) => Font::HEADING.width(text) + 8.0,
            Self::Symbol(_, _, text) => Font::LABEL.width(text) + 24.0,
            Self::Dot(radius, text) => Font::LABEL.width(text) + 2.0 * radius + 12.0,
            Self::Ramp(_) => RAMP_WIDTH + 2.0 * OVERHANG + 6.0,
        }
    }

    fn height(&self) -> f32 {
        LINE_HEIGHT
            + if let Self::Ramp(_) = self {
                TICKS_HEIGHT
            } else {
                0.0
            }
    }

    /// A heading's, in a column of some width.
    fn lines(&self, column: Option<f32>) -> Vec<String> {
        match (self, column) {
            (Self::Heading(text), Some(width)) => Font::HEADING.wrap(text, width, 4),
            _ => Vec::new(),
        }
    }

    fn draw(&self, scene: &mut Scene, [x, y]: Point, right: f32, is_column: bool) {
        let lines = self.lines(is_column.then_some(right - x));
        let (text, indent, font) = match self {
            Self::Heading(_) if is_column => {
                let middle = y + WRAPPED_LINE * (lines.len() - 1) as f32 / 2.0;
                return scene.lines(lines, [x, middle], Font::HEADING);
            }
            Self::Heading(text) => (text, 0.0, Font::HEADING),
            Self::Symbol(symbol, colour, text) => {
                symbol.draw(scene, [x + 5.0, y], 5.0, *colour);
                (text, 14.0, Font::LABEL)
            }
            Self::Dot(radius, text) => {
                scene.disc([x + radius, y], *radius, Colour::MUTED);
                (text, 2.0 * radius + 3.0, Font::LABEL)
            }
            Self::Ramp(ramp) => return colour_bar(scene, ramp, [x + OVERHANG, y]),
        };
        let room = right - x - indent;
        let font = font.shrunk(font.width(text), room);
        scene.text(font.fit_ends(text, room), [x + indent, y], font);
    }
}

fn colour_bar(scene: &mut Scene, ramp: &Ramp, [left, y]: Point) {
    // Each band runs on under the next, so that no seam shows between them.
    for start in (0..RAMP_WIDTH as u8).step_by(2).map(f32::from) {
        let band = Rect::between(
            [left + start, y - 5.0],
            [left + RAMP_WIDTH.min(start + 4.0), y + 4.0],
        );
        let mut colour = Colour::on(ramp.palette, (start + 1.0) / RAMP_WIDTH);
        colour.meaning = Meaning::Styled;
        scene.rect(band, colour);
    }
    let ends = [ramp.low, ramp.high].map(f64::from);
    let font = Font::LABEL.sized(10.0).anchored(Anchor::Middle);
    let fits = |ticks: &Vec<(f64, String)>| {
        let room = |pair: &[(f64, String)]| {
            RAMP_WIDTH * ((pair[1].0 - pair[0].0) / (ends[1] - ends[0])) as f32
        };
        ticks.len() > 1
            && ticks
                .windows(2)
                .all(|pair| room(pair) > font.widest([&pair[0].1, &pair[1].1]) + 3.0)
    };
    let round =
        [6.0, 4.0, 3.0].map(|most| Scale::new("").range(ends[0]..ends[1]).tick_labels(most));
    let ticks = round.into_iter().filter(|_| ends[0] < ends[1]).find(fits);
    let mut ticks = ticks.unwrap_or_else(|| ends.map(|end| (end, number(end, 2))).into());
    ticks.retain(|tick| tick.0.is_finite());
    ticks.dedup();
    for (value, label) in ticks {
        let x = left + RAMP_WIDTH * ramp.share(value as f32).clamp(0.0, 1.0);
        scene.path([[x, y + 4.0], [x, y + 7.0]], Colour::INK.stroke(0.75));
        let inwards = (font.width(&label) / 2.0 - OVERHANG).clamp(0.0, RAMP_WIDTH / 2.0);
        scene.text(
            label,
            [
                x.clamp(left + inwards, left + RAMP_WIDTH - inwards),
                y + 13.0,
            ],
            font,
        );
    }
}

/// The heading and the entries for an annotation's levels.
pub fn of_levels(annotation: &str, levels: &[String], symbol: Symbol) -> Vec<Key> {
    let unlisted = levels.len().saturating_sub(2 * Colour::IN_SERIES);
    let levels = levels.iter().enumerate().take(2 * Colour::IN_SERIES);
    let keys = levels.map(|(at, level)| {
        Key::Symbol(
            symbol,
            Colour::of_group(annotation, level, at),
            level.clone(),
        )
    });
    [Key::Heading(annotation.to_owned())]
        .into_iter()
        .chain(keys)
        .chain((unlisted > 0).then(|| Key::Heading(format!("and {unlisted} more"))))
        .collect()
}

/// Each item's colour by its group, and the legend for that.
pub fn of_groups(groups: &Labelling, symbol: Symbol) -> (Vec<Colour>, Vec<Key>) {
    let levels = groups.levels.iter().enumerate();
    let own = Vec::from_iter(levels.map(|(at, level)| Colour::of_group(&groups.title, level, at)));
    let colours = groups
        .labels
        .iter()
        .map(|label| label.map_or(Colour::MISSING, |label| own[label as usize]));
    let mut keys = of_levels(&groups.title, &groups.levels, symbol);
    keys.extend(groups.labels.contains(&None).then(|| Key::missing(symbol)));
    (colours.collect(), keys)
}

/// Where each key starts in lines of some width, and the height of all.
fn flow(keys: &[Key], width: f32, is_column: bool) -> (Vec<Point>, f32) {
    let (mut x, mut top, mut line, mut starts) = (0.0, 0.0, 0.0_f32, Vec::new());
    for group in keys.chunk_by(|_, next| !matches!(next, Key::Heading(_))) {
        let mut needed: f32 = group.iter().map(Key::width).sum();
        top += if is_column && x > 0.0 { GAP } else { 0.0 };
        for key in group {
            if x > 0.0 && (is_column || x + needed.max(key.width()) > width + 8.0) {
                (x, top, line) = (0.0, top + line, 0.0);
            }
            starts.push([x, top + LINE_HEIGHT / 2.0]);
            (x, line, needed) = (
                x + key.width(),
                line.max(
                    key.height()
                        + WRAPPED_LINE
                            * key
                                .lines(is_column.then_some(width))
                                .len()
                                .saturating_sub(1) as f32,
                ),
                0.0,
            );
        }
        x += 10.0;
    }
    (starts, top + line)
}

/// Where each key starts, and what is left of the area. A column too long for the area goes below.
fn arrange(keys: &[Key], area: Rect, place: LegendPlace) -> (Vec<Point>, Rect) {
    let widths = keys.iter().map(|key| {
        if let Key::Heading(_) = key {
            key.width().min(RAMP_WIDTH)
        } else {
            key.width()
        }
    });
    let width = (widths.fold(0.0, f32::max) - GAP).min(0.4 * area.width());
    let (column, length) = flow(keys, width, true);
    let (lines, height) = flow(keys, area.width(), false);
    let (starts, corner, rest) = match place {
        _ if keys.is_empty() => return (Vec::new(), area),
        LegendPlace::Hidden => return (Vec::new(), area),
        LegendPlace::Right if length <= area.height() => {
            let left = area.right - width;
            (
                column,
                [left, area.centre()[1] - length / 2.0],
                Rect {
                    right: left - 2.0 * GAP,
                    ..area
                },
            )
        }
        LegendPlace::Top => (
            lines,
            [area.left, area.top],
            Rect {
                top: area.top + height + GAP,
                ..area
            },
        ),
        _ => (
            lines,
            [area.left, area.bottom - height],
            Rect {
                bottom: area.bottom - height - GAP,
                ..area
            },
        ),
    };
    (
        starts
            .iter()
            .map(|[x, y]| [corner[0] + x, corner[1] + y])
            .collect(),
        rest,
    )
}

/// What is left of an area beside its legend: as it was drawn in that frame, or else as it usually is.
pub fn beside(keys: &[Key], area: Rect, frame: Frame) -> Rect {
    frame
        .beside_legend
        .unwrap_or_else(|| arrange(keys, area, LegendPlace::Bottom).1)
}

/// Each key as the user wants it, with its text as it was and what can be changed about it.
fn styled(keys: &[Key], styling: &Styling) -> (Vec<Key>, Vec<(String, EditableKind)>) {
    let mut heading = "";
    let style = |at: usize| match &keys[at] {
        Key::Heading(text) => {
            heading = text;
            let kind = match keys.get(at + 1) {
                Some(Key::Ramp(ramp)) => EditableKind::ColourBar(*ramp),
                _ => EditableKind::Text,
            };
            (Key::Heading(styling.wording(text)), (text.clone(), kind))
        }
        Key::Ramp(ramp) => (
            Key::Ramp(styling.ramp(heading, *ramp)),
            (heading.to_owned(), EditableKind::ColourBar(*ramp)),
        ),
        Key::Dot(..) => (keys[at].clone(), (String::new(), EditableKind::Text)),
        Key::Symbol(symbol, colour, text) => {
            let annotation = [heading, CLUSTER].into_iter().find(|annotation| {
                colour.meaning == Meaning::Group(GroupId::new(annotation, text))
            });
            let kind = match (annotation, colour.meaning) {
                (Some(annotation), Meaning::Group(id)) => EditableKind::Group(
                    annotation.to_owned(),
                    styling.group_colour(id).unwrap_or(*colour),
                ),
                _ => EditableKind::Entry(*colour),
            };
            (
                Key::Symbol(*symbol, *colour, styling.entry(*colour, text)),
                (text.clone(), kind),
            )
        }
    };
    (0..keys.len()).map(style).unzip()
}

/// Makes room for a legend, as [`draw`] does, for a figure that draws it last.
pub fn reserve(scene: &mut Scene, keys: &[Key], area: Rect) -> Rect {
    let rest = arrange(
        &styled(keys, &scene.styling).0,
        area,
        scene.styling.look.legend,
    )
    .1;
    scene.frame.beside_legend = Some(rest);
    rest
}

/// Draws a legend at one side of an area, and returns what is left.
pub fn draw(scene: &mut Scene, keys: &[Key], area: Rect) -> Rect {
    let (styling, first) = (scene.styling.clone(), scene.marks.len());
    let (keys, editables) = styled(keys, &styling);
    let (starts, rest) = arrange(&keys, area, styling.look.legend);
    for (at, (key, (text, kind))) in keys.iter().zip(editables).enumerate() {
        match (key, &kind) {
            (Key::Ramp(new), EditableKind::ColourBar(old)) if new != old => {
                scene.ramps.push((old.id(), *new))
            }
            (_, EditableKind::Entry(old)) => scene
                .recoloured
                .extend(styling.entry_colour(&text).map(|new| (*old, new))),
            _ => {}
        }
        let own = scene.marks.len();
        starts
            .get(at)
            .into_iter()
            .for_each(|&start| key.draw(scene, start, area.right, rest.right < area.right));
        scene.editable(&text, kind, own);
    }
    scene.roles.push((Role::Legend, first..scene.marks.len()));
    scene.frame.beside_legend = Some(rest);
    rest
}
