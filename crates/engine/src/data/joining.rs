//! Tables that describe a dataset's samples or genes.

use std::{convert::Infallible, io::Read, str::FromStr};

use heatweave_formats::{
    Decimal, Error as Problem, ReadOptions, Table, join_by, limits, read_table,
};
use heatweave_science::Choice;
use serde::{Deserialize, Serialize};

use super::Loaded;
use crate::{Context, Error, Result, Source};

/// The column by which a table is joined.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Key {
    /// The table's name; empty for whichever has the column.
    pub table: String,
    pub column: String,
}

impl FromStr for Key {
    type Err = Infallible;

    fn from_str(text: &str) -> std::result::Result<Self, Infallible> {
        let (table, column) = text.split_once('=').unwrap_or(("", text));
        Ok(Self {
            table: table.to_owned(),
            column: column.to_owned(),
        })
    }
}

/// A number that reads two ways takes the decimal mark of the matrix.
pub(super) fn read(file: impl Read, matrix_mark: Decimal) -> heatweave_formats::Result<Table> {
    let mut bytes = Vec::new();
    file.take(limits::HELD_BYTES).read_to_end(&mut bytes)?;
    let with = |decimal| {
        read_table(
            &bytes[..],
            &ReadOptions {
                decimal,
                ..ReadOptions::default()
            },
        )
    };
    let first = with(Decimal::Auto);
    let Err(Problem::AmbiguousDecimal { value, .. }) = first else {
        return first;
    };
    let mut table = with(matrix_mark)?;
    table.notices.push(format!(
        "“{value}” reads two ways; took the decimal mark to be a {}, as in the matrix.",
        matrix_mark.id()
    ));
    Ok(table)
}

pub(super) fn join(
    source: &Source,
    sheet: &Table,
    keys: &[Key],
    table: &mut Loaded,
    context: &Context,
) -> Result<()> {
    let is_its = |key: &&Key| {
        key.table == source.name || key.table.is_empty() && sheet.position(&key.column).is_some()
    };
    let key = keys.iter().rfind(is_its).map(|key| key.column.as_str());
    let joined = join_by(&mut table.dataset, sheet, key)
        .map_err(|problem| Error::unreadable(source, problem))?;
    context.pass_on_from(source, &sheet.notices);
    if !source.is_bundled() {
        context.pass_on_from(source, &[joined.to_string()]);
        joined
            .guess
            .iter()
            .for_each(|guess| context.guess(source, guess.clone()));
    }
    table.joins.push((source.clone(), joined));
    Ok(())
}
