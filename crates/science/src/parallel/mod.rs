//! Splitting a job into shards, so that one algorithm runs on Web Workers, on threads or alone.
//!
//! Workers share no memory. A [`Sharded`] value is therefore everything that its shards need: it
//! is sent once to each worker, which then answers for ranges of its items. Outputs are merged in
//! the order of the items, and shards are cut by cost alone, so cores never change a result.

mod registry;

use std::{any::Any, collections::BTreeMap, ops::Range, pin::Pin, rc::Rc};

pub use registry::{Registered, replicate};
use serde::{Serialize, de::DeserializeOwned};

use crate::{Error, Result};

/// Long enough to outweigh a message between workers, short enough to balance and to cancel.
const SHARD_NANOSECONDS: f64 = 6e6;

/// Work on independent items: rows, restarts, target genes, permutations.
///
/// Keep anything derived from the fields in a `#[serde(skip)] OnceLock`, for each worker to fill.
/// List the type in `registry.rs`.
pub trait Sharded: Registered + Serialize + DeserializeOwned + Sync + 'static {
    type Output: Serialize + DeserializeOwned + Send;
    /// Shards start at multiples of this many items.
    const ALIGNMENT: usize = 1;

    fn items(&self) -> usize;
    /// A rough time for one item on one core, which sets the size of a shard.
    fn nanoseconds_each(&self) -> f64;
    fn run(&self, items: Range<usize>) -> Self::Output;
}

pub type Erased = Box<dyn Any + Send>;
pub type Pending<'a> = Pin<Box<dyn Future<Output = Result<()>> + 'a>>;
/// A job rebuilt from its bytes in another worker: answers for a shard with the encoded output.
pub type Replica = Box<dyn Fn(Range<usize>) -> Vec<u8>>;

/// A [`Sharded`] job with its types hidden, as a [`Backend`] sees it.
pub trait Work: Sync {
    fn run_shard(&self, items: Range<usize>) -> Erased;
    fn encode(&self) -> Vec<u8>;
    fn decode_output(&self, bytes: &[u8]) -> Erased;
}

const OWN_MESSAGE: &str = "workers exchange only their own messages";

impl<J: Sharded> Work for J {
    fn run_shard(&self, items: Range<usize>) -> Erased {
        Box::new(self.run(items))
    }

    fn encode(&self) -> Vec<u8> {
        encode(&(J::NAME, self))
    }

    fn decode_output(&self, bytes: &[u8]) -> Erased {
        Box::new(postcard::from_bytes::<J::Output>(bytes).expect(OWN_MESSAGE))
    }
}

/// Measures first: a growing buffer would leave twice its size in a memory that never shrinks.
fn encode(value: &impl Serialize) -> Vec<u8> {
    let size = postcard::experimental::serialized_size(value).expect(OWN_MESSAGE);
    postcard::to_io(value, Vec::with_capacity(size)).expect(OWN_MESSAGE)
}

/// Where shards run.
pub trait Backend {
    /// Runs every shard and hands each output to `finished` with the shard's index, in any order.
    fn run<'a>(
        &'a self,
        work: &'a dyn Work,
        shards: &'a [Range<usize>],
        finished: &'a mut dyn FnMut(usize, Erased),
    ) -> Pending<'a>;

    /// Lets other jobs and a request to cancel through.
    fn pause(&self) -> Pending<'_> {
        Box::pin(async { Ok(()) })
    }

    fn report(&self, _fraction: f64) {}

    /// The most memory that one job may plan to use, in bytes.
    fn memory_limit(&self) -> u64;
}

/// An algorithm's handle on the cores, on the progress bar and on the Cancel button.
#[derive(Clone)]
pub struct Pool {
    backend: Rc<dyn Backend>,
    /// The stretch of the job's progress bar that this handle fills.
    stretch: Range<f64>,
}

impl Pool {
    pub fn new(backend: impl Backend + 'static) -> Self {
        Self {
            backend: Rc::new(backend),
            stretch: 0.0..1.0,
        }
    }

    /// For tests: runs on this thread, yet sends every job and output through its encoding and
    /// finishes shards last first, as other workers might.
    pub fn for_tests() -> Self {
        Self::new(Rehearsal)
    }

    /// A handle for the part of the work between two fractions of this one's.
    pub fn part(&self, fractions: Range<f64>) -> Self {
        Self {
            backend: self.backend.clone(),
            stretch: self.overall(fractions.start)..self.overall(fractions.end),
        }
    }

    fn overall(&self, fraction: f64) -> f64 {
        self.stretch.start + fraction.clamp(0.0, 1.0) * (self.stretch.end - self.stretch.start)
    }

    /// Reports progress from code that cannot pause.
    pub fn report(&self, fraction: f64) {
        self.backend.report(self.overall(fraction));
    }

    /// Reports progress and stops a cancelled job. Call it every few milliseconds in a long loop.
    pub async fn checkpoint(&self, fraction: f64) -> Result<()> {
        self.report(fraction);
        self.backend.pause().await
    }

    /// Refuses, before anything is allocated, a job that would not fit.
    pub fn reserve(&self, needed: u64, what: &str, remedy: &str) -> Result<()> {
        let limit = self.backend.memory_limit();
        if needed <= limit {
            return Ok(());
        }
        Err(Error::TooLarge {
            what: what.to_owned(),
            needed,
            limit,
            remedy: remedy.to_owned(),
        })
    }

    /// Runs a job and hands over each shard's output in the order of the items.
    pub async fn for_each<J: Sharded>(
        &self,
        job: &J,
        mut merge: impl FnMut(J::Output),
    ) -> Result<()> {
        let wanted = (SHARD_NANOSECONDS / job.nanoseconds_each().max(1.0)) as usize;
        let size = wanted.max(1).next_multiple_of(J::ALIGNMENT);
        let mut typed = |output: Erased| merge(*output.downcast().expect("a job's own output"));
        self.in_order(job, job.items(), size, &mut typed).await
    }

    /// Runs a job and returns each shard's output, in the order of the items.
    pub async fn map<J: Sharded>(&self, job: &J) -> Result<Vec<J::Output>> {
        let mut outputs = Vec::new();
        self.for_each(job, |output| outputs.push(output)).await?;
        Ok(outputs)
    }

    /// Runs a job whose shards give a list, and joins the lists.
    pub async fn concat<T, J: Sharded<Output = Vec<T>>>(&self, job: &J) -> Result<Vec<T>> {
        let mut all = Vec::new();
        self.for_each(job, |some| all.extend(some)).await?;
        Ok(all)
    }

    async fn in_order(
        &self,
        work: &dyn Work,
        items: usize,
        size: usize,
        merge: &mut dyn FnMut(Erased),
    ) -> Result<()> {
        let starts = (0..items).step_by(size);
        let shards: Vec<_> = starts.map(|start| start..items.min(start + size)).collect();
        let mut early = BTreeMap::new();
        let mut merged = 0;
        let mut finished = |shard, output| {
            early.insert(shard, output);
            while let Some(output) = early.remove(&merged) {
                merge(output);
                merged += 1;
            }
            let done = (merged + early.len()) as f64 / shards.len() as f64;
            self.backend.report(self.overall(done));
        };
        self.backend.run(work, &shards, &mut finished).await
    }
}

/// Runs a whole algorithm here and now, for a shard whose item is one run of it.
pub(crate) fn inline<T>(work: impl AsyncFnOnce(&Pool) -> Result<T>) -> T {
    let done = pollster::block_on(work(&Pool::new(Inline)));
    done.expect("nothing refuses or cancels work inside a shard")
}

struct Inline;

impl Backend for Inline {
    fn run<'a>(
        &'a self,
        work: &'a dyn Work,
        shards: &'a [Range<usize>],
        finished: &'a mut dyn FnMut(usize, Erased),
    ) -> Pending<'a> {
        for (index, items) in shards.iter().enumerate() {
            finished(index, work.run_shard(items.clone()));
        }
        self.pause()
    }

    fn memory_limit(&self) -> u64 {
        u64::MAX
    }
}

struct Rehearsal;

impl Backend for Rehearsal {
    fn run<'a>(
        &'a self,
        work: &'a dyn Work,
        shards: &'a [Range<usize>],
        finished: &'a mut dyn FnMut(usize, Erased),
    ) -> Pending<'a> {
        let replica = replicate(&work.encode());
        for (index, items) in shards.iter().enumerate().rev() {
            finished(index, work.decode_output(&replica(items.clone())));
        }
        Box::pin(async { Ok(()) })
    }

    fn memory_limit(&self) -> u64 {
        3_000_000_000
    }
}
