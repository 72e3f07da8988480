use std::{ffi::OsString, fs::File, io, path::Path};

use heatweave_engine::{Files, Opened, Opening, Source};
use heatweave_formats::could_hold_data;
use itertools::Itertools;
use walkdir::WalkDir;

/// Sources as paths, with `-` for standard input.
pub struct Disk;

impl Files for Disk {
    fn open<'a>(&'a self, source: &'a Source) -> Opening<'a> {
        let open = || {
            if source.file == "-" {
                return Ok(Opened {
                    bytes: Box::new(Piped(io::stdin())),
                    size: 0,
                });
            }
            if let Some(built_in) = crate::built_in::open(source) {
                return Ok(built_in);
            }
            let file = File::open(&source.file)?;
            Ok(Opened {
                size: file.metadata()?.len(),
                bytes: Box::new(file),
            })
        };
        Box::pin(async move { open().map_err(|error: io::Error| error.to_string()) })
    }
}

struct Piped(io::Stdin);

impl io::Read for Piped {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        self.0.read(into)
    }
}

impl io::Seek for Piped {
    fn seek(&mut self, _: io::SeekFrom) -> io::Result<u64> {
        let remedy = "HDF5 and Matrix Market files are read more than once, so give their paths, not standard input.";
        Err(io::Error::other(heatweave_formats::Error::Invalid(
            remedy.to_owned(),
        )))
    }
}

/// The arguments, with each folder that directly follows the subcommand replaced by its files.
pub fn with_folders_opened(
    arguments: impl Iterator<Item = OsString>,
) -> impl Iterator<Item = OsString> {
    let mut is_leading = true;
    arguments.enumerate().flat_map(move |(at, argument)| {
        is_leading &= !argument.as_encoded_bytes().starts_with(b"-");
        let files = WalkDir::new(&argument)
            .follow_links(true)
            .into_iter()
            .flatten()
            .filter(|entry| entry.file_type().is_file());
        let files = files.filter(|file| could_hold_data(&file.file_name().to_string_lossy()));
        let mut files = Vec::from_iter(
            (at > 1 && is_leading && Path::new(&argument).is_dir())
                .then_some(files)
                .into_iter()
                .flatten(),
        );
        // The largest names the dataset, as in the page.
        files.sort_by_key(|file| file.path().to_owned());
        let largest = files
            .iter()
            .position_max_by_key(|file| file.metadata().map_or(0, |about| about.len()));
        match largest {
            Some(largest) => {
                files[..=largest].rotate_right(1);
                files
                    .into_iter()
                    .map(|file| file.into_path().into())
                    .collect()
            }
            None => vec![argument],
        }
    })
}
