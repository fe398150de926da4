//! Checks source that a program supplies as a value, against a build that exists.

use firedrill_model::{
    Build, Error, Result, json,
    source::{Assertion, Layer, Rule, closed_schema, start_time},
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
    imported::rows::complete(&mut layer.state, &build.tools, start_us);
    Ok(layer)
}

/// Reads a rule that a program supplied.
pub fn read_rule(build: &Build, value: Value) -> Result<Rule> {
    let check = |scope: &Scope<'_>, node: &Node<'_>, rule: &Rule| {
        scope.check_rule(node, rule, &KnownActors::of(None));
    };
    // A rule is no file, so its problems are the message.
    read_supplied(build, "rule", value, check).map_err(|error| {
        let problems = error.diagnostics.iter().filter(|found| found.is_error());
        let sentences = problems
            .flat_map(|found| [Some(&found.message), found.suggestion.as_ref()])
            .flatten();
        let sentences = Vec::from_iter(sentences.map(String::as_str)).join(" ");
        Error {
            diagnostics: error.diagnostics.clone(),
            ..Error::invalid(format!("The rule cannot be used. {sentences}"))
        }
    })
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
