use heatweave_science::random::stream;
use rand::seq::IndexedRandom;

use super::*;

/// Past the first thousand rows a faster parser takes over, unless the names come last.
#[test]
fn long_tables_read_the_same_by_the_fast_way() {
    const CELLS: [&str; 16] = [
        "0",
        "7",
        "-0.25",
        "12.5",
        ".5",
        "3.",
        "1234567",
        "-123456.7",
        "0.123456789",
        "1e-3",
        "NA",
        "-",
        "Inf",
        "\"4\"",
        "−2",
        "+1",
    ];
    for (case, separator) in ["\t", ",", ";", " ", "  ", ", "].into_iter().enumerate() {
        let random = &mut stream(3, case);
        let (mut first, mut last) = (
            ["gene", "a", "b", "c"].join(separator),
            ["a", "b", "c", "gene"].join(separator),
        );
        for gene in 0..2_000 {
            let mut cells = [(); 3]
                .map(|()| *CELLS.choose(random).unwrap())
                .join(separator);
            if separator == ";" {
                cells = cells.replace('.', ",");
            }
            first += &format!("\n\"g \"\"{gene}\"{separator}{cells}");
            last += &format!("\n{cells}{separator}\"g \"\"{gene}\"");
        }
        let [fast, slow] =
            [&first, &last].map(|text| read_with(text, &ReadOptions::default()).unwrap());
        assert_eq!((shown(&fast), fast.notices), (shown(&slow), slow.notices));
        for (row, problem) in [
            (&["x", "1", "2"][..], "ends the row"),
            (&["x", "1", "2", "3", "4"], "has no column"),
            (&["x", "1", "2y", "3"], "“2y”"),
        ] {
            assert_says(
                refusal(format!("{first}\n{}", row.join(separator))),
                &["Line 2002", problem],
            );
        }
    }
}
