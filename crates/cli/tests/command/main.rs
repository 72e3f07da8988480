//! The command as a script uses it, which also tests the engine. A module a subject.

mod cells;
mod clinical;
mod clinical_lookalikes;
mod cluster;
mod coexpression;
mod data;
mod differential;
mod engine;
mod evidence;
mod files;
mod fuzz;
mod homework;
mod interactome;
mod knowledge;
mod layout;
mod learn;
mod matrices;
mod methods;
mod network_guesses;
mod pages;
mod parameters;
mod pathways;
mod pathways_methods;
mod project;
mod regulation;
mod report;
mod reproduce;
mod styles;
mod subtypes;
mod survival;
mod tree;

use std::{
    io::Write,
    path::PathBuf,
    process::{Command, Output},
};

use tempfile::NamedTempFile;

/// A file that lasts as long as this value.
struct File(NamedTempFile);

impl File {
    fn of(content: impl AsRef<[u8]>) -> Self {
        let mut file = NamedTempFile::new().unwrap();
        file.write_all(content.as_ref()).unwrap();
        Self(file)
    }

    /// From a short spelling of TSV, in which ` / ` ends a line and a space is a tab.
    fn table(text: &str) -> Self {
        Self::of(text.replace(" / ", "\n").replace(' ', "\t") + "\n")
    }

    fn path(&self) -> &str {
        self.0.path().to_str().unwrap()
    }
}

/// The path of a file under `assets/examples`.
fn example(path: &str) -> String {
    let examples = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../../assets/examples");
    examples.join(path).to_str().unwrap().to_owned()
}

fn execute(arguments: &[&str], threads: Option<usize>) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_heatweave"));
    command.envs(threads.map(|threads| ("RAYON_NUM_THREADS", threads.to_string())));
    command.args(arguments).output().unwrap()
}

struct Printed {
    header: Vec<String>,
    rows: Vec<Vec<String>>,
    notices: String,
}

impl Printed {
    fn column(&self, name: &str) -> Vec<&str> {
        let at = self
            .header
            .iter()
            .position(|heading| heading == name)
            .unwrap();
        self.rows.iter().map(|row| row[at].as_str()).collect()
    }

    fn numbers(&self, name: &str) -> Vec<f64> {
        self.column(name)
            .iter()
            .map(|cell| cell.parse().unwrap())
            .collect()
    }
}

/// The output and the notices of a command that must succeed.
#[track_caller]
fn succeed(arguments: &[&str]) -> (String, String) {
    let output = execute(arguments, None);
    let notices = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success(), "{notices}");
    (String::from_utf8(output.stdout).unwrap(), notices)
}

#[track_caller]
fn run(arguments: &[&str]) -> Printed {
    let (text, notices) = succeed(arguments);
    let mut lines = text
        .lines()
        .map(|line| line.split('\t').map(str::to_owned).collect());
    Printed {
        header: lines.next().unwrap(),
        rows: lines.collect(),
        notices,
    }
}

/// The message of a command that must be refused, and not by a panic.
#[track_caller]
fn refusal(arguments: &[&str]) -> String {
    let output = execute(arguments, None);
    let message = String::from_utf8(output.stderr).unwrap();
    assert!(
        matches!(output.status.code(), Some(1 | 2)),
        "{:?}: {message}",
        output.status
    );
    message
}

#[track_caller]
fn assert_close(actual: &[f64], expected: &[f64], tolerance: f64) {
    let is_close = |(a, b): (&f64, &f64)| (a - b).abs() <= tolerance;
    let agrees = actual.len() == expected.len() && actual.iter().zip(expected).all(is_close);
    assert!(agrees, "got {actual:?}, expected {expected:?}");
}
