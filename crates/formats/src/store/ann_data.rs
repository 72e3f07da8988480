//! AnnData's h5ad, both as it is written today and as it was before version 0.7.

use hdf5_pure::{DType, Group};
use itertools::Itertools;

use super::{
    Store,
    hdf5::{Rows, Stored, attribute, axis, dense, embedding, fields, sparse, texts},
};
use crate::{Axis, Error, Format, Result, Track, TrackKind, quoted, track::MOST_LEVELS};

pub fn read(root: &Group) -> Result<Store> {
    let others = root.group("layers").ok();
    let named = others
        .iter()
        .map(members)
        .flatten_ok()
        .collect::<Result<Vec<_>>>()?;
    let places = [
        ("X", "X", "var"),
        ("raw", "raw/X", "raw/var"),
        ("raw", "raw.X", "raw.var"),
    ];
    let mut places =
        Vec::from(places.map(|(name, path, genes)| (name.to_owned(), path.to_owned(), genes)));
    places.splice(
        1..1,
        named
            .into_iter()
            .map(|name| (name.clone(), format!("layers/{name}"), "var")),
    );

    let (mut layers, mut cells) = (Vec::new(), None);
    for (name, path, genes) in places {
        if let Some(stored) = matrix(root, &path)?
            && *cells.get_or_insert(stored.shape[1]) == stored.shape[1]
        {
            let genes = frame(root, genes, stored.shape[0])?;
            layers.push(stored.layer(&name, genes));
        }
    }
    let mut cells = frame(root, "obs", cells.unwrap_or(0))?;
    let maps = embeddings(root)?.into_iter();
    cells
        .tracks
        .extend(maps.filter(|track| track.values.len() == cells.names.len()));
    Store::new(Format::AnnData, cells, layers)
}

fn members(group: &Group) -> Result<Vec<String>> {
    Ok([group.datasets()?, group.groups()?]
        .concat()
        .into_iter()
        .sorted()
        .collect())
}

fn matrix(root: &Group, path: &str) -> Result<Option<Stored>> {
    let Ok(group) = root.group(path) else {
        return root
            .dataset(path)
            .ok()
            .map(|values| dense(values, Rows::Cells))
            .transpose();
    };
    let either = |names: [&str; 2]| names.into_iter().find_map(|name| attribute(&group, name));
    let form = either(["encoding-type", "h5sparse_format"]);
    let shape = either(["shape", "h5sparse_shape"]).and_then(|shape| shape.to_u64s());
    let (Some(form), Some(&[cells, genes])) = (
        form.as_ref().and_then(|form| form.as_str()),
        shape.as_deref(),
    ) else {
        return Err(Error::Invalid(format!(
            "The matrix {} does not state its form and shape. Save the file again with anndata.",
            quoted(path)
        )));
    };
    let rows = if form.starts_with("csc") {
        Rows::Genes
    } else {
        Rows::Cells
    };
    sparse(&group, path, rows, [genes, cells]).map(Some)
}

/// A column's values, with its categories in order if it has any.
type Column = (Vec<String>, Vec<String>);

fn decoded(codes: Vec<String>, categories: Vec<String>) -> Column {
    let name = |code: String| {
        code.parse()
            .ok()
            .and_then(|code: usize| categories.get(code).cloned())
    };
    (
        codes
            .into_iter()
            .map(|code| name(code).unwrap_or_default())
            .collect(),
        categories,
    )
}

fn column(frame: &Group, name: &str) -> Result<Column> {
    if let Ok(plain) = frame.dataset(name) {
        return Ok(match frame.dataset(&format!("__categories/{name}")) {
            Ok(categories) => decoded(texts(&plain)?, texts(&categories)?),
            Err(_) => (texts(&plain)?, Vec::new()),
        });
    }
    let parts = frame.group(name)?;
    if let Ok(codes) = parts.dataset("codes") {
        let categories = match parts.dataset("categories") {
            Ok(plain) => texts(&plain)?,
            Err(_) => masked(&parts.group("categories")?)?,
        };
        return Ok(decoded(texts(&codes)?, categories));
    }
    Ok((masked(&parts)?, Vec::new()))
}

fn masked(parts: &Group) -> Result<Vec<String>> {
    let (values, mask) = (
        texts(&parts.dataset("values")?)?,
        texts(&parts.dataset("mask")?)?,
    );
    let present = |(value, mask): (String, String)| {
        if mask == "true" || mask == "1" {
            String::new()
        } else {
            value
        }
    };
    Ok(values.into_iter().zip(mask).map(present).collect())
}

fn frame(root: &Group, path: &str, items: usize) -> Result<Axis> {
    let (mut columns, mut index) = (Vec::<(String, Column)>::new(), "index".to_owned());
    if let Ok(frame) = root.group(path) {
        let stated =
            |name| attribute(&frame, name).and_then(|names| Some(names.as_strings()?.to_vec()));
        index = stated("_index")
            .and_then(|mut names| names.pop())
            .unwrap_or("_index".to_owned());
        columns.push((index.clone(), column(&frame, &index)?));
        let others = stated("column-order")
            .unwrap_or_default()
            .into_iter()
            .filter(|name| *name != index);
        // A column of some other kind is no annotation that could be shown.
        columns.extend(others.filter_map(|name| Some((name.clone(), column(&frame, &name).ok()?))));
    } else if let Ok(records) = root.dataset(path) {
        for (name, values, _) in fields(&records)? {
            let column = match root.dataset(&format!("uns/{name}_categories")) {
                Ok(categories) => decoded(values, texts(&categories)?),
                Err(_) => (values, Vec::new()),
            };
            columns.push((name, column));
        }
        index = columns.first().map_or(index, |first| first.0.clone());
    }
    let (columns, categories): (Vec<_>, Vec<_>) = columns
        .into_iter()
        .map(|(name, (values, levels))| ((name.clone(), values), (name, levels)))
        .unzip();
    let mut axis = axis(columns, &[&index], items);
    for (name, levels) in categories
        .into_iter()
        .filter(|(_, levels)| (1..=MOST_LEVELS).contains(&levels.len()))
    {
        if let Some(track) = axis.tracks.iter_mut().find(|track| track.name == name) {
            (track.kind, track.first_levels) = (TrackKind::Factor, levels);
        }
    }
    Ok(axis)
}

/// The maps in two or three dimensions. Principal components have more, and are found again at will.
fn embeddings(root: &Group) -> Result<Vec<Track>> {
    let mut maps = root
        .dataset("obsm")
        .map_or(Ok(Vec::new()), |records| fields(&records))?;
    if let Ok(group) = root.group("obsm") {
        for name in group.datasets()?.into_iter().sorted() {
            let map = group.dataset(&name)?;
            if let [_, width @ 2..=3] = map.shape()?[..]
                && !matches!(map.dtype()?, DType::Compound(_))
            {
                maps.push((name, texts(&map)?, width as usize));
            }
        }
    }
    maps.retain(|map| map.2 > 1);
    Ok(maps
        .iter()
        .flat_map(|(name, values, width)| embedding(name, values, *width))
        .collect())
}
