//! Whether clusters hold, and how well they can be told apart.

use heatweave_engine::cluster::{Classified, ClusterStability, ConsensusClusters, Origin};
use heatweave_science::text::{counted, significant};
use itertools::Itertools;

use crate::{
    Colour,
    chart::{Scale, Ticks},
    legend::{Key, Symbol},
    plot::{Plot, Series, Style},
};

/// Spreads points that share a place, without chance.
fn jitter(at: usize, width: f64) -> f64 {
    width * ((at as f64 * 0.618 + 0.5).fract() - 0.5)
}

pub fn stability(clusters: &[ClusterStability]) -> Plot {
    let bars = (1..)
        .map(f64::from)
        .zip(clusters)
        .map(|(number, own)| [number, own.jaccard]);
    let names = (1..).zip(clusters).map(|(number, own): (u32, _)| {
        format!("Cluster {number}, of {}: {}", own.size, own.verdict())
    });
    let series = vec![
        Series::new(Style::Columns(0.7), Colour::ACCENT, bars)
            .names(names)
            .colours((0..clusters.len()).map(Colour::of_cluster)),
        Series::new(
            Style::HorizontalRules,
            Colour::INK,
            [[0.0, ClusterStability::STABLE]],
        )
        .legend("Stable from 0.75"),
    ];
    let stable = clusters
        .iter()
        .filter(|own| own.verdict() == "stable")
        .count();
    Plot::new(
        format!(
            "Stability of {}, of which {stable} hold",
            counted(clusters.len(), "cluster")
        ),
        Scale::new("Cluster").ticks(Ticks::Whole),
        Scale::new("Jaccard index").range(0.0..1.0),
        series,
    )
}

/// A click on a point picks K − 2.
pub fn ambiguity(found: &ConsensusClusters) -> Plot {
    let levels = || found.levels.iter();
    let own = || levels().map(|level| [level.clusters as f64, level.ambiguity]);
    let references = levels().flat_map(|level| {
        level
            .references
            .iter()
            .enumerate()
            .map(|(at, &share)| [level.clusters as f64 + jitter(at, 0.3), share])
    });
    let names = levels().map(|level| {
        format!(
            "Click for K = {}\np = {}",
            level.clusters,
            significant(level.p, 2)
        )
    });
    let series = vec![
        Series::new(
            Style::Points(Symbol::Disc, 1.8),
            Colour::MUTED.faded(0.5),
            references,
        )
        .legend("Data without groups"),
        Series::new(Style::Line(1.5), Colour::ACCENT, own()),
        Series::new(Style::Points(Symbol::Disc, 3.5), Colour::ACCENT, own())
            .names(names)
            .legend("This table"),
        Series::new(
            Style::Points(Symbol::Disc, 6.0),
            Colour::ACCENT,
            own().skip(found.clusters - 2).take(1),
        ),
    ];
    Plot::new(
        format!(
            "Ambiguous pairs for each K, beside data without groups, with K = {} chosen",
            found.clusters
        ),
        Scale::new("Number of clusters, K").ticks(Ticks::Whole),
        Scale::new("Ambiguous pairs (PAC)"),
        series,
    )
}

/// Each sample over the group that it is given, in the colour of the group that it is known to be in.
pub fn predictions(found: &Classified) -> Plot {
    let series = |is_known: bool, symbol, radius| {
        let samples = found
            .samples
            .iter()
            .filter(|sample| sample.1 != Origin::Unlike && (sample.1 != Origin::New) == is_known)
            .collect_vec();
        let points = samples.iter().enumerate().map(|(at, (.., own))| {
            [
                f64::from(own.class) + jitter(at, 0.6),
                own.probabilities[own.class as usize],
            ]
        });
        let colours = samples.iter().map(|sample| match sample.1 {
            Origin::Known(group) => {
                Colour::of_group(&found.title, &found.groups[group as usize], group as usize)
                    .faded(0.8)
            }
            _ => Colour::INK,
        });
        Series::new(Style::Points(symbol, radius), Colour::INK, points)
            .colours(colours)
            .names(samples.iter().map(|sample| sample.0.clone()))
    };
    let groups = crate::legend::of_levels(&found.title, &found.groups, Symbol::Disc).into_iter();
    let new = found
        .samples
        .iter()
        .any(|sample| sample.1 == Origin::New)
        .then(|| Key::Symbol(Symbol::Diamond, Colour::INK, "new".to_owned()));
    Plot::new(
        format!(
            "Samples classified by {}, {:.0}% of them rightly when held out",
            found.title,
            100.0 * found.accuracy()
        ),
        Scale::new(format!("Predicted {}", found.title)).ticks(Ticks::Named(found.groups.clone())),
        Scale::new("Probability").range(1.0 / found.groups.len() as f64 - 0.03..1.03),
        vec![
            series(true, Symbol::Disc, 3.2),
            series(false, Symbol::Diamond, 3.8),
        ],
    )
    .keys(groups.chain(new))
}

pub fn gene_counts(found: &Classified) -> Plot {
    let points = || {
        found
            .tried
            .iter()
            .map(|&(genes, accuracy)| [genes as f64, 100.0 * accuracy])
    };
    let series = vec![
        Series::new(
            Style::VerticalRules,
            Colour::MUTED,
            [[found.genes.len() as f64, 0.0]],
        ),
        Series::new(Style::Line(1.5), Colour::ACCENT, points()),
        Series::new(Style::Points(Symbol::Disc, 2.5), Colour::ACCENT, points()),
    ];
    Plot::new(
        format!(
            "Accuracy by the number of genes, of which {} are used",
            found.genes.len()
        ),
        Scale::new("Genes").ticks(Ticks::Logarithmic),
        Scale::new("Accuracy (%)"),
        series,
    )
}
