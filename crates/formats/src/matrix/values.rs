//! The numbers of a matrix as they arrive, in one allocation.

use std::collections::BTreeMap;

use heatweave_science::text::{counted, some_names};

use crate::{Decimal, DecimalEvidence, Error, Result, is_missing_text, limits, parse_number};

/// Below this many cells the share of the file that has been read is too rough to go by.
const CELLS_TO_PROJECT: usize = 1 << 20;
const SLACK: f64 = 1.1;

pub(super) struct Values {
    pub cells: Vec<f32>,
    pub evidence: DecimalEvidence,
    /// Cells that depend on the decimal mark and came before it was settled.
    doubtful: Vec<(usize, String)>,
    /// How often each less usual spelling was read as missing.
    odd_gaps: BTreeMap<String, usize>,
}

impl Values {
    pub fn new(evidence: DecimalEvidence) -> Self {
        Self {
            cells: Vec::new(),
            evidence,
            doubtful: Vec::new(),
            odd_gaps: BTreeMap::new(),
        }
    }

    pub fn mark(&self) -> Decimal {
        self.evidence.mark()
    }

    /// Makes room for a row. WebAssembly never gives memory back, so instead of doubling this
    /// projects the final size from `share_read`, which is infinite where it is unknown.
    pub fn reserve(&mut self, width: usize, share_read: f64) -> Result<()> {
        let needed = self.cells.len() + width;
        if self.evidence.has_seen_enough() && self.mark() == Decimal::Auto {
            self.evidence.settle()?;
        }
        if needed <= self.cells.capacity() {
            return Ok(());
        }
        let wanted = if needed < CELLS_TO_PROJECT || share_read >= 1.0 {
            needed as f64 * 1.5
        } else {
            needed as f64 / share_read * SLACK
        };
        let is_hopeless = share_read < 1.0 && wanted > 1.25 * SLACK * limits::MATRIX_CELLS as f64;
        if needed > limits::MATRIX_CELLS || is_hopeless {
            return Err(Error::too_many(limits::MATRIX_CELLS, "values"));
        }
        let wanted = (wanted as usize).clamp(needed, limits::MATRIX_CELLS);
        self.cells.try_reserve_exact(wanted - self.cells.len()).map_err(|_| {
            Error::TooLarge("The table does not fit in the memory that is free. Close other datasets, or open a part of it.".to_owned())
        })
    }

    /// Adds a cell; false, and nothing added, if it is a word.
    #[inline]
    pub fn push(&mut self, text: &str, line: usize) -> bool {
        if self.evidence.add(text, line) {
            self.doubtful.push((self.cells.len(), text.to_owned()));
        }
        match parse_number(text, self.evidence.mark()).map(|value| value as f32) {
            Some(value) if value.is_finite() => self.cells.push(value),
            Some(value) => self.push_gap(text, value),
            None => return false,
        }
        true
    }

    /// Adds `width` cells at once; false, and nothing added, unless all of them are plain.
    pub fn push_plain(&mut self, text: &str, delimiter: u8, width: usize) -> bool {
        let start = self.cells.len();
        self.cells.resize(start + width, 0.0);
        let is_read =
            super::plain::read(text, delimiter, self.mark(), &mut self.cells[start..]).is_some();
        if !is_read {
            self.cells.truncate(start);
        } else if self.mark() == Decimal::Auto {
            self.evidence.add_whole_number();
        }
        is_read
    }

    fn push_gap(&mut self, text: &str, value: f32) {
        if !is_missing_text(text) && !text.eq_ignore_ascii_case("nan") {
            let spelling = match value {
                f32::INFINITY => "Inf",
                f32::NEG_INFINITY => "-Inf",
                _ => text,
            };
            *self.odd_gaps.entry(spelling.to_owned()).or_default() += 1;
        }
        self.cells.push(f32::NAN);
    }

    pub fn finish(mut self, notices: &mut Vec<String>) -> Result<(Vec<f32>, Decimal)> {
        let mark = self.evidence.decide()?;
        for (at, text) in self.doubtful {
            if let (Some(cell), Some(value)) = (self.cells.get_mut(at), parse_number(&text, mark)) {
                *cell = value as f32;
            }
        }
        if !self.odd_gaps.is_empty() {
            let number = counted(self.odd_gaps.values().sum(), "cell");
            let spellings = some_names(self.odd_gaps.keys().map(|text| crate::quoted(text)));
            notices.push(format!("Read {number} as missing: {spellings}."));
        }
        Ok((self.cells, mark))
    }
}
