//! The genes that are most like the one selected.

use heatweave_engine::cluster::NearestGenes;
use heatweave_science::text::significant;
use heatweave_settings::Choice;
use heatweave_views::{Halt, Runner};
use itertools::Itertools;
use leptos::prelude::*;

use super::state::State;
use crate::{
    pool::Computed,
    state::{Setting, field},
    widgets::{Facts, Number, Results},
};

const LISTED: usize = 10;

pub fn genes(state: State) -> impl IntoView {
    let (app, metric, wanted) = (
        state.app,
        field!(state.clustering, metric),
        Setting::local(50_usize),
    );
    let own = move || state.selected_rows.read().first().copied();
    let nearest = Computed::new(move |round| {
        let ((data, table), row) = app.reading.done().zip(own()).ok_or(Halt::Lacking)?;
        let gene = table
            .dataset
            .genes
            .names
            .get(row as usize)
            .ok_or(Halt::Lacking)?
            .clone();
        round.run(NearestGenes {
            data,
            gene,
            metric: metric.get(),
            top: wanted.get().max(LISTED),
        })
    });
    let facts = move || {
        let found = nearest.results();
        let genes = found.iter().flat_map(|found| found.iter().take(LISTED));
        genes
            .map(|gene| (gene.label.clone(), significant(gene.distance, 3)))
            .collect_vec()
    };
    let select = move || {
        let (found, own) = (nearest.current()?, own()?);
        let rows = [own]
            .into_iter()
            .chain(found.iter().take(wanted.get()).map(|gene| gene.row));
        let name = app
            .table()?
            .label(heatweave_engine::data::Side::Genes, own as usize)
            .to_owned();
        app.select_rows(format!("{name} and its nearest"), &rows.collect_vec());
        Some(())
    };
    view! {
        <Results jobs=[nearest.control] is_quiet=true><Facts facts /></Results>
        <p class="about">{move || format!("By {} distance, where 0 is alike.", metric.get().label())}</p>
        <div class="pair">
            <Number label="How many" value=wanted range=1.0..=5000.0 />
            <button disabled=move || nearest.current().is_none() on:click=move |_| _ = untrack(select)>"Select them"</button>
        </div>
    }
}
