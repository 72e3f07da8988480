use std::sync::Arc;

use heatweave_engine::Table;
use heatweave_figures::Figure;

/// A figure, and the tables behind it.
#[derive(Clone)]
pub struct Panel {
    /// Lower case with hyphens: it names files, so no two of a page's panels may share it.
    pub name: &'static str,
    pub figure: Arc<dyn Figure>,
    /// In pixels, where no screen sets it.
    pub size: [f32; 2],
    pub tables: Vec<Table>,
    /// Whether only its title says what it is of, such as a gene.
    pub needs_title: bool,
    /// For a panel that follows a click: what was clicked, in its view's own numbering.
    pub focus: Option<[usize; 2]>,
}

impl Panel {
    pub fn new(
        name: &'static str,
        figure: impl Figure + 'static,
        tables: impl IntoIterator<Item = Table>,
    ) -> Self {
        Self {
            name,
            size: [900.0, figure.least_height(900.0).max(800.0)],
            figure: Arc::new(figure),
            tables: Vec::from_iter(tables),
            needs_title: false,
            focus: None,
        }
    }

    pub fn at(self, focus: [usize; 2]) -> Self {
        Self {
            focus: Some(focus),
            ..self
        }
    }

    pub fn titled(self) -> Self {
        Self {
            needs_title: true,
            ..self
        }
    }

    pub fn small(self) -> Self {
        Self {
            size: [560.0, 400.0],
            ..self
        }
    }
}

/// A named result that the page lists beside a figure, such as a p-value.
pub type Fact = (String, String);

pub fn fact(name: impl Into<String>, value: impl Into<String>) -> Fact {
    (name.into(), value.into())
}
