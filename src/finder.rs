//! The search for any view, method, example, lesson or term.

use std::sync::Arc;

use heatweave_engine::differential::Test;
use heatweave_settings::{Choice, glossary::TERMS};
use heatweave_views::{
    Page, cluster::ClusterView, differential::DifferentialView, project::Project,
    regulation::RegulationView,
};
use itertools::Itertools;
use leptos::prelude::*;

use crate::{
    examples::EXAMPLES,
    state::{App, app, files},
    widgets::lessons::LESSONS,
};

const MOST_LISTED: usize = 12;

#[derive(Clone)]
struct Entry {
    name: String,
    kind: String,
    about: &'static str,
    open: Arc<dyn Fn(App) + Send + Sync>,
}

impl Entry {
    fn at(name: impl Into<String>, kind: &str, about: &'static str, route: String) -> Self {
        Self {
            name: name.into(),
            kind: kind.to_owned(),
            about,
            open: Arc::new(move |app| app.route.set(route.clone())),
        }
    }

    /// Lower is better. None unless it has every word.
    fn rank(&self, query: &str) -> Option<usize> {
        let (name, all) = (
            self.name.to_lowercase(),
            format!("{} {} {}", self.name, self.kind, self.about).to_lowercase(),
        );
        let has_all = |text: &str| {
            query.split_whitespace().all(|word| {
                text.replace([' ', '-'], "")
                    .contains(&word.replace('-', ""))
            })
        };
        [
            name == query,
            name.starts_with(query),
            has_all(&name),
            has_all(&all),
        ]
        .into_iter()
        .position(|fits| fits)
    }
}

fn choices<T: Choice>(page: Page, kind: &str, choose: fn(&mut Project, T)) -> Vec<Entry> {
    let entry = |&choice: &T| Entry {
        name: choice.label().to_owned(),
        kind: format!("{kind} in {}", page.label()),
        about: choice.about(),
        open: Arc::new(move |app| {
            app.project.update(|project| choose(project, choice));
            app.route.set(page.id().to_owned());
        }),
    };
    T::ALL.iter().map(entry).collect()
}

fn entries() -> Vec<Entry> {
    let settings = [
        choices(Page::Cluster, "View", |project, view| {
            project.cluster.view = view
        }),
        choices(Page::Differential, "View", |project, view| {
            project.differential.view = view
        }),
        choices(Page::Survival, "View", |project, view| {
            project.survival.view = view
        }),
        choices(Page::Regulation, "View", |project, view| {
            project.regulation.view = view
        }),
        choices(Page::Pathways, "View", |project, view| {
            project.pathways.view = view
        }),
        choices(Page::Interactome, "View", |project, view| {
            project.interactome.view = view
        }),
        choices(Page::Cluster, "Method", |project, method| {
            (project.cluster.view, project.cluster.clustering.method) =
                (ClusterView::HeatMap, method)
        }),
        choices(Page::Cluster, "Metric", |project, metric| {
            (project.cluster.view, project.cluster.clustering.metric) =
                (ClusterView::HeatMap, metric)
        }),
        choices(Page::Cluster, "Linkage", |project, linkage| {
            (project.cluster.view, project.cluster.clustering.linkage) =
                (ClusterView::HeatMap, linkage)
        }),
        choices(Page::Differential, "Test", |project, test: Test| {
            (
                project.differential.view,
                project.differential.contrast.design.test,
            ) = (DifferentialView::Markers, test)
        }),
        choices(Page::Regulation, "Method", |project, method| {
            (project.regulation.view, project.regulation.inference.method) =
                (RegulationView::Network, method)
        }),
    ];
    let pages = Page::ALL
        .iter()
        .map(|page| Entry::at(page.label(), "Page", page.about(), page.id().to_owned()));
    let lessons = LESSONS.iter().map(|lesson| {
        Entry::at(
            lesson.title,
            "Lesson",
            lesson.question,
            format!("learn/{}", lesson.id),
        )
    });
    let teaching = crate::pages::learn::TOOLS
        .iter()
        .map(|(id, title, about)| Entry::at(*title, "Page", about, format!("learn/{id}")));
    let examples = EXAMPLES
        .iter()
        .map(|example| example.data())
        .filter(|data| files::is_available(&data.source))
        .map(|data| Entry {
            name: data.title(),
            kind: "Example".to_owned(),
            about: "",
            open: Arc::new(move |app| {
                app.open(data.clone());
                app.route.set(Page::FIRST.id().to_owned());
            }),
        });
    let networks = heatweave_views::interactome::Example::ALL
        .iter()
        .map(|example| Entry {
            name: example.label().to_owned(),
            kind: "Example in Interactome".to_owned(),
            about: example.about(),
            open: Arc::new(|app| {
                app.open_example(|project| example.open(&mut project.interactome));
                app.route.set(Page::Interactome.id().to_owned());
            }),
        });
    let terms = TERMS.iter().map(|term| {
        Entry::at(
            term.spellings.join(", "),
            "Term",
            term.meaning,
            "learn/glossary".to_owned(),
        )
    });
    pages
        .chain(settings.concat())
        .chain(lessons)
        .chain(teaching)
        .chain(examples)
        .chain(networks)
        .chain(terms)
        .collect()
}

#[component]
pub fn Finder(is_open: RwSignal<bool>) -> impl IntoView {
    let (app, all, query, active) = (
        app(),
        StoredValue::new(entries()),
        RwSignal::new(String::new()),
        RwSignal::new(0),
    );
    let found = Memo::new(move |_| {
        let query = query.read().trim().to_lowercase();
        let ranked = all.with_value(|all| {
            (0..all.len())
                .filter_map(|at| Some((all[at].rank(&query)?, at)))
                .collect_vec()
        });
        ranked
            .into_iter()
            .sorted()
            .map(|(_, at)| at)
            .take(MOST_LISTED)
            .collect_vec()
    });
    let open = move |place: usize| {
        if let Some(entry) = found
            .get_untracked()
            .get(place)
            .map(|&at| all.read_value()[at].clone())
        {
            is_open.set(false);
            (entry.open)(app);
        }
    };
    let key = move |event: web_sys::KeyboardEvent| {
        match &*event.key() {
            "ArrowDown" => active.set((active.get() + 1).min(found.read().len().saturating_sub(1))),
            "ArrowUp" => active.set(active.get().saturating_sub(1)),
            "Enter" => open(active.get()),
            _ => return,
        }
        event.prevent_default();
    };
    let option = move |(place, at): (usize, usize)| {
        let Entry {
            name, kind, about, ..
        } = all.read_value()[at].clone();
        view! {
            <li role="option" id=format!("found-{place}") aria-selected=move || (active.get() == place).to_string() on:click=move |_| open(place)>
                <strong>{name}</strong><span class="muted">{kind}</span><p class="about">{about}</p>
            </li>
        }
    };
    let input = NodeRef::<leptos::html::Input>::new();
    Effect::new(move |_| {
        input
            .get()
            .map(|input| request_animation_frame(move || drop(input.focus())))
    });
    Effect::new(move |_| {
        crate::browser::element(&format!("#found-{}", active.get()))
            .map(|option| option.scroll_into_view_with_bool(false))
    });
    view! {
        <div class="finder narrow stack">
            <input type="text" role="combobox" aria-label="Find anything" aria-controls="found" aria-expanded="true" aria-activedescendant=move || format!("found-{}", active.get())
                autofocus placeholder="A view, a method, an example, a lesson or a term" node_ref=input on:keydown=key
                on:input:target=move |event| { query.set(event.target().value()); active.set(0) } />
            <ul id="found" role="listbox" aria-label="Found" tabindex="0">{move || found.get().into_iter().enumerate().map(option).collect_view()}</ul>
            <p class="about" role="status">{move || found.read().is_empty().then_some("Nothing has that name. To find a gene, use the box under the heat map.")}</p>
        </div>
    }
}
