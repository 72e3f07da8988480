//! The lessons, through the engine: each is whole, and its figures end where the ordinary runs do.

use std::fs;

use heatweave_engine::Result;
use heatweave_figures::{Frame, Scene};
use heatweave_learn::{
    Block, Board, Control, Demonstration, Lesson, LiveFigure, Step,
    drawing::Picture,
    picture::{Body, Diagram, Mark, Tone},
};
use heatweave_science::{
    Matrix, Pool,
    distance::{DistanceMatrix, Metric},
    hierarchy::{Linkage, agglomerate},
    interactome::{
        Graph,
        mcl::{MclSettings, mcl},
        paths::shortest_path,
    },
    partition::*,
    validation::CrossTable,
};
use heatweave_views::project::Project;
use itertools::Itertools;
use pollster::block_on;

use crate::engine::{ASSETS, run};

fn text(lesson: &str) -> String {
    fs::read_to_string(format!("{ASSETS}/lessons/{lesson}.md")).unwrap()
}

pub fn blocks(text: &str) -> Result<Vec<Block>> {
    Ok(run(&Lesson {
        text: text.to_owned(),
        ..Lesson::default()
    })?
    .sections
    .concat())
}

fn lessons() -> Vec<String> {
    let files = fs::read_dir(format!("{ASSETS}/lessons")).unwrap();
    files
        .map(|file| {
            file.unwrap()
                .path()
                .file_stem()
                .unwrap()
                .to_str()
                .unwrap()
                .to_owned()
        })
        .sorted()
        .collect()
}

fn figures(lesson: &str) -> Vec<LiveFigure> {
    let figure = |block| {
        if let Block::Figure(figure) = block {
            Some(figure)
        } else {
            None
        }
    };
    let blocks = blocks(&text(lesson)).unwrap_or_else(|error| panic!("{lesson}: {error}"));
    blocks.into_iter().filter_map(figure).collect()
}

/// A figure's board, and its last step.
fn ending(lesson: &str, id: &str) -> (Board, Step) {
    let asked = figures(lesson)
        .into_iter()
        .find(|figure| figure.id == id)
        .unwrap()
        .demonstration;
    let last = run(&asked).unwrap().steps.last().unwrap().clone();
    (asked.board, last)
}

fn value<'a>(step: &'a Step, name: &str) -> &'a str {
    &step.values.iter().find(|value| value.0 == name).unwrap().1
}

fn diagram(step: &Step, panel: usize) -> &Diagram {
    let Body::Diagram(diagram) = &step.panels[panel].body else {
        panic!("not a network")
    };
    diagram
}

#[track_caller]
fn assert_coloured_as(step: &Step, labels: &[u32]) {
    let tones = match &step.panels[0].body {
        Body::Chart { series, .. } => series
            .iter()
            .find(|series| series.mark == Mark::Dots)
            .unwrap()
            .tones
            .clone(),
        _ => diagram(step, 0)
            .nodes
            .iter()
            .map(|node| node.tone)
            .collect(),
    };
    let group = |tone: &Tone| match *tone {
        Tone::Group(group) | Tone::Partly(group, _) => group,
        other => panic!("{other:?} is no cluster"),
    };
    let pairs = tones.iter().map(group).zip_eq(labels.iter().copied());
    assert!(CrossTable::of(pairs).adjusted_rand_index() > 1.0 - 1e-9);
}

#[test]
fn every_lesson_is_whole_and_every_step_draws() {
    for lesson in lessons() {
        let text = text(&lesson);
        for part in [
            "\ntitle: ",
            "\nquestion: ",
            "\ntopic: ",
            "**Try it.**",
            "> **Caution.**",
            "```figure",
            "```open",
        ] {
            assert!(text.contains(part), "{lesson} lacks {part}");
        }
        assert_eq!(text.matches("```question").count(), 2, "{lesson}");
        assert!(
            figures(&lesson)
                .iter()
                .map(|figure| &figure.id)
                .all_unique(),
            "{lesson}"
        );
        for figure in figures(&lesson) {
            for step in &run(&figure.demonstration).unwrap().steps {
                let scene = Scene::of(&Picture::new(step, 1.0), Frame::for_export(800.0, 350.0));
                assert!(
                    scene.marks.len() > 8 && step.sentence.ends_with('.'),
                    "{lesson}: {}",
                    step.sentence
                );
            }
        }
        for block in blocks(&text).unwrap() {
            if let Block::Opening(opening) = block {
                opening
                    .applied_to(&Project::default(), |_, _| Ok(()))
                    .unwrap_or_else(|error| panic!("{lesson}: {error}"));
            }
        }
    }
}

#[test]
fn no_setting_or_edit_breaks_a_figure() {
    let touchable = lessons().into_iter().flat_map(|lesson| figures(&lesson));
    for LiveFigure { demonstration, .. } in
        touchable.unique_by(|figure| figure.demonstration.name.clone())
    {
        for control in &run(&demonstration).unwrap().controls {
            let extremes = match control {
                Control::Slider { scale, .. } => vec![scale[0].to_string(), scale[1].to_string()],
                Control::Menu { options, .. } => options[1..].to_vec(),
            };
            for extreme in extremes {
                let mut changed = demonstration.clone();
                changed.set(control.label(), &extreme);
                let playback = run(&changed)
                    .unwrap_or_else(|error| panic!("{} at {extreme}: {error}", changed.name));
                assert!(!playback.steps.is_empty());
            }
        }
        let edits: [fn(&mut Board); 7] = [
            |board| *board = Board::default(),
            |board| board.points.truncate(3),
            |board| board.points.fill([1.0; 2]),
            |board| board.centres.fill([0.0; 2]),
            |board| board.links.truncate(1),
            |board| board.links.clear(),
            |board| board.values.reverse(),
        ];
        for edit in edits {
            let mut changed = demonstration.clone();
            edit(&mut changed.board);
            // A refusal is fine, and a panic is not.
            assert!(
                run(&changed)
                    .ok()
                    .is_none_or(|playback| !playback.steps.is_empty())
            );
        }
    }
}

#[test]
fn stepping_through_points_ends_at_the_ordinary_run() {
    let pool = Pool::for_tests();
    let rows = |board: &Board| {
        Matrix::from_shape_fn((board.points.len(), 2), |(row, axis)| {
            board.points[row][axis] as f32
        })
    };
    let distances = |board: &Board| {
        let row = |at: usize| board.points[at].map(|value| value as f32);
        DistanceMatrix::from_fn(board.points.len(), |a, b| {
            Metric::Euclidean.between(&row(a), &row(b)) as f32
        })
    };
    let starts = |board: &Board| KMeansSettings {
        clusters: board.centres.len(),
        ..KMeansSettings::default()
    };

    let (board, last) = ending("trees", "merges");
    let tree = block_on(agglomerate(
        rows(&board).view(),
        Metric::Euclidean,
        Linkage::Average,
        &pool,
    ))
    .unwrap()
    .tree;
    assert_eq!(
        value(&last, "Height"),
        format!("{:.2}", tree.merges.last().unwrap().height)
    );
    let (board, last) = ending("k-means", "k-means");
    assert_coloured_as(
        &last,
        &block_on(k_means(&rows(&board), &starts(&board), &pool))
            .unwrap()
            .labels,
    );
    let (board, last) = ending("fuzzy-and-medoids", "fuzzy");
    assert_coloured_as(
        &last,
        &block_on(fuzzy_k_means(&rows(&board), &starts(&board), 2.0, &pool))
            .unwrap()
            .labels,
    );
    let (board, last) = ending("fuzzy-and-medoids", "medoids");
    assert_coloured_as(
        &last,
        &block_on(k_medoids(&distances(&board), &starts(&board), &pool))
            .unwrap()
            .labels,
    );
    let (board, last) = ending("maps-and-exemplars", "map");
    let chain = MapSettings { across: 8, down: 1 };
    assert_coloured_as(
        &last,
        &block_on(self_organising_map(&rows(&board), &chain, &pool))
            .unwrap()
            .labels,
    );
    let (board, last) = ending("maps-and-exemplars", "affinity");
    let fit = block_on(affinity_propagation(
        &distances(&board),
        true,
        &AffinitySettings::default(),
        &pool,
    ));
    assert_coloured_as(&last, &fit.unwrap().labels);
}

#[test]
fn stepping_through_networks_ends_at_the_right_answer() {
    let graph = |board: &Board| {
        Graph::new(
            board.points.len(),
            board.links.iter().map(|link| link.0).collect(),
            false,
        )
    };
    let weights = |board: &Board| board.links.iter().map(|link| link.1).collect_vec();

    let (board, last) = ending("paths", "dijkstra");
    let lengths = weights(&board)
        .iter()
        .map(|weight| -weight.ln())
        .collect_vec();
    let path = shortest_path(&graph(&board), &lengths, 0, board.points.len() as u32 - 1).unwrap();
    assert_eq!(
        value(&last, "Path"),
        path.nodes
            .iter()
            .map(|&node| &board.names[node as usize])
            .join(" → ")
    );
    let (board, last) = ending("communities", "flow");
    let fit = block_on(mcl(
        &graph(&board),
        &weights(&board),
        &MclSettings::default(),
        &Pool::for_tests(),
    ));
    assert_coloured_as(&last, &fit.unwrap().modules.labels);
    assert_coloured_as(
        &ending("communities", "betweenness").1,
        &[0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2],
    );

    // Ten links, of which only B–D need disagree.
    assert_eq!(value(&ending("function", "annealing").1, "Score"), "8");
    let (_, last) = ending("factor-graphs", "messages");
    assert_eq!(value(&last, "Largest error"), "0.000");
    let (board, last) = ending("aracne", "triangles");
    let kept = diagram(&last, 1).links.iter().map(|link| {
        [
            link.ends[0].min(link.ends[1]),
            link.ends[0].max(link.ends[1]),
        ]
    });
    assert_eq!(
        kept.sorted().collect_vec(),
        board.links.iter().map(|link| link.0).collect_vec()
    );
    // The five links that join A, B, E and F are 12.15 long, and H's prize of 1 is lost.
    assert_eq!(
        value(&ending("steiner", "moats").1, "Costs plus lost prizes"),
        "13.2"
    );
}

#[test]
fn prose_quotes_figures_and_keeps_markup_as_text() {
    let figure = "```figure\nshow: belief\nmodel: models/sprinkler.bif\nnodes: rain 0 1, sprinkler 2 1, grass 1 0\n```\n";
    let text = format!("{figure}<b>{{{{belief: sprinkler on; Grass: Seen wet}}}}</b> $x^2$");
    let Block::Html(html) = &blocks(&text).unwrap()[1] else {
        panic!("not prose")
    };
    // 0.0918 / 0.261.
    assert!(
        html.contains("&lt;b&gt;35%&lt;/b&gt;") && html.contains("<msup>"),
        "{html}"
    );

    let refusal = |text: &str| blocks(text).unwrap_err().to_string();
    assert!(refusal(&format!("{figure}{{{{belief: snow}}}}")).contains("belief: snow"));
    assert!(
        refusal(&format!("{figure}{{{{belief: rain yes; Snow: 1}}}}"))
            .contains("no control named Snow")
    );
    assert!(refusal("$\\nonsense$").contains("\\nonsense"));
    assert!(refusal("```question\nWhy?\n- So | No\n```").contains("one right answer"));
    assert!(refusal("```figure\nlinks: A B\n```").contains("no node named A"));
    assert!(run(&Demonstration::default()).is_err());
}

#[test]
fn a_button_sets_known_fields_and_refuses_others() {
    let applied = |line: &str| {
        let Block::Opening(opening) = &blocks(&format!("```open\npage: cluster\n{line}\n```"))?[0]
        else {
            panic!("not a button")
        };
        opening.applied_to(&Project::default(), |_, _| Ok(()))
    };
    assert_eq!(
        applied("cluster.linkage: \"ward\"")
            .unwrap()
            .cluster
            .clustering
            .linkage,
        Linkage::Ward
    );
    for wrong in [
        "cluster.linkeage: \"ward\"",
        "cluster.linkage: \"wart\"",
        "cluster.k_means: {\"clustres\": 3}",
    ] {
        assert!(applied(wrong).is_err(), "{wrong}");
    }
}
