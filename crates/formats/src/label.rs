//! When two spellings are one label.

use unicode_normalization::UnicodeNormalization;

/// With each accented letter as one sign, however it was typed. macOS stores them as two.
pub(crate) fn composed(text: String) -> String {
    if text.is_ascii() {
        text
    } else {
        text.nfc().collect()
    }
}

/// Without differences of typography alone, as between µ and μ or two kinds of space.
pub(crate) fn normalised(label: &str) -> String {
    if label.is_ascii() {
        label.to_owned()
    } else {
        label.nfkc().collect()
    }
}

/// [`normalised`], and in lower case.
pub fn folded(label: &str) -> String {
    if label.is_ascii() {
        label.to_ascii_lowercase()
    } else {
        normalised(label).to_lowercase()
    }
}

/// Whether two labels are like "s1" and "s12", so that both name the same kind of thing.
pub(crate) fn are_of_a_series(first: &str, second: &str) -> bool {
    let letters = |label: &'_ str| label.replace(|sign: char| sign.is_ascii_digit(), "");
    let stem = letters(first);
    first != second
        && stem.len() < first.len()
        && stem.len() < second.len()
        && stem == letters(second)
}
