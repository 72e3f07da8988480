//! The tabs that show genes.

use heatweave_science::text::{counted, significant};
use heatweave_views::{
    differential::{
        Contrast, ContrastComparison, Diagnostics, DifferentialPage, DifferentialView as Tab,
        GeneMap, GenePlot, Volcano,
    },
    fact,
};
use leptos::prelude::*;

use super::{Parts, State};
use crate::{
    pool::Computed,
    state::field,
    widgets::{
        Declared, Downloads, Facts, FigureView, GeneSetPicker, More, Needs, Pick, Results, Section,
        SortableTable, Toggle, once,
    },
};

fn needs_tests(state: State) -> impl IntoView {
    view! {
        <Needs what="This ranking has no fold changes or no p-values.">
            <button class="primary" on:click=move |_| state.tab.set(Tab::Gsea)>"Test gene sets along it"</button>
        </Needs>
    }
}

fn gene_details() -> AnyView {
    let view = Computed::<GenePlot>::view();
    let facts = move || {
        let numbers = |test: heatweave_science::markers::Contrast| {
            [
                ("Change", test.difference),
                ("p-value", test.p),
                ("False discovery rate", test.q),
            ]
        };
        let numbers = view.results().into_iter().flat_map(|plot| numbers(plot.1));
        numbers
            .map(|(name, value)| {
                fact(
                    name,
                    if value.is_nan() {
                        "not tested".to_owned()
                    } else {
                        significant(value, 3)
                    },
                )
            })
            .collect::<Vec<_>>()
    };
    view! {
        <Show when=move || view.results().is_some()>
            <Section title=Signal::derive(move || view.results().map(|plot| plot.0.gene.clone()).unwrap_or_default())>
                <FigureView panel=view.main() height=210 />
                <Facts facts />
            </Section>
        </Show>
    }
    .into_any()
}

fn pick_gene<V: Send + Sync + 'static>(
    state: State,
    view: Computed<V>,
    contrast: fn(&V) -> &Contrast,
) -> Callback<usize> {
    Callback::new(move |at: usize| {
        state.select(untrack(|| view.current()).and_then(|view| {
            let tests = &contrast(&view).tests;
            Some(tests.gene_set(String::new(), [tests.genes.get(at)?]))
        }))
    })
}

pub fn markers(state: State) -> Parts {
    let view = Computed::<Volcano>::view();
    let (panel, on_pick) = (view.main(), pick_gene(state, view, |view| &view.0));
    let select = move |is_up: bool| {
        move || {
            let Contrast {
                tests, settings, ..
            } = &view.current()?.0;
            let genes = tests.called(settings, is_up).count();
            let label = format!(
                "Select {} {}",
                counted(genes, "gene"),
                tests.sides[usize::from(!is_up)]
            );
            let select =
                move |_| state.select(untrack(|| view.current()).map(|view| view.0.called(is_up)));
            Some(view! { <button disabled=genes == 0 on:click=select>{label}</button> })
        }
    };
    let join = move |_| {
        state
            .app
            .project
            .update(|project| project.interactome.join_contrast());
        state.app.route.set("interactome".to_owned());
    };
    let main = view! {
        <Results jobs=state.jobs(view.control)>
            <Show when=move || !view.control.is_lacking() fallback=move || needs_tests(state)>
                <FigureView panel on_pick>{select(true)}{select(false)}<button on:click=join>"Join the best in a network"</button></FigureView>
                <SortableTable table=move || panel.table("markers") on_pick />
            </Show>
        </Results>
    };
    (main.into_any(), gene_details())
}

pub fn diagnostics(state: State) -> Parts {
    let view = Computed::<Diagnostics>::view();
    let on_pick = pick_gene(state, view, |view| &view.0);
    let main = view! {
        <Results jobs=state.jobs(view.control)>
            <Show when=move || !view.control.is_lacking() fallback=move || needs_tests(state)>
                <FigureView panel=view.main() on_pick />
                <FigureView panel=view.panel("p-values") height=190 />
            </Show>
        </Results>
    };
    (main.into_any(), gene_details())
}

pub fn heat_map(state: State) -> Parts {
    let (view, maps_selection) = (
        Computed::<GeneMap>::view(),
        field!(state.page, maps_selection),
    );
    let on_pick = move |set| {
        state.app.project.update(|project| {
            (project.selection, project.differential.maps_selection) = (set, true)
        });
    };
    let needs = || view! { <Needs what="This needs a dataset, and some of its genes: select some on any page, or show the top ones." /> };
    let main = view! {
        <Results jobs=state.jobs(view.control)>
            <Show when=move || !view.control.is_lacking() fallback=needs><FigureView panel=view.main() /></Show>
        </Results>
    };
    let details = view! {
        <Section title="Genes">
            <Show when=move || !maps_selection.get()>{field!(state.page, top).control(DifferentialPage::TOP)}</Show>
            <Toggle label="Show the selection" value=maps_selection />
            <GeneSetPicker label="Or a kept set" on_pick />
            <p class="about">"The metric, the linkage, the colours and the order of the samples are those of the Cluster page."</p>
            <More title="Save for other programs"><Downloads files=move || Some(view.current()?.0.output_files()) /></More>
        </Section>
    };
    (main.into_any(), details.into_any())
}

pub fn compare(state: State) -> Parts {
    let (view, kept) = (
        Computed::<ContrastComparison>::view(),
        field!(state.page, kept),
    );
    let compared = state.page.map(
        |page| page.compared.to_string(),
        |page, at| page.compared = at.parse().unwrap_or(0),
    );
    let options = Signal::derive(move || {
        let titles = view
            .results()
            .map(|view| view.titles[1..].to_vec())
            .unwrap_or_default();
        Vec::from_iter(
            titles
                .into_iter()
                .enumerate()
                .map(|(at, title)| (at.to_string(), title)),
        )
    });
    let needs = || view! { <Needs what="Press “Keep this contrast” in the settings, and then choose other groups or another test." /> };
    let main = view! {
        <Results jobs=state.jobs(view.control)>
            <Show when=move || !view.control.is_lacking() fallback=needs>
                <FigureView panel=view.main() on_pick=move |at| state.select(untrack(|| view.current()?.picked_gene(at))) />
                <FigureView panel=view.panel("upset") height=170 on_pick=move |at| state.select(untrack(|| view.current()?.picked_markers(at))) />
            </Show>
        </Results>
    };
    let entry = move |(at, settings): (usize, heatweave_engine::differential::MarkerSettings)| {
        let name = settings.design.summary();
        let show = move |_| {
            state
                .page
                .update(|page| (page.contrast, page.uses_file) = (settings.clone(), false))
        };
        view! {
            <div class="chosen">
                <button class="quiet wraps" title="Show this contrast" on:click=show>{name.clone()}</button>
                <button class="quiet" aria-label=format!("Remove {name}") on:click=once(move || kept.update(|kept| drop(kept.remove(at))))>"×"</button>
            </div>
        }
    };
    let details = view! {
        <Show when=move || kept.with(|kept| !kept.is_empty())>
            <Section title="Kept contrasts">
                {move || kept.get().into_iter().enumerate().map(entry).collect_view()}
                <Show when=move || { options.read().len() > 1 }><Pick label="Plot against" value=compared options /></Show>
            </Section>
        </Show>
    };
    (main.into_any(), details.into_any())
}
