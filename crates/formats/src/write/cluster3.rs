//! The three files of Cluster 3.0 and Java TreeView: the ordered matrix and its two trees.

use std::{
    io::{self, Write},
    ops::Range,
};

use heatweave_science::{hierarchy::Tree, text::significant};

use super::TsvWriter;
use crate::Dataset;

/// Some rows of the matrix in the order of its trees, after the heading if they start at the first.
/// A tree has one leaf for each gene, or for each sample.
pub fn write_cdt(
    out: impl Write,
    dataset: &Dataset,
    gene_tree: Option<&Tree>,
    sample_tree: Option<&Tree>,
    rows: Range<usize>,
) -> io::Result<()> {
    let Dataset {
        values,
        genes,
        samples,
        ..
    } = dataset;
    let order = |tree: Option<&Tree>, length: usize| match tree {
        Some(tree) => tree.order().into_iter().map(|leaf| leaf as usize).collect(),
        None => (0..length).collect::<Vec<_>>(),
    };
    let columns = order(sample_tree, samples.names.len());
    let skipped = usize::from(gene_tree.is_none());
    let mut table = TsvWriter::new(out);
    if rows.start == 0 {
        table.texts(&["GID", "UNIQID", "NAME", "GWEIGHT"][skipped..])?;
        table.row(columns.iter().map(|&column| &samples.names[column]))?;
        if sample_tree.is_some() {
            table.texts(&["AID", "", "", ""][..4 - skipped])?;
            table.row(columns.iter().map(|column| format!("ARRY{column}X")))?;
        }
        table.texts(&["EWEIGHT", "", "", ""][..4 - skipped])?;
        table.row(columns.iter().map(|_| "1"))?;
    }
    let symbols = genes.symbols();
    for row in order(gene_tree, genes.names.len())
        .into_iter()
        .take(rows.end)
        .skip(rows.start)
    {
        let name = &genes.names[row];
        let label = symbols
            .map(|track| &track.values[row])
            .filter(|symbol| !symbol.is_empty());
        table.texts(&[&format!("GENE{row}X"), name, label.unwrap_or(name), "1"][skipped..])?;
        table.values(columns.iter().map(|&column| values[[row, column]]), "")?;
        table.end_row()?;
    }
    Ok(())
}

/// The tree of the genes in [`write_cdt`].
pub fn write_gtr(out: impl Write, tree: &Tree) -> io::Result<()> {
    write_tree(out, tree, "GENE")
}

/// The tree of the samples in [`write_cdt`].
pub fn write_atr(out: impl Write, tree: &Tree) -> io::Result<()> {
    write_tree(out, tree, "ARRY")
}

/// The format holds similarities from 1 down to −1, so heights past 2 are scaled to end at 0.
fn write_tree(out: impl Write, tree: &Tree, leaf: &str) -> io::Result<()> {
    let highest = tree
        .merges
        .iter()
        .map(|merge| merge.height)
        .fold(0.0, f64::max);
    let scale = if highest > 2.0 { highest } else { 1.0 };
    let id = |node: u32| match (node as usize).checked_sub(tree.leaves()) {
        Some(merge) => format!("NODE{}X", merge + 1),
        None => format!("{leaf}{node}X"),
    };
    let mut table = TsvWriter::new(out);
    for (merge, node) in tree.merges.iter().zip(tree.leaves() as u32..) {
        table.row([
            id(node),
            id(merge.left),
            id(merge.right),
            significant(1.0 - merge.height / scale, 9),
        ])?;
    }
    Ok(())
}
