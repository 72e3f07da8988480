use std::convert::Infallible;

use heatweave_formats::{Dataset, ReadOptions, Side, Table, Track, join, quoted};
use heatweave_science::{Matrix, require};
use serde::{Deserialize, Serialize};

use crate::{Context, Error, Method, Result, Source, Stage, data::Data};

/// Who is studied: the rows of a clinical table or, without one, the samples of the dataset.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, clap::Args)]
pub struct Patients {
    /// A table with one patient a row; - reads standard input
    #[arg(value_name = "FILE", required = true)]
    pub table: Option<Source>,
    #[command(flatten)]
    pub read: ReadOptions,
    /// A matrix of genes by those patients, for genes and signatures
    #[arg(long, value_name = "FILE", value_parser = |path: &str| Ok::<_, Infallible>(Data::new(path.into())))]
    pub expression: Option<Data>,
    /// A table that gives the matrix's rows their gene symbols
    #[arg(long, value_name = "FILE", requires = "expression")]
    pub symbols: Option<Source>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Roster {
    /// How a message names each patient.
    pub names: Vec<String>,
    pub table: Table,
}

impl Stage for Patients {
    type Outcome = Roster;

    async fn run(&self, context: &Context<'_>) -> Result<Roster> {
        let Some(source) = &self.table else {
            let samples = context.get(&self.data()?).await?.dataset.samples.clone();
            let table = Table {
                columns: samples.tracks,
                ..Table::default()
            };
            return Ok(Roster {
                names: samples.names,
                table,
            });
        };
        let table = context.table(source, &self.read).await?;
        let first = table.columns.first().filter(|first| {
            itertools::Itertools::all_unique(&mut first.values.iter()) && first.numbers().is_none()
        });
        let name = |(row, line): (usize, &usize)| match first {
            Some(first) => format!("{} on line {line}", first.values[row]),
            None => format!("line {line}"),
        };
        let names = table.lines.iter().enumerate().map(name).collect();
        Ok(Roster { names, table })
    }
}

impl Method for Patients {}

impl Roster {
    pub fn column(&self, name: &str) -> Result<&Track> {
        self.table
            .column(name)
            .map_err(|error| Error::invalid(error.to_string()))
    }

    /// "“old” in the column age, for P7 on line 8,"
    pub(super) fn cell(&self, column: &Track, row: usize) -> String {
        format!(
            "{} in the column {}, for {},",
            quoted(&column.values[row]),
            column.name,
            self.names[row]
        )
    }
}

impl Patients {
    pub(super) fn data(&self) -> Result<Data> {
        let absent = || {
            Error::invalid(
                "Genes need a table of expression. Open one, or give it with --expression.",
            )
        };
        let mut data = self.expression.clone().ok_or_else(absent)?;
        data.joins.extend(self.symbols.clone());
        Ok(data)
    }

    /// Each patient's sample in the dataset, if there is one.
    pub(super) async fn samples(&self, context: &Context<'_>) -> Result<Vec<Option<usize>>> {
        const ROW: &str = "row of the clinical table";
        let (roster, loaded) = (context.get(self).await?, context.get(&self.data()?).await?);
        let Some(source) = &self.table else {
            return Ok((0..roster.names.len()).map(Some).collect());
        };
        let mut table = roster.table.clone();
        // A word, so that the join cannot take these for the samples' names.
        let values = (0..roster.names.len())
            .map(|row| format!("row {row}"))
            .collect();
        table.columns.push(Track::new(ROW.to_owned(), values));
        let mut dataset = Dataset {
            samples: loaded.dataset.samples.clone(),
            ..Dataset::default()
        };
        let joined = join(&mut dataset, &table);
        require!(
            joined.is_ok_and(|joined| joined.side == Side::Samples),
            "No column of {} names the samples of {}. Open those patients' own expression, or group them by a column.",
            source.name,
            self.data()?.source.name
        );
        let mut samples = vec![None; roster.names.len()];
        let mut spare = Vec::new();
        for (sample, row) in dataset
            .samples
            .track(ROW)
            .iter()
            .flat_map(|track| &track.values)
            .enumerate()
        {
            match row
                .strip_prefix("row ")
                .and_then(|row| row.parse::<usize>().ok())
            {
                Some(row) if samples[row].is_none() => samples[row] = Some(sample),
                _ => spare.push(&*dataset.samples.names[sample]),
            }
        }
        context.notice_about(
            "Not used, having no row in the clinical table or being a patient's second",
            "sample",
            spare,
        );
        Ok(samples)
    }

    /// The dataset's values with a column for each patient.
    pub(super) async fn values(&self, context: &Context<'_>) -> Result<Matrix> {
        let (samples, loaded) = (
            self.samples(context).await?,
            context.get(&self.data()?).await?,
        );
        let values = &loaded.dataset.values;
        if samples.iter().copied().eq((0..values.ncols()).map(Some)) {
            return Ok(values.clone());
        }
        let value = |(gene, patient): (usize, usize)| {
            samples[patient].map_or(f32::NAN, |sample| values[[gene, sample]])
        };
        Ok(Matrix::from_shape_fn(
            (values.nrows(), samples.len()),
            value,
        ))
    }
}
