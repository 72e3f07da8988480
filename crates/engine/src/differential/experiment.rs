//! The values and the model that a contrast is tested with.

use std::sync::Arc;

use heatweave_formats::{Candidate, Guess, Scale, Side, Topic, Track, TrackKind, quoted};
use heatweave_science::{
    Matrix, bulk,
    differential::library_sizes,
    require,
    text::{count, counted},
};
use heatweave_settings::Choice;
use itertools::Itertools;
use serde::Serialize;

use super::{
    DesignSettings, NO_SUBJECT, Test, Variable, groups,
    logarithms::{GENES_TO_TELL_DEPTH, testable},
    model::Model,
};
use crate::{
    Context, Error, Result, Stage,
    cluster::{Clustering, GroupBy, Labelling},
    data::{Data, LIBRARY, Loaded, Step, merged},
};

/// Fewer levels than this are more likely subtypes than subjects.
const FEWEST_SUBJECTS: usize = 6;

/// The dataset without the steps that serve only figures, and the test that suits it. `table` is
/// the dataset's, with any steps.
pub fn data_to_test(data: &Data, table: &Loaded, test: Test) -> (Data, Test) {
    let read = table.genes_as_read;
    let is_counts = table.scale_as_read == Scale::Counts && read >= GENES_TO_TELL_DEPTH;
    let test = match test {
        Test::Auto if is_counts => Test::Voom,
        Test::Auto => Test::Moderated,
        test => test,
    };
    let stays = |step: &&Step| match test {
        Test::Voom | Test::Deseq2 => matches!(
            step,
            Step::NameBySymbol
                | Step::MergeSum
                | Step::MergeReplicates(_)
                | Step::MaxMissingSamples(_)
        ),
        // A filter on variance would bias the prior, and the background of any enrichment.
        Test::Moderated => {
            !matches!(step, Step::MostVariable(_) | Step::RemoveBatch(_))
                || matches!(step, Step::MostVariable(most) if *most >= read)
        }
        _ => true,
    };
    (
        data.with_steps(data.steps.iter().filter(stays).cloned()),
        test,
    )
}

#[derive(Clone, Serialize)]
pub(super) struct Experiment {
    pub data: Data,
    pub design: DesignSettings,
    pub clusters: Option<(Clustering, usize)>,
}

#[derive(Serialize)]
pub(super) struct Prepared {
    pub data: Data,
    #[serde(skip)]
    pub table: Arc<Loaded>,
    /// Never automatic.
    pub test: Test,
    pub model: Model,
    /// Genes by units: counts, or values that a t-test suits.
    #[serde(with = "bulk::matrix")]
    pub values: Matrix,
    pub units: Vec<String>,
    /// What a unit is: "sample" or "subject".
    pub noun: &'static str,
    pub has_fold_changes: bool,
    /// An annotation that pairs the samples, and is not in the model.
    pub pairing: Option<String>,
}

impl Experiment {
    async fn factor(
        &self,
        table: &Loaded,
        usable: &[usize],
        context: &Context<'_>,
    ) -> Result<Variable> {
        let design = &self.design;
        let (mut groups, has_order) = match &self.clusters {
            Some((clustering, clusters)) => {
                let found = context.get(clustering).await?;
                context.describe(found.cut_sentence(Side::Samples, *clusters));
                clustering
                    .items
                    .warn_of_batches(&found.labels(*clusters), context)
                    .await?;
                context.describe("The clusters came from the same values, so the p-values between them only rank the genes.");
                context.notice("Clusters that were found in the same values always have markers, so these p-values only rank the genes.");
                (found.labelling("cluster", *clusters), false)
            }
            None => {
                let track = match &design.track {
                    GroupBy::FirstFactor => table.main_factor(),
                    named => named.track(table, Side::Samples)?,
                };
                let track = track.ok_or_else(|| {
                    Error::invalid("Name the annotation of the samples that holds the groups.")
                })?;
                if table.tracks_from_names.contains(&track.name) {
                    let example =
                        format!("{} is {}", table.dataset.samples.names[0], track.values[0]);
                    context.notice(format!("The groups were taken from the samples' names: {example}. Correct them under Samples on the Data page, or join a sheet."));
                }
                let names_groups = design.group.is_some()
                    || design.against.is_some()
                    || design.all_groups
                    || design.test == Test::Welch;
                if track.kind == TrackKind::Number && !names_groups {
                    return Ok(Variable::of_track(track, context));
                }
                (
                    Labelling::with_notice(track, context),
                    !track.first_levels.is_empty(),
                )
            }
        };
        require!(
            groups.labels.len() == table.dataset.values.ncols(),
            "The clusters are not of the samples that are tested."
        );
        groups
            .labels
            .iter_mut()
            .enumerate()
            .filter(|(sample, _)| !usable.contains(sample))
            .for_each(|(_, label)| *label = None);
        groups::arrange(&groups, has_order, design)
    }

    /// The factors of the samples that the model lacks.
    fn unused<'a>(
        &self,
        table: &'a Loaded,
        model: &Model,
    ) -> impl Iterator<Item = (&'a Track, Variable)> {
        let used = [&model.factor]
            .into_iter()
            .chain(&model.interaction)
            .chain(&model.covariates)
            .map(|variable| variable.name.clone())
            .collect_vec();
        let tracks =
            table.dataset.samples.tracks.iter().filter(move |track| {
                track.kind == TrackKind::Factor && !used.contains(&track.name)
            });
        tracks.map(|track| (track, Labelling::of_track(track).into()))
    }

    /// Stops to ask where an annotation looks like people who were measured again and again.
    fn ask_about_repeats(&self, table: &Loaded, model: &Model, samples: &[usize]) -> Result<()> {
        for (track, variable) in self
            .unused(table, model)
            .filter(|(_, variable)| samples.iter().all(|&sample| variable.is_known(sample)))
        {
            let (own, factor) = (variable.select(samples), model.factor.select(samples));
            let sizes = own
                .values
                .iter()
                .map(|&at| at as usize)
                .counts()
                .into_values()
                .sorted()
                .collect_vec();
            let (usual, largest) = (sizes[sizes.len() / 2], sizes[sizes.len() - 1]);
            let is_proposed =
                |name| table.tracks_from_names.contains(&track.name) && track.name == name;
            let are_subjects = sizes.len() >= FEWEST_SUBJECTS.max(2 * factor.levels.len())
                && usual >= 2
                && 2 * largest <= 3 * usual
                && !is_proposed("combination");
            if (are_subjects || is_proposed(LIBRARY) && largest > 1) && own.determines(&factor) {
                let answers = [
                    Candidate::new(&track.name, format!("Yes: test each {} once", track.name)),
                    Candidate::new(NO_SUBJECT, "No: the samples are independent"),
                ];
                let question = format!(
                    "Each of the {} values of {} has about {usual} samples, all in one group. Are those repeated measures of one subject? Counting them as independent would give false discoveries.",
                    count(sizes.len()),
                    quoted(&track.name)
                );
                return Err(Error::question(
                    &self.data.source,
                    Guess::question(Topic::Subject, answers, question),
                ));
            }
        }
        Ok(())
    }

    /// An annotation of which every value has one sample in each group.
    fn pairing(&self, table: &Loaded, model: &Model, samples: &[usize]) -> Option<String> {
        let factor = model.factor.select(samples);
        let is_pairing = |(_, variable): &(&Track, Variable)| {
            let own = samples
                .iter()
                .all(|&sample| variable.is_known(sample))
                .then(|| variable.select(samples));
            own.is_some_and(|own| {
                let mut cells = own
                    .values
                    .iter()
                    .zip(&factor.values)
                    .map(|(a, b)| [a.to_bits(), b.to_bits()]);
                own.levels.len() >= 2
                    && own.levels.len() * factor.levels.len() == samples.len()
                    && cells.all_unique()
            })
        };
        self.unused(table, model)
            .find(is_pairing)
            .map(|(track, _)| track.name.clone())
    }
}

impl Stage for Experiment {
    type Outcome = Prepared;

    async fn run(&self, context: &Context<'_>) -> Result<Prepared> {
        let design = &self.design;
        let unprepared = context.answer(&self.data.with_steps([])).await?.outcome;
        let (data, test) = data_to_test(&self.data, &unprepared, design.test);
        let table = context.get(&data).await?;
        let (names, is_counts) = (
            &table.dataset.samples.names,
            matches!(test, Test::Voom | Test::Deseq2),
        );
        let mut usable = match &design.within {
            Some(condition) => condition.samples(&table)?,
            None => (0..names.len()).collect(),
        };
        let (values, has_fold_changes) = if is_counts {
            table
                .scale_guess
                .iter()
                .for_each(|guess| context.guess(&table.origin, guess.clone()));
            require!(
                table.dataset.scale == Scale::Counts
                    && !table.dataset.values.iter().any(|&count| count < 0.0),
                "{} needs raw counts, and these values were read as “{}”. Choose the moderated t, or correct the scale.",
                test.label(),
                table.dataset.scale.label()
            );
            let totals = library_sizes(&table.dataset.values);
            let empty = usable
                .extract_if(.., |sample| totals[*sample] == 0.0)
                .collect_vec();
            context.notice_about(
                "Left out, having no counts",
                "sample",
                empty.iter().map(|&sample| names[sample].as_str()),
            );
            (table.dataset.values.clone(), true)
        } else {
            testable(&table, test, context)?
        };
        if !is_counts && data.steps.len() < self.data.steps.len() {
            context.notice("Every gene is tested, with its batch effects: choosing variable genes and removing batches serve only figures.");
        }

        let factor = self.factor(&table, &usable, context).await?;
        let removed = self
            .data
            .steps
            .iter()
            .filter(|_| test != Test::Welch)
            .filter_map(|step| match step {
                Step::RemoveBatch([batch, _])
                    if !batch.is_empty() && !batch.eq_ignore_ascii_case(&factor.name) =>
                {
                    Some(batch)
                }
                _ => None,
            });
        let variable =
            |name: &String| Ok::<_, Error>(Variable::of_track(table.sample_track(name)?, context));
        let subject = design.subject.as_ref().filter(|name| *name != NO_SUBJECT);
        let subject = subject.map(|name| table.sample_track(name)).transpose()?;
        let model = Model {
            all_groups: design.all_groups,
            interaction: design.interaction.as_ref().map(variable).transpose()?,
            subject: subject.map(|track| Labelling::with_notice(track, context).into()),
            covariates: design
                .adjust_for
                .iter()
                .chain(removed)
                .unique()
                .map(variable)
                .try_collect()?,
            factor,
        };
        require!(
            test != Test::Welch
                || model.covariates.is_empty()
                    && model.interaction.is_none()
                    && model.subject.is_none()
                    && !model.all_groups,
            "Welch's test compares two groups, and allows for nothing else. Choose another test for this design."
        );
        if let Some(by) = &model.interaction {
            require!(
                by.name != model.factor.name,
                "An interaction is with another annotation than {}.",
                quoted(&by.name)
            );
        }
        let (of_units, units) = model.of_units(names, &usable, context)?;
        let samples = units.concat();
        let is_open = design.subject.is_none() && test != Test::Welch;
        if is_open {
            self.ask_about_repeats(&table, &model, &samples)?;
        }
        let pairing = is_open
            .then(|| self.pairing(&table, &model, &samples))
            .flatten();
        if let left_out @ 1.. = usable.len() - samples.len() {
            context.describe(format!(
                "The test left out {} with no group, or with an annotation missing.",
                counted(left_out, "sample")
            ));
        }
        if let Some(subject) = model
            .subject
            .as_ref()
            .filter(|_| units.len() < samples.len())
        {
            let merged = if is_counts { "summed" } else { "averaged" };
            let sentence = format!(
                "The samples of one {} under one condition were {merged}, which made {} of {}.",
                subject.name,
                counted(units.len(), "observation"),
                counted(samples.len(), "sample")
            );
            context.notice(&sentence);
            context.describe(sentence);
        }
        let is_whole =
            units.len() == names.len() && units.iter().enumerate().all(|(at, unit)| unit[0] == at);
        Ok(Prepared {
            values: if is_whole {
                values
            } else {
                merged(
                    &values,
                    &units,
                    if is_counts {
                        Scale::Counts
                    } else {
                        Scale::Log2
                    },
                )
            },
            units: units
                .iter()
                .map(|unit| unit.iter().map(|&sample| &names[sample]).join(" + "))
                .collect(),
            noun: if units.len() < samples.len() {
                "subject"
            } else {
                "sample"
            },
            model: of_units,
            data,
            table,
            test,
            has_fold_changes,
            pairing,
        })
    }
}
