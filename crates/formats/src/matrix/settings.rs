//! What the user has stated about what a matrix's columns, rows and values mean.

use std::{fmt, str::FromStr};

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use heatweave_settings::{Choice, choice};
use serde::{Deserialize, Serialize};

use crate::{Scale, label::folded};

choice! {
    pub enum Role {
        Values("values", "Values", "Measurements: a sample's column, or a gene's row."),
        Annotation("annotation", "Annotation", "Something known about each gene, or each sample."),
        Names("names", "Names", "The names of the genes, or of the samples."),
        Ignored("ignored", "Ignored", "Not read."),
    }
}

choice! {
    pub enum Zeros {
        Measured("measured", "Measured", "0 is a value like any other, as in counts."),
        Missing("missing", "Missing", "0 means “not detected”, as in protein intensities."),
    }
}

/// Anything left unsaid is worked out from the file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, clap::Args)]
#[serde(default)]
pub struct MatrixOptions {
    /// Make columns a sample, an annotation, the names or ignored. PATTERN is a heading, in which *
    /// stands for anything, or # and a column's number; may be repeated
    #[arg(id = "column-role", long = "column", value_name = "PATTERN=ROLE")]
    pub columns: Vec<RoleRule>,
    /// The same for rows, by name, or by # and a line's number
    #[arg(id = "row-role", long = "row", value_name = "PATTERN=ROLE")]
    pub rows: Vec<RoleRule>,
    /// The block of columns to read, where a file has several, such as counts and TPM
    #[arg(id = "block", long = "values", value_name = "BLOCK")]
    pub block: Option<String>,
    /// In a long table, the columns that name the samples, with + between them; or "none"
    #[arg(long, value_name = "COLUMNS")]
    pub samples_in: Option<String>,
    /// What the values are, before any step
    #[arg(long, value_parser = StatedScale::parser(), default_value = "auto")]
    pub scale: StatedScale,
    /// What a value of 0 means
    #[arg(long, value_enum)]
    pub zeros: Option<Zeros>,
    #[command(flatten)]
    pub cells: crate::CellOptions,
    /// Set in projects of format 1, which must open without a question. Whatever is in doubt is read
    /// as it was then: as a sample, a gene, log2, or the first key that matches.
    #[arg(skip)]
    pub never_asks: bool,
}

/// None until the user says.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct StatedScale(pub Option<Scale>);

impl StatedScale {
    fn parser() -> impl TypedValueParser<Value = Self> {
        let value = |scale: &Scale| {
            let alias = (*scale == Scale::Amounts).then_some("linear");
            PossibleValue::new(scale.id())
                .help(scale.about())
                .aliases(alias)
        };
        let auto = PossibleValue::new("auto").help("Whichever the values suggest.");
        PossibleValuesParser::new([auto].into_iter().chain(Scale::ALL.iter().map(value)))
            .map(|word| Self(Scale::with_id(&word.replace("linear", "amounts"))))
    }
}

/// Gives a role to the columns or rows that match a pattern.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RoleRule {
    pub pattern: String,
    pub role: Role,
}

impl RoleRule {
    /// `number` counts columns or lines from 1.
    pub fn matches(&self, name: &str, number: usize) -> bool {
        let place = self.pattern.strip_prefix('#').and_then(|n| n.parse().ok());
        place.map_or_else(|| fits(&self.pattern, name), |place: usize| place == number)
    }

    /// The role from the last rule that matches.
    pub(super) fn last(rules: &[Self], name: &str, number: usize) -> Option<Role> {
        let rule = rules.iter().rfind(|rule| rule.matches(name, number));
        rule.map(|rule| rule.role)
    }
}

/// In any letter case, with `*` for any run of signs.
fn fits(pattern: &str, name: &str) -> bool {
    let (pattern, name) = (folded(pattern), folded(name));
    let Some((start, rest)) = pattern.split_once('*') else {
        return pattern == name;
    };
    let (middle, end) = rest.rsplit_once('*').unwrap_or(("", rest));
    let inner = name.strip_prefix(start).and_then(|n| n.strip_suffix(end));
    let past = |left: &'_ str, piece: &str| Some(left.find(piece)? + piece.len());
    inner.is_some_and(|inner| {
        let mut pieces = middle.split('*');
        let last = pieces.try_fold(0, |at, piece| Some(at + past(&inner[at..], piece)?));
        last.is_some()
    })
}

impl FromStr for RoleRule {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let role = |word: &str| match word.to_lowercase().as_str() {
            "sample" | "samples" | "gene" | "genes" => Some(Role::Values),
            "ignore" => Some(Role::Ignored),
            word => Role::with_id(word),
        };
        let rule = text.rsplit_once('=').and_then(|(pattern, word)| {
            Some(Self {
                pattern: pattern.to_owned(),
                role: role(word)?,
            })
        });
        rule.ok_or("write PATTERN=ROLE, where ROLE is sample, gene, annotation, names or ignored")
    }
}

impl fmt::Display for RoleRule {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}={}", self.pattern, self.role.id())
    }
}
