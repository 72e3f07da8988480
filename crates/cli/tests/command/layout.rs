//! Where the marks of every view's figures lie, at several sizes.

use heatweave_engine::Palette;
use heatweave_figures::{
    Anchor, Colour, Font, Frame, Mark, Point, Rect, Role, Scene,
    chart::Scale,
    pdf::pdf,
    plot::{Plot, Series, Style},
    sheet::{Paper, Part, Sheet, for_print},
};
use heatweave_settings::Choice;
use heatweave_views::{
    Page, Panel,
    cluster::ClusterView,
    differential::DifferentialView,
    interactome::{Example, InteractomeView},
    pathways::{PathwaysView, Subject},
    project::Project,
    regulation::RegulationView,
    survival::SurvivalView,
};
use itertools::Itertools;
use serde_json::{Value, json};

use crate::{File, assert_close, engine::shown};

/// A monitor, a small export, a phone, and one column of a journal in 7 points.
const SIZES: [[f32; 2]; 4] = [
    [900.0, 800.0],
    [560.0, 400.0],
    [340.0, 440.0],
    [392.0, 560.0],
];

const ARM: &str = "treatment_as_randomised_at_the_second_visit";

fn own(file: &File) -> Value {
    json!({"file": file.path(), "name": "a file"})
}

fn bundled(path: &str) -> Value {
    json!({"file": format!("examples/{path}"), "name": path})
}

fn panels(page: Page, project: &Value) -> Vec<Panel> {
    shown(page, &serde_json::from_value(project.clone()).unwrap()).0
}

fn scene(panel: &Panel, [width, height]: [f32; 2]) -> Scene {
    Scene::of(&*panel.figure, Frame::for_export(width, height))
}

/// The corners of what a mark covers.
fn outline(mark: &Mark) -> Vec<Point> {
    match mark {
        Mark::Rect(rect, _) => rect.corners().to_vec(),
        Mark::Polygon(points, _) | Mark::Path(points, _) => points.clone(),
        Mark::Disc(centre, radius, _) => Rect::around(*centre, *radius).corners().to_vec(),
        Mark::Text(text, ..) if text.is_empty() => Vec::new(),
        Mark::Text(text, at, font) => font.bounds(text, *at).corners().to_vec(),
    }
}

fn bounds(points: impl IntoIterator<Item = Point>) -> Option<Rect> {
    let rects = points.into_iter().map(|point| Rect::around(point, 0.0));
    rects.reduce(Rect::union)
}

fn texts(marks: &[Mark]) -> impl Iterator<Item = (&str, Point, Font)> {
    marks.iter().filter_map(|mark| match mark {
        Mark::Text(text, at, font) => Some((&**text, *at, *font)),
        _ => None,
    })
}

fn number(label: &str) -> Option<f64> {
    label.replace('−', "-").replace(',', "").parse().ok()
}

fn faults(scene: &Scene) -> Vec<String> {
    let (mut faults, frame) = (Vec::new(), scene.frame.area().inset(-0.5));
    let rasters = scene.rasters.iter().map(|raster| {
        let [left, top, width, height] = [raster.left, raster.top, raster.width, raster.height]
            .map(|pixels| pixels as f32 / scene.frame.scale);
        Mark::Rect(Rect::new([left, top], [width, height]), Colour::PAPER)
    });
    let marks = scene.marks.iter().cloned().chain(rasters).collect_vec();
    // No rectangle contains a point that is not finite.
    let outside = marks
        .iter()
        .filter(|mark| !outline(mark).into_iter().all(|point| frame.contains(point)));
    faults.extend(outside.map(|mark| format!("outside the frame: {mark:?}")));
    let written = marks.iter().filter(|mark| matches!(mark, Mark::Text(..)));
    for [(a, first), (b, second)] in written
        .filter_map(|mark| Some((mark, mark.bounds()?)))
        .array_combinations()
    {
        if first.overlaps(second) {
            faults.push(format!("labels overlap: {a:?} and {b:?}"));
        }
    }
    for (role, range) in &scene.roles {
        let own = &marks[range.clone()];
        let covers =
            |area: Rect, mark: &Mark| bounds(outline(mark)).is_some_and(|rect| rect.overlaps(area));
        match role {
            Role::Legend => {
                let legend = bounds(own.iter().flat_map(outline)).unwrap_or_default();
                let others = marks[..range.start].iter().chain(&marks[range.end..]);
                let covered = others.filter(|mark| covers(legend, mark));
                faults.extend(covered.map(|mark| format!("under the legend: {mark:?}")));
            }
            Role::Labels => {
                let is_data = |at: &usize| !scene.roles.iter().any(|(_, range)| range.contains(at));
                let is_chart = scene.roles.iter().any(|(role, _)| *role == Role::Axes);
                for (text, at, font) in texts(own) {
                    let area = font.bounds(text, at);
                    let is_covered = |mark: &&Mark| match mark {
                        // A network's label may lie on an edge, though not on its head.
                        Mark::Path(points, _) => {
                            is_chart
                                && points
                                    .windows(2)
                                    .any(|pair| area.clip([pair[0], pair[1]]).is_some())
                        }
                        Mark::Polygon(_, colour) if colour.opacity < 0.2 => false,
                        _ => covers(area, mark),
                    };
                    let covered = (0..scene.marks.len())
                        .filter(is_data)
                        .map(|at| &marks[at])
                        .filter(is_covered);
                    faults.extend(covered.map(|mark| format!("{text} covers {mark:?}")));
                }
            }
            Role::Axes => {
                let (ticks, titles): (Vec<_>, Vec<_>) =
                    texts(own).partition(|(_, _, font)| font.colour == Colour::MUTED);
                if ticks.is_empty() {
                    faults.push("no tick labels".to_owned());
                }
                for (is_y, anchor) in [(false, Anchor::Middle), (true, Anchor::End)] {
                    let has_title = titles
                        .iter()
                        .any(|(text, _, font)| font.is_upright == is_y && !text.is_empty());
                    let own = ticks
                        .iter()
                        .filter(|tick| tick.2.anchor == anchor)
                        .collect_vec();
                    let are_numbers =
                        !own.is_empty() && own.iter().all(|tick| number(tick.0).is_some());
                    if are_numbers && !has_title {
                        faults.push(format!("an axis of numbers has no title: {own:?}"));
                    }
                }
            }
        }
    }
    faults
}

/// Checks each project's panels, and that they have these names, in alphabetical order.
#[track_caller]
fn assert_well_laid_out(page: Page, projects: impl IntoIterator<Item = Value>, names: &str) {
    let all = projects
        .into_iter()
        .flat_map(|project| panels(page, &project))
        .collect_vec();
    // For looking at every kind of figure in print.
    if let Some(folder) = std::env::var_os("FIGURES") {
        let sheet = |panel: &Panel| {
            Sheet::of(
                &Part {
                    figure: panel.figure.clone(),
                    styling: Default::default(),
                },
                Paper::PRESETS[1].1,
                &for_print,
            )
        };
        let pages = all.iter().map(|panel| sheet(panel).into()).collect_vec();
        std::fs::write(
            std::path::Path::new(&folder).join(format!("{}.pdf", page.id())),
            pdf("", &pages),
        )
        .unwrap();
    }
    let mut found = all.iter().map(|panel| panel.name).unique().sorted();
    let report = all
        .iter()
        .cartesian_product(SIZES)
        .flat_map(|(panel, size)| {
            let scene = scene(panel, size);
            let cut = texts(&scene.marks).filter(|text| size == SIZES[0] && text.0.contains('…'));
            let faults = faults(&scene)
                .into_iter()
                .chain(
                    cut.map(|text| format!("cut short: {}", text.0))
                        .collect_vec(),
                )
                .take(3);
            faults.map(move |fault| format!("{} at {size:?}: {fault:.330}", panel.name))
        });
    let report = report.unique().join("\n");
    assert!(report.is_empty(), "{report}");
    assert_eq!(found.join(" "), names);
}

/// The project on each of a page's tabs.
fn on_tabs<T: Choice>(page: Page, project: &Value) -> Vec<Value> {
    let on_tab = |tab: &T| {
        let mut project = project.clone();
        project[page.id()]["view"] = tab.id().into();
        project
    };
    T::ALL.iter().map(on_tab).collect()
}

/// Simulated: 24 genes in 30 patients of three arms, all with long names.
fn study() -> ([File; 3], Value) {
    let gene = |at| format!("ENSG9000014151{at}.12_tumour_protein_p53_transcript_variant");
    let patient = |at| format!("primary_tumour_resected_before_any_treatment_{at}");
    let value = |gene: usize, at: usize| {
        8.0 + (((gene + 1) * (at + 2)) as f64 * 1.7).sin() + 3.0 * f64::from(gene % 3 == at % 3)
    };
    let row = |at| {
        format!(
            "{} {}",
            gene(at),
            (0..30).map(|sample| value(at, sample)).join(" ")
        )
    };
    let matrix = format!(
        "gene {} / {}",
        (0..30).map(patient).join(" "),
        (0..24).map(row).join(" / ")
    );
    let arm = |at| {
        format!(
            "neoadjuvant_chemotherapy_followed_by_radical_resection_{}",
            at % 3
        )
    };
    let clinic = |at| {
        format!(
            "{} {} {} {}",
            patient(at),
            1 + at * 7 % 31,
            u8::from(at % 4 > 0),
            arm(at)
        )
    };
    let sheet = format!(
        "sample months died {ARM} / {}",
        (0..30).map(clinic).join(" / ")
    );
    let set = format!(
        "A_GENE_SET_WITH_A_NAME_AS_LONG_AS_THOSE_OF_THE_GENE_ONTOLOGY na {}",
        (0..6).map(gene).join(" ")
    );
    let files = [matrix, sheet, set].map(|text| File::table(&text));
    let project = json!({
        "datasets": [{"source": own(&files[0]), "joins": [own(&files[1])]}],
        "selection": {"name": "", "description": "", "genes": Vec::from_iter((0..6).map(gene))},
        "cluster": {"pair": [gene(0), gene(1)], "gene_sets": own(&files[2])},
        "survival": {"groups_from": "column", "group": ARM, "sets": own(&files[2]), "random": {"random_sets": 50}},
        "regulation": {"human_factors": false},
    });
    (files, project)
}

#[test]
fn data_and_cluster() {
    let (_files, long) = study();
    let adrenal = json!({
        "datasets": [{"source": bundled("tcga_acc/mrna_rsem.tsv"), "joins": [bundled("tcga_acc/samples.tsv")], "steps": [{"log2": 1}]}],
        "selection": {"name": "", "description": "", "genes": ["TP53", "CCNB1", "CCNE1", "CHEK1", "CDK1", "PCNA"]},
        "cluster": {"pair": ["TP53", "PCNA"], "method": "k-means", "side": "samples"},
    });
    let both = [long, adrenal];
    assert_well_laid_out(Page::Data, both.clone(), "distributions");
    let tabs = both
        .iter()
        .flat_map(|project| on_tabs::<ClusterView>(Page::Cluster, project));
    let mut course = both[0].clone();
    course["cluster"] = json!({"view": "profiles", "course": {"along": "months", "by": ARM}});
    let tabs = tabs.chain([course]);
    assert_well_laid_out(
        Page::Cluster,
        tabs,
        "ambiguity choosing-k consensus cross-table dot-plot elbow gap gene-counts heat-map pca predictions profile profiles shuffled silhouettes similarity stability two-genes umap",
    );
}

#[test]
fn differential() {
    let (files, mut long) = study();
    long["differential"] = json!({"sets": {"library": own(&files[2])}});
    let counts = json!({
        "datasets": [{"source": bundled("prostate_li/counts.tsv.gz")}],
        "selection": {"name": "", "description": "", "genes": ["TP53", "CCNB1", "CCNE1", "CHEK1", "CDK1", "PCNA"]},
        "differential": {"kept": [{"design": {"test": "moderated"}}], "sets": {"library": bundled("genesets/hallmark.gmt")}},
    });
    long["differential"]["view"] = "markers".into();
    let tabs = on_tabs::<DifferentialView>(Page::Differential, &counts);
    assert_well_laid_out(
        Page::Differential,
        tabs.into_iter().chain([long]),
        "activities components contrasts depths enrichment gene gene-map gsea ma p-values pathways running-sum sample-map targets upset volcano",
    );
}

#[test]
fn survival() {
    let (files, by_arm) = study();
    let mut by_signature = by_arm.clone();
    let marker = &by_arm["selection"]["genes"][0];
    by_signature["survival"] = json!({
        "groups_from": "signature", "signature": {"listed": by_arm["selection"]}, "adjusts": true, "marker": marker,
        "sets": own(&files[2]), "random": {"random_sets": 50},
    });
    let tabs =
        [by_arm, by_signature].map(|project| on_tabs::<SurvivalView>(Page::Survival, &project));
    assert_well_laid_out(
        Page::Survival,
        tabs.concat(),
        "correlations cox random-sets signatures survival",
    );
}

#[test]
fn regulation() {
    let (_files, long) = study();
    let simulated = json!({"regulation": {"origin": "simulation", "simulation": {"genes": 40, "regulators": 4, "samples": 60}}});
    let mut modules = long.clone();
    modules["regulation"] =
        json!({"view": "modules", "modules": {"settings": {"smallest_module": 3}}});
    let tabs = on_tabs::<RegulationView>(Page::Regulation, &simulated);
    assert_well_laid_out(
        Page::Regulation,
        tabs.into_iter().chain([long, modules]),
        "distributions edge eigengene modulators modules network powers scores",
    );
}

#[test]
fn pathways() {
    let long = "phosphorylated_extracellular_signal_regulated_kinase";
    let factors = format!(
        "{long}: {long}_low, {long}_high\nf({long}, B) = 9 1 2 8\ng(B, C) = 9 1 2 8\n{long}_factor(C, {long}) = 1 2 3 4"
    );
    let paradigm = json!({"pathway": bundled("models/p53_pi3k.tab"), "expression": bundled("tcga_acc/mrna_rsem.tsv"), "settings": {"permutations": 0, "em_rounds": 0}});
    let learning = json!({"cases": {"table": bundled("sachs/cells.tsv.gz")}, "reference": bundled("sachs/network_bnlearn.tsv"), "settings": {"resamples": 0}});
    let project = json!({"pathways": {"network": {"model": {"bif": bundled("bif/alarm.bif")}}, "factors": {"text": factors}, "paradigm": paradigm, "learning": learning}});
    let subjects = Subject::ALL.iter().map(
        |subject| json!({"pathways": {"view": "protein", "protein": {"subject": subject.id()}}}),
    );
    assert_well_laid_out(
        Page::Pathways,
        on_tabs::<PathwaysView>(Page::Pathways, &project)
            .into_iter()
            .chain(subjects),
        "activities bayesian-network convergence correlations factor-graph half-lives kinetics learned-network pathway protein shares",
    );
}

#[test]
fn interactome() {
    let on_tab = |&view: &InteractomeView| {
        let mut project = Project::default();
        project.interactome.view = view;
        let example = Example::for_view(view).first();
        example
            .into_iter()
            .for_each(|example| example.open(&mut project.interactome));
        (
            project.interactome.active.settings.steps,
            project.interactome.active.settings.shuffles,
        ) = (100, 5);
        project.interactome.steiner.settings.effort = 0.0;
        json!(project)
    };
    assert_well_laid_out(
        Page::Interactome,
        InteractomeView::ALL.iter().map(on_tab),
        "accuracy degrees network shuffles similarity thresholds walks",
    );
}

fn bars() -> Scene {
    let series = Series::new(
        Style::Bars(0.5),
        Colour::UP,
        [[1.0, 0.0], [4.0, 1.0], [10.0, 2.0]],
    );
    let plot = Plot::new(
        "",
        Scale::new("Length"),
        Scale::new("Place"),
        vec![series.legend("bars")],
    );
    Scene::of(&plot, Frame::for_export(400.0, 300.0))
}

#[test]
fn each_fault_is_found() {
    assert_eq!(faults(&bars()), [""; 0]);
    let is_found = |fault: &str, spoil: fn(&mut String, &mut Point)| {
        let mut scene = bars();
        for mark in &mut scene.marks {
            if let Mark::Text(text, at, _) = mark {
                spoil(text, at);
            }
        }
        assert!(
            faults(&scene).iter().any(|found| found.contains(fault)),
            "{fault}"
        );
    };
    is_found("outside the frame", |_, at| at[0] = f32::NAN);
    is_found("outside the frame", |text, _| *text = text.repeat(30));
    is_found("under the legend", |text, at| {
        if text == "bars" {
            *at = [200.0, 100.0]
        }
    });
    is_found("labels overlap", |text, _| *text += "00000000000");
    let mut named = bars();
    named
        .roles
        .push((Role::Labels, named.marks.len()..named.marks.len() + 1));
    named.text("a name", [200.0, 40.0], Font::LABEL);
    assert!(
        faults(&named)
            .iter()
            .any(|found| found.starts_with("a name covers"))
    );
    is_found("no title", |text, _| {
        text.retain(|letter| !letter.is_alphabetic())
    });
}

/// The value at a point on each axis, by the first and the last tick labels.
fn read_off(scene: &Scene, point: Point) -> [f64; 2] {
    let (_, axes) = scene
        .roles
        .iter()
        .find(|(role, _)| *role == Role::Axes)
        .unwrap();
    [(0, Anchor::Middle), (1, Anchor::End)].map(|(axis, anchor)| {
        let ticks = texts(&scene.marks[axes.clone()]).filter(|tick| tick.2.anchor == anchor);
        let ticks = ticks
            .filter_map(|(label, at, _)| Some((number(label)?, at[axis])))
            .collect_vec();
        let ((low, from), (high, to)) = (ticks[0], ticks[ticks.len() - 1]);
        low + (high - low) * f64::from((point[axis] - from) / (to - from))
    })
}

#[test]
fn a_bar_runs_from_zero_to_its_value() {
    let scene = bars();
    let ends = scene.marks.iter().filter_map(|mark| match mark {
        Mark::Rect(rect, Colour::UP) if rect.height() > 20.0 => Some([rect.left, rect.right]),
        _ => None,
    });
    let ends = ends
        .flatten()
        .map(|x| read_off(&scene, [x, 0.0])[0])
        .collect_vec();
    assert_close(&ends, &[0.0, 1.0, 0.0, 4.0, 0.0, 10.0], 1e-3);
}

#[test]
fn a_survival_curve_steps_down_at_events_and_not_at_censoring() {
    let table = File::table("id months died / a 1 1 / b 2 0 / c 3 1 / d 5 1");
    let project = json!({"survival": {"table": own(&table), "groups_from": "column"}});
    let scene = scene(&panels(Page::Survival, &project)[0], SIZES[1]);
    let curve = scene.marks.iter().find_map(|mark| match mark {
        Mark::Path(points, stroke) if stroke.width == 2.0 && points.len() > 2 => Some(points),
        _ => None,
    });
    let corners = curve.unwrap().iter().map(|&point| read_off(&scene, point));
    let drops = corners
        .tuple_windows()
        .filter(|(from, to)| from[1] != to[1]);
    // 3/4 survive the first death, 1/2 of those at risk the second, and none the third.
    let expected = [
        [1.0, 1.0, 1.0, 0.75],
        [3.0, 0.75, 3.0, 0.375],
        [5.0, 0.375, 5.0, 0.0],
    ];
    assert_close(
        &drops
            .flat_map(|(from, to)| [from, to].concat())
            .collect_vec(),
        expected.as_flattened(),
        1e-3,
    );
}

#[test]
fn a_heat_map_lines_up_its_cells_names_and_leaves() {
    // The file's order is not the tree's, which pairs a with c and b with d.
    let matrix = File::table("gene x y z / a -2 0 2 / b 2 0 -2 / c -2 0.5 1.5 / d 2 -1 -1");
    let project =
        json!({"datasets": [{"source": own(&matrix)}], "cluster": {"colour_limits": [-2, 2]}});
    let panel = &panels(Page::Cluster, &project)[0];
    let frame = Frame {
        is_export: false,
        ..Frame::for_export(560.0, 400.0)
    };
    let (printed, scene) = (scene(panel, SIZES[1]), Scene::of(&*panel.figure, frame));
    let name = |wanted: &str| texts(&scene.marks).find(|text| text.0 == wanted).unwrap().1;
    let raster = &scene.rasters[0];
    for (gene, sample, value) in [("a", "x", -2), ("a", "y", 0), ("b", "x", 2), ("b", "z", -2)] {
        let point = [name(sample)[0], name(gene)[1]];
        let tooltip = panel.figure.tooltip(&scene, point).unwrap().text;
        assert!(
            tooltip.starts_with(gene)
                && tooltip.contains(&format!("\nValue {value}\nIn sample {sample}")),
            "{tooltip}"
        );
        let [x, y] = point.map(|at| (at * scene.frame.scale) as usize);
        let colour = Colour::on(Palette::default(), (value + 2) as f32 / 4.0);
        assert_eq!(
            raster.pixels[(y - raster.top) * raster.width + x - raster.left],
            colour.pixel(false)
        );
        let on_top = printed.marks.iter().rev().find_map(|mark| match mark {
            Mark::Rect(cell, colour) if cell.contains(point) => Some(colour.hex()),
            _ => None,
        });
        assert_eq!(on_top, Some(colour.hex()));
    }

    // A branch goes along its parent's crossbar, and then towards the cells.
    let stem = |gene: &str| {
        let on_row = scene.marks.iter().filter_map(|mark| match mark {
            Mark::Path(points, _)
                if points.len() == 3 && (points[2][1] - name(gene)[1]).abs() < 0.01 =>
            {
                Some([points[1][0], points[2][0]])
            }
            _ => None,
        });
        on_row.exactly_one().unwrap()
    };
    let [a, b, c, d] = ["a", "b", "c", "d"].map(stem);
    assert_eq!((a, b), (c, d));
    assert!(
        a[1] == b[1] && b[0] < a[0],
        "the nearer pair joins nearer the leaves"
    );
}
