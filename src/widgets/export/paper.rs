//! The size of a sheet, and of its text.

use heatweave_figures::sheet::{Paper, Unit};
use leptos::prelude::*;

use super::Proofs;
use crate::{
    state::{Setting, field},
    widgets::{Choose, Number, Pick, named},
};

const ON_SCREEN: &str = "As on the screen";

#[component]
pub fn PaperSize(
    paper: Setting<Paper>,
    proofs: Proofs,
    #[prop(optional)] on_screen: Option<Paper>,
) -> impl IntoView {
    let presets = move || {
        on_screen
            .map(|paper| (ON_SCREEN, paper))
            .into_iter()
            .chain(Paper::PRESETS)
    };
    let preset = Setting::new(
        move || {
            presets()
                .find(|preset| preset.1 == paper.get())
                .map_or(String::new(), |preset| preset.0.to_owned())
        },
        move |name: String| {
            presets()
                .filter(|preset| preset.0 == name)
                .for_each(|preset| paper.set(preset.1))
        },
    );
    let options = Signal::derive(move || {
        named(
            preset.with(String::is_empty).then_some("Your own"),
            presets().map(|preset| preset.0.to_owned()),
        )
    });
    // A new unit keeps the size.
    let unit = paper.map(
        |paper| paper.unit,
        |paper, unit| {
            let converted = |length: f32| (length * paper.unit.points() / unit.points()).round();
            (paper.width, paper.height, paper.unit) =
                (converted(paper.width), paper.height.map(converted), unit);
        },
    );
    let height = Setting::new(
        move || {
            paper
                .get()
                .height
                .or_else(|| Some(proofs.seen.read().as_ref()?.size[1]))
                .unwrap_or_default()
        },
        move |height| paper.update(|paper| paper.height = Some(height)),
    );
    let range = Signal::derive(move || {
        if unit.get() == Unit::Pixels {
            160.0..=250_000.0
        } else {
            30.0..=5000.0
        }
    });
    view! {
        <Pick label="Size" value=preset options />
        <div class="pair">
            <Number label="Width" value=field!(paper, width) range />
            <Number label="Height" value=height range />
            <Choose label="Unit" value=unit />
        </div>
        <div class="pair">
            <Number label="Text (points)" value=field!(paper, text) range=4.0..=36.0 />
            <Number label="PNG (dpi)" value=field!(paper, dpi) range=72.0..=2400.0 />
        </div>
    }
}
