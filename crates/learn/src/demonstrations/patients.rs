//! Survival curves, and what random gene sets do to them.

use heatweave_engine::{Error, Source};
use heatweave_formats::{ReadOptions, Track};
use heatweave_science::{
    Ordered,
    random::stream,
    survival::{
        Band, Cohort, Curve, Group, SignatureSettings, kaplan_meier, log_rank, test_signatures,
    },
};
use rand::RngExt;

use super::kit::*;
use crate::picture::{Series, histogram};

pub fn track<'a>(tracks: &'a [Track], name: &str) -> Result<&'a Track> {
    let track = tracks.iter().find(|track| track.name == name);
    track.ok_or_else(|| Error::invalid(format!("The example has lost its {name} column.")))
}

pub fn cohort(times: &Track, events: &Track) -> Result<Cohort> {
    let events = events
        .values
        .iter()
        .map(|flag| Some(flag == "1"))
        .collect_vec();
    Ok(Cohort::new(
        &times.numbers().unwrap_or_default(),
        &events,
        |patient| patient.to_string(),
    )?)
}

pub fn curves(cohort: &Cohort, groups: &[Group]) -> [Curve; 2] {
    [0, 1].map(|group| {
        kaplan_meier(
            &cohort.only(|patient| groups[patient] == Some(group)),
            Band::LogLog,
        )
    })
}

/// Two curves up to a time, with a mark for each censored patient.
pub fn staircases(curves: &[Curve; 2], names: [&str; 2], until: f64) -> Vec<Series> {
    let mut series = Vec::new();
    for (group, curve) in (0..).zip(curves) {
        let (mut corners, mut censored, mut level) = (vec![[0.0, 1.0]], Vec::new(), 1.0);
        for step in &curve.steps {
            corners.push([step.time.min(until), level]);
            if step.time > until {
                break;
            }
            level = step.survival;
            corners.push([step.time, level]);
            censored.extend((step.censored > 0).then_some([step.time, level]));
        }
        series.push(
            Mark::Line
                .at(Tone::Group(group), corners)
                .legend(names[group as usize]),
        );
        series.push(
            Mark::Specks
                .at(Tone::Ink, censored)
                .legend(["", "Censored"][group as usize]),
        );
    }
    series
}

pub fn survival_axis() -> Axis {
    Axis::new("Survival probability").spanning(0.0, 1.03)
}

pub async fn survival(recorder: &mut Recorder<'_>) -> Result<()> {
    let only_low_risk = recorder.menu("Patients", &["All", "Low clinical risk"])? == 1;
    let source = Source::bundled("alizadeh_survival/patients.tsv", "Lymphoma patients");
    let table = recorder
        .context
        .table(&source, &ReadOptions::default())
        .await?;
    let column = |name: &str| track(&table.columns, name);
    let [times, events, kinds, risks] = [
        column("months")?,
        column("died")?,
        column("subtype")?,
        column("IPI")?,
    ];
    let is_low_risk = |patient: usize| {
        risks.values[patient]
            .parse()
            .is_ok_and(|risk: f64| risk <= 2.0)
    };
    let cohort = cohort(times, events)?.only(|patient| !only_low_risk || is_low_risk(patient));
    let groups = kinds
        .values
        .iter()
        .map(|kind| Some(u32::from(!kind.starts_with("GC"))))
        .collect_vec();
    let (curves, names) = (curves(&cohort, &groups), ["Germinal centre", "Activated"]);

    let mut moments = vec![(
        0.0,
        "At diagnosis everyone is alive, so both curves start at 1.".to_owned(),
    )];
    for (curve, name) in curves.iter().zip(names) {
        for step in &curve.steps {
            let (month, followed) = (fixed(step.time, 1), step.at_risk);
            let happening = match step.events {
                0 => "a patient is censored: seen for the last time, alive. The curve stays level, with one fewer to follow".to_owned(),
                died => format!("{} among the {followed} still followed. The curve is multiplied by {}/{followed}", counted(died, "death"), followed - died),
            };
            moments.push((
                step.time,
                format!("Month {month}, {} group: {happening}.", name.to_lowercase()),
            ));
        }
    }
    let mut moments = moments.lowest_first(|moment| moment.0);
    let end = moments[moments.len() - 1].0;
    moments.push((end, "The curves are complete. The log-rank test asks whether chance alone would part them this far.".to_owned()));
    let p = log_rank(&cohort, &groups)?.test.map_or(1.0, |test| test.p);
    let last = moments.len() - 1;
    for (step, (time, sentence)) in moments.into_iter().enumerate() {
        let months = Axis::new("Months since diagnosis").spanning(0.0, 1.03 * end);
        let chart = Panel::chart(
            "Survival with diffuse large B-cell lymphoma",
            months,
            survival_axis(),
            staircases(&curves, names, time),
        );
        let alive = |group: usize, time| percent(curves[group].survival_at(time));
        let values = if step == last {
            vec![
                ("Patients", cohort.patients().to_string()),
                ("Germinal centre at 5 years", alive(0, 60.0)),
                ("Activated at 5 years", alive(1, 60.0)),
                ("Log-rank p", p_value(p)),
            ]
        } else {
            vec![(names[0], alive(0, time)), (names[1], alive(1, time))]
        };
        recorder.show(sentence, vec![chart], &values);
    }
    Ok(())
}

pub async fn signatures(recorder: &mut Recorder<'_>) -> Result<()> {
    let genes = recorder.count("Genes in a set", 50, [2, 150, 1])?;
    let is_shuffled = recorder.menu("Outcomes", &["Real", "Shuffled among patients"])? == 1;
    let seed = recorder.seed()?;
    let table = recorder.example("breast_nki295", true).await?;
    let tracks = &table.dataset.samples.tracks;
    let mut cohort = cohort(track(tracks, "time")?, track(tracks, "event")?)?;
    if is_shuffled {
        cohort = cohort.shuffled(seed);
    }
    let (expression, mut random) = (&table.dataset.values, stream(seed, 1 << 20));
    let drawn =
        std::iter::repeat_with(|| random.random_range(0..expression.nrows() as u32) as usize);
    let set = drawn.unique().take(genes).collect_vec();
    let settings = SignatureSettings {
        random_sets: 200,
        ..SignatureSettings::default()
    };
    let tests = test_signatures(&cohort, expression, &[set], &settings, recorder.pool).await?;
    let (Some(Some(test)), Some(others)) = (tests.signatures.first(), tests.random.values().next())
    else {
        return Err(Error::invalid(
            "None of these genes varies. Try another draw.",
        ));
    };

    let mut split = staircases(
        &curves(&cohort, &test.groups),
        ["Low score", "High score"],
        f64::INFINITY,
    );
    // With hundreds of patients, the censoring marks would hide the curves.
    split.retain(|series| series.mark == Mark::Line);
    let split = Panel::chart(
        "Breast cancer, split by “our” signature",
        Axis::new("Years"),
        survival_axis(),
        split,
    );
    let p = ("Log-rank p", p_value(test.p()));
    let sentence = format!(
        "“Our” signature is {genes} genes drawn blindly. It splits {} into two halves.",
        counted(cohort.patients(), "patient")
    );
    recorder.show(sentence, vec![split.clone()], std::slice::from_ref(&p));

    let neg_log10_p = |p: f64| (-p.log10()).min(12.0);
    let neg_log10_ps = others
        .p_values
        .iter()
        .copied()
        .map(neg_log10_p)
        .collect_vec();
    let series = vec![
        Mark::Columns(0.45).at(Tone::Muted, histogram(&neg_log10_ps, 12.0, 24)),
        Mark::Uprights
            .at(Tone::Ink, [[neg_log10_p(0.05), 0.0]])
            .legend("p = 0.05"),
        Mark::Uprights
            .at(Tone::Signed(1.0), [[neg_log10_p(test.p()), 0.0]])
            .legend("Ours"),
    ];
    let crowd = Panel::chart(
        "Other random sets",
        Axis::new("−log₁₀ p (further right is more significant)"),
        Axis::new("Share of sets"),
        series,
    );
    let values = [
        p,
        (
            "Random sets with p under 0.05",
            percent(others.share_below(0.05)),
        ),
        ("Empirical p", fixed(test.empirical_p, 2)),
    ];
    let sentence = format!(
        "{} more random sets of the same size take the same test.",
        settings.random_sets
    );
    recorder.show(sentence, vec![split, crowd], &values);
    Ok(())
}
