//! Plots for choosing K and for validating clusters. A click on a point over K picks K − 1.

use heatweave_engine::cluster::{ElbowCurve, Fit, SilhouetteWidths};
use heatweave_science::{
    partition::{GapStatistic, clusters_by_gap},
    text::significant,
};
use itertools::Itertools;

use crate::{
    Colour, Panels,
    chart::{Scale, Ticks},
    legend::Symbol,
    plot::{Plot, Series, Style},
};

fn over_k(
    description: String,
    quantity: &str,
    values: &[f64],
    chosen: usize,
    mut series: Vec<Series>,
) -> Plot {
    let points = || {
        (1..)
            .map(f64::from)
            .zip(values)
            .map(|(k, &value)| [k, value])
    };
    series.extend([
        Series::new(Style::Line(1.5), Colour::MUTED, points()),
        Series::new(Style::Points(Symbol::Disc, 3.5), Colour::MUTED, points())
            .names((1..=values.len()).map(|k| format!("Click for K = {k}"))),
        Series::new(
            Style::Points(Symbol::Disc, 6.0),
            Colour::ACCENT,
            points().filter(|point| point[0] == chosen as f64),
        ),
    ]);
    Plot::new(
        description,
        Scale::new("Number of clusters, K").ticks(Ticks::Whole),
        Scale::new(quantity),
        series,
    )
}

pub fn elbow(curve: &ElbowCurve, chosen: usize) -> Plot {
    let sums = &curve.sums_of_squares;
    let total = sums
        .first()
        .copied()
        .filter(|&total| total > 0.0)
        .unwrap_or(1.0);
    let description = format!(
        "Elbow plot of the sum of squares for 1 to {} clusters, with K = {chosen} chosen",
        sums.len()
    );
    over_k(
        description,
        "Sum of squares left (%)",
        &sums.iter().map(|sum| 100.0 * sum / total).collect_vec(),
        chosen,
        Vec::new(),
    )
}

pub fn elbow_and_silhouette(curve: &ElbowCurve, chosen: usize) -> Panels {
    let widths = (2..).zip(&curve.silhouettes[1..]);
    let peak = widths
        .max_by(|a, b| a.1.total_cmp(b.1))
        .map_or(1, |(k, _)| k);
    Panels {
        keys: Vec::new(),
        description: format!(
            "Elbow plot and mean silhouettes, highest at K = {peak}, with K = {chosen} chosen"
        ),
        plots: vec![
            ("Elbow".to_owned(), elbow(curve, chosen)),
            (
                format!("Silhouette: highest at K = {peak}"),
                over_k(
                    String::new(),
                    "Mean silhouette",
                    &curve.silhouettes,
                    chosen,
                    Vec::new(),
                ),
            ),
        ],
    }
}

pub fn gap(gaps: &[GapStatistic], chosen: usize) -> Panels {
    let verdict = clusters_by_gap(gaps)
        .map_or(format!("still rising at K = {}", gaps.len()), |k| {
            format!("levels off at K = {k}")
        });
    // The rule stops at the first level stretch, and so can miss well-parted groups further on.
    let peak = gaps
        .iter()
        .position_max_by(|a, b| a.gap.total_cmp(&b.gap))
        .map(|at| at + 1);
    let later = peak.filter(|&peak| clusters_by_gap(gaps).is_some_and(|k| k < peak));
    let verdict = verdict
        + &later
            .map(|peak| format!(", but is highest at K = {peak}"))
            .unwrap_or_default();
    let edge = |sign: f64| {
        (1..=gaps.len() as u32)
            .zip(gaps)
            .map(move |(k, gap)| [k.into(), gap.gap + sign * gap.standard_error])
            .collect_vec()
    };
    let band = Series::new(
        Style::Area,
        Colour::ACCENT.faded(0.2),
        edge(1.0).into_iter().chain(edge(-1.0).into_iter().rev()),
    );
    let values = gaps.iter().map(|gap| gap.gap).collect_vec();
    let plot = over_k(
        String::new(),
        "Gap from uniform noise",
        &values,
        chosen,
        vec![band.legend("± 1 standard error")],
    );
    Panels {
        keys: Vec::new(),
        description: format!("Gap statistic: {verdict}"),
        plots: vec![(format!("Gap: {verdict}"), plot)],
    }
}

/// Every width, cluster by cluster; and beside them the restarts, if there were any.
pub fn silhouettes(widths: &SilhouetteWidths, fit: Option<&Fit>) -> Panels {
    let sorted = widths
        .items
        .iter()
        .map(|item| (item.1, item.2))
        .sorted_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)))
        .collect_vec();
    let (mut series, mut start) = (Vec::new(), 0.0);
    for cluster in sorted.chunk_by(|a, b| a.0 == b.0) {
        let (label, end) = (cluster[0].0 as usize, start + cluster.len() as f64);
        let steps = (0..)
            .map(f64::from)
            .zip(cluster)
            .flat_map(|(at, item)| [at, at + 1.0].map(|x| [start + x, item.1.into()]));
        let shape = Series::new(
            Style::Area,
            Colour::of_cluster(label),
            [[start, 0.0]].into_iter().chain(steps).chain([[end, 0.0]]),
        );
        series.push(if widths.clusters.len() <= 12 {
            shape.legend(format!("Cluster {}", widths.clusters[label]))
        } else {
            shape
        });
        start = end;
    }
    series.push(Series::new(
        Style::HorizontalRules,
        Colour::INK,
        [[0.0, widths.mean]],
    ));
    let mean = significant(widths.mean, 2);
    let members = Scale::new("Members of each cluster, best first").ticks(Ticks::None);
    let mut plots = vec![(
        format!("Silhouettes: mean {mean}"),
        Plot::new("", members, Scale::new("Silhouette"), series),
    )];
    plots.extend(
        fit.filter(|fit| !fit.objectives.is_empty())
            .map(|fit| restarts(&fit.objectives)),
    );
    Panels {
        keys: Vec::new(),
        description: format!("Silhouette plot with mean {mean}"),
        plots,
    }
}

fn restarts(objectives: &[f64]) -> (String, Plot) {
    let best = objectives.iter().copied().fold(f64::INFINITY, f64::min);
    let excess = objectives
        .iter()
        .map(|objective| 100.0 * (objective - best) / best.max(f64::MIN_POSITIVE))
        .collect_vec();
    let points = (1..)
        .map(f64::from)
        .zip(&excess)
        .map(|(restart, &excess)| [restart, excess]);
    let series = Series::new(Style::Points(Symbol::Disc, 4.0), Colour::ACCENT, points).names(
        objectives
            .iter()
            .map(|&objective| format!("Objective {}", significant(objective, 7))),
    );
    let reached = excess.iter().filter(|&&excess| excess < 1e-4).count();
    let plot = Plot::new(
        "",
        Scale::new("Restart").ticks(Ticks::Whole),
        Scale::new("Objective above the best (%)"),
        vec![series],
    );
    (
        format!(
            "Restarts: {reached} of {} reached the best found",
            objectives.len()
        ),
        plot,
    )
}
