//! What the page offers to do with a file that has just been opened.

use heatweave_engine::data::{Data, Step};
use heatweave_formats::rows_name_samples;
use leptos::prelude::*;

use crate::{loading::later, state::app};

#[component]
pub fn UsualSteps() -> impl IntoView {
    let app = app();
    let declined = RwSignal::new(None);
    move || {
        let (data, table) = app.reading.done().filter(|(data, _)| {
            data.steps.is_empty()
                && app.page.get() != heatweave_views::Page::Differential
                && declined.get().as_ref() != Some(&data.source)
        })?;
        let text = match table.usual_steps.first()? {
            Step::Expressed(_) => {
                "These look like raw counts. For figures, the usual steps keep the expressed genes and take log₂ counts per million, by TMM."
            }
            Step::LogNormalise => {
                "These look like counts of single cells. The usual step scales each cell to 10,000 counts, and takes log₂."
            }
            Step::Cpm => {
                "These look like raw counts. The usual steps are counts per million, dropping barely detected genes, and log₂."
            }
            Step::Floor(_) => {
                "These values look unlogged, and some are negative. The usual steps are raising them to 1, and log₂."
            }
            _ => {
                "These values look unlogged, so a few high ones would outweigh the rest. The usual step is log₂."
            }
        };
        let (source, prepared) = (
            data.source.clone(),
            Data {
                steps: table.usual_steps.clone(),
                ..data
            },
        );
        Some(view! {
            <div class="banner offer">
                <p>{text}</p>
                <button class="primary" on:click=move |_| app.open(prepared.clone())>"Apply"</button>
                <button class="quiet" on:click=move |_| declined.set(Some(source.clone()))>"Leave as is"</button>
            </div>
        })
    }
}

/// A clinical table with a few columns of numbers opens as a dataset too, which is seldom meant.
#[component]
pub fn JoinInstead() -> impl IntoView {
    let (app, offer) = (app(), Offer::new(None));
    Effect::new(move |before: Option<Option<(Data, Vec<String>)>>| {
        let (data, table) = app.reading.done()?;
        let described = before.flatten().filter(|(earlier, samples)| {
            earlier.source != data.source
                && !data.source.is_bundled()
                && rows_name_samples(&table.dataset.genes.names, samples)
        });
        offer.set(described.map(|(earlier, _)| [earlier, data.clone()]));
        Some((data, table.dataset.samples.names.clone()))
    });
    view! { <Show when=move || offer.read().is_some()>{later!(|offer: Offer| join_offer(offer))}</Show> }
}

/// The earlier dataset, and the one that describes its samples.
type Offer = RwSignal<Option<[Data; 2]>>;

fn join_offer(offer: Offer) -> impl IntoView {
    let app = app();
    move || {
        let [earlier, opened] = offer.get()?;
        let text = format!(
            "Its rows are the samples of {}. If it describes them, join the two.",
            earlier.source.name
        );
        let join = move |_| {
            let mut joined = earlier.clone();
            joined.joins.push(opened.source.clone());
            app.project.update(|project| {
                project.close_datasets(|data| data.source == opened.source);
                project.open(joined);
            });
        };
        Some(view! {
            <div class="banner offer">
                <p>{text}</p>
                <button class="primary" on:click=join>"Join them"</button>
                <button class="quiet" on:click=move |_| offer.set(None)>"Keep them apart"</button>
            </div>
        })
    }
}
