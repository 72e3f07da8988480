use heatweave_engine::survival::{Genes, GroupsFrom, Patients, SurvivalPage, SurvivalView};
use itertools::Itertools;
use leptos::prelude::*;

use crate::{
    pool::Job,
    state::{Setting, app, field},
    widgets::{
        Choose, Chosen, FileSetting, GeneSetPicker, More, Number, Pick, Section, Seed, Text,
        Toggle, named,
    },
};

/// A gene set from the selection, a kept set, a file or the paste box.
fn genes_setting(
    label: &'static str,
    picker: &'static str,
    genes: Setting<Option<Genes>>,
) -> AnyView {
    let file = genes.map(
        |genes| {
            let genes = genes.as_ref()?;
            Some(heatweave_engine::Source {
                name: genes.name().to_owned(),
                file: if let Genes::File(source) = genes {
                    source.file.clone()
                } else {
                    String::new()
                },
            })
        },
        |genes, source| *genes = source.map(Genes::File),
    );
    view! {
        <FileSetting label value=file example="MKI67\nTOP2A\nCCNB1" />
        <GeneSetPicker label=picker on_pick=move |set| genes.set(Some(Genes::Listed(set))) />
    }
    .into_any()
}

#[component]
pub fn SurvivalSettings(page: Setting<SurvivalPage>, roster: Job<Patients>) -> impl IntoView {
    let options = move |none: &'static str| {
        Signal::derive(move || {
            let roster = roster.outcome();
            let columns = roster.iter().flat_map(|roster| &roster.table.columns);
            named(Some(none), columns.map(|column| column.name.clone()))
        })
    };
    let (event, from, adjusts) = (
        field!(page, columns.event),
        field!(page, groups_from),
        field!(page, adjusts),
    );
    let event_values = Signal::derive(move || {
        let roster = roster.outcome();
        let column = roster
            .as_ref()
            .and_then(|roster| roster.column(&event.get()).ok());
        let values = column
            .iter()
            .flat_map(|column| &column.values)
            .filter(|value| !value.is_empty())
            .unique()
            .take(20)
            .sorted();
        named(Some("1, TRUE or dead"), values.cloned())
    });
    let event = page.map(
        |page| page.columns.event.clone(),
        |page, name| (page.columns.event, page.columns.event_value) = (name, None),
    );
    let covariates = field!(page, covariates);
    let added = Setting::new(String::new, move |name: String| {
        covariates.update(|all| *all = all.iter().cloned().chain([name]).unique().collect())
    });
    let unused = options("Choose…");
    let unused = Signal::derive(move || {
        unused
            .get()
            .into_iter()
            .filter(|(name, _)| covariates.with(|all| !all.contains(name)))
            .collect_vec()
    });
    let covariate = move |name: String| {
        view! { <Chosen name=name.clone() on_remove=move || covariates.update(|all| all.retain(|other| *other != name)) /> }
    };
    let view = field!(page, view);
    let grouping = Memo::new(move |_| (view.get() != SurvivalView::Screen).then(|| from.get()));
    let groups = move || {
        match grouping.get() {
        None => view! { <FileSetting label="Gene sets" value=field!(page, sets) example="name\tabout\tMKI67\tTOP2A" about="A GMT file. Without one, the 50 Hallmark sets of MSigDB." /> }.into_any(),
        Some(GroupsFrom::Column) => view! { <Pick label="Group" value=field!(page, group) options=options("None") /> }.into_any(),
        Some(GroupsFrom::Gene) => view! { <Text label="Gene" value=field!(page, gene) /> }.into_any(),
        Some(GroupsFrom::Signature) => genes_setting("Signature", "Or take a gene set", field!(page, signature)),
        Some(GroupsFrom::Clusters) => view! { <Number label="Sample clusters" value=field!(app().project, cluster.sample_clusters) range=2.0..=20.0 /> }.into_any(),
    }
    };
    let uses_genes = move || {
        matches!(
            grouping.get(),
            None | Some(GroupsFrom::Gene | GroupsFrom::Signature)
        )
    };
    view! {
        <Section title="Outcome">
            <Pick label="Time" value=field!(page, columns.time) options=options("Choose…") />
            <Pick label="Event" value=event options=options("Choose…") />
            <More title="Coding">
                <Pick label="Time, where that is empty" value=field!(page, columns.follow_up).or_empty() options=options("None") about="TCGA keeps the living patients' times in a second column." />
                <Pick label="Event value" value=field!(page, columns.event_value).or_empty() options=event_values about="Any other value is censoring." />
            </More>
        </Section>
        <Section title="Groups">
            <Show when=move || grouping.get().is_some()><Choose label="Groups from" value=from /></Show>
            {groups}
            <Show when=uses_genes>
                <Toggle label="Remove proliferation" value=adjusts about="Takes one programme out of every gene, and tests again." />
                <Show when=move || adjusts.get()>
                    <Text label="Marker gene" value=field!(page, marker) about="The programme is the 1% of genes that follow it in this cohort." />
                    <More title="Use a gene set instead">{genes_setting("Programme", "Or take the programme from", field!(page, marker_set))}</More>
                </Show>
            </Show>
            <Pick label="Stratify by" value=field!(page, columns.stratify).or_empty() options=options("None") about="Compares patients only with others of their class." />
            <Show when=move || grouping.get().is_some()>
                <Pick label="Add a Cox covariate" value=added options=unused />
                {move || covariates.get().into_iter().map(covariate).collect_view()}
            </Show>
            <More>
                <Choose label="Bands" value=field!(page, band) />
                <Number label="Random sets" value=field!(page, random.random_sets) range=0.0..=100_000.0 />
                <Toggle label="Scale genes" value=field!(page, random.scale_genes) about="Gives every gene the same weight in a score." />
                <Seed value=field!(page, random.seed) />
            </More>
        </Section>
    }
}
