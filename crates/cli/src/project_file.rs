//! A saved project, and an engine that reads its files.

use std::{io::Cursor, rc::Rc};

use anyhow::Context as _;
use heatweave_engine::{Engine, Files, Opened, Opening, Source};
use heatweave_views::project::{Project, Unpack};

use crate::{disk::Disk, threads};

/// The files inside a project. A project never names a path on this machine.
struct Contents(Vec<(String, Rc<[u8]>)>);

impl Files for Contents {
    fn open<'a>(&'a self, source: &'a Source) -> Opening<'a> {
        let found = self.0.iter().find(|(file, _)| *file == source.file);
        let open = |(_, bytes): &(_, Rc<[u8]>)| Opened {
            size: bytes.len() as u64,
            bytes: Box::new(Cursor::new(bytes.clone())),
        };
        Box::pin(async move {
            found
                .map(open)
                .or_else(|| crate::built_in::open(source))
                .ok_or_else(|| "it is not in the project file.".to_owned())
        })
    }
}

/// The engine reads those `others` from the disk too.
pub async fn open(file: &Source, others: &[Source]) -> anyhow::Result<(Project, Engine)> {
    let opening = || format!("{} could not be opened", file.name);
    let disk = Engine::new(Disk);
    let unpacked = disk
        .context(threads::pool(), None)
        .get(&Unpack(file.clone()))
        .await
        .with_context(opening)?;
    let project = Project::parse(&unpacked.document).with_context(opening)?;
    let mut files = Vec::from_iter(
        unpacked
            .files
            .iter()
            .map(|(source, bytes)| (source.file.clone(), bytes.0[..].into())),
    );
    for other in others {
        let bytes = std::fs::read(&other.file)
            .with_context(|| format!("{} could not be opened", other.name))?;
        files.push((other.file.clone(), bytes.into()));
    }
    Ok((project, Engine::new(Contents(files))))
}
