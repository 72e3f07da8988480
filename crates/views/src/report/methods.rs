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

fn shared<T: PartialEq>(a: &[T], b: &[T]) -> usize {
    a.iter().zip(b).take_while(|(a, b)| a == b).count()
}

/// A reading and preparation of some data, less what has been `told` of it under other panels' names.
fn preparation(step: &str, told: &[(&str, &str)], all: &[&str], has_other_data: bool) -> String {
    let own = sentences(step);
    let overlaps = told
        .iter()
        .map(|(panel, other)| (panel, sentences(other)))
        .map(|(panel, other)| (panel, shared(&own, &other), other.len()));
    let Some((panel, known, length)) = overlaps
        .filter(|overlap| overlap.1 > 0)
        .rev()
        .max_by_key(|&(_, known, length)| (known, known == length))
    else {
        return step.to_owned();
    };
    // What every preparation of the file shares, such as its size, goes without saying.
    let common = all
        .iter()
        .map(|other| shared(&own, &sentences(other)))
        .filter(|&shared| shared > 0)
        .min()
        .unwrap_or(0);
    let (lead, skipped) = match known == length && known > common {
        true => (
            format!("The data were prepared as for Figure {panel}."),
            known,
        ),
        false if has_other_data => (format!("The data were those of Figure {panel}."), common),
        false => (String::new(), common),
    };
    format!("{lead} {}", own[skipped..].join(" "))
}

/// A paragraph for each panel that adds something, and one that names the program. Only steps that two
/// panels share from their very first are the same steps: the same words may tell of other data.
pub fn paragraphs(panels: &[Account]) -> Vec<String> {
    let readings = panels
        .iter()
        .filter_map(|(_, steps)| sentences(steps.first()?).first().copied())
        .unique()
        .collect_vec();
    let is_data = |step: &&str| readings.contains(&sentences(step)[0]);
    let all = panels
        .iter()
        .flat_map(|(_, steps)| *steps)
        .map(String::as_str)
        .filter(is_data)
        .collect_vec();
    // Each paragraph's panels, its steps and its text.
    let (mut paragraphs, mut told) = (Vec::<(Vec<&str>, &[String], String)>::new(), Vec::new());
    for (panel, steps) in panels {
        let nearest = paragraphs
            .iter_mut()
            .rev()
            .map(|other| (shared(steps, other.1), other))
            .max_by_key(|(known, other)| (*known, *known == other.1.len()));
        let (mut known, other) = match nearest {
            Some((known, other)) if known == steps.len() && known == other.1.len() => {
                other.0.push(panel);
                continue;
            }
            nearest => nearest.map_or((0, ""), |(known, other)| (known, other.0[0])),
        };
        // A step that starts with a pronoun needs the one before it.
        let refers_back = |step: &String| {
            ["They ", "Their ", "These ", "It ", "Its ", "Each was "]
                .iter()
                .any(|start| step.starts_with(start))
        };
        while known > 1 && steps.get(known).is_some_and(refers_back) {
            known -= 1;
        }
        let mut text = if known > 1 {
            format!("This rests on the analysis for Figure {other}.")
        } else {
            String::new()
        };
        for step in steps[if known > 1 { known } else { 0 }..]
            .iter()
            .map(String::as_str)
        {
            text += " ";
            text += &if is_data(&step) {
                preparation(step, &told, &all, readings.len() > 1)
            } else {
                step.to_owned()
            };
            told.extend(is_data(&step).then_some((&**panel, step)));
        }
        paragraphs.push((vec![panel], steps, text));
    }
    let paragraph = |(names, _, text): (Vec<&str>, _, String)| {
        let lead = (panels.len() > 1).then(|| {
            format!(
                "Figure{} {}.",
                if names.len() > 1 { "s" } else { "" },
                names.join(", ")
            )
        });
        lead.iter()
            .map(String::as_str)
            .chain(text.split_whitespace())
            .join(" ")
    };
    let paragraphs = paragraphs
        .into_iter()
        .filter(|own| !own.2.trim().is_empty());
    paragraphs
        .map(paragraph)
        .chain([heatweave_engine::methods(&[])])
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn told(panels: &[&[&str]]) -> Vec<String> {
        let panels = panels
            .iter()
            .map(|steps| steps.iter().map(|&step| step.to_owned()).collect_vec())
            .collect_vec();
        let accounts = (1..)
            .zip(&panels)
            .map(|(number, steps)| (format!("{number}"), &steps[..]));
        paragraphs(&accounts.collect_vec())
            .into_iter()
            .dropping_back(1)
            .collect()
    }

    #[test]
    fn a_step_is_told_once_and_then_referred_to() {
        let tested = ["Read a. Named.", "Tested (Law et al. 2014)."];
        let mapped = [
            tested[0],
            tested[1],
            "Read a. Named. Logged. Cut to 50.",
            "Clustered.",
        ];
        assert_eq!(
            told(&[
                &["Read a. Named. Logged.", "Projected."],
                &tested,
                &mapped,
                &tested
            ]),
            [
                "Figure 1. Read a. Named. Logged. Projected.",
                "Figures 2, 4. Tested (Law et al. 2014).",
                "Figure 3. This rests on the analysis for Figure 2. The data were prepared as for Figure 1. Cut to 50. Clustered.",
            ]
        );
    }

    #[test]
    fn the_same_words_about_other_data_are_told_again() {
        assert_eq!(
            told(&[
                &["Read a.", "Tested.", "Sets.", "They overlap."],
                &["Read b.", "Tested."],
                &["Read a.", "Tested.", "Sets.", "They lean."]
            ]),
            [
                "Figure 1. Read a. Tested. Sets. They overlap.",
                "Figure 2. Read b. Tested.",
                "Figure 3. This rests on the analysis for Figure 1. Sets. They lean.",
            ]
        );
    }
}
