//! Learning to tell groups of samples apart, and putting new samples in them.

use std::sync::Arc;

use heatweave_formats::{Lookup, Scale};
use heatweave_science::{
    Matrix,
    classification::{Classifier, FOLDS, Labelled, Prediction, SMALLEST_CLASS, cross_validate},
    require,
    summary::quantile,
    text::{count, counted, some_names},
};
use heatweave_settings::{Choice, science::SEED};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{Clustering, GroupBy, Labelling};
use crate::{
    Cell, Context, Error, Method, Result, Source, Stage, Table,
    data::{Data, Loaded, Side, Step},
    row,
};

/// A new sample whose best group is less probable than this is pointed out.
const DOUBTFUL: f64 = 0.7;

const MOST_CLASSES: usize = 50;
/// Fewer new samples than this have no mean worth centring on.
const FEWEST_CENTRED: usize = 10;
/// A sample this many times as far from its centroid as nearly all known ones is like none of them.
const UNLIKE: f64 = 1.5;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, clap::Args)]
pub struct Classify {
    #[command(flatten)]
    pub data: Data,
    /// The annotation that holds the groups; samples without one are classified [default: the first factor]
    #[arg(long, value_name = "COLUMN")]
    pub track: Option<String>,
    /// A table of new samples, of the same kind as the first
    #[arg(long, value_name = "FILE")]
    pub new: Option<Source>,
    /// Centre each gene within each table: for another platform, and a like mix of groups
    #[arg(long, requires = "new")]
    pub centre_tables: bool,
    #[arg(long, default_value_t = 1, help = SEED.help)]
    pub seed: u64,
    /// In place of a track: a clustering of the samples, and the clusters to cut its tree into.
    #[arg(skip)]
    pub clusters: Option<(Clustering, usize)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Origin {
    /// Of this group, and classified while it was held out.
    Known(u32),
    New,
    /// New, and far from every group.
    Unlike,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Classified {
    pub title: String,
    pub groups: Vec<String>,
    /// The new samples first.
    pub samples: Vec<(String, Origin, Prediction)>,
    pub tried: Vec<(usize, f64)>,
    /// Each gene in use, best first: its name, its label and its shrunken centroids.
    pub genes: Vec<([String; 2], Vec<f32>)>,
}

impl Classified {
    /// Of one group's samples, or of all that are known: how many were put right, and how many there are.
    pub fn recall(&self, group: Option<u32>) -> [usize; 2] {
        let known = self
            .samples
            .iter()
            .filter_map(|(_, origin, found)| match *origin {
                Origin::Known(own) if group.is_none_or(|group| group == own) => {
                    Some(found.class == own)
                }
                _ => None,
            });
        known.fold([0, 0], |[right, all], is_right| {
            [right + usize::from(is_right), all + 1]
        })
    }

    pub fn accuracy(&self) -> f64 {
        let [right, all] = self.recall(None);
        right as f64 / all as f64
    }

    /// The accuracy of always naming the largest group.
    pub fn baseline(&self) -> f64 {
        let largest = (0..self.groups.len() as u32)
            .map(|group| self.recall(Some(group))[1])
            .max();
        largest.unwrap_or(0) as f64 / self.recall(None)[1] as f64
    }
}

/// Whether a step moves each gene by what the other samples say, which new samples cannot follow.
fn centres_genes(step: &Step) -> bool {
    matches!(
        step,
        Step::CentreGenes | Step::MedianCentreGenes | Step::ZScoreGenes
    )
}

fn suits_new_samples(step: &Step) -> bool {
    use Step::*;
    matches!(
        step,
        Log2(_)
            | Floor(_)
            | Cpm
            | Tmm
            | Quantiles
            | CentreSamples
            | MedianCentreSamples
            | ZScoreSamples
            | Fill(_)
            | NameBySymbol
            | MergeMean
            | MergeSum
    )
}

/// The row of `new` for each gene of `known` that it has: by name, or by symbol if that finds far more.
fn shared_genes(known: &Loaded, new: &Loaded) -> Vec<[usize; 2]> {
    let lookup = Lookup::new(&new.dataset.genes);
    let pairs = |names: &[String]| {
        let mut taken = vec![false; new.moments.len()];
        let rows = lookup
            .pair(names)
            .into_iter()
            .enumerate()
            .filter_map(|(row, others)| {
                let other = *others.iter().find(|&&other| !taken[other])?;
                taken[other] = true;
                (new.moments[other].count > 0).then_some([row, other])
            });
        rows.collect_vec()
    };
    let (by_name, by_symbol) = (
        pairs(&known.dataset.genes.names),
        pairs(&known.labels(Side::Genes)),
    );
    if by_symbol.len() > 2 * by_name.len() {
        by_symbol
    } else {
        by_name
    }
}

impl Classify {
    async fn groups(&self, table: &Loaded, context: &Context<'_>) -> Result<Labelling> {
        if let Some((clustering, cut)) = &self.clusters {
            context.notice("The groups are clusters of these very samples, so a high accuracy shows that they can be learned, not that they are real.");
            let found = context.get(clustering).await?;
            context.describe(found.cut_sentence(Side::Samples, *cut));
            return Ok(found.labelling("cluster", *cut));
        }
        let named = self
            .track
            .clone()
            .map_or(GroupBy::FirstFactor, GroupBy::Track);
        let track = named.track(table, Side::Samples)?;
        let track = track.ok_or_else(|| Error::invalid("The samples have no groups to learn. Join a sample sheet, and name its column (--join, --track)."))?;
        Ok(Labelling::with_notice(track, context))
    }

    /// The new samples after the steps that they can follow.
    async fn new_table(
        &self,
        source: &Source,
        (data, known): (&Data, &Loaded),
        context: &Context<'_>,
    ) -> Result<Arc<Loaded>> {
        let mut new = Data::new(source.clone());
        (
            new.organism,
            new.no_groups_from_names,
            new.meaning.never_asks,
        ) = (Some(known.species), true, true);
        let scales = [
            known.scale_as_read,
            context.answer(&new).await?.outcome.scale_as_read,
        ];
        require!(
            !(scales.contains(&Scale::Log2)
                && scales
                    .iter()
                    .any(|scale| matches!(scale, Scale::Counts | Scale::Amounts))),
            "The values of {} are {}, but those of {} are {}. Give the new samples on the same scale.",
            data.source.name,
            scales[0].label().to_lowercase(),
            source.name,
            scales[1].label().to_lowercase()
        );
        new.meaning.scale.0 = Some(known.scale_as_read);
        context
            .get(
                &new.with_steps(
                    data.steps
                        .iter()
                        .filter(|step| suits_new_samples(step))
                        .cloned(),
                ),
            )
            .await
    }
}

/// The samples of groups that are large enough to learn, and those groups' names.
fn learnable(groups: &Labelling, context: &Context) -> Result<(Vec<Labelled>, Vec<String>)> {
    let (large, small): (Vec<_>, Vec<_>) =
        (0..groups.levels.len()).partition(|&level| groups.members(level).len() >= SMALLEST_CLASS);
    require!(
        (2..=MOST_CLASSES).contains(&large.len()),
        "A classifier needs 2 to {MOST_CLASSES} groups of at least {SMALLEST_CLASS} samples, and {} has {}. Choose other groups.",
        groups.title,
        large.len()
    );
    context.notice_about(
        &format!("Left out, having under {SMALLEST_CLASS} samples"),
        "group",
        small.iter().map(|&level| groups.levels[level].as_str()),
    );
    let samples = large.iter().zip(0..).flat_map(|(&level, class)| {
        groups
            .members(level)
            .into_iter()
            .map(move |sample| (sample, class))
    });
    Ok((
        samples.sorted().collect(),
        large
            .iter()
            .map(|&level| groups.levels[level].clone())
            .collect(),
    ))
}

impl Stage for Classify {
    type Outcome = Classified;

    async fn run(&self, context: &Context<'_>) -> Result<Classified> {
        let mut data = self.data.clone();
        data.steps.retain(|step| !centres_genes(step));
        let data = data.for_figures(&context.answer(&data).await?.outcome);
        let table = context.get(&data).await?;
        let groups = self.groups(&table, context).await?;
        let (samples, names) = learnable(&groups, context)?;
        let (new, genes) = match &self.new {
            None => (None, (0..table.moments.len()).map(|row| [row; 2]).collect()),
            Some(source) => {
                let new = self.new_table(source, (&data, &table), context).await?;
                let genes = shared_genes(&table, &new);
                require!(
                    genes.len() >= 2,
                    "The two tables have too few genes in common. The first has {}, and {} has {}. Use the same kind of name in both.",
                    some_names(&table.dataset.genes.names),
                    source.name,
                    some_names(&new.dataset.genes.names)
                );
                require!(
                    !self.centre_tables || new.dataset.values.ncols() >= FEWEST_CENTRED,
                    "Centring each table takes at least {FEWEST_CENTRED} new samples, with a like mix of groups. Turn it off."
                );
                if genes.len() < table.moments.len() {
                    context.notice(format!(
                        "Only the {} that {} also has are used.",
                        counted(genes.len(), "gene"),
                        source.name
                    ));
                }
                (Some(new), genes)
            }
        };
        let centres = self.centre_tables && new.is_some();
        let shared = |table: &Loaded, side: usize| {
            Matrix::from_shape_fn(
                (genes.len(), table.dataset.values.ncols()),
                |(gene, sample)| {
                    let row = genes[gene][side];
                    table.dataset.values[(row, sample)]
                        - if centres {
                            table.moments[row].mean as f32
                        } else {
                            0.0
                        }
                },
            )
        };
        let (values, classes, pool) = (shared(&table, 0), names.len(), &context.pool);
        context.expect_seconds(1e-7 * values.len() as f64 * (3 + classes) as f64)?;
        let held_out =
            cross_validate(&values, &samples, classes, self.seed, &pool.part(0.0..0.9)).await?;
        let classifier =
            Classifier::train(&values, &samples, classes, self.seed, &pool.part(0.9..1.0)).await?;

        let distances = samples
            .iter()
            .map(|&(sample, _)| classifier.predict(values.column(sample)).distance);
        let farthest =
            UNLIKE * quantile(&heatweave_science::order::sorted(distances), 0.95).max(1.0);
        let judged = |name: &String, found: Prediction| {
            (
                name.clone(),
                if found.distance <= farthest {
                    Origin::New
                } else {
                    Origin::Unlike
                },
                found,
            )
        };
        let own = &table.dataset.samples.names;
        let mut all = Vec::new();
        for new in new.iter() {
            let values = shared(new, 1);
            all.extend(
                new.dataset
                    .samples
                    .names
                    .iter()
                    .zip(values.columns())
                    .map(|(name, sample)| judged(name, classifier.predict(sample))),
            );
        }
        let unlabelled = groups.labels.iter().positions(Option::is_none);
        all.extend(
            unlabelled
                .map(|sample| judged(&own[sample], classifier.predict(values.column(sample)))),
        );
        let unlike = all
            .iter()
            .filter(|sample| sample.1 == Origin::Unlike)
            .map(|sample| sample.0.as_str());
        context.notice_about(
            "Not classified, for too few values, or for lying far from every group as another platform or scale would",
            "sample",
            unlike,
        );
        let doubtful = all.iter().filter(|(_, origin, own)| {
            *origin == Origin::New && own.probabilities[own.class as usize] < DOUBTFUL
        });
        context.notice_about(
            "In doubt, with no group at a probability of 0.7 or more",
            "sample",
            doubtful.map(|sample| sample.0.as_str()),
        );
        all.extend(
            samples
                .iter()
                .zip(held_out)
                .map(|(&(sample, class), found)| {
                    (own[sample].clone(), Origin::Known(class), found)
                }),
        );

        let (centroids, threshold) = (
            &classifier.centroids,
            classifier.centroids.threshold(classifier.genes),
        );
        let gene = |gene: usize| {
            let row = genes[gene][0];
            let names = [
                table.dataset.genes.names[row].clone(),
                table.label(Side::Genes, row).to_owned(),
            ];
            (
                names,
                (0..classes)
                    .map(|class| centroids.centroid(gene, class, threshold))
                    .collect(),
            )
        };
        let found = Classified {
            title: groups.title,
            groups: names,
            samples: all,
            genes: centroids.genes(classifier.genes).map(gene).collect(),
            tried: classifier.tried,
        };
        let [right, known] = found.recall(None);
        context.notice(format!(
            "Cross-validation put {right} of {} right ({:.0}%); always naming the largest group gives {:.0}%.",
            counted(known, "sample"), 100.0 * found.accuracy(), 100.0 * found.baseline()
        ));
        context.describe(format!(
            "Nearest shrunken centroids (Tibshirani et al. 2002) were trained on the {classes} groups of {}{}, with {} of {} chosen by five-fold cross-validation. Accuracy was {:.0}% in a {FOLDS}-fold cross-validation that repeated that choice in every fold (seed {}).",
            found.title, if centres { ", after centring each gene within each table" } else { "" },
            count(found.genes.len()), counted(genes.len(), "gene"), 100.0 * found.accuracy(), self.seed
        ));
        Ok(found)
    }
}

impl Method for Classify {
    fn tables(&self, found: &Arc<Classified>) -> Vec<Table> {
        let group = |class: u32| found.groups[class as usize].as_str();
        let samples = found
            .samples
            .iter()
            .map(|(name, origin, own)| match *origin {
                Origin::Known(known) => row![
                    name,
                    group(own.class),
                    own.probabilities[own.class as usize],
                    group(known),
                    own.distance
                ],
                Origin::New => row![
                    name,
                    group(own.class),
                    own.probabilities[own.class as usize],
                    "",
                    own.distance
                ],
                Origin::Unlike => row![name, "NA", f64::NAN, "", own.distance],
            });
        let recalls = (0..found.groups.len() as u32)
            .map(Some)
            .chain([None])
            .map(|class| {
                let [right, all] = found.recall(class);
                row![
                    class.map_or("all", group),
                    all,
                    right,
                    right as f64 / all as f64
                ]
            });
        let genes = found.genes.iter().map(|([name, label], centroids)| {
            [
                row![name, label],
                centroids.iter().map(|&value| Cell::from(value)).collect(),
            ]
            .concat()
        });
        vec![
            Table::of_rows(
                "predictions",
                ["sample", "predicted", "probability", "known", "distance"],
                samples,
            ),
            Table::of_rows(
                "accuracy",
                ["group", "samples", "right", "accuracy"],
                recalls,
            ),
            Table::of_rows(
                "centroids",
                ["gene", "label"]
                    .into_iter()
                    .chain(found.groups.iter().map(String::as_str)),
                genes,
            ),
            Table::of_rows(
                "gene-counts",
                ["genes", "accuracy"],
                found
                    .tried
                    .iter()
                    .map(|&(genes, accuracy)| row![genes, accuracy]),
            ),
        ]
    }
}
