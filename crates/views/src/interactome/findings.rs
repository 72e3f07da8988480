//! What the page's views share: each runs one analysis, and shows figures, a table and facts.

use std::sync::Arc;

use heatweave_engine::{Method, OutputFile, Table, interactome::Subgraph};
use heatweave_figures::{Figure, interactome::network, network::NetworkMap};
use heatweave_science::{
    interactome::steiner::Tuning,
    text::{count, significant},
};

use super::InteractomeView;
use crate::{
    Computing, Done, Inputs, Panel, Runner, View,
    differential::{Contrast, Experiment},
    project::Project,
};

/// An analysis that has a tab.
pub trait Tab: Method + Inputs {
    /// The table that is listed under the figure.
    const LISTED: &'static str;

    /// Adds the networks, then the charts, and the facts.
    fn show(done: &Done<Self>, findings: &mut Findings, runner: &impl Runner) -> Computing<()>;

    /// For an analysis that can take its hits from the Differential page.
    fn with_contrast(self, _contrast: Contrast) -> Self {
        self
    }

    /// A quick stand-in to show while this one is worked out.
    fn draft(&self) -> Option<Self> {
        None
    }
}

/// What the rows of the listed table stand for.
#[derive(Default)]
pub enum Rows {
    /// Each starts with a node's name.
    #[default]
    Nodes,
    /// Each is a named set of nodes, such as a module.
    Groups(Vec<(String, Vec<String>)>),
    Other,
}

#[derive(Default)]
pub struct Findings {
    /// The networks' first, and then the charts'.
    pub panels: Vec<Panel>,
    pub networks: Vec<(Arc<Subgraph>, NetworkMap)>,
    pub listed: Option<Table>,
    pub rows: Rows,
    pub facts: Vec<(String, String)>,
    /// The drawn network, for other programs.
    pub files: Vec<OutputFile>,
    /// A Steiner forest's parameters, with every default worked out.
    pub tuning: Option<Tuning>,
    tables: Vec<Table>,
}

impl Findings {
    /// The first panel has every table, and a later one the table that it draws.
    fn panel(&self, name: &'static str, figure: impl Figure + 'static, table: &str) -> Panel {
        let is_its = |other: &&Table| self.panels.is_empty() || other.name == table;
        Panel::new(name, figure, self.tables.iter().filter(is_its).cloned())
    }

    pub(super) fn network<'a>(
        &mut self,
        name: &'static str,
        subgraph: impl Into<Option<&'a Arc<Subgraph>>>,
        runner: &impl Runner,
    ) -> Computing<()> {
        if let Some(subgraph) = subgraph.into() {
            let map = runner.lay_out(Arc::new(network(subgraph)))?;
            self.panels.push(self.panel(name, map.clone(), name));
            self.networks.push((subgraph.clone(), map));
        }
        Ok(())
    }

    pub(super) fn chart(&mut self, name: &'static str, figure: impl Figure + 'static, table: &str) {
        self.panels.push(self.panel(name, figure, table).small());
    }

    pub(super) fn fact(&mut self, name: &str, value: impl Into<String>) {
        self.facts.push((name.to_owned(), value.into()));
    }

    pub(super) fn count(&mut self, name: &str, value: usize) {
        self.fact(name, count(value));
    }

    pub(super) fn number(&mut self, name: &str, value: impl Into<Option<f64>>) {
        if let Some(value) = value.into() {
            self.fact(name, significant(value, 4));
        }
    }
}

pub struct TabView<M> {
    method: M,
    pub findings: Arc<Findings>,
}

/// The Differential page's experiment, if the open tab takes its hits from there.
#[derive(PartialEq)]
pub struct HitsFrom(Option<Experiment>);

impl Inputs for HitsFrom {
    fn of(project: &Project) -> Option<Self> {
        let page = &project.interactome;
        Some(Self(Experiment::of(project).filter(|_| {
            page.view == InteractomeView::Steiner && page.steiner.uses_contrast
        })))
    }
}

impl<M: Tab> TabView<M> {
    fn method(
        (method, HitsFrom(experiment)): &(M, HitsFrom),
        runner: &impl Runner,
    ) -> Computing<M> {
        Ok(match experiment {
            Some(experiment) => method.clone().with_contrast(experiment.contrast(runner)?),
            None => method.clone(),
        })
    }

    fn of(method: M, runner: &impl Runner) -> Computing<Self> {
        let done = runner.run(method.clone())?;
        let tables = done.tables();
        let mut findings = Findings {
            listed: tables.iter().find(|table| table.name == M::LISTED).cloned(),
            files: method.output_files(&done.outcome),
            tables,
            ..Findings::default()
        };
        M::show(&done, &mut findings, runner)?;
        Ok(Self {
            method: done.method,
            findings: Arc::new(findings),
        })
    }
}

impl<M: Tab> View for TabView<M> {
    type Inputs = (M, HitsFrom);
    const PANELS: &[&str] = &[
        "network",
        "shortest-paths",
        "degrees",
        "walks",
        "modularity",
        "dendrogram",
        "accuracy",
        "similarity",
        "thresholds",
        "shuffles",
    ];

    fn compute(inputs: &Self::Inputs, runner: &impl Runner) -> Computing<Self> {
        Self::of(Self::method(inputs, runner)?, runner)
    }

    fn preview(
        inputs: &Self::Inputs,
        runner: &impl Runner,
        earlier: Option<&Self>,
    ) -> Option<Self> {
        let draft = Self::method(inputs, runner).ok()?.draft()?;
        // Earlier results for the same problem are at least as good.
        let is_new = earlier.is_none_or(|earlier| earlier.method.draft().as_ref() != Some(&draft));
        is_new.then(|| Self::of(draft, runner).ok())?
    }

    fn panels(&self) -> Vec<Panel> {
        self.findings.panels.clone()
    }
}
