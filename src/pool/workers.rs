//! Starting and ending a set of workers, one a core.

use std::{cell::RefCell, rc::Rc};

use futures::lock::Mutex;
use js_sys::{Array, Promise};
use leptos::prelude::window;
use wasm_bindgen::{JsCast, JsValue, closure::Closure};
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, BlobPropertyBag, ErrorEvent, MessageChannel, MessagePort, Url, Worker};

use crate::browser::{asset, compiled, reason};

const MOST_WORKERS: usize = 16;
/// Follows wasm-bindgen's script. A rejected promise must reach the page as a thrown error does.
const BOOT: &str = "
onunhandledrejection = event => { throw event.reason; };
onmessage = event => wasm_bindgen.initSync({ module: event.data });";

thread_local! {
    /// The script's address and the compiled module.
    static PROGRAM: RefCell<Option<(String, JsValue)>> = RefCell::default();
    /// The compiled rest of the program. A lock, so that it is fetched only once.
    static REST: Rc<Mutex<Option<JsValue>>> = Rc::default();
}

/// The workers end when this is dropped.
pub struct Workers {
    /// To the coordinator. Messages wait in it until the workers are up.
    pub port: MessagePort,
    started: Rc<RefCell<Vec<Worker>>>,
}

impl Workers {
    pub fn start(on_failure: fn(String)) -> Self {
        let channel = MessageChannel::new().expect("pages have channels");
        let workers = Self {
            port: channel.port1(),
            started: Rc::default(),
        };
        let started = Rc::downgrade(&workers.started);
        wasm_bindgen_futures::spawn_local(async move {
            let program = program().await;
            let Some(started) = started.upgrade() else {
                return;
            };
            match program.and_then(|program| spawn_all(&program, channel.port2(), on_failure)) {
                Ok(all) => *started.borrow_mut() = all,
                Err(thrown) => on_failure(format!(
                    "Heatweave could not load its workers ({}). Check the network, and try again.",
                    reason(&thrown)
                )),
            }
        });
        workers
    }

    /// Those that are up, with the coordinator last.
    pub fn started(&self) -> Vec<Worker> {
        self.started.borrow().clone()
    }
}

impl Drop for Workers {
    fn drop(&mut self) {
        self.port.set_onmessage(None);
        for worker in self.started.take() {
            worker.set_onerror(None);
            worker.terminate();
        }
    }
}

async fn program() -> Result<(String, JsValue), JsValue> {
    if let Some(program) = PROGRAM.with_borrow(Clone::clone) {
        return Ok(program);
    }
    let script = async { JsFuture::from(asset("worker.js").await?.text()?).await };
    let (script, module) = futures::try_join!(script, compiled("worker_bg.wasm"))?;
    let options = BlobPropertyBag::new();
    options.set_type("text/javascript");
    let blob =
        Blob::new_with_str_sequence_and_options(&Array::of2(&script, &BOOT.into()), &options)?;
    let program = (Url::create_object_url_with_blob(&blob)?, module);
    PROGRAM.set(Some(program.clone()));
    Ok(program)
}

/// Gives workers the rest of their program. The coordinator comes last, and so deals out no job
/// that a helper cannot run.
pub async fn link_rest(workers: Vec<Worker>) -> Result<(), JsValue> {
    let module = rest_of_program().await?;
    for worker in workers {
        let receipt = MessageChannel::new()?;
        // Not by the coordinator's port, which carries no modules in a page opened from a disk.
        worker.post_message_with_transfer(&module, &Array::of1(&receipt.port2()))?;
        Promise::new(&mut |received, _| receipt.port1().set_onmessage(Some(&received))).await?;
        receipt.port1().close();
    }
    Ok(())
}

async fn rest_of_program() -> Result<JsValue, JsValue> {
    let lock = REST.with(Rc::clone);
    let mut kept = lock.lock().await;
    match &*kept {
        Some(module) => Ok(module.clone()),
        None => Ok(kept.insert(compiled("worker-rest.wasm").await?).clone()),
    }
}

fn spawn_all(
    (script, module): &(String, JsValue),
    page: MessagePort,
    on_failure: fn(String),
) -> Result<Vec<Worker>, JsValue> {
    let on_error = Closure::<dyn Fn(ErrorEvent)>::new(move |event: ErrorEvent| {
        event.prevent_default();
        on_failure(explain(&event.message()));
    })
    .into_js_value();
    let spawn = |is_coordinator: bool, ports: &Array| {
        let worker = Worker::new(script)?;
        worker.set_onerror(Some(on_error.unchecked_ref()));
        worker.post_message(module)?;
        worker.post_message_with_transfer(&is_coordinator.into(), ports)?;
        Ok::<_, JsValue>(worker)
    };
    let cores = (window().navigator().hardware_concurrency() as usize).clamp(1, MOST_WORKERS);
    let (ports, mut workers) = (Array::of1(&page), Vec::new());
    for _ in 1..cores {
        let channel = MessageChannel::new()?;
        ports.push(&channel.port1());
        workers.push(spawn(false, &Array::of1(&channel.port2()))?);
    }
    workers.push(spawn(true, &ports)?);
    Ok(workers)
}

fn explain(thrown: &str) -> String {
    // A panic throws its own message. A failed allocation has none, and traps.
    if thrown.contains("panicked") {
        format!(
            "The calculation stopped on a fault in Heatweave. Your data and settings are unharmed. Please report this: {thrown}"
        )
    } else {
        "The calculation ran out of memory. Your data and settings are unharmed. Keep fewer genes, or choose a lighter method.".to_owned()
    }
}
