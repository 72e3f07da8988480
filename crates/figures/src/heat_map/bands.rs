//! What lies along one axis of the cells, apart from its tree: clusters, tracks and names.

use std::ops::Range;

use heatweave_engine::data::Side;
use heatweave_science::summary::Moments;
use itertools::Itertools;

use super::{Axis, HeatMap, Layout, bar::Marks, layout::BAR, margin::Margin};
use crate::{Anchor, Colour, Font, Scene};

/// The least room, in pixels, in which every name is written.
pub(super) const LEAST_PITCH: f32 = 6.5;
/// The room for each name when only some can be.
const SAMPLED_NAME: f32 = 18.0;
const MOST_NAMED: usize = 40;

pub fn draw(scene: &mut Scene, map: &HeatMap, side: Side, layout: &Layout) {
    let (axis, margin) = (map.axis(side), layout.margin(side));
    clusters(scene, axis, margin);
    tracks(scene, axis, margin, layout.margin(side.other()));
    names(scene, map, margin);
    if !scene.frame.is_export {
        selection(scene, axis, margin);
    }
}

/// Text that starts beside the cells and runs away from them.
fn outward(side: Side) -> Font {
    side.pick(Font::LABEL, Font::LABEL.upright().anchored(Anchor::End))
}

fn clusters(scene: &mut Scene, axis: &Axis, margin: &Margin) {
    let band = margin.bars.start + 1.0..margin.bars.start + BAR;
    let mut last_end = f32::MIN;
    for (cluster, positions) in axis.arrangement.groups(axis.clusters).iter().enumerate() {
        let span = margin.span(positions);
        if span.is_empty() || span.end - last_end < 0.5 {
            continue;
        }
        last_end = span.end;
        let rect = margin.rect(span.clone(), band.clone());
        scene.rect(rect, Colour::of_cluster(cluster));
        let font = Font::HEADING
            .sized(9.0)
            .coloured(Colour::PAPER)
            .anchored(Anchor::Middle);
        let number = (cluster + 1).to_string();
        if span.end - span.start >= 12.0 && font.width(&number) <= rect.width() + 1.0 {
            scene.text(number, rect.centre(), font);
        }
    }
}

/// The stretches of equal values, given one for each pixel from a start.
fn runs<T: PartialEq>(
    start: f32,
    pixels: impl Iterator<Item = T>,
) -> impl Iterator<Item = (Range<f32>, T)> {
    pixels
        .dedup_with_count()
        .scan(start, |end, (length, value)| {
            let start = std::mem::replace(end, *end + length as f32);
            Some((start..*end, value))
        })
}

fn tracks(scene: &mut Scene, axis: &Axis, margin: &Margin, other: &Margin) {
    let length = margin.along.end - margin.along.start;
    let steps = margin.steps(length as usize);
    let items = |positions: &Range<usize>| &axis.arrangement.order[positions.clone()];
    let mut end = margin.cells.start - 2.0 - axis.tracks_thickness();
    for bar in axis.bars.iter() {
        let (start, thickness) = (end, bar.thickness());
        end += thickness;
        let band = start..end - 1.0;
        let along = margin.along.start;
        match &bar.marks {
            Marks::Colours => {
                for (span, colour) in runs(along, steps.iter().map(|step| bar.colour(items(step))))
                {
                    scene.rect(margin.rect(span, band.clone()), colour);
                }
            }
            Marks::Bars(ends, base) => {
                // Bars rise from the samples' cells, and run towards the genes'.
                let across = |share: f32| {
                    start + 2.0 + (thickness - 3.0) * margin.side.pick(share, 1.0 - share)
                };
                let mean = |step| Moments::of(items(step).iter().map(|&item| ends[item as usize]));
                let means = steps
                    .iter()
                    .map(mean)
                    .map(|mean| (mean.count > 0).then_some(mean.mean as f32));
                for (span, end) in runs(along, means) {
                    let gap = f32::from(span.end - span.start >= 4.0);
                    let [from, to] = [*base, end.unwrap_or(*base)].map(across);
                    scene.rect(
                        margin.rect(span.start..span.end - gap, from.min(to)..from.max(to)),
                        Colour::MUTED,
                    );
                }
            }
            Marks::Text(texts, _) => {
                let common = |step| {
                    items(step)
                        .iter()
                        .map(|&item| &texts[item as usize])
                        .all_equal_value()
                        .ok()
                };
                let runs = Vec::from_iter(runs(along, steps.iter().map(common)));
                let fits_level = runs.iter().all(|(span, text)| {
                    text.is_none_or(|text| Font::LABEL.width(text) + 4.0 <= span.end - span.start)
                });
                for (span, text) in runs {
                    let room = span.end - span.start;
                    if let Some(text) = text.filter(|_| room >= LEAST_PITCH) {
                        let (side, length) = match margin.side {
                            Side::Samples if fits_level => (Side::Genes, room),
                            side => (side, thickness - 4.0),
                        };
                        let font = outward(side).sized(room.min(11.0)).anchored(Anchor::Middle);
                        let rect = margin.rect(span.clone(), band.clone());
                        scene.text(font.fit_ends(text, length), rect.centre(), font);
                        if room > 1.5 * margin.pitch() + 1.0 {
                            let ends = [span.start + 1.0, span.end - 1.0]
                                .map(|along| margin.point(along, band.end));
                            scene.path(ends, Colour::MUTED.stroke(1.0));
                        }
                    }
                }
            }
        }
        let (name, room) = (
            scene.styling.wording(&bar.name),
            other.names.end - other.names.start - 5.0,
        );
        let font = outward(other.side).shrunk(Font::LABEL.width(&name), room);
        let name = font.fit_ends(&name, room);
        scene.text(
            name,
            margin.point(margin.along.end + 5.0, start + thickness / 2.0),
            font,
        );
    }
}

fn names(scene: &mut Scene, map: &HeatMap, margin: &Margin) {
    let (side, pitch) = (margin.side, margin.pitch());
    let every = if pitch >= LEAST_PITCH {
        1
    } else {
        (SAMPLED_NAME / pitch).ceil() as usize
    };
    let font = match every {
        1 => outward(side).sized((pitch + 0.5).min(11.0)),
        _ => outward(side).sized(10.0).coloured(Colour::MUTED),
    };
    let axis = map.axis(side);
    let name = |position: usize| {
        map.table
            .label(side, axis.arrangement.order[position] as usize)
    };
    let in_view = margin.shown.start as usize
        ..(margin.shown.end.ceil() as usize).min(axis.arrangement.order.len());
    let room = margin.names.end - margin.names.start - 5.0;
    let font = font.shrunk(font.widest(in_view.clone().step_by(every).map(name)), room);
    // When only some names fit, those that the user wants and a small selection come first.
    let (is_wanted, look) = (scene.styling.wanted_labels(), &scene.styling.look);
    let asked = in_view
        .clone()
        .filter(|&position| every > 1 && !look.labelled.is_empty() && is_wanted(name(position)));
    let mut wanted = Vec::from_iter(asked.map(|position| (position, font.coloured(Colour::INK))));
    let selected = axis.selected.iter().flat_map(|positions| positions.clone());
    if every > 1 && !scene.frame.is_export && selected.clone().nth(MOST_NAMED).is_none() {
        wanted.extend(selected.map(|position| (position as usize, font.coloured(Colour::ACCENT))));
    }
    let is_few = !wanted.is_empty();
    // On paper, a sample of the names would pass for a choice of them.
    let is_sampled = every == 1 || !scene.frame.is_export;
    let first = in_view.start.next_multiple_of(every) + every / 2;
    let regular = (first..in_view.end)
        .step_by(every)
        .filter(|_| is_sampled)
        .map(|position| (position, font));
    scene.takes_labels |= every > 1;
    let mut written: Vec<f32> = Vec::new();
    for (position, font) in wanted.into_iter().chain(regular) {
        let (row, start) = (margin.at(position as f64 + 0.5), margin.names.start);
        let is_free = |along: &f32| {
            (margin.along.start + 3.0..margin.along.end - 2.0).contains(along)
                && !(is_few
                    && written
                        .iter()
                        .any(|other| (other - along).abs() < font.size))
        };
        // A name that was asked for steps aside from its neighbours.
        let steps = if font.colour == Colour::MUTED || every == 1 {
            1
        } else {
            60
        };
        let places = (0..steps).map(|step: u8| {
            row + f32::from(step.div_ceil(2)) * if step.is_multiple_of(2) { -2.0 } else { 2.0 }
        });
        let Some(along) = places.into_iter().find(is_free) else {
            continue;
        };
        written.push(along);
        // A tick ties a name to its own row when it stands for only one of several.
        if every > 1 {
            scene.path(
                [margin.point(row, start), margin.point(along, start + 4.0)],
                font.colour.stroke(0.75),
            );
        }
        scene.text(
            font.fit_ends(name(position), room),
            margin.point(along, start + 5.0),
            font,
        );
    }
}

fn selection(scene: &mut Scene, axis: &Axis, margin: &Margin) {
    let mut last_end = f32::MIN;
    for span in axis
        .selected
        .iter()
        .map(|positions| margin.span(positions))
        .filter(|span| !span.is_empty())
    {
        if span.end - last_end >= 1.0 {
            last_end = span.end;
            let marker = margin.cells.end..margin.cells.end + 3.5;
            scene.rect(
                margin.rect(span.start..span.end.max(span.start + 1.5), marker),
                Colour::ACCENT,
            );
        }
        if axis.selected.len() == 1 || span.end - span.start >= 5.0 {
            scene.outline(
                margin.rect(span, margin.cells.clone()),
                Colour::INK.stroke(1.25),
            );
        }
    }
}
