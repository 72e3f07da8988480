//! What a project holds besides its settings: all that the user gave, drew or picked.

use heatweave_engine::{Source, data::Data, pathways::Model, survival::Genes};

use super::Project;
use crate::{
    Page,
    pathways::{FactorSettings, PathwaysView},
};

#[derive(Clone, Debug, PartialEq)]
pub enum Content {
    File(Source),
    DrawnNetwork,
    FactorGraph,
    Selection,
    KeptSets,
    /// Genes that the Survival page has taken a copy of.
    Signatures,
    FigureEdits,
    Report,
    Draft,
    Assignment,
}

impl Content {
    pub fn name(&self) -> &str {
        match self {
            Self::File(source) => &source.name,
            Self::DrawnNetwork => "Your Bayesian network",
            Self::FactorGraph => "Your factor graph",
            Self::Selection => "The selected genes",
            Self::KeptSets => "Your kept gene sets",
            Self::Signatures => "The genes of the survival signature",
            Self::Draft => "The lesson that you are writing, with its answer key",
            Self::Assignment => "The assignment, with any answers",
            Self::FigureEdits => "Your edits of figures",
            Self::Report => "The report, with each panel's settings",
        }
    }

    pub fn file(&self) -> Option<&Source> {
        match self {
            Self::File(source) => Some(source),
            _ => None,
        }
    }
}

fn is_listed(genes: &Genes) -> bool {
    matches!(genes, Genes::Listed(_))
}

impl Project {
    pub fn contents(&self) -> Vec<Content> {
        let files = self.sources().into_iter();
        let files = files.filter(|source| !source.is_bundled());
        let pathways = &self.pathways;
        let others = [
            matches!(pathways.network.model, Model::Drawn(_)).then_some(Content::DrawnNetwork),
            (!FactorSettings::EXAMPLES.contains(&&*pathways.factors.text))
                .then_some(Content::FactorGraph),
            (!self.selection.genes.is_empty()).then_some(Content::Selection),
            (!self.gene_sets.is_empty()).then_some(Content::KeptSets),
            [
                &self.survival.groups.signature,
                &self.survival.adjustment.marker_set,
            ]
            .into_iter()
            .flatten()
            .any(is_listed)
            .then_some(Content::Signatures),
            self.styles.has_edits().then_some(Content::FigureEdits),
            (self.report != Default::default()).then_some(Content::Report),
            (self.coursework.draft != Default::default()).then_some(Content::Draft),
            self.coursework
                .assignment
                .is_some()
                .then_some(Content::Assignment),
        ];
        files
            .map(Content::File)
            .chain(others.into_iter().flatten())
            .collect()
    }

    /// What `other` does not have, or has something else in place of.
    pub fn contents_missing_from(&self, other: &Self) -> Vec<Content> {
        let (kept, own, others) = (other.sources(), &self.pathways, &other.pathways);
        let mut missing = self.contents();
        missing.retain(|content| match content {
            Content::File(source) => !kept.contains(source),
            Content::DrawnNetwork => own.network.model != others.network.model,
            Content::FactorGraph => own.factors.text != others.factors.text,
            Content::KeptSets => self.gene_sets != other.gene_sets,
            _ => false,
        });
        missing
    }

    /// Whether a page shows this. `is_read` says whether its views read a file.
    pub fn shows(&self, page: Page, content: &Content, is_read: impl Fn(&Source) -> bool) -> bool {
        let has_tab = |tab| page == Page::Pathways && self.pathways.view == tab;
        match content {
            // The table of patients is asked for with the dataset, whether or not that has a part.
            Content::File(source) if page == Page::Survival && !self.survival.uses_dataset() => {
                self.survival.table.as_ref() == Some(source)
            }
            Content::File(source) if page == Page::Report => self
                .report
                .pins()
                .any(|pin| pin.subject.settings.sources().contains(source)),
            Content::File(source) => {
                is_read(source)
                    || self.styles.table.as_ref() == Some(source) && self.styles.uses_columns(page)
            }
            Content::DrawnNetwork => has_tab(PathwaysView::Network),
            Content::FactorGraph => has_tab(PathwaysView::Factors),
            Content::Selection => !matches!(page, Page::Data | Page::Pathways | Page::Report),
            Content::KeptSets | Content::FigureEdits | Content::Draft | Content::Assignment => {
                false
            }
            Content::Report => page == Page::Report,
            Content::Signatures => page == Page::Survival,
        }
    }

    /// The project with no trace of what is not `included`. A file that is `needed`, or that belongs
    /// to a dataset which stays, is still named, so that the recipient is asked for it.
    pub fn reduced_to(&self, included: &[Content], needed: &[Content]) -> Self {
        let mut project = self.clone();
        let stays = |source: &Source| {
            let mut files = included.iter().chain(needed).filter_map(Content::file);
            source.is_bundled() || files.any(|file| file == source)
        };
        let datasets = self.datasets.iter().filter(|data| stays(&data.source));
        let parts = Vec::from_iter(datasets.flat_map(Data::parts));
        project.remove_files(|source| !stays(source) && !parts.contains(&source));
        for content in self.contents() {
            match content {
                _ if included.contains(&content) => {}
                Content::File(_) => {}
                Content::DrawnNetwork => project.pathways.network = Default::default(),
                Content::FactorGraph => project.pathways.factors = Default::default(),
                Content::Selection => project.selection = Default::default(),
                Content::KeptSets => project.gene_sets.clear(),
                Content::FigureEdits => {
                    (project.styles.panels, project.styles.groups) = Default::default()
                }
                Content::Report => project.report = Default::default(),
                Content::Draft => project.coursework.draft = Default::default(),
                Content::Assignment => project.coursework.assignment = None,
                Content::Signatures => {
                    let page = &mut project.survival;
                    for genes in [&mut page.groups.signature, &mut page.adjustment.marker_set] {
                        genes.take_if(|genes| is_listed(genes));
                    }
                }
            }
        }
        project.differential.parked.clear();
        let scopes = project
            .datasets
            .iter()
            .map(|data| data.source.key())
            .chain(project.report.pins().map(|pin| &*pin.scope));
        let scopes = Vec::from_iter(scopes.chain([""]).map(str::to_owned));
        project
            .styles
            .groups
            .retain(|scope, _| scopes.contains(scope));
        let data = project.data().cloned();
        project.survival.follow_files(data.as_ref());
        project
    }
}

#[cfg(test)]
mod tests {
    use heatweave_engine::data::Step;

    use super::*;

    #[test]
    fn a_reduced_project_names_only_what_it_includes_or_needs() {
        let mut project = Project::default();
        project.open(Data::new("private".into()));
        project.survival.open_table(Some("hospice".into()), false);
        let shown = Data {
            joins: vec!["sheet".into()],
            steps: vec![Step::Cpm],
            ..Data::new("matrix".into())
        };
        project.open(shown.clone());
        let genes = vec!["private gene".to_owned()];
        project.survival.test_signature(Genes::Listed(
            heatweave_formats::GeneSet {
                genes,
                ..Default::default()
            }
            .into(),
        ));
        let reduced = project.reduced_to(&[], &[Content::File("matrix".into())]);
        assert_eq!(reduced.datasets, [shown]);
        assert_eq!(reduced.current, 0);
        assert!(!reduced.document().contains("private"));
        assert!(!reduced.document().contains("hospice"));
    }
}
