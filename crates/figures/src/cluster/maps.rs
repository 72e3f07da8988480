//! From outcomes to the parts of a heat map.

use std::{collections::BTreeMap, sync::Arc};

use heatweave_engine::{
    Palette,
    cluster::{ConsensusClusters, Grouping, ItemClusters, Similarity},
    data::{Loaded, Side},
};

use super::{AxisOrder, arrangement};
use crate::heat_map::{
    AnnotationBar, Arrangement, Axis, ColourScale, HeatMap, Scaling, Subject, TrackForm,
};

/// With more clusters than this, only the strongest membership gets a bar.
const MOST_MEMBERSHIP_BARS: usize = 10;

/// Fuzzy memberships, if there are any, and then the tracks.
pub fn bars(
    table: &Loaded,
    side: Side,
    (chosen, forms): (&BTreeMap<String, bool>, &BTreeMap<String, TrackForm>),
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
    let axis = table.axis(side);
    let in_form = |bar: AnnotationBar| match forms.get(&bar.name).zip(axis.track(&bar.name)) {
        Some((&form, track)) => bar.in_form(form, track),
        None => bar,
    };
    bars.into_iter()
        .chain(AnnotationBar::chosen(axis, chosen).into_iter().map(in_form))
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
    let order = arrangement(
        table,
        side,
        (&AxisOrder::Clustered, &Default::default()),
        Some(&found.grouping),
    );
    let axis = Axis::new(
        Arc::new(order),
        found.clusters,
        bars(table, side, (chosen, &BTreeMap::new()), None),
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
