//! Which columns of a table of genes hold the levels and the half-lives.

use heatweave_formats::{
    Candidate, Guess, Table, Topic, Track, heading::Words, is_number, plain_heading, quoted,
};
use heatweave_science::{pathways::kinetics::Agreement, require};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{cases::numbers, levels::MOLECULES};
use crate::{Context, Error, Result, Source};

/// In place of a column of half-lives.
const NONE: &str = "none";
/// The levels of a gene's two molecules agree better than this across genes; other things need not.
const LEAST_AGREEMENT: f64 = 0.2;
const AMOUNT: &str = "copies copy molecules abundance* amount* level* expression concentration conc \
    count* tpm ntpm fpkm rpkm cpm ibaq lfq intensity ppm log ln";
const NO_AMOUNT: &str =
    "length len mass weight mw kda id ids score coverage peptides rate rates error sd se";
/// These may follow the levels, and stand for them only where nothing better does.
const DERIVED: &str = "fc lfc fold* ratio* change peptide psm* spectr*";
/// So many pairs of columns are tried, the best headed first.
const MOST_TRIED: usize = 30;

/// Each is found from the table unless it is given.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, clap::Args)]
#[serde(default)]
pub struct AbundanceColumns {
    /// mRNA levels, best as copies in a cell [default: found from the table]
    #[arg(long, value_name = "COLUMN")]
    pub mrna: Option<String>,
    /// Protein levels, best as copies in a cell
    #[arg(long, value_name = "COLUMN")]
    pub protein: Option<String>,
    /// In hours; or "none"
    #[arg(long, value_name = "COLUMN")]
    pub mrna_half_life: Option<String>,
    /// In hours; or "none"
    #[arg(long, value_name = "COLUMN")]
    pub protein_half_life: Option<String>,
}

fn is_half_life(column: &Track) -> bool {
    let plain = plain_heading(&column.name);
    plain.contains("half") || plain.contains("t12") || Words::of(&column.name).any_unnumbered("hl")
}

fn names_molecule(column: &Track, molecule: usize) -> bool {
    let words = Words::of(&column.name);
    plain_heading(&column.name).contains(["rna", "prot"][molecule])
        || words.any(
            [
                "transcript tpm ntpm fpkm rpkm cpm",
                "ibaq lfq intensity ppm",
            ][molecule],
        )
}

/// Whether a heading says that its column is a level, beyond naming a molecule.
fn names_level(column: &Track) -> bool {
    let words = Words::of(&column.name);
    words.any(AMOUNT) || words.all("m rna mrna rnaseq seq transcript prot protein proteins")
}

impl AbundanceColumns {
    /// The columns of mRNA and protein, and those of their half-lives.
    pub(super) fn find<'a>(
        &self,
        table: &'a Table,
        source: &Source,
        context: &Context,
    ) -> Result<([&'a Track; 2], [Option<&'a Track>; 2])> {
        let numeric = table
            .columns
            .iter()
            .filter(|column| column.values.iter().any(|value| is_number(value)));
        let numeric = numeric.collect_vec();
        require!(
            numeric.len() >= 2,
            "{} needs a column of mRNA levels and one of protein levels, both of numbers. Its columns are {}.",
            source.name,
            table
                .columns
                .iter()
                .take(30)
                .map(|column| &column.name)
                .join(", ")
        );
        let candidates = || numeric.iter().map(|column| Candidate::named(&column.name));
        let ask = |topic, question: String| {
            Error::question(source, Guess::question(topic, candidates(), question))
        };
        let stated = |name: &Option<String>, topic| match name.as_deref() {
            None | Some(NONE) => Ok(None),
            Some(name) => table.column(name).map(Some).map_err(|_| {
                ask(
                    topic,
                    format!("The table has no column {}. Which is meant?", quoted(name)),
                )
            }),
        };
        let topics = [Topic::Mrna, Topic::Protein];
        let given = [
            stated(&self.mrna, topics[0])?,
            stated(&self.protein, topics[1])?,
        ];
        // Two columns of numbers leave no room for half-lives.
        let is_half_life = |column: &Track| numeric.len() > 2 && is_half_life(column);
        let may_be_level =
            |column: &Track| !is_half_life(column) && !Words::of(&column.name).any(NO_AMOUNT);
        let headed = [0, 1].map(|molecule| {
            let suits = |column: &&Track| {
                names_molecule(column, molecule)
                    && may_be_level(column)
                    && given[1 - molecule].is_none_or(|other| other.name != column.name)
            };
            let rank = |column: &&Track| {
                let words = Words::of(&column.name);
                (
                    words.any(DERIVED),
                    !names_level(column),
                    !words.any("mean average avg median"),
                )
            };
            match given[molecule] {
                Some(column) => vec![column],
                None => numeric
                    .iter()
                    .copied()
                    .filter(suits)
                    .sorted_by_key(rank)
                    .collect(),
            }
        });
        let agree = |a: &Track, b: &Track| match (numbers(table, a), numbers(table, b)) {
            (Ok(Some(a)), Ok(Some(b))) => {
                a != b && Agreement::of(&a, &b).spearman > LEAST_AGREEMENT
            }
            _ => false,
        };
        let pairs = headed[0].iter().cartesian_product(&headed[1]);
        let agreeing = pairs.take(MOST_TRIED).find(|(a, b)| agree(a, b));
        let likely = match agreeing {
            Some((&mrna, &protein)) => [Some(mrna), Some(protein)],
            None => headed.each_ref().map(|columns| columns.first().copied()),
        };
        // A column that no heading marks, and that does rise with the other molecule.
        let has_rival = |other: &Track| {
            let is_unmarked = |column: &&&Track| {
                may_be_level(column) && !(0..2).any(|molecule| names_molecule(column, molecule))
            };
            numeric
                .iter()
                .filter(is_unmarked)
                .take(MOST_TRIED)
                .any(|column| agree(column, other))
        };
        let level = |molecule: usize| {
            let question = || {
                ask(
                    topics[molecule],
                    format!("Which column holds the {} levels?", MOLECULES[molecule]),
                )
            };
            let column = likely[molecule].ok_or_else(question)?;
            let reason = match likely[1 - molecule] {
                _ if given[molecule].is_some() => None,
                Some(other) if other.name == column.name => return Err(question()),
                _ if agreeing.is_some() => Some("By its heading, and it rises with the other."),
                Some(other) if !names_level(column) || has_rival(other) => return Err(question()),
                _ => Some("By its heading."),
            };
            context.guess(
                source,
                Guess::decided(
                    topics[molecule],
                    candidates(),
                    &column.name,
                    reason.map(str::to_owned),
                ),
            );
            Ok(column)
        };
        let half_life = |molecule: usize| -> Result<Option<&'a Track>> {
            let (name, topic) = [
                (&self.mrna_half_life, Topic::MrnaHalfLife),
                (&self.protein_half_life, Topic::ProteinHalfLife),
            ][molecule];
            let headed = numeric
                .iter()
                .copied()
                .find(|column| is_half_life(column) && names_molecule(column, molecule));
            let column = stated(name, topic)?.or(headed.filter(|_| name.is_none()));
            let reason = if column.is_some() {
                "By its heading."
            } else {
                "No heading names one."
            };
            if numeric.len() > 2 {
                let (value, candidates) = (
                    column.map_or(NONE, |column| &column.name),
                    candidates().chain([Candidate::named(NONE)]),
                );
                context.guess(
                    source,
                    Guess::decided(
                        topic,
                        candidates,
                        value,
                        name.is_none().then(|| reason.to_owned()),
                    ),
                );
            }
            Ok(column)
        };
        Ok(([level(0)?, level(1)?], [half_life(0)?, half_life(1)?]))
    }
}
