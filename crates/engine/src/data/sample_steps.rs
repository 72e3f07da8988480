//! The steps that go by the samples' depths or annotations.

use heatweave_formats::{Scale, quoted};
use heatweave_science::{
    Matrix,
    differential::{Design, expressed_genes, remove_batches, tmm_library_sizes},
    require,
    summary::Moments,
    text::{counted, significant},
};
use itertools::Itertools;

use super::{Loaded, Step};
use crate::{Context, Error, Result, cluster::Labelling, differential::Variable};

pub(super) fn require_counts(table: &Loaded, step: &str) -> Result<()> {
    require!(
        matches!(
            table.dataset.scale,
            Scale::Counts | Scale::Amounts | Scale::Unknown
        ) && !table.dataset.values.iter().any(|&value| value < 0.0),
        "“{step}” needs counts, and these are logarithms or have negative values. Put it before log2, or leave it out."
    );
    Ok(())
}

impl Loaded {
    /// The size of the smallest group of replicates. Without groups it is a quarter of the samples, and at least two.
    pub(crate) fn smallest_group(&self) -> usize {
        let (samples, groups) = (
            self.dataset.values.ncols(),
            self.main_factor().map(Labelling::of_track),
        );
        let sizes = groups
            .iter()
            .flat_map(|groups| groups.labels.iter().flatten().counts().into_values());
        sizes
            .min()
            .unwrap_or(samples.div_ceil(4))
            .max(2)
            .min(samples)
    }
}

/// The genes to keep, and what was asked of them.
pub(super) fn expressed(table: &Loaded, least: f64, step: &str) -> Result<(Vec<usize>, String)> {
    require_counts(table, step)?;
    let samples = table.smallest_group();
    let rule = format!(
        " Each has about {least} reads in {}.",
        counted(samples, "sample")
    );
    Ok((
        expressed_genes(&table.dataset.values, least, samples as f64),
        rule,
    ))
}

pub(super) async fn tmm(table: &mut Loaded, step: &str, context: &Context<'_>) -> Result<String> {
    require_counts(table, step)?;
    let (values, names) = (&mut table.dataset.values, &table.dataset.samples.names);
    let libraries = tmm_library_sizes(values, &context.pool).await?;
    let totals = heatweave_science::differential::library_sizes(values);
    let empty = libraries.iter().positions(|&library| library == 0.0);
    context.notice_about(
        "Left at 0, having no counts",
        "sample",
        empty.map(|at| names[at].as_str()),
    );
    for mut gene in values.rows_mut() {
        for (count, library) in gene.iter_mut().zip(&libraries) {
            *count = (f64::from(*count) / library.max(f64::MIN_POSITIVE) * 1e6) as f32;
        }
    }
    let factors = libraries
        .iter()
        .zip(totals)
        .map(|(library, total)| library / total);
    let (low, high) = factors
        .filter(|factor| !factor.is_nan())
        .minmax()
        .into_option()
        .unwrap_or((1.0, 1.0));
    Ok(format!(
        "Factors from {} to {}.",
        significant(low, 3),
        significant(high, 3)
    ))
}

pub(super) async fn remove_batch(
    table: &mut Loaded,
    batch: &str,
    kept: &str,
    context: &Context<'_>,
) -> Result<String> {
    require!(
        !batch.is_empty(),
        "Removing a batch needs the annotation that holds the batches. Choose it in the step."
    );
    require!(
        !matches!(table.dataset.scale, Scale::Counts | Scale::Amounts),
        "Batches are removed from logarithms. Put this step after log2."
    );
    let all = (0..table.dataset.values.ncols()).collect_vec();
    let columns = |name: &str| {
        let variable = Variable::of_track(table.sample_track(name)?, context);
        require!(
            all.iter().all(|&sample| variable.is_known(sample)),
            "Some samples have no {}. Fill it in on the Data page, or leave them out.",
            quoted(name)
        );
        Ok::<_, Error>(variable.select(&all).centred_columns())
    };
    let mut others = vec![vec![1.0; all.len()]];
    if !kept.is_empty() {
        others.extend(columns(kept)?);
    }
    let batches = columns(batch)?;
    let design = Design::new(&others, &batches).ok_or_else(|| {
        Error::invalid(format!(
            "{} coincides with {}, so removing the one would remove the other. No method can tell them apart.",
            quoted(batch),
            quoted(kept)
        ))
    })?;
    remove_batches(&mut table.dataset.values, &design, &context.pool).await?;
    Ok("For figures. A test uses the values from before, and adjusts for the batch.".to_owned())
}

/// For each set of samples, their sum if they are counts, and otherwise their mean.
pub(crate) fn merged(values: &Matrix, sets: &[Vec<usize>], scale: Scale) -> Matrix {
    Matrix::from_shape_fn((values.nrows(), sets.len()), |(gene, set)| {
        match sets[set][..] {
            [only] => values[(gene, only)],
            ref members => {
                match Moments::of(members.iter().map(|&sample| values[(gene, sample)])) {
                    Moments { count: 0, .. } => f32::NAN,
                    Moments { mean, .. } if scale == Scale::Counts => {
                        (mean * members.len() as f64) as f32
                    }
                    Moments { mean, .. } => mean as f32,
                }
            }
        }
    })
}

pub(super) fn merge_replicates(table: &mut Loaded, by: &str) -> Result<String> {
    require!(
        !by.is_empty(),
        "Merging replicates needs the annotation that they share. Choose it in the step."
    );
    let groups = Labelling::of_track(table.sample_track(by)?);
    let alone = groups
        .labels
        .iter()
        .positions(Option::is_none)
        .map(|sample| vec![sample]);
    let sets = (0..groups.levels.len())
        .map(|level| groups.members(level))
        .chain(alone)
        .sorted()
        .collect_vec();
    let dataset = &mut table.dataset;
    let effect = format!(
        "Made {} of {}.",
        counted(sets.len(), "sample"),
        dataset.values.ncols()
    );
    dataset.values = merged(&dataset.values, &sets, dataset.scale);
    let name = |set: &Vec<usize>| {
        groups.labels[set[0]]
            .map_or(&dataset.samples.names[set[0]], |level| {
                &groups.levels[level as usize]
            })
            .clone()
    };
    dataset.samples.names = sets.iter().map(name).collect();
    for track in &mut dataset.samples.tracks {
        let shared = |set: &Vec<usize>| {
            set.iter()
                .map(|&sample| &track.values[sample])
                .all_equal_value()
                .cloned()
                .unwrap_or_default()
        };
        track.values = sets.iter().map(shared).collect();
    }
    Ok(effect)
}

impl Step {
    /// With the annotations that are most likely meant.
    pub fn suited_to(self, table: &Loaded) -> Self {
        let main = table
            .main_factor()
            .map(|track| track.name.clone())
            .unwrap_or_default();
        let mut others = table
            .group_tracks(super::Side::Samples)
            .into_iter()
            .map(|track| track.name.clone())
            .filter(|name| *name != main);
        match self {
            Self::RemoveBatch(_) => {
                let batch = others
                    .clone()
                    .find(|name| name.to_lowercase().contains("batch"));
                Self::RemoveBatch([
                    batch.or_else(|| others.next()).unwrap_or_default(),
                    main.clone(),
                ])
            }
            Self::MergeReplicates(_) => Self::MergeReplicates([main.clone()]),
            Self::KeepWhere(_) => {
                let first = table
                    .group_tracks(super::Side::Genes)
                    .into_iter()
                    .chain(&table.dataset.genes.tracks)
                    .next();
                Self::KeepWhere([
                    first.map(|track| track.name.clone()).unwrap_or_default(),
                    String::new(),
                ])
            }
            step => step,
        }
    }
}
