//! From genes to their regulators: activities, and modules of co-expression.

use itertools::Itertools;

use crate::{File, assert_close, example, refusal, run, succeed};

fn prostate() -> String {
    example("prostate_li/counts.tsv.gz")
}

#[test]
fn androgen_activates_its_receptor() {
    let markers = File::of(succeed(&["markers", &prostate(), "--track", "group"]).0);
    let found = run(&["activity", markers.path()]);
    let at = found
        .column("regulator")
        .iter()
        .position(|name| *name == "AR")
        .unwrap();
    assert!(
        at < 3 && found.numbers("activity")[at] > 0.0,
        "{:?}",
        &found.rows[..4]
    );

    let samples = run(&["sample-activities", &prostate()]);
    let scores = samples.rows.iter().find(|row| row[0] == "AR").unwrap();
    let is_active = scores[1..]
        .iter()
        .map(|score| score.parse::<f64>().unwrap() > 0.0);
    assert!(
        is_active.eq([false, false, false, false, true, true, true]),
        "{scores:?}"
    );
}

#[test]
fn targets_are_read_as_people_write_them() {
    let ranks = File::table("gene t / A 4 / B 3 / C -3 / D 0.5 / E -0.2 / F 0.1 / G -1");
    let spellings = [
        "regulator target sign / X A 1 / X B 1 / X C -1 / Y D 1 / Y E 1 / Y G 1",
        "X A 1 / X B 1 / X C -1 / Y D 1 / Y E 1 / Y G 1",
        "X A + / X B + / X C - / Y D + / Y E + / Y G +",
        "source TF target direction / chip X A A / chip X B up / chip X C suppresses / chip Y D A / chip Y E A / chip Y G A",
        "Mode Target TF / Activation a X / + b X / Repression c X / Unknown d Y / + e Y / + g Y / + g Y / + f Y / - f Y",
    ];
    for text in spellings {
        let targets = File::table(text);
        let found = run(&[
            "activities",
            ranks.path(),
            "--targets",
            targets.path(),
            "--min-targets",
            "3",
        ]);
        assert_eq!(found.column("targets"), ["3", "3"], "{text}");
        // The t of scipy.stats.linregress.
        assert_close(&found.numbers("activity"), &[8.9764, -0.6624], 1e-3);
        assert!(
            refusal(&["activities", ranks.path(), "--targets", targets.path()])
                .contains("--min-targets")
        );
    }
}

#[test]
fn influenza_has_an_interferon_module_whatever_the_order_of_the_rows() {
    let [matrix, sheet] =
        ["expression.tsv.gz", "samples.tsv"].map(|file| example(&format!("flu_timecourse/{file}")));
    let on = |command, matrix: &str, more: &[&str]| {
        run(&[&[command, matrix, "--join", &sheet, "--genes", "700"], more].concat())
    };
    let genes = on("coexpression", &matrix, &["--print=module-genes"]);
    let module = &genes.rows.iter().find(|row| row[0] == "IRF7").unwrap()[2];
    let traits = on("coexpression", &matrix, &["--print", "module-traits"]).rows;
    let with_symptoms = traits
        .iter()
        .find(|row| row[0] == *module && row[1] == "Condition: sx")
        .unwrap();
    assert!(
        with_symptoms[2].parse::<f64>().unwrap() > 0.4,
        "{with_symptoms:?}"
    );
    let meaning = on("module-meaning", &matrix, &["--sets", "hallmark"]).rows;
    let best = |kind| {
        &meaning
            .iter()
            .find(|row| row[0] == *module && row[1] == kind)
            .unwrap()[2]
    };
    assert!(best("function").contains("INTERFERON"), "{meaning:?}");
    assert!(
        ["IRF", "STAT"]
            .iter()
            .any(|family| best("regulator").starts_with(family)),
        "{meaning:?}"
    );

    let (text, _) = succeed(&["table", &matrix]);
    let reversed = File::of(
        text.lines()
            .take(1)
            .chain(text.lines().skip(1).collect_vec().into_iter().rev())
            .join("\n"),
    );
    assert_eq!(
        on("coexpression", reversed.path(), &["--print=module-genes"]).column("gene"),
        genes.column("gene")
    );
}

#[test]
fn too_few_samples_are_sent_to_activities() {
    let few = File::table("gene a b c d / g1 1 2 3 4 / g2 2 1 4 3");
    assert!(refusal(&["coexpression", few.path()]).contains("Regulators"));
}
