//! Regulators' known targets, and which genes of a table they are.

use std::collections::HashMap;

use heatweave_formats::{Names, ReadOptions, Table, Track, plain_heading, read_table};
use heatweave_science::{gene_sets::Regulon, require, text::counted};
use heatweave_settings::Parameter;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::library::Indexed;
use crate::{Context, Result, Source, Stage, genes::Species};

#[derive(Serialize)]
struct Targets(Source);

/// The likeliest heading comes first.
const HEADINGS: [&str; 3] = [
    "regulator tf transcriptionfactor factor sourcegenesymbol source from",
    "targetgenesymbol target targetgene gene to",
    "sign weight mor mode effect direction regulation interaction type score",
];

fn headed<'a>(table: &'a Table, headings: &str) -> Option<&'a Track> {
    headings.split(' ').find_map(|heading| {
        table
            .columns
            .iter()
            .find(|column| plain_heading(&column.name) == heading)
    })
}

/// None for a word that says neither way.
fn weight(cell: &str) -> Option<f32> {
    let word = cell.to_lowercase().replace('−', "-");
    let starts = |starts: &str| starts.split(' ').any(|start| word.starts_with(start));
    match word.parse::<f32>() {
        Ok(number) => number.is_finite().then_some(number),
        _ if word == "no" || word == "false" => Some(0.0),
        _ if word == "r" || starts("- repress inhibit suppress decreas down neg") => Some(-1.0),
        _ => {
            (word == "a" || starts("+ activat stimulat induc enhanc increas up pos")).then_some(1.0)
        }
    }
}

impl Stage for Targets {
    /// With the weight of each target in each set.
    type Outcome = (Indexed, Vec<Vec<f32>>);

    async fn run(&self, context: &Context<'_>) -> Result<Self::Outcome> {
        let read = async |header| {
            let options = ReadOptions {
                header,
                ..ReadOptions::default()
            };
            context
                .read(&self.0, |file| read_table(file.bytes, &options))
                .await
        };
        let (first, bare) = (read(Names::default()).await?, read(Names::No).await?);
        let [regulators, targets, signs] = match HEADINGS.map(|headings| headed(&first, headings)) {
            named @ [Some(_), Some(_), _] => named,
            // A header that is not known makes one pair, of no genes.
            _ => [0, 1, 2].map(|at| bare.columns.get(at)),
        };
        let (
            Some(Track {
                values: regulators, ..
            }),
            Some(Track {
                values: targets, ..
            }),
        ) = (regulators, targets)
        else {
            return Err(crate::Error::invalid(format!(
                "{} has one column. Give a regulator, a target and perhaps a sign on each line.",
                self.0.name
            )));
        };
        let weight = |at: usize| weight(&signs?.values[at]);
        if !self.0.is_bundled() {
            let signed = (0..targets.len()).filter_map(weight).collect_vec();
            let repressing = signed.iter().filter(|weight| **weight < 0.0).count();
            context.notice(format!(
                "Of the {} in {}, {repressing} repress, and {} have no sign and are taken to activate.",
                counted(targets.len(), "pair"), self.0.name, targets.len() - signed.len()
            ));
        }
        let pairs =
            (0..targets.len()).filter(|&at| !regulators[at].is_empty() && !targets[at].is_empty());
        let by_regulator = pairs
            .into_group_map_by(|&at| &regulators[at])
            .into_iter()
            .sorted()
            .collect_vec();
        let weights = by_regulator
            .iter()
            .map(|(_, pairs)| pairs.iter().map(|&at| weight(at).unwrap_or(1.0)).collect());
        let sets = by_regulator.iter().map(|(name, pairs)| {
            (
                name.to_string(),
                pairs.iter().map(|&at| targets[at].clone()).collect(),
            )
        });
        Ok((Indexed::new(sets), weights.collect()))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, clap::Args)]
#[serde(default)]
pub struct TargetChoice {
    /// A table of regulator, target and sign [default: CollecTRI's human factors]
    #[arg(long, value_name = "FILE")]
    pub targets: Option<Source>,
    #[arg(long, default_value_t = Self::default().min_targets, help = Self::MIN_TARGETS.help)]
    pub min_targets: usize,
}

impl Default for TargetChoice {
    fn default() -> Self {
        Self {
            targets: None,
            min_targets: 5,
        }
    }
}

/// Regulons among a table's genes, each of which counts once however many rows it has.
#[derive(Default)]
pub(crate) struct Regulons {
    /// The row that stands for each gene.
    pub rows: Vec<usize>,
    pub names: Vec<String>,
    /// These two have places in `rows`.
    pub targets: Vec<Regulon>,
    pub own: Vec<Option<u32>>,
}

impl Regulons {
    /// The targets without their signs.
    pub fn members(&self) -> Vec<Vec<u32>> {
        self.targets
            .iter()
            .map(|targets| targets.iter().map(|(gene, _)| *gene).collect())
            .collect()
    }
}

impl TargetChoice {
    pub const MIN_TARGETS: Parameter = Parameter::new(
        "Fewest targets",
        "A regulator with fewer measured targets is not scored",
    )
    .at_least(1.0)
    .terse();

    pub fn built_in() -> Source {
        Source::bundled(
            "regulons/collectri.tsv.gz",
            "CollecTRI (Müller-Dott et al. 2023)",
        )
    }

    pub(crate) fn source(&self) -> Source {
        self.targets.clone().unwrap_or_else(Self::built_in)
    }

    /// As [`SetChoice::matched`](super::SetChoice).
    pub(crate) async fn matched(
        &self,
        genes: &[[&str; 2]],
        merit: &dyn Fn(usize) -> f64,
        species: Species,
        context: &Context<'_>,
    ) -> Result<Regulons> {
        Self::MIN_TARGETS.check("min_targets", self.min_targets as f64)?;
        let source = self.source();
        let (library, weights) = &*context.get(&Targets(source.clone())).await?;
        let (rows, lookup) = library
            .among(genes, merit, species, &source, context)
            .await?;
        let place = |gene: &String| Some(*lookup.rows(gene).first()? as u32);
        let places = library.genes.iter().map(place).collect_vec();
        let regulons = library
            .sets
            .iter()
            .zip(weights)
            .map(|((name, targets), weights)| {
                let mut sums = HashMap::<u32, (f32, f32)>::new();
                for (place, weight) in targets
                    .iter()
                    .zip(weights)
                    .filter_map(|(&gene, weight)| Some((places[gene as usize]?, weight)))
                {
                    let (sum, count) = sums.entry(place).or_default();
                    (*sum, *count) = (*sum + weight, *count + 1.0);
                }
                // A pair that is listed with both signs says nothing.
                let means = sums
                    .into_iter()
                    .map(|(place, (sum, count))| (place, sum / count))
                    .filter(|(_, weight)| *weight != 0.0);
                (
                    name.clone(),
                    means
                        .sorted_unstable_by_key(|(place, _)| *place)
                        .collect_vec(),
                )
            });
        let sizes = self.min_targets..rows.len();
        let (names, targets): (Vec<_>, Vec<_>) = regulons
            .filter(|(_, targets)| sizes.contains(&targets.len()))
            .unzip();
        let enough = format!(
            "at least {} among the {}",
            counted(self.min_targets, "target"),
            counted(rows.len(), "gene")
        );
        require!(
            !names.is_empty(),
            "No regulator of {} has {enough}. Ask for fewer (--min-targets), or use a table with more genes.",
            source.name
        );
        context.describe(format!(
            "The {} of {} that have {enough} were used.",
            counted(names.len(), "regulator"),
            source.name
        ));
        Ok(Regulons {
            own: names.iter().map(place).collect(),
            rows,
            names,
            targets,
        })
    }
}
