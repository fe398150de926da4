//! What a target knows of its attempt and of its interaction.

use std::sync::Arc;

use firedrill_listeners::Binding;
use firedrill_world::{ActorHandle, World};

use crate::{
    agent::{Invocation, Stop},
    captures::Captures,
    context::{AttemptSpec, RunContext},
};

/// The same for every interaction of an attempt.
pub(crate) struct TargetContext<'a> {
    pub run: &'a RunContext<'a>,
    pub spec: AttemptSpec<'a>,
    pub world: &'a World,
    pub captures: &'a Arc<Captures>,
    pub max_tool_calls: u64,
}

/// Made for one interaction.
pub(super) struct TargetCall {
    pub handle: ActorHandle,
    pub invocation: Invocation,
    pub binding: Binding,
    pub stop: Stop,
}
