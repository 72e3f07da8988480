//! The page and the worker each come in two parts: what the first heat map needs, and the rest.
//! Both programs compile this file.
//!
//! A release build moves whatever is reached only through [`deferred!`] into the second part.
//! Other builds are in one piece.

use std::cell::Cell;

use futures::FutureExt;
use js_sys::{Object, Reflect};
use wasm_bindgen::JsCast;

thread_local! {
    static IS_LINKED: Cell<bool> = const { Cell::new(cfg!(debug_assertions)) };
}

/// Proof that the rest is there to be called.
#[derive(Clone, Copy, PartialEq)]
pub struct Linked(());

impl Linked {
    pub fn now() -> Option<Self> {
        IS_LINKED.get().then_some(Self(()))
    }

    /// Call this once an instance of the rest has been made with [`imports`].
    pub fn declare() -> Self {
        IS_LINKED.set(true);
        Self(())
    }

    /// The splitter's functions are asynchronous, but have nothing left to wait for.
    pub fn finish<T>(self, call: impl Future<Output = T>) -> T {
        call.now_or_never().expect("the rest is linked")
    }
}

/// What the rest shares with the first part: its memory, its stack and its table of functions.
pub fn imports() -> Object {
    let shared = Object::assign(&Object::new(), wasm_bindgen::exports().unchecked_ref());
    let imports = Object::new();
    let table = wasm_bindgen::function_table();
    Reflect::set(&shared, &"__indirect_function_table".into(), &table)
        .and_then(|_| Reflect::set(&imports, &"__wasm_split".into(), &shared))
        .expect("plain objects take any field");
    imports
}

/// Takes the place of the splitter's loader, which works neither in a classic worker nor in the
/// one-file build. Whoever holds a [`Linked`] has nothing to load.
#[cfg(not(debug_assertions))]
pub mod rt {
    use std::{convert::Infallible, ffi::c_void, pin::Pin};

    pub type LoadCallbackFn = extern "C" fn();
    pub struct LazySplitLoader;

    impl LazySplitLoader {
        pub const fn new(_: unsafe extern "C" fn(LoadCallbackFn, *const c_void)) -> Self {
            Self
        }
    }

    pub async fn ensure_loaded(_: Pin<&LazySplitLoader>) -> Result<(), Infallible> {
        Ok(())
    }
}

/// `deferred!(linked, fn(A) -> B = path)` is that function, with its code in the rest.
macro_rules! deferred {
    ($linked:expr, $kind:ty = $function:expr) => {{
        #[cfg(debug_assertions)]
        async fn find() -> $kind {
            $function
        }
        #[cfg(not(debug_assertions))]
        #[wasm_split_helpers::wasm_split(rest, wasm_split_path = crate::rest)]
        fn find() -> $kind {
            $function
        }
        $crate::rest::Linked::finish($linked, find())
    }};
}
pub(crate) use deferred;
