//! One interaction: fresh listeners, and the target run against them.

pub mod code;
mod command;
pub mod context;
mod environment;
mod external;
mod http;
pub mod interception;
mod module;
mod output;
mod process;
pub mod process_tree;
pub mod script;

use std::time::{Duration, Instant};

use firedrill_listeners::{ListenerGroup, Listening, Placement, Ports, SharedPort};
use firedrill_model::{
    Result, redact, redact_json, shorten,
    source::{Interaction, Target, TargetKind},
};
use firedrill_world::{Via, World};

use self::{
    code::TargetCode,
    command::CommandTarget,
    context::{TargetCall, TargetContext},
    output::TargetOutput,
};
use crate::{
    agent::{Invocation, Stop},
    results::{TargetError, TargetResult, TargetStatus},
};

const MAX_MESSAGE_CHARACTERS: usize = 4000;

pub(crate) struct Interacted {
    pub result: TargetResult,
    /// Still open, unless the target had to be stopped.
    pub listening: Option<Listening>,
    /// What may be behind a failure.
    pub hint: Option<String>,
}

/// How a target's run ended, before anything in it is redacted.
struct Ending {
    status: TargetStatus,
    output: TargetOutput,
    listening: Option<Listening>,
}

struct StopReason {
    status: TargetStatus,
    error: TargetError,
}

pub(crate) async fn interact(
    context: &TargetContext<'_>,
    interaction: &Interaction,
) -> Result<Interacted> {
    let run = context.run;
    let target = run
        .build
        .target(run.options.target_of(context.spec.drill))?;
    let handle = context
        .world
        .actor(Some(&interaction.actor_id), Via::Script)?;
    let group = ListenerGroup {
        root: run.options.root.clone(),
        ..ListenerGroup::default()
    };
    // A script calls the world directly, so it needs no port, not even an app's.
    let (protocols, placement) = match target.kind {
        TargetKind::Script { .. } => (&[][..], Placement::Shared(SharedPort::default())),
        _ => (&target.bindings[..], Placement::OwnPorts(Ports::default())),
    };
    let mut listening = Listening::start(handle.clone(), protocols, placement, &group)?;
    let interception = interception::start(run, target, &mut listening)?;

    let binding = listening.binding();
    let invocation = Invocation {
        schema_version: 1,
        run_id: run.id.clone(),
        interaction_id: interaction.id.clone(),
        actor_id: interaction.actor_id.clone(),
        instruction: interaction.task.instruction.clone(),
        input: interaction.task.input.clone(),
        binding_environment: environment::from_binding(&binding, target, run.options)?,
    };
    let call = TargetCall {
        handle,
        invocation,
        binding,
        interception,
        is_isolated: interception::is_isolated(target, run.options),
        stop: Stop::default(),
    };

    let mut stderr = String::new();
    let ending = run_within_limits(context, target, &call, listening, &mut stderr).await;

    let result = redacted_result(ending.status, ending.output, stderr);
    let hint = result
        .error
        .as_ref()
        .and_then(|error| command::hint(target, error));
    Ok(Interacted {
        result,
        listening: ending.listening,
        hint,
    })
}

/// Stops the target if the run is cancelled, or if it takes too long or makes too many calls.
async fn run_within_limits(
    context: &TargetContext<'_>,
    target: &Target,
    call: &TargetCall,
    listening: Listening,
    stderr: &mut String,
) -> Ending {
    let mut running = std::pin::pin!(run_target(context, target, call, stderr));
    let reason = tokio::select! {
        biased;
        reason = reason_to_stop(context, target) => reason,
        output = &mut running => return ended_by_itself(context, output, listening),
    };
    call.stop.request(reason.status);
    // What a stopped target gives no longer counts, but it must have ended before the next starts.
    let ((), _late_output) = tokio::join!(listening.close(), running);
    Ending {
        status: reason.status,
        output: Err(reason.error),
        listening: None,
    }
}

fn ended_by_itself(
    context: &TargetContext<'_>,
    mut output: TargetOutput,
    listening: Listening,
) -> Ending {
    // A quick target can make its last call and end before the count is noticed.
    if context.world.status().calls > context.max_tool_calls {
        output = Err(over_budget(context.max_tool_calls));
    }
    let status = if output.is_ok() {
        TargetStatus::Completed
    } else {
        TargetStatus::Failed
    };
    Ending {
        status,
        output,
        listening: Some(listening),
    }
}

async fn run_target(
    context: &TargetContext<'_>,
    target: &Target,
    call: &TargetCall,
    stderr: &mut String,
) -> TargetOutput {
    let invocation = &call.invocation;
    match &target.kind {
        TargetKind::Command {
            executable,
            arguments,
            working_directory,
            environment_from_host,
        } => {
            let command = CommandTarget {
                executable,
                arguments,
                working_directory: working_directory.as_deref().unwrap_or("."),
                environment_from_host,
            };
            command.run(&context.run.options.root, call, stderr).await
        }
        TargetKind::Module { module, export } => {
            let export = export.as_deref().unwrap_or("default");
            module::run(context, module, export, call, stderr).await
        }
        TargetKind::Http {
            url,
            method,
            headers_from_environment,
        } => {
            let request = http::run(url, method.as_deref(), headers_from_environment, call);
            unless_stopped(&call.stop, request).await
        }
        TargetKind::Script { steps } => {
            let calls = script::run(&call.handle, steps, invocation.input.as_ref());
            unless_stopped(&call.stop, calls).await
        }
        TargetKind::External => external::run(context, call).await,
    }
}

async fn unless_stopped(stop: &Stop, work: impl Future<Output = TargetOutput>) -> TargetOutput {
    tokio::select! {
        biased;
        _ = stop.stopped() => Ok(None),
        output = work => output,
    }
}

async fn reason_to_stop(context: &TargetContext<'_>, target: &Target) -> StopReason {
    let limit = context.max_tool_calls;
    let timeout_ms = target.timeout_ms;
    tokio::select! {
        () = context.run.hooks.cancel.cancelled() => StopReason {
            status: TargetStatus::Cancelled,
            error: TargetCode::Cancelled.error("The run was cancelled."),
        },
        () = time_runs_out(context.world, Duration::from_millis(timeout_ms)) => StopReason {
            status: TargetStatus::TimedOut,
            error: timed_out(timeout_ms),
        },
        () = context.world.wait_for_more_calls_than(limit) => StopReason {
            status: TargetStatus::Failed,
            error: over_budget(limit),
        },
    }
}

/// While its calls wait behind those of other trials, a target's time stands still.
async fn time_runs_out(world: &World, allowed: Duration) {
    let started = Instant::now();
    let waited_before = world.time_waited();
    loop {
        let used = started
            .elapsed()
            .saturating_sub(world.time_waited().saturating_sub(waited_before));
        if used >= allowed {
            return;
        }
        tokio::time::sleep(allowed - used).await;
    }
}

fn timed_out(timeout_ms: u64) -> TargetError {
    TargetCode::Timeout.error(format!("The target did not finish within {timeout_ms} ms."))
}

fn over_budget(limit: u64) -> TargetError {
    TargetCode::ToolCallBudgetExceeded.error(format!(
        "The target made more than {limit} calls. Raise `maxToolCalls` if it should."
    ))
}

fn redacted_result(status: TargetStatus, output: TargetOutput, stderr: String) -> TargetResult {
    let mut result = TargetResult {
        status,
        output: None,
        error: None,
        stderr: None,
    };
    match output {
        Ok(None) => {}
        Ok(Some(mut value)) => {
            redact_json(&mut value);
            result.output = Some(value);
        }
        Err(mut error) => {
            error.message = shorten(&redact(&error.message), MAX_MESSAGE_CHARACTERS);
            result.error = Some(error);
        }
    }
    if !stderr.is_empty() {
        result.stderr = Some(stderr);
    }
    result
}
