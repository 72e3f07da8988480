//! Distances, categories, sequences and motifs.

use heatweave_formats::{ItemFormat, Items, ReadOptions, Result, Traits, read_items};

fn try_read(text: &str) -> Result<Items> {
    read_items(text.as_bytes(), ItemFormat::Auto, &ReadOptions::default())
}

#[track_caller]
fn read(text: &str) -> Items {
    try_read(text).unwrap_or_else(|error| panic!("{text}: {error}"))
}

#[test]
fn every_layout_of_a_distance_matrix_reads_the_same() {
    for text in [
        "\ta\tb\tc\na\t0\t0.5\t2\nb\t0.5\t0\t1.5\nc\t2\t1.5\t0\n",
        "a b c\na 0 0.5 2\nb 0.5 0 1.5\nc 2 1.5 0\n",
        ";c;a;b\r\na;2;0;0,5\r\nb;1,5;0,5;0\r\nc;0;2;1,5\r\n",
        ",a,b,c\na,0,,\nb,0.5,0,\nc,2,1.5,0\n",
        ",a,b,c\na,,0.5,2\nb,,,1.5\nc,,,0\n",
        ",a,b,c\na,0,0.5,2\nb,0,0,1.5\nc,0,0,0\n",
        ",a,b,c\na,1,0.5,-1\nb,0.5,1,-0.5\nc,-1,-0.5,1\n",
        "    a   b\nb 0.5\nc 2.0 1.5\n",
        "3\na\nb 0.5\nc 2 1.5\n",
        "3\na 0 0.5 2\nb 0.5 0 1.5\nc 2 1.5 0\n",
        ",a,b,c,note\na,0,0.5,2,x\nb,0.5,0,1.5,y\nc,2,1.5,0,x\n",
        "a,b,c,\n0,0.5,2,a\n0.5,0,1.5,b\n2,1.5,0,c\n",
        "a,b,c,name\n0,0.5,2,a\n0.5,0,1.5,b\n2,1.5,0,c\n",
        "a 0\nb 0.5 0\nc 2 1.5 0\n",
    ] {
        let Items {
            names,
            traits: Traits::Distances(distances),
            ..
        } = read(text)
        else {
            panic!("{text} is not read as distances");
        };
        assert_eq!(names, ["a", "b", "c"], "{text}");
        assert_eq!(
            [distances.row(1), distances.row(2)].concat(),
            [0.5, 2.0, 1.5],
            "{text}"
        );
    }
}

#[test]
fn categories_ignore_the_case_of_words_but_not_of_genotypes() {
    let items = read("patient,smoker,genotype\np1,Yes,Aa\np2,yes,aa\np3,NA,Aa\n");
    assert_eq!(items.names, ["p1", "p2", "p3"]);
    assert!(
        matches!(items.traits, Traits::Categories { codes, .. } if codes.0 == [[1, 1], [1, 2], [0, 1]])
    );
}

#[test]
fn sequences_read_wrapped_numbered_or_bare() {
    for text in [
        ">one\r\nacg\r\ntac\r\n\r\n>two x\r\nGG-A*\r\n",
        "Sites\n>one\n1 acg tac\n>two\nGG.A",
        "ACGTAC\nGG-A\n",
    ] {
        assert!(
            matches!(read(text).traits, Traits::Sequences(letters) if letters == [&b"ACGTAC"[..], b"GG-A"])
        );
    }
}

#[test]
fn jaspar_and_meme_give_the_same_motif() {
    for text in [
        ">MA1\tFOX\nA  [ 3 0 ]\nC  [ 1 0 ]\nG  [ 0 2 ]\nT  [ 0 2 ]\n",
        ">MA1 FOX\n3.00 0.00\n1.00 0.00\n0.00 2.00\n0.00 2.00\n",
        ">MA1 FOX\nT [0 2]\nG [0 2]\nC [1 0]\nA [3 0]\n",
        "MEME version 4\n\nALPHABET= ACGT\n\nMOTIF MA1 FOX\nletter-probability matrix: alength= 4 w= 2 nsites= 4\n 0.75 0.25 0 0\n 0 0 0.5 0.5\nURL none\n",
    ] {
        let items = read(text);
        assert_eq!(items.names, ["MA1 FOX"]);
        let expected = [[0.75, 0.25, 0.0, 0.0], [0.0, 0.0, 0.5, 0.5]];
        assert!(
            matches!(items.traits, Traits::Motifs(motifs) if motifs[0].0 == expected),
            "{text}"
        );
    }
}

#[test]
fn refusals_name_their_place() {
    for (text, part) in [
        (
            ",a,b\na,0,1\nb,3,0\n",
            "“a” to “b” is 1, but from “b” to “a” is 3",
        ),
        (",a,b\na,0,-1\nb,-1,0\n", "cannot be negative"),
        (",a,b\na,5,1\nb,1,0\n", "“a” to “a” is 5"),
        ("gene,a,b,c\nx,5,1,2\ny,1,0,2\n", "2 rows and 3 columns"),
        (">one\nAC?T\n", "Line 2: “?”"),
        (">one\n>two\nACGT\n", "Line 1: “one” has 0 letters"),
        (">m\n1 2\n3 4\n5 6\n7\n", "Line 1: the motif"),
        (">m\n1 2\n3 -4\n5 6\n7 8\n", "Line 3: “-4”"),
        (
            "MEME version 4\nMOTIF m\nletter-probability matrix: w= 2\n1 0 0 0\n",
            "Line 2",
        ),
        ("\n", "nothing here"),
    ] {
        let message = try_read(text).unwrap_err().to_string();
        assert!(message.contains(part), "{message}");
    }
}
