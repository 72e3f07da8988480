//! The sections of any lesson: a built-in one, a teacher's draft or a student's assignment.

use heatweave_learn::{Block, Lesson, PanelBlock};
use heatweave_views::{Halt, Runner, project::Manuscript, style::Stylist};
use leptos::prelude::*;

use super::{address::Address, opener::opener, player::player, slides::Slides, task::task};
use crate::{
    pool::{Computed, Job},
    widgets::{FigureView, Results},
};

#[derive(Clone, Copy, PartialEq)]
pub enum Reader {
    Student,
    /// Sees the answer key, and the panels that only serve it.
    Teacher,
}

#[derive(Clone, Copy)]
pub struct Reading {
    pub job: Job<Lesson>,
    /// What the text refers to.
    pub manuscript: Signal<Manuscript>,
    pub reader: Reader,
    pub slides: Slides,
}

impl Reading {
    pub fn new(
        address: &Address,
        lesson: impl Fn() -> Option<Lesson> + Send + Sync + 'static,
        manuscript: Signal<Manuscript>,
        reader: Reader,
    ) -> Self {
        let job = Job::new(lesson);
        let slides = Slides::new(
            address,
            Signal::derive(move || job.outcome().map_or(0, |typeset| typeset.sections.len())),
        );
        Self {
            job,
            manuscript,
            reader,
            slides,
        }
    }

    fn panel(self, block: PanelBlock) -> AnyView {
        let note = block
            .is_hidden
            .then(|| format!("Students do not get the panel “{}”.", block.id));
        let pin = Memo::new(move |_| {
            let ((lesson, typeset), manuscript) = (self.job.done()?, self.manuscript.read());
            let pin = block.pin(&manuscript, typeset.data(&manuscript).as_ref());
            Some(pin.map(|pin| {
                heatweave_views::report::Pin {
                    subject: typeset
                        .variation
                        .of_subject(pin.subject.clone(), lesson.seed),
                    ..pin
                }
            }))
        });
        let view = Computed::new(move |runner| {
            let pin = pin.get().ok_or(Halt::Lacking)??;
            let mut panel = pin.subject.panel(runner)?;
            let dataset = pin
                .subject
                .settings
                .data()
                .and_then(|data| runner.peek(data.clone()).ok());
            let stylist = Stylist {
                dataset: dataset.map(|table| table.outcome),
                ..Stylist::default()
            };
            panel.figure = std::sync::Arc::new(stylist.part(&panel, pin.look));
            Ok(panel)
        });
        view! {
            <div class="shown-panel">
                {note.map(|note| view! { <p class="about">{note}</p> })}
                <Results jobs=[view.control] is_quiet=true><FigureView panel=view.panel_from(|panel| Some(panel.clone())) height=420 /></Results>
            </div>
        }
        .into_any()
    }

    /// A block that an edit leaves as it was is not made again.
    pub fn sections(self, address: Address) -> AnyView {
        let (
            Slides {
                slide,
                is_presenting,
                ..
            },
            address,
        ) = (self.slides, StoredValue::new(address));
        let block = move |at: usize, block: Block| match block {
            Block::Html(html) => view! { <div class="prose" inner_html=html></div> }.into_any(),
            Block::Opening(opening) => opener(opening, self),
            Block::Panel(panel) => self.panel(panel),
            Block::Task(own) => task(own, self),
            Block::Figure(figure) => address.with_value(|address| {
                if address.names(&figure) && address.slide().is_none() {
                    slide.set(at);
                }
                player(figure, address, is_presenting)
            }),
        };
        let section = move |at: usize| {
            let blocks = move || {
                self.job
                    .outcome()
                    .and_then(|typeset| typeset.sections.get(at).cloned())
                    .unwrap_or_default()
                    .into_iter()
                    .enumerate()
            };
            view! {
                <section class="slide" class:current=move || slide.get() == at>
                    <For each=blocks key=|block| postcard::to_stdvec(block).unwrap_or_default() children=move |(_, own)| block(at, own) />
                </section>
            }
        };
        let sections = move || {
            0..self
                .job
                .outcome()
                .map_or(0, |typeset| typeset.sections.len())
        };
        view! { <Results jobs=[self.job.control]><For each=sections key=|at| *at children=section /></Results> }.into_any()
    }
}
