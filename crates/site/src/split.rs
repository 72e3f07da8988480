//! Cuts a program in two, at the points that `src/rest.rs` marks.
//!
//! That has to happen between Cargo and wasm-bindgen, where Trunk has no hook. So the program is
//! built here, and its first part takes its place, where Trunk's own call to Cargo finds it fresh.

use std::{
    fs,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use anyhow::{Context, Result, anyhow, ensure};
use serde_json::Value;
use wasm_encoder::{Module, RawSection};
use wasm_split_cli_support::{Options, transform};
use wasmparser::{Parser, Payload};

pub fn split(manifest: &str, name: &str, site: &Path) -> Result<()> {
    let program = build(manifest, name)?;
    let whole = fs::read(&program)?;
    let parts = program.with_extension("parts");
    let (first, rest) = (parts.join("first.wasm"), parts.join("rest.wasm"));
    if fs::read(&first).ok().as_ref() != Some(&whole) {
        let mut options = Options::new(&whole);
        (options.output_dir, options.main_out_path) = (&parts, &first);
        let made = transform(options).map_err(|error| anyhow!("{error:?}"))?;
        let [made] = &made.split_modules[..] else {
            return Err(anyhow!("{name} must have exactly one deferred part"));
        };
        fs::write(&rest, without_names(&fs::read(made)?)?)?;
        // Cargo restores the program from its twin in deps.
        for entry in fs::read_dir(program.with_file_name("deps"))? {
            let twin = entry?.path();
            if twin.metadata()?.len() == whole.len() as u64 && fs::read(&twin)? == whole {
                fs::copy(&first, twin)?;
            }
        }
    }
    fs::copy(rest, site.join(format!("{name}-rest.wasm")))?;
    Ok(())
}

/// Builds a program as Trunk does, and gives its path.
fn build(manifest: &str, name: &str) -> Result<PathBuf> {
    let output = Command::new("cargo")
        .args(["build", "--release", "--target=wasm32-unknown-unknown"])
        .args(["--manifest-path", manifest, "--bin", name])
        .arg("--message-format=json-render-diagnostics")
        .stderr(Stdio::inherit())
        .output()?;
    ensure!(output.status.success(), "{name} did not build");
    serde_json::Deserializer::from_slice(&output.stdout)
        .into_iter::<Value>()
        .find_map(|message| Some(message.ok()?["executable"].as_str()?.into()))
        .context("Cargo named no program")
}

fn without_names(module: &[u8]) -> Result<Vec<u8>> {
    let mut kept = Module::new();
    for payload in Parser::new(0).parse_all(module) {
        let payload = payload?;
        if let Some((id, range)) = payload.as_section()
            && !matches!(payload, Payload::CustomSection(_))
        {
            let data = &module[range.start as usize..range.end as usize];
            kept.section(&RawSection { id, data });
        }
    }
    Ok(kept.finish())
}
