//! BioGRID's tab-separated experiments, which name their methods and give no PSI-MI numbers.

use heatweave_science::{interactome::miscore::Term, require};

use super::{Experiments, proteins::Mention};
use crate::{
    Error, Record, Result, Sheet,
    network::{Builder, NetworkOptions},
    plain_heading,
};

fn column(header: &Record, names: &[&str]) -> Option<usize> {
    header
        .iter()
        .position(|heading| names.contains(&plain_heading(heading).as_str()))
}

const SYMBOLS: [[&str; 2]; 2] = [
    ["officialsymbolinteractora", "officialsymbola"],
    ["officialsymbolinteractorb", "officialsymbolb"],
];

pub fn is_header(row: &Record) -> bool {
    row.len() > 5 && column(row, &SYMBOLS[0]).is_some()
}

pub fn read(mut sheet: Sheet, options: &NetworkOptions, builder: &mut Builder) -> Result<()> {
    let mut header = Record::default();
    while sheet.read(&mut header)? && !is_header(&header) {}
    require!(
        !header.is_empty(),
        "A BioGRID file has a header with “Official Symbol Interactor A”, and this has none."
    );
    let find = |names: &[&str]| column(&header, names).unwrap_or(usize::MAX);
    let symbols = SYMBOLS.map(|names| find(&names));
    let others = ["a", "b"].map(|side| {
        ["systematicname", "swissprotaccessions", "entrezgene"]
            .map(|kind| find(&[&format!("{kind}interactor{side}")]))
    });
    let species = ["a", "b"].map(|side| {
        let taxon = [
            format!("organismidinteractor{side}"),
            format!("organisminteractor{side}"),
            format!("organism{side}id"),
        ];
        [
            find(&taxon.each_ref().map(String::as_str)),
            find(&[&format!("organismnameinteractor{side}")]),
        ]
    });
    let terms = [
        find(&["experimentalsystem"]),
        find(&["experimentalsystemtype"]),
    ];
    let publication = find(&["publicationsource", "pubmedid"]);
    let (mut experiments, mut row) = (Experiments::default(), Record::default());
    while sheet.read(&mut row)? {
        if symbols.iter().any(|&column| row.get(column).is_empty()) {
            return Err(Error::on_line(
                row.line,
                "an official symbol is missing. Check that the file is whole.",
            ));
        }
        let [first, second] = [0, 1].map(|side| {
            let known = others[side].map(|column| row.get(column));
            let mut names = [row.get(symbols[side])]
                .into_iter()
                .chain(known)
                .filter(|name| !matches!(*name, "" | "-"));
            let mention = Mention {
                identifier: names.next().unwrap_or("-"),
                species: species[side].map(|column| row.get(column)),
            };
            let names = || [String::new(), itertools::join(names, "|")];
            experiments.proteins.number(mention, names)
        });
        let pair = experiments.pair([first?, second?], f64::NAN);
        let terms = terms.map(|column| Term {
            number: "",
            name: row.get(column),
        });
        for publication in row.get(publication).split('|') {
            experiments.add(pair, terms, publication)?;
        }
    }
    experiments.finish(options, builder)
}
