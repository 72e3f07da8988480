//! The tables of genes, sets, targets and interactions, which the command carries so that it needs no download.

use std::io::Cursor;

use heatweave_engine::{Opened, Source};

macro_rules! files {
    ($($path:literal),+) => {
        &[$((concat!("examples/", $path), include_bytes!(concat!("../../../assets/examples/", $path)))),+]
    };
}

const FILES: &[(&str, &[u8])] = files![
    "genes/human.tsv.gz",
    "genes/mouse.tsv.gz",
    "genes/rat.tsv.gz",
    "genes/zebrafish.tsv.gz",
    "genes/fly.tsv.gz",
    "genes/worm.tsv.gz",
    "genes/yeast.tsv.gz",
    "genesets/go_bp.gmt.gz",
    "genesets/hallmark.gmt",
    "genesets/reactome.gmt.gz",
    "genesets/pid.gmt",
    "human_interactome/edges.tsv.gz",
    "regulons/collectri.tsv.gz"
];

pub fn open(source: &Source) -> Option<Opened> {
    // A path that was typed is also the file's name, and means the file on disk.
    let (_, bytes) = FILES
        .iter()
        .find(|(file, _)| *file == source.file && source.name != source.file)?;
    Some(Opened {
        size: bytes.len() as u64,
        bytes: Box::new(Cursor::new(*bytes)),
    })
}
