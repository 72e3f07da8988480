//! Seeded damage to everything that the project parses. A parser may refuse, but it never panics,
//! never takes much memory for a small file, and never gives a malformed result.
//!
//! `FUZZ_CASES=1000000 cargo test -p heatweave-cli fuzz` runs for longer.

mod parsers;
mod seeds;

use std::panic::{AssertUnwindSafe, catch_unwind};

use heatweave_science::random::{Random, stream};
use itertools::Itertools;
use rand::{RngExt, seq::IndexedRandom};

const USUAL_CASES: usize = 12_000;
/// An STP file may declare as many nodes as the limit allows, and their names take 100 MB.
const MOST_BYTES: u64 = 150_000_000;
/// With | between them.
const PIECES: &str = "\t|\t\t|\n|\r|,|;| |\"|\"\"|\\\"|#|!|'|=|:|(|)|{|}|<|>|é|−|NA|NaN|inf|word|gene|\
    0|1|-1|1.234|1e308|1e-320|999999999|-2147483648|4294967296|18446744073709551615";

/// Tries some bytes, checks what comes of them, and says whether they were accepted.
type Parser = fn(&[u8], &mut Random) -> bool;

fn stretch(bytes: &[u8], random: &mut Random) -> std::ops::Range<usize> {
    let start = random.random_range(0..=bytes.len());
    let length = match [0, 1, 1, 3, 12, 1_000].choose(random).unwrap() {
        // To the end of a word, or a number.
        3 => bytes[start..]
            .iter()
            .take_while(|byte| byte.is_ascii_alphanumeric())
            .count(),
        &length => length,
    };
    start..bytes.len().min(start + length)
}

fn damaged(mut bytes: Vec<u8>, random: &mut Random) -> Vec<u8> {
    let pieces = PIECES.split('|').collect_vec();
    for _ in 0..*[1, 1, 2, 4].choose(random).unwrap() {
        let place = stretch(&bytes, random);
        let piece = match random.random_range(0..12) {
            0 => place.clone().map(|_| random.random()).collect(),
            1 => bytes[place.clone()].repeat(*[2, 2, 30].choose(random).unwrap()),
            2..4 => bytes[stretch(&bytes, random)].to_vec(),
            4..6 => Vec::new(),
            _ => pieces.choose(random).unwrap().as_bytes().to_vec(),
        };
        bytes.splice(place, piece);
    }
    bytes
}

#[test]
fn damaged_input_is_read_whole_or_refused() {
    let cases = std::env::var("FUZZ_CASES").map_or(USUAL_CASES, |cases| cases.parse().unwrap());
    let subjects = seeds::all();
    let (mut accepted, mut failures) = (vec![0; subjects.len()], Vec::new());
    for (case, at) in (0..cases).zip((0..subjects.len()).cycle()) {
        let random = &mut stream(1, case);
        let (name, parser, own_seeds) = &subjects[at];
        // People also open a file in the wrong place.
        let seeds = match random.random_bool(0.1) {
            true => &subjects.choose(random).unwrap().2,
            false => own_seeds,
        };
        let bytes = damaged(seeds.choose(random).unwrap().clone(), random);
        let mut outcome = None;
        let memory = allocation_counter::measure(|| {
            outcome = catch_unwind(AssertUnwindSafe(|| parser(&bytes, random))).ok();
        });
        accepted[at] += usize::from(outcome == Some(true));
        if outcome.is_none() || memory.bytes_max > MOST_BYTES {
            let (taken, text) = (memory.bytes_max, String::from_utf8_lossy(&bytes));
            failures.push(format!("Case {case}, {name}, {taken} bytes: {text:.600?}"));
        }
    }
    assert!(
        failures.is_empty(),
        "{}",
        failures.iter().take(40).join("\n")
    );
    for ((name, ..), accepted) in subjects.iter().zip(accepted) {
        assert!(
            accepted > cases / subjects.len() / 50,
            "{name}: only {accepted} cases got past the parser's first checks"
        );
    }
}
