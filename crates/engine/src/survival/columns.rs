//! From a clinical table's text to outcomes, classes and covariates.

use heatweave_formats::{Track, is_number, plain_heading};
use heatweave_science::{
    summary::median,
    survival::{Cohort, Covariate, Group},
    text::significant,
};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{Roster, events};
use crate::{Context, Error, Result, cluster::Labelling};

/// A column of numbers with more values than this is a measurement, not a code for classes.
const MOST_CODES: usize = 10;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, clap::Args)]
#[serde(default)]
pub struct Columns {
    /// The time to the event, or to the end of follow-up
    #[arg(long, value_name = "COLUMN")]
    pub time: String,
    /// Gives the time where --time is empty, as TCGA's days_to_last_followup does
    #[arg(long, value_name = "COLUMN")]
    pub follow_up: Option<String>,
    /// Whether the event happened: 1 or 0, TRUE or FALSE, dead or alive
    #[arg(long, value_name = "COLUMN")]
    pub event: String,
    /// The value of --event that means the event; any other is censoring
    #[arg(long, value_name = "VALUE")]
    pub event_value: Option<String>,
    /// Compare patients only within the classes of this column
    #[arg(long, value_name = "COLUMN")]
    pub stratify: Option<String>,
}

/// Named groups, and each patient's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Classes {
    pub names: Vec<String>,
    pub members: Vec<Group>,
}

impl Columns {
    /// The cohort, stratified if that is asked for, with its strata.
    pub(super) fn cohort(
        &self,
        roster: &Roster,
        context: &Context,
    ) -> Result<(Cohort, Option<Classes>)> {
        let mut times = roster.numbers(roster.column(&self.time)?)?;
        if let Some(follow_up) = &self.follow_up {
            let others = roster.numbers(roster.column(follow_up)?)?;
            times
                .iter_mut()
                .zip(others)
                .filter(|(time, _)| time.is_nan())
                .for_each(|(time, other)| *time = other);
        }
        let events = events::read(
            roster,
            roster.column(&self.event)?,
            self.event_value.as_deref(),
            context,
        )?;
        let cohort = Cohort::new(&times, &events, |row| roster.names[row].clone())?;
        roster.notice(
            "Left out, lacking a time or an event",
            cohort.left_out(),
            context,
        );
        let Some(column) = &self.stratify else {
            return Ok((cohort, None));
        };
        let strata = roster.classes(column, &cohort, context)?;
        Ok((cohort.stratified(&strata.members), Some(strata)))
    }

    pub(super) fn sentence(&self) -> String {
        let follow_up = self
            .follow_up
            .iter()
            .map(|other| format!(", or else {other}"))
            .join("");
        let value = self
            .event_value
            .iter()
            .map(|value| format!(" = {value}"))
            .join("");
        let strata = self
            .stratify
            .iter()
            .map(|column| format!(" Tests and models were stratified by {column}."))
            .join("");
        format!(
            "Times were taken from {}{follow_up}, and events from {}{value}.{strata}",
            self.time, self.event
        )
    }
}

impl Roster {
    pub(super) fn notice(&self, what: &str, rows: Vec<usize>, context: &Context) {
        context.notice_about(
            what,
            "patient",
            rows.into_iter().map(|row| &*self.names[row]),
        );
    }

    fn numbers(&self, column: &Track) -> Result<Vec<f64>> {
        column.numbers().ok_or_else(|| {
            let is_bad =
                |value: &String| !value.is_empty() && !value.parse().is_ok_and(f64::is_finite);
            let cell = self.cell(column, column.values.iter().position(is_bad).unwrap_or(0));
            Error::invalid(format!(
                "{cell} is not a number. Correct it, or leave it empty to leave the patient out."
            ))
        })
    }

    /// A column's classes among a cohort. A measurement is split at its median.
    pub(super) fn classes(
        &self,
        name: &str,
        cohort: &Cohort,
        context: &Context,
    ) -> Result<Classes> {
        self.classes_of(self.column(name)?, "Left out", cohort, context)
    }

    /// `fate` says what becomes of the patients who lack a value.
    fn classes_of(
        &self,
        column: &Track,
        fate: &str,
        cohort: &Cohort,
        context: &Context,
    ) -> Result<Classes> {
        let name = &column.name;
        let lacking = cohort.only(|row| column.values[row].is_empty()).positions();
        self.notice(&format!("{fate}, lacking {name}"), lacking, context);
        let mut own = column.clone();
        cohort
            .left_out()
            .into_iter()
            .for_each(|row| own.values[row].clear());
        if is_measurement(column) && Labelling::of_track(&own).levels.len() > MOST_CODES {
            let mut values = self.numbers(column)?;
            cohort
                .left_out()
                .into_iter()
                .for_each(|row| values[row] = f64::NAN);
            let middle = median(values.iter().copied());
            let half = |&value: &f64| (!value.is_nan()).then_some(u32::from(value > middle));
            context.notice(format!(
                "{name} is a measurement, so it is split at its median."
            ));
            return Ok(Classes {
                names: ["≤", ">"]
                    .map(|side| format!("{name} {side} {}", significant(middle, 4)))
                    .into(),
                members: values.iter().map(half).collect(),
            });
        }
        let Labelling { levels, labels, .. } = Labelling::with_notice(&own, context);
        let spelled = |level: String| {
            if is_number(&level) {
                format!("{name} = {level}")
            } else {
                level
            }
        };
        Ok(Classes {
            names: levels.into_iter().map(spelled).collect(),
            members: labels,
        })
    }

    /// One term for a column of numbers, and one for each class but the first of any other.
    pub(super) fn covariates(
        &self,
        name: &str,
        cohort: &Cohort,
        context: &Context,
    ) -> Result<Vec<Covariate>> {
        let column = self.column(name)?;
        if !is_measurement(column) {
            let values = cohort
                .positions()
                .into_iter()
                .map(|row| &column.values[row]);
            if values.filter(|value| !value.is_empty()).all_equal() {
                context.notice(format!("{} is left out of the Cox model: it does not vary among the patients compared.", column.name));
                return Ok(Vec::new());
            }
            return self
                .classes_of(column, "Left out of the Cox model", cohort, context)?
                .terms(&column.name);
        }
        let values = self.numbers(column)?;
        let lacking = cohort.only(|row| values[row].is_nan()).positions();
        self.notice(
            &format!("Left out of the Cox model, lacking {}", column.name),
            lacking,
            context,
        );
        Ok(vec![Covariate {
            name: format!("{}, per unit", column.name),
            values,
        }])
    }

    /// The likeliest columns, by their headings.
    pub fn guess(&self) -> Columns {
        let headed = |numeric: bool, parts: &str| {
            parts.split_whitespace().find_map(|part| {
                let suits = |column: &&Track| {
                    plain_heading(&column.name).contains(part)
                        && (!numeric || is_measurement(column))
                };
                self.table
                    .columns
                    .iter()
                    .find(suits)
                    .map(|column| column.name.clone())
            })
        };
        let time = headed(
            true,
            "daystodeath ostime osmonths osdays survivaltime time months days followup",
        );
        let is_split = time
            .as_deref()
            .is_some_and(|time| plain_heading(time).contains("daystodeath"));
        Columns {
            time: time.unwrap_or_default(),
            follow_up: headed(true, "daystolastfollow").filter(|_| is_split),
            event: headed(false, "vitalstatus osstatus event status died dead cens")
                .unwrap_or_default(),
            ..Columns::default()
        }
    }
}

fn is_measurement(column: &Track) -> bool {
    let present = column.values.iter().filter(|value| !value.is_empty());
    2 * present.clone().filter(|value| is_number(value)).count() > present.count()
}

impl Classes {
    pub(super) fn terms(&self, subject: &str) -> Result<Vec<Covariate>> {
        heatweave_science::require!(
            self.names.len() <= heatweave_science::survival::MOST_GROUPS,
            "{subject} has {} different values, too many for classes. Choose another column.",
            self.names.len()
        );
        let term = |(group, name): (u32, &String)| {
            Covariate::indicator(
                format!("{subject}: {name} vs {}", self.names[0])
                    .replace(&format!("{subject} = "), ""),
                &self.members,
                group,
            )
        };
        Ok((0..).zip(&self.names).skip(1).map(term).collect())
    }
}
