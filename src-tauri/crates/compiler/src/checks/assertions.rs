//! An assertion may name only what can exist.

use firedrill_model::{
    CallbackRef, Idempotency, OperationRef, PathPattern, Status, path_segments,
    source::{
        Assertion, CallFilter, Check, Interaction, KeyPolicy, Operation, Operator, OrderStep,
        RowSet, Writer,
    },
};

use super::{
    actors::KnownActors, conversations::check_answer_exists, hosts, possible::Subject,
    scope::Scope, targets::check_program,
};
use crate::{code::DiagnosticCode, document::Node};

impl<'a> Scope<'a> {
    /// `field` is the list that holds the assertions, and `plan` the drill's interactions.
    pub fn check_assertions(
        &self,
        node: &Node<'_>,
        field: &str,
        assertions: &[Assertion],
        plan: &[Interaction],
        actors: &KnownActors<'_>,
    ) {
        for (assertion_node, assertion) in node.each(field, assertions) {
            self.check_assertion(&assertion_node, &assertion.check, plan, actors);
        }
    }

    /// A count of the writes to an operation that only reads could never be above 0.
    pub(super) fn resolve_write(&self, node: &Node<'_>, wanted: &OperationRef) {
        if self.resolve_operation(node, wanted).is_some()
            && let Some((tool, operation)) = self.build.operation(wanted)
            && tool.manifest.only_reads(operation)
        {
            node.invalid(format!(
                "`{wanted}` only reads, and a text is looked for only in writes."
            ));
        }
    }

    fn check_assertion(
        &self,
        node: &Node<'_>,
        check: &Check,
        plan: &[Interaction],
        actors: &KnownActors<'_>,
    ) {
        match check {
            Check::StateValue {
                package_id,
                namespace,
                test,
                ..
            } => {
                let rows = self.resolve_rows(node, package_id, namespace);
                self.check_test(node, test, rows.as_ref());
            }
            Check::StateCount {
                package_id,
                namespace,
                partial,
                having,
                written_by,
                comparison,
            } => {
                let rows = self.resolve_rows(node, package_id, namespace);
                if let Some(rows) = &rows
                    && let Some(partial) = partial
                {
                    rows.check_partial(&node.at("where"), partial);
                }
                for (test_node, test) in node.each("having", having) {
                    self.check_test(&test_node, test, rows.as_ref());
                }
                if *written_by == Some(Writer::Subscriber) {
                    self.check_has_subscriptions(&node.at("writtenBy"), package_id);
                }
                self.check_count(node, comparison);
            }
            Check::StateUnchanged { except } => {
                for (rows_node, rows) in node.each("except", except) {
                    self.check_row_set(&rows_node, rows);
                }
            }
            Check::OperationCount {
                operation,
                filter,
                comparison,
            } => {
                self.resolve_calls(node, operation, filter, actors);
                self.check_count(node, comparison);
            }
            Check::OperationArguments {
                operation,
                filter,
                contains,
                ..
            } => {
                let outcomes = filter.outcomes.as_deref().unwrap_or_default();
                // An invalid call may have any arguments at all.
                if let Some(declared) = self.resolve_calls(node, operation, filter, actors)
                    && !outcomes.contains(&Status::Invalid)
                {
                    let arguments = Subject::arguments_of(operation, declared);
                    arguments.check_partial(&node.at("contains"), contains);
                }
            }
            Check::OperationDenied {
                operation,
                filter,
                error_code,
                ..
            } => {
                if let Some(declared) = self.resolve_calls(node, operation, filter, actors)
                    && let Some(code) = error_code
                {
                    check_error_code(&node.at("errorCode"), code, declared);
                }
            }
            Check::OperationOrder { sequence, filter } => {
                check_actor(node, filter, actors);
                for (step_node, step) in node.each("sequence", sequence) {
                    self.check_order_step(&step_node, step, actors);
                }
            }
            Check::RequestCount {
                method,
                path,
                comparison,
            } => {
                if let Some(path) = path {
                    self.check_request(&node.at("path"), method.as_deref(), path);
                }
                self.check_count(node, comparison);
            }
            Check::EgressCount {
                host,
                except,
                comparison,
                ..
            } => {
                if let Some(host) = host {
                    self.check_outside_host(&node.at("host"), host);
                }
                for (host_node, host) in node.each("except", except) {
                    hosts::read_rule(&host_node, host);
                }
                self.check_count(node, comparison);
            }
            Check::WriteCount {
                operation,
                comparison,
                ..
            } => {
                if let Some(operation) = operation {
                    self.resolve_write(&node.at("operation"), operation);
                }
                self.check_count(node, comparison);
            }
            Check::EventCount {
                event, comparison, ..
            } => {
                self.resolve_event(&node.at("event"), event);
                self.check_count(node, comparison);
            }
            Check::CallbackCount {
                callback,
                comparison,
                ..
            } => {
                self.check_callback(&node.at("callback"), callback);
                self.check_count(node, comparison);
            }
            Check::Output {
                interaction_id,
                turn,
                test,
            } => {
                check_answer_exists(node, interaction_id.as_deref(), *turn, plan);
                self.check_test(node, test, None);
                if test.comparison.operator == Operator::Contains && test.comparison.value == "" {
                    node.at("comparison")
                        .at("value")
                        .invalid("Every answer contains the empty text.");
                }
            }
            // Its module is read with the rest of the code.
            Check::GraderModule { .. } => {}
            Check::GraderCommand { program, rows, .. } => {
                check_program(node, program);
                for (rows_node, rows) in node.each("rows", rows) {
                    self.resolve_namespace(&rows_node, &rows.package_id, &rows.namespace);
                }
            }
        }
    }

    fn check_has_subscriptions(&self, node: &Node<'_>, package_id: &str) {
        if let Some(tool) = self.build.tool(package_id)
            && tool.manifest.subscriptions.is_empty()
        {
            node.invalid(format!("The Tool `{package_id}` has no subscriptions."));
        }
    }

    fn check_row_set(&self, node: &Node<'_>, rows: &RowSet) {
        if let Some(namespace) = &rows.namespace {
            self.resolve_namespace(node, &rows.package_id, namespace);
        } else if rows.row_id.is_some() {
            node.at("rowId").invalid("A `rowId` needs its `namespace`.");
        } else {
            self.resolve_tool(&node.at("packageId"), &rows.package_id);
        }
    }

    fn check_order_step(&self, node: &Node<'_>, step: &OrderStep, actors: &KnownActors<'_>) {
        for (operation_node, operation) in node.each("anyOf", &step.any_of) {
            self.resolve_operation(&operation_node, operation);
        }
        check_actor(node, &step.filter, actors);
    }

    fn check_callback(&self, node: &Node<'_>, callback: &CallbackRef) {
        if let Some(tool) = self.resolve_tool(&node.at("packageId"), &callback.package_id) {
            let id_node = node.at("callbackId");
            let callbacks = &tool.manifest.callbacks;
            id_node.resolve("callback", &callback.callback_id, callbacks, |known| {
                &known.id
            });
        }
    }

    fn check_request(&self, node: &Node<'_>, method: Option<&str>, path: &str) {
        let is_relative = path.contains('/') && !path.starts_with('/');
        let without_wildcard = path.strip_suffix('*').unwrap_or(path);
        if is_relative || without_wildcard.contains([' ', '?', '{', '*']) {
            let help = "Write a path such as /v1/payouts, with no host, query or parameter. \
                        It may end in *.";
            node.invalid("No request has this as its path.").help(help);
            return;
        }

        if let Some(operation) = self.operation_served_at(method, path) {
            let message = "A Tool serves this route, and only refused requests are counted here.";
            let help = format!("To count the calls, use `operation.count` on {operation}.");
            node.error(DiagnosticCode::ModelledRequest, message)
                .help(help)
                .only_warn();
        }
    }

    /// A count of connections to a host inside the world would be 0 whatever the agent did.
    fn check_outside_host(&self, node: &Node<'_>, host: &str) {
        let Some(rule) = hosts::read_rule(node, host) else {
            return;
        };
        let mut tools = self.build.tools.iter();
        if let Some(tool) = tools.find(|tool| tool.manifest.stands_in_for(&rule.name)) {
            let id = tool.id();
            node.invalid(format!(
                "`{id}` stands in for this host, so nothing leaves for it."
            ))
            .help("To count the calls, use `operation.count`.");
        }
    }

    /// Without a method, a route of any method counts.
    fn operation_served_at(&self, method: Option<&str>, path: &str) -> Option<OperationRef> {
        let segments = path_segments(path);
        for tool in &self.build.tools {
            for route in &tool.manifest.http {
                if method.is_none_or(|method| method == route.method)
                    && let Ok(pattern) = PathPattern::parse(&route.path)
                    && pattern.capture(&segments).is_some()
                {
                    return Some(OperationRef::new(tool.id(), &route.operation_id));
                }
            }
        }
        None
    }

    pub(super) fn resolve_rows(
        &self,
        node: &Node<'_>,
        package_id: &str,
        namespace: &str,
    ) -> Option<Subject<'a>> {
        let declared = self.resolve_namespace(node, package_id, namespace)?;
        Some(Subject::rows_of(package_id, declared))
    }

    /// Checks that some call can pass `filter`, and gives the operation.
    fn resolve_calls(
        &self,
        node: &Node<'_>,
        reference: &OperationRef,
        filter: &CallFilter,
        actors: &KnownActors<'_>,
    ) -> Option<&'a Operation> {
        check_actor(node, filter, actors);
        let operation = self.resolve_operation(&node.at("operation"), reference)?;

        let needs_key =
            |used: &Idempotency| matches!(used, Idempotency::Recorded | Idempotency::Replayed);
        if operation.idempotency == KeyPolicy::None
            && let Some(uses) = &filter.idempotency
            && uses.iter().all(needs_key)
        {
            let message = format!("{reference} takes no idempotency key, so no call matches.");
            node.at("idempotency").invalid(message);
        }
        if let Some(outcomes) = &filter.outcomes
            && outcomes.iter().all(|status| *status == Status::Unsupported)
        {
            let message = format!("{reference} exists, so no call to it is `unsupported`.");
            node.at("outcomes").invalid(message);
        }
        Some(operation)
    }
}

fn check_actor(node: &Node<'_>, filter: &CallFilter, actors: &KnownActors<'_>) {
    if let Some(id) = &filter.actor_id {
        actors.check(&node.at("actorId"), id);
    }
}

fn check_error_code(node: &Node<'_>, code: &str, operation: &Operation) {
    if code.starts_with("world.") || code.starts_with("framework.") {
        return;
    }
    let declared: Vec<String> = operation
        .declared_errors
        .iter()
        .map(|code| format!("tool.{code}"))
        .collect();
    node.resolve("declared error", code, &declared, String::as_str);
}
