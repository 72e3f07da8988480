//! Which rows are genes, and long tables.

use super::*;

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
