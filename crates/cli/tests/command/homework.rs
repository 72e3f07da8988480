//! Assignments: their errors, their keys, what students' copies hold, and their marks.

use std::fs;

use heatweave_engine::data::{Data, Side, Subset};
use heatweave_learn::{
    Lesson,
    homework::{Key, Marks, Submission, key, mark, seed_of},
};
use heatweave_views::project::{Assignment, Manuscript};
use itertools::Itertools;

use crate::{
    File,
    engine::{ASSETS, run, with_runner},
    learn::blocks,
};

fn lesson(text: &str, student: &str) -> Lesson {
    Lesson {
        text: text.to_owned(),
        seed: seed_of(student),
        is_issued: false,
    }
}

#[test]
fn the_ready_assignments_have_keys_that_differ_and_that_students_do_not_get() {
    for name in ["androgen", "leukaemias"] {
        let text = fs::read_to_string(format!("{ASSETS}/assignments/{name}.md")).unwrap();
        let keys = ["Ada", " ada ", "Bo", "Cy"].map(|student| {
            let typeset = run(&lesson(&text, student)).unwrap();
            let own = |task| {
                with_runner(|runner| {
                    key(
                        task,
                        &typeset,
                        &Manuscript::default(),
                        seed_of(student),
                        runner,
                    )
                })
                .unwrap()
            };
            typeset.tasks().map(own).collect_vec()
        });
        assert!(keys[0] == keys[1] && !keys.iter().all_equal(), "{keys:?}");
        assert!(
            keys[0]
                .iter()
                .all(|key| !matches!(key, Key::Number { value: 0.0, .. })),
            "{keys:?}"
        );
        let issued = run(&lesson(&text, "")).unwrap().issued.clone();
        assert!(
            ["\n+ ", "answer:", "```panel"]
                .iter()
                .all(|secret| text.contains(secret) && !issued.contains(secret))
        );
        let copy = run(&Lesson {
            is_issued: true,
            ..lesson(&issued, "Ada")
        })
        .unwrap();
        assert_eq!(copy.tasks().count(), keys[0].len());
    }
}

#[test]
fn a_subset_of_samples_keeps_the_share_of_each_group_and_never_changes() {
    let header = (1..=8)
        .map(|at| format!("ctrl_{at}"))
        .chain((1..=4).map(|at| format!("drug_{at}")))
        .join(" ");
    let file = File::table(&format!(
        "gene {header} / a {} / b {}",
        (0..12).join(".5 "),
        (0..12).rev().join(".5 ")
    ));
    let subset = Some(Subset {
        side: Side::Samples,
        percent: 50,
        seed: seed_of("Ada"),
    });
    let names = run(&Data {
        subset,
        ..Data::new(file.path().into())
    })
    .unwrap()
    .dataset
    .samples
    .names
    .join(" ");
    assert_eq!(
        [names.matches("ctrl").count(), names.matches("drug").count()],
        [4, 2]
    );
    // Files of answers that were handed in earlier are marked by this.
    assert_eq!(names, "ctrl_2 ctrl_3 ctrl_4 ctrl_6 drug_3 drug_4");
}

#[test]
fn an_error_names_its_line_and_a_lesson_can_run_and_fetch_nothing() {
    let cases = [
        (
            "Text.\n\n```task\nWhy?\ntype: number\nanwser: 4\n```",
            "Line 6: “anwser: 4”",
        ),
        ("---\ntitle: T\neach: half\n---\n", "Line 3: After “each:”"),
        (
            "A\n\n```task\nWhy?\n+ So\n- No\n",
            "Line 3: This block has no closing",
        ),
        (
            "A\n\n```tasks\nWhy?\nanswer: 7\n```",
            "Line 3: “```tasks” holds an answer",
        ),
        (
            "```task\nWhy?\ntype: genes\nanswer: label from markers in v\n```",
            "Line 4: Write the answer as",
        ),
        ("```task\nWhy?\n- So\n- No\n```", "Line 2: Put + before"),
        ("A\r\n\r\nB {{none: x}}", "Line 3: No figure"),
        ("A\n\n[go](JaVaScRiPt:alert(1))", "Line 3: The link"),
        (
            "![a](https://example.org/a.png)",
            "Line 1: A lesson fetches no picture",
        ),
        (
            "![a](data:image/svg+xml;base64,AAAA)",
            "Line 1: A lesson fetches no picture",
        ),
        (
            "```open\nlabel: Go\npage: ?project=x\n```",
            "Line 2: Add a line “page:”",
        ),
    ];
    for (text, start) in cases {
        let error = blocks(text).unwrap_err().to_string();
        assert!(error.starts_with(start), "{error}");
    }
    for text in [
        "<img src=x>",
        r"$\text{<img src=x>}$",
        r"$\operatorname{<img src=x>}$",
        "```task\n<img src=x>\n+ <img src=x>\n- b\n```",
    ] {
        let html = blocks(text)
            .into_iter()
            .flatten()
            .flat_map(|block| match block {
                heatweave_learn::Block::Html(html) => vec![html],
                heatweave_learn::Block::Task(task) => vec![task.prompt, task.options[0].1.clone()],
                _ => Vec::new(),
            });
        assert!(!html.collect::<String>().contains("<img"), "{text}");
    }
}

#[test]
fn answers_are_read_as_people_type_them() {
    let text = "---\ntitle: T\n---\n```task\nN?\ntype: number\nanswer: -1234.5\nwithin: 0.6\n```\n```task\nG?\ntype: genes\nanswer: TP53, MDM2, ATM\npoints: 4\n```\n";
    let (typeset, manuscript) = (
        run(&lesson(text, "")).unwrap(),
        Manuscript {
            text: text.to_owned(),
            ..Manuscript::default()
        },
    );
    let cases = [
        ("A", "T", "−1,234.5", "atm\ntp53; Mdm2, TP53."),
        ("B", "T", "-1234,9", "TP53 MDM2 ATM EGFR"),
        ("C", "T", "1234.5", "EGFR"),
        ("c", "T", "about -1234", ""),
        ("D", "Another", "", ""),
    ];
    let files = cases.map(|(student, title, number, genes)| {
        let lesson = Manuscript {
            text: typeset.issued.clone(),
            ..Manuscript::default()
        };
        let set = Assignment {
            lesson,
            student: student.to_owned(),
            answers: [(1, number.to_owned()), (2, genes.to_owned())].into(),
            ..Assignment::default()
        };
        File::of(Submission::new(title, &set).json())
    });
    let marked = files
        .each_ref()
        .map(|file| with_runner(|runner| mark(&manuscript, &file.path().into(), runner)).unwrap());
    let [marks, mistakes, _] = Marks {
        typeset: &typeset,
        marked: &marked,
    }
    .tables()
    .map(|table| {
        let mut bytes = Vec::new();
        table.write(0..table.rows, &mut bytes).unwrap();
        String::from_utf8(bytes).unwrap()
    });
    assert_eq!(
        marks
            .lines()
            .skip(1)
            .map(|line| line.split('\t').nth(1).unwrap())
            .collect_vec(),
        ["5", "4", "0", "0", "NA"]
    );
    assert_eq!(
        [
            marks.matches("Another file has this name").count(),
            marks.matches("another assignment").count()
        ],
        [2, 1]
    );
    assert!(mistakes.contains("2\tnamed EGFR\t2\n"), "{mistakes}");
}

#[test]
fn a_slip_in_a_condition_is_refused_or_read_as_meant() {
    let count = |conditions: &str| {
        let panel = "```panel\nid: v\nshow: volcano\npage: differential\nexample: golub\ndifferential.view: \"markers\"\n```";
        let typeset = run(&lesson(&format!("{panel}\n```task\nN?\ntype: number\nanswer: count of markers in v where {conditions}\n```"), "")).unwrap();
        with_runner(|runner| {
            key(
                typeset.tasks().next().unwrap(),
                &typeset,
                &Manuscript::default(),
                0,
                runner,
            )
        })
        .ok()
    };
    let meant = count("q < 0.05 and t > 0");
    assert!(meant.is_some() && meant != count("q < 0.05"));
    assert_eq!(
        [count("q<5% AND t>0"), count("q < 0,05 and t > 0")],
        [meant.clone(), meant]
    );
    assert_eq!(
        ["q < O.05", "q < 0.05, t > 0", "q < 0.05 top 3"].map(count),
        [None, None, None]
    );
}
