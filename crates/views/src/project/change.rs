//! An edit of a project in words, for Undo and Redo.

use heatweave_science::text::some_names;
use heatweave_settings::Choice;
use serde_json::{Value, json};

use super::Project;
use crate::Page;

pub struct Change {
    /// Completes "Undid …".
    pub what: String,
    /// The page whose settings changed, unless the change is one that pages share.
    pub page: Option<Page>,
    pub is_to_datasets: bool,
}

/// The name of the first field that differs, at any depth.
fn changed_field<'a>(before: &Value, after: &'a Value) -> Option<&'a str> {
    match after {
        Value::Object(fields) => {
            let (name, value) = fields
                .iter()
                .find(|(name, value)| before[name] != **value)?;
            let inner = changed_field(&before[name], value).filter(|_| before[name].is_object());
            inner.or(Some(name))
        }
        _ => None,
    }
}

impl Change {
    pub fn between(before: &Project, after: &Project) -> Self {
        let (old, new) = (json!(before), json!(after));
        let is_to_datasets = (&before.datasets, before.current) != (&after.datasets, after.current);
        let page = Page::ALL
            .iter()
            .copied()
            .find(|page| old[page.id()] != new[page.id()]);
        let page = page.filter(|_| !is_to_datasets);

        let (had, has) = (before.sources(), after.sources());
        let [opened, removed] = [(&has, &had), (&had, &has)].map(|(these, others)| {
            let only = these
                .iter()
                .filter(|one| !one.is_bundled() && !others.contains(one));
            Vec::from_iter(only)
        });
        let names =
            |files: &[&heatweave_engine::Source]| some_names(files.iter().map(|file| &file.name));
        let field = |old: &Value, new: &Value| {
            changed_field(old, new)
                .unwrap_or("the project")
                .replace('_', " ")
        };
        let what = match (&opened[..], &removed[..], after.data()) {
            ([new], [old], _) if new.continues(old) => format!("the edit of {}", new.name),
            ([_, ..], ..) => format!("opening {}", names(&opened)),
            (_, [_, ..], _) => format!("removing {}", names(&removed)),
            (.., Some(data)) if before.data().is_none_or(|old| old.source != data.source) => {
                format!("the switch to {}", data.title())
            }
            _ if is_to_datasets => {
                let field = field(&json!(before.data()), &json!(after.data()));
                format!("the change to the dataset ({field})")
            }
            _ => match page {
                Some(Page::Report) => "the change to the report".to_owned(),
                Some(page) => {
                    let field = field(&old[page.id()], &new[page.id()]);
                    format!("the change on the {} page ({field})", page.label())
                }
                None if before.styles != after.styles => "the edit of the figure".to_owned(),
                None if before.gene_sets != after.gene_sets => {
                    "the change to the kept sets".to_owned()
                }
                None if before.selection != after.selection => "the selection".to_owned(),
                None => "the change to the project".to_owned(),
            },
        };
        Self {
            what,
            page,
            is_to_datasets,
        }
    }
}
