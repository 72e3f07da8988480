//! A dataset from HDF5 or Matrix Market files, with the tables that were opened beside them.

use heatweave_formats::{Dataset, Decimal, NamedFile, ReadMatrix, open_store};
use heatweave_science::require;

use super::{Data, Loaded, files::report_left_out, joining};
use crate::{Context, Error, Result, Source};

pub(super) async fn read(data: &Data, context: &Context<'_>) -> Result<Loaded> {
    require!(
        !data.read.transpose,
        "This format says itself which side holds the genes, so it cannot be transposed."
    );
    let mut files = Vec::new();
    for source in data.files() {
        files.push(NamedFile {
            path: source.name.clone(),
            bytes: context.open(source).await?.bytes,
        });
    }
    let unreadable = |problem| Error::unreadable(&data.source, problem);
    let (mut store, mut others) = open_store(files).map_err(unreadable)?;
    for source in data.joins.iter().filter(|_| data.joins_cells()) {
        others.push(NamedFile {
            path: source.name.clone(),
            bytes: context.open(source).await?.bytes,
        });
    }

    // A table of the cells is joined first, since they may be summed by it. Any other describes what is made of them.
    let mut cells = Loaded::new(Dataset {
        samples: std::mem::take(&mut store.cells),
        ..Dataset::default()
    });
    let (mut later, mut left_out) = (Vec::new(), Vec::new());
    for NamedFile { path, bytes } in others {
        let own = data
            .files()
            .chain(&data.joins)
            .find(|source| source.name == path)
            .unwrap_or(&data.source);
        let source = Source {
            name: path,
            ..own.clone()
        };
        match joining::read(bytes, Decimal::Point) {
            Err(problem) => {
                left_out.push((source.name.clone(), Error::unreadable(&source, problem)))
            }
            Ok(sheet) => match joining::join(&source, &sheet, &data.keys, &mut cells, context) {
                Err(question @ Error::Question(_)) => return Err(question),
                Err(_) => later.push((source, sheet)),
                Ok(()) => {}
            },
        }
    }
    store.cells = cells.dataset.samples;

    let ReadMatrix {
        dataset,
        reading,
        notices,
        guesses,
        ..
    } = store
        .read(&data.meaning, &|done| context.pool.report(done))
        .map_err(unreadable)?;
    context.pass_on(&notices);
    let mut table = Loaded::as_read(dataset, reading, data.source.clone(), &guesses);
    guesses
        .into_iter()
        .for_each(|guess| context.guess(&data.source, guess));
    table.joins = cells.joins;
    for (source, sheet) in later {
        match joining::join(&source, &sheet, &data.keys, &mut table, context) {
            Err(question @ Error::Question(_)) => return Err(question),
            Err(error) => left_out.push((source.name, error)),
            Ok(()) => {}
        }
    }
    report_left_out(&left_out, context);
    Ok(table)
}
