//! Matrices that are no table of text: HDF5 in its four layouts, and Matrix Market.
//!
//! A [`Store`] holds the names and annotations. Its values are visited where they lie, as often as
//! needed, and only what is kept of them is ever in memory.

mod ann_data;
mod hdf5;
mod layouts;
mod market;
mod opening;
mod plan;
mod summing;
mod variable;

use std::{
    io::{Read, Seek},
    ops::ControlFlow,
};

use heatweave_science::{require, text::count};
pub use opening::{NamedFile, open_store};
pub use plan::{CellOptions, Cells};

use crate::{Axis, Error, Format, Guess, Result, limits};

/// A file that can be read in any order.
pub trait Seekable: Read + Seek {}

impl<T: Read + Seek> Seekable for T {}

/// A value that is not 0.
#[derive(Clone, Copy)]
struct Entry {
    gene: u32,
    cell: u32,
    value: f32,
}

/// Takes a batch of entries, with the share of all that has been read by then.
type Visitor<'a> = dyn FnMut(&[Entry], f64) -> ControlFlow<()> + 'a;

/// Gives every entry to the visitor, unless that has had enough. None lies outside the layer.
type Values = Box<dyn Fn(&mut Visitor) -> Result<()>>;

/// One of the matrices that a file holds for its cells.
struct Layer {
    name: String,
    genes: Axis,
    values: Values,
    is_sparse: bool,
}

pub struct Store {
    format: Format,
    pub cells: Axis,
    /// The file's main one first.
    layers: Vec<Layer>,
    notices: Vec<String>,
    guesses: Vec<Guess>,
}

impl Store {
    fn new(format: Format, cells: Axis, layers: Vec<Layer>) -> Result<Self> {
        require!(
            !cells.names.is_empty()
                && layers
                    .first()
                    .is_some_and(|layer| !layer.genes.names.is_empty()),
            "This file holds no matrix of values. Save it again with one."
        );
        Ok(Self {
            format,
            cells,
            layers,
            notices: Vec::new(),
            guesses: Vec::new(),
        })
    }
}

impl Layer {
    /// With a function that gives each gene's new number, or none to leave it out, and each cell's.
    fn renumbered(values: Values, genes: Vec<Option<u32>>, first_cell: u32) -> Values {
        Box::new(move |visit| {
            values(&mut |entries, done| {
                let moved = |entry: &Entry| {
                    Some(Entry {
                        gene: genes[entry.gene as usize]?,
                        cell: first_cell + entry.cell,
                        ..*entry
                    })
                };
                visit(&Vec::from_iter(entries.iter().filter_map(moved)), done)
            })
        })
    }

    fn keep_genes(self, kept: &[usize]) -> Self {
        let mut numbers = vec![None; self.genes.names.len()];
        kept.iter()
            .zip(0..)
            .for_each(|(&gene, number)| numbers[gene] = Some(number));
        Self {
            genes: self.genes.select(kept),
            values: Self::renumbered(self.values, numbers, 0),
            ..self
        }
    }

    /// `report` is told the share that has been read.
    fn for_each(
        &self,
        report: impl Fn(f64),
        mut visit: impl FnMut(usize, usize, f32),
    ) -> Result<()> {
        (self.values)(&mut |entries, done| {
            for &Entry { gene, cell, value } in entries {
                visit(
                    gene as usize,
                    cell as usize,
                    if value.is_finite() { value } else { f32::NAN },
                );
            }
            report(done);
            ControlFlow::Continue(())
        })
    }

    fn keep_cells(self, kept: &[usize], cells: usize) -> Self {
        let (mut numbers, values) = (vec![None; cells], self.values);
        kept.iter()
            .zip(0..)
            .for_each(|(&cell, number)| numbers[cell] = Some(number));
        let moved = move |entry: &Entry| {
            Some(Entry {
                cell: numbers[entry.cell as usize]?,
                ..*entry
            })
        };
        let values: Values = Box::new(move |visit| {
            values(&mut |entries, done| {
                visit(&Vec::from_iter(entries.iter().filter_map(&moved)), done)
            })
        });
        Self { values, ..self }
    }

    /// Whether its first batch of values all pass, those apart that are 0 or missing.
    fn starts_with(&self, passes: fn(f32) -> bool) -> Result<bool> {
        let mut all_pass = true;
        (self.values)(&mut |entries, _| {
            all_pass = entries
                .iter()
                .all(|entry| entry.value.is_nan() || passes(entry.value));
            if entries.is_empty() {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        })?;
        Ok(all_pass)
    }

    fn holds_counts(&self) -> Result<bool> {
        self.starts_with(|value| value > 0.0 && value.fract() == 0.0)
    }
}

/// The first layer with all the counts. Spliced and unspliced reads are whole numbers too, but only a part.
fn counts_among(layers: &[Layer]) -> Result<Option<usize>> {
    for (at, layer) in layers.iter().enumerate() {
        let could_be_all =
            at == 0 || layer.name == "raw" || layer.name.to_lowercase().contains("count");
        if could_be_all && layer.holds_counts()? {
            return Ok(Some(at));
        }
    }
    Ok(None)
}

/// Refuses a size that a file declares, before anything of that size is read.
fn within(declared: u64, limit: u64, things: &str) -> Result<usize> {
    if declared > limit {
        return Err(Error::TooLarge(format!(
            "The file has more than {} {things}, which is the limit. Save a part of it and open that.",
            count(limit as usize)
        )));
    }
    Ok(declared as usize)
}

fn check_shape([genes, cells]: [u64; 2]) -> Result<[usize; 2]> {
    Ok([
        within(genes, limits::ROWS as u64, "genes")?,
        within(cells, limits::STORED_CELLS, "cells")?,
    ])
}
