//! Tells the HDF5 layouts apart, and reads GCTX, loom and Cell Ranger's.

use hdf5_pure::{DType, Group};
use heatweave_science::text::some_names;
use itertools::Itertools;

use super::{
    Seekable, Store, ann_data,
    hdf5::{self, Rows, axis, dense, embedding, fields, sparse, texts},
};
use crate::{Axis, Error, Format, Result};

/// The heading under which a 10x matrix says what each row measures.
pub const FEATURE_TYPE: &str = "feature type";

/// An HDF5 file of some other layout gives its contents in place of a store.
pub fn read(file: Box<dyn Seekable>) -> Result<std::result::Result<Store, Error>> {
    let root = hdf5::open(file)?.root();
    let groups = root.groups()?.into_iter().sorted().collect_vec();
    let has = |path: &str| root.dataset(path).is_ok() || root.group(path).is_ok();
    let genomes = groups
        .iter()
        .filter(|group| has(&format!("{group}/barcodes")) && has(&format!("{group}/indptr")))
        .collect_vec();
    Ok(Ok(if has("0/DATA/0/matrix") {
        gctx(&root)?
    } else if has("matrix") && has("row_attrs") {
        loom(&root)?
    } else if has("obs") && has("var") && !has("mod") {
        ann_data::read(&root)?
    } else if !genomes.is_empty() {
        cell_ranger(&root, &genomes)?
    } else {
        return Ok(Err(Error::Invalid(format!(
            "This HDF5 file is not GCTX, h5ad, loom or a 10x matrix: it holds {}. Save the matrix in one of those, or as text.",
            some_names([groups, root.datasets()?].concat())
        ))));
    }))
}

/// An axis from a group that has a dataset for each annotation.
fn annotations(group: &Group, naming: &[&str], items: usize) -> Result<Axis> {
    let (mut columns, mut maps) = (Vec::new(), Vec::new());
    for name in group.datasets()?.into_iter().sorted() {
        let column = group.dataset(&name)?;
        match (column.dtype()?, &column.shape()?[..]) {
            (DType::Compound(parts), _) if parts.len() == 2 => {
                if let [(_, x, 1), (_, y, 1)] = &fields(&column)?[..] {
                    maps.extend(embedding(
                        &name,
                        &x.iter().interleave(y).cloned().collect_vec(),
                        2,
                    ));
                }
            }
            (DType::Compound(_), _) => {}
            (_, [_] | [_, 1]) => columns.push((name, texts(&column)?)),
            (_, &[_, width @ 2..=3]) => {
                maps.extend(embedding(&name, &texts(&column)?, width as usize))
            }
            _ => {}
        }
    }
    // GCTX writes a missing annotation so.
    let values = columns.iter_mut().flat_map(|(_, values)| values);
    values
        .filter(|value| *value == "-666")
        .for_each(String::clear);
    let mut axis = axis(columns, naming, items);
    axis.tracks
        .extend(maps.into_iter().filter(|track| track.values.len() == items));
    Ok(axis)
}

fn gctx(root: &Group) -> Result<Store> {
    let stored = dense(root.dataset("0/DATA/0/matrix")?, Rows::Cells)?;
    let genes = annotations(&root.group("0/META/ROW")?, &["id"], stored.shape[0])?;
    let samples = annotations(&root.group("0/META/COL")?, &["id"], stored.shape[1])?;
    Store::new(Format::Gctx, samples, vec![stored.layer("matrix", genes)])
}

fn loom(root: &Group) -> Result<Store> {
    let main = dense(root.dataset("matrix")?, Rows::Genes)?;
    let shape = main.shape;
    let genes = annotations(
        &root.group("row_attrs")?,
        &["Gene", "var_names", "gene_names", "Accession"],
        shape[0],
    )?;
    let cells = annotations(
        &root.group("col_attrs")?,
        &["CellID", "obs_names", "cell_names", "cell_id", "barcode"],
        shape[1],
    )?;
    let mut layers = vec![main.layer("matrix", genes.clone())];
    if let Ok(group) = root.group("layers") {
        for name in group.datasets()?.into_iter().sorted() {
            let other = dense(group.dataset(&name)?, Rows::Genes)?;
            layers.extend((other.shape == shape).then(|| other.layer(&name, genes.clone())));
        }
    }
    Store::new(Format::Loom, cells, layers)
}

/// Version 3 has one group. Version 2 has one for each genome, which become layers.
fn cell_ranger(root: &Group, genomes: &[&String]) -> Result<Store> {
    let (mut layers, mut cells) = (Vec::new(), None);
    for name in genomes {
        let group = root.group(name)?;
        let shape = texts(&group.dataset("shape")?)?
            .into_iter()
            .filter_map(|side| side.parse().ok());
        let stored = sparse(
            &group,
            name,
            Rows::Cells,
            shape.collect_array().unwrap_or_default(),
        )?;
        let columns = |wanted: &[(&str, &str)]| {
            let present = wanted.iter().filter_map(|&(path, heading)| {
                Some((heading.to_owned(), group.dataset(path).ok()?))
            });
            present
                .map(|(heading, column)| Ok((heading, texts(&column)?)))
                .collect::<Result<Vec<_>>>()
        };
        let genes = columns(&[
            ("features/id", "id"),
            ("genes", "id"),
            ("features/name", "symbol"),
            ("gene_names", "symbol"),
            ("features/feature_type", FEATURE_TYPE),
        ])?;
        let own = axis(
            columns(&[("barcodes", "barcode")])?,
            &["barcode"],
            stored.shape[1],
        );
        if *cells.get_or_insert_with(|| own.clone()) == own {
            let genes = axis(genes, &["id", "symbol"], stored.shape[0]);
            layers.push(stored.layer(name, genes));
        }
    }
    Store::new(Format::CellRanger, cells.unwrap_or_default(), layers)
}
