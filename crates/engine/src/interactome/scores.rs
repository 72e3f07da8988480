//! A number for each of some genes, from a file or from a test between groups of samples.

use heatweave_formats::{
    Topic,
    network::{ScoreMeaning, ScoreUse, Scores, read_scores},
};
use heatweave_science::{
    Ordered,
    text::{count, counted},
};
use heatweave_settings::Choice;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::{
    Context, Error, Result, Source, Stage,
    differential::{DesignSettings, MarkerSettings, MarkerTests, Markers, Results},
    genes::{Species, human_symbols},
};

/// A table of names and numbers, and what the user has said of it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ScoreFile {
    pub source: Source,
    pub column: Option<String>,
    pub meaning: ScoreMeaning,
    /// From a project of format 1, whose reading it keeps unasked.
    pub is_saved: bool,
}

impl From<Source> for ScoreFile {
    fn from(source: Source) -> Self {
        Self {
            source,
            ..Self::default()
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ScoreSource {
    File(ScoreFile),
    /// The changed mRNAs, whose column and meaning have options of their own.
    Mrna(ScoreFile),
    Markers(Box<Markers>),
    /// Only the genes that pass the thresholds have a number.
    Contrast(Results, Box<MarkerSettings>),
}

/// Each tested gene's p-value, under its label and then its name.
async fn marker_scores(
    tests: &MarkerTests,
    thresholds: Option<&MarkerSettings>,
    context: &Context<'_>,
) -> Result<Scores> {
    let tested = tests
        .genes
        .iter()
        .filter(|gene| {
            !gene.test.p.is_nan()
                && thresholds.is_none_or(|settings| tests.is_up(&gene.test, settings).is_some())
        })
        .collect_vec();
    heatweave_science::require!(
        !tested.is_empty(),
        "No gene of {} passes the thresholds, so there are no hits to join.",
        tests.contrast
    );
    let labels = tested.iter().map(|gene| gene.label()).collect_vec();
    let species = Some(tests.species).filter(|&species| species != Species::Human);
    let orthologs = human_symbols(&labels, species.unwrap_or_default(), context).await?;
    if orthologs.iter().flatten().any(|human| !human.is_empty()) {
        context.notice(
            "A gene that the network lacks stands for its human ortholog, if the network has that.",
        );
    }
    let names = |at: usize| {
        let human = orthologs
            .iter()
            .map(|orthologs| orthologs[at].as_str())
            .filter(|human| !human.is_empty());
        [labels[at], &tested[at].name]
            .into_iter()
            .chain(human)
            .dedup()
            .join("|")
    };
    let (names, values) = (0..tested.len())
        .map(|at| (names(at), tested[at].test.p))
        .unzip();
    Ok(Scores {
        names,
        values,
        changes: tested
            .iter()
            .filter(|_| tests.has_fold_changes)
            .map(|gene| gene.test.difference as f32)
            .collect(),
        ..Scores::default()
    })
}

impl ScoreSource {
    pub fn name(&self) -> String {
        match self {
            Self::File(file) | Self::Mrna(file) => file.source.name.clone(),
            Self::Contrast(..) => "the contrast's markers".to_owned(),
            Self::Markers(markers) => {
                let DesignSettings { track, group, .. } = &markers.settings.design;
                format!(
                    "the markers of {}",
                    [Option::from(track.clone()), group.clone()]
                        .into_iter()
                        .flatten()
                        .join(" ")
                )
            }
        }
    }

    /// For methods text: the name, how the numbers were read, and how many names found no node.
    pub fn describe(
        &self,
        (scores, meaning): (&Scores, ScoreMeaning),
        nodes: &[Option<u32>],
    ) -> String {
        let lost = nodes.iter().filter(|node| node.is_none()).count();
        let details = [
            (!scores.heading.is_empty()).then(|| format!("column {}", scores.heading)),
            (!scores.values.is_empty())
                .then(|| format!("read as {}", meaning.label().to_lowercase())),
            (lost > 0).then(|| {
                format!(
                    "{} of {} not in the network",
                    count(lost),
                    counted(nodes.len(), "name")
                )
            }),
        ];
        match details.into_iter().flatten().join("; ").as_str() {
            "" => self.name(),
            details => format!("{} ({details})", self.name()),
        }
    }

    /// The options that name the column and its meaning.
    fn topics(&self) -> [Topic; 2] {
        match self {
            Self::Mrna(_) => [Topic::MrnaColumn, Topic::MrnaMeaning],
            _ => [Topic::ScoreColumn, Topic::ScoreMeaning],
        }
    }

    /// The scores and what they mean, which is shown or asked. Of several columns of names, the
    /// one that is best known is used.
    pub async fn read(
        &self,
        purpose: ScoreUse,
        is_known: impl Fn(&str) -> bool,
        context: &Context<'_>,
    ) -> Result<(Scores, ScoreMeaning)> {
        let mut scores = Scores::clone(&*context.get(self).await?);
        if let Some(notice) = scores.name_by(is_known) {
            context.notice(format!("{}: {notice}", self.name()));
        }
        let meaning = match self {
            Self::Markers(_) | Self::Contrast(..) => ScoreMeaning::PValues,
            _ if scores.values.is_empty() => ScoreMeaning::Auto,
            Self::File(file) | Self::Mrna(file) => {
                let meant = scores.meaning(file.meaning, purpose, self.topics()[1], file.is_saved);
                let (meaning, guess) =
                    meant.map_err(|asked| Error::question(&file.source, *asked))?;
                let guesses = scores.column.clone().into_iter().chain([guess]);
                guesses.for_each(|guess| context.guess(&file.source, guess));
                meaning
            }
        };
        if meaning == ScoreMeaning::Ranks {
            ranks_to_quantiles(&mut scores.values);
        }
        Ok((scores, meaning))
    }
}

/// The r-th of n becomes r / (n + 1), the p-value that chance would give it.
fn ranks_to_quantiles(ranks: &mut [f64]) {
    let before = ranks.iter().copied().fold(1.0, f64::min) - 1.0;
    let after = ranks.iter().copied().fold(0.0, f64::max) + 1.0;
    for rank in ranks {
        *rank = (*rank - before) / (after - before);
    }
}

impl Stage for ScoreSource {
    type Outcome = Scores;

    async fn run(&self, context: &Context<'_>) -> Result<Scores> {
        match self {
            Self::Markers(markers) => {
                marker_scores(&markers.tests(context).await?, None, context).await
            }
            Self::Contrast(results, thresholds) => {
                let tests = context.get(results).await?;
                context.describe(thresholds.sentence(&tests));
                context.notice(format!("The hits are markers of {}.", tests.contrast));
                marker_scores(&tests, Some(thresholds), context).await
            }
            Self::File(ScoreFile { source, column, .. })
            | Self::Mrna(ScoreFile { source, column, .. }) => {
                let read = |bytes: &[u8]| read_scores(bytes, column.as_deref(), self.topics()[0]);
                let scores = context.read_whole(source, read).await?;
                context.pass_on_from(source, &scores.notices);
                Ok(scores)
            }
        }
    }
}

/// How good a hit each number makes, the higher the better. `of_p` does that for a p-value.
pub fn hit_strength(meaning: ScoreMeaning, of_p: fn(f64) -> f64) -> fn(f64) -> f64 {
    /// A ratio of 0 is a protein that was not detected, not an infinite change.
    const LEAST_RATIO: f64 = 1.0 / 1024.0;
    match meaning {
        ScoreMeaning::PValues | ScoreMeaning::Ranks => of_p,
        ScoreMeaning::Changes => f64::abs,
        ScoreMeaning::Ratios => |ratio| ratio.max(LEAST_RATIO).log2().abs(),
        ScoreMeaning::Auto | ScoreMeaning::Scores => |score| score,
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
