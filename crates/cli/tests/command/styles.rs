//! Figures as the user has edited them, and what they leave out on paper.

use std::sync::Arc;

use heatweave_figures::{
    Colour, Frame, Mark, Role, Scene,
    sheet::{Paper, Sheet, for_print},
    style::EditableKind,
};
use heatweave_views::{Page, Panel, project::Project, style::Stylist};
use itertools::Itertools;
use serde_json::{Value, json};

use crate::{
    File,
    engine::{run, shown},
};

/// Simulated: 30 genes in 12 patients, of whom the treated have more of the first ten.
pub fn study() -> [String; 2] {
    let patient = |at: usize| format!("Patient_{at:02}_primary_tumour_RNAseq_rep1");
    let value = |gene: usize, at: usize| {
        8.0 + (((gene + 1) * (at + 2)) as f64 * 1.7).sin() + 4.0 * f64::from(gene < 10 && at < 6)
    };
    let row = |gene| {
        format!(
            "G{gene}\t{}\n",
            (0..12).map(|at| value(gene, at)).join("\t")
        )
    };
    let about = |at: usize| {
        let (arm, site) = (
            ["treated", "control"][at / 6],
            ["north", "south", ""][at % 3],
        );
        format!(
            "{}\t{arm}\t{site}\t{}.5\t{}\n",
            patient(at),
            3 + at * 7 % 13,
            u8::from(at % 4 < 3)
        )
    };
    [
        format!(
            "gene\t{}\n{}",
            (0..12).map(patient).join("\t"),
            (0..30).map(row).join("")
        ),
        format!(
            "sample\tarm\tsite\tmonths\tdied\n{}",
            (0..12).map(about).join("")
        ),
    ]
}

fn project(files: &[File; 2], more: Value) -> Project {
    let [matrix, sheet] = files
        .each_ref()
        .map(|file| json!({"file": file.path(), "name": "a file"}));
    let mut project = json!({
        "datasets": [{"source": matrix, "joins": [sheet]}],
        "differential": {"view": "markers", "contrast": {"design": {"track": "arm"}}},
        "survival": {"groups_from": "column", "group": "arm"},
    });
    project
        .as_object_mut()
        .unwrap()
        .extend(more.as_object().unwrap().clone());
    serde_json::from_value(project).unwrap()
}

fn panel(project: &Project, page: Page, name: &str) -> Panel {
    shown(page, project)
        .0
        .into_iter()
        .find(|panel| panel.name == name)
        .unwrap()
}

fn sheet(project: &Project, page: Page, name: &str) -> Sheet {
    let dataset = project.data().map(|data| run(data).unwrap());
    let stylist = Stylist {
        groups: project
            .styles
            .groups_of(&heatweave_views::style::Styles::scope(project)),
        dataset,
        own_columns: None,
    };
    let part = stylist.part(&panel(project, page, name), project.styles.look(page, name));
    Sheet::of(&part, Paper::as_on_screen([700.0, 700.0]), &for_print)
}

fn colour(mark: &Mark) -> Option<String> {
    match mark {
        Mark::Rect(_, colour) | Mark::Disc(_, _, colour) | Mark::Polygon(_, colour) => {
            Some(colour.hex())
        }
        Mark::Path(_, stroke) => Some(stroke.colour.hex()),
        Mark::Text(..) => None,
    }
}

/// The colour beside a text of the legend, and how many marks outside the legend have it.
fn keyed(scene: &Scene, entry: &str) -> (String, usize) {
    let (_, legend) = scene
        .roles
        .iter()
        .find(|(role, _)| *role == Role::Legend)
        .unwrap();
    let at = legend
        .clone()
        .find(|&at| matches!(&scene.marks[at], Mark::Text(text, ..) if text == entry));
    let own = colour(&scene.marks[at.unwrap_or_else(|| panic!("no {entry}")) - 1]);
    let others = scene
        .marks
        .iter()
        .enumerate()
        .filter(|(at, mark)| !legend.contains(at) && colour(mark) == own);
    let others = others.count();
    (own.unwrap(), others)
}

#[test]
fn a_group_has_one_colour_and_one_name_in_every_figure() {
    let files = study().map(File::of);
    let edited = json!({"styles": {"groups": {"a file": {"arm": {"treated": {"text": "Drug", "colour": "#123456"}}}, "another": {"arm": {"control": {"text": "Placebo"}}}}}});
    for (more, name, wanted) in [
        (json!({}), "treated", Colour::level(1).hex()),
        (edited, "Drug", "#123456".to_owned()),
    ] {
        let mut project = project(&files, more);
        let volcano = sheet(&project, Page::Differential, "volcano")
            .texts()
            .join("|");
        assert!(
            volcano.contains(&format!("{name} against control")),
            "{volcano}"
        );
        project.differential.view = heatweave_views::differential::DifferentialView::Quality;
        for (page, figure) in [
            (Page::Cluster, "heat-map"),
            (Page::Differential, "sample-map"),
            (Page::Survival, "survival"),
        ] {
            let (colour, marks) = keyed(&sheet(&project, page, figure).scene, name);
            assert!(
                colour == wanted && marks > 0,
                "{figure}: {colour} on {marks} marks"
            );
        }
    }
}

#[test]
fn a_small_heat_map_is_fit_to_print() {
    let files = study().map(File::of);
    let project = project(&files, json!({}));
    let sheet = sheet(&project, Page::Cluster, "heat-map");
    let colours = ["treated", "control", "north", "south", "missing"]
        .map(|entry| keyed(&sheet.scene, entry).0);
    assert!(
        colours
            .iter()
            .chain(&[0, 1].map(|at| Colour::series(at).hex()))
            .all_unique()
    );
    assert_eq!(
        sheet
            .texts()
            .filter(|text| text.starts_with("Patient_")
                && text.ends_with("_primary_tumour_RNAseq_rep1"))
            .count(),
        12
    );
    assert!(sheet.scene.rasters.is_empty() && sheet.texts().contains(&"0"));
    assert!(
        shown(Page::Cluster, &project)
            .1
            .contains(&"The gene tree was cut into 2 clusters.".to_owned())
    );
    let dashes = |scene: &Scene| {
        scene
            .marks
            .iter()
            .filter(|mark| matches!(mark, Mark::Path(_, stroke) if stroke.colour.opacity < 1.0))
            .count()
    };
    let on_screen = Frame {
        is_export: false,
        ..sheet.scene.frame
    };
    assert!(
        dashes(&sheet.scene) == 0
            && dashes(&Scene::of(
                &*panel(&project, Page::Cluster, "heat-map").figure,
                on_screen
            )) > 20
    );
}

#[test]
fn axes_labels_and_the_legend_follow_their_edits() {
    let files = study().map(File::of);
    let usual = sheet(&project(&files, json!({})), Page::Differential, "volcano");
    let entry = usual
        .scene
        .editables
        .iter()
        .find(|editable| editable.kind == EditableKind::Entry(Colour::UP))
        .unwrap();
    let look = json!({
        "edits": {"−log10 false discovery rate": {"text": "Evidence", "limits": [0, 100]}, &entry.text: {"text": "Up", "colour": "#00aa00"}},
        "legend": "right", "labelled": "g29, G3", "most_labels": 0,
    });
    let sheet = sheet(
        &project(
            &files,
            json!({"styles": {"panels": {"differential/volcano": look}}}),
        ),
        Page::Differential,
        "volcano",
    );
    assert_eq!(
        sheet
            .texts()
            .filter(|text| text.starts_with('G'))
            .sorted()
            .collect_vec(),
        ["G29", "G3"]
    );
    assert!(sheet.texts().contains(&"Evidence") && sheet.texts().contains(&"100"));
    assert_eq!(
        keyed(&sheet.scene, "Up"),
        ("#00aa00".to_owned(), keyed(&usual.scene, &entry.text).1)
    );
    let moved = sheet
        .scene
        .editables
        .iter()
        .find(|editable| editable.text == entry.text)
        .unwrap();
    assert!(entry.area.top > 650.0 && moved.area.left > 450.0 && moved.area.top < 450.0);
}

#[test]
fn a_colour_bar_takes_its_cells_and_its_track_with_it() {
    let files = study().map(File::of);
    let edits = json!({"Difference from the gene's mean": {"palette": "greys", "limits": [10, 11]}, "months": {"palette": "greens", "limits": [-2, -1]}});
    let sheet = sheet(
        &project(
            &files,
            json!({"styles": {"panels": {"cluster/heat-map": {"edits": edits}}}}),
        ),
        Page::Cluster,
        "heat-map",
    );
    let marks = |palette, share| {
        sheet
            .scene
            .marks
            .iter()
            .filter(|mark| colour(mark) == Some(Colour::on(palette, share).hex()))
            .count()
    };
    assert_eq!(marks(heatweave_engine::Palette::Greys, 0.0), 30 * 12);
    assert!(marks(heatweave_engine::Palette::Greens, 1.0) >= 12);
}

#[test]
fn a_network_is_styled_by_a_table_of_nodes_or_of_edges() {
    let network = File::table("from to / TP53 MDM2 / TP53 ATM / ATM CHEK2");
    let mut project = Project::default();
    project.interactome.network.file = Some(network.path().into());
    let panel = panel(&project, Page::Interactome, "network");
    let styled = |table: &str, columns: Value| {
        let file = File::table(table);
        let own_columns: Arc<_> =
            run(&heatweave_views::style::ColumnFile(file.path().into())).unwrap();
        let stylist = Stylist {
            own_columns: Some(own_columns),
            ..Stylist::default()
        };
        let part = stylist.part(
            &panel,
            serde_json::from_value(json!({"columns": columns})).unwrap(),
        );
        Scene::styled(&*part.figure, Frame::for_export(500.0, 500.0), part.styling)
    };
    let scene = styled(
        "gene role / tp53 factor / Atm kinase / CHEK2 kinase / EGFR kinase",
        json!(["role", null, null, null]),
    );
    assert_eq!(
        ["factor", "kinase", "missing"].map(|entry| keyed(&scene, entry).1),
        [1, 2, 1]
    );
    let scene = styled(
        "a b score / MDM2 TP53 0.5 / TP53 ATM 2.5 / CHEK2 ATM 1.5",
        json!([null, null, null, "score"]),
    );
    let widths = scene.marks.iter().filter_map(|mark| {
        if let Mark::Path(_, stroke) = mark {
            Some((10.0 * stroke.width).round() as u32)
        } else {
            None
        }
    });
    assert_eq!(widths.sorted().collect_vec(), [6, 21, 36]);
}
