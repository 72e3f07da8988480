//! Tables that describe a dataset's samples or genes.

use std::{convert::Infallible, io::Read, str::FromStr};

use heatweave_formats::{
    Decimal, Error as Problem, ReadOptions, Table, join_by, limits, read_table,
};
use heatweave_settings::Choice;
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

impl Key {
    fn is_for(&self, source: &Source, sheet: &Table) -> bool {
        self.table == source.name || self.table.is_empty() && sheet.position(&self.column).is_some()
    }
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

/// Takes out the keys that are this table's: by its name, or by a column that it has.
pub(super) async fn take_keys(
    keys: &mut Vec<Key>,
    source: &Source,
    context: &Context<'_>,
) -> Result<Vec<Key>> {
    let sheet = match keys.iter().any(|key| key.table.is_empty()) {
        true => {
            context
                .read(source, |file| read(file.bytes, Decimal::Point))
                .await?
        }
        false => Table::default(),
    };
    Ok(keys
        .extract_if(.., |key| key.is_for(source, &sheet))
        .collect())
}

pub(super) fn join(
    source: &Source,
    sheet: &Table,
    keys: &[Key],
    table: &mut Loaded,
    context: &Context,
) -> Result<()> {
    let key = keys
        .iter()
        .rfind(|key| key.is_for(source, sheet))
        .map(|key| key.column.as_str());
    let joined = join_by(&mut table.dataset, sheet, key)
        .map_err(|problem| Error::unreadable(source, problem))?;
    context.pass_on_from(source, &sheet.notices);
    let is_own = source.name.starts_with(super::KEPT) && joined.unmatched.is_empty();
    if !source.is_bundled() && !is_own {
        context.pass_on_from(source, &[joined.to_string()]);
        joined
            .guess
            .iter()
            .for_each(|guess| context.guess(source, guess.clone()));
    }
    table.joins.push((source.clone(), joined));
    Ok(())
}
