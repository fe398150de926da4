//! `external` targets, which the caller's own agent plays.

use std::time::Duration;

use firedrill_model::json;

use super::{
    code::TargetCode,
    context::{TargetCall, TargetContext},
    output::{TargetOutput, read_output},
};
use crate::agent::AgentCall;

/// How long an agent that was stopped has to add its captures.
const AGENT_GRACE: Duration = Duration::from_secs(10);

pub(super) async fn run(context: &TargetContext<'_>, call: &TargetCall<'_>) -> TargetOutput {
    let agent = context.run.hooks.agent.as_ref();
    let agent = agent.expect("a drill that needs an agent is skipped without one");
    let interception = call.access.interception.clone();
    let agent_call = AgentCall {
        attempt: context.spec.attempt,
        invocation: call.invocation.clone(),
        binding: call.access.binding.clone(),
        interception: interception.expect("only a script is not intercepted"),
        captures: context.captures.clone(),
        stop: call.stop.clone(),
    };
    let overdue = async {
        call.stop.stopped().await;
        tokio::time::sleep(AGENT_GRACE).await;
    };
    let answer = tokio::select! {
        answer = agent(agent_call) => answer,
        () = overdue => Ok(None),
    };
    match answer {
        Ok(Some(output)) => read_output(json::text(&output).as_bytes()),
        Ok(None) => Ok(None),
        Err(why) => Err(TargetCode::ExecutionFailed.error(why)),
    }
}
