//! Checks source that a program supplies as a value, against a build that exists.

use firedrill_model::{
    Build, Error, Result, json,
    source::{Assertion, Layer, closed_schema, start_time},
};
use schemars::JsonSchema;
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::Value;

use crate::{
    checks::{actors::KnownActors, scope::Scope},
    document::{Document, Node},
    imported,
    problems::Problems,
    resources::ResourceFiles,
    shape::Shape,
};

/// Reads a scenario layer that a program supplied, as if it were the file `label`.
pub fn read_layer(build: &Build, label: &str, value: &Value) -> Result<Layer> {
    let check = |scope: &Scope<'_>, node: &Node<'_>, layer: &Layer| {
        scope.check_layer(node, layer, None);
        if !layer.data.is_empty() {
            node.at("data")
                .invalid("`data` names files beside a source file, and this scenario has none.")
                .help("Give the rows in `state`.");
        }
    };
    let mut layer = read_supplied(build, label, value.clone(), check)?;
    let start_us = start_time(&[&build.world.layer, &layer]);
    imported::rows::complete(&mut layer, &build.tools, start_us);
    Ok(layer)
}

/// Reads assertions that a program supplied.
pub fn read_assertions(build: &Build, assertions: Vec<Value>) -> Result<Vec<Assertion>> {
    #[derive(Deserialize, JsonSchema)]
    struct Supplied {
        assertions: Vec<Assertion>,
    }

    let check = |scope: &Scope<'_>, node: &Node<'_>, supplied: &Supplied| {
        let actors = KnownActors::of(None);
        scope.check_assertions(node, "assertions", &supplied.assertions, &[], &actors);
    };
    let value = serde_json::json!({"assertions": assertions});
    let supplied = read_supplied(build, "assertions", value, check)?;
    Ok(supplied.assertions)
}

fn read_supplied<T: DeserializeOwned + JsonSchema>(
    build: &Build,
    label: &str,
    value: Value,
    check: impl FnOnce(&Scope<'_>, &Node<'_>, &T),
) -> Result<T> {
    let problems = Problems::default();
    let document = Document::new(label.into(), json::pretty(&value), &problems);
    let shape = Shape::new(closed_schema::<T>());
    let Some(supplied) = shape.read::<T>(value, &document.root()) else {
        return Err(Error::project(problems.finish()));
    };

    let scope = Scope {
        build,
        has_all_tools: true,
        world: None,
        scenarios: &ResourceFiles::unknown(),
        targets: &ResourceFiles::unknown(),
        drills: &ResourceFiles::unknown(),
    };
    check(&scope, &document.root(), &supplied);
    if problems.error_count() > 0 {
        return Err(Error::project(problems.finish()));
    }
    Ok(supplied)
}
