//! The files inside dropped folders.

use heatweave_formats::could_hold_data;
use js_sys::{Array, Promise};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{DragEvent, File, FileSystemDirectoryEntry, FileSystemEntry, FileSystemFileEntry};

/// All that was dropped, if any of it is a folder. A browser tells this only during the event.
pub fn dropped(event: &DragEvent) -> Option<Vec<FileSystemEntry>> {
    let items = event.data_transfer()?.items();
    let entries = Vec::from_iter(
        (0..items.length()).filter_map(|at| items.get(at)?.webkit_get_as_entry().ok()?),
    );
    entries
        .iter()
        .any(FileSystemEntry::is_directory)
        .then_some(entries)
}

/// Each with its path from the drop.
pub async fn files_in(mut entries: Vec<FileSystemEntry>) -> Result<Vec<(String, File)>, JsValue> {
    let mut files = Vec::new();
    while let Some(entry) = entries.pop() {
        if entry.is_directory() {
            let reader = entry
                .unchecked_into::<FileSystemDirectoryEntry>()
                .create_reader();
            // A folder is listed in batches, until one is empty.
            loop {
                let listing = Promise::new(&mut |done, failed| {
                    _ = reader.read_entries_with_callback_and_callback(&done, &failed)
                });
                let batch: Array = JsFuture::from(listing).await?.unchecked_into();
                if batch.length() == 0 {
                    break;
                }
                entries.extend(batch.iter().map(JsCast::unchecked_into));
            }
        } else if could_hold_data(&entry.name()) {
            let file: &FileSystemFileEntry = entry.unchecked_ref();
            let opening = Promise::new(&mut |done, failed| {
                file.file_with_callback_and_callback(&done, &failed)
            });
            files.push((
                entry.full_path().trim_start_matches('/').to_owned(),
                JsFuture::from(opening).await?.unchecked_into(),
            ));
        }
    }
    Ok(files)
}
