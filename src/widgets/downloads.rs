//! Buttons that save files.

use std::{sync::Arc, time::Duration};

use heatweave_engine::{Printout, cluster::Clustering, data::Clustered};
use js_sys::Array;
use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use super::More;
use crate::{browser, loading::later, pool::Job, state::app};

const CELLS_BETWEEN_PAUSES: usize = 60_000;

/// Writes the file a piece at a time, so that a large one does not freeze the page.
#[component]
pub fn Download(printout: Printout) -> impl IntoView {
    let (label, is_writing) = (printout.name.clone(), RwSignal::new(false));
    let save = move |_| {
        let printout = printout.clone();
        is_writing.set(true);
        spawn_local(async move {
            let (rows, width) = printout.shape;
            let (parts, step) = (Array::new(), CELLS_BETWEEN_PAUSES / width.max(1) + 1);
            for start in (0..rows.max(1)).step_by(step) {
                let mut bytes = Vec::new();
                printout
                    .write(start..rows.min(start + step), &mut bytes)
                    .expect("writing to memory");
                parts.push(&browser::blob(&bytes));
                browser::pause(Duration::ZERO).await;
            }
            browser::download(&printout.name, &browser::blob_of(&parts));
            is_writing.try_set(false);
        });
    };
    view! { <button disabled=is_writing on:click=save>{label}</button> }
}

/// The open dataset and its trees, in other programs' formats.
#[component]
pub fn TreeDownloads(genes: Job<Clustering>, samples: Job<Clustering>) -> impl IntoView {
    view! {
        <div class="section">
            <More title="Save for other programs">
                <div class="buttons">{later!(|genes: Job<Clustering>, samples: Job<Clustering>| tree_buttons(genes, samples))}</div>
                <p class="about">"Java TreeView opens the .cdt with the .gtr and .atr beside it. The .nwk files are Newick trees."</p>
            </More>
        </div>
    }
}

fn tree_buttons(genes: Job<Clustering>, samples: Job<Clustering>) -> impl IntoView {
    move || {
        let (data, table) = app().reading.done()?;
        let [genes, samples] = [genes, samples].map(|job| {
            job.done()
                .filter(|(tree, _)| tree.items.data == data)
                .map(|(_, grouping)| grouping)
        });
        let printouts = Arc::new(Clustered {
            table,
            genes,
            samples,
        })
        .printouts();
        Some(
            printouts
                .into_iter()
                .map(|printout| view! { <Download printout /> })
                .collect_view(),
        )
    }
}
