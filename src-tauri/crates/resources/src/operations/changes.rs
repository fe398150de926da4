//! What a request's body writes to a row.

use firedrill_model::{
    api::{BODY_ARGUMENT, BodyPlace},
    field_names::letters,
    json,
};
use json_patch::PatchErrorKind;
use serde_json::{Map, Value};

use super::{answer::shown, call::Call};
use crate::problem::{Problem, Result};

/// From a row's field to its new value. Null clears it.
pub(super) type Changes = Map<String, Value>;

/// The fields that take what is known of an uploaded file.
const FILE_FIELDS: [(&str, &[&str]); 3] = [
    ("filename", &["filename", "name"]),
    ("contentType", &["contenttype", "mimetype", "mediatype"]),
    ("size", &["size", "bytes", "filesize", "sizebytes"]),
];

impl Call<'_> {
    /// `old` is the item that is written to.
    pub fn changes(&mut self, old: Option<&Value>) -> Result<Changes> {
        let mut changes = match (self.body(), old) {
            (Value::Array(steps), Some(old)) if self.work.is_json_patch => {
                self.patched(old, steps)?
            }
            (Value::Object(fields), _) => self.written(fields),
            (Value::Null, _)
                if !self.work.body_path.is_empty() && self.endpoint.body != BodyPlace::Nowhere =>
            {
                return Err(Problem::invalid(format!(
                    "The body must have its fields in `{}`.",
                    self.work.body_path
                )));
            }
            _ => Changes::new(),
        };
        for (argument, field) in &self.work.parameter_writes {
            if let Some(value) = self.argument(argument) {
                changes.entry(field).or_insert(value.clone());
            }
        }
        Ok(changes)
    }

    fn body(&self) -> Value {
        let mut body = match self.endpoint.body {
            BodyPlace::Nowhere => return Value::Null,
            BodyPlace::Whole => self.arguments[BODY_ARGUMENT].clone(),
            BodyPlace::Spread => self.arguments.clone(),
        };
        if let (BodyPlace::Spread, Some(fields)) = (self.endpoint.body, body.as_object_mut()) {
            for parameter in &self.endpoint.parameters {
                fields.shift_remove(&parameter.argument);
            }
        }
        json::at_mut(&mut body, &self.work.body_path)
            .map(Value::take)
            .unwrap_or_default()
    }

    fn written(&self, fields: Map<String, Value>) -> Changes {
        let mut changes = Changes::new();
        let mut file = None;
        for (name, value) in fields {
            if value["base64"].is_string() && value["size"].is_number() {
                file = Some(value.clone());
            }
            if let Some(field) = self.work.writes.get(&name) {
                changes.insert(field.clone(), value);
            } else if self.work.writes_anything && self.table.model.field(&name).is_none() {
                changes.insert(name, value);
            }
        }

        let Some(file) = file else { return changes };
        let names = self.table.model.row_view.property_names();
        for (fact, wanted) in FILE_FIELDS {
            let field = names
                .iter()
                .find(|name| wanted.contains(&letters(name).as_str()));
            if let (Some(field), Some(value)) = (field, file.get(fact)) {
                changes.entry(*field).or_insert(value.clone());
            }
        }
        changes
    }

    /// Applies a JSON Patch to what a caller can see of the item.
    fn patched(&mut self, old: &Value, steps: Vec<Value>) -> Result<Changes> {
        let steps: json_patch::Patch = serde_json::from_value(steps.into())
            .map_err(|error| Problem::invalid(format!("This is not a JSON Patch: {error}.")))?;
        let before = shown(&self.table.model, &mut self.maker, old);
        let mut after = before.clone();
        json_patch::patch(&mut after, &steps).map_err(|error| match error.kind {
            PatchErrorKind::TestFailed => Problem::conflict(format!("The patch failed: {error}.")),
            _ => Problem::invalid(format!("The patch cannot be applied: {error}.")),
        })?;

        let mut changes = Changes::new();
        let fields = [&before, &after].into_iter().filter_map(Value::as_object);
        for name in fields.flat_map(Map::keys) {
            if before[name] == after[name] {
                continue;
            }
            let is_free = self.work.writes_anything && self.table.model.field(name).is_none();
            if !is_free && !self.work.writes.contains_key(name) {
                return Err(Problem::invalid(format!("A patch cannot change `{name}`.")));
            }
            if after.get(name).is_none()
                && self.table.model.shapes().any(|shape| shape.requires(name))
            {
                return Err(Problem::invalid(format!("A patch cannot remove `{name}`.")));
            }
            let view = self
                .table
                .model
                .field(name)
                .filter(|_| after.get(name).is_some());
            if view.is_some_and(|view| self.maker.fit_to_store(&after[name], &view).is_err()) {
                return Err(Problem::invalid(format!(
                    "The patch leaves `{name}` not valid."
                )));
            }
            changes.insert(name.clone(), after[name].clone());
        }
        Ok(changes)
    }

    pub fn apply(&mut self, item: &mut Value, changes: &Changes) -> Result<()> {
        for (field, value) in changes {
            let Some(view) = self.table.model.field(field) else {
                item[field] = value.clone();
                continue;
            };
            match self.maker.fit_to_store(value, &view) {
                Ok(fitted) => json::set_at(item, field, fitted),
                Err(_) if value.is_null() => drop(json::remove_at(item, field)),
                Err(misfit) => {
                    return Err(Problem::not_modelled(format!(
                        "This value of `{}` could not be read back, since it does not fit the \
                         description of the answer. Mend the description, or convert it in a \
                         handler: {}.",
                        misfit.path_under(field),
                        self.handler_command()
                    )));
                }
            }
        }
        Ok(())
    }
}
