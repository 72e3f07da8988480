//! The bytes behind each [`Source`], as blobs, which the browser keeps outside the page's memory.

use std::{cell::RefCell, collections::HashMap};

use heatweave_engine::{Source, Table};
use itertools::Itertools;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, File, Response};

use crate::browser;

thread_local! {
    static BLOBS: RefCell<HashMap<String, Blob>> = RefCell::default();
}

pub fn keep(file: &str, blob: Blob) {
    BLOBS.with_borrow_mut(|blobs| blobs.insert(file.to_owned(), blob));
}

pub fn held(source: &Source) -> Option<Blob> {
    BLOBS.with_borrow(|blobs| blobs.get(&source.file).cloned())
}

pub fn add(name: String, blob: Blob) -> Source {
    let source = Source {
        file: browser::random_name(),
        name,
    };
    keep(&source.file, blob);
    source
}

pub fn new_file_for(source: &Source) -> String {
    match source.is_pasted() {
        true => Source::version_of(source.key(), &browser::random_name()),
        false => browser::random_name(),
    }
}

/// The bytes of `source` under a new `file`, so that nothing cached under the old can stand for them.
pub fn add_as(source: &Source, blob: Blob) -> String {
    let file = new_file_for(source);
    keep(&file, blob);
    file
}

/// A version of the pasted text that has this key.
pub fn add_pasted(key: &str, name: String, text: &str) -> Source {
    let file = Source::version_of(key, &browser::random_name());
    keep(&file, browser::blob(text.as_bytes()));
    Source { file, name }
}

pub fn is_missing(source: &Source) -> bool {
    !source.is_bundled() && held(source).is_none()
}

/// False for an example that the one-file build leaves out.
pub fn is_available(source: &Source) -> bool {
    !source.is_bundled() || held(source).is_some() || browser::has_asset(&source.file)
}

pub fn add_text(name: &str, text: &str) -> Source {
    add(name.to_owned(), browser::blob(text.as_bytes()))
}

pub fn add_genes<'a>(name: &str, mut genes: impl Iterator<Item = &'a str>) -> Source {
    add_text(name, &format!("gene\n{}\n", genes.join("\n")))
}

pub fn add_table(name: &str, table: &Table) -> Source {
    let mut bytes = Vec::new();
    table
        .write(0..table.rows, &mut bytes)
        .expect("writing to memory");
    add(name.to_owned(), browser::blob(&bytes))
}

/// Replaces a handle on a file by a copy of its bytes. A handle, even a stored one, goes dead when
/// the file on disk is saved again or moved.
pub async fn detach_from_disk(source: &Source) {
    let Some(file) = held(source).filter(JsCast::has_type::<File>) else {
        return;
    };
    let copy = async {
        JsFuture::from(Response::new_with_opt_readable_stream(Some(&file.stream()))?.blob()?).await
    };
    if let Ok(copy) = copy.await {
        keep(&source.file, copy.unchecked_into());
    }
}

/// The error completes "… could not be opened: ".
pub async fn open(source: &Source) -> Result<Blob, String> {
    if let Some(blob) = held(source) {
        return Ok(blob);
    }
    if !source.is_bundled() {
        return Err(
            "it did not come with this project or link. Open it again from your own copy."
                .to_owned(),
        );
    }
    let fetched = async { JsFuture::from(browser::asset(&source.file).await?.blob()?).await }.await;
    let blob: Blob = fetched
        .map_err(|_| "this example is not in this copy of Heatweave, or the network is off.")?
        .unchecked_into();
    keep(&source.file, blob.clone());
    Ok(blob)
}

/// The blob or, where a worker cannot read one, its bytes: that is so in WebKit, for a page on a disk.
pub async fn for_worker(source: &Source) -> Result<JsValue, String> {
    let (blob, window) = (open(source).await?, leptos::prelude::window());
    if !browser::is_webkit() || window.location().protocol().as_deref() != Ok("file:") {
        return Ok(blob.into());
    }
    let bytes = JsFuture::from(blob.array_buffer()).await;
    bytes.map_err(|_| "the browser no longer has it. Open it again.".to_owned())
}
