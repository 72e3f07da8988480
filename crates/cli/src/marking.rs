//! `heatweave mark`: the marks of a class.

use heatweave_engine::{OutputFile, Source};
use heatweave_learn::{
    Lesson,
    homework::{Marks, mark},
};
use heatweave_views::{Blocking, Halt};

use crate::{project_file, threads};

#[derive(clap::Args)]
pub struct Mark {
    /// The teacher's own project file, which has the answer key
    project: Source,
    /// The files that the students handed in
    #[arg(required = true)]
    answers: Vec<Source>,
}

impl Mark {
    pub async fn run(&self) -> anyhow::Result<Vec<OutputFile>> {
        let (project, engine) = project_file::open(&self.project, &self.answers).await?;
        let (lesson, runner) = (
            &project.coursework.draft,
            Blocking(engine.context(threads::pool(), None)),
        );
        anyhow::ensure!(
            !lesson.text.is_empty(),
            "{} has no answer key. Give the project that Save wrote, not the students' copy.",
            self.project.name
        );
        let typeset = runner
            .0
            .get(&Lesson {
                text: lesson.text.clone(),
                ..Lesson::default()
            })
            .await?;
        let marked = self
            .answers
            .iter()
            .map(|file| mark(lesson, file, &runner))
            .collect::<Result<Vec<_>, Halt>>();
        let marked = marked
            .map_err(|_| anyhow::anyhow!("The lesson lacks an input of one of its panels."))?;
        for own in marked.iter().filter(|own| !own.remark.is_empty()) {
            eprintln!("Notice: {}: {}", own.file, own.remark);
        }
        Ok(Marks {
            typeset: &typeset,
            marked: &marked,
        }
        .tables()
        .map(OutputFile::from)
        .into())
    }
}
