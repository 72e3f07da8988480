//! Simulated expression as pipelines write it, among columns and rows that are no samples or genes.

use heatweave_formats::{MatrixOptions, Scale, Topic, Track, TrackKind, join, read_table};
use heatweave_science::random::stream;
use rand::RngExt;

use super::*;

const GENES: usize = 120;
const SAMPLES: [&str; 6] = ["ctrl1", "ctrl2", "ctrl3", "drugA", "drugB", "drugC"];

/// The value of a gene in a sample.
type Measure = fn(usize, usize) -> f64;
type Column = (String, Vec<String>);

fn uniform(seed: usize, gene: usize) -> f64 {
    stream(seed as u64, gene).random()
}

fn count(gene: usize, sample: usize) -> f64 {
    let level = (9.0 * uniform(1, gene)).exp() * f64::from(gene % 7 != 3);
    (level * [1.0, 1.3, 0.8, 1.1, 0.9, 1.5][sample] * (0.7 + 0.6 * uniform(2 + sample, gene)))
        .round()
}

fn cpm(gene: usize, sample: usize) -> f64 {
    let total: f64 = (0..GENES).map(|gene| count(gene, sample)).sum();
    1e6 * count(gene, sample) / total
}

fn logged(gene: usize, sample: usize) -> f64 {
    (cpm(gene, sample) + 1.5).log2()
}

fn intensity(gene: usize, sample: usize) -> f64 {
    1e5 * count(gene, sample)
}

fn p_value(gene: usize, sample: usize) -> f64 {
    uniform(20 + sample, gene).powi(2)
}

fn column(heading: &str, value: impl Fn(usize) -> f64) -> Vec<Column> {
    let spelled = |gene| ((1e3 * value(gene)).round() / 1e3).to_string();
    vec![(heading.to_owned(), (0..GENES).map(spelled).collect())]
}

/// A column for each sample, with its name in place of the `*`.
fn block(pattern: &str, value: Measure) -> Vec<Column> {
    named(&SAMPLES.map(|name| pattern.replace('*', name)), value)
}

fn named(headings: &[impl AsRef<str>], value: Measure) -> Vec<Column> {
    let own = |(sample, heading): (usize, &dyn AsRef<str>)| {
        column(heading.as_ref(), |gene| value(gene, sample))
    };
    headings
        .iter()
        .map(|heading| heading as _)
        .enumerate()
        .flat_map(own)
        .collect()
}

fn identifiers(heading: &str) -> Vec<Column> {
    column(heading, |gene| (gene * 7_919 % 1_009 * 97 + 11) as f64)
}

fn table(parts: &[Vec<Column>]) -> String {
    let columns = parts.concat();
    let row = |gene: usize| {
        format!(
            "GENE{gene}\t{}\n",
            columns.iter().map(|(_, cells)| &cells[gene]).join("\t")
        )
    };
    format!(
        "gene\t{}\n{}",
        columns.iter().map(|(heading, _)| heading).join("\t"),
        (0..GENES).map(row).join("")
    )
}

#[track_caller]
fn settled(text: &str, meaning: &MatrixOptions) -> ReadMatrix {
    let read = read_matrix(text.as_bytes(), 0, &ReadOptions::default(), meaning);
    let mut read = read.unwrap_or_else(|error| panic!("{error}"));
    read.settle_scale(meaning);
    read
}

#[track_caller]
fn assert_is(text: &str, value: Measure) -> ReadMatrix {
    let [read, clean] =
        [text, &table(&[block("*", value)])].map(|text| settled(text, &MatrixOptions::default()));
    assert!(
        shown(&read) == shown(&clean),
        "{}\n{}",
        &text[..300],
        &shown(&read)[..200]
    );
    read
}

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
fn rows_that_describe_or_sum_up_are_no_genes() {
    let with = |value, at: usize, rows: &str| {
        let text = table(&[block("*", value)]);
        let (before, after) = text.split_at(text.match_indices('\n').nth(at).unwrap().0 + 1);
        format!("{before}{}{after}", file(rows))
    };
    let described = "RIN 8.1 7.9 9 8.4 7.7 9.2 / Alter 45 61 33 52 70 48 / Smoker 0 1 1 0 0 1";
    assert_eq!(
        assert_is(&with(count, 0, described), count)
            .dataset
            .samples
            .tracks
            .len(),
        3
    );
    assert_is(
        &with(
            logged,
            0,
            "BMI 22 31 25 27 24 30 / OS␣months 4.5 61.2 33 52 70 48",
        ),
        logged,
    );
    assert_is(
        &with(
            count,
            50,
            "__no_feature 9 9 9 9 9 9 / N_ambiguous 1 2 3 4 5 6 / Total 7 7 7 7 7 7",
        ),
        count,
    );
    let totals = (0..6).map(|sample| (0..GENES).map(|gene| count(gene, sample)).sum::<f64>());
    assert_is(
        &with(count, GENES, &format!("Gesamt {}", totals.format(" "))),
        count,
    );
    let protein = settled(
        &with(logged, 0, "HLA␣class␣I 8.1 7.9 9.3 8.4 7.7 9.2"),
        &MatrixOptions::default(),
    );
    assert_eq!(protein.dataset.genes.names[0], "HLA class I");
    let mouse = with(count, 0, "Actb 45 61 33 52 70 48").replace("GENE", "Cd");
    assert_eq!(
        settled(&mouse, &MatrixOptions::default())
            .dataset
            .genes
            .names[0],
        "Actb"
    );
}

#[test]
fn a_first_row_of_numbers_names_the_samples_or_is_asked_about() {
    let under = |first: &str| file(first) + table(&[block("*", count)]).split_once('\n').unwrap().1;
    let doses = settled(
        &under("Konzentration 0 1 10 100 1000 5000"),
        &MatrixOptions::default(),
    );
    assert_eq!(doses.dataset.samples.names[5], "5000");
    assert_says(
        refusal(under("mCherry 310 12 977 45 230 118")),
        &["“mCherry”", "--header yes", "--header no"],
    );
    assert_eq!(
        settled(
            &under("TP53 310 12 977 45 230 118"),
            &MatrixOptions::default()
        )
        .dataset
        .values
        .nrows(),
        GENES + 1
    );
}

#[test]
fn long_tables_are_pivoted_in_any_order() {
    let clean = settled(&table(&[block("*", logged)]), &MatrixOptions::default());
    let long = |header: &str, row: &dyn Fn(usize, usize, f32) -> String| {
        let cells = (0..6).cartesian_product(0..GENES);
        let mut rows =
            cells.map(|(sample, gene)| row(gene, sample, clean.dataset.values[(gene, sample)]));
        format!("{header}\n{}\n", rows.join("\n"))
    };
    let by_sample = long("Probe,arm,Symbol,Messwert", &|gene, sample, value| {
        format!(
            "{},{},GENE{gene},{value}",
            SAMPLES[sample],
            &SAMPLES[sample][..4]
        )
    });
    let read = assert_is(&by_sample.replacen("Probe", "Sample", 1), logged);
    assert_eq!(
        tracks(&read.dataset.samples),
        "arm=ctrl,ctrl,ctrl,drug,drug,drug"
    );
    let typed = by_sample
        .replace(',', ";")
        .replace('.', ",")
        .replacen("Probe", "Sample", 1);
    assert_is(
        &typed.replace("drugB;drug;GENE7;", "DRUGB;drug;Gene7;"),
        logged,
    );
    let by_day = long("gene,Tag,Messwert", &|gene, sample, value| {
        format!("GENE{gene},{},{value}", 2 * sample)
    });
    let by_two = long("gene,arm,replicate,value", &|gene, sample, value| {
        format!(
            "GENE{gene},{},{},{value}",
            ["a", "b"][sample / 3],
            sample % 3
        )
    });
    for (text, names) in [
        (by_day, "0 2 4 6 8 10"),
        (by_two, "a_0 a_1 a_2 b_0 b_1 b_2"),
    ] {
        let dataset = settled(&text, &MatrixOptions::default()).dataset;
        assert_eq!(dataset.samples.names.join(" "), names);
        assert_eq!(dataset.values, clean.dataset.values);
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
fn a_row_in_plain_words_is_a_gene_unless_its_values_say_otherwise() {
    let counts = table(&[block("*", count)]);
    let with = |row: &str| counts.replacen('\n', &format!("\n{}", file(row)), 1);
    let transgene = settled(
        &with("Luciferase 310 12 977 45 230 118"),
        &MatrixOptions::default(),
    );
    assert_eq!(transgene.dataset.genes.names[0], "Luciferase");
    assert_says(
        refusal(with("Alter 45 61 33 52 70 48")),
        &["“Alter”", "--row '#2=annotation'"],
    );
    let at_the_foot = assert_is(
        &(counts + &file("age 45 61 33 52 70 48 / batch 1 1 2 2 1 2")),
        count,
    );
    assert_eq!(
        tracks(&at_the_foot.dataset.samples),
        "age=45,61,33,52,70,48 batch=1,1,2,2,1,2"
    );
}

#[test]
fn an_instruments_long_table_is_pivoted_whatever_comes_first() {
    let cells = itertools::iproduct!(["wt", "ko"], [0, 6], [1, 2], ["ACTB", "IL6", "TNF"]).zip(0..);
    let row = |((line, hours, replicate, gene), well): ((&str, u8, u8, &str), u8)| {
        format!("W{well},{line},{hours},{replicate},{gene},2{well}e-1")
    };
    let text = format!(
        "Well,line,hours,rep,Target Name,CT\n{}\n",
        cells.map(row).join("\n")
    )
    .replace(",25e-1", ",Undetermined");
    let dataset = settled(&text, &MatrixOptions::default()).dataset;
    assert_eq!(dataset.genes.names, ["ACTB", "IL6", "TNF"]);
    assert_eq!(
        (
            dataset.samples.names.len(),
            dataset.samples.names[7].as_str()
        ),
        (8, "ko_6_2")
    );
    assert!(dataset.values[(2, 1)].is_nan() && dataset.values[(2, 7)] == 22.3);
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
