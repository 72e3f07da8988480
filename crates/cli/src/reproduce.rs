//! `heatweave run`: a saved project's tables, figures, methods and report, as files.

use std::{
    fs::{self, File},
    io::{BufWriter, Write},
    path::{Path, PathBuf},
};

use anyhow::Context as _;
use heatweave_engine::{Context, Source, methods};
use heatweave_figures::{
    render::svg,
    sheet::{Paper, Part, Sheet, for_print, lacking_letters},
};
use heatweave_settings::Choice;
use heatweave_views::{
    Blocking, Halt, Inputs, Panel, Runner, View,
    project::Project,
    report::{Document, Pin, Pinned, ReportFigure, Workbook},
    style::{ColumnFile, Styles, Stylist},
};
use itertools::Itertools;

use crate::threads;

#[derive(clap::Args)]
pub struct Reproduce {
    /// A project file, as the page's Save button writes it
    project: Source,
    /// The folder for the report, with a folder in it for each page
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

impl Reproduce {
    pub async fn run(&self) -> anyhow::Result<()> {
        let (mut project, engine) = crate::project_file::open(&self.project, &[]).await?;
        let runner = || Blocking(engine.context(threads::pool(), None));
        let (stylist, mut failures, mut main_panels) =
            (stylist(&project, &runner()), Vec::new(), Vec::new());
        // Only the pages that were opened: the others' settings are defaults that nobody chose.
        for &page in &project.pages_used {
            let (folder, runner, mut pins) = (self.out.join(page.id()), runner(), Vec::new());
            for view in page.views(&project) {
                match view.panels(&project, &runner) {
                    Ok(panels) => {
                        pins.extend(
                            panels
                                .first()
                                .map(|panel| Pin::new(&project, page, panel, |_| true)),
                        );
                        for panel in &panels {
                            write(
                                panel,
                                stylist.part(panel, project.styles.look(page, panel.name)),
                                &folder,
                            )?;
                        }
                    }
                    Err(Halt::Failed(error)) => failures.push(format!("{}: {error}", page.id())),
                    Err(Halt::Lacking | Halt::Pending) => {}
                }
            }
            finish(runner.0, &folder)?;
            main_panels.extend(pins.into_iter().map(|pin| ReportFigure {
                pins: vec![pin],
                ..ReportFigure::default()
            }));
        }
        let has_pins = !project.report.figures.is_empty();
        if !has_pins {
            project.report.figures = main_panels;
        }
        match Inputs::of(&project).map(|pins| Pinned::compute(&pins, &runner())) {
            Some(Ok(pinned)) => {
                let document =
                    Document::new(&project, &pinned).context("A pinned panel is missing.")?;
                write_report(&document, has_pins, &self.out).await?;
            }
            Some(Err(Halt::Failed(error))) => failures.push(format!("report: {error}")),
            _ => {}
        }
        failures
            .iter()
            .unique()
            .for_each(|failure| eprintln!("Error: {failure}"));
        anyhow::ensure!(failures.is_empty(), "Some pages were not reproduced.");
        Ok(())
    }
}

fn create(folder: &Path, name: &str) -> anyhow::Result<File> {
    let path = folder.join(name);
    let created = fs::create_dir_all(folder).and_then(|()| File::create(&path));
    created.with_context(|| format!("{} could not be written", path.display()))
}

fn stylist(project: &Project, runner: &Blocking) -> Stylist {
    let columns = project
        .styles
        .table
        .clone()
        .and_then(|file| runner.peek(ColumnFile(file)).ok());
    let dataset = project
        .data()
        .and_then(|data| runner.peek(data.clone()).ok());
    Stylist {
        groups: project.styles.groups_of(&Styles::scope(project)),
        dataset: dataset.map(|table| table.outcome),
        own_columns: columns.map(|columns| columns.outcome),
    }
}

/// Pinned panels also get each figure alone, and their tables. The others' are in their pages' folders.
async fn write_report(document: &Document, has_pins: bool, folder: &Path) -> anyhow::Result<()> {
    create(folder, "report.pdf")?.write_all(&document.pdf())?;
    create(folder, "report.html")?.write_all(document.html().as_bytes())?;
    let mut texts = document.texts().collect::<String>();
    for (plate, number) in document.plates.iter().zip(1..).filter(|_| has_pins) {
        let sheet = plate.sheet();
        texts.extend(sheet.texts());
        create(folder, &format!("figure-{number}.svg"))?.write_all(svg(&sheet).as_bytes())?;
        let pdf = heatweave_figures::pdf::pdf(&format!("Figure {number}"), &[sheet.into()]);
        create(folder, &format!("figure-{number}.pdf"))?.write_all(&pdf)?;
    }
    lacking_letters([&*texts])
        .iter()
        .for_each(|notice| eprintln!("Notice: {notice}"));
    if has_pins {
        let bytes = Workbook::new(&document.tables)?.bytes(async || ()).await?;
        create(folder, "report.xlsx")?.write_all(&bytes)?;
    }
    Ok(())
}

fn write(panel: &Panel, part: Part, folder: &Path) -> anyhow::Result<()> {
    for table in &panel.tables {
        let file = create(folder, &format!("{}.tsv", table.name))?;
        table.write(0..table.rows, BufWriter::new(file))?;
    }
    let paper = part
        .styling
        .look
        .paper
        .unwrap_or(Paper::as_on_screen(panel.size));
    let sheet = Sheet::of(&part, paper, &for_print);
    Ok(create(folder, &format!("{}.svg", panel.name))?.write_all(svg(&sheet).as_bytes())?)
}

/// Writes a page's methods, and prints its notices.
fn finish(context: Context, folder: &Path) -> anyhow::Result<()> {
    context
        .notices()
        .iter()
        .for_each(|notice| eprintln!("Notice: {notice}"));
    for made in context.guesses().iter().filter(|made| made.is_inferred()) {
        eprintln!("Notice: {}: {:#}", made.source.name, made.guess);
    }
    let sentences = context.methods();
    if !sentences.is_empty() {
        writeln!(create(folder, "methods.txt")?, "{}", methods(&sentences))?;
    }
    Ok(())
}
