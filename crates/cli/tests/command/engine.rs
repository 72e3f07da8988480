//! The engine on the bundled files, for what only a page can ask of it.

use std::{fs, path::Path};

use heatweave_engine::{Engine, Files, Opened, Opening, Result, Source, Stage};
use heatweave_science::Pool;
use heatweave_views::{Blocking, Halt, Page, Panel, project::Project};
use pollster::block_on;

pub const ASSETS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../assets");

struct Bundled;

impl Files for Bundled {
    fn open<'a>(&'a self, source: &'a Source) -> Opening<'a> {
        let file = fs::File::open(Path::new(ASSETS).join(&source.file));
        let opened = file.map(|file| Opened {
            bytes: Box::new(file),
            size: 0,
        });
        Box::pin(async { opened.map_err(|error| error.to_string()) })
    }
}

thread_local!(static ENGINE: Engine = Engine::new(Bundled));

pub fn run<S: Stage>(stage: &S) -> Result<std::sync::Arc<S::Outcome>> {
    ENGINE.with(|engine| block_on(engine.context(Pool::for_tests(), None).get(stage)))
}

pub fn with_runner<T>(work: impl FnOnce(&Blocking) -> T) -> T {
    ENGINE.with(|engine| work(&Blocking(engine.context(Pool::for_tests(), None))))
}

pub fn methods(stage: &impl Stage) -> String {
    let answer =
        ENGINE.with(|engine| block_on(engine.context(Pool::for_tests(), None).answer(stage)));
    answer.unwrap().methods.join(" ")
}

/// The panels and the methods sentences of a page's views, none of which may fail.
#[track_caller]
pub fn shown(page: Page, project: &Project) -> (Vec<Panel>, Vec<String>) {
    ENGINE.with(|engine| {
        let runner = Blocking(engine.context(Pool::for_tests(), None));
        let panels =
            page.views(project)
                .into_iter()
                .flat_map(|view| match view.panels(project, &runner) {
                    Err(Halt::Lacking) => Vec::new(),
                    panels => {
                        let panels = panels.unwrap();
                        panels.iter().for_each(|panel| {
                            assert!(
                                view.names.contains(&panel.name),
                                "{} is not listed",
                                panel.name
                            )
                        });
                        panels
                    }
                });
        let (panels, methods) = (panels.collect(), runner.0.methods());
        assert_cited_in_full(&methods.join(" "));
        (panels, methods)
    })
}

/// Each "Name 2004" or "et al. 2004" of some methods has a reference of that year.
#[track_caller]
fn assert_cited_in_full(methods: &str) {
    let references = heatweave_views::report::cited_in(methods);
    let words = Vec::from_iter(
        methods
            .split([' ', '(', ')', ',', ';'])
            .filter(|word| !word.is_empty()),
    );
    for pair in words.windows(2) {
        let is_author = pair[0] == "al." || pair[0].starts_with(char::is_uppercase);
        if is_author
            && pair[1]
                .parse()
                .is_ok_and(|year: u32| (1930..2030).contains(&year))
        {
            assert!(
                references
                    .iter()
                    .any(|reference| reference.contains(pair[1])),
                "no reference for {pair:?}"
            );
        }
    }
}
