//! Genes that differ between two groups of samples.

use std::sync::Arc;

use heatweave_formats::quoted;
use heatweave_science::{
    Ordered,
    markers::{Contrast, contrasts},
    prepare::LARGEST_LOGARITHM,
    require,
    text::some_names,
};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{Clustering, Labelling};
use crate::{
    Context, Error, Method, Result, Stage, Table,
    data::{Data, Side},
    row,
};

heatweave_science::choice! {
    pub enum ValueScale {
        Auto("auto", "Automatic", "Linear if no value is negative and some are above 50; otherwise log2."),
        Log2("log2", "Already log2", "A difference of 1 is a twofold change."),
        Linear("linear", "Linear", "Counts or intensities, which are tested as log2(value + 1)."),
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, clap::Args)]
#[serde(default)]
pub struct MarkerSettings {
    /// The annotation of the samples that holds the groups
    #[arg(long, required = true)]
    pub track: Option<String>,
    /// The group whose markers are wanted [default: the smallest]
    #[arg(long)]
    pub group: Option<String>,
    /// The group to compare it with [default: all the others]
    #[arg(long)]
    pub against: Option<String>,
    /// A marker's false discovery rate is below this
    #[arg(long, default_value_t = Self::default().fdr)]
    pub fdr: f64,
    /// A marker changes at least this many times, up or down
    #[arg(long, default_value_t = Self::default().fold)]
    pub fold: f64,
    /// The scale that the values are on
    #[arg(long, value_enum, default_value_t)]
    pub scale: ValueScale,
}

impl Default for MarkerSettings {
    fn default() -> Self {
        Self {
            track: None,
            group: None,
            against: None,
            fdr: 0.05,
            fold: 2.0,
            scale: ValueScale::Auto,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, clap::Args)]
pub struct Markers {
    #[command(flatten)]
    pub data: Data,
    #[command(flatten)]
    pub settings: MarkerSettings,
    /// In place of a track: a clustering of the samples, and the clusters to cut its tree into.
    #[arg(skip)]
    pub clusters: Option<(Clustering, usize)>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct MarkerTests {
    /// The two groups' names and sizes.
    pub groups: [(String, usize); 2],
    /// Each gene's name and label, its row and its test, from the lowest p-value up.
    pub genes: Vec<([String; 2], u32, Contrast)>,
}

impl MarkerSettings {
    /// For a marker, whether it is higher in the first group.
    pub fn is_up(&self, test: &Contrast) -> Option<bool> {
        (test.q < self.fdr && test.difference.abs() >= self.fold.log2())
            .then_some(test.difference > 0.0)
    }

    fn groups(&self, labelling: &Labelling) -> Result<[(String, Vec<usize>); 2]> {
        let Labelling {
            title,
            levels,
            labels,
        } = labelling;
        require!(
            levels.len() >= 2,
            "The samples do not differ in {title}. Choose a grouping with at least two groups."
        );
        let find = |name: &String| {
            let by_case = || {
                levels
                    .iter()
                    .position(|level| level.eq_ignore_ascii_case(name))
            };
            levels
                .iter()
                .position(|level| level == name)
                .or_else(by_case)
                .ok_or_else(|| {
                    Error::invalid(format!(
                        "There is no group {} in {title}. It has {}.",
                        quoted(name),
                        some_names(levels)
                    ))
                })
        };
        let against = self.against.as_ref().map(find).transpose()?;
        let sizes = labels.iter().flatten().counts();
        let size = |&level: &usize| {
            sizes
                .get(&(level as u32))
                .copied()
                .filter(|&size| size >= 2)
                .unwrap_or(usize::MAX)
        };
        let smallest = (0..levels.len())
            .filter(|&level| Some(level) != against)
            .min_by_key(size);
        let group = self
            .group
            .as_ref()
            .map(find)
            .transpose()?
            .or(smallest)
            .unwrap_or(0);
        require!(
            Some(group) != against,
            "Both groups are {}. Choose two different ones.",
            quoted(&levels[group])
        );
        let named = |level: usize| {
            (
                format!("{title} {}", levels[level]),
                labelling.members(level),
            )
        };
        let rest = || {
            let others = labels
                .iter()
                .positions(|label| label.is_some_and(|label| label as usize != group));
            ("the rest".to_owned(), others.collect())
        };
        Ok([
            named(group),
            against
                .or((levels.len() == 2).then(|| 1 - group))
                .map_or_else(rest, named),
        ])
    }
}

impl Stage for Markers {
    type Outcome = MarkerTests;

    async fn run(&self, context: &Context<'_>) -> Result<MarkerTests> {
        let MarkerSettings {
            fdr, fold, scale, ..
        } = self.settings;
        require!(
            (0.0..=1.0).contains(&fdr),
            "The false discovery rate is {fdr}. Choose from 0 to 1."
        );
        require!(fold >= 1.0, "The fold change is {fold}. Choose 1 or more.");
        let table = context.get(&self.data).await?;
        let samples = &table.dataset.samples;
        let labelling = match &self.clusters {
            Some((clustering, clusters)) => context
                .get(clustering)
                .await?
                .labelling("cluster", *clusters),
            None => {
                let name = self.settings.track.as_deref().unwrap_or_default();
                let track = samples.track(name).ok_or_else(|| {
let known = samples.tracks.iter().map(|track| &track.name).join(", ");
Error::invalid(format!("The samples have no annotation {}. Join a table that has it, or choose from these: {known}", quoted(name)))
})?;
                Labelling::with_notice(track, context)
            }
        };
        let groups = self.settings.groups(&labelling)?;
        let unknown = labelling
            .labels
            .iter()
            .positions(Option::is_none)
            .map(|at| samples.names[at].as_str());
        context.notice_about("Left out, being in no group", "sample", unknown);

        let mut values = table.dataset.values.clone();
        let has_negative = values.iter().any(|&value| value < 0.0);
        let has_large = values.iter().any(|&value| value > LARGEST_LOGARITHM);
        if scale == ValueScale::Linear || scale == ValueScale::Auto && has_large && !has_negative {
            require!(
                !has_negative,
                "Some values are negative, so they have no logarithm. Raise them to 0 first."
            );
            context.notice("The values are not logarithms, so log2(value + 1) was tested.");
            values.mapv_inplace(|value| (value + 1.0).log2());
        } else if scale == ValueScale::Auto {
            require!(
                !has_large,
                "The values are too large to be logarithms, yet some are negative. Take logarithms first, or state the scale."
            );
        }
        let tests = contrasts(values.view(), [&groups[0].1, &groups[1].1], &context.pool).await?;
        let names = &table.dataset.genes.names;
        let untested = tests
            .iter()
            .positions(|test| test.p.is_nan())
            .map(|gene| names[gene].as_str());
        context.notice_about(
            "Not tested, having no spread or under two values in a group",
            "gene",
            untested,
        );
        let labelled = names
            .iter()
            .cloned()
            .zip(table.labels(Side::Genes))
            .map(<[String; 2]>::from);
        let genes = itertools::izip!(labelled, 0.., tests).lowest_first(|(.., test)| test.p);
        Ok(MarkerTests {
            groups: groups.map(|(name, members)| (name, members.len())),
            genes,
        })
    }
}

impl Method for Markers {
    fn tables(&self, tests: &Arc<MarkerTests>) -> Vec<Table> {
        let (tests, settings) = (tests.clone(), self.settings.clone());
        let header = ["gene", "label", "log2_fold_change", "t", "p", "q", "marker"];
        vec![Table::new(
            "markers",
            header,
            tests.genes.len(),
            move |at| {
                let ([name, label], _, test) = &tests.genes[at];
                let call = settings
                    .is_up(test)
                    .map_or("no", |is_up| if is_up { "up" } else { "down" });
                row![name, label, test.difference, test.t, test.p, test.q, call]
            },
        )]
    }

    fn paragraph(&self) -> String {
        let MarkerSettings {
            track,
            group,
            against,
            fdr,
            fold,
            scale,
        } = &self.settings;
        let clustered = self
            .clusters
            .as_ref()
            .map(|(clustering, clusters)| clustering.paragraph_when_cut(*clusters) + " ");
        format!(
            "{}Samples were grouped by {}, and {} was compared with {} by Welch's t-test on {}. Markers have a Benjamini–Hochberg false discovery rate below {fdr} and at least a {fold}-fold change.",
            clustered.unwrap_or_default(),
            track.as_deref().unwrap_or("cluster"),
            group.as_deref().unwrap_or("the smallest group"),
            against.as_deref().unwrap_or("the rest"),
            match scale {
                ValueScale::Auto =>
                    "log2 values (as log2(value + 1) if none was negative and some exceeded 50)",
                ValueScale::Log2 => "the values, which were on a log2 scale",
                ValueScale::Linear => "log2(value + 1)",
            },
        )
    }
}
