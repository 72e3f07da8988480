//! Two ways of grouping the same items, by cross-table and adjusted Rand index.

use std::{collections::HashMap, sync::Arc};

use heatweave_formats::{Lookup, ReadOptions, Track, read_table};
use heatweave_science::{require, validation::CrossTable};
use serde::{Deserialize, Serialize};

use super::Labelling;
use crate::{Context, Method, Result, Source, Stage, Table, row};

/// A table of names and their groups.
pub(super) struct LabelFile {
    names: Vec<String>,
    groups: Track,
}

impl LabelFile {
    /// Names are in the first column, and groups in the one named or else the second.
    pub(super) async fn read(
        source: &Source,
        column: Option<&str>,
        context: &Context<'_>,
    ) -> Result<Self> {
        context
            .read(source, |file| {
                let table = read_table(file.bytes, &ReadOptions::default())?;
                require!(
                    table.columns.len() >= 2,
                    "The table needs a column of names and then a column of groups."
                );
                let groups = column
                    .map_or(Ok(&table.columns[1]), |name| table.column(name))?
                    .clone();
                Ok(Self {
                    names: table.columns[0].values.clone(),
                    groups,
                })
            })
            .await
    }

    /// The groups of these names. A name that repeats takes its rows in turn.
    pub(super) fn of(&self, names: &[String], context: &Context<'_>) -> Labelling {
        let (lookup, mut turns, mut missing) =
            (Lookup::of_names(&self.names), HashMap::new(), Vec::new());
        let mut values = Vec::new();
        for name in names {
            let (rows, turn) = (lookup.rows(name), turns.entry(name).or_insert(0));
            let row = rows.get(*turn).or(rows.last());
            *turn += 1;
            missing.extend(row.is_none().then_some(name.as_str()));
            values.push(row.map_or_else(String::new, |&row| self.groups.values[row].clone()));
        }
        let mut is_wanted = vec![false; self.names.len()];
        names
            .iter()
            .flat_map(|name| lookup.rows(name))
            .for_each(|&row| is_wanted[row] = true);
        let spare = self
            .names
            .iter()
            .zip(is_wanted)
            .filter(|(_, is_wanted)| !is_wanted);
        missing.extend(spare.map(|(name, _)| name.as_str()));
        context.notice_about("Left out, being in only one of the tables", "name", missing);
        let name = self.groups.name.clone();
        Labelling::with_notice(&Track::new(name, values), context)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Comparison {
    pub first: Labelling,
    pub second: Labelling,
    pub table: CrossTable,
}

impl Comparison {
    /// Over the items that have a group in both.
    pub fn new(first: Labelling, second: Labelling) -> Self {
        let both = first
            .labels
            .iter()
            .zip(&second.labels)
            .filter_map(|(a, &b)| a.zip(b));
        Self {
            table: CrossTable::of(both),
            first,
            second,
        }
    }

    pub fn items(&self) -> usize {
        self.table.cells.values().sum()
    }

    pub fn tables(&self) -> Vec<Table> {
        let statistics = [
            row!["adjusted_rand_index", self.table.adjusted_rand_index()],
            row!["compared", self.items()],
            row!["left_out", self.first.labels.len() - self.items()],
        ];
        let cells = self.table.cells.iter().map(|(&(first, second), &count)| {
            row![
                &self.first.levels[first as usize],
                &self.second.levels[second as usize],
                count
            ]
        });
        vec![
            Table::of_rows("agreement", ["statistic", "value"], statistics),
            Table::of_rows("cross-table", ["first", "second", "count"], cells),
        ]
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, clap::Args)]
pub struct Compare {
    /// A table of names and their clusters, as the other subcommands print
    pub first: Source,
    /// Another such table, or a table of annotations
    pub second: Source,
    /// The column of the second table that holds the groups [default: its second]
    #[arg(long)]
    pub column: Option<String>,
}

impl Stage for Compare {
    type Outcome = Comparison;

    async fn run(&self, context: &Context<'_>) -> Result<Comparison> {
        let first = LabelFile::read(&self.first, None, context).await?;
        let second = LabelFile::read(&self.second, self.column.as_deref(), context).await?;
        let comparison = Comparison::new(
            Labelling::with_notice(&first.groups, context),
            second.of(&first.names, context),
        );
        require!(
            comparison.items() > 0,
            "No name has a group in both tables. Names must be in the first column of each."
        );
        Ok(comparison)
    }
}

impl Method for Compare {
    fn tables(&self, comparison: &Arc<Comparison>) -> Vec<Table> {
        comparison.tables()
    }
}
