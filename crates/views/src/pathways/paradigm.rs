//! Each patient's activities within a pathway.

use std::sync::Arc;

use heatweave_engine::{
    FileGuess, Source, Stated,
    pathways::{Callings, Paradigm, Readings},
};
use heatweave_figures::{
    network::NetworkMap,
    pathways::{ActivityMap, pathway},
};
use heatweave_science::{
    pathways::paradigm::{Calling, ComplexRule, ParadigmSettings},
    text::{count, significant},
};
use heatweave_settings::{Choice, Options};
use serde::{Deserialize, Serialize};

use crate::{Computing, Done, Fact, Inputs, Panel, Runner, View, fact, project::Project};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ActivitySettings {
    pub pathway: Option<Source>,
    pub copy_number: Option<Source>,
    pub expression: Option<Source>,
    /// The open dataset is the expression.
    pub uses_dataset: bool,
    pub methylation: Option<Source>,
    /// Joined to the activities when they go to other pages.
    pub clinical: Option<Source>,
    pub calling: Calling,
    /// For each assay, a rule in place of `calling`.
    pub calls: [Stated; 3],
    pub readings: Readings,
    pub complexes: ComplexRule,
    pub settings: ParadigmSettings,
    /// The one on the diagram; the first if there is none of this name.
    pub patient: String,
    pub shows_matrix: bool,
}

impl ActivitySettings {
    fn assays(&self) -> [Option<Source>; 3] {
        [&self.copy_number, &self.expression, &self.methylation].map(Clone::clone)
    }

    pub(super) fn answer(&mut self, asked: &FileGuess, value: &str) {
        for (calls, topic) in self.calls.iter_mut().zip(Callings::TOPICS) {
            calls.answer(topic, asked, value);
        }
        self.readings.answer(self.assays().each_ref(), asked, value);
    }
}

impl Inputs for Paradigm {
    fn of(project: &Project) -> Option<Self> {
        let own = &project.pathways.paradigm;
        let mut assays = own.assays().map(|source| Some(own.readings.data(&source?)));
        if own.uses_dataset {
            assays[1] = project.data().cloned();
        }
        assays.iter().flatten().next()?;
        let calls = |assay: usize| own.calls[assay].choice(&assays[assay].as_ref()?.source);
        let callings = Callings {
            calling: own.calling,
            copy_number_calls: calls(0),
            expression_calls: calls(1),
            methylation_calls: calls(2),
        };
        let [copy_number, expression, methylation] = assays;
        Some(Self {
            pathway: own.pathway.clone()?,
            copy_number,
            expression,
            methylation,
            callings,
            complexes: own.complexes,
            settings: Options(own.settings.clone()),
        })
    }
}

crate::inputs!(ActivitySettings: pathways.paradigm);

/// All patients.
pub struct ActivityMatrix(pub Done<Paradigm>);

impl ActivityMatrix {
    pub fn facts(&self) -> Vec<Fact> {
        let activities = &self.0.activities;
        let inference = if activities.exact {
            "exact"
        } else {
            "approximate"
        };
        let mut facts = vec![
            fact("Entities", count(self.0.pathway.entities.len())),
            fact("Patients", count(self.0.patients.len())),
            fact("Inference", inference),
            fact("EM iterations", count(activities.em_rounds)),
        ];
        for (data, table) in self.0.calls.iter().zip(&activities.tables) {
            // Methylation's calls are inverted, so its agreement is on the other diagonal.
            let agreement =
                table[1][1] + (table[0][0] + table[2][2]).max(table[0][2] + table[2][0]);
            facts.push(fact(
                format!("{} is right", data.assay.label()),
                format!("{:.0}%", 100.0 * agreement / 3.0),
            ));
        }
        facts
    }
}

impl View for ActivityMatrix {
    type Inputs = Paradigm;
    const PANELS: &[&str] = &["activities"];

    fn compute(paradigm: &Paradigm, runner: &impl Runner) -> Computing<Self> {
        runner.run(paradigm.clone()).map(Self)
    }

    fn panels(&self) -> Vec<Panel> {
        let figure = ActivityMap::of(&self.0);
        vec![Panel::new("activities", figure, self.0.tables())]
    }
}

/// The pathway, coloured by one patient's activities.
pub struct PatientPathway {
    result: Done<Paradigm>,
    patient: usize,
    pub map: NetworkMap,
}

impl PatientPathway {
    /// The patient's activity of an entity, and the evidence for it.
    pub fn facts(&self, entity: usize) -> Vec<Fact> {
        let Some(own) = self.result.pathway.entities.get(entity) else {
            return Vec::new();
        };
        let (activities, cell) = (&self.result.activities, [entity, self.patient]);
        let mut facts = vec![
            fact(own.kind.label(), &own.name),
            fact("Activity", significant(activities.values[cell].into(), 4)),
        ];
        let p = activities.p_values[cell];
        if !p.is_nan() {
            facts.push(fact("Permutation p-value", significant(p.into(), 2)));
        }
        for data in &self.result.calls {
            let call = ["down", "normal", "up"].get(usize::from(data.calls[cell]));
            facts.extend(call.map(|&call| fact(data.assay.label(), call)));
        }
        if self.result.is_unmeasured(entity, self.patient) {
            facts.push(fact("Measured", "no: inferred"));
        }
        if activities.unconverged[self.patient].contains(&entity) {
            facts.push(fact("Reliable", "no: not converged"));
        }
        facts
    }
}

impl View for PatientPathway {
    type Inputs = (Paradigm, ActivitySettings);
    const PANELS: &[&str] = &["pathway"];

    fn compute((paradigm, settings): &Self::Inputs, runner: &impl Runner) -> Computing<Self> {
        let result = runner.run(paradigm.clone())?;
        let patient = result
            .patients
            .iter()
            .position(|name| *name == settings.patient);
        let patient = patient.unwrap_or(0);
        let map = runner.lay_out(Arc::new(pathway(&result, patient)))?;
        Ok(Self {
            result,
            patient,
            map,
        })
    }

    fn panels(&self) -> Vec<Panel> {
        vec![Panel::new(
            "pathway",
            self.map.clone(),
            self.result.tables(),
        )]
    }
}
