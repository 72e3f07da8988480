//! The files of a dataset, opened together or from an archive: which make the matrix, and which
//! describe it.

use heatweave_formats::{
    Candidate, Decimal, Error as Problem, Gathered, Gathering, Guess, MatrixOptions, ReadMatrix,
    Topic, members, plain_heading, quoted, read_matrix,
};
use heatweave_science::text::{counted, some_names};
use itertools::Itertools;

use super::{Data, Key, Loaded, joining};
use crate::{Context, Error, Result, Source};

/// A file, or a file in an archive.
struct Entry {
    /// Under the entry's own name.
    source: Source,
    size: u64,
    /// Why it is no matrix.
    problem: Option<Problem>,
}

impl Entry {
    fn named(source: &Source, path: &str) -> Source {
        let name = if path.is_empty() { &source.name } else { path };
        Source {
            file: source.file.clone(),
            name: name.to_owned(),
        }
    }

    fn error(&self, problem: Problem) -> Error {
        match problem {
            Problem::AmbiguousDecimal {
                line,
                value,
                with_point,
                with_comma,
            } => {
                let reading = |(mark, number): (Decimal, f64)| Candidate {
                    label: format!("“{value}” means {number}"),
                    ..Candidate::of(mark)
                };
                let readings =
                    [(Decimal::Point, with_point), (Decimal::Comma, with_comma)].map(reading);
                let question = format!(
                    "Line {line}: “{value}” reads two ways, and nothing in the file settles the decimal mark."
                );
                Error::question(
                    &self.source,
                    Guess::question(Topic::Decimal, readings, question),
                )
            }
            problem => Error::unreadable(&self.source, problem),
        }
    }
}

/// Tries every file as a matrix.
async fn gather(
    data: &Data,
    meaning: &MatrixOptions,
    context: &Context<'_>,
) -> Result<(Gathering, Vec<Entry>)> {
    let (mut gathering, mut entries) = (Gathering::default(), Vec::new());
    let files = data.files().count();
    for (done, source) in data.files().enumerate() {
        let read = context.read(source, |file| {
            for member in members(file.bytes, file.size)? {
                let (source, size) = (Entry::named(source, &member.path), member.size);
                let problem = match read_matrix(member.bytes, size, &data.read, meaning) {
                    Ok(read) => gathering
                        .add(entries.len(), &source.name, read)
                        .map(|()| None)?,
                    Err(problem) => Some(problem),
                };
                entries.push(Entry {
                    source,
                    size,
                    problem,
                });
            }
            Ok(())
        });
        read.await?;
        if files > 1 {
            context.pool.checkpoint(done as f64 / files as f64).await?;
        }
    }
    Ok((gathering, entries))
}

pub(super) async fn read(data: &Data, context: &Context<'_>) -> Result<Loaded> {
    let (mut gathering, mut entries) = gather(data, &data.meaning, context).await?;
    if entries
        .iter()
        .any(|entry| entry.problem == Some(Problem::Stored))
    {
        drop(gathering);
        return crate::stage::apart(super::stores::read(data, context)).await;
    }
    heatweave_science::require!(
        data.meaning.cells == Default::default(),
        "A layer, and the summing or filtering of cells, are for HDF5 and Matrix Market files. Leave those options out."
    );
    let shared_block = gathering.block_for_all();
    if let Some(block) = shared_block.as_ref().and_then(Guess::chosen) {
        let meaning = MatrixOptions {
            block: Some(block.value.clone()),
            ..data.meaning.clone()
        };
        drop(gathering);
        (gathering, entries) = gather(data, &meaning, context).await?;
    }
    let gathered = gathering.finish(data.matrix.as_deref());
    let gathered = gathered.map_err(|problem| Error::unreadable(&data.source, problem))?;
    check_none_is_lost(
        &entries,
        gathered.as_ref().map_or(&[], |matrix| &matrix.used),
    )?;
    let Gathered {
        mut read,
        used,
        rivals,
    } = gathered.ok_or_else(|| Error::invalid("There is no file to read."))?;
    let others = (0..entries.len()).filter(|at| !used.contains(at) && !rivals.contains(at));
    let others = others.map(|at| &entries[at].source).collect_vec();
    let origin = entries[used[0]].source.clone();

    read.settle_scale(&data.meaning);
    let ReadMatrix {
        dataset,
        reading,
        notices,
        mut guesses,
        ..
    } = read;
    if let Some(shared) = shared_block {
        guesses.retain(|guess| guess.topic != Topic::Block);
        guesses.insert(0, shared);
    }
    context.pass_on(&notices);
    let mut table = Loaded::as_read(dataset, reading, origin, &guesses);
    if !data.source.is_bundled() {
        guesses
            .into_iter()
            .for_each(|guess| context.guess(&table.origin, guess));
    }
    join_others(data, &others, &mut table, context).await?;
    let is_used = |key: &&Key| {
        table.joins.iter().any(|(source, joined)| {
            key.table == source.name
                || key.table.is_empty()
                    && joined.key.as_deref().map(plain_heading) == Some(plain_heading(&key.column))
        })
    };
    if let Some(key) = data.keys.iter().find(|key| !is_used(key)) {
        let table = if key.table.is_empty() {
            "No joined table".to_owned()
        } else {
            format!("No joined table named {}", key.table)
        };
        return Err(Error::invalid(format!(
            "{table} has a column {}. Correct the key, or leave it out.",
            quoted(&key.column)
        )));
    }
    Ok(table)
}

/// A file that does not read is a fault if it is named like the samples' files, or is larger than
/// the one that was taken for the matrix. Otherwise it is a sample sheet or a log.
fn check_none_is_lost(entries: &[Entry], used: &[usize]) -> Result<()> {
    let ending = |entry: &Entry| {
        let name = entry.source.name.rsplit('/').next().unwrap_or_default();
        name.rsplit(['.', '_']).take(2).join(".")
    };
    let is_needed = |entry: &&Entry| match used {
        [] => true,
        [only] => entry.size > entries[*only].size,
        [first, ..] => {
            let first = &entries[*first];
            let is_as_large =
                entry.size == 0 || (first.size / 2..first.size * 2).contains(&entry.size);
            ending(entry) == ending(first)
                || is_as_large
                    && entry.source.name.rsplit('.').next() == first.source.name.rsplit('.').next()
        }
    };
    let failed = entries
        .iter()
        .filter(|entry| entry.problem.is_some())
        .filter(is_needed);
    let worst = failed.max_by_key(|entry| entry.size);
    worst
        .and_then(|entry| Some(entry.error(entry.problem.clone()?)))
        .map_or(Ok(()), Err)
}

async fn join_others(
    data: &Data,
    others: &[&Source],
    table: &mut Loaded,
    context: &Context<'_>,
) -> Result<()> {
    let mut left_out = Vec::new();
    for source in data
        .files()
        .filter(|source| others.iter().any(|other| other.file == source.file))
    {
        let decimal = table.reading.options.decimal;
        let read = context.read(source, |file| {
            let all = members(file.bytes, file.size)?
                .map(|member| (Entry::named(source, &member.path), member.bytes));
            let wanted = all.filter(|(source, _)| others.contains(&source));
            Ok(wanted
                .map(|(source, bytes)| (source, joining::read(bytes, decimal)))
                .collect_vec())
        });
        for (source, sheet) in read.await? {
            let sheet = sheet.map_err(|problem| Error::unreadable(&source, problem));
            match sheet.and_then(|sheet| joining::join(&source, &sheet, &data.keys, table, context))
            {
                Err(question @ Error::Question(_)) => return Err(question),
                Err(error) => left_out.push((source.name, error)),
                Ok(()) => {}
            }
        }
    }
    report_left_out(&left_out, context);
    Ok(())
}

pub(super) fn report_left_out(left_out: &[(String, Error)], context: &Context) {
    match left_out {
        [] => {}
        [(_, error)] => context.notice(format!("Left out {error}")),
        several => context.notice(format!(
            "Left out {} that neither hold nor describe these samples: {}.",
            counted(several.len(), "file"),
            some_names(several.iter().map(|(name, _)| name))
        )),
    }
}

/// The top of the file that holds the matrix, or of one sample's file.
pub(super) async fn preview(
    data: &Data,
    context: &Context<'_>,
) -> Result<heatweave_formats::Preview> {
    let origin = match context.answer(&data.as_read()).await {
        Ok(answer) => answer.outcome.origin.name.clone(),
        Err(Error::Unreadable { file, .. }) => file,
        Err(Error::Question(asked)) => asked.source.name,
        Err(error) => return Err(error),
    };
    let source = data
        .files()
        .find(|source| source.name == origin)
        .unwrap_or(&data.source);
    let read = context.read(source, |file| {
        let all = members(file.bytes, file.size)?;
        let member = all.find_or_first(|member| member.path == origin);
        member.map_or(Ok(Default::default()), |member| {
            heatweave_formats::preview(member.bytes, &data.read, &data.meaning)
        })
    });
    read.await
}
