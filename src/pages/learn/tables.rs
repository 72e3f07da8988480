//! What a step's panels show, as tables.

use heatweave_engine::{Cell, Table, row};
use heatweave_learn::picture::{Axis, Body, Panel, Tone};

fn group(tone: Tone) -> Cell {
    match tone {
        Tone::Group(group) | Tone::Level(group) | Tone::Partly(group, _) => (group + 1).into(),
        _ => "".into(),
    }
}

fn along(axis: &Axis, value: f64) -> Cell {
    let name = axis
        .names
        .get(value as usize)
        .filter(|_| value >= 0.0 && value.fract() == 0.0);
    name.map_or(value.into(), Cell::from)
}

pub fn of(panel: &Panel) -> Vec<Table> {
    let title = panel.title.to_lowercase();
    let words = title.split(|letter: char| !letter.is_alphanumeric());
    let name = Vec::from_iter(words.filter(|word| !word.is_empty())).join("-");
    match &panel.body {
        Body::Chart {
            axes: [x, y],
            series,
            ..
        } => {
            let heading = |axis: &Axis, default: &str| {
                Some(&*axis.title)
                    .filter(|title| !title.is_empty())
                    .unwrap_or(default)
                    .to_owned()
            };
            let mut rows = Vec::new();
            for (series, number) in series.iter().zip(1_u32..) {
                for (at, &[across, up]) in series.places.iter().enumerate() {
                    if !(across + up).is_nan() {
                        let label = series.names.get(at).unwrap_or(&series.legend);
                        let tone = *series.tones.get(at).unwrap_or(&series.tone);
                        rows.push(row![
                            number,
                            label,
                            along(x, across),
                            along(y, up),
                            group(tone)
                        ]);
                    }
                }
            }
            vec![Table::of_rows(
                &name,
                [
                    "series",
                    "name",
                    &heading(x, "x"),
                    &heading(y, "y"),
                    "group",
                ],
                rows,
            )]
        }
        Body::Grid {
            rows, names, cells, ..
        } => {
            let line = |(name, values): (&String, &[f64])| {
                [name.into()]
                    .into_iter()
                    .chain(values.iter().map(|&value| value.into()))
                    .collect()
            };
            let rows = rows.iter().zip(cells.chunks(names.len().max(1))).map(line);
            vec![Table::of_rows(
                &name,
                [&["name".to_owned()], &names[..]].concat(),
                rows,
            )]
        }
        Body::Diagram(diagram) => {
            let nodes = diagram
                .nodes
                .iter()
                .map(|node| row![&node.label, group(node.tone)]);
            let links = diagram.links.iter().map(|link| {
                let [from, to] = link.ends.map(|end| &diagram.nodes[end as usize].label);
                row![
                    from,
                    to,
                    &link.label,
                    if link.is_dashed { "dashed" } else { "solid" }
                ]
            });
            vec![
                Table::of_rows(
                    &format!("{name}-links"),
                    ["from", "to", "label", "line"],
                    links,
                ),
                Table::of_rows(&format!("{name}-nodes"), ["node", "group"], nodes),
            ]
        }
    }
}
