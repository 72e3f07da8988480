//! Whether clusters of samples merely follow a batch, or the order of the file.

use heatweave_formats::{quoted, words};
use heatweave_science::{text::count, validation::CrossTable};
use itertools::Itertools;

use super::{Items, Labelling};
use crate::{
    Context, Result,
    data::{Loaded, Side},
};

/// The adjusted Rand index from which two groupings count as one.
const SAME: f64 = 0.8;
/// Fewer samples may lie in runs by chance.
const FEWEST_SAMPLES: usize = 20;

/// Whether an annotation's name is that of something that was done to the samples.
pub(crate) fn is_technical(name: &str) -> bool {
    let technical = [
        "batch", "date", "file", "flowcell", "lane", "plate", "run", "site",
    ];
    words(name).iter().any(|word| technical.contains(&&**word))
}

impl Loaded {
    /// `labels` are the samples' clusters.
    pub fn batch_warning(&self, labels: &[Option<u32>]) -> Option<String> {
        let is_same = |track: &&heatweave_formats::Track| {
            let pairs = labels
                .iter()
                .zip(Labelling::of_track(track).labels)
                .filter_map(|(own, other)| own.zip(other));
            CrossTable::of(pairs).adjusted_rand_index() >= SAME
        };
        let alike = self
            .group_tracks(Side::Samples)
            .into_iter()
            .filter(is_same)
            .collect_vec();
        let runs = labels
            .iter()
            .flatten()
            .dedup_with_count()
            .map(|(size, _)| size)
            .collect_vec();
        let samples: usize = runs.iter().sum();
        let is_in_order = samples >= FEWEST_SAMPLES
            && runs.len() == labels.iter().flatten().unique().count()
            && runs.iter().all(|&size| 10 * size <= 9 * samples);
        if let Some(batch) = alike.iter().find(|track| is_technical(&track.name)) {
            Some(format!(
                "The sample clusters follow {}, which looks like a batch. A difference between them may be the batch's, and no biology.",
                quoted(&batch.name)
            ))
        } else if is_in_order && alike.is_empty() {
            let sizes = runs
                .iter()
                .map(|&size| count(size))
                .join(" samples, then the next ");
            Some(format!(
                "The sample clusters follow the order of the file: the first {sizes}. Unless it was sorted by group, that is the mark of batches or cohorts, which may also differ in treatment. Do not read them as subtypes until that is ruled out."
            ))
        } else {
            None
        }
    }
}

impl Items {
    pub(crate) async fn warn_of_batches(
        &self,
        labels: &[Option<u32>],
        context: &Context<'_>,
    ) -> Result<()> {
        let table = context.answer(&self.data).await?.outcome;
        let warning = (self.side == Side::Samples).then(|| table.batch_warning(labels));
        warning
            .into_iter()
            .flatten()
            .for_each(|warning| context.notice(warning));
        Ok(())
    }
}
