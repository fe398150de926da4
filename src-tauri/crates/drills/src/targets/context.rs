//! What a target knows of its attempt and of its interaction.

use std::sync::Arc;

use firedrill_listeners::{Binding, Interception};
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
    /// A script has none.
    pub interception: Option<Interception>,
    pub is_isolated: bool,
    pub stop: Stop,
}

impl TargetCall {
    pub fn intercepting_variables(&self) -> impl Iterator<Item = (&String, &String)> {
        let interception = self.interception.iter();
        interception.flat_map(|interception| &interception.environment)
    }
}
