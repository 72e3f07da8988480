use std::io;

use heatweave_science::text::count;
use serde::{Deserialize, Serialize};

pub type Result<T> = std::result::Result<T, Error>;

/// Why a file was not read. Each message is shown to the user as it stands.
#[derive(Clone, Debug, PartialEq, thiserror::Error, Serialize, Deserialize)]
pub enum Error {
    /// Names the place, the value and the remedy. `heatweave_science::require!` makes one too.
    #[error("{0}")]
    Invalid(String),
    /// Past one of the [`limits`](crate::limits).
    #[error("{0}")]
    TooLarge(String),
    /// The same file will read once [`ReadOptions::decimal`](crate::ReadOptions) is chosen.
    #[error(
        "Line {line}: “{value}” is {with_point} if the decimal mark is a point and {with_comma} if \
         it is a comma, and nothing in the file settles which. Choose the decimal mark."
    )]
    AmbiguousDecimal {
        line: usize,
        value: String,
        with_point: f64,
        with_comma: f64,
    },
    /// For [`open_store`](crate::open_store), and no reader of text.
    #[error(
        "This is an HDF5 or Matrix Market file, which opens only as a dataset. Here, give a table as text or as .xlsx."
    )]
    Stored,
    /// Two readings are plausible, and only the user can say which is meant.
    #[error("{0}")]
    Question(Box<crate::Guess>),
}

impl Error {
    /// "Line 3: …"
    pub fn on_line(line: usize, problem: impl std::fmt::Display) -> Self {
        Self::Invalid(format!("Line {line}: {problem}"))
    }

    /// "Line 3, column 2 (age): “old” …", for a column counted from 0. The heading may be empty.
    pub fn in_cell(line: usize, column: usize, heading: &str, value: &str, problem: &str) -> Self {
        let heading = match heading {
            "" => String::new(),
            heading => format!(" ({})", shortened(heading)),
        };
        let (column, value) = (column + 1, quoted(value));
        Self::Invalid(format!(
            "Line {line}, column {column}{heading}: {value} {problem}"
        ))
    }

    pub(crate) fn too_many(limit: usize, things: &str) -> Self {
        Self::TooLarge(format!(
            "The table has more than {} {things}, which is the limit. Keep a part of it and open that.",
            count(limit)
        ))
    }
}

fn shortened(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// A user's text as a message shows it: in quotation marks, and cut short if it is long.
pub fn quoted(text: &str) -> String {
    format!("“{}”", shortened(text))
}

impl From<crate::Guess> for Error {
    fn from(question: crate::Guess) -> Self {
        Self::Question(Box::new(question))
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        error.downcast().unwrap_or_else(|error| {
            Self::Invalid(format!(
                "The file cannot be read to its end ({error}). If it is damaged or cut short, save \
                 or download it again."
            ))
        })
    }
}

impl From<heatweave_science::Error> for Error {
    fn from(error: heatweave_science::Error) -> Self {
        Self::Invalid(error.to_string())
    }
}
