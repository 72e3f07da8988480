//! Regulators' activities, and one regulator's targets among all genes.

use heatweave_engine::differential::{Activity, MarkerTests};
use heatweave_science::{enrichment::neg_log10_p, text::counted};

use super::genes::change_title;
use crate::{
    Colour,
    chart::Scale,
    legend::{Key, Symbol},
    plot::{Plot, Series, Style},
};

const MOST_LABELLED: usize = 20;
const SIGNIFICANT: f64 = 0.05;

/// Activity against the regulator's own mRNA. A click picks a regulator.
pub fn activities(found: &[Activity], tests: &MarkerTests) -> Plot {
    let (has_changes, points) = (
        tests
            .genes
            .iter()
            .any(|gene| !gene.test.difference.is_nan()),
        found.iter(),
    );
    let at = |activity: &Activity| {
        let own = activity
            .own
            .map(|own| if has_changes { own.difference } else { own.t });
        [
            own.filter(|own| own.is_finite()).unwrap_or(0.0),
            activity.score,
        ]
    };
    let colour = |activity: &Activity| match activity.q < SIGNIFICANT {
        true => (if activity.score > 0.0 {
            Colour::UP
        } else {
            Colour::DOWN
        })
        .faded(if activity.own.is_some() { 0.85 } else { 0.35 }),
        false => Colour::MUTED.faded(0.3),
    };
    let name = |activity: &Activity| activity.regulator.clone();
    let best = points.clone().take(MOST_LABELLED);
    let series = vec![
        Series::new(Style::VerticalRules, Colour::MUTED, [[0.0; 2]]),
        Series::new(Style::HorizontalRules, Colour::MUTED, [[0.0; 2]]),
        Series::new(
            Style::Points(Symbol::Disc, 3.5),
            Colour::MUTED,
            points.clone().map(at),
        )
        .names(points.clone().map(name))
        .colours(points.map(colour)),
        Series::new(Style::Labels, Colour::INK, best.clone().map(at)).names(best.map(name)),
    ];
    let description = format!(
        "Activities of {} in {}, led by {}",
        counted(found.len(), "regulator"),
        tests.contrast,
        found[0].regulator
    );
    let own = if tests.has_fold_changes {
        "log2 fold change"
    } else {
        "Change"
    };
    let [x, y] = [
        format!("{own} of its own mRNA"),
        "Activity (t of its targets)".to_owned(),
    ]
    .map(Scale::new);
    let key = |colour, text: String| Key::Symbol(Symbol::Disc, colour, text);
    Plot::new(description, x, y, series).tall().keys([
        key(Colour::UP, tests.sides[0].clone()),
        key(Colour::DOWN, tests.sides[1].clone()),
        Key::Heading("Pale, at 0: no mRNA measured".to_owned()),
    ])
}

/// The volcano plot, with the genes that a regulator is known to raise and to lower.
pub fn targets(activity: &Activity, tests: &MarkerTests) -> Plot {
    let at = |gene: usize| {
        let test = tests.genes[gene].test;
        if test.p.is_nan() && tests.experiment.is_none() {
            [test.t, test.t.abs()]
        } else {
            [test.difference, neg_log10_p(test.p)]
        }
    };
    let mut series = vec![Series::new(
        Style::Points(Symbol::Disc, 1.0),
        Colour::MUTED.faded(0.15),
        (0..tests.genes.len())
            .map(at)
            .filter(|[x, y]| (x + y).is_finite()),
    )];
    for (is_raised, colour, legend) in [
        (true, Colour::UP, "activated"),
        (false, Colour::DOWN, "repressed"),
    ] {
        let own = activity
            .targets
            .iter()
            .filter(|(_, weight)| (*weight > 0.0) == is_raised)
            .map(|(gene, _)| *gene as usize);
        let points = Series::new(
            Style::Points(Symbol::Disc, 2.4),
            colour.faded(0.8),
            own.clone().map(at),
        );
        series.push(
            points
                .names(own.map(|gene| tests.genes[gene].label().to_owned()))
                .legend(legend),
        );
    }
    let titles = match tests.has_fold_changes || tests.experiment.is_some() {
        true => [change_title(tests), "−log10 p".to_owned()],
        false => ["Statistic", "Absolute statistic"].map(str::to_owned),
    };
    let [x, y] = titles.map(Scale::new);
    Plot::new(
        format!(
            "The known targets of {} in {}",
            activity.regulator, tests.contrast
        ),
        x,
        y,
        series,
    )
}
