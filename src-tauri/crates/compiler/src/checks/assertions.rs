//! An assertion may name only what can exist.

use firedrill_model::{
    Idempotency, OperationRef, PathPattern, Pattern, Status, path_segments,
    source::{
        Assertion, CallFilter, Check, Comparison, FieldTest, KeyPolicy, Operation, Operator, Writer,
    },
};

use super::{Scope, layers::KnownActors, possible::Subject};
use crate::document::Place;

impl<'a> Scope<'a> {
    pub fn check_assertions(
        &self,
        place: &Place<'_>,
        field: &str,
        assertions: &[Assertion],
        cast: &KnownActors<'_>,
    ) {
        for (place, assertion) in place.each(field, assertions) {
            self.check_assertion(&place, &assertion.check, cast);
        }
    }

    fn check_assertion(&self, place: &Place<'_>, check: &Check, cast: &KnownActors<'_>) {
        match check {
            Check::StateValue {
                package_id,
                namespace,
                test,
                ..
            } => {
                check_test(
                    place,
                    test,
                    self.rows(place, package_id, namespace).as_ref(),
                );
            }
            Check::StateCount {
                package_id,
                namespace,
                partial,
                having,
                written_by,
                comparison,
            } => {
                let rows = self.rows(place, package_id, namespace);
                if let (Some(rows), Some(partial)) = (&rows, partial) {
                    rows.check_partial(&place.at("where"), partial);
                }
                for (place, test) in place.each("having", having) {
                    check_test(&place, test, rows.as_ref());
                }
                if *written_by == Some(Writer::Subscriber)
                    && self
                        .build
                        .tool(package_id)
                        .is_some_and(|tool| tool.manifest.subscriptions.is_empty())
                {
                    place
                        .at("writtenBy")
                        .invalid(format!("The Tool `{package_id}` has no subscriptions."));
                }
                check_count(place, comparison);
            }
            Check::StateUnchanged { except } => {
                for (place, rows) in place.each("except", except) {
                    match &rows.namespace {
                        Some(namespace) => _ = self.namespace(&place, &rows.package_id, namespace),
                        None if rows.row_id.is_some() => {
                            _ = place
                                .at("rowId")
                                .invalid("A `rowId` needs its `namespace`.")
                        }
                        None => _ = self.tool(&place.at("packageId"), &rows.package_id),
                    }
                }
            }
            Check::OperationCount {
                operation,
                filter,
                comparison,
            } => {
                self.calls(place, operation, filter, cast);
                check_count(place, comparison);
            }
            Check::OperationArguments {
                operation,
                filter,
                contains,
                ..
            } => {
                let may_be_invalid = filter
                    .outcomes
                    .iter()
                    .flatten()
                    .any(|status| *status == Status::Invalid);
                if let Some(declared) = self
                    .calls(place, operation, filter, cast)
                    .filter(|_| !may_be_invalid)
                {
                    Subject::arguments_of(operation, declared)
                        .check_partial(&place.at("contains"), contains);
                }
            }
            Check::OperationDenied {
                operation,
                filter,
                error_code,
                ..
            } => {
                if let (Some(declared), Some(code)) =
                    (self.calls(place, operation, filter, cast), error_code)
                {
                    check_error_code(&place.at("errorCode"), code, declared);
                }
            }
            Check::OperationOrder { sequence, filter } => {
                check_actor(place, filter, cast);
                for (place, step) in place.each("sequence", sequence) {
                    for (place, operation) in place.each("anyOf", &step.any_of) {
                        self.operation(&place, operation);
                    }
                    check_actor(&place, &step.filter, cast);
                }
            }
            Check::RequestCount {
                method,
                path,
                comparison,
            } => {
                if let Some(path) = path {
                    self.check_request(&place.at("path"), method.as_deref(), path);
                }
                check_count(place, comparison);
            }
            Check::EventCount {
                event, comparison, ..
            } => {
                self.event(&place.at("event"), event);
                check_count(place, comparison);
            }
            Check::CallbackCount {
                callback,
                comparison,
                ..
            } => {
                let reference = place.at("callback");
                if let Some(tool) = self.tool(&reference.at("packageId"), &callback.package_id) {
                    reference.at("callbackId").find(
                        "callback",
                        &callback.callback_id,
                        &tool.manifest.callbacks,
                        |known| &known.id,
                    );
                }
                check_count(place, comparison);
            }
        }
    }

    fn check_request(&self, place: &Place<'_>, method: Option<&str>, path: &str) {
        let is_relative = path.contains('/') && !path.starts_with('/');
        if is_relative
            || path
                .strip_suffix('*')
                .unwrap_or(path)
                .contains([' ', '?', '{', '*'])
        {
            let help = "Write a path such as /v1/payouts, with no host, query or parameter. It may end in *.";
            place.invalid("No request has this as its path.").help(help);
            return;
        }
        let segments = path_segments(path);
        for (tool, route) in self
            .build
            .tools
            .iter()
            .flat_map(|tool| tool.manifest.http.iter().map(move |route| (tool, route)))
        {
            let fits = || {
                PathPattern::parse(&route.path)
                    .is_ok_and(|pattern| pattern.capture(&segments).is_some())
            };
            if method.is_none_or(|method| method == route.method) && fits() {
                let message =
                    "A Tool serves this route, and only refused requests are counted here.";
                let help = format!(
                    "To count the calls, use `operation.count` on {}.{}.",
                    tool.id(),
                    route.operation_id
                );
                return place
                    .error("drill.MODELLED_REQUEST", message)
                    .help(help)
                    .only_warn();
            }
        }
    }

    fn rows(&self, place: &Place<'_>, package_id: &str, namespace: &str) -> Option<Subject<'a>> {
        self.namespace(place, package_id, namespace)
            .map(|declared| Subject::rows_of(package_id, declared))
    }

    fn calls(
        &self,
        place: &Place<'_>,
        reference: &OperationRef,
        filter: &CallFilter,
        cast: &KnownActors<'_>,
    ) -> Option<&'a Operation> {
        check_actor(place, filter, cast);
        let operation = self.operation(&place.at("operation"), reference)?;
        let needs_key =
            |used: &Idempotency| matches!(used, Idempotency::Recorded | Idempotency::Replayed);
        if operation.idempotency == KeyPolicy::None
            && filter
                .idempotency
                .as_ref()
                .is_some_and(|uses| uses.iter().all(needs_key))
        {
            place.at("idempotency").invalid(format!(
                "{reference} takes no idempotency key, so no call matches."
            ));
        }
        if filter
            .outcomes
            .as_ref()
            .is_some_and(|outcomes| outcomes.iter().all(|status| *status == Status::Unsupported))
        {
            place.at("outcomes").invalid(format!(
                "{reference} exists, so no call to it is `unsupported`."
            ));
        }
        Some(operation)
    }
}

fn check_actor(place: &Place<'_>, filter: &CallFilter, cast: &KnownActors<'_>) {
    if let Some(id) = &filter.actor_id {
        cast.check(&place.at("actorId"), id);
    }
}

fn check_error_code(place: &Place<'_>, code: &str, operation: &Operation) {
    if !code.starts_with("world.") && !code.starts_with("framework.") {
        let declared: Vec<String> = operation
            .declared_errors
            .iter()
            .map(|code| format!("tool.{code}"))
            .collect();
        place.find("declared error", code, &declared, |code| code);
    }
}

fn check_test(place: &Place<'_>, test: &FieldTest, rows: Option<&Subject<'_>>) {
    match (comparison_mistake(&test.comparison), rows) {
        (Some(mistake), _) => _ = place.at("comparison").at("value").invalid(mistake),
        (None, Some(rows)) => rows.check_test(place, test),
        (None, None) => {}
    }
}

fn check_count(place: &Place<'_>, comparison: &Comparison) {
    let place = place.at("comparison");
    if matches!(
        comparison.operator,
        Operator::OneOf | Operator::Contains | Operator::Matches
    ) {
        place.at("operator").invalid(
            "A count is compared with `equals`, `not_equals`, `greater_than_or_equal` or `less_than_or_equal`.",
        );
    } else if !comparison.value.is_u64() {
        place
            .at("value")
            .invalid("A count is compared with a whole number, 0 or more.");
    }
}

fn comparison_mistake(Comparison { operator, value }: &Comparison) -> Option<String> {
    match operator {
        Operator::GreaterThanOrEqual | Operator::LessThanOrEqual if !value.is_number() => {
            Some("This operator needs a number.".into())
        }
        Operator::OneOf if value.as_array().is_none_or(Vec::is_empty) => {
            Some("`one_of` needs a list of values.".into())
        }
        Operator::Matches => match value.as_str() {
            Some(pattern) => Pattern::new(pattern)
                .err()
                .map(|why| format!("This is not a regular expression: {why}.")),
            None => Some("`matches` needs a regular expression, as text.".into()),
        },
        _ => None,
    }
}
