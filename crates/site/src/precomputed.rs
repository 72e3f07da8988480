//! Runs the first screen's jobs on the engine, for `src/pool/precomputed.rs`.

use std::{cell::RefCell, collections::BTreeMap, fs::File, io::Write, path::Path, sync::Arc};

use anyhow::{Result, anyhow};
use flate2::{Compression, write::GzEncoder};
use heatweave_engine::{Context, Engine, Files, Method, Opened, Opening, Source};
use heatweave_science::Pool;
use heatweave_views::{Computing, Done, Runner, View, cluster::ExpressionMap, examples::EXAMPLES};
use serde::Serialize;

/// Gzipped here, since hosts compress only the types that they know.
pub fn answers() -> Result<Vec<u8>> {
    let engine = Engine::new(Assets);
    let recorder = Recorder {
        context: engine.context(Pool::for_tests(), None),
        answers: RefCell::default(),
    };
    ExpressionMap::compute(&(EXAMPLES[0].data(), Default::default()), &recorder)
        .map_err(|halt| anyhow!("the first heat map failed: {halt:?}"))?;
    let mut packer = GzEncoder::new(Vec::new(), Compression::best());
    packer.write_all(&postcard::to_stdvec(&recorder.answers)?)?;
    Ok(packer.finish()?)
}

struct Recorder<'a> {
    context: Context<'a>,
    /// Encoded jobs, each once with its encoded answer.
    answers: RefCell<BTreeMap<Vec<u8>, Vec<u8>>>,
}

impl Runner for Recorder<'_> {
    fn run<M: Method>(&self, method: M) -> Computing<Done<M>> {
        let answer = pollster::block_on(self.context.answer(&method))?;
        let encoded = postcard::to_stdvec(&answer).expect("outcomes are plain data");
        self.answers.borrow_mut().insert(method.encoded(), encoded);
        Ok(Done {
            method,
            outcome: answer.outcome,
        })
    }

    fn describe(&self, _: String) {}

    fn replace_methods(&self, _: Vec<String>) -> Vec<String> {
        Vec::new()
    }

    fn memo<T>(&self, _: impl Serialize, make: impl FnOnce() -> T) -> Arc<T> {
        Arc::new(make())
    }
}

struct Assets;

impl Files for Assets {
    fn open<'a>(&'a self, source: &'a Source) -> Opening<'a> {
        Box::pin(async {
            let file = File::open(Path::new("assets").join(&source.file))
                .map_err(|error| error.to_string())?;
            Ok(Opened {
                bytes: Box::new(file),
                size: 0,
            })
        })
    }
}
