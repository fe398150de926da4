//! One interaction: fresh listeners, and the target run against them.

mod command;
pub mod process_tree;
pub mod script;

use std::{
    sync::{Arc, OnceLock},
    time::Duration,
};

use firedrill_listeners::{Binding, ListenerGroup, Listening, Ports, client};
use firedrill_model::{
    Environment, Error, Result, hide_if_secret, json, redact, redact_json, shorten,
    source::{Interaction, Protocol, Target, TargetKind},
};
use firedrill_world::Via;
use futures_util::future::BoxFuture;
use serde::Serialize;
use serde_json::Value;
use tokio_util::sync::CancellationToken;
use ts_rs::TS;

use crate::{Captures, TargetError, TargetResult, TargetStatus, attempt::AttemptState};

/// How long an `external` agent that was stopped has to add its captures.
const AGENT_GRACE: Duration = Duration::from_secs(10);
const MAX_OUTPUT_BYTES: usize = 1 << 20;
/// The machine could not start one more process, which says nothing of the agent.
pub(crate) const NO_RESOURCES: &str = "framework.NO_RESOURCES";

#[serde_with::skip_serializing_none]
#[derive(Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct Invocation {
    pub schema_version: u32,
    pub run_id: String,
    pub interaction_id: String,
    pub actor_id: String,
    pub instruction: String,
    pub input: Option<Value>,
    pub binding_environment: Environment,
}

/// Plays an `external` target, and gives its output or the text of its error.
pub type Agent =
    Arc<dyn Fn(AgentCall) -> BoxFuture<'static, Result<Option<Value>, String>> + Send + Sync>;

pub struct AgentCall {
    pub drill_id: String,
    pub trial: u32,
    pub attempt: u32,
    pub invocation: Invocation,
    pub binding: Binding,
    pub captures: Arc<Captures>,
    pub stop: Stop,
}

/// Tells a target to end early, and why.
#[derive(Clone, Default)]
pub struct Stop {
    token: CancellationToken,
    status: Arc<OnceLock<TargetStatus>>,
}

impl Stop {
    pub async fn stopped(&self) -> TargetStatus {
        self.token.cancelled().await;
        self.status
            .get()
            .copied()
            .unwrap_or(TargetStatus::Cancelled)
    }
}

type Ended = Result<Option<Value>, TargetError>;

fn failure(code: &str, message: impl Into<String>) -> TargetError {
    TargetError {
        code: format!("target.{code}"),
        message: message.into(),
    }
}

pub(crate) struct Interacted {
    pub result: TargetResult,
    /// Still open, unless the target had to be stopped.
    pub listening: Option<Listening>,
    /// What may be behind a failure.
    pub hint: Option<String>,
}

pub(crate) async fn interact(
    state: &AttemptState<'_>,
    interaction: &Interaction,
) -> Result<Interacted> {
    let target = state
        .run
        .build
        .target(state.run.options.target_of(state.spec.drill))?;
    let handle = state
        .world
        .actor(Some(&interaction.actor_id), Via::Script)?;
    let group = ListenerGroup {
        root: state.run.options.root.clone(),
        ..ListenerGroup::default()
    };
    let listening = Listening::start(handle.clone(), &target.bindings, Ports::default(), &group)?;
    let binding = listening.binding();
    let invocation = Invocation {
        schema_version: 1,
        run_id: state.run.id.clone(),
        interaction_id: interaction.id.clone(),
        actor_id: interaction.actor_id.clone(),
        instruction: interaction.task.instruction.clone(),
        input: interaction.task.input.clone(),
        binding_environment: environment(state, target, &binding)?,
    };
    let (stop, mut stderr) = (Stop::default(), String::new());
    let running = async {
        let unless_stopped = async |work: BoxFuture<'_, Ended>| {
            stop.token
                .run_until_cancelled(work)
                .await
                .unwrap_or(Ok(None))
        };
        match &target.kind {
            TargetKind::Command { .. } | TargetKind::Module { .. } => {
                command::run(state, target, &invocation, &binding, &stop, &mut stderr).await
            }
            TargetKind::Http {
                url,
                method,
                headers_from_environment,
            } => {
                unless_stopped(Box::pin(post(
                    url,
                    method.as_deref(),
                    headers_from_environment,
                    &invocation,
                )))
                .await
            }
            TargetKind::Script { steps } => {
                unless_stopped(Box::pin(script::run(
                    &handle,
                    steps,
                    invocation.input.as_ref(),
                )))
                .await
            }
            TargetKind::External => {
                call_agent(state, invocation.clone(), binding.clone(), stop.clone()).await
            }
        }
    };
    let (status, ended, listening) = {
        let mut running = std::pin::pin!(running);
        let first = tokio::select! {
            biased;
            stopped = reason_to_stop(state, target) => Err(stopped),
            ended = &mut running => Ok(ended),
        };
        // A quick target can make its last call and end before the count is noticed.
        let limit = state.plan.max_tool_calls;
        let first = first.map(|ended| {
            if state.world.snapshot().calls > limit {
                Err(over_budget(limit))
            } else {
                ended
            }
        });
        if let Err((status, _)) = &first {
            _ = stop.status.set(*status);
            stop.token.cancel();
        }
        match first {
            Ok(ended) => (
                if ended.is_ok() {
                    TargetStatus::Completed
                } else {
                    TargetStatus::Failed
                },
                ended,
                Some(listening),
            ),
            Err((status, error)) => {
                _ = tokio::join!(listening.close(), running);
                (status, Err(error), None)
            }
        }
    };
    let (mut output, mut error) =
        ended.map_or_else(|error| (None, Some(error)), |output| (output, None));
    output.iter_mut().for_each(redact_json);
    error
        .iter_mut()
        .for_each(|error| error.message = shorten(&redact(&error.message), 4000));
    let hint = error
        .as_ref()
        .and_then(|error| command::hint(target, error));
    let result = TargetResult {
        status,
        output,
        error,
        stderr: Some(stderr).filter(|text| !text.is_empty()),
    };
    Ok(Interacted {
        result,
        listening,
        hint,
    })
}

async fn reason_to_stop(state: &AttemptState<'_>, target: &Target) -> (TargetStatus, TargetError) {
    let (mut world, limit) = (state.world.watch(), state.plan.max_tool_calls);
    let budget_spent = async { _ = world.wait_for(|snapshot| snapshot.calls > limit).await };
    tokio::select! {
        () = state.run.hooks.cancel.cancelled() => (TargetStatus::Cancelled, failure("CANCELLED", "The run was cancelled.")),
        () = tokio::time::sleep(Duration::from_millis(target.timeout_ms)) => {
            (TargetStatus::TimedOut, failure("TIMEOUT", format!("The target did not finish within {} ms.", target.timeout_ms)))
        }
        () = budget_spent => (TargetStatus::Failed, over_budget(limit)),
    }
}

fn over_budget(limit: u64) -> TargetError {
    let message =
        format!("The target made more than {limit} calls. Raise `maxToolCalls` if it should.");
    TargetError {
        code: "framework.TOOL_CALL_BUDGET_EXCEEDED".into(),
        message,
    }
}

fn environment(
    state: &AttemptState<'_>,
    target: &Target,
    binding: &Binding,
) -> Result<Environment> {
    let from_setup = state
        .run
        .options
        .setup
        .iter()
        .flat_map(|setup| &setup.bindings)
        .flat_map(|bindings| &bindings.environment)
        .flatten();
    let mut environment = binding.environment.clone();
    for (name, source) in target.binding_environment.iter().chain(from_setup) {
        let value = binding.environment.get(source).ok_or_else(|| {
            Error::unknown(
                "variable among the target's bindings named",
                source,
                binding.environment.keys(),
            )
        })?;
        if !firedrill_model::is_variable_name(name) || name.starts_with("FIREDRILL_") {
            return Err(Error::invalid(format!(
                "`{name}` is not a variable name, or is reserved."
            )));
        }
        environment.insert(name.clone(), value.clone());
    }
    environment.retain(|name, _| !Protocol::Direct.variables().contains(name));
    environment.insert("FIREDRILL_TOOL_APPS".into(), json::text(&binding.apps));
    Ok(environment)
}

/// Those of the values that look like secrets are kept out of the world and the report from here on.
fn from_host(names: &Environment) -> Result<Environment, TargetError> {
    let mut values = Environment::new();
    for (name, source) in names {
        let value = std::env::var(source).map_err(|_| {
            failure(
                "MISSING_ENVIRONMENT",
                format!("The target needs the variable {source}, which is not set."),
            )
        })?;
        hide_if_secret(&[name, source], &value);
        values.insert(name.clone(), value);
    }
    Ok(values)
}

fn output_too_large() -> TargetError {
    failure("OUTPUT_TOO_LARGE", "The target's output is over 1 MiB.")
}

fn read_output(bytes: &[u8]) -> Ended {
    match bytes {
        _ if bytes.len() > MAX_OUTPUT_BYTES => Err(output_too_large()),
        _ if bytes.trim_ascii().is_empty() => Ok(None),
        _ => json::parse(bytes).ok().filter(|value| json::depth(value) <= 100).map(Some).ok_or_else(|| {
            let start = shorten(&redact(String::from_utf8_lossy(bytes).trim()), 200);
            failure(
                "INVALID_OUTPUT",
                format!(
                    "The target's output must be empty or one JSON value; logs belong on stderr. It begins: {start}"
                ),
            )
        }),
    }
}

async fn post(
    url: &str,
    method: Option<&str>,
    headers: &Environment,
    invocation: &Invocation,
) -> Ended {
    let own = from_host(headers)?;
    let usual = [
        ("content-type", "application/json"),
        ("accept", "application/json"),
    ];
    let failed = |why| failure("HTTP_FAILED", why);
    let headers = client::headers(
        usual.into_iter().chain(
            own.iter()
                .map(|(name, value)| (name.as_str(), value.as_str())),
        ),
    )
    .map_err(failed)?;
    // The target's own time limit applies.
    let reply = client::send(
        method.unwrap_or("POST"),
        url,
        headers,
        json::text(invocation),
        Duration::from_secs(86_400 * 2),
    )
    .await
    .map_err(failed)?;
    let said = format!(
        "The target answered {}. {}",
        reply.status,
        shorten(&redact(&String::from_utf8_lossy(&reply.body)), 500)
    );
    match reply.status {
        status if status.is_success() => read_output(&reply.body),
        status if status.is_redirection() => Err(failure(
            "HTTP_REDIRECT_FORBIDDEN",
            format!("The target answered {status}, and redirects are not followed."),
        )),
        _ => Err(failed(said)),
    }
}

async fn call_agent(
    state: &AttemptState<'_>,
    invocation: Invocation,
    binding: Binding,
    stop: Stop,
) -> Ended {
    let agent = state
        .run
        .hooks
        .agent
        .as_ref()
        .expect("a drill that needs an agent is skipped without one");
    let spec = state.spec;
    let (drill_id, captures) = (spec.drill.id.clone(), state.captures.clone());
    let call = AgentCall {
        drill_id,
        trial: spec.trial,
        attempt: spec.attempt,
        invocation,
        binding,
        captures,
        stop: stop.clone(),
    };
    let overdue = async {
        stop.stopped().await;
        tokio::time::sleep(AGENT_GRACE).await;
    };
    tokio::select! {
        ended = agent(call) => {
            let output = ended.map_err(|why| failure("EXECUTION_FAILED", why))?;
            output.map_or(Ok(None), |output| read_output(json::text(&output).as_bytes()))
        }
        () = overdue => Ok(None),
    }
}
