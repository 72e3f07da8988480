//! Several panels' methods as one account, which tells of each step once.

use itertools::Itertools;

/// A panel's name, such as "1a", and its steps. The first tells how its data was read and prepared.
pub type Account<'a> = (String, &'a [String]);

fn sentences(step: &str) -> Vec<&str> {
    let ends = step
        .match_indices(". ")
        .map(|(at, _)| at + 2)
        .filter(|&at| step[at..].starts_with(char::is_uppercase));
    [0].into_iter()
        .chain(ends)
        .chain([step.len()])
        .tuple_windows()
        .map(|(from, to)| step[from..to].trim())
        .collect()
}

/// A paragraph for each panel that adds something, and one that names the program.
pub fn paragraphs(panels: &[Account]) -> Vec<String> {
    let readings = panels
        .iter()
        .filter_map(|(_, steps)| sentences(steps.first()?).first().copied())
        .unique()
        .collect_vec();
    // Each step's sentences, with the panel that they were told of.
    let mut told: Vec<(&str, Vec<&str>)> = Vec::new();
    let mut paragraphs = Vec::new();
    for (panel, steps) in panels {
        let (mut own, mut rests_on, mut follows_new) = (Vec::<String>::new(), Vec::new(), false);
        for step in steps.iter().map(|step| sentences(step)) {
            let is_data = readings.contains(&step[0]);
            let same = told
                .iter()
                .find(|(_, other)| *other == step)
                .map(|(other, _)| *other);
            if is_data {
                let shared =
                    |other: &[&str]| step.iter().zip(other).take_while(|(a, b)| a == b).count();
                let known = told
                    .iter()
                    .map(|(_, other)| shared(other))
                    .max()
                    .unwrap_or(0);
                let whole = told.iter().find(|(other, earlier)| {
                    other != panel && earlier.len() == known && shared(earlier) == known
                });
                // Sentences that every preparation of the file shares, such as its size, go without saying.
                let all = panels
                    .iter()
                    .flat_map(|(_, steps)| *steps)
                    .map(|other| shared(&sentences(other)));
                let common = all
                    .filter(|&shared| shared > 0)
                    .min()
                    .unwrap_or(0)
                    .min(known);
                let skipped = match whole {
                    Some((other, _)) if known > common || readings.len() > 1 => {
                        own.push(format!(
                            "The data were {} as for Figure {other}.",
                            if known > common { "prepared" } else { "read" }
                        ));
                        known
                    }
                    _ if readings.len() > 1 => 0,
                    _ => common,
                };
                own.extend(step[skipped..].iter().map(|&sentence| sentence.to_owned()));
                follows_new = false;
            } else if let Some(other) = same.filter(|_| !follows_new) {
                rests_on.push(other);
            } else {
                // A step that follows a new one is about that, as a cut is about its tree.
                follows_new = true;
                own.push(step.join(" "));
            }
            told.extend(same.is_none().then_some((&**panel, step)));
        }
        let earlier = rests_on
            .iter()
            .unique()
            .map(|other| format!("Figure {other}"))
            .join(" and ");
        let lead = match (panels.len(), &*earlier) {
            (1, _) => String::new(),
            (_, "") => format!("Figure {panel}. "),
            _ => format!("Figure {panel} rests on the analysis for {earlier}. "),
        };
        paragraphs.extend(
            (!own.is_empty() || !earlier.is_empty())
                .then(|| (lead + &own.join(" ")).split_whitespace().join(" ")),
        );
    }
    paragraphs.push(heatweave_engine::methods(&[]));
    paragraphs
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_step_is_told_once_and_then_referred_to() {
        let panels = [
            vec!["Read a. Named. Logged.", "Projected."],
            vec!["Read a. Named.", "Tested (Law et al. 2014)."],
            vec![
                "Read a. Named.",
                "Tested (Law et al. 2014).",
                "Read a. Named. Logged. Cut to 50.",
                "Clustered.",
            ],
        ];
        let panels = panels.map(|steps| steps.into_iter().map(String::from).collect_vec());
        let accounts = ["1a", "1b", "2"]
            .into_iter()
            .zip(&panels)
            .map(|(name, steps)| (name.to_owned(), &steps[..]));
        assert_eq!(
            paragraphs(&accounts.collect_vec())[..3],
            [
                "Figure 1a. Read a. Named. Logged. Projected.",
                "Figure 1b. Tested (Law et al. 2014).",
                "Figure 2 rests on the analysis for Figure 1b. The data were prepared as for Figure 1a. Cut to 50. Clustered.",
            ]
        );
    }
}
