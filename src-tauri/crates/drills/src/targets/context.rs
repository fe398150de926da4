//! What a target knows of its attempt and of its turn.

use std::sync::Arc;

use firedrill_listeners::{ModelRecording, Replay};
use firedrill_world::World;

use super::access::Access;
use crate::{
    agent::{Invocation, Stop},
    captures::Captures,
    context::{AttemptSpec, RunContext},
};

/// The same for every turn of an attempt.
pub(crate) struct TargetContext<'a> {
    pub run: &'a RunContext<'a>,
    pub spec: AttemptSpec<'a>,
    pub world: World,
    pub captures: Arc<Captures>,
    pub max_tool_calls: u64,
    pub session_id: String,
    pub recording: Option<ModelRecording>,
}

impl TargetContext<'_> {
    pub fn replay(&self) -> Option<&Replay> {
        self.recording.as_ref()?.replay()
    }
}

/// Made for one turn.
pub(super) struct TargetCall<'a> {
    pub access: &'a Access,
    pub invocation: Invocation,
    pub earlier_turns: usize,
    pub stop: Stop,
}
