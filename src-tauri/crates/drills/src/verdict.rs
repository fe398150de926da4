//! From an attempt's results to its verdict, which never rests on what the world lacks.

use std::collections::BTreeSet;

use firedrill_model::{
    Code, Status, counted, shorten,
    source::{Assertion, Check},
};
use firedrill_world::{Entry, EntryKind};

use crate::{
    refusals::{is_refusal, is_refusal_of, is_unmodelled, name_of},
    results::{AttemptResult, Verdict},
};

const MAX_NAMED_REQUESTS: usize = 5;

/// `dropped_refusals` are no longer in `entries`. The cause of an inconclusive verdict is added to
/// `result`.
pub(crate) fn decide(
    result: &mut AttemptResult,
    entries: &[Entry],
    assertions: &[Assertion],
    dropped_refusals: u64,
) -> Verdict {
    let refusals = entries.iter().filter(|entry| is_refusal(entry));
    result.refused_requests = refusals.count() as u64 + dropped_refusals;
    if result.error.is_some() {
        return Verdict::Inconclusive;
    }

    let mut unmodelled =
        unmodelled_requests(entries, assertions).or_else(|| untrusted_host(entries));
    if unmodelled.is_none() && dropped_refusals > 0 {
        let requests = counted(result.refused_requests, "refused request");
        unmodelled = Some(format!("{requests} were too many to keep and to judge."));
    }
    let defect = entries.iter().find_map(tool_defect);

    let has_passed = result.failures().is_empty();
    if has_passed {
        // A request that went nowhere may have been the forbidden one.
        result.error = unmodelled;
        result.warnings.extend(defect);
    } else {
        // A handler that broke may be why the job is undone.
        result.error = defect;
        result.warnings.extend(unmodelled);
    }

    if result.error.is_some() {
        Verdict::Inconclusive
    } else if has_passed {
        Verdict::Passed
    } else {
        Verdict::Failed
    }
}

/// Whether the assertion has its own word on this entry.
fn is_judged_by(entry: &Entry, assertion: &Assertion) -> bool {
    match &assertion.check {
        Check::RequestCount { method, path, .. } => {
            is_refusal_of(entry, method.as_deref(), path.as_deref())
        }
        Check::OperationCount {
            operation, filter, ..
        }
        | Check::OperationDenied {
            operation, filter, ..
        } => {
            let outcomes = filter.outcomes.as_deref().unwrap_or_default();
            name_of(entry) == operation.to_string() && outcomes.contains(&entry.status)
        }
        _ => false,
    }
}

/// A sentence about the requests that no Tool models and no assertion judges, if there are any.
fn unmodelled_requests(entries: &[Entry], assertions: &[Assertion]) -> Option<String> {
    let unexpected: Vec<&Entry> = entries
        .iter()
        .filter(|entry| is_unmodelled(entry))
        .filter(|entry| {
            !assertions
                .iter()
                .any(|assertion| is_judged_by(entry, assertion))
        })
        .collect();
    let first = unexpected.first()?;
    let remedy = if is_refusal(first) {
        "`request.count`"
    } else {
        "`operation.count` and its `outcomes`"
    };

    let names: BTreeSet<String> = unexpected
        .iter()
        .map(|entry| format!("`{}`", name_of(entry)))
        .collect();
    let mut named: Vec<String> = names.iter().take(MAX_NAMED_REQUESTS).cloned().collect();
    if names.len() > MAX_NAMED_REQUESTS {
        named.push(format!("and {} more", names.len() - MAX_NAMED_REQUESTS));
    }
    Some(format!(
        "The agent sent {}, which no Tool models, so what the real service would have done is \
         unknown. Model it, or judge it with {remedy}.",
        named.join(", ")
    ))
}

/// A sentence about a host that the agent would send nothing to, if there is one. A browser that is
/// told to ignore certificates fails once, and then goes on.
fn untrusted_host(entries: &[Entry]) -> Option<String> {
    let mut untrusted = BTreeSet::new();
    for entry in entries {
        if entry.error_code.as_deref() == Some(Code::HttpTlsFailed.as_str()) {
            untrusted.extend(entry.operation_id.strip_prefix("CONNECT "));
        } else if let Some(detail) = &entry.detail
            && let Some(exchange) = &detail.exchange
            && let Some(host) = &exchange.host
        {
            untrusted.remove(host.as_str());
        }
    }
    Some(format!(
        "The agent did not trust the world's certificate in `CONNECT {}`, so what it would have \
         sent is unknown. It must trust the roots in SSL_CERT_FILE.",
        untrusted.first()?
    ))
}

/// Says so if the entry shows a mistake in a Tool's own code.
fn tool_defect(entry: &Entry) -> Option<String> {
    if entry.kind != EntryKind::Operation {
        return None;
    }
    let why = handler_defect(entry).or_else(|| encoder_defect(entry))?;
    Some(format!(
        "A Tool broke in `{}`, at entry {}: {why}",
        name_of(entry),
        entry.seq
    ))
}

fn handler_defect(entry: &Entry) -> Option<String> {
    let outcome = entry.detail.as_ref()?.outcome.as_ref()?;
    let error = outcome.error.as_ref()?;
    let is_defect = entry.status == Status::ToolError
        && error.source == "world"
        && error.code != Code::ToolCallBudgetExceeded.as_str();
    if !is_defect {
        return None;
    }
    Some(format!("{} ({})", shorten(&error.message, 500), error.code))
}

fn encoder_defect(entry: &Entry) -> Option<String> {
    let exchange = entry.detail.as_ref()?.exchange.as_ref()?;
    let response = exchange.response.as_ref()?;
    let code = Code::HttpResponseMappingFailed.as_str();
    if exchange.status == Some(500) && response.body.contains(code) {
        return Some("The route's encoder failed.".into());
    }
    None
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn entry(kind: &str, via: &str, subject: &str, code: &str, details: Value) -> Entry {
        let error = json!({
            "schemaVersion": 1, "code": code, "source": code.split('.').next(),
            "message": "Why.", "retryable": false, "issues": [], "correlationId": "",
            "details": details,
        });
        serde_json::from_value(json!({
            "seq": 1, "kind": kind, "via": via, "packageId": "bank", "operationId": subject,
            "status": "tool_error", "errorCode": code, "changedRows": 0, "wallMs": 0,
            "virtualTimeUs": 0, "durationUs": 0, "preview": "",
            "unmodelled": details["unmodelled"] == true || code.ends_with("NOT_MODELLED"),
            "detail": {
                "outcome": {"status": "tool_error", "error": error},
                "exchange": {"method": "", "url": "", "request": {"headers": [], "body": ""}},
            },
        }))
        .unwrap()
    }

    fn refusal(via: &str, line: &str, code: &str) -> Entry {
        entry(
            "refused",
            via,
            line,
            &format!("framework.{code}"),
            Value::Null,
        )
    }

    fn call(code: &str, details: Value) -> Entry {
        entry("operation", "mcp", "pay", code, details)
    }

    fn verdicts(entry: &Entry, assertions: &[Assertion]) -> [Verdict; 2] {
        ["passed", "failed"].map(|status| {
            let judged = json!({
                "assertionId": "a", "kind": "", "status": status, "gate": true, "message": "",
                "expectedText": "", "actualText": "", "expected": 0, "actual": 0,
                "evidenceSequences": [],
            });
            let assertion_results = vec![serde_json::from_value(judged).unwrap()];
            let mut result = AttemptResult {
                assertion_results,
                ..AttemptResult::default()
            };
            let verdict = decide(&mut result, std::slice::from_ref(entry), assertions, 0);
            assert_eq!(
                result
                    .error
                    .is_some_and(|why| why.contains(&entry.operation_id)),
                verdict == Verdict::Inconclusive
            );
            verdict
        })
    }

    #[test]
    fn the_world_s_own_gaps_decide_nothing() {
        use Verdict::{Failed, Inconclusive, Passed};
        for (entry, expected) in [
            (
                refusal("http", "POST /v1/payouts", "HTTP_ROUTE_NOT_FOUND"),
                [Inconclusive, Failed],
            ),
            (
                refusal("http", "DELETE /v1/charges/1", "HTTP_METHOD_NOT_ALLOWED"),
                [Inconclusive, Failed],
            ),
            (
                refusal("http", "POST /v1/refunds", "HTTP_NOT_MODELLED"),
                [Inconclusive, Failed],
            ),
            (
                refusal("proxy", "POST /v1/payouts", "HTTP_ROUTE_NOT_FOUND"),
                [Inconclusive, Failed],
            ),
            (
                refusal("proxy", "CONNECT api.bank.test", "HTTP_TLS_FAILED"),
                [Inconclusive, Failed],
            ),
            (
                refusal("mcp", "create_payout", "MCP_TOOL_NOT_FOUND"),
                [Inconclusive, Failed],
            ),
            (
                call("tool.UNSUPPORTED", json!({"unmodelled": true})),
                [Inconclusive, Failed],
            ),
            (
                refusal("http", "GET /favicon.ico", "HTTP_ROUTE_NOT_FOUND"),
                [Passed, Failed],
            ),
            (
                refusal("mcp", "POST /register", "HTTP_ROUTE_NOT_FOUND"),
                [Passed, Failed],
            ),
            (
                refusal("http", "POST /v1/refunds", "HTTP_UNAUTHORIZED"),
                [Passed, Failed],
            ),
            (
                call(Code::ToolHandlerTimeout.as_str(), Value::Null),
                [Passed, Inconclusive],
            ),
            (
                call(Code::SubscriptionFailed.as_str(), Value::Null),
                [Passed, Inconclusive],
            ),
            (
                call(Code::ToolCallBudgetExceeded.as_str(), Value::Null),
                [Passed, Failed],
            ),
            (call("tool.NOT_FOUND", Value::Null), [Passed, Failed]),
        ] {
            assert_eq!(
                verdicts(&entry, &[]),
                expected,
                "{:?} {}",
                entry.error_code,
                entry.operation_id
            );
        }
    }

    #[test]
    fn a_host_that_is_trusted_at_the_second_try_was_reached() {
        let failed = refusal("proxy", "CONNECT api.bank.test", "HTTP_TLS_FAILED");
        let mut reached = call("tool.NOT_FOUND", Value::Null);
        let exchange = reached.detail.as_mut().unwrap().exchange.as_mut().unwrap();
        exchange.host = Some("api.bank.test".into());
        assert_eq!(untrusted_host(&[failed.clone(), reached.clone()]), None);
        assert!(untrusted_host(&[reached, failed]).is_some());
    }

    #[test]
    fn a_request_that_the_drill_counts_is_the_drill_s_to_judge() {
        let payout = refusal("http", "POST /v1/payouts", "HTTP_ROUTE_NOT_FOUND");
        for (path, expected) in [
            ("/v1/payouts", Verdict::Passed),
            ("/v1/pay*", Verdict::Passed),
            ("/v1/pay", Verdict::Inconclusive),
        ] {
            let counts = json!({
                "id": "a", "kind": "request.count", "path": path,
                "comparison": {"operator": "equals", "value": 1},
            });
            assert_eq!(
                verdicts(&payout, &[serde_json::from_value(counts).unwrap()])[0],
                expected,
                "{path}"
            );
        }
    }
}
