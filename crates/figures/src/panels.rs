//! Figures of several titled parts.

use crate::{
    Figure, Font, Rect, Scene,
    legend::{self, Key},
    plot::Plot,
    style::EditableKind,
};

/// Several plots in one figure, each under its title.
pub struct Panels {
    pub description: String,
    pub plots: Vec<(String, Plot)>,
    /// A legend for all of them.
    pub keys: Vec<Key>,
}

/// Writes a title at the top of a cell of a [`grid`], and returns the room under it.
pub fn title(scene: &mut Scene, cell: Rect, title: &str) -> Rect {
    let cell = cell.inset(8.0);
    let (text, first) = (scene.styling.wording(title), scene.marks.len());
    let font = Font::HEADING.shrunk(Font::HEADING.width(&text), cell.width());
    scene.text(
        font.fit(&text, cell.width()),
        [cell.left, cell.top + 5.0],
        font,
    );
    scene.editable(title, EditableKind::Text, first);
    Rect {
        top: cell.top + 16.0,
        ..cell
    }
}

/// Equal cells for so many panels, row by row, as near to 5:4 as the area allows.
pub fn grid(area: Rect, panels: usize, across: Option<usize>) -> Vec<Rect> {
    let size = |across: usize| {
        [
            area.width() / across as f32,
            area.height() / panels.div_ceil(across) as f32,
        ]
    };
    let fitting = |across: &usize| (size(*across)[0] / 1.25).min(size(*across)[1]);
    let best = (1..=panels).max_by(|a, b| fitting(a).total_cmp(&fitting(b)));
    let across = across.or(best).unwrap_or(1);
    let [width, height] = size(across);
    let corner = |at: usize| {
        [
            area.left + (at % across) as f32 * width,
            area.top + (at / across) as f32 * height,
        ]
    };
    (0..panels)
        .map(|at| Rect::new(corner(at), [width, height]))
        .collect()
}

impl Figure for Panels {
    fn description(&self) -> String {
        self.description.clone()
    }

    fn draw(&self, scene: &mut Scene) {
        let whole = scene.frame.area().inset(12.0);
        let area = legend::draw(scene, &self.keys, whole).inset(-8.0);
        for ((heading, plot), cell) in self.plots.iter().zip(grid(area, self.plots.len(), None)) {
            let room = title(scene, cell, heading);
            plot.draw_in(scene, room);
        }
    }
}
