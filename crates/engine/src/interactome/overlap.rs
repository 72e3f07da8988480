//! Whether lists of hits overlap more or less than by chance.

use std::collections::HashSet;

use heatweave_science::{enrichment::Overlap, require, text::count};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{
    report::{Listing, Report},
    scores::Scored,
};
use crate::{Context, Result, Source};

type Named<T> = (String, Vec<T>);

/// The hypergeometric test of each pair of lists, in both directions.
pub fn overlaps<T: Eq + std::hash::Hash>(
    lists: &[Named<T>],
    background: usize,
) -> (Listing, Vec<(String, Overlap)>) {
    let test = |(first, second): (&Named<T>, &Named<T>)| {
        let [a, b] = [&first.1, &second.1].map(HashSet::<&T>::from_iter);
        let overlap = Overlap {
            background,
            annotated: a.len(),
            chosen: b.len(),
            shared: a.intersection(&b).count(),
        };
        (format!("{} and {}", first.0, second.0), overlap)
    };
    let tests = lists.iter().tuple_combinations().map(test).collect_vec();
    let each = || tests.iter().map(|(_, overlap)| overlap);
    let listing = Listing::new("overlaps")
        .texts("lists", tests.iter().map(|(name, _)| name))
        .counts("first", each().map(|overlap| overlap.annotated))
        .counts("second", each().map(|overlap| overlap.chosen))
        .counts("shared", each().map(|overlap| overlap.shared))
        .numbers("expected", each().map(Overlap::expected))
        .numbers("p_more", each().map(Overlap::at_least))
        .numbers("p_fewer", each().map(Overlap::at_most));
    (listing, tests)
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, clap::Args)]
pub struct Lists {
    /// A list of names
    pub first: Source,
    /// Another
    pub second: Source,
    /// How many genes could have been on both lists
    #[arg(long, value_name = "COUNT")]
    pub genes: usize,
}

impl Lists {
    pub async fn report(&self, context: &Context<'_>) -> Result<Report> {
        let mut lists = Vec::new();
        for file in [&self.first, &self.second] {
            let scores = context.get(&Scored::File(file.clone().into())).await?;
            lists.push((
                file.name.clone(),
                scores
                    .names
                    .iter()
                    .map(|name| name.to_uppercase())
                    .collect_vec(),
            ));
        }
        let named = lists.iter().flat_map(|(_, names)| names).unique().count();
        require!(
            named <= self.genes,
            "The lists name {} genes, more than the {} that could be on them.",
            count(named),
            count(self.genes)
        );
        let mut report = Report::default();
        report.show(overlaps(&lists, self.genes).0);
        Ok(report)
    }

    pub fn paragraph(&self) -> String {
        format!(
            "The overlap of {} and {} was tested against {} genes by both hypergeometric tails.",
            self.first.name, self.second.name, self.genes
        )
    }
}
