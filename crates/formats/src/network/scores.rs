//! A number for each of some proteins: prizes, p-values or fold changes. Or only their names.

use heatweave_science::require;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{
    columns::Columns,
    p_values::{Likeness, are_flags},
    score_meaning::Heading,
    typed::{self, Mender, is_text, is_value},
};
use crate::{
    Decimal, GeneList, Guess, Record, Result, Sheet, Topic, heads_names, quoted,
    table::heading_or_number, vocabulary::among,
};

/// So many other columns are kept, in case they hold the names that a network uses.
const MOST_OTHER_NAMES: usize = 6;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Scores {
    pub names: Vec<String>,
    /// One for each name, NaN where it is missing; none for a plain list.
    pub values: Vec<f64>,
    /// Each name's kind of data, from a column such as "type"; or none at all.
    pub kinds: Vec<String>,
    /// Each name's log2 fold change, if the scores are from a test; or none at all.
    pub changes: Vec<f32>,
    /// That of the values; empty if they have none.
    pub heading: String,
    /// Which column they are from, if there was a choice.
    pub column: Option<Guess>,
    pub notices: Vec<String>,
    /// The other columns that may name the rows, with their headings.
    pub other_names: Vec<(String, Vec<String>)>,
    /// A plain list, as it was typed.
    pub list: Option<GeneList>,
}

impl Scores {
    /// Takes the names that are best known, with a notice if those are in another column.
    pub fn name_by(&mut self, is_known: impl Fn(&str) -> bool) -> Option<String> {
        if let Some(list) = &self.list {
            self.names = list.names(&is_known);
        }
        let known = |names: &[String]| names.iter().unique().filter(|name| is_known(name)).count();
        let others = std::mem::take(&mut self.other_names).into_iter().rev();
        let (heading, names) = others.max_by_key(|other| known(&other.1))?;
        (known(&names) > 2 * known(&self.names)).then(|| {
            self.names = names;
            format!(
                "Took the names from {}, which match best.",
                quoted(&heading)
            )
        })
    }
}

/// The column to use unless another is wanted, and why.
fn likeliest(sheet: &Sheet, columns: &Columns, names: usize) -> (Option<usize>, &'static str) {
    const REASONS: [&str; 4] = [
        "Its heading is the likeliest.",
        "Its numbers look like p-values.",
        "No heading says more, and it is the first column of fractions.",
        "No heading says more, and it is the first column of numbers.",
    ];
    let rank = |&column: &usize| {
        let values = typed::head_values(sheet, column);
        let heading = Heading::of(&columns.headings[column], &values);
        // Whole numbers may be identifiers or ranks.
        let reason = match heading {
            Heading::Other if Likeness::of(&values) == Likeness::Strong => 1,
            Heading::Other if values.iter().any(|value| value.fract().abs() > 0.0) => 2,
            Heading::Other => 3,
            Heading::DoubtfulP if are_flags(&values) => 3,
            _ => 0,
        };
        (reason, heading as u8, column < names, column)
    };
    let best = columns.numeric.iter().map(rank).min();
    best.map_or((None, ""), |(reason, .., column)| {
        (Some(column), REASONS[reason])
    })
}

/// Reads a table of names and numbers or, if it has no numbers, a list of names. `topic` is the
/// option that names the `wanted` column.
pub fn read_scores(bytes: &[u8], wanted: Option<&str>, topic: Topic) -> Result<Scores> {
    let mut sheet = typed::open(bytes, Decimal::Auto)?;
    let is_header = |row: &&Record| !row.iter().any(is_value) && row.iter().skip(1).any(is_text);
    let mender = Mender::new(&mut sheet, |rows| rows.first().is_some_and(is_header));
    sheet.skip_titles()?;
    let has_value = |row: &Record| {
        row.iter().skip(1).any(is_value) || (row.get(0).contains('.') && is_value(row.get(0)))
    };
    let heads_values = |row: &Record| {
        row.extent() > 1
            && Heading::of(row.get(0), &[]) != Heading::Other
            && row.iter().any(heads_names)
    };
    if !sheet.head().iter().any(has_value) && !sheet.head().front().is_some_and(heads_values) {
        let list = GeneList::read(bytes)?;
        let names = list.names(|_| false);
        require!(
            !names.is_empty(),
            "There are no names here. Give one on each line, and perhaps a number after it."
        );
        return Ok(Scores {
            names,
            list: Some(list),
            ..Scores::default()
        });
    }
    // Of several such rows, the others name groups of columns or give units.
    let above = sheet.head().iter().take(2).take_while(is_header).count();
    let mut above: Vec<Record> = (0..above).filter_map(|_| sheet.remove(0)).collect();
    let best = above.iter().position(|row| row.iter().any(heads_names));
    let header = (!above.is_empty()).then(|| above.remove(best.unwrap_or(0)));
    sheet.notices.extend(
        above
            .iter()
            .map(|row| format!("Set aside line {}, which has no number.", row.line)),
    );
    let headings = sheet.headings(header.as_ref());
    let is_numeric = |column: &usize| sheet.head().iter().any(|row| is_value(row.get(*column)));
    let is_counting =
        header.is_some() && headings[0].is_empty() && is_numeric(&0) && !is_numeric(&1);
    let named = headings.iter().position(|heading| heads_names(heading));
    let is_reversed = sheet
        .head()
        .iter()
        .all(|row| is_value(row.get(0)) && is_text(row.get(1)));
    let names = named.unwrap_or(usize::from(is_counting || is_reversed));
    let numeric = (0..headings.len())
        .filter(|&column| column != names && !(column == 0 && is_counting))
        .filter(is_numeric);
    let columns = Columns {
        topic,
        headings: &headings,
        numeric: numeric.collect(),
        is_optional: false,
    };
    let (values, column) = columns.choose(wanted, likeliest(&sheet, &columns, names))?;
    let Some(values) = values else {
        return Err(crate::Error::Invalid(format!(
            "The table has no column of numbers beside its names. Its columns are {}.",
            headings.iter().join(", ")
        )));
    };
    let kinds = headings
        .iter()
        .position(|heading| among(heading, "type kind datatype omic layer"));
    let may_name = |&column: &usize| {
        column != names && (heads_names(&headings[column]) || !is_numeric(&column))
    };
    let others = (0..headings.len())
        .filter(may_name)
        .take(MOST_OTHER_NAMES)
        .collect_vec();
    let headed = |&column: &usize| (heading_or_number(&headings[column], column), Vec::new());
    let mut scores = Scores {
        other_names: others.iter().map(headed).collect(),
        heading: headings[values].clone(),
        column,
        notices: sheet.notices.clone(),
        ..Scores::default()
    };
    let mark = sheet.decimal(&[values])?;
    for row in sheet {
        let mut row = row?;
        mender.repair(&mut row);
        if row.extent() > headings.len() {
            return Err(row.ragged(headings.len()));
        }
        scores.names.push(row.get(names).to_owned());
        for (&column, (_, names)) in others.iter().zip(&mut scores.other_names) {
            names.push(row.get(column).to_owned());
        }
        scores
            .values
            .push(typed::value(&row, values, &headings[values], mark)?);
        scores
            .kinds
            .extend(kinds.map(|column| row.get(column).to_owned()));
    }
    Ok(scores)
}
