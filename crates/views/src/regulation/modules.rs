//! Modules of co-expressed genes, and what they mean.

use heatweave_engine::{
    data::Data,
    differential::{TargetChoice, Variable},
    regulation::{Coexpression, ModuleMeaning},
};
use heatweave_figures::{Course, regulation as figures};
use heatweave_science::coexpression::ModuleSettings;
use heatweave_settings::Options;

use crate::{
    Computing, Done, Panel, Runner, View,
    course::{CourseChoice, CourseSettings},
    differential::SetSettings,
};

heatweave_science::with_defaults! {
    pub struct ModulesTab {
        settings: ModuleSettings,
        shown: usize,
        #[serde(flatten)]
        course: CourseSettings,
    }
}

crate::inputs!(ModulesTab: regulation.modules);
crate::inputs!(TargetChoice: differential.targets);

impl ModulesTab {
    fn method(&self, data: &Data) -> Coexpression {
        Coexpression {
            data: data.clone(),
            settings: Options(self.settings.clone()),
        }
    }
}

pub struct Modules {
    pub found: Done<Coexpression>,
    pub shown: usize,
    pub course: CourseChoice,
}

impl View for Modules {
    type Inputs = (Data, ModulesTab);
    const PANELS: &[&str] = &["modules", "eigengene", "powers"];

    fn compute((data, tab): &Self::Inputs, runner: &impl Runner) -> Computing<Self> {
        let (table, found) = (runner.peek(data.clone())?, runner.run(tab.method(data))?);
        Ok(Self {
            shown: tab.shown.min(found.modules.len() - 1),
            course: tab.course.choose(&table, true),
            found,
        })
    }

    fn panels(&self) -> Vec<Panel> {
        let (found, shown) = (&self.found, self.shown);
        let table = |name: &str| {
            Vec::from_iter(
                found
                    .tables()
                    .into_iter()
                    .filter(|table| table.name == name),
            )
        };
        let course = self.course.course().unwrap_or_else(|| Course {
            along: Variable {
                name: "Sample, in the file's order".to_owned(),
                levels: Vec::new(),
                values: (1..=found.samples.names.len())
                    .map(|at| at as f64)
                    .collect(),
            },
            by: self.course.by.clone(),
        });
        vec![
            Panel::new(
                "modules",
                figures::ModuleGrid {
                    found: found.outcome.clone(),
                    shown,
                },
                found.tables(),
            ),
            Panel::new(
                "eigengene",
                figures::eigengene(found, shown, &course),
                table("eigengenes"),
            ),
            Panel::new("powers", figures::power_fits(found), table("powers")).small(),
        ]
    }
}

/// Apart from the modules, which need no gene to be known.
pub struct ModuleCards(pub Done<ModuleMeaning>);

impl View for ModuleCards {
    type Inputs = ((Data, ModulesTab), (SetSettings, TargetChoice));
    const PANELS: &[&str] = &[];

    fn compute(
        ((data, tab), (sets, targets)): &Self::Inputs,
        runner: &impl Runner,
    ) -> Computing<Self> {
        let species = runner.peek(data.clone())?.species;
        runner
            .run(ModuleMeaning {
                modules: tab.method(data),
                sets: sets.choice(species),
                targets: targets.clone(),
            })
            .map(Self)
    }

    fn panels(&self) -> Vec<Panel> {
        Vec::new()
    }
}
