//! The report that `heatweave run` writes. The browser tests read its PDF with Poppler.

use std::fs;

use heatweave_engine::{Table, row};
use heatweave_formats::{ReadOptions, read_table};
use heatweave_views::{project::Project, report::Workbook};
use itertools::Itertools;
use serde_json::{Value, json};

use crate::{
    File,
    project::{packed_as, source},
    styles::study,
    succeed,
};

const HOSTILE: &str = "<script>alert(1)</script> & (α) \\";

fn pin(page: &str, panel: &str, settings: Value) -> Value {
    let mut project = json!({"datasets": [{"source": source("matrix"), "joins": [source("sheet")]}], "differential": {"contrast": {"design": {"track": "arm"}}}});
    settings
        .as_object()
        .unwrap()
        .iter()
        .for_each(|(name, value)| project[page][name] = value.clone());
    json!({"subject": {"page": page, "panel": panel, "settings": project}})
}

fn pinned() -> Value {
    let mut volcano = pin("differential", "volcano", json!({"view": "markers"}));
    volcano["caption"] = HOSTILE.into();
    let maps = ["average", "ward"].map(|linkage| {
        pin(
            "cluster",
            "heat-map",
            json!({"linkage": linkage, "metric": "euclidean"}),
        )
    });
    json!({"report": {"title": HOSTILE, "figures": [{"title": "Changes", "pins": [volcano, maps[0]]}, {"notes": HOSTILE, "pins": [maps[1]]}]}})
}

#[test]
fn pinned_panels_keep_their_own_settings_and_files() {
    let ([matrix, sheet], out) = (study(), tempfile::tempdir().unwrap());
    let project = File::of(packed_as(
        3,
        &pinned(),
        &[("matrix", &matrix), ("sheet", &sheet)],
    ));
    succeed(&["run", project.path(), "--out", out.path().to_str().unwrap()]);
    let html = fs::read_to_string(out.path().join("report.html")).unwrap();
    assert_eq!(
        html.matches("&lt;script&gt;alert(1)&lt;/script&gt; &amp; (α) \\")
            .count(),
        4
    );
    assert!(!html.contains("<script"));
    assert_eq!(html.matches("width=\"180mm\"").count(), 2);
    let (figures, methods) = html.split_once("<h2>Methods").unwrap();
    assert!(
        figures.find("average linkage") < figures.find("Figure 2.") && figures.contains("Ward")
    );
    assert_eq!(methods.matches("read from matrix").count(), 1, "{methods}");
    for part in [
        "Smyth (2004). Linear models",
        "Müllner (2011).",
        "SHA-256",
        "Heatweave 0.",
    ] {
        assert!(methods.contains(part), "no {part} in {methods}");
    }
    for name in ["report.pdf", "figure-1.pdf", "figure-2.pdf"] {
        assert!(
            fs::read(out.path().join(name))
                .unwrap()
                .starts_with(b"%PDF-")
        );
    }
    let contents = read_table(
        fs::File::open(out.path().join("report.xlsx")).unwrap(),
        &ReadOptions {
            sheet: Some("Contents".to_owned()),
            ..ReadOptions::default()
        },
    )
    .unwrap();
    let sheets = contents.columns[0]
        .values
        .iter()
        .zip(&contents.columns[1].values)
        .map(|(sheet, panels)| format!("{sheet}: {panels}"))
        .collect_vec();
    for sheet in [
        "1a markers: 1a",
        "1b matrix: 1b, 2",
        "1b gene-tree: 1b",
        "2 gene-tree: 2",
    ] {
        assert!(
            sheets.iter().any(|other| other == sheet),
            "no {sheet} in {sheets:?}"
        );
    }
}

#[test]
fn a_pin_goes_with_its_file_and_is_in_no_link_unasked() {
    let mut project: Project = serde_json::from_value(pinned()).unwrap();
    assert_eq!(Project::parse(&project.document()).unwrap(), project);
    assert_eq!(
        project
            .sources()
            .iter()
            .filter(|source| !source.is_bundled())
            .count(),
        2
    );
    assert!(!project.reduced_to(&[], &[]).document().contains("<script"));
    project.remove_files(|source| source.file == "sheet");
    assert!(project.report.figures.is_empty());
}

#[test]
fn a_workbook_keeps_text_as_text_and_numbers_whole() {
    let rows = [
        row!["=1+1", 1e-300],
        row!["SEPT2", f64::NAN],
        row!["<a & \"b\">", 0.1 + 0.2],
    ];
    let tables = [("1".to_owned(), Table::of_rows("genes", ["gene", "p"], rows))];
    let bytes = pollster::block_on(Workbook::new(&tables).unwrap().bytes(async || ())).unwrap();
    let read = read_table(
        &bytes[..],
        &ReadOptions {
            sheet: Some("1 genes".to_owned()),
            ..ReadOptions::default()
        },
    )
    .unwrap();
    assert_eq!(read.columns[0].values, ["=1+1", "SEPT2", "<a & \"b\">"]);
    let numbers = read.columns[1].numbers().unwrap();
    assert!(
        numbers[0] == 1e-300 && numbers[1].is_nan() && numbers[2] == 0.1 + 0.2,
        "{numbers:?}"
    );
}
