//! The `heatweave` command: the page's engine, on threads and files.

mod built_in;
mod disk;
mod marking;
mod project_file;
mod reproduce;
mod threads;

use std::{
    io::{self, BufWriter},
    process::ExitCode,
};

use anyhow::Context as _;
use clap::{CommandFactory, FromArgMatches, Parser, error::ContextKind};
use heatweave_engine::{
    Analysis, Context, Engine, Error, FileGuess, Method, OutputFile, Visitor, data::Step,
};
use itertools::Itertools;

/// Clusters, survival, networks and pathways from a table of gene expression.
///
/// Results go to standard output as tab-separated text, and notices to standard error.
#[derive(Parser)]
#[command(name = "heatweave", version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// Print this table or file, where an analysis gives several
    #[arg(long, global = true, value_name = "NAME")]
    print: Option<String>,
    /// Print the analysis as JSON, for the page's heatweaveRun(), instead of running it
    #[arg(long, global = true)]
    describe: bool,
}

#[derive(clap::Subcommand)]
enum Command {
    #[command(flatten)]
    Analysis(Box<Analysis>),
    /// Reproduce a saved project's tables, figures, methods and report
    Run(reproduce::Reproduce),
    /// Mark the answers that students handed in
    Mark(marking::Mark),
}

struct Tabulate<'a>(&'a Context<'a>);

impl Visitor for Tabulate<'_> {
    type Output = heatweave_engine::Result<Vec<OutputFile>>;

    async fn visit<M: Method>(self, method: &M) -> Self::Output {
        let outcome = self.0.get(method).await?;
        let tables = method.tables(&outcome).into_iter().map(OutputFile::from);
        Ok(tables.chain(method.output_files(&outcome)).collect())
    }
}

/// A matrix that is given by an option, such as `--expression`, takes no options of its own.
fn with_remedy(made: &FileGuess, subcommand: &str) -> String {
    let (command, option) = (Arguments::command(), made.guess.topic.option());
    let mut options = command
        .find_subcommand(subcommand)
        .into_iter()
        .flat_map(clap::Command::get_arguments);
    if made.guess.candidates.len() < 2 || options.any(|own| own.get_long() == Some(option)) {
        return made.to_string();
    }
    format!("{made} (Give that option to `heatweave table`, and what it prints to `{subcommand}`.)")
}

async fn execute(arguments: &Arguments, subcommand: &str) -> anyhow::Result<()> {
    let Arguments {
        command,
        print: wanted,
        describe,
    } = arguments;
    let analysis = match command {
        Command::Analysis(analysis) => analysis,
        Command::Run(reproduce) => return reproduce.run().await,
        Command::Mark(mark) => return write_wanted(&mark.run().await?, wanted.as_deref()),
    };
    if *describe {
        return Ok(serde_json::to_writer(io::stdout(), analysis)?);
    }
    let engine = Engine::new(disk::Disk);
    let context = engine.context(threads::pool(), None);
    let output_files = match analysis.visit(Tabulate(&context)).await {
        Err(Error::Question(asked)) => anyhow::bail!(with_remedy(&asked, subcommand)),
        outcome => outcome?,
    };
    let (mut notices, guesses) = (context.notices(), context.guesses());
    let inferred = guesses.iter().filter(|made| made.is_inferred());
    notices.extend(inferred.map(|made| with_remedy(made, subcommand)));
    // The progress bar goes with the context.
    drop(context);
    notices
        .iter()
        .for_each(|notice| eprintln!("Notice: {notice}"));
    write_wanted(&output_files, wanted.as_deref())
}

/// To standard output: the one that is named, or else the first.
fn write_wanted(output_files: &[OutputFile], wanted: Option<&str>) -> anyhow::Result<()> {
    let names = || {
        output_files
            .iter()
            .map(|output_file| output_file.name.trim_end_matches(".tsv"))
    };
    let found = names().position(|name| wanted.is_none_or(|wanted| name == wanted));
    let output_file = &output_files[found.with_context(|| {
        format!(
            "There is no such table. This analysis gives: {}.",
            names().join(", ")
        )
    })?];
    match output_file.write(0..output_file.shape.0, BufWriter::new(io::stdout().lock())) {
        // The reader has seen enough, as `head` does.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => Ok(written?),
    }
}

/// Whether the arguments went wrong only by saying `--step help`.
fn asks_for_steps(error: &clap::Error) -> bool {
    let part = |kind| error.get(kind).map(ToString::to_string).unwrap_or_default();
    part(ContextKind::InvalidArg).starts_with("--step ")
        && part(ContextKind::InvalidValue) == "help"
}

fn main() -> ExitCode {
    let parsed = Arguments::command()
        .try_get_matches_from(disk::with_folders_opened(std::env::args_os()))
        .and_then(|matches| Ok((Arguments::from_arg_matches(&matches)?, matches)));
    let (arguments, matches) = match parsed {
        Ok(parsed) => parsed,
        Err(error) if asks_for_steps(&error) => {
            let line = |step: Step| {
                let [_, label, purpose] = step.words();
                format!("{:29}{label}. {purpose}", step.spelled())
            };
            println!("{}", Step::all().map(line).join("\n"));
            return ExitCode::SUCCESS;
        }
        Err(error) => error.exit(),
    };
    match pollster::block_on(execute(
        &arguments,
        matches.subcommand_name().unwrap_or_default(),
    )) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("Error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn no_two_options_of_a_subcommand_collide() {
        <super::Arguments as clap::CommandFactory>::command().debug_assert();
    }
}
