//! Makes the site one consistent, offline set under a policy that
//! keeps data in the tab, and writes the same app as a single `heatweave.html`.

use std::{collections::BTreeMap, fs, path::Path};

use anyhow::{Context, Result};
use base64::{
    Engine,
    prelude::{BASE64_STANDARD, BASE64_URL_SAFE_NO_PAD},
};
use sha2::{Digest, Sha256};

/// Each file's content, by its address within the site.
type Site = BTreeMap<String, Vec<u8>>;

/// The page finds these through links with these ids, so their addresses can change. Those that
/// the first heat map needs are fetched at once.
const LINKED_FILES: [(&str, bool); 4] = [
    ("worker.js", true),
    ("worker_bg.wasm", true),
    ("page-rest.wasm", false),
    ("worker-rest.wasm", false),
];

pub fn finish(folder: &Path) -> Result<()> {
    let mut site = Site::new();
    for entry in walkdir::WalkDir::new(folder) {
        let path = entry?.into_path();
        if path.is_file() {
            let address = path
                .strip_prefix(folder)?
                .to_string_lossy()
                .replace('\\', "/");
            site.insert(address, fs::read(&path)?);
        }
    }
    let index = String::from_utf8(site.remove("index.html").context("no index.html")?)?;
    fs::write(folder.join("heatweave.html"), one_file(&index, &site)?)?;

    let mut links = String::from("<link id=\"offline.js\">");
    for (name, is_first) in LINKED_FILES {
        let content = site.remove(name).with_context(|| format!("no {name}"))?;
        let address = name.replacen('.', &format!("-{}.", fingerprint(&content)), 1);
        fs::rename(folder.join(name), folder.join(&address))?;
        let preload = if is_first {
            " rel=\"preload\" as=\"fetch\" crossorigin"
        } else {
            ""
        };
        links += &format!("<link id=\"{name}\"{preload} href=\"{address}\">");
        site.insert(address, content);
    }
    let index = finished(&index, &links, "'self'")?;
    fs::write(folder.join("index.html"), &index)?;
    site.insert("index.html".to_owned(), index.into());
    Ok(fs::write(folder.join("offline.js"), service_worker(&site))?)
}

fn integrity(content: impl AsRef<[u8]>) -> String {
    format!("sha256-{}", BASE64_STANDARD.encode(Sha256::digest(content)))
}

fn fingerprint(content: impl AsRef<[u8]>) -> String {
    BASE64_URL_SAFE_NO_PAD.encode(&Sha256::digest(content)[..9])
}

/// The page before, inside and after the one script that Trunk writes to start it.
fn around_script(page: &str) -> Result<[&str; 3]> {
    let tag = page
        .find("<script type=\"module\"")
        .context("no start-up script")?;
    let start = tag + page[tag..].find('>').context("an open tag")? + 1;
    let end = start + page[start..].find("</script>").context("an open script")?;
    Ok([&page[..start], &page[start..end], &page[end..]])
}

/// Adds links, and a policy under which the page can reach nothing but `own` and its own memory.
fn finished(page: &str, links: &str, own: &str) -> Result<String> {
    let policy = format!(
        "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; \
         script-src {own} '{}' 'wasm-unsafe-eval'; worker-src {own} blob:; connect-src {own} blob: data:; \
         img-src {own} blob: data:; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'\">",
        integrity(around_script(page)?[1]),
    );
    let page = page.replacen("<title>", &(policy + "<title>"), 1);
    Ok(page.replacen("</head>", &format!("{links}</head>"), 1))
}

fn service_worker(site: &Site) -> String {
    let entries = site
        .iter()
        .map(|(address, content)| format!("{address:?}: {:?},", integrity(content)));
    let files: String = entries.collect();
    let manifest = format!(
        "{{ version: {:?}, files: {{{files}}} }}",
        fingerprint(&files)
    );
    include_str!("offline.js").replace("{ version: \"\", files: {} }", &manifest)
}

fn one_file(index: &str, site: &Site) -> Result<String> {
    // Data under the GPL or LGPL stays in files of its own, so that the one file is not bound by it.
    let credits = String::from_utf8_lossy(site.get("examples/CREDITS.md").context("no credits")?);
    let copyleft = credits
        .lines()
        .filter(|line| line.starts_with("| `") && line.contains("GPL"));
    let folders = copyleft
        .filter_map(|line| line.split('|').nth(1))
        .flat_map(|cell| cell.split('`').skip(1).step_by(2));
    let left_out: Vec<String> = folders
        .map(|folder| format!("examples/{folder}/"))
        .collect();

    let (mut script, mut links) = (String::new(), String::new());
    for (address, content) in site
        .iter()
        .filter(|(address, _)| !left_out.iter().any(|folder| address.starts_with(folder)))
    {
        let is_page = address.starts_with("page-") && address != "page-rest.wasm";
        if is_page && address.ends_with(".js") {
            script = String::from_utf8(content.clone())?;
        } else {
            let (id, kind) = if is_page {
                ("page.wasm", "wasm")
            } else {
                (address.as_str(), "octet-stream")
            };
            links += &format!(
                "<link id=\"{id}\" href=\"data:application/{kind};base64,{}\">\n",
                BASE64_STANDARD.encode(content)
            );
        }
    }
    script += "\n__wbg_init({ module_or_path: document.getElementById('page.wasm').getAttribute('href') });";

    let [before, _, after] = around_script(index)?;
    let without_preloads = |part: &str| -> String {
        part.split_inclusive('>')
            .filter(|tag| !tag.contains("preload\""))
            .collect()
    };
    finished(
        &(without_preloads(before) + &script + &without_preloads(after)),
        &links,
        "",
    )
}
