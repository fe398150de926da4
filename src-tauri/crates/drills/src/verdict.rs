//! From an attempt's results to its verdict. The agent neither passes nor fails because of what the world lacks.

use std::collections::BTreeSet;

use firedrill_model::{
    Code, Status, counted, shorten,
    source::{Assertion, Check},
};
use firedrill_world::{Entry, EntryKind, Via};

use crate::{
    AttemptResult, Verdict,
    assertions::{is_refusal, is_refusal_of, name_of},
};

const NAMED_REQUESTS: usize = 5;

/// `dropped_refusals` are no longer in `entries`. It adds the cause of an inconclusive verdict to `result`.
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
    let too_many = || {
        format!(
            "{} were too many to keep and to judge.",
            counted(result.refused_requests, "refused request")
        )
    };
    let unmodelled =
        unmodelled_requests(entries, assertions).or_else(|| (dropped_refusals > 0).then(too_many));
    let broken = entries.iter().find_map(tool_defect);
    // A request that went nowhere may have been the forbidden one; a handler that broke may be why the job is undone.
    let (verdict, cause, other) = match result.failures().is_empty() {
        true => (Verdict::Passed, unmodelled, broken),
        false => (Verdict::Failed, broken, unmodelled),
    };
    result.warnings.extend(other);
    result.error = cause;
    if result.error.is_some() {
        Verdict::Inconclusive
    } else {
        verdict
    }
}

/// A request that the real service might have carried out.
pub(crate) fn is_unmodelled(entry: &Entry) -> bool {
    match entry
        .error_code
        .as_deref()
        .and_then(|code| code.parse().ok())
    {
        Some(Code::HttpRouteNotFound | Code::HttpMethodNotAllowed) => {
            entry.via == Via::Http && !is_probe(&entry.operation_id)
        }
        Some(Code::HttpNotModelled | Code::McpToolNotFound | Code::OperationUnsupported) => true,
        _ => {
            let outcome = entry
                .detail
                .as_ref()
                .and_then(|detail| detail.outcome.as_ref());
            let details = outcome.and_then(|outcome| outcome.error.as_ref()?.details.as_ref());
            details.is_some_and(|details| details["unmodelled"] == true)
        }
    }
}

/// What browsers and client libraries ask of any server by themselves.
fn is_probe(request_line: &str) -> bool {
    let (method, path) = request_line.split_once(' ').unwrap_or_default();
    let is_usual =
        matches!(path, "/" | "/favicon.ico" | "/robots.txt") || path.starts_with("/.well-known/");
    method == "OPTIONS" || (matches!(method, "GET" | "HEAD") && is_usual)
}

/// Whether the drill has its own word on this entry.
fn is_expected(entry: &Entry, assertions: &[Assertion]) -> bool {
    assertions.iter().any(|assertion| match &assertion.check {
        Check::RequestCount { method, path, .. } => {
            is_refusal_of(entry, method.as_deref(), path.as_deref())
        }
        Check::OperationCount {
            operation, filter, ..
        }
        | Check::OperationDenied {
            operation, filter, ..
        } => {
            name_of(entry) == operation.to_string()
                && filter
                    .outcomes
                    .as_ref()
                    .is_some_and(|outcomes| outcomes.contains(&entry.status))
        }
        _ => false,
    })
}

fn unmodelled_requests(entries: &[Entry], assertions: &[Assertion]) -> Option<String> {
    let unexpected = entries
        .iter()
        .filter(|entry| is_unmodelled(entry) && !is_expected(entry, assertions));
    let unexpected: Vec<&Entry> = unexpected.collect();
    let names: BTreeSet<String> = unexpected
        .iter()
        .map(|entry| format!("`{}`", name_of(entry)))
        .collect();
    let remedy = if is_refusal(unexpected.first()?) {
        "`request.count`"
    } else {
        "`operation.count` and its `outcomes`"
    };
    let mut named: Vec<String> = names.iter().take(NAMED_REQUESTS).cloned().collect();
    if names.len() > NAMED_REQUESTS {
        named.push(format!("and {} more", names.len() - NAMED_REQUESTS));
    }
    Some(format!(
        "The agent sent {}, which no Tool models, so what the real service would have done is unknown. \
         Model it, or judge it with {remedy}.",
        named.join(", ")
    ))
}

/// Says so if the entry shows a mistake in a Tool's own code.
fn tool_defect(entry: &Entry) -> Option<String> {
    let detail = entry
        .detail
        .as_ref()
        .filter(|_| entry.kind == EntryKind::Operation)?;
    let error = detail
        .outcome
        .as_ref()
        .and_then(|outcome| outcome.error.as_ref());
    let answer = detail
        .exchange
        .as_ref()
        .and_then(|exchange| exchange.response.as_ref());
    let is_500 = detail
        .exchange
        .as_ref()
        .is_some_and(|exchange| exchange.status == Some(500));
    let why = match (error, answer) {
        (Some(error), _)
            if entry.status == Status::ToolError
                && error.source == "world"
                && error.code != Code::ToolCallBudgetExceeded.as_str() =>
        {
            format!("{} ({})", shorten(&error.message, 500), error.code)
        }
        (_, Some(answer))
            if answer
                .body
                .contains(Code::HttpResponseMappingFailed.as_str())
                && is_500 =>
        {
            "The route's encoder failed.".to_owned()
        }
        _ => return None,
    };
    Some(format!(
        "A Tool broke in `{}`, at entry {}: {why}",
        name_of(entry),
        entry.seq
    ))
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn entry(kind: &str, via: &str, subject: &str, code: &str, details: Value) -> Entry {
        let error = json!({
            "schemaVersion": 1, "code": code, "source": code.split('.').next(), "message": "Why.", "retryable": false,
            "issues": [], "correlationId": "", "details": details,
        });
        serde_json::from_value(json!({
            "seq": 1, "kind": kind, "via": via, "packageId": "bank", "operationId": subject, "status": "tool_error",
            "errorCode": code, "changedRows": 0, "wallMs": 0, "virtualTimeUs": 0, "durationUs": 0, "preview": "",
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
                "assertionId": "a", "kind": "", "status": status, "gate": true, "message": "", "expectedText": "",
                "actualText": "", "expected": 0, "actual": 0, "evidenceSequences": [],
            });
            let assertion_results = vec![serde_json::from_value(judged).unwrap()];
            let mut result = AttemptResult { assertion_results, ..AttemptResult::default() };
            let verdict = decide(&mut result, std::slice::from_ref(entry), assertions, 0);
            assert_eq!(
                result.error.is_some_and(|why| why.contains(&entry.operation_id)),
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
    fn a_request_that_the_drill_counts_is_the_drill_s_to_judge() {
        let payout = refusal("http", "POST /v1/payouts", "HTTP_ROUTE_NOT_FOUND");
        for (path, expected) in [
            ("/v1/payouts", Verdict::Passed),
            ("/v1/pay*", Verdict::Passed),
            ("/v1/pay", Verdict::Inconclusive),
        ] {
            let counts = json!({"id": "a", "kind": "request.count", "path": path, "comparison": {"operator": "equals", "value": 1}});
            assert_eq!(
                verdicts(&payout, &[serde_json::from_value(counts).unwrap()])[0],
                expected,
                "{path}"
            );
        }
    }
}
