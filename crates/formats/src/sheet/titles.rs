//! Where a table starts, below its titles and comments.

use heatweave_science::text::{counted, some_names};
use itertools::Itertools;

use super::{Record, Sheet, commonest, is_remark};
use crate::{Names, Result, Separator, heads_names, is_number, is_word, quoted};

const MOST_TITLES: usize = 50;

impl Sheet<'_> {
    /// For a table whose rows are equally wide: sets aside the titles and comments above it and the
    /// empty columns to its left, and skips comments from here on. A header that is itself written
    /// as a comment (`#gene`) stays, without its `#`.
    pub fn skip_titles(&mut self) -> Result<()> {
        let mut last_remark = None;
        while self
            .head
            .front()
            .is_some_and(|row| is_remark(row.typed()) && !is_numbered(row))
        {
            last_remark = self.head.pop_front();
            if self.head.is_empty() {
                self.fill_head()?;
            }
        }
        self.fill_head()?;
        let rows = self
            .head
            .iter()
            .filter(|row| !is_remark(row.typed()) || is_numbered(row))
            .collect_vec();
        let Some(width) = commonest(rows.iter().map(|row| row.len())) else {
            return Ok(());
        };
        // An Illumina sample sheet has its table in the last of several sections.
        let is_data_section = |row: &&Record| {
            row.extent() == 1 && row.get(0).starts_with('[') && row.get(0).ends_with("Data]")
        };
        let section = rows[..rows.len() - 1].iter().position(is_data_section);
        let first = section.map_or_else(
            || count_titles(&rows, width, self.is_workbook()),
            |at| at + 1,
        );
        let (first_line, above) = (
            rows[first].line,
            rows[..first].last().filter(|row| row.filled() > 1),
        );
        let indent = rows[first..]
            .iter()
            .map(|row| row.iter().take_while(|cell| cell.is_empty()).count())
            .min();
        let merged = above.map(|row| {
            row.iter()
                .skip(indent.unwrap_or(0))
                .map(str::to_owned)
                .collect()
        });
        self.merged_headings = merged;
        let mut titles = Vec::new();
        while let Some(row) = self.head.pop_front_if(|row| row.line < first_line) {
            if is_remark(row.typed()) {
                last_remark = Some(row);
            } else {
                titles.push(quoted(
                    &row.iter().filter(|cell| !cell.is_empty()).join(" "),
                ));
                last_remark = None;
            }
        }
        if !titles.is_empty() {
            let (lines, titles) = (counted(titles.len(), "line"), some_names(titles));
            self.notices
                .push(format!("Set aside {lines} above the table: {titles}."));
        }
        let header = last_remark.and_then(|remark| self.commented_header(remark, width));
        self.comments = Some(width);
        self.head.retain(|row| !super::is_comment(row, width));
        if let Some(header) = header {
            self.head.push_front(header);
        }

        let indent = |row: &Record| row.iter().take_while(|cell| cell.is_empty()).count();
        self.indent = self.head.iter().map(indent).min().unwrap_or(0);
        self.head
            .iter_mut()
            .for_each(|row| row.unindent(self.indent));
        self.find_margin();
        Ok(())
    }

    fn commented_header(&self, mut remark: Record, width: usize) -> Option<Record> {
        let first_row = self.head.front()?;
        let name = remark.get(0).strip_prefix('#')?;
        let (is_tight, skipped) = (
            name.starts_with(char::is_alphabetic),
            1 + name.len() - name.trim_start().len(),
        );
        remark.cells[0].start += skipped as u32;
        if self.separator == Separator::Space && remark.get(0).is_empty() {
            remark.cells.remove(0);
        }
        let is_tight = is_tight && self.separator != Separator::Space;
        let fits = width > 1
            && remark.len() == width
            && remark.filled() >= (first_row.filled() - 1).max(2);
        let is_needed = !heads_names(first_row.get(0)) && (is_tight || first_row.has_numbers());
        (fits && is_needed).then_some(remark)
    }
}

/// A row such as `#1 2.5` or `#N/A 2.5`, whose name only looks like a comment.
pub(super) fn is_numbered(row: &Record) -> bool {
    let name = row.get(0);
    let is_name = name == "#N/A"
        || name == "#NAME?"
        || name
            .strip_prefix('#')
            .is_some_and(|rest| rest.parse::<u32>().is_ok());
    // cBioPortal's clinical tables have a comment line of ones.
    is_name
        && row
            .iter()
            .skip(1)
            .any(|cell| cell != "1" && is_number(cell))
}

/// How many rows stand above the header, or above the first row where there is none.
fn count_titles(rows: &[&Record], width: usize, is_workbook: bool) -> usize {
    let fillings = rows.iter().map(|row| row.filled()).sorted().collect_vec();
    let usual = fillings[fillings.len() * 3 / 4];
    // Some programs leave the empty cells off the end of each row, which makes the header the longest.
    let is_reached = |row: &Record| {
        rows.iter()
            .any(|other| other.len() == row.len() && other.line > row.line && other.has_numbers())
    };
    let spans_table = |row: &Record| {
        2 * row.filled() > usual
            && (is_workbook
                || row.len() + 1 >= width
                    && (row.extent() <= width + 1 + width / 8 || width > 3 && is_reached(row)))
    };
    let heads_table = |row: &Record| {
        !row.has_numbers()
            || row
                .iter()
                .find(|cell| !cell.is_empty())
                .is_some_and(heads_names)
            || row.get(0).is_empty()
    };
    // Such as "Exported: 2021", right above the header of a narrow table.
    let is_detail = |at: usize| {
        let is_header = |next: &&Record| next.filled() > rows[at].filled() && !next.has_numbers();
        !heads_table(rows[at]) && rows.get(at + 1).is_some_and(is_header)
    };
    let Some(first) = rows
        .iter()
        .take(MOST_TITLES)
        .enumerate()
        .position(|(at, row)| spans_table(row) && !is_detail(at))
    else {
        return 0;
    };
    if !heads_table(rows[first]) {
        // What stands right above the values is their header, however badly it fits them.
        let is_header = |row: &Record| {
            row.filled() > 1 || usual == 2 && !row.iter().any(|cell| cell.contains(' '))
        };
        return first - usize::from(first > 0 && is_header(rows[first - 1]));
    }
    // Group names in merged cells leave gaps above the real header.
    let groups_next = |next: &Record| {
        let start = rows[first]
            .iter()
            .position(|cell| !cell.is_empty())
            .unwrap_or(0);
        let is_gap = |column| {
            rows[first].get(column).is_empty()
                && !next.get(column).is_empty()
                && rows[first + 2..]
                    .iter()
                    .any(|row| is_number(row.get(column)))
        };
        rows[first].len() + usize::from(is_workbook) * width >= next.extent()
            && (start..next.len()).any(is_gap)
            && !next.has_numbers()
    };
    first + usize::from(rows.get(first + 1).is_some_and(|next| groups_next(next)))
}

impl Sheet<'_> {
    /// Takes out the first row if it is a header, as the user says or else as the reader judges.
    pub fn take_header(&mut self, stated: Names, judge: impl Fn(&Self) -> bool) -> Option<Record> {
        let has_header = stated == Names::Yes || stated == Names::Auto && judge(self);
        self.head.pop_front_if(|_| has_header)
    }

    /// Takes out the first row if it is of some kind.
    pub fn take_first_if(&mut self, suits: impl Fn(&Record) -> bool) -> Option<Record> {
        self.head.pop_front_if(|row| suits(row))
    }

    /// One heading for each column of the rows in the head, empty where there is none. R leaves
    /// the column of row names out of its header, so that the other headings stand one too early.
    pub fn headings(&self, header: Option<&Record>) -> Vec<String> {
        let rows = || self.head.iter();
        let widest = rows().map(Record::extent).max().unwrap_or(0);
        let Some(header) = header else {
            let first = rows().next().map_or(0, Record::len);
            return vec![String::new(); if self.is_workbook() { widest } else { first }];
        };
        let named = header.extent();
        let is_padded = header.len() > named;
        let longer = rows().filter(|row| if is_padded { row.extent() } else { row.len() } > named);
        // R's row names are never fractions, so these rows have their names last.
        let ends_in_name = |row: &Record| is_number(row.get(0)) && is_word(row.get(named));
        let has_names_last = is_padded
            && rows().all(ends_in_name)
            && rows().any(|row| row.get(0).contains(['.', ',']));
        let stands_right = header.get(0).is_empty()
            || has_names_last
            || heads_names(header.get(0))
                && rows().any(|row| is_word(row.get(0)))
                && rows().all(|row| !is_word(row.get(1)));
        let is_short = widest > named && 2 * longer.count() > rows().len() && !stands_right;
        let mut headings = vec![String::new(); usize::from(is_short)];
        headings.extend(header.iter().map(str::to_owned));
        if self.is_workbook() {
            headings.resize(widest.max(headings.len()), String::new());
        }
        headings
    }
}
