//! Carries out a [`Step`].

use std::collections::HashMap;

use heatweave_formats::{Dataset, Lookup, Scale, Track};
use heatweave_science::{
    prepare::{self, Centre, GENES, Merging, SAMPLES},
    require,
    text::{count, counted},
};
use itertools::Itertools;

use super::{Loaded, Side, Step, sample_steps};
use crate::{Context, Error, Result};

/// Changes the dataset, and says in a few words what came of it where that is not plain.
pub(super) async fn apply(
    step: &Step,
    table: &mut Loaded,
    context: &Context<'_>,
) -> Result<String> {
    let (pool, [name, label, _]) = (&context.pool, step.words());
    if let Some(amount) = step.amount() {
        let (least, most, value) = (amount.range.start(), amount.range.end(), amount.value);
        require!(
            amount.range.contains(&value),
            "The step {name} takes a number from {least} to {most}, not {value}."
        );
    }
    let Dataset {
        values,
        genes,
        samples,
        scale,
    } = &mut table.dataset;
    let report = |what: &str, side: Side, items: Vec<usize>| {
        let names = &side.pick(&*genes, &*samples).names;
        context.notice_about(
            what,
            side.noun(),
            items.iter().map(|&item| names[item].as_str()),
        );
    };
    match *step {
        Step::Log2(offset) => {
            if *scale == Scale::Log2 {
                context.notice("Took logarithms of values that seem to be logarithms already. If they are, remove the step.");
            }
            let lost = prepare::log2(values, offset, pool).await?;
            if lost > 0 {
                context.notice(format!(
                    "Now missing, having no logarithm: {} of {} or less. If the data are logged already, \
                     remove the step; if not, raise low values first.",
                    counted(lost, "value"),
                    0.0 - offset
                ));
            }
        }
        Step::Floor(least) => {
            return Ok(format!(
                "Raised {}.",
                counted(prepare::floor(values, least, pool).await?, "value")
            ));
        }
        Step::Cpm => report(
            "Left at 0, having no counts",
            Side::Samples,
            prepare::counts_per_million(values, pool).await?,
        ),
        Step::Quantiles => prepare::normalise_quantiles(values, pool).await?,
        Step::CentreGenes => prepare::centre(values, GENES, Centre::Mean, pool).await?,
        Step::MedianCentreGenes => prepare::centre(values, GENES, Centre::Median, pool).await?,
        Step::CentreSamples => prepare::centre(values, SAMPLES, Centre::Mean, pool).await?,
        Step::MedianCentreSamples => prepare::centre(values, SAMPLES, Centre::Median, pool).await?,
        Step::ZScoreGenes => report(
            "Constant, so given z-scores of 0",
            Side::Genes,
            prepare::z_scores(values, GENES, pool).await?,
        ),
        Step::ZScoreSamples => report(
            "Constant, so given z-scores of 0",
            Side::Samples,
            prepare::z_scores(values, SAMPLES, pool).await?,
        ),
        Step::MostVariable(most) => {
            let kept = prepare::most_variable(values, most, pool).await?;
            return keep(&mut table.dataset, Side::Genes, &kept, label);
        }
        Step::MinMean(level) => {
            let kept = prepare::rows_at_level(values, level, pool).await?;
            return keep(&mut table.dataset, Side::Genes, &kept, label);
        }
        Step::MaxMissingGenes(percent) => {
            let kept = prepare::sufficiently_present(values, GENES, percent, pool).await?;
            return keep(&mut table.dataset, Side::Genes, &kept, label);
        }
        Step::MaxMissingSamples(percent) => {
            let kept = prepare::sufficiently_present(values, SAMPLES, percent, pool).await?;
            let dropped = (0..values.ncols()).filter(|sample| kept.binary_search(sample).is_err());
            report(
                "Dropped, having too many missing values",
                Side::Samples,
                dropped.collect(),
            );
            return keep(&mut table.dataset, Side::Samples, &kept, label);
        }
        Step::Fill(constant) => {
            return Ok(format!(
                "Filled {}.",
                counted(
                    prepare::fill(values, constant, pool).await?,
                    "missing value"
                )
            ));
        }
        Step::LogNormalise => {
            sample_steps::require_counts(table, label)?;
            prepare::log_normalise(&mut table.dataset.values, pool).await?;
        }
        Step::KeepWhere([ref track, ref condition]) => {
            let kept = super::keep_where::matching(genes, track, condition)?;
            return keep(&mut table.dataset, Side::Genes, &kept, label);
        }
        Step::Tmm => return sample_steps::tmm(table, label, context).await,
        Step::Expressed(reads) => {
            let (kept, rule) = sample_steps::expressed(table, reads, label)?;
            return Ok(keep(&mut table.dataset, Side::Genes, &kept, label)? + &rule);
        }
        Step::RemoveBatch([ref batch, ref kept]) => {
            return sample_steps::remove_batch(table, batch, kept, context).await;
        }
        Step::MergeReplicates([ref by]) => return sample_steps::merge_replicates(table, by),
        Step::KeepGenes(ref set) => {
            let found = set.find(genes, &Lookup::new(genes));
            context.notice_about(
                "Not in the prepared table",
                "gene",
                found.missing.iter().map(String::as_str),
            );
            require!(
                !found.rows.is_empty(),
                "None of these genes is in the prepared table. Select others."
            );
            return keep(
                &mut table.dataset,
                Side::Genes,
                &found.rows.into_iter().sorted().collect_vec(),
                label,
            );
        }
        Step::Impute(neighbours) => return impute(&mut table.dataset, neighbours, context).await,
        Step::NameBySymbol => return name_by_symbol(&mut table.dataset),
        Step::MergeMean => return merge(&mut table.dataset, Merging::Mean, context).await,
        Step::MergeSum => return merge(&mut table.dataset, Merging::Sum, context).await,
    }
    Ok(String::new())
}

pub(super) fn keep(
    dataset: &mut Dataset,
    side: Side,
    kept: &[usize],
    step: &str,
) -> Result<String> {
    require!(
        !kept.is_empty(),
        "The step “{step}” leaves no {}. Loosen it, or remove it.",
        side.noun()
    );
    let axis = side.pick(&mut dataset.genes, &mut dataset.samples);
    let effect = format!(
        "Kept {} of {}.",
        count(kept.len()),
        counted(axis.names.len(), side.noun())
    );
    if kept.len() < axis.names.len() {
        *axis = axis.select(kept);
        dataset.values = prepare::select(&dataset.values, side.pick(GENES, SAMPLES), kept);
    }
    Ok(effect)
}

async fn impute(dataset: &mut Dataset, neighbours: usize, context: &Context<'_>) -> Result<String> {
    context.expect_seconds(prepare::imputing_seconds(&dataset.values))?;
    let imputed =
        prepare::impute_from_neighbours(&mut dataset.values, neighbours, &context.pool).await?;
    let quality = [
        (
            "Filled with the sample's mean, for want of a comparable gene",
            imputed.from_sample_mean,
        ),
        (
            "Left missing, in samples with no values",
            imputed.left_missing,
        ),
    ];
    for (what, missing) in quality.into_iter().filter(|(_, missing)| *missing > 0) {
        context.notice(format!("{what}: {}.", counted(missing, "missing value")));
    }
    Ok(format!(
        "Filled {}.",
        counted(
            imputed.from_neighbours + imputed.from_sample_mean,
            "missing value"
        )
    ))
}

fn name_by_symbol(dataset: &mut Dataset) -> Result<String> {
    let genes = &mut dataset.genes;
    let symbols = genes.symbols().map(|track| track.values.clone());
    let symbols = symbols.ok_or_else(|| {
        Error::invalid(
            "The genes have no symbols. Join a table with a column headed “symbol” first.",
        )
    })?;
    genes
        .tracks
        .push(Track::new("former name", genes.names.clone()));
    let named = genes
        .names
        .iter_mut()
        .zip(symbols)
        .filter(|(_, symbol)| !symbol.is_empty());
    let renamed = named.map(|(name, symbol)| *name = symbol).count();
    Ok(format!(
        "Named {} of {}.",
        count(renamed),
        counted(genes.names.len(), "row")
    ))
}

async fn merge(dataset: &mut Dataset, merging: Merging, context: &Context<'_>) -> Result<String> {
    let (mut groups, mut places) = (Vec::<Vec<usize>>::new(), HashMap::new());
    for (row, name) in dataset.genes.names.iter().enumerate() {
        let place = *places.entry(name).or_insert(groups.len());
        groups.resize_with(groups.len().max(place + 1), Vec::new);
        groups[place].push(row);
    }
    let effect = format!(
        "Made {} of {}.",
        counted(groups.len(), "gene"),
        counted(dataset.genes.names.len(), "row")
    );
    dataset.values = prepare::merge_rows(&dataset.values, &groups, merging, &context.pool).await?;
    dataset.genes.names = groups
        .iter()
        .map(|rows| dataset.genes.names[rows[0]].clone())
        .collect();
    for track in &mut dataset.genes.tracks {
        let all = |rows: &Vec<usize>| {
            rows.iter()
                .map(|&row| &track.values[row])
                .filter(|value| !value.is_empty())
                .unique()
                .join("; ")
        };
        track.values = groups.iter().map(all).collect();
    }
    Ok(effect)
}
