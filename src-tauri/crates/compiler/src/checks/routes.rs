use std::collections::HashMap;

use firedrill_model::{
    PathPattern,
    source::{Auth, BasicPart, Callback, Manifest, Route, Signature},
};

use crate::document::Place;

pub(super) fn check(place: &Place<'_>, manifest: &Manifest) {
    place.unique("http", "id", &manifest.http, |route| &route.id);
    place.unique("callbacks", "id", &manifest.callbacks, |callback| {
        &callback.id
    });
    if let Some(routing) = &manifest.routing {
        let place = place.at("routing");
        for (place, path) in place
            .each("prefixes", &routing.prefixes)
            .chain(place.each("batchPaths", &routing.batch_paths))
        {
            if PathPattern::parse(path).is_err() || path.contains('{') || path.ends_with('/') {
                place.invalid("This is a fixed path that starts with / and does not end with one, such as /api/v3.");
            }
        }
    }
    let mut shapes = HashMap::new();
    for (place, route) in place.each("http", &manifest.http) {
        check_route(&place, route, manifest);
        let Ok(shape) = PathPattern::parse(&route.path)
            .map(|path| path.shape())
            .map_err(|why| place.at("path").invalid(why))
        else {
            continue;
        };
        if shape.starts_with("/v1/operations/") && shape.matches('/').count() == 4 {
            place
                .at("path")
                .invalid("Paths of the form /v1/operations/TOOL/OPERATION are reserved.");
        } else if route.method == "GET" && matches!(shape.as_str(), "/health" | "/v1/tools") {
            place
                .at("path")
                .error(
                    "tool.SHADOWED_ROUTE",
                    "This path is reserved, so the route is never reached.",
                )
                .only_warn();
        }
        if let Some(earlier) = shapes.insert((&route.method, shape), &route.id) {
            place.at("path").error(
                "tool.ROUTE_CLASH",
                format!("The route `{earlier}` has the same method and path."),
            );
        }
    }
    place
        .each("callbacks", &manifest.callbacks)
        .for_each(|(place, callback)| check_callback(&place, callback, manifest));
    for (place, claim) in place.each("compatibility", &manifest.compatibility) {
        let find = |place: Place<'_>, id: &str| {
            _ = place.find("route", id, &manifest.http, |route| &route.id)
        };
        place
            .each("routes", &claim.routes)
            .for_each(|(place, route)| find(place.at("routeId"), &route.route_id));
        for (place, flow) in place.each("flows", &claim.flows) {
            place
                .each("routeIds", &flow.route_ids)
                .for_each(|(place, id)| find(place, id));
        }
    }
}

fn check_route(place: &Place<'_>, route: &Route, manifest: &Manifest) {
    if route.auth.iter().any(|auth| {
        matches!(
            auth,
            Auth::Basic {
                token: BasicPart::Password,
                username: None
            }
        )
    }) {
        place
            .at("auth")
            .invalid("When the token is the password, `username` is needed.");
    }
    let operation = place.at("operationId").find(
        "operation",
        &route.operation_id,
        &manifest.operations,
        |operation| &operation.id,
    );
    let Some(operation) = operation else { return };
    let (place, mapped) = (place.at("response"), &route.response.errors);
    place.unique("errors", "code", mapped, |error| &error.code);
    for (place, error) in place.each("errors", mapped) {
        place.at("code").find(
            "declared error",
            &error.code,
            &operation.declared_errors,
            |code| code,
        );
    }
    for code in operation
        .declared_errors
        .iter()
        .filter(|code| !mapped.iter().any(|error| error.code == **code))
    {
        let fix =
            format!("Add {{ code: {code}, status: 400 }} to `errors`, with the status that fits.");
        place
            .invalid(format!(
                "The route gives no status for the declared error {code}."
            ))
            .help(fix);
    }
}

fn check_callback(place: &Place<'_>, callback: &Callback, manifest: &Manifest) {
    place
        .at("eventId")
        .find("event", &callback.event_id, &manifest.events, |event| {
            &event.id
        });
    let is_plain = callback
        .path
        .chars()
        .all(|c| c.is_ascii_graphic() && !"{}?#\\".contains(c));
    if !callback.path.starts_with('/') || callback.path.starts_with("//") || !is_plain {
        place
            .at("path")
            .invalid("A callback's path starts with / and is fixed, with no parameter or query.");
    }
    if let Signature::HmacSha256 { header, signed, .. } = &callback.signature {
        if header.eq_ignore_ascii_case(&callback.idempotency_header) {
            place
                .at("signature")
                .at("header")
                .invalid("The signature and the delivery id need different headers.");
        }
        if signed
            .as_ref()
            .is_some_and(|signed| !signed.contains("{body}"))
        {
            place
                .at("signature")
                .at("signed")
                .invalid("What is signed must include `{body}`.");
        }
    }
}
