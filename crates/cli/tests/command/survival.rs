use super::*;

fn survival<'a>(table: &'a str, more: &[&'a str]) -> Vec<&'a str> {
    [
        &["survival", table, "--time", "time", "--event", "event"],
        more,
    ]
    .concat()
}

pub fn statistics(printed: &Printed, names: &[&str]) -> Vec<f64> {
    let value = |name: &&str| {
        printed.rows.iter().find(|row| row[0] == *name).unwrap()[1]
            .parse()
            .unwrap()
    };
    names.iter().map(value).collect()
}

fn tiny([dead, alive]: [&str; 2]) -> String {
    format!(
        "id time event arm / a 1 {dead} A / b 2 {dead} A / c 3 {dead} a / d 4 {dead} B / e 5 {alive} B / f 6 {dead} B"
    )
}

#[test]
fn events_are_read_in_any_spelling() {
    for spelling in [
        ["1", "0"],
        ["TRUE", "false"],
        ["Dead", "alive"],
        ["1:DECEASED", "0:LIVING"],
        ["1.0", "0.0"],
    ] {
        let file = File::table(&(tiny(spelling) + " / g NA 1 B / h 2 NA A / i 3 1 NA"));
        let printed = run(&survival(file.path(), &["--group", "arm"]));
        assert_close(
            &statistics(&printed, &["logrank_chi2", "logrank_p", "left_out"]),
            &[5.051661, 0.024602, 3.0],
            1e-6,
        );
        for notice in [
            "Too tiny",
            "diverges for arm: B vs A",
            "2 patients (g on line 8, h on line 9)",
            "lacking arm: 1 patient",
        ] {
            assert!(printed.notices.contains(notice), "{}", printed.notices);
        }
    }
}

#[test]
fn doubtful_outcomes_are_refused_by_row() {
    for (table, message) in [
        (
            tiny(["1", "14.5"]),
            "“14.5” in the column event, for e on line 6",
        ),
        (tiny(["2", "1"]), "coded 1 and 2"),
        (
            tiny(["1", "0"]).replace("b 2", "b -2"),
            "The time of b on line 3 is -2",
        ),
        (
            tiny(["1", "0"]).replace("b 2", "b >2"),
            "“>2” in the column time, for b on line 3",
        ),
    ] {
        let refused = refusal(&survival(File::table(&table).path(), &["--group", "arm"]));
        assert!(refused.contains(message), "{refused}");
    }
    let coded = File::table(&tiny(["2", "1"]));
    let printed = run(&survival(
        coded.path(),
        &["--group", "arm", "--event-value", "2"],
    ));
    assert_close(&statistics(&printed, &["logrank_chi2"]), &[5.051661], 1e-6);
    let inverted = File::table(&tiny(["0", "1"]).replace("event", "censored"));
    assert!(
        refusal(&[
            "survival",
            inverted.path(),
            "--time",
            "time",
            "--event",
            "censored"
        ])
        .contains("--event-value")
    );
}

#[test]
fn a_group_with_no_events_is_named() {
    let file = File::table("time event arm / 1 1 A / 4 1 A / 2 0 B / 5 0 B");
    let notices = run(&survival(file.path(), &["--group", "arm"])).notices;
    assert!(
        notices.contains("no median or hazard ratio: 1 group (B)"),
        "{notices}"
    );
}

/// The expected values are those of R's survdiff and coxph.
#[test]
fn a_tcga_table_takes_its_time_from_two_columns() {
    let table = example("tcga_acc/samples.tsv");
    let printed = run(&[
        "survival",
        &table,
        "--time",
        "days_to_death",
        "--follow-up",
        "days_to_last_followup",
        "--event",
        "vital_status",
        "--group",
        "C1A.C1B",
        "--covariate",
        "years_to_birth",
        "--stratify",
        "gender",
    ]);
    assert_close(
        &statistics(&printed, &["patients", "logrank_chi2", "hazard_ratio"]),
        &[78.0, 20.2450485, 0.0947934],
        1e-6,
    );
}

#[test]
fn most_random_signatures_predict_breast_cancer_outcome() {
    let [table, expression] =
        ["samples.tsv", "expression.tsv.gz"].map(|file| example(&format!("breast_nki295/{file}")));
    let genes = File::of(
        (1..=100)
            .map(|row| format!("gene_{row}\n"))
            .collect::<String>(),
    );
    let printed = run(&survival(
        &table,
        &[
            "--expression",
            &expression,
            "--signature",
            genes.path(),
            "--random-sets",
            "200",
        ],
    ));
    assert!(statistics(&printed, &["random_significant"])[0] > 0.9);
}

#[test]
fn removing_proliferation_leaves_random_signatures_near_chance() {
    let [table, expression, probes] = ["samples.tsv", "expression.tsv.gz", "probes.tsv"]
        .map(|file| example(&format!("vantveer/{file}")));
    let names = std::fs::read_to_string(&probes).unwrap();
    let names: Vec<_> = names
        .lines()
        .skip(1)
        .take(100)
        .filter_map(|line| line.split('\t').next())
        .collect();
    let genes = File::of(names.join("\n"));
    let options = [
        "--expression",
        &expression,
        "--symbols",
        &probes,
        "--signature",
        genes.path(),
        "--adjust-for",
        "PCNA",
    ];
    let printed = run(&survival(&table, &options));
    assert_close(
        &statistics(
            &printed,
            &["random_significant", "adjusted_random_significant"],
        ),
        &[0.8, 0.05],
        0.05,
    );
}

#[test]
fn patients_meet_their_expression_by_name_and_sets_match_single_signatures() {
    let table = File::table(&tiny(["1", "0"]));
    let expression = File::table("gene f e d c b a z / up 6 5 4 3 2 1 0 / other 1 2 1 2 1 3 0");
    let by_gene = run(&survival(
        table.path(),
        &["--expression", expression.path(), "--gene", "UP"],
    ));
    assert_close(&statistics(&by_gene, &["logrank_p"]), &[0.024602], 1e-6);
    assert!(by_gene.notices.contains("1 sample (z)"));

    let sets = File::table("one - up / none - absent");
    let mut arguments = survival(
        table.path(),
        &["--expression", expression.path(), "--sets", sets.path()],
    );
    arguments[0] = "signatures";
    let screened = run(&arguments);
    assert_eq!(
        screened.numbers("empirical_p"),
        statistics(&by_gene, &["empirical_p"])
    );
    assert!(screened.notices.contains("1 set (none)"));
}

#[test]
fn genotypes_stay_apart_and_an_unvarying_covariate_is_named() {
    let table = File::table(
        "t e genotype site / 1 1 AA x / 4 1 AA x / 2 1 Aa x / 5 0 Aa x / 3 1 aa x / 6 1 aa x",
    );
    let printed = run(&[
        "survival",
        table.path(),
        "--time",
        "t",
        "--event",
        "e",
        "--group",
        "genotype",
        "--covariate",
        "site",
        "--print",
        "groups",
    ]);
    assert_eq!(printed.column("group"), ["AA", "Aa", "aa"]);
    assert!(
        printed
            .notices
            .contains("site is left out of the Cox model")
    );
}
