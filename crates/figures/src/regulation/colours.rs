//! What a network's genes can be coloured by.

use heatweave_engine::{Palette, cluster::Labelling, data::Loaded, regulation::CLUSTERS};
use heatweave_formats::Track;
use heatweave_science::{distance::Metric, text::significant};
use serde::{Deserialize, Serialize};

use crate::{
    Colour,
    colour::Ramp,
    legend::{self, Key, Symbol},
};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum NodeColour {
    #[default]
    Cluster,
    Mean,
    Spread,
    GeneTrack(String),
    /// Each gene's correlation with a track of numbers or of two groups.
    SampleTrack(String),
}

/// A track about the samples as numbers, with what a high one means.
fn gradient(track: &Track) -> Option<(Vec<f32>, String)> {
    if let Some(numbers) = track.numbers() {
        return Some((
            numbers.iter().map(|&number| number as f32).collect(),
            track.name.clone(),
        ));
    }
    let Labelling { levels, labels, .. } = Labelling::of_few(track, 2)?;
    let numbers = labels
        .iter()
        .map(|label| label.map_or(f32::NAN, |label| label as f32));
    Some((
        numbers.collect(),
        format!("{}: {} over {}", track.name, levels[1], levels[0]),
    ))
}

/// Every colouring that a table allows, with its name.
pub fn colourings(table: &Loaded) -> Vec<(NodeColour, String)> {
    let dataset = &table.dataset;
    let fixed = [
        (NodeColour::Cluster, "Expression cluster"),
        (NodeColour::Mean, "Mean expression"),
        (NodeColour::Spread, "Standard deviation"),
    ];
    let of_genes = dataset.genes.tracks.iter().filter(|track| {
        Labelling::of_few(track, Colour::IN_SERIES).is_some() || track.numbers().is_some()
    });
    let of_genes = of_genes.map(|track| {
        (
            NodeColour::GeneTrack(track.name.clone()),
            track.name.clone(),
        )
    });
    let of_samples = dataset.samples.tracks.iter().filter_map(|track| {
        Some((
            NodeColour::SampleTrack(track.name.clone()),
            format!("r with {}", gradient(track)?.1),
        ))
    });
    fixed
        .map(|(colour, name)| (colour, name.to_owned()))
        .into_iter()
        .chain(of_genes)
        .chain(of_samples)
        .collect()
}

fn by_value(title: &str, values: Vec<f64>, is_signed: bool) -> (Vec<Colour>, Vec<Key>) {
    let rounded = |limit: f64| significant(limit, 2).parse().unwrap_or(0.0_f32);
    let [low, high] =
        [f64::min, f64::max].map(|pick| rounded(values.iter().copied().fold(f64::NAN, pick)));
    let reach = low.abs().max(high.abs());
    let ramp = if is_signed {
        Ramp {
            palette: Palette::BlueRed,
            low: -reach,
            high: reach,
        }
    } else {
        Ramp {
            palette: Palette::Viridis,
            low,
            high,
        }
    };
    let colours = values.iter().map(|&value| ramp.colour(value as f32));
    (
        colours.collect(),
        vec![Key::Heading(title.to_owned()), Key::Ramp(ramp)],
    )
}

/// None if the table has no such track that can colour genes.
pub(super) fn colours(
    by: &NodeColour,
    genes: &[u32],
    table: &Loaded,
    clusters: Option<&[u32]>,
) -> Option<(Vec<Colour>, Vec<Key>)> {
    let rows = || genes.iter().map(|&gene| gene as usize);
    let dataset = &table.dataset;
    Some(match by {
        NodeColour::Cluster => {
            let clusters = clusters?;
            let key = |cluster: usize| {
                Key::Symbol(
                    Symbol::Disc,
                    Colour::series(cluster),
                    (cluster + 1).to_string(),
                )
            };
            let seen = (0..CLUSTERS)
                .filter(|&cluster| rows().any(|row| clusters[row] as usize == cluster));
            let keys = [Key::Heading("Expression cluster".to_owned())]
                .into_iter()
                .chain(seen.map(key));
            (
                rows()
                    .map(|row| Colour::series(clusters[row] as usize))
                    .collect(),
                keys.collect(),
            )
        }
        NodeColour::Mean => by_value(
            "Mean",
            rows().map(|row| table.moments[row].mean).collect(),
            false,
        ),
        NodeColour::Spread => by_value(
            "Standard deviation",
            rows().map(|row| table.moments[row].deviation).collect(),
            false,
        ),
        NodeColour::GeneTrack(name) => {
            let track = dataset.genes.track(name)?;
            match Labelling::of_few(track, Colour::IN_SERIES) {
                Some(groups) => {
                    let (colours, keys) = legend::of_groups(&groups, Symbol::Disc);
                    (rows().map(|row| colours[row]).collect(), keys)
                }
                None => {
                    let numbers = track.numbers()?;
                    by_value(name, rows().map(|row| numbers[row]).collect(), false)
                }
            }
        }
        NodeColour::SampleTrack(name) => {
            let (numbers, meaning) = gradient(dataset.samples.track(name)?)?;
            let correlation =
                |row| 1.0 - Metric::Pearson.between(&dataset.values.row(row).to_vec(), &numbers);
            by_value(
                &format!("r with {meaning}"),
                rows().map(correlation).collect(),
                true,
            )
        }
    })
}
