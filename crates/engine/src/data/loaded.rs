use std::sync::Arc;

use heatweave_formats::{
    Axis, Dataset, Guess, Joined, Lookup, Reading, Scale, Side, Topic, quoted,
};
use heatweave_science::{summary::Moments, text::some_names};
use serde::{Deserialize, Serialize};

use super::Step;
use crate::{
    Cell, Context, Error, Result, Source, Table, differential::GENES_TO_TELL_DEPTH, genes::Species,
    row,
};

heatweave_settings::choice! {
    /// The tables that a dataset is made of.
    pub enum Part {
        Values("values", "Values", "The matrix, after every step."),
        Samples("samples", "Samples", "What is known about each sample."),
        Genes("genes", "Genes", "What is known about each gene."),
    }
}

/// A dataset, read and prepared.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Loaded {
    pub dataset: Dataset,
    pub reading: Reading,
    /// The file that holds the matrix, or the first sample.
    pub origin: Source,
    pub species: Species,
    pub scale_as_read: Scale,
    pub genes_as_read: usize,
    /// The samples' annotations that were taken from their names.
    pub tracks_from_names: Vec<String>,
    /// What the values were taken to be before any step.
    pub scale_guess: Option<Guess>,
    /// What is usually done to such values.
    pub usual_steps: Vec<Step>,
    /// What each joined table matched.
    pub joins: Vec<(Source, Joined)>,
    /// What came of each step; empty where there is nothing to count.
    pub steps: Vec<String>,
    /// One for each gene.
    pub moments: Vec<Moments>,
    /// Which of the genes' tracks holds their symbols.
    symbols: Option<usize>,
}

impl Loaded {
    /// For a dataset that was computed, not read.
    pub fn new(dataset: Dataset) -> Self {
        Self::as_read(dataset, Reading::default(), Source::default(), &[]).surveyed()
    }

    /// Not yet [`surveyed`](Self::surveyed).
    pub(super) fn as_read(
        dataset: Dataset,
        reading: Reading,
        origin: Source,
        guesses: &[Guess],
    ) -> Self {
        let usual_steps = match dataset.scale {
            Scale::Counts if dataset.looks_like_cells() => Step::USUAL_FOR_CELLS.to_vec(),
            Scale::Counts if dataset.genes.names.len() < GENES_TO_TELL_DEPTH => {
                Step::USUAL_FOR_FEW_COUNTS.to_vec()
            }
            Scale::Counts => Step::USUAL_FOR_COUNTS.to_vec(),
            Scale::Amounts if dataset.values.iter().any(|&value| value < 0.0) => {
                vec![Step::Floor(1.0), Step::Log2(0.0)]
            }
            Scale::Amounts => Step::USUAL_FOR_AMOUNTS.to_vec(),
            Scale::Log2 | Scale::Cycles | Scale::Standardised | Scale::Unknown => Vec::new(),
        };
        Self {
            species: Species::Other,
            scale_as_read: dataset.scale,
            genes_as_read: dataset.genes.names.len(),
            tracks_from_names: Vec::new(),
            dataset,
            reading,
            origin,
            scale_guess: guesses
                .iter()
                .find(|guess| guess.topic == Topic::Scale)
                .cloned(),
            usual_steps,
            joins: Vec::new(),
            steps: Vec::new(),
            moments: Vec::new(),
            symbols: None,
        }
    }

    /// With what is derived from the dataset brought up to date.
    pub(super) fn surveyed(mut self) -> Self {
        self.moments = self
            .dataset
            .values
            .rows()
            .into_iter()
            .map(|row| Moments::of(row.iter().copied()))
            .collect();
        self.with_symbols()
    }

    pub(super) fn steps_to_logarithms(&self) -> &[Step] {
        match self.dataset.scale {
            Scale::Amounts if self.scale_as_read == Scale::Counts => Step::USUAL_FOR_AMOUNTS,
            Scale::Counts | Scale::Amounts => &self.usual_steps,
            _ => &[],
        }
    }

    pub(super) fn with_symbols(mut self) -> Self {
        let genes = &self.dataset.genes;
        self.symbols = genes.symbols().and_then(|symbols| {
            genes
                .tracks
                .iter()
                .position(|track| std::ptr::eq(track, symbols))
        });
        self
    }

    /// The genes' names, their symbols if those are wanted and known, and their values.
    pub fn matrix(self: &Arc<Self>, with_symbols: bool) -> Table {
        let (table, symbols) = (self.clone(), self.symbols.filter(|_| with_symbols));
        let Dataset {
            values,
            genes,
            samples,
            ..
        } = &self.dataset;
        let headings = ["gene"]
            .into_iter()
            .chain(symbols.map(|track| genes.tracks[track].name.as_str()));
        Table::new(
            "matrix",
            headings.chain(samples.names.iter().map(String::as_str)),
            values.nrows(),
            move |gene| {
                let Dataset { values, genes, .. } = &table.dataset;
                let names = [&genes.names[gene]]
                    .into_iter()
                    .chain(symbols.map(|track| &genes.tracks[track].values[gene]));
                names
                    .map(Cell::from)
                    .chain(values.row(gene).into_iter().map(|&value| Cell::from(value)))
                    .collect()
            },
        )
    }

    /// The names on one side, with their tracks.
    pub fn annotations(self: &Arc<Self>, side: Side) -> Table {
        let (table, axis) = (self.clone(), self.axis(side));
        let header = [side.noun()]
            .into_iter()
            .chain(axis.tracks.iter().map(|track| track.name.as_str()));
        Table::new(
            &format!("{}s", side.noun()),
            header,
            axis.names.len(),
            move |item| {
                let axis = table.axis(side);
                [&axis.names]
                    .into_iter()
                    .chain(axis.tracks.iter().map(|track| &track.values))
                    .map(|column| Cell::from(&column[item]))
                    .collect()
            },
        )
    }

    /// Every name that a joined table lacks, or has to no purpose. None if all matched.
    pub fn unmatched(&self) -> Option<Table> {
        let rows = self.joins.iter().flat_map(|(source, joined)| {
            let lists = [
                ("the table", &joined.unmatched),
                ("the dataset", &joined.unused),
            ];
            lists.into_iter().flat_map(move |(lacking, names)| {
                names
                    .iter()
                    .map(move |name| row![&source.name, name, lacking])
            })
        });
        let table = Table::of_rows("unmatched", ["table", "name", "missing_from"], rows);
        (table.rows > 0).then_some(table)
    }

    pub fn axis(&self, side: Side) -> &Axis {
        side.pick(&self.dataset.genes, &self.dataset.samples)
    }

    pub(crate) fn names_and_labels(&self) -> Vec<[&str; 2]> {
        let names = self.dataset.genes.names.iter().enumerate();
        names
            .map(|(row, name)| [name, self.label(Side::Genes, row)])
            .collect()
    }

    pub fn has_missing(&self) -> bool {
        self.moments
            .iter()
            .any(|gene| gene.count < self.dataset.values.ncols())
    }

    /// The most variable of some rows, the first on a tie. One that lacks most of its values is a last resort.
    pub fn most_variable(&self, rows: impl IntoIterator<Item = usize>) -> Option<usize> {
        let merit = |row: usize| {
            let Moments {
                count, deviation, ..
            } = self.moments[row];
            (2 * count >= self.dataset.values.ncols(), deviation)
        };
        rows.into_iter()
            .reduce(|best, row| if merit(row) > merit(best) { row } else { best })
    }

    /// Whether these are cells, cut to their most variable genes while they were read.
    pub fn lacks_some_genes(&self) -> bool {
        self.reading.genes_left_out > 0
    }

    /// The rows of a name or a symbol, and the most variable of them.
    pub fn find_gene(&self, name: &str) -> Result<(usize, Vec<usize>)> {
        let genes = &self.dataset.genes;
        let rows = Lookup::new(genes).rows(name).to_vec();
        let row = self.most_variable(rows.iter().copied()).ok_or_else(|| {
            if self.lacks_some_genes() {
                let name = quoted(name);
                return Error::invalid(format!("{name} is not among the most variable genes, which alone were read. Read it as well, or check its spelling."));
            }
            let examples = (0..genes.names.len().min(3)).map(|row| self.label(Side::Genes, row));
            Error::invalid(format!(
                "The table has no gene {}. Its genes have names such as {}.",
                quoted(name),
                some_names(examples)
            ))
        })?;
        Ok((row, rows))
    }

    /// The row of a name or a symbol: the most variable, with a notice, if it has several.
    pub(crate) fn gene(&self, name: &str, context: &Context) -> Result<usize> {
        let ((row, rows), genes, shown) =
            (self.find_gene(name)?, &self.dataset.genes, quoted(name));
        if rows.len() > 1 {
            context.notice(format!(
                "{shown} has {} rows. The most variable, {}, is used.",
                rows.len(),
                genes.names[row]
            ));
        }
        Ok(row)
    }

    /// What people call an item: a gene's symbol where one is known, and otherwise its name.
    pub fn label(&self, side: Side, item: usize) -> &str {
        let axis = self.axis(side);
        let symbol = self
            .symbols
            .filter(|_| side == Side::Genes)
            .map(|track| &axis.tracks[track].values[item]);
        symbol
            .filter(|symbol| !symbol.is_empty())
            .unwrap_or(&axis.names[item])
    }

    pub fn labels(&self, side: Side) -> Vec<String> {
        (0..self.axis(side).names.len())
            .map(|item| self.label(side, item).to_owned())
            .collect()
    }

    /// "CD3D (38319_at)", or just the name where it is the label.
    pub fn full_name(&self, side: Side, item: usize) -> String {
        match (self.label(side, item), &self.axis(side).names[item]) {
            (label, name) if label == name => name.clone(),
            (label, name) => format!("{label} ({name})"),
        }
    }
}
