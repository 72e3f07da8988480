//! Projects as files and as links. A link is a project file in the address's fragment, which a
//! browser never sends to a server.

use std::collections::HashMap;

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use heatweave_engine::{Error, Result, Source};
use heatweave_views::project::{ChecksumOf, Content, EXTENSION, Pack, Project, Unpack};
use leptos::prelude::location;

use crate::{browser, pool, state::files};

pub const LINK_PARAMETER: &str = "?project=";
/// Mail and chat programs cut longer links short.
pub const LONGEST_LINK: usize = 32_000;
/// Data larger than this cannot pack into a link, so it is not tried.
const LARGEST_TRIED: f64 = 1e6;

pub async fn save(project: &Project, name: &str) -> Result<()> {
    let mut files = project.sources();
    files.retain(|source| !files::is_missing(source));
    let packed = pool::run(&Pack {
        files,
        document: project.document(),
    })
    .await?;
    browser::download(
        &format!("{name}{EXTENSION}"),
        &browser::blob(&packed.outcome.0),
    );
    Ok(())
}

#[derive(Clone, PartialEq)]
pub struct Link {
    pub address: String,
    /// The files that were to be included, and did not fit.
    pub too_large: Vec<Source>,
    /// Those that the recipient will be asked for.
    pub left_out: Vec<Source>,
}

/// A link to a page of the project. See [`Project::reduced_to`].
pub async fn link(
    project: &Project,
    page: &str,
    included: &[Content],
    needed: &[Content],
) -> Result<Link> {
    let mut project = project.reduced_to(included, needed);
    let own = project
        .sources()
        .into_iter()
        .filter(|source| !source.is_bundled());
    let (mut files, mut left_out): (Vec<_>, Vec<_>) =
        own.partition(|source| included.contains(&Content::File(source.clone())));
    let unticked = left_out.len();
    let size = |source: &Source| files::held(source).map_or(f64::MAX, |blob| blob.size());
    files.sort_by_key(|source| size(source) as u64);
    left_out.extend(files.split_off(files.partition_point(|source| size(source) <= LARGEST_TRIED)));
    // The largest files are left out one by one, until the rest fit.
    loop {
        let mut earlier = std::mem::take(&mut project.checksums);
        for source in &left_out {
            let checksum = match earlier.remove(&source.file) {
                None if !files::is_missing(source) => {
                    Some(*pool::run(&ChecksumOf(source.clone())).await?.outcome)
                }
                known => known,
            };
            project
                .checksums
                .extend(checksum.map(|sum| (source.file.clone(), sum)));
        }
        let packed = pool::run(&Pack {
            document: project.document(),
            files: files.clone(),
        })
        .await?;
        let code = BASE64_URL_SAFE_NO_PAD.encode(&packed.outcome.0);
        match files.pop().filter(|_| code.len() > LONGEST_LINK) {
            Some(largest) => left_out.push(largest),
            None => {
                let here = location().href().unwrap_or_default();
                let site = here.split('#').next().unwrap_or_default();
                return Ok(Link {
                    address: format!("{site}#/{page}{LINK_PARAMETER}{code}"),
                    too_large: left_out[unticked..].to_vec(),
                    left_out,
                });
            }
        }
    }
}

pub fn file_in_link(code: &str) -> Result<Source> {
    let bytes = BASE64_URL_SAFE_NO_PAD
        .decode(code)
        .map_err(|_| Error::invalid("It is cut short or damaged. Ask for it again."))?;
    Ok(files::add("The link".to_owned(), browser::blob(&bytes)))
}

pub async fn open(source: Source) -> Result<Project> {
    let unpacked = pool::run(&Unpack(source)).await?.outcome;
    let mut project = Project::parse(&unpacked.document)?;
    let mut renamed = HashMap::new();
    for (source, bytes) in &unpacked.files {
        if !source.is_bundled() {
            renamed.insert(
                source.file.clone(),
                files::add_as(source, browser::blob(&bytes.0)),
            );
        } else if !browser::has_asset(&source.file) {
            files::keep(&source.file, browser::blob(&bytes.0));
        }
    }
    // What a link left out is missing even in the browser that made the link.
    let checksums = std::mem::take(&mut project.checksums);
    for source in project.sources() {
        if let Some(checksum) = checksums.get(&source.file) {
            let file = files::new_file_for(&source);
            project.checksums.insert(file.clone(), *checksum);
            renamed.insert(source.file, file);
        }
    }
    project.edit_sources(|source| {
        source.file = renamed.get(&source.file).unwrap_or(&source.file).clone()
    });
    Ok(project)
}
