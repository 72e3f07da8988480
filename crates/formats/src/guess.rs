//! Decisions about what data means. Each is a setting: it is shown with its reason, one choice
//! changes it, and where two readings are plausible it is a question.

use std::fmt;

use heatweave_settings::{Choice, choice};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

/// A message lists at most this many candidates.
const MOST_LISTED: usize = 12;

choice! {
    /// What a guess decides. Each id is the option that settles it on the command line.
    pub enum Topic {
        // Matrices
        Decimal("decimal", "Decimal mark", "Whether 2,310 is about two or about two thousand."),
        Header("header", "First row", "Whether a first row of numbers names the samples."),
        ColumnRole("column-role", "Role of a column", "Whether a column of numbers is a sample."),
        RowRole("row-role", "Role of a row", "Whether a row of numbers is a gene."),
        Matrix("matrix", "Matrix", "Which of the files that were opened together holds the values."),
        SamplesIn("samples-in", "Pivoted on", "In a long table, the columns that tell the samples apart."),
        Block("values", "Values", "Which columns hold the measurements."),
        Scale("scale", "Scale as read", "What kind of number the file holds, before any step."),
        Zeros("zeros", "Zeros", "Whether 0 is a measurement or means “not detected”."),
        Layer("layer", "Layer", "Which of the file's matrices is read."),
        Cells("cells", "Cells", "Whether single cells are kept or summed."),
        SumBy("sum-by", "Summed by", "The annotations that the cells of one sum share."),
        MinGenes("min-genes", "Fewest genes in a cell", "Cells in which fewer genes are detected are left out."),
        MaxMito("max-mito", "Most mitochondrial counts (%)", "Dying cells have many, and are left out above this."),
        VariableGenes("variable-genes", "Genes kept", "How many of the most variable genes are kept."),
        Key("key", "Joined by", "The column of a joined table that holds the names."),
        Organism("organism", "Species", "Whose genes these are, which decides their symbols and their orthologs."),

        // Differential
        Subject("subject", "Repeated measures of", "The annotation that tells which samples are of one person, animal or cell line."),

        // Survival
        Time("time", "Time", "The column of times to the event, or to the end of follow-up."),
        FollowUp("follow-up", "Time, where that is empty", "The column that holds the other patients' times."),
        Event("event", "Event", "The column that says whether follow-up ended in the event."),
        EventValue("event-value", "Event value", "What the event column says where the event happened."),
        Patient("patient", "Patient", "The column that tells which rows are one patient."),
        Endpoint("endpoint", "Endpoint", "Which rows are used, where a patient has one for each endpoint."),
        Sample("sample", "Sample used", "Which of a patient's samples stands for that patient."),
        Treat("treat", "Numbers", "Whether a column's numbers are measurements or name classes."),

        // Networks
        WeightColumn("weight-column", "Column of weights", "Which of the edges' numbers are their weights."),
        Weights("weights", "Weights are", "What the edges' numbers mean."),
        TargetWeights("target-weights", "Targets' weights are", "What the numbers between factors and their targets mean."),
        Direction("direction", "Direction", "Whether an edge runs from its first name to its second."),
        LetterCase("letter-case", "Letter case", "Whether Tp53 and TP53 are one node."),
        Species("species", "Species", "Whose proteins are kept."),
        Interactions("interactions", "Interactions", "Whether genetic interactions are edges."),
        ScoreColumn("column", "Column of scores", "Which of the hits' numbers are used."),
        ScoreMeaning("scores-are", "Scores are", "What the hits' numbers mean."),
        MrnaColumn("mrna-column", "Column of mRNA scores", "Which of the mRNAs' numbers are used."),
        MrnaMeaning("mrna-scores-are", "mRNA scores are", "What the mRNAs' numbers mean."),

        // Pathways
        CopyNumberCalls("copy-number-calls", "Calls of copy number", "How the values become down, normal or up."),
        ExpressionCalls("expression-calls", "Calls of expression", "How the values become down, normal or up."),
        MethylationCalls("methylation-calls", "Calls of methylation", "How the values become down, normal or up."),
        Mrna("mrna", "mRNA", "The column of mRNA levels."),
        Protein("protein", "Protein", "The column of protein levels."),
        MrnaScale("mrna-scale", "mRNA scale", "Whether the mRNA levels are amounts or logarithms."),
        ProteinScale("protein-scale", "Protein scale", "Whether the protein levels are amounts or logarithms."),
        MrnaHalfLife("mrna-half-life", "mRNA half-life", "The column of the mRNAs' half-lives, in hours."),
        ProteinHalfLife("protein-half-life", "Protein half-life", "The column of the proteins' half-lives, in hours."),
        SetsLayout("sets-layout", "Gene sets", "Where a file of gene sets has their names and their genes."),
    }
}

impl Topic {
    /// Its id, except where other subcommands give the option another sense.
    pub fn option(self) -> &'static str {
        self.id().trim_end_matches("-role")
    }
}

/// One possible reading.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Candidate {
    /// As the topic's option takes it.
    pub value: String,
    pub label: String,
}

impl Candidate {
    pub fn new(value: impl Into<String>, label: impl Into<String>) -> Self {
        Self {
            value: value.into(),
            label: label.into(),
        }
    }

    /// A column or a value, which is its own label.
    pub fn named(name: &str) -> Self {
        Self::new(name, name)
    }

    pub fn of(choice: impl Choice) -> Self {
        Self::new(choice.id(), choice.label())
    }

    pub fn all<T: Choice>() -> impl Iterator<Item = Self> {
        T::ALL.iter().copied().map(Self::of)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Decision {
    /// Only the user can know.
    Open,
    /// This candidate was worked out from the file.
    Inferred(usize),
    /// This candidate was chosen by the user.
    Stated(usize),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Guess {
    pub topic: Topic,
    pub candidates: Vec<Candidate>,
    pub decision: Decision,
    /// Whole sentences: the evidence for an inferred reading, or the question.
    pub reason: String,
}

impl Guess {
    pub fn question(
        topic: Topic,
        candidates: impl IntoIterator<Item = Candidate>,
        question: impl Into<String>,
    ) -> Self {
        Self {
            topic,
            candidates: candidates.into_iter().collect(),
            decision: Decision::Open,
            reason: question.into(),
        }
    }

    /// `reason` is none where the user has stated the value. One that is no candidate becomes one.
    pub fn decided(
        topic: Topic,
        candidates: impl IntoIterator<Item = Candidate>,
        value: &str,
        reason: Option<String>,
    ) -> Self {
        let mut candidates = candidates.into_iter().collect_vec();
        let listed = candidates.iter().position(|other| other.value == value);
        let chosen = listed.unwrap_or(candidates.len());
        candidates.extend(listed.is_none().then(|| Candidate::named(value)));
        Self {
            topic,
            candidates,
            decision: match reason {
                Some(_) => Decision::Inferred(chosen),
                None => Decision::Stated(chosen),
            },
            reason: reason.unwrap_or_default(),
        }
    }

    pub fn chosen(&self) -> Option<&Candidate> {
        match self.decision {
            Decision::Open => None,
            Decision::Inferred(at) | Decision::Stated(at) => self.candidates.get(at),
        }
    }
}

/// As the command line says it, with the option that settles it. `{:#}` leaves that out of a decided one.
impl fmt::Display for Guess {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (option, chosen) = (self.topic.option(), self.chosen());
        let spelled = |Candidate { value, .. }: &Candidate| {
            let is_plain = |sign: char| sign.is_alphanumeric() || "-_.,=/:+".contains(sign);
            match value.chars().all(is_plain) && !value.is_empty() {
                true => value.clone(),
                false => format!("'{value}'"),
            }
        };
        let others = self
            .candidates
            .iter()
            .filter(|&other| Some(other) != chosen);
        let others = others.take(MOST_LISTED).collect_vec();
        let Some(chosen) = chosen else {
            let answer = |other: &Candidate| match other.label == other.value {
                true => format!("--{option} {}", spelled(other)),
                false => format!("--{option} {} ({})", spelled(other), other.label),
            };
            let answers = others.into_iter().map(answer).join(" or ");
            return write!(out, "{} Answer with {answers}.", self.reason);
        };
        let (topic, label) = (self.topic.label(), &chosen.label);
        write!(out, "{topic}: {label}. {}", self.reason)?;
        match others.into_iter().map(spelled).join(" | ").as_str() {
            others if others.is_empty() || out.alternate() => Ok(()),
            others => write!(out, " To change it: --{option} {others}"),
        }
    }
}
