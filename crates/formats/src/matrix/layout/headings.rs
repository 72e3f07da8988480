//! A heading for each column, from one row or from two.

use heatweave_science::require;
use itertools::Itertools;

use super::Layout;
use crate::{
    Names, ReadOptions, Record, Result, Sheet, heads_names, is_number, is_word,
    matrix::{
        Preamble, header, one_sample,
        rows::{is_text_row, numeric_columns},
    },
    quoted,
};

impl Layout {
    pub(super) fn take_header(
        &mut self,
        sheet: &mut Sheet,
        preamble: &Preamble,
        options: &ReadOptions,
        never_asks: bool,
    ) -> Result<()> {
        let rows = sheet.head().iter().collect_vec();
        let is_stated = preamble.samples.is_some() || preamble.header_is_first;
        let star = one_sample::star_headings(&rows)
            .filter(|_| !is_stated && options.header == Names::Auto);
        let place = match &star {
            _ if is_stated => Some(0),
            Some(_) => (!rows[0].has_numbers() || rows[0].get(0) != "N_unmapped").then_some(0),
            None => {
                let (place, guess) = match header::find(&rows, options.header) {
                    Err(_) if never_asks => header::find(&rows, Names::No)?,
                    found => found?,
                };
                self.guesses.extend(guess);
                place
            }
        };
        self.header = place.and_then(|row| sheet.remove(row));
        require!(
            !sheet.head().is_empty(),
            "There is only a header, with no row of values under it. Add the rows, or check that \
             the whole table was copied."
        );
        self.headings = match (star, &self.header, &preamble.samples) {
            (Some(headings), ..) => headings,
            (_, Some(header), Some(_)) => header.iter().map(str::to_owned).collect(),
            (_, header, _) => sheet.headings(header.as_ref()),
        };
        if preamble.samples.is_none() && self.header.is_some() {
            self.take_merged_headings(sheet.merged_headings.take());
            self.take_second_header(sheet);
        }
        let is_unannounced = |header: &&Record| {
            let name = header.get(0);
            options.header == Names::Auto
                && is_word(name)
                && !heads_names(name)
                && header.iter().skip(1).all(is_number)
        };
        if let Some(header) = self
            .header
            .as_ref()
            .filter(is_unannounced)
            .filter(|_| self.guesses.is_empty())
        {
            let line = header.line;
            sheet.notices.push(format!(
                "Read the numbers on line {line} as the names of the columns."
            ));
        }
        Ok(())
    }

    /// Headings such as `rep1 rep2 rep1 rep2` get the names in the merged cells above them.
    fn take_merged_headings(&mut self, above: Option<Vec<String>>) {
        let Some(above) = above.filter(|_| {
            !self
                .headings
                .iter()
                .filter(|own| !own.is_empty())
                .all_unique()
        }) else {
            return;
        };
        let mut group = "";
        for (column, heading) in self.headings.iter_mut().enumerate().skip(1) {
            group = above
                .get(column)
                .filter(|name| !name.is_empty())
                .map_or(group, String::as_str);
            *heading = format!("{group} {heading}").trim().to_owned();
        }
    }

    /// A row such as `gene_id raw_count raw_count` under the samples' names says what they measure.
    fn take_second_header(&mut self, sheet: &mut Sheet) {
        let rows = sheet.head().iter().collect_vec();
        let (first, corner) = (rows[0], rows[0].get(0));
        if rows.len() < 2
            || !corner.is_empty() && !heads_names(corner) && !self.headings[0].contains("REF")
        {
            return;
        }
        let numeric = numeric_columns(&rows, self.headings.len());
        let cells = || numeric.iter().map(|&column| first.get(column));
        let headings = || numeric.iter().map(|&column| &self.headings[column]);
        if !is_text_row(first, &numeric) {
            return;
        } else if let Ok(quantity) = cells().all_equal_value() {
            quantity.clone_into(&mut self.quantity);
            let (line, quantity) = (first.line, quoted(quantity));
            sheet.notices.push(format!(
                "Set aside line {line}, which says {quantity} of every sample."
            ));
        } else if !headings().all_unique() && headings().zip(cells()).all_unique() {
            for (heading, cell) in self.headings.iter_mut().zip(first.iter()).skip(1) {
                *heading = format!("{heading} {cell}").trim().to_owned();
            }
        } else {
            return;
        }
        sheet.remove(0);
    }
}
