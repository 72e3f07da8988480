//! Testing thousands of genes at once, and testing a set of them, on simulated data.

use heatweave_science::{
    gene_sets::RunningSum,
    markers::{contrasts, with_rates},
    order::descending,
    random::{normal, stream},
};
use rand::seq::index::sample;

use super::kit::*;
use crate::picture::histogram;

const GENES: usize = 2000;

pub async fn many_tests(recorder: &mut Recorder<'_>) -> Result<()> {
    const EFFECT: f64 = 2.2;
    let changed = recorder.count("Genes that really change", 200, [0, 600, 50])?;
    let mut random = stream(recorder.seed()?, 0);
    let values = Matrix::from_shape_fn((GENES, 12), |(gene, sample)| {
        (normal(&mut random) + EFFECT * f64::from(gene < changed && sample < 6)) as f32
    });
    let groups = [0..6, 6..12].map(Vec::from_iter);
    let tests =
        with_rates(contrasts(values.view(), [&groups[0], &groups[1]], recorder.pool).await?);
    let columns = |from: usize| {
        let p = tests[from..].iter().map(|test| test.p).collect_vec();
        histogram(&p, 1.0, 20)
            .into_iter()
            .map(move |[middle, share]| [middle, share * p.len() as f64])
    };
    let by_rate = tests
        .iter()
        .filter(|test| test.q < 0.05)
        .map(|test| test.p)
        .fold(0.0, f64::max);
    let rules = [
        (
            0.05,
            "Every gene with a p-value under 0.05 is called a discovery.",
        ),
        (
            0.05 / GENES as f64,
            "Bonferroni divides 0.05 by the number of genes. Hardly a false gene gets through, and hardly a true one.",
        ),
        (
            by_rate,
            "Benjamini and Hochberg set the bar so that about 5% of the discoveries are false.",
        ),
    ];
    for (bar, sentence) in rules {
        let [real, false_ones] = [&tests[..changed], &tests[changed..]]
            .map(|tests| tests.iter().filter(|test| test.p <= bar).count());
        let series = vec![
            Mark::Columns(0.046)
                .at(Tone::Accent, columns(0))
                .legend("Really changed"),
            Mark::Columns(0.046)
                .at(Tone::Faint, columns(changed))
                .legend("Unchanged"),
            Mark::Uprights.at(Tone::Ink, [[bar, 0.0]]).legend("The bar"),
        ];
        let chart = Panel::chart(
            "2,000 simulated genes, six samples against six",
            Axis::new("p-value").spanning(-0.01, 1.0),
            Axis::new("Genes"),
            series,
        );
        let values = [
            ("Discoveries", (real + false_ones).to_string()),
            ("False", false_ones.to_string()),
            (
                "Share false",
                percent(false_ones as f64 / (real + false_ones).max(1) as f64),
            ),
            ("Missed", (changed - real).to_string()),
        ];
        recorder.show(sentence, vec![chart], &values);
    }
    Ok(())
}

pub fn running_sum(recorder: &mut Recorder) -> Result<()> {
    const MEMBERS: usize = 40;
    const RANDOM_SETS: usize = 999;
    /// About where a lone gene of so many passes a false discovery rate of 5%.
    const CUT_OFF: f64 = 4.0;
    let shift = recorder.slider("Shift of the set's genes", 0.8, [-2.0, 2.0, 0.1])?;
    let mut random = stream(recorder.seed()?, 0);
    let statistics = (0..GENES)
        .map(|gene| normal(&mut random) + shift * f64::from(gene < MEMBERS))
        .collect_vec();
    let order = descending(&statistics);
    let weights = order
        .iter()
        .map(|&gene| statistics[gene as usize].abs() as f32)
        .collect_vec();
    let heights = |places: &[u32]| {
        RunningSum {
            weights: &weights,
            places,
        }
        .steps()
        .collect_vec()
    };
    let peak = |places: &[u32]| {
        heights(places)
            .into_iter()
            .flatten()
            .fold(0.0, |peak: f64, height| {
                if height.abs() > peak.abs() {
                    height
                } else {
                    peak
                }
            })
    };
    let places = (0..)
        .zip(&order)
        .filter(|(_, gene)| (**gene as usize) < MEMBERS)
        .map(|(place, _)| place)
        .collect_vec();
    let score = peak(&places);
    let others = (0..RANDOM_SETS).map(|_| {
        peak(
            &sample(&mut random, GENES, MEMBERS)
                .iter()
                .map(|place| place as u32)
                .sorted()
                .collect_vec(),
        )
    });
    let as_far = others.filter(|other| other.abs() >= score.abs()).count();

    let passing = statistics[..MEMBERS]
        .iter()
        .filter(|t| t.abs() > CUT_OFF)
        .count();
    let mut values = vec![("Members that pass alone", format!("{passing} of {MEMBERS}"))];
    let mut series = vec![
        Mark::Thread
            .between(
                Tone::Ink,
                places
                    .iter()
                    .map(|&place| [-0.95, -0.8].map(|y| [place.into(), y])),
            )
            .legend("A gene of the set"),
    ];
    let chart = |series| {
        Panel::chart(
            "2,000 simulated genes",
            Axis::whole("Rank, from the most raised").spanning(0.0, GENES as f64),
            Axis::new("Running sum").spanning(-1.0, 1.0),
            series,
        )
    };
    recorder.show(
        "All genes are ranked by their change, and those of one set are marked.",
        vec![chart(series.clone())],
        &values,
    );
    let corners = places
        .iter()
        .zip(heights(&places))
        .flat_map(|(&place, heights)| heights.map(|height| [place.into(), height]));
    series.push(
        Mark::Line.at(
            Tone::Accent,
            [[0.0; 2]]
                .into_iter()
                .chain(corners)
                .chain([[GENES as f64, 0.0]]),
        ),
    );
    values.extend([
        ("Enrichment score", fixed(score, 2)),
        (
            "p",
            fixed((as_far + 1) as f64 / (RANDOM_SETS + 1) as f64, 3),
        ),
    ]);
    recorder.show(
        "Walk down the ranking, stepping up at each member and sliding down between them.",
        vec![chart(series)],
        &values,
    );
    Ok(())
}
