use std::{
    io::{Read, Seek, SeekFrom},
    pin::Pin,
};

use heatweave_formats::Seekable;
use heatweave_science::Pool;
use serde::{Deserialize, Serialize};

const BUNDLED: &str = "examples/";
/// In the `file` of a text that was pasted or edited, parts its lasting key from its version.
const VERSION_MARK: char = '~';
const LARGE_FILE: u64 = 8 << 20;

/// A file as the user gave it. Its bytes never change, so analyses name it and do not hold it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Source {
    /// A path on the command line. In the page, a random name or the path of a bundled file.
    pub file: String,
    /// What the user knows it as.
    pub name: String,
}

impl Source {
    /// A file that ships with the app, by its path under `assets/examples`.
    pub fn bundled(path: &str, name: &str) -> Self {
        Self {
            file: format!("{BUNDLED}{path}"),
            name: name.to_owned(),
        }
    }

    pub fn is_bundled(&self) -> bool {
        self.file.starts_with(BUNDLED) && !self.file.contains("..") && !self.file.contains('%')
    }

    /// What settings about this file go by. A file that is opened again has the same key, and so
    /// has a text that is edited or renamed.
    pub fn key(&self) -> &str {
        let marked = self.file.rsplit_once(VERSION_MARK);
        marked.map_or(&self.name, |(key, _)| key)
    }

    pub fn is_pasted(&self) -> bool {
        self.file.contains(VERSION_MARK) || self.name == crate::data::PASTED
    }

    /// The `file` of one version of the text with this key.
    pub fn version_of(key: &str, version: &str) -> String {
        format!("{key}{VERSION_MARK}{version}")
    }

    /// The part of a `file` that no other has.
    pub fn version(file: &str) -> &str {
        file.rsplit(VERSION_MARK).next().unwrap_or(file)
    }

    /// Whether this is that very file, or a version of that pasted text.
    pub fn continues(&self, earlier: &Self) -> bool {
        self.file == earlier.file || self.is_pasted() && self.key() == earlier.key()
    }
}

/// A path from the command line.
impl From<&str> for Source {
    fn from(path: &str) -> Self {
        Self {
            file: path.to_owned(),
            name: path.to_owned(),
        }
    }
}

pub struct Opened {
    pub bytes: Box<dyn Seekable>,
    /// 0 if unknown.
    pub size: u64,
}

impl Opened {
    /// Makes reading a large file show as progress.
    pub(crate) fn reporting_to(self, pool: &Pool) -> Self {
        let (size, pool) = (self.size, pool.clone());
        if size < LARGE_FILE {
            return self;
        }
        Self {
            bytes: Box::new(Reporting {
                file: self,
                position: 0,
                pool,
            }),
            size,
        }
    }
}

struct Reporting {
    file: Opened,
    position: u64,
    pool: Pool,
}

impl Read for Reporting {
    fn read(&mut self, into: &mut [u8]) -> std::io::Result<usize> {
        let length = self.file.bytes.read(into)?;
        self.position += length as u64;
        self.pool
            .report(self.position as f64 / self.file.size as f64);
        Ok(length)
    }
}

impl Seek for Reporting {
    fn seek(&mut self, to: SeekFrom) -> std::io::Result<u64> {
        self.position = self.file.bytes.seek(to)?;
        Ok(self.position)
    }
}

pub type Opening<'a> = Pin<Box<dyn Future<Output = Result<Opened, String>> + 'a>>;

/// Where the bytes of a [`Source`] come from: the disk, a project file or the page.
pub trait Files {
    fn open<'a>(&'a self, source: &'a Source) -> Opening<'a>;
}
