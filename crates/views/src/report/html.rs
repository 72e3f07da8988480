//! A report as one HTML file, which runs and fetches nothing.

use heatweave_figures::{printable, render::svg};
use itertools::Itertools;

use super::Document;

const HEAD: &str = r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<style>
body { max-width: 230mm; margin: 2em auto; padding: 0 1em; background: #fff; color: #1c2430; font: 15px/1.5 Arial, Helvetica, sans-serif; overflow-wrap: anywhere }
figure { margin: 2em 0 1em; break-inside: avoid }
svg { display: block; max-width: 100%; height: auto; margin: 0 auto .7em }
@media screen { svg { zoom: 1.27 } }
</style>
"#;

/// For the content of an element, in HTML and in XML.
pub(super) fn escaped(text: &str) -> String {
    printable(text)
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
}

fn element(tag: &str, text: &str) -> String {
    format!("<{tag}>{}</{tag}>\n", escaped(text))
}

impl Document {
    pub fn html(&self) -> String {
        let mut html =
            HEAD.to_owned() + &element("title", &self.title) + &element("h1", &self.title);
        html.extend(self.notes().map(|note| element("p", note)));
        for plate in &self.plates {
            let runs = plate
                .caption
                .iter()
                .map(|(text, is_bold)| element(if *is_bold { "b" } else { "span" }, text));
            html += &format!(
                "<figure>\n{}<figcaption>\n{}</figcaption>\n</figure>\n",
                svg(&plate.sheet()),
                runs.format("")
            );
            html.extend(plate.notes().map(|note| element("p", note)));
        }
        for (heading, paragraphs) in self.sections() {
            html += &element("h2", heading);
            html.extend(paragraphs.iter().map(|paragraph| element("p", paragraph)));
        }
        html + "</html>\n"
    }
}
