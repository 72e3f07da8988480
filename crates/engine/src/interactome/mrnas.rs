//! Changed mRNAs as leaves of a Steiner problem, joined through the factors that bind their genes.

use std::collections::BTreeMap;

use heatweave_formats::{
    Lookup, Topic,
    network::{LetterCase, NetworkOptions, ScoreUse},
};
use heatweave_science::{
    enrichment::{Overlap, neg_log10_p},
    interactome::{Graph, Meaning, weights::positive_median},
    require,
};
use itertools::Itertools;

use super::{
    hits::{MRNA, SteinerInput, SteinerInstance},
    network::{Edges, Network, weighted},
    scores::{ScoreFile, ScoreSource},
};
use crate::{Context, Result, differential::TargetChoice};

pub(super) const UNBOUND: &str = "hit with no known factor";

impl SteinerInput {
    pub(super) fn has_mrnas(&self) -> bool {
        self.mrna.is_some() || self.results.is_some()
    }

    fn mrna_source(&self) -> ScoreSource {
        let source = self.mrna.clone().unwrap_or_default();
        match self.results.clone() {
            Some(results) => ScoreSource::Contrast(results, Box::new(self.thresholds.clone())),
            None => ScoreSource::Mrna(ScoreFile {
                is_saved: self.network.saved.contains(&source),
                source,
                column: self.mrna_column.clone(),
                meaning: self.mrna_scores_are,
            }),
        }
    }

    /// Adds a node for each changed mRNA that some factor in the network binds.
    pub(super) async fn add_mrnas(
        &self,
        network: &Network,
        instance: &mut SteinerInstance,
        context: &Context<'_>,
    ) -> Result<()> {
        let (source, targets) = (
            self.mrna_source(),
            self.targets.clone().unwrap_or_else(TargetChoice::built_in),
        );
        let is_built_in = targets == TargetChoice::built_in();
        // No option answers a question about these names, and they are looked up in any case.
        let options = NetworkOptions {
            letter_case: Some(LetterCase::Kept),
            weight_column: is_built_in.then(|| "none".to_owned()),
            ..NetworkOptions::default()
        };
        let quiet = context.repetition(0, 1);
        let about_targets = if is_built_in { &quiet } else { context };
        let bound = about_targets.get(&Edges(targets.clone(), options)).await?;
        let lookup = Lookup::new(&bound.nodes);
        let (scores, meaning) = source
            .read(
                ScoreUse::Prizes,
                |name| !lookup.rows(name).is_empty(),
                context,
            )
            .await?;
        let stated = (
            self.target_weights,
            Topic::TargetWeights,
            self.network.saved.contains(&targets),
        );
        let (binding, notices) = weighted((&bound, &targets), stated, true, about_targets)?;
        about_targets.pass_on_from(&targets, &notices);
        let binders = binding.graph.reversed();
        // Each with its number among the targets' names, its protein and its edge.
        let factors = |gene: u32| {
            let arcs = binders.outgoing().arcs(gene);
            arcs.filter_map(|(factor, edge)| {
                Some((
                    factor,
                    network.find(&bound.nodes.names[factor as usize])?,
                    edge,
                ))
            })
        };
        let gene = |name: &str| {
            let mut genes = [name]
                .into_iter()
                .chain(name.split('|'))
                .filter_map(|name| lookup.rows(name).first());
            genes
                .next()
                .map(|&gene| gene as u32)
                .filter(|&gene| factors(gene).next().is_some())
        };
        // Most genes have no known factor, and would be lost. They are numbered after the others.
        let first_protein = bound.nodes.names.len() as u32;
        let protein = |name: &str| {
            network
                .find(name)
                .filter(|_| self.results.is_some())
                .map(|node| first_protein + node)
        };
        let genes = scores
            .names
            .iter()
            .map(|name| gene(name).or_else(|| protein(name)))
            .collect_vec();
        require!(
            genes.iter().any(Option::is_some),
            "No gene in {} is bound by a factor that is in the network. {} should list a factor and then its target on each line.",
            source.name(),
            targets.name
        );
        let name = |row: usize| scores.names[row].split('|').next().unwrap_or_default();
        let what = if self.results.is_some() {
            "Neither in the network nor bound by a factor that is"
        } else {
            "Bound by no factor in the network"
        };
        context.notice_about(
            what,
            MRNA,
            genes.iter().positions(Option::is_none).map(name),
        );
        let prizes = self.prizes_of((&source, &scores, meaning), &genes, context);
        let (leaves, proteins): (Vec<_>, Vec<_>) =
            prizes.into_iter().partition(|hit| hit.0 < first_protein);

        let (usual, stated_costs) = (positive_median(&instance.hits.costs), binding.costs());
        let hit_counts = leaves
            .iter()
            .flat_map(|hit| factors(hit.0))
            .counts_by(|factor| factor.0);
        // Otherwise the forest would be made of whichever factors have been studied most.
        let by_enrichment = |(&factor, &shared): (&u32, &usize)| {
            let annotated = binding.graph.outgoing().arcs(factor).count();
            let overlap = Overlap {
                background: bound.nodes.names.len(),
                annotated,
                chosen: leaves.len(),
                shared,
            };
            (
                factor,
                2.0 * usual / (1.0 + neg_log10_p(overlap.at_least())),
            )
        };
        let enrichment_costs: BTreeMap<u32, f64> = hit_counts.iter().map(by_enrichment).collect();
        let cost = |factor: u32, edge: usize| match binding.meaning {
            _ if is_built_in => enrichment_costs[&factor],
            Meaning::Ignored => usual,
            _ => stated_costs[edge],
        };
        context.describe(format!(
            "These mRNAs were added as leaves, linked to their transcription factors in {}{}.{}",
            targets.name,
            if is_built_in { " at twice the median cost over 1 − log₁₀ p, for the hypergeometric p of a factor's targets among them" } else { "" },
            if proteins.is_empty() { String::new() } else { format!(" Those with no known factor ({}) were joined as their proteins.", proteins.len()) }
        ));
        let (hits, mut ends) = (&mut instance.hits, Vec::new());
        let mut colour = |node: u32, row: usize| {
            instance
                .changes
                .extend(scores.changes.get(row).map(|&change| (node, change)))
        };
        for &(gene, prize, row) in &proteins {
            let own = &mut hits.prizes[(gene - first_protein) as usize];
            *own = own.max(prize);
            colour(gene - first_protein, row);
        }
        hits.first_leaf = instance.names.len() as u32;
        for &(gene, prize, row) in &leaves {
            let leaf = instance.names.len() as u32;
            for (factor, protein, edge) in factors(gene).unique_by(|factor| factor.1) {
                ends.push([protein, leaf]);
                hits.costs.push(cost(factor, edge));
            }
            instance.names.push(format!("{} {MRNA}", name(row)));
            hits.prizes.push(prize);
            colour(leaf, row);
        }
        hits.graph = Graph::new(
            instance.names.len(),
            [hits.graph.ends(), &ends].concat(),
            false,
        );
        if !proteins.is_empty() {
            instance.kinds.push((
                UNBOUND.to_owned(),
                proteins.iter().map(|hit| hit.0 - first_protein).collect(),
            ));
        }
        let changed = scores
            .names
            .iter()
            .filter_map(|name| network.find(name))
            .unique();
        instance.kinds.push((MRNA.to_owned(), changed.collect()));
        Ok(())
    }
}
