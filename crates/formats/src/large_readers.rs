//! The readers with much code: workbooks, archives, and text that is not UTF-8. In a browser nothing leads to
//! them but [`link_all_readers`], which lets the build leave them out of the first download.

use std::sync::OnceLock;

use crate::{
    Error, ReadOptions, Result,
    archive::{self, Held, Members},
    sheet::workbook::{self, Worksheet},
    source::{self, Stream},
};

pub(crate) struct LargeReaders {
    pub workbook: fn(&[u8], &ReadOptions) -> Result<Worksheet>,
    pub archive: fn(&Held) -> Result<Option<Members>>,
    pub decoded: for<'a> fn(Vec<u8>, Stream<'a>) -> Stream<'a>,
}

static LINKED: OnceLock<LargeReaders> = OnceLock::new();

/// Until this is called, WebAssembly refuses the files that need them with [`Error::NotLinked`].
pub fn link_all_readers() {
    LINKED.get_or_init(|| LargeReaders {
        workbook: workbook::read,
        archive: archive::list,
        decoded: source::decoded,
    });
}

pub(crate) fn large_readers() -> Result<&'static LargeReaders> {
    if cfg!(not(target_family = "wasm")) {
        link_all_readers();
    }
    LINKED.get().ok_or(Error::NotLinked)
}
