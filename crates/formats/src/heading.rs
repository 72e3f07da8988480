//! The words of a heading or a label, as one kind of evidence about it.

use itertools::Itertools;

use crate::{listed, words};

/// The [`words`], with numbers set apart: "osTime2" and "OS.time_2" are both os, time, 2.
#[derive(Clone, Debug, PartialEq)]
pub struct Words(pub Vec<String>);

impl Words {
    pub fn of(text: &str) -> Self {
        let mut parts = Vec::new();
        for word in words(text) {
            let runs = word.chars().chunk_by(|sign| sign.is_numeric());
            parts.extend(runs.into_iter().map(|(_, run)| String::from_iter(run)));
        }
        Self(parts)
    }

    /// Whether a word is listed, and is not the start of a name such as LN229 or HL-60.
    pub fn any_unnumbered(&self, list: &str) -> bool {
        let is_number = |word: &String| word.starts_with(char::is_numeric);
        let mut places = self.0.iter().positions(|word| fits(word, list));
        places.any(|at| !self.0.get(at + 1).is_some_and(is_number))
    }

    /// Whether any word [`fits`].
    pub fn any(&self, list: &str) -> bool {
        self.0.iter().any(|word| fits(word, list))
    }

    pub fn all(&self, list: &str) -> bool {
        self.0.iter().all(|word| fits(word, list))
    }
}

/// As [`listed`], where a star stands for any ending.
pub fn fits(word: &str, list: &str) -> bool {
    let mut starts = list
        .split_whitespace()
        .filter_map(|other| other.strip_suffix('*'));
    listed(word, list) || starts.any(|start| word.starts_with(start))
}

pub fn heads_patients(heading: &str) -> bool {
    const PEOPLE: &str =
        "patient* subject* case caseid donor* participant* individual pt pid pat usubjid subjid";
    let words = Words::of(heading);
    words.any(PEOPLE)
        && words.all(&format!(
            "{PEOPLE} id no nr num number name code barcode uuid bcr submitter cases identifier"
        ))
}
