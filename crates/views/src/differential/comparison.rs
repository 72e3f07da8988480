//! The contrast on screen beside those that were kept.

use std::collections::HashMap;

use heatweave_engine::{Cell, Table, differential::GeneTest};
use heatweave_figures::differential::{UpSet, fold_changes};
use heatweave_formats::GeneSet;
use heatweave_settings::Choice;
use itertools::Itertools;

use super::{Contrast, Experiment};
use crate::{Computing, Halt, Panel, Runner, View};

/// A gene's place among each contrast's genes.
type Places = Vec<Option<u32>>;

pub struct ContrastComparison {
    /// The one on screen, and then the kept ones that differ from it.
    contrasts: Vec<Contrast>,
    pub titles: Vec<String>,
    /// The one that the first is plotted against.
    compared: usize,
    /// Each gene that any has tested.
    genes: std::sync::Arc<Vec<Places>>,
}

/// Genes go by their names and, where those repeat, by their order.
fn align(contrasts: &[Contrast]) -> Vec<Places> {
    let (mut genes, mut known) = (Vec::new(), HashMap::new());
    for (column, contrast) in contrasts.iter().enumerate() {
        let mut seen = HashMap::new();
        for (gene, place) in contrast
            .tests
            .genes
            .iter()
            .zip(0..)
            .sorted_by_key(|(gene, _)| gene.row)
        {
            let repeat = *seen
                .entry(&gene.name)
                .and_modify(|times| *times += 1)
                .or_insert(0);
            if !gene.test.p.is_nan() {
                let at = *known.entry((&gene.name, repeat)).or_insert(genes.len());
                genes.resize(genes.len().max(at + 1), vec![None; contrasts.len()]);
                genes[at][column] = Some(place);
            }
        }
    }
    genes
}

impl ContrastComparison {
    fn gene(&self, contrast: usize, places: &[Option<u32>]) -> Option<(&GeneTest, bool)> {
        let Contrast {
            tests, settings, ..
        } = &self.contrasts[contrast];
        let gene = &tests.genes[places[contrast]? as usize];
        Some((gene, tests.is_up(&gene.test, settings).is_some()))
    }

    fn pairs(&self) -> Vec<([&GeneTest; 2], [bool; 2])> {
        let both = |places: &Vec<_>| self.gene(0, places).zip(self.gene(self.compared, places));
        self.genes
            .iter()
            .filter_map(both)
            .map(|(a, b)| ([a.0, b.0], [a.1, b.1]))
            .collect()
    }

    /// The markers of each combination of contrasts, the most first.
    fn combinations(&self) -> Vec<(Vec<bool>, Vec<&Places>)> {
        let calls = |places: &&Vec<_>| {
            (0..self.contrasts.len())
                .map(|at| {
                    self.gene(at, places)
                        .is_some_and(|(_, is_called)| is_called)
                })
                .collect_vec()
        };
        let groups = self
            .genes
            .iter()
            .into_group_map_by(calls)
            .into_iter()
            .filter(|(calls, _)| calls.contains(&true));
        groups
            .sorted_by(|a, b| (b.1.len(), &b.0).cmp(&(a.1.len(), &a.0)))
            .collect()
    }

    /// What a click on the scatter plot picked.
    pub fn picked_gene(&self, pick: usize) -> Option<GeneSet> {
        Some(
            self.contrasts[0]
                .tests
                .gene_set(String::new(), [self.pairs().get(pick)?.0[0]]),
        )
    }

    /// What a click on the UpSet plot picked.
    pub fn picked_markers(&self, pick: usize) -> Option<GeneSet> {
        let (calls, genes) = self.combinations().into_iter().nth(pick)?;
        let (first, name) = (
            calls.iter().position(|&is| is)?,
            calls
                .iter()
                .positions(|&is| is)
                .map(|at| &self.titles[at])
                .join(" and "),
        );
        let genes = genes
            .into_iter()
            .filter_map(|places| Some(self.gene(first, places)?.0));
        Some(
            self.contrasts[first]
                .tests
                .gene_set(format!("markers of just {name}"), genes),
        )
    }

    fn table(&self) -> Table {
        let headings = self
            .titles
            .iter()
            .flat_map(|title| ["change", "q"].map(|quantity| format!("{quantity}: {title}")));
        let (all, genes) = (
            self.contrasts
                .iter()
                .map(|contrast| contrast.outcome().clone())
                .collect_vec(),
            self.genes.clone(),
        );
        Table::new(
            "contrasts",
            ["gene".to_owned(), "label".to_owned()]
                .into_iter()
                .chain(headings),
            genes.len(),
            move |at| {
                let tested = all
                    .iter()
                    .zip(&genes[at])
                    .map(|(tests, place)| Some(&tests.genes[(*place)? as usize]))
                    .collect_vec();
                let names = tested
                    .iter()
                    .flatten()
                    .take(1)
                    .flat_map(|gene| [&gene.name, gene.label()])
                    .map(Cell::from);
                let numbers = tested.iter().flat_map(|gene| {
                    gene.map_or([f64::NAN; 2], |gene| [gene.test.difference, gene.test.q])
                });
                names.chain(numbers.map(Cell::from)).collect()
            },
        )
    }
}

impl View for ContrastComparison {
    type Inputs = Experiment;
    const PANELS: &[&str] = &["contrasts", "upset"];

    fn compute(experiment: &Experiment, runner: &impl Runner) -> Computing<Self> {
        let page = &experiment.page;
        let kept = page
            .kept
            .iter()
            .filter(|kept| page.uses_file || **kept != page.contrast);
        let asked = [experiment.contrast(runner)]
            .into_iter()
            .chain(kept.map(|kept| experiment.test(kept, runner)))
            .collect_vec();
        let contrasts: Vec<_> = asked.into_iter().try_collect()?;
        if contrasts.len() < 2 {
            return Err(Halt::Lacking);
        }
        contrasts
            .iter()
            .for_each(|contrast| runner.describe(contrast.settings.sentence(&contrast.tests)));
        let names = contrasts.iter().map(Contrast::title).collect_vec();
        let title = |(at, name): (usize, &String)| match (
            &contrasts[at].tests.experiment,
            names.iter().filter(|other| *other == name).count(),
        ) {
            (Some(tested), 2..) => format!("{}: {name}, by {}", at + 1, tested.test.label()),
            _ => name.clone(),
        };
        Ok(Self {
            titles: names.iter().enumerate().map(title).collect(),
            compared: (page.compared + 1).min(contrasts.len() - 1),
            genes: runner.memo(
                contrasts
                    .iter()
                    .map(|contrast| &contrast.tests.method)
                    .collect_vec(),
                || align(&contrasts),
            ),
            contrasts,
        })
    }

    fn panels(&self) -> Vec<Panel> {
        let overlaps = UpSet {
            contrasts: self.titles.clone(),
            combinations: self
                .combinations()
                .into_iter()
                .map(|(calls, genes)| (calls, genes.len()))
                .collect(),
        };
        vec![
            Panel::new(
                "contrasts",
                fold_changes(
                    &self.pairs(),
                    [&self.titles[0], &self.titles[self.compared]],
                ),
                [self.table()],
            ),
            Panel::new("upset", overlaps, [self.table()]).small(),
        ]
    }
}
