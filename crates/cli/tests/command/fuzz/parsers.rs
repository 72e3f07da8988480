//! Each parser, with what must hold of whatever it accepts.

use std::{cell::RefCell, io::Cursor};

use clap::{FromArgMatches, Subcommand};
use heatweave_engine::{Analysis, Engine, Files, Opened, Opening, Source};
use heatweave_formats::{network::*, *};
use heatweave_learn::Block;
use heatweave_science::{Pool, interactome::Meaning, random::Random};
use heatweave_settings::Choice;
use heatweave_views::project::{Project, Unpack};
use rand::{RngExt, seq::IndexedRandom};

use crate::{engine, learn};

fn mostly_default<T: Choice>(random: &mut Random) -> T {
    match random.random_bool(0.1) {
        true => *T::ALL.choose(random).unwrap(),
        false => T::ALL[0],
    }
}

fn options(random: &mut Random) -> ReadOptions {
    ReadOptions {
        separator: mostly_default(random),
        decimal: mostly_default(random),
        header: mostly_default(random),
        row_names: mostly_default(random),
        transpose: random.random_bool(0.1),
        sheet: None,
    }
}

fn assert_whole_axis(axis: &Axis, length: usize) {
    assert_eq!(axis.names.len(), length);
    assert!(axis.tracks.iter().all(|track| track.values.len() == length));
}

fn assert_whole(
    Dataset {
        values,
        genes,
        samples,
        ..
    }: &Dataset,
) {
    assert!(!values.is_empty() && values.is_standard_layout());
    assert!(!values.iter().any(|value| value.is_infinite()));
    assert_whole_axis(genes, values.nrows());
    assert_whole_axis(samples, values.ncols());
}

fn assert_within(ends: &[[u32; 2]], nodes: usize) {
    assert!(
        ends.as_flattened()
            .iter()
            .all(|&end| (end as usize) < nodes)
    );
}

fn dataset(bytes: &[u8], options: &ReadOptions) -> Result<Dataset> {
    Ok(read_matrix(bytes, bytes.len() as u64, options, &Default::default())?.dataset)
}

pub fn matrix(bytes: &[u8], random: &mut Random) -> bool {
    let check = |read: Dataset| {
        assert_whole(&read);
        let mut gct = Vec::new();
        write_gct(&mut gct, &read, 0..read.values.nrows()).unwrap();
        let bits = |dataset: Dataset| dataset.values.mapv(|value| (value + 0.0).to_bits());
        assert_eq!(
            bits(dataset(&gct, &ReadOptions::default()).unwrap()),
            bits(read)
        );
    };
    dataset(bytes, &options(random)).map(check).is_ok()
}

/// As files are opened together: in any archive, with any roles, gathered and with their scale settled.
pub fn gathered(bytes: &[u8], random: &mut Random) -> bool {
    let rules = |random: &mut Random| {
        let pattern = ["#1", "#2", "#3", "*1", "a*"].choose(random).unwrap();
        let rule = RoleRule {
            pattern: (*pattern).to_owned(),
            role: *Role::ALL.choose(random).unwrap(),
        };
        Vec::from_iter(random.random_bool(0.2).then_some(rule))
    };
    let meaning = MatrixOptions {
        columns: rules(random),
        rows: rules(random),
        ..MatrixOptions::default()
    };
    let options = options(random);
    if let Ok(top) = preview(bytes, &options, &meaning) {
        assert!(
            top.rows
                .iter()
                .all(|row| row.cells.len() == top.columns.len() && !row.cells.is_empty())
        );
    }
    let mut gathering = Gathering::default();
    let twice = [bytes; 2].into_iter().take(random.random_range(1..=2));
    for (number, file) in twice
        .filter_map(|bytes| members(Box::new(bytes), 0).ok())
        .flatten()
        .enumerate()
    {
        if let Ok(read) = read_matrix(file.bytes, file.size, &options, &meaning) {
            gathering.add(number, &file.path, read).unwrap();
        }
    }
    let Ok(Some(Gathered { mut read, .. })) = gathering.finish(None) else {
        return false;
    };
    read.settle_scale(&meaning);
    assert_whole(&read.dataset);
    true
}

pub fn table(bytes: &[u8], random: &mut Random) -> bool {
    let check = |table: Table| {
        assert!(
            table
                .columns
                .iter()
                .all(|column| column.values.len() == table.lines.len())
        );
        let mut joined = dataset(b"gene,a,b\ng1,1,2\ng2,3,4", &ReadOptions::default()).unwrap();
        _ = join(&mut joined, &table);
        assert_whole(&joined);
    };
    read_table(bytes, &options(random)).map(check).is_ok()
}

pub fn lists(bytes: &[u8], random: &mut Random) -> bool {
    let options = options(random);
    for read in [
        read_ranking(bytes, &options),
        read_gold_standard(bytes, &options),
    ]
    .into_iter()
    .flatten()
    {
        assert_within(&read.edges, read.names.len());
    }
    assert!(
        !GeneList::read(bytes)
            .map(|list| list.names(|_| false))
            .unwrap_or_default()
            .contains(&String::new())
    );
    read_gene_sets(bytes).is_ok()
}

pub fn items(bytes: &[u8], random: &mut Random) -> bool {
    let check = |Items { names, traits, .. }| {
        let items = match traits {
            Traits::Distances(distances) => distances.items(),
            Traits::Categories { codes, .. } => codes.0.len(),
            Traits::Sequences(sequences) => sequences.len(),
            Traits::Motifs(motifs) => motifs.len(),
        };
        assert_eq!(items, names.len());
    };
    read_items(bytes, mostly_default(random), &options(random))
        .map(check)
        .is_ok()
}

pub fn network(bytes: &[u8], random: &mut Random) -> bool {
    let options = NetworkOptions {
        format: mostly_default(random),
        decimal: mostly_default(random),
        weight_column: random.random_bool(0.05).then(|| "3".to_owned()),
        letter_case: random.random_bool(0.1).then(|| mostly_default(random)),
        species: random.random_bool(0.05).then(|| "9606".to_owned()),
        interactions: random.random_bool(0.1).then(|| mostly_default(random)),
    };
    let check = |list: EdgeList| {
        let nodes = list.nodes.names.len();
        assert_whole_axis(&list.nodes, nodes);
        assert_within(&list.ends, nodes);
        assert!([0, list.ends.len()].contains(&list.weights.len()));
        assert!([0, nodes].contains(&list.prizes.len()));
        let meanings = Meaning::ALL.iter().copied().map(Some).chain([None]);
        let meanings =
            meanings.flat_map(|stated| list.weight_meaning(stated, Topic::Weights, false));
        for (meaning, _) in meanings {
            let weighted = list.weighted(meaning, list.directed, &mut Vec::new());
            assert!(weighted.lengths().iter().all(|&length| length >= 0.0));
        }
    };
    read_network(bytes, &options).map(check).is_ok()
}

pub fn about_nodes(bytes: &[u8], _: &mut Random) -> bool {
    _ = (
        read_annotations(bytes),
        read_sites(bytes),
        read_families(bytes),
    );
    if let Ok(Evidence { proteins, gold, .. }) = read_evidence(bytes) {
        assert_eq!(proteins.map(|names| names.len()), [gold.len(); 2]);
    }
    let check = |scores: Scores| assert!([0, scores.names.len()].contains(&scores.values.len()));
    read_scores(bytes, None, Topic::ScoreColumn)
        .map(check)
        .is_ok()
}

pub fn models(bytes: &[u8], _: &mut Random) -> bool {
    let network = read_bif(bytes).map(|network| {
        assert_eq!(read_bif(write_bif(&network).as_bytes()), Ok(network));
    });
    let graph = read_factor_graph(bytes).map(|graph| {
        assert_eq!(
            read_factor_graph(write_factor_graph(&graph).as_bytes()),
            Ok(graph)
        );
    });
    let pathway = read_pathway(bytes).map(|ReadPathway { pathway, .. }| {
        let mut ends = pathway
            .interactions
            .iter()
            .flat_map(|link| [link.source, link.target]);
        assert!(ends.all(|end| end < pathway.entities.len()));
    });
    network.or(graph).or(pathway).is_ok()
}

pub fn command(bytes: &[u8], _: &mut Random) -> bool {
    thread_local!(static COMMAND: RefCell<clap::Command> =
        Analysis::augment_subcommands(clap::Command::new("heatweave").no_binary_name(true)).into());
    let line = String::from_utf8_lossy(bytes);
    let matches =
        COMMAND.with_borrow_mut(|command| command.try_get_matches_from_mut(line.split(' ')));
    matches.is_ok_and(|matches| Analysis::from_arg_matches(&matches).is_ok())
}

pub fn lesson(bytes: &[u8], _: &mut Random) -> bool {
    let open = |block| match block {
        Block::Html(_) => true,
        Block::Figure(figure) => engine::run(&figure.demonstration).is_ok(),
        Block::Panel(_) | Block::Task(_) => true,
        Block::Opening(opening) => opening
            .applied_to(&Project::default(), |_, _| Ok(()))
            .is_ok(),
    };
    learn::blocks(&String::from_utf8_lossy(bytes)).is_ok_and(|blocks| blocks.into_iter().all(open))
}

pub fn document(bytes: &[u8], _: &mut Random) -> bool {
    Project::parse(&String::from_utf8_lossy(bytes))
        .map(|project| project.sources())
        .is_ok()
}

struct Held(Vec<u8>);

impl Files for Held {
    fn open<'a>(&'a self, _: &'a Source) -> Opening<'a> {
        let (size, bytes) = (self.0.len() as u64, Box::new(Cursor::new(self.0.clone())));
        Box::pin(async move { Ok(Opened { bytes, size }) })
    }
}

pub fn project(bytes: &[u8], random: &mut Random) -> bool {
    let engine = Engine::new(Held(bytes.to_vec()));
    let context = engine.context(Pool::for_tests(), None);
    let unpacked = pollster::block_on(context.get(&Unpack(Source::default())));
    unpacked.is_ok_and(|unpacked| document(unpacked.document.as_bytes(), random))
}
