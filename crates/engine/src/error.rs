use serde::{Deserialize, Serialize};

pub type Result<T> = std::result::Result<T, Error>;

/// Why an analysis gave no outcome. Each message is shown to the user as it stands.
#[derive(Clone, Debug, PartialEq, thiserror::Error, Serialize, Deserialize)]
pub enum Error {
    #[error(transparent)]
    Science(#[from] heatweave_science::Error),
    #[error("{file}: {problem}")]
    Unreadable {
        file: String,
        problem: heatweave_formats::Error,
    },
    #[error("{file} could not be opened: {cause}")]
    Unavailable { file: String, cause: String },
    /// The page offers the answers, and the command line names their option.
    #[error("{0}")]
    Question(Box<crate::FileGuess>),
    /// Not a failure: the page offers a Run button, and asks again with the user's consent.
    #[error("This would take about {seconds:.0} s.")]
    Long { seconds: f64 },
}

impl Error {
    /// Whether [`heatweave_formats::link_all_readers`] would mend it.
    pub fn needs_all_readers(&self) -> bool {
        matches!(
            self,
            Self::Unreadable {
                problem: heatweave_formats::Error::NotLinked,
                ..
            }
        )
    }

    /// For where [`require!`](heatweave_science::require!) does not fit.
    pub fn invalid(message: impl Into<String>) -> Self {
        heatweave_science::Error::Invalid(message.into()).into()
    }
}
