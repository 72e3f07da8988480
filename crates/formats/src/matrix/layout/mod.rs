//! The role of each column, and of the rows at the top, judged by the head of the sheet.

mod columns;
mod headings;

use std::collections::{BTreeMap, HashSet};

use heatweave_science::{Ordered, require, text::some_names};
use itertools::Itertools;

use super::{MatrixOptions, Preamble, Role, RoleRule, profile::Evidence};
use crate::{
    Candidate, Error, Guess, ReadOptions, Record, Result, Sheet, Topic, quoted,
    table::heading_or_number,
};

/// The choice of block that keeps every column of numbers.
pub(crate) const EVERY_BLOCK: &str = "all";

#[derive(Default)]
pub(super) struct Layout {
    pub header: Option<Record>,
    /// One for each column; empty where it has none.
    pub headings: Vec<String>,
    /// One for each column; none where it has no heading and next to nothing under it.
    pub roles: Vec<Option<Role>>,
    /// Why columns of numbers are no samples.
    pub reasons: BTreeMap<usize, Evidence>,
    /// The names of samples whose headings also name a quantity.
    pub sample_names: BTreeMap<usize, String>,
    /// For each column, whether it was empty in the head and so may yet prove to be text.
    pub unproven: Vec<bool>,
    /// The lines that describe the columns, though they may hold numbers.
    pub annotation_lines: HashSet<usize>,
    /// What the headings say has been measured; empty if they do not say.
    pub quantity: String,
    /// Whether the columns are several quantities of one sample.
    pub is_of_one_sample: bool,
    /// Whether no heading could be a sample's, as in a table about genes.
    pub is_all_described: bool,
    pub guesses: Vec<Guess>,
    /// A row at the top that may be a gene or an annotation.
    doubtful_row: Option<Record>,
}

impl Layout {
    /// Takes the header out of the sheet.
    pub fn find(
        sheet: &mut Sheet,
        preamble: &Preamble,
        options: &ReadOptions,
        meaning: &MatrixOptions,
    ) -> Result<Self> {
        let mut layout = Self::default();
        layout.take_header(sheet, preamble, options, meaning.never_asks)?;
        let width = layout.headings.len();
        (layout.roles, layout.unproven) = (vec![None; width], vec![false; width]);
        if let Some(samples) = &preamble.samples {
            let role = |(column, heading): (usize, &String)| match column {
                0 => Some(Role::Names),
                _ if samples.contains(&column) => Some(Role::Values),
                _ => (column < samples.start || !heading.is_empty()).then_some(Role::Annotation),
            };
            layout.roles = layout.headings.iter().enumerate().map(role).collect();
            let described = sheet.head().iter().take(preamble.track_rows);
            layout.annotation_lines = described.map(|row| row.line).collect();
        } else {
            layout.infer_roles(sheet, options, meaning)?;
        }
        layout.apply(&meaning.columns)?;
        Ok(layout)
    }

    /// The first column, or else row, that only the user can place.
    pub fn question(&mut self) -> Option<Guess> {
        let doubtful = self
            .reasons
            .iter()
            .find(|(_, evidence)| **evidence == Evidence::Doubtful);
        let ask = |topic, name: &str, pattern: String, noun: &str, why: &str| {
            let answer =
                |role: &str, label: String| Candidate::new(format!("{pattern}={role}"), label);
            let answers = [
                answer(noun, format!("A {noun}")),
                answer("annotation", "An annotation".to_owned()),
            ];
            Guess::question(
                topic,
                answers,
                format!("{} {why}. What is it?", quoted(name)),
            )
        };
        let column = doubtful.map(|(&column, _)| {
            let why = "is unlike the other columns, and correlates with none";
            ask(
                Topic::ColumnRole,
                &self.heading(column),
                format!("#{}", column + 1),
                "sample",
                why,
            )
        });
        let row = self.doubtful_row.take().map(|row| {
            ask(
                Topic::RowRole,
                row.get(0),
                format!("#{}", row.line),
                "gene",
                "is named unlike the other rows",
            )
        });
        column.or(row)
    }

    /// What the values showed to be no samples, with the evidence and the remedy.
    pub fn notices(&self) -> Vec<String> {
        let by_values = self
            .reasons
            .iter()
            .filter(|(_, evidence)| **evidence > Evidence::NoBlock);
        let groups = by_values.into_group_map_by(|(_, evidence)| **evidence);
        let notice = |(evidence, columns): (Evidence, Vec<(&usize, _)>)| {
            let names = some_names(columns.iter().map(|(column, _)| self.heading(**column)));
            format!(
                "Not taken for samples: {names}. {} If that is wrong, change the column's role.",
                evidence.reason()
            )
        };
        groups
            .into_iter()
            .ordered_by(|a, b| a.0.cmp(&b.0))
            .into_iter()
            .map(notice)
            .collect()
    }

    pub fn columns(&self, role: Role) -> Vec<usize> {
        self.roles
            .iter()
            .positions(|own| *own == Some(role))
            .collect()
    }

    pub fn names(&self) -> Option<usize> {
        self.roles
            .iter()
            .position(|role| *role == Some(Role::Names))
    }

    /// A name for a column of text.
    pub fn heading(&self, column: usize) -> String {
        heading_or_number(self.headings.get(column).map_or("", String::as_str), column)
    }

    pub fn no_numbers(&self, row: &Record) -> Error {
        if self.roles.contains(&Some(Role::Ignored)) || !self.reasons.is_empty() {
            return Error::Invalid(
                "No column is left as a sample. Make at least one a sample.".to_owned(),
            );
        }
        let column = usize::from(self.headings.len() > 1);
        let cause = if column == 0 {
            "the table has no other column"
        } else {
            "no column holds numbers"
        };
        let problem = format!(
            "is not a number, and {cause}. Give a value for each gene and sample, or choose another separator."
        );
        row.error(column, &self.headings[column], &problem)
    }

    fn apply(&mut self, rules: &[RoleRule]) -> Result<()> {
        for rule in rules {
            let matches = |(column, heading): (usize, &String)| rule.matches(heading, column + 1);
            let columns = self
                .headings
                .iter()
                .enumerate()
                .positions(matches)
                .collect_vec();
            let pattern = quoted(&rule.pattern);
            require!(
                !columns.is_empty(),
                "No column matches {pattern}. Give a heading, with * for anything, or # and a column's number."
            );
            if rule.role == Role::Names {
                require!(
                    columns.len() == 1,
                    "{pattern} matches {} columns, and only one can hold the names.",
                    columns.len()
                );
                self.names()
                    .into_iter()
                    .for_each(|old| self.roles[old] = Some(Role::Annotation));
            }
            for column in columns {
                (self.roles[column], self.unproven[column]) = (Some(rule.role), false);
                self.reasons.remove(&column);
            }
        }
        self.is_of_one_sample &= self.columns(Role::Values).len() == 1;
        Ok(())
    }
}
