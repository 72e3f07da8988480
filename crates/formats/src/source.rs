//! Bytes to a stream of text: unpacked, decoded and kept within the limits.

use std::{
    cell::Cell,
    io::{self, BufRead, BufReader, Cursor, Read},
    rc::Rc,
};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::MultiGzDecoder;
use heatweave_science::text::bytes;

use crate::{
    Error, Result,
    archive::{Held, only_member},
    limits,
};

const BUFFER_BYTES: usize = 1 << 16;
/// How much of a file names its encoding.
const OPENING_BYTES: u64 = 1 << 20;

pub(crate) const ZIP: &[u8] = b"PK\x03\x04";
pub(crate) const HDF5: &[u8] = b"\x89HDF";
const OLD_EXCEL: &[u8] = b"\xD0\xCF\x11\xE0";

/// Files that people mistake for tables: how each starts, and what it is.
const NOT_TEXT: [(&[u8], &str); 6] = [
    (b"X\n\0\0", "saved R data"),
    (b"RDX3\n", "saved R data"),
    (b"%PDF", "a PDF document"),
    (b"\x89PNG", "a picture"),
    (b"BZh91AY", "packed with bzip2"),
    (b"\xFD7zXZ", "packed with xz"),
];

pub(crate) type Stream<'a> = Box<dyn Read + 'a>;

pub(crate) enum Content<'a> {
    Text(Box<dyn BufRead + 'a>),
    Workbook(Held),
}

/// Counts the bytes taken from the file as it is stored.
pub(crate) type Taken = Rc<Cell<u64>>;

struct Counted<R>(R, Taken);

impl<R: Read> Read for Counted<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.0.read(buffer)?;
        self.1.set(self.1.get() + length as u64);
        Ok(length)
    }
}

struct Limited<R> {
    unpacker: R,
    packed: Taken,
    unpacked: u64,
}

impl<R: Read> Read for Limited<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.unpacker.read(buffer)?;
        self.unpacked += length as u64;
        check_unpacked(self.packed.get(), self.unpacked).map_err(io::Error::other)?;
        Ok(length)
    }
}

pub(crate) fn check_unpacked(packed: u64, unpacked: u64) -> Result<()> {
    let remedy = "Keep a part of the table and open that.";
    if unpacked > limits::UNPACKED_BYTES {
        let limit = bytes(limits::UNPACKED_BYTES);
        Err(Error::TooLarge(format!(
            "The file holds more than {limit}, which is the limit. {remedy}"
        )))
    } else if unpacked > limits::ANY_RATIO_BYTES && unpacked / limits::PACKING_RATIO > packed {
        Err(Error::TooLarge(format!(
            "The file unpacks to more than {} times its size, which is the limit. If it is a real \
             table, unpack it and open that.",
            limits::PACKING_RATIO
        )))
    } else {
        Ok(())
    }
}

pub(crate) fn too_large_to_hold() -> Error {
    Error::TooLarge(format!(
        "The file holds more than {}, which is the limit for its format. Save a part of it, or save \
         a table as CSV.",
        bytes(limits::HELD_BYTES)
    ))
}

pub(crate) fn hold(input: impl Read) -> Result<Vec<u8>> {
    let all = opening(&mut { input }, limits::HELD_BYTES + 1)?;
    if all.len() as u64 > limits::HELD_BYTES {
        return Err(too_large_to_hold());
    }
    Ok(all)
}

pub(crate) fn opening(input: &mut dyn Read, length: u64) -> Result<Vec<u8>> {
    let mut start = Vec::new();
    input.take(length).read_to_end(&mut start)?;
    Ok(start)
}

pub(crate) fn open<'a>(input: Stream<'a>, taken: &Taken) -> Result<Content<'a>> {
    match open_stored(input, taken)? {
        Content::Workbook(held) if held.0.starts_with(ZIP) => match only_member(&held)? {
            Some(member) => open_stored(member, &Taken::default()),
            None => Ok(Content::Workbook(held)),
        },
        content => Ok(content),
    }
}

fn open_stored<'a>(input: Stream<'a>, taken: &Taken) -> Result<Content<'a>> {
    let mut stored = Counted(BufReader::with_capacity(BUFFER_BYTES, input), taken.clone());
    let magic = opening(&mut stored, 2)?;
    let is_gzip = magic == b"\x1F\x8B";
    let stored = Cursor::new(magic).chain(stored);
    let unpacker: Box<dyn Read> = if is_gzip {
        Box::new(MultiGzDecoder::new(BufReader::new(stored)))
    } else {
        Box::new(stored)
    };
    let mut unpacked = Limited {
        unpacker,
        packed: taken.clone(),
        unpacked: 0,
    };

    let start = opening(&mut unpacked, OPENING_BYTES)?;
    if start.starts_with(ZIP) || start.starts_with(OLD_EXCEL) {
        return Ok(Content::Workbook(Held(
            hold(Cursor::new(start).chain(unpacked))?.into(),
        )));
    }
    if start.starts_with(HDF5) {
        return Err(Error::Stored);
    }
    if let Some((_, kind)) = NOT_TEXT.iter().find(|(magic, _)| start.starts_with(magic)) {
        return Err(not_text(kind));
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&start, (start.len() as u64) < OPENING_BYTES);
    let mut decoded = DecodeReaderBytesBuilder::new()
        .encoding(Some(detector.guess(None, Utf8Detection::Allow)))
        .bom_override(true)
        .build(Cursor::new(start).chain(unpacked));

    let first = opening(&mut decoded, OPENING_BYTES)?;
    if first.iter().filter(|&&byte| byte < b'\t').count() > 2 + first.len() / 50 {
        return Err(not_text("not text"));
    }
    let text = BufReader::with_capacity(BUFFER_BYTES, Cursor::new(first).chain(decoded));
    Ok(Content::Text(Box::new(text)))
}

pub(crate) fn not_text(kind: &str) -> Error {
    Error::Invalid(format!(
        "This file is {kind}. Save the table as text (TSV or CSV, gzipped if you like) or as .xlsx, \
         and open that."
    ))
}

/// A file as a stream of UTF-8, ungzipped and without its byte-order mark. Errors from reading it
/// turn into an [`Error`] with `?`.
pub fn open_text<'a>(input: impl Read + 'a) -> Result<Box<dyn BufRead + 'a>> {
    match open(Box::new(input), &Taken::default())? {
        Content::Text(text) => Ok(text),
        Content::Workbook(_) => Err(Error::Invalid(
            "This file is a workbook, where text is needed. Save it as text.".to_owned(),
        )),
    }
}

/// The whole of [`open_text`], for formats that are not read by lines.
pub fn read_text(input: impl Read) -> Result<String> {
    Ok(crate::label::composed(
        String::from_utf8(hold(open_text(input)?)?).map_err(io::Error::other)?,
    ))
}
