use std::sync::Arc;

use heatweave_formats::{ReadOptions, Track, plain_heading};
use heatweave_science::{
    pathways::kinetics::{Agreement, Levels, Rates, variance_shares},
    prepare::LARGEST_LOGARITHM,
    require,
    summary::median,
    text::counted,
};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::cases::numbers;
use crate::{Context, Error, Method, Result, Source, Stage, Table, row};

/// Protein against mRNA, each logged if it was given as amounts.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Scatter {
    pub names: Vec<String>,
    /// mRNA, then protein.
    pub values: [Vec<f32>; 2],
    pub is_logged: [bool; 2],
    pub agreement: Agreement,
}

impl Scatter {
    pub(super) fn new(names: Vec<String>, values: [Vec<f32>; 2], is_logged: [bool; 2]) -> Self {
        Self {
            agreement: Agreement::of(&values[0], &values[1]),
            names,
            values,
            is_logged,
        }
    }

    pub(super) fn statistics(&self) -> Vec<Vec<crate::Cell>> {
        let Agreement {
            line,
            spearman,
            spread,
        } = self.agreement;
        vec![
            row!["points", line.x.count],
            row!["r_squared", line.correlation.powi(2)],
            row!["pearson", line.correlation],
            row!["spearman", spearman],
            row!["slope", line.slope],
            row!["spread_95", spread],
        ]
    }
}

/// Takes log₁₀ of values that are amounts: none negative, and some far above any logarithm.
pub(super) fn log_amounts(values: &mut [f32], what: &str, context: &Context) -> bool {
    let is_amounts = !values.iter().any(|&value| value < 0.0)
        && values.iter().any(|&value| value > LARGEST_LOGARITHM);
    if is_amounts {
        let zeros = values.iter().filter(|&&value| value == 0.0).count();
        values.iter_mut().for_each(|value| {
            *value = if *value > 0.0 {
                value.log10()
            } else {
                f32::NAN
            }
        });
        if zeros > 0 {
            context.notice(format!(
                "Left out of {what}, having no logarithm: {}.",
                counted(zeros, "zero")
            ));
        }
    } else {
        context.notice(format!(
            "The {what} values look logged already, and are used as given."
        ));
    }
    is_amounts
}

/// Each is found by its heading unless it is given.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, clap::Args)]
#[serde(default)]
pub struct AbundanceColumns {
    /// mRNA copies in a cell [default: found by its heading]
    #[arg(long, value_name = "COLUMN")]
    pub mrna: Option<String>,
    /// Protein copies in a cell
    #[arg(long, value_name = "COLUMN")]
    pub protein: Option<String>,
    /// In hours
    #[arg(long, value_name = "COLUMN")]
    pub mrna_half_life: Option<String>,
    /// In hours
    #[arg(long, value_name = "COLUMN")]
    pub protein_half_life: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, clap::Args)]
pub struct Abundances {
    /// A table with one gene a row, and columns for mRNA, protein and perhaps their half-lives
    #[arg(value_name = "FILE")]
    pub table: Source,
    #[command(flatten)]
    pub columns: AbundanceColumns,
    /// Hours in which the cells double; leave out for cells that do not divide
    #[arg(long)]
    pub doubling_time: Option<f64>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Measured {
    pub scatter: Scatter,
    /// Of the mRNAs and of the proteins; empty without such a column.
    pub half_lives: [Vec<f32>; 2],
    /// The genes that have all four values, with the rates that those imply.
    pub rates: Vec<(usize, Rates)>,
    pub shares: Option<[f64; 4]>,
}

impl Measured {
    pub const TERMS: [&str; 4] = [
        "transcription",
        "mRNA decay",
        "translation",
        "protein decay",
    ];
}

impl Stage for Abundances {
    type Outcome = Measured;

    async fn run(&self, context: &Context<'_>) -> Result<Measured> {
        Rates {
            doubling_time: self.doubling_time,
            ..Rates::default()
        }
        .check()?;
        let table = context.table(&self.table, &ReadOptions::default()).await?;
        let mut used = Vec::new();
        let mut read = |given: &Option<String>,
                        molecule: &str,
                        is_half_life: bool|
         -> Result<Vec<f32>> {
            let suits = |column: &&Track| {
                let heading = plain_heading(&column.name);
                let is_other = heading.contains("rate")
                    || column
                        .values
                        .iter()
                        .all(|value| !heatweave_formats::is_number(value));
                heading.contains(molecule) && heading.contains("half") == is_half_life && !is_other
            };
            let given = given
                .as_ref()
                .map(|name| table.column(name))
                .transpose()
                .map_err(|error| Error::invalid(error.to_string()))?;
            let Some(column) = given.or_else(|| table.columns.iter().find(suits)) else {
                return Ok(Vec::new());
            };
            used.push(column.name.clone());
            numbers(&table, column)?.ok_or_else(|| {
                Error::invalid(format!(
                    "The column {} holds words. Choose one of numbers.",
                    column.name
                ))
            })
        };
        let AbundanceColumns {
            mrna,
            protein,
            mrna_half_life,
            protein_half_life,
        } = &self.columns;
        let copies = [read(mrna, "rna", false)?, read(protein, "prot", false)?];
        let half_lives = [
            read(mrna_half_life, "rna", true)?,
            read(protein_half_life, "prot", true)?,
        ];
        require!(
            copies.iter().all(|values| !values.is_empty()),
            "{} needs a column of mRNA and one of protein. Name them, from among: {}.",
            self.table.name,
            table
                .columns
                .iter()
                .take(30)
                .map(|column| &column.name)
                .join(", ")
        );
        context.notice(format!("Columns used: {}.", used.join("; ")));
        let mut values = copies.clone();
        let is_logged = [
            log_amounts(&mut values[0], "mRNA", context),
            log_amounts(&mut values[1], "protein", context),
        ];
        let scatter = Scatter::new(table.columns[0].values.clone(), values, is_logged);
        let paired = scatter.agreement.line.x.count;
        require!(
            paired >= 3,
            "A correlation needs 3 genes with both mRNA and protein, and there are {paired}."
        );
        if paired < table.lines.len() {
            context.notice(format!(
                "Not plotted, lacking mRNA or protein: {}.",
                counted(table.lines.len() - paired, "gene")
            ));
        }
        let rates = (0..table.lines.len())
            .filter(|_| is_logged == [true; 2])
            .filter_map(|gene| {
                let value = |values: &Vec<f32>| {
                    values
                        .get(gene)
                        .map(|&value| f64::from(value))
                        .filter(|&value| value > 0.0)
                };
                let levels = Levels {
                    mrna: value(&copies[0])?,
                    protein: value(&copies[1])?,
                };
                let decay = Rates {
                    mrna_half_life: value(&half_lives[0])?,
                    protein_half_life: value(&half_lives[1])?,
                    doubling_time: self.doubling_time,
                    ..Rates::default()
                };
                Some((gene, decay.sustaining(levels)))
            });
        let rates = rates.collect_vec();
        let shares = (rates.len() >= 3)
            .then(|| variance_shares(&rates.iter().map(|gene| gene.1).collect_vec()));
        Ok(Measured {
            scatter,
            half_lives,
            rates,
            shares,
        })
    }
}

impl Method for Abundances {
    fn tables(&self, measured: &Arc<Measured>) -> Vec<Table> {
        let mut statistics = measured.scatter.statistics();
        let half_lives = ["mrna", "protein"]
            .iter()
            .zip(&measured.half_lives)
            .filter(|(_, values)| !values.is_empty());
        statistics.extend(half_lives.map(|(name, values)| {
            row![
                format!("median_{name}_half_life"),
                median(values.iter().copied())
            ]
        }));
        let shares = Measured::TERMS
            .iter()
            .zip(measured.shares.into_iter().flatten());
        statistics.extend(shares.map(|(term, share)| {
            row![
                format!("share_{}", term.to_lowercase().replace(' ', "_")),
                share
            ]
        }));
        let rates = measured.rates.iter().map(|(gene, rates)| {
            row![
                &measured.scatter.names[*gene],
                rates.transcription,
                rates.mrna_half_life,
                rates.translation,
                rates.protein_half_life
            ]
        });
        vec![
            Table::of_rows("statistics", ["statistic", "value"], statistics),
            Table::of_rows(
                "rates",
                [
                    "gene",
                    "transcription",
                    "mrna_half_life",
                    "translation",
                    "protein_half_life",
                ],
                rates,
            ),
        ]
    }

    fn paragraph(&self) -> String {
        let growth = self.doubling_time.map_or("no growth".to_owned(), |time| {
            format!("a doubling time of {time} h")
        });
        format!(
            "Log protein was regressed on log mRNA across the genes of {}. Rates of synthesis follow from the levels and half-lives at \
             steady state, with {growth}. A rate's share is its logarithm's covariance with log protein, over the variance of that.",
            self.table.name
        )
    }
}
