//! The regulators whose known targets are over-represented among some genes.

use std::sync::Arc;

use heatweave_formats::{GeneSet, Lookup};
use heatweave_science::{
    Ordered,
    enrichment::{Overlap, benjamini_hochberg},
    require,
    text::counted,
};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::expression::listed_rows;
use crate::{
    Context, Method, Result, Source, Stage, Table,
    data::{Data, Side},
    differential::{TargetChoice, Term},
    row,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, clap::Args)]
pub struct LikelyRegulators {
    #[command(flatten)]
    pub data: Data,
    /// The genes whose regulators are sought; the table's genes are the background
    #[arg(long, value_name = "FILE", required = true)]
    pub genes: Option<Source>,
    #[command(flatten)]
    pub targets: TargetChoice,
    /// In place of the list.
    #[arg(skip)]
    pub selection: Option<Arc<GeneSet>>,
}

/// The sets that are over-represented among the chosen genes, each with its place and the genes shared.
pub(super) fn enriched(
    names: &[String],
    sets: &[Vec<u32>],
    is_chosen: &[bool],
    (fdr, most): (f64, usize),
    label: impl Fn(u32) -> String,
) -> Vec<(Term, usize, Vec<u32>)> {
    let chosen = is_chosen.iter().filter(|is| **is).count();
    let shared = |set: usize| {
        sets[set]
            .iter()
            .copied()
            .filter(|&gene| is_chosen[gene as usize])
    };
    let overlap = |set: usize| Overlap {
        background: is_chosen.len(),
        annotated: sets[set].len(),
        chosen,
        shared: shared(set).count(),
    };
    let p_values = (0..sets.len())
        .map(|set| overlap(set).at_least())
        .collect_vec();
    let rates = benjamini_hochberg(&p_values);
    let best = (0..sets.len())
        .filter(|&set| rates[set] < fdr)
        .lowest_first(|&set| p_values[set]);
    let term = |set: usize| Term {
        name: names[set].clone(),
        overlap: overlap(set),
        p: p_values[set],
        q: rates[set],
        genes: shared(set).map(&label).join(" "),
    };
    best.into_iter()
        .take(most)
        .map(|set| (term(set), set, shared(set).collect()))
        .collect()
}

impl Stage for LikelyRegulators {
    /// Those with a target among the genes, from the lowest p-value up.
    type Outcome = Vec<Term>;

    async fn run(&self, context: &Context<'_>) -> Result<Vec<Term>> {
        let table = context.get(&self.data).await?;
        let axis = &table.dataset.genes;
        let listed = listed_rows(self.genes.as_ref(), "gene", &table, context)
            .await?
            .into_iter()
            .flatten()
            .map(|row| row as usize);
        let mut is_listed = vec![false; axis.names.len()];
        let selected = self
            .selection
            .iter()
            .flat_map(|genes| genes.find(axis, &Lookup::new(axis)).rows);
        listed.chain(selected).for_each(|row| is_listed[row] = true);
        let genes = (0..axis.names.len())
            .map(|row| [axis.names[row].as_str(), table.label(Side::Genes, row)])
            .collect_vec();
        // A gene is chosen if any of its rows is.
        let regulons = self
            .targets
            .matched(
                &genes,
                &|row| f64::from(is_listed[row]),
                table.species,
                context,
            )
            .await?;
        let is_chosen = regulons
            .rows
            .iter()
            .map(|&row| is_listed[row])
            .collect_vec();
        let chosen = is_chosen.iter().filter(|is| **is).count();
        require!(
            chosen > 0,
            "None of the genes is in {} with a symbol. Open the table that they came from.",
            self.data.source.name
        );
        context.describe(format!(
            "Their targets were tested for over-representation in the {} by the hypergeometric upper tail among the measured genes, and corrected for false discoveries (Benjamini and Hochberg 1995).",
            counted(chosen, "chosen gene")
        ));
        let label = |at: u32| genes[regulons.rows[at as usize]][1].to_owned();
        let terms = enriched(
            &regulons.names,
            &regulons.members(),
            &is_chosen,
            (f64::INFINITY, usize::MAX),
            label,
        );
        Ok(terms
            .into_iter()
            .map(|(term, ..)| term)
            .filter(|term| term.overlap.shared > 0)
            .collect())
    }
}

impl Method for LikelyRegulators {
    fn tables(&self, terms: &Arc<Vec<Term>>) -> Vec<Table> {
        let rows = terms.iter().map(|term| {
            row![
                &term.name,
                term.overlap.shared,
                term.overlap.annotated,
                term.overlap.expected(),
                term.p,
                term.q,
                &term.genes
            ]
        });
        vec![Table::of_rows(
            "regulators",
            [
                "regulator",
                "overlap",
                "targets",
                "expected",
                "p",
                "q",
                "genes",
            ],
            rows,
        )]
    }
}
