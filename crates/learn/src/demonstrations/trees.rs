//! Agglomerative clustering, a merge at a time and then on real tumours.

use heatweave_science::{
    distance::{Metric, Profiles},
    hierarchy::{Linkage, Tree, agglomerate},
    partition::sizes,
    summary::Moments,
    validation::{CrossTable, shuffled, silhouettes},
};

use super::{kit::*, patients::track};
use crate::picture::Series;

/// Each merge as a bracket, in the tone of the node that it makes.
fn brackets(tree: &Tree, tone: &dyn Fn(usize) -> Tone) -> Vec<Series> {
    let leaves = tree.leaves();
    let mut tops = tree.starts()[..leaves]
        .iter()
        .map(|&start| [start.into(), 0.0])
        .collect::<Vec<Place>>();
    let mut series = Vec::new();
    for merge in &tree.merges {
        let [left, right] = [merge.left, merge.right].map(|child| tops[child as usize]);
        let corners = [
            left,
            [left[0], merge.height],
            [right[0], merge.height],
            right,
        ];
        series.push(Mark::Line.at(tone(tops.len()), corners));
        tops.push([left[0].midpoint(right[0]), merge.height]);
    }
    series
}

/// "12 + 8".
pub fn cluster_sizes(labels: &[u32]) -> String {
    let clusters = labels.iter().max().map_or(0, |&last| last as usize + 1);
    let sizes = sizes(labels, clusters).into_iter().filter(|&size| size > 0);
    sizes.sorted_unstable().rev().join(" + ")
}

/// The mean silhouette of each clustering.
pub async fn mean_silhouettes(
    recorder: &Recorder<'_>,
    cloud: &Matrix,
    clusterings: Vec<Vec<u32>>,
) -> Result<Vec<f64>> {
    let widths = silhouettes(
        Profiles::new(cloud.view(), Metric::Euclidean),
        clusterings,
        recorder.pool,
    )
    .await?;
    Ok(widths
        .into_iter()
        .map(|widths| Moments::of(widths).mean)
        .collect())
}

pub async fn merges(recorder: &mut Recorder<'_>) -> Result<()> {
    use Linkage::{Average, Centroid, Complete, Single, Ward};
    let linkage = recorder.choice("Linkage", &[Average, Single, Complete, Centroid, Ward])?;
    let (points, cloud) = (&recorder.board.points, recorder.board.cloud()?);
    let tree = agglomerate(cloud.view(), Metric::Euclidean, linkage, recorder.pool)
        .await?
        .tree;
    let (leaves, order, starts) = (points.len(), tree.order(), tree.starts());
    let cuts = (1..=leaves)
        .rev()
        .map(|clusters| tree.cut(clusters))
        .collect_vec();
    let widths = mean_silhouettes(recorder, &cloud, cuts.clone()).await?;
    let highest = tree
        .merges
        .iter()
        .map(|merge| merge.height)
        .fold(0.0, f64::max);
    let has_letters = leaves <= 16;
    let letter = |leaf: u32| {
        if has_letters {
            char::from(b'A' + leaf as u8).to_string()
        } else {
            String::new()
        }
    };
    let members = |node: u32| &order[starts[node as usize] as usize..][..tree.size(node) as usize];
    let called = |node: u32| match members(node) {
        few if has_letters && few.len() <= 4 => few
            .iter()
            .map(|&leaf| letter(leaf))
            .sorted_unstable()
            .join(""),
        [_] => "a lone gene".to_owned(),
        many => format!("a cluster of {}", many.len()),
    };

    // A cluster keeps the colour of its larger half, so that the eye can follow it.
    let (mut tones, mut used) = (vec![Tone::Muted; leaves], Vec::new());
    for made in 0..leaves {
        let (mut sentence, mut glowing, mut height) = (
            "Every gene starts as a cluster of its own.".to_owned(),
            &[][..],
            0.0,
        );
        if let Some(merge) = made.checked_sub(1).map(|last| &tree.merges[last]) {
            let larger = if tree.size(merge.left) >= tree.size(merge.right) {
                merge.left
            } else {
                merge.right
            };
            let free = (0..).map(Tone::Group).find(|tone| !tones.contains(tone));
            let tone = free
                .filter(|_| merge.size == 2)
                .unwrap_or(tones[members(larger)[0] as usize]);
            (glowing, height) = (members((leaves + made - 1) as u32), merge.height);
            glowing.iter().for_each(|&leaf| tones[leaf as usize] = tone);
            used.push(glowing[0]);
            let [left, right] = [merge.left, merge.right].map(called);
            let pair = if left == right {
                format!("both {left}")
            } else {
                format!("{left} and {right}")
            };
            sentence = format!(
                "The closest two are {pair}. They merge at height {}.",
                fixed(height, 2)
            );
        }
        let plane = Panel::plane(vec![
            Mark::Halos.at(
                Tone::Glow,
                glowing.iter().map(|&leaf| points[leaf as usize]),
            ),
            Mark::Dots
                .at(Tone::Muted, points.clone())
                .tones(tones.clone()),
            Mark::Labels
                .at(
                    Tone::Ink,
                    points.clone().into_iter().filter(|_| has_letters),
                )
                .names((0..leaves as u32).map(letter).collect()),
        ]);
        let mut branches = brackets(&tree, &|node| {
            used.get(node - leaves)
                .map_or(Tone::Faint, |&leaf| tones[leaf as usize])
        });
        // A small tree is for guessing the next merge, so later merges are not shown.
        branches.truncate(if has_letters { made } else { leaves });
        let names = Axis::named(&order.iter().map(|&leaf| letter(leaf)).collect_vec());
        let clusters = leaves - made;
        let values = [
            ("Clusters", clusters.to_string()),
            ("Height", fixed(height, 2)),
            (
                "Sizes",
                if clusters <= 5 {
                    cluster_sizes(&cuts[made])
                } else {
                    "…".to_owned()
                },
            ),
            ("Silhouette", fixed(widths[made], 2)),
        ];
        recorder.show(
            sentence,
            vec![
                plane,
                Panel::chart(
                    "The tree so far",
                    names,
                    Axis::new("Height").spanning(0.0, 1.05 * highest),
                    branches,
                ),
            ],
            &values,
        );
    }
    Ok(())
}

pub async fn subtypes(recorder: &mut Recorder<'_>) -> Result<()> {
    use Linkage::{Average, Complete, Single, Ward};
    let linkage = recorder.choice("Linkage", &[Ward, Average, Complete, Single])?;
    let is_shuffled = recorder.menu("Values", &["As measured", "Shuffled within each gene"])? == 1;
    let clusters = recorder.count("Clusters", 3, [2, 8, 1])?;
    let table = recorder.example("alizadeh", true).await?;
    let given = &table.dataset.values;
    let mut centred = Matrix::from_shape_fn(given.dim(), |cell| {
        given[cell] - table.moments[cell.0].mean as f32
    });
    if is_shuffled {
        centred = shuffled(&centred, 1);
    }
    let tree = agglomerate(centred.t(), Metric::Pearson, linkage, recorder.pool)
        .await?
        .tree;
    let (labels, order, starts) = (tree.cut(clusters), tree.order(), tree.starts());
    let diagnoses = &track(&table.dataset.samples.tracks, "class")?.values;
    let kinds = diagnoses.iter().unique().collect_vec();
    let kind = |sample: u32| {
        kinds
            .iter()
            .position(|&kind| *kind == diagnoses[sample as usize])
            .unwrap_or(0) as u32
    };
    let agreement = CrossTable::of(
        (0..)
            .zip(&labels)
            .map(|(sample, &label)| (label, kind(sample))),
    )
    .adjusted_rand_index();

    let sentences = [
        format!(
            "{} are clustered on {}. The method is told nothing else about them.",
            counted(labels.len(), "sample"),
            counted(given.nrows(), "gene")
        ),
        format!(
            "The tree is cut into {clusters} branches, of {} samples.",
            cluster_sizes(&labels)
        ),
        "Only now are the diagnoses uncovered, one square for each sample.".to_owned(),
    ];
    let below = -0.05 * tree.merges.last().map_or(1.0, |merge| merge.height);
    for (step, sentence) in sentences.into_iter().enumerate() {
        let is_cut = |node: usize| step > 0 && node < 2 * labels.len() - clusters;
        let branch = |node: usize| Tone::Group(labels[order[starts[node] as usize] as usize]);
        let mut series = brackets(&tree, &|node| {
            if is_cut(node) {
                branch(node)
            } else {
                Tone::Muted
            }
        });
        for (group, name) in (0..).zip(&kinds) {
            let places = (0..)
                .zip(&order)
                .filter(|&(_, &sample)| kind(sample) == group);
            let squares = Mark::Squares.at(Tone::Faint, places.map(|(x, _)| [f64::from(x), below]));
            series.push(if step == 2 {
                Series {
                    tone: Tone::Level(group),
                    ..squares.legend(name)
                }
            } else {
                squares
            });
        }
        let chart = Panel::chart(
            "Lymphoma samples",
            Axis::named(&vec![""; labels.len()]),
            Axis::new("Height"),
            series,
        );
        let values = [("Agreement with diagnosis", fixed(agreement, 2))];
        recorder.show(sentence, vec![chart], &values[..step / 2]);
    }
    Ok(())
}
