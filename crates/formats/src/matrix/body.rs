//! The one pass over the rows of a matrix.

use std::{cell::OnceCell, collections::BTreeMap};

use heatweave_science::{
    Matrix, require,
    text::{count, counted, some_names},
};
use itertools::Itertools;

use super::{
    Preamble, Role, RoleRule, layout::Layout, profile::Evidence, rows::is_text_row, values::Values,
};
use crate::{
    Axis, Dataset, Decimal, Error, Record, Result, Sheet, Track, TrackKind, is_number, is_word,
    limits, number::Tally, quoted, sheet::delimiter,
};

/// A column that was empty in the head and turned out to hold words.
struct LateText {
    values: Vec<String>,
    /// The error to give if it turns out to hold numbers after all.
    first_word: Error,
}

struct Body<'a> {
    layout: &'a Layout,
    /// The layout's columns by role.
    names: Option<usize>,
    tracks: Vec<usize>,
    samples: Vec<usize>,
    is_workbook: bool,
    /// Whether each row is some text and then the values alone.
    is_regular: OnceCell<bool>,
    /// The columns that are known to hold numbers, and those that nothing uses.
    proven: Vec<usize>,
    spare: Vec<usize>,
    values: Values,
    genes: Axis,
    sample_tracks: Vec<Track>,
    late: BTreeMap<usize, LateText>,
    /// Lines of prose since the last row: footnotes if nothing follows them.
    prose: Vec<Record>,
    set_aside: Vec<String>,
}

pub(super) fn read(
    sheet: &mut Sheet,
    layout: &Layout,
    preamble: &mut Preamble,
    rules: &[RoleRule],
    size_hint: u64,
) -> Result<(Dataset, Decimal)> {
    let mut body = Body::new(sheet, layout);
    if body.samples.is_empty() {
        return Err(layout.no_numbers(&sheet.head()[0]));
    }
    let mut unused = rules
        .iter()
        .filter(|rule| rule.role != Role::Names || !preamble.header_is_first)
        .collect_vec();
    let (mut row, mut ruled_out) = (Record::default(), 0);
    loop {
        let share_read = sheet.bytes_taken() as f64 / size_hint as f64;
        if rules.is_empty() && body.add_plain_row(sheet, &mut row, share_read)? {
            continue;
        }
        if !sheet.read(&mut row)? {
            break;
        }
        let name = row.get(body.names.unwrap_or(0));
        unused.retain(|rule| !rule.matches(name, row.line));
        let described = layout
            .annotation_lines
            .contains(&row.line)
            .then_some(Role::Annotation);
        match RoleRule::last(rules, name, row.line).or(described) {
            Some(Role::Annotation | Role::Names) => body.add_track(&row)?,
            Some(Role::Ignored) => ruled_out += 1,
            None if is_text_row(&row, &body.proven) => body.add_track(&row)?,
            None if is_prose(&row) && body.prose.len() < 50 => body.prose.push(row.clone()),
            Some(Role::Values) | None => {
                for earlier in std::mem::take(&mut body.prose) {
                    body.add_row(&earlier, share_read)?;
                }
                body.add_row(&row, share_read)?;
            }
        }
    }
    let header = layout.header.as_ref();
    unused.retain(|rule| !header.is_some_and(|header| rule.matches(header.get(0), header.line)));
    for rule in unused {
        sheet
            .notices
            .push(format!("No row matches {}.", quoted(&rule.pattern)));
    }
    if ruled_out > 0 {
        sheet.notices.push(format!(
            "Ignored {}, as you chose.",
            counted(ruled_out, "row")
        ));
    }
    let found = body.genes.names.len();
    if let Some(rows) = preamble
        .rows
        .filter(|&rows| rows != found && rules.is_empty())
    {
        sheet.notices.push(format!(
            "The file announces {} but has {}: it was edited or cut short.",
            counted(rows, "row"),
            count(found)
        ));
    }
    let first = preamble.samples.as_ref().map_or(0, |samples| samples.start);
    for track in std::mem::take(&mut preamble.tracks) {
        let value = |column: &usize| {
            column
                .checked_sub(first)
                .and_then(|at| track.values.get(at))
        };
        let values = body
            .samples
            .iter()
            .map(|column| value(column).cloned().unwrap_or_default());
        body.sample_tracks.push(track.with_values(values.collect()));
    }
    body.finish(&mut sheet.notices)
}

fn is_prose(row: &Record) -> bool {
    let text = row.get(0);
    row.extent() == 1
        && text.contains(' ')
        && (text.contains(':') || text.split(' ').next_back().is_some_and(is_word))
}

impl<'a> Body<'a> {
    fn new(sheet: &Sheet, layout: &'a Layout) -> Self {
        let (tracks, samples) = (
            layout.columns(Role::Annotation),
            layout.columns(Role::Values),
        );
        let track = |&column: &usize| Track::new(layout.heading(column), Vec::new());
        Self {
            layout,
            is_workbook: sheet.is_workbook(),
            is_regular: OnceCell::new(),
            proven: samples
                .iter()
                .copied()
                .filter(|&column| !layout.unproven[column])
                .collect(),
            spare: layout.roles.iter().positions(Option::is_none).collect(),
            values: Values::new(sheet.decimal_evidence()),
            genes: Axis {
                names: Vec::new(),
                tracks: tracks.iter().map(track).collect(),
            },
            names: layout.names(),
            tracks,
            samples,
            sample_tracks: Vec::new(),
            late: BTreeMap::new(),
            prose: Vec::new(),
            set_aside: Vec::new(),
        }
    }

    fn name<'r>(&self, row: &'r Record) -> &'r str {
        self.names.map_or("", |column| row.get(column))
    }

    fn check_size(&self) -> Result<()> {
        let rows = self.genes.names.len();
        let text = rows as u64 * (1 + self.genes.tracks.len() + self.late.len()) as u64
            + self.sample_tracks.len() as u64 * self.samples.len() as u64;
        if rows + self.sample_tracks.len() >= limits::ROWS {
            Err(Error::too_many(limits::ROWS, "rows"))
        } else if text > limits::TEXT_CELLS as u64 {
            Err(Error::too_many(limits::TEXT_CELLS, "cells of text"))
        } else {
            Ok(())
        }
    }

    fn check_width(&self, row: &Record) -> Result<()> {
        let headings = &self.layout.headings;
        let is_short = self.samples.last().is_some_and(|&last| row.len() <= last);
        if !self.is_workbook && (is_short || row.extent() > headings.len()) {
            let spare_at_end = self
                .spare
                .iter()
                .rev()
                .zip((0..headings.len()).rev())
                .take_while(|(a, b)| *a == b);
            return Err(row.ragged(headings.len() - spare_at_end.count()));
        }
        self.check_size()
    }

    fn add_track(&mut self, row: &Record) -> Result<()> {
        self.check_width(row)?;
        let name = [self.name(row), row.get(0)]
            .into_iter()
            .find(|name| is_word(name));
        self.sample_tracks.push(Track::new(
            name.map_or_else(|| format!("line {}", row.line), str::to_owned),
            self.samples
                .iter()
                .map(|&column| row.get(column).to_owned())
                .collect(),
        ));
        Ok(())
    }

    fn add_row(&mut self, row: &Record, share_read: f64) -> Result<()> {
        self.check_width(row)?;
        let layout = self.layout;
        let is_stray = row.filled() == 1 && self.samples.len() > 2;
        if self.names.is_some() && self.name(row).is_empty() && (is_stray || !row.has_numbers()) {
            self.set_aside.push(format!("line {}", row.line));
            return Ok(());
        }
        self.values.reserve(self.samples.len(), share_read)?;
        for &column in &self.samples {
            if !self.values.push(row.get(column), row.line) {
                let error =
                    || row.not_a_number(column, &layout.headings[column], self.values.mark());
                if !layout.unproven[column] {
                    return Err(error());
                }
                self.late.entry(column).or_insert_with(|| LateText {
                    values: Vec::new(),
                    first_word: error(),
                });
                self.values.cells.push(f32::NAN);
            }
        }
        for column in self
            .spare
            .iter()
            .copied()
            .chain(layout.headings.len()..row.len())
        {
            if is_number(row.get(column)) && !self.late.contains_key(&column) {
                return Err(row.ragged(column));
            } else if is_word(row.get(column)) {
                self.late.entry(column).or_insert_with(|| LateText {
                    values: Vec::new(),
                    first_word: row.ragged(column),
                });
            }
        }
        self.check_size()?;
        for (&column, late) in &mut self.late {
            late.values.resize(self.genes.names.len(), String::new());
            late.values.push(row.get(column).to_owned());
        }
        self.add_name(row);
        Ok(())
    }

    fn add_name(&mut self, row: &Record) {
        for (track, &column) in self.genes.tracks.iter_mut().zip(&self.tracks) {
            track.values.push(row.get(column).to_owned());
        }
        self.genes.names.push(self.name(row).to_owned());
    }

    /// Takes the next row by the fast way, if it is text followed by ordinary numbers alone.
    fn add_plain_row(
        &mut self,
        sheet: &mut Sheet,
        row: &mut Record,
        share_read: f64,
    ) -> Result<bool> {
        let Self {
            samples,
            tracks,
            names,
            ..
        } = &*self;
        let (leading, width) = (samples[0], samples.len());
        let is_regular = *self.is_regular.get_or_init(|| {
            samples[width - 1] == leading + width - 1
                && tracks.iter().chain(names).all(|&column| column < leading)
                && self.spare.first().is_none_or(|&column| column > leading)
                && !self.layout.roles[leading..].contains(&Some(Role::Ignored))
        });
        let has_room = self.values.cells.len() + width <= limits::MATRIX_CELLS;
        if !is_regular
            || !has_room
            || self.genes.names.is_empty()
            || !self.late.is_empty()
            || !self.prose.is_empty()
        {
            return Ok(false);
        }
        self.values.reserve(width, share_read)?;
        let delimiter = delimiter(sheet.separator());
        let is_taken = sheet.offer(row, leading, |rest| {
            self.values.push_plain(rest, delimiter, width)
        })?;
        if is_taken {
            self.check_size()?;
            self.add_name(row);
        }
        Ok(is_taken)
    }

    fn finish(mut self, notices: &mut Vec<String>) -> Result<(Dataset, Decimal)> {
        let layout = self.layout;
        let evidence = self.values.evidence.clone();
        let (mut cells, mark) = self.values.finish(notices)?;
        let width = self.samples.len();
        for (&column, late) in &mut self.late {
            let Tally { numbers, words } = Tally::of(late.values.iter().map(String::as_str));
            let slot = self.samples.binary_search(&column);
            let values = slot.map_or(0, |slot| {
                cells
                    .iter()
                    .skip(slot)
                    .step_by(width)
                    .filter(|value| !value.is_nan())
                    .count()
            });
            if words <= 4 * numbers.max(values) {
                return Err(late.first_word.clone());
            }
            self.genes.tracks.push(Track::new(
                layout.heading(column),
                std::mem::take(&mut late.values),
            ));
        }

        let rows = self.genes.names.len();
        self.set_aside
            .extend(self.prose.iter().map(|row| quoted(row.get(0))));
        if !self.set_aside.is_empty() {
            let number = counted(self.set_aside.len(), "row");
            notices.push(format!(
                "Set aside {number} of units, notes or stray cells: {}.",
                some_names(&self.set_aside)
            ));
        }

        let is_kept = self
            .samples
            .iter()
            .map(|column| !self.late.contains_key(column))
            .collect_vec();
        let kept = is_kept.iter().positions(|&is_kept| is_kept).collect_vec();
        if kept.len() < width {
            let mut is_kept = is_kept.iter().cycle();
            cells.retain(|_| is_kept.next() == Some(&true));
        }
        require!(
            !cells.is_empty(),
            "No row holds numbers. Give a value for each gene and sample, or choose another separator."
        );
        cells.shrink_to_fit();
        let names = self
            .samples
            .iter()
            .map(|column| {
                layout
                    .sample_names
                    .get(column)
                    .unwrap_or(&layout.headings[*column])
                    .clone()
            })
            .collect();
        let mut samples = Axis {
            names,
            tracks: self.sample_tracks,
        }
        .select(&kept);

        for track in self.genes.tracks.iter_mut().chain(&mut samples.tracks) {
            // Counts have no decimal mark, so the means beside them show their own.
            let mut own = evidence.clone();
            track
                .values
                .iter()
                .take(1_000)
                .for_each(|value| _ = own.add(value, 0));
            track.tidy(
                Some(own.mark())
                    .filter(|own| *own != Decimal::Auto)
                    .unwrap_or(mark),
            );
        }
        for (track, column) in self.genes.tracks.iter_mut().zip(&self.tracks) {
            if layout.reasons.get(column) == Some(&Evidence::Identifiers) {
                track.kind = TrackKind::Text;
            }
        }
        let values =
            Matrix::from_shape_vec((rows, kept.len()), cells).expect("one value for each cell");
        Ok((
            Dataset {
                values,
                genes: self.genes,
                samples,
                ..Dataset::default()
            },
            mark,
        ))
    }
}
