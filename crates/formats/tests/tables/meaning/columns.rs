//! Which columns are samples.

use super::*;

#[test]
fn numbers_that_describe_genes_are_no_samples_under_any_heading() {
    let mean = |first: usize, value: Measure| {
        move |gene| {
            (first..first + 3)
                .map(|sample| value(gene, sample))
                .sum::<f64>()
                / 3.0
        }
    };
    let lengths = column("Länge", |gene| (400.0 + 9e3 * uniform(9, gene)).round());
    let total = column("alle", |gene| {
        (0..6).map(|sample| count(gene, sample)).sum()
    });
    let counts = block("*", count);
    for parts in [
        [identifiers("Kennung"), lengths, counts.clone()],
        [counts.clone(), total, identifiers("x")],
        [
            counts.clone(),
            column("m1", mean(0, count)),
            column("m2", mean(3, count)),
        ],
    ] {
        assert_eq!(
            assert_is(&table(&parts), count).dataset.genes.tracks.len(),
            2
        );
    }
    let german =
        table(&[identifiers("Kennung"), counts, column("m", mean(0, count))]).replace('.', ",");
    let described = assert_is(&german, count).dataset.genes.tracks;
    assert_eq!(
        [described[0].kind, described[1].kind],
        [TrackKind::Text, TrackKind::Number]
    );
    let change = column("Änderung", |gene| 4.0 * uniform(8, gene) - 2.0);
    let statistics = [
        change,
        column("sig", |gene| p_value(gene, 0)),
        block("*", logged),
        column("m", mean(3, logged)),
    ];
    assert_is(&table(&statistics), logged);
    let detection = block("*", cpm)
        .into_iter()
        .interleave(block("Nachweis", p_value))
        .collect();
    assert_is(&table(&[detection]), cpm);
}

#[test]
fn samples_stay_samples_however_they_differ() {
    let failed = column("blank", |gene| f64::from(gene % 5 == 0));
    let deep = column("deep", |gene| 40.0 * count(gene, 0) + (gene % 3) as f64);
    let read = settled(
        &table(&[failed, block("*", count), deep]),
        &MatrixOptions::default(),
    );
    assert_eq!(read.dataset.values.ncols(), 8);
    for (headings, value) in [
        ("WT_1 WT_2 WT_3 KO_1 KO_2 KO_3", count as Measure),
        ("D1 D2 D3 D1_CQ D2_CQ D3_CQ", count),
        (
            "PD1 PD2 PD3 PD1_corrected PD2_corrected PD3_corrected",
            logged,
        ),
        ("CT CQ Rapa", logged),
        ("ctrl_1 ctrl_2 ctrl_3 ko_1 ko_2 ko_3", |gene, sample| {
            count(gene, sample) * [1.0, 1.013][sample / 3]
        }),
        ("WT KO HET WT_LPS KO_LPS HET_LPS", count),
        ("P1_norm P2_norm P3_norm P1_tum P2_tum P3_tum", cpm),
        ("MS_1 MS_2 MS_3 signal_1 signal_2 signal_3", logged),
        (
            "A_r1_counts A_r2_counts A_r3_counts B_r1_counts B_r2_counts B_r3_counts",
            count,
        ),
    ] {
        let text = table(&[named(&headings.split(' ').collect_vec(), value)]);
        assert_eq!(
            settled(&text, &MatrixOptions::default())
                .dataset
                .samples
                .names
                .join(" "),
            headings
        );
    }
}

#[test]
fn one_block_is_read_and_the_others_are_offered() {
    let cases: [(&[Vec<Column>], Measure, &str); 9] = [
        (
            &[
                block("* Intensity", cpm),
                block("* MaxLFQ Intensity", intensity),
                block("* Spectral Count", count),
            ],
            intensity,
            "Intensity",
        ),
        (
            &[
                block("* mean", cpm),
                block("* SEM", |gene, sample| cpm(gene, sample) / 9.0),
            ],
            cpm,
            "SEM",
        ),
        (
            &[
                block("*", cpm),
                block("*_SD", |gene, sample| {
                    cpm(gene, sample) * uniform(40 + sample, gene) / 4.0
                }),
            ],
            cpm,
            "SD",
        ),
        (
            &[
                block("*_fpkm", cpm),
                block("*_count", count),
                identifiers("start"),
            ],
            count,
            "fpkm",
        ),
        (&[block("*", count), block("norm.*", cpm)], count, "norm"),
        (&[block("*", count), block("*", cpm)], count, "repeated"),
        (
            &[block("* roh", count), block("* skaliert", cpm)],
            count,
            "skaliert",
        ),
        (
            &[
                block("*.AVG_Signal", cpm),
                block("*.Detection Pval", p_value),
            ],
            cpm,
            "Detection Pval",
        ),
        (
            &[
                block("Peptides *", count),
                block("iBAQ *", cpm),
                block("LFQ intensity *", intensity),
            ],
            intensity,
            "iBAQ",
        ),
    ];
    for (parts, value, other) in cases {
        let text = table(parts);
        let read = assert_is(&text, value);
        let guess = read
            .guesses
            .iter()
            .find(|guess| guess.topic == Topic::Block)
            .unwrap();
        assert!(
            guess.candidates.iter().any(|block| block.value == other),
            "{guess}"
        );
        let changed = settled(
            &text,
            &MatrixOptions {
                block: Some(other.to_owned()),
                ..MatrixOptions::default()
            },
        );
        assert_eq!(changed.dataset.samples.names, SAMPLES);
        assert_ne!(shown(&changed), shown(&read));
    }
}

#[test]
fn a_header_longer_than_its_trimmed_rows_is_no_title() {
    let notes = "\tnote\tsites\tplaces\tflag";
    let text = table(&[block("*", count)]).replacen('\n', &format!("{notes}\n"), 1);
    assert_is(
        &text.replacen("\nGENE9\t", "\tx\ty\tz\tw\nGENE9\t", 1),
        count,
    );
}

#[test]
fn stray_cells_beside_a_saved_sheet_are_set_aside() {
    let padded = table(&[block("*", count)]).replace('\n', "\t\t\n") + "\t\t\t\t\t\t\t\t17\n";
    assert_says(
        assert_is(&padded, count).notices.concat(),
        &["stray", "“17”", "column 9"],
    );
}

#[test]
fn rules_overrule_every_role() {
    let rules = |rules: &[&str]| rules.iter().map(|rule| rule.parse().unwrap()).collect();
    let meaning = MatrixOptions {
        columns: rules(&["#2=names", "length=sample", "*_old=ignored", "b=annotation"]),
        rows: rules(&["#3=names", "spike*=ignored", "w=annotation", "total=gene"]),
        ..MatrixOptions::default()
    };
    let text = file(
        "id sym L A B C / x y 1 2 3 4 / id sym length a b a_old / w w 5 6 7 8 / p1 spike1 oops 1 1 1 / p2 Total 1 2 3 4",
    );
    let read = settled(&text, &meaning);
    assert_eq!(shown(&read), "length a / y 1 2 / Total 1 2");
    assert_eq!(tracks(&read.dataset.samples), "sym=L,A w=5,6");
    assert_eq!(tracks(&read.dataset.genes), "id=x,p2 b=3,3");
}

#[test]
fn in_a_small_panel_an_odd_sample_stays_or_is_asked_about() {
    let panel = |parts: &[Vec<Column>]| table(parts).lines().take(21).join("\n");
    let level: Measure = |gene, sample| {
        (1e3 * (1.0 + 9.0 * uniform(1, gene)) * (1.0 + uniform(2 + sample, gene) / 9.0)).round()
    };
    let other = |heading| {
        column(heading, |gene| {
            (1e3 * (1.0 + 9.0 * uniform(30, gene))).round()
        })
    };
    let few = panel(&[
        named(&["Normal1", "Normal2", "Normal3"], level),
        other("Tumour"),
    ]);
    assert_eq!(
        settled(&few, &MatrixOptions::default())
            .dataset
            .values
            .ncols(),
        4
    );
    let many = panel(&[block("*", level), other("blood")]);
    assert_says(
        refusal(&many),
        &[
            "“blood”",
            "--column '#8=sample'",
            "--column '#8=annotation'",
        ],
    );
    let answered = MatrixOptions {
        columns: vec!["#8=sample".parse().unwrap()],
        ..MatrixOptions::default()
    };
    assert_eq!(settled(&many, &answered).dataset.values.ncols(), 7);
    let headed = settled(
        &panel(&[block("*", level), other("Gen-ID")]),
        &MatrixOptions::default(),
    );
    assert_says(
        headed.notices.concat(),
        &["Not taken for samples: Gen-ID", "identifiers"],
    );
}

#[test]
fn merged_cells_above_repeated_headings_name_their_groups() {
    let text = format!(
        "\tControl\t\t\tDrug\t\t\n{}",
        table(&[named(&["r1", "r2", "r3", "r1", "r2", "r3"], count)])
    );
    let names = settled(&text, &MatrixOptions::default())
        .dataset
        .samples
        .names;
    assert_eq!(names[2..4], ["Control r3", "Drug r1"]);
}
