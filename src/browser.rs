//! Small services of the browser.

use std::time::Duration;

use futures::channel::oneshot;
use js_sys::{Array, Uint8Array};
use leptos::prelude::{document, set_timeout, window};
use wasm_bindgen::{JsCast, JsValue, prelude::wasm_bindgen};
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, HtmlAnchorElement, HtmlElement, Response, Url};

#[wasm_bindgen]
extern "C" {
    fn fetch(address: &JsValue) -> js_sys::Promise;

    type ClipboardItem;
    #[wasm_bindgen(constructor, catch)]
    fn new(contents: &JsValue) -> Result<ClipboardItem, JsValue>;
}

/// A file that ships with the app. The build may have given it another address, or put it inside
/// the page, by a link whose id is its path.
pub async fn asset(path: &str) -> Result<Response, JsValue> {
    // The address stays a JavaScript string: in the one file it is the whole content.
    let link = document().get_element_by_id(path);
    let address = link.map_or(Ok(path.into()), |link| {
        js_sys::Reflect::get(&link, &"href".into())
    })?;
    let fetched = JsFuture::from(fetch(&address)).await?;
    let response: Response = fetched.unchecked_into();
    if response.ok() {
        Ok(response)
    } else {
        Err(response.status_text().into())
    }
}

/// Whether the build has given the page a link with this id.
pub fn is_linked(id: &str) -> bool {
    document().get_element_by_id(id).is_some()
}

pub fn is_webkit() -> bool {
    js_sys::Reflect::get(&window().navigator(), &"vendor".into())
        .is_ok_and(|vendor| vendor == "Apple Computer, Inc.")
}

pub fn blob_of(parts: &Array) -> Blob {
    Blob::new_with_blob_sequence(parts).expect("a blob of texts and bytes")
}

pub fn blob(bytes: &[u8]) -> Blob {
    blob_of(&Array::of1(&Uint8Array::from(bytes)))
}

pub fn download(name: &str, blob: &Blob) {
    let address = Url::create_object_url_with_blob(blob).expect("any blob has an address");
    let link: HtmlAnchorElement = document()
        .create_element("a")
        .expect("a known tag")
        .unchecked_into();
    link.set_href(&address);
    link.set_download(name);
    link.click();
    set_timeout(
        move || drop(Url::revoke_object_url(&address)),
        Duration::from_secs(60),
    );
}

/// False where the browser refuses, as it does on a page served without HTTPS.
pub async fn copy(text: &str) -> bool {
    let clipboard = window().navigator().clipboard();
    !clipboard.is_undefined() && JsFuture::from(clipboard.write_text(text)).await.is_ok()
        || copy_selected(text) == Some(true)
}

/// The way that a frame is allowed, where its host has not given it the clipboard.
fn copy_selected(text: &str) -> Option<bool> {
    let (holder, focused) = (
        element("dialog[open]").or(document().body())?,
        element(":focus"),
    );
    let area: web_sys::HtmlTextAreaElement =
        document().create_element("textarea").ok()?.unchecked_into();
    area.set_value(text);
    area.set_attribute("style", "position:fixed;top:0;opacity:0")
        .ok()?;
    holder.append_child(&area).ok()?;
    area.select();
    let is_copied = document()
        .unchecked_into::<web_sys::HtmlDocument>()
        .exec_command("copy")
        .ok();
    area.remove();
    focused.iter().for_each(focus);
    is_copied
}

pub fn element(selector: &str) -> Option<HtmlElement> {
    Some(document().query_selector(selector).ok()??.unchecked_into())
}

pub fn elements(selector: &str) -> Vec<HtmlElement> {
    let found = document().query_selector_all(selector).into_iter();
    found
        .flat_map(|found| {
            (0..found.length()).filter_map(move |at| Some(found.item(at)?.unchecked_into()))
        })
        .collect()
}

/// Without scrolling to it.
pub fn focus(element: &HtmlElement) {
    let options = web_sys::FocusOptions::new();
    options.set_prevent_scroll(true);
    let _ = element.focus_with_options(&options);
}

pub async fn asset_text(path: &str) -> Option<String> {
    JsFuture::from(asset(path).await.ok()?.text().ok()?)
        .await
        .ok()?
        .as_string()
}

/// A text that the browser keeps for all tabs, and across restarts.
pub fn stored(key: &str) -> Option<String> {
    window().local_storage().ok()??.get_item(key).ok()?
}

pub fn store(key: &str, text: &str) {
    let _ = window()
        .local_storage()
        .ok()
        .flatten()
        .map(|storage| storage.set_item(key, text));
}

/// Safari takes a picture only during the click, so it is given the promise of one.
pub fn copy_picture(png: &js_sys::Promise) -> impl Future<Output = bool> + use<> {
    let (clipboard, contents) = (window().navigator().clipboard(), js_sys::Object::new());
    let item = js_sys::Reflect::set(&contents, &"image/png".into(), png)
        .and_then(|_| ClipboardItem::new(&contents));
    let written = item
        .ok()
        .filter(|_| !clipboard.is_undefined())
        .map(|item| JsFuture::from(clipboard.write(&Array::of1(&item))));
    async move {
        match written {
            Some(written) => written.await.is_ok(),
            None => false,
        }
    }
}

/// A name that no other tab or project will have.
pub fn random_name() -> String {
    (0..2)
        .map(|_| format!("{:012x}", (js_sys::Math::random() * 2_f64.powi(48)) as u64))
        .collect()
}

/// False for a file that the one-file build leaves out.
pub fn has_asset(path: &str) -> bool {
    !is_linked("one-file") || is_linked(path)
}

/// A text that this tab keeps across reloads.
pub fn remembered(key: &str) -> Option<String> {
    window().session_storage().ok()??.get_item(key).ok()?
}

pub fn remember(key: &str, text: &str) {
    let _ = window()
        .session_storage()
        .ok()
        .flatten()
        .map(|storage| storage.set_item(key, text));
}

pub async fn pause(duration: Duration) {
    let (wake, woken) = oneshot::channel::<()>();
    set_timeout(|| drop(wake), duration);
    let _ = woken.await;
}
