//! Whether lists of hits overlap more or less than by chance.

use std::{collections::HashSet, sync::Arc};

use heatweave_science::{enrichment::Overlap, require, text::count};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::scores::ScoreSource;
use crate::{Context, Method, Result, Source, Stage, Table, row};

type Named<T> = (String, Vec<T>);

/// The overlap of each pair of lists, under both their names.
pub fn overlaps<T: Eq + std::hash::Hash>(
    lists: &[Named<T>],
    background: usize,
) -> Vec<(String, Overlap)> {
    let test = |[first, second]: [&Named<T>; 2]| {
        let [a, b] = [&first.1, &second.1].map(HashSet::<&T>::from_iter);
        let overlap = Overlap {
            background,
            annotated: a.len(),
            chosen: b.len(),
            shared: a.intersection(&b).count(),
        };
        (format!("{} and {}", first.0, second.0), overlap)
    };
    lists.iter().array_combinations().map(test).collect()
}

/// With both tails of the hypergeometric test.
pub fn overlap_table(overlaps: &[(String, Overlap)]) -> Table {
    let header = [
        "lists", "first", "second", "shared", "expected", "p_more", "p_fewer",
    ];
    let rows = overlaps.iter().map(|(lists, it)| {
        row![
            lists,
            it.annotated,
            it.chosen,
            it.shared,
            it.expected(),
            it.at_least(),
            it.at_most()
        ]
    });
    Table::of_rows("overlaps", header, rows)
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, clap::Args)]
pub struct ListOverlap {
    /// A list of names
    pub first: Source,
    /// Another
    pub second: Source,
    /// How many genes could have been on both lists
    #[arg(long, value_name = "COUNT")]
    pub genes: usize,
}

impl Stage for ListOverlap {
    type Outcome = Vec<(String, Overlap)>;

    async fn run(&self, context: &Context<'_>) -> Result<Self::Outcome> {
        let mut lists = Vec::new();
        for file in [&self.first, &self.second] {
            let scores = context.get(&ScoreSource::File(file.clone().into())).await?;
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
        Ok(overlaps(&lists, self.genes))
    }
}

impl Method for ListOverlap {
    fn tables(&self, overlaps: &Arc<Self::Outcome>) -> Vec<Table> {
        vec![overlap_table(overlaps)]
    }
}
