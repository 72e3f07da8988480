//! Reading a file whole, and passing on what a reader decided.

use std::io::Read;

use heatweave_formats::{GeneSet, limits, read_collection};
use heatweave_science::{require, text::bytes};

use crate::{Context, Opened, Result, Source};

impl Context<'_> {
    /// Reads a file whole, for the readers that look at it more than once.
    pub async fn read_whole<T>(
        &self,
        source: &Source,
        reader: impl FnOnce(&[u8]) -> heatweave_formats::Result<T>,
    ) -> Result<T> {
        let read = |file: Opened| {
            let mut whole = Vec::with_capacity(file.size.min(limits::HELD_BYTES) as usize);
            file.bytes
                .take(limits::HELD_BYTES + 1)
                .read_to_end(&mut whole)?;
            require!(
                whole.len() as u64 <= limits::HELD_BYTES,
                "The file is larger than {}, which is the limit. Compress it with gzip, or keep a part of it.",
                bytes(limits::HELD_BYTES)
            );
            reader(&whole)
        };
        self.read(source, read).await
    }

    /// Reads a collection of gene sets, and shows how its layout was understood.
    pub async fn gene_sets(&self, source: &Source, layout: Option<&str>) -> Result<Vec<GeneSet>> {
        let (sets, guess) = self
            .read(source, |file| read_collection(file.bytes, layout))
            .await?;
        guess
            .into_iter()
            .filter(|_| !source.is_bundled())
            .for_each(|guess| self.guess(source, guess));
        Ok(sets)
    }

    pub fn pass_on(&self, notices: &[String]) {
        notices.iter().for_each(|notice| self.notice(notice));
    }

    /// Each under the file's name, for an analysis that reads several.
    pub fn pass_on_from(&self, source: &Source, notices: &[String]) {
        notices
            .iter()
            .for_each(|notice| self.notice(format!("{}: {notice}", source.name)));
    }
}
