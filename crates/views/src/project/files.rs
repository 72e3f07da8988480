//! The files that a project names. One that is left out here is not saved, which a test guards against.

use heatweave_engine::{
    Source,
    data::Data,
    interactome::ScoreFile,
    pathways::{CaseTable, Learn, Model},
    survival::Genes,
};
use itertools::Itertools;

use super::Project;
use crate::{
    pathways::{NetworkSettings, PathwaysView},
    survival::SurvivalView,
};

/// May change a file, and says whether to keep it.
type Visit<'a> = dyn FnMut(&mut Source) -> bool + 'a;

trait NamesFiles {
    /// False if it has lost a file that it cannot do without.
    fn visit(&mut self, visit: &mut Visit) -> bool;
}

impl NamesFiles for Source {
    fn visit(&mut self, visit: &mut Visit) -> bool {
        visit(self)
    }
}

impl<T: NamesFiles> NamesFiles for Option<T> {
    fn visit(&mut self, visit: &mut Visit) -> bool {
        self.take_if(|item| !item.visit(visit));
        true
    }
}

impl<T: NamesFiles> NamesFiles for Vec<T> {
    fn visit(&mut self, visit: &mut Visit) -> bool {
        self.retain_mut(|item| item.visit(visit));
        true
    }
}

impl<T> NamesFiles for (Data, T) {
    fn visit(&mut self, visit: &mut Visit) -> bool {
        self.0.visit(visit)
    }
}

impl NamesFiles for Data {
    fn visit(&mut self, visit: &mut Visit) -> bool {
        let is_whole = visit(&mut self.source) && self.more.iter_mut().all(&mut *visit);
        let lost = Vec::from_iter(self.joins.extract_if(.., |join| !visit(join)));
        for join in lost {
            // Which annotations were its own is known only from the file.
            self.remove_join(&join, &[]);
            (self.kinds, self.levels) = Default::default();
        }
        self.appended.visit(visit);
        if self.samples.edits.take_if(|edits| !visit(edits)).is_some() {
            (self.kinds, self.levels, self.samples.left_out_where) = Default::default();
        }
        is_whole
    }
}

impl NamesFiles for Genes {
    fn visit(&mut self, visit: &mut Visit) -> bool {
        match self {
            Self::File(source) | Self::Named(source, ..) => visit(source),
            Self::Listed(_) => true,
        }
    }
}

impl NamesFiles for Model {
    fn visit(&mut self, visit: &mut Visit) -> bool {
        match self {
            Self::Bif(source) => visit(source),
            Self::Drawn(_) => true,
            Self::Learned(learn) => learn.visit(visit),
            Self::Fitted(fit) => fit.network.visit(visit) & visit(&mut fit.cases),
        }
    }
}

impl NamesFiles for NetworkSettings {
    fn visit(&mut self, visit: &mut Visit) -> bool {
        if !self.model.visit(visit) {
            *self = Self::default();
        }
        self.cases.visit(visit)
    }
}

impl NamesFiles for crate::report::Pin {
    fn visit(&mut self, visit: &mut Visit) -> bool {
        let (settings, mut is_whole) = (std::sync::Arc::make_mut(&mut self.subject.settings), true);
        settings.visit(&mut |source| {
            is_whole &= visit(source);
            true
        });
        is_whole
    }
}

impl NamesFiles for crate::report::Report {
    fn visit(&mut self, visit: &mut Visit) -> bool {
        self.figures.visit(visit);
        self.figures.retain(|figure| !figure.pins.is_empty());
        true
    }
}

impl NamesFiles for super::Manuscript {
    fn visit(&mut self, visit: &mut Visit) -> bool {
        self.panels.retain(|_, pin| pin.visit(visit));
        self.data.visit(visit) & self.examples.visit(visit)
    }
}

macro_rules! names_files {
    ($($kind:ty { $($($field:ident).+),+ $(,)? })+) => {$(
        impl NamesFiles for $kind {
            fn visit(&mut self, visit: &mut Visit) -> bool {
                $(self.$($field).+.visit(visit))&+
            }
        }
    )+};
}

names_files! {
    ScoreFile { source }
    CaseTable { table, genes }
    Learn { cases, reference }
    heatweave_engine::cluster::OtherItems { source }
    Project { datasets, cluster, differential, survival, regulation, pathways, interactome, styles.table, report, coursework.draft, coursework.assignment }
    super::Assignment { lesson }
    crate::report::ReportFigure { pins }
    crate::cluster::ClusterPage { other_items, subtypes.new_samples }
    crate::differential::DifferentialPage { file, sets.library, sets.background, targets.targets }
    crate::survival::SurvivalPage { table, groups.signature, adjustment.marker_set, screen.sets }
    crate::regulation::RegulationPage { regulators, known, gold, scores.rankings, modulators.candidates, modulators.targets }
    crate::pathways::PathwaysPage {
        network, learning.learn,
        paradigm.pathway, paradigm.copy_number, paradigm.expression, paradigm.methylation, paradigm.clinical,
        protein.table, protein.mrna, protein.protein,
    }
    crate::interactome::InteractomePage {
        network.file, annotations, active.scores, evidence.file, kinases.sites, kinases.families,
        steiner.prizes, steiner.more_prizes, steiner.mrna, steiner.targets,
    }
}

impl Project {
    /// Each file once, with any example that stands in for one.
    pub fn sources(&self) -> Vec<Source> {
        let mut sources = Vec::new();
        self.clone().visit(&mut |source| {
            sources.push(source.clone());
            true
        });
        for project in self
            .report
            .pins()
            .map(|pin| &*pin.subject.settings)
            .chain([self])
        {
            if project.survival.view == SurvivalView::Screen {
                sources.push(project.survival.screen.sets());
            }
            if project.pathways.view == PathwaysView::Protein {
                sources.extend(project.pathways.protein.files_in_use());
            }
        }
        sources
            .into_iter()
            .unique_by(|source| source.file.clone())
            .collect()
    }

    pub fn edit_sources(&mut self, mut edit: impl FnMut(&mut Source)) {
        // These tell which files some settings are about, and are no reason to keep a file.
        self.survival.described.iter_mut().for_each(&mut edit);
        let work = &mut self.coursework;
        let lessons = work
            .assignment
            .iter_mut()
            .map(|set| &mut set.lesson)
            .chain([&mut work.draft]);
        let pins = self
            .report
            .figures
            .iter_mut()
            .flat_map(|figure| &mut figure.pins);
        for pin in pins.chain(lessons.flat_map(|lesson| lesson.panels.values_mut())) {
            let settings = std::sync::Arc::make_mut(&mut pin.subject.settings);
            settings.survival.described.iter_mut().for_each(&mut edit);
        }
        self.visit(&mut |source| {
            edit(source);
            true
        });
    }

    /// Takes files out, with whatever cannot do without them.
    pub fn remove_files(&mut self, is_gone: impl Fn(&Source) -> bool) {
        self.close_datasets(|data| data.files().any(&is_gone));
        self.visit(&mut |source| !is_gone(source));
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn pointers(value: &Value, here: String) -> Vec<String> {
        let inside = match value {
            Value::Object(fields) => fields
                .iter()
                .map(|(key, value)| (key.clone(), value))
                .collect(),
            Value::Array(items) => items
                .iter()
                .enumerate()
                .map(|(at, value)| (at.to_string(), value))
                .collect(),
            _ => Vec::new(),
        };
        let below = inside
            .into_iter()
            .flat_map(|(key, value)| pointers(value, format!("{here}/{key}")));
        below.chain([here.clone()]).collect()
    }

    /// Tries a file, in each form that settings hold one, at every place of the stored JSON.
    #[test]
    fn a_file_in_any_setting_is_listed() {
        let file = json!({"file": "wanted", "name": "its name"});
        let learn = json!({"cases": {"table": file}});
        let forms = [
            json!(file),
            json!([file]),
            json!({"source": file}),
            json!({"file": file}),
            json!({"named": [file, "set"]}),
            json!({"bif": file}),
            json!({"learned": learn}),
            json!([{"source": file}, heatweave_formats::GeneSet::default()]),
        ];
        let project = json!(Project {
            datasets: vec![Data::default()],
            ..Project::default()
        });
        let mut found = 0;
        for (pointer, form) in pointers(&project, String::new())
            .iter()
            .cartesian_product(&forms)
        {
            let mut changed = project.clone();
            *changed.pointer_mut(pointer).unwrap() = form.clone();
            let read = serde_json::from_value::<Project>(changed).ok();
            if let Some(mut read) = read.filter(|read| read.document().contains("wanted")) {
                let is_listed = read.sources().iter().any(|source| source.file == "wanted");
                assert_eq!(
                    is_listed,
                    pointer != "/survival/described",
                    "{pointer}: {form}"
                );
                read.remove_files(|source| source.file == "wanted");
                assert!(read.sources().iter().all(|source| source.file != "wanted"));
                found += 1;
            }
        }
        assert!(found >= 40, "{found}");
    }
}
