//! Lists each letter's glyph and width, so that measuring text needs no font file.

use std::{env, error::Error, fs, path::Path};

use ttf_parser::Face;

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=fonts");
    let files = [
        fs::read("fonts/Arimo-Regular.ttf")?,
        fs::read("fonts/Arimo-Bold.ttf")?,
    ];
    let faces = [Face::parse(&files[0], 0)?, Face::parse(&files[1], 0)?];
    let glyphs = (0..=u16::MAX).filter_map(|code| {
        let letter = char::from_u32(code.into())?;
        let [regular, bold] = faces.each_ref().map(|face| {
            let glyph = face.glyph_index(letter)?;
            Some([glyph.0, face.glyph_hor_advance(glyph)?])
        });
        Some((code, [regular?, bold?]))
    });
    let path = Path::new(&env::var("OUT_DIR")?).join("glyphs.rs");
    Ok(fs::write(path, format!("&{:?}", Vec::from_iter(glyphs)))?)
}
