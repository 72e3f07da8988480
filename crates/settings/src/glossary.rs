//! The meanings of technical terms, from the manual's glossary.

use std::sync::LazyLock;

const GLOSSARY: &str = include_str!("../../../docs/glossary.md");

pub struct Term {
    /// The first is its heading.
    pub spellings: Vec<&'static str>,
    pub meaning: &'static str,
}

pub static TERMS: LazyLock<Vec<Term>> = LazyLock::new(|| {
    let entries = GLOSSARY
        .lines()
        .filter_map(|line| line.strip_prefix("- **")?.split_once("**: "));
    entries
        .map(|(names, meaning)| Term {
            spellings: names.split(", ").collect(),
            meaning,
        })
        .collect()
});

/// How much of a text's start is this word or its plural. Only a word in small letters matches in any case.
fn leading(text: &str, word: &str) -> Option<usize> {
    let (start, rest) = text.split_at_checked(word.len())?;
    let is_same =
        start == word || !word.contains(char::is_uppercase) && start.eq_ignore_ascii_case(word);
    let after = rest.strip_prefix('s').unwrap_or(rest);
    (is_same && !after.starts_with(is_in_word)).then_some(text.len() - after.len())
}

fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() || "-_".contains(letter)
}

/// A text in pieces, each with its meaning if it is a term that is not yet among those `seen`.
pub fn glossed<'a>(
    text: &'a str,
    seen: &mut Vec<&'static str>,
) -> Vec<(&'a str, Option<&'static str>)> {
    let (mut pieces, mut plain_from, mut at) = (Vec::new(), 0, 0);
    while let Some(letter) = text[at..].chars().next() {
        let terms = TERMS
            .iter()
            .filter(|_| is_in_word(letter) && !text[..at].ends_with(is_in_word));
        let matches = terms.flat_map(|term| {
            term.spellings
                .iter()
                .filter_map(|word| Some((leading(&text[at..], word)?, term.meaning)))
        });
        let longest = matches.max_by_key(|(length, _)| *length);
        let end = at + longest.map_or(letter.len_utf8(), |(length, _)| length);
        if let Some((_, meaning)) = longest.filter(|(_, meaning)| !seen.contains(meaning)) {
            seen.push(meaning);
            pieces.extend([
                (&text[plain_from..at], None),
                (&text[at..end], Some(meaning)),
            ]);
            plain_from = end;
        }
        at = end;
    }
    pieces.push((&text[plain_from..], None));
    pieces.retain(|(piece, _)| !piece.is_empty());
    pieces
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_longest_whole_term_is_explained_once() {
        let text =
            "Fold changes, é fold change, an unfolded pca, PCA and the false discovery rate.";
        let pieces = glossed(text, &mut Vec::new());
        assert_eq!(String::from_iter(pieces.iter().map(|piece| piece.0)), text);
        let terms = pieces
            .iter()
            .filter(|piece| piece.1.is_some())
            .map(|piece| piece.0);
        assert_eq!(
            Vec::from_iter(terms),
            ["Fold changes", "PCA", "false discovery rate"]
        );
    }
}
