//! The outcomes of calls that fail.

use firedrill_behavior::Thrown;
use firedrill_model::{
    Build, CallError, Code, Issue, OperationRef, Outcome, Status, Tool,
    api::ApiError,
    json, shorten,
    source::{DeclaredError, KeyPolicy, Operation},
    suggest,
};
use serde_json::{Value, json};

fn tool_error(error: CallError) -> Outcome {
    Outcome::failed(Status::ToolError, error)
}

pub fn invalid(code: Code, message: &str) -> Outcome {
    Outcome::failed(Status::Invalid, CallError::new(code, message))
}

pub fn over_budget(limit: u64) -> Outcome {
    tool_error(CallError::new(
        Code::ToolCallBudgetExceeded,
        format!("The drill allows {limit} calls, and they are used up."),
    ))
}

pub fn unsupported(build: &Build, wanted: &OperationRef) -> Outcome {
    let name = shorten(&wanted.to_string(), 200);
    let known = build.operations().filter(|(tool, _)| {
        tool.id() == wanted.package_id || build.tool(&wanted.package_id).is_none()
    });
    let hint = suggest(
        &name,
        known.map(|(tool, operation)| tool.canonical_name(operation)),
    )
    .unwrap_or_default();
    Outcome::failed(
        Status::Unsupported,
        CallError::new(
            Code::OperationUnsupported,
            format!("There is no operation `{name}`. {hint}"),
        ),
    )
}

pub fn denied(actor_id: &str, operation: &OperationRef) -> Outcome {
    Outcome::failed(
        Status::Denied,
        CallError::new(
            Code::OperationDenied,
            format!("The actor `{actor_id}` has no grant for `{operation}`."),
        ),
    )
}

pub fn unknown_actor(actor_id: &str) -> Outcome {
    let message = format!("The world no longer has the actor `{actor_id}`. Connect as another.");
    Outcome::failed(
        Status::Denied,
        CallError::new(Code::OperationDenied, message),
    )
}

pub fn bad_arguments(operation: &Operation, arguments: &Value) -> Option<Outcome> {
    let mut issues = operation.input_schema.issues(arguments);
    if let Some(path) = json::inexact_integer(arguments) {
        issues.push(Issue {
            code: "json.inexact-integer".into(),
            message: "JavaScript would round this integer; send it as a string".into(),
            path,
        });
    }
    misfit(
        Status::Invalid,
        Code::InvalidOperationInput,
        "The arguments are not valid",
        issues,
    )
}

/// For an imported operation that has nothing to run.
pub fn not_modelled(tool: &Tool, operation: &Operation) -> Option<Outcome> {
    if tool.api.as_ref()?.endpoints.get(&operation.id)?.has_handler {
        return None;
    }
    let code = format!("tool.{}", ApiError::NotModelled.code());
    Some(tool_error(CallError {
        details: Some(json!({"unmodelled": true})),
        ..CallError::new(code, operation.unmodelled.as_ref()?)
    }))
}

pub fn bad_key(operation: &Operation, key: Option<&str>) -> Option<Outcome> {
    let (code, message) = match (operation.idempotency, key) {
        (KeyPolicy::Required, None) => (
            Code::IdempotencyRequired,
            "This operation needs an idempotency key.",
        ),
        (KeyPolicy::None, Some(_)) => (
            Code::IdempotencyNotSupported,
            "This operation takes no idempotency key.",
        ),
        (_, Some(key)) if !(1..=255).contains(&key.encode_utf16().count()) => (
            Code::InvalidIdempotencyKey,
            "An idempotency key has 1 to 255 characters.",
        ),
        _ => return None,
    };
    Some(invalid(code, message))
}

pub fn bad_output(operation: &Operation, value: &Value) -> Option<Outcome> {
    misfit(
        Status::ToolError,
        Code::InvalidToolOutput,
        "The result does not fit `outputSchema`",
        operation.output_schema.issues(value),
    )
}

fn misfit(status: Status, code: Code, lead: &str, issues: Vec<Issue>) -> Option<Outcome> {
    if issues.is_empty() {
        return None;
    }
    let message = format!("{lead}: {}", Issue::summary(&issues));
    Some(Outcome::failed(
        status,
        CallError {
            issues,
            ..CallError::new(code, message)
        },
    ))
}

pub fn declared(error: &DeclaredError) -> Outcome {
    tool_error(CallError {
        retryable: error.retryable,
        ..CallError::new(format!("tool.{}", error.code), &error.message)
    })
}

pub fn thrown(operation: &Operation, thrown: Thrown) -> Outcome {
    let message = thrown.to_string();
    tool_error(match thrown {
        Thrown::Failure(failure) if operation.declared_errors.contains(&failure.code) => {
            CallError {
                retryable: failure.retryable,
                details: failure.details,
                ..CallError::new(format!("tool.{}", failure.code), failure.message)
            }
        }
        Thrown::Failure(failure) => {
            let message = format!(
                "The handler failed with {}, which is not in the `declaredErrors` of `{}`: [{}].",
                failure.code,
                operation.id,
                operation.declared_errors.join(", ")
            );
            CallError::new(Code::UndeclaredToolError, message)
        }
        Thrown::Refused { error, .. } => *error,
        Thrown::Crash(crash) => CallError {
            details: Some(json!({"errorName": crash.name, "errorMessage": crash.message})),
            ..CallError::new(
                Code::ToolHandlerCrash,
                format!("The handler crashed. {message}"),
            )
        },
        Thrown::NotJson(_) => CallError::new(Code::InvalidToolOutput, message),
        Thrown::Async => CallError::new(Code::AsyncToolHandler, message),
        Thrown::TimedOut { .. } => CallError::new(Code::ToolHandlerTimeout, message),
    })
}

pub fn subscriber(package_id: &str, subscription_id: &str, thrown: Thrown) -> Outcome {
    let message = format!("The subscription `{package_id}.{subscription_id}` failed. {thrown}");
    let (name, text) = match thrown {
        Thrown::TimedOut { .. } => {
            return tool_error(CallError::new(Code::ToolHandlerTimeout, message));
        }
        Thrown::Async => return tool_error(CallError::new(Code::AsyncToolHandler, message)),
        Thrown::Refused { error, .. } => return tool_error(CallError { message, ..*error }),
        Thrown::Failure(_) => {
            return tool_error(CallError::new(
                Code::ToolFailureOutsideOperation,
                format!("{message} Only an operation may call `fail`."),
            ));
        }
        Thrown::Crash(crash) => (crash.name, crash.message),
        Thrown::NotJson(clause) => ("TypeError".into(), clause),
    };
    let details = json!({
        "packageId": package_id,
        "subscriptionId": subscription_id,
        "errorName": name,
        "errorMessage": text,
    });
    tool_error(CallError {
        details: Some(details),
        ..CallError::new(Code::SubscriptionFailed, message)
    })
}
