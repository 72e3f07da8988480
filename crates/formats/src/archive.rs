//! The files in a tar archive, or in a ZIP archive that is no workbook.

use std::{
    io::{self, Cursor, Read},
    rc::Rc,
};

use flate2::{CrcReader, bufread::DeflateDecoder, read::MultiGzDecoder};
use heatweave_science::{require, text::some_names};
use zip::{CompressionMethod, ZipArchive};

use crate::{
    Error, Result,
    source::{Stream, ZIP, check_unpacked, hold, opening},
};

/// A workbook is a ZIP archive with one of these.
const WORKBOOK_PARTS: [&str; 4] = [
    "[Content_Types].xml",
    "xl/workbook.xml",
    "mimetype",
    "content.xml",
];

pub struct Member<'a> {
    /// Its path in the archive; empty for a file that is no archive.
    pub path: String,
    /// Unpacked; 0 if unknown.
    pub size: u64,
    pub bytes: Box<dyn Read + 'a>,
}

type Members = Box<dyn Iterator<Item = Member<'static>>>;

#[derive(Clone)]
pub(crate) struct Held(pub Rc<Vec<u8>>);

impl AsRef<[u8]> for Held {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

/// False for the hidden files, reads and reports that lie in a folder beside its tables.
pub fn could_hold_data(name: &str) -> bool {
    let ending = name
        .trim_end_matches(".gz")
        .rsplit('.')
        .next()
        .unwrap_or_default();
    !name.starts_with('.')
        && !["molecule_info.h5", "metrics_summary.csv"].contains(&name)
        && !crate::listed(
            &ending.to_lowercase(),
            "bam bai cram fastq fq cloupe html pdf png jpg tif tiff json",
        )
}

/// So much of a file tells whether it is an archive.
pub(crate) const ARCHIVE_START: u64 = 4096;

/// None for anything but a tar archive, as GEO and 10x give their files.
fn tar_is_gzipped(start: &[u8]) -> Option<bool> {
    let is_tar = |mut bytes: Box<dyn Read + '_>| {
        let mut header = [0; 263];
        bytes.read_exact(&mut header).is_ok()
            && matches!(&header[257..], b"ustar\0" | b"ustar ")
            && header.contains(&0)
    };
    let is_gzipped = is_tar(Box::new(MultiGzDecoder::new(start)));
    (is_gzipped || is_tar(Box::new(start))).then_some(is_gzipped)
}

pub(crate) fn is_archive(start: &[u8]) -> bool {
    start.starts_with(ZIP) || tar_is_gzipped(start).is_some()
}

fn is_hidden(path: &str) -> bool {
    path.split('/')
        .any(|part| part == "__MACOSX" || part.starts_with('.') && part.len() > 2)
}

/// In the order of their paths.
fn list_tar(held: Held) -> io::Result<Vec<Member<'static>>> {
    let mut members = Vec::new();
    for entry in tar::Archive::new(held.as_ref()).entries()? {
        let entry = entry?;
        let (path, size) = (
            String::from_utf8_lossy(&entry.path_bytes()).into_owned(),
            entry.size(),
        );
        if entry.header().entry_type().is_file() && !is_hidden(&path) {
            let mut bytes = Cursor::new(held.clone());
            bytes.set_position(entry.raw_file_position());
            members.push(Member {
                path,
                size,
                bytes: Box::new(bytes.take(size)),
            });
        }
    }
    members.sort_by(|a, b| a.path.cmp(&b.path));
    if members.is_empty() {
        Err(io::Error::other("it holds no file"))
    } else {
        Ok(members)
    }
}

/// Each file in an archive, or else the one file that this is.
pub fn members<'a>(
    mut input: Box<dyn Read + 'a>,
    size: u64,
) -> Result<Box<dyn Iterator<Item = Member<'a>> + 'a>> {
    let start = opening(&mut input, ARCHIVE_START)?;
    let (is_zip, tar) = (start.starts_with(ZIP), tar_is_gzipped(&start));
    let mut bytes: Stream = Box::new(Cursor::new(start).chain(input));
    if let Some(is_gzipped) = tar {
        let unpacked = if is_gzipped {
            hold(MultiGzDecoder::new(bytes))
        } else {
            hold(bytes)
        };
        let members = list_tar(Held(Rc::new(unpacked?)))
            .map_err(damaged)?
            .into_iter();
        return Ok(Box::new(
            members.map(|Member { path, size, bytes }| Member { path, size, bytes }),
        ));
    }
    if is_zip {
        let held = Held(Rc::new(hold(bytes)?));
        if let Some(members) = list(&held)? {
            return Ok(Box::new(
                members.map(|Member { path, size, bytes }| Member { path, size, bytes }),
            ));
        }
        bytes = Box::new(Cursor::new(held));
    }
    let path = String::new();
    Ok(Box::new(std::iter::once(Member { path, size, bytes })))
}

/// The one file in an archive; none if it is a workbook.
pub(crate) fn only_member(held: &Held) -> Result<Option<Stream<'static>>> {
    let Some(members) = list(held)? else {
        return Ok(None);
    };
    let is_readme = |member: &Member| member.path.to_lowercase().contains("readme");
    let mut files = members.filter(|member| !is_readme(member));
    let first = files.next();
    let others: Vec<_> = files.map(|member| member.path).collect();
    match first {
        Some(only) if others.is_empty() => Ok(Some(only.bytes)),
        first => Err(Error::Invalid(format!(
            "One file is needed here, and this archive holds: {}. Unpack it, and open the one that you want.",
            some_names(first.map(|member| member.path).into_iter().chain(others))
        ))),
    }
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::Invalid(format!(
        "The archive is damaged ({cause}). Make or download it again."
    ))
}

/// In the order of their paths. None for a workbook.
fn list(held: &Held) -> Result<Option<Members>> {
    let mut archive = ZipArchive::new(Cursor::new(held.as_ref())).map_err(damaged)?;
    if WORKBOOK_PARTS
        .iter()
        .any(|part| archive.index_for_name(part).is_some())
    {
        return Ok(None);
    }
    let (mut entries, mut total) = (Vec::new(), 0_u64);
    for index in 0..archive.len() {
        let entry = archive.by_index_raw(index).map_err(damaged)?;
        let path = entry.name().map_err(damaged)?.into_owned();
        if !entry.is_file() || is_hidden(&path) {
            continue;
        }
        let is_stored = entry.compression() == CompressionMethod::Stored;
        require!(
            !entry.encrypted() && (is_stored || entry.compression() == CompressionMethod::Deflated),
            "The archive has a password, or an unusual compression. Unpack it, and open its files."
        );
        total = total.saturating_add(entry.size());
        check_unpacked(held.0.len() as u64, total)?;
        let start = entry
            .data_start()
            .ok_or_else(|| damaged("a file has no start"))?;
        entries.push((
            path,
            entry.size(),
            start,
            entry.compressed_size(),
            is_stored,
            entry.crc32(),
        ));
    }
    require!(!entries.is_empty(), "The archive holds no file.");
    entries.sort();
    let held = held.clone();
    // The library's readers borrow the archive, and a table is read as a stream long after this.
    let open = move |(path, size, start, length, is_stored, checksum)| {
        let mut packed = Cursor::new(held.clone());
        packed.set_position(start);
        let unpacked: Stream = match is_stored {
            true => Box::new(packed.take(length)),
            false => Box::new(DeflateDecoder::new(packed.take(length))),
        };
        let bytes = Box::new(Checked(CrcReader::new(unpacked.take(size)), checksum));
        Member { path, size, bytes }
    };
    Ok(Some(Box::new(entries.into_iter().map(open))))
}

/// Fails at the end unless what was read has this checksum.
struct Checked<R>(CrcReader<R>, u32);

impl<R: Read> Read for Checked<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.0.read(buffer)? {
            0 if !buffer.is_empty() && self.0.crc().sum() != self.1 => {
                Err(io::Error::other(damaged("a checksum is wrong")))
            }
            length => Ok(length),
        }
    }
}
