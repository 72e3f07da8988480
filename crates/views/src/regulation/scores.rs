//! The two views that need a gold standard.

use heatweave_engine::{
    Source, Table,
    regulation::{Compare, Distribute, Infer},
    row,
};
use heatweave_figures::regulation::{curves, distributions};
use heatweave_science::inference::{InferenceMethod, distributions::Relation, scoring::Rules};
use heatweave_settings::Choice;
use serde::{Deserialize, Serialize};

use super::RegulationPage;
use crate::{Computing, Done, Halt, Panel, Runner, View};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ScoreSettings {
    pub rules: Rules,
    pub compared: Vec<InferenceMethod>,
    pub rankings: Vec<Source>,
}

impl Default for ScoreSettings {
    fn default() -> Self {
        use InferenceMethod::*;
        Self {
            rules: Rules::default(),
            compared: vec![Effects, Pearson, Aracne, Clr, Tigress],
            rankings: Vec::new(),
        }
    }
}

pub struct Scores(Done<Compare>);

impl View for Scores {
    type Inputs = (Infer, RegulationPage);
    const PANELS: &[&str] = &["scores"];

    fn compute((infer, page): &Self::Inputs, runner: &impl Runner) -> Computing<Self> {
        let compare = Compare {
            infer: infer.clone(),
            gold: page.known(&infer.expression).ok_or(Halt::Lacking)?.gold,
            methods: page.scores.compared.clone(),
            rankings: page.scores.rankings.clone(),
            rules: page.scores.rules,
        };
        runner.run(compare).map(Self)
    }

    fn panels(&self) -> Vec<Panel> {
        Vec::from_iter(curves(&self.0).map(|curves| Panel::new("scores", curves, self.0.tables())))
    }
}

impl Scores {
    /// Best first, with chance in its place among them.
    pub fn areas(&self) -> Table {
        let scored = self
            .0
            .iter()
            .map(|one| (&*one.name, [one.score.aupr, one.score.auroc]));
        let chance = self
            .0
            .first()
            .map(|one| ("Chance", [one.score.chance, 0.5]));
        let mut areas = Vec::from_iter(scored.chain(chance));
        areas.sort_by(|a, b| b.1[0].total_cmp(&a.1[0]));
        let rows = areas.into_iter().map(|(name, areas)| {
            let [aupr, auroc] = areas.map(|area| (area * 1000.0).round() / 1000.0);
            row![name, aupr, auroc]
        });
        Table::of_rows("Areas", ["ranking", "AUPR", "AUROC"], rows)
    }
}

pub struct PairDistributions(Done<Distribute>);

impl View for PairDistributions {
    type Inputs = (Infer, RegulationPage);
    const PANELS: &[&str] = &["distributions"];

    fn compute((infer, page): &Self::Inputs, runner: &impl Runner) -> Computing<Self> {
        let distribute = Distribute {
            known: page.known(&infer.expression).ok_or(Halt::Lacking)?,
            seed: page.inference.seed,
            every_probe: page.every_probe,
        };
        runner.run(distribute).map(Self)
    }

    fn panels(&self) -> Vec<Panel> {
        vec![Panel::new(
            "distributions",
            distributions(&self.0),
            self.0.tables(),
        )]
    }
}

impl PairDistributions {
    /// Each class's AUROC against unrelated pairs, by correlation and by mutual information.
    pub fn separation(&self) -> [Vec<(String, String)>; 2] {
        let fact = |(relation, auroc): (&Relation, f64)| match auroc.is_nan() {
            true => (relation.label().to_owned(), "no pairs".to_owned()),
            false => (relation.label().to_owned(), format!("{auroc:.3}")),
        };
        [&self.0.correlation, &self.0.information]
            .map(|classes| Relation::ALL.iter().zip(classes.auroc).map(fact).collect())
    }
}
