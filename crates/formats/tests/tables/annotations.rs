//! Tables of text, joins, gene lists and looking genes up.

use heatweave_formats::{GeneList, Lookup, Side, Table, join, read_gene_sets, read_table};

use super::*;

fn table(sketch: &str) -> Table {
    read_table(file(sketch).as_bytes(), &ReadOptions::default()).unwrap()
}

fn columns(sketch: &str) -> String {
    tracks(&Axis {
        names: Vec::new(),
        tracks: table(sketch).columns,
    })
}

#[test]
fn a_clinical_table_keeps_text_and_respells_numbers() {
    for sketch in [
        "id time arm / 01 1.5 none / 02 NA NA",
        "Trial␣7 / id;time;arm; / 01;1,5;none; / 02;-;;",
        "#Patient Months Arm / #1 1 1 / id time arm / 01 1.5 none / 02 [Not␣Available]",
        "id time arm /  (months)  / 01 1.5 none / 02 n/a  / Total 1.5 ",
    ] {
        assert_eq!(columns(sketch), "id=01,02 time=1.5, arm=none,", "{sketch}");
    }
    assert_eq!(
        columns("time event / 1.234 1 / 5 0"),
        "time=1.234,5 event=1,0"
    );
    assert_eq!(columns("age / s1 61 / s2 45"), "column 1=s1,s2 age=61,45");
    assert_eq!(columns("s1 61 / s2 45"), "column 1=s1,s2 column 2=61,45");
    let table = table("Days_to_death event /  / 5 1");
    assert_eq!(
        (table.position("days to death"), &table.lines[..]),
        (Some(0), &[3][..])
    );
    assert_says(
        table.column("age").unwrap_err().to_string(),
        &["“age”", "Days_to_death, event"],
    );
}

#[test]
fn a_table_joins_however_its_names_were_mangled() {
    for sketch in [
        "sample group / B-2 y / 01005 x / other z",
        "group id / x X01005 / y b.2",
        "sample group / 1005 x / b_2 y",
        "sample 01005 B-2 / group x y",
    ] {
        let mut dataset = read("gene 01005 B-2 c / g1 1 2 3").dataset;
        let joined = join(&mut dataset, &table(sketch)).unwrap();
        assert_eq!(tracks(&dataset.samples), "group=x,y,", "{sketch}");
        assert_eq!((joined.side, joined.matched), (Side::Samples, 2));
        assert_says(
            joined.to_string(),
            &["Matched 2 of 3 samples", "Not in the table: c."],
        );
    }
}

#[test]
fn a_join_finds_its_side_and_loses_nothing() {
    let mut dataset = read("probe a b / p1 1 2 / p2 3 4").dataset;
    let joined = join(
        &mut dataset,
        &table("probe symbol / p2 MYC / p1 TP53 / p1 WRAP53"),
    )
    .unwrap();
    assert_eq!(
        (joined.side, joined.conflicting),
        (Side::Genes, vec!["p1".to_owned()])
    );
    join(&mut dataset, &table("gene role / myc oncogene")).unwrap();
    join(&mut dataset, &table("probe role / p1 other")).unwrap();
    assert_eq!(
        tracks(&dataset.genes),
        "symbol=TP53,MYC role=,oncogene role (2)=other,"
    );
    join(&mut dataset, &table("a x / b y")).unwrap();
    assert_eq!(tracks(&dataset.samples), "column 2=x,y");
    let error = join(&mut dataset, &table("id age / q 5")).unwrap_err();
    assert_says(error.to_string(), &["“a”", "“p1”", "“q”"]);
}

#[test]
fn a_patients_row_goes_to_each_of_their_samples() {
    let paired = || read("gene P1_T P1_N P10_T P10_N / g1 1 2 3 4").dataset;
    let patients = table("Patient␣ID age / P10 70 / P1 45");
    let mut dataset = paired();
    join(&mut dataset, &patients).unwrap();
    assert_eq!(
        tracks(&dataset.samples),
        "Patient ID=P1,P1,P10,P10 age=45,45,70,70"
    );

    let mut dataset = read("gene a b c / g1 1 2 3").dataset;
    join(&mut dataset, &table("sample donor / a P1 / b P10 / c P1")).unwrap();
    join(&mut dataset, &patients).unwrap();
    assert_eq!(tracks(&dataset.samples), "donor=P1,P10,P1 age=45,70,45");

    let of_samples = table("patient tissue / P1 tumour / P1 normal / P10 tumour / P10 normal");
    assert_says(
        join(&mut paired(), &of_samples).unwrap_err().to_string(),
        &["No column", "“P1_T”"],
    );
}

#[test]
fn cls_labels_samples_in_order() {
    for labels in ["ALL␣AML␣ALL", "0␣1␣0", "b␣a␣b"] {
        let mut dataset = read("gene a b c / g1 1 2 3").dataset;
        join(
            &mut dataset,
            &table(&format!("3␣2␣1 / #␣ALL␣AML / {labels}")),
        )
        .unwrap();
        assert_eq!(tracks(&dataset.samples), "class=ALL,AML,ALL");
    }
    assert_eq!(columns("#numeric / #Time / 0␣2.5␣5"), "Time=0,2.5,5");
    let error = join(
        &mut read("gene a / g 1").dataset,
        &table("2␣2␣1 / #␣x␣y / 0␣1"),
    )
    .unwrap_err();
    assert_says(error.to_string(), &["2 samples", "has 1"]);
}

#[test]
fn gene_lists_are_read_as_pasted() {
    for sketch in [
        "TP53 / MYC /  / EGFR / MYC",
        "TP53,␣MYC;␣EGFR",
        "TP53␣MYC / EGFR",
        "Gene␣symbol / TP53 / MYC / EGFR",
        "#␣mine / rank,gene,note / 1,TP53,up / 2,MYC,up / 3,EGFR,down",
        "hit score / TP53 2.5 / MYC 1 / EGFR -1",
        "c(\"TP53\",␣\"MYC\",␣\"EGFR\")",
        "['TP53',␣'MYC',␣'EGFR']",
    ] {
        assert_eq!(
            GeneList::read(file(sketch).as_bytes())
                .unwrap()
                .names(|_| false),
            ["TP53", "MYC", "EGFR"],
            "{sketch}"
        );
    }
    assert_eq!(
        GeneList::read(&b"7157, 4609\n1956, 1"[..])
            .unwrap()
            .names(|_| false),
        ["7157", "4609", "1956", "1"]
    );
}

#[test]
fn gene_sets_may_differ_in_length() {
    let sets = read_gene_sets(file("One␣set  A B A  / Two about C").as_bytes()).unwrap();
    let sets = sets
        .iter()
        .map(|set| format!("{}: {}", set.name, set.genes.join(" ")))
        .collect_vec();
    assert_eq!(sets, ["One set: A B", "Two: C"]);
}

#[test]
fn the_closest_spelling_of_a_gene_wins() {
    let genes =
        read("id symbol a / ENSG01.4 TP53 1 / p2 Tp53␣///␣MYC 1 / Dl x 1 / dl y 1 / CD4+ z 1")
            .dataset
            .genes;
    let lookup = Lookup::new(&genes);
    let rows = ["tp53", " myc", "ENSG01", "dl", "DL", "CD4-", ""].map(|name| lookup.rows(name));
    assert_eq!(rows, [&[0, 1][..], &[1], &[0], &[3], &[2, 3], &[], &[]]);
    let found = lookup.find_all(["MYC", "TP53", "nope"]);
    assert_eq!(
        (&found.rows[..], found.notice("gene").unwrap().as_str()),
        (&[1, 0][..], "1 gene not found: nope.")
    );
}
