//! Lists the lessons from their front matter, so that adding one takes nothing but its file.

use std::{env, error::Error, fs, path::Path};

const FOLDER: &str = "assets/lessons";
const FIELDS: [&str; 5] = ["title", "question", "topic", "map", "teaches"];

fn main() -> Result<(), Box<dyn Error>> {
    // The relocations tell the splitter which code leads to which.
    if env::var("PROFILE")? == "release" {
        println!("cargo::rustc-link-arg-bins=--emit-relocs");
    }
    println!("cargo::rerun-if-changed={FOLDER}");
    let mut entries = Vec::new();
    for file in fs::read_dir(FOLDER)? {
        let path = file?.path();
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let Some(id) = name.strip_suffix(".md") else {
            continue;
        };
        let text = fs::read_to_string(&path)?;
        let field = |key: &str| {
            let mut front = text.lines().skip(1).take_while(|line| *line != "---");
            front
                .find_map(|line| line.strip_prefix(key)?.strip_prefix(':'))
                .unwrap_or_default()
                .trim()
        };
        let order: u32 = field("order")
            .parse()
            .map_err(|_| format!("{name} needs a whole number as its order"))?;
        let fields = FIELDS
            .map(|key| format!("{key}: {:?}", field(key)))
            .join(", ");
        entries.push((order, format!("Entry {{ id: {id:?}, {fields} }},")));
    }
    entries.sort();
    let list: String = entries.into_iter().map(|(_, entry)| entry).collect();
    Ok(fs::write(
        Path::new(&env::var("OUT_DIR")?).join("lessons.rs"),
        format!("&[{list}]"),
    )?)
}
