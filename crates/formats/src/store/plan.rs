//! What is made of a store: which layer is read, and whether whole, summed or cut to its variable genes.

use heatweave_science::{
    Matrix, Ordered, require,
    text::{count, counted, some_names},
};
use heatweave_settings::{Choice, choice};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{Layer, Store, counts_among, layouts::FEATURE_TYPE, summing, variable::depths};
use crate::{
    Candidate, Dataset, Decision, Error, Format, Guess, MatrixOptions, ReadMatrix, Reading, Result,
    Scale, Topic, Zeros, limits, matrix::review_names, quoted,
};

/// A matrix of up to so many values is read whole without a question.
const SMALL: u64 = 10_000_000;
/// A dense matrix with fewer columns holds samples, not cells.
const FEWEST_CELLS: usize = 1000;

choice! {
    pub enum Cells {
        Variable("variable", "Keep the cells, on their most variable genes", "For a map of the cells, their clusters and their markers."),
        Sum("sum", "Sum the cells of each sample (pseudobulk)", "The right way to compare conditions, since the cells of one sample are no replicates."),
        All("all", "Keep every value", "Only for a small file."),
    }
}

/// For GCTX, h5ad, loom, 10x HDF5 and Matrix Market. Anything left unsaid is worked out from the file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, clap::Args)]
#[serde(default)]
pub struct CellOptions {
    /// The matrix to read from an h5ad or loom file, such as X, raw or counts
    #[arg(long, value_name = "NAME")]
    pub layer: Option<String>,
    /// What is made of a file of single cells
    #[arg(long = "cells", value_enum)]
    pub kept: Option<Cells>,
    /// Sum the cells that share these annotations, with + between them
    #[arg(long, value_name = "ANNOTATIONS")]
    pub sum_by: Option<String>,
    /// Leave out cells in which fewer genes are detected [default: 200, or 1 for a panel of genes]
    #[arg(long, value_name = "GENES")]
    pub min_genes: Option<usize>,
    /// Leave out cells with over this percentage of mitochondrial counts
    #[arg(long, value_name = "PERCENT")]
    pub max_mito: Option<usize>,
    /// How many genes of single cells to keep [default: 2000, or fewer for over 50,000 cells]
    #[arg(long, value_name = "GENES")]
    pub variable_genes: Option<usize>,
    /// A gene to keep beside the most variable; may be repeated
    #[arg(long = "also-gene", value_name = "GENE")]
    pub also_genes: Vec<String>,
}

impl CellOptions {
    pub fn answer(&mut self, topic: Topic, value: &str) {
        match topic {
            Topic::Layer => self.layer = Some(value.to_owned()),
            Topic::Cells => {
                *self = Self {
                    layer: self.layer.take(),
                    kept: Cells::with_id(value),
                    ..Self::default()
                }
            }
            Topic::SumBy => self.sum_by = Some(value.to_owned()),
            Topic::MinGenes => self.min_genes = value.parse().ok(),
            Topic::MaxMito => self.max_mito = value.parse().ok(),
            Topic::VariableGenes => self.variable_genes = value.parse().ok(),
            _ => {}
        }
    }

    pub fn stated(&self) -> Option<Cells> {
        let filters = [self.min_genes, self.max_mito, self.variable_genes];
        let implied = self.sum_by.as_ref().map(|_| Cells::Sum);
        self.kept.or(implied).or(filters
            .iter()
            .any(Option::is_some)
            .then_some(Cells::Variable))
    }
}

impl Store {
    /// With its scale settled. `report` is told the share of the work that is done.
    pub fn read(mut self, meaning: &MatrixOptions, report: &dyn Fn(f64)) -> Result<ReadMatrix> {
        let options = &meaning.cells;
        let layers = std::mem::take(&mut self.layers);
        let stated = options
            .layer
            .as_ref()
            .map(|name| find_layer(&layers, name))
            .transpose()?;
        let plan = self.plan(&layers[stated.unwrap_or(0)], options)?;
        let layer = self.choose_layer(layers, stated, plan)?;
        let mut layer = self.choose_features(layer, meaning.block.as_deref())?;
        review_names(&mut layer.genes.names, "gene", &mut self.notices);
        review_names(&mut self.cells.names, "sample", &mut self.notices);
        let are_counts = match meaning.scale.0 {
            Some(scale) => scale == Scale::Counts,
            None => layer.holds_counts()?,
        };
        let (all_genes, mut filtered) = (layer.genes.names.len(), String::new());
        if plan != Cells::Variable {
            require!(
                options.variable_genes.is_none(),
                "Genes are chosen only when the cells are kept on their most variable. Set no number of them."
            );
            if options.min_genes.or(options.max_mito).is_some() {
                let (kept, test) = self.sound_cells(
                    &depths(&layer, self.cells.names.len(), are_counts, |_| {})?,
                    all_genes,
                    options,
                )?;
                filtered = format!(
                    "Of {}, the {} with {test} were kept. ",
                    counted(self.cells.names.len(), "cell"),
                    count(kept.len())
                );
                self.notices.push(filtered.trim_end().to_owned());
                (layer, self.cells) = (
                    layer.keep_cells(&kept, self.cells.names.len()),
                    self.cells.select(&kept),
                );
            }
        }
        let (dataset, made) = match plan {
            Cells::All => (self.whole(layer, report)?, String::new()),
            Cells::Sum => self.summed(&layer, options.sum_by.as_deref(), are_counts, report)?,
            Cells::Variable => self.most_variable(&layer, options, are_counts, report)?,
        };
        let are_cells = plan == Cells::Variable
            || plan == Cells::All && self.format != Format::Gctx && dataset.looks_like_cells();
        if plan == Cells::All && are_cells && are_counts {
            self.notices.extend(empty_droplets(&dataset));
        }
        let reading = Reading {
            format: self.format,
            made: (filtered + &made).trim_end().to_owned(),
            genes_left_out: all_genes - dataset.genes.names.len(),
            are_cells,
            ..Reading::default()
        };
        let mut read = ReadMatrix {
            dataset,
            reading,
            notices: self.notices,
            guesses: self.guesses,
            ..ReadMatrix::default()
        };
        match plan {
            Cells::Variable if are_counts => read.dataset.scale = Scale::Log2,
            Cells::Sum if are_counts => read.dataset.scale = Scale::Counts,
            _ if plan == Cells::Sum || are_cells => settle_scale_of_cells(&mut read, meaning),
            _ => read.settle_scale(meaning),
        }
        Ok(read)
    }

    fn plan(&mut self, layer: &Layer, options: &CellOptions) -> Result<Cells> {
        let (genes, cells) = (layer.genes.names.len(), self.cells.names.len());
        let values = genes as u64 * cells as u64;
        let limit = if layer.is_sparse {
            limits::SPARSE_AS_DENSE
        } else {
            limits::MATRIX_CELLS
        };
        let is_bulk = self.format == Format::Gctx || cells < FEWEST_CELLS && !layer.is_sparse;
        let is_offered = |plan: &Cells| match plan {
            Cells::All => values <= limit as u64,
            Cells::Sum => !summing::groupings(&self.cells).is_empty(),
            Cells::Variable => true,
        };
        let offered = Cells::ALL
            .iter()
            .copied()
            .filter(is_offered)
            .map(Candidate::of)
            .collect_vec();
        let size = format!("{} × {}", counted(genes, "gene"), counted(cells, "cell"));
        let (plan, reason) = match options.stated() {
            Some(plan) => (plan, None),
            None if values <= SMALL || is_bulk => {
                (Cells::All, Some("It is small enough.".to_owned()))
            }
            None if offered.len() == 1 => (
                Cells::Variable,
                Some(
                    "It is too large to keep whole, and no annotation says which cells to sum."
                        .to_owned(),
                ),
            ),
            None => return Err(Guess::question(
                Topic::Cells,
                offered,
                format!(
                    "It holds {size}. Do you want to explore the cells, or to compare conditions?"
                ),
            )
            .into()),
        };
        if plan == Cells::All && values > limit as u64 {
            return Err(Error::TooLarge(format!(
                "As a full table, {size} is over the limit of {} values. Keep the most variable genes, sum the cells, or save a part of the file.",
                count(limit)
            )));
        }
        if self.format != Format::Gctx || plan != Cells::All {
            self.guesses
                .push(Guess::decided(Topic::Cells, offered, plan.id(), reason));
        }
        Ok(plan)
    }

    fn choose_layer(
        &mut self,
        mut layers: Vec<Layer>,
        stated: Option<usize>,
        plan: Cells,
    ) -> Result<Layer> {
        let mut chosen = (
            stated.unwrap_or(0),
            stated.is_none().then_some("It is the file's main one."),
        );
        if stated.is_none() && plan != Cells::All && layers.len() > 1 {
            let raw = layers.iter().position(|layer| layer.name == "raw");
            match (counts_among(&layers)?, raw) {
                (Some(at), _) => chosen = (at, Some("It holds counts.")),
                (_, Some(at)) if !layers[0].starts_with(|value| value > 0.0)? => {
                    chosen = (at, Some("The main one has been scaled."))
                }
                _ => {}
            }
        }
        if layers.len() > 1 {
            let names = layers.iter().map(|layer| Candidate::named(&layer.name));
            self.guesses.push(Guess::decided(
                Topic::Layer,
                names,
                &layers[chosen.0].name,
                chosen.1.map(str::to_owned),
            ));
        }
        Ok(layers.swap_remove(chosen.0))
    }

    /// Antibodies and peaks are counted on scales of their own, so one kind of feature is read.
    fn choose_features(&mut self, mut layer: Layer, stated: Option<&str>) -> Result<Layer> {
        let is_type = |name: &str| [FEATURE_TYPE, "feature_types"].contains(&name);
        let Some(types) = layer
            .genes
            .tracks
            .extract_if(.., |track| is_type(&track.name))
            .next()
        else {
            return Ok(layer);
        };
        let kinds = types.spellings().collect_vec();
        if kinds.len() < 2 {
            return Ok(layer);
        }
        let wanted = kinds
            .iter()
            .find(|kind| kind.eq_ignore_ascii_case(stated.unwrap_or("Gene Expression")));
        require!(
            wanted.is_some() || stated.is_none(),
            "The file has no such features. It has {}.",
            some_names(&kinds)
        );
        let kind = *wanted.unwrap_or(&kinds[0]);
        let reason = stated
            .is_none()
            .then(|| "Each kind of feature has a scale of its own.".to_owned());
        self.guesses.push(Guess::decided(
            Topic::Block,
            kinds.iter().map(|kind| Candidate::named(kind)),
            kind,
            reason,
        ));
        Ok(layer.keep_genes(
            &types
                .values
                .iter()
                .positions(|other| other == kind)
                .collect_vec(),
        ))
    }

    fn whole(&mut self, layer: Layer, report: &dyn Fn(f64)) -> Result<Dataset> {
        let mut values = ndarray::Array2::zeros((layer.genes.names.len(), self.cells.names.len()));
        layer.for_each(report, |gene, cell, value| values[(gene, cell)] += value)?;
        Ok(Dataset {
            values: Matrix::from(values),
            genes: layer.genes,
            samples: std::mem::take(&mut self.cells),
            scale: Scale::Unknown,
        })
    }
}

/// Cell Ranger's first rule: a cell has a tenth of the counts at the 99th percentile.
fn empty_droplets(dataset: &Dataset) -> Option<String> {
    let totals = dataset
        .values
        .sum_axis(ndarray::Axis(0))
        .into_iter()
        .lowest_first(|&total| total.into());
    let empty = totals.partition_point(|&total| 10.0 * total < totals[totals.len() * 99 / 100]);
    (2 * empty > totals.len()).then(|| {
        format!("{} have under a tenth of the counts of a rich one, and may be empty droplets. To leave them out, keep the cells on their most variable genes, and raise the fewest genes in a cell.", counted(empty, "cell"))
    })
}

fn find_layer(layers: &[Layer], name: &str) -> Result<usize> {
    let named =
        |same: fn(&str, &str) -> bool| layers.iter().position(|layer| same(&layer.name, name));
    named(str::eq)
        .or_else(|| named(str::eq_ignore_ascii_case))
        .ok_or_else(|| {
            Error::Invalid(format!(
                "The file has no layer {}. It has {}.",
                quoted(name),
                some_names(layers.iter().map(|layer| &layer.name))
            ))
        })
}

/// Their zeros are measured, and their logarithms are seldom to base 2.
fn settle_scale_of_cells(read: &mut ReadMatrix, meaning: &MatrixOptions) {
    read.settle_scale(&MatrixOptions {
        zeros: meaning.zeros.or(Some(Zeros::Measured)),
        ..meaning.clone()
    });
    read.guesses
        .retain(|guess| guess.topic != Topic::Zeros || meaning.zeros.is_some());
    let is_guessed = |guess: &&mut Guess| {
        guess.topic == Topic::Scale && matches!(guess.decision, Decision::Inferred(_))
    };
    if let Some(guess) = read
        .guesses
        .iter_mut()
        .find(is_guessed)
        .filter(|_| read.dataset.scale == Scale::Log2)
    {
        let reason = match read.dataset.values.iter().any(|&value| value < 0.0) {
            true => "Some are negative, as after scaling each gene.",
            false => {
                "Scanpy and Seurat take natural logarithms, so differences are no log2 fold changes."
            }
        };
        *guess = Guess::decided(
            Topic::Scale,
            Candidate::all::<Scale>(),
            Scale::Unknown.id(),
            Some(reason.to_owned()),
        );
        read.dataset.scale = Scale::Unknown;
    }
}
