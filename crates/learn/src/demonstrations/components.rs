//! Principal components, and whether the groups that they show are real.

use heatweave_engine::data::Loaded;
use heatweave_science::{
    distance::Metric,
    hierarchy::{Linkage, agglomerate},
    pca::components_now,
    summary::Moments,
    survival::log_rank,
    validation::{
        consensus::{ConsensusSettings, consensus},
        shuffled,
    },
};

use super::{kit::*, patients};
use crate::picture::groups;

/// A row for each sample, with each gene centred.
fn samples(table: &Loaded) -> Matrix {
    let values = &table.dataset.values;
    Matrix::from_shape_fn((values.ncols(), values.nrows()), |(sample, gene)| {
        values[(gene, sample)] - table.moments[gene].mean as f32
    })
}

pub fn shadow(recorder: &mut Recorder) -> Result<()> {
    let chosen = recorder
        .slider("Angle of the line", 150.0, [0.0, 180.0, 5.0])?
        .to_radians();
    let points = &recorder.board.points;
    require!(points.len() >= 3, "Paint at least three points.");
    let moments = [0, 1].map(|axis| Moments::of(points.iter().map(|point| point[axis])));
    let (middle, total) = (
        moments.map(|axis| axis.mean),
        moments
            .iter()
            .map(|axis| axis.deviation.powi(2))
            .sum::<f64>(),
    );
    require!(total > 0.0, "Move the points apart.");
    let best = components_now(
        Matrix::from_shape_fn((points.len(), 2), |(at, axis)| {
            (points[at][axis] - middle[axis]) as f32
        })
        .view(),
        1,
    )
    .loadings;
    let best = f64::from(best[(0, 1)]).atan2(best[(0, 0)].into());
    let steps = [
        (
            chosen,
            "Each point casts a shadow on your line. The wider the shadows spread, the more of the data the line keeps.",
        ),
        (
            best,
            "No line keeps more than this one, the first principal component.",
        ),
        (
            best + std::f64::consts::FRAC_PI_2,
            "The second component stands at a right angle to the first, and keeps the rest.",
        ),
    ];
    for (angle, sentence) in steps {
        let way = [angle.cos(), angle.sin()];
        let along =
            |point: &Place| (point[0] - middle[0]) * way[0] + (point[1] - middle[1]) * way[1];
        let on_line = |reach: f64| [0, 1].map(|axis| middle[axis] + reach * way[axis]);
        let mut panel = Panel::plane(vec![
            Mark::Thread.between(
                Tone::Faint,
                points.iter().map(|point| [*point, on_line(along(point))]),
            ),
            Mark::Line.at(Tone::Ink, [-16.0, 16.0].map(on_line)),
            Mark::Specks
                .at(
                    Tone::Group(1),
                    points.iter().map(|point| on_line(along(point))),
                )
                .legend("Shadow"),
            Mark::Dots.at(Tone::Accent, points.iter().copied()),
        ]);
        "Each point is a sample".clone_into(&mut panel.title);
        if let crate::picture::Body::Chart { axes, .. } = &mut panel.body {
            axes.iter_mut()
                .for_each(|axis| axis.title = axis.title.replace("in sample", "of gene"));
        }
        let kept = Moments::of(points.iter().map(along)).deviation.powi(2) / total;
        recorder.show(sentence, vec![panel], &[("Variance kept", percent(kept))]);
    }
    Ok(())
}

pub async fn leukaemias(recorder: &mut Recorder<'_>) -> Result<()> {
    let upwards = recorder.count("Component upwards", 2, [2, 6, 1])?;
    let table = recorder
        .run(&recorder.dataset("all_chiaretti_1000")?)
        .await?;
    let found = components_now(samples(&table).view(), 6);
    let place = |sample: usize| {
        [0, upwards - 1].map(|component| f64::from(found.scores[(component, sample)]))
    };
    let (levels, labels) = patients::track(&table.dataset.samples.tracks, "lineage")?.levels();
    let of_level = |(level, name): (u32, &String)| {
        Mark::Dots
            .at(
                Tone::Level(level),
                labels
                    .iter()
                    .positions(|&own| own == Some(level))
                    .map(place),
            )
            .legend(name)
    };
    let steps = [
        (
            vec![Mark::Dots.at(Tone::Muted, (0..labels.len()).map(place))],
            "Each leukaemia had 1,000 numbers, and now has two.",
        ),
        (
            (0..).zip(&levels).map(of_level).collect(),
            "The colours are the diagnoses, which the components were never told.",
        ),
    ];
    for (series, sentence) in steps {
        let chart = Panel::chart(
            "128 leukaemias",
            Axis::new("PC1"),
            Axis::new(&format!("PC{upwards}")),
            series,
        );
        recorder.show(
            sentence,
            vec![chart],
            &[
                ("Variance across", percent(found.shares[0])),
                ("Variance upwards", percent(found.shares[upwards - 1])),
            ],
        );
    }
    Ok(())
}

pub async fn batch(recorder: &mut Recorder<'_>) -> Result<()> {
    let component = recorder.count("Component", 1, [1, 4, 1])?;
    let table = recorder.example("dlbcl_lenz", true).await?;
    let rows = samples(&table);
    let labels = agglomerate(
        rows.view(),
        Metric::Pearson,
        Linkage::Average,
        recorder.pool,
    )
    .await?
    .tree
    .cut(2);
    let scores = heatweave_science::pca::components(rows.view(), 4, recorder.pool)
        .await?
        .scores;
    let (tones, tracks) = (groups(&labels), &table.dataset.samples.tracks);
    let score = |component: usize, patient: usize| f64::from(scores[(component, patient)]);
    let leading = labels
        .iter()
        .take_while(|&&label| label == labels[0])
        .count();
    let values = [
        ("First run", leading.to_string()),
        (
            "Changes of cluster along the file",
            (labels.iter().dedup().count() - 1).to_string(),
        ),
    ];

    let cloud = Mark::Specks
        .at(
            Tone::Muted,
            (0..labels.len()).map(|patient| [score(0, patient), score(1, patient)]),
        )
        .tones(tones.clone());
    let chart = Panel::chart(
        "414 lymphomas",
        Axis::new("PC1"),
        Axis::new("PC2"),
        vec![cloud],
    );
    recorder.show(
        "The patients fall into two clusters, with nobody between them.",
        vec![chart],
        &[],
    );

    let cohort = patients::cohort(
        patients::track(tracks, "time")?,
        patients::track(tracks, "event")?,
    )?;
    let members = labels.iter().map(|&label| Some(label as _)).collect_vec();
    let series = patients::staircases(
        &patients::curves(&cohort, &members),
        ["Cluster 1", "Cluster 2"],
        10.0,
    );
    let p = log_rank(&cohort, &members)?
        .test
        .map_or(f64::NAN, |test| test.p);
    let chart = Panel::chart(
        "Their survival",
        Axis::new("Years"),
        patients::survival_axis(),
        series,
    );
    recorder.show(
        "One cluster lives longer. It looks like a discovery.",
        vec![chart],
        &[("Log-rank p", p_value(p))],
    );

    let along = Mark::Specks
        .at(
            Tone::Muted,
            (0..labels.len()).map(|patient| [patient as f64 + 1.0, score(component - 1, patient)]),
        )
        .tones(tones);
    let chart = Panel::chart(
        "In the order of the file",
        Axis::whole("Patient"),
        Axis::new(&format!("PC{component}")),
        vec![along],
    );
    recorder.show(
        "But the clusters are simply the first part of the file and the rest.",
        vec![chart],
        &values,
    );
    Ok(())
}

pub async fn stable(recorder: &mut Recorder<'_>) -> Result<()> {
    let is_noise = recorder.menu("Data", &["Leukaemias", "Each gene shuffled"])? == 1;
    let clusters = recorder.count("K", 2, [2, 5, 1])?;
    let table = recorder
        .run(&recorder.dataset("all_chiaretti_1000")?)
        .await?;
    let rows = samples(&table).slice(ndarray::s![..;3, ..]).to_shared();
    let rows = if is_noise {
        shuffled(&rows.t().as_standard_layout().to_shared(), 1)
            .t()
            .as_standard_layout()
            .to_shared()
    } else {
        rows
    };
    let settings = ConsensusSettings {
        most_clusters: 5,
        resamples: 100,
        ..ConsensusSettings::default()
    };
    let found = consensus(
        &rows,
        Metric::Pearson,
        Linkage::Ward,
        &settings,
        recorder.pool,
    )
    .await?;
    let (order, level) = (
        found.tally.tree(clusters, recorder.pool).await?.order(),
        &found.levels[clusters - 2],
    );
    let share = |a: usize, b: usize| {
        if a == b {
            1.0
        } else {
            found
                .tally
                .share([a, b].map(|at| order[at] as usize), clusters)
                .into()
        }
    };
    let grid = Panel::grid(
        "How often two patients were together",
        &vec![String::new(); order.len()],
        1.0,
        &share,
    );
    let references = found.levels.iter().flat_map(|level| {
        level
            .references
            .iter()
            .map(|&other| [level.clusters as f64, 100.0 * other])
    });
    let series = vec![
        Mark::Specks
            .at(Tone::Faint, references)
            .legend("Data without groups"),
        Mark::Dots
            .at(
                Tone::Accent,
                found
                    .levels
                    .iter()
                    .map(|level| [level.clusters as f64, 100.0 * level.ambiguity]),
            )
            .legend("This data"),
    ];
    let chart = Panel::chart(
        "Against chance",
        Axis::whole("K"),
        Axis::new("Ambiguous pairs (%)"),
        series,
    );
    let sentence = format!(
        "{} were clustered 100 times, each time without a random fifth of them.",
        counted(order.len(), "patient")
    );
    recorder.show(
        sentence,
        vec![grid, chart],
        &[
            ("Ambiguous pairs", percent(level.ambiguity)),
            ("p", fixed(level.p, 3)),
        ],
    );
    Ok(())
}
