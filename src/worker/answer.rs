//! From an encoded job to its encoded answer.

use heatweave_engine::{Analysis, Context, Method, Result, Stage, Visitor};
use heatweave_learn::{Demonstration, Lesson, homework::HandedIn};
use heatweave_views::{
    project::{ChecksumOf, Pack, Unpack},
    report::Sha256,
    style::ColumnFile,
};
use js_sys::Uint8Array;

use crate::messages::encode;

pub async fn answer(job: &[u8], context: &Context<'_>) -> Result<Uint8Array> {
    if let Some(lesson) = Lesson::decoded(job) {
        encoded(&lesson, context).await
    } else if let Some(demonstration) = Demonstration::decoded(job) {
        encoded(&demonstration, context).await
    } else if let Some(pack) = Pack::decoded(job) {
        encoded(&pack, context).await
    } else if let Some(unpack) = Unpack::decoded(job) {
        encoded(&unpack, context).await
    } else if let Some(checksum) = ChecksumOf::decoded(job) {
        encoded(&checksum, context).await
    } else if let Some(checksum) = Sha256::decoded(job) {
        encoded(&checksum, context).await
    } else if let Some(columns) = ColumnFile::decoded(job) {
        encoded(&columns, context).await
    } else if let Some(handed) = HandedIn::decoded(job) {
        encoded(&handed, context).await
    } else {
        let analysis = Analysis::decoded(job).expect("the page sends only what is listed");
        analysis.visit(Encoded(context)).await
    }
}

async fn encoded(stage: &impl Stage, context: &Context<'_>) -> Result<Uint8Array> {
    Ok(encode(&context.answer(stage).await?))
}

struct Encoded<'a>(&'a Context<'a>);

impl Visitor for Encoded<'_> {
    type Output = Result<Uint8Array>;

    async fn visit<M: Method>(self, method: &M) -> Self::Output {
        encoded(method, self.0).await
    }
}
