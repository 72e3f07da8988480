use std::{io::Read, pin::Pin};

use heatweave_science::Pool;
use serde::{Deserialize, Serialize};

const BUNDLED: &str = "examples/";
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
    pub bytes: Box<dyn Read>,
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

pub type Opening<'a> = Pin<Box<dyn Future<Output = Result<Opened, String>> + 'a>>;

/// Where the bytes of a [`Source`] come from: the disk, a project file or the page.
pub trait Files {
    fn open<'a>(&'a self, source: &'a Source) -> Opening<'a>;
}
