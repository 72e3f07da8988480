//! Views for choosing K and for doubting the clusters.

use heatweave_figures::{
    cluster::{self as figures, CrossTableFigure},
    heat_map::TreePair,
};
use leptos::prelude::*;

use super::state::State;
use crate::{
    pool::Job,
    state::{Setting, field},
    widgets::{Choose, FigureData, FigureView, Number, Pick, Results, named},
};

/// The K in force, and what a click on a plot over K does to it.
pub fn chosen_k(state: State) -> (Setting<usize>, Callback<usize>) {
    let chosen = state.page.map(
        |page| page.chosen_k(),
        |page, clusters| page.choose_k(clusters),
    );
    (
        chosen,
        Callback::new(move |point: usize| chosen.set(point + 1)),
    )
}

pub fn choosing(state: State) -> AnyView {
    let elbow = state.job(|page, data| Some(page.elbow(data)));
    let gap = state.job(|page, data| Some(page.gap(data)));
    let (chosen, on_pick) = chosen_k(state);
    let curves = move || {
        elbow
            .outcome()
            .map(|curve| figures::elbow_and_silhouette(&curve, chosen.get()))
    };
    let gaps = move || gap.outcome().map(|gaps| figures::gap(&gaps, chosen.get()));
    view! {
        <div class="bar">
            <Choose label="Clusters of" value=field!(state.page, side) />
            <Number label="Sets of noise for the gap" value=field!(state.page, gap_references) range=2.0..=1000.0 />
        </div>
        <Results jobs=state.jobs(&[elbow.control])>
            <FigureView name="choosing-k" figure=curves data=elbow on_pick />
        </Results>
        <Results jobs=[gap.control]>
            <FigureView name="gap" figure=gaps data=gap on_pick />
        </Results>
    }
    .into_any()
}

pub fn quality(state: State) -> AnyView {
    let widths = state.job(|page, data| Some(page.silhouette(data)));
    let shuffled = state.job(|page, data| page.shuffled(data));
    let has_tree = Memo::new(move |_| {
        state
            .main_side()
            .job
            .request()
            .is_some_and(|clustering| clustering.tree().is_some())
    });
    let figure = move || {
        Some(figures::silhouettes(
            &*widths.outcome()?,
            state.main_side().grouping()?.fit.as_ref(),
        ))
    };
    let after_clustering = move |own: String| format!("{}\n{own}", state.main_side().paragraph());
    view! {
        <div class="bar"><Choose label="Clusters of" value=field!(state.page, side) /></div>
        <Results jobs=state.jobs(&[widths.control])>
            <FigureView name="silhouettes" figure data=FigureData::new(move || [widths.tables(), state.main_side().tables()].concat(), move || after_clustering(widths.paragraph())) />
        </Results>
        <Show when=move || has_tree.get()>
            <Results jobs=[shuffled.control]>
                <p class="about bar">"Shuffling each gene's values leaves only noise, which still gives a tree. Cophenetic r says how well a tree's heights keep the distances."</p>
                <FigureView name="shuffled" figure=move || shuffled.outcome().map(TreePair) data=FigureData::new(move || shuffled.tables(), move || after_clustering(shuffled.paragraph())) />
            </Results>
        </Show>
    }
    .into_any()
}

pub fn compare(state: State) -> AnyView {
    let State { app, page, .. } = state;
    let rival = Job::new(move || page.get().rival_clustering(&app.data()?, &*app.table()?));
    let comparison = move || {
        let (clustering, grouping) = state.main_side().clustered.get()?;
        let other = rival
            .done()
            .filter(|(other, _)| other.items == clustering.items);
        page.get().comparison(
            &*app.table()?,
            (&clustering, &grouping),
            other.as_ref().map(|(other, grouping)| (other, &**grouping)),
        )
    };
    let track = Setting::new(
        move || {
            app.table()
                .and_then(|table| Some(page.get().rival_track(&table)?.name.clone()))
                .unwrap_or_default()
        },
        move |name| page.update(|page| page.rival.track = Some(name)),
    );
    let (side, method, metric, linkage) = (
        field!(page, side),
        field!(page, rival.method),
        field!(page, rival.metric),
        field!(page, rival.linkage),
    );
    let options = Signal::derive(move || {
        let table = app.table();
        named(
            Some("Another clustering"),
            table
                .iter()
                .flat_map(|table| table.group_tracks(side.get()))
                .map(|track| track.name.clone()),
        )
    });
    let tables = move || {
        comparison()
            .map(|comparison| comparison.tables())
            .unwrap_or_default()
    };
    let methods = move || {
        format!(
            "{}\n{} Agreement was measured by the adjusted Rand index.",
            state.main_side().paragraph(),
            rival.paragraph()
        )
    };
    view! {
        <div class="bar">
            <Choose label="Clusters of" value=side />
            <Pick label="Compare with" value=track options />
            <Show when=move || track.with(String::is_empty)>
                <Choose label="Its method" value=method />
                <Choose label="Its metric" value=metric />
                <Show when=move || method.get() == Default::default()><Choose label="Its linkage" value=linkage /></Show>
            </Show>
        </div>
        <Results jobs=state.jobs(&[rival.control])>
            <FigureView name="cross-table" figure=move || comparison().map(CrossTableFigure) data=FigureData::new(tables, methods) />
        </Results>
    }
    .into_any()
}
