//! A lesson's `open` block, the button that opens a method on real data, and its `panel` block, which shows one.

use heatweave_engine::{Error, Result};
use heatweave_science::require;
use heatweave_settings::Choice;
use heatweave_views::{
    Page,
    examples::EXAMPLES,
    project::{Manuscript, Project},
    report::{Pin, Subject},
};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Opening {
    pub label: String,
    pub page: String,
    /// The name of an example, or empty.
    pub example: String,
    /// Each a dotted path into the project's JSON, with the JSON to put there.
    pub settings: Vec<(String, String)>,
}

impl Opening {
    /// Takes one `key: value` line. Any key but the three that are named is a path.
    pub(super) fn read(&mut self, key: &str, value: &str) {
        let value = value.to_owned();
        match key {
            "label" => self.label = value,
            "page" => self.page = value,
            "example" => self.example = value,
            path => self.settings.push((path.to_owned(), value)),
        }
    }

    /// The project with the page's settings at their defaults, then the example opened, then these
    /// settings made. A field that the project does not have is refused.
    pub fn applied_to(
        &self,
        project: &Project,
        open_example: fn(&mut Project, &str) -> Result<()>,
    ) -> Result<Project> {
        let refuse = |cause: serde_json::Error| {
            Error::invalid(format!("A setting of “{}” is wrong: {cause}.", self.label))
        };
        let mut document = json!(project);
        if let Some(page) = document.get_mut(&self.page) {
            *page = json!(Project::default())[&self.page].take();
        }
        if !self.example.is_empty() {
            let mut fresh = Project::deserialize(&document).map_err(refuse)?;
            open_example(&mut fresh, &self.example)?;
            document = json!(fresh);
        }
        let mut wanted = Vec::new();
        for (path, value) in &self.settings {
            let pointer = format!("/{}", path.replace('.', "/"));
            let value: Value = serde_json::from_str(value).map_err(refuse)?;
            if let Some(field) = document.pointer_mut(&pointer) {
                *field = value.clone();
            }
            wanted.push((pointer, value));
        }
        let changed = Project::deserialize(&document).map_err(refuse)?;
        // Reading skips the fields that it does not know, so they show only by their absence.
        let kept = json!(changed);
        while let Some((pointer, value)) = wanted.pop() {
            require!(
                kept.pointer(&pointer).is_some(),
                "“{}” sets {pointer}, which a project does not have.",
                self.label
            );
            let inside = |key: &dyn std::fmt::Display| format!("{pointer}/{key}");
            match value {
                Value::Object(fields) => {
                    wanted.extend(fields.into_iter().map(|(key, value)| (inside(&key), value)))
                }
                Value::Array(items) => wanted.extend(
                    items
                        .into_iter()
                        .enumerate()
                        .map(|(at, value)| (inside(&at), value)),
                ),
                _ => {}
            }
        }
        Ok(changed)
    }
}

/// Opens an example dataset by its id.
pub fn open_dataset(project: &mut Project, name: &str) -> Result<()> {
    let example = EXAMPLES.iter().find(|example| example.id == name);
    let ids = || Vec::from_iter(EXAMPLES.iter().map(|example| example.id)).join(", ");
    project.open(
        example
            .ok_or_else(|| {
                Error::invalid(format!(
                    "There is no example named {name}. The datasets are {}.",
                    ids()
                ))
            })?
            .data(),
    );
    Ok(())
}

/// A panel that the teacher pinned, or else one of some settings.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PanelBlock {
    pub id: String,
    /// The panel's name on its page.
    pub show: String,
    /// Whether it only serves the answer key.
    pub is_hidden: bool,
    pub opening: Opening,
}

impl PanelBlock {
    pub(super) fn read(&mut self, key: &str, value: &str) -> Result<()> {
        match key {
            "id" => value.clone_into(&mut self.id),
            "show" => value.clone_into(&mut self.show),
            "hidden" => {
                let value = value.to_lowercase();
                require!(
                    value == "yes" || value == "no",
                    "Write “hidden: yes” or “hidden: no”."
                );
                self.is_hidden = value == "yes";
            }
            _ => self.opening.read(key, value),
        }
        Ok(())
    }

    /// `data` is the lesson's own.
    pub fn pin(
        &self,
        lesson: &Manuscript,
        data: Option<&heatweave_engine::data::Data>,
    ) -> Result<Pin> {
        if self.show.is_empty() {
            let pinned = lesson.panels.get(&self.id).cloned();
            return pinned.ok_or_else(|| {
                Error::invalid(format!(
                    "No pinned panel is named “{}”. Choose one under Insert.",
                    self.id
                ))
            });
        }
        let project = Project {
            datasets: Vec::from_iter(data.cloned()),
            ..Project::default()
        };
        let opening = Opening {
            label: self.id.clone(),
            ..self.opening.clone()
        };
        let subject = Subject {
            page: Page::with_id(&opening.page).unwrap_or(Page::FIRST),
            panel: self.show.clone(),
            settings: opening.applied_to(&project, open_dataset)?.into(),
            focus: None,
            pose: None,
        };
        Ok(Pin {
            subject,
            look: Default::default(),
            scope: String::new(),
            heading: String::new(),
            caption: None,
            is_wide: false,
        })
    }
}
