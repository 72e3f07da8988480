//! Inference in Bayesian networks, factor graphs and PARADIGM's pathways. The model comes from a
//! file, and the board says where each of its parts is drawn.

use heatweave_formats::{read_bif, read_factor_graph, read_pathway};
use heatweave_science::pathways::{
    Assignment, QuerySettings, Role, SumProduct,
    paradigm::{Assay, Calls, Model, ParadigmSettings, UNMEASURED, activities},
    query,
};
use ndarray::Array2;

use super::kit::*;
use crate::{Board, picture::Link};

fn nodes<'a>(board: &Board, names: impl Iterator<Item = &'a String>) -> Result<Vec<u32>> {
    names.map(|name| board.node(name)).collect()
}

/// Columns for the current beliefs, and dots for those that they are compared with.
fn comparison(title: &str, names: &[String], now: (&str, &[f64]), other: (&str, &[f64])) -> Panel {
    let series = vec![
        Mark::Columns(0.6)
            .along(Tone::Partly(0, 0.6), 0, now.1)
            .legend(now.0),
        Mark::Dots.along(Tone::Ink, 0, other.1).legend(other.0),
    ];
    Panel::chart(
        title,
        Axis::named(names),
        Axis::new("Probability").spanning(0.0, 1.03),
        series,
    )
}

pub async fn belief(recorder: &mut Recorder<'_>) -> Result<()> {
    let network = recorder
        .context
        .read(&recorder.model(), |file| read_bif(file.bytes))
        .await?;
    let drawn = nodes(
        recorder.board,
        network.nodes.iter().map(|node| &node.variable.name),
    )?;
    let mut diagram = recorder.board.diagram()?;
    let (mut seen, mut set, mut known, mut names) =
        (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for (variable, node) in network.nodes.iter().enumerate() {
        let (name, states) = (&node.variable.name, &node.variable.states);
        let mut options = vec!["Unknown".to_owned()];
        options.extend(
            ["Seen", "Forced"]
                .iter()
                .cartesian_product(states)
                .map(|(how, state)| format!("{how} {state}")),
        );
        let mut letters = name.chars();
        let label: String = letters
            .next()
            .into_iter()
            .flat_map(char::to_uppercase)
            .chain(letters)
            .collect();
        let chosen = recorder.menu(&label, &options)?;
        let is_set = chosen > states.len();
        if chosen > 0 {
            let assignment = Assignment {
                variable,
                state: (chosen - 1) % states.len(),
            };
            if is_set {
                set.push(assignment)
            } else {
                seen.push(assignment)
            }
            known.push(format!("{name} {}", options[chosen].to_lowercase()));
            diagram.nodes[drawn[variable] as usize].mark = Mark::Squares;
        }
        for &parent in &node.parents {
            let mut link = Link {
                effect: 1.0,
                ..Link::new([drawn[parent], drawn[variable]])
            };
            if is_set {
                link.fade();
            }
            diagram.links.push(link);
        }
        names.push(format!("{name} {}", states[0]));
    }
    let mut beliefs = Vec::new();
    for (set, seen) in [(&[][..], &[][..]), (&set, &seen)] {
        let posterior = query(
            &network.factor_graph(set),
            seen,
            &QuerySettings::default(),
            recorder.pool,
        )
        .await?;
        beliefs.push(
            posterior
                .marginals
                .iter()
                .map(|states| states[0])
                .collect_vec(),
        );
    }
    for (&node, &belief) in drawn.iter().zip(&beliefs[1]) {
        diagram.nodes[node as usize].tone = Tone::Partly(0, belief as f32);
    }
    let sentence = if known.is_empty() {
        "Nothing is known yet, so these are the prior beliefs.".to_owned()
    } else {
        format!("The beliefs with {}.", known.join(" and "))
    };
    let diagram =
        diagram
            .key(Mark::Squares, Tone::Muted, "Known")
            .key(Mark::Dots, Tone::Muted, "Inferred");
    let panels = vec![
        diagram.titled("What causes what"),
        comparison(
            "What to believe",
            &names,
            ("Now", &beliefs[1]),
            ("Knowing nothing", &beliefs[0]),
        ),
    ];
    recorder.show(
        sentence,
        panels,
        &names
            .iter()
            .zip(&beliefs[1])
            .map(|(name, &belief)| (name.as_str(), percent(belief)))
            .collect_vec(),
    );
    Ok(())
}

pub async fn messages(recorder: &mut Recorder<'_>) -> Result<()> {
    const MOST_SHOWN: usize = 16;
    let graph = recorder
        .context
        .read(&recorder.model(), |file| read_factor_graph(file.bytes))
        .await?;
    let names = graph
        .variables
        .iter()
        .map(|variable| variable.name.clone())
        .collect_vec();
    let variables = nodes(recorder.board, names.iter())?;
    let factors = nodes(
        recorder.board,
        graph.factors.iter().map(|factor| &factor.name),
    )?;
    let mut blank = recorder
        .board
        .diagram()?
        .key(Mark::Dots, Tone::Accent, "Variable")
        .key(Mark::Squares, Tone::Muted, "Factor");
    variables
        .iter()
        .for_each(|&node| blank.nodes[node as usize].tone = Tone::Accent);
    factors
        .iter()
        .for_each(|&node| blank.nodes[node as usize].mark = Mark::Squares);
    let watched = &graph.variables[variables.len() - 1];
    let mut options = vec!["Unknown".to_owned()];
    options.extend(
        watched
            .states
            .iter()
            .map(|state| format!("Seen as {state}")),
    );
    let state = recorder
        .menu(&format!("Variable {}", watched.name), &options)?
        .checked_sub(1);
    let seen = state.map(|state| Assignment {
        variable: variables.len() - 1,
        state,
    });

    let settings = QuerySettings::default();
    let last = |states: &[f64]| states[states.len() - 1];
    let exact = query(&graph, seen.as_slice(), &settings, recorder.pool)
        .await?
        .marginals
        .iter()
        .map(last)
        .collect_vec();
    let first = format!("Belief in {}", names[0]);
    let evidence = graph.evidence(seen.as_slice());
    let mut run = SumProduct::new(&graph, &evidence, &settings);
    let mut show = |sentence: String, run: &SumProduct, speaker: Option<usize>| {
        let mut diagram = blank.clone();
        for message in run.messages() {
            let mut link = Link::new([factors[message.factor], variables[message.variable]]);
            link.label = fixed(last(&message.to_variable), 2);
            if speaker == Some(message.factor) {
                link.highlight(Tone::Group(1));
                link.effect = 1.0;
                diagram.nodes[link.ends[0] as usize].is_ringed = true;
            }
            diagram.links.push(link);
        }
        let beliefs = run.marginals().iter().map(last).collect_vec();
        let error = beliefs
            .iter()
            .zip(&exact)
            .map(|(a, b)| (a - b).abs())
            .fold(0.0, f64::max);
        let panels = vec![
            diagram.titled("Each factor's message to each variable"),
            comparison(
                "The chance that each is on",
                &names,
                ("Belief", &beliefs),
                ("Exact answer", &exact),
            ),
        ];
        let values = [
            (first.as_str(), fixed(beliefs[0], 3)),
            ("Exact", fixed(exact[0], 3)),
            ("Largest error", fixed(error, 3)),
        ];
        recorder.show(sentence, panels, &values);
    };
    show(
        "No factor has sent a message yet, so no message favours either state.".to_owned(),
        &run,
        None,
    );
    let mut turns = 0;
    while let Some(speaker) = run.step() {
        turns += 1;
        if turns <= MOST_SHOWN {
            let factor = &graph.factors[speaker];
            let sentence = match &factor.scope[..] {
                &[only] => format!(
                    "{} has no one else to ask, so it tells {} its own table.",
                    factor.name, names[only]
                ),
                scope => format!(
                    "{} hears from {}, and tells each what its table and the others imply.",
                    factor.name,
                    scope.iter().map(|&variable| &names[variable]).join(", ")
                ),
            };
            show(sentence, &run, Some(speaker));
        }
    }
    let is_exact = run
        .marginals()
        .iter()
        .map(last)
        .zip(&exact)
        .all(|(belief, exact)| (belief - exact).abs() < 5e-4);
    let ending = match (run.is_tree(), run.convergence().converged) {
        (true, _) => "every belief is exact, since the graph has no loop",
        (false, true) if seen.is_some() && is_exact => {
            "every belief is exact, since the observation has cut the loop"
        }
        (false, true) => "the messages have converged. With a loop, that does not make them right",
        (false, false) => "the messages have still not converged",
    };
    show(format!("After {turns} turns {ending}."), &run, None);
    Ok(())
}

/// A node of value 1 has its mRNA measured, and one of value 2 its copy number too.
pub async fn pathway(recorder: &mut Recorder<'_>) -> Result<()> {
    let (board, mut diagram) = (recorder.board, recorder.board.diagram()?);
    let pathway = recorder
        .context
        .read(&recorder.model(), |file| read_pathway(file.bytes))
        .await?
        .pathway;
    let names = pathway
        .entities
        .iter()
        .map(|entity| entity.name.clone())
        .collect_vec();
    let drawn = nodes(board, names.iter())?;
    let mut data = [Assay::CopyNumber, Assay::Expression].map(|assay| Calls {
        assay,
        calls: Array2::from_elem((names.len(), 1), 1),
    });
    let mut measured = Vec::new();
    for (entity, name) in names.iter().enumerate() {
        let assays = board.values[drawn[entity] as usize];
        for (assay, (what, down, up)) in [("copies", "Lost", "Gained"), ("mRNA", "Low", "High")]
            .into_iter()
            .enumerate()
        {
            if assays + assay as f64 >= 2.0 {
                let chosen = recorder.menu(
                    &format!("{name} {what}"),
                    &["Normal", down, up, "Not measured"],
                )?;
                data[assay].calls[(entity, 0)] = [1, 0, 2, UNMEASURED][chosen];
            }
        }
        measured.extend((assays >= 1.0).then_some((entity, entity)));
    }
    let settings = ParadigmSettings {
        em_rounds: 0,
        permutations: Some(0),
        ..ParadigmSettings::default()
    };
    let inferred = activities(
        &Model::new(&pathway, settings.epsilon),
        &data,
        &measured,
        &settings,
        recorder.pool,
    )
    .await?;
    let levels = inferred
        .values
        .iter()
        .map(|&level| f64::from(level))
        .collect_vec();

    let tones = levels
        .iter()
        .map(|level| Tone::Signed(level / 1.5))
        .collect_vec();
    drawn
        .iter()
        .zip(&tones)
        .for_each(|(&node, &tone)| diagram.nodes[node as usize].tone = tone);
    for interaction in &pathway.interactions {
        let effect = if interaction.role == Role::Inhibits {
            -1.0
        } else {
            1.0
        };
        diagram.links.push(Link {
            effect,
            ..Link::new([drawn[interaction.source], drawn[interaction.target]])
        });
    }
    let listed = |sign: f64| {
        let moved = names
            .iter()
            .zip(&levels)
            .filter(|(_, level)| **level * sign > 0.0)
            .map(|pair| pair.0)
            .join(", ");
        if moved.is_empty() {
            "nothing".to_owned()
        } else {
            moved
        }
    };
    let sentence = format!(
        "More active than normal: {}. Less active: {}.",
        listed(1.0),
        listed(-1.0)
    );
    let columns = vec![
        Mark::Columns(0.6)
            .along(Tone::Muted, 0, &levels)
            .tones(tones),
    ];
    let bars = Panel::chart(
        "Inferred for this patient",
        Axis::named(&names),
        Axis::new("Activity").spanning(-3.0, 3.0),
        columns,
    );
    let diagram = diagram
        .key(Mark::Dots, Tone::Signed(1.0), "More active")
        .key(Mark::Dots, Tone::Signed(-1.0), "Less active");
    let values = names
        .iter()
        .zip(&levels)
        .map(|(name, &level)| (name.as_str(), fixed(level, 2)))
        .collect_vec();
    recorder.show(sentence, vec![diagram.titled("The pathway"), bars], &values);
    Ok(())
}
