//! What is compared, and what is allowed for.

use heatweave_engine::{
    Method,
    cluster::{Condition, GroupBy},
    data::Side,
    differential::{DesignSettings, MarkerSettings, NO_SUBJECT, REST, RScript, Test},
};
use heatweave_formats::TrackKind;
use heatweave_settings::Choice;
use heatweave_views::differential::{Contrast, Experiment};
use itertools::Itertools;
use leptos::prelude::*;

use super::State;
use crate::{
    pool::{Computed, Job},
    state::{App, Setting, field},
    widgets::{
        Chosen, ConditionMenu, Declared, Downloads, FileSetting, Menu, More, Pick, Results,
        Section, Toggle, choices, named, once, options,
    },
};

/// The samples' annotations that can be terms of a model.
fn terms(app: App) -> Vec<String> {
    let table = app.table();
    let tracks = table
        .iter()
        .flat_map(|table| &table.axis(Side::Samples).tracks);
    let usable =
        tracks.filter(|track| track.kind != TrackKind::Text && track.spellings().nth(1).is_some());
    usable.map(|track| track.name.clone()).collect()
}

/// The annotation that holds the groups; empty for the clusters.
fn track(state: State) -> Setting<String> {
    let name = move || {
        Option::from(Experiment::groups(
            &state.page.get().contrast,
            &*state.app.table()?,
        ))
    };
    let choose = move |name: String| {
        state.page.update(|page| {
            let design = &mut page.contrast.design;
            design.adjust_for.retain(|other| *other != name);
            for other in [&mut design.subject, &mut design.interaction] {
                other.take_if(|other| *other == name);
            }
            design.within.take_if(|within| within.track == name);
            (design.group, design.against, design.prefers_smallest) = (None, None, false);
            design.track = GroupBy::from(name);
        })
    };
    Setting::new(move || name().unwrap_or_default(), choose)
}

pub fn groups_picker(state: State) -> AnyView {
    let value = track(state);
    // One that is gone stays listed while it is chosen, so that it can be left.
    let names = move || {
        terms(state.app)
            .into_iter()
            .chain(Some(value.get()).filter(|name| !name.is_empty()))
            .unique()
    };
    let options = Signal::derive(move || named(Some("The samples' clusters"), names()));
    view! { <Pick label="Groups" value options /> <a class="about" href="#/data/samples">"Edit the samples and their groups"</a> }.into_any()
}

fn comparison(design: Setting<DesignSettings>, contrast: Computed<Contrast>) -> AnyView {
    let levels = Computed::part(|experiment: &Experiment, runner| experiment.levels(runner));
    let levels = Memo::new(move |_| {
        levels
            .results()
            .map(|levels| levels.to_vec())
            .unwrap_or_default()
    });
    // The reference and the group, as they were settled. "The rest" is no level.
    let settled = Memo::new(move |_| {
        let contrast = contrast.current()?;
        let own = &contrast.tests.experiment.as_ref()?.model.factor.levels;
        Some(
            [own.first(), own.last()]
                .map(|level| level.filter(|level| levels.read().contains(level)).cloned()),
        )
    });
    let is_trend = Memo::new(move |_| {
        contrast.results().is_some_and(|contrast| {
            contrast
                .tests
                .experiment
                .as_ref()
                .is_some_and(|tested| tested.model.factor.levels.is_empty())
        })
    });
    let in_force = move || {
        let DesignSettings { against, group, .. } = design.get();
        let [settled_against, settled_group] = settled.get().unwrap_or_default();
        [against.or(settled_against), group.or(settled_group)]
    };
    let end = move |which: usize| {
        let choose = move |level: String| {
            let (mut ends, level) = (
                untrack(in_force),
                Some(level).filter(|level| !level.is_empty()),
            );
            // Choosing the other group turns the contrast round.
            if ends[1 - which] == level {
                ends[1 - which] = ends[which].take();
            }
            ends[which] = level;
            design.update(|design| [design.against, design.group] = ends);
        };
        Setting::new(
            move || in_force()[which].clone().unwrap_or_default(),
            choose,
        )
    };
    let (all_groups, [against, group]) = (field!(design, all_groups), [0, 1].map(end));
    let has_several = move || levels.read().len() > 2;
    view! {
        <Show when=move || !is_trend.get() fallback=|| view! { <p class="about">"These are numbers, so each gene's trend with them is tested."</p> }>
            <div class="pair">
                <Show when=move || !all_groups.get()><Pick label="Markers of" value=group options=Signal::derive(move || named(None, levels.get())) /></Show>
                <Pick label="Against" value=against options=Signal::derive(move || named(has_several().then_some("The rest"), levels.get())) />
            </div>
            <Show when=move || has_several() || all_groups.get()><Toggle label="Test all groups at once" value=all_groups /></Show>
        </Show>
    }
    .into_any()
}

fn allowances(state: State, design: Setting<DesignSettings>) -> AnyView {
    let (app, groups) = (state.app, track(state));
    let others = Memo::new(move |_| {
        terms(app)
            .into_iter()
            .filter(|name| *name != groups.get())
            .collect_vec()
    });
    let with_chosen = move |none, chosen: Setting<String>| {
        Signal::derive(move || {
            named(
                Some(none),
                others
                    .get()
                    .into_iter()
                    .chain(Some(chosen.get()).filter(|name| !name.is_empty()))
                    .unique(),
            )
        })
    };
    let subject = design.map(
        |design| {
            design
                .subject
                .clone()
                .filter(|name| name != NO_SUBJECT)
                .unwrap_or_default()
        },
        |design, name| {
            design.adjust_for.retain(|other| *other != name);
            design.subject = Some(if name.is_empty() {
                NO_SUBJECT.to_owned()
            } else {
                name
            });
        },
    );
    let (interaction, within, covariates) = (
        field!(design, interaction).or_empty(),
        field!(design, within),
        field!(design, adjust_for),
    );
    let covariate = move |name: String| {
        view! { <Chosen name=name.clone() on_remove=move || covariates.update(|all| all.retain(|other| *other != name)) /> }
    };
    let unused = move || {
        options(
            others
                .get()
                .into_iter()
                .filter(|name| !covariates.get().contains(name) && *name != subject.get()),
        )
    };
    let restriction = move || {
        match within.get() {
        Some(condition) => view! { <Chosen name=format!("Only {condition}") on_remove=move || within.set(None) /> }.into_any(),
        None => view! { <ConditionMenu label="Only samples where" table=move || app.table() on_choose=move |condition: Condition| within.set(Some(condition)) /> }.into_any(),
    }
    };
    view! {
        <Pick label="Same subject" value=subject options=with_chosen("None: all are independent", subject) about="Pairs one person's or cell line's samples, so that repeats do not pass for replicates." />
        <Menu label="Adjust for a batch or covariate" on_choose=move |name: String| covariates.update(|all| all.push(name))>{unused}</Menu>
        {move || covariates.get().into_iter().map(covariate).collect_view()}
        {restriction}
        <More title="Interaction" is_open=!interaction.peek().is_empty()>
            <Pick label="Does the change differ with" value=interaction options=with_chosen("Nothing: test the change itself", interaction) />
        </More>
    }
    .into_any()
}

fn script(contrast: Computed<Contrast>) -> impl IntoView {
    let job = Job::new(move || {
        Some(RScript {
            markers: contrast.current()?.markers()?.clone(),
        })
    });
    let files = move || {
        job.done()
            .filter(|_| job.control.is_current())
            .map(|(script, made)| script.output_files(&made))
    };
    view! {
        <Results jobs=[job.control] is_quiet=true><Downloads files /></Results>
        <p class="about">"Save all three in one folder, and run the script there."</p>
    }
}

pub fn settings(state: State, contrast: Computed<Contrast>) -> AnyView {
    let settings = field!(state.page, contrast);
    let (design, kept) = (field!(settings, design), field!(state.page, kept));
    let test = field!(design, test);
    let used = Memo::new(move |_| Some(contrast.results()?.tests.experiment.as_ref()?.test));
    let tests = Signal::derive(move || {
        let mut tests = choices::<Test>();
        if let Some(used) = used.get().filter(|_| test.get() == Test::Auto) {
            tests[0].1 = format!("{} (automatic)", used.label());
        }
        tests
    });
    let about = Signal::derive(move || {
        used.get()
            .filter(|_| test.get() == Test::Auto)
            .unwrap_or(test.get())
            .about()
            .to_owned()
    });
    // The groups are written down, so that the contrast stays what it is and has a name.
    let keep = move || {
        let levels = untrack(|| {
            Some(
                contrast
                    .current()?
                    .tests
                    .experiment
                    .as_ref()?
                    .model
                    .factor
                    .levels
                    .clone(),
            )
        })
        .unwrap_or_default();
        state.page.update(|page| {
            let design = &mut page.contrast.design;
            if let [first, .., last] = &levels[..]
                && design.group.is_none()
                && !design.all_groups
            {
                (design.group, design.against) = (
                    Some(last.clone()),
                    Some(first.clone()).filter(|first| first != REST),
                );
            }
            page.kept.push(page.contrast.clone());
        })
    };
    let is_kept = move || kept.get().contains(&settings.get());
    view! {
        <Show when=move || !state.uses_file.get()>
            <Section title="Contrast">{groups_picker(state)}{comparison(design, contrast)}{allowances(state, design)}</Section>
        </Show>
        <Section title="Test">
            <Show when=move || !state.uses_file.get()><Pick label="Test" value=test.by_id() options=tests about /></Show>
            <div class="pair">
                {field!(settings, fdr).control(MarkerSettings::FDR)}
                <Show when=move || contrast.results().is_none_or(|contrast| contrast.tests.has_fold_threshold())>
                    {field!(settings, fold).control(MarkerSettings::FOLD)}
                </Show>
            </div>
            <Show when=move || !state.uses_file.get()>
                <button disabled=is_kept on:click=once(keep)>{move || if is_kept() { "Kept, under Compare" } else { "Keep this contrast" }}</button>
                <More title="Repeat it in R">{script(contrast)}</More>
            </Show>
        </Section>
    }
    .into_any()
}

pub fn pairing_offer(state: State, contrast: Computed<Contrast>) -> impl IntoView {
    let subject = field!(state.page, contrast.design.subject);
    move || {
        let name = contrast
            .current()?
            .tests
            .experiment
            .as_ref()?
            .pairing
            .clone()?;
        let example = state
            .app
            .table()
            .and_then(|table| Some(table.dataset.samples.track(&name)?.values.first()?.clone()));
        let text = format!(
            "Each value of “{name}”, such as {}, has one sample in every group. If it is one person, animal or cell line, a paired test finds more.",
            example.unwrap_or_default()
        );
        Some(view! {
            <div class="banner offer">
                <p>{text}</p>
                <button class="primary" on:click=move |_| subject.set(Some(name.clone()))>"Pair them"</button>
                <button class="quiet" on:click=move |_| subject.set(Some(NO_SUBJECT.to_owned()))>"They are independent"</button>
            </div>
        })
    }
}

pub fn results_file(state: State) -> AnyView {
    let file = state
        .page
        .map(|page| page.file.clone(), |page, file| page.open_file(file));
    view! {
        <div class="section">
            <More title="Results from another program" is_open=file.peek().is_some()>
                <FileSetting label="Results table" value=file example="gene\tlogFC\tP.Value\nFKBP5\t4.1\t1e-9" about="From DESeq2, edgeR or limma, or two columns: gene and statistic." />
                <Show when=move || file.with(Option::is_some)><Toggle label="Show it, not the dataset's test" value=field!(state.page, uses_file) /></Show>
            </More>
        </div>
    }
    .into_any()
}
