//! Markdown with LaTeX to HTML with MathML.

use heatweave_engine::{Error, Result};
use heatweave_science::require;
use heatweave_settings::glossary::glossed;
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd, TextMergeStream, html::push_html};
use pulldown_latex::{RenderConfig, Storage, config::DisplayMode, push_mathml};

pub fn parser(text: &str) -> Parser<'_> {
    Parser::new_ext(
        text,
        Options::ENABLE_MATH | Options::ENABLE_TABLES | Options::ENABLE_SMART_PUNCTUATION,
    )
}

/// Whoever wrote it, the result runs no script and fetches nothing: HTML stays text, a picture
/// must be within the text, and a link must be to the web or to the app.
pub fn html(text: &str) -> Result<String> {
    marked_up(text, true)
}

/// For the inside of something that is clicked.
pub fn without_terms(text: &str) -> Result<String> {
    marked_up(text, false)
}

fn marked_up(text: &str, has_terms: bool) -> Result<String> {
    let (mut events, mut seen, mut plain) = (Vec::new(), Vec::new(), usize::from(!has_terms));
    for event in TextMergeStream::new(parser(text)) {
        match &event {
            Event::Start(Tag::Link { dest_url, .. }) => {
                require!(
                    ["https://", "http://", "mailto:", "#/"]
                        .iter()
                        .any(|start| dest_url.starts_with(start)),
                    "The link to “{dest_url}” must start with https://, mailto: or #/."
                );
            }
            Event::Start(Tag::Image { dest_url, .. }) => {
                require!(
                    ["data:image/png;base64,", "data:image/jpeg;base64,"]
                        .iter()
                        .any(|start| dest_url.starts_with(start)),
                    "A lesson fetches no picture. Insert a pinned panel, or give the picture as a data: address of a PNG or JPEG."
                );
            }
            _ => {}
        }
        match &event {
            Event::Start(
                Tag::Link { .. } | Tag::Image { .. } | Tag::Heading { .. } | Tag::CodeBlock(_),
            ) => plain += 1,
            Event::End(TagEnd::Link | TagEnd::Image | TagEnd::Heading(_) | TagEnd::CodeBlock) => {
                plain -= 1
            }
            _ => {}
        }
        match event {
            Event::InlineMath(latex) => events.push(formula(&latex, DisplayMode::Inline)?),
            Event::DisplayMath(latex) => events.push(formula(&latex, DisplayMode::Block)?),
            Event::Html(raw) | Event::InlineHtml(raw) => events.push(Event::Text(raw)),
            Event::Text(text) if plain == 0 => {
                for (piece, meaning) in glossed(&text, &mut seen) {
                    let start = |meaning: &str| {
                        format!(
                            "<span class=\"term\" data-meaning=\"{}\">",
                            meaning.replace('"', "&quot;")
                        )
                    };
                    events.extend(meaning.map(|meaning| Event::InlineHtml(start(meaning).into())));
                    events.push(Event::Text(piece.to_owned().into()));
                    events.extend(meaning.map(|_| Event::InlineHtml("</span>".into())));
                }
            }
            other => events.push(other),
        }
    }
    let mut html = String::new();
    push_html(&mut html, events.into_iter());
    Ok(html)
}

fn formula(latex: &str, display_mode: DisplayMode) -> Result<Event<'static>> {
    let (storage, mut mathml) = (Storage::new(), String::new());
    let config = RenderConfig {
        display_mode,
        ..RenderConfig::default()
    };
    let written = push_mathml(
        &mut mathml,
        pulldown_latex::Parser::new(latex, &storage),
        config,
    );
    require!(
        written.is_ok() && !mathml.contains("<merror"),
        "The formula {latex} cannot be read."
    );
    require!(
        is_only_mathematics(&mathml),
        "The formula {latex} holds markup. Write < as \\lt."
    );
    Ok(Event::InlineHtml(mathml.into()))
}

/// The writer of MathML copies some of a formula's words unescaped.
fn is_only_mathematics(mathml: &str) -> bool {
    const ELEMENTS: &str = "math mfrac mi mmultiscripts mn mo mover mpadded mphantom mprescripts mroot mrow mspace msqrt mstyle msub msubsup msup mtable mtd mtext mtr munder munderover";
    let mut tags = mathml
        .split('<')
        .skip(1)
        .map(|rest| rest.trim_start_matches('/'));
    // A < that starts no name is text to a browser.
    tags.all(|tag| {
        let (tag, _) = tag.split_once('>').unwrap_or((tag, ""));
        let (name, attributes) = tag.split_once(' ').unwrap_or((tag, ""));
        let is_inert = ["href", "src", "url", " on", "/", "\\"].iter().all(|part| {
            !format!(" {}", attributes.trim_end_matches('/').to_lowercase()).contains(part)
        });
        tag.is_empty()
            || ELEMENTS.split(' ').any(|known| known == name)
                && is_inert
                && !attributes.contains(['\n', '\t', '\r', '\x0c'])
    })
}

/// A question, and then its answers, a line each: `+` for the right one and `-` for the others,
/// with the reason after a `|`. Each answer unfolds by itself, so the page needs no code for it.
pub fn question(text: &str) -> Result<String> {
    let mut lines = text.lines();
    let asked = lines.next().unwrap_or_default();
    let mut markup = format!("<div class=\"question\">{}", html(asked)?);
    for line in lines {
        let parts = line
            .split_at_checked(2)
            .and_then(|(sign, rest)| Some((sign, rest.split_once(" | ")?)));
        let (class, verdict, (answer, reason)) = match parts {
            Some(("+ ", parts)) => ("right", "Right.", parts),
            Some(("- ", parts)) => ("wrong", "Wrong.", parts),
            _ => {
                return Err(Error::invalid(format!(
                    "Write “{line}” as “- answer | reason” or “+ answer | reason”."
                )));
            }
        };
        let (answer, reason) = (
            without_terms(answer)?,
            html(&format!("**{verdict}** {reason}"))?,
        );
        markup +=
            &format!("<details class=\"{class}\"><summary>{answer}</summary>{reason}</details>");
    }
    require!(
        text.matches("\n+ ").count() == 1,
        "“{asked}” needs exactly one right answer."
    );
    Ok(markup + "</div>")
}
