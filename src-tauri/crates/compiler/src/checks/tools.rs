use firedrill_model::source::{Manifest, Protocol, RecipeView};

use super::{Scope, check_variables, routes, schemas};
use crate::document::{Document, Place};

/// The version of the runtime contract that this release implements.
const ENGINE: (u64, u64, u64) = (0, 1, 0);

impl Scope<'_> {
    pub(super) fn check_tools(&self, declarations: &[Document]) {
        let clashes = self.build.alias_clashes();
        for (tool, document) in self.build.tools.iter().zip(declarations) {
            let (place, manifest) = (document.root().at("manifest"), &tool.manifest);
            check_manifest(&place, manifest);
            routes::check(&place, manifest);
            for (place, subscription) in place.each("subscriptions", &manifest.subscriptions) {
                if !subscription.optional {
                    self.event(&place.at("event"), &subscription.event);
                }
            }
            for (_, at, owner) in clashes
                .iter()
                .filter(|(clashing, ..)| clashing.id() == tool.id())
            {
                let alias = tool.alias(&manifest.operations[*at]).unwrap_or_default();
                let fix = match owner.package_id == tool.id() {
                    true => "Choose another name.".into(),
                    false => format!(
                        "Rename it, or turn this Tool's aliases off in firedrill.json: \"disableAliases\": [\"{}\"]",
                        tool.id()
                    ),
                };
                let place = place.at("operations").at(at).at("mcp").at("name");
                place
                    .error(
                        "tool.ALIAS_CLASH",
                        format!("The MCP name `{alias}` already means `{owner}`."),
                    )
                    .help(fix);
            }
        }
    }
}

fn check_manifest(place: &Place<'_>, manifest: &Manifest) {
    if !manifest
        .version
        .parse::<nodejs_semver::Version>()
        .is_ok_and(|version| version.to_string() == manifest.version)
    {
        place
            .at("version")
            .invalid(format!("`{}` is not a version.", manifest.version))
            .help("Write one such as 1.0.0.");
    }
    if !manifest
        .engine
        .parse::<nodejs_semver::Range>()
        .is_ok_and(|range| range.satisfies(&ENGINE.into()))
    {
        let message = format!(
            "`{}` is not a range that admits this engine, 0.1.0.",
            manifest.engine
        );
        place
            .at("engine")
            .error("tool.UNSUPPORTED_ENGINE", message)
            .help("Write \">=0.1.0 <0.2.0\".");
    }
    place.unique("state", "namespace", &manifest.state, |state| {
        &state.namespace
    });
    place.unique("operations", "id", &manifest.operations, |operation| {
        &operation.id
    });
    place.unique("events", "id", &manifest.events, |event| &event.id);
    place.unique(
        "subscriptions",
        "id",
        &manifest.subscriptions,
        |subscription| &subscription.id,
    );
    place.unique("faults", "id", &manifest.faults, |fault| &fault.id);
    place.unique("connections", "id", &manifest.connections, |recipe| {
        &recipe.id
    });
    place
        .each("state", &manifest.state)
        .for_each(|(place, state)| schemas::check(&place.at("schema"), &state.schema));
    place
        .each("events", &manifest.events)
        .for_each(|(place, event)| {
            schemas::check(&place.at("payloadSchema"), &event.payload_schema)
        });
    for (place, operation) in place.each("operations", &manifest.operations) {
        schemas::check(&place.at("inputSchema"), &operation.input_schema);
        schemas::check(&place.at("outputSchema"), &operation.output_schema);
    }
    for (place, fault) in place.each("faults", &manifest.faults) {
        for (applied, id) in place.each("appliesTo", &fault.applies_to) {
            let operation = applied.find("operation", id, &manifest.operations, |operation| {
                &operation.id
            });
            if operation
                .is_some_and(|operation| !operation.declared_errors.contains(&fault.error.code))
            {
                let message = format!(
                    "The operation `{id}` does not declare the error {}.",
                    fault.error.code
                );
                place
                    .at("error")
                    .at("code")
                    .invalid(message)
                    .help("Add it to the operation's `declaredErrors`.");
            }
        }
    }
    for (place, recipe) in place.each("connections", &manifest.connections) {
        if recipe.protocol == Protocol::Direct {
            place
                .at("protocol")
                .invalid("A recipe's protocol is `http`, `mcp` or `cli`.");
        }
        if recipe.view == Some(RecipeView::Tool) && recipe.protocol != Protocol::Mcp {
            place.at("view").invalid("Only an `mcp` recipe has a view.");
        }
        check_variables(
            &place.at("environment"),
            &recipe.environment,
            &recipe.protocol.variables(),
        );
    }
}
