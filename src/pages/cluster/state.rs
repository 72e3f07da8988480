//! What the page's tabs share: its settings, the heat map's results and the selection.

use heatweave_engine::{
    Table,
    data::{KEPT, Side},
};
use heatweave_formats::{GeneSet, Lookup};
use heatweave_views::cluster::{
    ClusterPage, ClusterSettings, ClusterView, ExpressionMap, outdate_title,
};
use leptos::prelude::*;

use crate::{
    pool::{Computed, Control},
    state::{App, Setting, app, field, files},
    widgets::unused_name,
};

pub const SIDES: [Side; 2] = [Side::Genes, Side::Samples];

#[derive(Clone, Copy)]
pub struct State {
    pub app: App,
    pub page: Setting<ClusterPage>,
    pub clustering: Setting<ClusterSettings>,
    /// What the method is applied to.
    pub side: Setting<Side>,
    /// Whose clusters the tabs look at.
    pub examined: Setting<Side>,
    /// Computed on the Profiles tab too, for the list of clusters beside it.
    pub map: Computed<ExpressionMap>,
    pub selected_rows: Memo<Vec<u32>>,
    /// Unlike the genes, these are no part of the project.
    pub selected_samples: RwSignal<GeneSet>,
}

impl State {
    pub fn new() -> Self {
        let app = app();
        let page = field!(app.project, cluster);
        let has_map =
            |page: &ClusterPage| matches!(page.view, ClusterView::HeatMap | ClusterView::Profiles);
        let selected_samples = RwSignal::<GeneSet>::default();
        let clusters = Memo::new(move |_| {
            app.project.with(|project| {
                Some(
                    project
                        .cluster
                        .clustering
                        .partition(project.data()?, Side::Samples),
                )
            })
        });
        Effect::watch(
            move || clusters.track(),
            move |_, _, _| outdate_title(&mut selected_samples.write()),
            false,
        );
        Self {
            app,
            examined: page.map(ClusterPage::examined, ClusterPage::examine),
            page,
            clustering: field!(page, clustering),
            side: page.map(|page| page.clustering.side, ClusterPage::set_side),
            map: Computed::view_when(move || page.with(has_map)),
            selected_samples,
            selected_rows: Memo::new(move |_| app.rows_of(&app.selection.get())),
        }
    }

    /// Cuts a side's tree into so many clusters.
    pub fn cut(self, side: Side, clusters: usize) {
        self.clustering
            .update(|settings| settings.cut(side, clusters));
    }

    pub fn selected(self, side: Side) -> Vec<u32> {
        if side == Side::Genes {
            return self.selected_rows.get();
        }
        let (table, set) = (self.app.table(), self.selected_samples.read());
        let samples = table.iter().map(|table| &table.dataset.samples);
        let found = samples.flat_map(|samples| set.find(samples, &Lookup::new(samples)).rows);
        found.map(|at| at as u32).collect()
    }

    pub fn select(self, side: Side, title: &str, items: &[u32]) {
        if side == Side::Genes {
            self.app.select_rows(title, items);
        } else if let Some(table) = untrack(|| self.app.table()) {
            self.selected_samples.set(GeneSet::of_rows(
                title.to_owned(),
                &table.dataset.samples,
                items,
            ));
        }
    }

    /// Joins a table of the samples as a track under an unused name, which it returns.
    pub fn keep_track(
        self,
        name: &str,
        make: impl FnOnce(&str, &[String]) -> Table,
    ) -> Option<String> {
        let (mut data, table) = self.app.reading.done()?;
        let samples = &table.dataset.samples;
        let track = unused_name(name, name, &|name| samples.track(name).is_some());
        data.joins.push(files::add_table(
            &format!("{KEPT}{track}"),
            &make(&track, &samples.names),
        ));
        self.page
            .update(|page| page.display.tracks.extend([(track.clone(), true)]));
        self.app.open(data);
        Some(track)
    }

    /// A view's jobs, after the reading of any file that is being opened.
    pub fn jobs(self, own: Control) -> [Control; 2] {
        [self.app.reading.control, own]
    }
}
