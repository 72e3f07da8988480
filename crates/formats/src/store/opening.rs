//! From the files that were opened together to one store.

use std::{
    collections::HashMap,
    io::{Cursor, Read},
    ops::ControlFlow,
};

use flate2::read::MultiGzDecoder;
use heatweave_science::{
    require,
    text::{count, counted, some_names},
};
use itertools::Itertools;

use super::{Layer, Seekable, Store, Values, counts_among, layouts, market, within};
use crate::{
    Axis, Error, Result, Track, TrackKind,
    archive::{ARCHIVE_START, is_archive},
    limits,
    matrix::{FILE_TRACK, sample_names},
    members,
    source::{HDF5, hold, opening},
};

pub struct NamedFile {
    pub path: String,
    pub bytes: Box<dyn Seekable>,
}

impl NamedFile {
    /// Itself, or the files in it if it is an archive.
    fn unpacked(mut self) -> Result<Vec<Self>> {
        if !is_archive(&opening(&mut self.bytes, ARCHIVE_START)?) {
            return Ok(vec![self]);
        }
        self.bytes.rewind()?;
        let (mut files, mut held) = (Vec::new(), 0);
        for member in members(Box::new(self.bytes), 0)? {
            held += member.size;
            within(held, 2 * limits::HELD_BYTES, "bytes in its archive")?;
            let path = if member.path.is_empty() {
                self.path.clone()
            } else {
                member.path
            };
            files.push(Self {
                path,
                bytes: Box::new(Cursor::new(hold(member.bytes)?)),
            });
        }
        Ok(files)
    }

    /// Its first bytes once it is ungzipped, and whether it had to be.
    fn start(&mut self) -> Result<(Vec<u8>, bool)> {
        self.bytes.rewind()?;
        let is_gzip = opening(&mut self.bytes, 2)? == b"\x1F\x8B";
        self.bytes.rewind()?;
        let mut bytes: Box<dyn Read> = if is_gzip {
            Box::new(MultiGzDecoder::new(&mut self.bytes))
        } else {
            Box::new(&mut self.bytes)
        };
        let start = opening(&mut bytes, 32)?;
        drop(bytes);
        self.bytes.rewind()?;
        Ok((start, is_gzip))
    }
}

/// The cells of every matrix among some files, and the files that are no part of any.
pub fn open_store(files: Vec<NamedFile>) -> Result<(Store, Vec<NamedFile>)> {
    let mut files: Vec<NamedFile> = files
        .into_iter()
        .map(NamedFile::unpacked)
        .flatten_ok()
        .try_collect()?;
    // Cell Ranger and STARsolo write every droplet beside the cells that they called.
    let paths = files
        .iter()
        .map(|file| format!("/{}", file.path))
        .collect_vec();
    let has_filtered = |path: &String| {
        let folders = path.rfind("/raw/").map(|at| at + 1);
        let start = path
            .find("raw_feature_bc_")
            .or(path.find("raw_gene_bc_"))
            .or(folders);
        start.is_some_and(|start| {
            paths
                .iter()
                .any(|other| other.starts_with(&format!("{}filtered", &path[..start])))
        })
    };
    files.retain(|file| !has_filtered(&format!("/{}", file.path)));
    let (mut stores, mut matrices, mut others, mut unknown) =
        (Vec::new(), Vec::new(), Vec::new(), None);
    for mut file in files {
        match file.start()? {
            (start, is_gzip) if start.starts_with(HDF5) => {
                let bytes = if is_gzip {
                    Box::new(Cursor::new(hold(MultiGzDecoder::new(file.bytes))?))
                } else {
                    file.bytes
                };
                match layouts::read(bytes)? {
                    Ok(store) => stores.push((file.path, store)),
                    Err(error) => unknown = Some(error),
                }
            }
            (start, _) if String::from_utf8_lossy(&start).contains(market::BANNER) => {
                matrices.push(file)
            }
            _ => others.push(file),
        }
    }
    let mut lists = HashMap::new();
    for matrix in matrices {
        let genes = market::companion(
            &matrix.path,
            &["features", "genes", "gene", "rownames", "rows", "var"],
            &others,
        );
        let cells = market::companion(
            &matrix.path,
            &[
                "barcodes", "barcode", "colnames", "cells", "cell", "cols", "obs", "samples",
            ],
            &others,
        );
        let found = genes
            .zip(cells)
            .and_then(|(genes, cells)| others.get_disjoint_mut([genes, cells]).ok());
        let Some([genes, cells]) = found else {
            return Err(Error::Invalid(
                "A Matrix Market file has no names of its own. Open it together with the two files that have them, \
                 named like features.tsv (or genes.tsv) and barcodes.tsv, or open their folder.".to_owned(),
            ));
        };
        for list in [&genes.path, &cells.path] {
            // A list may serve several matrices, unless it is named after one of them.
            let alike = list
                .bytes()
                .zip(matrix.path.bytes())
                .take_while(|(a, b)| a == b)
                .count();
            let earlier = *lists.entry(list.clone()).or_insert(alike);
            require!(
                earlier == alike,
                "{list} belongs to one matrix, and another lacks such a list of its own. Open all three files of every sample."
            );
        }
        stores.push((matrix.path.clone(), market::read(matrix, genes, cells)?));
    }
    others.retain(|file| !lists.contains_key(&file.path));
    // One run's matrix is often there both as HDF5 and as Matrix Market.
    let mut kept: Vec<(String, Store)> = Vec::new();
    for (path, store) in stores {
        let is_copy = |(_, other): &(String, Store)| {
            other.format != store.format && other.cells.names == store.cells.names
        };
        if !kept.iter().any(is_copy) {
            kept.push((path, store));
        }
    }
    match kept.len() {
        0 => Err(unknown.unwrap_or(Error::Stored)),
        1 => Ok((kept.remove(0).1, others)),
        _ => Ok((side_by_side(kept)?, others)),
    }
}

/// The cells of several files, on the layers and genes that all of them have.
fn side_by_side(mut stores: Vec<(String, Store)>) -> Result<Store> {
    stores.sort_by(|a, b| a.0.cmp(&b.0));
    let (paths, mut stores): (Vec<_>, Vec<_>) = stores.into_iter().unzip();
    let mains: Vec<bool> = stores
        .iter()
        .map(|store| store.layers[0].holds_counts())
        .try_collect()?;
    for (store, path) in stores
        .iter_mut()
        .zip(&paths)
        .filter(|_| !mains.iter().all_equal())
    {
        let Some(counts) = counts_among(&store.layers)? else {
            return Err(Error::Invalid(format!(
                "{path} holds no counts, and other files do. Save them all on one scale."
            )));
        };
        store.layers.swap(0, counts);
    }
    let shorn = paths.iter().map(|path| {
        let endings = [
            "filtered_feature_bc_matrix",
            "filtered_gene_bc_matrices",
            "raw_feature_bc_matrix",
            "matrix.mtx",
            "outs/",
        ];
        let end = endings.iter().filter_map(|ending| path.find(ending)).min();
        path[..end.unwrap_or(path.len())].trim_end_matches(['/', '_', '.', '-'])
    });
    let samples = sample_names(&shorn.collect_vec());
    let sizes = stores
        .iter()
        .map(|store| store.cells.names.len())
        .collect_vec();
    within(
        sizes.iter().map(|&size| size as u64).sum(),
        limits::STORED_CELLS,
        "cells",
    )?;

    let each_cell = samples
        .iter()
        .zip(&sizes)
        .flat_map(|(sample, &size)| vec![sample.clone(); size]);
    let files = Track {
        kind: TrackKind::Factor,
        ..Track::new(FILE_TRACK, each_cell.collect())
    };
    let names = stores
        .iter()
        .flat_map(|store| &store.cells.names)
        .zip(&files.values);
    let names = names
        .map(|(name, sample)| format!("{sample}_{name}"))
        .collect();
    // Each file's map has coordinates of its own.
    let shared = stores[0]
        .cells
        .tracks
        .iter()
        .filter(|track| !stores[0].cells.is_coordinate(track))
        .filter_map(|track| {
            let values: Option<Vec<_>> = stores
                .iter()
                .map(|store| Some(store.cells.track(&track.name)?.values.clone()))
                .collect();
            Some(Track::new(&track.name, values?.concat()))
        });
    let cells = Axis {
        names,
        tracks: [files].into_iter().chain(shared).collect(),
    };

    let (mut layers, mut notices) = (Vec::new(), Vec::new());
    for (at, name) in stores[0]
        .layers
        .iter()
        .map(|layer| layer.name.clone())
        .collect_vec()
        .into_iter()
        .enumerate()
    {
        let take = |store: &mut Store| {
            let own = store
                .layers
                .iter()
                .position(|layer| at == 0 || layer.name == name)?;
            Some(store.layers.remove(own))
        };
        if let Some(parts) = stores.iter_mut().map(take).collect::<Option<Vec<_>>>() {
            let most = parts
                .iter()
                .map(|part| part.genes.names.len())
                .max()
                .unwrap_or(0);
            let layer = joined(parts, &sizes);
            let shared = layer.genes.names.len();
            if at == 0 && shared < most {
                require!(
                    shared > 0,
                    "These files have no gene in common: {}. Open them one at a time.",
                    some_names(&paths)
                );
                notices.push(format!(
                    "Kept the {} that every file has, of up to {}.",
                    counted(shared, "gene"),
                    count(most)
                ));
            }
            layers.push(layer);
        }
    }
    Ok(Store {
        notices,
        ..Store::new(stores[0].format, cells, layers)?
    })
}

fn joined(parts: Vec<Layer>, sizes: &[usize]) -> Layer {
    // A name that repeats is matched by its first, second and later use.
    let keys = |genes: &Axis| {
        let mut uses = HashMap::new();
        let key = |name: &String| {
            (
                name.clone(),
                *uses
                    .entry(name.clone())
                    .and_modify(|uses| *uses += 1)
                    .or_insert(0),
            )
        };
        genes.names.iter().map(key).collect_vec()
    };
    let (all, first) = (
        parts.iter().flat_map(|part| keys(&part.genes)).counts(),
        keys(&parts[0].genes),
    );
    let kept = first
        .iter()
        .positions(|key| all[key] == parts.len())
        .collect_vec();
    let numbers: HashMap<_, u32> = kept.iter().map(|&gene| &first[gene]).zip(0..).collect();
    let (name, genes, is_sparse) = (
        parts[0].name.clone(),
        parts[0].genes.select(&kept),
        parts[0].is_sparse,
    );
    let first_cells = sizes.iter().scan(0, |next, &size| {
        Some(std::mem::replace(next, *next + size as u32))
    });
    let renumbered = |(part, first_cell): (Layer, u32)| {
        let genes = keys(&part.genes)
            .iter()
            .map(|key| numbers.get(key).copied())
            .collect();
        Layer::renumbered(part.values, genes, first_cell)
    };
    let parts = parts
        .into_iter()
        .zip(first_cells)
        .map(renumbered)
        .collect_vec();
    let values: Values = Box::new(move |visit| {
        let mut flow = ControlFlow::Continue(());
        for (at, part) in parts.iter().enumerate() {
            if flow.is_continue() {
                part(&mut |entries, done| {
                    flow = visit(entries, (at as f64 + done) / parts.len() as f64);
                    flow
                })?;
            }
        }
        Ok(())
    });
    Layer {
        name,
        genes,
        values,
        is_sparse,
    }
}
