//! Nodes and edges coloured and sized by the columns of a table.

use heatweave_engine::cluster::Labelling;
use heatweave_formats::{Track, TrackKind};

use super::Network;
use crate::{
    Colour,
    colour::Ramp,
    legend::{self, Key, Symbol},
    style::Styling,
    text::number,
};

heatweave_settings::choice! {
    pub enum Channel {
        NodeColour("node-colour", "Colour nodes by", ""),
        NodeSize("node-size", "Size nodes by", ""),
        EdgeColour("edge-colour", "Colour edges by", ""),
        EdgeWidth("edge-width", "Widen edges by", ""),
    }
}

impl Channel {
    pub fn is_of_nodes(self) -> bool {
        matches!(self, Self::NodeColour | Self::NodeSize)
    }

    pub fn can_show(self, column: &Track) -> bool {
        let has_numbers = column
            .numbers()
            .is_some_and(|numbers| numbers.iter().any(|number| !number.is_nan()));
        let is_colour = matches!(self, Self::NodeColour | Self::EdgeColour);
        has_numbers || is_colour && Labelling::of_few(column, Colour::IN_SERIES).is_some()
    }
}

fn colours(column: &Track, symbol: Symbol) -> (Vec<Colour>, Vec<Key>) {
    let groups = Labelling::of_few(column, Colour::IN_SERIES);
    match column
        .numbers()
        .filter(|_| column.kind == TrackKind::Number || groups.is_none())
    {
        None => legend::of_groups(&Labelling::of_track(column), symbol),
        Some(numbers) => {
            let ramp = Ramp::over(numbers.iter().copied());
            let mut keys = vec![Key::Heading(column.name.clone()), Key::Ramp(ramp)];
            keys.extend(
                numbers
                    .iter()
                    .any(|number| number.is_nan())
                    .then(|| Key::missing(symbol)),
            );
            (
                numbers
                    .iter()
                    .map(|&number| ramp.colour(number as f32))
                    .collect(),
                keys,
            )
        }
    }
}

/// Each value's size from 0 to 1, whatever its sign, and the legend for that.
fn sizes(column: &Track, what: &str) -> (Vec<f32>, Key) {
    let numbers = column.numbers().unwrap_or_default();
    let [low, high] = [f64::min, f64::max].map(|pick| {
        numbers
            .iter()
            .map(|number| number.abs())
            .fold(f64::NAN, pick)
    });
    let shares = numbers
        .iter()
        .map(|number| ((number.abs() - low) / (high - low)).max(0.0) as f32);
    let name = if numbers.iter().any(|&number| number < 0.0) {
        format!("|{}|", column.name)
    } else {
        column.name.clone()
    };
    (
        shares.collect(),
        Key::Heading(format!(
            "{what}: {name}, {} to {}",
            number(low, 2),
            number(high, 2)
        )),
    )
}

impl Network {
    /// None if the user has chosen no column.
    pub(super) fn styled(&self, styling: &Styling) -> Option<Self> {
        let [node_colour, node_size, edge_colour, edge_width] =
            styling.columns.each_ref().map(Option::as_deref);
        let mut network = styling
            .columns
            .iter()
            .any(Option::is_some)
            .then(|| self.clone())?;
        if let Some((colours, keys)) = node_colour.map(|column| colours(column, Symbol::Disc)) {
            network
                .nodes
                .iter_mut()
                .zip(colours)
                .for_each(|(node, colour)| node.colour = colour);
            // The entries for edges stay, and those for shapes lose their colours.
            network.keys.retain_mut(|key| match key {
                Key::Symbol(Symbol::Line, ..) => true,
                Key::Symbol(symbol, colour, _) if *symbol != Symbol::Disc => {
                    *colour = Colour::MUTED;
                    true
                }
                _ => false,
            });
            network.keys.extend(keys);
        }
        if let Some((colours, keys)) = edge_colour.map(|column| colours(column, Symbol::Line)) {
            network
                .edges
                .iter_mut()
                .zip(colours)
                .for_each(|(edge, colour)| edge.colour = colour);
            network
                .keys
                .retain(|key| !matches!(key, Key::Symbol(Symbol::Line, ..)));
            network.keys.extend(keys);
        }
        if let Some((shares, key)) = node_size.map(|column| sizes(column, "Size")) {
            network
                .nodes
                .iter_mut()
                .zip(shares)
                .for_each(|(node, share)| node.size = (0.3 + 3.0 * share).sqrt());
            network.keys.push(key);
        }
        if let Some((shares, key)) = edge_width.map(|column| sizes(column, "Width")) {
            network
                .edges
                .iter_mut()
                .zip(shares)
                .for_each(|(edge, share)| edge.width = 0.6 + 3.0 * share);
            network.keys.push(key);
        }
        Some(network)
    }
}
