//! The page's files, asked for when a stage opens one and read a slice at a time.

use std::{
    cell::RefCell,
    io::{self, Read, Seek, SeekFrom},
    rc::Rc,
};

use futures::channel::oneshot;
use heatweave_engine::{Files, Opened, Opening, Source};
use js_sys::Uint8Array;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Blob, FileReaderSync, MessagePort};

use crate::messages::{Reply, post};

/// Larger slices arrive faster, so a large file is worth their memory.
fn slice_bytes(size: u64) -> usize {
    size.min((size / 12).clamp(4 << 20, 8 << 20)) as usize
}

type Waiting = Vec<(Source, oneshot::Sender<JsValue>)>;

#[derive(Clone)]
pub struct PageFiles {
    page: MessagePort,
    waiting: Rc<RefCell<Waiting>>,
}

impl PageFiles {
    pub fn new(page: MessagePort) -> Self {
        Self {
            page,
            waiting: Rc::default(),
        }
    }

    pub fn receive(&self, source: Source, blob_or_reason: JsValue) {
        for (_, waiter) in self
            .waiting
            .borrow_mut()
            .extract_if(.., |(wanted, _)| *wanted == source)
        {
            let _ = waiter.send(blob_or_reason.clone());
        }
    }
}

impl Files for PageFiles {
    fn open<'a>(&'a self, source: &'a Source) -> Opening<'a> {
        let (waiter, arrival) = oneshot::channel();
        self.waiting.borrow_mut().push((source.clone(), waiter));
        post(
            &self.page,
            &Reply::NeedsFile(source.clone()),
            &JsValue::NULL,
        );
        Box::pin(async {
            let arrived = arrival.await.unwrap_or_default();
            if arrived.has_type::<js_sys::ArrayBuffer>() {
                let bytes = Uint8Array::new(&arrived).to_vec();
                let size = bytes.len() as u64;
                return Ok(Opened {
                    bytes: Box::new(io::Cursor::new(bytes)),
                    size,
                });
            }
            let blob: Blob = arrived
                .dyn_into()
                .map_err(|reason| reason.as_string().unwrap_or_default())?;
            let size = blob.size() as u64;
            let reader = Slices {
                blob,
                size,
                position: 0,
                held: Vec::new(),
                start: 0,
            };
            Ok(Opened {
                bytes: Box::new(reader),
                size,
            })
        })
    }
}

/// An HDF5 file is read here and there, in pieces far smaller than a slice.
const AFTER_A_JUMP: usize = 256 << 10;

/// A blob, with the slice of it that was last fetched.
struct Slices {
    blob: Blob,
    size: u64,
    position: u64,
    held: Vec<u8>,
    /// Where that slice starts.
    start: u64,
}

impl Slices {
    fn fetch(&mut self, wanted: usize) -> Result<(), JsValue> {
        let is_next = self.position == self.start + self.held.len() as u64;
        let length = if is_next {
            slice_bytes(self.size)
        } else {
            wanted.clamp(AFTER_A_JUMP, 8 << 20)
        };
        let start = self.position as f64;
        let slice = self
            .blob
            .slice_with_f64_and_f64(start, start + length as f64)?;
        let bytes = Uint8Array::new(&FileReaderSync::new()?.read_as_array_buffer(&slice)?.into());
        self.held.resize(bytes.length() as usize, 0);
        bytes.copy_to(&mut self.held);
        self.start = self.position;
        Ok(())
    }
}

impl Read for Slices {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        if self.position >= self.size {
            return Ok(0);
        }
        if !(self.start..self.start + self.held.len() as u64).contains(&self.position) {
            let gone = "the browser no longer has it; open it again";
            self.fetch(into.len()).map_err(|_| io::Error::other(gone))?;
        }
        let length = (&self.held[(self.position - self.start) as usize..]).read(into)?;
        self.position += length as u64;
        Ok(length)
    }
}

impl Seek for Slices {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
            SeekFrom::End(offset) => self.size.checked_add_signed(offset),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}
