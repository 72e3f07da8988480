//! The edges that inference is told, and what it made of them.

use heatweave_science::{
    inference::known::{Blend, Guidance},
    require,
    text::counted,
};
use itertools::Itertools;

use super::Infer;
use crate::{
    Context, Result,
    data::{Loaded, Side},
    differential::TargetChoice,
};

impl Infer {
    /// As places among `rows`. None if none were asked for.
    pub(super) async fn known_edges(
        &self,
        table: &Loaded,
        rows: &[u32],
        context: &Context<'_>,
    ) -> Result<Option<Vec<[u32; 2]>>> {
        if self.known.is_none() && !self.known_targets {
            return Ok(None);
        }
        let genes = rows
            .iter()
            .map(|&row| {
                [
                    table.dataset.genes.names[row as usize].as_str(),
                    table.label(Side::Genes, row as usize),
                ]
            })
            .collect_vec();
        let choice = TargetChoice {
            targets: self.known.clone(),
            min_targets: 1,
        };
        let variance = |at: usize| table.moments[rows[at] as usize].deviation;
        // What it would say of signs does not bear on inference.
        let regulons = choice
            .matched(&genes, &variance, table.species, &context.repetition(0, 1))
            .await?;
        let place = |gene: u32| regulons.rows[gene as usize] as u32;
        let measured = regulons
            .own
            .iter()
            .zip(&regulons.targets)
            .filter_map(|(own, targets)| Some((place((*own)?), targets)));
        let edges = measured.flat_map(|(source, targets)| {
            targets
                .iter()
                .map(move |&(target, _)| [source, place(target)])
        });
        let edges = edges
            .filter(|[source, target]| source != target)
            .sorted_unstable()
            .dedup()
            .collect_vec();
        let name = choice.source().name;
        require!(
            !edges.is_empty(),
            "No edge of {name} joins two genes of the table. Keep more genes, or use the same kind of name in both."
        );
        context.describe(format!(
            "The {} of {name} between measured genes were taken as known.",
            counted(edges.len(), "edge")
        ));
        Ok(Some(edges))
    }
}

pub(super) fn report_guidance(
    Guidance {
        edges,
        blend,
        precisions,
    }: &Guidance,
    context: &Context,
) {
    let edges = counted(*edges, "known edge");
    let Some(Blend {
        power,
        degree,
        expression,
    }) = blend
    else {
        context.notice(format!("The {edges} of the candidate regulators predict each other little better than expression, chance or the regulators' numbers of targets do. They are marked, but the ranking does not use them."));
        return context.describe(
            "They added too little to the regulators' degree to be used for the ranking.",
        );
    };
    context.notice(format!(
        "Learned from {edges}. With each gene's own hidden, they come back at an average precision of {:.2}, against {:.2} by expression alone and {:.2} by the regulators' numbers of targets.",
 precisions[0], precisions[1], precisions[2]
    ));
    context.describe(format!(
        "Pairs were then ranked by the share of known genes, weighted by |r| to the power {power} with the target, that have the regulator, plus {degree} times its share of all known genes, times the reciprocal of the pair's relative rank by expression to the power {expression}. Those constants were chosen by leaving out each known gene in turn."
    ));
}
