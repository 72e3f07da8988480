//! Collections of gene sets, names with spaces, and the classes of CLS.

use heatweave_formats::{GeneList, read_collection, read_gene_sets, read_table};

use super::*;

#[track_caller]
fn sets(sketch: &str) -> String {
    let sets =
        read_gene_sets(file(sketch).as_bytes()).unwrap_or_else(|error| panic!("{sketch}: {error}"));
    sets.iter()
        .map(|set| format!("{}: {}", set.name, set.genes.join(" ")))
        .join("; ")
}

#[test]
fn a_collection_is_read_in_any_layout() {
    for sketch in [
        "p53 na TP53 MDM2 ATM / myc na MYC MAX TP53",
        "p53 http://a.org/p53 TP53 MDM2 ATM / myc myc MYC MAX TP53",
        "#␣made␣by␣me / p53 TP53 MDM2 ATM / myc MYC MAX TP53",
        "p53 TP53 / p53 MDM2 / p53 ATM / myc MYC / myc MAX / myc TP53",
        "TP53,p53 / MDM2,p53 / ATM,p53 / MYC,myc / MAX,myc / TP53,myc",
        "gene term / TP53 p53 / MDM2 p53 / ATM p53 / MYC myc / MAX myc / TP53 myc / TP53 myc",
        ",ont,gene / 1,p53,TP53 / 2,p53,MDM2 / 3,p53,ATM / 4,myc,MYC / 5,myc,MAX / 6,myc,TP53",
        "p53 KEGG TP53 MDM2 ATM / myc BIOCARTA MYC MAX TP53",
        "#name description genes / p53 na TP53 MDM2 ATM / myc na MYC MAX TP53",
        "p53  TP53,1.0 MDM2,1.0 ATM,1.0 / myc  MYC,1.0 MAX,1.0 TP53,1.0",
        "term genes / p53 TP53,␣MDM2,␣ATM / myc MYC/MAX/TP53",
        "p53 TP53;MDM2;ATM / myc MYC;MAX;TP53",
        "p53,myc / TP53,MYC / MDM2,MAX / ATM,TP53",
        "p53 myc / na na / TP53 MYC / MDM2 MAX / ATM TP53",
        "Gene␣stable␣ID Gene␣name GO␣term␣name / E1 TP53 p53 / E2 MDM2 p53 / E3 ATM p53 / \
         E4 MYC myc / E5 MAX myc / E1 TP53 myc",
        "gs_cat gs_name entrez_gene gene_symbol gs_id / H p53 1 TP53 M1 / H p53 2 MDM2 M1 / H p53 3 ATM M1 / \
         H myc 4 MYC M2 / H myc 5 MAX M2 / H myc 1 TP53 M2",
    ] {
        assert_eq!(
            sets(sketch),
            "p53: TP53 MDM2 ATM; myc: MYC MAX TP53",
            "{sketch}"
        );
    }
    assert_eq!(
        sets("signature genes␣up TP53 MDM2 / other x␣y EGFR KRAS"),
        "signature: TP53 MDM2; other: EGFR KRAS"
    );
    assert_eq!(
        sets("p53,ras,wnt / TP53,EGFR,APC / MDM2,KRAS, / ATM,,"),
        "p53: TP53 MDM2 ATM; ras: EGFR KRAS; wnt: APC"
    );
    assert_eq!(
        sets("a LAB TP53 MYC / b LAB ATM / c LAB MAX JUN"),
        "a: TP53 MYC; b: ATM; c: MAX JUN"
    );
    assert_eq!(sets("purines na ADE5,7 ADE1"), "purines: ADE5,7 ADE1");
    assert_eq!(
        sets("7157 GO:01 / 7157 GO:02 / 4609 GO:03"),
        "GO:01: 7157; GO:02: 7157; GO:03: 4609"
    );
    assert_eq!(
        sets("a M10 TP53 MYC / b M11 ATM / c M5 MAX M6"),
        "a: TP53 MYC; b: ATM; c: MAX M6"
    );
    assert_eq!(
        sets("#1 na TP53 MYC / #␣a␣remark / #2 na ATM"),
        "#1: TP53 MYC; #2: ATM"
    );
}

#[test]
fn a_table_that_reads_both_ways_asks() {
    let table = file("MYC TP53 / MYC ATM / JUN TP53 / JUN ATM");
    let error = read_collection(table.as_bytes(), None).unwrap_err();
    assert_says(
        error.to_string(),
        &["--sets-layout 1,2", "--sets-layout 2,1"],
    );
    let (sets, _) = read_collection(table.as_bytes(), Some("2,1")).unwrap();
    assert_eq!(
        (&*sets[0].name, sets[0].genes.join(" ")),
        ("TP53", "MYC JUN".to_owned())
    );
}

#[test]
fn a_name_may_have_spaces() {
    for (text, names) in [
        ("TP53\nHLA class I\nMYC", "TP53|HLA class I|MYC"),
        ("HLA class I", "HLA class I"),
        (
            "HLA class I\nMHC II\nS6 ribosomal protein",
            "HLA class I|MHC II|S6 ribosomal protein",
        ),
        ("TP53, HLA class I, MYC", "TP53|HLA class I|MYC"),
        ("TP53\nCyclin D1\nMYC", "TP53|Cyclin D1|MYC"),
        ("Trp53 Myc C3", "Trp53|Myc|C3"),
        ("tp53 myc egfr", "tp53|myc|egfr"),
        ("TP53 MYC\nATM\nEGFR", "TP53|MYC|ATM|EGFR"),
    ] {
        assert_eq!(
            GeneList::read(text.as_bytes())
                .unwrap()
                .names(|_| false)
                .join("|"),
            names
        );
    }
}

#[test]
fn known_names_tell_one_name_from_several() {
    let known = "TP53|MDM2|C1orf112|BRCA1|egfr|dpp|wg|Notch|NF-kB p65|HLA class I|C3";
    for (text, names) in [
        ("TP53 MDM2 C1orf112\nATM\nMYC", "TP53|MDM2|C1orf112|ATM|MYC"),
        ("TP53\nBRCA1 p53\nMYC", "TP53|BRCA1|p53|MYC"),
        ("TP53 MDM2 ATM egfr", "TP53|MDM2|ATM|egfr"),
        ("dpp wg Notch hedgehog", "dpp|wg|Notch|hedgehog"),
        ("NF-kB p65", "NF-kB p65"),
        (
            "HLA class I\ncomplement factor C3",
            "HLA class I|complement factor C3",
        ),
        (
            "TP53\nCyclin D1\nMHC class II\nIL-2 receptor",
            "TP53|Cyclin D1|MHC class II|IL-2 receptor",
        ),
    ] {
        let list = GeneList::read(text.as_bytes()).unwrap();
        assert_eq!(
            list.names(|name| known.split('|').contains(&name))
                .join("|"),
            names
        );
    }
}

#[test]
fn cls_keeps_its_order_and_says_where_gsea_differs() {
    let read = |labels: &str| {
        read_table(
            format!("3 2 1\n# WT MUT\n{labels}\n").as_bytes(),
            &ReadOptions::default(),
        )
        .unwrap()
    };
    let reversed = read("1 0 0");
    assert_eq!(reversed.columns[0].values, ["MUT", "WT", "WT"]);
    assert_eq!(reversed.columns[0].levels().0, ["WT", "MUT"]);
    assert_says(reversed.notices.concat(), &["GSEA", "the other way round"]);
    assert!(read("0 1 1").notices.is_empty() && read("b a a").notices.is_empty());
}
