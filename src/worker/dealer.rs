//! Deals a job's shards to the helpers, and works through the rest itself.

use std::{
    cell::{Cell, RefCell},
    collections::{HashMap, VecDeque},
    ops::Range,
    rc::Rc,
};

use futures::{
    StreamExt,
    channel::{mpsc, oneshot},
};
use heatweave_science::parallel::{Erased, Work};
use js_sys::{Date, Reflect, Uint8Array};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{MessageChannel, MessagePort};

use crate::{
    helper::{Finished, Order},
    messages::{listen, post},
};

const MILLISECONDS_BETWEEN_PAUSES: f64 = 8.0;

/// A helper's number, a shard's number and its encoded output.
type Delivery = (usize, usize, Uint8Array);
type Inboxes = Rc<RefCell<HashMap<u32, mpsc::UnboundedSender<Delivery>>>>;

pub struct Dealer {
    helpers: Vec<MessagePort>,
    inboxes: Inboxes,
    deals: Cell<u32>,
    /// Each helper holds a copy of a job, so a large job gets fewer helpers.
    most_bytes_copied: f64,
    /// A message to oneself is the one way to the event loop that timers do not slow down.
    alarm: MessagePort,
    sleepers: Rc<RefCell<VecDeque<oneshot::Sender<()>>>>,
    paused: Cell<f64>,
}

/// Only Chromium's kin tell, so others are taken to have little.
fn device_gigabytes() -> f64 {
    Reflect::get(&js_sys::global(), &"navigator".into())
        .and_then(|navigator| Reflect::get(&navigator, &"deviceMemory".into()))
        .ok()
        .and_then(|gigabytes| gigabytes.as_f64())
        .unwrap_or(2.0)
}

impl Dealer {
    pub fn new(helpers: Vec<MessagePort>) -> Self {
        let inboxes = Inboxes::default();
        for (helper, port) in helpers.iter().enumerate() {
            let inboxes = inboxes.clone();
            listen(port, move |Finished { deal, shard }, output| {
                if let Some(inbox) = inboxes.borrow().get(&deal) {
                    let _ = inbox.unbounded_send((helper, shard, output.unchecked_into()));
                }
            });
        }
        let channel = MessageChannel::new().expect("workers have channels");
        let sleepers = Rc::<RefCell<VecDeque<oneshot::Sender<()>>>>::default();
        let woken = sleepers.clone();
        listen(&channel.port2(), move |(), _| {
            woken.borrow_mut().pop_front();
        });
        Self {
            helpers,
            inboxes,
            deals: Cell::new(0),
            most_bytes_copied: 1e9 * device_gigabytes() / 4.0,
            alarm: channel.port1(),
            sleepers,
            paused: Cell::new(0.0),
        }
    }

    pub fn cores(&self) -> usize {
        self.helpers.len() + 1
    }

    /// Lets messages, and so other jobs and cancellations, through.
    async fn pause(&self) {
        let (sleeper, dropped) = oneshot::channel();
        self.sleepers.borrow_mut().push_back(sleeper);
        post(&self.alarm, &(), &JsValue::NULL);
        let _ = dropped.await;
        self.paused.set(Date::now());
    }

    pub async fn pause_if_due(&self) {
        if Date::now() - self.paused.get() >= MILLISECONDS_BETWEEN_PAUSES {
            self.pause().await;
        }
    }

    pub async fn run(
        &self,
        work: &dyn Work,
        shards: &[Range<usize>],
        finished: &mut dyn FnMut(usize, Erased),
    ) {
        let (sender, mut inbox) = mpsc::unbounded();
        let deal = Deal::new(self, work, shards.len().saturating_sub(1), sender);
        let mut owed = vec![0; deal.helpers.len()];
        let mut undealt = 0..shards.len();
        loop {
            // A second shard keeps a helper busy while this worker is deep in one of its own.
            for depth in [1, 2] {
                for (port, owed) in deal.helpers.iter().zip(&mut owed) {
                    let is_spare = undealt.len()
                        > if depth == 1 {
                            1
                        } else {
                            deal.helpers.len() + 1
                        };
                    if *owed < depth
                        && is_spare
                        && let Some(shard) = undealt.next()
                    {
                        let items = shards[shard].clone();
                        post(
                            port,
                            &Order::Run {
                                deal: deal.number,
                                shard,
                                items,
                            },
                            &JsValue::NULL,
                        );
                        *owed += 1;
                    }
                }
            }
            let is_owed = owed.iter().any(|&owed| owed > 0);
            let mut delivery = match undealt.next() {
                Some(shard) => {
                    finished(shard, work.run_shard(shards[shard].clone()));
                    if is_owed {
                        self.pause().await
                    } else {
                        self.pause_if_due().await
                    }
                    inbox.try_recv().ok()
                }
                None if is_owed => inbox.next().await,
                None => return,
            };
            while let Some((helper, shard, output)) = delivery {
                owed[helper] -= 1;
                finished(shard, work.decode_output(&output.to_vec()));
                delivery = inbox.try_recv().ok();
            }
        }
    }
}

/// A job as the helpers hold it, until this is dropped by its end or its cancellation.
struct Deal<'a> {
    number: u32,
    helpers: &'a [MessagePort],
    inboxes: &'a Inboxes,
}

impl<'a> Deal<'a> {
    fn new(
        dealer: &'a Dealer,
        work: &dyn Work,
        wanted: usize,
        inbox: mpsc::UnboundedSender<Delivery>,
    ) -> Self {
        let number = dealer.deals.replace(dealer.deals.get().wrapping_add(1));
        let mut helpers = &dealer.helpers[..wanted.min(dealer.helpers.len())];
        if !helpers.is_empty() {
            let bytes = work.encode();
            let copies = dealer.most_bytes_copied / bytes.len() as f64;
            helpers = &helpers[..helpers.len().min(copies as usize)];
            let order = Order::Take(number);
            helpers
                .iter()
                .for_each(|port| post(port, &order, &Uint8Array::from(&bytes[..])));
            dealer.inboxes.borrow_mut().insert(number, inbox);
        }
        Self {
            number,
            helpers,
            inboxes: &dealer.inboxes,
        }
    }
}

impl Drop for Deal<'_> {
    fn drop(&mut self) {
        self.inboxes.borrow_mut().remove(&self.number);
        self.helpers
            .iter()
            .for_each(|port| post(port, &Order::Forget(self.number), &JsValue::NULL));
    }
}
