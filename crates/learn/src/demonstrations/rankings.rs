//! Regression and the other ways to rank regulators, on simulated networks whose truth is known.

use heatweave_science::{
    inference::{
        Edge, InferenceMethod, InferenceSettings,
        distributions::{Relation, distributions},
        infer,
        regression::{Design, Subsets, lasso::LassoPath},
        scoring::{Gold, Rules, score},
        simulation::{Simulation, SimulationSettings, simulate},
    },
    random::{normal, stream},
};
use heatweave_settings::Choice;

use super::kit::*;
use crate::picture::histogram;

pub async fn lasso(recorder: &mut Recorder<'_>) -> Result<()> {
    const CANDIDATES: usize = 12;
    const EFFECTS: [f32; 3] = [1.2, -1.0, 0.8];
    let samples = recorder.count("Samples", 20, [14, 200, 1])?;
    let mut random = stream(recorder.seed()?, 0);
    let mut data = Matrix::zeros((CANDIDATES + 1, samples));
    for mut sample in data.columns_mut() {
        // Real regulators move together, which is what makes them hard to tell apart.
        let shared = normal(&mut random);
        sample
            .iter_mut()
            .for_each(|level| *level = (0.6 * shared + 0.8 * normal(&mut random)) as f32);
        let drive: f32 = EFFECTS
            .iter()
            .zip(&sample)
            .map(|(effect, level)| effect * level)
            .sum();
        sample[CANDIDATES] = drive + 0.8 * normal(&mut random) as f32;
    }
    let names = (b'A'..).take(CANDIDATES).map(char::from).collect_vec();
    let settings = InferenceSettings {
        method: InferenceMethod::LeastSquares,
        ..InferenceSettings::default()
    };
    let regulators = (0..CANDIDATES as u32).collect_vec();
    let edges = infer(&data, Some(&regulators), &settings, recorder.pool)
        .await?
        .edges;
    let fitted = edges
        .iter()
        .filter(|edge| edge.target as usize == CANDIDATES);
    let least_squares = fitted
        .map(|edge| [edge.source.into(), (edge.score * edge.sign.unit()).into()])
        .collect::<Vec<Place>>();

    let subsets = Subsets::new(Design::new(data.view(), CANDIDATES), 1, |_, _| true);
    let mut run = LassoPath::new(
        &subsets,
        0,
        CANDIDATES,
        &subsets.covariances(CANDIDATES).row(0).to_vec(),
    );
    let penalties = run.penalties();
    let mut path = Vec::new();
    for &penalty in &penalties {
        run.step(penalty);
        path.push(
            run.coefficients()
                .iter()
                .map(|&weight| f64::from(weight))
                .collect_vec(),
        );
    }
    let weights = least_squares
        .iter()
        .map(|place| &place[1])
        .chain(path.iter().flatten());
    let reach = 1.1 * weights.fold(0.1, |most, weight| weight.abs().max(most));
    let tone = |gene: usize| {
        if gene < EFFECTS.len() {
            Tone::Group(gene as u32)
        } else {
            Tone::Muted
        }
    };
    let used = |step: usize| {
        (0..CANDIDATES)
            .filter(|&gene| path[step][gene].abs() > 1e-6)
            .collect_vec()
    };
    for (step, penalty) in penalties.iter().enumerate() {
        let (now, before) = (used(step), used(step.saturating_sub(1)));
        let changed = |these: &[usize], those: &[usize]| {
            these
                .iter()
                .filter(|gene| !those.contains(gene))
                .map(|&gene| names[gene])
                .join(" and ")
        };
        let sentence = match (changed(&now, &before), changed(&before, &now)) {
            _ if step == 0 => {
                "The penalty is so high that no regulator is worth a weight.".to_owned()
            }
            (entered, _) if !entered.is_empty() => {
                format!("The penalty falls, and lets in {entered}.")
            }
            (_, left) if !left.is_empty() => {
                format!("The penalty falls, and others take over from {left}.")
            }
            _ => "The penalty falls. The weights grow, and no new regulator is worth letting in."
                .to_owned(),
        };
        let line = |gene: usize| {
            let weights = path[..=step]
                .iter()
                .map(|weights| weights[gene])
                .collect_vec();
            let legend = if gene < EFFECTS.len() {
                names[gene].to_string()
            } else {
                String::new()
            };
            (if gene < EFFECTS.len() {
                Mark::Line
            } else {
                Mark::Thread
            })
            .along(tone(gene), 1, &weights)
            .legend(&legend)
        };
        let weight = || Axis::new("Weight").spanning(-reach, reach);
        let steps = Axis::whole("Step (the penalty falls to the right)")
            .spanning(1.0, penalties.len() as f64);
        let bars = vec![
            Mark::Columns(0.7)
                .along(Tone::Muted, 0, &path[step])
                .tones((0..CANDIDATES).map(tone).collect())
                .legend("Lasso"),
            Mark::Dots
                .at(Tone::Ink, least_squares.clone())
                .legend("Least squares"),
        ];
        let panels = vec![
            Panel::chart(
                "The lasso path, on simulated data",
                steps,
                weight(),
                (0..CANDIDATES).map(line).collect(),
            ),
            Panel::chart(
                "The weights at this penalty",
                Axis::named(&names),
                weight(),
                bars,
            ),
        ];
        let real = now.iter().filter(|&&gene| gene < EFFECTS.len()).count();
        let values = [
            ("Price λ", fixed((*penalty).into(), 3)),
            ("Real regulators in", real.to_string()),
            ("False ones in", (now.len() - real).to_string()),
        ];
        recorder.show(sentence, panels, &values);
    }
    Ok(())
}

async fn simulated(
    recorder: &mut Recorder<'_>,
    genes: usize,
    samples: usize,
) -> Result<(Simulation, SimulationSettings)> {
    let settings = SimulationSettings {
        genes,
        regulators: genes / 5,
        samples,
        modulators: 0,
        knockouts: 0.0,
        hidden_activity: recorder.slider("Percent of activity hidden", 0.0, [0.0, 100.0, 5.0])?
            / 100.0,
        seed: recorder.seed()?,
        ..SimulationSettings::default()
    };
    Ok((simulate(&settings, recorder.pool).await?, settings))
}

pub async fn crowd(recorder: &mut Recorder<'_>) -> Result<()> {
    use InferenceMethod::{Clr, Community, Genie3, Lasso, Pearson};
    let (world, size) = simulated(recorder, 80, 50).await?;
    let gold = Gold {
        genes: size.genes,
        edges: world.edges.iter().map(Edge::ends).collect(),
        ..Gold::default()
    };
    let regulators = (0..size.regulators as u32).collect_vec();
    let methods = [
        (Pearson, "Pearson"),
        (Clr, "CLR"),
        (Lasso, "Lasso"),
        (Genie3, "GENIE3"),
        (Community, "Community"),
    ];
    let (mut series, mut values) = (Vec::new(), Vec::new());
    for (group, (method, name)) in (0..).zip(methods) {
        let settings = InferenceSettings {
            method,
            trees: 50,
            members: vec![Pearson, Clr, Lasso, Genie3],
            ..InferenceSettings::default()
        };
        let ranking = infer(
            &world.expression,
            Some(&regulators),
            &settings,
            recorder.pool,
        )
        .await?;
        let scored = score(
            ranking.predictions().map(|edge| edge.ends()),
            &gold,
            Rules::Dream5,
        )?;
        if group == 0 {
            series.push(
                Mark::Levels
                    .at(Tone::Muted, [[0.0, scored.chance]])
                    .legend("Guessing"),
            );
            values.push(("Guessing", fixed(scored.chance, 2)));
        }
        let curve = scored
            .curve()
            .into_iter()
            .map(|point| [point.recall, point.precision]);
        let (mark, tone) = if method == Community {
            (Mark::Line, Tone::Ink)
        } else {
            (Mark::Thread, Tone::Group(group))
        };
        series.push(mark.at(tone, curve).legend(name));
        values.push((name, fixed(scored.aupr, 2)));
        let action = if method == Community {
            "The community orders the edges by their mean rank in the four lists".to_owned()
        } else {
            format!("{} ranks the edges", method.label())
        };
        let x = Axis::new("Recall: share of the true edges found").spanning(0.0, 1.0);
        let y = Axis::new("Precision: share that is true").spanning(0.0, 1.02);
        let chart = Panel::chart(
            "Walking down each ranking of a simulated network",
            x,
            y,
            series.clone(),
        );
        recorder.show(
            format!(
                "{action}. The area under its curve is {}.",
                fixed(scored.aupr, 2)
            ),
            vec![chart],
            &values,
        );
    }
    Ok(())
}

pub async fn separation(recorder: &mut Recorder<'_>) -> Result<()> {
    let (world, size) = simulated(recorder, 200, 200).await?;
    let edges = world.edges.iter().map(Edge::ends).collect_vec();
    let classes = distributions(&world.expression, &edges, size.seed, recorder.pool)
        .await?
        .correlation;
    let line = |((correlations, relation), tone): ((&Vec<f32>, &Relation), Tone)| {
        let strengths = correlations
            .iter()
            .map(|r| f64::from(r.abs()))
            .collect_vec();
        Mark::Line
            .at(tone, histogram(&strengths, 1.0, 12))
            .legend(relation.label())
    };
    let series = classes
        .values
        .iter()
        .zip(Relation::ALL)
        .zip([Tone::Group(0), Tone::Group(1), Tone::Muted])
        .map(line);
    let x = Axis::new("Strength of correlation, |r|").spanning(0.0, 1.0);
    let chart = Panel::chart(
        "Three kinds of pair in a simulated network",
        x,
        Axis::new("Share of pairs"),
        series.collect(),
    );
    let [direct, coregulated] = classes.auroc.map(percent);
    let sentence = format!(
        "A regulator and its target correlate more strongly than an unrelated pair {direct} of the time. Guessing would give 50%."
    );
    recorder.show(
        sentence,
        vec![chart],
        &[
            ("Regulator and target", direct),
            ("Share a regulator", coregulated),
        ],
    );
    Ok(())
}
