//! What the HDF5 layouts share: columns of annotations, and dense and sparse matrices.

use std::{cell::RefCell, io::SeekFrom};

use hdf5_pure::{
    DType, Dataset, Datatype, File, FileAccessProperties, FormatError, Group, MetadataCacheConfig,
};
use heatweave_science::require;
use send_wrapper::SendWrapper;

use super::{Entry, Seekable, Values, check_shape, within};
use crate::{Axis, Decimal, Error, Result, Track, label::composed, limits, quoted};

/// About so many values are read at a time.
const WINDOW: u64 = 1 << 21;

impl From<hdf5_pure::Error> for Error {
    fn from(error: hdf5_pure::Error) -> Self {
        let error = error.to_string();
        let cause = error.split(['{', ':']).next().unwrap_or_default().trim();
        Self::Invalid(format!(
            "This HDF5 file cannot be read ({cause}). If it is damaged or cut short, download it again; \
             if it has 16-bit values or an unusual compression, save it again as float32, with gzip."
        ))
    }
}

/// The library wants a source that threads can share, though it starts none.
struct Bytes(SendWrapper<RefCell<Box<dyn Seekable>>>, u64);

impl hdf5_pure::Source for Bytes {
    fn len(&self) -> u64 {
        self.1
    }

    fn read_at(&self, offset: u64, into: &mut [u8]) -> std::result::Result<(), FormatError> {
        let mut file = self.0.borrow_mut();
        let read = file
            .seek(SeekFrom::Start(offset))
            .and_then(|_| file.read_exact(into));
        read.map_err(|error| FormatError::Source(error.to_string()))
    }
}

pub fn open(mut file: Box<dyn Seekable>) -> Result<File> {
    let size = file.seek(SeekFrom::End(0))?;
    let options =
        FileAccessProperties::new().with_metadata_cache(MetadataCacheConfig::new(16 << 20));
    Ok(File::from_source_with_options(
        Bytes(SendWrapper::new(RefCell::new(file)), size),
        options,
    )?)
}

pub fn attribute(group: &Group, name: &str) -> Option<hdf5_pure::AttrValue> {
    group.attrs().ok()?.remove(name)
}

/// A dataset of one value for each gene or cell, as text.
pub fn texts(column: &Dataset) -> Result<Vec<String>> {
    fn spelled<T: ToString>(values: Vec<T>) -> Vec<String> {
        values.iter().map(T::to_string).collect()
    }
    within(
        column.shape()?.into_iter().fold(1, u64::saturating_mul),
        3 * limits::STORED_CELLS,
        "values in an annotation",
    )?;
    Ok(match column.dtype()? {
        DType::String | DType::VariableLengthString => column
            .read_string()?
            .iter()
            .map(|text| composed(text.trim().to_owned()))
            .collect(),
        DType::Enum(_) => column
            .read_raw()?
            .iter()
            .map(|byte| (*byte != 0).to_string())
            .collect(),
        DType::F32 => spelled(column.read_f32()?),
        DType::F64 => spelled(column.read_f64()?),
        _ => spelled(column.read_i64()?),
    })
}

pub fn track(name: &str, values: Vec<String>) -> Track {
    let mut track = Track {
        name: name.to_owned(),
        values,
        ..Track::default()
    };
    track.tidy(Decimal::Point);
    track
}

/// Two coordinates for each cell, named so that [`Axis::embeddings`] finds them.
pub fn embedding(name: &str, by_cell: &[String], width: usize) -> Vec<Track> {
    let axis = |axis: usize| {
        let values = by_cell.iter().skip(axis).step_by(width).cloned().collect();
        let unknown = if crate::dataset::names_embedding(name) {
            ""
        } else {
            " embedding"
        };
        Track {
            kind: crate::TrackKind::Number,
            ..track(
                &format!("{}{unknown} {}", name.trim_start_matches("X_"), axis + 1),
                values,
            )
        }
    };
    Vec::from_iter((0..2).map(axis))
}

/// Each field of a table of records, with its values for one record after another and how many a record has.
pub fn fields(table: &Dataset) -> Result<Vec<(String, Vec<String>, usize)>> {
    let (Datatype::Compound { size, members }, DType::Compound(kinds)) =
        (table.datatype()?, table.dtype()?)
    else {
        return Ok(Vec::new());
    };
    within(
        table
            .shape()?
            .into_iter()
            .fold(size.into(), u64::saturating_mul),
        limits::HELD_BYTES,
        "bytes of annotations",
    )?;
    let records = table.read_raw()?;
    let field = |(member, (_, kind)): (hdf5_pure::CompoundMember, (String, DType))| {
        let (kind, width) = match kind {
            DType::Array(kind, shape) => (
                *kind,
                *shape.first().filter(|&&width| (2..=3).contains(&width))? as usize,
            ),
            kind => (kind, 1),
        };
        let (start, length) = (
            member.byte_offset as usize,
            member.datatype.type_size() as usize,
        );
        let own = records
            .chunks_exact((size as usize).max(1))
            .filter_map(|record| record.get(start..)?.get(..length));
        let values = own
            .flat_map(|bytes| bytes.chunks((length / width).max(1)))
            .map(|bytes| spell(bytes, &kind));
        Some((member.name, values.collect::<Option<_>>()?, width))
    };
    Ok(members.into_iter().zip(kinds).filter_map(field).collect())
}

/// None for a kind that is no annotation.
fn spell(bytes: &[u8], kind: &DType) -> Option<String> {
    let whole = || {
        bytes
            .iter()
            .rev()
            .fold(0_u64, |number, &byte| number << 8 | u64::from(byte))
    };
    let unused_bits = 64_usize.saturating_sub(8 * bytes.len());
    Some(match kind {
        DType::String => String::from_utf8_lossy(bytes)
            .trim_end_matches(['\0', ' '])
            .to_owned(),
        DType::F32 => f32::from_bits(whole() as u32).to_string(),
        DType::F64 => f64::from_bits(whole()).to_string(),
        DType::Enum(_) => (whole() != 0).to_string(),
        DType::U8 | DType::U16 | DType::U32 | DType::U64 => whole().to_string(),
        DType::I8 | DType::I16 | DType::I32 | DType::I64 => {
            ((whole() << unused_bits) as i64 >> unused_bits).to_string()
        }
        _ => return None,
    })
}

/// An axis of so many items, named by the first of `naming` that is among its columns, or else left unnamed.
pub fn axis(mut columns: Vec<(String, Vec<String>)>, naming: &[&str], items: usize) -> Axis {
    columns.retain(|(_, values)| values.len() == items);
    let named = naming.iter().find_map(|name| {
        columns
            .iter()
            .position(|column| column.0.eq_ignore_ascii_case(name))
    });
    let names = named.map_or_else(|| vec![String::new(); items], |at| columns.remove(at).1);
    let tracks = columns
        .into_iter()
        .filter(|(_, values)| *values != names)
        .map(|(name, values)| track(&name, values));
    let tracks = tracks
        .filter(|track| track.spellings().next().is_some())
        .collect();
    Axis { names, tracks }
}

/// The rows and columns that a matrix is stored in, as genes and cells.
#[derive(Clone, Copy, PartialEq)]
pub enum Rows {
    Genes,
    Cells,
}

impl Rows {
    pub fn genes_first<T>(self, [rows, columns]: [T; 2]) -> [T; 2] {
        if self == Self::Genes {
            [rows, columns]
        } else {
            [columns, rows]
        }
    }

    fn entry(self, row: u64, column: u64, value: f32) -> Entry {
        let [gene, cell] = self.genes_first([row as u32, column as u32]);
        Entry { gene, cell, value }
    }
}

pub struct Stored {
    /// Genes and cells.
    pub shape: [usize; 2],
    pub values: Values,
    pub is_sparse: bool,
}

pub fn dense(matrix: Dataset, rows: Rows) -> Result<Stored> {
    let [height, width] = matrix.shape()?[..] else {
        return Err(Error::Invalid(
            "The matrix in this file does not have two dimensions.".to_owned(),
        ));
    };
    let shape = check_shape(rows.genes_first([height, width]))?;
    within(height * width, limits::STORED_VALUES, "values")?;
    // Whole chunks, so that none is unpacked twice.
    let chunk = matrix
        .chunk_shape()?
        .and_then(|chunk| <[u64; 2]>::try_from(chunk).ok());
    let [down, across] = chunk.unwrap_or([1, width]).map(|side| side.max(1));
    let across = (WINDOW / down)
        .next_multiple_of(across)
        .clamp(1, width.max(1));
    let down = (WINDOW / across / down).max(1) * down;
    let values: Values = Box::new(move |visit| {
        for top in (0..height).step_by(down as usize) {
            for left in (0..width).step_by(across as usize) {
                let size = [down.min(height - top), across.min(width - left)];
                let block = matrix.read_f32_region(&[top, left], &size)?;
                let mut entries = Vec::new();
                for (row, values) in (top..).zip(block.chunks(size[1] as usize)) {
                    let present = (left..).zip(values).filter(|(_, value)| **value != 0.0);
                    entries.extend(present.map(|(column, &value)| rows.entry(row, column, value)));
                }
                if visit(&entries, top as f64 / height as f64).is_break() {
                    return Ok(());
                }
            }
        }
        Ok(())
    });
    Ok(Stored {
        shape,
        values,
        is_sparse: false,
    })
}

/// A group of `data`, `indices` and `indptr`, compressed by `rows`. The shape is genes and cells.
pub fn sparse(group: &Group, name: &str, rows: Rows, shape: [u64; 2]) -> Result<Stored> {
    let ([height, width], shape) = (rows.genes_first(shape), check_shape(shape)?);
    let (data, indices, starts) = (
        group.dataset("data")?,
        group.dataset("indices")?,
        group.dataset("indptr")?,
    );
    let damaged = format!(
        "The sparse matrix {} does not fit its own shape. Save or download the file again.",
        quoted(name)
    );
    require!(starts.shape()? == [height + 1], "{damaged}");
    let starts = starts.read_u64()?;
    let filled = starts[height as usize];
    within(filled, limits::STORED_VALUES, "values")?;
    let holds_all = |list: &Dataset| {
        list.shape()
            .is_ok_and(|shape| shape.len() == 1 && shape[0] >= filled)
    };
    require!(
        starts[0] == 0 && starts.is_sorted() && holds_all(&data) && holds_all(&indices),
        "{damaged}"
    );
    let values: Values = Box::new(move |visit| {
        let (mut row, mut entries) = (0, Vec::new());
        for start in (0..filled).step_by(WINDOW as usize) {
            let length = WINDOW.min(filled - start);
            let (values, columns) = (
                data.read_f32_rows(start, length)?,
                indices.read_i64_rows(start, length)?,
            );
            entries.clear();
            for ((at, value), column) in (start..).zip(values).zip(columns) {
                while starts[row + 1] <= at {
                    row += 1;
                }
                require!((column as u64) < width, "{damaged}");
                if value != 0.0 {
                    entries.push(rows.entry(row as u64, column as u64, value));
                }
            }
            if visit(&entries, start as f64 / filled as f64).is_break() {
                break;
            }
        }
        Ok(())
    });
    Ok(Stored {
        shape,
        values,
        is_sparse: true,
    })
}

impl Stored {
    pub fn layer(self, name: &str, genes: Axis) -> super::Layer {
        super::Layer {
            name: name.to_owned(),
            genes,
            values: self.values,
            is_sparse: self.is_sparse,
        }
    }
}
