//! A dataset: a file, how to read it, the tables joined to it and the steps that prepare it.

mod distributions;
mod loaded;
mod prepare;
mod step;
mod tree_files;

use std::sync::Arc;

pub use distributions::Distributions;
pub use heatweave_formats::Side;
use heatweave_formats::{Decimal, ReadOptions, join, read_matrix, read_table, write_gct};
use heatweave_science::Choice;
pub use loaded::{Loaded, Part};
use serde::{Deserialize, Serialize};
pub use step::{Amount, Step};
pub use tree_files::{Clustered, TreeFiles};

use crate::{Context, Error, Method, Printout, Result, Source, Stage, Table};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, clap::Args)]
#[serde(default)]
pub struct Data {
    /// A table of expression with one gene a row; - reads standard input
    #[arg(value_name = "FILE")]
    pub source: Source,
    #[command(flatten)]
    pub read: ReadOptions,
    /// A table about the samples or the genes, to join by name; may be repeated
    #[arg(long = "join", value_name = "FILE")]
    pub joins: Vec<Source>,
    /// A step of preparation, such as log2 or most-variable=1000; may be repeated. "help" lists them
    #[arg(id = "step", long, value_name = "STEP")]
    pub steps: Vec<Step>,
}

impl Data {
    pub fn new(source: Source) -> Self {
        Self {
            source,
            ..Self::default()
        }
    }

    pub fn answer(&mut self, _asked: &crate::FileGuess, _value: &str) {}
}

impl Stage for Data {
    type Outcome = Loaded;

    /// Builds on itself without its last step or join, so that an edit redoes only what follows it.
    async fn run(&self, context: &Context<'_>) -> Result<Loaded> {
        let mut before = self.clone();
        if let Some(step) = before.steps.pop() {
            let mut table = Loaded::clone(&*context.get(&before).await?);
            table
                .steps
                .push(prepare::apply(step, &mut table.dataset, context).await?);
            return Ok(table.surveyed());
        }
        if let Some(source) = before.joins.pop() {
            let mut table = Loaded::clone(&*context.get(&before).await?);
            join_table(&source, &mut table, context).await?;
            return Ok(table.surveyed());
        }
        let read = context
            .read(&self.source, |file| {
                read_matrix(file.bytes, file.size, &self.read)
            })
            .await?;
        context.pass_on(&read.notices);
        Ok(Loaded::new(read.dataset, read.reading))
    }
}

async fn join_table(source: &Source, table: &mut Loaded, context: &Context<'_>) -> Result<()> {
    let notice = |notice: &str| context.notice(format!("{}: {notice}", source.name));
    let matrix_mark = table.reading.options.decimal;
    let mut read = async |decimal| {
        let options = ReadOptions {
            decimal,
            ..ReadOptions::default()
        };
        let joining = context.read(source, |file| {
            let annotations = read_table(file.bytes, &options)?;
            Ok((join(&mut table.dataset, &annotations)?, annotations.notices))
        });
        joining.await
    };
    let (joined, notices) = match read(Decimal::Auto).await {
        Err(Error::Unreadable {
            problem: heatweave_formats::Error::AmbiguousDecimal { value, .. },
            ..
        }) => {
            notice(&format!(
                "“{value}” reads two ways; took the decimal mark to be a {}, as in the matrix.",
                matrix_mark.id()
            ));
            read(matrix_mark).await
        }
        outcome => outcome,
    }?;
    notices.iter().for_each(|text| notice(text));
    if !source.is_bundled() {
        notice(&joined.to_string());
    }
    table.joins.push(joined);
    Ok(())
}

impl Method for Data {
    fn tables(&self, table: &Arc<Loaded>) -> Vec<Table> {
        let annotated = [Side::Genes, Side::Samples]
            .into_iter()
            .filter(|&side| !table.axis(side).tracks.is_empty());
        [table.matrix(false)]
            .into_iter()
            .chain(annotated.map(|side| table.annotations(side)))
            .collect()
    }

    fn printouts(&self, table: &Arc<Loaded>) -> Vec<Printout> {
        let table = table.clone();
        vec![Printout::new(
            "matrix.gct",
            table.dataset.values.dim(),
            move |rows, out| write_gct(out, &table.dataset, rows),
        )]
    }

    fn paragraph(&self) -> String {
        let steps: String = self
            .steps
            .iter()
            .map(|step| format!(" {}", step.sentence()))
            .collect();
        format!(
            "Expression values were read from {}.{steps}",
            self.source.name
        )
    }
}
