//! From a clinical table to its patients, each once, with their outcomes and their samples.

use std::collections::HashMap;

use heatweave_formats::{Dataset, Decision, Side, Table, Track, join};
use heatweave_science::{Matrix, require, survival::Cohort};
use itertools::Itertools;
use serde::Serialize;

use super::{
    Columns, NONE, Patients, Roster,
    classes::Classes,
    events,
    identity::{self, Identity, Outcome},
    patients::is_numeric,
    tumour::{self, Barcode},
};
use crate::{Context, Result, Stage};

#[derive(Clone, Serialize)]
pub(super) struct Enrolment {
    pub patients: Patients,
    pub columns: Columns,
}

#[derive(Serialize)]
pub(super) struct Enrolled {
    /// With one row for each patient.
    pub roster: Roster,
    /// Each patient's rows in the table as it was given.
    rows: Vec<Vec<usize>>,
    /// The columns that had to be settled between a patient's rows.
    pub merged: Vec<String>,
    /// The heading of the times.
    pub time: String,
    /// Stratified, if that is asked for.
    pub cohort: Cohort,
    pub strata: Option<Classes>,
    pub treatments: Vec<String>,
}

impl Enrolment {
    /// The names of the time's, the event's and the follow-up's columns.
    fn endpoint(
        &self,
        roster: &Roster,
        context: &Context,
    ) -> Result<(String, String, Option<String>)> {
        let stated = [&self.columns.time, &self.columns.event];
        for name in stated.into_iter().filter(|name| !name.is_empty()) {
            roster.column(name)?;
        }
        let endpoint = roster.endpoint(&self.columns);
        for guess in endpoint.guesses {
            if guess.decision == Decision::Open {
                return Err(roster.ask(guess));
            }
            context.guess(&roster.source, guess);
        }
        let (time, event) = (endpoint.time, endpoint.event);
        if roster.are_mismatched(&time, &event) {
            context.notice(format!("{time} and {event} seem to be of different endpoints. Check that they belong together."));
        }
        Ok((time, event, endpoint.follow_up.filter(|name| name != NONE)))
    }
}

impl Stage for Enrolment {
    type Outcome = Enrolled;

    async fn run(&self, context: &Context<'_>) -> Result<Enrolled> {
        let (given, columns) = (context.get(&self.patients).await?, &self.columns);
        let (time, event, follow_up) = self.endpoint(&given, context)?;
        let mut times = given.numbers(given.column(&time)?)?;
        if let Some(follow_up) = &follow_up {
            let others = given.numbers(given.column(follow_up)?)?;
            let pairs = times.iter_mut().zip(others);
            pairs
                .filter(|(time, _)| time.is_nan())
                .for_each(|(time, other)| *time = other);
        }
        let events = events::read(&given, given.column(&event)?, &columns.event_values)?;
        let outcome =
            |(time, event): (f64, Option<bool>)| Some((time, event.filter(|_| !time.is_nan())?));
        let outcomes: Vec<Outcome> = times.into_iter().zip(events).map(outcome).collect();

        let spared = [&*time, &*event, follow_up.as_deref().unwrap_or_default()];
        let identity = identity::identify(
            &given,
            columns.patient.as_deref(),
            &outcomes,
            &spared,
            context,
        )?;
        let (roster, merged, rows) = match identity {
            Some(identity) => {
                let (roster, merged) = merge(&given, &identity, columns.sample.as_deref());
                (roster, merged, identity.rows)
            }
            None => (
                Roster::clone(&given),
                Vec::new(),
                (0..outcomes.len()).map(|row| vec![row]).collect(),
            ),
        };
        let longest = |rows: &Vec<usize>| {
            let known = rows.iter().filter_map(|&row| outcomes[row]);
            let last = known.max_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
            last.map_or((f64::NAN, None), |(time, event)| (time, Some(event)))
        };
        let (times, events): (Vec<f64>, Vec<_>) = rows.iter().map(longest).unzip();
        let cohort = Cohort::new(&times, &events, |row| roster.place(row))?;
        roster.notice(
            "Left out, lacking a time or an event",
            cohort.left_out(),
            context,
        );
        let mut enrolled = Enrolled {
            roster,
            rows,
            merged,
            time,
            cohort,
            strata: None,
            treatments: columns.treatments.clone(),
        };
        enrolled.check_treatments()?;
        if let Some(column) = &columns.stratify {
            let strata = enrolled.classes(column, context)?;
            enrolled.cohort = enrolled.cohort.stratified(&strata.members);
            enrolled.strata = Some(strata);
        }
        Ok(enrolled)
    }
}

/// A row for each patient, and the columns in which some patient's rows of the tumour differ.
fn merge(given: &Roster, identity: &Identity, sample: Option<&str>) -> (Roster, Vec<String>) {
    let by_name = [&given.ids, &identity.column.values].map(|names| tumour::tissues_by_name(names));
    let tracks = by_name.iter().chain(&given.table.columns).collect_vec();
    let kept = tumour::tumour_rows(&tracks, &identity.rows, sample);
    let mut differing = Vec::new();
    let column = |column: &Track| {
        let values = kept.iter().map(|rows| {
            let values = rows.iter().map(|&row| column.values[row].as_str());
            values
                .filter(|value| !value.is_empty())
                .unique()
                .collect_vec()
        });
        let values = values.collect_vec();
        differing.extend(
            values
                .iter()
                .any(|values| values.len() > 1)
                .then(|| column.name.clone()),
        );
        let most = if is_numeric(column) { 1 } else { usize::MAX };
        column.with_values(
            values
                .into_iter()
                .map(|values| values.into_iter().take(most).sorted().join(" + "))
                .collect(),
        )
    };
    let roster = Roster {
        source: given.source.clone(),
        ids: kept
            .iter()
            .map(|rows| identity.column.values[rows[0]].clone())
            .collect(),
        table: Table {
            columns: given.table.columns.iter().map(column).collect(),
            lines: kept
                .iter()
                .filter_map(|rows| given.table.lines.get(rows[0]).copied())
                .collect(),
            ..Table::default()
        },
        missing_words: given.missing_words.clone(),
    };
    (roster, differing)
}

impl Enrolment {
    /// Each sample's row in the clinical table, if it has one.
    fn rows_of(
        &self,
        samples: &heatweave_formats::Axis,
        given: &Roster,
    ) -> Result<Vec<Option<usize>>> {
        const ROW: &str = "row of the clinical table";
        let Some(source) = &self.patients.table else {
            return Ok((0..samples.names.len()).map(Some).collect());
        };
        let mut table = given.table.clone();
        // A word, so that the join cannot take these for the samples' names.
        let numbered = (0..given.ids.len()).map(|row| format!("row {row}"));
        table.columns.push(Track::new(ROW, numbered.collect()));
        let mut dataset = Dataset {
            samples: samples.clone(),
            ..Dataset::default()
        };
        let is_joined = join(&mut dataset, &table).is_ok_and(|joined| joined.side == Side::Samples);
        let joined = dataset.samples.track(ROW).filter(|_| is_joined);
        // A barcode starts with its patient's, who may have several samples.
        let cells = given
            .table
            .columns
            .iter()
            .flat_map(|column| column.values.iter().zip(0..));
        let barcodes: HashMap<String, usize> = cells
            .filter_map(|(value, row)| Some((Barcode::of(value)?.patient, row)))
            .collect();
        let row = |(sample, name): (usize, &String)| {
            let joined =
                joined.and_then(|track| track.values[sample].strip_prefix("row ")?.parse().ok());
            joined.or_else(|| barcodes.get(&Barcode::of(name)?.patient).copied())
        };
        let rows = samples.names.iter().enumerate().map(row).collect_vec();
        require!(
            rows.iter().any(Option::is_some),
            "No column of {} names the samples of {}. Open those patients' own expression, or group them by a column.",
            source.name,
            self.patients.data()?.source.name
        );
        Ok(rows)
    }

    /// Each patient's sample in the dataset, if there is one.
    pub async fn samples(&self, context: &Context<'_>) -> Result<Vec<Option<usize>>> {
        let (given, enrolled) = (context.get(&self.patients).await?, context.get(self).await?);
        let loaded = context.get(&self.patients.data()?).await?;
        let (samples, names) = (&loaded.dataset.samples, &loaded.dataset.samples.names);
        let rows = self.rows_of(samples, &given)?;
        let of_row = rows.iter().copied().zip(0..).into_group_map();
        let own = |rows: &Vec<usize>| {
            rows.iter()
                .filter_map(|&row| of_row.get(&Some(row)))
                .flatten()
                .copied()
                .collect()
        };
        let patients: Vec<Vec<usize>> = enrolled.rows.iter().map(own).collect();
        let aligned = |column: &Track| {
            let value = |row: &Option<usize>| {
                row.map(|row| column.values[row].clone())
                    .unwrap_or_default()
            };
            column.with_values(rows.iter().map(value).collect())
        };
        let clinical = given.table.columns.iter().map(aligned).collect_vec();
        let tracks = clinical
            .iter()
            .chain(&samples.tracks)
            .unique_by(|track| &track.name)
            .collect_vec();
        let chosen = tumour::choose(
            names,
            &tracks,
            &patients,
            self.columns.sample.as_deref(),
            &given.source,
            context,
        )?;

        let name = |&sample: &usize| names[sample].as_str();
        let strangers = of_row.get(&None).into_iter().flatten();
        context.notice_about(
            "Not used, having no row in the clinical table",
            "sample",
            strangers.map(name),
        );
        let spare = patients
            .iter()
            .zip(&chosen)
            .flat_map(|(own, chosen)| own.iter().filter(|&&sample| Some(sample) != *chosen));
        context.notice_about(
            "Not used, since one sample stands for each patient",
            "sample",
            spare.map(name),
        );
        Ok(chosen)
    }

    /// The dataset's values with a column for each patient.
    pub async fn values(&self, context: &Context<'_>) -> Result<Matrix> {
        let samples = self.samples(context).await?;
        let loaded = context.get(&self.patients.data()?).await?;
        let values = &loaded.dataset.values;
        if samples.iter().copied().eq((0..values.ncols()).map(Some)) {
            return Ok(values.clone());
        }
        let value = |(gene, patient): (usize, usize)| {
            samples[patient].map_or(f32::NAN, |sample| values[[gene, sample]])
        };
        Ok(Matrix::from_shape_fn(
            (values.nrows(), samples.len()),
            value,
        ))
    }
}
