//! The steps of preparation, as the page, the command line and a methods paragraph name them.

use std::{ops::RangeInclusive, str::FromStr, sync::Arc};

use heatweave_formats::{GeneSet, Scale};
use heatweave_science::text::{count, counted};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Step {
    /// Of each value plus this.
    Log2(f64),
    Floor(f64),
    Cpm,
    Quantiles,
    CentreGenes,
    MedianCentreGenes,
    CentreSamples,
    MedianCentreSamples,
    ZScoreGenes,
    ZScoreSamples,
    MostVariable(usize),
    MinMean(f64),
    /// In per cent, as is the next.
    MaxMissingGenes(f64),
    MaxMissingSamples(f64),
    Fill(f64),
    Impute(usize),
    NameBySymbol,
    MergeMean,
    MergeSum,
    Tmm,
    /// The reads that a gene needs in each sample of a group.
    Expressed(f64),
    /// The annotation of the batches, and that of the groups whose differences stay.
    RemoveBatch([String; 2]),
    /// The annotation that replicates share.
    MergeReplicates([String; 1]),
    KeepGenes(Arc<GeneSet>),
    LogNormalise,
    /// An annotation of the genes, and a condition on it.
    KeepWhere([String; 2]),
}

/// The one number that a step takes.
pub struct Amount {
    pub label: &'static str,
    pub value: f64,
    pub range: RangeInclusive<f64>,
}

impl Step {
    /// Every step with its usual amount, under a heading.
    pub const MENU: [(&'static str, &'static [Self]); 6] = [
        (
            "Scale",
            &[
                Self::Log2(1.0),
                Self::Floor(1.0),
                Self::Tmm,
                Self::Cpm,
                Self::LogNormalise,
                Self::Quantiles,
            ],
        ),
        (
            "Centre",
            &[
                Self::CentreGenes,
                Self::MedianCentreGenes,
                Self::ZScoreGenes,
                Self::CentreSamples,
                Self::MedianCentreSamples,
                Self::ZScoreSamples,
            ],
        ),
        (
            "Filter",
            &[
                Self::MostVariable(1000),
                Self::Expressed(10.0),
                Self::MinMean(1.0),
                Self::KeepWhere([String::new(), String::new()]),
            ],
        ),
        (
            "Samples",
            &[
                Self::RemoveBatch([String::new(), String::new()]),
                Self::MergeReplicates([String::new()]),
            ],
        ),
        (
            "Missing values",
            &[
                Self::MaxMissingGenes(20.0),
                Self::MaxMissingSamples(20.0),
                Self::Fill(0.0),
                Self::Impute(10),
            ],
        ),
        (
            "Repeated genes",
            &[Self::NameBySymbol, Self::MergeMean, Self::MergeSum],
        ),
    ];

    pub fn all() -> impl Iterator<Item = Self> {
        Self::MENU
            .iter()
            .flat_map(|(_, steps)| steps.iter().cloned())
    }

    /// As on the command line: "log2=1".
    pub fn spelled(&self) -> String {
        let setting = match self {
            Self::RemoveBatch(_) => "=BATCH,GROUPS".to_owned(),
            Self::KeepWhere(_) => "=ANNOTATION,VALUE".to_owned(),
            Self::MergeReplicates(_) => "=ANNOTATION".to_owned(),
            _ => self
                .amount()
                .map(|amount| format!("={}", amount.value))
                .unwrap_or_default(),
        };
        self.words()[0].to_owned() + &setting
    }

    /// The annotations and values that it goes by, each with its label.
    pub fn tracks(&mut self) -> Vec<(&'static str, &mut String)> {
        match self {
            Self::RemoveBatch([batch, kept]) => {
                vec![("Batches", batch), ("Keep differences in", kept)]
            }
            Self::MergeReplicates([by]) => vec![("Replicates share", by)],
            Self::KeepWhere([track, condition]) => {
                vec![("Annotation", track), ("Values to keep", condition)]
            }
            _ => Vec::new(),
        }
    }

    pub const USUAL_FOR_COUNTS: &[Self] = &[Self::Expressed(10.0), Self::Tmm, Self::Log2(1.0)];
    /// TMM needs more than a handful of genes.
    pub const USUAL_FOR_FEW_COUNTS: &[Self] = &[Self::Cpm, Self::MinMean(1.0), Self::Log2(1.0)];
    pub const USUAL_FOR_CELLS: &[Self] = &[Self::LogNormalise];
    pub const USUAL_FOR_AMOUNTS: &[Self] = &[Self::Log2(1.0)];

    /// The scale of values after this step.
    pub fn scale_after(&self, before: Scale) -> Scale {
        let is_unlogged = matches!(before, Scale::Counts | Scale::Amounts);
        match self {
            Self::Log2(_) if before == Scale::Standardised => Scale::Unknown,
            Self::Log2(_) | Self::LogNormalise => Scale::Log2,
            Self::Cpm | Self::Tmm if before == Scale::Log2 => Scale::Unknown,
            Self::Cpm | Self::Tmm => Scale::Amounts,
            Self::Quantiles if is_unlogged => Scale::Amounts,
            Self::ZScoreGenes | Self::ZScoreSamples => Scale::Standardised,
            Self::CentreGenes
            | Self::MedianCentreGenes
            | Self::CentreSamples
            | Self::MedianCentreSamples
                if is_unlogged =>
            {
                Scale::Unknown
            }
            _ => before,
        }
    }

    /// Its name on the command line, its label, and what it is for.
    pub fn words(&self) -> [&'static str; 3] {
        match self {
            Self::Log2(_) => [
                "log2",
                "Log₂",
                "Makes a doubling count the same at every level.",
            ],
            Self::Floor(_) => [
                "floor",
                "Raise low values",
                "Lifts noise and negative intensities to a floor, before a logarithm.",
            ],
            Self::Cpm => [
                "cpm",
                "Counts per million",
                "Evens out how deeply the samples were sequenced.",
            ],
            Self::Quantiles => [
                "quantiles",
                "Quantile normalisation",
                "Gives all samples one distribution. It also hides a real change in most genes.",
            ],
            Self::CentreGenes => [
                "centre-genes",
                "Centre genes on the mean",
                "Leaves how each gene changes, without its level.",
            ],
            Self::MedianCentreGenes => [
                "median-centre-genes",
                "Centre genes on the median",
                "Leaves how each gene changes, unswayed by outliers.",
            ],
            Self::CentreSamples => [
                "centre-samples",
                "Centre samples on the mean",
                "Evens out the overall level of logged samples.",
            ],
            Self::MedianCentreSamples => [
                "median-centre-samples",
                "Centre samples on the median",
                "Evens out the overall level of logged samples, unswayed by outliers.",
            ],
            Self::ZScoreGenes => [
                "z-score-genes",
                "Z-scores of genes",
                "Gives every gene the same weight, noisy ones too.",
            ],
            Self::ZScoreSamples => [
                "z-score-samples",
                "Z-scores of samples",
                "Gives every sample the same level and spread.",
            ],
            Self::MostVariable(_) => [
                "most-variable",
                "Keep the most variable genes",
                "Take logarithms first, or this keeps the most abundant.",
            ],
            Self::MinMean(_) => [
                "min-mean",
                "Drop genes at a low level",
                "Barely detected genes are mostly noise.",
            ],
            Self::MaxMissingGenes(_) => [
                "max-missing-genes",
                "Drop genes with missing values",
                "0% keeps only the complete ones.",
            ],
            Self::MaxMissingSamples(_) => [
                "max-missing-samples",
                "Drop samples with missing values",
                "0% keeps only the complete ones.",
            ],
            Self::Fill(_) => [
                "fill",
                "Fill missing values with a constant",
                "0 suits log ratios and centred values.",
            ],
            Self::Impute(_) => [
                "impute",
                "Impute from the nearest genes",
                "Fills each missing value from the genes most like it. That makes genes look a little more alike.",
            ],
            Self::NameBySymbol => [
                "name-by-symbol",
                "Name genes by symbol",
                "Probes of one gene then share a name, and can be merged.",
            ],
            Self::MergeMean => [
                "merge-mean",
                "Merge repeats by their mean",
                "For probes and logged values.",
            ],
            Self::MergeSum => ["merge-sum", "Merge repeats by their sum", "For counts."],
            Self::Tmm => [
                "tmm",
                "Counts per million, by TMM",
                "Evens out depth, and is not swayed by a few genes that take most of the reads.",
            ],
            Self::Expressed(_) => [
                "expressed",
                "Keep expressed genes",
                "A gene with hardly a read in any group is only noise.",
            ],
            Self::RemoveBatch(_) => [
                "remove-batch",
                "Remove a batch effect",
                "Subtracts each batch's offset from every gene.",
            ],
            Self::MergeReplicates(_) => [
                "merge-replicates",
                "Merge replicates",
                "Adds up counts, and averages other values. A test needs biological replicates apart.",
            ],
            Self::LogNormalise => [
                "log-normalise",
                "Log-normalise single cells",
                "Scales each cell to 10,000 counts, and takes log₂ of that plus 1.",
            ],
            Self::KeepWhere(_) => [
                "keep-where",
                "Keep genes by an annotation",
                "Give values with ; between them, or a limit such as <0.05, or != and a value.",
            ],
            Self::KeepGenes(_) => ["keep-genes", "Keep some genes", "Only those of a set."],
        }
    }

    pub fn amount(&self) -> Option<Amount> {
        const ANY: RangeInclusive<f64> = -1e30..=1e30;
        let (label, value, range) = match *self {
            Self::Log2(offset) => ("First add", offset, ANY),
            Self::Floor(least) => ("Floor", least, ANY),
            Self::MostVariable(genes) => ("Genes to keep", genes as f64, 1.0..=1e9),
            Self::MinMean(level) => ("Lowest mean", level, ANY),
            Self::MaxMissingGenes(percent) | Self::MaxMissingSamples(percent) => {
                ("Most missing (%)", percent, 0.0..=100.0)
            }
            Self::Expressed(reads) => ("Reads in a sample", reads, 0.0..=1e9),
            Self::Fill(constant) => ("Constant", constant, ANY),
            Self::Impute(neighbours) => ("Neighbours", neighbours as f64, 1.0..=1000.0),
            _ => return None,
        };
        Some(Amount {
            label,
            value,
            range,
        })
    }

    pub fn set_amount(&mut self, value: f64) {
        match self {
            Self::MostVariable(whole) | Self::Impute(whole) => *whole = value.round() as usize,
            Self::Log2(amount)
            | Self::Floor(amount)
            | Self::MinMean(amount)
            | Self::MaxMissingGenes(amount)
            | Self::MaxMissingSamples(amount)
            | Self::Expressed(amount)
            | Self::Fill(amount) => *amount = value,
            _ => {}
        }
    }

    pub fn sentence(&self, before: Scale) -> String {
        let fixed = match *self {
            Self::Log2(offset) => return format!("Values were transformed to log2(x + {offset})."),
            Self::Floor(least) => return format!("Values below {least} were raised to it."),
            Self::MostVariable(most) => {
                return format!("The {} most variable genes were kept.", count(most));
            }
            Self::MinMean(level) => {
                return format!("Genes with a mean below {level} were removed.");
            }
            Self::MaxMissingGenes(percent) => {
                return format!("Genes with over {percent}% of values missing were removed.");
            }
            Self::MaxMissingSamples(percent) => {
                return format!("Samples with over {percent}% of values missing were removed.");
            }
            Self::Fill(constant) => return format!("Missing values were set to {constant}."),
            Self::Impute(neighbours) => {
                let genes = counted(neighbours, "nearest gene");
                return format!(
                    "Missing values were imputed from the {genes} (Euclidean distance, weighted by its inverse; Troyanskaya et al. 2001)."
                );
            }
            Self::Expressed(reads) => {
                return format!(
                    "Genes were kept that have about {reads} reads in as many samples as the smallest group (Chen, Lun and Smyth 2016)."
                );
            }
            Self::RemoveBatch([ref batch, ref kept]) => {
                let beside = if kept.is_empty() {
                    String::new()
                } else {
                    format!(" that also held {kept}")
                };
                return format!(
                    "The effect of {batch} was subtracted from each gene, as fitted by a linear model{beside}."
                );
            }
            Self::MergeReplicates([ref by]) => {
                let merged = if before == Scale::Counts {
                    "summed"
                } else {
                    "averaged"
                };
                return format!("Samples with the same {by} were {merged}.");
            }
            Self::KeepGenes(ref set) => {
                return format!("Only these genes are shown: {}.", set.name);
            }
            Self::KeepWhere([ref track, ref condition])
                if track.is_empty() || condition.trim().is_empty() =>
            {
                ""
            }
            Self::KeepWhere([ref track, ref condition]) => {
                return format!("Genes were kept whose {track} is {condition}.");
            }
            Self::LogNormalise => {
                "Each cell was scaled to 10,000 counts and transformed to log2(x + 1)."
            }
            Self::Tmm => {
                "Counts were scaled to counts per million of library sizes corrected by TMM (Robinson and Oshlack 2010)."
            }
            Self::Cpm => "Counts were scaled to counts per million in each sample.",
            Self::Quantiles => "Samples were quantile-normalised (Bolstad et al. 2003).",
            Self::CentreGenes => "Each gene was centred on its mean.",
            Self::MedianCentreGenes => "Each gene was centred on its median.",
            Self::CentreSamples => "Each sample was centred on its mean.",
            Self::MedianCentreSamples => "Each sample was centred on its median.",
            Self::ZScoreGenes => "Each gene was scaled to z-scores.",
            Self::ZScoreSamples => "Each sample was scaled to z-scores.",
            Self::NameBySymbol => "Rows were named by their gene symbols.",
            Self::MergeMean => "Rows of the same name were merged by their mean.",
            Self::MergeSum => "Rows of the same name were merged by their sum.",
        };
        fixed.to_owned()
    }
}

/// A step's name, with `=AMOUNT` unless the usual amount will do.
impl FromStr for Step {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (name, amount) = text
            .split_once('=')
            .map_or((text, None), |(name, amount)| (name, Some(amount)));
        let found = Self::all().find(|step| step.words()[0].eq_ignore_ascii_case(name));
        let mut step = found.ok_or_else(|| {
            format!(
                "the steps are {}",
                Self::all().map(|step| step.spelled()).join(", ")
            )
        })?;
        if !step.tracks().is_empty() {
            let (spelled, mut tracks) = (step.spelled(), step.tracks());
            let names = amount
                .ok_or_else(|| format!("write this step as {spelled}"))?
                .splitn(tracks.len(), ',');
            tracks
                .iter_mut()
                .zip(names)
                .for_each(|((_, track), name)| name.trim().clone_into(track));
        } else if let Some(amount) = amount {
            let value = amount
                .parse()
                .ok()
                .filter(|value: &f64| value.is_finite() && step.amount().is_some());
            step.set_amount(value.ok_or_else(|| format!("write this step as {}", step.spelled()))?);
        }
        Ok(step)
    }
}
