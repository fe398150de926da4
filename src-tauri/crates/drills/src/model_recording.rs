//! Whether an attempt's model is recorded or replayed, and what casts doubt on that.

use firedrill_listeners::{ModelRecording, Replay};
use firedrill_model::{
    Result, counted,
    source::{TargetKind, Timeline},
};
use firedrill_world::blocking;

use crate::{
    context::{AttemptSpec, RunContext},
    report::RecordedAttempt,
    results::{AttemptResult, TargetStatus},
    targets::context::TargetContext,
};

const NOTHING_RECORDED: &str = "No call to a model was recorded. If the agent's is not at OpenAI \
    or Anthropic, set OPENAI_BASE_URL or ANTHROPIC_BASE_URL to it, and let the agent read that.";
const PASSED_BY: &str = "The agent asked the replay for none of its recorded calls, so it may have \
    reached a live model. Set OPENAI_BASE_URL or ANTHROPIC_BASE_URL as it was for the recording.";

/// What a recorded attempt leaves for later replays.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Recording {
    Original,
    /// A replay gave every answer.
    Copy,
}

impl Recording {
    pub fn of(context: &TargetContext<'_>) -> Self {
        match context.replay() {
            Some(replay) if replay.outcome().difference.is_none() => Self::Copy,
            _ => Self::Original,
        }
    }
}

pub(crate) async fn start(
    run: &RunContext<'_>,
    spec: AttemptSpec<'_>,
    plan: &Timeline,
) -> Result<Option<ModelRecording>> {
    if let Some(recorded) = spec.recorded {
        let path = recorded.path.clone();
        let then_live = run.options.then_live == Some(true) || spec.variant_of.is_some();
        let replay = blocking(move || Replay::new(RecordedAttempt::read_calls(&path)?, then_live));
        return Ok(Some(ModelRecording::of_attempt(Some(replay.await?))));
    }
    // A replay needs every party's calls, so one target that asks is enough.
    let conversations = plan
        .interactions
        .iter()
        .filter_map(|interaction| interaction.conversation.as_ref());
    let other_parties = conversations
        .filter_map(|conversation| run.build.target(conversation.target_id.as_ref()?).ok());
    let is_asked_for = run.options.record_model == Some(true)
        || other_parties
            .chain([spec.target])
            .any(|target| target.record_model == Some(true));
    Ok(is_asked_for.then(|| ModelRecording::of_attempt(None)))
}

/// A sentence about why a replay's verdict would not be about the agent and its recording.
pub(crate) fn why_unsound(context: &TargetContext<'_>, result: &AttemptResult) -> Option<String> {
    if context.spec.variant_of.is_some() {
        return None;
    }
    let outcome = context.replay()?.outcome();
    let has_crashed = result
        .interactions
        .iter()
        .any(|turn| turn.target_result.error.is_some());
    if !has_crashed {
        return outcome.was_passed_by.then(|| PASSED_BY.into());
    }
    Some(format!(
        "The agent failed after the replay refused `{}`, which is never recorded. With \
         --then-live, such requests reach the server.",
        outcome.unrecorded_requests.first()?
    ))
}

/// Warnings about an attempt that was recorded to its end.
pub(crate) fn doubts(context: &TargetContext<'_>, result: &AttemptResult) -> Vec<String> {
    let Some((replay, recorded)) = context.replay().zip(context.spec.recorded) else {
        let is_script = matches!(context.spec.target.kind, TargetKind::Script { .. });
        let has_completed = result
            .interactions
            .iter()
            .any(|turn| turn.target_result.status == TargetStatus::Completed);
        let has_no_call = result.usage.is_some_and(|usage| usage.model_calls == 0);
        let is_surprising = has_no_call && has_completed && !is_script;
        return Vec::from_iter(is_surprising.then(|| NOTHING_RECORDED.into()));
    };

    let outcome = replay.outcome();
    if let Some(difference) = outcome.difference {
        return vec![format!(
            "{difference} The live model answered from there on."
        )];
    }
    let mut doubts = Vec::new();
    if outcome.unused_calls > 0 {
        let calls = counted(outcome.unused_calls as u64, "call");
        doubts.push(format!(
            "The replay ended with {calls} of the recording unused."
        ));
    }
    if recorded.state_hash != result.state_hash {
        doubts.push("The replay ended with other rows than the recorded run did.".into());
    }
    for request in outcome.unrecorded_requests {
        doubts.push(format!(
            "The replay refused `{request}`, which is never recorded."
        ));
    }
    doubts
}
