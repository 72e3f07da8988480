//! One experiment of RNA-seq, from its counts to the regulator behind its changes.

use heatweave_engine::{
    data::{Data, Step},
    differential::{Activities, MarkerSettings, Markers, Results, Test},
};
use heatweave_science::{enrichment::neg_log10_p, summary::median, text::count};

use super::kit::*;
use crate::picture::histogram;

const EXPERIMENT: &str = "prostate_li";
/// One gene in so many is drawn.
const THINNING: usize = 5;

fn markers(data: Data, test: Test) -> Results {
    let mut settings = MarkerSettings::default();
    settings.design.test = test;
    Results::Tested(Box::new(Markers {
        data,
        settings,
        clusters: None,
    }))
}

pub async fn depths(recorder: &mut Recorder<'_>) -> Result<()> {
    let data = recorder
        .dataset(EXPERIMENT)?
        .with_steps([Step::USUAL_FOR_COUNTS[0].clone()]);
    let table = recorder.run(&data).await?;
    let (names, counts) = (&table.dataset.samples.names, &table.dataset.values);
    let others = names[1..].iter().rev().collect_vec();
    let other = names.len() - 1 - recorder.menu("Compare with", &others)?;
    let scaled = recorder
        .run(&data.with_steps([data.steps[0].clone(), Step::Tmm]))
        .await?;
    let reads = counts
        .columns()
        .into_iter()
        .map(|column| f64::from(column.sum()) / 1e6)
        .collect_vec();
    let steps = [
        (
            counts,
            false,
            "Reads",
            "As counted, a few busy genes fill the chart, and thousands of others hide in its corner.",
        ),
        (
            counts,
            true,
            "log2 reads",
            "On a log scale each step is a doubling, and every gene can be seen. The cloud lies off the diagonal.",
        ),
        (
            &scaled.dataset.values,
            true,
            "log2 counts per million",
            "Each sample is scaled to the same depth. Now only real changes and noise leave the diagonal.",
        ),
    ];
    for (values, is_logged, quantity, sentence) in steps {
        let pairs = values
            .rows()
            .into_iter()
            .map(|gene| [gene[0], gene[other]].map(f64::from))
            .collect_vec();
        let ratio = median(
            pairs
                .iter()
                .filter(|pair| pair[0].min(pair[1]) > 0.0)
                .map(|pair| pair[1] / pair[0]),
        );
        let places = pairs
            .iter()
            .step_by(THINNING)
            .map(|pair| {
                pair.map(|value| {
                    if is_logged {
                        (value + 1.0).log2()
                    } else {
                        value
                    }
                })
            })
            .collect_vec();
        let most = places.iter().flatten().copied().fold(0.0, f64::max);
        let series = vec![
            Mark::Specks.at(Tone::Accent, places),
            Mark::Thread
                .at(Tone::Ink, [[0.0; 2], [most; 2]])
                .legend("The same in both"),
        ];
        let [x, y] =
            [0, other].map(|sample| Axis::new(&format!("{quantity} in {}", names[sample])));
        let values = [
            ("Million reads in the first", fixed(reads[0], 1)),
            ("In the other", fixed(reads[other], 1)),
            ("Ratio of a typical gene", fixed(ratio, 2)),
        ];
        recorder.show(
            sentence,
            vec![Panel::chart("Each point is a gene", x, y, series)],
            &values,
        );
    }
    Ok(())
}

pub async fn replicates(recorder: &mut Recorder<'_>) -> Result<()> {
    let kept = recorder.count("Replicates", 3, [2, 3, 1])?;
    let mut data = recorder.dataset(EXPERIMENT)?;
    let names = recorder.run(&data).await?.dataset.samples.names.clone();
    data.samples.left_out = names
        .into_iter()
        .filter(|name| {
            name.rsplit('_')
                .next()
                .and_then(|number| number.parse().ok())
                > Some(kept)
        })
        .collect();
    let steps = [
        (
            Test::Welch,
            "Welch's t-test",
            "Each gene's noise is judged from its own few values.",
        ),
        (
            Test::Voom,
            "The moderated t-test",
            "Each gene's noise is pulled towards that of the genes of its abundance.",
        ),
    ];
    for (test, title, sentence) in steps {
        let tests = recorder
            .run(&markers(
                data.with_steps(Step::USUAL_FOR_COUNTS.to_vec()),
                test,
            ))
            .await?;
        let tested = tests
            .genes
            .iter()
            .map(|gene| gene.test)
            .filter(|test| !test.p.is_nan())
            .collect_vec();
        let drawn = tested
            .iter()
            .enumerate()
            .filter(|(at, _)| *at < 500 || at % THINNING == 0)
            .map(|(_, test)| test);
        let tone = |q: f64| if q < 0.05 { Tone::Accent } else { Tone::Faint };
        let series = vec![
            Mark::Specks
                .at(
                    Tone::Accent,
                    drawn
                        .clone()
                        .map(|test| [test.difference, neg_log10_p(test.p)]),
                )
                .tones(drawn.map(|test| tone(test.q)).collect())
                .legend("False discovery rate under 5%"),
        ];
        let slight = tested
            .iter()
            .take(100)
            .filter(|test| test.difference.abs() < 1.0)
            .count();
        let chart = Panel::chart(
            title,
            Axis::new("log2 fold change").spanning(-8.0, 8.0),
            Axis::new("−log10 p").spanning(0.0, 12.0),
            series,
        );
        let values = [
            (
                "Genes found",
                count(tested.iter().filter(|test| test.q < 0.05).count()),
            ),
            (
                "Of the top 100, changed less than twofold",
                slight.to_string(),
            ),
        ];
        recorder.show(sentence, vec![chart], &values);
    }
    Ok(())
}

pub async fn activity(recorder: &mut Recorder<'_>) -> Result<()> {
    const FACTORS: [&str; 5] = ["AR", "ATF4", "E2F1", "TP53", "GATA1"];
    const REACH: f64 = 15.0;
    let factor = FACTORS[recorder.menu("Factor", &FACTORS)?];
    let results = markers(recorder.dataset(EXPERIMENT)?, Test::Voom);
    let tests = recorder.run(&results).await?;
    let found = recorder
        .run(&Activities {
            results,
            organism: None,
            targets: Default::default(),
        })
        .await?;
    let rank = found
        .iter()
        .position(|activity| activity.regulator == factor);
    require!(
        rank.is_some(),
        "{factor} has too few targets among these genes."
    );
    let (rank, own) = rank
        .map(|rank| (rank, &found[rank]))
        .expect("checked above");
    let outline = |values: Vec<f64>| {
        let shifted = values
            .iter()
            .filter(|t| !t.is_nan())
            .map(|t| t.clamp(-REACH, REACH) + REACH)
            .collect_vec();
        histogram(&shifted, 2.0 * REACH, 15)
            .into_iter()
            .map(|[t, share]| [t - REACH, 100.0 * share])
    };
    let targets = own
        .targets
        .iter()
        .map(|&(gene, weight)| tests.genes[gene as usize].test.t * f64::from(weight).signum());
    let mut series = vec![
        Mark::Columns(1.8)
            .at(
                Tone::Faint,
                outline(tests.genes.iter().map(|gene| gene.test.t).collect()),
            )
            .legend("All genes"),
    ];
    let mut values = vec![(
        "Its own log2 fold change",
        fixed(own.own.map_or(f64::NAN, |test| test.difference), 2),
    )];
    let chart = |series| {
        Panel::chart(
            "Prostate cells given an androgen",
            Axis::new("Change, as a t statistic"),
            Axis::new("Genes (%)"),
            series,
        )
    };
    recorder.show(
        "Most genes have hardly changed, and as many have risen as have fallen.",
        vec![chart(series.clone())],
        &values,
    );
    series.push(
        Mark::Line
            .at(Tone::Accent, outline(targets.collect()))
            .legend("Its known targets"),
    );
    values.extend([
        ("Targets", own.targets.len().to_string()),
        ("Activity", fixed(own.score, 1)),
        ("Rank", (rank + 1).to_string()),
        ("Factors", found.len().to_string()),
    ]);
    let sentence = format!(
        "These are the known targets of {factor}. One that it represses is counted with its sign turned round."
    );
    recorder.show(sentence, vec![chart(series)], &values);
    Ok(())
}
