//! What lapses with an edit: the settings, titles and examples that went with what was replaced.

use std::sync::Arc;

use heatweave_engine::{Source, data::Side};

use super::Project;

/// Drops an example's file, unless this very edit chose it.
fn drop_example(file: &mut Option<Source>, before: &Option<Source>) {
    file.take_if(|file| file.is_bundled() && before.as_ref() == Some(file));
}

impl Project {
    pub fn follow_edit(&mut self, before: &Self) {
        self.keep_subsets();
        if let Some((now, earlier)) = self.datasets.get(self.current).zip(before.data())
            && !now.source.continues(&earlier.source)
        {
            if self.differential.contrast == before.differential.contrast {
                self.differential.switch_dataset([earlier, now]);
            }
            let limits = before.cluster.display.colour_limits;
            self.cluster
                .display
                .colour_limits
                .take_if(|now| Some(*now) == limits);
            drop_example(&mut self.regulation.gold, &before.regulation.gold);
            drop_example(
                &mut self.regulation.regulators,
                &before.regulation.regulators,
            );
            if self.survival.table.as_ref().is_some_and(Source::is_bundled)
                && self.survival.table == before.survival.table
            {
                self.survival.open_table(None, false);
            }
        }
        self.follow_evidence(before);
        let colours = |project: &Self| {
            (
                project.cluster.display.palette,
                project.cluster.display.colour_limits,
            )
        };
        let has_other_data = self
            .data()
            .zip(before.data())
            .is_some_and(|(now, earlier)| !now.source.continues(&earlier.source));
        if has_other_data {
            self.styles
                .panels
                .values_mut()
                .for_each(|look| look.edits.retain(|text, _| !text.starts_with("Title: ")));
            self.styles.edits().for_each(|(_, edit)| edit.limits = None);
        }
        // Otherwise the page's own controls would seem to do nothing.
        if colours(self) != colours(before) {
            let of_maps = self
                .styles
                .edits()
                .filter(|(panel, _)| panel.ends_with("-map"));
            of_maps.for_each(|(_, edit)| (edit.palette, edit.limits) = (None, None));
        }

        let clusters = |project: &Self| {
            Some(
                project
                    .cluster
                    .clustering
                    .partition(project.data()?, Side::Genes),
            )
        };
        if self.selection == before.selection && clusters(self) != clusters(before) {
            crate::cluster::outdate_title(Arc::make_mut(&mut self.selection));
        }
    }

    /// An example's patients are not the user's, so PARADIGM must not mix their tables.
    fn follow_evidence(&mut self, before: &Self) {
        let has_own_data = self.data().is_some_and(|data| !data.source.is_bundled());
        let (now, before) = (&mut self.pathways.paradigm, &before.pathways.paradigm);
        let takes_dataset = now.uses_dataset && !before.uses_dataset && has_own_data;
        let tables = [
            (&mut now.copy_number, &before.copy_number),
            (&mut now.expression, &before.expression),
            (&mut now.methylation, &before.methylation),
            (&mut now.clinical, &before.clinical),
        ];
        let is_given = |(now, before): &(&mut Option<Source>, &Option<Source>)| {
            let is_new = |now: &Source| before.as_ref().is_none_or(|old| old.key() != now.key());
            now.as_ref()
                .is_some_and(|now| !now.is_bundled() && is_new(now))
        };
        if takes_dataset || tables[..3].iter().any(is_given) {
            tables
                .into_iter()
                .for_each(|(now, before)| drop_example(now, before));
        }
    }
}
