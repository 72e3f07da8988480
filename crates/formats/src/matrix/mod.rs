//! Reads an expression matrix in one pass, whatever wrote it.

mod blocks;
mod body;
mod families;
mod file_names;
mod gather;
mod gct;
mod geo;
mod header;
mod layout;
mod long;
mod names;
mod one_sample;
mod plain;
mod preview;
mod profile;
mod quantity;
mod rows;
mod scale;
mod settings;
mod values;

use std::{io::Read, ops::Range};

pub(crate) use file_names::{sample_names, stems};
pub(crate) use gather::FILE_TRACK;
pub use gather::{Gathered, Gathering};
use heatweave_science::{
    require,
    text::{counted, some_names},
};
pub(crate) use layout::EVERY_BLOCK;
use layout::Layout;
pub(crate) use names::review as review_names;
pub use preview::{Preview, PreviewColumn, PreviewRow, preview};
pub use settings::{MatrixOptions, Role, RoleRule, StatedScale, Zeros};

use crate::{
    Dataset, Error, Format, Guess, Names, ReadOptions, Reading, Result, Sheet, Track,
    plain_heading, quoted, vocabulary::heads_samples,
};

#[derive(Clone, Debug, Default)]
pub struct ReadMatrix {
    /// Of unknown scale until [`settle_scale`](Self::settle_scale), which follows any [`Gathering`].
    pub dataset: Dataset,
    pub reading: Reading,
    /// Whatever was set aside or found odd, as sentences.
    pub notices: Vec<String>,
    pub guesses: Vec<Guess>,
    /// Those of the notices that still hold when it is one sample of a larger matrix.
    pub shared_notices: Vec<String>,
    /// Whether it has one column of values, whose heading names no sample.
    pub is_of_one_sample: bool,
    /// Whether its numbers are all of the kind that describes genes, such as lengths.
    pub is_annotation: bool,
}

/// What the lines above a table say about it.
#[derive(Default)]
struct Preamble {
    format: Format,
    /// The columns of values, in a format that states them. The first column then holds names.
    samples: Option<Range<usize>>,
    /// How many rows under the header describe the samples.
    track_rows: usize,
    rows: Option<usize>,
    /// Whether the user has said which row is the header, which is then the first.
    header_is_first: bool,
    /// One value for each column of values.
    tracks: Vec<Track>,
}

/// Reads a table of genes by samples. `size_hint` is the size of the file as it is stored, or 0 if
/// that is unknown; it lets the matrix be allocated once, and too large a one be refused early.
pub fn read_matrix(
    input: impl Read,
    size_hint: u64,
    options: &ReadOptions,
    meaning: &MatrixOptions,
) -> Result<ReadMatrix> {
    let sheet = Sheet::open(input, options)?;
    let place = sheet
        .name
        .as_ref()
        .filter(|_| sheet.all_names.len() > 1)
        .map(|name| {
            format!(
                " This is the sheet {}, of {}.",
                quoted(name),
                some_names(&sheet.all_names)
            )
        });
    read_sheet(sheet, size_hint, options, meaning).map_err(|error| match (error, place) {
        (Error::Invalid(problem), Some(place)) => Error::Invalid(problem + &place),
        (error, _) => error,
    })
}

fn read_sheet(
    mut sheet: Sheet,
    size_hint: u64,
    options: &ReadOptions,
    meaning: &MatrixOptions,
) -> Result<ReadMatrix> {
    let mut preamble = read_preamble(&mut sheet, &meaning.rows)?;
    let mut layout = Layout::find(&mut sheet, &preamble, options, meaning)?;
    if let Some(question) = layout.question().filter(|_| !meaning.never_asks) {
        return Err(question.into());
    }
    let format = match preamble.format {
        Format::Table => format_of(&layout.headings),
        stated => stated,
    };
    let (mut dataset, decimal) =
        body::read(&mut sheet, &layout, &mut preamble, &meaning.rows, size_hint)?;
    let mut notices = std::mem::take(&mut sheet.notices);
    let summaries = rows::drop_summaries(&mut dataset, &meaning.rows, &mut notices);
    let shared_notices = notices.clone();
    drop_bookkeeping(&mut dataset, format);
    if format == Format::FeatureCounts {
        names::shorten_paths(&mut dataset.samples.names, &mut notices);
    }
    let heading = layout.names().map_or("", |column| &layout.headings[column]);
    let mut guesses = std::mem::take(&mut layout.guesses);
    let width = dataset.values.ncols();
    if options.transpose {
        dataset.values = dataset.values.t().as_standard_layout().into_owned().into();
        std::mem::swap(&mut dataset.genes, &mut dataset.samples);
    } else if preamble.samples.is_none() {
        rows::lift_last_rows(&mut dataset, &meaning.rows);
        guesses.extend(long::pivot(
            &mut dataset,
            heading,
            meaning.samples_in.as_deref(),
            &mut notices,
        )?);
        if dataset.values.ncols() == width && heads_samples(heading) {
            notices.push("The heading of the names suggests that the rows are samples. If they are, transpose the table.".to_owned());
        }
    }
    if matches!(format, Format::Table | Format::FeatureCounts) {
        report_annotations(&dataset, &mut notices);
        notices.extend(layout.notices());
    }
    let is_of_one_sample = dataset.values.ncols() == 1
        && (layout.is_of_one_sample || layout.header.is_none() && layout.names().is_some());
    names::review(&mut dataset.genes.names, "gene", &mut notices);
    if is_of_one_sample && dataset.samples.names[0].is_empty() {
        dataset.samples.names[0] = "sample 1".to_owned();
    }
    names::review(&mut dataset.samples.names, "sample", &mut notices);
    names::report_decoys(&dataset.genes, &mut notices);

    let answer = |has_names| if has_names { Names::Yes } else { Names::No };
    let options = ReadOptions {
        separator: sheet.separator(),
        decimal,
        header: answer(layout.header.is_some()),
        row_names: answer(layout.names().is_some()),
        transpose: options.transpose,
        sheet: sheet.name,
    };
    let is_htseq = summaries.iter().any(|name| name.ends_with("no_feature"));
    let tool = one_sample::tool(&layout.headings).or(is_htseq.then_some("HTSeq"));
    let reading = Reading {
        format,
        options,
        sheets: sheet.all_names,
        quantity: layout.quantity,
        tool: tool.map(str::to_owned),
        ..Reading::default()
    };
    Ok(ReadMatrix {
        dataset,
        reading,
        notices,
        guesses,
        shared_notices,
        is_of_one_sample,
        is_annotation: layout.is_all_described,
    })
}

fn report_annotations(dataset: &Dataset, notices: &mut Vec<String>) {
    for (axis, noun) in [(&dataset.genes, "gene"), (&dataset.samples, "sample")] {
        if !axis.tracks.is_empty() {
            let names = some_names(axis.tracks.iter().map(|track| &track.name));
            let number = counted(axis.tracks.len(), &format!("{noun} annotation"));
            notices.push(format!("Kept as {number}, not as values: {names}."));
        }
    }
}

fn read_preamble(sheet: &mut Sheet, rules: &[RoleRule]) -> Result<Preamble> {
    let first = sheet.head().front().map_or("", |row| row.get(0));
    let is_geo = |row: &crate::Record| {
        ["!Series_", "!Sample_", "!series_matrix", "^DATA", "^SERIES"]
            .iter()
            .any(|key| row.get(0).starts_with(key))
    };
    if first.starts_with("%%MatrixMarket") {
        return Err(Error::Stored);
    }
    let is_header =
        |row: &crate::Record| RoleRule::last(rules, row.get(0), row.line) == Some(Role::Names);
    let take_header = |sheet: &mut Sheet| {
        sheet
            .head()
            .iter()
            .rposition(is_header)
            .and_then(|row| sheet.remove(row))
    };
    let (mut preamble, header);
    if matches!(first, "#1.2" | "#1.3") {
        preamble = gct::read_preamble(sheet)?;
        header = take_header(sheet);
    } else if sheet.head().front().is_some_and(is_geo) {
        preamble = geo::read_preamble(sheet)?;
        header = take_header(sheet);
    } else {
        (preamble, header) = (Preamble::default(), take_header(sheet));
        sheet.skip_titles()?;
    }
    preamble.header_is_first = header.is_some();
    header
        .into_iter()
        .for_each(|header| sheet.put_first(header));
    require!(
        !sheet.head().is_empty(),
        "There is no table here. Give one row for each gene and one column for each sample."
    );
    Ok(preamble)
}

fn format_of(headings: &[String]) -> Format {
    let first: Vec<_> = headings
        .iter()
        .take(6)
        .map(|heading| plain_heading(heading))
        .collect();
    if first == ["geneid", "chr", "start", "end", "strand", "length"] {
        Format::FeatureCounts
    } else if first
        .iter()
        .any(|heading| heading == "gweight" || heading == "gid")
    {
        Format::Cluster3
    } else {
        Format::Table
    }
}

/// Leaves out what a format requires but that says nothing: tree ids, weights of 1, placeholders.
fn drop_bookkeeping(dataset: &mut Dataset, format: Format) {
    for axis in [&mut dataset.genes, &mut dataset.samples] {
        if format == Format::Gct {
            let values = axis.tracks.iter_mut().flat_map(|track| &mut track.values);
            values
                .filter(|value| *value == "-666")
                .for_each(String::clear);
        }
        axis.tracks
            .retain(|track| match track.name.to_uppercase().as_str() {
                "GID" | "AID" => format != Format::Cluster3,
                "GWEIGHT" | "EWEIGHT" => {
                    track.values.iter().any(|weight| weight.parse() != Ok(1.0))
                }
                "NAME" | "DESCRIPTION" => {
                    track.values != axis.names && track.values.iter().any(|value| !value.is_empty())
                }
                _ => true,
            });
    }
}
