//! Scales, zeros and labels.

use super::*;

#[test]
fn the_scale_and_the_zeros_follow_the_values() {
    fn z_score(gene: usize, sample: usize) -> f64 {
        let moments =
            heatweave_science::summary::Moments::of((0..6).map(|sample| logged(gene, sample)));
        moments.z_score(logged(gene, sample))
    }
    let cases: [(Measure, Scale, bool); 8] = [
        (count, Scale::Counts, false),
        (cpm, Scale::Amounts, false),
        (logged, Scale::Log2, false),
        (
            |gene, sample| logged(gene, sample) - logged(gene, 0),
            Scale::Log2,
            false,
        ),
        (z_score, Scale::Standardised, false),
        (p_value, Scale::Unknown, false),
        (intensity, Scale::Amounts, true),
        (
            |gene, sample| intensity(gene, sample).max(1.0).log2(),
            Scale::Log2,
            true,
        ),
    ];
    for (case, (value, scale, has_gaps)) in cases.into_iter().enumerate() {
        let dataset = settled(&table(&[block("*", value)]), &MatrixOptions::default()).dataset;
        assert_eq!(
            (dataset.scale, dataset.values.iter().any(|x| x.is_nan())),
            (scale, has_gaps),
            "case {case}"
        );
    }
}

#[test]
fn labels_are_one_whatever_their_unicode() {
    let mut dataset = read("gene Zoe\u{308} 5␣\u{B5}M / g 1 2").dataset;
    let sheet = file("sample arm / Zo\u{EB} cafe\u{301} / 5\u{A0}\u{3BC}M caf\u{E9}");
    let joined = join(
        &mut dataset,
        &read_table(sheet.as_bytes(), &ReadOptions::default()).unwrap(),
    )
    .unwrap();
    assert_eq!(
        (joined.matched, dataset.samples.tracks[0].levels().0.len()),
        (2, 1)
    );
    let doses = Track::new(
        "dose",
        ["1 \u{B5}M", "1 \u{3BC}M", "none"]
            .map(str::to_owned)
            .into(),
    );
    assert_eq!(doses.levels().1, [Some(0), Some(0), Some(1)]);
}

#[test]
fn a_sheet_joins_by_any_column_and_despite_padding() {
    let wide = (0..15).map(|column| format!("x{column}")).join(" ");
    for sheet in [
        format!("{wide} library arm / {wide} S1 a / {wide} s_2 b"),
        "[Header]   / Date 2020  / [Data]   / Sample_ID index arm / S01 AC a / S02 GT b".to_owned(),
    ] {
        let mut dataset = read("gene S01 S02 / g 1 2").dataset;
        join(
            &mut dataset,
            &read_table(file(&sheet).as_bytes(), &ReadOptions::default()).unwrap(),
        )
        .unwrap();
        assert_eq!(dataset.samples.track("arm").unwrap().values, ["a", "b"]);
    }
}
