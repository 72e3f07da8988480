//! A number for each of some genes, from a file or from a test between groups of samples.

use heatweave_formats::network::{Scores, read_scores};
use heatweave_science::Ordered;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::{
    Context, Result, Source, Stage,
    cluster::{MarkerSettings, Markers, ValueScale},
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Scored {
    /// With the column to use, if one was chosen.
    File(Source, Option<String>),
    Markers(Box<Markers>),
}

/// "lineage T".
pub fn group_of(markers: &Markers) -> String {
    let MarkerSettings { track, group, .. } = &markers.settings;
    [track, group].into_iter().flatten().join(" ")
}

/// Each tested gene's p-value, under its label and then its name.
async fn marker_scores(markers: &Markers, context: &Context<'_>) -> Result<Scores> {
    let mut markers = markers.clone();
    // Only p-values are wanted, so values that have no logarithm can be tested as they are.
    if context
        .get(&markers.data)
        .await?
        .dataset
        .values
        .iter()
        .any(|&value| value < 0.0)
    {
        markers.settings.scale = ValueScale::Log2;
    }
    let tests = context.get(&markers).await?;
    let tested = tests.genes.iter().filter(|(.., test)| !test.p.is_nan());
    let (names, values) = tested
        .map(|([name, label], _, test)| ([label, name].iter().dedup().join("|"), test.p))
        .unzip();
    Ok(Scores {
        names,
        values,
        are_p_values: true,
        ..Scores::default()
    })
}

impl Scored {
    pub fn name(&self) -> String {
        match self {
            Self::File(source, _) => source.name.clone(),
            Self::Markers(markers) => format!("the markers of {}", group_of(markers)),
        }
    }
}

impl Stage for Scored {
    type Outcome = Scores;

    async fn run(&self, context: &Context<'_>) -> Result<Scores> {
        match self {
            Self::Markers(markers) => marker_scores(markers, context).await,
            Self::File(source, column) => {
                let scores = context
                    .read_whole(source, |bytes| read_scores(bytes, column.as_deref()))
                    .await?;
                context.pass_on_from(source, &scores.notices);
                Ok(scores)
            }
        }
    }
}

/// Each node's highest value and the row that gives it, with a notice of those that have several
/// or lack one.
pub fn highest_of_each(
    scores: &Scores,
    nodes: &[Option<u32>],
    value: impl Fn(f64) -> f64,
    context: &Context,
) -> Vec<(u32, f64, usize)> {
    let name = |row: usize| scores.names[row].split('|').next().unwrap_or_default();
    let rows = nodes
        .iter()
        .enumerate()
        .filter_map(|(row, node)| Some(((*node)?, scores.values[row], row)));
    let (blank, mut rows): (Vec<_>, Vec<_>) = rows.partition(|row| row.1.is_nan());
    context.notice_about(
        "Without a number",
        "name",
        blank.iter().map(|row| name(row.2)),
    );
    rows.iter_mut().for_each(|row| row.1 = value(row.1));
    let mut rows = rows.ordered_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
    let repeated = rows
        .chunk_by(|a, b| a.0 == b.0)
        .filter(|same| same.len() > 1);
    context.notice_about(
        "Listed more than once, and given the best value",
        "name",
        repeated.map(|same| name(same[0].2)),
    );
    rows.dedup_by_key(|row| row.0);
    rows
}
