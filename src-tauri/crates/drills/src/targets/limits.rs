//! Stops a target that goes on too long, and gives its result.

use std::time::{Duration, Instant};

use firedrill_listeners::{Listening, Replay};
use firedrill_model::{json, redact, redact_json, shorten};
use firedrill_world::{Party, World};
use futures_util::future::OptionFuture;
use serde_json::Value;

use super::{
    code::TargetCode,
    context::TargetContext,
    output::{TargetOutput, read_output},
};
use crate::{
    agent::Stop,
    results::{TargetError, TargetResult, TargetStatus},
};

const MAX_MESSAGE_CHARACTERS: usize = 4000;

pub(super) struct Limits<'a> {
    pub context: &'a TargetContext<'a>,
    pub timeout_ms: u64,
    pub party: Party,
}

/// How a target's turn ended, before anything in it is redacted.
pub(super) struct Ending {
    status: TargetStatus,
    output: TargetOutput,
}

struct StopReason {
    status: TargetStatus,
    error: TargetError,
}

/// The result of a turn that the caller played itself.
pub(crate) fn callers_turn(context: &TargetContext<'_>, answer: Option<&Value>) -> TargetResult {
    let limits = Limits {
        context,
        timeout_ms: 0,
        party: Party::Agent,
    };
    let output = answer.map_or(Ok(None), |answer| {
        read_output(json::text(answer).as_bytes())
    });
    limits.ended_by_itself(output).into_result(String::new())
}

impl Limits<'_> {
    /// If the target has to be stopped, its listeners are taken and closed.
    pub async fn run(
        &self,
        running: impl Future<Output = TargetOutput>,
        stop: &Stop,
        listening: &mut Option<Listening>,
    ) -> Ending {
        let mut running = std::pin::pin!(running);
        let reason = tokio::select! {
            biased;
            reason = self.reason_to_stop() => reason,
            output = &mut running => return self.ended_by_itself(output),
        };
        stop.request(reason.status);
        // What a stopped target gives no longer counts, but it must have ended before the next starts.
        let closing = OptionFuture::from(listening.take().map(Listening::close));
        let (_, _late_output) = tokio::join!(closing, running);
        Ending {
            status: reason.status,
            output: Err(reason.error),
        }
    }

    fn ended_by_itself(&self, mut output: TargetOutput) -> Ending {
        let limit = self.context.max_tool_calls;
        // A quick target can make its last call and end before the count is noticed.
        if self.party == Party::Agent && self.context.world.status().calls > limit {
            output = Err(over_budget(limit));
        }
        let status = if output.is_ok() {
            TargetStatus::Completed
        } else {
            TargetStatus::Failed
        };
        Ending { status, output }
    }

    async fn reason_to_stop(&self) -> StopReason {
        let context = self.context;
        let limit = context.max_tool_calls;
        tokio::select! {
            () = context.run.hooks.cancel.cancelled() => StopReason {
                status: TargetStatus::Cancelled,
                error: TargetCode::Cancelled.error("The run was cancelled."),
            },
            Some(()) = OptionFuture::from(context.replay().map(Replay::stopped)) => StopReason {
                status: TargetStatus::Cancelled,
                error: TargetCode::Cancelled.error("It was stopped at a request that the recording lacks."),
            },
            () = time_runs_out(&context.world, Duration::from_millis(self.timeout_ms)) => StopReason {
                status: TargetStatus::TimedOut,
                error: timed_out(self.timeout_ms),
            },
            () = context.world.wait_for_more_calls_than(limit), if self.party == Party::Agent => StopReason {
                status: TargetStatus::Failed,
                error: over_budget(limit),
            },
        }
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

impl Ending {
    pub fn into_result(self, stderr: String) -> TargetResult {
        let mut result = TargetResult::of(self.status);
        match self.output {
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
}
