//! A dataset: its files, what they mean, the tables joined to it and the steps that prepare it.

mod append;
mod declared;
mod distributions;
mod files;
mod joining;
mod keep_where;
mod loaded;
mod name_groups;
mod prepare;
mod removals;
mod roles;
mod sample_steps;
mod samples;
mod step;
mod stores;
mod subset;
mod tree_files;

use std::sync::Arc;

use heatweave_formats::{
    MatrixOptions, ReadOptions, Scale, Topic, Zeros, write_gct, write_gct_1_2,
};
use heatweave_science::text::counted;
use heatweave_settings::Choice;
use serde::{Deserialize, Serialize};

use crate::{
    Context, FileGuess, Method, OutputFile, Result, Source, Stage, Table,
    genes::{self, Species},
};

pub(crate) use append::ORIGIN;
pub use declared::{DeclaredKind, DeclaredLevels};
pub use distributions::Distributions;
pub use heatweave_formats::Side;
pub use joining::Key;
pub use loaded::{Loaded, Part};
pub(crate) use name_groups::LIBRARY;
pub use removals::Removals;
pub use roles::Roles;
pub(crate) use sample_steps::merged;
pub use samples::{SampleChoices, SheetEdits};
pub use step::{Amount, Step};
pub use subset::Subset;
pub use tree_files::{Clustered, TreeFiles};

/// The name that a pasted dataset has at first.
pub const PASTED: &str = "Pasted data";
/// Begins the name of a joined table that the page made, and is followed by its track's.
pub const KEPT: &str = "The samples kept as ";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, clap::Args)]
#[serde(default)]
pub struct Data {
    /// A table of expression with one gene a row, an HDF5 or Matrix Market file, or a zip or folder of files; - reads standard input
    #[arg(value_name = "FILE")]
    pub source: Source,
    /// Further files: one for each sample, or a sample sheet
    #[arg(id = "more", value_name = "FILE")]
    pub more: Vec<Source>,
    /// Which of several matrices in a zip to read, by its name
    #[arg(long, value_name = "NAME")]
    pub matrix: Option<String>,
    #[command(flatten)]
    pub read: ReadOptions,
    #[command(flatten)]
    pub meaning: MatrixOptions,
    /// Another matrix of the same genes, whose samples are added; may be repeated
    #[arg(long = "append", value_name = "FILE")]
    pub appended: Vec<Data>,
    /// Whose genes these are [default: going by their names]
    #[arg(long, value_enum)]
    pub organism: Option<Species>,
    /// Take no groups from the samples' names
    #[arg(long)]
    pub no_groups_from_names: bool,
    #[command(flatten)]
    pub samples: SampleChoices,
    /// A table about the samples or the genes, to join by name; may be repeated
    #[arg(long = "join", value_name = "FILE")]
    pub joins: Vec<Source>,
    /// The column of a joined table that holds the names; may be repeated
    #[arg(id = "key", long, value_name = "[FILE=]COLUMN")]
    pub keys: Vec<Key>,
    /// Make an annotation a number, a factor or text; may be repeated
    #[arg(id = "kind", long, value_name = "NAME=KIND")]
    pub kinds: Vec<DeclaredKind>,
    /// Put the levels of a factor in order; may be repeated
    #[arg(id = "order", long, value_name = "NAME=LEVEL,…")]
    pub levels: Vec<DeclaredLevels>,
    /// A step of preparation, such as log2 or most-variable=1000; may be repeated. "help" lists them
    #[arg(id = "step", long, value_name = "STEP")]
    pub steps: Vec<Step>,
    /// Taken before any step.
    #[arg(skip)]
    pub subset: Option<Subset>,
}

/// For a subcommand with other arguments after the file, which further files would be taken for.
pub(crate) fn as_option(more: clap::Arg) -> clap::Arg {
    more.long("with").num_args(1)
}

impl Data {
    pub fn new(source: Source) -> Self {
        Self {
            source,
            ..Self::default()
        }
    }

    /// Files that are opened together. None if there are none.
    pub fn of_files(files: impl IntoIterator<Item = Source>) -> Option<Self> {
        let mut files = files.into_iter();
        Some(Self {
            source: files.next()?,
            more: files.collect(),
            ..Self::default()
        })
    }

    /// Whether the joined tables are met while the cells are read, so that they can be summed by them.
    fn joins_cells(&self) -> bool {
        self.meaning.cells.stated() == Some(heatweave_formats::Cells::Sum)
            && self.appended.is_empty()
    }

    pub fn files(&self) -> impl Iterator<Item = &Source> {
        std::iter::once(&self.source).chain(&self.more)
    }

    /// Without what is joined to it and done to it.
    pub fn as_read(&self) -> Self {
        let (appended, samples, joins, kinds, levels, steps) = Default::default();
        Self {
            appended,
            samples,
            joins,
            kinds,
            levels,
            steps,
            subset: None,
            ..self.clone()
        }
    }

    /// Its own files, and all that are joined, appended or edited into it.
    pub fn parts(&self) -> Vec<&Source> {
        let own = self.files().chain(&self.joins).chain(&self.samples.edits);
        own.chain(self.appended.iter().flat_map(Self::parts))
            .collect()
    }

    pub fn with_steps(&self, steps: impl IntoIterator<Item = Step>) -> Self {
        let steps = steps.into_iter().collect();
        Self {
            steps,
            ..self.clone()
        }
    }

    /// With all its genes, and on a log scale even if the usual steps were not taken. `table` is its own.
    pub fn for_figures(&self, table: &Loaded) -> Self {
        let own = self.steps.iter().filter(
            |step| !matches!(step, Step::MostVariable(most) if *most < table.genes_as_read),
        );
        self.with_steps(own.chain(table.steps_to_logarithms()).cloned())
    }

    /// With the usual steps added if the values are counts or amounts, none of them negative.
    pub(crate) async fn in_logarithms(&self, context: &Context<'_>) -> Result<Self> {
        Ok(self.logarithms_of(&context.answer(self).await?.outcome))
    }

    /// The same, given its table.
    pub fn logarithms_of(&self, table: &Loaded) -> Self {
        let further = Some(table.steps_to_logarithms())
            .filter(|steps| !matches!(steps, [Step::Floor(_), ..]));
        self.with_steps(
            self.steps
                .iter()
                .chain(further.unwrap_or_default())
                .cloned(),
        )
    }

    /// The table [for figures](Self::for_figures).
    pub(crate) async fn logged(&self, context: &Context<'_>) -> Result<std::sync::Arc<Loaded>> {
        let prepared = context.answer(self).await?.outcome;
        context.get(&self.for_figures(&prepared)).await
    }

    /// "a.tsv", or "a.tsv and 5 more files".
    pub fn title(&self) -> String {
        match self.more.len() {
            0 => self.source.name.clone(),
            more => format!("{} and {}", self.source.name, counted(more, "more file")),
        }
    }

    /// Stores the answer to a guess, if that is about one of this dataset's files.
    pub fn answer(&mut self, asked: &FileGuess, value: &str) {
        self.appended
            .iter_mut()
            .for_each(|other| other.answer(asked, value));
        if self
            .files()
            .chain(&self.joins)
            .all(|own| own.file != asked.source.file)
        {
            return;
        }
        let text = Some(value.to_owned());
        match asked.guess.topic {
            Topic::Decimal => self.read.decimal = Choice::with_id(value).unwrap_or_default(),
            Topic::Header => self.read.header = Choice::with_id(value).unwrap_or_default(),
            Topic::ColumnRole => self.meaning.columns.extend(value.parse()),
            Topic::RowRole => self.meaning.rows.extend(value.parse()),
            Topic::Organism => self.organism = Species::with_id(value),
            Topic::SamplesIn => self.meaning.samples_in = text,
            Topic::Scale => self.meaning.scale.0 = Scale::with_id(value),
            Topic::Zeros => self.meaning.zeros = Zeros::with_id(value),
            Topic::Matrix => {
                (self.matrix, self.meaning, self.keys) =
                    (text, MatrixOptions::default(), Vec::new())
            }
            // What was said of the other block's values does not hold for this one's.
            Topic::Block => {
                (self.meaning.block, self.meaning.scale.0, self.meaning.zeros) = (text, None, None)
            }
            Topic::Key => {
                self.keys.retain(|key| key.table != asked.source.name);
                self.keys.push(Key {
                    table: asked.source.name.clone(),
                    column: value.to_owned(),
                });
            }
            // The scale was that of other values.
            topic @ (Topic::Layer | Topic::Cells) => {
                self.meaning.cells.answer(topic, value);
                self.steps.retain(|step| *step != Step::LogNormalise);
                (self.meaning.scale.0, self.meaning.zeros) = (None, None);
            }
            topic => self.meaning.cells.answer(topic, value),
        }
    }

    /// Takes a joined table away, with what was said about it and about its annotations.
    pub fn remove_join(&mut self, source: &Source, tracks: &[String]) {
        self.joins.retain(|join| join != source);
        self.keys.retain(|key| key.table != source.name);
        tracks.iter().for_each(|track| self.forget_track(track));
    }

    /// Drops what was said about an annotation.
    pub fn forget_track(&mut self, name: &str) {
        self.kinds.retain(|declared| declared.track != name);
        self.levels.retain(|declared| declared.track != name);
        self.samples
            .left_out_where
            .retain(|condition| condition.track != name);
    }
}

/// Adds to the one sentence that tells of the dataset.
fn also_describe(sentence: &str, context: &Context) {
    context.describe(format!("{} {sentence}", context.retract()).trim_end());
}

async fn copy(stage: &impl Stage<Outcome = Loaded>, context: &Context<'_>) -> Result<Loaded> {
    Ok(Loaded::clone(&*context.get(stage).await?))
}

impl Stage for Data {
    type Outcome = Loaded;

    /// Builds on itself without its last step, so that an edit redoes only what follows it.
    async fn run(&self, context: &Context<'_>) -> Result<Loaded> {
        let mut before = self.clone();
        if let Some(step) = before.steps.pop() {
            let mut table = copy(&before, context).await?;
            let effect = prepare::apply(&step, &mut table, context).await?;
            table.steps.push(effect);
            also_describe(&step.sentence(table.dataset.scale), context);
            table.dataset.scale = step.scale_after(table.dataset.scale);
            return Ok(table.surveyed());
        }
        if let Some(subset) = before.subset.take() {
            let mut table = copy(&before, context).await?;
            subset.apply(&mut table, context)?;
            return Ok(table.surveyed());
        }
        (before.samples, before.kinds, before.levels) = Default::default();
        if before != *self {
            let mut table = copy(&before, context).await?;
            samples::apply(self, &mut table, context).await?;
            return Ok(table.surveyed());
        }
        (before.organism, before.no_groups_from_names) = Default::default();
        let mut table = copy(&Joined(before), context).await?;
        let (species, sentence) = genes::identify(
            &mut table.dataset.genes,
            self.organism,
            &self.source,
            context,
        )
        .await?;
        table.species = species;
        also_describe(&sentence, context);
        if !self.no_groups_from_names && !table.reading.are_cells && table.main_factor().is_none() {
            let tracks = name_groups::propose(&table.dataset.samples);
            table.tracks_from_names = tracks.iter().map(|track| track.name.clone()).collect();
            table.dataset.samples.tracks.extend(tracks);
        }
        Ok(table.with_symbols())
    }
}

/// What a dataset's files say, and no more.
#[derive(Serialize)]
struct Joined(Data);

impl Stage for Joined {
    type Outcome = Loaded;

    async fn run(&self, context: &Context<'_>) -> Result<Loaded> {
        let (data, mut before) = (&self.0, self.0.clone());
        let table = if let Some(source) = before.joins.pop_if(|_| !data.joins_cells()) {
            let own_keys = joining::take_keys(&mut before.keys, &source, context).await?;
            let mut table = copy(&Self(before), context).await?;
            let mark = table.reading.options.decimal;
            let sheet = context
                .read(&source, |file| joining::read(file.bytes, mark))
                .await?;
            let mut join = |keys: &[Key]| joining::join(&source, &sheet, keys, &mut table, context);
            match join(&own_keys) {
                Err(crate::Error::Question(asked)) if data.meaning.never_asks => {
                    let column = asked.guess.candidates[0].value.clone();
                    join(&[Key {
                        table: source.name.clone(),
                        column,
                    }])?
                }
                joined => joined?,
            }
            let sentence = match source.name.strip_prefix(KEPT) {
                Some(track) => {
                    format!("The annotation {track} was made from clusters or a selection.")
                }
                None => format!("Annotations came from {}.", source.name),
            };
            also_describe(&sentence, context);
            return Ok(table.with_symbols());
        } else if let Some(other) = before.appended.pop() {
            let mut table = copy(&Self(before), context).await?;
            append::append(&mut table, &data.title(), &other, context).await?;
            table
        } else {
            let table = files::read(data, context).await?;
            let (genes, samples) = table.dataset.values.dim();
            context.describe(format!(
                "Expression values were read from {2} ({0} in {1}).",
                counted(genes, "gene"),
                counted(samples, "sample"),
                data.title()
            ));
            also_describe(&table.reading.made, context);
            table
        };
        Ok(table.surveyed())
    }
}

impl Method for Data {
    fn tables(&self, table: &Arc<Loaded>) -> Vec<Table> {
        let annotated = [Side::Genes, Side::Samples]
            .into_iter()
            .filter(|&side| !table.axis(side).tracks.is_empty());
        [table.matrix(false)]
            .into_iter()
            .chain(annotated.map(|side| table.annotations(side)))
            .chain(table.unmatched())
            .collect()
    }

    fn output_files(&self, table: &Arc<Loaded>) -> Vec<OutputFile> {
        let (shape, own, other) = (table.dataset.values.dim(), table.clone(), table.clone());
        vec![
            OutputFile::new("matrix.gct", shape, move |rows, out| {
                write_gct(out, &own.dataset, rows)
            }),
            OutputFile::new("matrix-gsea.gct", shape, move |rows, out| {
                write_gct_1_2(out, &other.dataset, rows)
            }),
        ]
    }
}

/// A path from the command line.
impl From<&str> for Data {
    fn from(path: &str) -> Self {
        Self::new(path.into())
    }
}
