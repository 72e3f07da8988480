use std::{any::TypeId, cell::RefCell, sync::Arc};

use futures::future::LocalBoxFuture;
use heatweave_formats::{ReadOptions, read_table};
use heatweave_science::{
    Pool,
    text::{counted, some_names},
};
use serde::{Deserialize, Serialize};

use crate::{Error, FileGuess, Files, Opened, Result, Source, cache::Cache};

/// A job expected to take longer than this many seconds waits for the user's consent.
const PATIENCE: f64 = 6.0;

/// One step of work, described by a value that holds all of its inputs and settings.
pub trait Stage: Serialize + 'static {
    type Outcome: Serialize + 'static;
    /// False where the outcome is large and asked for only once.
    const IS_CACHED: bool = true;

    fn run(&self, context: &Context) -> impl Future<Output = Result<Self::Outcome>>;
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Answer<T> {
    pub outcome: Arc<T>,
    /// Whatever was decided about the data, by this stage and by those before it.
    pub notices: Vec<String>,
    pub guesses: Vec<FileGuess>,
    /// Sentences for a paper's methods, from the first stage to this one.
    pub methods: Vec<String>,
}

impl<T> Clone for Answer<T> {
    fn clone(&self) -> Self {
        Self {
            outcome: self.outcome.clone(),
            notices: self.notices.clone(),
            guesses: self.guesses.clone(),
            methods: self.methods.clone(),
        }
    }
}

/// Keeps a future's code in a function of its own. Inlined, all analyses make one function, which
/// takes a browser a second to optimise while the hot loops wait their turn.
pub(crate) fn apart<'a, T>(work: impl Future<Output = T> + 'a) -> LocalBoxFuture<'a, T> {
    std::hint::black_box(Box::pin(work))
}

/// What outlives a job: the files and the cache.
pub struct Engine {
    files: Box<dyn Files>,
    cache: Cache,
}

impl Engine {
    pub fn new(files: impl Files + 'static) -> Self {
        Self {
            files: Box::new(files),
            cache: Cache::default(),
        }
    }

    /// A context for one job. With `ask_first`, the number of cores, a long job stops with
    /// [`Error::Long`] before it starts.
    pub fn context(&self, pool: Pool, ask_first: Option<usize>) -> Context<'_> {
        Context {
            engine: self,
            pool,
            ask_first,
            notices: RefCell::default(),
            guesses: RefCell::default(),
            methods: RefCell::default(),
        }
    }
}

/// A stage's way to other stages, to files, to the cores and to the user.
pub struct Context<'a> {
    engine: &'a Engine,
    pub pool: Pool,
    ask_first: Option<usize>,
    notices: RefCell<Vec<String>>,
    guesses: RefCell<Vec<FileGuess>>,
    methods: RefCell<Vec<String>>,
}

impl Context<'_> {
    /// The outcome of another stage, whose notices, guesses and methods become this one's too.
    pub async fn get<S: Stage>(&self, stage: &S) -> Result<Arc<S::Outcome>> {
        let Answer {
            outcome,
            notices,
            guesses,
            methods,
        } = self.answer(stage).await?;
        methods
            .into_iter()
            .for_each(|sentence| self.describe(sentence));
        guesses.into_iter().for_each(|guess| self.add_guess(guess));
        notices.into_iter().for_each(|notice| self.notice(notice));
        Ok(outcome)
    }

    pub async fn answer<S: Stage>(&self, stage: &S) -> Result<Answer<S::Outcome>> {
        let settings = postcard::to_stdvec(stage).expect("settings are plain data");
        let slot = self.engine.cache.slot((TypeId::of::<S>(), settings));
        let mut stored = slot.answer.lock().await;
        if let Some(answer) = stored
            .as_ref()
            .and_then(|any| any.downcast_ref::<Answer<_>>())
        {
            return Ok(answer.clone());
        }
        let own = self.engine.context(self.pool.clone(), self.ask_first);
        let outcome = apart(stage.run(&own)).await?;
        let answer = Answer {
            outcome: Arc::new(outcome),
            notices: own.notices.take(),
            guesses: own.guesses.take(),
            methods: own.methods.take(),
        };
        if S::IS_CACHED {
            slot.bytes
                .set(postcard::experimental::serialized_size(&answer).unwrap_or(0));
            *stored = Some(Box::new(answer.clone()));
        }
        Ok(answer)
    }

    /// For one of many repetitions: it has a stretch of the progress bar, and what it tells is dropped.
    pub(crate) fn repetition(&self, done: usize, all: usize) -> Self {
        let stretch = done as f64 / all as f64..(done + 1) as f64 / all as f64;
        self.engine.context(self.pool.part(stretch), None)
    }

    /// Opens a file for a reader from `heatweave_formats`, and names the file in its errors.
    pub async fn read<T>(
        &self,
        source: &Source,
        reader: impl FnOnce(Opened) -> std::result::Result<T, heatweave_formats::Error>,
    ) -> Result<T> {
        let opened = self.open(source).await?.reporting_to(&self.pool);
        reader(opened).map_err(|problem| Error::unreadable(source, problem))
    }

    pub(crate) async fn open(&self, source: &Source) -> Result<Opened> {
        let (file, opened) = (source.name.clone(), self.engine.files.open(source).await);
        opened.map_err(|cause| Error::Unavailable { file, cause })
    }

    /// Reads a table of text, and passes its notices on.
    pub async fn table(
        &self,
        source: &Source,
        options: &ReadOptions,
    ) -> Result<heatweave_formats::Table> {
        let table = self
            .read(source, |file| read_table(file.bytes, options))
            .await?;
        table.notices.iter().for_each(|notice| self.notice(notice));
        Ok(table)
    }

    pub fn notice(&self, notice: impl Into<String>) {
        let (notice, mut notices) = (notice.into(), self.notices.borrow_mut());
        if !notices.contains(&notice) {
            notices.push(notice);
        }
    }

    /// Adds a sentence for a paper's methods: what was done, with the values used and the source.
    pub fn describe(&self, sentence: impl Into<String>) {
        let (sentence, mut methods) = (sentence.into(), self.methods.borrow_mut());
        if !sentence.is_empty() && !methods.contains(&sentence) {
            methods.push(sentence);
        }
    }

    /// Takes back the last sentence, so that a stage can say more in its place.
    pub fn retract(&self) -> String {
        self.methods.borrow_mut().pop().unwrap_or_default()
    }

    pub fn replace_methods(&self, sentences: Vec<String>) -> Vec<String> {
        self.methods.replace(sentences)
    }

    pub fn methods(&self) -> Vec<String> {
        self.methods.borrow().clone()
    }

    /// A notice such as "Set aside, having no values: 2 genes (A, B).", unless there are no names.
    pub fn notice_about<'n>(
        &self,
        what: &str,
        noun: &str,
        names: impl IntoIterator<Item = &'n str>,
    ) {
        let names: Vec<&str> = names.into_iter().collect();
        if !names.is_empty() {
            self.notice(format!(
                "{what}: {} ({}).",
                counted(names.len(), noun),
                some_names(&names)
            ));
        }
    }

    pub(crate) fn add_guess(&self, guess: FileGuess) {
        let mut guesses = self.guesses.borrow_mut();
        if !guesses.contains(&guess) {
            guesses.push(guess);
        }
    }

    pub fn notices(&self) -> Vec<String> {
        self.notices.borrow().clone()
    }

    pub fn guesses(&self) -> Vec<FileGuess> {
        self.guesses.borrow().clone()
    }

    /// Call this before long work, with its rough time on one core.
    pub fn expect_seconds(&self, on_one_core: f64) -> Result<()> {
        match self.ask_first.map(|cores| on_one_core / cores as f64) {
            Some(seconds) if seconds > PATIENCE => Err(Error::Long { seconds }),
            _ => Ok(()),
        }
    }
}
