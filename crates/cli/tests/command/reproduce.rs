//! `heatweave run` on each view of each page: it draws the figure, and its table is the subcommand's.

use std::fs;

use itertools::Itertools;
use serde_json::{Value, json};

use crate::{
    File, example,
    project::{packed_as, source},
    succeed,
};

/// A view's settings, a figure that it writes, a table that it writes, and the command that prints
/// the same table.
type View = (Value, &'static str, &'static str, &'static str);

fn files() -> Vec<(&'static str, String)> {
    let simulated = |table| {
        let command = format!("simulate --genes 24 --regulators 4 --samples 60 --print {table}");
        succeed(&command.split(' ').collect_vec()).0
    };
    let matrix = simulated("matrix");
    let samples = matrix.lines().next().unwrap().split('\t').skip(1);
    let patient = |(at, name): (usize, _)| {
        format!(
            "{name},{},{},{}\n",
            1 + at * 7 % 31,
            at % 3 % 2,
            ["a", "b"][at % 2]
        )
    };
    let clinic = "id,months,died,arm\n".to_owned() + &samples.enumerate().map(patient).join("");
    let stored = |path| fs::read_to_string(example(path)).unwrap();
    vec![
        ("matrix", matrix),
        ("clinic", clinic),
        ("gold", simulated("gold-standard")),
        (
            "sets",
            "first\t\tG1\tG2\tG3\tG4\tG5\nsecond\t\tG5\tG6\tG7\tG8\tG9\n".to_owned(),
        ),
        ("edges", "A B\nB C\nA C\nC D\nD E\nE F\nD F\n".to_owned()),
        ("hits", "A 5\nE 4\nF 3\n".to_owned()),
        ("bif", stored("bif/asia.bif")),
        ("factors", stored("models/loop.txt")),
        ("pathway", stored("models/mdm2.tab")),
        ("mrna", stored("models/mdm2_mrna.tsv")),
    ]
}

fn assert_reproduced(page: &str, views: &[View]) {
    let files = files();
    let files = files
        .iter()
        .map(|(name, text)| (*name, &text[..]))
        .collect_vec();
    let on_disk = files
        .iter()
        .map(|(name, text)| (*name, File::of(text)))
        .collect_vec();
    for (settings, figure, table, command) in views {
        let project = json!({
            "datasets": [{"source": source("matrix"), "joins": [source("clinic")]}],
            "pages_used": [page],
            page: settings,
        });
        let out = tempfile::tempdir().unwrap();
        succeed(&[
            "run",
            File::of(packed_as(
                if page == "differential" { 3 } else { 1 },
                &project,
                &files,
            ))
            .path(),
            "--out",
            out.path().to_str().unwrap(),
        ]);
        let folder = out.path().join(page);
        let written = fs::read_dir(&folder)
            .unwrap()
            .map(|file| file.unwrap().file_name())
            .collect_vec();
        let read = |name: String| {
            fs::read_to_string(folder.join(&name))
                .unwrap_or_else(|_| panic!("no {name} among {written:?}"))
        };
        assert!(read(format!("{figure}.svg")).contains("</text>"));
        assert!(read("methods.txt".to_owned()).contains("Heatweave"));

        let path = |word| {
            on_disk
                .iter()
                .find(|(name, _)| Some(*name) == str::strip_prefix(word, '@'))
        };
        let words = command
            .split(' ')
            .map(|word| path(word).map_or(word, |(_, file)| file.path()));
        let (printed, _) = succeed(&words.chain(["--print", table]).collect_vec());
        assert_eq!(read(format!("{table}.tsv")), printed, "{command}");
    }
}

#[test]
fn the_data_page() {
    assert_reproduced(
        "data",
        &[(
            json!({}),
            "distributions",
            "distributions",
            "distributions @matrix",
        )],
    );
}

#[test]
fn the_cluster_page() {
    assert_reproduced(
        "cluster",
        &[
            (
                json!({"linkage": "ward"}),
                "heat-map",
                "gene-tree",
                "tree @matrix --linkage ward",
            ),
            (
                json!({"view": "profiles"}),
                "profiles",
                "sample-tree",
                "tree @matrix --of samples",
            ),
            (
                json!({"view": "similarity"}),
                "similarity",
                "similarity",
                "similarity @matrix --of samples",
            ),
            (
                json!({"view": "pca"}),
                "pca",
                "components",
                "pca @matrix --of samples",
            ),
            (
                json!({"view": "umap"}),
                "umap",
                "umap",
                "umap @matrix --of samples",
            ),
            (
                json!({"view": "pair", "pair": ["G1", "G2"]}),
                "two-genes",
                "distances",
                "distance @matrix G1 G2",
            ),
            (
                json!({"view": "choosing"}),
                "choosing-k",
                "elbow",
                "elbow @matrix --metric pearson --clusters 12",
            ),
            (
                json!({"view": "choosing"}),
                "gap",
                "gap",
                "gap @matrix --metric pearson --clusters 12 --references 20",
            ),
            (
                json!({"view": "quality"}),
                "shuffled",
                "cophenetic",
                "cophenetic @matrix",
            ),
            (
                json!({"view": "other", "other_items": {"source": source("clinic")}}),
                "distances",
                "item-clusters",
                "kmedoids-of @clinic",
            ),
        ],
    );
}

#[test]
fn the_differential_page() {
    let on = |tab: &str| json!({"view": tab, "contrast": {"design": {"track": "arm"}}, "sets": {"library": source("sets"), "min_size": 3}});
    let markers = "markers @matrix --join @clinic --track arm";
    assert_reproduced(
        "differential",
        &[
            (on("markers"), "volcano", "markers", markers),
            (on("diagnostics"), "ma", "markers", markers),
            (on("heat-map"), "gene-map", "markers", markers),
        ],
    );
}

#[test]
fn the_survival_page() {
    let columns = json!({"time": "months", "event": "died"});
    assert_reproduced(
        "survival",
        &[
            (
                json!({"columns": columns, "groups_from": "column", "group": "arm"}),
                "survival",
                "statistics",
                "survival @clinic --time months --event died --group arm",
            ),
            (
                json!({"view": "screen", "columns": columns, "sets": source("sets"), "adjusts": false}),
                "signatures",
                "signatures",
                "signatures @clinic --time months --event died --expression @matrix --sets @sets",
            ),
        ],
    );
}

#[test]
fn the_regulation_page() {
    let method = json!({"method": "spearman"});
    assert_reproduced(
        "regulation",
        &[
            (
                json!({"inference": method, "human_factors": false}),
                "network",
                "edges",
                "infer @matrix --method spearman",
            ),
            (
                json!({"view": "distributions", "inference": method, "gold": source("gold")}),
                "distributions",
                "separation",
                "separation @matrix @gold",
            ),
        ],
    );
}

#[test]
fn the_pathways_page() {
    let given = json!([{"variable": "xray", "state": "yes"}]);
    let typed = fs::read_to_string(example("models/loop.txt")).unwrap();
    assert_reproduced(
        "pathways",
        &[
            (
                json!({"network": {"model": {"bif": source("bif")}, "given": given}}),
                "bayesian-network",
                "posteriors",
                "query @bif --given xray=yes",
            ),
            (
                json!({"view": "factors", "factors": {"text": typed}}),
                "factor-graph",
                "posteriors",
                "factors @factors",
            ),
            (
                json!({"view": "paradigm", "paradigm": {"pathway": source("pathway"), "expression": source("mrna")}}),
                "activities",
                "activities",
                "paradigm @pathway --expression @mrna",
            ),
            (
                json!({"view": "protein", "protein": {"subject": "model"}}),
                "kinetics",
                "time-course",
                "kinetics",
            ),
        ],
    );
}

#[test]
fn the_interactome_page() {
    let view = |view: &str| json!({"view": view, "network": source("edges"), "annotations": null, "from": "A", "to": "F", "prizes": source("hits")});
    assert_reproduced(
        "interactome",
        &[
            (view("paths"), "network", "path", "path @edges A F"),
            (
                view("centrality"),
                "network",
                "centralities",
                "centrality @edges",
            ),
            (view("modules"), "network", "clusters", "modules @edges"),
            (
                view("steiner"),
                "network",
                "edges",
                "steiner @edges --prizes @hits",
            ),
        ],
    );
}
