use std::{
    fs::{self, File},
    io::{BufWriter, Write},
    path::PathBuf,
    sync::Arc,
};

use anyhow::{Context as _, Result};
use heatweave_engine::{Context, Method, Table, methods};
use heatweave_figures::{
    Figure, Frame,
    network::{Network, NetworkMap},
    render::{svg, titled},
};

pub const LARGE: [f32; 2] = [900.0, 800.0];
pub const SMALL: [f32; 2] = [560.0, 400.0];

/// One page's folder.
pub struct Output<'a> {
    /// For a stage whose tables are not wanted.
    pub context: Context<'a>,
    folder: PathBuf,
    paragraphs: Vec<String>,
}

impl<'a> Output<'a> {
    pub fn new(context: Context<'a>, folder: PathBuf) -> Self {
        Self {
            context,
            folder,
            paragraphs: Vec::new(),
        }
    }

    fn create(&self, name: &str) -> Result<File> {
        let path = self.folder.join(name);
        let created = fs::create_dir_all(&self.folder).and_then(|()| File::create(&path));
        created.with_context(|| format!("{} could not be written", path.display()))
    }

    /// Runs an analysis, and writes its tables and its part of the methods.
    pub async fn run<M: Method>(&mut self, method: &M) -> Result<Arc<M::Outcome>> {
        let outcome = self.context.get(method).await?;
        self.tables(method.tables(&outcome))?;
        self.describe(method);
        Ok(outcome)
    }

    pub fn describe(&mut self, method: &impl Method) {
        self.paragraphs.push(method.paragraph());
    }

    pub fn tables(&self, tables: Vec<Table>) -> Result<()> {
        for table in tables {
            let file = self.create(&format!("{}.tsv", table.name))?;
            table.write(0..table.rows, BufWriter::new(file))?;
        }
        Ok(())
    }

    pub fn figure(&self, name: &str, figure: &dyn Figure, [width, height]: [f32; 2]) -> Result<()> {
        let scene = titled(
            figure,
            Frame::for_export(width, height),
            &figure.description(),
        );
        Ok(self
            .create(&format!("{name}.svg"))?
            .write_all(svg(&scene).as_bytes())?)
    }

    pub async fn network(&self, name: &str, network: Network) -> Result<()> {
        let positions = self.context.get(&network.layout()).await?;
        self.figure(name, &NetworkMap::new(Arc::new(network), positions), LARGE)
    }

    pub fn finish(self) -> Result<()> {
        for notice in self.context.notices() {
            eprintln!("Notice: {notice}");
        }
        for made in self
            .context
            .guesses()
            .iter()
            .filter(|made| made.is_inferred())
        {
            eprintln!("Notice: {}: {:#}", made.source.name, made.guess);
        }
        if !self.paragraphs.is_empty() {
            writeln!(self.create("methods.txt")?, "{}", methods(&self.paragraphs))?;
        }
        Ok(())
    }
}
