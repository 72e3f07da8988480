//! What a UMAP keeps of three groups, and what it loses.

use heatweave_science::{
    embedding::{Umap, UmapSettings, nearest_neighbours},
    random::{normal, stream},
};

use super::kit::*;

const EACH: usize = 80;
/// Each group's name, its centre and its spread.
const GROUPS: [(&str, [f64; 2], f64); 3] = [
    ("Tight", [-9.0, -1.0], 0.2),
    ("Wide", [-4.0, 1.0], 1.0),
    ("Far", [12.0, 0.0], 0.5),
];

/// The points on axes of one scale, and how many times as wide the second group is as the first.
fn drawn(title: &str, axes: [&str; 2], points: &[[f32; 2]]) -> (Panel, f64) {
    let places = points
        .iter()
        .map(|point| point.map(f64::from))
        .collect_vec();
    let middle = |places: &[Place]| {
        [0, 1].map(|axis| places.iter().map(|place| place[axis]).sum::<f64>() / places.len() as f64)
    };
    let away = |places: &[Place]| {
        let centre = middle(places);
        places
            .iter()
            .map(|place| (place[0] - centre[0]).hypot(place[1] - centre[1]))
            .collect_vec()
    };
    let widths = places
        .chunks(EACH)
        .map(|group| away(group).iter().sum::<f64>())
        .collect_vec();
    let (centre, reach) = (
        middle(&places),
        1.05 * away(&places).into_iter().fold(0.0, f64::max),
    );
    let group = |((group, (name, ..)), at): ((&[Place], (&str, _, _)), u32)| {
        Mark::Specks
            .at(Tone::Group(at), group.iter().copied())
            .legend(name)
    };
    let series = places
        .chunks(EACH)
        .zip(GROUPS)
        .zip(0..)
        .map(group)
        .collect();
    let [x, y] = [0, 1]
        .map(|axis| Axis::new(axes[axis]).spanning(centre[axis] - reach, centre[axis] + reach));
    (Panel::chart(title, x, y, series), widths[1] / widths[0])
}

pub async fn umap(recorder: &mut Recorder<'_>) -> Result<()> {
    let size = recorder.count("Neighbours", 15, [3, 100, 1])?;
    let settings = UmapSettings {
        seed: recorder.seed()?,
        ..UmapSettings::default()
    };
    let mut random = stream(1, 0);
    let truth = GROUPS
        .iter()
        .flat_map(|group| [group; EACH])
        .map(|(_, centre, spread)| {
            centre.map(|along| (along + spread * normal(&mut random)) as f32)
        });
    let truth = truth.collect_vec();
    let points = Matrix::from_shape_fn((truth.len(), 2), |(point, axis)| truth[point][axis]);
    let umap = Umap::new(
        &nearest_neighbours(points.view(), size - 1, recorder.pool).await?,
        &settings,
    );
    let (mut positions, mut done) = (umap.start(&truth), 0);
    let steps = [
        (
            0,
            "The map starts as a copy of the data. From here on, it knows only who is whose neighbour.",
        ),
        (
            25,
            "Neighbours pull together, and all other points push apart.",
        ),
        (
            umap.epochs,
            "It has settled. The groups are still groups, but their sizes and the gaps between them are new.",
        ),
    ];
    for (epochs, sentence) in steps {
        umap.settle(&mut positions, done..epochs, recorder.pool)
            .await?;
        done = epochs;
        let (data, in_data) = drawn("Simulated cells", ["Gene 1", "Gene 2"], &truth);
        let (map, on_map) = drawn("Their UMAP", ["UMAP 1", "UMAP 2"], &positions);
        recorder.show(
            sentence,
            vec![data, map],
            &[
                ("Wide over Tight, in the data", fixed(in_data, 1)),
                ("On the map", fixed(on_map, 1)),
            ],
        );
    }
    Ok(())
}
