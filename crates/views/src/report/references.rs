//! The full references of the papers that a text cites, from the manual's list of sources.

use itertools::Itertools;

const SOURCES: &str = include_str!("../../../../docs/sources.md");

/// Methods name these as files, with no citation.
const COLLECTIONS: [(&str, &str); 3] = [
    ("GO biological process", "Ashburner et al. 2000"),
    ("CollecTRI", "Müller-Dott et al. 2023"),
    ("scNET", "Sheinin, Sharan and Madi 2025"),
];

/// The authors, the year and the rest, from `| Method | Authors 2004, *Title*, Journal |`.
fn sources() -> impl Iterator<Item = (&'static str, &'static str, &'static str)> {
    SOURCES.lines().filter_map(|line| {
        let source = line.split('|').nth(2)?.trim();
        let (authors, rest) = source.split_at(source.find(|letter: char| letter.is_ascii_digit())?);
        let (year, rest) = rest.split_at_checked(4)?;
        Some((authors.trim(), year, rest.trim_start_matches([',', ' '])))
    })
}

/// In alphabetical order.
pub fn cited_in(text: &str) -> Vec<String> {
    let collections = COLLECTIONS.iter().filter(|(name, _)| text.contains(name));
    let text = text.replace(" (", " ") + &collections.map(|(_, citation)| citation).join(" ");
    let is_cited = |authors: &str, year: &str| {
        let short = authors
            .split_once(',')
            .map(|(first, _)| format!("{first} et al."));
        [authors]
            .into_iter()
            .chain(short.as_deref())
            .any(|name| text.contains(&format!("{name} {year}")))
    };
    let papers = sources().filter(|(authors, year, _)| is_cited(authors, year));
    let papers = papers.map(|(authors, year, rest)| {
        format!(
            "{authors} ({year}). {}.",
            rest.replace("*, ", ". ").replace('*', "")
        )
    });
    let credits = crate::examples::CREDITS.iter().map(|(_, credit)| credit);
    let data = credits
        .filter_map(|credit| credit.split_once(", from "))
        .filter(|(citation, _)| text.contains(citation));
    let data = data.map(|(citation, source)| format!("{citation}. Data, from {source}."));
    papers
        .chain(data)
        .unique()
        .sorted_by_key(|reference| reference.to_lowercase().replace('ș', "s"))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_paper_is_found_by_all_its_authors_or_by_the_first() {
        let cited = cited_in(
            "Trees (Langfelder, Zhang and Horvath 2008), K (Tibshirani et al. 2001), as Meek (1995) and Cox 1999.",
        );
        let starts = cited
            .iter()
            .map(|reference| reference.split_inclusive(')').next().unwrap())
            .collect_vec();
        assert_eq!(
            starts,
            [
                "Langfelder, Zhang and Horvath (2008)",
                "Meek (1995)",
                "Tibshirani, Walther and Hastie (2001)"
            ]
        );
    }
}
