//! Why an operation is not modelled, and how to add it.

use firedrill_model::Kind;

use super::{PlannedHandler, Planner};
use crate::description::Operation;

impl Planner<'_> {
    /// The resource of the item that an operation's path goes one step past.
    fn acted_on(&self, operation: &Operation) -> Option<&str> {
        let path = &operation.path;
        let (name, _) = self
            .item_paths
            .get(&path.key_of_first(path.steps.len().checked_sub(1)?))?;
        let writes = operation.method != "GET" && operation.unroutable.is_none();
        (writes && path.last_argument().is_none()).then_some(name)
    }

    pub(super) fn reason(&self, operation: &Operation) -> String {
        if let Some(reason) = operation.unroutable {
            return reason.into();
        }
        let body_kind = operation
            .body
            .as_ref()
            .and_then(|body| self.description.view(&body.schema).kind());
        if !operation.answers_json() {
            "It does not answer with JSON.".into()
        } else if body_kind == Some(Kind::Array) {
            "It writes several items at once.".into()
        } else if let Some(resource) = self.acted_on(operation) {
            format!(
                "It is an action on `{resource}`, and the description does not say what it changes."
            )
        } else if operation.method == "GET" {
            "It was not recognised as listing a resource, or as reading one item by its id.".into()
        } else {
            "It was not recognised as creating, changing or deleting one item.".into()
        }
    }

    pub(super) fn refusal(
        &self,
        operation: &Operation,
        reason: &str,
        handler: Option<&PlannedHandler>,
    ) -> String {
        let name = match operation.label() {
            label if label == operation.name => format!("`{label}`"),
            label => format!("`{}` ({label})", operation.name),
        };
        if let Some(handler) = handler {
            let (folder, _) = self.declaration.rsplit_once('/').unwrap_or((".", ""));
            return format!(
                "{name} is not modelled. {reason} Write it in {folder}/{}.",
                handler.file
            );
        }
        let handler = format!(
            "a handler: `firedrill tool handler {} {}`",
            self.mapping.id, operation.id
        );
        let how = match self.acted_on(operation) {
            Some(resource) => format!(
                "Declare it in `actions` under `resources.{resource}` in {}, or write {handler}.",
                self.declaration
            ),
            None if operation.unroutable.is_some() || !operation.answers_json() => {
                format!("To add it, write {handler}.")
            }
            None => format!(
                "If it is a plain `list`, `create`, `read`, `update` or `delete`, name it under a resource in {}. Otherwise write {handler}.",
                self.declaration
            ),
        };
        format!("{name} is not modelled. {reason} {how}")
    }
}
