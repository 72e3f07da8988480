//! Trunk's hooks for a release: `split` comes before its own work, and `finish` after.

mod finish;
mod split;

use std::{env, path::PathBuf};

use anyhow::{Context, Result, bail};

fn main() -> Result<()> {
    let site = PathBuf::from(env::var("TRUNK_STAGING_DIR").context("Trunk runs this, as a hook")?);
    match env::args().nth(1).as_deref() {
        Some("split") => {
            split::split("Cargo.toml", "page", &site)?;
            split::split("src/worker/Cargo.toml", "worker", &site)
        }
        Some("finish") => finish::finish(&site),
        _ => bail!("name a step: split or finish"),
    }
}
