//! What each module's genes do, and whose targets they are.

use std::sync::Arc;

use heatweave_science::gene_sets::redundancies;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{Coexpression, GeneModules, likely::enriched};
use crate::{
    Context, Error, Method, Result, Stage, Table,
    differential::{SetChoice, TargetChoice, Term},
    row,
};

const MOST_SHOWN: usize = 5;
const FDR: f64 = 0.05;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, clap::Args)]
pub struct ModuleMeaning {
    #[command(flatten)]
    pub modules: Coexpression,
    #[command(flatten)]
    pub sets: SetChoice,
    #[command(flatten)]
    pub targets: TargetChoice,
}

/// The best that pass the false discovery rate.
#[derive(Debug, Serialize, Deserialize)]
pub struct Meaning {
    pub functions: Vec<Term>,
    /// With whether the regulator is itself in the module.
    pub regulators: Vec<(Term, bool)>,
}

impl Stage for ModuleMeaning {
    type Outcome = Vec<Meaning>;

    async fn run(&self, context: &Context<'_>) -> Result<Vec<Meaning>> {
        let found = context.get(&self.modules).await?;
        let species = context.answer(&self.modules.data).await?.outcome.species;
        let genes = found
            .genes
            .names
            .iter()
            .zip(&found.labels)
            .map(|(name, label)| [name.as_str(), label])
            .collect_vec();
        // The genes are in order of their variance.
        let merit = &|at: usize| -(at as f64);
        let sets = self.sets.matched(&genes, merit, species, context).await?;
        // In yeast or fly few factors have known targets, and the functions still stand.
        let regulons = match self.targets.matched(&genes, merit, species, context).await {
            Err(error @ Error::Science(heatweave_science::Error::Invalid(_))) => {
                context.notice(error.to_string());
                Default::default()
            }
            regulons => regulons?,
        };
        let targets = regulons.members();
        context.describe("Each module was tested for over-representation of those sets, and of those regulators' targets, by the hypergeometric upper tail among the clustered genes, and corrected for false discoveries (Benjamini and Hochberg 1995).");
        let meaning = |module: &Vec<(u32, f32)>| {
            let mut is_in = vec![false; genes.len()];
            module
                .iter()
                .for_each(|(gene, _)| is_in[*gene as usize] = true);
            let test = |names, members, rows: &[usize]| {
                let is_chosen = rows.iter().map(|&row| is_in[row]).collect_vec();
                enriched(names, members, &is_chosen, (FDR, 10 * MOST_SHOWN), |at| {
                    found.labels[rows[at as usize]].clone()
                })
            };
            let functions = test(&sets.names, &sets.members, &sets.rows);
            let repeats = redundancies(
                &functions
                    .iter()
                    .map(|(.., shared)| shared.clone())
                    .collect_vec(),
            );
            let functions = functions
                .into_iter()
                .zip(repeats)
                .filter(|(_, repeats)| repeats.is_none());
            let is_member =
                |at: usize| regulons.own[at].is_some_and(|own| is_in[regulons.rows[own as usize]]);
            let regulators = test(&regulons.names, &targets, &regulons.rows).into_iter();
            Meaning {
                functions: functions
                    .map(|((term, ..), _)| term)
                    .take(MOST_SHOWN)
                    .collect(),
                regulators: regulators
                    .map(|(term, at, _)| (term, is_member(at)))
                    .take(MOST_SHOWN)
                    .collect(),
            }
        };
        Ok(found.modules.iter().map(meaning).collect())
    }
}

impl Method for ModuleMeaning {
    fn tables(&self, meanings: &Arc<Vec<Meaning>>) -> Vec<Table> {
        let rows = meanings.iter().enumerate().flat_map(|(module, meaning)| {
            let functions = meaning.functions.iter().map(|term| ("function", term));
            let terms = functions.chain(
                meaning
                    .regulators
                    .iter()
                    .map(|(term, _)| ("regulator", term)),
            );
            terms.map(move |(kind, term)| {
                row![
                    GeneModules::name(module),
                    kind,
                    &term.name,
                    term.overlap.shared,
                    term.overlap.annotated,
                    term.p,
                    term.q,
                    &term.genes
                ]
            })
        });
        vec![Table::of_rows(
            "module-meaning",
            [
                "module", "kind", "name", "overlap", "size", "p", "q", "genes",
            ],
            rows,
        )]
    }
}
