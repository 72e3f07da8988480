//! GCT, GEO, featureCounts, Cluster 3.0 and workbooks.

use std::io::{Cursor, Write};

use zip::{ZipWriter, write::SimpleFileOptions};

use super::*;

#[test]
fn gct_1_2_with_or_without_descriptions() {
    assert_all_read_as(
        &[
            "#1.2   / 2 2  / Name a b / g1 1 2 / g2 3 4",
            "#1.2 / 2 2 / Name Description a b / g1 7157 1 2 / g2 na 3 4",
            "#1.2,,, / 2,2,, / Name,Description,a,b / g1,x,1,2 / g2,y,3,4",
        ],
        "a b / g1 1 2 / g2 3 4",
    );
    assert_says(
        read("#1.2 / 5 2 / Name a b / g1 1 2").notices.join(" "),
        &["5 rows", "has 1"],
    );
}

#[test]
fn gct_1_3_has_tracks_of_numbers_too() {
    let matrix = read("#1.3 / 1 2 1 1 / id sym a b / group na x y / p1 TP53 1 2");
    assert_eq!(shown(&matrix), "a b / p1 1 2");
    assert_eq!(tracks(&matrix.dataset.genes), "sym=TP53");
    assert_eq!(tracks(&matrix.dataset.samples), "group=x,y");
    let numbers = read("#1.3 / 1 2 1 1 / id n a b / plate -666 7 -666 / p1 5 1 2");
    assert_eq!(shown(&numbers), "a b / p1 1 2");
    assert_eq!(tracks(&numbers.dataset.samples), "plate=7,");
}

const SERIES: &str = "!Series_title \"A␣study\" /  / !Sample_characteristics_ch1 \"sex:␣F\" \"age:␣61\" / \
    !Sample_characteristics_ch1 \"age:␣45\" \"\" / !series_matrix_table_begin / \"ID_REF\" \"GSM1\" \"GSM2\"";

#[test]
fn geo_characteristics_go_by_their_keys() {
    let matrix = read(&format!(
        "{SERIES} / \"p1\" 1 null / !series_matrix_table_end"
    ));
    assert_eq!(shown(&matrix), "GSM1 GSM2 / p1 1 NaN");
    assert_eq!(tracks(&matrix.dataset.samples), "sex=F, age=45,61");
    assert_says(
        refusal(file(&format!("{SERIES} / !series_matrix_table_end"))),
        &["supplementary files"],
    );
}

#[test]
fn geo_subsets_become_tracks() {
    let matrix = read(
        "^DATABASE␣=␣Geo / ^SUBSET␣=␣GDS1_1 / !subset_description␣=␣RCC / !subset_sample_id␣=␣GSM2,GSM9 / \
         !subset_type␣=␣disease␣state / #ID_REF␣=␣Identifier / !dataset_table_begin / \
         ID_REF IDENTIFIER GSM1 GSM2 GI / p1 TP53 1 2 55 / !dataset_table_end",
    );
    assert_eq!(shown(&matrix), "GSM1 GSM2 / p1 1 2");
    assert_eq!(tracks(&matrix.dataset.samples), "disease state=,RCC");
    assert_eq!(tracks(&matrix.dataset.genes), "IDENTIFIER=TP53 GI=55");
}

#[test]
fn positions_in_feature_counts_are_not_samples() {
    let matrix = read(
        "#␣Program:featureCounts␣v2;␣Command:\"featureCounts\"␣\"-a\" / \
         Geneid Chr Start End Strand Length runs/a.bam runs/b.bam / g1 1 90 1487 + 1398 5 0 / g2 1;1 5;9 7;20 -;- 15 7 8",
    );
    assert_eq!(shown(&matrix), "a b / g1 5 0 / g2 7 8");
    assert_eq!(matrix.reading.to_string(), "featureCounts output");
}

#[test]
fn cluster_3_weights_and_ids_are_not_values() {
    assert_all_read_as(
        &[
            "YORF NAME GWEIGHT 0 15 / EWEIGHT   1 1 / g1 one 1 0.5  / g2 two 1 3 4",
            "GID ORF NAME GWEIGHT 0 15 / AID    ARRY0X ARRY1X / EWEIGHT    1 1 / GENE1X g1 one 1 0.5  / GENE0X g2 two 1 3 4",
        ],
        "0 15 / g1 0.5 NaN / g2 3 4",
    );
}

/// A workbook of named sheets, each from a sketch whose first cell lands in B2.
pub fn workbook(sheets: &[(&str, &str)]) -> Vec<u8> {
    const RELATION: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    let mut add = |path: &str, content: String| {
        archive
            .start_file(path, SimpleFileOptions::default())
            .unwrap();
        archive.write_all(content.as_bytes()).unwrap();
    };
    let (mut list, mut relations) = (String::new(), String::new());
    for ((name, sketch), id) in sheets.iter().zip(1..) {
        list += &format!(r#"<sheet name="{name}" sheetId="{id}" r:id="r{id}"/>"#);
        relations += &format!(
            r#"<Relationship Id="r{id}" Type="{RELATION}/worksheet" Target="worksheets/{id}.xml"/>"#
        );
        let mut rows = String::new();
        for (line, row) in file(sketch).lines().zip(2..) {
            let cells = line
                .split('\t')
                .zip('B'..)
                .filter(|(cell, _)| !cell.is_empty());
            let mut cells = cells.map(|(cell, column)| match cell.parse::<f64>() {
                Ok(_) => format!(r#"<c r="{column}{row}"><v>{cell}</v></c>"#),
                Err(_) => {
                    format!(r#"<c r="{column}{row}" t="inlineStr"><is><t>{cell}</t></is></c>"#)
                }
            });
            rows += &format!(r#"<row r="{row}">{}</row>"#, cells.join(""));
        }
        add(
            &format!("xl/worksheets/{id}.xml"),
            format!("<worksheet><sheetData>{rows}</sheetData></worksheet>"),
        );
    }
    add(
        "xl/workbook.xml",
        format!(r#"<workbook xmlns:r="{RELATION}"><sheets>{list}</sheets></workbook>"#),
    );
    add(
        "xl/_rels/workbook.xml.rels",
        format!("<Relationships>{relations}</Relationships>"),
    );
    let root = format!(
        r#"<Relationship Id="r" Type="{RELATION}/officeDocument" Target="xl/workbook.xml"/>"#
    );
    add(
        "_rels/.rels",
        format!("<Relationships>{root}</Relationships>"),
    );
    archive.finish().unwrap().into_inner()
}

#[test]
fn a_workbook_opens_at_its_table_or_at_the_chosen_sheet() {
    let bytes = workbook(&[
        ("Notes", "Read␣me"),
        ("Data", "Table␣S1 /  / gene a b / g1 1.234 / g2 3 4"),
        ("More", "gene c / g1 1 / g2 oops / g3 2"),
    ]);
    let matrix = read_with(&bytes, &ReadOptions::default()).unwrap();
    assert_eq!(shown(&matrix), "a b / g1 1.234 NaN / g2 3 4");
    assert_eq!(matrix.reading.sheets, ["Notes", "Data", "More"]);
    assert_eq!(matrix.reading.to_string(), "the sheet “Data”");
    let error = |sheet: &str| {
        let options = ReadOptions {
            sheet: Some(sheet.to_owned()),
            ..ReadOptions::default()
        };
        read_with(&bytes, &options).unwrap_err().to_string()
    };
    assert_says(
        error("more"),
        &["Line 4, column 3 (c)", "“oops”", "sheet “More”, of Notes"],
    );
    assert_eq!(error("3"), error("more"));
    assert_says(error("Less"), &["“Less”", "Notes, Data, More"]);
}

#[test]
fn xlsx_xls_and_ods_read_alike() {
    for kind in ["xlsx", "xls", "ods"] {
        let path = format!(
            "{}/tests/fixtures/workbook.{kind}",
            env!("CARGO_MANIFEST_DIR")
        );
        let matrix = read_with(std::fs::read(path).unwrap(), &ReadOptions::default()).unwrap();
        assert_eq!(
            shown(&matrix),
            "a b / α-tubulin 1.234 NaN / 2021-09-07 3 -4",
            "{kind}"
        );
        assert_eq!(matrix.reading.sheets, ["Notes", "Data"]);
        assert_says(matrix.notices.concat(), &["into a date"]);
    }
}

#[test]
fn a_workbook_is_held_to_the_sizes_that_it_declares() {
    let declaring = |size: u32| {
        let mut bytes = workbook(&[("Data", "gene a / g1 1")]);
        let entry = bytes
            .windows(4)
            .position(|start| start == b"PK\x01\x02")
            .unwrap();
        bytes[entry + 24..entry + 28].copy_from_slice(&size.to_le_bytes());
        refusal(bytes)
    };
    assert_says(declaring(60_000_000), &["200 times"]);
    assert_says(declaring(4_100_000_000), &["4.0 GB"]);
    assert_says(declaring(10), &["damaged"]);
}

#[test]
fn a_workbook_may_hold_its_numbers_as_text() {
    let bytes = workbook(&[("Data", "gene a b / g1 1,5 2")]);
    assert_eq!(
        shown(&read_with(bytes, &ReadOptions::default()).unwrap()),
        "a b / g1 1.5 2"
    );
}
