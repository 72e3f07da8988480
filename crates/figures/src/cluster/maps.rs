//! From outcomes to the parts of a heat map.

use std::{collections::BTreeMap, sync::Arc};

use heatweave_engine::{
    Palette,
    cluster::{ConsensusClusters, Grouping, ItemClusters, Labelling, Similarity, Structure},
    data::{Loaded, Side},
};

use crate::heat_map::{AnnotationBar, Arrangement, Axis, ColourScale, HeatMap, Scaling, Subject};

/// With more clusters than this, only the strongest membership gets a bar.
const MOST_MEMBERSHIP_BARS: usize = 10;

/// The order of the genes, or of the samples.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum AxisOrder {
    #[default]
    Clustered,
    File,
    Track(String),
}

pub fn arrangement(
    table: &Loaded,
    side: Side,
    order: &AxisOrder,
    grouping: Option<&Grouping>,
) -> Arrangement {
    let axis = table.axis(side);
    match (order, grouping) {
        (
            AxisOrder::Clustered,
            Some(Grouping {
                names,
                kept,
                structure,
                fit,
            }),
        ) => match structure {
            Structure::Tree(tree) => Arrangement::of_tree(tree.clone(), kept, names.len()),
            Structure::Labels(labels) => {
                let share = |row: usize| {
                    fit.as_ref()?
                        .memberships
                        .get((row, labels[row] as usize))
                        .copied()
                };
                Arrangement::of_labels(labels, kept, names.len(), |row| share(row).unwrap_or(1.0))
            }
        },
        (AxisOrder::Track(name), _) if let Some(track) = axis.track(name) => {
            let labels = Labelling::of_track(track).labels;
            let mut sorted = Arrangement::as_given(labels.len());
            sorted
                .order
                .sort_by_key(|&item| labels[item as usize].unwrap_or(u32::MAX));
            sorted
        }
        _ => Arrangement::as_given(axis.names.len()),
    }
}

/// Fuzzy memberships, if there are any, and then the tracks.
pub fn bars(
    table: &Loaded,
    side: Side,
    chosen: &BTreeMap<String, bool>,
    grouping: Option<&Grouping>,
) -> Arc<[AnnotationBar]> {
    let mut bars = Vec::new();
    if let Some(Grouping {
        names,
        kept,
        fit: Some(fit),
        ..
    }) = grouping.filter(|grouping| {
        grouping
            .fit
            .as_ref()
            .is_some_and(|fit| !fit.memberships.is_empty())
    }) {
        let bar = |name: String, share: &dyn Fn(usize) -> f32| {
            let mut shares = vec![f32::NAN; names.len()];
            kept.iter()
                .enumerate()
                .for_each(|(row, &item)| shares[item as usize] = share(row));
            AnnotationBar::of_memberships(name, shares)
        };
        let shares = &fit.memberships;
        bars = match shares.ncols() {
            clusters @ ..=MOST_MEMBERSHIP_BARS => (0..clusters)
                .map(|cluster| {
                    bar(format!("share in {}", cluster + 1), &|row| {
                        shares[(row, cluster)]
                    })
                })
                .collect(),
            _ => vec![bar("largest share".to_owned(), &|row| {
                shares.row(row).fold(0.0, |most, &share| share.max(most))
            })],
        };
        bars[1..].iter_mut().for_each(|bar| bar.keys.clear());
    }
    bars.into_iter()
        .chain(AnnotationBar::chosen(table.axis(side), chosen))
        .collect()
}

fn square_map(
    table: &Arc<Loaded>,
    quantity: &str,
    noun: &str,
    palette: Palette,
    columns: Axis,
) -> HeatMap {
    HeatMap {
        table: table.clone(),
        colour_scale: Arc::new(ColourScale::new(table, Scaling::AsGiven, palette).titled(quantity)),
        genes: Axis {
            bars: Arc::default(),
            ..columns.clone()
        },
        samples: columns,
        subject: Subject::Square(noun.to_owned()),
    }
}

pub fn similarity_map(
    similarity: &Similarity,
    table: &Arc<Loaded>,
    palette: Palette,
    samples: Axis,
) -> HeatMap {
    let has_middle = table.dataset.values.iter().any(|&value| value < 0.0);
    square_map(
        table,
        &similarity.quantity(),
        "sample",
        if has_middle {
            palette
        } else {
            Palette::Viridis
        },
        samples,
    )
}

pub fn consensus_map(found: &ConsensusClusters, chosen: &BTreeMap<String, bool>) -> HeatMap {
    let (table, side) = (&found.matrix, Side::Samples);
    let order = arrangement(table, side, &AxisOrder::Clustered, Some(&found.grouping));
    let axis = Axis::new(
        Arc::new(order),
        found.clusters,
        bars(table, side, chosen, None),
    );
    let mut map = square_map(table, "Consensus", "sample", Palette::Viridis, axis);
    map.colour_scale = Arc::new(
        ColourScale::new(table, Scaling::AsGiven, Palette::Viridis)
            .limited(Some([0.0, 1.0]))
            .titled("Consensus"),
    );
    map
}

pub fn distance_map(clusters: &ItemClusters) -> HeatMap {
    let labels = &clusters.drawn_labels;
    let all = Vec::from_iter(0..labels.len() as u32);
    let axis = Axis::new(
        Arc::new(Arrangement::of_labels(labels, &all, all.len(), |_| 1.0)),
        1,
        Arc::default(),
    );
    square_map(
        &clusters.distances,
        &clusters.quantity,
        &clusters.noun,
        Palette::Viridis,
        axis,
    )
}
