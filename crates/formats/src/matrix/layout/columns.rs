//! The role that each column's text and values suggest.

use itertools::Itertools;

use super::{EVERY_BLOCK, Layout};
use crate::{
    Candidate, Decimal, Guess, Names, ReadOptions, Record, Result, Sheet, Topic, heads_names,
    label::are_of_a_series,
    matrix::{
        MatrixOptions, Role, RoleRule,
        blocks::{self, Blocks},
        one_sample,
        profile::{Evidence, Profile},
        quantity::Quantity,
        rows::{
            ROWS_TO_TELL, count_annotations, is_fraction, is_text_row, is_whole, numeric_columns,
        },
    },
    number::Tally,
    quoted,
    vocabulary::{
        describes_genes, heads_row_numbers, heads_samples, may_be_position, names_summary,
        names_trait,
    },
};

/// Columns are judged on so many rows, spread over the head.
const ROWS_JUDGED: usize = 200;

impl Layout {
    pub(super) fn infer_roles(
        &mut self,
        sheet: &mut Sheet,
        options: &ReadOptions,
        meaning: &MatrixOptions,
    ) -> Result<()> {
        let (width, all) = (self.headings.len(), sheet.head().iter().collect_vec());
        let is_read = |row: &&Record| {
            RoleRule::last(&meaning.rows, row.get(0), row.line)
                .is_none_or(|role| role == Role::Values)
        };
        let mut rows = all.iter().copied().filter(is_read).collect_vec();
        let numeric = numeric_columns(&rows, width);
        let described = match options.transpose {
            _ if options.header == Names::No => 0,
            true => rows
                .iter()
                .take(rows.len().saturating_sub(1))
                .take_while(|row| describes_genes(row.get(0)) || is_text_row(row, &numeric))
                .count(),
            false => {
                let (sure, doubtful) = count_annotations(&rows, &numeric);
                let is_unruled =
                    |row: &&&Record| RoleRule::last(&meaning.rows, row.get(0), row.line).is_none();
                self.doubtful_row = rows[sure..doubtful]
                    .iter()
                    .find(is_unruled)
                    .map(|&row| row.clone());
                sure
            }
        };
        self.annotation_lines = rows.drain(..described).map(|row| row.line).collect();
        rows.retain(|row| !is_text_row(row, &numeric));
        let tallies = Tally::of_columns(&rows, width);
        let measured = self.sort_columns(&rows, &tallies, options);

        let has_places = self.headings.iter().any(|heading| {
            let names_place = |word: &&str| heading.to_lowercase().contains(word);
            describes_genes(heading) && ["chr", "seq", "strand", "length"].iter().any(names_place)
        });
        let is_described = |heading: &str| match options.transpose {
            true => names_trait(heading),
            false => describes_genes(heading) || has_places && may_be_position(heading),
        };
        self.is_all_described = measured
            .iter()
            .all(|&column| is_described(&self.headings[column]));
        if options.transpose || measured.is_empty() || self.names().is_none() {
            // The columns are genes, or may be if the rows have no names, and genes differ in every way.
            let described = measured
                .iter()
                .filter(|&&column| !self.is_all_described && is_described(&self.headings[column]));
            described.for_each(|&column| self.roles[column] = Some(Role::Annotation));
            return Ok(());
        }
        rows.retain(|row| !names_summary(row.get(0)));
        let judged = rows
            .iter()
            .copied()
            .step_by(rows.len().div_ceil(ROWS_JUDGED).max(1))
            .collect_vec();
        let mark = sheet
            .decimal(&measured[..measured.len().min(20)])
            .unwrap_or(Decimal::Auto);
        let profile = |&column: &usize| Profile::new(&judged, column, &self.headings[column], mark);
        let profiles = measured.iter().map(profile).collect_vec();
        let mut blocks = blocks::find(&profiles, |profile| is_described(profile.heading));
        // The columns of a clinical table are all unlike each other, and none is worth a question.
        let is_clinical = self
            .names()
            .is_some_and(|column| heads_samples(&self.headings[column]));
        let asks = !meaning.never_asks && !is_clinical;
        blocks
            .others
            .retain(|(_, evidence)| asks || *evidence != Evidence::Doubtful);
        self.choose_block(blocks, sheet, meaning.block.as_deref())
    }

    /// Gives each column the role that its text suggests, and returns those that hold numbers.
    fn sort_columns(
        &mut self,
        rows: &[&Record],
        tallies: &[Tally],
        options: &ReadOptions,
    ) -> Vec<usize> {
        let (width, has_header) = (self.headings.len(), self.header.is_some());
        let names = self.find_names(rows, tallies, options.row_names);
        names
            .into_iter()
            .for_each(|column| self.roles[column] = Some(Role::Names));
        let is_counter =
            names != Some(0) && self.counts_rows(rows) && options.row_names != Names::No;
        if is_counter {
            // Numbers with gaps may be identifiers, so only an unbroken count is left out.
            let numbers = rows.iter().filter_map(|row| row.get(0).parse::<u32>().ok());
            let is_unbroken = numbers
                .tuple_windows()
                .all(|(a, b)| b.checked_sub(a) == Some(1));
            self.roles[0] = Some(if is_unbroken {
                Role::Ignored
            } else {
                Role::Annotation
            });
        }
        let columns = (usize::from(is_counter)..width).filter(|&column| Some(column) != names);
        let first_measured = columns.clone().find(|&column| {
            let Tally { numbers, words } = tallies[column];
            numbers > 0 && numbers >= words && !describes_genes(&self.headings[column])
        });
        let last_leading_text =
            (0..first_measured.unwrap_or(0)).rfind(|&column| tallies[column].words > 0);
        let mut measured = Vec::new();
        for column in columns {
            let (Tally { numbers, words }, heading) = (tallies[column], &self.headings[column]);
            let is_leading = first_measured.is_some_and(|first| column < first);
            let is_text = words > numbers * if is_leading && words > 2 { 1 } else { 4 };
            let is_gap_in_text =
                numbers == 0 && last_leading_text.is_some_and(|last| column < last);
            if heading.is_empty() && has_header && words == 0 && 2 * numbers <= rows.len() {
                continue;
            }
            if is_text || is_gap_in_text {
                self.roles[column] = Some(Role::Annotation);
            } else if numbers > 0
                || has_header
                || column + 1 < width
                || rows.iter().any(|row| !row.get(column).is_empty())
            {
                self.roles[column] = Some(Role::Values);
                self.unproven[column] = numbers == 0;
                measured.push(column);
            }
        }
        measured
    }

    fn choose_block(
        &mut self,
        blocks: Blocks,
        sheet: &mut Sheet,
        stated: Option<&str>,
    ) -> Result<()> {
        let Blocks {
            all,
            others,
            are_of_one_sample,
        } = blocks;
        let is_kept = |reason| stated == Some(EVERY_BLOCK) && reason != Evidence::Heading;
        for (column, reason) in others.into_iter().filter(|(_, reason)| !is_kept(*reason)) {
            self.roles[column] = Some(Role::Annotation);
            self.reasons.insert(column, reason);
        }
        let every = (all.len() > 1 && !are_of_one_sample)
            .then(|| Candidate::new(EVERY_BLOCK, "All, side by side"));
        let candidates = all
            .iter()
            .map(|block| block.candidate())
            .chain(every)
            .collect_vec();
        let (chosen, reason) = match (stated, one_sample::strands(&all)) {
            (Some(EVERY_BLOCK), _) => (None, None),
            (Some(name), _) => {
                let found = all
                    .iter()
                    .position(|block| block.name.eq_ignore_ascii_case(name));
                let question = format!(
                    "There is no block {}. Which holds the values?",
                    quoted(name)
                );
                let found = found
                    .ok_or_else(|| Guess::question(Topic::Block, candidates.clone(), question))?;
                (Some(found), None)
            }
            (None, Some(strands)) if are_of_one_sample => {
                sheet.hold_all()?;
                let (block, reason) =
                    one_sample::by_strand(&all, strands, &sheet.head().iter().collect_vec());
                (Some(block), Some(reason))
            }
            (None, _) => (Some(0), Some(all[0].quantity.merit().to_owned())),
        };
        if candidates.len() > 1 {
            let name = chosen.map_or(EVERY_BLOCK, |block| &all[block].name);
            self.guesses
                .push(Guess::decided(Topic::Block, candidates, name, reason));
        }
        let Some(block) = chosen.map(|block| &all[block]) else {
            return Ok(());
        };
        for &column in all.iter().flat_map(|other| &other.columns) {
            self.roles[column] = Some(Role::Ignored);
            self.reasons.insert(column, Evidence::OtherBlock);
        }
        for (&column, name) in block.columns.iter().zip(&block.samples) {
            self.roles[column] = Some(Role::Values);
            self.reasons.remove(&column);
            if *name != self.headings[column] {
                self.sample_names.insert(column, name.clone());
            }
        }
        self.is_of_one_sample = are_of_one_sample;
        // A lone block, such as "LFQ intensity A" and so on, has its quantity in each heading.
        let mut named = block.samples.iter().map(|name| Quantity::named_in(name));
        if Quantity::named_in(&block.name).is_some() {
            self.quantity.clone_from(&block.name);
        } else if matches!(named.all_equal_value(), Ok(Some(_))) {
            self.quantity.clone_from(&block.samples[0]);
        }
        Ok(())
    }

    /// Whether the first column is the running number that R and pandas put before a table.
    fn counts_rows(&self, rows: &[&Record]) -> bool {
        self.header.is_some()
            && heads_row_numbers(&self.headings[0])
            && rows.iter().all(|row| is_whole(row.get(0)))
    }

    fn find_names(&self, rows: &[&Record], tallies: &[Tally], answer: Names) -> Option<usize> {
        let cells = |column: usize| rows.iter().map(move |row| row.get(column));
        let is_text = |column: usize| {
            tallies
                .get(column)
                .is_some_and(|tally| tally.words > tally.numbers)
        };
        let heading = self.headings[0].as_str();
        if answer == Names::No {
            return None;
        }
        let is_tree_id = heading.eq_ignore_ascii_case("GID")
            && rows.iter().all(|row| row.get(0).starts_with("GENE"));
        if tallies.len() > 2 && is_tree_id
            || answer == Names::Auto && self.counts_rows(rows) && is_text(1)
        {
            return Some(1);
        }
        let is_sample = self
            .headings
            .get(1)
            .is_some_and(|next| are_of_a_series(heading, next));
        let are_ids = || {
            let profiles = (0..tallies.len().min(9))
                .map(|column| Profile::new(rows, column, &self.headings[column], Decimal::Auto))
                .collect_vec();
            let fractions = rows.iter().filter(|row| is_fraction(row.get(1))).count();
            rows.len() >= ROWS_TO_TELL
                && cells(0).all(is_whole)
                && cells(0).all_unique()
                && (2 * fractions > rows.len()
                    || profiles[0].unlike(&profiles[1..].iter().collect_vec())
                        == Some(Evidence::Identifiers))
        };
        let is_named = heads_names(heading)
            || self.header.is_some() && heading.is_empty()
            || self.counts_rows(rows);
        let has_words = tallies[0].words > 0 && !cells(0).any(is_fraction);
        if answer == Names::Yes
            || is_text(0)
            || is_named && tallies.len() > 1
            || !is_sample && (has_words || are_ids())
        {
            return Some(0);
        }
        let texts = || (1..tallies.len()).filter(|&column| is_text(column));
        let is_varied = |&column: &usize| 2 * cells(column).unique().count() > rows.len();
        texts()
            .find(|&column| heads_names(&self.headings[column]))
            .or_else(|| texts().find(is_varied))
    }
}
