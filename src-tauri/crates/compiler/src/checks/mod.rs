//! What a schema cannot check: references between files, and rules that span fields.

mod assertions;
mod drills;
mod layers;
mod possible;
mod routes;
mod schemas;
mod tools;

use firedrill_model::{
    Build, EventRef, Issue, OperationRef, Schema, Tool, json,
    source::{Drill, Event, Namespace, Operation, Scenario, Suite, TargetFile, WorldSource},
};
use serde_json::Value;

pub(crate) use self::layers::KnownActors;
use crate::{
    document::{Document, Place},
    resources::{Found, Parsed},
};

/// What a reference can refer to.
pub(crate) struct Scope<'a> {
    /// Only its Tools are filled in.
    pub build: &'a Build,
    pub has_all_tools: bool,
    pub world: Option<&'a Parsed<WorldSource>>,
    pub scenarios: &'a Found<Scenario>,
    pub targets: &'a Found<TargetFile>,
    pub drills: &'a Found<Drill>,
}

/// `declarations` are those of the build's Tools, in the same order.
pub(crate) fn everything(scope: &Scope<'_>, declarations: &[Document], suites: &Found<Suite>) {
    scope.check_tools(declarations);
    scope
        .world
        .iter()
        .for_each(|world| scope.check_world(&world.document.root(), &world.value));
    for Parsed { value, document } in &scope.scenarios.files {
        scope.check_layer(
            &document.root(),
            &value.layer,
            scope.world_layers().as_deref(),
        );
    }
    scope.targets.files.iter().for_each(|file| {
        scope.check_target(&file.document.root().at("target"), &file.value.target)
    });
    scope
        .drills
        .files
        .iter()
        .for_each(|file| scope.check_drill(&file.document.root(), &file.value));
    suites
        .files
        .iter()
        .for_each(|file| scope.check_suite(&file.document.root(), &file.value));
}

impl<'a> Scope<'a> {
    pub fn tool(&self, place: &Place<'_>, id: &str) -> Option<&'a Tool> {
        self.build.tool(id).or_else(|| {
            self.has_all_tools
                .then(|| place.find("Tool", id, &self.build.tools, Tool::id))?
        })
    }

    fn operation(&self, place: &Place<'_>, reference: &OperationRef) -> Option<&'a Operation> {
        let tool = self.tool(&place.at("packageId"), &reference.package_id)?;
        place.at("operationId").find(
            "operation",
            &reference.operation_id,
            &tool.manifest.operations,
            |operation| &operation.id,
        )
    }

    fn event(&self, place: &Place<'_>, reference: &EventRef) -> Option<&'a Event> {
        let tool = self.tool(&place.at("packageId"), &reference.package_id)?;
        place.at("eventId").find(
            "event",
            &reference.event_id,
            &tool.manifest.events,
            |event| &event.id,
        )
    }

    fn namespace(
        &self,
        place: &Place<'_>,
        package_id: &str,
        namespace: &str,
    ) -> Option<&'a Namespace> {
        let tool = self.tool(&place.at("packageId"), package_id)?;
        place
            .at("namespace")
            .find("namespace", namespace, &tool.manifest.state, |state| {
                &state.namespace
            })
    }
}

impl<T> Found<T> {
    fn find(
        &self,
        place: &Place<'_>,
        what: &str,
        name: &str,
        id: impl Fn(&T) -> &str,
    ) -> Option<&T> {
        let is_known = self.is_complete || self.files.iter().any(|file| id(&file.value) == name);
        is_known
            .then(|| place.find(what, name, &self.files, |file| id(&file.value)))?
            .map(|file| &file.value)
    }
}

fn check_value(place: &Place<'_>, what: &str, schema: &Schema, value: &Value) {
    if let Some(path) = json::inexact_integer(value) {
        place
            .along(&path)
            .invalid("JavaScript would round this integer.")
            .help("Put it in quotes.");
    }
    // A defective schema is reported where it is declared.
    for issue in schema
        .issues(value)
        .iter()
        .filter(|_| schema.defect().is_none())
        .take(20)
    {
        let message = format!(
            "{what} does not fit its schema: {}",
            Issue::summary(std::slice::from_ref(issue))
        );
        place
            .along(&issue.path)
            .error("source.SCHEMA_MISMATCH", message);
    }
}

/// Checks names that are each mapped to one of `allowed`.
fn check_variables(
    place: &Place<'_>,
    variables: &firedrill_model::Environment,
    allowed: &[String],
) {
    for (name, source) in variables {
        let place = place.at(name);
        if !firedrill_model::is_variable_name(name) {
            place
                .error_at_key(
                    "source.INVALID_VALUE",
                    format!("`{name}` is not a variable name."),
                )
                .help("Use letters, digits and _.");
        } else if name.to_uppercase().starts_with("FIREDRILL_") {
            place.error_at_key(
                "source.INVALID_VALUE",
                "Names that start with FIREDRILL_ are reserved.",
            );
        }
        if !allowed.contains(source) {
            let fix = (!allowed.is_empty()).then(|| format!("Choose from {}.", allowed.join(", ")));
            place
                .invalid(format!(
                    "`{source}` is not a variable of the declared protocol."
                ))
                .maybe_help(fix);
        }
    }
}
