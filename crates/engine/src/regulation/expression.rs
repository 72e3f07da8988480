//! What every analysis of regulation starts from: a table that was read, or one that is simulated.

use std::sync::Arc;

use heatweave_formats::{GeneList, Lookup};
use heatweave_science::{
    Matrix,
    distance::{Metric, Profiles},
    inference::{DataQuality, simulation::SimulationSettings},
    partition::{KMeansSettings, Points, k_means},
    prepare::{GENES, select},
    require,
    text::{count, counted, some_names},
};
use heatweave_settings::Options;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::Simulate;
use crate::{
    Context, Method, Result, Source, Stage,
    cluster::by_name,
    data::{Data, Loaded, Side},
};

/// How many clusters of expression colour a network.
pub const CLUSTERS: usize = 8;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, clap::Args)]
pub struct Expression {
    #[command(flatten)]
    pub data: Data,
    /// Stands in for the table, for the list of regulators and for the gold standard.
    #[arg(skip)]
    pub simulator: Option<Simulator>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Simulator {
    pub settings: SimulationSettings,
    /// Whether methods are told which genes are the regulators.
    pub lists_regulators: bool,
}

impl Simulator {
    pub fn simulate(&self) -> Simulate {
        Simulate {
            settings: Options(self.settings.clone()),
        }
    }
}

impl Expression {
    pub(super) async fn table(&self, context: &Context<'_>) -> Result<Arc<Loaded>> {
        match &self.simulator {
            Some(simulator) => Ok(context.get(&simulator.simulate()).await?.table.clone()),
            None => context.get(&self.data).await,
        }
    }
}

/// A table with one row for each gene. Two probes of one gene would explain each other better than
/// any regulator could.
pub(super) struct DistinctGenes {
    /// In order of their names, so that the order of the file changes nothing.
    pub rows: Vec<u32>,
    places: Vec<Option<u32>>,
    pub values: Matrix,
}

impl DistinctGenes {
    /// A gene keeps its most variable row, among the `listed` ones if it has any of those.
    pub fn new(table: &Loaded, listed: &[u32], every_probe: bool, context: &Context<'_>) -> Self {
        let (all, given) = (0..table.moments.len(), &table.dataset.values);
        let mut is_listed = vec![false; all.len()];
        listed
            .iter()
            .for_each(|&row| is_listed[row as usize] = true);
        let label = |&row: &usize| table.label(Side::Genes, row);
        // Affymetrix writes --- for a probe of no known gene.
        let is_merged = |row: &usize| !every_probe && label(row).contains(char::is_alphanumeric);
        let order = by_name(given, &|row| &table.dataset.genes.names[row]);
        let mut is_kept = all.clone().map(|row| !is_merged(&row)).collect_vec();
        for mut probes in order
            .iter()
            .copied()
            .filter(is_merged)
            .into_group_map_by(label)
            .into_values()
        {
            if probes.iter().any(|&row| is_listed[row]) {
                probes.retain(|&row| is_listed[row]);
            }
            table
                .most_variable(probes)
                .into_iter()
                .for_each(|row| is_kept[row] = true);
        }
        let (mut kept, spare): (Vec<usize>, Vec<usize>) =
            order.into_iter().partition(|&row| is_kept[row]);
        // Where genes have several probes, one without a symbol is often another's twin.
        let is_nameless = |row: &mut usize| {
            !is_listed[*row] && (!is_merged(row) || label(row) == table.dataset.genes.names[*row])
        };
        let is_array =
            table.dataset.genes.symbols().is_some() && spare.len() > (all.len() / 200).max(4);
        if is_array
            && 2 * kept
                .iter()
                .filter(|&&row| is_nameless(&mut { row }))
                .count()
                < kept.len()
        {
            let nameless = kept
                .extract_if(.., is_nameless)
                .map(|row| table.dataset.genes.names[row].as_str())
                .collect_vec();
            if !nameless.is_empty() {
                context.describe(format!(
                    "Probes without a symbol were left out ({}).",
                    count(nameless.len())
                ));
            }
            context.notice_about(
                "Set aside, having no symbol and perhaps measuring another row's gene",
                "row",
                nameless,
            );
        }
        let names = spare
            .iter()
            .map(|&row| table.dataset.genes.names[row].as_str());
        context.notice_about(
            "Set aside, their gene having a more variable row",
            "row",
            names,
        );
        if !spare.is_empty() {
            context.describe(format!(
                "Each gene with several rows was represented by its most variable, which left {}.",
                counted(kept.len(), "row")
            ));
        }
        let mut places = vec![None; all.len()];
        kept.iter()
            .zip(0..)
            .for_each(|(&row, place)| places[row] = Some(place));
        Self {
            rows: kept.iter().map(|&row| row as u32).collect(),
            places,
            values: select(given, GENES, &kept),
        }
    }

    /// Where a row of the whole table now lies, if it was kept.
    pub fn place(&self, row: u32) -> Option<u32> {
        self.places[row as usize]
    }

    pub fn places(&self, rows: &[u32]) -> Vec<u32> {
        rows.iter().filter_map(|&row| self.place(row)).collect()
    }
}

/// The rows that a list names, with a notice of how many matched.
pub(super) async fn listed_rows(
    list: Option<&Source>,
    noun: &str,
    table: &Loaded,
    context: &Context<'_>,
) -> Result<Option<Vec<u32>>> {
    let Some(list) = list else { return Ok(None) };
    let lookup = Lookup::new(&table.dataset.genes);
    let names = context
        .read(list, |file| GeneList::read(file.bytes))
        .await?
        .names(|name| !lookup.rows(name).is_empty());
    require!(
        !names.is_empty(),
        "{} names no {noun}. Give one name on each line.",
        list.name
    );
    matched_rows(&names, &list.name, noun, table, context).map(Some)
}

pub(super) fn matched_rows(
    names: &[impl AsRef<str>],
    list: &str,
    noun: &str,
    table: &Loaded,
    context: &Context<'_>,
) -> Result<Vec<u32>> {
    let genes = &table.dataset.genes;
    let found = Lookup::new(genes).find_all(names);
    require!(
        !found.rows.is_empty(),
        "No {noun} in {} is in the table. The list has {}, and the table has {}. Use the same kind of name in both, or transpose the table if its genes are columns.",
        list,
        some_names(names),
        some_names(&genes.names)
    );
    let matched = names.len() - found.missing.len();
    let mut notice = format!(
        "{} of {} matched",
        count(matched),
        counted(names.len(), noun)
    );
    if found.rows.len() != matched {
        notice += &format!(", in {} of the table", counted(found.rows.len(), "row"));
    }
    if !found.missing.is_empty() {
        notice += &format!(". Not found: {}", some_names(&found.missing));
    }
    context.notice(notice + ".");
    Ok(found.rows.into_iter().map(|row| row as u32).collect())
}

pub(super) fn report_rows(what: &str, rows: &[u32], table: &Loaded, context: &Context<'_>) {
    let names = rows
        .iter()
        .map(|&row| table.dataset.genes.names[row as usize].as_str());
    context.notice_about(what, "gene", names);
}

/// `policy` says what became of the missing values.
pub(super) fn report_quality(
    quality: &DataQuality,
    policy: &str,
    table: &Loaded,
    context: &Context<'_>,
) {
    report_rows(
        "Set aside, being constant",
        &quality.constant,
        table,
        context,
    );
    report_rows(
        "Set aside, lacking over half of their values",
        &quality.sparse,
        table,
        context,
    );
    if let unused @ 1.. = quality.constant.len() + quality.sparse.len() {
        context.describe(format!(
            "Genes that were constant or lacked over half of their values were left out ({}).",
            count(unused)
        ));
    }
    if quality.missing_values > 0 {
        context.notice(format!(
            "{}: {policy}.",
            counted(quality.missing_values, "missing value")
        ));
    }
}

/// "the 12 measured genes of list.txt", or "all genes" without a list.
pub(super) fn list_phrase(list: Option<&str>, genes: usize) -> String {
    list.map_or("all genes".to_owned(), |list| {
        format!("the {} of {list}", counted(genes, "measured gene"))
    })
}

pub(super) const PAIRWISE: &str = "each pair of genes was compared on the samples that both have";

/// Each gene's cluster by the shape of its profile, for colouring a network.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ExpressionClusters(pub Expression);

impl Stage for ExpressionClusters {
    type Outcome = Vec<u32>;

    async fn run(&self, context: &Context<'_>) -> Result<Vec<u32>> {
        let table = self.0.table(context).await?;
        let mut shapes = Profiles::new(table.dataset.values.view(), Metric::Pearson).into_values();
        shapes.mapv_inplace(|value| if value.is_nan() { 0.0 } else { value });
        let clusters = Points::new(&shapes).distinct(CLUSTERS).min(CLUSTERS);
        context.describe(format!(
            "Genes are coloured by {} of their standardised profiles, found by k-means (best of 2 starts; seed 1; Arthur and Vassilvitskii 2007).",
            counted(clusters, "cluster")
        ));
        let settings = KMeansSettings {
            clusters,
            restarts: 2,
            seed: 1,
        };
        Ok(k_means(&shapes, &settings, &context.pool).await?.labels)
    }
}

impl Method for ExpressionClusters {}
