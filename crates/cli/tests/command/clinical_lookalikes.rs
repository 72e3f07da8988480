//! Columns of a clinical table that look like something that they are not.

use itertools::Itertools;
use serde_json::json;

use super::{
    clinical::{arguments, asks, earlier, gives, trial},
    *,
};

fn table(headings: &str, rows: usize, row: impl Fn(usize) -> String) -> File {
    File::of(format!("{headings}\n{}\n", (0..rows).map(row).format("\n")))
}

#[test]
fn a_treatment_is_no_patient() {
    // Three groups of six outlive the study, and the fourth dies on one day.
    let fate = |at: usize| if at < 18 { "14,0" } else { "2,1" };
    let mice = table("treatment,day,dead", 24, |at| {
        format!("dose{},{}", at / 6, fate(at))
    });
    gives(mice.path(), "", &[("patients", 24.0)]);
    gives(mice.path(), "--group treatment", &[("logrank_chi2", 23.0)]);

    // Each group dies on a day of its own.
    let row = |at: usize| format!("m{at},dose{},{},1", at / 6, 2 + at / 6);
    for (headings, options) in [
        ("mouse,drug,day,dead", ""),
        ("tag,drug,day,dead", "--group drug"),
    ] {
        gives(
            table(headings, 24, row).path(),
            options,
            &[("patients", 24.0)],
        );
    }
}

#[test]
fn a_slip_makes_no_classes_of_a_measurement() {
    let ages = File::table(&trial().replacen("unknown", ">89", 1));
    for options in ["--covariate age", "--group age"] {
        asks(ages.path(), options, "“>89” in the column age");
    }
}

#[test]
fn counts_are_measurements_and_have_no_reference() {
    let nodes = File::table(&trial().replace("unit", "nodes"));
    let cox = run(&arguments(nodes.path(), "--covariate nodes --print cox"));
    assert_eq!(cox.column("term"), ["nodes, per unit"]);
    asks(
        nodes.path(),
        "--covariate nodes --reference nodes=1",
        "--treat nodes=classes",
    );
}

#[test]
fn events_are_not_inverted_or_mixed() {
    let coded = |headings: &str, [event, other]: [&str; 2]| {
        table(headings, 12, |at| {
            format!("{},{}", 3 + at, if at % 4 > 0 { event } else { other })
        })
    };
    for (headings, codes) in [
        ("dfs_months,disease_free_status", ["no", "yes"]),
        ("pfs_months,pfs_ongoing", ["0", "1"]),
        ("time,os_5yr", ["0", "1"]),
        ("os_months,status", ["dead", "relapsed"]),
    ] {
        let (table, answer) = (
            coded(headings, codes),
            format!("--event-value {}", codes[0]),
        );
        asks(table.path(), "", &answer);
        gives(table.path(), &answer, &[("events", 9.0)]);
    }
    for (headings, codes) in [
        ("dfs_months,disease_free_status", ["1", "0"]),
        ("months,status", ["0:Died of disease", "1:Still alive"]),
        (
            "months,status",
            ["1:Died of disease", "0:Died of other causes"],
        ),
        ("rfs_months,rfs_status", ["1:Recurred", "0:Not Recurred"]),
        ("time,os_5yr,status", ["0,1", "1,0"]),
        ("OS_months,PFS,PFS_event,status", ["2.5,0,1", "1.5,1,0"]),
    ] {
        gives(coded(headings, codes).path(), "", &[("events", 9.0)]);
    }
}

#[test]
fn a_dash_or_nd_is_a_gap_only_where_it_is_no_class() {
    for (values, patients) in [
        ("A B A B A B - ND n/k TBD", 12.0),
        ("+ + + + ++ ++ ++ ++ - -", 20.0),
        ("- - - - A A A B B B", 20.0),
        ("ND ND ND HFD HFD HFD HFD HFD HFD HFD", 20.0),
        ("NK NK B B B B T4 T4 T4 T4", 20.0),
    ] {
        let values = values.split(' ').collect_vec();
        let arms = table("time,event,arm", 20, |at| {
            format!("{},1,{}", 1 + at, values[at % 10])
        });
        gives(arms.path(), "--group arm", &[("patients", patients)]);
    }
}

#[test]
fn one_endpoints_rows_are_used() {
    // Of 12 patients, all progress and 6 die later.
    let row = |[first, second]: [&str; 2], at: usize, flags: [u8; 2]| match at % 2 {
        0 => format!("S,P{},{first},{},{}", at / 2, 2 + at, flags[1]),
        _ => format!("S,P{},{second},{},{}", at / 2, 30 + at, flags[at / 2 % 2]),
    };
    let adtte = table("STUDYID,USUBJID,PARAMCD,AVAL,CNSR", 24, |at| {
        row(["PFS", "OS"], at, [1, 0])
    });
    gives(
        adtte.path(),
        "--event-value 0",
        &[("patients", 12.0), ("events", 6.0), ("left_out", 0.0)],
    );
    gives(
        adtte.path(),
        "--event-value 0 --endpoint PARAMCD=PFS",
        &[("events", 12.0)],
    );

    let colon = table("study,id,etype,time,status", 24, |at| {
        row(["1", "2"], at, [0, 1])
    });
    asks(colon.path(), "", "--endpoint etype=1 or --endpoint etype=2");
    asks(colon.path(), "--endpoint none", "--patient none");
    asks(colon.path(), "--endpoint etype=3", "No row has etype=3");
    gives(
        colon.path(),
        "--endpoint etype=1",
        &[("patients", 12.0), ("events", 12.0)],
    );
}

#[test]
fn normal_tissue_is_never_used() {
    let matrix = File::table("gene a b c d e f / G 1 2 3 4 5 6");
    let options = format!("--expression {} --gene G --random-sets 0", matrix.path());
    let samples = |headings: &str, rows: [&str; 6]| {
        table(&format!("sample,patient,time,event,{headings}"), 6, |at| {
            let (patient, rest) = rows[at].split_once(',').unwrap();
            format!("{},P{patient},{patient},1,{rest}", &"abcdef"[at..=at])
        })
    };
    for rows in [
        [
            "1,control",
            "2,control",
            "2,tumor",
            "3,tumor",
            "4,tumor",
            "5,tumor",
        ],
        [
            "1,normal", "2,normal", "3,tumor", "4,tumor", "5,tumor", "6,tumor",
        ],
    ] {
        let notices = gives(samples("kind", rows).path(), &options, &[("patients", 4.0)]).notices;
        assert!(notices.contains("having only normal tissue"), "{notices}");
        assert_eq!(notices.matches(" on line 2").count(), 1, "{notices}");
    }
    let subtypes = [
        "1,pre,Normal",
        "1,post,LumA",
        "2,pre,LumA",
        "2,post,LumA",
        "3,pre,Normal",
        "3,post,Normal",
    ];
    asks(
        samples("visit,PAM50", subtypes).path(),
        &options,
        "--sample visit=pre",
    );
}

#[test]
fn the_sample_that_is_shown_is_the_one_used() {
    let patients = File::table("id time event / P1 3 1 / P2 5 0 / P3 8 1");
    for (names, shown) in [
        ("P1.N P1 P2.N P2 P3.N P3", "unmarked"),
        (
            "Normal_P1 Tumor_P1 Normal_P2 Tumor_P2 Normal_P3 Tumor_P3",
            "tumour",
        ),
    ] {
        let matrix = File::table(&format!("gene {names} / G 9 1 8 2 7 3"));
        let options = format!("--expression {} --gene G --print patients", matrix.path());
        let mut arguments = arguments(patients.path(), &options);
        let printed = run(&arguments);
        assert_eq!(printed.numbers("score"), [1.0, 2.0, 3.0]);
        assert!(printed.notices.contains(&format!("Sample used: {shown}.")));
        let stated = format!("tissue by name={shown}");
        arguments.extend(["--sample", &stated]);
        assert_eq!(run(&arguments).rows, printed.rows);
    }
}

#[test]
fn an_earlier_project_is_asked_nothing() {
    let page = |event: &str, group: &str| {
        let columns = json!({"time": "months", "event": event});
        json!({"table": project::source("table"), "columns": columns, "group": group})
    };
    for (table, event, events) in [
        (
            "months,dead_or_alive\n1,1\n2,0\n3,1\n",
            "dead_or_alive",
            "2",
        ),
        (
            "months,status\n1,dead\n2,relapsed\n3,alive\n",
            "status",
            "2",
        ),
        ("id,months,died\n1,1,1\n1,2,1\n2,3,1\n", "died", "3"),
        ("months,ER_status,x\n1,1,0\n2,1,0\n3,0,1\n", "", "2"),
    ] {
        assert_eq!(earlier("events", &page(event, ""), table), events);
    }
    for heading in ["unit", "centre"] {
        let table = trial()
            .replace("unit", heading)
            .replace(" / ", "\n")
            .replace(' ', ",");
        assert_eq!(earlier("logrank_df", &page("died", heading), &table), "1");
    }
}
