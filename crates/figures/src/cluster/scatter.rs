use heatweave_engine::{
    cluster::{PairDistances, Projection},
    data::{Loaded, Side},
};
use heatweave_science::{
    distance::Metric,
    summary::{Moments, ranks},
    text::{counted, significant},
};
use heatweave_settings::Choice;
use itertools::Itertools;

use crate::{
    Colour, Panels,
    chart::{Scale, Ticks},
    heat_map::AnnotationBar,
    legend::Symbol,
    plot::{Plot, Series, Style},
};

/// A click picks a place in `projection.items`.
pub fn pca(
    projection: &Projection,
    table: &Loaded,
    side: Side,
    components: [usize; 2],
    bar: Option<&AnnotationBar>,
) -> Plot {
    let axes = components.map(|component| component.clamp(1, projection.shares.len()) - 1);
    let [x, y] = axes.map(|axis| {
        Scale::new(format!(
            "PC{} ({:.1}% of the variance)",
            axis + 1,
            100.0 * projection.shares[axis]
        ))
    });
    let items = projection
        .items
        .iter()
        .map(|(item, _)| *item as usize)
        .collect_vec();
    let (radius, opacity) = if items.len() > 400 {
        (2.2, 0.6)
    } else {
        (4.5, 0.9)
    };
    let points = (0..items.len()).map(|at| axes.map(|axis| projection.scores[(axis, at)].into()));
    let series = Series::new(
        Style::Points(Symbol::Disc, radius),
        Colour::MUTED.faded(opacity),
        points,
    )
    .names(items.iter().map(|&item| table.full_name(side, item)))
    .colours(
        bar.iter()
            .flat_map(|bar| items.iter().map(|&item| bar.colours[item].faded(opacity))),
    );
    let coloured = bar.map(|bar| format!(", coloured by {}", bar.name));
    let description = format!(
        "PCA of {}{}",
        counted(items.len(), side.noun()),
        coloured.unwrap_or_default()
    );
    Plot::new(description, x, y, vec![series])
        .keys(bar.into_iter().flat_map(|bar| bar.keys.clone()))
}

/// Two genes in four forms, each under the distances that are measured on it.
pub fn gene_pair(pair: &PairDistances) -> Panels {
    let [(first, a), (second, b)] = &pair.genes;
    let shared = a
        .iter()
        .zip(b)
        .zip(&pair.samples)
        .filter(|((a, b), _)| !a.is_nan() && !b.is_nan());
    let (a, b, samples): (Vec<f32>, Vec<f32>, Vec<String>) = shared
        .map(|((&a, &b), name)| (a, b, name.clone()))
        .multiunzip();
    let title = |metrics: &[Metric]| {
        let measured = pair
            .distances
            .iter()
            .filter(|(metric, _)| metrics.contains(metric));
        "Distance: ".to_owned()
            + &measured
                .map(|(metric, distance)| {
                    format!(
                        "{} {}",
                        metric.label().trim_end_matches(" correlation"),
                        significant(*distance, 3)
                    )
                })
                .join(", ")
    };
    let profiles = |quantity: &str, values: [&[f32]; 2]| {
        let lines =
            values
                .into_iter()
                .zip([first, second])
                .enumerate()
                .map(|(at, (values, name))| {
                    let points = (1..)
                        .map(f64::from)
                        .zip(values)
                        .map(|(x, &y)| [x, y.into()]);
                    Series::new(Style::Line(1.25), Colour::series(at), points).legend(name)
                });
        Plot::new(
            "",
            Scale::new("Sample, in the file's order").ticks(Ticks::Whole),
            Scale::new(quantity),
            lines.collect(),
        )
    };
    let scatter = |form: &str, [a, b]: [&[f32]; 2]| {
        let points = a.iter().zip(b).map(|(&a, &b)| [a.into(), b.into()]);
        let dots = Series::new(
            Style::Points(Symbol::Disc, 2.75),
            Colour::ACCENT.faded(0.7),
            points,
        )
        .names(samples.clone());
        let origin = [Style::VerticalRules, Style::HorizontalRules]
            .map(|style| Series::new(style, Colour::MUTED, [[0.0, 0.0]]));
        let [x, y] = [first, second].map(|name| Scale::new(format!("{form} of {name}")));
        Plot::new("", x, y, origin.into_iter().chain([dots]).collect())
    };
    let z_scores = |values: &[f32]| {
        let moments = Moments::of(values.iter().copied());
        values
            .iter()
            .map(|&value| moments.z_score(value.into()) as f32)
            .collect_vec()
    };
    Panels {
        keys: Vec::new(),
        description: format!("{first} against {second} under each metric"),
        plots: vec![
            (
                title(&[Metric::Euclidean, Metric::Manhattan]),
                profiles("Value", [&a, &b]),
            ),
            (
                title(&[Metric::Pearson, Metric::AbsolutePearson]),
                profiles("Z-score", [&z_scores(&a), &z_scores(&b)]),
            ),
            (title(&[Metric::Uncentred]), scatter("Value", [&a, &b])),
            (
                title(&[Metric::Spearman, Metric::Kendall]),
                scatter("Rank", [&ranks(&a), &ranks(&b)]),
            ),
        ],
    }
}
