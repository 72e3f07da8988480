//! The tests of all genes, and the values of one.

use heatweave_engine::differential::{GenePoints, GeneTest, MarkerSettings, MarkerTests};
use heatweave_science::{
    enrichment::neg_log10_p,
    summary::Moments,
    text::{count, counted},
};
use itertools::Itertools;

use crate::{
    Colour, Course,
    chart::{Scale, Ticks},
    legend::{self, Key, Symbol},
    plot::{Plot, Series, Style},
};

const MOST_LABELLED: usize = 20;

pub(super) fn change_title(tests: &MarkerTests) -> String {
    let quantity = match (tests.has_fold_threshold(), tests.has_fold_changes) {
        (true, _) if !tests.is_signed => "Largest log2 fold change",
        (true, _) => "log2 fold change",
        (_, true) => "log2 fold change for each unit",
        _ => "Difference of means",
    };
    format!("{quantity}: {}", tests.contrast)
}

/// Every tested gene, coloured by its call. A click picks a place in `tests.genes`.
fn called_points(
    name: &str,
    tests: &MarkerTests,
    settings: &MarkerSettings,
    [x, y]: [Scale; 2],
    mut series: Vec<Series>,
    at: fn(&GeneTest) -> [f64; 2],
) -> Plot {
    let genes = &tests.genes[..tests.genes.partition_point(|gene| !gene.test.p.is_nan())];
    let call = |gene: &GeneTest| tests.is_up(&gene.test, settings);
    let colour = |gene| match call(gene) {
        Some(is_up) => (if is_up { Colour::UP } else { Colour::DOWN }).faded(0.75),
        None => Colour::MUTED.faded(0.3),
    };
    let label = |gene: &GeneTest| gene.label().to_owned();
    let best = genes
        .iter()
        .filter(|gene| call(gene).is_some())
        .take(MOST_LABELLED);
    let radius = if genes.len() > 5000 { 1.8 } else { 2.5 };
    series.extend([
        Series::new(
            Style::Points(Symbol::Disc, radius),
            Colour::MUTED,
            genes.iter().map(at),
        )
        .names(genes.iter().map(label))
        .colours(genes.iter().map(colour)),
        Series::new(Style::Labels, Colour::INK, best.clone().map(at)).names(best.map(label)),
    ]);
    let [up, down] = [true, false].map(|is_up| count(tests.called(settings, is_up).count()));
    let description = format!(
        "{name} of {}: {up} genes up and {down} down",
        tests.contrast
    );
    Plot::new(description, x, y, series).tall().keys([
        Key::Symbol(Symbol::Disc, Colour::UP, format!("{up} {}", tests.sides[0])),
        Key::Symbol(
            Symbol::Disc,
            Colour::DOWN,
            format!("{down} {}", tests.sides[1]),
        ),
    ])
}

fn fold_limits(tests: &MarkerTests, settings: &MarkerSettings) -> Vec<[f64; 2]> {
    let least = tests.has_fold_threshold().then(|| settings.fold.log2());
    least
        .into_iter()
        .flat_map(|least| [[-least; 2], [least; 2]])
        .collect()
}

pub fn volcano(tests: &MarkerTests, settings: &MarkerSettings) -> Plot {
    let highest = tests
        .genes
        .iter()
        .map(|gene| neg_log10_p(gene.test.q))
        .fold(0.0, f64::max);
    let rules = vec![
        // Room above the best genes, for their names.
        Series::new(Style::Labels, Colour::INK, [[0.0, 1.15 * highest]]),
        Series::new(
            Style::VerticalRules,
            Colour::MUTED,
            fold_limits(tests, settings),
        ),
        Series::new(
            Style::HorizontalRules,
            Colour::MUTED,
            [[0.0, neg_log10_p(settings.fdr.max(1e-30))]],
        ),
    ];
    let scales = [
        change_title(tests),
        "−log10 false discovery rate".to_owned(),
    ]
    .map(Scale::new);
    called_points("Volcano plot", tests, settings, scales, rules, |gene| {
        [gene.test.difference, neg_log10_p(gene.test.q)]
    })
}

pub fn mean_difference(tests: &MarkerTests, settings: &MarkerSettings) -> Plot {
    let rules = vec![Series::new(
        Style::HorizontalRules,
        Colour::MUTED,
        fold_limits(tests, settings),
    )];
    let title = change_title(tests);
    let scales = [
        "Mean log2 expression",
        title.split(':').next().unwrap_or_default(),
    ]
    .map(Scale::new);
    called_points("MA plot", tests, settings, scales, rules, |gene| {
        [gene.mean, gene.test.difference]
    })
}

pub fn p_values(tests: &MarkerTests) -> Plot {
    let tested = tests.genes.iter().filter(|gene| !gene.test.q.is_nan());
    let (genes, width) = (tested.clone().count(), 0.025);
    let series = vec![
        Series::histogram(
            tested.map(|gene| gene.test.p.min(1.0 - width / 2.0)),
            width,
            Colour::ACCENT,
        ),
        Series::new(
            Style::HorizontalRules,
            Colour::INK,
            [[0.0, genes as f64 * width]],
        )
        .legend("If no gene changed"),
    ];
    Plot::new(
        format!("Histogram of the p-values of {}", counted(genes, "gene")),
        Scale::new("p-value").range(0.0..1.0),
        Scale::new("Genes"),
        series,
    )
}

/// By group, with each group's mean, and with a line through the samples of each subject.
pub fn gene_points(gene: &GenePoints) -> Plot {
    let (factor, units) = (&gene.model.factor, 0..gene.points.len());
    let by = gene
        .model
        .interaction
        .as_ref()
        .filter(|by| !by.levels.is_empty());
    let is_grouped = !factor.levels.is_empty();
    let place = |unit: usize| {
        let spread = if gene.model.subject.is_some() || !is_grouped {
            0.0
        } else {
            0.3 * ((unit as f64 * 0.618).fract() - 0.5)
        };
        let apart = by.filter(|_| is_grouped).map_or(0.0, |by| {
            0.6 * ((by.values[unit] + 0.5) / by.levels.len() as f64 - 0.5)
        });
        [
            factor.values[unit] + apart + spread / by.map_or(1, |by| by.levels.len()) as f64,
            gene.points[unit].1,
        ]
    };
    let mut series = Vec::new();
    for subject in gene.model.subject.iter() {
        let lines = units
            .clone()
            .into_group_map_by(|&unit| subject.values[unit] as usize)
            .into_values()
            .sorted();
        let line = |units: Vec<usize>| {
            units
                .into_iter()
                .map(place)
                .sorted_by(|a, b| a[0].total_cmp(&b[0]))
        };
        series.extend(
            lines.map(|units| Series::new(Style::Line(1.0), Colour::MUTED.faded(0.5), line(units))),
        );
    }
    if !is_grouped {
        let course = Course {
            along: factor.clone(),
            by: by.cloned(),
        };
        let values = gene.points.iter().map(|point| point.1).collect_vec();
        let has_replicates = 2 * course.averaged(&values).iter().flatten().count() <= values.len();
        series.extend(
            course
                .series(&values, Colour::ACCENT, None)
                .into_iter()
                .filter(|_| has_replicates),
        );
    }
    for level in (0..factor.levels.len())
        .filter(|_| by.is_none())
        .map(|level| level as f64)
    {
        let mean = Moments::of(
            units
                .clone()
                .filter(|&unit| factor.values[unit] == level)
                .map(|unit| gene.points[unit].1),
        )
        .mean;
        series.push(Series::new(
            Style::Line(2.0),
            Colour::INK,
            [[level - 0.25, mean], [level + 0.25, mean]],
        ));
    }
    let colour = |unit: usize| {
        let groups = by.or(is_grouped.then_some(factor));
        let colour = groups.map_or(Colour::ACCENT, |groups| {
            let level = groups.values[unit] as usize;
            Colour::of_group(&groups.name, &groups.levels[level], level)
        });
        colour.faded(0.85)
    };
    let points = Series::new(
        Style::Points(Symbol::Disc, if units.len() > 60 { 2.2 } else { 3.5 }),
        Colour::ACCENT,
        units.clone().map(place),
    );
    series.push(
        points
            .names(gene.points.iter().map(|(name, _)| name.clone()))
            .colours(units.map(colour)),
    );
    let x = if is_grouped {
        Scale::new(&factor.name).ticks(Ticks::Named(factor.levels.clone()))
    } else {
        Scale::new(&factor.name)
    };
    let keys = by
        .iter()
        .flat_map(|by| legend::of_levels(&by.name, &by.levels, Symbol::Disc));
    Plot::new(
        format!("{} by {}", gene.gene, factor.name),
        x,
        Scale::new(&gene.quantity),
        series,
    )
    .keys(keys)
}
