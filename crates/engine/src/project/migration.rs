//! Brings a stored project up to the present format.

use serde_json::Value;

/// Format 2 stores what each file means beside that file.
pub(super) fn from_format_1(project: &mut Value) {
    regulation(project);
}

/// Before the setting existed, every probe of a gene was kept.
fn regulation(project: &mut Value) {
    if let Some(page) = project.get_mut("regulation").and_then(Value::as_object_mut) {
        page.entry("every_probe").or_insert(true.into());
    }
}
