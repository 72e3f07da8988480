use std::sync::Arc;

use heatweave_science::{
    inference::mindy::{MindySettings, Modulation, Modulator, estimated_seconds, modulators},
    text::{counted, significant},
};
use heatweave_settings::{Choice, Options, Parameters};
use serde::{Deserialize, Serialize};

use super::{
    Expression,
    expression::{DistinctGenes, list_phrase, listed_rows, report_quality, report_rows},
};
use crate::{Context, Method, Result, Source, Stage, Table, data::Side, row};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, clap::Args)]
pub struct Mindy {
    #[command(flatten)]
    pub expression: Expression,
    /// The regulator whose modulators are sought, by name or symbol
    #[arg(long, value_name = "GENE")]
    pub regulator: String,
    /// The genes that may be modulators, such as kinases [default: every gene]
    #[arg(long, value_name = "FILE")]
    pub candidates: Option<Source>,
    /// The genes that may be its targets [default: every gene]
    #[arg(long, value_name = "FILE")]
    pub targets: Option<Source>,
    #[command(flatten)]
    pub settings: Options<MindySettings>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Modulated {
    pub regulator: u32,
    pub found: Modulation,
    pub names: Vec<String>,
}

impl Stage for Mindy {
    type Outcome = Modulated;

    async fn run(&self, context: &Context<'_>) -> Result<Modulated> {
        self.settings.check()?;
        let table = self.expression.table(context).await?;
        let regulator = table.gene(&self.regulator, context)? as u32;
        let candidates =
            listed_rows(self.candidates.as_ref(), "candidate", &table, context).await?;
        let targets = listed_rows(self.targets.as_ref(), "target", &table, context).await?;
        let every = DistinctGenes::new(&table, &[], true, &context.repetition(0, 1));
        let placed = [candidates, targets].map(|rows| rows.map(|rows| every.places(&rows)));
        let (values, lists) = (&every.values, placed.each_ref().map(Option::as_deref));
        let (genes, samples) = values.dim();
        let [candidates, targets] = lists.map(|rows| rows.map_or(genes, <[u32]>::len));
        context.expect_seconds(estimated_seconds(candidates, targets, samples))?;
        let found = modulators(
            values,
            every.places(&[regulator])[0],
            lists,
            &self.settings,
            &context.pool,
        )
        .await?
        .renumbered(&every.rows);
        context.notice(format!(
            "Tested {} on {}, and found {}.",
            counted(found.candidates, "candidate"),
            counted(found.targets, "target"),
            counted(found.modulators.len(), "modulator")
        ));
        report_rows(
            "Not candidates, since they follow the regulator",
            &found.dependent,
            &table,
            context,
        );
        let followers = Vec::from_iter(found.followers.iter().map(|[follower, _]| *follower));
        report_rows(
            "Not modulators, since they follow a stronger one and switch the same links",
            &followers,
            &table,
            context,
        );
        let narrow = format!(
            "Not candidates, since their tails differ by under {}",
            significant(found.least_range, 3)
        );
        report_rows(&narrow, &found.narrow, &table, context);
        report_quality(
            &found.quality,
            "each stood in as a random one of its gene's other values",
            &table,
            context,
        );
        if samples < 200 {
            context.notice(format!(
                "With {samples} samples, MINDy can find only the strongest modulators."
            ));
        }
        let [candidates, targets] = [(&self.candidates, candidates), (&self.targets, targets)]
            .map(|(list, genes)| list_phrase(list.as_ref().map(|list| &*list.name), genes));
        context.describe(format!(
            "Modulators of {} were sought by MINDy (Wang et al. 2009) among {candidates}, with {targets} as possible targets. \
             A candidate had to be independent of the regulator (p > 0.001), and the means of its lowest and highest {}% of samples \
             had to differ by at least {}, which left {} for {}. Changes in mutual information between those tails were tested \
             against random subsets, at {} after Bonferroni correction (seed {}). A gene that depended on a stronger modulator (p < 0.001), which also changed half of its links (p < 0.05), was set aside.",
            table.full_name(Side::Genes, regulator as usize),
            significant(100.0 * self.settings.tail, 3),
            significant(found.least_range, 3),
            counted(found.candidates, "candidate"),
            counted(found.targets, "target"),
            self.settings.significance,
            self.settings.seed,
        ));
        let names = (0..genes)
            .map(|gene| table.full_name(Side::Genes, gene))
            .collect();
        Ok(Modulated {
            regulator,
            found,
            names,
        })
    }
}

impl Modulated {
    pub fn name(&self, gene: u32) -> &str {
        &self.names[gene as usize]
    }
}

impl Method for Mindy {
    fn tables(&self, result: &Arc<Modulated>) -> Vec<Table> {
        let all = &result.found.modulators;
        let summary = |modulator: &Modulator| {
            let Modulator {
                gene,
                targets,
                strengthened,
                mode,
                ref links,
                ..
            } = *modulator;
            row![
                result.name(gene),
                targets,
                strengthened,
                targets - strengthened,
                mode.id(),
                links[0].p
            ]
        };
        let places = all
            .iter()
            .enumerate()
            .flat_map(|(at, modulator)| (0..modulator.links.len()).map(move |link| (at, link)));
        let (places, linked) = (places.collect::<Vec<_>>(), result.clone());
        let header = [
            "modulator",
            "target",
            "bits_low",
            "bits_high",
            "change",
            "p",
            "mode",
        ];
        vec![
            Table::of_rows(
                "modulators",
                [
                    "modulator",
                    "targets",
                    "strengthened",
                    "weakened",
                    "mode",
                    "best_p",
                ],
                all.iter().map(summary),
            ),
            Table::new("links", header, places.len(), move |at| {
                let modulator = &linked.found.modulators[places[at].0];
                let link = modulator.links[places[at].1];
                let [low, high] = link.information;
                row![
                    linked.name(modulator.gene),
                    linked.name(link.target),
                    low,
                    high,
                    link.change(),
                    link.p,
                    link.mode.id()
                ]
            }),
            Table::of_rows(
                "followers",
                ["gene", "follows"],
                result
                    .found
                    .followers
                    .iter()
                    .map(|&[gene, leader]| row![result.name(gene), result.name(leader)]),
            ),
        ]
    }
}
