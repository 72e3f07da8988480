//! Stray cells to the right of a table, such as a sum that somebody tried out in a spreadsheet.

use super::{Record, Sheet, commonest};
use crate::quoted;

/// Past so many, the others go unmentioned.
const MOST_REPORTED: usize = 5;

#[derive(Clone, Copy)]
pub(super) struct Margin {
    /// The empty column that ends the table.
    start: usize,
    /// A text file that a spreadsheet saved is padded to this width. A longer row is a fault.
    end: usize,
    strays: usize,
}

impl Sheet<'_> {
    pub(super) fn find_margin(&mut self) {
        let Some(first) = self.head.front() else {
            return;
        };
        let usual = commonest(self.head.iter().map(Record::extent)).unwrap_or(0);
        let start = usual.max(
            first
                .iter()
                .skip(1)
                .take_while(|cell| !cell.is_empty())
                .count()
                + 1,
        );
        let end = if self.is_workbook() {
            usize::MAX
        } else {
            first.len()
        };
        let beyond = self.head.iter().filter(|row| row.extent() > start);
        let are_apart = beyond.clone().all(|row| row.get(start).is_empty());
        let is_headed = first.extent() > start && beyond.clone().count() > 1;
        if are_apart && !is_headed && beyond.count() <= 2.max(self.head.len() / 10) {
            self.margin = Some(Margin {
                start,
                end,
                strays: 0,
            });
            let mut head = std::mem::take(&mut self.head);
            head.retain_mut(|row| self.clear_margin(row));
            self.head = head;
        }
    }

    /// Takes a row's stray cells off, with a notice. False if nothing else is in it.
    pub(super) fn clear_margin(&mut self, row: &mut Record) -> bool {
        let is_stray = |margin: &&mut Margin| {
            row.extent() > margin.start
                && row.extent() <= margin.end
                && row.get(margin.start).is_empty()
        };
        if let Some(margin) = self.margin.as_mut().filter(is_stray) {
            let last = row.extent() - 1;
            margin.strays += 1;
            if margin.strays <= MOST_REPORTED {
                self.notices.push(format!(
                    "Set aside a stray cell outside the table: {} on line {}, column {}.",
                    quoted(row.get(last)),
                    row.line,
                    self.indent + last + 1
                ));
            }
            row.cells.truncate(margin.start);
        }
        !row.is_empty()
    }
}
